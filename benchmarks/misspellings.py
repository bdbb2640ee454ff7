"""With each correction of a list of misspellings as a term: how many are found, and what else in real notes is."""

import argparse
import csv
from collections import Counter
from pathlib import Path

from notes import read_texts

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.text.matching.spelling import edit_budget, english
from nlp_pheno.text.matching.terms import TermMatcher


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, help="a TSV file with the columns misspelling and correction")
    parser.add_argument("notes", type=Path, help="a CSV file with a text column")
    args = parser.parse_args()
    with args.pairs.open(encoding="utf-8", newline="") as file:
        pairs = [(row["misspelling"], row["correction"]) for row in csv.DictReader(file, delimiter="\t")]
    terms = sorted({correction for _, correction in pairs})
    concepts = {f"c{number}": {"terms": [term]} for number, term in enumerate(terms)}
    matcher = TermMatcher(Lexicon.model_validate({"name": "spelling", "concepts": concepts}))

    def outcome(written: str, term: str) -> str:
        if any(hit.term == term for hit in matcher.find(written)):
            return "found"
        return (
            "missed: a real word"
            if written in english()
            else "missed: too many edits"
            if edit_budget(term)
            else "missed: a short term"
        )

    print(f"{len(pairs)} misspellings:", dict(Counter(outcome(*pair) for pair in pairs).most_common()))
    taken, exact = Counter[tuple[str, str | None]](), 0
    for text in read_texts(args.notes):
        for hit in matcher.find(text):
            exact += not hit.distance
            if hit.distance:
                taken[text[hit.start : hit.end].lower(), hit.term] += 1
    print(f"In the notes, {len(terms)} terms: {exact:,} exact hits, {taken.total():,} inexact in {len(taken)} forms:")
    print(", ".join(f"{written} > {term} ({count})" for (written, term), count in taken.most_common()))


if __name__ == "__main__":
    main()
