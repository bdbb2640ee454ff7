"""The methods and their limits in words, from what was really run."""

from collections.abc import Iterator

from nlp_pheno.definitions.features import HAS_EVIDENCE
from nlp_pheno.models.stored import CodeWeights, Linear, Rule, Votes
from nlp_pheno.reports.masking.counts import FEWEST, MASKED, Count, alone, mask_numbers, whole_and_parts
from nlp_pheno.reports.masking.estimates import RANGE_MARK, in_prose, shown_measures
from nlp_pheno.reports.masking.patient_counts import PatientCounts
from nlp_pheno.reports.study_facts import StudyFacts
from nlp_pheno.reports.wording import listed, minus, sentence_case
from nlp_pheno.validation.results import Measure

_SOURCES = {
    "billing": "billing codes",
    "problem_list": "problem lists",
    "procedure": "procedure codes",
    "exam": "exam findings",
    "text": "the text of notes",
}
_BLIND = "readings hidden"
_MODES = {
    _BLIND: "made in blind review, with both the score and the software's readings hidden",
    "readings shown": "made in assisted review, with the score hidden and the software's readings shown",
    "readings hidden, score seen earlier": "made with the software's readings hidden, after the score had been seen",
    "readings shown, score seen earlier": "made with the software's readings shown, after the score had been seen",
    "imported": "imported, with no record of the mode of review",
}
_QUOTED: dict[Measure, str] = {"sensitivity": "sensitivity", "specificity": "specificity", "ppv": "PPV"}


def methods(facts: StudyFacts, counts: PatientCounts) -> list[str]:
    """Paragraphs."""
    result = f" The model predicted {counts.predicted.of('patient')} to be cases." if facts.predicts else ""
    libraries = listed([f"{name} {version}" for name, version in facts.versions.items() if name != "nlp-pheno"])
    return [
        " ".join(_data(facts, counts)),
        model_in_words(facts) + result,
        " ".join([validation_in_words(facts), *_accuracy(facts)]),
        f"The study was run with nlp-pheno {facts.versions['nlp-pheno']}; this report was written where {libraries} "
        f"were installed. Counts from one to ten are {MASKED}, with any others that would give them back.",
    ]


def _data(facts: StudyFacts, counts: PatientCounts) -> Iterator[str]:
    if facts.synthetic:
        yield "All patients in this study are synthetic."
    dates = [f"{word} {day}" for word, day in (("from", facts.start), ("until", facts.until)) if day]
    records = " ".join([f"the records of {counts.everyone.of('patient')}", *dates])
    sources = listed([_SOURCES[source] for source in facts.sources if source in facts.sought])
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


def model_in_words(facts: StudyFacts) -> str:
    model, parameters = facts.model, facts.model.parameters
    if not facts.predicts:
        return (
            "Patients were ranked by the sum, over the sources, of ln(1 + encounters with evidence). "
            "The ranking gives no probabilities, and predicts nobody to be a case."
        )
    if isinstance(parameters, Rule):
        return f"Cases were defined by a rule ({model.id}): {parameters.words}."
    sentences = [f"Patients were scored by {_method(facts)}.", f"The model's id is {model.id}."]
    if model.origin == "imported":
        sentences.append("It was fitted in another study, and applied here unchanged.")
    elif facts.training and facts.training.cases:
        charts, (cases, _) = whole_and_parts([facts.training.cases, facts.training.noncases])
        among = "" if cases.value is None else f", of which {cases} were cases"
        purpose = "Its threshold was chosen" if isinstance(parameters, CodeWeights) else "It was trained"
        sentences.append(f"{purpose} on {charts.of('labelled chart')}{among}.")
        sentences += [_modes_in_words(dict.fromkeys(facts.training_modes))] if facts.training_modes else []
    sentences.append(mask_numbers(model.calibration))
    origin = mask_numbers(model.threshold_origin or "")
    if model.threshold is not None:
        level = "A probability of {}" if model.gives_probabilities else "A score of {} bits"
        sentences.append(f"{level.format(minus(f'{model.threshold:g}'))} or more made a predicted case ({origin}).")
    elif isinstance(parameters, CodeWeights):
        by_site = parameters.sites and facts.training
        level = "Each site had its own threshold" if by_site else f"The threshold was {parameters.pooled.threshold:.2f}"
        sentences.append(f"{level} ({origin}).")
    return " ".join(sentences)


