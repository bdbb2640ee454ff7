"""From a cohort to a dataset that is ready for analysis."""
