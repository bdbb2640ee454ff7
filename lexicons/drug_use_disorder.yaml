# Abuse of, or dependence on, a drug other than alcohol and tobacco, now or in the past.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005 (drug abuse).
name: drug_use_disorder
title: drug use disorder

concepts:
  drug_use_disorder:
    sided: false
    terms:
      - (drug|substance|polysubstance|opioid|opiate|narcotic|cocaine|heroin|methamphetamine|amphetamine|cannabis|marijuana|benzodiazepine|stimulant) (abuse|abuser|dependence|dependency|addiction|addict|misuse|use disorder)
      - (IV|intravenous|injection) drug (use|user)
      - (IVDU|IVDA|OUD)
      - addicted to (heroin|cocaine|opioids|opiates|narcotics|methamphetamine)
      - (sedative|inhalant|hallucinogen|barbiturate|crack|meth|fentanyl|oxycodone) (abuse|dependence|addiction|use disorder)
      - (abuses|abused|abusing|abuse of) (drugs|heroin|cocaine|opioids|opiates|narcotics|methamphetamine)
      - (injects|injected|injecting) heroin
      - PWID
    other_senses:
      - id: drug.heading_or_service
        when: {after: ["(|history):", screen*, panel, counsel*]}

codes:
  icd9cm: ["292.0", "304.*", "305.2*", "305.3*", "305.4*", "305.5*", "305.6*", "305.7*", "305.8*", "305.9*", "648.3*"]
  icd10cm: ["F11.1*", "F11.2*", "F12.1*", "F12.2*", "F13.1*", "F13.2*", "F14.1*", "F14.2*", "F15.1*", "F15.2*",
    "F16.1*", "F16.2*", "F18.1*", "F18.2*", "F19.1*", "F19.2*"]
  snomed: ["66214007", "26416006", "191816009", "75544000", "5602001", "6525002"]
history_codes:
  icd9cm: ["304.?3", "305.23", "305.33", "305.43", "305.53", "305.63", "305.73", "305.83", "305.93"]
  icd10cm: ["F11.11", "F11.21", "F11.91", "F12.11", "F12.21", "F12.91", "F13.11", "F13.21", "F13.91", "F14.11",
    "F14.21", "F14.91", "F15.11", "F15.21", "F15.91", "F16.11", "F16.21", "F16.91", "F18.11", "F18.21", "F18.91",
    "F19.11", "F19.21", "F19.91"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Buprenorphine for [[opioid use disorder]]."}
  - {text: "Denies [[IV drug use]].", status: negated}
  - {text: "A [[drug abuse]] screen was sent.", status: none}
