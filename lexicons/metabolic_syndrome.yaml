# Any three of five, as in Alberti et al., "Harmonizing the Metabolic Syndrome", 2009. The three need not be of one day.
# The statement leaves the waist to each population. These limits are those of the United States; for people of
# European origin elsewhere, 94 and 80 cm are usual. A glucose counts only if its code or its name says fasting.
name: metabolic_syndrome
title: metabolic syndrome

concepts:
  metabolic_syndrome:
    sided: false
    terms: [(metabolic|dysmetabolic) syndrome]
  waist: {use: waist_circumference, role: supporting}
  triglycerides: {use: triglycerides, role: supporting}
  hdl: {use: hdl, role: supporting}
  systolic_bp: {use: systolic_bp, role: supporting}
  diastolic_bp: {use: diastolic_bp, role: supporting}
  fasting_glucose: {use: fasting_glucose, role: supporting}
  # Either stands for both high triglycerides and low HDL. A statin stands for neither.
  lipid_drug: {use: [fibrates, niacin], title: a fibrate or niacin, role: supporting}
  pressure_drug:
    use: [ace_inhibitors, arbs, renin_inhibitors, beta_blockers, calcium_channel_blockers, thiazide_diuretics,
      loop_diuretics, potassium_sparing_diuretics, alpha_blockers, central_alpha_agonists, direct_vasodilators]
    title: an antihypertensive drug
    role: supporting
  glucose_drug:
    use: [biguanides, sulfonylureas, meglitinides, thiazolidinediones, dpp4_inhibitors, glp1_agonists, sglt2_inhibitors,
      alpha_glucosidase_inhibitors, insulins]
    title: a glucose-lowering drug
    role: supporting
  hypertension:
    role: supporting
    sided: false
    terms: [hypertension, hypertensive, HTN, high blood pressure]
    other_senses:
      - id: hypertension.elsewhere
        when:
          before: ["pulmonary (|arterial|artery|venous)", portal, ocular, intracranial, venous, gestational,
            pregnancy induced, white coat]
    codes:
      icd9cm: ["401.*", "402.*", "403.*", "404.*", "405.*"]
      icd10cm: ["I10", "I11.*", "I12.*", "I13.*", "I15.*", "I1A.*"]
      snomed: ["38341003", "59621000", "1201005", "31992008"]

# The name and its codes make nobody a case. They can show an earlier onset.
codes:
  icd9cm: ["277.7"]
  icd10cm: ["E88.810", "E88.81$"]
  snomed: ["237602007"]

cohort:
  cases:
    at_least: 3
    among:
      - title: a large waist
        concept: waist
        value: {female: {at_least: 88}, male: {at_least: 102}}
      - title: high triglycerides
        any: [{concept: triglycerides, value: {at_least: 150}}, {concept: lipid_drug}]
      - title: low HDL cholesterol
        any: [{concept: hdl, value: {female: {below: 50}, male: {below: 40}}}, {concept: lipid_drug}]
      - title: high blood pressure
        any:
          - {concept: systolic_bp, value: {at_least: 130}}
          - {concept: diastolic_bp, value: {at_least: 85}}
          - all: [{concept: hypertension}, {concept: pressure_drug}]
      - title: high fasting glucose
        any: [{concept: fasting_glucose, value: {at_least: 100}}, {concept: glucose_drug}]

examples:
  - {text: "Meets criteria for [[metabolic syndrome]]."}
  - {text: "Fasting blood sugar [[112]].", concept: fasting_glucose, value: 112}

