# Stenosis, regurgitation or prolapse of a heart valve, or a replaced valve. A trace or mild leak does not count.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005.
name: valve_disease
title: valvular heart disease

concepts:
  valve_disease:
    sided: false
    terms:
      - (aortic|mitral|tricuspid|pulmonic|pulmonary) (|valve|valvular) (stenosis|regurgitation)
      - (aortic|mitral|tricuspid|pulmonic) (|valve|valvular) (insufficiency|incompetence|prolapse)
      - (aortic|mitral|tricuspid|pulmonic) (valve|valvular) (disease|disorder|replacement|repair)
      - (valvular|valve) (|heart) disease
      - valvulopathy
      - bicuspid aortic valve
      - (mechanical|prosthetic|bioprosthetic) (aortic|mitral|heart) valve
      - (TAVR|TAVI)
      - (mitral|aortic|tricuspid) (|valve) regurg
      - (stenosis|regurgitation|insufficiency|prolapse) of the (aortic|mitral|tricuspid|pulmonic|pulmonary) valve
      - pulmonary valve (insufficiency|disease|replacement)
      - (aortic|mitral) (|balloon) (valvuloplasty|valvotomy|commissurotomy)
    other_senses:
      - id: valve.physiologic
        when:
          before: ["(trace|trivial|physiologic*|minimal|mild) (|amount of|degree of)",
            "(trace|trivial|mild) (mitral|aortic|tricuspid) and"]
        unless: {near: [stenosis, prolapse]}

codes:
  icd9cm: ["093.2*", "394.*", "395.*", "396.*", "397.*", "424.*", "746.3", "746.4", "746.5", "746.6", "V42.2", "V43.3"]
  icd10cm: ["A52.03", "I05.*", "I06.*", "I07.*", "I08.*", "I09.1", "I34.*", "I35.*", "I36.*", "I37.*", "I38", "I39",
    "Q23.0", "Q23.1", "Q23.2", "Q23.3", "Z95.2", "Z95.3", "Z95.4"]
  snomed: ["368009", "60573004", "60234000", "48724000", "79619009", "409712001", "111287006"]
history_codes: {icd9cm: ["V42.2", "V43.3"], icd10cm: ["Z95.2", "Z95.3", "Z95.4"]}

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Severe [[aortic stenosis]], area 0.7 cm2."}
  - {text: "No [[mitral regurgitation]].", status: negated}
  - {text: "Trace [[tricuspid regurgitation]].", status: none}
