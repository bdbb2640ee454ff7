# The word classes by which a sentence is cut into clauses and phrases. They know no disease.
words:
  # Verbs.
  copula: [(am|is|are|was|were|be|been|being|'re|'m|remain|remains|remained|seem|seems|seemed|appear|appears|appeared)]
  perfect: [(has|have|had|having|'ve|'d)]
  do_support: [(do|does|did)]
  possibility: [(may|might|could|can)]
  intention: [(will|'ll|would|shall|should|must)]
  negator: [(not|n't|nt|never|neither|nor|nowhere)]
  floating: [(all|both|each|longer)]
  # What a verb makes of the infinitive after it. Any other makes it an intention.
  fails_to: [(fail*|unable|inability|impossible|yet)]
  succeeds_to: [(able|possible|considered|deemed|judged|manag*|allow*|enabl*|help*|serve|serves|served|said|told|show*|go|goes|went|gone|turn*|enough|sufficient|seem*|appear*|found|noted|known|shown|prove*|reported|happen*|elected|continu*|began|started|had|used|course)]
  hedges_to: [(thought|felt|believed|presumed|suspected|assumed|likely|unlikely)]
  judges: [(considered|deemed|judged)]
  # And of the gerund after it.
  intends: [(need*|requir*|about|consider*|recommend*|discuss*|suggest*|advis*|contemplat*)]
  # A particle may stand after its verb's object: "ruled it out".
  particle: [(out|off|down|up|back)]
  # After a predicate, these open a circumstance and no complement.
  circumstance:
    - (by|on|in|at|given|with|after|during|per|as|despite|following|before|because|based|owing|via|through|throughout|until|among|within|for|except|apart|including|according)
    - (today|yesterday|tomorrow|tonight|last|next|here|elsewhere|anywhere|either|twice|bilaterally|clinically|altogether|soon|first|od|os|ou)
  occasion: [(same|next|day|morning|afternoon|evening|week|month|year|time|admission|visit|am|pm|stage|point|hospitalization|life|past|fact|future|years)]

  # Where a clause starts. A word of `may_open_clause` needs a verb after it.
  opens_clause: [(but|however|although|though|whereas|while|whilst|because|so|therefore|thus|hence|thereby|whereby|when|if|unless|whether)]
  may_open_clause: [(as|since|after|before|once|until|that|where|yet)]
  relativiser: [(which|who|whom|whose)]
  coordinator: [(and|or|nor|&|vs|versus|plus)]

  # Noun phrases.
  other_preposition: [(w/|around|within|between|behind|beside|near|against|toward|towards|through|throughout|upon|via|than|like|unlike|following|s/p|post|given|due|except|besides|re|d/t|2/2|beyond|among)]
  definite: [(the|this|these|those)]
  presupposing: [(another|baseline|usual|longstanding|existing)]
  pronoun: [(it|this|that|them|these|those|one|any|none|either|neither|both|all|each|such|so|which|same)]
  object_pronoun: [(him|her|them|it|us|me|you)]
  # What the preposition after one of these introduces is still the thing that is denied or doubted.
  links:
    - (concern*|suspicio*|worrisome|criteria|information|pertaining|relating|recourse|need|pointing|probability|associated|suggestive|diagnostic|typical|characteristic)
    - (diagnosed|suffer*|complicated|affected|troubled|bothered|problem*|issue*|trouble|difficult*|such|history|hx|support|basis|complain*)
  notable: [(positive|significant|notable|remarkable)]
  # These do so only after a word for a sign: "no changes consistent with".
  compares: [(consistent|compatible|keeping|attributable|referable)]
  # To deny or doubt a cause is to deny or doubt what is named as the cause.
  causal: [(due|to|from|secondary|related|caused|by|2/2|d/t|because)]
  # A label with one of these stands for the items of its list.
  placeholder:
    - (following|these|below|causes|cause|diagnoses|diagnosis|dx|etiolog*|aetiolog*|explanations|conditions|diseases|illnesses|problems)
    - (symptoms|signs|findings|features|procedures|operations|tests|labs|investigations|things|items|list|complications|effects|toxicities|events|options|sources)
  # A label that opens with one of these lists what may come, unless it lists risk factors.
  forewarns: [(risks|screening|counsel*|educat*|teaching|leaflet|handout|warning*|warned|precautions|prevention)]
  # And one of these, the diseases that are warded off.
  wards_off: [(prophylaxis|ppx|immuni(z|s)ation*|vaccin*)]

  # A procedure that stands alone beside such a clause is a plan, unless it recurs.
  conditional: [if]
  recurs: [(mwf|tts|tths|daily|nightly|weekly|monthly|usual|routine)]
  # A treatment that comes in sessions goes on when one of them lapses, unless it has not started.
  in_sessions: ["*dialysis", (dialysis|chemotherapy|radiotherapy|hd|chemo|radiation|session|sessions|cycle|cycles|dose|doses)]
  lapses: [(miss|misses|missed|missing|skip|skips|skipped|skipping|tolerat*|complete|completed|attend*)]
  unstarted: [(first|initial|altogether|entirely|start*|initiation|education|class|consult*|planning|access)]

  # What a span is, when no lexicon says.
  procedure_name:
    - "*(ectomy|otomy|stomy|scopy|plasty|pexy|graphy|gram|centesis|desis|rrhaphy|therapy|tripsy|pheresis|version|surgery|emulsification)"
    - (surgery|operation|procedure|therapy|biopsy|repair|replacement|transplant*|bypass|graft*|implant*|insertion|placement|excision|resection|ablation|catheteri*|cath|intubation|extraction)
    - (dialysis|haemodialysis|hemodialysis|thrombolysis|transfusion|puncture|section|reconstruction|fixation|amputation|debridement|drainage|embolisation|embolization|revasculari*|stent*|laser|injection|epidural|stimulation|manipulation|nailing|cerclage|exenteration|resurfacing|creation|infusion|anesthesia|anaesthesia|removal|ligation|release|decompression|fusion)
    - (scan|mri|ct|ultrasound|echo|imaging|chemo|radiation|vaccin*|induction|circumcision|sterili*|banding|revision|exploration|reversal|pacemaker)
    - (cabg|pci|ercp|egd|ogd|orif|ect|tavr|tavi|turp|turbt|tka|tha|tkr|thr|lp|peg|iud|ivf|eus|tee|slt|yag|lpi|lasik|leep|d&c)
  condition_name:
    - "*(itis|osis|iasis|oma|omas|emia|pathy|algia|rrhea|rrhoea|pnea|pnoea|uria|plegia|penia|megaly|tension|phagia|ism)"
    - (disease|disorder|syndrome|cancer|infection|failure|pain|fracture|injury|ulcer|tumor|tumour|deficiency|mass|diabetes|asthma|pneumonia|tear|hernia|depression|stroke)
