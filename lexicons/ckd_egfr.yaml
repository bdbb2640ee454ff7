# Chronic kidney disease by filtration rate: under 60 for more than 3 months, as in "KDIGO 2012 Clinical Practice
# Guideline for the Evaluation and Management of Chronic Kidney Disease", with 90 days for the months. Albuminuria is
# not read. Where no rate is reported, it comes from the CKD-EPI 2021 equation, which is for adults: Inker et al., "New
# Creatinine- and Cystatin C-Based Equations to Estimate GFR without Race", 2021.
name: ckd_egfr
title: chronic kidney disease by eGFR

concepts:
  ckd_egfr:
    title: chronic kidney disease
    sided: false
    terms:
      - chronic (kidney|renal) (disease|failure|insufficiency)
      - (end stage|endstage) (kidney|renal) (disease|failure)
      - (CKD|ESRD|ESKD)
    other_senses:
      - {id: ckd_egfr.equation, terms: [CKD], when: {after: [epi]}}
  creatinine: {use: creatinine, role: supporting}
  egfr:
    use: egfr
    title: eGFR
    role: supporting
    measurement:
      abnormal: {at_most: 59.99}
      derived:
        formula: >-
          unknown if age < 18 else 142 * 0.9938 ^ age * (
          1.012 * min(creatinine / 0.7, 1) ^ -0.241 * max(creatinine / 0.7, 1) ^ -1.2 if female
          else min(creatinine / 0.9, 1) ^ -0.302 * max(creatinine / 0.9, 1) ^ -1.2)

# The name and its codes make nobody a case. They keep a patient out of the controls, and can show an earlier onset.
codes:
  icd9cm: ["585.*"]
  icd10cm: ["N18.*"]
  snomed: ["709044004", "431855005", "431856006", "433144002", "431857002", "433146000", "46177005"]

cohort:
  cases:
    concept: egfr
    value: {below: 60}
    at_least: 2
    days_apart: 90
    none_between: {concept: egfr, value: {at_least: 60}}
  controls:
    all:
      - {concept: egfr, value: {at_least: 60}}
      - not: {concept: egfr, value: {below: 60}}
      - not: {concept: ckd_egfr}

examples:
  - {text: "Stage 3 [[CKD]], stable."}
  - {text: "Today's eGFR [[44]].", concept: egfr, value: 44}

