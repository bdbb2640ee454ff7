"""The addresses of the review pages."""
