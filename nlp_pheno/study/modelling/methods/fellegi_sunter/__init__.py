"""Fellegi-Sunter code weights: the terms that are weighed, their fit, and the method that joins them."""
