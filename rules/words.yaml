# Named lists of wordings. In any rule or lexicon, <name> stands for any one of them.
words:
  indefinite: [(nobody|somebody|someone|everyone|everybody|anybody|anyone)]
  relative:
    - (|step|grand|grand-|great grand)(mother|father|parent|son|daughter)(|s)
    - (mom|mum|dad|sister|brother|sibling|sib|twin|aunt|auntie|uncle|cousin|niece|nephew|stepsister|stepbrother|stepmom|stepdad|relative)(|s)
    - (grandma|grandpa|grandad|granddad|granny|nana|nan|grandchild|grandchildren|mommy|mummy|daddy|mgm|mgf|pgm|pgf|fob|family member|family members)
    - (wife|husband|spouse|fiance|fiancé|fiancee|fiancée|ex-wife|ex-husband)
    - (partner|boyfriend|girlfriend|friend|pal|buddy|neighbor|neighbour|coworker|colleague|donor)(|s)
    - (room|flat|house|class|cell|team|work|school|play|bunk)mate(|s)
    - (one|another|two|three|her|his|their|both) (child|children|kids)
    - <indefinite>
  # These are someone else only after a possessive, or a word of `another`.
  other_person: [(child|children|kid|kids|boy|boys|girl|girls|baby|newborn|toddler|infant|youngest|eldest|oldest|boss|employer|patient|patients|resident|residents|contact|contacts|family|members|member|one|ex|pupils|students|people|firstborn|carer|caregiver|aide|babysitter|nanny|teacher|landlord|lodger|tenant|driver|passenger|inmate)]
  # These also describe a noun, as in "twin pregnancy".
  also_modifier: [(twin|twins|donor|parent)]
  quantity: [(one|several|multiple)]
  he: [(he|him|his|himself)]
  she: [(she|her|herself)]
  born: [born]
  another: [(another|other|several|source|household|sick|close|no|family|fellow)]
  the_patient: [(patient|pt|proband|child|baby|infant|mr|mrs|ms|we|i)]
  their: [his, her, their, the, a, an, one, two, both, my, your, "patient's", "the patient's", "pt's", several, multiple]
  kin: [maternal, paternal, mat, pat, older, younger, elder, half, twin, late, identical, first degree, other, first, second, only]
  history: [history, hx, h/o]
  was: [is, was, are, were, has been, have been, had been]
  seen: [seen, noted, found, identified, present, detected, observed, appreciated, visible, evident, visualized, visualised,
    demonstrated, elicited, apparent, reported, confirmed]
  count: [two, three, four, five, six, "2", "3", "4", "5", "6"]
  sign: [(evidence|sign|signs|features|findings|indication|suggestion|trace|hint|symptoms|sx|diagnosis|dx|documentation|record|mention|feature|finding|stigmata|sequelae|presence|proof)]
  does_not: [(does|did|do)(n't|nt| not)]
  cannot: [(cannot|can not|can't|cant|could not|couldn't|unable to)]
  fully: [(|entirely|completely|fully|definitively|totally)]
  they: [he, she, they, the patient, patient, pt]
  # What a relative does who only reports, brings or helps. These are lemmas, as are `afflicts` to `common_verb`.
  informs:
    - (say|state|report|deny|note|notice|feel|think|believe|recall|remember|mention|tell|describe|confirm|endorse|admit|explain|relate|add|relay|recount|volunteer|insist)
    - (ask|request|call|phone|ring|wonder|want|worry|fear|suspect|observe|witness|spot|film|record|understand|agree|verbalize|verbalise|discuss|consent|decline|refuse|withhold|sign|choose|prefer|decide|question)
  cares:
    - (bring|drive|accompany|interpret|translate|help|assist|give|administer|manage|provide|supervise|care|look|dress|apply|instil|instill|monitor|check|fill|collect|handle|oversee|learn|donate|escort|transport)
  addressed:
    - (present|here|concerned|worried|aware|unsure|bedside|room|attendance|educated|counseled|counselled|advised|instructed|informed|taught|told|warned|reassured|updated|shown|trained|invited)
    - (concerns|questions|caregiver|carer|historian|informant|proxy|poa|agreeable|will|to)
  afflicts: [(affect|afflict|kill|claim|cost|strike|cripple|blind|take|trouble|plague|hit|disable)]
  suffers: [(get|carry|catch|contract|develop|inherit|suffer|undergo|survive|battle|fight|harbor|harbour|share|diagnose|treat|hospitalize|hospitalise|test)]
  indicates: [(point|suggest|indicate|explain|support|represent|reflect|imply|account)]
  common_verb: [(take|use|need|require|continue|present|return|come|go|live|work|smoke|drink|start|stop|treat|improve|worsen|remain|persist|cause|include|make|keep|run|become)]
  dies: [(died|dies|deceased|dead|dec|passed|succumbed)]
  # What only the patient does.
  visit: [(denies|reports|states|presents|presented|presenting|returns|comes|complains|lives|works|underwent|admitted|referred|transferred|brought|diagnosed|found|treated|seen)]
  visits: [(|herself|himself|also|now) <visit>]

  # Word classes, which the reader looks up one word at a time. `stem*` takes any ending, and `*ending` any start.
  determiner: [(a|an|the|this|that|these|those|any|some|each|all|both|another)]
  possessive: [(his|her|its|their|my|your|patient's|pt's)]
  subject: [(he|she|they|we|i|patient|pt|there)]
  preposition: [(of|in|on|at|to|from|for|with|by|after|before|during|since|despite|about|regarding|per|until|off|into|over|under|as)]
  conjunction: [(and|or|nor|but|if|vs|versus)]
  auxiliary: [(is|are|was|were|has|have|had|does|do|did|will|would|can|could|may|might|should|must|be|been|being)]
  verb: [(denies|presents|complains|underwent|demonstrates|reports|remains|continues|shows|showed|reveals|revealed|admits|endorses|takes|uses|needs|carries|smokes|drinks|chews|vapes|injects)]
  adverb: ["*ly", (also|still|just|only|even|ever|again|then|now|yet|very|quite|well|much|always|often|later|once|further|already|perhaps|rather|somewhat|almost|nevertheless|otherwise|less|more|most|first)]
  not_adverb: ["*megaly", (family|anomaly|belly|july|italy|fly|apply|supply|likely|unlikely|early|elderly|daily|weekly|monthly|poly|jelly)]
  quantifier: [(all|both|each|any|none|neither|most|several|some|many)]
  list_closer: [(or|nor|etc)]
  # An item of a list with one of these says something of its own, and a cue before the list does not reach it.
  own_statement:
    - (the|this|has|had|have|is|was|were|are|still|now|known|positive|present|noted|confirmed|diagnosed|reports|reported|admits)
    - (longstanding|lifelong|stable|controlled|worse|worsening|improving|improved|mild|moderate|severe|trace|early|marked|dense)
    - (only|just|since|s/p|status|acting|flar*|treated|her|his|on|takes|taking|uses|using|continue*|h/o|hx|current*|active|ex|former)
  participle: ["*ed", "*ing"]
  denial: [(no|not|non|none|never|nil|neg|negative|denies|denied|without|doesn't|nonsmoker|lifelong)]
  grade: [(mild|moderate|severe|early|advanced|chronic|acute|known|possible|probable|suspected|symptomatic|stable|significant|left|right|bilateral)]
  male: [(|step|grand)(father|dad|brother|son|pa), (uncle|nephew|husband|boyfriend|mgf|pgf|grandad|daddy|fiance|fiancé|fob)]
  female: [(|step|grand)(mother|mom|mum|sister|daughter|ma), (aunt|auntie|niece|wife|girlfriend|mgm|pgm|granny|nana|nan|mommy|mummy|fiancee|fiancée)]
  # How a disease shows itself. To deny one denies the disease, unless a word of `presupposes` is in the clause.
  flare: [flare*]
  manifestation: [(attack*|episode*|crisis|crises|change*), <flare>]
  presupposes: [(since|further|more|new|recent*|last|past|this|today|interval|current*|lately|despite|while|overnight|frequen*|years|months|weeks|usual|controlled|recurrent|breakthrough)]
  # To deny or doubt one of these leaves its disease standing.
  aspect:
    - (exacerbat*|decompensat*|complicat*|control|relapse*|recurr*|progress*|worsening|deterioration)
    - (effect*|increase|decrease|improvement|difference|relief|admission*|hospitali*|inhaler*|medication*|meds)
    - (treatment|management|care|diet|drops)
  # So does one of these before "of".
  attribute: [(cause|causes|source|etiology|aetiology|origin|extent|severity|size|growth|enlargement|spread|extension|frequency|duration|setting|exception)]
  # A part of a finding, of which a predicate can be said: "melanoma margins are negative".
  part: [(margin*|node*|scan|symptom*|pulse*|reflex*|site)]

  # A test for a disease says nothing of it until its result does.
  test: [(labs|drawn|study|studies|workup|w/u|evaluation|evaluated|investigat*|examined|checked|check|biops*|films|stain*|analys*|analyz*)]
  assay: [(test|tests|testing|tested|serology|serologies|swab*|culture*|pcr|naat|panel|screen|screens|screening|screened|assay*|titer*|titre*|antibod*|antigen|smear*|results|ag|ab|genotyping|igm|igg)]
  # A disease that is listed among these is a test too: "CBC, RPR, HIV".
  routine_test: [(cbc|fbc|cmp|bmp|tsh|rpr|lft|lfts|ua|urinalysis|lipid|lipids|a1c|hba1c|esr|crp|b12|ana|inr|hcg|quantiferon)]
  specimen: [(stool|urine|blood|bloods|serum|sputum|sample*|specimen*|fluid|csf|tissue|aspirate|scraping*|washings)]
  ordering: [(order*|send|sending|sent|request*|arrang*|schedul*|await*|pending|planned|will|drawn|draw|taken|collected|obtain|submitted|forwarded|posted|add|added|run|process|outstanding|mailed|lab|laboratory|recommend*|offered|due|check|need*)]
  negative_result: [(negative|neg|nonreactive|nr|unremarkable|unrevealing|normal|clear|undetected)]
  positive_result: [(positive|reactive|diagnostic|pos)]
  result: [<negative_result>, <positive_result>, absent]
  doubt: [(r/o|out|ddx|differential*)]
  # A procedure or a drug after one of these has been given, whatever is planned or refused.
  done: [(after|since|following|during|from|despite|s/p|post|prior|previous|recent|last|had|underwent|received|done|because|due|history|hx|h/o|continue*|records|result*|report)]
  # A procedure before one of these has been done.
  record: [(result*|report*|record*|finding*|patholog*|site|scar|note*|images|follow|f/u)]
  intent: [(plan*|consent|referral|request|need|option|offer|date|appointment|trial|course|evaluation|assessment|characteri*|treatment|management|correlation)]

  # Time.
  now: [(now|today|today's|current|currently|actual|presently|latest|last|previous*|prior|recent*|baseline)]
  past: [(ex|former*|previous*|prior|past|remote*|childhood|ago|reformed)]
  ended: [(quit|quitted|stopped|ceased|discontinued|resolved|finished|completed|cured|outgrown|outgrew|sober|abstinent|remission)]
  present: [(current*|presently|now|still|active*|ongoing|daily|every*|yes|continues)]
  life_stage: [(child*|kid|teen*|baby|infan*|adolescen*|youth|young (man|woman)|school|student|college|university|pregnancy|*ties|(2|3|4)0s)]
  # An item that opens with one of these, a number, or a word of time, is a remark on the item before it.
  remark: [(on|in|for|since|until|as|at|x|s/p|he|she|has|had|was|which|last|treated|managed|controlled|repaired|resected|restarted|gave|ned|but|back|*ly)]
  # What a form's label and its answer hold beside the term.
  smoking: [(smok*|tobacco|cig*|nicotine)]
  drinking: [(alcohol*|etoh|drink*|drank)]
  habit: [<smoking>, <drinking>, (vape*|vaping|chew*|drug*|illicit|use|used|uses|user|using|abuse|recreational)]
  label: [(status|history|hx|intake|consumption|habit*|products|smokeless)]
  answer: [(says|states|reports|reported|admits|known|life*|time|longer|anymore|date|year*|yrs|month*|pack*|ppd|personal|diagnosed|day|heavy|light)]

  # Measurements. Between a name and its value stand only these, the classes above, and phrases that open with a preposition.
  value_verb: [(measur*|show*|reveal*|calculat*|estimat*|record*|obtain*|remain*|read|reads|run*|ran|gave|came|come*|reach*|averag*|peak*|rang*|stay*|hover*|return*|equal*|found|noted|drawn|done|stood|stand|stands|regist*|counted)]
  change: [(up|down|rose|ris*|fell|fall*|dropp*|drop|increas*|decreas*|improv*|declin*|reduc*|lower*|climb*|spik*|jump*|trend*|worsen*|recover*|went|gone)]
  value_link:
    - (result*|value*|history|level*|concentration*|conc|count|counts|index|ratio|score*|reading*|pressure*|check*|recheck*|repeat*|test*|lab|labs|date|ref|units|flag|h|l|x)
    - (high*|low*|mid|upper|elevated|borderline|stable|unchanged|good|poor|preserved|depressed|abnormal|mild|moderate|severe|better|worse|back|not|too|so|elevation)
    - (about|approx*|around|near|between|respectively|vs|versus|compared|than|above|below|within|upon|toward|towards|end|it|which|most|max*|min*|mean|nadir|initial|first|final|best)
    - (yesterday|morning|afternoon|evening|night|am|pm|day*|week*|month*|year*|ago|visit|time|earlier|pre|post|op|preop*|postop*|admission|discharge|arrival|presentation)
    - (eye|eyes|leg|legs|arm|arms|extremit*|limb|side|foot|ankle|pt|dp|tibial|pedis|rest*|exercise|stress|sitting|standing|supine|lying|fasting|random|home|office|clinic|manual)
    - (applanation|goldmann|gat|tonopen|icare|ta|tp|echo*|tte|tee|mri|cath|biplane|poc|serum|vertical|horizontal|systolic|diastolic)
  # After one of these, a number is the size of a change or of a dose.
  amount: [(lost|lose*|losing|loss|gain*|grew|grown|shrunk|by|contain*|given|gave|add*|infus*)]
  method: [(by|via|per|using)]
  not_before_value: [(in|on|for|since|until|after|before|during|x|day)]
  target: [(goal*|target*|aim*|ideal*|keep*|maintain|want*|like|threshold*|cutoff|criteri*|desir*|should|ref|reference)]
  normal: [(normal*|nl|nml|range|limit*|interval|uln|expected|therapeutic)]
  defines: [(indicates|indicating|requir*|eligib*|page|key|provided|abnormal|hold|notify|call|transfuse|suggest*|consider*|diagnostic|defin*|taken|means|denotes|signif*|classif*|qualif*|when|until|recommended)]
  # A unit is one of these, or a power of ten, and then any of `per_unit`, each after a stroke or "per".
  unit:
    - (%|percent|per cent|mm(| |-)hg|(mm|millimeters|millimetres) of (hg|mercury)|torr|cm(| )h2o|kpa|bpm|ms|msec|sec|secs|seconds|fl|db|diopters|l/min|m/s|l/l)
    - (kg|kgs|kilogram(|s)|kilos|lb|lbs|pounds|cm|cms|mm|um|microns|(centi|milli)(meter|metre)(|s))
    - (°|degree|degrees|deg)(|(| )(c|f|celsius|centigrade|fahrenheit))
    - (℃|℉|celsius|centigrade|fahrenheit)
    - (mg|mgs|g|gm|gms|gr|mcg|ug|ng|pg|(|milli|micro|nano|pico)gram(|s))(|%| %)
    - (m|u|n|p|mc|milli|micro|nano|pico)(mol|mols|mole|moles)
    - (meq|meqs|mval|milliequivalents|mosm|mosmol|ukat|iu|ui|miu|uiu|kiu|mu|uu|ku|u|unit|units|international units|ml|cc|milliliters|millilitres)
    - (cell|cells|count|counts|copies|beat|beats|breath|breaths|respirations|cycles|times)
  per_unit:
    - (|d|m|u|n|mc|deci|milli|micro)(l|liter|litre)
    - (m|cm|mm|meter|metre|millimeter|millimetre|cumm|cmm|cc|mol|mmol|kg|g|mg|hpf|lpf)
    - (s|sec|second|min|mins|mn|minute|h|hr|hrs|hour|hours|d|day)
  # These are units only of a measurement whose own `unit` is in the same list, or for the last, is a count in a volume.
  temperature_unit: [(c|cel|f|oc|of)]
  length_unit: [(m|meter|meters|metre|metres|cm|mm|um|in|inch|inches|ft|feet|foot)]
  weight_unit: [(kg|g|lb|oz|ounces|stone)]
  time_unit: [(s|ms)]
  rate_unit: [(bpm|rpm|b/min|b/m|c/min|br/min)]
  count_unit: [(k|thou|thous|thousand|million|mil|m|t|giga|lakh|lakhs|platelets|leukocytes|wbc|wbcs|ul|mm3|mm³|cumm)]
  # For a measurement that states no `charge`.
  ion_of_charge_1: [(sodium|na|potassium|k|chloride|cl|bicarbonate|bicarb|hco3|co2|tco2|carbon dioxide|lithium|lactate|lactic acid|anion gap|base excess|base deficit)]
  ion_of_charge_2: [(calcium|ca|magnesium)]
  # A number before one of these is a dose, a duration, a distance or a count, unless that is the measurement's own `unit`.
  other_unit:
    - (mg|mcg|units|unit|ml|cc|gtt*|gt|drop|drops|tab*|cap|caps|puff*|dose*|times|meds|medications|agents|pack*|ppd|points|percentile|%ile|centile)
    - (year*|yr*|y/o|yo|month*|mo|mos|week*|wk*|day*|hour*|hr|hrs|minute*|min|mins|miles|mile|km|blocks|feet|mph|visits|occasions)
  blood_pressure: [(blood pressure*|bp|b/p|nibp|sbp|systolic)]
  systolic: [(systolic|sbp)]
  diastolic: [(diastolic|dbp)]
