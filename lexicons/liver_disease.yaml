# Chronic liver disease of any cause and severity, fatty liver included.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005 (mild, moderate or severe liver disease), less acute and unspecific disorders.
name: liver_disease
title: chronic liver disease

concepts:
  liver_disease:
    sided: false
    terms:
      - (liver|hepatic) (disease|fibrosis|steatosis)
      - (cirrhosis|cirrhotic)
      - fatty (liver|infiltration of the liver)
      - steatohepatitis
      - (NAFLD|NASH|MASLD|ESLD)
      - (chronic|autoimmune|alcoholic) (|active|viral) hepatitis
      - (hepatitis|hep) C
      - portal hypertension
      - (esophageal|oesophageal) varices
      - primary (biliary|sclerosing) cholangitis
      - (liver|hepatic) (disorder|illness|condition)
      - (hepatopathy|hepatosteatosis)
      - (steatosis|fibrosis) of the liver
      - chronic (liver|hepatic) (failure|insufficiency|dysfunction)
      - chronic (hep B|HBV|HCV)
      - (MAFLD|HCV infection)
    other_senses:
      - id: liver.metastases
        when: {before: [metastatic]}
      - id: liver.test
        terms: [hepatitis C, hep C]
        when: {after: [antibod*, ab, screen*, serolog*, test*, panel]}
      - id: liver.surname
        terms: [NASH]
        when: {before: ["(dr|mr|mrs|ms)(|.)"]}

codes:
  icd9cm: ["571.*", "070.22", "070.23", "070.32", "070.33", "070.44", "070.54", "456.0", "456.1", "456.2*", "572.2",
    "572.3", "572.4", "572.8"]
  icd10cm: ["B18.*", "K70.*", "K71.3", "K71.4", "K71.5*", "K71.7", "K72.1*", "K73.*", "K74.*", "K75.4", "K75.81",
    "K76.0", "K76.6", "K76.7", "I85.*"]
  snomed: ["328383001", "19943007", "197321007", "128302006", "61977001", "34742003"]
history_codes: {icd9cm: ["V42.7"], icd10cm: ["Z94.4"], snomed: ["161535005"]}

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Ultrasound shows [[fatty liver]]."}
  - {text: "No stigmata of [[liver disease]].", status: negated}
  - {text: "[[Hepatitis C]] antibody was sent.", status: none}
