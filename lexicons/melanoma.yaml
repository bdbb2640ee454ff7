# Melanoma of any site or stage. Its seed is that of "Adapting Scoring Based Classification to Simplify and Automate
# Phenotype Creation". Codes for eye tumours (C69) do not say which kind, so they are left out.
name: melanoma
title: melanoma

concepts:
  melanoma:
    terms: [(|malignant) melanoma (|in situ), lentigo maligna (|melanoma), melanomatosis]
    cased_terms: [MIS, LMM, SSM]
    other_senses:
      - id: melanoma.non_melanoma
        when: {before: [non]}
      - id: melanoma.laboratory
        when: {after: [marker*, antigen*, cocktail, panel, stain*, black, differentiation associated, associated antigen*]}
      - id: melanoma.abbreviation_needs_the_skin
        terms: [MIS, LMM, SSM]
        unless: {near: [bcc, scc, derm*, skin, breslow, wle, mohs, nevus, nevi, naevus, melanocytic, excis*]}

real_words: [melasma, melanosis, melanoses, melanomic, melanonychia, melanosome, melanotic]

codes:
  icd9cm: ["172.*", "V10.82"]
  icd10cm: ["C43.*", "D03.*", "Z85.820", "Z86.006"]
  icd10who: ["C43.*", "D03.*"]
  snomed: ["372244006", "93655004", "109266006"]
history_codes: {icd9cm: ["V10.82"], icd10cm: ["Z85.820", "Z86.006"]}
# The paper's seed leaves out personal history.
seed_codes:
  icd9cm: ["172.*"]
  icd10cm: ["C43.*", "D03.*"]
  icd10who: ["C43.*", "D03.*"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Wide excision of a [[melanoma]] on the left calf in 2011.", laterality: left}
  - {text: "Margins are negative for [[melanoma]].", status: negated}
  - {text: "Changing mole, rule out [[melanoma]].", status: uncertain}
  - {text: "Sunburn raises the risk of [[melanoma]].", status: hypothetical}
  - {text: "Two non-[[melanoma]] skin cancers.", status: none}
