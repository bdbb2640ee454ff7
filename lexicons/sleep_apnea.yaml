# Obstructive or central sleep apnea.
# Codes: chosen from the ICD titles.
name: sleep_apnea
title: sleep apnea

concepts:
  sleep_apnea:
    sided: false
    terms:
      - sleep (apnea|apnoea)
      - (OSA|OSAS|OSAHS)
      - obstructive (apnea|apnoea) syndrome
    other_senses:
      - id: apnea.check
        when: {after: [screen*, questionnaire, test*, evaluation, work up, workup]}

codes:
  icd9cm: ["327.20", "327.21", "327.23", "327.27", "327.29", "780.51", "780.53", "780.57"]
  icd10cm: ["G47.30", "G47.31", "G47.33", "G47.37", "G47.39"]
  snomed: ["73430006", "78275009"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Uses CPAP for [[OSA]]."}
  - {text: "Snores; possible [[sleep apnea]].", status: uncertain}
  - {text: "[[OSA]] questionnaire given.", status: none}
