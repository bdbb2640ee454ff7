# Anemia of any cause.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005 (blood loss and deficiency anemia), widened to all anemias.
name: anemia
title: anemia

concepts:
  anemia:
    sided: false
    terms:
      - (anemia|anaemia|anemic|anaemic)
      - pancytopenia
      - (pancytopenic|pancytopaenia)
      - (thalassemia|thalassaemia) (major|intermedia)
      - sickle cell (disease|crisis)
    other_senses:
      - id: anemia.test
        when: {after: [panel, profile, screen*]}

codes:
  icd9cm: ["280.*", "281.*", "282.0", "282.1", "282.2", "282.3", "282.40", "282.41", "282.42", "282.43", "282.44",
    "282.45", "282.47", "282.49", "282.6*", "282.8", "282.9", "283.*", "284.*", "285.*", "648.2*"]
  icd10cm: ["D50.*", "D51.*", "D52.*", "D53.*", "D55.*", "D56.0", "D56.1", "D56.2", "D56.5", "D56.8", "D56.9", "D57.0*",
    "D57.1", "D57.2*", "D57.4*", "D57.8*", "D58.0", "D58.1", "D58.8", "D58.9", "D59.*", "D60.*", "D61.*", "D62",
    "D63.*", "D64.*", "O99.0*"]
  snomed: ["271737000", "87522002", "234347009", "84027009"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Iron deficiency [[anemia]], on ferrous sulfate."}
  - {text: "She is not [[anaemic]].", status: negated}
  - {text: "An [[anemia]] panel was sent.", status: none}
