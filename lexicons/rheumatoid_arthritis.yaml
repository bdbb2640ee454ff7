# Rheumatoid arthritis in adults.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005 (rheumatic disease), narrowed to rheumatoid arthritis.
name: rheumatoid_arthritis
title: rheumatoid arthritis

concepts:
  rheumatoid_arthritis:
    sided: false
    terms:
      - rheumatoid (arthritis|polyarthritis|disease|nodule|lung|vasculitis)
      - Felty's syndrome
    cased_terms: [RA]
    other_senses:
      - id: ra.room_air_or_atrium
        terms: [RA]
        when:
          before: ["(on|%|in the|the|dilated)", "<number>"]
          after: [pressure, size, lead, "(|is) (dilated|enlarged|normal)"]
          near: [sat*, spo2, o2, rv, atri*]
      - id: ra.needs_the_joints
        terms: [RA]
        unless:
          sections: [past_history, problems]
          before: [seropositive, seronegative, erosive, <history> (|of)]
          around: [rheum*, arthritis, synovitis, methotrexate, plaquenil, hydroxychloroquine, humira, enbrel]
      - id: ra.juvenile
        when: {before: [juvenile]}

codes:
  icd9cm: ["714.0", "714.1", "714.2", "714.81"]
  icd10cm: ["M05.*", "M06.0*", "M06.2*", "M06.3*", "M06.8*", "M06.9"]
  snomed: ["69896004", "239791005", "239792003"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Methotrexate for seropositive [[RA]]."}
  - {text: "An aunt has [[rheumatoid arthritis]].", status: family}
  - {text: "Saturation 97% on [[RA]].", status: none}
