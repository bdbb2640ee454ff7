# An ulcer of the stomach, duodenum or a gastrojejunal anastomosis.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005.
name: peptic_ulcer
title: peptic ulcer disease
course: acute

concepts:
  peptic_ulcer:
    sided: false
    terms:
      - (peptic|gastric|stomach|duodenal|gastroduodenal|antral|pyloric|prepyloric|gastrojejunal|marginal) (ulcer|ulceration)
      - ulcer (of|in) the (stomach|duodenum|antrum|duodenal bulb)
      - PUD
      - (pyloric channel|duodenal bulb|postbulbar|gastric antrum) (ulcer|ulceration)
    other_senses:
      - id: pud.eye
        terms: [marginal ulcer, marginal ulceration]
        when: {around: [cornea*, keratitis, eye]}
      - id: pud.prophylaxis
        when: {after: [(|disease) (prophylaxis|ppx)]}

codes:
  icd9cm: ["531.*", "532.*", "533.*", "534.*"]
  icd10cm: ["K25.*", "K26.*", "K27.*", "K28.*"]
  snomed: ["13200003", "397825006", "51868009"]
history_codes: {icd9cm: ["V12.71"], icd10cm: ["Z87.11"], snomed: ["266998003"]}

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Endoscopy found a bleeding [[duodenal ulcer]]."}
  - {text: "No history of [[PUD]].", status: negated}
  - {text: "Corneal [[marginal ulcer]] of the left eye.", status: none}
