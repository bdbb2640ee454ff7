"""What the report says of any language model that read charts."""

import math
from collections.abc import Iterator

from nlp_pheno.reports.masking.counts import FEWEST, MASKED, is_small, masked
from nlp_pheno.reports.masking.estimates import decimal_interval
from nlp_pheno.reports.study_facts import StudyFacts
from nlp_pheno.reports.wording import listed
from nlp_pheno.validation.results import Agreement, ModelLabelsUsed


def answers_in_training(used: ModelLabelsUsed) -> str:
    """A sentence on the answers that a model learnt from."""
    readers = listed([_reader(*reader) for reader in used.readers])
    return f"The fit used {masked(used.answers).of('model-labelled chart')} from {readers}, allowing for their errors."


def agreement_in_words(facts: StudyFacts) -> Iterator[str]:
    """Sentences on each model that had answers when the cohort was validated, or has now."""
    judged = facts.validation.model_agreement if facts.validation else []
    for reader in judged:
        yield f"Charts were model-labelled by {_reader(reader.model, reader.prompt_hash)}."
        # One figure only: the difference between two could be a small count.
        own = reader.on_validation_charts
        both, charts = (own, "validation charts") if own and own.charts >= FEWEST else (reader.agreement, "charts")
        if both and both.charts >= FEWEST:
            yield f"On {both.charts:,} {charts} that both read, unweighted agreement with people was {_shown(both)}."
        else:
            yield "Too few were also labelled by people to give their agreement."
    for model, prompt_hash in facts.language_models:
        if (model, prompt_hash) not in [(reader.model, reader.prompt_hash) for reader in judged]:
            reader_words = _reader(model, prompt_hash)
            yield f"Charts were model-labelled by {reader_words}, whose agreement with people has not been measured."


def _shown(both: Agreement) -> str:
    """The share that agreed, or a bound on it where it would give a small count back."""
    is_high, is_low = is_small(both.charts - both.agreed), is_small(both.agreed)
    few = 100 * (FEWEST - 1) / both.charts
    if is_high and is_low:
        return MASKED
    if is_high or is_low:
        return f"at least {math.floor(100 - few)}%" if is_high else f"at most {math.ceil(few)}%"
    kappa = "" if both.kappa.value is None else f", with a Cohen's kappa of {decimal_interval(both.kappa)}"
    return f"{both.agreed / both.charts:.0%}{kappa}"


def _reader(model: str, prompt_hash: str) -> str:
    return f"the language model {model} (prompt hash {prompt_hash})"
