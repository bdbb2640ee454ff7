"""YAML lexicons and rules to checked objects."""
