# yaml-language-server: $$schema=lexicon.schema.json
# Check this file with `nlp-pheno lexicon check`, then give its path to `nlp-pheno run` as -p.
${remarks}name: $name
# It has everything that `nlp-pheno lexicon show $parent` prints. Lists in this file add to those.
extends: $parent

concepts:
  $concept:
    # Add your clinicians' own wordings, as in [one, two]. It already has:
$terms
    terms: []

# Add codes in quotes, or take some out under `ignore_codes`. It already has:
$codes
codes:
  icd10cm: []
$added