# Hodgkin or non-Hodgkin lymphoma. Myeloma and leukemia do not count.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005, less myeloma.
name: lymphoma
title: lymphoma

concepts:
  lymphoma:
    sided: false
    terms:
      - lymphoma
      - Hodgkin's (|disease)
      - (DLBCL|NHL|CTCL)
      - mycosis fungoides
      - Sezary syndrome
      - Waldenstrom's (|macroglobulinemia)
      - (lymphosarcoma|lymphomatous|MALToma)
    other_senses:
      - id: lymphoma.name_or_test
        when: {after: [society, protocol, panel, work up, workup, kinase], before: [pseudo]}

codes:
  icd9cm: ["200.*", "201.*", "202.0*", "202.1*", "202.2*", "202.7*", "202.8*", "273.3"]
  icd10cm: ["C81.*", "C82.*", "C83.*", "C84.*", "C85.*", "C86.*", "C88.0*", "C88.4*"]
  snomed: ["118600007", "118599009", "118601006"]
history_codes: {icd9cm: ["V10.71", "V10.72", "V10.79"], icd10cm: ["Z85.71", "Z85.72"], icd10who: ["Z85.7"]}

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "In remission from follicular [[lymphoma]]."}
  - {text: "The nodes are suspicious for [[lymphoma]].", status: uncertain}
  - {text: "Anaplastic [[lymphoma]] kinase is pending.", status: none}
