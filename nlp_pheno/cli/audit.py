"""The `audit` command."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from nlp_pheno.cli.options import Phenotype, StudyPath

app = typer.Typer()


# OMOP ids are often negative, and must not be taken for options.
@app.command(context_settings={"ignore_unknown_options": True})
def audit(
    study: StudyPath,
    patient: Annotated[str, typer.Argument(metavar="PATIENT", help="The patient's id.")],
    phenotype: Phenotype = None,
    form: Annotated[
        Literal["text", "json", "html"] | None, typer.Option("--format", help="By default text, or as -o ends.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file.")] = None,
) -> None:
    """One patient's score, with every code, problem entry and sentence behind it."""
    from nlp_pheno.files import write_text
    from nlp_pheno.reports.audit.page import audit_html
    from nlp_pheno.reports.audit.text import audit_text
    from nlp_pheno.study.folder import StudyFolder
    from nlp_pheno.study.results.auditing import audit

    found = audit(StudyFolder(study).phenotype(phenotype), patient)
    chosen = form or (output.suffix.lower()[1:] if output else "text")
    text = (
        found.model_dump_json(indent=2)
        if chosen == "json"
        else (audit_html if chosen in ("html", "htm") else audit_text)(found)
    )
    if output:
        write_text(output, text + "\n")
    else:
        typer.echo(text.encode())
