# Heart failure, whatever the ejection fraction.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005, less the cardiomyopathies.
name: heart_failure
title: heart failure

words:
  ef: [(|left ventricular|LV) (ejection fraction|EF|LVEF|systolic function)]
  nyha: [NYHA, (|NYHA|New York Heart Association) (|functional) class, NYHA FC]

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
    categories:
      reduced_ef:
        axis: ejection_fraction
        terms: [HFrEF, systolic, (|combined) systolic (|and) diastolic, diastolic and systolic, (|moderately|severely) (reduced|depressed|low) <ef>]
        codes: {icd9cm: ["428.2*", "428.4*"], icd10cm: ["I50.2*", "I50.4*"], snomed: ["703272007", "417996009", "441481004"]}
      mildly_reduced_ef:
        axis: ejection_fraction
        terms: [HFmrEF, (mildly reduced|mid range|midrange) <ef>]
      preserved_ef:
        axis: ejection_fraction
        terms: [HFpEF, diastolic, (preserved|normal) <ef>]
        codes: {icd9cm: ["428.3*"], icd10cm: ["I50.3*"], snomed: ["446221000", "418304008", "441530006"]}
      nyha_1: {axis: nyha, terms: [<nyha> 1 (|symptoms)]}
      nyha_2: {axis: nyha, terms: [<nyha> 2 (|symptoms)]}
      nyha_3: {axis: nyha, terms: [<nyha> 3 (|symptoms)]}
      nyha_4: {axis: nyha, terms: [<nyha> 4 (|symptoms)]}
      killip_1: {axis: killip, terms: [Killip (|class) 1]}
      killip_2: {axis: killip, terms: [Killip (|class) 2]}
      killip_3: {axis: killip, terms: [Killip (|class) 3]}
      killip_4: {axis: killip, terms: [Killip (|class) 4]}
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
  - {text: "[[HFrEF]], NYHA class III.", category: [reduced_ef, nyha_3]}
  - {text: "No signs of [[heart failure]].", status: negated}
  - {text: "Weaned from [[HF]] nasal cannula.", status: none}
