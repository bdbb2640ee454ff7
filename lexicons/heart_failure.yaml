# Heart failure, whatever the ejection fraction.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005, less the cardiomyopathies.
name: heart_failure
title: heart failure

concepts:
  heart_failure:
    sided: false
    terms:
      - (heart|cardiac|myocardial) (failure|insufficiency)
      - (congestive|biventricular|left ventricular|right ventricular|LV|RV) failure
      - (cardiac|heart) decompensation
      - (CHF|HFrEF|HFpEF|HFmrEF|ADHF)
      - cardiogenic pulmonary (edema|oedema)
      - (systolic|diastolic) failure
      - (heart|cardiac) pump failure
      - (HFimpEF|HFrecEF)
      - cardiac asthma
    cased_terms: [(HF|CCF|LVF)]
    other_senses:
      - id: hf.needs_the_heart
        terms: [HF, CCF, LVF]
        unless:
          sections: [past_history, problems]
          before: [systolic, diastolic, congestive, decompensated, acute, chronic, <history> (|of)]
          around: [heart, cardi*, ejection, ef, lvef, nyha, diure*, furosemide, lasix, bnp]
      - id: hf.other_meaning
        terms: [HF, CCF, LVF]
        when:
          near: [high flow, hip flex*, carotid cavernous]
          after: [nc, nasal, oxygen, o2, "<number> / 5", (|is) (normal|preserved|good)]
      - id: hf.not_cardiogenic
        when: {before: [non]}

codes:
  icd9cm: ["428.*", "398.91", "402.01", "402.11", "402.91", "404.?1", "404.?3"]
  icd10cm: ["I50.*", "I09.81", "I11.0", "I13.0", "I13.2"]
  snomed: ["84114007", "42343007", "88805009", "85232009", "417996009", "418304008", "441481004", "441530006",
    "446221000", "703272007"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Admitted with decompensated [[CHF]]."}
  - {text: "No signs of [[heart failure]].", status: negated}
  - {text: "Weaned from [[HF]] nasal cannula.", status: none}
