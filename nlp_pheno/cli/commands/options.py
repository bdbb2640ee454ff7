"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from nlp_pheno.study.folder import StudyFolder


def _warn_if_unfinished(study: Path) -> Path:
    if warning := StudyFolder(study).warning():
        typer.echo(warning, err=True)
    return study


StudyPath = Annotated[
    Path, typer.Argument(metavar="STUDY", help="The study folder.", show_default=False, callback=_warn_if_unfinished)
]
Phenotype = Annotated[
    str | None,
    typer.Option("--phenotype", "-p", help="A bundled name or a lexicon file. A study with one needs none."),
]
Phenotypes = Annotated[
    list[str] | None, typer.Option("--phenotype", "-p", help="A bundled name or a lexicon file. May repeat.")
]
