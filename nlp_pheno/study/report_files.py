"""Where a report's figures and tables are kept, and removing a report that no longer holds."""

from pathlib import Path

from nlp_pheno.study.folder import PhenotypeFolder

_OURS = ("figure-*.svg", "table-*.csv", "methods.txt")


def files_folder(folder: PhenotypeFolder) -> Path:
    return folder.path / "report"


def forget_report(folder: PhenotypeFolder) -> None:
    """Whatever else the user has put among its files stays."""
    place = files_folder(folder)
    for pattern in _OURS:
        for path in list(place.glob(pattern)):
            path.unlink()
    if place.is_dir() and not place.is_symlink() and not any(place.iterdir()):
        place.rmdir()
    folder.report.unlink(missing_ok=True)
