# Obesity, as stated or coded. Overweight does not count.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005, with the codes for a body mass index of 30 or more.
name: obesity
title: obesity

concepts:
  obesity:
    sided: false
    terms:
      - (obesity|obese)
      - adiposity
      - Pickwickian
    other_senses:
      - id: obesity.not
        when: {before: [non, anti]}

codes:
  icd9cm: ["278.00", "278.01", "278.03", "V85.3*", "V85.4*"]
  icd10cm: ["E66.0*", "E66.1", "E66.2", "E66.8*", "E66.9", "Z68.3*", "Z68.4*"]
  snomed: ["414916001", "238136002", "162864005", "408512008"]
history_codes: {icd9cm: ["V45.86"], icd10cm: ["Z98.84"], snomed: ["161453001"]}

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "A morbidly [[obese]] man."}
  - {text: "Family history of [[obesity]].", status: family}
  - {text: "A non-[[obese]] adult.", status: none}
