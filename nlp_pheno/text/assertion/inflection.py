"""The forms of an English verb, so that a rule lists each verb once."""

from typing import Literal

Form = Literal["base", "s", "past", "ing"]

# The past tense and participle of the irregular verbs that notes use.
_IRREGULAR = dict(
    entry.split(":")
    for entry in """
    bear:bore,borne beat:beat,beaten become:became begin:began,begun break:broke,broken bring:brought catch:caught
    choose:chose,chosen come:came cost:cost do:did,done draw:drew,drawn drink:drank drive:drove,driven eat:ate
    fall:fell,fallen feed:fed feel:felt fight:fought find:found forgo:forwent,forgone get:got,gotten give:gave,given
    go:went,gone grow:grew,grown have:had hear:heard hold:held keep:kept know:knew,known lose:lost make:made meet:met
    outgrow:outgrew,outgrown prove:proved,proven disprove:disproved,disproven put:put ring:rang run:ran say:said
    see:saw,seen seek:sought send:sent set:set show:showed,shown sink:sank,sunk sit:sat speak:spoke,spoken spend:spent
    stand:stood strike:struck take:took,taken teach:taught tell:told think:thought throw:threw,thrown
    undergo:underwent,undergone understand:understood undertake:undertook,undertaken wake:woke wear:wore,worn
    withdraw:withdrew,withdrawn withhold:withheld write:wrote,written
    """.split()  # noqa: SIM905
)
IRREGULAR_PASTS = frozenset(form for forms in _IRREGULAR.values() for form in forms.split(","))


def forms(lemma: str) -> dict[str, Form]:
    """Each form of a verb. A last consonant is given single and doubled, which covers both spellings of cancel(l)ed."""
    if lemma == "be":
        return {"be": "base", "is": "s", "are": "s", "was": "past", "were": "past", "been": "past"}
    is_y = lemma[-1] == "y" and lemma[-2] not in "aeiou"
    stems = [lemma.removesuffix("e")] if lemma[-1] in "eyw" else [lemma, lemma + lemma[-1]]
    regular = [lemma[:-1] + "ied"] if is_y else [stem + "ed" for stem in stems]
    third = lemma[:-1] + "ies" if is_y else lemma + ("es" if lemma.endswith(("s", "sh", "ch", "x", "o")) else "s")
    found: dict[str, Form] = {lemma: "base", "has" if lemma == "have" else third: "s"}
    found |= dict.fromkeys([lemma + "ing"] if lemma.endswith("ee") else [stem + "ing" for stem in stems], "ing")
    return found | dict.fromkeys(_IRREGULAR[lemma].split(",") if lemma in _IRREGULAR else regular, "past")
