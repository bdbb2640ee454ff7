"""How Fellegi-Sunter's terms are named, and said in words."""

from nlp_pheno.codes import normalise
from nlp_pheno.models.explanation import Contribution
from nlp_pheno.sources import SOURCES
from nlp_pheno.vocabulary.descriptions import named

SEED_TERM, REPEATED, PAIRED = "seed", " repeated", " & "


def term_title(term: str) -> str:
    if PAIRED in term:
        return " together with ".join(map(term_title, term.split(PAIRED)))
    if term.endswith(REPEATED):
        return f"{term_title(term.removesuffix(REPEATED))} on two or more days"
    if term == SEED_TERM:
        return "a seed code"
    origin, _, name = term.partition(":")
    return (
        f"{name.replace('_', ' ')} as {SOURCES[origin].singular}"
        if origin in SOURCES
        else f"code {named(origin, name)}"
    )


def weight_in_words(term: str, bits: float) -> str:
    if term.startswith(SEED_TERM):
        return "by definition, only seed patients have it"
    if PAIRED in term:
        return f"together they tell {'more' if bits > 0 else 'less'} than their two weights"
    ratio = 2 ** abs(bits)
    return f"{ratio:,.{1 if ratio < 10 else 0}f} times as common among {'seed' if bits >= 0 else 'other'} patients"


def term_contribution(term: str, bits: float) -> Contribution:
    parts = [part.removesuffix(REPEATED).partition(":") for part in term.split(PAIRED)]
    return Contribution(
        name=term,
        title=f"{term_title(term)}: {weight_in_words(term, bits)}",
        value=1,
        weight=bits,
        contribution=bits,
        seed=any(origin == SEED_TERM for origin, _, _ in parts),
        codes=[(origin, normalise(name)) for origin, _, name in parts if name and origin not in SOURCES],
        concepts=[(origin, name) for origin, _, name in parts if origin in SOURCES],
    )
