"""Where a report's files are kept, and withdrawing results that no longer hold."""

from pathlib import Path

from nlp_pheno.files import file_hash
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.written import is_unchanged

RESULT = "result"
_OURS = ("figure-*.svg", "table-*.csv", "methods.txt")


def files_folder(folder: PhenotypeFolder) -> Path:
    return folder.path / "report"


def withdraw(folder: PhenotypeFolder, path: Path) -> None:
    """Delete an outdated result. One that the user may have edited moves to the folder `edited`."""
    if is_unchanged(folder, path, RESULT):
        path.unlink()
    elif path.is_file():
        (folder.home / "edited").mkdir(exist_ok=True)
        path.replace(folder.home / "edited" / f"{path.stem}.{file_hash(path)[:8]}{path.suffix}")


def forget_report(folder: PhenotypeFolder) -> None:
    """Whatever else the user has put among its files stays."""
    place = files_folder(folder)
    for path in [folder.report, *(path for pattern in _OURS for path in place.glob(pattern))]:
        withdraw(folder, path)
    if place.is_dir() and not place.is_symlink() and not any(place.iterdir()):
        place.rmdir()
