"""How Fellegi-Sunter's terms are named, and said in words."""

from nlp_pheno.models.addends import SOURCE_TITLES

SEED_TERM, REPEATED, PAIRED = "seed", " repeated", " & "


def term_title(term: str) -> str:
    if PAIRED in term:
        return " together with ".join(map(term_title, term.split(PAIRED)))
    if term.endswith(REPEATED):
        return f"{term_title(term.removesuffix(REPEATED))} on two or more days"
    if term == SEED_TERM:
        return "a seed code"
    origin, _, name = term.partition(":")
    return f"{name.replace('_', ' ')} as {SOURCE_TITLES[origin]}" if origin in SOURCE_TITLES else f"code {name}"


def weight_in_words(term: str, bits: float) -> str:
    if term.startswith(SEED_TERM):
        return "by definition, only seed patients have it"
    if PAIRED in term:
        return f"together they tell {'more' if bits > 0 else 'less'} than their two weights"
    ratio = 2 ** abs(bits)
    return f"{ratio:,.{1 if ratio < 10 else 0}f} times as common among {'seed' if bits >= 0 else 'other'} patients"
