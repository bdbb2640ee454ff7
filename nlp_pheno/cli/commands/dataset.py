"""`dataset`."""

from pathlib import Path
from typing import Annotated

import typer

from nlp_pheno.cli.commands.options import StudyPath
from nlp_pheno.cli.render.console import print_table, say, showing_progress
from nlp_pheno.reports.wording import plural
from nlp_pheno.study.api import Study
from nlp_pheno.study.dataset.files import FILES
from nlp_pheno.study.dataset.making import make_dataset


def dataset(
    study: StudyPath,
    plan: Annotated[Path, typer.Argument(metavar="PLAN", help="A YAML file: cohort, controls, covariates, outcomes.")],
    out: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where to write.")] = Path("dataset"),
    data: Annotated[
        str | None, typer.Option(metavar="DATA", help="The study's extract, if it has moved or is a database.")
    ] = None,
) -> None:
    """Write a dataset for analysis, and print the flow of patients into it."""
    with showing_progress() as progress:
        made = make_dataset(Study(study).folder, plan, out, data, progress)
    steps = ([str(step["step"]), f"{step['patients']:,}"] for step in made.attrition)
    print_table("From the extract to the dataset", ["Step", "Patients"], steps)
    say(f"Wrote {plural(len(made.table), 'row')} and {made.table.num_columns} columns to {out}: {', '.join(FILES)}")
    for note in made.notes:
        say(note, "yellow")
