"""Evidence to one row per patient."""
