"""Who can be in a cohort, and who is."""
