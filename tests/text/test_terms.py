import pytest

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.phrases import expand
from nlp_pheno.text.matching.terms import TermMatcher

TERMS = [
    "gout",
    "asthma",
    "claudication",
    "heart failure",
    "hypertension",
    "atypical",
    "AIDS",
    "COPD",
    "Crohn's disease",
    "Sjögren",
    "T2DM",
]
MATCHER = TermMatcher(
    Lexicon.model_validate(
        {
            "name": "x",
            "real_words": ["claudicatio"],
            "concepts": {"x": {"terms": TERMS, "cased_terms": ["DR"], "patterns": [r"\bHER2\+"]}},
        }
    )
)


@pytest.mark.parametrize(
    ("text", "term", "distance"),
    [
        ("GOUT", "gout", 0),
        ("heart failures", "heart failure", 0),
        ("heart\n  failure", "heart failure", 0),
        ("heart-failure", "heart failure", 0),
        ("astma", "asthma", 1),
        ("ashtma", "asthma", 1),
        ("cluadicaton", "claudication", 2),
        ("heart failrue", "heart failure", 1),
        ("heartfailure", "heart failure", 1),
        ("claudi cation", "claudication", 1),
        ("hyper-\ntension", "hypertension", 1),
        ("copd", "COPD", 0),
        ("AIDS", "AIDS", 0),
        ("DR", "DR", 0),
        ("Crohn’s disease", "Crohn's disease", 0),
        ("crohns disease", "Crohn's disease", 0),
        ("Crohn disease", "Crohn's disease", 0),
        ("SJÖGREN", "Sjögren", 0),
        ("t2dm", "T2DM", 0),
        ("her2+", r"\bHER2\+", 0),
    ],
)
def test_found(text, term, distance):
    assert [(hit.start, hit.end, hit.term, hit.distance) for hit in MATCHER.find(f"({text})")] == [
        (1, len(text) + 1, term, distance)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "goat",
        "ragout",
        "COPB",
        "astmah",
        "medication",
        "hypotension",
        "claudicatio",
        "a typical",
        "hearing aids",
        "Dr",
        "heart. Failure",
        "heart\tfailure",
        "T1DM",
    ],
)
def test_not_found(text):
    assert MATCHER.find(text) == []


def test_choices():
    assert expand("(|left|right) (leg|(fore|upper )arm)") == [
        f"{side}{limb}" for side in ("", "left ", "right ") for limb in ("leg", "forearm", "upper arm")
    ]
