"""A criterion in a clinician's words, with its cut-offs."""

import re
from collections.abc import Iterable

from nlp_pheno.definitions import acuity
from nlp_pheno.definitions.criteria import Criterion
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.selections import Selection, ValueRange
from nlp_pheno.sources import SOURCES


def title_of(criterion: Criterion, lexicon: Lexicon, in_full: bool = False) -> str:
    """Its `title`, or else what it says. `in_full` passes over titles, which may leave out the details."""

    def as_part(part: Criterion) -> str:
        words = title_of(part, lexicon, in_full)
        return f"({words})" if re.search(r" (and|or) (?!more|less|older)", re.sub(r"\(.*\)", "", words)) else words

    if criterion.title and not in_full:
        return criterion.title
    if count := criterion.encounters or criterion.notes:
        encounters = "an encounter" if count == 1 else f"{count} or more encounters"
        return f"{encounters} with a note" if criterion.notes else encounters
    if criterion.younger_than:
        return f"younger than {criterion.younger_than:g}"
    if denied := criterion.not_:
        if denied.younger_than:
            return f"aged {denied.younger_than:g} or older"
        is_plain = denied.is_selection and (in_full or not denied.title) and not _conditions(denied, lexicon)
        words = title_of(denied, lexicon, in_full)
        return f"no {re.sub('^an? ', '', words)}" if is_plain else f"not ({words})"
    if len(criterion.parts) == 1:
        return title_of(criterion.parts[0], lexicon, in_full)
    if criterion.parts:
        return (" and " if criterion.all else ", or ").join(map(as_part, criterion.parts))
    return " ".join([selection_in_words(criterion, lexicon), *_conditions(criterion, lexicon)])


def _conditions(criterion: Criterion, lexicon: Lexicon) -> list[str]:
    words = []
    if other := criterion.same_encounter_as:
        words.append(f"at an encounter with {selection_in_words(other, lexicon)}")
    if near := criterion.near:
        words.append(_days_from(near.days, selection_in_words(near.of, lexicon)))
    if criterion.at_least > 1 or criterion.days_apart:
        words.append(f"{'on' if criterion.of == 'days' else 'at'} {max(criterion.at_least, 2)} or more {criterion.of}")
    if criterion.days_apart:
        words.append(f"at least {criterion.days_apart} days apart")
    if other := criterion.more_than:
        words.append(f"on more days than {selection_in_words(other, lexicon)}")
    if criterion.latest:
        words.append("still present when last recorded")
    if other := criterion.ended_by:
        words.append(f"and not followed by {selection_in_words(other, lexicon)}")
    return words


def selection_in_words(selection: Selection, lexicon: Lexicon) -> str:
    """As in "a billing code for gout" or "urate of 7 mg/dL or more in the notes"."""
    names = selection.concept or lexicon.defining
    words = [_either(finding_in_words(name, lexicon, selection.value) for name in names)]
    words[0] += category_in_words(selection)
    sources = [SOURCES[name] for name in selection.source]
    if sources and not any(source.is_written or source.only_for for source in sources):
        words.insert(0, f"{_either(source.singular for source in sources)} for")
    elif sources:
        words.append(f"in {_either('the notes' if source.is_written else source.plural for source in sources)}")
        words[-1] += " (exam findings)" * (selection.source == ["exam"])
    if selection.laterality:
        words.append(f"on the {selection.laterality}")
    if places := [*selection.system, *selection.section, *selection.specialty]:
        words.append(f"({', '.join(places)})")
    if selection.window:
        words.append(_days_from(selection.window, "the index date"))
    return " ".join(words)


def category_in_words(selection: Selection) -> str:
    """As in " (category 4 or 5)", to follow the concept. Empty if it asks for none."""
    return f" (category {_either(name.replace('_', ' ') for name in selection.category)})" if selection.category else ""


def finding_in_words(name: str, lexicon: Lexicon, values: ValueRange | None = None) -> str:
    """A concept's title. A measurement has the `values` that count, which by default are its abnormal ones."""
    title, measurement = lexicon.title_of(name), lexicon.measurements.get(name)
    if not measurement:
        return title
    ends, unit = values or measurement.abnormal, f" {measurement.unit or ''}".rstrip().replace(" %", "%")
    if values and values.at_least is not None and values.at_most is not None:
        return f"{title} from {values.at_least:g} to {values.at_most:g}{unit}"
    limits = ((ends.at_most, "less"), (ends.at_least, "more"))
    said = [f"of {end:g}{unit} or {side}" for end, side in limits if end is not None]
    if measurement.notation:
        limits = ((ends.at_most, acuity.BETTER), (ends.at_least, acuity.WORSE))
        said = [acuity.limit_in_words(end, side) for end, side in limits if end is not None]
    return f"{title} {', or '.join(said)}" if said else f"a result for {title}"


def _either(choices: Iterable[str]) -> str:
    *first, last = list(dict.fromkeys(choices)) or ["evidence"]
    return f"{', '.join(first)} or {last}" if first else last


def _days_from(days: list[int], what: str) -> str:
    first, last = days
    if first == -last:
        return f"within {last} days of {what}" if last else f"on the day of {what}"
    if last <= 0:
        return f"{-last} to {-first} days before {what}"
    return f"{first} to {last} days after {what}" if first >= 0 else f"from {-first} days before to {last} after {what}"
