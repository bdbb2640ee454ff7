# An underactive thyroid, of any cause.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005.
name: hypothyroidism
title: hypothyroidism

concepts:
  hypothyroidism:
    sided: false
    terms:
      - (hypothyroidism|hypothyroid)
      - (underactive|under active|low) thyroid
      - (myxedema|myxoedema)
      - thyroid (hypofunction|insufficiency)
      - (hypoactive thyroid|cretinism)
    other_senses:
      - id: hypothyroidism.other_meaning
        when: {before: [pretibial], after: [stimulating]}

codes:
  icd9cm: ["243", "244.*"]
  icd10cm: ["E00.*", "E01.8", "E02", "E03.*", "E89.0"]
  snomed: ["40930008", "83664006", "111566002"]
history_codes: {snomed: ["161443002"]}

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Levothyroxine for [[hypothyroidism]]."}
  - {text: "She is not [[hypothyroid]].", status: negated}
  - {text: "A [[low thyroid]] stimulating hormone.", status: none}
