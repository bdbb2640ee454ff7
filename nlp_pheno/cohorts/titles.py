"""A criterion in a clinician's words, with its cut-offs."""

import re
from collections.abc import Iterable, Iterator

from nlp_pheno.definitions import acuity
from nlp_pheno.definitions.criteria import Criterion
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.selections import Selection, Taking
from nlp_pheno.definitions.values import Change, Limits, ValueRange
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
    if criterion.taking:
        return _taking(criterion.taking, lexicon) + _eras(criterion.taking) * in_full
    if criterion.among:
        listed = "; ".join(title_of(part, lexicon, in_full) for part in criterion.among)
        return f"at least {criterion.at_least} of these {len(criterion.among)} ({listed})"
    if len(criterion.parts) == 1:
        return title_of(criterion.parts[0], lexicon, in_full)
    if criterion.parts:
        return (" and " if criterion.all else ", or ").join(map(as_part, criterion.parts))
    words = " ".join([selection_in_words(criterion.selection, lexicon), *_conditions(criterion, lexicon)])
    return words + "".join(_small_print(criterion, lexicon)) if in_full else words


def details_needed(criterion: Criterion, lexicon: Lexicon) -> Iterator[str]:
    """What else its limits, changes and eras may need, and a patient's record lack."""
    for _, each in criterion.selections():
        formulas = [lexicon.derived[name] for name in each.concept or lexicon.defining if name in lexicon.derived]
        ranges = list(filter(None, (each.value, each.value.female, each.value.male))) if each.value else []
        if len(ranges) > 1 or any({"female", "male"} & set(derived.names) for derived in formulas):
            yield "the patient's sex"
        if any(limits.times for limits in ranges):
            yield "an upper limit of normal"
        if isinstance(each, Criterion) and (each.change or each.none_between):
            yield "the order of a day's results"
        if isinstance(each, Taking):
            yield "a drug's end date"


def _small_print(criterion: Criterion, lexicon: Lexicon) -> Iterator[str]:
    """What someone would need to repeat it: formulas, upper limits of normal, and how eras are made."""
    for name in criterion.concept or lexicon.defining:
        if derived := lexicon.derived.get(name):
            units = [f"{each} in {unit}" for each in derived.inputs if (unit := lexicon.measurements[each].unit)]
            units += [f"{each} up to {days} days old" for each, days in derived.days_before.items()]
            title, used = lexicon.title_of(name), f", with {', '.join(units)}" * bool(units)
            yield f" (where not reported, {title} = {derived.text}{used})"
        values, measurement = criterion.value, lexicon.measurements.get(name)
        if values and measurement and any(each and each.times for each in (values, values.female, values.male)):
            usual = ""
            if limit := measurement.upper_limit_of_normal:
                usual = f", or else {limit.female:g}{_unit(name, lexicon)}"
                usual += f" in women and {limit.male:g} in men" * (limit.female != limit.male)
            yield f" (the result's own limit{usual})"
    if taking := criterion.while_taking:
        yield _eras(taking)


def _eras(taking: Taking) -> str:
    return f" (a record with no end lasts {taking.supply_days} days; an era spans gaps of up to {taking.gap_days})"


def _taking(taking: Taking, lexicon: Lexicon) -> str:
    drugs = selection_in_words(taking.model_copy(update={"window": None}), lexicon)
    words = [f"taking {drugs}" if taking.at_once == 1 else f"taking {taking.at_once} or more at once of {drugs}"]
    words += [f"for {taking.for_days} days or more"] * (taking.for_days > 1)
    return " ".join([*words, *([_days_from(taking.window, "the index date")] if taking.window else [])])


def _change(change: Change, verb: str, unit: str) -> str:
    days = "a day" if change.within_days == 1 else f"{change.within_days} days"
    if change.by:
        return f"that has {verb} by {change.by:g}{unit} or more within {days}"
    beyond = "more" if verb == "risen" else "less"
    return f"that has {verb} to {change.to_times:g} times an earlier one or {beyond} within {days}"


def _unit(name: str, lexicon: Lexicon) -> str:
    return f" {lexicon.measurements[name].unit or ''}".rstrip().replace(" %", "%")


def _limits(limits: Limits, unit: str) -> str:
    unit = " times the upper limit of normal" if limits.times else unit
    if limits.at_least is not None and limits.at_most is not None:
        return f"from {limits.at_least:g} to {limits.at_most:g}{unit}"
    forms = {"at_least": "of {} or more", "at_most": "of {} or less", "above": "above {}", "below": "below {}"}
    return " and ".join(forms[key].format(f"{end:g}{unit}") for key, end in limits.ends.items()) or "of any value"


def _conditions(criterion: Criterion, lexicon: Lexicon) -> list[str]:
    words = []
    if change := criterion.change:
        units = {_unit(name, lexicon) for name in criterion.concept or lexicon.defining}
        words.append(_change(change, "risen" if criterion.rise else "fallen", units.pop() if len(units) == 1 else ""))
    if taking := criterion.while_taking:
        words.append(f"while {_taking(taking, lexicon)}")
    if other := criterion.same_encounter_as:
        words.append(f"at an encounter with {selection_in_words(other, lexicon)}")
    if near := criterion.near:
        words.append(_days_from(near.days, selection_in_words(near.of, lexicon)))
    if criterion.at_least > 1 or criterion.days_apart:
        words.append(f"{'on' if criterion.of == 'days' else 'at'} {max(criterion.at_least, 2)} or more {criterion.of}")
    if criterion.days_apart:
        words.append(f"at least {criterion.days_apart} days apart")
    if other := criterion.none_between:
        words.append(f"with no {re.sub('^an? ', '', selection_in_words(other, lexicon))} between")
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
    ends, unit = values or measurement.abnormal, _unit(name, lexicon)
    if values and values.female and values.male:
        return f"{title} {_limits(values.female, unit)} in women and {_limits(values.male, unit)} in men"
    if values and (values.times or len(values.ends) > 1 or values.ends.keys() & {"above", "below"}):
        return f"{title} {_limits(values, unit)}"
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
