"""What a study's own extract suggests for its lexicon."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection
from scipy import sparse

from nlp_pheno.codes import dotted
from nlp_pheno.definitions.code_sets import has_code
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.loading import load_lexicon
from nlp_pheno.definitions.phrases import expand
from nlp_pheno.models.fellegi_sunter import FellegiSunter
from nlp_pheno.sql import parquet
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.text.batch import read_batch
from nlp_pheno.text.matching.terms import TermMatcher
from nlp_pheno.text.reader import Reader
from nlp_pheno.vocabulary.descriptions import describe
from nlp_pheno.vocabulary.thesauri import ingredients
from nlp_pheno.workbench.drafting.naming import draft_of, interpret
from nlp_pheno.workbench.library import bundled_for
from nlp_pheno.workbench.word_counts import SHORT_FOR, Word, associated_words, count_words, in_window, near_misses

# The words around a mention, as SQL on mentions.parquet.
QUOTE = (
    r"""regexp_replace(substr(sentence, greatest(start - sentence_start - 50, 0) + 1, 130), '[\s\xa0]+', ' ', 'g')"""
)
_LEAST_PATIENTS = 3
_LEAST_BITS = 1
_REACH = 50


@dataclass(frozen=True)
class Wording:
    """A way to write the condition that the lexicon lacks, with its patient counts and an example."""

    term: str
    remark: str
    patients: int
    """The number of patients with an affirmed mention of it."""
    adds: int
    """How many of those patients have no evidence under the current lexicon."""
    example: str


@dataclass(frozen=True)
class Misspelling:
    """A misspelling that was accepted as a term, with its count and an example."""

    written: str
    term: str
    mentions: int
    example: str


@dataclass(frozen=True)
class Code:
    """A code that the lexicon lacks and that is commoner among patients with evidence, by `bits` of weight."""

    system: str
    code: str
    description: str | None
    bits: float
    with_evidence: int
    without: int
    example: str
    """How a problem list words the code, or "no description"."""


@dataclass(frozen=True)
class Suggestions:
    """The wordings, drugs, words, misspellings and codes that a study suggests for its lexicon."""

    notes_of_patients_with_evidence: int
    notes_of_other_patients: int
    """The number of patients whose notes were read."""
    concept: str
    wordings: list[Wording]
    """Other ways to write the condition itself, those that add most patients first."""
    drugs: list[Word]
    words: list[Word]
    """Words other than drugs that are commoner among patients with evidence."""
    accepted_misspellings: list[Misspelling]
    near_misses: list[Word]
    codes: list[Code]


def suggest(folder: PhenotypeFolder, most: int = 20) -> Suggestions:
    """Find what a lexicon may be missing in its study's notes and codes, up to `most` of each kind."""
    lexicon = folder.lexicon()
    matcher = TermMatcher(lexicon)
    with folder.study.connect() as db:
        vocabulary = count_words(db, folder)
        accepted = db.sql(f"""
            SELECT regexp_replace(lower(text), '\\s+', ' ', 'g'), term, count(*) AS n, min({QUOTE})
            FROM {parquet(folder.mentions)} WHERE distance > 0 GROUP BY 1, 2 ORDER BY n DESC, 1, 2 LIMIT {most}
        """).fetchall()
        codes = _unlisted_codes(db, folder, lexicon, most)
    associated = associated_words(folder, vocabulary, matcher, 3 * most)
    remarks = {word.word: word.remark for word in associated if word.remark.startswith(SHORT_FOR)}
    known = known_wordings(lexicon, matcher)
    remarks = {term: remark for term, remark in remarks.items() if term.lower() not in map(str.lower, known)} | known
    wordings = sorted(count_wordings(folder, remarks), key=lambda each: (-each.adds, -each.patients, each.term))
    others = [word for word in associated if word.word.lower() not in map(str.lower, remarks)]
    return Suggestions(
        vocabulary.patients[True],
        vocabulary.patients[False],
        lexicon.main_concept,
        wordings[:most],
        [word for word in others if ingredients(word.word)][:most],
        [word for word in others if not ingredients(word.word)][:most],
        [Misspelling(*row) for row in accepted],
        near_misses(folder, vocabulary, matcher, most),
        codes,
    )


