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

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Latanoprost for [[POAG]] OU."}
  - {text: "Her mother had [[glaucoma]].", status: family}
  - {text: "Chest pain eased by [[NTG]].", status: none}
