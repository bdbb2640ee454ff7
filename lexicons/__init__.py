"""The bundled lexicons, installed as `nlp_pheno.lexicons`."""
