"""`sample`, `labels` and `validate`, and the two views of where evidence comes from."""

import shlex
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

import typer

from nlp_pheno.cli.options import Phenotype, StudyPath
from nlp_pheno.errors import UserError

app = typer.Typer()

Purpose = Literal["training", "validation"]


@app.command()
def sample(
    study: StudyPath,
    phenotype: Phenotype = None,
    charts: Annotated[int, typer.Option("--charts", "-n", help="How many to draw.")] = 200,
    purpose: Annotated[
        Purpose | None, typer.Option("--for", help="Unless given: training, and validation once a model is trained.")
    ] = None,
    design: Annotated[
        Literal["bands", "uncertain", "pool", "above-threshold"],
        typer.Option(
            "--from", help="Every score band, where the model is least sure, coded patients, or predicted cases."
        ),
    ] = "bands",
    seed: Annotated[int, typer.Option(help="The same seed draws the same charts from the same study.")] = 0,
    two_reviewers: Annotated[float, typer.Option(help="The share of charts to be read twice, such as 0.2.")] = 0.0,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also write a CSV to fill in and import.")
    ] = None,
) -> None:
    """Draw charts for review."""
    from rich.console import Console

    from nlp_pheno.cli.scores import say
    from nlp_pheno.cli.validation_results import print_sample
    from nlp_pheno.study.folder import StudyFolder
    from nlp_pheno.study.modelling.sampling import draw_sample, write_worksheet

    folder, console = StudyFolder(study).phenotype(phenotype), Console()
    if output and (output.exists() or not output.parent.is_dir()):
        raise UserError(f"{output} must be a new file in a folder that exists, so that no filled-in sheet is lost.")
    drawn = draw_sample(folder, charts, purpose, design, seed, two_reviewers)
    print_sample(console, drawn, charts)
    if output:
        write_worksheet(folder, drawn, output)
        say(console, f"Next: fill in {output}, then: nlp-pheno labels {study} -p {folder.name} --import {output}")
    else:
        say(console, f"Next: nlp-pheno review {study} -p {folder.name}")


@app.command()
def labels(
    study: StudyPath,
    phenotype: Phenotype = None,
    source: Annotated[Path | None, typer.Option("--import", help="Add the labels in this file.")] = None,
    target: Annotated[Path | None, typer.Option("--export", help="Write the current labels to this CSV.")] = None,
    purpose: Annotated[
        Purpose | None, typer.Option("--for", help="Labels imported for validation never train.")
    ] = None,
    reviewer: Annotated[
        str | None, typer.Option(help="Who gave the imported labels, where the file does not say.")
    ] = None,
    settle: Annotated[bool, typer.Option("--settle", help="The imported labels settle disagreements.")] = False,
    history: Annotated[bool, typer.Option("--history", help="Export replaced and retracted labels too.")] = False,
) -> None:
    """Count, import or export labels."""
    from rich.console import Console

    from nlp_pheno.cli.scores import print_label_import, say
    from nlp_pheno.study.folder import StudyFolder
    from nlp_pheno.study.labelling.label_files import export_labels, import_labels
    from nlp_pheno.study.labelling.labels import verdicts

    if not source and (purpose or reviewer or settle):
        raise UserError("--for, --reviewer and --settle describe the labels in --import FILE.")
    if history and not target:
        raise UserError("--history needs --export FILE.")
    folder, console = StudyFolder(study).phenotype(phenotype), Console()
    if source:
        print_label_import(console, import_labels(folder, source, purpose, reviewer, settle))
    if target:
        say(console, f"Wrote {export_labels(folder, target, history):,} labels to {target}.")
    counts = Counter(found.label or "in dispute" for found in verdicts(folder).values())
    kinds = ", ".join(f"{count:,} {label}" for label, count in sorted(counts.items()))
    say(
        console,
        f"{folder.name} has {counts.total():,} labelled charts: {kinds}."
        if counts
        else f"{folder.name} has no labels.",
    )


@app.command()
def validate(
    study: StudyPath,
    phenotype: Phenotype = None,
    labels: Annotated[Path | None, typer.Option(help="Judge by this file's labels, in place of the study's.")] = None,
    possible: Annotated[
        Literal["non-case", "case"], typer.Option(help='How "possible" counts. Both are shown.')
    ] = "non-case",
    ppv: Annotated[float | None, typer.Option(help="Find the threshold that gives this PPV.")] = None,
    sensitivity: Annotated[float | None, typer.Option(help="Find the threshold that gives this sensitivity.")] = None,
    precision: Annotated[
        float, typer.Option(help="Count the charts needed for intervals of plus or minus this.")
    ] = 0.05,
    output_format: Annotated[Literal["text", "json"], typer.Option("--format")] = "text",
) -> None:
    """Measure the scores against reviewed charts."""
    from rich.console import Console

    from nlp_pheno.cli.validation_results import print_validation
    from nlp_pheno.study.folder import StudyFolder
    from nlp_pheno.study.modelling import validating
    from nlp_pheno.validation.planning import Wishes

    folder = StudyFolder(study).phenotype(phenotype)
    validation = validating.validate(folder, labels, possible, Wishes(ppv, sensitivity, precision))
    if output_format == "json":
        typer.echo(validation.model_dump_json(indent=2))
    else:
        print_validation(Console(), validation)
        typer.echo(
            f"Next: put this in a new report, with `nlp-pheno report {shlex.quote(str(study))} -p {folder.name}`."
        )


@app.command()
def overlap(study: StudyPath, phenotype: Phenotype = None) -> None:
    """Of the patients with evidence in one area of the record, show the share with it in each other."""
    from rich.console import Console

    from nlp_pheno.cli.validation_results import print_overlap
    from nlp_pheno.study.folder import StudyFolder
    from nlp_pheno.study.results import sources

    print_overlap(Console(), sources.overlap(StudyFolder(study).phenotype(phenotype)))


@app.command()
def uncoded(
    study: StudyPath,
    phenotype: Phenotype = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write them all to this CSV.")] = None,
) -> None:
    """List the likely cases who have no billing code for the condition."""
    from rich.console import Console

    from nlp_pheno.cli.scores import say
    from nlp_pheno.cli.validation_results import print_uncoded
    from nlp_pheno.study.folder import StudyFolder
    from nlp_pheno.study.results.sources import uncoded_cases
    from nlp_pheno.study.spreadsheets import write_table

    cases, console = uncoded_cases(StudyFolder(study).phenotype(phenotype)), Console()
    print_uncoded(console, cases)
    if output:
        write_table(cases, output)
        say(console, f"Wrote them to {output}.")
