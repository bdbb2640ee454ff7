# yaml-language-server: $$schema=lexicon.schema.json
# Check this file with `nlp-pheno lexicon check`, then give its path to `nlp-pheno run` as -p.
${remarks}name: $name
title: $title
# acute for what comes in episodes, such as an infection or a fracture, and chronic for what stays.
course: $course

concepts:
  $name:
    # Every way your clinicians write it. Case, plurals and misspellings are handled for you, and so are negation,
    # doubt and family history. (this|that) is a choice, and (|this) an optional word.
$concept

# Always in quotes. "123.*" takes every code that starts with 123.
codes:
$codes
$more
# A plain definition, to compare models with or to use as the cohort. Each number counts distinct days.
rule:
$rule

# `lexicon check` reads these, and says when one no longer comes out as stated.
examples:
$examples
