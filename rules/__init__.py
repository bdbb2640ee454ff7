"""The reading rules that hold for any condition, installed as `nlp_pheno.rules`."""
