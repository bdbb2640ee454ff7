"""Code descriptions, maps and synonyms, read offline from installed packages. Each file loads when first needed."""
