# ConText cues for whom a mention is about, and when.
cues:
  - id: family.history
    means: family
    phrases:
      - (family|fam|familial|maternal|paternal) (|medical|ocular|eye) <history>
      - (fh|fhx|f/h|fmh|fohx|famhx|fam. hx)
      - (anyone|anybody|someone|no one|nobody|others) in (the|your|his|her) family
    forward: {words: 50, lists: always, not_preceded_by: [personal (or|and), personal/], not_followed_by: ["(|is|was|:) (reviewed|noncontributory|non contributory|unknown|unremarkable)"]}
  - id: family.relative
    means: family
    phrases: [<relative>]
    forward:
      words: 20
      lists: always
      between: &links
        - (has|had|have|having|with|w/|died|dies|dx*|diagnos*|suffer*|treated|<history>|lost|positive|develop*|passed|deceased|succumb*|battl*)
        - (is|was|are|were|got|gets|carries|underwent|affected|sustained|experienced|survived|\(|:|'s|’s|;)
      # A relative who only reports, brings or helps is not the subject.
      not_preceded_by:
        - (like|unlike|per|by|according to|from|told|with|w/|to|at|for) (|<their>) (|<kin>)
        - (he|she|patient|pt) and (her|his)
        - (year old|yo|y.o.|y/o|single|married|working|widowed)
      not_followed_by: &helps
        - (|also|and <relative>) (say*|said|state*|report*|denies|denied|deny|note*|notic*|feel*|felt|think*|thought|believe*|recall*|mention*|tell*|told|describ*|confirm*|endorse*|admit*|explain*|ask*|request*|call*|phon*|rang|wonder*|want*)
        - (|who) (bring*|brought|drive*|drove|accompan*|interpret*|translat*|help*|give*|gave|administer*|manag*|provid*|understand*|agree*|verbali*)
        - (|is|was|are|were) (present|here|concerned|worried|aware|unsure|at bedside|in the room|educated|counsel*|advised|instructed|informed|taught|told|warned|reassured)
        - (has|have|had) (noticed|noted|been giving|been using|given|concerns|questions)
        - of (<count>|twins)
        - (will|to)
      not_between: [(say*|said|state*|report*|denies|note*|told|thinks) (|that) (he|she|the patient|pt|his|her)]
    backward:
      words: 14
      lists: closed
      preceded_by:
        - (in|affecting|affected|affects|among|of|as (does|did|do|has|had)) (|<their>) (|<their>) (|<kin>|*ed|*ic) (|<kin>)
        - (\(|:|-|–|—|=) (|<their>) (|<kin>)
        - on (|<their>)
      not_followed_by: *helps
      not_between: [(presence|care|company|front|advice|request|home|house|death|behalf), (per|by|says|with)]
  - id: family.relative_who
    means: family
    phrases: [who]
    forward: {words: 15, lists: closed, between: *links, preceded_by: ["<relative>(|,)"], not_followed_by: *helps}
    stops: [negated, uncertain]
  - id: family.born_to
    means: family
    phrases: [born to, (infant|baby|child|neonate) of a]
    forward: {words: 10, between: [with, who]}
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
      - (patient|pt) (|herself|himself|also) (has|had|does have|carries|was diagnosed|is diagnosed|presents|is known)
      - (her own|his own|their own|herself|himself|personally)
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
  - id: history.added
    means: historical
    phrases: [and (a|past|a past|a known|known|a prior) <history>]
    forward: {words: 60, lists: always}
    stops: [negated, uncertain]
  - id: history.previous
    means: historical
    phrases: [s/p, status post, status-post, previous, previously, prior, former, childhood, remote, old]
    forward: {words: 4, not_preceded_by: [year, years, month], not_followed_by: [to, (exam*|stud*|man|woman|male|female|gentleman|lady)]}
  - id: history.after
    means: historical
    phrases: [in the (|remote|distant) past, as a (child|kid|teen|teenager), in childhood, years ago, yrs ago, resolved, outgrown, outgrew, in remission]
    backward: {words: 6}
