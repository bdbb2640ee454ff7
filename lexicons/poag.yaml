# Primary open-angle glaucoma, normal-tension included. sides.parquet has each eye's evidence, pressure and cupping.
name: poag
title: primary open-angle glaucoma

concepts:
  poag:
    title: primary open-angle glaucoma
    terms:
      - (|primary|chronic) open angle glaucoma
      - (normal|low) (tension|pressure) glaucoma
      - (POAG|COAG|OAG|NTG|LTG)
    categories:
      mild:
        terms: [mild, early]
        codes: {icd10cm: ["H40.10?1", "H40.11?1", "H40.12?1"]}
      moderate:
        terms: [moderate, mod]
        codes: {icd10cm: ["H40.10?2", "H40.11?2", "H40.12?2"]}
      severe:
        terms: [severe, advanced, end stage, endstage, late stage]
        codes: {icd10cm: ["H40.10?3", "H40.11?3", "H40.12?3"]}
      indeterminate:
        terms: [indeterminate]
        codes: {icd10cm: ["H40.10?4", "H40.11?4", "H40.12?4"]}
    other_senses:
      - {id: poag.suspect, when: {after: [suspect*, "(\\(|,) suspect*", with borderline findings]}}
      - {id: poag.secondary, when: {before: [secondary, pigmentary, uveitic, traumatic, steroid induced, juvenile]}}
      - id: poag.other_abbreviations
        terms: [COAG, NTG, LTG]
        unless: {around: [eye*, glaucoma*, iop, od, os, ou, optic, visual field*, latanoprost, timolol]}
  other_glaucoma:
    title: another type of glaucoma
    role: supporting
    terms:
      - (angle closure|closed angle|narrow angle|neovascular|uveitic|pigmentary|congenital|traumatic) glaucoma
      - (|pseudo)(exfoliation|exfoliative) glaucoma
    codes: {icd9cm: ["365.2*", "365.3*", "365.4*", "365.5*", "365.6*", "365.13"], icd10cm: ["H40.13*", "H40.14*", "H40.2*", "H40.3*", "H40.4*", "H40.5*", "H40.6*"]}
  any_glaucoma:
    title: glaucoma of any type
    role: supporting
    terms: [glaucoma, ocular hypertension, OHT, OHTN]
    codes: {icd9cm: ["365.*"], icd10cm: ["H40.*", "H42"], icd10who: ["H40.*", "H42.*"]}
  iop: {use: iop, role: supporting}
  cup_to_disc: {use: cup_to_disc, role: supporting}

codes:
  icd9cm: ["365.10", "365.11", "365.12"]
  icd10cm: ["H40.10*", "H40.11*", "H40.12*"]
  icd10who: ["H40.1"]
  snomed: ["77075001", "84494001", "50485007"]
code_sides:
  right: {icd10cm: ["H40.111*", "H40.121*"]}
  left: {icd10cm: ["H40.112*", "H40.122*"]}
  both: {icd10cm: ["H40.113*", "H40.123*"]}

features:
  age: {measure: age}
  female: {measure: female}
  encounters: {measure: encounters}
  coded: {measure: log, source: [billing, problem_list]}
  mentioned: {measure: log, source: text}
  highest_iop_right: {measure: max, concept: iop, laterality: right}
  highest_iop_left: {measure: max, concept: iop, laterality: left}

cohort:
  exclude:
    concept: other_glaucoma
    more_than: {concept: poag}
  cases:
    any:
      - {concept: poag, source: text}
      - {concept: poag, source: [billing, problem_list], at_least: 2}
  controls:
    all:
      - {concept: iop, source: text, value: {at_most: 21}}
      - not: {concept: [poag, other_glaucoma, any_glaucoma, iop, cup_to_disc]}

examples:
  - {text: "[[POAG]], severe stage, left eye", concept: poag, laterality: left, category: severe}
  - {text: "[[Open angle glaucoma]] suspect OU", concept: poag, status: none}
  - {text: "Chest pain, relieved by [[NTG]].", concept: poag, status: none}
  - {text: "IOP OD 14 OS [[32]]", concept: iop, laterality: left}

example_patients:
  - title: named in a note
    rows: {notes: [{text: "POAG OD. IOP 24/15.", date: "2020-02-01"}]}
    group: case
  - title: angle closure
    rows: {diagnoses: [{code: H40.2211, date: "2020-02-01"}]}
    group: excluded
  - title: a normal exam
    rows: {notes: [{text: "IOP 14/15. No glaucoma.", date: "2020-02-01"}]}
    group: control
