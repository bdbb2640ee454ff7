# Words that cues do not reach past.
cues:
  - id: stop.contrast
    phrases:
      - (but|however|although|though|yet|whereas|while|except|apart from|aside from|other than|besides|despite|nevertheless)
    stops: [negated, uncertain, hypothetical, family]
  - id: stop.semicolon
    phrases: [;]
    stops: [negated, uncertain, hypothetical]
  - id: stop.cause
    phrases:
      - (because|since|so|therefore|thus|hence|given|owing to|in view of|in the setting of|in light of)
      - (secondary to|2/2|d/t|due to|attributed to|as a result of|caused by)
      - (cause|causes|source|etiology|reason|explanation) (of|for)
    stops: [negated]
  - id: stop.new_statement
    phrases:
      - (positive|pos|significant|notable|remarkable) for
      - (does have|admits to|endorses|complains of|c/o|consistent with|c/w|confirms|confirmed|confirming|which)
      - (and|,) (now|still)
      - (<was>) (|later|then|subsequently|recently) (diagnosed with|found to have|noted to have|treated with)
      - (proved to be|proven to be|found to be|turned out to be|underwent)
      - (supporting|establishing|indicating|leading to) (a|the) diagnosis
      - (with known|w/ known|with a known|and known|followed for|treated for|on treatment for)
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
