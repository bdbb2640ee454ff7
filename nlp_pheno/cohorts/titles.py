"""A criterion in words, for one that has no `title`."""

from nlp_pheno.definitions.criteria import Criterion
from nlp_pheno.definitions.selections import Selection
from nlp_pheno.sources import SOURCES


def title_of(criterion: Criterion) -> str:
    if criterion.title:
        return criterion.title
    if criterion.encounters:
        return "an encounter" if criterion.encounters == 1 else f"{criterion.encounters} or more encounters"
    if criterion.younger_than:
        return f"younger than {criterion.younger_than:g}"
    if criterion.not_:
        return f"not {_as_part(criterion.not_)}"
    if len(criterion.parts) == 1:
        return title_of(criterion.parts[0])
    if criterion.parts:
        return (" and " if criterion.all else " or ").join(map(_as_part, criterion.parts))
    words = [selection_in_words(criterion)]
    if criterion.same_encounter_as:
        words.append(f"at an encounter with {selection_in_words(criterion.same_encounter_as)}")
    if near := criterion.near:
        words.append(_days_from(near.days, selection_in_words(near.of)))
    if criterion.at_least > 1:
        words.append(f"on {criterion.at_least} or more days")
    if criterion.days_apart:
        words.append(f"at least {criterion.days_apart} days apart")
    if criterion.more_than:
        words.append(f"on more days than {selection_in_words(criterion.more_than)}")
    if criterion.latest:
        words.append("present at the latest word")
    return " ".join(words)


def _as_part(criterion: Criterion) -> str:
    is_compound = not criterion.title and (len(criterion.parts) > 1 or len(criterion.concept) > 1)
    return f"({title_of(criterion)})" if is_compound else title_of(criterion)


def selection_in_words(selection: Selection) -> str:
    words = [" or ".join(selection.concept).replace("_", " ") or "evidence"]
    if selection.value:
        ends = (("at least", selection.value.at_least), ("at most", selection.value.at_most))
        limits = " and ".join(f"{name} {end:g}" for name, end in ends if end is not None)
        words.append(f"of {limits}" if limits else "measured")
    if selection.laterality:
        words.append(f"on the {selection.laterality}")
    if selection.source:
        words.append(f"in {' or '.join(SOURCES[name].plural for name in selection.source)}")
    if places := [*selection.system, *selection.section, *selection.specialty]:
        words.append(f"({', '.join(places)})")
    if selection.window:
        words.append(_days_from(selection.window, "the index date"))
    return " ".join(words)


def _days_from(days: list[int], what: str) -> str:
    first, last = days
    if first == -last:
        return f"within {last} days of {what}" if last else f"on the day of {what}"
    if last <= 0:
        return f"{-last} to {-first} days before {what}"
    return f"{first} to {last} days after {what}" if first >= 0 else f"from {-first} days before to {last} after {what}"
