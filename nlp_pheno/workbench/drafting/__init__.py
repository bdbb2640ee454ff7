"""Drafting a lexicon from the name of a condition."""
