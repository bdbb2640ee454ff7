"""The stored labels, samples and misread spans."""
