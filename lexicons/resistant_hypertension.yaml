# Four classes at once, or three with pressure still above goal, as in Calhoun et al., "Resistant Hypertension:
# Diagnosis, Evaluation, and Treatment", 2008, with the usual goal of under 140/90. Doses, adherence and the reason for a
# drug are not read, so a patient with heart failure, or in intensive care, can be a case.
name: resistant_hypertension
title: resistant hypertension

concepts:
  resistant_hypertension:
    sided: false
    terms: [(resistant|refractory) (hypertension|HTN)]
  systolic_bp: {use: systolic_bp, role: supporting}
  diastolic_bp: {use: diastolic_bp, role: supporting}
  # No ingredient is in two of these, so only a combination counts twice.
  ras_blocker: {use: [ace_inhibitors, arbs, renin_inhibitors], title: renin-angiotensin blocker, role: supporting}
  beta_blocker: {use: beta_blockers, role: supporting}
  calcium_blocker: {use: calcium_channel_blockers, role: supporting}
  thiazide: {use: thiazide_diuretics, title: thiazide, role: supporting}
  loop_diuretic: {use: loop_diuretics, role: supporting}
  potassium_sparing: {use: potassium_sparing_diuretics, role: supporting}
  alpha_blocker: {use: alpha_blockers, role: supporting}
  central_agent: {use: central_alpha_agonists, role: supporting}
  vasodilator: {use: direct_vasodilators, role: supporting}

# The name and its code make nobody a case. They can show an earlier onset.
codes:
  icd10cm: ["I1A.0"]

cohort:
  cases:
    any:
      - title: four classes of antihypertensive at once
        taking:
          concept: [ras_blocker, beta_blocker, calcium_blocker, thiazide, loop_diuretic, potassium_sparing,
            alpha_blocker, central_agent, vasodilator]
          at_once: 4
          supply_days: 90
      - title: systolic pressure of 140 or more on three classes
        concept: systolic_bp
        value: {at_least: 140}
        while_taking:
          concept: [ras_blocker, beta_blocker, calcium_blocker, thiazide, loop_diuretic, potassium_sparing,
            alpha_blocker, central_agent, vasodilator]
          at_once: 3
          for_days: 2  # the pressure that led to the third drug is not yet one that resists it
          supply_days: 90
      - title: diastolic pressure of 90 or more on three classes
        concept: diastolic_bp
        value: {at_least: 90}
        while_taking:
          concept: [ras_blocker, beta_blocker, calcium_blocker, thiazide, loop_diuretic, potassium_sparing,
            alpha_blocker, central_agent, vasodilator]
          at_once: 3
          for_days: 2
          supply_days: 90

examples:
  - {text: "Referred for [[resistant hypertension]]."}

