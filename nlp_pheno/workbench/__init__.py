"""Writing and improving lexicons: checks, suggestions from the extract, and the effect of an edit."""
