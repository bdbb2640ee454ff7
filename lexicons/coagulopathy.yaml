# A bleeding tendency from clotting factors or platelets, thrombocytopenia included, as Elixhauser has it.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005.
name: coagulopathy
title: coagulopathy

concepts:
  coagulopathy:
    sided: false
    terms:
      - (coagulopathy|coagulopathic)
      - (thrombocytopenia|thrombocytopenic|thrombopenia)
      - (hemophilia|haemophilia)
      - von Willebrand's (disease|disorder|syndrome)
      - disseminated intravascular coagulation
      - (DIC|ITP)
      - (bleeding|coagulation) (disorder|diathesis|defect)
      - factor (V|VII|VIII|IX|X|XI|XIII) deficiency
      - (thrombocytopaenia|hemophiliac|haemophiliac|hypoprothrombinemia|hypofibrinogenemia|afibrinogenemia)
      - (clotting|coagulation) factor deficiency
    other_senses:
      - id: coagulopathy.test
        when: {after: [panel, screen*, profile, work up, workup, labs]}

codes:
  icd9cm: ["286.*", "287.1", "287.3*", "287.4*", "287.5"]
  icd10cm: ["D65", "D66", "D67", "D68.0*", "D68.1", "D68.2", "D68.3*", "D68.4", "D68.8", "D68.9", "D69.1", "D69.3",
    "D69.4*", "D69.5*", "D69.6"]
  snomed: ["64779008", "302215000", "28293008", "128105004", "67406007"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Platelets given for [[thrombocytopenia]]."}
  - {text: "No known [[bleeding disorder]].", status: negated}
  - {text: "A [[DIC]] panel was drawn.", status: none}
