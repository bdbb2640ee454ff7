"""Sampling designs, and accuracy with intervals from reviewed charts."""
