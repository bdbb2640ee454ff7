# Crohn's disease or ulcerative colitis.
# Codes: chosen from the ICD titles.
name: inflammatory_bowel_disease
title: inflammatory bowel disease

concepts:
  inflammatory_bowel_disease:
    sided: false
    terms:
      - inflammatory bowel disease
      - IBD
      - Crohn's (|disease)
      - ulcerative (colitis|proctitis|pancolitis|proctosigmoiditis)
      - regional (enteritis|ileitis)
      - (granulomatous|indeterminate) colitis
      - ulcerative (rectosigmoiditis|ileocolitis|proctocolitis)
    cased_terms: [UC]
    other_senses:
      - id: ibd.needs_the_bowel
        terms: [UC]
        unless: {around: [colitis, crohn*, ibd, mesalamine, colectomy, colonoscopy, infliximab]}
      - id: ibd.test
        when: {after: [panel, serolog*, foundation]}

codes:
  icd9cm: ["555.*", "556.*"]
  icd10cm: ["K50.*", "K51.0*", "K51.2*", "K51.3*", "K51.5*", "K51.8*", "K51.9*"]
  snomed: ["24526004", "34000006", "64766004"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Infliximab for [[Crohn's disease]]."}
  - {text: "Biopsies show no [[IBD]].", status: negated}
  - {text: "Seen at [[UC]] for a cough.", status: none}
