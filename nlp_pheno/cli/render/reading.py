"""The part of a run's summary that says what was read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from textwrap import fill

from rich.console import Console

from nlp_pheno.cli.flags import with_flags
from nlp_pheno.cli.render.console import say
from nlp_pheno.readers.extract import Extract, SourceReading

_MOST_NAMES = 8
_MOST_FILES = 30
_Line = tuple[str, str]
"""Text and its style."""


def print_reading(extract: Extract) -> None:
    width = Console().width
    for line, style in _lines(extract):
        hanging = " " * (len(line) - len(line.lstrip(" ")) + 2)
        say(
            fill(with_flags(line), width, subsequent_indent=hanging, break_long_words=False, break_on_hyphens=False),
            style,
        )


def _lines(extract: Extract) -> Iterator[_Line]:
    totals = ", ".join(f"{count:,} {table}" for table, count in extract.rows.items())
    yield f"Read {totals} ({extract.layout} layout)", "bold"
    alike = defaultdict(list)
    for source in extract.sources:
        # A FHIR file of diagnoses is also searched for problems.
        if source.rows or source.skipped or sum(other.name == source.name for other in extract.sources) == 1:
            alike[repr([(use.table, use.columns) for use in source.uses])].append(source)
    for sources in alike.values():
        yield from _source_lines(sources)
    if extract.duplicates:
        yield (
            f"  Duplicates, counted once: {', '.join(f'{n:,} {table}' for table, n in extract.duplicates.items())}",
            "",
        )
    for table, reasons in extract.set_aside.items():
        for reason, count in reasons.items():
            yield f"  Set aside: {count:,} {'code' if count == 1 else 'codes'} in {table}: {reason}", "yellow"
    for table, notices in extract.notices.items():
        for notice, count in notices.items():
            yield f"  In {table}: {count:,} {notice}", "yellow"
    unused = defaultdict(list)
    for name, reason in extract.unused.items():
        unused[reason].append(name)
    for reason, names in unused.items():
        yield f"  Not used ({reason}): {_some(names, _MOST_FILES)}", "yellow"


def _source_lines(sources: list[SourceReading]) -> Iterator[_Line]:
    """For the files of one table that were all read in the same way."""
    first = sources[0]
    formats = "; ".join(sorted({source.format for source in sources}))
    yield f"  {_some([source.name for source in sources], 3)}: {sum(s.rows for s in sources):,} rows ({formats})", ""
    for number, use in enumerate(first.uses):
        taken = (
            field if names == [field] else f"{_some(names, 3, '+')} as {field}" for field, names in use.columns.items()
        )
        yield f"    {use.table.replace('_', ' ')}: {', '.join(taken)}", "dim"
        if skipped := _total([source.uses[number].skipped for source in sources]):
            yield f"    skipped for {use.table}: {_reasons(skipped)}", "yellow"
    # In a standard layout, nothing that is needed hides in the other columns.
    if first.unused_columns and first.layout not in ("OMOP", "MIMIC"):
        yield f"    columns not used: {_some(first.unused_columns, _MOST_NAMES)}", "dim"
    if skipped := _total([source.skipped for source in sources]):
        yield f"    skipped: {_reasons(skipped)}", "yellow"
    for notice, count in _total([source.notices for source in sources]).items():
        yield f"    {count:,} {notice}", "yellow"


def _total(counts: list[dict[str, int]]) -> Counter[str]:
    return sum(map(Counter, counts), Counter())


def _reasons(skipped: Counter[str]) -> str:
    return ", ".join(f"{count:,} ({reason})" for reason, count in skipped.items())


def _some(names: Sequence[str], most: int, between: str = ", ") -> str:
    if len(names) <= most:
        return between.join(names)
    return f"{between.join(names[: most - 1])} and {len(names) - most + 1:,} more"
