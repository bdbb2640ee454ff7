"""How comments_2.tar.xz was made. It runs only with commit 1673a96 installed, where format_2.tar.xz is unpacked.

The archive holds that study's labels.sqlite after a review through the release's own pages, and the release's exports.
"""

import tarfile

from fastapi.testclient import TestClient

from nlp_pheno import Study
from nlp_pheno.review.server import create_app
from nlp_pheno.review.session import Session
from nlp_pheno.review.worklist import chart_key
from nlp_pheno.study.labelling.labels import label_history
from nlp_pheno.study.labelling.samples import Band, Chart, Sample, store_sample

study = Study("study")
folder = study.folder.phenotype("gout")
charts = [Chart(f"P00000{number}", "all", 1.0, number == 8) for number in range(1, 9)]
store_sample(folder, Sample("training", "bands", 0, "model", "2020", [Band("all", 8, 8)], charts), [])
client = TestClient(create_app(Session(study.folder, None, None, False), 80, "token"), base_url="http://127.0.0.1")
client.get("/?token=token")


def post(reviewer, number, comment, label=None, page="chart", replaces=0):
    client.post("/reviewer", data={"name": reviewer})
    address = f"/gout/{page}/{chart_key(folder, f'P00000{number}')}{'' if label else '/comment'}"
    form = {"reviewer": reviewer, "comment": comment, "label": label, "replaces": replaces}
    assert client.post(address, data=form, follow_redirects=False).status_code in (204, 303)
    return label_history(folder)[-1].id if label else None


post("ann", 1, "=no label yet\nZoë")
post("ann", 2, "tophi", "definite")
post("ann", 2, "tophi in 2014")
post("ann", 3, "one tab", "no")
post("ann", 3, "another tab")
post("ann", 4, "erased by a reload", "no")
post("ann", 4, "")
client.post("/gout/undo", data={"entry": post("ann", 5, "undone", "no")})
post("ann", 6, "second thought", "possible", replaces=post("ann", 6, "first thought", "no"))
post("ann", 7, "", "no", replaces=post("ann", 7, "cleared", "no"))
post("ann", 8, "hers", "no")
post("bo", 8, "his", "definite")
post("bo", 8, "still settling", page="settle")
post("cy", 8, "settled", "possible", page="settle")
study.export_labels("labels.csv", "gout")
study.export_labels("history.csv", "gout", history=True)
with tarfile.open("comments_2.tar.xz", "w:xz") as archive:
    for name in ("study/labels.sqlite", "labels.csv", "history.csv"):
        archive.add(name)
