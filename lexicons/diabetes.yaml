# Diabetes mellitus of any type but gestational.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005 (diabetes with and without complications), with the secondary kinds.
name: diabetes
title: diabetes mellitus

concepts:
  diabetes:
    sided: false
    terms:
      - diabetes (|mellitus)
      - diabetic
      - (T1DM|T2DM|DM1|DM2|DMII|IDDM|NIDDM|AODM|T1D|T2D|DKA)
    cased_terms: [DM]
    other_senses:
      - id: diabetes.other_kind
        when:
          before: [gestational, pre, borderline, non, anti, bronze]
          after: [insipidus, (of|in|during) (|her) pregnancy, screen*, association]
      - id: diabetes.other_dm
        terms: [DM]
        when:
          before: [robitussin, mucinex, tussin, guaifenesin, promethazine, phenergan, bromfed, rondec]
          near: [descemet*, dermatomyositis]
          after: [fold*, detachment]

codes:
  icd9cm: ["249.*", "250.*", "357.2", "362.0*", "366.41"]
  icd10cm: ["E08.*", "E09.*", "E10.*", "E11.*", "E13.*"]
  snomed: ["73211009", "44054006", "313436004", "46635009", "127013003", "422034002", "368581000119106"]
history_codes: {snomed: ["161445009"]}

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Insulin for type 2 [[DM]]."}
  - {text: "Both parents have [[diabetes]].", status: family}
  - {text: "She had gestational [[diabetes]].", status: none}
  - {text: "Desmopressin for [[diabetes]] insipidus.", status: none}
