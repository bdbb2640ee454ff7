# Age-related macular degeneration, dry or wet. Drusen alone only support it.
# Codes: chosen from the ICD titles.
name: macular_degeneration
title: age-related macular degeneration

concepts:
  macular_degeneration:
    terms:
      - macular degeneration
      - (AMD|ARMD|nAMD|nvAMD)
      - age related maculopathy
      - geographic atrophy
      - (degeneration of the macula|disciform degeneration)
    other_senses:
      - id: amd.other_kind
        when: {before: [myopic, juvenile, vitelliform, cystoid]}

  drusen:
    role: supporting
    sided: false
    terms: [(macular|soft|hard) drusen]

codes:
  icd9cm: ["362.50", "362.51", "362.52"]
  icd10cm: ["H35.30", "H35.31*", "H35.32*"]
  snomed: ["267718000", "414173003", "414875008"]
history_codes: {icd10cm: ["H35.32?2", "H35.32?3"]}

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Injections for wet [[AMD]] OS."}
  - {text: "Her sister has [[macular degeneration]].", status: family}
  - {text: "Myopic [[macular degeneration]] OD.", status: none}
