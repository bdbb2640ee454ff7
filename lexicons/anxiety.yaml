# Anxiety as a diagnosis or a complaint, with panic disorder and phobic anxiety.
# Codes: chosen from the ICD titles.
name: anxiety
title: anxiety disorder

concepts:
  anxiety:
    sided: false
    terms:
      - anxiety
      - panic (disorder|attack)
      - (agoraphobia|social phobia)
      - GAD
    other_senses:
      - id: anxiety.of_the_moment
        terms: [anxiety]
        when: {before: [anti, stranger], after: [scale, score, inventory, screen*, ": <number>"]}
      - id: anxiety.other_gad
        terms: [GAD]
        when: {after: ["7", "65", antibod*, ab], near: [mri, contrast, t1]}

codes:
  icd9cm: ["300.0*", "300.2*"]
  icd10cm: ["F40.*", "F41.*"]
  snomed: ["197480006", "21897009", "371631005", "48694002", "80583007"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Buspirone for generalized [[anxiety]]."}
  - {text: "No [[panic attacks]].", status: negated}
  - {text: "[[GAD]]-7 score of 2.", status: none}
