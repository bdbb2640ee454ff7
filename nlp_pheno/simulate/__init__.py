"""A seeded synthetic extract with known truth. It knows nothing of the lexicons and rules that will read it."""

from nlp_pheno.simulate.extract import Summary, write_extract
from nlp_pheno.simulate.folder import MARKER
from nlp_pheno.simulate.reviewer import review

__all__ = ["MARKER", "Summary", "review", "write_extract"]
