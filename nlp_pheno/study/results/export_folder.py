"""The folder that an export goes to. Its export.json says what made each file, and so which may be replaced."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel

from nlp_pheno.errors import UserError
from nlp_pheno.files import file_hash, replacing, write_text
from nlp_pheno.study.written import refusal


class Origin(BaseModel):
    phenotype: str
    version: str
    tables_hash: str
    scores_hash: str = ""
    cohort: str | None
    """Who is in it, in words."""
    synthetic: bool
    sha256: str = ""


class _Record(BaseModel):
    format: int = 1
    files: dict[str, Origin]


class ExportFolder:
    def __init__(self, path: Path, origin: Origin) -> None:
        self.path, self.origin = path, origin
        self._record_file = path / "export.json"
        self._record = _Record(files={})
        if self._record_file.exists():
            try:
                self._record = _Record.model_validate_json(self._record_file.read_bytes())
            except ValueError:
                raise UserError(f"{self._record_file} is not ours. Export to another folder.") from None

    def claim(self, names: Iterable[str]) -> None:
        """Refuses to replace a file that the user made or edited, or that is another phenotype's."""
        for name in names:
            if (self.path / name).exists() and not self._is_ours(name):
                raise refusal(self.path / name, f"export of {self.origin.phenotype}")
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)

    @contextmanager
    def writing(self, name: str, holds_cohort: bool) -> Iterator[Path]:
        with replacing(self.path / name) as partial:
            partial.touch(mode=0o600)
            yield partial
        update = {"sha256": file_hash(self.path / name), "cohort": self.origin.cohort if holds_cohort else None}
        self._record.files[name] = self.origin.model_copy(update=update)
        write_text(self._record_file, self._record.model_dump_json(indent=2))

    def remove_outdated(self) -> list[str]:
        """Delete the earlier exports that would pass for part of this one. Returns those that the user has edited."""
        edited, own = [], self.origin
        for name, known in list(self._record.files.items()):
            is_same = (known.tables_hash, known.scores_hash) == (own.tables_hash, own.scores_hash)
            has_other_cohort = bool(known.cohort and own.cohort and known.cohort != own.cohort)
            if known.phenotype != own.phenotype or (is_same and not has_other_cohort):
                continue
            if self._is_ours(name) or not (self.path / name).exists():
                (self.path / name).unlink(missing_ok=True)
                del self._record.files[name]
            else:
                edited.append(name)
        write_text(self._record_file, self._record.model_dump_json(indent=2))
        return edited

    def _is_ours(self, name: str) -> bool:
        known, path = self._record.files.get(name), self.path / name
        return bool(
            known and known.phenotype == self.origin.phenotype and path.is_file() and known.sha256 == file_hash(path)
        )
