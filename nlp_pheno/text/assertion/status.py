"""From a mention's section, marks and cues to its status."""

from nlp_pheno.definitions.rules import Meaning, Status
from nlp_pheno.text.assertion.marks import Marks
from nlp_pheno.text.mention import Mention, Reason
from nlp_pheno.text.segmentation.layout import Layout

_PRECEDENCE: tuple[Status, ...] = ("excluded", "family", "negated", "hypothetical", "uncertain", "affirmed")


def decide(marks: Marks, layout: Layout, mention: Mention, cues: dict[Meaning, Reason]) -> None:
    """Fill in the mention. `cues` holds the nearest ConText cue of each meaning that reaches it."""
    reasons: dict[str, Reason] = {str(means): reason for means, reason in cues.items()}
    section = layout.section(mention.start)
    if section and (means := section.heading.means) and ("patient" not in cues or means == "historical"):
        reasons.setdefault(means, Reason(section.heading.id, layout.text[section.start : section.label.end]))

    if mention.value is not None:
        # A number that was measured stands, whatever is denied or doubted beside it.
        reasons.pop("negated", None)
        reasons.pop("uncertain", None)
    else:
        in_exam_row = section is not None and section.heading.extent == "row"
        if mark := marks.first(layout.text, mention.start, mention.end, in_exam_row):
            marked, reason = mark
            if marked in ("affirmed", "excluded"):
                reasons = {kept: reasons[kept] for kept in ("family", "historical") if kept in reasons}
            reasons[marked] = reason

    mention.historical = "historical" in reasons
    for status in _PRECEDENCE:
        if status in reasons:
            mention.status, mention.reason = status, reasons[status]
            break
