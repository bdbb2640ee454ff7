"""Printing what scoring did."""

from __future__ import annotations

import shlex
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

    from nlp_pheno.study.labelling.labels import ImportSummary
    from nlp_pheno.study.modelling.model_files import ScoringSummary

_DONE = {
    "fitted": "Fitted {model} and scored {scored:,} patients.",
    "rescored": "Scored {scored:,} patients with the stored {model} model.",
    "imported": "Scored {scored:,} patients with the imported {model} model.",
    "ranked": "Ranked {scored:,} patients by their evidence.",
    "stale": "Ranked {scored:,} patients by their evidence.",
    "unchanged": "The scores ({model}) are up to date.",
}


def say(console: Console, text: str, style: str | None = None) -> None:
    """Print text that may hold a user's words or a path: no markup, and no line breaks put into it."""
    console.print(text, style=style, markup=False, highlight=False, emoji=False, soft_wrap=True)


def print_scoring(console: Console, summary: ScoringSummary) -> None:
    if summary.stale:
        say(console, f"{summary.stale} It is kept, but scores nobody.", "bold yellow")
    say(console, _DONE[summary.action].format(model=summary.model, scored=summary.scored), "bold")
    if summary.kept and summary.action in ("rescored", "unchanged"):
        say(console, "The model is kept as it is: only `nlp-pheno train` makes it learn from new labels.")
    if summary.predicted is not None:
        threshold = f" at the threshold {summary.threshold:g}" if summary.threshold is not None else ""
        origin = f" ({summary.threshold_origin})" if summary.threshold_origin else ""
        say(console, f"{summary.predicted:,} are predicted cases{threshold}{origin}.")
    if summary.scored < summary.patients:
        say(console, f"{summary.patients - summary.scored:,} patients have no score; the `reason` column says why.")
    for line in (summary.calibration, *summary.notes):
        say(console, line)
    say(console, f"Scores: {summary.study / summary.phenotype / 'scores.csv'}")
    say(console, f"Next: {_next_step(summary)}")


def print_label_import(console: Console, summary: ImportSummary) -> None:
    counts = {
        "added": summary.added,
        "already stored": summary.unchanged,
        "withdrawn": summary.retracted,
        "for patient ids that are not in the study": summary.unknown_patients,
        "for other phenotypes, and passed over": summary.other_phenotypes,
    }
    if any(counts.values()):
        say(console, f"Labels: {', '.join(f'{count:,} {what}' for what, count in counts.items() if count)}.")


def _next_step(summary: ScoringSummary) -> str:
    study = f"{shlex.quote(str(summary.study))} -p {summary.phenotype}"
    if summary.stale:
        return f"undo the change and run again, or fit a new model: nlp-pheno train {study}"
    if summary.model == "ranking" or (summary.model == "phenorm" and not summary.kept):
        return f"draw charts with `nlp-pheno sample {study}`, label them with `review`, then `train`."
    return f"to learn how right it is, `nlp-pheno sample {study} --for validation`, then `review` and `validate`."
