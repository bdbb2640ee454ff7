# Infectious or aspiration pneumonia, now or in the past.
# Codes: chosen from the ICD titles.
name: pneumonia
title: pneumonia
course: acute

concepts:
  pneumonia:
    terms:
      - (|broncho|pleuro)pneumonia
      - (PNA|HCAP|VAP)
      - pneumonic (process|consolidation|infiltrate)
      - Legionnaires disease
    other_senses:
      - id: pneumonia.vaccine_or_bundle
        when: {after: [vaccin*, shot*, immuniz*, bundle, prophylaxis, prevention], before: ["(flu|influenza) and"]}
      - id: pneumonia.not_an_infection
        when: {before: [interstitial, organizing, organising, eosinophilic]}

real_words: [pneumoniae]

codes:
  icd9cm: ["480.*", "481", "482.*", "483.*", "484.*", "485", "486", "487.0", "488.01", "488.11", "488.81", "507.0",
    "997.31"]
  icd10cm: ["J09.X1", "J10.0*", "J11.0*", "J12.*", "J13", "J14", "J15.*", "J16.*", "J17", "J18.*", "J69.0", "J85.1",
    "J95.851", "A48.1", "B59"]
  snomed: ["233604007", "385093006", "53084003", "422588002", "75570004"]
history_codes: {icd9cm: ["V12.61"], icd10cm: ["Z87.01"], snomed: ["161525004"]}

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Treated for right lower lobe [[pneumonia]]."}
  - {text: "The film shows no [[pneumonia]].", status: negated}
  - {text: "Had her [[pneumonia]] vaccine.", status: none}
