"""Drawing charts, showing them, and storing what reviewers say."""
