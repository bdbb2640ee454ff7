# Chronic obstructive pulmonary disease, with emphysema and chronic bronchitis.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005 (chronic pulmonary disease), narrowed to COPD.
name: copd
title: chronic obstructive pulmonary disease

concepts:
  copd:
    sided: false
    terms:
      - chronic obstructive (pulmonary|lung|airway|airways|respiratory) (disease|disorder)
      - (COPD|AECOPD|COAD)
      - emphysema
      - emphysematous (change|lung|bleb|bullae|disease)
      - chronic (|obstructive) bronchitis
      - chronic airway obstruction
      - chronic airflow (obstruction|limitation)
    other_senses:
      - id: copd.air_elsewhere
        terms: [emphysema]
        when: {before: [subcutaneous, surgical, mediastinal, soft tissue, orbital, interstitial, subq, cervical, lobar]}

codes:
  icd9cm: ["491.*", "492.*", "493.2*", "496"]
  icd10cm: ["J41.*", "J42", "J43.*", "J44.*"]
  snomed: ["13645005", "87433001", "185086009", "195951007", "63480004"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Home oxygen for severe [[COPD]]."}
  - {text: "Denies [[emphysema]].", status: negated}
  - {text: "Subcutaneous [[emphysema]] around the drain.", status: none}
