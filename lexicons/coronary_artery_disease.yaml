# Coronary atherosclerosis or ischemic heart disease, with past infarction, bypass or stenting.
# Codes: chosen from the ICD titles.
name: coronary_artery_disease
title: coronary artery disease

concepts:
  coronary_artery_disease:
    sided: false
    terms:
      - coronary (|artery|arterial|heart|vessel) (disease|atherosclerosis|arteriosclerosis|stenosis)
      - (ischemic|ischaemic|atherosclerotic|arteriosclerotic) heart disease
      - (ischemic|ischaemic) (cardiomyopathy|cardiopathy)
      - (CAD|ASHD|IHD|CABG)
      - coronary (|artery) (bypass|stent|stenting|angioplasty)
      - (single|two|three|double|triple|multi|2|3) vessel disease
      - myocardial (infarction|infarct)
      - (STEMI|NSTEMI)
      - acute coronary syndrome
      - angina (|pectoris)
      - coronary (|artery) (occlusion|thrombosis|insufficiency|revascularization|revascularisation)
      - (atherosclerosis|stenosis|occlusion) of (|the) (|left|right) coronary (artery|arteries)
      - percutaneous (|transluminal) coronary intervention
      - (PTCA|aortocoronary bypass)
    other_senses:
      - id: cad.other_meaning
        terms: [CAD, IHD]
        when: {near: [mammo*, computer aided, crrt, dialysis]}
      - id: cad.other_angina
        terms: [angina, angina pectoris]
        when:
          before: ["(ludwig|vincent|prinzmetal)(|'s|s)", abdominal, intestinal, mesenteric, vasospastic, variant, microvascular, anti]
          after: [bullosa, tonsillaris]
      - id: cad.not_ischemic
        when: {before: [non], after: [risk, equivalent]}

codes:
  icd9cm: ["410.*", "411.*", "412", "413.*", "414.0*", "414.2", "414.3", "414.4", "414.8", "414.9", "V45.81", "V45.82"]
  icd10cm: ["I20.*", "I21.*", "I22.*", "I24.*", "I25.1*", "I25.2", "I25.5", "I25.6", "I25.7*", "I25.8*", "I25.9",
    "Z95.1", "Z95.5"]
  snomed: ["53741008", "414545008", "22298006", "399211009", "401303003", "401314000", "399261000"]
history_codes:
  icd9cm: ["412", "414.02", "414.03", "414.04", "414.05", "V45.81", "V45.82"]
  icd10cm: ["I25.2", "I25.70*", "I25.71*", "I25.72*", "I25.73*", "I25.79*", "I25.810", "Z95.1", "Z95.5", "Z98.61"]
  snomed: ["399211009", "1755008", "399261000"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Three stents for [[CAD]]."}
  - {text: "Family history of early [[coronary disease]].", status: family}
  - {text: "The mammogram was read with [[CAD]].", status: none}
