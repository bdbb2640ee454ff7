# Has smoked or used tobacco, now or in the past.
# Codes: chosen from the ICD titles.
name: tobacco_use
title: tobacco use

concepts:
  tobacco_use:
    sided: false
    terms:
      - (smoker|exsmoker|smokes|smoked|smoking)
      - (tobacco|nicotine|cigarette) (use|user|abuse|dependence|dependency|addiction|habit)
      - (uses|used|chews|chewed|chewing) tobacco
      - pack (year|per day|a day)
      - packs (per|a) day
      - (pack|packs) of cigarettes
      - tobaccoism
      - (snuff|smokeless tobacco) (use|user)
      - (dips|uses|used) snuff
      - cigarettes (per|a) day
    other_senses:
      - id: tobacco.not_tobacco
        when:
          after: ["(|some) (marijuana|cannabis|crack|pot|weed|cocaine|meth*|heroin|salmon|fish|meat*)"]
          before: [marijuana, cannabis, crack, passive, second hand, secondhand, non]
      - id: tobacco.heading
        when: {after: [status, "(|history):"]}
        unless: {near: [former, current, quit, pack*, ppd, "yes"]}

codes:
  icd9cm: ["305.1", "649.0*", "V15.82"]
  icd10cm: ["F17.*", "O99.33*", "Z72.0", "Z87.891"]
  snomed: ["77176002", "8517006", "449868002", "89765005", "56294008", "110483000"]
history_codes:
  icd9cm: ["V15.82"]
  icd10cm: ["Z87.891", "F17.201", "F17.211", "F17.221", "F17.291"]
  snomed: ["8517006"]

rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

examples:
  - {text: "A former [[smoker]], quit in 2010."}
  - {text: "She has never [[smoked]].", status: negated}
  - {text: "He [[smokes]] marijuana.", status: none}
