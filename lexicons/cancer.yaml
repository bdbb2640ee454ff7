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

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Resected [[adenocarcinoma]] of the colon."}
  - {text: "Her sister has breast [[cancer]].", status: family}
  - {text: "Basal cell [[carcinoma]] on the nose.", status: none}
