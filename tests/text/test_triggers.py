"""Phrases are tried only where a word that they need occurs, which must never lose a match."""

import random

import pytest

from nlp_pheno.text.neighbours import Phrases
from nlp_pheno.text.triggers import Triggers

PHRASES = [
    "(|the) right eye",
    "on",
    "age <number>",
    "show*",
    "(19|20)(0|1)",
    r"\(+\)",
    "é",
    "abcc6",
    "n't",
    "a|b c",
]
PIECES = [
    "the",
    "RIGHT",
    "eye",
    "on",
    "age",
    "12",
    "shows",
    "191",
    "(+)",
    "É",
    "abcc6",
    "n't",
    "b",
    "c",
    "x",
    " ",
    "-",
]


@pytest.mark.parametrize("phrase", PHRASES)
def test_no_match_is_lost(phrase):
    rng, phrases = random.Random(0), Phrases([phrase])
    texts = ["".join(rng.choices(PIECES, k=6)) for _ in range(3000)]
    expected = [(found := phrases.pattern.search(text, 1)) and found[0] for text in texts]
    assert any(expected)
    assert [phrases.within(text, 1, len(text)) for text in texts] == expected


@pytest.mark.parametrize(
    ("text", "lists"),
    [("Hypertension, controlled", set()), ("ON aspirin", {0}), ("2 years ago?", {1, 2}), ("yearsago", {1})],
)
def test_only_the_lists_whose_words_occur_are_named(text, lists):
    assert Triggers(["on"], ["(years|months) ago"], ["?"]).lists_in(text) == lists