example_patients:
  - title: a fourth class is added
    rows:
      medications:
        - {name: lisinopril, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: amlodipine, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: chlorthalidone, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: spironolactone, date: "2020-03-01", end_date: "2020-06-30"}
    group: case
    index_date: "2020-03-01"
  - title: three, and just 140
    rows:
      medications:
        - {name: lisinopril, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: amlodipine, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: chlorthalidone, date: "2020-01-01", end_date: "2020-06-30"}
      labs:
        - {name: systolic BP, value: 140, unit: mmHg, date: "2020-02-15"}
        - {name: diastolic BP, value: 80, unit: mmHg, date: "2020-02-15"}
    group: case
    index_date: "2020-02-15"
  - title: three, and just 90 on their last day
    rows:
      medications:
        - {name: lisinopril, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: amlodipine, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: chlorthalidone, date: "2020-01-01", end_date: "2020-06-30"}
      labs:
        - {name: systolic BP, value: 130, unit: mmHg, date: "2020-06-30"}
        - {name: diastolic BP, value: 90, unit: mmHg, date: "2020-06-30"}
    group: case
    index_date: "2020-06-30"
  - title: three, and 139/89
    rows:
      medications:
        - {name: lisinopril, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: amlodipine, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: chlorthalidone, date: "2020-01-01", end_date: "2020-06-30"}
      labs:
        - {name: systolic BP, value: 139, unit: mmHg, date: "2020-02-15"}
        - {name: diastolic BP, value: 89, unit: mmHg, date: "2020-02-15"}
    group: neither
    undecided: false
  - title: high only on the day that they began, and after they ended
    rows:
      medications:
        - {name: lisinopril, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: amlodipine, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: chlorthalidone, date: "2020-01-01", end_date: "2020-06-30"}
      labs:
        - {name: systolic BP, value: 170, unit: mmHg, date: "2020-01-01"}
        - {name: systolic BP, value: 170, unit: mmHg, date: "2020-07-01"}
    group: neither
    undecided: false
  - title: a switch on one day
    rows:
      medications:
        - {name: lisinopril, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: amlodipine, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: atenolol, date: "2020-01-01", end_date: "2020-03-01"}
        - {name: chlorthalidone, date: "2020-03-01", end_date: "2020-06-30"}
    group: neither
    undecided: false
  - title: four, of which two overlap by a day
    rows:
      medications:
        - {name: lisinopril, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: amlodipine, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: atenolol, date: "2020-01-01", end_date: "2020-03-02"}
        - {name: chlorthalidone, date: "2020-03-01", end_date: "2020-06-30"}
    group: case
    index_date: "2020-03-01"
  - title: two pills with two classes each
    rows:
      medications:
        - {name: Hyzaar, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: atenolol / nifedipine, date: "2020-01-01", end_date: "2020-06-30"}
    group: case
    index_date: "2020-01-01"
  - title: four drugs of three classes
    rows:
      medications:
        - {name: lisinopril, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: amlodipine, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: chlorthalidone, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: diltiazem, date: "2020-01-01", end_date: "2020-06-30"}
    group: neither
    undecided: false
  - title: eye drops are no fourth class
    rows:
      medications:
        - {name: lisinopril, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: amlodipine, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: chlorthalidone, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: timolol, date: "2020-01-01", end_date: "2020-06-30", route: ophthalmic}
    group: neither
    undecided: false
  - title: no end dates, and high within the supply
    rows:
      medications:
        - {name: lisinopril, date: "2020-01-01"}
        - {name: amlodipine, date: "2020-01-01"}
        - {name: chlorthalidone, date: "2020-01-01"}
      notes: [{text: "BP 152/88.", date: "2020-03-30"}]
    group: case
    index_date: "2020-03-30"
  - title: no end dates, and high after it
    rows:
      medications:
        - {name: lisinopril, date: "2020-01-01"}
        - {name: amlodipine, date: "2020-01-01"}
        - {name: chlorthalidone, date: "2020-01-01"}
      notes: [{text: "BP 152/88.", date: "2020-03-31"}]
    group: neither
    undecided: true
  - title: no end dates, so the fourth may be a switch
    rows:
      medications:
        - {name: lisinopril, date: "2020-01-01"}
        - {name: amlodipine, date: "2020-01-01"}
        - {name: chlorthalidone, date: "2020-01-01"}
        - {name: atenolol, date: "2020-02-01"}
    group: neither
    undecided: true
  - title: the refills show that it was not
    rows:
      medications:
        - {name: lisinopril, date: "2020-01-01"}
        - {name: amlodipine, date: "2020-01-01"}
        - {name: chlorthalidone, date: "2020-01-01"}
        - {name: atenolol, date: "2020-02-01"}
        - {name: lisinopril, date: "2020-03-15"}
        - {name: amlodipine, date: "2020-03-15"}
        - {name: chlorthalidone, date: "2020-03-15"}
    group: case
    index_date: "2020-03-15"
  - title: an order was stopped, on a day that is not known
    rows:
      medications:
        - {name: lisinopril, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: amlodipine, date: "2020-01-01", end_date: "2020-06-30"}
        - {name: atenolol, date: "2020-01-01", status: discontinued}
      labs: [{name: systolic BP, value: 160, unit: mmHg, date: "2020-02-15"}]
    group: neither
    undecided: true
  - title: a note says that one was stopped
    rows:
      medications:
        - {name: lisinopril, date: "2020-01-01"}
        - {name: amlodipine, date: "2020-01-01"}
        - {name: chlorthalidone, date: "2020-01-01"}
      notes: [{text: "Amlodipine was discontinued.", date: "2020-01-20"}, {text: "BP 160/95.", date: "2020-02-15"}]
    group: neither
    undecided: false
