# HIV infection, with or without AIDS.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005, with asymptomatic infection.
name: hiv
title: HIV infection

concepts:
  hiv:
    sided: false
    terms:
      - HIV
      - human immunodeficiency virus
      - acquired (immunodeficiency|immune deficiency) syndrome
    cased_terms: [AIDS]
    other_senses:
      - id: hiv.test
        when:
          before: [check*, including, included]
          near: [rpr, htlv, serolog*]
          after: ["(|1|2) (test*|screen*|serolog*|antibod*|ab|status|prophylaxis|prep|exposure|risk|nonreactive|non reactive)"]
        unless: {near: [positive]}
      - id: hiv.hearing_aids
        terms: [AIDS]
        when: {before: [hearing, walking, visual, mobility, sleep, band]}

codes:
  icd9cm: ["042", "079.53", "V08"]
  icd10cm: ["B20", "B97.35", "Z21", "O98.7*"]
  snomed: ["86406008", "62479008", "165816005"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "On antiretrovirals for [[HIV]] since 2012."}
  - {text: "He is [[HIV]] negative.", status: negated}
  - {text: "WEARS HEARING [[AIDS]].", status: none}
