"""Notes to mentions. spaCy is imported only by the modules that run it."""
