# Schizophrenia or schizoaffective disorder. Other psychoses only support it.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005 (psychoses), narrowed to schizophrenia.
name: schizophrenia
title: schizophrenia

concepts:
  schizophrenia:
    sided: false
    terms:
      - (schizophrenia|schizophrenic)
      - (schizoaffective|schizophreniform)

  psychosis:
    role: supporting
    sided: false
    terms: [(psychosis|psychoses|psychotic), delusional disorder]

codes:
  icd9cm: ["295.*"]
  icd10cm: ["F20.*", "F25.*"]
  snomed: ["58214004", "64905009", "68890003"]
history_codes: {icd9cm: ["295.?5", "V11.0"]}
code_groups:
  psychosis:
    codes:
      icd9cm: ["297.*", "298.*"]
      icd10cm: ["F22", "F23", "F24", "F28", "F29"]
      snomed: ["69322001"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Clozapine for paranoid [[schizophrenia]]."}
  - {text: "A brother has [[schizophrenia]].", status: family}
  - {text: "No history of [[schizoaffective]] disorder.", status: negated}
