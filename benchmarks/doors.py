"""CPU seconds of each feature through each interface: the command, `Study`, the spaCy pipeline and the review pages.

Each is timed on a synthetic extract of the demo's size and on ten times that, and then on three extreme inputs.
"""

import argparse
import itertools
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd
from against_release import ROOT, cost
from fastapi.testclient import TestClient

import nlp_pheno
from nlp_pheno import Study
from nlp_pheno.review.server import create_app
from nlp_pheno.review.session import Session
from nlp_pheno.simulate import write_extract
from nlp_pheno.text.matching.spelling import english

Timings = Iterator[tuple[str, float]]
# All that it names is in the study. `dataset.py` times a plan that needs more to be read.
PLAN = {
    "cohort": "pad",
    "controls": {"per_case": 2, "match": ["sex"], "age_within": 5},
    "covariates": {"charlson": {"score": "charlson"}},
}


def seconds(step: Callable[[], object]) -> float:
    start = time.process_time()
    step()
    return time.process_time() - start


def pages(study: Study, *addresses: str) -> Timings:
    client = TestClient(create_app(Session(study.folder, None, "Ann", False), 8000, "t"), "http://127.0.0.1:8000")
    client.get("/?token=t")
    for address in addresses:
        yield f"page {address.partition('?')[0]}", seconds(lambda at=address: client.get(at).raise_for_status())


def doors(place: Path, patients: int) -> Timings:
    data, study, lexicon = place / "data", Study(place / "study"), place / "mine.yaml"
    write_extract(data, patients=patients, seed=11)
    path, first = study.folder.path, "P000001"
    lexicon.write_text("name: pad\nextends: pad\nconcepts: {pad: {terms: [Leriche syndrome]}}\n")
    (plan := place / "plan.yaml").write_text(json.dumps(PLAN))
    for title, arguments in {
        "run": ["run", data, "-p", "pad", "-o", path, "--workers", 1],
        "run, nothing changed": ["run", data, "-o", path],
        "audit": ["audit", path, first],
        "audit --patients": ["audit", path, "--patients", place / "ids.csv", "-o", place / "audits"],
        "train": ["train", path],
        "sample": ["sample", path, "-n", 20, "--for", "training"],
        "report": ["report", path],
        "export": ["export", path, "-o", place / "export"],
        "conditions": ["conditions", path, "-o", place / "conditions.csv"],
        "dataset": ["dataset", path, plan, "-o", place / "dataset"],
        "lexicon new": ["lexicon", "new", "sarcoid", "-o", place / "new.yaml"],
        "lexicon check": ["lexicon", "check", lexicon],
        "lexicon suggest": ["lexicon", "suggest", path],
        "lexicon diff": ["lexicon", "diff", path, lexicon],
    }.items():
        if title == "audit --patients":
            study.scores().head(patients // 30).to_csv(place / "ids.csv")
        yield title, cost(ROOT, *arguments)[0]
    yield "Study.run", seconds(lambda: Study(place / "again").run(data, "pad", workers=1))
    for name in ("scores", "cohort", "features", "mentions", "changes", "conditions", "train", "report"):
        yield f"Study.{name}", seconds(getattr(study, name))
    yield "Study.dataset", seconds(lambda: study.dataset(PLAN))
    yield "Study.audit", seconds(lambda: study.audit(first))
    notes, nlp = pd.read_csv(data / "notes.csv", nrows=patients // 10)["text"], nlp_pheno.load("pad")
    yield "nlp.pipe, a note for 10 patients", seconds(lambda: list(nlp.pipe(notes)))
    listed = study.scores()["patient_id"]
    free = next(
        patient for patient in listed if patient not in {c.patient_id for s in study.samples() for c in s.charts}
    )
    yield from pages(study, "/pad/queue", "/pad/next", "/pad/cohort", f"/pad/audit?patient={free}", "/pad/report")


def extremes(place: Path) -> Timings:
    write_extract(place / "data", patients=4000, seed=12)
    notes = pd.read_csv(place / "data" / "notes.csv", nrows=20_000)[["patient_id", "date", "text"]]
    words = sorted(word for word, count in english().items() if word.isalpha() and len(word) > 7 and count < 200)
    terms = [f"{a} {b}" for a, b in itertools.pairwise(words[::7])][:2000]
    (many := place / "many.yaml").write_text(json.dumps({"name": "many", "concepts": {"many": {"terms": terms}}}))
    for title, (table, lexicon) in {
        "20,000 notes": (notes, "pad"),
        "20,000 notes of one patient": (notes.assign(patient_id="one"), "pad"),
        "one note of 5 MB": (
            pd.DataFrame({"patient_id": ["one"], "text": "\n\n".join(notes["text"])[:5_000_000]}),
            "pad",
        ),
        "20,000 notes, 2,000 terms": (notes, many),
    }.items():
        study = Study(tempfile.mkdtemp(dir=place))
        yield title, seconds(lambda s=study, t=table, x=lexicon: s.run(t, x, workers=1))
        if table["patient_id"].nunique() == 1:
            yield "  its audit", seconds(lambda s=study: s.write_audit("one", s.folder.path / "audit.html"))
            study.sample(charts=1)
            yield from ((f"  its {page}", took) for page, took in pages(study, "/pad/next"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patients", type=int, nargs="*", default=[3000, 30_000])
    for patients in parser.parse_args().patients:
        with tempfile.TemporaryDirectory() as place:
            for title, took in doors(Path(place), patients):
                print(f"{patients:7,} patients  {title:34} {took:7.2f} s", flush=True)
    with tempfile.TemporaryDirectory() as place:
        for title, took in extremes(Path(place)):
            print(f"{title:52} {took:7.2f} s", flush=True)


if __name__ == "__main__":
    main()
