"""The study report: its sections in order, and the page that holds them."""

from collections.abc import Iterator
from itertools import groupby

from markupsafe import Markup

from nlp_pheno.reports.charts import Painter, inline
from nlp_pheno.reports.document import Report
from nlp_pheno.reports.masking.counts import MASKED
from nlp_pheno.reports.masking.estimates import MEASURE_TITLES, in_prose, shown_measures
from nlp_pheno.reports.masking.patient_counts import PatientCounts
from nlp_pheno.reports.pages import render
from nlp_pheno.reports.sections.codes import codes_section
from nlp_pheno.reports.sections.mentions import mention_section
from nlp_pheno.reports.sections.methods import limits, methods
from nlp_pheno.reports.sections.model import model_section
from nlp_pheno.reports.sections.patients import patients_section, score_distribution, sources_section
from nlp_pheno.reports.sections.validation import validation_section
from nlp_pheno.reports.study_facts import StudyFacts
from nlp_pheno.reports.wording import LABELS_CHANGED, sentence_case


def study_report(facts: StudyFacts) -> Report:
    counts, painter = PatientCounts(facts), Painter(facts.synthetic)
    return Report(
        title=sentence_case(facts.title),
        synthetic=facts.synthetic,
        model=facts.scorer.title + (f" ({facts.model.id})" if facts.predicts else ""),
        headlines=list(_headlines(facts, counts)),
        cautions=list(_cautions(facts)),
        sections=[
            patients_section(facts, counts),
            sources_section(facts, counts, painter),
            mention_section(facts),
            model_section(facts, score_distribution(facts, counts, painter), painter),
            validation_section(facts, painter),
            *codes_section(facts),
        ],
        methods=methods(facts, counts),
        limits=list(limits(facts)),
    )


def report_html(report: Report, back: str = "") -> str:
    return render(
        "report.html",
        back=back,
        report=report,
        by_kind=lambda blocks: [(kind, list(run)) for kind, run in groupby(blocks, lambda block: type(block).__name__)],
        inline=lambda chart: Markup(inline(chart.svg, chart.name)),
        masked=MASKED,
    )


def _headlines(facts: StudyFacts, counts: PatientCounts) -> Iterator[tuple[str, str]]:
    """The answers: how many cases, how accurate, and how many the codes missed."""
    ends, cohort = {step.step: count for step, count in counts.steps}, facts.lexicon.cohort
    among = f"among {counts.eligible.of('eligible patient' if counts.ineligible else 'patient')}"
    if not facts.predicts:
        yield str(counts.evidence), f"with evidence, {among}"
    elif cohort.cases:
        yield str(ends["Cases"]), f"cases, {among}"
    else:
        yield str(counts.predicted), f"predicted cases, {among}"
    if facts.predicts and cohort.controls:
        yield str(ends["Controls"]), "controls"
    if facts.predicts and facts.validation:
        shown = shown_measures(facts.validation.accuracy)
        for measure in ("ppv", "sensitivity"):
            value, interval = in_prose(shown[measure])
            if value:
                yield value, sentence_case(MEASURE_TITLES[measure]) + (interval and f" ({interval})")
    elif facts.predicts:
        yield "Not known", "accuracy, until charts are reviewed"
    if "billing" in facts.sources and "billing" in facts.lexicon.sought_sources:
        missed, who = (counts.predicted_uncoded, "cases") if facts.predicts else (counts.uncoded, "patients")
        yield str(missed), f"of these {who} have no billing code"


def _cautions(facts: StudyFacts) -> Iterator[str]:
    if facts.model.stale:
        yield (
            f"The stored model ({facts.model.id}) is stale: {facts.model.stale}. "
            "Until it is trained again patients are only ranked, and this report describes that ranking."
        )
    if facts.is_extract_in_doubt:
        yield "Much of a table was left out, or the tables share few patients. The summary of the run says which."
    if facts.model.fallback_reason:
        yield f"No model was fitted, so {facts.scorer.title} decides. {facts.model.fallback_reason}"
    if not facts.validation and facts.predicts:
        yield "This model is unvalidated: no chart review in this study has judged these scores."
    elif not facts.validation:
        yield "Patients are only ranked by their evidence. The ranking is unvalidated, and predicts no cases."
    elif facts.labels_changed:
        yield LABELS_CHANGED
