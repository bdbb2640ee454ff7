"""`sample`, `labels` and `validate`, and the two views of where evidence comes from."""

import shlex
import warnings
from pathlib import Path
from typing import Annotated, Literal

import typer

from nlp_pheno.cli.commands.options import Phenotype, StudyPath
from nlp_pheno.cli.render.console import say, showing_progress
from nlp_pheno.cli.render.scores import print_label_import
from nlp_pheno.cli.render.validation import print_overlap, print_sample, print_uncoded, print_validation
from nlp_pheno.errors import UserError
from nlp_pheno.study.api import Study
from nlp_pheno.study.labelling.label_database import Purpose
from nlp_pheno.study.labelling.samples import Design
from nlp_pheno.validation.results import Measure, Possible


def sample(
    study: StudyPath,
    phenotype: Phenotype = None,
    charts: Annotated[int, typer.Option("--charts", "-n", help="How many to draw.")] = 200,
    purpose: Annotated[
        Purpose | None, typer.Option("--for", help="Unless given: training, and validation once a model is trained.")
    ] = None,
    design: Annotated[
        Design | None,
        typer.Option(
            "--from",
            help="Every score band, where the model is least sure, coded patients, the cases, or controls.",
        ),
    ] = None,
    measure: Annotated[
        Measure | None, typer.Option(help="What a validation sample should pin down. By default the PPV.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed draws the same charts from the same study.")] = 0,
    two_reviewers: Annotated[float, typer.Option(help="The share of charts to be read twice, such as 0.2.")] = 0.0,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also write a CSV to fill in and import.")
    ] = None,
) -> None:
    """Draw charts for review and print the sample's bands."""
    opened = Study(study)
    with showing_progress() as progress, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        opened.sample(
            phenotype,
            charts=charts,
            purpose=purpose,
            design=design,
            measure=measure,
            seed=seed,
            two_reviewers=two_reviewers,
            out=output,
            progress=progress,
        )
    print_sample(opened.samples(phenotype)[-1], charts)
    for warning in caught:
        say(str(warning.message))
    named = f"{shlex.quote(str(study))} -p {opened.scoring(phenotype).phenotype}"
    say(
        f"Next: fill in {output}, then: nlp-pheno labels {named} --import {output}"
        if output
        else f"Next: nlp-pheno review {named}"
    )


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
    """Import or export labels, then print their counts."""
    if not source and (purpose or reviewer or settle):
        raise UserError("--for, --reviewer and --settle describe the labels in --import FILE.")
    if history and not target:
        raise UserError("--history needs --export FILE.")
    opened = Study(study)
    if source:
        opened.import_labels(source, phenotype, purpose=purpose, reviewer=reviewer, adjudication=settle)
    if opened.last_import:
        print_label_import(opened.last_import)
    if target:
        say(f"Wrote {opened.export_labels(target, phenotype, history=history):,} labels to {target}.")
    counts, name = opened.label_counts(phenotype), opened.folder.phenotype(phenotype).name
    kinds = ", ".join(f"{count:,} {label}" for label, count in sorted(counts.items()))
    say(f"{name} has {counts.total():,} labelled charts: {kinds}." if counts else f"{name} has no labels.")


def validate(
    study: StudyPath,
    phenotype: Phenotype = None,
    labels: Annotated[Path | None, typer.Option(help="Judge by this file's labels, in place of the study's.")] = None,
    possible: Annotated[Possible, typer.Option(help='How "possible" counts. Both are shown.')] = "non-case",
    ppv: Annotated[float | None, typer.Option(help="Find the threshold that gives this PPV.")] = None,
    sensitivity: Annotated[float | None, typer.Option(help="Find the threshold that gives this sensitivity.")] = None,
    precision: Annotated[
        float, typer.Option(help="Count the charts needed for intervals of plus or minus this.")
    ] = 0.05,
    output_format: Annotated[Literal["text", "json"], typer.Option("--format")] = "text",
) -> None:
    """Validate the cohort and print its accuracy."""
    found = Study(study).validate(
        phenotype, labels=labels, possible=possible, ppv=ppv, sensitivity=sensitivity, precision=precision
    )
    if output_format == "json":
        typer.echo(found.model_dump_json(indent=2))
    else:
        print_validation(found)
        say(f"Next: put this in a new report, with `nlp-pheno report {shlex.quote(str(study))} -p {found.phenotype}`.")


def overlap(study: StudyPath, phenotype: Phenotype = None) -> None:
    """Print how the sources of evidence overlap."""
    print_overlap(Study(study).overlap(phenotype))


def uncoded(
    study: StudyPath,
    phenotype: Phenotype = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write them all to this CSV.")] = None,
) -> None:
    """Print the cases who have no billing code."""
    print_uncoded(Study(study).uncoded(phenotype, out=output))
    if output:
        say(f"Wrote them to {output}.")
