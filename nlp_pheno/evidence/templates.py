"""Finding boilerplate: a sentence that stands word for word in many patients' notes, and says nothing of any one.

Being common is not enough, or "Assessment: asthma" would be lost. A sentence is judged by how it is worded, and by
whether it goes with other evidence of the same concept.
"""

from typing import Literal, NamedTuple

import pyarrow as pa
from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.batch import Batch
from nlp_pheno.definitions.code_sets import has_code
from nlp_pheno.sql import first_that_holds, holds_any, literal, one_of

# SQL for a sentence as it is compared.
WORDING = r"trim(regexp_replace(lower(sentence), '[\s\xa0]+', ' ', 'g'))"
TEMPLATES = pa.schema({"concept": pa.string(), "wording": pa.string(), "patients": pa.int64(), "why": pa.string()})

Style = Literal["statement", "stock", "bare", "prose"]

# The first of these that a sentence holds gives its style, with the mention itself written as "@". A statement is about
# its patient, and is never boilerplate. One that holds none is bare if it is only names, and otherwise prose.
_FORMS: list[tuple[Style, str]] = [
    ("statement", r"[\[(] ?[x+] ?[\])]|[☒☑✓✔]"),
    ("stock", r"\b(circle|tick|(check|mark|select) (all|any|if|one)|not (answered|asked|assessed)|unanswered)\b"),
    ("stock", r"\[ ?\]|[☐□]|___|\*\*\*|\{.*\}|: ?--|\by ?/ ?n\b|\byes\W{1,4}(o )?no\b|\S / \S[^/]* / \S"),
    ("stock", r"\b(leaflet|brochure|handout|www|https?)\b"),
]
_SENTENCES: list[tuple[Style, str]] = [
    (
        "statement",
        r"\b(he|she|his|her|him|pt|(the|this) patient|patient (is|has|had|was|with)|you (have|had|were)|yes|impression"
        r"|dx|diagnos\w+|history|hx|h/o|s/p|known|admitted|continue\w*|start\w+)\b|your @|: @\W*$",
    ),
    (
        "stock",
        r"\b(ask|learn|know the|warning|911|people|adults|patients|everyone|anyone|our|we offer|can (cause|lead|be)"
        r"|(is|are) (a |the )?(\w+ ){0,2}(causes?|emergency)|assessment (of|using)|screening|questionnaire)\b",
    ),
    (
        "statement",
        r"\b(has|had|was|\w{3,}ed|assessment|present\w*|seen|follow.?up|f/u|shows?|consistent|stable|improving|active"
        r"|worsening|acute|chronic|mild|moderate|severe|taking|using|since|ago|today|due to|secondary|positive|reports?"
        r"|proven|flare|exacerbation|(visit|here|referral|seen|treatment|antibiotics) for)\b|[,:-] (on|with|for) |\d",
    ),
]
# A name alone, or a list of names, is a statement in these sections, as anything is in an exam.
_LISTS_OF_DIAGNOSES = ("assessment", "problems", "past_history", "history", "medications")
_ONLY_NAMES = r"(\S+( \S+){0,2}[,;:] )*\S+( \S+){0,2}"
# As in "Asthma, please call the office".
_HEADED = r"^\W*(\w+ ){0,2}@[,:] "
_FEWEST_PATIENTS = {"stock": 3, "bare": 10, "prose": 10}
# Fewer patients with other evidence than this show nothing.
_FEWEST_TO_COMPARE = 3
_NEARLY_ALL = 0.8


class Spread(NamedTuple):
    """Among the patients with notes: who has a sentence, and who has other evidence of its concept."""

    patients: int
    holders: int
    corroborated: int
    both: int
    in_other_words: int
    """Those whose other evidence is in their notes."""

    @property
    def is_targeted(self) -> bool:
        """Whether it is at least twice as common in patients with other evidence as in those with none."""
        with_none = (self.holders - self.both + 1) / (self.patients - self.corroborated + 1)
        return self.both >= _FEWEST_TO_COMPARE and self.both / self.corroborated >= 2 * with_none


def why_boilerplate(style: Style, spread: Spread) -> str | None:
    """Why a common sentence that is no statement says nothing of its patients, if it does not."""
    if spread.is_targeted:
        return None
    if style != "bare":
        return "it is worded as a blank form or as advice" if style == "stock" else "it speaks of no patient"
    is_form = spread.holders >= _NEARLY_ALL * spread.patients and 2 * spread.both < spread.holders
    return (
        "nearly everyone has it, and few have other evidence"
        if is_form and spread.in_other_words >= _FEWEST_TO_COMPARE
        else None
    )


