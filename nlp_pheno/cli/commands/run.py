"""The `run` command."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from nlp_pheno.cli.commands.options import Phenotypes
from nlp_pheno.cli.render.progress import showing_progress
from nlp_pheno.cli.render.run import print_run
from nlp_pheno.study.api import Study


def run(
    data: Annotated[str, typer.Argument(metavar="DATA", help="A folder of tables, one notes file, or a database URL.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="STUDY", help="The study folder.")],
    phenotypes: Phenotypes = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="YYYY-MM-DD", help="Leave out all that is earlier.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Leave out all that is later.")] = None,
    minimum_age: Annotated[
        float | None, typer.Option("--min-age", min=0, help="In place of the lexicon's own.")
    ] = None,
    mapping: Annotated[Path | None, typer.Option(help="A YAML file that names tables, queries and columns.")] = None,
    dates: Annotated[Literal["dmy", "mdy"] | None, typer.Option(help="How to read a date such as 01/02/2020.")] = None,
    encoding: Annotated[
        str | None, typer.Option(help="Of text files, when it is not UTF-8, UTF-16 or Windows-1252.")
    ] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Forget the six options above, which a rerun keeps.")] = False,
    workers: Annotated[
        int | None, typer.Option(min=1, max=512, help="Processes that read notes. By default, one a core.")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Read notes on this Dask cluster.")] = None,
) -> None:
    study = Study(output)
    with showing_progress() as progress:
        study.run(
            data,
            phenotypes or [],
            start=start,
            until=until,
            minimum_age=minimum_age,
            mapping=mapping,
            dates=dates,
            encoding=encoding,
            reset=reset,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
            return_scores=False,
        )
    if study.last_run:
        print_run(study.last_run)
