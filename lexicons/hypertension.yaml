# Systemic arterial hypertension, outside pregnancy.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005.
name: hypertension
title: hypertension

concepts:
  hypertension:
    sided: false
    terms:
      - hypertension
      - hypertensive
      - HTN
      - high blood pressure
      - (HBP|HCVD)
    other_senses:
      - id: hypertension.elsewhere
        when:
          before: ["pulmonary (|arterial|artery|venous)", pulm, portal, ocular, oc, intraocular, intracranial, venous,
            intra abdominal, gestational, pregnancy induced, white coat, pre, anti, non]
          after: [gastropathy, lower esophageal, les, ou, od, os, (of|in|during) (|her) pregnancy]

codes:
  icd9cm: ["401.*", "402.*", "403.*", "404.*", "405.*", "437.2"]
  icd10cm: ["I10", "I11.*", "I12.*", "I13.*", "I15.*", "I16.*", "I1A.*", "I67.4"]
  snomed: ["38341003", "59621000", "1201005", "31992008"]
history_codes: {snomed: ["161501007"]}

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Lisinopril for [[HTN]]."}
  - {text: "Her father has [[high blood pressure]].", status: family}
  - {text: "Echo shows pulmonary [[hypertension]].", status: none}
  - {text: "Followed for ocular [[hypertension]].", status: none}
