"""A small invented clinic, and a reviewer who uses the pages as a browser would."""

import csv
import subprocess
import sys
from contextlib import contextmanager
from uuid import uuid4

from fastapi.testclient import TestClient
from selectolax.lexbor import LexborHTMLParser

from nlp_pheno.review.server import create_app
from nlp_pheno.review.session import Session
from nlp_pheno.review.worklist import chart_key
from nlp_pheno.study.folder import StudyFolder
from nlp_pheno.study.labelling.comments import read_comments
from nlp_pheno.study.labelling.samples import Band, Chart, Sample, store_sample
from nlp_pheno.study.running.run import run

PORT, TOKEN = 8123, "the-token"
ADDRESS = f"http://127.0.0.1:{PORT}"
MARKUP = '<img src=x onerror="document.title=1">'
ODD_ID = f"a/b&c {MARKUP}"
LEXICON = """
name: gout
guidance: One attack is enough, at any age <18 too.
concepts:
  gout:
    terms: [gout, podagra]
    other_senses: [{id: gout.leaflet, when: {after: [leaflet]}}]
  tophus: {role: supporting, terms: [tophus]}
codes: {icd10cm: ["M10.*"]}
"""
NOTES = [
    ("rich", "2020-01-01", "clinic", "🙂 Her mother had gout. She has podagra today."),
    ("rich", "2020-02-01", "clinic", "Seen again. She has podagra today."),
    ("rich", "2020-03-01", "letter", "Denies gout.  Gave the gout leaflet.    A tophus is present."),
    ("rich", "2020-04-01", "phone", "The big\ntoe is hot. Uric acid (urate) sent."),
    ("plain", "2020-01-01", "clinic", "Sore throat."),
    ("coded", "2020-01-01", "clinic", "Has gout. Gout is active."),
    (ODD_ID, "2020-01-01", MARKUP, f"Pain 3 < 5. Has gout {MARKUP} & more."),
]
TABLES = {
    "diagnoses": [
        ("patient_id", "date", "system", "code"),
        ("rich", "2020-01-01", "icd10cm", "M10.9"),
        ("rich", "2020-01-01", "icd10cm", "I10"),
        ("coded", "2020-01-01", "icd10cm", "M10.9"),
    ],
    "problems": [
        ("patient_id", "date", "text"),
        ("rich", "2019-06-01", "Family history of gout"),
        (ODD_ID, "2020-01-01", f"gout {MARKUP}"),
    ],
}


def run_clinic(place, notes=NOTES, lexicon=LEXICON):
    (place / "data").mkdir(exist_ok=True)
    (place / "gout.yaml").write_text(lexicon)
    for name, rows in (TABLES | {"notes": [("patient_id", "date", "note_type", "text"), *notes]}).items():
        with (place / "data" / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    run(StudyFolder(place / "study"), place / "data", [place / "gout.yaml"])


def draw(folder, patients, purpose="training", twice=False, band="secret band"):
    charts = [Chart(patient, band, 1.0, twice) for patient in patients]
    store_sample(folder, Sample(purpose, "bands", 0, "model", "2020", [Band(band, 4, len(charts))], charts), [])


def start(folder, hide_readings=False):
    return create_app(Session(folder.study, None, None, hide_readings), PORT, TOKEN)


@contextmanager
def serving(study, *options):
    """Yield the address. The server is killed without warning, and must have logged nothing."""
    arguments = [sys.executable, "-m", "nlp_pheno", "review", study, *options]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            address = server.stdout.readline().split()[1]
            server.stdout.readline()
            yield address
        finally:
            server.kill()
        assert server.stdout.read() == ""


def texts(response, selector):
    return [" ".join(node.text().split()) for node in LexborHTMLParser(response.text).css(selector)]


def attributes(response, selector):
    return [node.attributes for node in LexborHTMLParser(response.text).css(selector)]


class Reviewer(TestClient):
    def __init__(self, app, folder, name):
        super().__init__(app, base_url=ADDRESS, headers={"Origin": ADDRESS, "Accept": "text/html"})
        self.folder, self.name = folder, name
        self.get(f"/?token={TOKEN}")
        self.post("/reviewer", data={"name": name})

    def address(self, patient, page="chart"):
        return f"/gout/{page}/{chart_key(self.folder, patient)}"

    def chart(self, patient, page="chart"):
        return self.get(self.address(patient, page))

    def comment(self, patient, text, page="chart", over=None, version=None):
        """Typed over what a page opened now would show, unless `over` names other versions."""
        if over is None:
            over = read_comments(self.folder).typed(patient, self.name, page == "settle").versions
        data = {"comment": text, "version": version or uuid4(), "typed_over": " ".join(over), "reviewer": self.name}
        return self.post(f"{self.address(patient, page)}/comment", data=data)

    def label(self, patient, label, comment="", page="chart", replaces=0, version=None, **options):
        if comment and (saved := self.comment(patient, comment, page)).is_error:
            return saved
        version = version or self.folder.record().tables_hash
        data = {"label": label, "reviewer": self.name, "replaces": replaces, "version": version}
        return self.post(self.address(patient, page), data=data, **options)

    def ask(self, patient, action, **data):
        if "version" not in data:
            data["version"] = attributes(self.chart(patient), "#chart")[0]["data-version"]
        return self.post(f"{self.address(patient)}/{action}", data=data)

    def undo(self):
        return self.post("/gout/undo", data={"entry": attributes(self.get("/gout/queue"), ".undo button")[0]["value"]})

    def cohort(self, **choice):
        return texts(self.get("/gout/cohort", params=choice), "tbody a")

    def audit(self, patient):
        return self.get("/gout/audit", params={"patient": patient})