example_patients:
  - title: just under 60, just 90 days apart
    rows:
      labs: [{name: eGFR, value: 59.9, date: "2021-01-01"}, {name: eGFR, value: 59, date: "2021-04-01"}]
    group: case
    index_date: "2021-04-01"
  - title: there from the start, though named only years later
    rows:
      labs: [{name: eGFR, value: 45, date: "2021-01-01"}, {name: eGFR, value: 44, date: "2021-06-01"}]
      diagnoses: [{code: N18.32, date: "2024-01-01"}]
    group: case
    index_date: "2021-06-01"
    incident: false
  - title: 89 days apart
    rows:
      labs: [{name: eGFR, value: 45, date: "2021-01-01"}, {name: eGFR, value: 45, date: "2021-03-31"}]
    group: neither
    undecided: false
  - title: just 60
    rows:
      labs: [{name: eGFR, value: 60, date: "2021-01-01"}, {name: eGFR, value: 60, date: "2021-06-01"}]
    group: control
  - title: just 60 between
    rows:
      labs:
        - {name: eGFR, value: 50, date: "2021-01-01"}
        - {name: eGFR, value: 60, date: "2021-02-15"}
        - {name: eGFR, value: 50, date: "2021-06-01"}
    group: neither
    undecided: false
  - title: a bound between
    rows:
      labs:
        - {name: eGFR, value: 50, date: "2021-01-01"}
        - {name: eGFR, value: ">60", date: "2021-02-15"}
        - {name: eGFR, value: 50, date: "2021-06-01"}
    group: neither
    undecided: false
  - title: low between, and normal before and after
    rows:
      labs:
        - {name: eGFR, value: 80, date: "2021-01-01"}
        - {name: eGFR, value: 50, date: "2021-02-01"}
        - {name: eGFR, value: 52, date: "2021-03-01"}
        - {name: eGFR, value: "<60", date: "2021-06-01"}
        - {name: eGFR, value: 75, date: "2021-07-01"}
    group: case
    index_date: "2021-06-01"
  - title: counted again after a recovery
    rows:
      labs:
        - {name: eGFR, value: 50, date: "2021-01-01"}
        - {name: eGFR, value: 70, date: "2021-02-01"}
        - {name: eGFR, value: 55, date: "2021-04-15"}
        - {name: eGFR, value: 54, date: "2021-06-01"}
        - {name: eGFR, value: 53, date: "2021-07-15"}
    group: case
    index_date: "2021-07-15"
  - title: a woman of 60 with creatinine 1.1, which gives 57.5
    rows:
      patients: [{sex: female, birth_date: "1960-07-01"}]
      labs:
        - {name: creatinine, value: 1.1, unit: mg/dL, date: "2021-01-01"}
        - {name: creatinine, value: 1.1, unit: mg/dL, date: "2021-06-01"}
    group: case
    index_date: "2021-06-01"
  - title: a man of 60 with the same, which gives 76.9
    rows:
      patients: [{sex: male, birth_date: "1960-07-01"}]
      labs:
        - {name: creatinine, value: 1.1, unit: mg/dL, date: "2021-01-01"}
        - {name: creatinine, value: 1.1, unit: mg/dL, date: "2021-06-01"}
    group: control
  - title: a man whose 1.35 gives 60.1 at 60, and 59.7 at 61
    rows:
      patients: [{sex: male, birth_date: "1960-07-01"}]
      labs:
        - {name: creatinine, value: 1.35, unit: mg/dL, date: "2021-01-01"}
        - {name: creatinine, value: 1.35, unit: mg/dL, date: "2021-07-01"}
        - {name: creatinine, value: 1.35, unit: mg/dL, date: "2021-11-01"}
    group: case
    index_date: "2021-11-01"
  - title: a reported rate, then 150 umol/L, which gives 45.7
    rows:
      patients: [{sex: male, birth_date: "1960-07-01"}]
      labs:
        - {name: eGFR, value: 48, date: "2021-01-01"}
        - {name: creatinine, value: 150, unit: umol/L, date: "2021-06-01"}
    group: case
    index_date: "2021-06-01"
  - title: a normal creatinine between
    rows:
      patients: [{sex: male, birth_date: "1960-07-01"}]
      labs:
        - {name: eGFR, value: 48, date: "2021-01-01"}
        - {name: creatinine, value: 0.9, unit: mg/dL, date: "2021-03-01"}
        - {name: eGFR, value: 48, date: "2021-06-01"}
    group: neither
    undecided: false
  - title: the reported rate is taken before the formula
    rows:
      patients: [{sex: female, birth_date: "1960-07-01"}]
      labs:
        - {name: creatinine, value: 1.1, unit: mg/dL, date: "2021-01-01"}
        - {name: creatinine, value: 1.1, unit: mg/dL, date: "2021-06-01"}
        - {name: eGFR, value: 62, date: "2021-01-01"}
        - {name: eGFR, value: 62, date: "2021-06-01"}
    group: control
  - title: creatinine with no sex
    rows:
      patients: [{birth_date: "1960-07-01"}]
      labs:
        - {name: creatinine, value: 1.2, unit: mg/dL, date: "2021-01-01"}
        - {name: creatinine, value: 1.2, unit: mg/dL, date: "2021-06-01"}
    group: neither
    undecided: true
  - title: a child
    rows:
      patients: [{sex: male, birth_date: "2010-07-01"}]
      labs:
        - {name: creatinine, value: 2.0, unit: mg/dL, date: "2021-01-01"}
        - {name: creatinine, value: 2.0, unit: mg/dL, date: "2021-06-01"}
    group: neither
    undecided: true
  - title: a normal rate with no date
    rows:
      labs:
        - {name: eGFR, value: 50, date: "2021-01-01"}
        - {name: eGFR, value: 75}
        - {name: eGFR, value: 50, date: "2021-06-01"}
    group: neither
    undecided: true
  - title: a later note that may only quote the result
    rows:
      labs: [{name: eGFR, value: 48, date: "2021-01-01"}]
      notes: [{text: "eGFR 48.", date: "2021-06-01"}]
    group: neither
    undecided: true
  - title: a later note with a new result
    rows:
      labs: [{name: eGFR, value: 48, date: "2021-01-01"}]
      notes: [{text: "eGFR 41.", date: "2021-06-01"}]
    group: case
    index_date: "2021-06-01"
