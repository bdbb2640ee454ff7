# Words that cues do not reach past.
cues:
  - id: stop.contrast
    phrases:
      - "(but|however|although|though|, yet|whereas|while|except|apart from|aside from|other than|besides|despite|nevertheless)"
    stops: [negated, uncertain, hypothetical, family]
  - id: stop.semicolon
    phrases: [;]
    stops: [negated, uncertain, hypothetical]
  - id: stop.cause
    phrases:
      - (because|since|so|therefore|thus|hence|owing to|in view of|in the setting of|in light of)
      - (secondary to|2/2|d/t|due to|attributed to|as a result of|caused by)
      - (cause|causes|source|etiology|reason|explanation) (of|for)
    stops: [negated]
  - id: stop.new_statement
    phrases: [does have, admits to, endorses, "(and|,) (now|still)", (with|w/|with a|and) known]
    stops: [negated, uncertain]
  - id: stop.the_patient
    phrases: ["(and|,) the patient", the patient (is|was), the child's]
    stops: [negated, family]
  - id: stop.present
    phrases:
      - (presents|presented|presenting|returns|admitted|referred)
    stops: [negated, uncertain, historical, hypothetical]
  - id: stop.new_topic
    phrases:
      - (comes in|came in|coming in|is here|here for|seen today|now with|who now)
      - (assessment|impression|social history|physical exam|review of systems|chief complaint)
    stops: [negated, uncertain, family, historical, hypothetical]
