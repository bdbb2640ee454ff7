# A depressive disorder, now or in the past. Bipolar depression does not count.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005, less bipolar and adjustment disorders.
name: depression
title: depression

concepts:
  depression:
    sided: false
    terms:
      - depression
      - depressive (disorder|episode|illness|syndrome|neurosis)
      - (dysthymia|dysthymic)
      - MDD
      - (melancholia|seasonal affective disorder)
    other_senses:
      - id: depression.of_something_else
        terms: [depression]
        when:
          before: ["st (|segment|t|t wave)", segment, pr, respiratory, cns, myocardial, marrow, scleral, plateau,
            articular, cortical, central, nasal, superior, inferior, generalized, diffuse, manic, bipolar, neonatal,
            the great]
          after: ["(of|in) the", "in (lead*|v<number>)", fracture*, screen*, scale, inventory, score]
          near: [ecg, ekg, st segment*, visual field*, hvf, gonio*]
      - id: depression.daily_dose
        terms: [MDD]
        when: {after: ["(|:|=) <number>"]}

codes:
  icd9cm: ["296.2*", "296.3*", "300.4", "311"]
  icd10cm: ["F32.0", "F32.1", "F32.2", "F32.3", "F32.4", "F32.5", "F32.89", "F32.9", "F32.A", "F33.*", "F34.1", "F53.0"]
  snomed: ["35489007", "370143000", "36923009", "66344007", "78667006"]
history_codes: {icd9cm: ["296.25", "296.26", "296.3*"], icd10cm: ["F32.4", "F32.5", "F33.*"], snomed: ["66344007"]}

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Sertraline for [[depression]]."}
  - {text: "Denies [[depression]].", status: negated}
  - {text: "There is 1 mm of ST [[depression]].", status: none}
