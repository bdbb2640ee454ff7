# High cholesterol or triglycerides.
# Codes: chosen from the ICD titles.
name: hyperlipidemia
title: hyperlipidemia

concepts:
  hyperlipidemia:
    sided: false
    terms:
      - (hyper|dys)(lipid|lip|lipoprotein)(emia|aemia|emic)
      - hyper(cholesterol|triglycerid)(emia|aemia|emic)
      - (high|elevated|raised) (cholesterol|lipids|triglycerides|LDL)
      - HLD
      - (hypercholesteremia|hypercholesteraemia|hyperchylomicronemia)
      - (high|elevated|raised) (blood|serum|total) (cholesterol|lipids|triglycerides)
      - (lipid|cholesterol) disorder
    other_senses:
      - id: lipids.food
        when: {after: [food*, diet]}

codes:
  icd9cm: ["272.0", "272.1", "272.2", "272.3", "272.4"]
  icd10cm: ["E78.0*", "E78.1", "E78.2", "E78.3", "E78.4*", "E78.5"]
  snomed: ["55822004", "13644009", "370992007", "302870006", "267434003"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Atorvastatin for [[high cholesterol]]."}
  - {text: "No history of [[dyslipidemia]].", status: negated}
  - {text: "Eats [[high cholesterol]] foods.", status: none}
