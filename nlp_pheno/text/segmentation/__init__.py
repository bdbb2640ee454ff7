"""Sentences, headings, sections and table cells."""
