"""`run`, `train` and `score`."""

import inspect
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from nlp_pheno.cli.commands.options import Phenotype, Phenotypes, StudyPath
from nlp_pheno.cli.render.console import print_blocks, showing_progress
from nlp_pheno.cli.render.run import print_run
from nlp_pheno.cli.render.scores import print_scoring
from nlp_pheno.study.api import Study
from nlp_pheno.study.modelling.methods import METHODS
from nlp_pheno.study.modelling.training import models_with

Threshold = Annotated[
    float | None, typer.Option(help="Predict a case from this probability, or from this score in bits.")
]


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
    details: Annotated[
        bool, typer.Option("--details", help="Print each phenotype in full, where over three would share a table.")
    ] = False,
) -> None:
    """Run the study on an extract and print its summary."""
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
        print_run(study.last_run, details)


def train(
    study: StudyPath,
    phenotype: Phenotype = None,
    labels: Annotated[Path | None, typer.Option(help="Train on this file's labels, in place of the study's.")] = None,
    model: Annotated[
        str | None, typer.Option(help=f"One of {', '.join(METHODS)}. By default, the best on the labels.")
    ] = None,
    threshold: Threshold = None,
    **options: Any,
) -> None:
    """Fit a model and print its training results and scoring summary."""
    opened = Study(study)
    opened.train(phenotype, model=model, labels=labels, threshold=threshold, **options)
    print_blocks(opened.training_results(phenotype))
    print_scoring(opened.scoring(phenotype))


def _with_model_options(signature: inspect.Signature) -> inspect.Signature:
    """In place of **options, a flag for each option that some model declares."""
    flags = {name: given for name, given in signature.parameters.items() if name != "options"}
    for method in METHODS.values():
        for name, field in method.options_type.model_fields.items():
            if field.description:
                flag = typer.Option(
                    f"--{name.replace('_', '-')}", help=f"{field.description} For {', '.join(models_with(name))}."
                )
                kind = Annotated[field.annotation, flag]  # type: ignore[name-defined]
                flags[name] = inspect.Parameter(
                    name, inspect.Parameter.KEYWORD_ONLY, default=field.default, annotation=kind
                )
    return signature.replace(parameters=list(flags.values()))


train.__signature__ = _with_model_options(inspect.signature(train))  # type: ignore[attr-defined]


def score(
    study: StudyPath,
    phenotype: Phenotype = None,
    model_file: Annotated[
        Path | None, typer.Option(help="A model.json from another study, or from this one's history.")
    ] = None,
    threshold: Threshold = None,
) -> None:
    """Score the study and print the summary."""
    opened = Study(study)
    opened.score(phenotype, model_file=model_file, threshold=threshold)
    print_scoring(opened.scoring(phenotype))
