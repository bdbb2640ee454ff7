# A disorder of sodium, potassium, acid-base balance or fluid volume, as Elixhauser has it.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005.
name: electrolyte_disorder
title: fluid or electrolyte disorder
course: acute

concepts:
  electrolyte_disorder:
    sided: false
    terms:
      - (hypo|hyper)(natr|kal|vol|chlor)(emia|aemia|emic|aemic)
      - (dehydration|dehydrated)
      - volume (depletion|depleted|overload)
      - fluid overload
      - (acidosis|alkalosis)
      - electrolyte (imbalance|abnormality|abnormalities|disturbance|derangement|disorder)
      - SIADH
      - (hypo|hyper)(potassemia|osmolality|osmolarity)
      - (acidotic|alkalotic|acidemia|acidaemia|alkalemia|alkalaemia)
      - (fluid|volume) overloaded
      - syndrome of inappropriate (antidiuretic hormone|ADH)
    other_senses:
      - id: electrolyte.disc
        terms: [dehydration, dehydrated]
        when: {near: [disc, discs, disk, disks, alcohol, cornea*]}

codes:
  icd9cm: ["276.*", "253.6"]
  icd10cm: ["E22.2", "E86.*", "E87.*"]
  snomed: ["89627008", "43339004", "14140009", "34095006", "51387008"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Admitted with [[hyponatremia]]."}
  - {text: "No signs of [[dehydration]].", status: negated}
  - {text: "Disc [[dehydration]] at L4-5.", status: none}
