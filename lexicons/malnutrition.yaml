# Protein-calorie malnutrition or cachexia. Weight loss alone only supports it.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005 (weight loss).
name: malnutrition
title: malnutrition

concepts:
  malnutrition:
    sided: false
    terms:
      - (malnutrition|malnourished|malnourishment|undernutrition|undernourished)
      - (cachexia|cachectic)
      - (emaciated|emaciation)
      - (kwashiorkor|marasmus)
      - inanition
    other_senses:
      - id: malnutrition.screen
        when: {after: [screen*, risk, universal]}

  weight_loss:
    role: supporting
    sided: false
    terms: [(unintentional|unintended|unexplained|involuntary|abnormal) weight loss]

codes:
  icd9cm: ["260", "261", "262", "263.*", "799.4"]
  icd10cm: ["E40", "E41", "E42", "E43", "E44.*", "E45", "E46", "R64"]
  snomed: ["2492009", "238107002", "238108007"]
history_codes: {icd9cm: ["263.2"], icd10cm: ["E45", "E64.0"]}
code_groups:
  weight_loss:
    codes:
      icd9cm: ["783.21"]
      icd10cm: ["R63.4"]
      snomed: ["267024001"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Severe protein-calorie [[malnutrition]]."}
  - {text: "She is not [[cachectic]].", status: negated}
  - {text: "[[Malnutrition]] screening score 0.", status: none}
