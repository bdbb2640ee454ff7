"""Check that screening gives exactly the mentions of the whole-note pipeline, on any notes files."""

import argparse
import sys
from pathlib import Path

import pyarrow as pa
from notes import read_texts

from nlp_pheno.definitions.loading import bundled_lexicons, load_lexicon
from nlp_pheno.text.batch import read_batch
from nlp_pheno.text.reader import Reader


def compare_with_whole_notes(texts: list[str], lexicon: str) -> tuple[int, bool]:
    """How many mentions the whole notes have, and whether screening gives the same ones."""
    reader = Reader(load_lexicon(lexicon))
    (screened,) = read_batch(pa.array(texts), [reader])
    whole = [row | {"row": number} for number, text in enumerate(texts) for row in reader.read(text)]
    return len(whole), screened.rows == whole and not screened.failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes", nargs="+", type=Path, help="CSV files with a text column")
    differs = False
    for path in parser.parse_args().notes:
        texts = list(read_texts(path))
        for name in bundled_lexicons():
            mentions, is_same = compare_with_whole_notes(texts, name)
            differs |= not is_same
            print(f"{len(texts):,} notes, {name}: {mentions:,} mentions, {'the same' if is_same else 'DIFFERENT'}")
    sys.exit(differs)


if __name__ == "__main__":
    main()
