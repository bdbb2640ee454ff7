# A solid tumor that has spread, to lymph nodes or further.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005.
name: metastatic_cancer
title: metastatic cancer

concepts:
  metastatic_cancer:
    sided: false
    terms:
      - (metastatic|metastasis|metastases|metastasized|metastasised)
      - (|micro|macro)metastasis
      - carcinomatosis
      - (bone|bony|brain|liver|lung|spinal|distant|with) mets
      - mets to
      - stage (IV|4) (|breast|lung|colon|ovarian|prostate|pancreatic) (cancer|carcinoma|adenocarcinoma)
      - malignant (pleural effusion|ascites)
      - (pulmonary|hepatic|osseous|skeletal|cerebral|adrenal|nodal|peritoneal|spine) mets
      - (disseminated|widespread) (cancer|carcinoma|malignancy)
      - secondary malignant neoplasm
      - (oligometastatic|carcinomatous meningitis)
    other_senses:
      - id: metastasis.check_or_other
        when:
          after: [work up, workup, evaluation, survey, potential, calcification*, infection*, abscess*]
          before: [non]

codes:
  icd9cm: ["196.*", "197.*", "198.*", "199.0", "209.7*"]
  icd10cm: ["C77.*", "C78.*", "C79.*", "C7B.*", "C80.0"]
  snomed: ["128462008", "94222008", "94225005", "94381002", "94391008", "94260004", "94503003"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Colon cancer with liver [[metastases]]."}
  - {text: "No evidence of [[metastatic]] disease.", status: negated}
  - {text: "The [[metastatic]] work-up is booked.", status: none}
