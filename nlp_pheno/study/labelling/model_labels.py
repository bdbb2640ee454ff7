"""STUDY/<phenotype>/assistant.parquet: a language model's answers. They are never people's labels, nor the truth."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock

from nlp_pheno.errors import UserError
from nlp_pheno.files import fingerprint, replacing
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.history import Label
from nlp_pheno.study.labelling.label_database import now

Selection = Literal["bands", "uncertain", "cases", "labelled"]
"""How the patients that the model reads are chosen."""

_SCHEMA = pa.schema(
    {
        "patient_id": pa.string(),
        "label": pa.string(),
        "quotes": pa.list_(pa.string()),
        "reason": pa.string(),
        "model": pa.string(),
        "prompt_hash": pa.string(),
        "was_cut": pa.bool_(),
        "chosen_from": pa.string(),
        "time": pa.string(),
        "chart_hash": pa.string(),
        "study_hash": pa.string(),
    }
)


@dataclass(frozen=True)
class ModelLabel:
    """One answer. A void one has an empty `label`, and `reason` says why."""

    patient_id: str
    label: Label | Literal[""]
    quotes: list[str]
    reason: str
    model: str
    prompt_hash: str = ""
    """Of the instructions and the definition. It is the same for every chart."""
    was_cut: bool = False
    chosen_from: Selection = "bands"
    time: str = field(default_factory=now)
    chart_hash: str = ""
    """Of the patient's whole chart, as the model could have been sent it."""

    @property
    def says_case(self) -> bool | None:
        """Whether it is "definite". None if it is void or undetermined."""
        return None if self.label in ("", "undetermined") else self.label == "definite"


def model_labels_path(folder: PhenotypeFolder) -> Path:
    """Where the answers are. No run touches the file."""
    return folder.home / "assistant.parquet"


def model_labels(folder: PhenotypeFolder) -> dict[str, ModelLabel]:
    """Each patient's latest answer, by id. None that is outdated is among them."""
    return _read(folder, current=True)


def outdated_model_labels(folder: PhenotypeFolder) -> dict[str, ModelLabel]:
    """The answers from before the extract, the limits or the lexicon changed. `assist` finds which still hold."""
    return _read(folder, current=False)


def outdated_notes(folder: PhenotypeFolder) -> list[str]:
    """What to tell the user of a step that would have used the outdated answers."""
    words = "The study has changed since the language model read it, so its answers are unused until `assist` is rerun."
    return [words] if outdated_model_labels(folder) else []


def _read(folder: PhenotypeFolder, current: bool) -> dict[str, ModelLabel]:
    path = model_labels_path(folder)
    if not path.exists():
        return {}
    own = _study_hash(folder)
    try:
        rows = [row for row in pq.read_table(path).to_pylist() if (row.pop("study_hash", own) == own) == current]
        return {row["patient_id"]: ModelLabel(**row) for row in rows}
    except (pa.ArrowException, OSError, KeyError, TypeError):
        raise UserError(f"{path} is damaged. Delete it, and make it again with `assist`.") from None


def _study_hash(folder: PhenotypeFolder) -> str:
    record = folder.study.record()
    lexicon_hash = record.phenotypes[folder.name].lexicon_hash
    return fingerprint(record.extract.fingerprint, record.limits.model_dump(), lexicon_hash)


def store_model_labels(folder: PhenotypeFolder, answers: Iterable[ModelLabel]) -> None:
    """Add answers, each replacing its patient's earlier one, and drop the outdated. Give many at a time."""
    path, stamp = model_labels_path(folder), {"study_hash": _study_hash(folder)}
    with FileLock(path.with_name(".assistant.lock")):
        latest = model_labels(folder) | {answer.patient_id: answer for answer in answers}
        rows = [asdict(latest[each]) | stamp for each in sorted(latest)]
        with replacing(path) as partial:
            pq.write_table(pa.Table.from_pylist(rows, _SCHEMA), partial)
