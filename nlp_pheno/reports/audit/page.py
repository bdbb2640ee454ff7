"""An audit as one self-contained page, with no script and no style attribute."""

import datetime
from collections import Counter
from dataclasses import dataclass

from markupsafe import Markup

from nlp_pheno.codes import system_title
from nlp_pheno.evidence.records import FORMED_PREFIX
from nlp_pheno.models.explanation import Contribution
from nlp_pheno.reports import wording
from nlp_pheno.reports.audit.trail import ROLES, Audit, Entry
from nlp_pheno.reports.audit.waterfall import MOST_BARS, Waterfall, WaterfallBar, waterfall
from nlp_pheno.reports.pages import render
from nlp_pheno.reports.timeline import Event, Lane, timeline_html
from nlp_pheno.sources import SOURCES
from nlp_pheno.version import VERSION

_KINDS = {"problem_list": "listed problem", "medication": "medication record", "lab": "lab result"}
_STATUSES = {"family": "about a relative", "excluded": "another sense of the term"}


@dataclass(frozen=True)
class Line:
    """An entry as the page shows it, with the numbers of the waterfall's bars that it feeds."""

    entry: Entry
    bars: list[int]

    @property
    def code(self) -> str:
        """The entry's code after the title of its system, or empty."""
        return f"{system_title(self.entry.system)} {self.entry.code}".strip() if self.entry.code else ""

    @property
    def details(self) -> list[str]:
        """The short facts that are printed under the entry."""
        entry = self.entry
        details = [
            entry.concept and entry.concept.replace("_", " "),
            entry.section and f"{entry.section.replace('_', ' ')} section",
            entry.laterality,
            entry.category and f"category {entry.category}",
            entry.amount and f"value {entry.amount}",
            entry.supplied and f"supplied as {entry.supplied}",
            *entry.particulars,
            "historical" if entry.historical else None,
            "copied from an earlier note" if entry.copied else None,
            f"read as “{entry.term}”" if entry.distance else None,
            f"counts at {entry.encounters:,} encounters" if entry.encounters > 1 else None,
            entry.note_id and f"note {entry.note_id}",
        ]
        return [detail for detail in details if detail]

    @property
    def why_not(self) -> str:
        """Why the entry does not count, with the cue that decided it."""
        reason = self.entry.not_counted_because or self.entry.status
        cue = f" ({self.entry.cue_in_words()})" if self.entry.cue and self.entry.status != "affirmed" else ""
        return ("a value that was set aside" if self.entry.is_value_set_aside else _STATUSES.get(reason, reason)) + cue


@dataclass(frozen=True)
class Encounter:
    """The lines of one encounter and date."""

    date: datetime.date | None
    encounter_id: str | None
    lines: list[Line]

    @property
    def is_named(self) -> bool:
        """Whether the encounter's id comes from the extract, and was not made up for rows with none."""
        return not (self.encounter_id or FORMED_PREFIX).startswith(FORMED_PREFIX)

    @property
    def bars(self) -> list[int]:
        """The numbers of the waterfall's bars that any of its lines feeds."""
        return sorted({bar for line in self.lines for bar in line.bars})


def audit_html(audit: Audit, back: str = "") -> str:
    """One patient's audit as an HTML page. `back` is the address of the list that leads to it."""
    fall = None if audit.score is None else waterfall(audit)
    encounters = _encounters(audit, fall)
    return render(
        "audit.html",
        audit=audit,
        back=back,
        printed_name=_css_string(f"Patient {audit.patient_id} · {audit.title}"),
        fall=fall,
        sources=SOURCES,
        roles=ROLES,
        line_of=lambda entry: Line(entry, []),
        is_rule=audit.unit == "points",
        encounters=encounters,
        linked={bar for encounter in encounters for bar in encounter.bars},
        timeline=_timeline(audit, encounters),
        most_bars=MOST_BARS,
        behind=lambda step: _behind(step, encounters),
        value_of=_value_of,
        wording=wording,
        version=VERSION,
    )


def index_row(audit: Audit, results: str) -> dict[str, str]:
    """An audit's cells on the index page. `results` names the scores that it is of."""
    score = "" if audit.score is None or audit.unit == "points" else f"{audit.score:.2f} {audit.unit}"
    return {
        "patient": audit.patient_id,
        "group": audit.heading,
        "reason": audit.group_reason,
        "score": score if audit.probability is None else wording.chance(audit.probability),
        "first_evidence": str(audit.first_evidence or ""),
        "results": results,
    }


def index_html(newest: Audit, rows: dict[str, dict[str, str]], results: str) -> str:
    """The page that leads to many audits, given each one's row by its file's name."""
    return render("audits.html", rows=rows, first=newest, results=results, wording=wording, version=VERSION)


def _css_string(text: str) -> str:
    return "".join(letter if letter.isalnum() else f"\\{ord(letter):06x}" for letter in text)


def _encounters(audit: Audit, fall: Waterfall | None) -> list[Encounter]:
    bar_of = {part.name: step.number for step in (fall.steps if fall else []) for part in step.parts}
    encounters: dict[tuple[datetime.date | None, str | None], list[Line]] = {}
    for entry in audit.entries:
        bars = sorted({bar_of[term] for term in entry.terms if term in bar_of})
        encounters.setdefault((entry.date, entry.encounter_id), []).append(Line(entry, bars))
    return [Encounter(*key, lines) for key, lines in encounters.items()]


def _behind(step: WaterfallBar, encounters: list[Encounter]) -> str:
    """What the bar's link leads to, and the feature's value."""
    entries = [line.entry for encounter in encounters for line in encounter.lines if step.number in line.bars]
    kinds = Counter("mention" if entry.note_id else _KINDS.get(entry.source, "code") for entry in entries)
    found = wording.listed([wording.plural(count, kind) for kind, count in kinds.items()])
    if (standing := max(entry.encounters for entry in entries)) > 1:
        found += f", counted at {standing:,} encounters" if len(entries) == 1 else ""
    elif named := {entry.encounter_id for entry in entries if entry.encounter_id}:
        found += f" at {wording.plural(len(named), 'encounter')}"
    part, *others = step.parts
    return found if others or part.value == 1 else f"{found} (value {_value_of(part)})"


def _value_of(part: Contribution) -> str:
    return "not recorded, so the mean is used" if part.value is None else f"{round(part.value, 2):g}"


def _timeline(audit: Audit, encounters: list[Encounter]) -> Markup:
    """Drugs and measurements have rows of their own, so their sources need no lane."""
    lanes = {name: Lane(source.title, []) for name, source in SOURCES.items() if not source.only_for}
    for number, encounter in enumerate(encounters, 1):
        for line in encounter.lines:
            if encounter.date and line.entry.source in lanes:
                kind, words = ("dot", "counted") if line.entry.counts else ("dot rejected", "not counted")
                event = Event(encounter.date, encounter.date, kind, words, f"#encounter-{number}")
                lanes[line.entry.source].events.append(event)
    for lane in lanes.values():
        lane.events.sort(key=lambda event: event.kind)
    visits = Lane("Encounters", [Event(day, day, "plain") for day in audit.course.encounters])
    return timeline_html([visits, *lanes.values(), *audit.course.drugs, *audit.course.measurements])
