"""A visit written up, in the layouts that real systems give."""

import textwrap

from nlp_pheno.simulate.chart import Chart, Style, Visit

NOTE_RATE = 0.94
STYLES: tuple[Style, ...] = ("lines", "flattened", "prose")


def write_note(chart: Chart, visit: Visit) -> str | None:
    """The visit's note, mostly in its site's layout. A few visits have none."""
    dice = chart.dice
    if not dice.chance(NOTE_RATE):
        return None
    style = chart.site.style if dice.chance(0.85) else dice.pick(STYLES)
    if style == "prose":
        return _prose(chart, visit)
    if style == "flattened":
        gap = dice.pick(["    ", "    ", "  \N{NO-BREAK SPACE} "])
        return gap.join(_headed(chart, visit, _two_columns(chart, visit)))
    return "\n".join(_headed(chart, visit, _rows(chart, visit)))


def _sentences(parts: list[str]) -> str:
    return " ".join(part[0].upper() + part[1:] for part in parts)


def _headed(chart: Chart, visit: Visit, slit_lamp: list[str]) -> list[str]:
    lines = [f"{chart.say('history_heading')} {_sentences(visit.history)}"]
    if visit.family:
        lines.append(f"{chart.say('family_heading')} {_sentences(visit.family)}")
    lines += ["", f"{chart.say('exam_heading')} {_sentences(visit.exam)}", *slit_lamp, "", chart.say("plan_heading")]
    bullet = chart.dice.pick(["{}. ", "- ", "# ", ""])
    return lines + [bullet.format(number) + _sentences([item]) for number, item in enumerate(visit.plan, 1)]


def _rows(chart: Chart, visit: Visit) -> list[str]:
    """A row for each structure, or a block for each eye."""
    rows = visit.slit_lamp.items()
    if rows and chart.dice.chance(0.3):
        return [
            "OD:",
            *(f"  {label}: {row.right}" for label, row in rows),
            "OS:",
            *(f"  {label}: {row.left}" for label, row in rows),
        ]
    return [
        f"{label}: {right} OU" if right == left else f"{label}: OD {right}; OS {left}" for label, (right, left) in rows
    ]


def _two_columns(chart: Chart, visit: Visit) -> list[str]:
    """Epic's table. De-identifiers take "Iris" for a first name and mask it."""
    if not visit.slit_lamp:
        return []
    masked = {"Iris": "****"} if chart.dice.chance(0.7) else {}
    cells = [
        f"{masked.get(label, label)} {_sentences([right])} {_sentences([left])}"
        for label, (right, left) in visit.slit_lamp.items()
    ]
    return ["", "Slit Lamp Exam", "Right Left", "Lids/Lashes Normal Normal", *cells]


def _prose(chart: Chart, visit: Visit) -> str:
    findings = [
        chart.say("prose_same" if right == left else "prose_differs", part=label.lower(), right=right, left=left)
        for label, (right, left) in visit.slit_lamp.items()
        if label in ("Iris", "Lens")
    ]
    opening = chart.say("prose_opening", specialty=visit.specialty)
    parts = ([opening, *visit.history, *visit.family], visit.exam + findings, visit.plan)
    paragraphs = [_sentences(part) for part in parts]
    if chart.dice.chance(0.25):
        paragraphs = [textwrap.fill(paragraph, 72, break_on_hyphens=False) for paragraph in paragraphs]
    return "\n\n".join(paragraphs)
