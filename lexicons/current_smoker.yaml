# Those who smoke tobacco now: the newest word on it, in notes or codes, says so. The controls never did.
name: current_smoker
title: current smoking

concepts:
  smoking:
    sided: false
    history: ignored
    terms:
      - (smoke|smoker|smokes|smoking|smoked)
      - tobacco (|use|abuse|dependence)
      - (cigarette|nicotine dependence)
    other_senses:
      - {id: smoking.not_tobacco, when: {after: [marijuana, cannabis, pot, crack, cocaine, detector*, alarm*, inhalation, evacuat*, "\\|", "'s cough"]}}
      - {id: smoking.not_smoked, when: {before: ["reviewed:", smokeless, chew*, dip*, e, electronic]}}
      - {id: smoking.in_the_air, terms: [smoke], unless: {before: [does, do, did, to, not, never, "n't", occasionally, still]}}
  ever_smoked:
    title: history of smoking
    role: supporting
    sided: false
    terms: [smoker, smokes, smoking, smoked, tobacco (use|abuse), pack year]
    codes: {icd9cm: ["649.0*"], icd10cm: ["F17.*", "O99.33*"]}

codes:
  icd9cm: ["305.1"]
  icd10cm: ["F17.200", "F17.203", "F17.208", "F17.209", "F17.210", "F17.213", "F17.218", "F17.219", "Z72.0"]
  icd10who: ["F17.2", "Z72.0"]
  snomed: ["77176002", "449868002", "65568007"]
history_codes:
  icd9cm: ["V15.82"]
  icd10cm: ["Z87.891", "F17.201", "F17.211", "F17.221", "F17.291"]
  snomed: ["8517006"]
code_groups:
  former_smoker:
    title: former smoking
    codes: {icd9cm: ["V15.82"], icd10cm: ["Z87.891", "F17.201", "F17.211"], snomed: ["8517006"]}

cohort:
  cases:
    title: still smoking when last recorded
    concept: smoking
    latest: true
    ended_by: {concept: former_smoker}
  controls:
    all:
      - {encounters: 2}
      - title: no sign of ever having smoked
        not: {concept: [smoking, ever_smoked, former_smoker]}

examples:
  - {text: "He [[smokes]] a pack a day.", concept: smoking}
  - {text: "[[Smoking]] status: Never", concept: smoking, status: negated}

example_patients:
  - title: still smokes
    rows: {notes: [{text: "Quit smoking in 2010.", date: "2015-01-01"}, {text: "Smokes again.", date: "2020-01-01"}]}
    group: case
    index_date: "2020-01-01"
  - title: has since quit
    rows: {notes: [{text: "Current smoker.", date: "2015-01-01"}, {text: "Former smoker.", date: "2020-01-01"}]}
    group: neither
  - title: coded as a former smoker since
    rows: {diagnoses: [{code: F17.210, date: "2015-01-01"}, {code: Z87.891, date: "2020-01-01"}]}
    group: neither
  - title: never smoked
    rows: {notes: [{text: "Never smoker.", date: "2015-01-01"}, {text: "Well.", date: "2020-01-01"}]}
    group: control
