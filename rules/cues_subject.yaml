# ConText cues for whom a mention is about, and when.
cues:
  - id: family.history
    means: family
    phrases:
      - (family|fam|familial|maternal|paternal) (|medical|ocular|eye) <history>
      - (fh|fhx|f/h|fmh|fohx|famhx|fam. hx)
    forward: {words: 50, lists: always, not_preceded_by: [(personal|pmh|pmhx|medical) (or|and|/)], not_followed_by: ["(|is|was|:) (reviewed|noncontributory|non contributory|unknown|unremarkable)"]}
  - id: family.relative
    means: family
    phrases: [<relative>]
    backward:
      words: 14
      lists: closed
      preceded_by:
        - (in|affecting|affected|affects|among|of|as (does|did|do|has|had)) (|<their>) (|<their>) (|<kin>|*ed|*ic) (|<kin>)
        - (\(|:|-|–|—|=) (|<their>) (|<kin>)
        - on (|<their>)
      not_followed_by: [(|who|is|was) (<informs>*|<cares>*|said|told|brought|present|here)]
      not_between: [(birth|presence|care|company|front|advice|request|home|house|death|behalf), (per|by|says|with)]
  - {id: family.lost, means: family, phrases: [<relative> to], forward: {words: 3, preceded_by: [(lost|losing|loss of) (|<their>) (|<kin>)]}}
  - {id: family.secondhand, means: family, phrases: [second(|-| )hand, passive], forward: {words: 1, between: [<habit>]}}
  - {id: family.household, means: family, phrases: [exposure, at home, in the (home|house|household)], backward: {words: 0, preceded_by: [(smoke|smokers|smoking|tobacco)]}}
  - id: family.after
    means: family
    phrases:
      - (runs|run|running|present|common) in (the|her|his|their|my) family
      - in (the|her|his|their) (|immediate|extended) family
      - on (|the|her|his) (maternal|paternal|mother's|father's|mom's|dad's|mum's) side
      - on both sides of (the|her|his) family
    backward: {words: 14, lists: always}
    forward: {words: 8, lists: closed}
  - id: subject.patient
    means: patient
    phrases:
      - (patient|pt) (|herself|himself|also) (has|had|carries|was|is|presents)
      - personally
    forward: {words: 12, lists: always}
    stops: [family, negated]
  - id: history.personal
    means: historical
    phrases: [personal <history>, own <history>]
    forward: {words: 40, lists: always}
    stops: [family]

  - id: history.before
    means: historical
    phrases:
      - (|past|past medical|medical|prior|previous|remote|surgical) <history>
      - (pmh|pmhx|poh|pohx|phx)
    forward:
      words: 60
      lists: always
      not_preceded_by: [(day|days|week|weeks|month|months|hour|hours|clinical|brief|interval)]
      not_followed_by: [of (|the) present*, and (physical|exam*), ":"]
    backward: {words: 0, not_followed_by: [":", of]}
  - id: history.added
    means: historical
    phrases: [and (a|past|a past|a known|known|a prior) (|medical) <history>]
    forward: {words: 60, lists: always}
    stops: [negated, uncertain, family]
  - id: history.previous
    means: historical
    phrases: [s/p, status post, status-post, previous, previously, prior, past, former, childhood, remote, old]
    forward: {words: 4, not_between: [(with|;|and)], not_preceded_by: [year, years, month, (in|over|for|during) the, this], not_followed_by: [to, (exam*|stud*|man|woman|male|female|gentleman|lady)]}
  - id: history.ended
    means: historical
    phrases: [ex, formerly, reformed, used to, (|is|are) no longer, <was> off, once had, ablated, (quit|quitting|stopped|discontinued|gave up|given up|outgrew|cured of|survivor of|healed|failed|took|off), (recovered|recovered fully|recovery|clean|sober|switched|weaned) from]
    forward: {words: 4, not_between: [(for|because|due|after|when|but|with|to)], not_preceded_by: [(to|not|never|n't|will|should|must|cannot|about|on|of|in|<was>|considering|encourag*|advis*|recommend*)]}
  - {id: history.habit, means: historical, phrases: [smoked, drank, did (smoke|drink)], forward: {words: 14, not_preceded_by: [(has|have) (|*ly)]}}
  - id: current.before
    means: current
    phrases: [current, currently, still, now, active, actively, ongoing, continues (|to|on), continued, persistent, resumed, restarted]
    forward: {words: 4}
