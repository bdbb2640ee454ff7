"""What the model wrote for each prompt, one file each, so that no chart is asked about twice."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from nlp_pheno.files import fingerprint, write_text
from nlp_pheno.study.assisting.prompts import ChartText
from nlp_pheno.study.folder import PhenotypeFolder


class Exchange(BaseModel):
    """The outcome of asking about one chart."""

    content: str | None
    """None if the server gave no answer. Such a chart is asked about again."""
    max_chars: int
    """The budget of the prompt that was answered, which is less than was asked for if that was too long."""
    ran_out_at: int | None = None
    """The limit on tokens that cut the answer short, if one did."""
    time: str


class Slot:
    """The place of one request's exchange. Two patients with the same chart still get a reading each."""

    def __init__(self, folder: PhenotypeFolder, chart: ChartText, *request: object) -> None:
        self._path = _place(folder, chart) / f"{chart.digest}-{fingerprint(*request)}.json"

    def read(self) -> Exchange | None:
        """The stored exchange. A damaged file counts as none."""
        try:
            return Exchange.model_validate_json(self._path.read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def write(self, exchange: Exchange) -> None:
        """Store an exchange, whole or not at all."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        write_text(self._path, exchange.model_dump_json())


def forget_other_charts(folder: PhenotypeFolder, chart: ChartText) -> None:
    """Delete the answers on this patient's earlier charts, which may quote notes that have left the study."""
    for path in list(_place(folder, chart).glob("*")):
        if not path.name.startswith(chart.digest):
            path.unlink()


def _place(folder: PhenotypeFolder, chart: ChartText) -> Path:
    return folder.home / ".assistant" / fingerprint(chart.patient_id)
