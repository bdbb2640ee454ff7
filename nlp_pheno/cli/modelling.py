"""`train` and `score`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from nlp_pheno.cli.options import Phenotype, StudyPath
from nlp_pheno.study.modelling.training_options import Trainable, TrainingOptions

app = typer.Typer()

Threshold = Annotated[
    float | None, typer.Option(help="Predict a case from this probability, or for fellegi-sunter from this score.")
]


def _for(model: str, flag: str, help_text: str) -> Any:
    return typer.Option(flag, help=help_text, rich_help_panel=model)


@app.command()
def train(
    study: StudyPath,
    phenotype: Phenotype = None,
    labels: Annotated[Path | None, typer.Option(help="Train on this file's labels, in place of the study's.")] = None,
    model: Annotated[Trainable, typer.Option(help="fellegi-sunter, phenorm and rule need no labels.")] = "cv-lasso",
    threshold: Threshold = None,
    as_published: Annotated[
        bool, typer.Option("--as-published", help="Follow the paper where the default departs from it.")
    ] = False,
    with_text: Annotated[
        bool, typer.Option("--with-text", help="Let bic-lasso or fellegi-sunter use the notes too.")
    ] = False,
    chosen_by_outcome: Annotated[
        bool, _for("cv-lasso", "--chosen-by-outcome", "The charts were chosen as known cases and non-cases.")
    ] = False,
    prevalence: Annotated[
        float | None, _for("cv-lasso", "--prevalence", "With that, the share of patients who are cases.")
    ] = None,
    shrinkage: Annotated[
        float | None, _for("fellegi-sunter", "--shrinkage", "0.2 unless given. 0 is the paper's formula.")
    ] = None,
    pooled: Annotated[bool, _for("fellegi-sunter", "--pooled", "One fit for all sites, in place of one each.")] = False,
    disagreement: Annotated[
        bool, _for("fellegi-sunter", "--disagreement", "Weigh the codes that a patient lacks.")
    ] = False,
    repeats: Annotated[bool, _for("fellegi-sunter", "--repeats", "Weigh codes given on two or more days.")] = False,
    pairs: Annotated[bool, _for("fellegi-sunter", "--pairs", "Weigh pairs of the most telling codes.")] = False,
    review_band: Annotated[
        bool, _for("fellegi-sunter", "--review-band", "Mark the middle scores for chart review.")
    ] = False,
    denoise: Annotated[bool, _for("phenorm", "--denoise", "Use the lexicon's features as well.")] = False,
) -> None:
    """Fit a model, and score the study with it."""
    from rich.console import Console

    from nlp_pheno.cli.scores import print_scoring
    from nlp_pheno.cli.training_results import print_training
    from nlp_pheno.study.folder import StudyFolder
    from nlp_pheno.study.modelling import training
    from nlp_pheno.study.modelling.model_files import ModelFiles, read_training

    options = TrainingOptions(
        as_published=as_published,
        chosen_by_outcome=chosen_by_outcome,
        prevalence=prevalence,
        with_text=with_text,
        shrinkage=shrinkage,
        pooled=pooled,
        disagreement=disagreement,
        repeats=repeats,
        pairs=pairs,
        review_band=review_band,
        denoise=denoise,
    )
    folder, console = StudyFolder(study).phenotype(phenotype), Console()
    summary = training.train(folder, model, labels, threshold, options)
    if results := read_training(folder):
        print_training(console, ModelFiles(folder).current()[0], results)
    print_scoring(console, summary)


@app.command()
def score(
    study: StudyPath,
    phenotype: Phenotype = None,
    model_file: Annotated[
        Path | None, typer.Option(help="A model.json from another study, or from this one's history.")
    ] = None,
    threshold: Threshold = None,
) -> None:
    """Apply the study's model, or one from another site."""
    from rich.console import Console

    from nlp_pheno.cli.scores import print_scoring
    from nlp_pheno.study.folder import StudyFolder
    from nlp_pheno.study.modelling import scoring

    print_scoring(Console(), scoring.score(StudyFolder(study).phenotype(phenotype), model_file, threshold))