def find_templates(db: DuckDBPyConnection, batch: Batch, readings: str, notes: str, codes: str) -> list[pa.Table]:
    """Each phenotype's templates in the whole study, commonest first.

    The last three are FROM clauses, and `codes` has every code row.
    """
    is_ignored = batch.each(lambda lexicon: holds_any("wording", lexicon.templates.ignore))
    forms, sentences = (
        [(f"regexp_matches(shape, {literal(pattern)})", f"'{style}'") for style, pattern in styles]
        for styles in (_FORMS, _SENTENCES)
    )
    style = first_that_holds(
        [
            (is_ignored, "'ignored'"),
            (batch.each(lambda lexicon: holds_any("wording", lexicon.templates.count)), "'statement'"),
            *forms,
            ("is_finding", "'statement'"),
            *sentences,
            (f"regexp_full_match(shape, '{_ONLY_NAMES}')", "CASE WHEN is_listed THEN 'statement' ELSE 'bare' END"),
            ("true", f"CASE WHEN regexp_matches(shape, '{_HEADED}') THEN 'statement' ELSE 'prose' END"),
        ]
    )
    fewest = first_that_holds(
        (f"style = '{name}'", str(count)) for name, count in (_FEWEST_PATIENTS | {"ignored": 1}).items()
    )
    in_exam = batch.each(lambda lexicon: one_of("section", ["exam", *lexicon.exam_sections]))
    db.execute(f"""
        CREATE OR REPLACE TEMP VIEW affirmed AS
        SELECT *, {WORDING} AS wording FROM {readings} WHERE status = 'affirmed';
        CREATE OR REPLACE TEMP TABLE suspects AS
        SELECT phenotype, concept, wording, {style} AS style FROM (
            SELECT phenotype, concept, wording, replace(wording, min(lower(text)), '@') AS shape,
                   bool_or({one_of("section", _LISTS_OF_DIAGNOSES)}) AS is_listed,
                   bool_or(laterality NOT NULL OR value NOT NULL OR {in_exam}) AS is_finding
            FROM affirmed GROUP BY phenotype, concept, wording
            HAVING count(*) >= {min(_FEWEST_PATIENTS.values())} OR {is_ignored}
        ) WHERE style <> 'statement'
    """)
    suspected = db.sql("SELECT DISTINCT phenotype, concept FROM suspects ORDER BY ALL").fetchall()
    if not suspected:
        return [TEMPLATES.empty_table()] * len(batch)
    of_code = ", ".join(
        f"CASE WHEN {has_code(group.codes)} THEN {{'phenotype': {place}, 'concept': {literal(name)}}} END"
        for place, name in suspected
        if (group := batch.lexicons[place].all_code_groups.get(name))
    )
    coded = f"""UNION ALL SELECT patient_id, hit.phenotype, hit.concept, false FROM {codes} JOIN (
        SELECT system, code, unnest([{of_code}]) AS hit FROM (SELECT DISTINCT system, code FROM {codes})
    ) USING (system, code) WHERE hit NOT NULL"""
    same = "o.phenotype = said.phenotype AND o.concept = said.concept"
    rows = db.sql(f"""
        WITH noted AS (SELECT DISTINCT patient_id FROM {notes}),
        said AS MATERIALIZED (
            SELECT DISTINCT patient_id, phenotype, concept, s.wording, style
            FROM (FROM affirmed SEMI JOIN suspects USING (phenotype, concept)) JOIN {notes} USING (shard, "row")
            LEFT JOIN suspects s USING (phenotype, concept, wording)
        ), common AS MATERIALIZED (
            SELECT phenotype, concept, wording, style FROM said GROUP BY ALL HAVING count(*) >= {fewest}
        ), others AS MATERIALIZED (
            SELECT patient_id, phenotype, concept, bool_or(is_written) AS is_written FROM (
                SELECT patient_id, phenotype, concept, true AS is_written
                FROM said ANTI JOIN common USING (phenotype, concept, wording) {coded if of_code else ""}
            ) SEMI JOIN noted USING (patient_id) GROUP BY ALL
        )
        SELECT phenotype, concept, wording, style, (SELECT count(*) FROM noted), count(*) AS holders,
               (SELECT count(*) FROM others o WHERE {same}), count(is_written),
               (SELECT count(*) FROM others o WHERE {same} AND is_written)
        FROM said SEMI JOIN common USING (phenotype, concept, wording)
        LEFT JOIN others USING (patient_id, phenotype, concept)
        GROUP BY phenotype, concept, wording, style ORDER BY holders DESC, concept, wording
    """).fetchall()
    found: list[list[dict[str, object]]] = [[] for _ in batch]
    for place, concept, wording, kind, *counts in rows:
        spread = Spread(*counts)
        if why := "the lexicon says so" if kind == "ignored" else why_boilerplate(kind, spread):
            found[place].append({"concept": concept, "wording": wording, "patients": spread.holders, "why": why})
    return [pa.Table.from_pylist(own, TEMPLATES) for own in found]
