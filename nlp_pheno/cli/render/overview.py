"""The summary of a run with many phenotypes: a row for each, and then every warning once."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from nlp_pheno.cli.render.console import say
from nlp_pheno.study.folder import Tally
from nlp_pheno.study.modelling.model_files import ScoringSummary
from nlp_pheno.study.running.run import RunSummary

_COLUMNS = ["phenotype", "evidence", "cases", "controls", "excluded", "undecided", "decided by"]


def print_overview(summary: RunSummary) -> None:
    tallies = {name: summary.record.phenotypes[name].tally for name in summary.scoring}
    # For each remark, the phenotypes that it is about, with any count of their own.
    about: dict[str, dict[str, int | None]] = defaultdict(dict)
    for name, scoring in summary.scoring.items():
        for remark, count in _remarks(scoring, tallies[name]):
            about[remark][name] = count
    rows = [_row(name, scoring, tallies[name]) for name, scoring in summary.scoring.items()]
    first = next(iter(summary.scoring.values()))
    say(f"\n{len(rows)} phenotypes in {first.patients:,} patients", "bold")
    # Laid out here, since a table that is fitted to 80 columns would break a long name over two rows.
    widths = [max(map(len, column)) for column in zip(_COLUMNS, *rows, strict=True)]
    for name, *figures, model in (_COLUMNS, *rows):
        say("  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:]), model]))
    say("")
    for remark, counts in about.items():
        say(f"{remark} [{_whose(counts, tallies)}]", "yellow")
    say(f"\nEach has its cohort.parquet and report.html in {first.study / 'PHENOTYPE'}.")
    say("For each one's sources, threshold and next step, run the same command with --details.")


def _row(name: str, scoring: ScoringSummary, tally: Tally) -> list[str]:
    groups = (scoring.groups.get(group, 0) for group in ("case", "control", "excluded"))
    counts = (tally.with_evidence, *groups, sum(scoring.undecided.values()))
    return [name, *(f"{count:,}" for count in counts), "definition" if scoring.is_defined else scoring.model]


def _remarks(scoring: ScoringSummary, tally: Tally) -> Iterator[tuple[str, int | None]]:
    """All that bears on whether a cohort is right."""
    if not scoring.is_defined:
        yield scoring.calibration, None
        if scoring.kept:
            yield "The model is kept as it is: only `nlp-pheno train` makes it learn from new labels.", None
    yield from ((note, None) for note in scoring.notes)
    yield from ((f"Patients in no group, {reason}", count) for reason, count in scoring.undecided.items())
    yield from ((f"Patients excluded: {reason}", count) for reason, count in tally.ineligible.items())
    for cause, count in scoring.changes.items():
        yield f"Patients who changed group ({cause}), listed in changes.csv", count
    yield from ((f"Left out: {what}", count) for what, count in tally.left_out.items())
    for wording, patients in tally.templates.items():
        yield f'Patients with the template "{wording}", which is no evidence', patients
    for kind, names in tally.names.items():
        yield f"Rows for {kind}: {', '.join(f'{name} {rows:,}' for name, rows in names.items())}", None


def _whose(counts: dict[str, int | None], everyone: Collection[str]) -> str:
    """As in "gout 3, asthma 12", or where the counts agree, "3 in all but gout"."""
    count, *other_counts = set(counts.values())
    if other_counts:
        return ", ".join(f"{name} {own:,}" for name, own in counts.items())
    rest = [name for name in everyone if name not in counts]
    names = f"all but {', '.join(rest)}" if len(rest) < len(counts) else ", ".join(counts)
    return ("" if count is None else f"{count:,} in ") + (names if rest else "all")
