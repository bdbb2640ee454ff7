# Alcohol abuse or dependence, now or in the past, or a disease that it caused.
# Codes: adapted from Quan et al., "Coding algorithms for defining comorbidities in ICD-9-CM and ICD-10 administrative
# data", 2005 (alcohol abuse).
name: alcohol_use_disorder
title: alcohol use disorder

concepts:
  alcohol_use_disorder:
    sided: false
    terms:
      - (alcohol|EtOH|ethanol) (abuse|abuser|dependence|dependency|addiction|misuse|use disorder|withdrawal)
      - (alcoholism|alcoholic|enolism)
      - (abuse|abused|abuses|abusing) (|of) alcohol
      - (alcohol|EtOH) (and|or) (drug|tobacco|substance|cocaine|nicotine) (abuse|dependence)
      - (heavy|problem) (drinker|drinking)
      - (heavy|excessive) (alcohol|EtOH|ethanol) (use|intake|consumption)
      - delirium tremens
      - (alcohol|EtOH|ethanol) (and|or|/) (substance|drug) use disorder
      - (addicted to|dependent on|addiction to|dependence on) alcohol
      - (drinks|drank|drinking) (|alcohol) (heavily|excessively|to excess)
      - (alcohol|EtOH) (related|induced) (cirrhosis|liver disease|pancreatitis|cardiomyopathy|dementia)
    other_senses:
      - id: alcohol.drink_or_not
        terms: [alcoholic]
        when: {before: [non], after: [beverage*, drink*, solution, anonymous, chlorhexidine, prep*, intake]}

codes:
  icd9cm: ["291.*", "303.*", "305.0*", "357.5", "425.5", "535.3*", "571.0", "571.1", "571.2", "571.3"]
  icd10cm: ["F10.1*", "F10.2*", "G31.2", "G62.1", "I42.6", "K29.2*", "K70.*", "K85.2*", "K86.0"]
  snomed: ["7200002", "15167005", "66590003", "191480000"]
history_codes: {icd9cm: ["303.03", "303.93", "305.03", "V11.3"], icd10cm: ["F10.11", "F10.21", "F10.91"]}

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "Long history of [[alcohol abuse]]."}
  - {text: "His father was an [[alcoholic]].", status: family}
  - {text: "Two [[alcoholic]] drinks a week.", status: none}
