# The word classes by which a stage, grade or severity is given to a mention. They are looked up one word at a time.
words:
  # These name a scale of any disease, so "stage 2" alone does not say whose it is.
  category_scale: [(stage|stages|stg|grade|grades|class|type|level|severity|phase|category|degree)]
  # Likewise these. One that a lexicon does not list still shows that "mild to moderate" is a range.
  category_degree: [(minimal|trace|slight|mild|moderate|mod|severe|marked|early|late|advanced|low|intermediate|high)]
  # May stand between a category and the term that follows it.
  category_modifier:
    - "(*ic|*al|*ary|*ive|*ous|*lar|*ile|*ed)"
    - (acute|recurrent|persistent|intermittent|open|closed|narrow|angle|closure|tension|pressure|normal|low|mechanism|steroid|exfoliation|pseudoexfoliation|dry|wet|cell|sided)
  # May stand between a term and the category that follows it.
  category_link:
    - (is|are|was|were|has|have|had|been|remains|remain|which|that|at|with|w|in|of|the|as|between|but|still|currently|overall)
    - (stable|unchanged|controlled|uncontrolled|compensated|decompensated|chronic|acute|baseline|likely|probably|very|quite)
    - (staged|graded|classified|eye|eyes|side|sides|kdigo|acc|aha|last|year|years|ago)
  # May follow a category. Any other noun there owns it, as in "stage 2 pressure ulcer".
  category_ending:
    - (due|secondary|s|status|post|followed|baseline|stable|gfr|egfr|cr|creatinine|iop|ef|lvef|disease|damage|hcc|likely|approx*)
    - (today|presents|here|who|which|when|while|because|so|versus|w|c|h|last|given|requiring|rather|continue*|monitor|avoid)
  # The category after one of these does not hold: it is denied, feared, former or only approached.
  category_denial:
    - (no|not|non|never|without|pre|sub|moderately|mildly|less|near|nearly|nearing|almost|approaching|borderline|impending)
    - (possible|possibly|previous|previously|formerly|former|prior|initially|originally|once|from|than|toward|towards)
  # Nor does the one before one of these.
  category_withdrawal: [(unlikely|expected|anticipated|feared|possible|suspected|ruled|excluded|reached|previously|formerly|initially)]
  # The category after one of these takes the place of those before it.
  category_change: [(now|progressed|progression|advanced|worsened|improved|declined|deteriorated|regressed|converted|reached|became|become|upstaged|downstaged)]
  # As in "stage 3 or worse" and "at least stage 3", which name no one stage.
  category_bound: [(least|above|below|beyond|higher|lower|greater|worse|more|less)]
  category_range: [(to|through|or|and|vs|versus)]
  # After one of these, "from 3 to 4" is a range and no change.
  category_variation: [(rang*|vary|varies|varied|varying|fluctuat*)]
  # These have stages or grades of their own, so in "CKD stage 4 lung cancer" the stage could be either's.
  category_staged:
    - (*oma|*omas|cancer|ca|tumor|tumour|malignancy|neoplasm|metastatic|leukemia|nsclc|sclc|rcc|crc|cll|nhl|dlbcl)
    - (ulcer|ulcers|ulceration|decub*|pressure|sacral|wound|sore|injury|aki|copd|obesity|fibrosis|cirrhosis|sarcoid*)
    - (prolapse|endometriosis|lymphedema|retinopathy|encephalopathy|parkinson*|dysfunction|murmur|angina|hemorrhoids)
  # Likewise, but only stages 1 and 2.
  category_two_stages: [(hypertension|htn)]
  # A bare number before one of these counts it.
  category_unit: [(yr|yrs|year|years|mo|mos|month|wk|wks|week|weeks|day|days|hr|hrs|hours|times|mg|mcg|ml|units|tab|tabs|bid|tid|qid|qd|daily)]
  # Ordinary words before a label such as "class", which name no other scale.
  category_lead: [(known|new|pt|patient|pmh|pmhx|history|hx|diagnosis|dx|assessment|impression|male|female|man|woman|old|yo|also|plus)]
