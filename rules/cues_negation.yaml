# ConText cues that deny. Where phrases overlap, the longest counts.
cues:
  - id: negation.no
    means: negated
    phrases: ["no", neg, nil, zero, lacks, lacking, neither, sans]
    forward:
      words: 30
      lists: closed
      not_followed_by: ["-"]
      not_between: &new_subject
        - <was> <seen> (in|within|on|at)
        - (for|of|from|with|in|to|since|about|regarding|on|despite) (his|her|their|my|your|the patient's|pt's)
        - (medication*|meds|treatment*|therapy|inhaler*|drops|surgery|admission*|hospitali*|visits|steroids|relief|intubat*) for
        - and (with|w/)
        - (related|attributable|attributed) to
        # Denying something about a condition leaves the condition standing.
        - (change|changes|increase|decrease|progression|improvement|worsening|deterioration|difference|recurrence|relapse) (in|of|to)
        - (problem*|issue*|trouble|difficult*|complication*|flare*|exacerbation*|relief) (with|from|of|related to|controlling|managing)
        - (needed|required|used|taken|taking|using|tolerat*|respond*|compliant|adherent)
  # Names of diagnoses hold it, as in "migraine without aura", and other diagnoses follow them.
  - id: negation.without
    means: negated
    phrases: [without, w/o, w/out]
    forward:
      words: 30
      lists: closed
      not_between: *new_subject
      not_followed_by:
        - (|mention of|acute|any) (complication*|aura|esophagitis|exacerbation|sciatica|angina pectoris)(,| and)
        - (myelopathy|obstruction|behavioral disturbance|residual deficit*|difficulty|incident)(,| and)
  - id: negation.nor
    means: negated
    phrases: [nor]
    forward: {words: 5}
  - id: negation.no_evidence
    means: negated
    phrases:
      - (no|without|w/o|nil|nor) (|any) (evidence|sign|signs|features|findings|indication|suggestion) (of|for)
      - (no|without|w/o) (e/o|s/s|s/o|sx of|symptoms of|diagnosis of|dx of|documentation of|record of|mention of)
      - (no|without|w/o|denies|denied) (|any) (|known|prior|previous|past|personal|significant) <history>
      - (negative|neg|negative history|negative hx|unremarkable|-ve) for
      - (absence|lack) of
      - (free|clear) (of|from)
      - no (suspicion|concern) (of|for)
      - nothing
      - (pertinent negatives include|pertinent negatives are|not present-|not present -)
    forward: {words: 60, lists: always, not_between: *new_subject}
  - id: negation.denies
    means: negated
    phrases:
      - (deny|denies|denied|denying) (|that) (|he has|she has|he had|she had|having)
      - (does not|doesn't|did not|didn't|do not|don't) (have|report|endorse|describe|experience|recall|complain of|suffer from|carry)
      - (does not|doesn't|did not|didn't|do not|don't|failed to|fails to) (show|reveal|demonstrate|support|suggest|meet|confirm|indicate)
      - (does not|did not|didn't|do not|don't|could not|cannot|can't) (see|find|appreciate|detect|identify|observe|notice|note|elicit)
      - (has|have|had) (not|never) (had|experienced|developed|noticed|shown|been diagnosed with|been told)
      - (hasn't|haven't) had
      - never (had|has had|been|diagnosed|developed|suffered|experienced|told)
      - (never been|never) told (|that) (he|she|they|i) (has|had|have)
      - (has|have|had) never been told (|that) (he|she|they|i) (has|had|have)
      - not (have any|give a history of|support|support a diagnosis of|be typical for|be typical of|be consistent with|in any)
      - not (aware of|complaining of|having|experiencing)
      - no (complaint|complaints|report|reports|c/o)
    forward: {words: 60, lists: always, not_between: *new_subject}
  - id: negation.not
    means: negated
    phrases: [not, isn't, wasn't, aren't, never]
    forward: {words: 2, not_between: [(her|his|their|the), (for|of|from|with|by|to|on|in|since)]}
  - id: negation.non
    means: negated
    phrases: [non]
    forward: {words: 0}
  - id: negation.not_that
    means: negated
    phrases:
      - not (consistent with|c/w|suggestive of|diagnostic of|typical of|typical for|indicative of|compatible with|due to)
      - not (|been|yet) (diagnosed with|known to have|known to be|found to have|felt to be|felt to have|thought to be|thought to have)
      - (do not|don't|does not|did not) (think|believe|feel|suspect) (|that) (|he has|she has|this is|it is|the patient has)
      - (does not|did not) (appear|seem) to (have|be)
      - (inconsistent with|rather than|instead of|no longer has|no longer have|no longer reports|no longer gets|no further|no more)
      - (rules|ruled) (|him|her) out for
      - (rules out|excludes|effectively excluding|thereby excluding|thus excluding|thereby ruling out|thus ruling out|effectively ruling out|(argue|argues|arguing|speaks) against|resolution of)
    forward: {words: 8, lists: closed, not_between: [(we|you|her|his)]}
  - id: negation.ruled_out
    means: negated
    phrases: [ruled out, excluded, "r/o'd"]
    backward: {words: 8, lists: closed, not_between: [(for|with|from|so|because|since), (he|she|patient|pt)], not_followed_by: [from]}
    forward: {words: 3, lists: closed, not_preceded_by: [<was>, be], not_between: [(by|with|on|in|as|given|and|so)]}
  - id: negation.not_seen
    means: negated
    phrases:
      - (not|never|no longer) (|been|clearly|definitely) <seen>
      - (absent|none seen|none noted|(was|were|is|are) denied)
    backward:
      words: 7
      lists: closed
      not_between: [(with|but|so|because|since|which|whose|where|pulse*|reflex*), (he|she|patient|pt), exacerbation*, attack*, flare*, symptom*, recurrence, margin*, node*, scan]
      not_followed_by: [(by|since|for|with), in (clinic|the clinic)]
  - id: negation.negative
    means: negated
    phrases: [negative]
    backward:
      words: 3
      between: [<was>]
      not_between: [(with|but|so|and), margin*, node*, scan]
      not_followed_by: [margin*, node*, sentinel, sln*, family, braf]
    forward: {words: 0}

  # Phrases that hold a denying word but deny nothing.
  - id: pseudo.negation
    phrases:
      - (no|not) (better|worse|doubt|different)
      - not (only|just|necessarily|well controlled|controlled|improved|improving|responding|drain)
      - (gram|triple|node|braf|seidel|hiv) negative
      - whether or not
      - (with or without|with and without|w/ or w/o)
    stops: [negated]
