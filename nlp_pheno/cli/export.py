"""The command that writes a study's results in other formats."""

from pathlib import Path
from typing import Annotated, Any

import typer

from nlp_pheno.cli.options import Phenotype, StudyPath
from nlp_pheno.errors import UserError

app = typer.Typer()
_OMOP = "OMOP"
_LARGEST_INTEGER = 2**31 - 1


@app.command()
def export(
    study: StudyPath,
    phenotype: Phenotype = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="FOLDER", help="By default STUDY/PHENOTYPE/export.")
    ] = None,
    format: Annotated[str, typer.Option(metavar="csv|xlsx|parquet|omop", help="omop is NOTE_NLP and COHORT.")] = "csv",
    table: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="cohort, features, evidence (these three by default), scores or mentions. May repeat."
        ),
    ] = None,
    cohort: Annotated[
        str,
        typer.Option(
            metavar="predicted|evidence|rule",
            help="The model's cases, everyone with evidence, or those who meet the lexicon's rule.",
        ),
    ] = "predicted",
    cohort_id: Annotated[
        int, typer.Option(min=0, max=_LARGEST_INTEGER, help="The cohort_definition_id.", rich_help_panel=_OMOP)
    ] = 1,
    first_id: Annotated[int, typer.Option(min=1, help="The first note_nlp_id.", rich_help_panel=_OMOP)] = 1,
    concept_id: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=ID", help="A concept's note_nlp_concept_id. May repeat.", rich_help_panel=_OMOP),
    ] = None,
) -> None:
    """Write the cohort, features and evidence as CSV, xlsx or Parquet, or OMOP's NOTE_NLP and COHORT."""
    from nlp_pheno.study.folder import StudyFolder
    from nlp_pheno.study.results import exporting

    omop = exporting.OmopOptions(cohort_id, first_id, dict(map(_concept, concept_id or [])))
    # The library checks these words, for callers from Python too.
    choices: dict[str, Any] = {"format": format.lower(), "tables": table or (), "cohort": cohort}
    result = exporting.export(StudyFolder(study).phenotype(phenotype), out, omop=omop, **choices)
    typer.echo(f"Wrote to {result.folder}")
    for name, rows in result.rows.items():
        typer.echo(f"  {name:<24}{rows:>11,} rows")
    for note in result.notes:
        typer.echo(note)


def _concept(pair: str) -> tuple[str, int]:
    name, _, number = pair.partition("=")
    if not number.isdecimal() or int(number) > _LARGEST_INTEGER:
        raise UserError(f"--concept-id takes a concept's name and its OMOP id, as NAME=123, not {pair}.")
    return name, int(number)
