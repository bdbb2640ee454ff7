"""`assist`: choose the charts, have the model read them, and store its answers apart from people's labels."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field, fields
from typing import TYPE_CHECKING

from nlp_pheno import late
from nlp_pheno.readers.options import Data
from nlp_pheno.reports.wording import plural
from nlp_pheno.study.assisting.asking import Outcome, Question, Settings, ask_all, stopped
from nlp_pheno.study.assisting.cache import forget_other_charts
from nlp_pheno.study.assisting.instructions import task_of
from nlp_pheno.study.assisting.prompts import ChartText
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.model_labels import (
    ModelLabel,
    Selection,
    model_labels,
    outdated_model_labels,
    store_model_labels,
)
from nlp_pheno.study.modelling.first_phase import choose_for_model
from nlp_pheno.study.records.chart import read_charts
from nlp_pheno.study.running.whole_record import complete_charts

if TYPE_CHECKING:
    from pandas import DataFrame

_CHARTS_AT_ONCE = 50
_CHARS_PER_TOKEN = 3.5


@dataclass
class AssistSummary:
    """What `assist` did or, in a dry run, would do."""

    phenotype: str
    prompt_hash: str
    charts: int = 0
    requests: int = 0
    """The charts whose answer was not in the cache. Retries are not counted."""
    cut: int = 0
    """The charts that did not fit the budget, or the model's context."""
    answers: list[ModelLabel] = field(default_factory=list)
    failures: int = 0
    """The charts on which the server gave no answer."""
    tokens: int = 0
    """In a dry run, an estimate for the requests' prompts."""
    prompt: str = ""
    """In a dry run, both messages of the first request."""
    notes: list[str] = field(default_factory=list)

    @property
    def warnings(self) -> list[str]:
        """All that the user should know beside the answers."""
        cut = (
            f"{self.cut:,} of {plural(self.charts, 'chart')} had to be cut to fit `max_chars=` or the model's context, "
            "and the model is told so."
        )
        failed = f"{plural(self.failures, 'chart')} got no answer. Run this again to ask about those alone."
        return [cut] * bool(self.cut) + [failed] * bool(self.failures) + self.notes

    def frame(self) -> DataFrame:
        """The answers, with the columns of assistant.parquet."""
        return late.pandas.DataFrame(map(asdict, self.answers), columns=[each.name for each in fields(ModelLabel)])


def preview(folder: PhenotypeFolder, charts: int, selection: Selection, settings: Settings) -> AssistSummary:
    """Count what would be sent. It connects nowhere and writes nothing."""
    task = task_of(folder.lexicon())
    summary = AssistSummary(folder.name, task.digest, notes=_cautions(settings))
    for chart in _chart_texts(folder, choose_for_model(folder, charts, selection, dry_run=True)):
        question = Question(folder, task, chart, settings)
        is_new = not question.cached()
        whole = f"{task.instructions}\n\n{question.prompt.message(task.condition)}"
        if not summary.prompt or (is_new and not summary.requests):
            summary.prompt = whole
        summary.charts += 1
        summary.cut += question.prompt.was_cut
        summary.requests += is_new
        summary.tokens += is_new * round(len(whole) / _CHARS_PER_TOKEN)
    if unread := folder.study.record().extract.lacking_in_charts:
        summary.notes.append(f"The extract's {' and '.join(unread)} are not read yet. A real run adds them to charts.")
    return summary


def assist(
    folder: PhenotypeFolder,
    charts: int,
    selection: Selection,
    settings: Settings,
    data: Data | None,
    progress: Callable[[str], None],
) -> AssistSummary:
    """Have the model read the chosen charts. If it is stopped, the answers so far are stored."""
    with folder.study.writing():
        task = task_of(folder.lexicon())
        summary = AssistSummary(folder.name, task.digest, notes=_cautions(settings))
        patients = choose_for_model(folder, charts, selection)
        summary.notes += complete_charts(folder.study, data, progress)
        summary.notes += _recheck(folder, summary.prompt_hash, progress)
        questions = (Question(folder, task, chart, settings) for chart in _chart_texts(folder, patients))
        outcomes: list[Outcome] = []

        def labelled(outcome: Outcome) -> ModelLabel:
            answer = outcome.answer
            return ModelLabel(
                outcome.patient_id,
                answer.label,
                answer.quotes,
                answer.reason,
                settings.model,
                prompt_hash=summary.prompt_hash,
                was_cut=outcome.was_cut,
                chosen_from=selection,
                time=outcome.time,
                chart_hash=outcome.chart_hash,
            )

        progress(f"Asking the model: 0 of {plural(len(patients), 'chart')}")
        try:
            with closing(ask_all(questions, settings)) as coming:
                for outcome in coming:
                    outcomes.append(outcome)
                    progress(f"Asking the model: {len(outcomes):,} of {plural(len(patients), 'chart')}")
        finally:
            if answered := [labelled(outcome) for outcome in outcomes if not outcome.failure]:
                store_model_labels(folder, answered)
        failed = [outcome for outcome in outcomes if outcome.failure]
        if not answered and (failure := failed[-1].failure) and not failure.is_too_long:
            raise stopped("No chart got an answer", failure)
        if failed:
            # A failure must not cost a chart the answer that another model gave.
            kept = {patient for patient, answer in model_labels(folder).items() if answer.label}
            store_model_labels(folder, [labelled(outcome) for outcome in failed if outcome.patient_id not in kept])
    summary.answers = sorted(map(labelled, outcomes), key=lambda answer: answer.patient_id)
    summary.charts, summary.failures = len(outcomes), len(failed)
    summary.requests = sum(not outcome.was_cached for outcome in outcomes)
    summary.cut = sum(outcome.was_cut for outcome in outcomes)
    return summary


def _chart_texts(folder: PhenotypeFolder, patients: Sequence[str]) -> Iterator[ChartText]:
    for start in range(0, len(patients), _CHARTS_AT_ONCE):
        yield from map(ChartText, read_charts(folder, patients[start : start + _CHARTS_AT_ONCE], readings=False))


def _recheck(folder: PhenotypeFolder, prompt_hash: str, progress: Callable[[str], None]) -> list[str]:
    """Of the answers from before the study changed, keep those whose chart and definition did not."""
    if not (outdated := outdated_model_labels(folder)):
        return []
    progress("Checking earlier answers against the study")
    same = []
    for chart in _chart_texts(folder, list(outdated)):
        forget_other_charts(folder, chart)
        answer = outdated[chart.patient_id]
        if (answer.chart_hash, answer.prompt_hash) == (chart.digest, prompt_hash):
            same.append(answer)
    store_model_labels(folder, same)
    dropped = len(outdated) - len(same)
    return [f"Dropped {plural(dropped, 'earlier answer')}, as the chart or the definition has changed."] * bool(dropped)


def _cautions(settings: Settings) -> list[str]:
    return [f"Charts travel to {settings.endpoint.url} unencrypted. Prefer https."] * settings.endpoint.is_exposed
