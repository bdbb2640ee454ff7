# ConText cues that deny. Where phrases overlap, the longest counts.
cues:
  - id: negation.no
    means: negated
    phrases: ["no", neg, nil, zero, neither, sans, nothing, none of]
    forward: {words: 30, lists: closed, not_followed_by: ["-", (them|which|whom)], not_preceded_by: [(do|does|did|done)]}
  # Names of diagnoses hold it, as in "migraine without aura", and other diagnoses follow them.
  - id: negation.without
    means: negated
    phrases: [without, w/o, w/out]
    forward:
      words: 30
      lists: closed
      not_followed_by:
        - (|mention of|acute|any) (complication*|aura|esophagitis|exacerbation|sciatica|angina pectoris)(,| and)
        - (myelopathy|obstruction|behavioral disturbance|residual deficit*|difficulty|incident)(,| and)
  - {id: negation.nor, means: negated, phrases: [nor], forward: {words: 5, not_between: [(refut*|exclud*|rul*)]}}
  - id: negation.no_evidence
    means: negated
    phrases:
      - (no|without|w/o|nil|nor) (|any) (<sign> (of|for)|e/o|s/s|s/o|c/o|complaints)
      - (no|without|w/o) (|any) (|known|prior|previous|past|personal|significant) <history>
      - (neg|-ve|unremarkable|unrevealing|noncontributory) for
      - (absence|lack|denial|resolution|free|clear|void|devoid) (of|from)
      - pertinent negatives
    forward: {words: 60, lists: always}
  - id: negation.not
    means: negated
    phrases: [not, never, (is|was|are|has|have|does|did|do)(n't|nt)]
    forward: {words: 2, lists: closed, not_between: [(the|<preposition>|<ended>|stop|rul*|exclud*|<cares>*|treat*|control*|improv*|reliev*|cancel*|refus*|declin*|deny)]}
  - {id: negation.not_taken, means: negated, phrases: [(not|never) (on|a|an|one|any|in any), not yet on], forward: {words: 5}}
  - {id: negation.non, means: negated, phrases: [non], forward: {words: 1, between: [<habit>]}}
  - {id: negation.not_that, means: negated, phrases: [rather than, instead of, in lieu of, as opposed to, inconsistent with, no further, no more], forward: {words: 8, lists: closed}}
  - id: negation.look_alike
    means: negated
    phrases: [(misdiagnosed|(wrongly|incorrectly|mistakenly|erroneously) diagnosed) (with|as|as having), mistaken for, mimicking, masquerading as]
    forward: {words: 2, not_between: [(<possessive>|<preposition>|prior|previous|known|and)], not_preceded_by: [(not|never) (|been)]}
  - {id: negation.withdrawn, means: negated, verbs: [withdraw, retract, overturn], frame: {}, backward: {words: 0, in_sentence: [(diagnosis|dx|label) of]}}
  - {id: negation.exclusion, means: negated, phrases: [exclusion of], forward: {words: 6, lists: closed, not_preceded_by: [(for|pending|needs|requires) (|the)]}}
  - {id: negation.none, means: negated, phrases: ["(-|:) (none|nil)"], backward: {words: 20, lists: always, preceded_by: ["\\)"], not_followed_by: [of]}}
  - {id: negation.all, means: negated, phrases: ["(-|:|) no to all"], backward: {words: 45, lists: always}}

  # Predicates. docs/reading.md explains `frame`.
  - id: negation.denies
    means: negated
    verbs: [(deny|disavow|disclaim|lack|escape), (argue|speak|weigh|go) against]
    frame: {}
    forward: &object {words: 60, lists: always}
    backward: &subject {words: 30, lists: closed}
  - id: negation.negative
    means: negated
    only_for: [condition, drug, span]
    phrases: [(negative|neg|absent|lacking|nonreactive)]
    frame: {}
    forward: {words: 4, not_between: [(and|including|<preposition>)]}
    backward: *subject
  - {id: negation.negative_for, means: negated, phrases: [(negative|absent|lacking|nonreactive) for, lacking in, (untroubled|unaffected|uninvolved) by, unaware of], frame: {}, forward: *object}
  - id: negation.ruled_out
    means: negated
    verbs: [rule out (|for), exclude, eliminate, refute, disprove, discount, dismiss, discard, cross off]
    phrases: [r/o 'd (|for)]
    frame: {denied: uncertain, unable: uncertain, intended: uncertain, under_way: uncertain}
    forward: {words: 9, lists: closed}
    backward: *subject
  # To deny any of these denies what it is said of.
  - id: negation.not_seen
    verbs:
      - (have|show|reveal|demonstrate|disclose|display|exhibit|manifest|yield|contain|harbor|harbour|capture|document|register|meet|carry|represent|reflect|indicate|support)
      - (see|find|appreciate|detect|identify|observe|notice|note|elicit|visualize|visualise|discern|encounter|uncover|discover|hear|palpate|witness|isolate|record|reproduce)
      - (report|endorse|describe|experience|recall|remember|mention|voice|express|acknowledge|volunteer|suffer|sustain|use|consume|exist|include)
      - (pick|turn|show) up
      - (bring out|(give|tell) (|of|about))
      - (complain of|suffer from|admit to|diagnose (|with|as)|point (to|toward|towards)|amount to|complicate by|(trouble|bother) (by|with))
    phrases:
      - (present|evident|visible|apparent|palpable|audible|appreciable|demonstrable|detectable|identifiable|evidence|aware of)
      - (consistent|compatible|keeping) with
      - (c/w|(diagnostic|typical|indicative|characteristic) (of|for)|(positive|significant|notable|remarkable) for)
    frame: {denied: negated, unable: negated, shows: true}
    forward: *object
    backward: *subject

  - {id: negation.no_feature, phrases: [(feature|features|part)], frame: {denied: negated, of_subject: true}, backward: *subject}
  - {id: negation.is_not, verbs: [be], frame: {denied: negated}, forward: {words: 4, lists: closed, not_between: ["(*ed|*ing) <preposition>"]}}

  # Phrases that hold a denying word but deny nothing.
  - id: pseudo.negation
    phrases:
      - (no|not) (better|worse|doubt|doubting|different)
      - not (only|just|necessarily|well controlled|drain)
      - whether or not
      - (with or without|with and without|w/ or w/o)
    stops: [negated]
