"""The `lexicon` commands that read no note: `new`, `list`, `show` and `schema`."""

from pathlib import Path
from typing import Annotated

import typer

from nlp_pheno.definitions.loading import bundled_lexicons, bundled_rule_files
from nlp_pheno.definitions.mistakes import nearest
from nlp_pheno.errors import UserError
from nlp_pheno.workbench.library import library
from nlp_pheno.workbench.starting import SCHEMA_FILE, json_schema, new_lexicon


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help='The condition, such as gout or "heart failure".')],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="By default, NAME.yaml.")] = None,
    vocabulary: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="OMOP vocabulary tables, for SNOMED and RxNorm codes.")
    ] = None,
) -> None:
    made = new_lexicon(name, output, vocabulary)
    for remark in made.remarks:
        typer.echo(remark)
    typer.echo(f"Wrote {made.path}, and {SCHEMA_FILE} for your editor.")
    typer.echo(f"Next: nlp-pheno lexicon check {made.path}")


def list_bundled() -> None:
    for entry in library().values():
        typer.echo(f"{entry.name:27} {entry.title} ({entry.checked})")


def show_bundled(name: Annotated[str, typer.Argument(metavar="NAME", help="A bundled lexicon, or `rules`.")]) -> None:
    bundled = bundled_lexicons()
    if name not in (*bundled, "rules"):
        raise UserError(f"`{name}` is not bundled; {nearest(name, [*bundled, 'rules'])}")
    for file in bundled_rule_files() if name == "rules" else [bundled[name]]:
        typer.echo(file.read_bytes(), nl=name == "rules")


def schema() -> None:
    typer.echo(json_schema())
