"""The methods and their limits in words, from what was really run."""

from collections.abc import Iterator

from nlp_pheno.cohorts.titles import title_of
from nlp_pheno.reports.masking.counts import FEWEST, MASKED, Count, mask_numbers, masked, whole_and_parts
from nlp_pheno.reports.masking.estimates import MEASURE_TITLES, RANGE_MARK, in_prose, shown_measures
from nlp_pheno.reports.masking.patient_counts import PatientCounts
from nlp_pheno.reports.review_modes import BLIND, mode_in_words
from nlp_pheno.reports.sections.language_models import agreement_in_words, answers_in_training
from nlp_pheno.reports.study_facts import StudyFacts
from nlp_pheno.reports.wording import listed, sentence_case
from nlp_pheno.sources import SOURCES
from nlp_pheno.validation.results import Measure

_QUOTED: list[Measure] = ["sensitivity", "specificity", "ppv"]


def methods(facts: StudyFacts, counts: PatientCounts) -> list[str]:
    """The paragraphs of the report's methods: data, cohort, validation and software."""
    libraries = listed([f"{name} {version}" for name, version in facts.versions.items() if name != "nlp-pheno"])
    return [
        " ".join(_data(facts, counts)),
        " ".join([*_cohort(facts), f"The cohort has {counts.cases.of('case')}."]),
        " ".join([validation_in_words(facts), *_accuracy(facts), *agreement_in_words(facts)]),
        f"The study was run with nlp-pheno {facts.versions['nlp-pheno']}; this report was written where {libraries} "
        f"were installed. Counts from one to ten are {MASKED}, with any others that would give them back.",
    ]


def _data(facts: StudyFacts, counts: PatientCounts) -> Iterator[str]:
    if facts.synthetic:
        yield "All patients in this study are synthetic."
    dates = [f"{word} {day}" for word, day in (("from", facts.start), ("until", facts.until)) if day]
    records = " ".join([f"the records of {counts.everyone.of('patient')}", *dates])
    sources = listed([SOURCES[source].plural for source in facts.sources if source in facts.lexicon.sought_sources])
    yield f"We sought evidence of the condition ({facts.title}) in {records}{f', using {sources}' if sources else ''}."
    yield f"Terms and codes came from the lexicon “{facts.lexicon.name}” (version {facts.lexicon_hash[:10]})."
    if counts.ineligible:
        yield f"We left out patients for these reasons: {'; '.join(counts.ineligible)}."
    if "text" in facts.sources:
        yield (
            "Terms were matched in the notes with allowance for misspelling, and each mention was classed by rules "
            "(medspaCy's Sectionizer and ConText) as affirmed, negated, uncertain, hypothetical, about a relative or "
            "of another sense. Only affirmed mentions counted, and a sentence copied from an earlier note "
            f"{'counted again' if facts.lexicon.copied_text == 'counts' else 'did not'}."
        )
    yield f"There was evidence for {counts.evidence.of('eligible patient')}."


def _cohort(facts: StudyFacts) -> Iterator[str]:
    cohort = facts.lexicon.cohort
    roles = {"Patients were excluded for": cohort.exclude, "A case had": cohort.cases, "A control had": cohort.controls}
    for lead, criterion in roles.items():
        if criterion:
            yield f"{lead} the following: {title_of(criterion, facts.lexicon, in_full=True)}."
    if facts.has_side_model or not cohort.cases:
        yield model_in_words(facts)


def model_in_words(facts: StudyFacts) -> str:
    """A paragraph on how the model was fitted, calibrated and used."""
    model, scorer = facts.model, facts.scorer
    sentences = [scorer.method, f"The model's id is {model.id}."]
    if not scorer.threshold:
        return " ".join(sentences)
    if model.origin == "imported":
        sentences.append("It was fitted in another study, and applied here unchanged.")
    elif facts.training and facts.training.cases:
        charts, (cases, _) = whole_and_parts([facts.training.cases, facts.training.noncases])
        among = "" if cases.value is None else f", of which {cases} were cases"
        sentences.append(f"{scorer.labels_use} on {charts.of('labelled chart')}{among}.")
        sentences += [_modes_in_words(dict.fromkeys(facts.training_modes))] if facts.training_modes else []
    if model.origin != "imported" and facts.training and facts.training.model_labels:
        sentences.append(answers_in_training(facts.training.model_labels))
    origin = mask_numbers(model.threshold_origin or "")
    use = "The scores did not decide who is a case." if facts.has_side_model else f"{scorer.threshold} ({origin})."
    return " ".join([*sentences, mask_numbers(model.calibration), use])


def _modes_in_words(modes: dict[str, Count | None]) -> str:
    words = {mode: mode_in_words(mode) for mode in sorted(modes)}
    if len(words) == 1:
        return f"The labels were {next(iter(words.values()))}."
    parts = [f"{count if (count := modes[mode]) and count.value else 'some'} were {how}" for mode, how in words.items()]
    return f"Of the labels, {'; '.join(parts)}."


def validation_in_words(facts: StudyFacts) -> str:
    """A paragraph on how the cohort was validated, or that it was not."""
    found = facts.validation
    if found is None:
        return "This cohort has not been validated by chart review in this study, so its accuracy is not known."
    modes = dict(zip(found.review_modes, whole_and_parts(list(found.review_modes.values()))[1], strict=True))
    return (
        f"{sentence_case(found.judged)} was judged on {masked(found.charts).of('reviewed chart')} that had no "
        f"part in training. {_modes_in_words({**modes})} {found.design.replace('`sample`', 'the software')} "
        f"A label of “possible” counted as a {found.possible}."
    )


def _accuracy(facts: StudyFacts) -> Iterator[str]:
    if not facts.validation or facts.validation.charts < FEWEST:
        return
    shown = shown_measures(facts.validation.accuracy)
    quoted = []
    for measure in _QUOTED:
        value, interval = in_prose(shown[measure])
        quoted += [f"{MEASURE_TITLES[measure]} was {value}{interval and f' ({interval})'}"] if value else []
    if quoted:
        yield f"{sentence_case(listed(quoted))}."
    if any(cell.endswith(RANGE_MARK) for cell in shown.values()):
        yield "These are given as ranges, since the estimates would give a small count back."


def limits(facts: StudyFacts) -> Iterator[str]:
    """The sentences of the report's limitations."""
    if facts.synthetic:
        yield "The patients are synthetic, so no figure here says anything about real ones."
    if absent := [SOURCES[source].plural for source in facts.lexicon.sought_sources if source not in facts.sources]:
        yield f"The study lacked {listed(absent)}, so it may miss cases that are recorded only there."
    if "text" in facts.sources:
        yield "Rules read the notes. They miss wordings that the lexicon lacks, and misread some sentences."
    yield "A patient whose condition was never recorded, or recorded elsewhere, cannot be found."
    if facts.has_probabilities and not facts.model.calibrated:
        yield "The probabilities are not calibrated to these patients."
    if facts.scorer.limit and not facts.has_side_model:
        yield facts.scorer.limit
    if facts.validation is None:
        yield "The cohort is unvalidated."
        return
    yield "The reference is a review of the same records, and the estimates hold for this population alone."
    if set(facts.validation.review_modes) != {BLIND}:
        yield "Not every validation label is known to have been made blind, so accuracy may be overstated."
    if facts.labels_changed:
        yield "Labels have changed since the validation."
