# Asthma. Its codes are the seed of "Adapting Scoring Based Classification to Simplify and Automate Phenotype Creation".
name: asthma
title: asthma

concepts:
  asthma:
    sided: false
    # "athsma" is two edits away, which a word this short is not allowed.
    terms: [asthma, asthmatic, (|status) asthmaticus, athsma]
    other_senses:
      - id: asthma.cardiac
        when: {before: [cardiac]}
      - id: asthma.name
        when: {after: [(and|&) allergy (clinic|center|centre|associates), control (test|questionnaire), predictive index, uk]}

real_words: [asthenia, asthenic, asmanex]

codes:
  icd9cm: ["493.*"]
  icd10cm: ["J45.*", "J82.83"]
  icd10who: ["J45.*", "J46"]
  snomed: ["195967001", "233678006", "389145006", "409663006", "266361008", "31387002", "427679007", "426979002",
    "427295004", "426656000", "708038006", "427603009", "445427006", "55570000", "63088003", "281239006", "304527002",
    "370218001", "370219009", "370221004", "405944004", "423889005", "424643009", "233679003", "57607007"]

history_codes: {snomed: ["161527007"]}

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Poorly controlled [[asthma]], on two inhalers."}
  - {text: "[[Asthma]]? No", status: negated}
  - {text: "His sister has [[asthma]].", status: family}
  - {text: "Her mother says the [[asthma]] is worse at night."}
  - {text: "Wheeze, possibly [[astma]].", status: uncertain}
  - {text: "Pulmonary oedema with cardiac [[asthma]].", status: none}
