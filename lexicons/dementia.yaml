# Dementia of any cause. Mild cognitive impairment does not count.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005, with the later codes.
name: dementia
title: dementia

concepts:
  dementia:
    sided: false
    terms:
      - dementia
      - demented
      - Alzheimer's (|disease)
      - major neurocognitive disorder
      - Lewy body disease
      - frontotemporal (|lobar) degeneration
      - (Pick's|Binswanger's) disease
      - primary progressive aphasia
    other_senses:
      - id: dementia.other_meaning
        when: {before: [pseudo], after: [praecox, association, work up, workup, rating, screen*]}

codes:
  icd9cm: ["290.*", "294.1*", "294.2*", "331.0", "331.1*", "331.2", "331.82"]
  icd10cm: ["F01.*", "F02.*", "F03.*", "G30.*", "G31.0*", "G31.1", "G31.83"]
  snomed: ["52448006", "26929004", "429998004", "230265002", "230270009", "312991009"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Lives in a care home with advanced [[Alzheimer's]]."}
  - {text: "Her mother had [[dementia]].", status: family}
  - {text: "Gave them the [[Alzheimer's]] Association's number.", status: none}
