wording:
  # A full stop after these does not end a sentence.
  titles: [(dr|mr|mrs|ms|prof|st|vs|v|e.g|i.e|eg|ie|cf|y.o)]
  # Nor after these, unless a capitalised word follows.
  abbreviations:
    - (approx|pt|hx|h.o|fam|neg|pos|poss|prob|susp|incl|ant|post|mat|pat)
    - (yo|r|l|rt|lt|bilat|ca|dx|sx|ref|mod)
  # A line that ends in one of these, or whose next line starts with one of those, was wrapped in mid-sentence.
  run_on_after:
    - (a|an|the|of|for|to|in|on|at|by|from|with|without|w/|w/o|and|or|nor|but|as|than|that|which|who|if|vs|versus)
    - (no|not|any|is|was|are|were|has|had|have|been|be|denies|denied|including|include|includes|her|his|their)
    - (known|possible|probable|suspected|never|h/o|r/o|s/p|significant|new|other|shows|showed|reveals|revealed)
    - (suggest|suggests|indicate|exclude|regarding|about|against|develop|developed|underlying)
  run_on_before: [(of|or|nor|and|for|to|is|was|are|were|that|which|in|with|at|on)]
  # Inside a line, a heading's word after one of these is part of a phrase.
  no_heading_after:
    - (contact|intraocular|dislocated|subluxed|subluxated|crystalline|the|of|no|and|or|on|in|to|with|for|plateau|floppy)
    - (family|fam|lcl|rgp|bandage|trial|chamber|posterior|anterior)
  # De-identifiers take Iris for a first name. A mask between these two rows is that label.
  masked_row:
    pattern: '(?:\*{3,8}(?!\*)|\[\*\*[^\]]{0,50}\]|_{3,5}|[Xx]{4,5}\b|[\[<{]{1,2}(?i:name|redacted|person|patient|first.?name|phi)[\w -]{0,12}[\]>}]{1,2}):?(?=\s)'
    section: iris
    after: anterior_chamber
    before: lens
  # Rows of a two-column table that have no section of their own.
  table_rows: [(external|gonioscopy|gonio|tear film)]
  # Where one eye's cell ends: stock findings that fill or open a cell, words that open a finding, words that close one,
  # words that do neither, and two kinds of finding that one eye cannot both have.
  whole_cells:
    - (normal|clear|wnl|flat|healthy|attached|attenuated|aphakia|aphakic|dilated|pciol|aciol|all layers clear|intact rim)
    - (round and reactive|deep and quiet|white and quiet|(centered|) posterior chamber intraocular lens)
  cell_modifiers:
    - (tr|trace|mild|moderate|severe|slight|sl|early|advanced|dense|diffuse|focal|scattered|few|rare|small|large|low|very|good|poor)
    - (sup|inf|superior|inferior|nasal|temporal|temp|central|peripheral|anterior|posterior|ant|upper|lower|possible|grossly)
    - (nuclear|cortical|corneal|scleral|peripapillary|epiretinal|open|shallow|deep|hazy|thin|tilted|patent)
  cell_endings:
    - (pco|ns|nsc|cs|psc|sclerosis|pi|lpi|iridectomy|iridotomy|reactive|quiet|clear|covered|bleb|injection|scar|scarring|haze)
    - (thinning|erosion|notching|undermining|heme|view|superiorly|inferiorly|nasally|temporally|centrally)
  cell_rivals: [[(pciol|aciol|iol|pco|intraocular|aphakic|aphakia)], [(ns|nsc|psc|nuclear|cataract)]]
  cell_links: [(with|without|w/|but|than|from|by|over|under|along|due|vs|near|around|through|into)]
  # An exam told in prose: the words that announce one, the verbs that report a finding, the words of a history, a
  # diagnosis or a plan, those of an operation, and the words for each part.
  exam_words:
    - (slit lamp|sle|biomicroscop*|exam|examination|anterior segment|o/e|retroillumination|dilated:)
    - (after|on|upon|following|post|once|when) (|pupil*) dilat*
  exam_verbs: [(is|are|was|were|has|have|had|show*|reveal*|appear*|look*|demonstrat*|remain*|seen|noted|visible|evident|present)]
  not_exam:
    - (s/p|status post|history|hx|h/o|ago|previous*|last|prior|diagnos*|impression|surgery|removal|extraction|photo*)
    - (will|would|if|should|need*|plan*|consider*|recommend*|discuss*|schedul*|refer*|risk*|chance|next)
  operation_words:
    - (incision*|paracentesis|viscoelastic|speculum|prepped|draped|capsulorrhexis|capsulorhexis|hydrodissect*|phacoemulsif*|forceps)
    - (was|were) (|then|carefully) (inserted|injected|implanted|removed|placed|opened|aspirated|polished|stained|rotated|exchanged)
  exam_parts:
    iris: [(iris|irides|pupil* (margin*|border*|ruff|edge|rim)|pupil|pupils)]
    lens: [(lens|lenses|(anterior|ant) (|lens) capsule*|capsule|capsular bag|iol|pciol|implant)]
    cornea: [(cornea|corneas|anterior chamber*|ac|conj*|lids)]
    eyewear: [(contact|progressive|addition|bifocal|trial|spectacle|bandage) lens*]
  # These head a row only near another row's label. L is also a side.
  short_labels: {I: iris, Ir: iris, I/P: iris, P/I: iris, L: lens, Ln: lens}

  # What tells the time of a mention, in its own item of a sentence or in a remark after it.
  time:
    dates:
      - (19|20)(0|1|2|3|4|5|6|7|8|9)(0|1|2|3|4|5|6|7|8|9)(|s)
      - ((years|yrs|months|decade*|time|long|while|winters|summers) (ago|back|before|earlier)|(last|previous|prior) (admission|year|summer|winter|spring|fall|pregnancy))
      - (in the (|remote|distant) past|at one time|back in|once(,|.)|for a while|up until|at (|the) age|at <number>(.|,|;)|age(|d) (<number>|<count>))
      - (as a|when (|<they> was) (|a)|in|during|at|until) (|her|his|a|the) (|early|late|mid|young) <life_stage>
    onset: [(since|from|diagnos*|dx*|start*|began|onset|than|born|has had|new*|developed|set|due)]
    over: [<ended>, (went away|gave up|recovered|healed|cleared|eradicated|resected|excised|removed|repaired|ned|survivor|s/p|d/c'd),
      from (age|ages|the age of) <number> (to|until) (|age) <number>]
    not_yet: [(to|not|never|n't|will|should|must|cannot|date set|attempt*|line|advis*|encourag*|yet|partially)]
    over_next: ["(|<they>|it|this) (|has|had) (quit|stopped|resolved) (in|since|about|over|<number>|smoking|years|date|.)"]
    goes_on:
      - (currently|still|now (on|with|active)|active|ongoing|continues|persists|nightly|worse|worsening|recurred|relapsed|restarted|resumed|come back)
      - (on|takes|taking|uses|using|managed|controlled|maintained|undergoing|receiving)
    # After these, "on" tells a place or a day.
    not_treatments: [(<determiner>|<possessive>|<number>|right|left|and off|occasion|exam*|ct|mri|imaging|echo*|biopsy|admission|jan*|feb*|mar|march|apr*|may|jun*|jul*|aug*|sep*|oct*|nov*|dec*)]

  sides:
    right: [right, rt, od, o.d., rle, rue]
    left: [left, lt, os, o.s., lle, lue]
    both: [both, bilateral, bilaterally, bilat, ou, o.u., b/l, ble, (either|neither|each) (eye|lens|iris|side), either leg, neither leg]
  # Only in capitals. LE is also the lower extremity, so a side just before it wins.
  cased_sides:
    right: [RE, R]
    left: [LE, L]
    both: [BE]
  not_sides:
    - (right now|right away|all right|left untreated|left alone|was left|were left|has left|left ventric*|right ventric*)
    - (r/o|l/l|r/b|outside od|le (edema|arterial|pad|pvd|claudication|ulcer*|duplex|pain|wound*))
    - (to|will|may|can|could|should|would|not|cannot) be
  # What may stand beside a side in a label that opens one side's block, as in RIGHT EYE or "Left leg:".
  side_headings: [eye, leg, side, foot, (|lower|upper) (extremity|limb)]
  # A side beyond one of these belongs to something else.
  side_stops: [s/p, status post, but, and, plan, no, after, without, ;, refer*, start*, cont*, due to]

  comparators:
    "<": ["<", (less|lower) than, below, under]
    "<=": ["<=", ≤, </=, =<, less than or equal to, at most, no more than, or (less|below|lower|under)]
    ">": [">", (greater|more|higher) than, above, over, exceeding, in excess of]
    ">=": [">=", ≥, ">/=", greater than or equal to, at least, or (more|above|greater|higher|over)]
