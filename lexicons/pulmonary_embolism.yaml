# Pulmonary embolism, now or in the past.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005 (pulmonary circulation disorders), narrowed to embolism.
name: pulmonary_embolism
title: pulmonary embolism
course: acute

concepts:
  pulmonary_embolism:
    sided: false
    terms:
      - (pulmonary|lung) (|artery) (embolism|embolus|emboli|thromboembolism|thromboemboli)
      - saddle (embolus|embolism)
      - (|blood) clot in (the|his|her) lung
      - (embolism|embolus|emboli) (in|to|of) (|the) (|left|right) (lung|pulmonary artery|pulmonary arteries)
    cased_terms: [(PE|PTE)]
    other_senses:
      - id: pe.consent
        when: {around: [risks, consent, not limited to, rare cases, understands], near: [bleeding, leak*, death, rates]}
        unless: {sections: [past_history, problems], before: [<history> of, bilateral, previous, prior, died of (|a)]}
      - id: pe.exam_or_tubes
        terms: [PE]
        when: {after: [":", tube*, protocol, study, class]}
      - id: pe.needs_a_clot
        terms: [PE, PTE]
        unless:
          before: [<history> (|of), bilateral, massive, submassive, saddle, segmental, subsegmental, acute, recurrent]
          around: [dvt, embol*, thrombo*, anticoag*, heparin, warfarin, coumadin, apixaban, eliquis, xarelto, lovenox,
            ivc]
      - id: pe.protocol
        when: {after: [protocol, prophylaxis]}

codes:
  icd9cm: ["415.1*", "416.2"]
  icd10cm: ["I26.*", "I27.82"]
  snomed: ["59282003", "706870000"]
history_codes: {icd9cm: ["416.2", "V12.55"], icd10cm: ["I27.82", "Z86.711"], snomed: ["161512007"]}

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Apixaban since a saddle [[PE]]."}
  - {text: "The CT shows no [[pulmonary emboli]].", status: negated}
  - {text: "[[PE]]: alert, lungs clear.", status: none}
