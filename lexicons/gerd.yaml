# Gastroesophageal reflux. Heartburn alone only supports it.
# Codes: chosen from the ICD titles.
name: gerd
title: gastroesophageal reflux disease

concepts:
  gerd:
    sided: false
    terms:
      - (gastroesophageal|gastro esophageal|gastrooesophageal|gastro oesophageal|esophageal|oesophageal|acid|GE|gastric) reflux
      - reflux (disease|esophagitis|oesophagitis)
      - (GERD|GORD)
    other_senses:
      - id: gerd.other_reflux
        when: {before: [venous, vesicoureteral, ureteral]}

  heartburn:
    role: supporting
    sided: false
    terms: [(heartburn|pyrosis)]

codes:
  icd9cm: ["530.11", "530.81"]
  icd10cm: ["K21.*"]
  snomed: ["235595009", "266433003", "266435005"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Omeprazole for [[GERD]]."}
  - {text: "Denies [[acid reflux]].", status: negated}
  - {text: "Varicose veins from venous [[reflux disease]].", status: none}
