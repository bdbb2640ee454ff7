# Type 2 diabetes, in the manner of eMERGE's definition: "Use of diverse electronic medical record systems to identify
# genetic risk for type 2 diabetes within a genome-wide association study". Mentions in notes stand beside its codes.
name: t2dm
title: type 2 diabetes

words:
  diabetes: [diabetes (|mellitus), diabetic, DM]

concepts:
  t2dm:
    title: type 2 diabetes
    sided: false
    terms:
      - type (2|II|two) <diabetes>
      - <diabetes>(|,) (type (2|II|two)|2|II)
      - (adult onset|non insulin dependent|noninsulin dependent) <diabetes>
      - (T2DM|T2D|NIDDM|AODM)
  diabetes:
    title: diabetes of any type or prediabetes
    role: supporting
    sided: false
    terms: [diabetes, diabetic, prediabetes, IDDM]
    codes: {icd9cm: ["249.*", "250.*", "790.2*"], icd10cm: ["E08.*", "E09.*", "E10.*", "E11.*", "E13.*", "R73.0*"], snomed: ["73211009", "714628002"]}
    other_senses:
      - {id: diabetes.insipidus, when: {after: [insipidus]}}
  t1dm:
    title: type 1 diabetes
    role: supporting
    sided: false
    terms: [type (1|I|one) <diabetes>, "<diabetes>(|,) type (1|I|one)", juvenile (|onset) diabetes, T1DM]
    codes: {icd9cm: ["250.?1", "250.?3"], icd10cm: ["E10.*"], icd10who: ["E10.*"], snomed: ["46635009"]}
  a1c: {use: hba1c, role: supporting}
  glucose: {use: glucose, role: supporting, measurement: {abnormal: {at_least: 200}}}
  diabetes_drug:
    title: non-insulin diabetes medication
    role: supporting
    use: [biguanides, sulfonylureas, meglitinides, thiazolidinediones, dpp4_inhibitors, glp1_agonists, sglt2_inhibitors,
      alpha_glucosidase_inhibitors, amylin_analogs]
  insulin: {use: insulins, role: supporting}

codes:
  icd9cm: ["250.?0", "250.?2"]
  icd10cm: ["E11.*"]
  icd10who: ["E11.*"]
  snomed: ["44054006", "313436004", "422034002", "368581000119106", "157141000119108", "90781000119102",
    "1501000119109", "1551000119108", "97331000119101", "60951000119105"]
history_codes: {snomed: ["161445009"]}

features:
  age: {measure: age}
  female: {measure: female}
  encounters: {measure: encounters}
  coded: {measure: log, source: [billing, problem_list]}
  mentioned: {measure: log, source: text}
  treated: {measure: flag, concept: diabetes_drug}
  highest_a1c: {measure: max, concept: a1c}
  a1c_before: {measure: last, concept: a1c, window: [-365, 0], title: last A1c in the year to the index date}

cohort:
  exclude:
    concept: t1dm
    more_than: {concept: t2dm}
  cases:
    any:
      - {concept: t2dm, source: billing, at_least: 2, days_apart: 30}
      - title: type 2 diabetes with a diabetes drug, HbA1c of 6.5% or more, or glucose of 200 mg/dL or more
        all:
          - {concept: t2dm}
          - any: [{concept: diabetes_drug}, {concept: a1c}, {concept: glucose}]
  controls:
    all:
      - {encounters: 2}
      - title: no diabetes or prediabetes, diabetes drug or insulin, HbA1c of 6.5% or more, or glucose of 200 mg/dL or more
        not: {concept: [t2dm, t1dm, diabetes, diabetes_drug, insulin, a1c, glucose]}
      - any: [{concept: glucose, value: {at_most: 109}}, {concept: a1c, value: {at_most: 5.9}}]

examples:
  - {text: "[[Type 2 diabetes]], on metformin."}
  - {text: "[[DM2]] in her father.", status: family}
  - {text: "HbA1c [[7.9]]%", concept: a1c, value: 7.9}

example_patients:
  - title: two codes a month apart
    rows: {diagnoses: [{code: E11.9, date: "2020-01-05"}, {code: E11.65, date: "2020-03-01"}]}
    group: case
    index_date: "2020-03-01"
  - title: a mention and an A1c in other units
    rows:
      notes: [{text: Type 2 diabetes., date: "2020-01-05"}]
      labs: [{code: "59261-8", value: 58, unit: mmol/mol, date: "2020-02-01"}]
    group: case
    index_date: "2020-02-01"
  - title: one code and nothing else
    rows: {diagnoses: [{code: E11.9, date: "2020-01-05"}]}
    group: neither
  - title: type 1
    rows: {diagnoses: [{code: E10.9, date: "2020-01-05"}], medications: [{name: metformin, date: "2020-01-05"}]}
    group: excluded
  - title: two visits and a normal glucose
    rows:
      diagnoses: [{code: I10, date: "2020-01-05"}, {code: I10, date: "2021-01-05"}]
      labs: [{code: "2345-7", value: 5.1, unit: mmol/L, date: "2020-01-05"}]
    group: control
