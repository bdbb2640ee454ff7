"""The spaCy pipeline: our components, and medspaCy's with our rules and a site's."""
