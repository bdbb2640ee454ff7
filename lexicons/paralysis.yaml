# Hemiplegia, paraplegia or quadriplegia, complete or partial.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005.
name: paralysis
title: hemiplegia or paraplegia

concepts:
  paralysis:
    terms:
      - (hemi|para|quadri|tetra|di)(plegia|plegic)
      - (hemi|para|quadri|tetra)(paresis|paretic)
      - cerebral palsy
    other_senses:
      - id: paralysis.migraine
        when: {after: [migraine*]}

codes:
  icd9cm: ["334.1", "342.*", "343.*", "344.0*", "344.1", "344.2", "344.3*", "344.4*", "344.5", "344.6*", "344.9",
    "438.2*"]
  icd10cm: ["G04.1", "G11.4", "G80.0", "G80.1", "G80.2", "G80.8", "G80.9", "G81.*", "G82.*", "G83.0", "G83.1*",
    "G83.2*", "G83.3*", "G83.4", "G83.9", "I69.?5*"]
  snomed: ["50582007", "60389000", "11538006", "20022000", "128188000"]
history_codes:
  icd9cm: ["438.2*", "438.3*", "438.4*", "438.5*"]
  icd10cm: ["I69.?3*", "I69.?4*", "I69.?5*", "I69.?6*"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Uses a wheelchair for T6 [[paraplegia]]."}
  - {text: "There is no [[hemiparesis]].", status: negated}
  - {text: "Known [[hemiplegic]] migraine.", status: none}
