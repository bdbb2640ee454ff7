"""The `audit` command."""

from pathlib import Path
from typing import Annotated

import typer

from nlp_pheno.cli.commands.options import Phenotype, StudyPath
from nlp_pheno.errors import UserError
from nlp_pheno.study.api import Study
from nlp_pheno.study.results.audit_files import Format, format_audit


def audit(
    study: StudyPath,
    patient: Annotated[str | None, typer.Argument(metavar="[PATIENT]", help="The patient's id.")] = None,
    phenotype: Phenotype = None,
    patients: Annotated[Path | None, typer.Option(help="A file of ids, for a folder of audits.")] = None,
    form: Annotated[Format | None, typer.Option("--format", help="By default text, or as -o ends.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file or folder.")] = None,
) -> None:
    if patients and output and patient is None:
        index = Study(study).write_audits(patients, output, phenotype, format=form or "html")
        typer.echo(f"Open {index}")
    elif patients or patient is None:
        raise UserError("Give one patient's id, or else --patients FILE with -o FOLDER.")
    elif output:
        Study(study).write_audit(patient, output, phenotype, format=form)
    else:
        typer.echo(format_audit(Study(study).audit(patient, phenotype), form or "text").encode())
