# Glaucoma of any kind. A suspect, or ocular hypertension, does not count.
# Codes: chosen from the ICD titles.
name: glaucoma
title: glaucoma

concepts:
  glaucoma:
    terms:
      - glaucoma
      - glaucomatous (optic neuropathy|optic atrophy)
      - (POAG|COAG|OAG|NTG|LTG|PACG|CACG|NVG|XFG|PXG|PXFG|JOAG)
    # The seventh character of a code is the stage.
    categories:
      mild:
        terms: [mild, early]
        codes: {icd9cm: ["365.71"], icd10cm: ["H40.1??1", "H40.2??1", "H40.3??1", "H40.4??1", "H40.5??1", "H40.6??1"]}
      moderate:
        terms: [moderate, mod]
        codes: {icd9cm: ["365.72"], icd10cm: ["H40.1??2", "H40.2??2", "H40.3??2", "H40.4??2", "H40.5??2", "H40.6??2"]}
      severe:
        terms: [severe, advanced, end stage, endstage, late stage]
        codes: {icd9cm: ["365.73"], icd10cm: ["H40.1??3", "H40.2??3", "H40.3??3", "H40.4??3", "H40.5??3", "H40.6??3"]}
      indeterminate:
        terms: [indeterminate]
        codes: {icd9cm: ["365.74"], icd10cm: ["H40.1??4", "H40.2??4", "H40.3??4", "H40.4??4", "H40.5??4", "H40.6??4"]}
    other_senses:
      - {id: glaucoma.clinic, when: {near: [progress note*]}}
      - id: glaucoma.work_up
        when:
          after: [suspect*, eval*, screen*, work up, workup, consult*, testing, hemifield, specialist, service, clinic,
            fellow, (|surgical) history, "(meds|medications|drops|surgeries|procedures|lasers):"]
          before: [pre]
      - id: glaucoma.needs_the_eye
        terms: [NTG, COAG, LTG]
        unless: {around: [iop, glaucoma, eye*, ou, latanoprost, timolol, hvf]}

codes:
  icd9cm: ["365.1*", "365.2*", "365.3*", "365.4*", "365.5*", "365.6*", "365.7*", "365.8*", "365.9", "743.2*"]
  icd10cm: ["H40.1*", "H40.2*", "H40.3*", "H40.4*", "H40.5*", "H40.6*", "H40.8*", "H40.9", "H42", "Q15.0"]
  snomed: ["23986001", "77075001", "84494001", "392288006", "50485007"]
history_codes: {icd10cm: ["Z98.83"]}

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Latanoprost for [[POAG]] OU."}
  - {text: "[[POAG]] OU, severe stage.", category: severe}
  - {text: "[[Glaucoma]] with severe dry eye.", category: []}
  - {text: "Her mother had [[glaucoma]].", status: family}
  - {text: "Chest pain eased by [[NTG]].", status: none}
