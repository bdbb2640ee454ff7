# Myocardial infarction, acute or old.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005.
name: myocardial_infarction
title: myocardial infarction
course: acute

concepts:
  myocardial_infarction:
    sided: false
    terms:
      - (myocardial|cardiac) (infarction|infarct)
      - heart attack
      - (STEMI|NSTEMI|NQWMI|IWMI|AWMI)
      - (MI|AMI)
      - (anteroseptal|anterolateral|inferolateral|inferoposterior|subendocardial|non q wave|transmural) (|wall) (infarction|infarct)
      - (anterior|inferior|lateral|posterior) wall (infarction|infarct)
      - (anteroapical|inferoapical|posterolateral) wall (infarction|infarct)
    other_senses:
      - id: mi.michigan_or_miles
        terms: [MI]
        when:
          after_pattern: ',? \d{5}\b'
          before_pattern: '\d ?'
          before: ["(detroit|ann arbor|lansing|grand rapids)(|,)"]
      - id: mi.other_abbreviation
        terms: [MI, AMI]
        when: {near: [motivational, mesenteric ischemia, mitral insufficiency]}
      - id: mi.protocol
        when: {after: [protocol, panel, profile]}

codes:
  icd9cm: ["410.*", "412"]
  icd10cm: ["I21.*", "I22.*", "I25.2"]
  snomed: ["22298006", "57054005", "401303003", "401314000", "399211009", "1755008"]
history_codes:
  icd9cm: ["412"]
  icd10cm: ["I25.2"]
  snomed: ["399211009", "1755008", "161502000", "161503005", "308065005"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Stented in 2019 after an [[NSTEMI]]."}
  - {text: "No prior [[heart attack]].", status: negated}
  - {text: "Lives in Lansing, [[MI]] 48933.", status: none}