def _method(facts: StudyFacts) -> str:
    parameters = facts.model.parameters
    if isinstance(parameters, Votes):
        return (
            f"PheNorm, which needs no labels: it fits mixtures of two normal distributions to the counts of "
            f"{listed(list(parameters.surrogates))} among patients with evidence, allowing for how often each is seen"
        )
    if isinstance(parameters, CodeWeights):
        extras = {
            "shrinkage towards zero": parameters.shrinkage,
            "weights for absent codes": parameters.disagreement,
            "terms for repeated codes": parameters.terms.repeats,
            "terms for pairs of codes": parameters.terms.pairs,
            "terms for other evidence": parameters.terms.findings,
            "a separate fit for each site": parameters.sites and facts.training,
        }
        used = listed([words for words, is_used in extras.items() if is_used])
        return (
            "the sum of Fellegi-Sunter weights over their distinct diagnosis codes. A code's weight is log2 of its "
            f"rate among seed patients, who have a code for the condition, over its rate among the rest"
            f"{f', with {used}' if used else ''}"
        )
    pool = " Only patients with a related code were scored" * (isinstance(parameters, Linear) and parameters.pool_only)
    if facts.model.name == "bic-lasso":
        return (
            "logistic regression, whose variables were chosen by the Bayesian information criterion along a LASSO "
            f"path and then refitted without the penalty{pool and f'.{pool}'}"
        )
    lasso = "logistic regression with a LASSO penalty, which was chosen by cross-validation"
    if HAS_EVIDENCE in facts.model.definitions:
        return f"{lasso}. Its intercepts for patients with and without evidence were then set by the charts' weights"
    return lasso


def _modes_in_words(modes: dict[str, Count | None]) -> str:
    words = {mode: _MODES.get(mode, "made in another mode of review") for mode in sorted(modes)}
    if len(words) == 1:
        return f"The labels were {next(iter(words.values()))}."
    parts = [f"{count if (count := modes[mode]) and count.value else 'some'} were {how}" for mode, how in words.items()]
    return f"Of the labels, {'; '.join(parts)}."


def validation_in_words(facts: StudyFacts) -> str:
    found = facts.validation
    if found is None:
        return "These scores have not been validated by chart review in this study, so their accuracy is not known."
    modes = dict(zip(found.review_modes, whole_and_parts(list(found.review_modes.values()))[1], strict=True))
    threshold = "" if found.threshold is None else f", at the threshold {found.threshold:g},"
    return (
        f"The model {found.model_id}{threshold} was judged on {alone(found.charts).of('reviewed chart')} that had no "
        f"part in its training. {_modes_in_words({**modes})} {found.design.replace('`sample`', 'the software')} "
        f"A label of “possible” counted as a {found.possible}."
    )


def _accuracy(facts: StudyFacts) -> Iterator[str]:
    if not facts.validation or not facts.predicts or facts.validation.charts < FEWEST:
        return
    shown = shown_measures(facts.validation.accuracy)
    quoted = []
    for measure, name in _QUOTED.items():
        value, interval = in_prose(shown[measure])
        quoted += [f"{name} was {value}{interval and f' ({interval})'}"] if value else []
    if quoted:
        yield f"{sentence_case(listed(quoted))}."
    if any(cell.endswith(RANGE_MARK) for cell in shown.values()):
        yield "These are given as ranges, since the estimates would give a small count back."


def limits(facts: StudyFacts) -> Iterator[str]:
    if facts.synthetic:
        yield "The patients are synthetic, so no figure here says anything about real ones."
    if absent := [_SOURCES[source] for source in facts.sought if source not in facts.sources]:
        yield f"The study lacked {listed(absent)}, so it may miss cases that are recorded only there."
    if "text" in facts.sources:
        yield "Rules read the notes. They miss wordings that the lexicon lacks, and misread some sentences."
    yield "A patient whose condition was never recorded, or recorded elsewhere, cannot be found."
    if facts.has_probabilities and not facts.model.calibrated:
        yield "The probabilities are not calibrated to these patients."
    if facts.scorer == "bic-lasso":
        yield "The model scores only patients with a related code, so it finds no case who has none."
    if facts.scorer == "fellegi-sunter":
        yield "The weights are learnt from who has a seed code, so they inherit the errors of that coding."
    if facts.validation is None:
        yield "The scores are unvalidated."
        return
    yield "The reference is a review of the same records, and the estimates hold for this population alone."
    if set(facts.validation.review_modes) != {_BLIND}:
        yield "Not every validation label is known to have been made blind, so accuracy may be overstated."
    if facts.labels_changed:
        yield "Labels have changed since the validation."
