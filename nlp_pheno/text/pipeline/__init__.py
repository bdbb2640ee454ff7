"""The spaCy pipeline: our components, and medspaCy's with our rules. Only this package imports spaCy."""
