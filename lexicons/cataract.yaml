# Cataract, now or since removed.
# Codes: chosen from the ICD titles.
name: cataract
title: cataract

concepts:
  cataract:
    terms:
      - (cataract|cataractous)
      - nuclear (sclerosis|sclerotic)
      - (NSC|PSC|NS)
      - lens (opacity|opacities)
    other_senses:
      - id: cataract.needs_the_lens
        terms: [NSC, PSC, NS]
        unless: {sections: [lens], near: [cataract*, lens, cortical, nuclear]}
      - id: cataract.capsule
        when: {before: [after]}
        unless: {after: [surgery, extraction]}

codes:
  icd9cm: ["366.0*", "366.1*", "366.2*", "366.3*", "366.4*", "366.8", "366.9", "743.30", "743.31", "743.32", "743.33",
    "743.34"]
  icd10cm: ["H25.*", "H26.0*", "H26.1*", "H26.2*", "H26.3*", "H26.8", "H26.9", "H28", "Q12.0", "E08.36", "E09.36",
    "E10.36", "E11.36", "E13.36"]
  snomed: ["193570009", "39450006", "53889007"]
history_codes: {icd9cm: ["V43.1", "V45.61"], icd10cm: ["Z96.1", "Z98.4*"]}

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "A visually significant [[cataract]] OD."}
  - {text: "Lens: 2+ [[NS]] OU"}
  - {text: "Given a litre of [[NS]].", status: none}
