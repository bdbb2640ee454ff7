"""The sources of evidence. Each is declared here once, and the tables, features, models and pages follow."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from nlp_pheno.codes import System, systems_of


@dataclass(frozen=True)
class Source:
    name: str
    table: str
    """The native table. Without it the source is "not available", never zero."""
    findings: str
    """SQL for its rows. `matched_TABLE` holds those of a table that belong to a lexicon, each with its concept."""
    rule_name: str
    """What a lexicon's `rule` calls it."""
    title: str
    """As a heading: "Billing code"."""
    singular: str
    """In a sentence about one finding: "a billing code"."""
    plural: str
    """In a sentence about the whole source: "billing codes"."""
    short: str
    """In a narrow column or a chart's lane: "Billed"."""
    area: str
    """In the table of overlap, where billing is split into ICD-9, ICD-10 and "other codes"."""
    repeats_as: Literal["code", "mention", "flag"] = "flag"
    """How the latent-class model reads it: as a count of encounters with a code or a mention, or as yes or no."""
    is_written: bool = False
    """Free text, as against coded."""
    has_wording: bool = False
    """Whether a concept's terms can find it."""
    only_for: Literal["drug", "measurement"] | None = None
    """The kind of concept whose terms are looked for in its rows' names. Such a table is large, and has no encounters
    of its own, so it is read only for a lexicon that has such a concept or a code of its systems."""

    @property
    def systems(self) -> tuple[System, ...]:
        """The code systems that its rows use."""
        return systems_of(self.table)


SOURCES = {
    source.name: source
    for source in (
        Source(
            "billing",
            table="diagnoses",
            findings="FROM matched_diagnoses",
            rule_name="codes",
            title="Billing code",
            singular="a billing code",
            plural="billing codes",
            short="Billed",
            area="other codes",
            repeats_as="code",
        ),
        Source(
            "problem_list",
            table="problems",
            findings="FROM matched_problems",
            rule_name="problems",
            title="Problem list",
            singular="a problem list entry",
            plural="problem lists",
            short="Problem list",
            area="problem list",
            has_wording=True,
        ),
        Source(
            "procedure",
            table="procedures",
            findings="FROM matched_procedures",
            rule_name="procedures",
            title="Procedure",
            singular="a procedure",
            plural="procedure codes",
            short="Procedure",
            area="procedures",
        ),
        Source(
            "exam",
            table="notes",
            findings="FROM matched_notes WHERE mention_source = 'exam'",
            rule_name="mentions",
            title="Exam finding",
            singular="an exam finding",
            plural="exam findings",
            short="Exam",
            area="exam",
            is_written=True,
            has_wording=True,
        ),
        Source(
            "text",
            table="notes",
            findings="FROM matched_notes WHERE mention_source = 'text'",
            rule_name="mentions",
            title="Note text",
            singular="a mention in the notes",
            plural="the text of notes",
            short="Text",
            area="text",
            repeats_as="mention",
            is_written=True,
            has_wording=True,
        ),
        Source(
            "medication",
            table="medications",
            findings="FROM matched_medications",
            rule_name="medications",
            title="Medication",
            singular="a medication record",
            plural="medication records",
            short="Medication",
            area="medications",
            has_wording=True,
            only_for="drug",
        ),
        Source(
            "lab",
            table="labs",
            findings="FROM matched_labs",
            rule_name="labs",
            title="Lab result",
            singular="a lab result",
            plural="lab results",
            short="Lab",
            area="labs",
            has_wording=True,
            only_for="measurement",
        ),
    )
}
CODED = [name for name, source in SOURCES.items() if not source.is_written]
WRITTEN = [name for name, source in SOURCES.items() if source.is_written]
# The native tables that every study reads, and whose rows make its encounters.
EVIDENCE_TABLES = list(dict.fromkeys(source.table for source in SOURCES.values() if not source.only_for))
ON_DEMAND_TABLES = [source.table for source in SOURCES.values() if source.only_for]

# Pydantic checks a name against the table, which a type checker cannot read.
if TYPE_CHECKING:
    SourceName = str
    RuleName = str
else:
    SourceName = Literal[*SOURCES]
    RuleName = Literal[*(source.rule_name for source in SOURCES.values())]


def available_sources(tables: Collection[str]) -> list[str]:
    return [name for name, source in SOURCES.items() if source.table in tables]
