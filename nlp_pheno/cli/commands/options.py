"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

StudyPath = Annotated[Path, typer.Argument(metavar="STUDY", help="The study folder.", show_default=False)]
Phenotype = Annotated[
    str | None,
    typer.Option("--phenotype", "-p", help="A bundled name or a lexicon file. A study with one needs none."),
]
Phenotypes = Annotated[
    list[str] | None, typer.Option("--phenotype", "-p", help="A bundled name or a lexicon file. May repeat.")
]
