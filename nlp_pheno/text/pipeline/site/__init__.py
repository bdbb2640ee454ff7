"""A site's own medspaCy rules, matched on medspaCy's own tokens so that they mean what they mean there."""
