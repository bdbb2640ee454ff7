"""`assist`: a language model as a second reader."""

import shlex
import warnings
from collections import Counter
from typing import Annotated

import typer

from nlp_pheno.cli.commands.options import Phenotype, StudyPath
from nlp_pheno.cli.render.console import print_table, say, showing_progress
from nlp_pheno.errors import printable
from nlp_pheno.reports.wording import plural
from nlp_pheno.study.api import Study
from nlp_pheno.study.assisting.run import AssistSummary
from nlp_pheno.study.labelling.history import LABELS
from nlp_pheno.study.labelling.model_labels import Selection, model_labels_path


def assist(
    study: StudyPath,
    endpoint: Annotated[
        str, typer.Option(metavar="URL", help="An OpenAI-compatible API, such as http://127.0.0.1:8080/v1.")
    ],
    model: Annotated[str, typer.Option(metavar="NAME", help="The name by which the server knows the model.")],
    phenotype: Phenotype = None,
    charts: Annotated[int, typer.Option("--charts", "-n", help="How many the model reads.")] = 200,
    design: Annotated[
        Selection,
        typer.Option("--from", help="Every score band, the least sure scores, the cases, or people's labelled charts."),
    ] = "bands",
    allow_host: Annotated[
        str | None,
        typer.Option(metavar="HOST", help="Let charts go to this host. Its key, if any, is in NLP_PHENO_API_KEY."),
    ] = None,
    max_chars: Annotated[int, typer.Option(help="The most characters of one chart to send.")] = 8000,
    max_tokens: Annotated[int, typer.Option(help="The most tokens in one answer.")] = 512,
    concurrency: Annotated[int, typer.Option(help="How many requests may be under way at once.")] = 4,
    timeout: Annotated[float, typer.Option(help="Seconds to wait for one answer.")] = 300,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Count requests and tokens and show one prompt, but send nothing.")
    ] = False,
) -> None:
    """Have the model read charts, and print the counts of its answers."""
    opened = Study(study)
    with showing_progress() as progress, warnings.catch_warnings(action="ignore", category=UserWarning):
        opened.assist(
            phenotype,
            endpoint=endpoint,
            model=model,
            charts=charts,
            design=design,
            allow_host=allow_host,
            max_chars=max_chars,
            max_tokens=max_tokens,
            concurrency=concurrency,
            timeout=timeout,
            dry_run=dry_run,
            progress=progress,
        )
    summary = opened.last_assist
    assert summary
    (_print_preview if dry_run else _print_answers)(summary)
    for note in summary.warnings:
        say(note)
    if not dry_run:
        say(f"Stored in {model_labels_path(opened.folder.phenotype(phenotype))}. The cohort is unchanged.")
        named = f"{shlex.quote(str(study))} -p {summary.phenotype}"
        step = f"validate {named}" if design == "labelled" else f"sample {named} --for validation"
        say(f"Next: check the model against people, with `nlp-pheno {step}`.")


def _print_preview(summary: AssistSummary) -> None:
    typer.echo(printable(summary.prompt) + "\n")
    say(
        f"Dry run: {plural(summary.requests, 'request')} with about {summary.tokens:,} tokens of prompts, "
        f"for {plural(summary.charts, 'chart')}. One prompt is above. Nothing was sent."
    )


def _print_answers(summary: AssistSummary) -> None:
    say(
        f"{plural(summary.charts, 'chart')} of {summary.phenotype}: {summary.requests:,} sent, "
        f"{summary.charts - summary.requests:,} from the cache. The prompt's hash is {summary.prompt_hash}."
    )
    counts = Counter(answer.label or f"void: {answer.reason}" for answer in summary.answers)
    rows = [*LABELS, *sorted(counts.keys() - set(LABELS))]
    print_table("Model-labelled charts", ["Answer", "Charts"], [[row, f"{counts[row]:,}"] for row in rows])
