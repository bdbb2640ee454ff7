"""The folder that an export goes to. Its export.json says what made each file, and so which may be replaced."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel

from nlp_pheno.errors import UserError
from nlp_pheno.files import file_hash, write_text


class Origin(BaseModel):
    phenotype: str
    version: str
    tables_hash: str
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
                raise UserError(
                    f"{self.path / name} is not an unchanged export of {self.origin.phenotype}, so it is not replaced. "
                    "Move it, or export to another folder."
                )
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)

    def wrote(self, name: str) -> None:
        (self.path / name).chmod(0o600)
        self._record.files[name] = self.origin.model_copy(update={"sha256": file_hash(self.path / name)})
        write_text(self._record_file, self._record.model_dump_json(indent=2))

    def remove(self, name: str) -> None:
        """An earlier export's file that would pass for part of this one."""
        if self._is_ours(name):
            (self.path / name).unlink()
            del self._record.files[name]

    def _is_ours(self, name: str) -> bool:
        known, path = self._record.files.get(name), self.path / name
        return bool(
            known and known.phenotype == self.origin.phenotype and path.is_file() and known.sha256 == file_hash(path)
        )
