"""One peer of speed.py. It prints the megabytes of text that it read, and the seconds that took."""

import sys
import time
from pathlib import Path

from notes import read_texts


def only_read(path: Path) -> tuple[float, float]:
    import pyarrow.compute as pc
    from pyarrow import csv

    start = time.perf_counter()
    batches = csv.open_csv(path, csv.ReadOptions(block_size=16 << 20), csv.ParseOptions(newlines_in_values=True))
    size = sum(pc.sum(pc.binary_length(batch["text"])).as_py() for batch in batches)
    return size / 1e6, time.perf_counter() - start


def with_medspacy(path: Path, megabytes: float, phenotypes: list[str], is_stock: bool) -> tuple[float, float]:
    import medspacy
    from loguru import logger
    from medspacy.target_matcher import TargetRule

    from nlp_pheno.definitions.loading import load_lexicon
    from nlp_pheno.text.matching.terms import TermMatcher

    nlp = medspacy.load()
    nlp.add_pipe("medspacy_sectionizer")
    if not is_stock:
        nlp.replace_pipe("medspacy_pyrush", "sentencizer")
    logger.remove()
    terms = {(term.wording, term.concept) for name in phenotypes for term in TermMatcher(load_lexicon(name)).terms}
    nlp.get_pipe("medspacy_target_matcher").add([TargetRule(*term) for term in sorted(terms)])
    size, start = 0, time.perf_counter()
    for text in read_texts(path):
        nlp(text)
        size += len(text.encode())
        if size >= megabytes * 1e6:
            break
    return size / 1e6, time.perf_counter() - start


if __name__ == "__main__":
    name, notes, megabytes, *phenotypes = sys.argv[1:]
    path = Path(notes)
    print(*(only_read(path) if name == "read" else with_medspacy(path, float(megabytes), phenotypes, name == "stock")))
