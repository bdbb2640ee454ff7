# yaml-language-server: $schema=lexicon.schema.json
# Check this file with `nlp-pheno lexicon check`, then give its path to `nlp-pheno run` as -p.
name: NAME
title: TITLE

concepts:
  NAME:
    # Every way your clinicians write it. Case, plurals and misspellings are handled for you, and so are negation,
    # doubt and family history. (this|that) is a choice, and (|this) an optional word.
    terms:
      - TITLE
    # Rule out other meanings of a term by its neighbours:
    # other_senses:
    #   - id: another_meaning
    #     when: {before: [some word], after: [another], near: [a third]}

# Always in quotes. "123.*" takes every code that starts with 123.
codes:
  icd9cm: []
  icd10cm: []

# A plain definition, to compare models with or to use as the cohort. Each number counts distinct days.
rule:
  - {codes: 2}
  - {codes: 1, mentions: 1}

# `lexicon check` reads these, and says when one no longer comes out as stated.
examples:
  - {text: "She has [[TITLE]].", status: affirmed}
  - {text: "There is no evidence of [[TITLE]].", status: negated}
  - {text: "Her father had [[TITLE]].", status: family}
