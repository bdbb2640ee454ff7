"""An audit as plain text."""

from collections.abc import Iterator

from nlp_pheno.errors import printable
from nlp_pheno.reports.audit.trail import ROLES, Audit, Entry, Verdict
from nlp_pheno.reports.wording import plural

_QUOTES = '""'


def audit_text(audit: Audit) -> str:
    """One patient's audit as text that is safe to print in a terminal."""
    lines = [*_heading(audit), "", *_criteria(audit), *_contributions(audit), *_entries(audit)]
    return printable("\n".join(lines))


def _heading(audit: Audit) -> Iterator[str]:
    yield f"Patient {audit.patient_id}: {audit.title}{' (synthetic data)' if audit.synthetic else ''}"
    facts = [
        audit.sex,
        None if audit.age is None else f"age {audit.age:g}",
        plural(audit.encounters, "encounter"),
        audit.first_evidence and f"first evidence {audit.first_evidence}",
        audit.laterality and f"side: {audit.laterality}",
    ]
    yield ", ".join(fact for fact in facts if fact)
    yield f"Group: {audit.placing} ({audit.why})"
    yield audit.deciding
    if audit.score is None:
        yield f"Not scored: {audit.reason}"
    elif audit.unit != "points":
        parts = [f"Score {audit.score:.3f} {audit.unit} ({audit.model})"]
        parts += [] if audit.probability is None else [f"probability {audit.probability:.3f}"]
        yield ", ".join([*parts, *([] if audit.is_defined else [f"threshold {audit.threshold:g}"])])
    yield from audit.notes
    if audit.not_available:
        yield f"Not available in this extract: {', '.join(source.replace('_', ' ') for source in audit.not_available)}"


def _criteria(audit: Audit) -> Iterator[str]:
    for role, verdicts in audit.criteria.items():
        yield ROLES[role]
        for verdict in verdicts:
            yield from _verdict(verdict, "  ")
        yield ""


def _verdict(verdict: Verdict, indent: str) -> Iterator[str]:
    needs = f" (needs {' and '.join(verdict.needs)})" if verdict.needs else ""
    when = f" (from {verdict.date})" if verdict.date else needs
    yield f"{indent}[{verdict.word}] {': '.join(filter(None, [verdict.title, verdict.meaning]))}{when}"
    for entry in verdict.entries:
        yield from (indent + line for line in _entry(entry))
    if verdict.more:
        yield f"{indent}  and {verdict.more:,} more"
    for part in verdict.parts:
        yield from _verdict(part, indent + "  ")


def _contributions(audit: Audit) -> Iterator[str]:
    if audit.score is None or (audit.unit == "points" and audit.is_defined):
        return
    yield f"What the score is made of ({audit.unit}){', each part given those above it' * (not audit.is_additive)}"
    yield f"  {audit.baseline:+8.3f}  baseline"
    for part in audit.contributions:
        if part.weight or part.contribution:
            value = "not available, so the mean is used" if part.value is None else f"{part.value:.3g}"
            yield f"  {part.contribution:+8.3f}  {part.title} [{part.name} = {value}]"
    yield f"  {audit.score:+8.3f}  total"
    yield ""


def _entries(audit: Audit) -> Iterator[str]:
    groups = {
        "Evidence": [entry for entry in audit.entries if entry.counts],
        "Not counted": [entry for entry in audit.entries if not entry.counts and entry.status != "excluded"],
        "Values set aside": [entry for entry in audit.entries if entry.is_value_set_aside],
        "Other senses of a term": [
            entry for entry in audit.entries if entry.status == "excluded" and not entry.is_value_set_aside
        ],
    }
    for title, entries in groups.items():
        if entries or title == "Evidence":
            yield f"{title} ({len(entries)})"
            for entry in entries:
                yield from _entry(entry)
            yield ""


def _entry(entry: Entry) -> Iterator[str]:
    details = [
        entry.concept,
        entry.code and f"{entry.system} {entry.code}",
        entry.description,
        entry.section and f"{entry.section} section",
        entry.laterality,
        entry.category and f"category {entry.category}",
        entry.amount and f"value {entry.amount}",
        entry.supplied and f"supplied as {' '.join(entry.supplied.split())}",
        *entry.particulars,
        "historical" if entry.historical else None,
        "copied from an earlier note" if entry.copied else None,
        f'taken as "{entry.term}"' if entry.distance else None,
        f"counts at {entry.encounters} encounters" if entry.encounters > 1 else None,
        f"note {entry.note_id} at {entry.start}"
        if entry.note_id
        else entry.encounter_id and f"encounter {entry.encounter_id}",
    ]
    yield f"  {entry.date or 'undated'!s:10}  {entry.source.replace('_', ' '):12}  {', '.join(filter(None, details))}"
    if entry.sentence is not None:
        yield '      "{}[{}]{}"'.format(*entry.quote())
    elif entry.wording:
        yield f'      "{" ".join(entry.wording.split())}"'
    if not entry.counts:
        rule = f": rule {entry.rule}, cue {entry.cue_in_words(_QUOTES)}"
        yield f"      {entry.not_counted_because}{rule if entry.status != 'affirmed' and entry.rule else ''}"
