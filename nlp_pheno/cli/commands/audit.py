"""The `audit` command."""

from pathlib import Path
from typing import Annotated

import typer

from nlp_pheno.cli.commands.options import Phenotype, StudyPath
from nlp_pheno.study.api import Study
from nlp_pheno.study.results.auditing import Format, format_audit


def audit(
    study: StudyPath,
    patient: Annotated[str, typer.Argument(metavar="PATIENT", help="The patient's id.")],
    phenotype: Phenotype = None,
    form: Annotated[Format | None, typer.Option("--format", help="By default text, or as -o ends.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file.")] = None,
) -> None:
    if output:
        Study(study).write_audit(patient, output, phenotype, format=form)
    else:
        typer.echo(format_audit(Study(study).audit(patient, phenotype), form or "text").encode())
