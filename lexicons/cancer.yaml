# Any malignancy, solid or of the blood, now or in the past, but for basal and squamous cell cancer of the skin.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005 (any malignancy, and metastatic solid tumor).
name: cancer
title: cancer

concepts:
  cancer:
    sided: false
    terms:
      - cancer
      - (|adeno|cholangio|chorio|cystadeno)carcinoma
      - carcinomatosis
      - (malignancy|malignancies)
      - malignant (neoplasm|tumor|tumour)
      - (|osteo|lipo|leiomyo|rhabdomyo|chondro|angio|fibro)sarcoma
      - (lymphoma|leukemia|leukaemia|myeloma|melanoma|mesothelioma|seminoma)
      - (glio|neuro|medullo|retino|hepato)blastoma
      - Hodgkin's disease
      - (NSCLC|SCLC|CLL|CML|DLBCL)
      - (breast|lung|prostate|colon|bladder|ovarian|pancreatic|rectal) CA
      - (myxo|myxofibro|neurofibro|carcino|glio|hemangio|lympho|cysto)sarcoma
      - (astrocytoma|oligodendroglioma|nephroblastoma|hepatoma|plasmacytoma|dysgerminoma)
      - (malignant|high grade) glioma
      - Wilms (tumor|tumour)
      - (cervical|endometrial|uterine|gastric|esophageal|renal|kidney|thyroid|colorectal|testicular|laryngeal|liver) CA
      - CA of (|the) (breast|lung|prostate|colon|bladder|ovary|pancreas|rectum|cervix|stomach)
    other_senses:
      - id: cancer.skin_or_in_situ
        when: {before: [skin, basal cell, pre, non], after: [in situ, of the skin]}
      - id: cancer.name_or_check
        when:
          after: [center, centre, institute, society, clinic, antigen, screen*, prevention, risk, marker*, work up,
            workup]

codes:
  icd9cm: ["14*", "15*", "16*", "170.*", "171.*", "172.*", "174.*", "175.*", "176.*", "179", "18*", "19*", "200.*",
    "201.*", "202.*", "203.*", "204.*", "205.*", "206.*", "207.*", "208.*", "209.0*", "209.1*", "209.2*", "209.3*",
    "209.7*"]
  icd10cm: ["C0*", "C1*", "C2*", "C3*", "C40.*", "C41.*", "C43.*", "C45.*", "C46.*", "C47.*", "C48.*", "C49.*", "C4A.*",
    "C5*", "C6*", "C7*", "C8*", "C9*"]
  snomed: ["363346000", "254837009", "363406005", "399068003", "254637007", "254632001", "93761005", "109838007",
    "118600007", "93143009", "109989006", "91861009"]
history_codes:
  icd9cm: ["V10.0*", "V10.1*", "V10.2*", "V10.3", "V10.4*", "V10.5*", "V10.6*", "V10.7*", "V10.81", "V10.82", "V10.84",
    "V10.85", "V10.86", "V10.87", "V10.88", "V10.89", "V10.9*", "203.?1", "203.?2", "204.?1", "204.?2", "205.?1",
    "205.?2", "206.?1", "206.?2", "207.?1", "207.?2", "208.?1", "208.?2"]
  icd10cm: ["Z85.0*", "Z85.1*", "Z85.2*", "Z85.3", "Z85.4*", "Z85.5*", "Z85.6", "Z85.7*", "Z85.81*", "Z85.820",
    "Z85.821", "Z85.83*", "Z85.84*", "Z85.85*", "Z85.89", "Z85.9", "C90.?1", "C90.?2", "C91.?1", "C91.?2", "C92.?1",
    "C92.?2", "C93.?1", "C93.?2", "C94.?1", "C94.?2", "C95.?1", "C95.?2"]
  snomed: ["266987004"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Resected [[adenocarcinoma]] of the colon."}
  - {text: "Her sister has breast [[cancer]].", status: family}
  - {text: "Basal cell [[carcinoma]] on the nose.", status: none}
