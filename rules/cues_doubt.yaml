# ConText cues for doubt, and for risk, warning and teaching.
cues:
  - id: doubt.before
    means: uncertain
    phrases:
      - (poss|possibly|prob|probably|presumptive|presumptively|questionably|conceivably|suspiciously|presumably|potential|perhaps|maybe|susp|c/f|r/o|ΔΔ)
      - (provisional|working|tentative) diagnosis
    forward: {words: 6, lists: closed, not_between: [(and|known)], not_followed_by: [(<number>|<count>|one)]}
  # Predicates. docs/reading.md explains `frame`.
  - id: doubt.either_side
    means: uncertain
    phrases: [(possible|probable|likely|unlikely|improbable|plausible|conceivable|doubtful|questionable|equivocal|unconfirmed|unproven|uncertain|suspect)]
    frame: {denied: uncertain}
    forward: {words: 6, not_between: [(and|known|basis|<history>)]}
    backward: &subject {words: 30, lists: closed}
  - id: doubt.question
    means: uncertain
    verbs:
      - (suspect|query|question|doubt|suggest|presume|assume|favor|favour|entertain|postulate|hypothesize|hypothesise|speculate|moot|posit)
      - (hint at|lean (to|toward|towards)|wonder (|about)|(concern|worry) (about|for|that|regarding|of|it|this))
    phrases:
      - (suspicion|suspicions|suspicious|worrisome|question|suggestive|suggestion|borderline|equivocal|indeterminate) (for|of|about)
      - (possibility|possibilities) (|of)
      - probability (of|for)
      - (considerations|consideration|candidate|candidates)
    frame: {denied: negated}
    forward: {words: 9, lists: closed, not_between: [(known|reason|why)]}
    backward: *subject
  - id: doubt.consider
    means: uncertain
    verbs: [consider]
    phrases: [consideration (of|for)]
    frame: {}
    forward: {words: 3, lists: closed, not_between: [(for|known|to|as)], not_followed_by: [(quitting|stopping|discontinuing)]}
    backward: *subject
  - {id: doubt.in_question, means: uncertain, phrases: [question, doubt], frame: {}, backward: *subject}
  - {id: doubt.unknown, means: uncertain, phrases: [(unknown|unavailable|unobtainable)], frame: {}, backward: {words: 8, lists: closed, in_sentence: [(<history>|status|information)], not_between: [(type|cause|etiology|duration|onset|date|stage)]}}
  - id: doubt.belief
    verbs: [think, believe, feel]
    frame: {denied: negated}
    forward: {words: 9, lists: closed}
  # What patients think that they have is no diagnosis.
  - id: doubt.own_belief
    means: uncertain
    verbs: [think, believe]
    frame: {}
    forward: {words: 6, preceded_by: [(he|she|patient|pt)], between: [(he|she)], not_between: [(known|diagnosed|told|and)], not_in_sentence: [(since|from)]}
  - id: doubt.be
    verbs: [(be|have|represent|reflect|indicate|show|carry|suffer (|from)|sustain|experience|(associate|deal) with|(relate|point) (to|toward|towards)|cause by)]
    frame: {possible: uncertain}
    forward: {words: 9, lists: closed}
  - id: doubt.explains
    verbs: [(explain|account for|give|produce)]
    frame: {possible: uncertain, of_subject: true}
    backward: {words: 12, lists: closed}
  - id: doubt.sought
    means: uncertain
    verbs: [(evaluate|assess|check|investigate|look|search|examine|work up) for, seek, (ask|enquire|inquire) about]
    phrases: [(eval|evaluation|assessment|workup|work up|w/u|investigation|investigations) for]
    frame: {denied: uncertain, unable: uncertain}
    forward: {words: 12, lists: closed, not_between: [known]}
    backward: *subject
  - id: doubt.confirmed
    means: affirmed
    verbs: [(confirm|prove|establish|verify|substantiate|corroborate|clinch|ascertain|bear out)]
    frame: {denied: negated, unable: uncertain, possible: uncertain, intended: uncertain, shows: true}
    forward: {words: 6, lists: closed}
    backward: *subject
  - id: doubt.after
    verbs: [obtain, determine, assess]
    phrases: [sure, certain]
    frame: {unable: uncertain}
    backward: *subject
  - id: doubt.open
    means: uncertain
    phrases:
      - (unsure|sure|uncertain|unclear|clear|unknown|known|determine|see|asks|asked) if
      - (unsure|not sure|uncertain|unclear|not clear) that
      - whether
      - (unsure|unclear|uncertain) (of|about)
    forward: {words: 9, lists: closed, not_between: [(known|reason|why)]}
  - id: doubt.differential
    means: uncertain
    phrases: [differential (|diagnosis|diagnoses) (|includes|include|included|of|is|was), ddx (|includes), differentials (|include),
      "(possible|potential|suspected) (causes|diagnoses|etiologies|aetiologies|explanations):", "possibilities:"]
    forward: {words: 30, lists: always}
  - id: doubt.possibilities
    means: uncertain
    phrases: [include, includes, included]
    forward: {words: 30, lists: always, preceded_by: [(possible|potential|likely) * (|*), possibilities, considerations]}
  - id: doubt.versus
    means: uncertain
    phrases: [vs, vs., versus]
    forward: {words: 3, not_between: [(with|for|in)]}
    backward: {words: 2, not_followed_by: [(last|prior|previous|baseline)]}
  - {id: doubt.listed, means: uncertain, phrases: [(in|on|make up) (the|our|my|her|his) (|current|present|working) differential], forward: {words: 20, lists: always}, backward: {words: 20, lists: closed, not_between: [(with|but|so)]}}

  - id: risk.of
    means: hypothetical
    phrases:
      - (risk|risks|chance|chances|likelihood|odds|danger|potential) (of|for)
      - (risk|risks|possible complications|potential complications) (|discussed|reviewed|explained|of surgery|of the procedure) (include|includes|including|included|incl|such as)
      - complications (include|can include|may include)
      - (but|and) (|are|is) not limited to
      - (risks|complications) (|were|are) (discussed|reviewed|explained)
      - (side|adverse) effects (|may|can) (include|includes|including|such as)
      - (r/b/a|rba|risks and benefits|risks, benefits)
      - (predispose|predisposes|predisposed|predisposition|prone|susceptible|vulnerable) to
      - (prevent|prevents|preventing|prevention of|prophylaxis for|prophylaxis against|to avoid|(protect|protects|guard) (|her|him|you) against|(vaccinated|vaccination|immuni(z|s)ed) against)
    forward:
      words: 35
      lists: always
      not_between: [(due to|because of|given|2/2|secondary to|in view of|in the setting of|underlying|known|related to|in this)]
    backward: {words: 1, opens_sentence: true, not_between: [(at|high|low|increased|with|and)]}
  - id: risk.feared
    means: hypothetical
    verbs: [fear, dread]
    phrases: [(afraid|scared|frightened|terrified|fearful|fear|fears|phobia) of (|getting|having|developing|becoming|needing|starting)]
    frame: {denied: hypothetical}
    forward: {words: 1, lists: never, not_between: [(known|*ing)], not_in_sentence: [(recur*|spread*|progress*|worse*|return*|coming back|again)]}
  - id: risk.should
    verbs: [(develop|get|expect|occur|arise|happen|contract|become|turn into|progress to)]
    frame: {denied: negated, possible: hypothetical, intended: hypothetical, shows: true}
    forward: {words: 20, lists: always}
    backward: *subject
  - id: risk.cause
    verbs: [(cause|mean|trigger|worsen|aggravate|precipitate|induce|lead to|result in)]
    frame: {possible: hypothetical, of_subject: true}
    forward: {words: 20, lists: always}
    backward: {words: 2, opens_sentence: true}
  - id: risk.prompts
    verbs: [prompt, warrant, screen for]
    frame: {intended: hypothetical, of_subject: true}
    backward: {words: 12, lists: closed}
  - {id: risk.named, means: hypothetical, phrases: [(as|are) (|potential|possible|recognized|recognised|known|rare|common) (complications|side effects|options), (as|are|were) (|the) risks], backward: {words: 20, lists: closed, not_followed_by: [of (her|his)], not_between: [with]}}
  - id: risk.consent
    means: hypothetical
    phrases: [including, we (|have|also) discussed]
    forward: {words: 45, lists: always, in_sentence: ["(risks|(potential|possible|long term) complications|bleeding, infection|infection, and)"], not_between: [known]}
  - id: risk.factors
    means: hypothetical
    phrases: [(risk factor|risk factors|predictor|predictors) (for|of)]
    forward: {words: 6, not_between: [(includ*|are|is|such as)]}
  - id: risk.discussed
    means: hypothetical
    phrases:
      - (discussed|explained|reviewed|understands|aware of) the (possibility|potential) (of|for)
      - (educated|counseled|counselled|instructed|taught|advised) (on|about|regarding) (|the) (signs|symptoms|warning signs) of
    forward: {words: 20, lists: always, not_between: [known]}
  - id: teaching.reviewed
    means: hypothetical
    phrases: [(discussed|explained|reviewed) (|the) signs of]
    forward: {words: 3, lists: closed, not_between: [known], not_in_sentence: [(exacerbation*|flare*|worsening|recur*)]}
  - id: risk.after
    means: hypothetical
    phrases: [(risk|risks|prevention|prophylaxis|awareness|precautions|screening|screen|screenings|ppx|warning signs|risk factors|vaccine|vaccination), (|eye) (exam|check|test) (|is) (due|overdue)]
    backward: {words: 0}
  - id: risk.screening
    means: hypothetical
    phrases:
      - (screen|screening|screens|monitor|monitored|monitoring|watch|watching|watch out|observe|be alert) (|annually|yearly|regularly|closely|routinely) for
      - (abcde|abcdes|abcd|abcds|warning signs|signs and symptoms|early detection) (of|for)
    forward: {words: 9, lists: closed, not_between: [known]}
  - id: risk.if
    means: hypothetical
    phrases: [(if|unless|in case|in the event (of|that)|should (<they>|you|the|there|any|it))]
    forward: {words: 45, lists: closed, not_between: [known], not_followed_by: [(needed|necessary|possible|anything|tolerated|you (could|would))]}
  - id: risk.return
    means: hypothetical
    phrases:
      - (call|return|rtc|come back|back|notify|seek (care|help|attention)) (|911|999|the office|us|the clinic|to clinic|to the er|to the ed|immediately|sooner) (for|with) (any|new|worsening|increased|signs)
      - (return|go|come back) to (|the) (ed|er|emergency department|emergency room|a&e) for
      - (call|notify) (|also|the office|us|the clinic|your doctor|your provider) for
      - (call|call us|return|come back|come in|seek (care|help|attention)) (at once|immediately|right away|straight away|promptly|urgently) (for|with)
      - (warned|cautioned) (about|of|regarding)
    forward: {words: 60, lists: always, not_between: [known]}
  - {id: risk.any, means: hypothetical, phrases: [for any], forward: {words: 40, lists: always, in_sentence: [(call|return|contact|seek|notify|phone|ring)]}}
  - id: teaching.discussed
    means: hypothetical
    phrases: [(discussed|(educated|counseled|counselled) (on|about|regarding)), (leaflet|handout|brochure|booklet) (on|about)]
    forward: {words: 1, not_between: [(<possessive>|known|new)], not_in_sentence: [(diagnosis|manag*|treat*|cessation|result*|finding*|prognosis|<aspect>)]}
  - id: teaching.people
    means: hypothetical
    phrases:
      - (people|patients|persons|individuals|those|children|adults|eyes|anyone|someone|women|men|subjects) (with|who have|who has|suffering from|develop|get|experience)
      - (a condition|a disease|a disorder) (called|known as)
      - (to diagnose|(disorders|diseases|conditions) such as|what is|what are the (signs|symptoms) of|(leading|common|commonest|major) cause of|information (about|on)|incidence of|prevalence of|contraindicated in|avoid in|caution in)
    forward: {words: 6, lists: closed, not_preceded_by: [both, (has|have|had|with) (|a)]}
  - {id: teaching.signs, means: hypothetical, phrases: [(signs|symptoms|causes) of], forward: {words: 1, in_sentence: [(include|can|may|vary)], not_in_sentence: [(<subject>|<possessive>|no)]}}
  - id: teaching.definition
    means: hypothetical
    phrases:
      - is the (most common|commonest|leading|main cause)
      - (is characterized by|is characterised by|is defined as|occurs when|happens when|is a chronic|is caused by|accounts for|affects)
    backward: {words: 3, opens_sentence: true, not_between: [(which|that|with)], not_followed_by: [(her|his|their|the|both|mainly|only|sleep)]}
  - id: teaching.is_a
    means: hypothetical
    phrases: [is a, is an, is among, is one of, remains a, remains an, remains one of]
    backward:
      words: 2
      opens_sentence: true
      not_between: [(which|that|with)]
      not_followed_by: [(problem|concern|contraindication|issue|factor|possibility|consideration|new|known|stage|clark|little|bit|lot|<number>)]
      not_in_sentence: &the_patient [(he|she|his|her|him|patient|pt|i|we|our|you|year old|today|here|this)]
  # The wording of a textbook or a paper's introduction, in a sentence that is about nobody.
  - id: teaching.general
    means: hypothetical
    phrases:
      - (is|are) (frequently|often|commonly|rarely|typically|usually|easily|best) (mistaken|associated|seen|diagnosed|caused|found|overlooked|missed|reported|described|encountered)
      - (typically|usually|often|commonly|classically|frequently|rarely) (presents|manifests|arises|affects)
      - (has|have) (|also|rarely|previously) been (described|associated|linked|implicated)
      - (have been reported|has been reported in|licensed for|approved for the treatment|in the literature|worldwide|cases of|population)
      - ((physicians|clinicians|surgeons) (should|must)|is best|mortality|up to (a third|half)|early recognition|introduction:)
    forward: {words: 30, lists: always, not_in_sentence: *the_patient}
    backward: {words: 30, lists: always, not_in_sentence: *the_patient}
  - id: pseudo.doubt
    phrases:
      - (as soon as|as far as|if|if at all|where|when) possible
      - glaucoma suspect
      - (as if|even if)
