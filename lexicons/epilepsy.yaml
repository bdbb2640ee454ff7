# Epilepsy, or a seizure disorder. A single seizure only supports it.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005 (other neurological disorders), narrowed to epilepsy.
name: epilepsy
title: epilepsy

concepts:
  epilepsy:
    sided: false
    terms:
      - (epilepsy|epilepsies|epileptic)
      - (seizure|convulsive) disorder
      - status epilepticus
      - (intractable|refractory|recurrent|complex partial|absence|petit mal) seizure
      - (Lennox Gastaut|Dravet) syndrome
      - infantile spasms
      - West syndrome
    other_senses:
      - id: epilepsy.drug_or_unit
        when: {before: [anti, non, pseudo], after: [monitoring, protocol, foundation, drug*, medication*]}

  seizure:
    role: supporting
    sided: false
    terms: [(seizure|convulsion)]

codes:
  icd9cm: ["345.*"]
  icd10cm: ["G40.*"]
  snomed: ["84757009", "128613002"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Levetiracetam for a [[seizure disorder]]."}
  - {text: "A cousin has [[epilepsy]].", status: family}
  - {text: "These are non-[[epileptic]] events.", status: none}
