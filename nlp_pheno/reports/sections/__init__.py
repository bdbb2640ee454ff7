"""The sections of the study report."""
