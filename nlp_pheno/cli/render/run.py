"""The summary with which a run ends."""

from collections.abc import Iterator, Mapping

from nlp_pheno.cli.render.console import say
from nlp_pheno.cli.render.overview import print_overview
from nlp_pheno.cli.render.reading import print_reading
from nlp_pheno.cli.render.scores import print_label_import, print_scoring
from nlp_pheno.study.folder import Limits, Tally
from nlp_pheno.study.running.run import RunSummary

_MOST_IN_FULL = 3


def print_run(summary: RunSummary, details: bool = False) -> None:
    record = summary.record
    if record.synthetic:
        say("This extract is synthetic, and so is every figure below.", "yellow")
    print_reading(record.extract)
    if "labels" in record.extract.tables:
        print_label_import(summary.labels)
    if summary.earlier_limits:
        say(f"Limits: {_limits(record.limits)}. The last run had: {_limits(summary.earlier_limits)}.", "yellow")
    elif record.limits != Limits():
        say(f"Limits: {_limits(record.limits)}.")
    if record.options.mapping:
        say(f"Mapping: {record.options.mapping}")
    for note in summary.notes:
        say(note, "yellow")
    if details or len(summary.scoring) <= _MOST_IN_FULL:
        _print_each(summary)
    else:
        print_overview(summary)
    for warning in record.extract.warnings:
        say(f"\nWarning: {warning}", "bold red")


def _print_each(summary: RunSummary) -> None:
    for name, scoring in summary.scoring.items():
        tally = summary.record.phenotypes[name].tally
        among = f"{tally.patients - sum(tally.ineligible.values()):,}{' eligible' * bool(tally.ineligible)}"
        say(f"\n{name}: {tally.with_evidence:,} of {among} patients have evidence", "bold")
        for line in _tally_lines(tally):
            say(f"  {line}")
        print_scoring(scoring)
        say(f"Report: {scoring.study / name / 'report.html'}")


def _limits(limits: Limits) -> str:
    parts = [
        f"from {limits.start}" if limits.start else None,
        f"until {limits.until}" if limits.until else None,
        None if limits.minimum_age is None else f"age {limits.minimum_age:g} or more",
    ]
    return ", ".join(filter(None, parts)) or "none"


def _tally_lines(tally: Tally) -> Iterator[str]:
    sources = (
        f"{name.replace('_', ' ')} {'not available' if n is None else f'{n:,}'}" for name, n in tally.by_source.items()
    )
    yield f"By source: {', '.join(sources)}"
    if tally.without_code is None:
        yield "The extract or the lexicon has no billing codes, so what codes alone would miss is not known."
    elif tally.with_evidence:
        share = tally.without_code / tally.with_evidence
        yield f"Billing codes alone would have missed {tally.without_code:,} of them ({share:.0%})."
    for title, counts in (("Mentions", tally.mentions), ("Left out", tally.left_out)):
        if counts:
            yield f"{title}: {_listed(counts)}"
    if tally.names:
        yield "Lab and drug names, with their rows. names.parquet has all:"
        yield from (
            f"  {kind}: {', '.join(f'{name} {rows:,}' for name, rows in own.items())}"
            for kind, own in tally.names.items()
        )
    if "mentions in templates" in tally.left_out:
        yield "Templates are no evidence. templates.parquet has all; to count one, add `templates: {count: [WORDS]}`."
        yield from (f'  {patients:,} patients: "{wording}"' for wording, patients in tally.templates.items())
    if tally.ineligible:
        reasons = (f"{count:,} ({reason})" for reason, count in tally.ineligible.items())
        yield f"Cannot be in the cohort: {', '.join(reasons)}"


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.items())
