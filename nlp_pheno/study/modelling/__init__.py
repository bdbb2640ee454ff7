"""Training, scoring, explaining and validating a study's model."""
