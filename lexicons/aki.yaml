# Acute kidney injury by creatinine, as in "KDIGO Clinical Practice Guideline for Acute Kidney Injury", 2012.
# Urine output is not read, and no baseline is presumed. Only lab rows count, as a note's date is not that of its
# results. Creatinine also rises between sessions of dialysis: exclude those patients if your study needs it.
name: aki
title: acute kidney injury
course: acute

concepts:
  aki:
    title: acute kidney injury
    sided: false
    terms: [acute (kidney|renal) (injury|failure), AKI]
  creatinine: {use: creatinine, role: supporting}

# The name and its codes make nobody a case. They keep a patient out of the controls.
codes:
  icd9cm: ["584.*"]
  icd10cm: ["N17.*"]
  snomed: ["14669001"]

cohort:
  cases:
    any:
      - title: a rise in creatinine of 0.3 mg/dL within 2 days
        concept: creatinine
        source: lab
        rise: {by: 0.3, within_days: 2}
      - title: a rise in creatinine to 1.5 times within 7 days
        concept: creatinine
        source: lab
        rise: {to_times: 1.5, within_days: 7}
  controls:
    all:
      - {title: creatinine on 2 or more days, concept: creatinine, source: lab, value: {}, at_least: 2}
      - not: {concept: aki}

examples:
  - {text: "Admitted with [[acute renal failure]]."}
  - {text: "No [[AKI]] after contrast.", status: negated}

example_patients:
  - title: a rise of just 0.3 in just 2 days
    rows:
      labs:
        - {name: creatinine, value: 1.0, unit: mg/dL, date: "2020-03-01"}
        - {name: creatinine, value: 1.3, unit: mg/dL, date: "2020-03-03"}
    group: case
    index_date: "2020-03-03"
  - title: the same rise in 3 days
    rows:
      labs:
        - {name: creatinine, value: 1.0, unit: mg/dL, date: "2020-03-01"}
        - {name: creatinine, value: 1.3, unit: mg/dL, date: "2020-03-04"}
    group: control
  - title: a rise of 0.29
    rows:
      labs:
        - {name: creatinine, value: 1.0, unit: mg/dL, date: "2020-03-01"}
        - {name: creatinine, value: 1.29, unit: mg/dL, date: "2020-03-02"}
    group: control
  - title: just 1.5 times in just 7 days, and still normal
    rows:
      labs:
        - {name: creatinine, value: 0.8, unit: mg/dL, date: "2020-03-01"}
        - {name: creatinine, value: 1.2, unit: mg/dL, date: "2020-03-08"}
    group: case
    index_date: "2020-03-08"
  - title: 1.5 times in 8 days
    rows:
      labs:
        - {name: creatinine, value: 0.8, unit: mg/dL, date: "2020-03-01"}
        - {name: creatinine, value: 1.2, unit: mg/dL, date: "2020-03-09"}
    group: control
  - title: 1.49 times
    rows:
      labs:
        - {name: creatinine, value: 1.0, unit: mg/dL, date: "2020-03-01"}
        - {name: creatinine, value: 1.49, unit: mg/dL, date: "2020-03-06"}
    group: control
  - title: a fall
    rows:
      labs:
        - {name: creatinine, value: 2.4, unit: mg/dL, date: "2020-03-01"}
        - {name: creatinine, value: 1.1, unit: mg/dL, date: "2020-03-02"}
    group: control
  - title: from the lowest value, which is not the last
    rows:
      labs:
        - {name: creatinine, value: 1.1, unit: mg/dL, date: "2020-03-01"}
        - {name: creatinine, value: 1.25, unit: mg/dL, date: "2020-03-02"}
        - {name: creatinine, value: 1.4, unit: mg/dL, date: "2020-03-03"}
        - {name: creatinine, value: 2.0, unit: mg/dL, date: "2020-03-04"}
    group: case
    index_date: "2020-03-03"
  - title: the guideline's 26.5 umol/L
    rows:
      labs:
        - {name: creatinine, value: 80, unit: umol/L, date: "2020-03-01"}
        - {name: creatinine, value: 106.5, unit: umol/L, date: "2020-03-02"}
    group: case
    index_date: "2020-03-02"
  - title: from 1.0 mg/dL to 110 umol/L, which is 1.24 mg/dL
    rows:
      labs:
        - {name: creatinine, value: 1.0, unit: mg/dL, date: "2020-03-01"}
        - {name: creatinine, value: 110, unit: umol/L, date: "2020-03-02"}
    group: control
  - title: within one day, by the clock
    rows:
      labs:
        - {name: creatinine, value: 1.4, unit: mg/dL, date: "2020-03-01 18:00"}
        - {name: creatinine, value: 1.0, unit: mg/dL, date: "2020-03-01 06:00"}
    group: case
    index_date: "2020-03-01"
  - title: in 49 hours
    rows:
      labs:
        - {name: creatinine, value: 1.0, unit: mg/dL, date: "2020-03-01 08:00"}
        - {name: creatinine, value: 1.3, unit: mg/dL, date: "2020-03-03 09:00"}
    group: control
  - title: one day with no times, so a rise or a fall
    rows:
      labs:
        - {name: creatinine, value: 1.0, unit: mg/dL, date: "2020-03-01"}
        - {name: creatinine, value: 1.4, unit: mg/dL, date: "2020-03-01"}
    group: neither
    undecided: true
  - title: past what can be measured
    rows:
      labs:
        - {name: creatinine, value: 9.0, unit: mg/dL, date: "2020-03-01"}
        - {name: creatinine, value: ">15", unit: mg/dL, date: "2020-03-02"}
    group: case
    index_date: "2020-03-02"
  - title: a unit that is not known
    rows:
      labs:
        - {name: creatinine, value: 1.0, unit: mg/dL, date: "2020-03-01"}
        - {name: creatinine, value: 2.0, unit: drops, date: "2020-03-02"}
    group: neither
    undecided: true
  - title: a note that quotes an older result
    rows:
      labs:
        - {name: creatinine, value: 1.0, unit: mg/dL, date: "2020-03-01"}
        - {name: creatinine, value: 1.4, unit: mg/dL, date: "2020-03-06"}
      notes: [{text: "Creatinine 1.0.", date: "2020-03-05"}]
    group: control
  - title: coded, with one result
    rows:
      labs: [{name: creatinine, value: 3.0, unit: mg/dL, date: "2020-03-01"}]
      diagnoses: [{code: N17.9, date: "2020-03-01"}]
    group: neither
    undecided: false