def _unlisted_codes(db: DuckDBPyConnection, folder: PhenotypeFolder, lexicon: Lexicon, most: int) -> list[Code]:
    """Weigh unlisted codes by Fellegi-Sunter. All patients with evidence are seeds, so uncoded cases count."""
    listed = [group.codes for group in lexicon.all_code_groups.values()] + [lexicon.ignore_codes, lexicon.exclude_codes]
    db.execute(f"""
        CREATE TEMP TABLE people AS
        SELECT patient_id, evidence_encounters > 0 AS is_seed,
               (row_number() OVER (ORDER BY patient_id) - 1)::INT AS place
        FROM {parquet(folder.patients)};
        CREATE TEMP VIEW coded AS SELECT * FROM (
            SELECT patient_id, system, code, NULL AS text FROM {in_window(folder, "diagnoses")}
            UNION ALL SELECT patient_id, system, code, NULL FROM {in_window(folder, "procedures")}
            UNION ALL SELECT patient_id, system, code, text FROM {in_window(folder, "problems")}
        ) WHERE code IS NOT NULL AND system IS NOT NULL;
        CREATE TEMP TABLE candidates AS
        SELECT *, (row_number() OVER (ORDER BY system, code) - 1)::INT AS position FROM (
            SELECT system, code, coalesce(min(text), 'no description') AS example
            FROM coded JOIN people USING (patient_id) WHERE is_seed GROUP BY 1, 2
            HAVING count(DISTINCT patient_id) >= {_LEAST_PATIENTS}
        ) WHERE NOT ({" OR ".join(map(has_code, listed))});
    """)
    candidates = db.sql("SELECT system, code, example FROM candidates ORDER BY position").fetchall()
    is_seed = np.asarray(db.sql("SELECT is_seed FROM people ORDER BY place").fetchnumpy()["is_seed"])
    if not candidates or is_seed.all():
        return []
    cells = db.sql(
        "SELECT DISTINCT place, position FROM coded JOIN candidates USING (system, code) JOIN people USING (patient_id)"
    ).fetchnumpy()
    ones = np.ones(len(cells["place"]), dtype=np.int8)
    model = FellegiSunter().fit(
        sparse.csr_array((ones, (cells["place"], cells["position"])), shape=(len(is_seed), len(candidates))), is_seed
    )
    codes = [
        Code(system, dotted(code, system), describe(system, code), float(bits), int(seeds), int(others), example)
        for (system, code, example), bits, seeds, others in zip(
            candidates, model.weights_, model.seed_counts_, model.other_counts_, strict=True
        )
        if bits >= _LEAST_BITS
    ]
    return sorted(codes, key=lambda code: -code.bits)[:most]


def known_wordings(lexicon: Lexicon, matcher: TermMatcher) -> dict[str, str]:
    """The condition's names in the vocabulary and library that the lexicon misses, each with a remark."""
    title = lexicon.title or lexicon.name.replace("_", " ")
    names = [title, *(term.wording for term in matcher.terms if term.concept == lexicon.main_concept)]
    found = {phrase: remark for name in list(dict.fromkeys(names))[:2] for phrase, remark in _synonyms(name)}
    return {
        wording: remark for phrase, remark in found.items() for wording in expand(phrase) if not matcher.find(wording)
    }


def _synonyms(name: str) -> Iterator[tuple[str, str]]:
    if topic := interpret(name).topic:
        draft = draft_of(topic)
        yield from ((term.phrase, term.remark) for term in draft.terms)
        yield from ((each.letters, f"short for {each.stands_for}") for each in draft.abbreviations)
    if entry := bundled_for(name):
        bundled = load_lexicon(entry.name)
        concept = bundled.concepts[bundled.main_concept]
        yield from ((phrase, f"in the bundled {entry.name}") for phrase in (*concept.terms, *concept.cased_terms))


def count_wordings(folder: PhenotypeFolder, remarks: Mapping[str, str]) -> list[Wording]:
    """Count the study's patients with each wording, leaving out wordings that no note affirms."""
    if not remarks:
        return []
    terms = {f"w{number}": term for number, term in enumerate(remarks)}
    # A short abbreviation in small letters is too often another word.
    concepts = {name: {"cased_terms" if re.fullmatch("[A-Z]{2}", t) else "terms": [t]} for name, t in terms.items()}
    reader = Reader(Lexicon.model_validate({"name": "suggested", "concepts": concepts}))
    patients: dict[str, dict[str, bool]] = defaultdict(dict)
    examples: dict[str, str] = {}
    with folder.study.connect() as db:
        db.execute(f"""CREATE TEMP TABLE own AS SELECT shard, "row", patient_id, evidence_encounters = 0 AS is_new
                       FROM {in_window(folder, "notes")} JOIN {parquet(folder.patients)} USING (patient_id)
                       ORDER BY shard""")
        for (shard,) in db.sql("SELECT DISTINCT shard FROM own ORDER BY 1").fetchall():
            listed = db.execute('SELECT "row", patient_id, is_new FROM own WHERE shard = ?', [shard]).fetchall()
            whose = {row: (patient, is_new) for row, patient, is_new in listed}
            texts = pq.read_table(folder.study.extract / shard)["text"].combine_chunks()
            for row in read_batch(texts, [reader])[0].rows:
                if row["status"] == "affirmed" and not row["distance"] and row["row"] in whose:
                    patients[row["concept"]].setdefault(*whose[row["row"]])
                    at = row["start"] - row["sentence_start"]
                    examples.setdefault(row["concept"], row["sentence"][max(at - _REACH, 0) : at + 2 * _REACH])
    return [
        Wording(terms[name], remarks[terms[name]], len(own), sum(own.values()), " ".join(examples[name].split()))
        for name, own in patients.items()
    ]