example_patients:
  - title: a man on three limits
    rows:
      patients: [{sex: male}]
      labs:
        - {name: waist circumference, value: 102, unit: cm, date: "2020-01-10"}
        - {name: triglycerides, value: 150, unit: mg/dL, date: "2020-01-10"}
        - {name: fasting glucose, value: 100, unit: mg/dL, date: "2020-01-10"}
    group: case
    index_date: "2020-01-10"
  - title: a man just short of all five
    rows:
      patients: [{sex: male}]
      labs:
        - {name: waist circumference, value: 101.9, unit: cm, date: "2020-01-10"}
        - {name: triglycerides, value: 149, unit: mg/dL, date: "2020-01-10"}
        - {name: HDL, value: 40, unit: mg/dL, date: "2020-01-10"}
        - {name: systolic BP, value: 129, unit: mmHg, date: "2020-01-10"}
        - {name: diastolic BP, value: 84, unit: mmHg, date: "2020-01-10"}
        - {name: fasting glucose, value: 99, unit: mg/dL, date: "2020-01-10"}
    group: neither
    undecided: false
  - title: a woman on her limits
    rows:
      patients: [{sex: female}]
      labs:
        - {name: waist circumference, value: 88, unit: cm, date: "2020-01-10"}
        - {name: HDL, value: 49.9, unit: mg/dL, date: "2020-01-10"}
        - {name: diastolic BP, value: 85, unit: mmHg, date: "2020-01-10"}
    group: case
    index_date: "2020-01-10"
  - title: a man with her values
    rows:
      patients: [{sex: male}]
      labs:
        - {name: waist circumference, value: 88, unit: cm, date: "2020-01-10"}
        - {name: HDL, value: 49.9, unit: mg/dL, date: "2020-01-10"}
        - {name: diastolic BP, value: 85, unit: mmHg, date: "2020-01-10"}
    group: neither
    undecided: false
  - title: a woman with two, and an HDL of just 50
    rows:
      patients: [{sex: female}]
      labs:
        - {name: waist circumference, value: 95, unit: cm, date: "2020-01-10"}
        - {name: HDL, value: 50, unit: mg/dL, date: "2020-01-10"}
        - {name: systolic BP, value: 130, unit: mmHg, date: "2020-01-10"}
    group: neither
    undecided: false
  - title: both pressures are one criterion
    rows:
      patients: [{sex: male}]
      labs:
        - {name: systolic BP, value: 150, unit: mmHg, date: "2020-01-10"}
        - {name: diastolic BP, value: 95, unit: mmHg, date: "2020-01-10"}
        - {name: triglycerides, value: 200, unit: mg/dL, date: "2020-01-10"}
    group: neither
    undecided: false
  - title: met on the day of the third
    rows:
      patients: [{sex: male}]
      labs:
        - {name: fasting glucose, value: 120, unit: mg/dL, date: "2020-09-01"}
        - {name: triglycerides, value: 180, unit: mg/dL, date: "2020-01-10"}
        - {name: HDL, value: 35, unit: mg/dL, date: "2020-05-01"}
        - {name: systolic BP, value: 130, unit: mmHg, date: "2020-03-01"}
    group: case
    index_date: "2020-05-01"
  - title: in mmol/L and inches
    rows:
      patients: [{sex: female}]
      labs:
        - {name: triglycerides, value: 1.7, unit: mmol/L, date: "2020-01-10"}
        - {name: fasting glucose, value: 5.6, unit: mmol/L, date: "2020-01-10"}
        - {name: waist circumference, value: 35, unit: in, date: "2020-01-10"}
    group: case
    index_date: "2020-01-10"
  - title: no sex, and it decides
    rows:
      labs:
        - {name: waist circumference, value: 95, unit: cm, date: "2020-01-10"}
        - {name: triglycerides, value: 200, unit: mg/dL, date: "2020-01-10"}
        - {name: fasting glucose, value: 110, unit: mg/dL, date: "2020-01-10"}
    group: neither
    undecided: true
  - title: no sex, and past the limits of both
    rows:
      labs:
        - {name: waist circumference, value: 110, unit: cm, date: "2020-01-10"}
        - {name: HDL, value: 35, unit: mg/dL, date: "2020-01-10"}
        - {name: fasting glucose, value: 110, unit: mg/dL, date: "2020-01-10"}
    group: case
    index_date: "2020-01-10"
  - title: a fibrate stands for two
    rows:
      patients: [{sex: male}]
      medications: [{name: fenofibrate, date: "2020-01-10"}, {name: metformin, date: "2020-02-01"}]
    group: case
    index_date: "2020-02-01"
  - title: treated hypertension
    rows:
      patients: [{sex: male}]
      labs:
        - {name: waist circumference, value: 110, unit: cm, date: "2020-01-10"}
        - {name: triglycerides, value: 200, unit: mg/dL, date: "2020-01-10"}
      diagnoses: [{code: I10, date: "2020-02-01"}]
      medications: [{name: ramipril, date: "2020-03-01"}]
    group: case
    index_date: "2020-03-01"
  - title: a beta blocker with no hypertension, and a statin
    rows:
      patients: [{sex: male}]
      labs:
        - {name: waist circumference, value: 110, unit: cm, date: "2020-01-10"}
        - {name: fasting glucose, value: 110, unit: mg/dL, date: "2020-01-10"}
      medications: [{name: propranolol, date: "2020-03-01"}, {name: simvastatin, date: "2020-03-01"}]
    group: neither
    undecided: false
  - title: a glucose that is not fasting
    rows:
      patients: [{sex: male}]
      labs:
        - {name: waist circumference, value: 110, unit: cm, date: "2020-01-10"}
        - {name: triglycerides, value: 200, unit: mg/dL, date: "2020-01-10"}
        - {name: glucose, value: 130, unit: mg/dL, date: "2020-01-10"}
    group: neither
    undecided: false
  - title: from a note
    rows:
      patients: [{sex: female}]
      notes: [{text: "BP 138/80. Triglycerides 190. HDL 44.", date: "2020-01-10"}]
    group: case
    index_date: "2020-01-10"
