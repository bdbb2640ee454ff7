"""How a drug is given, from the words of a medication row or a note."""

import re

from nlp_pheno.definitions.concepts import Route

# The first that fits is taken, so an eye ointment is for the eye. Medi-Span's names put two letters before the form.
# The numbers are OMOP's and SNOMED CT's for the route. OD is the right eye only as a route: in a name it is once daily.
_FORM = " (soln|susp|crea|oint|gel|lotn|foam|emul|aer[obs]|aepb|nebu|supp|enem)"
_ROUTES: dict[Route, str] = {
    "flush": r"flush|\block\b|dwell",
    "eye": r"ophth|ocular|vitreal|conjunctival|^od\b|restasis|cequa|pred forte|tobradex|maxitrol|"
    rf"\b(eyes?|(?<!oral )(?<!ear )drops|o[us](?<!per os)|op{_FORM}|4184451|54485002)\b",
    "ear": rf"\botic|auricular|\b(ears?|ot{_FORM}|4023156|10547007)\b",
    "nose": r"nasal(?! ?(tube|gastric))|nostril|flonase|nasacort|nasonex|rhinocort|"
    rf"\b(nu|nares?|naris|na{_FORM}|4262914|46713006)\b",
    "vaginal": rf"vagin|\b(va{_FORM}|4057765|16857009)\b",
    "rectal": rf"rectal|suppositor|enema|^pr\b|\b(re{_FORM}|4290759|37161004)\b",
    "inhaled": r"inhal|\bneb(ul|s?\b)|"
    rf"\b(puffs?|ih|inh|mdi|hfa|diskus|ellipta|respimat|in{_FORM}|40486069|447694001)\b",
    "skin": r"topical|\bcutaneous|cream|\boint|lotion|shampoo|scalp|external|^ext\b|clotrimazole|protopic|"
    r"\bfoam\b(?! dressing)|rogaine|minoxidil \(?\d ?%|"
    rf"\b(crm|gel|tp|top|ex{_FORM}|4263689|6064005)\b(?! ?cap)",
    "systemic": r"oral|mouth|\btab|\bcap|inject|intraven|intramusc|subcut|\b(po|ng|iv|im|sc|sq|per os)\b",
}


def route_in(words: str) -> Route | None:
    """The route that these words show, if any."""
    return next((route for route, pattern in _ROUTES.items() if re.search(pattern, words.lower())), None)
