"""The words of a study's notes that a lexicon may be missing."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection
from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq
from scipy.special import xlogy

from nlp_pheno.readers.shards import read_notes
from nlp_pheno.sql import parquet
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.text.matching.spelling import edit_budget, english
from nlp_pheno.text.matching.terms import TermMatcher

# Each group, with evidence and without, is sampled down to this, so that any extract takes about the same time.
MOST_PATIENTS = 3000
SHORT_FOR = "may be short for"
_MOST_NOTES_EACH = 12
_NOTES_AT_ONCE = 2000
_WORD = re.compile(r"[^\W\d_]{2,30}")
# The G statistic from which a difference is unlikely to be chance, at 5%.
_LEAST_G = 3.84


@dataclass(frozen=True)
class Word:
    """A word of the notes, with its counts of patients with and without evidence, and an example."""

    word: str
    with_evidence: int
    without: int
    remark: str
    example: str


@dataclass
class WordCounts:
    """For patients with evidence and without: how many there are, and how many have each word."""

    patients: Counter[bool] = field(default_factory=Counter)
    counts: dict[bool, Counter[str]] = field(default_factory=lambda: {True: Counter(), False: Counter()})
    first_seen: dict[str, tuple[str, int]] = field(default_factory=dict)


def in_window(folder: PhenotypeFolder, table: str) -> str:
    """The view of a table's rows inside the study's window. With no window, they need not be given encounters."""
    limits = folder.study.record().limits
    return table if limits.start or limits.until else f"all_{table}"


def count_words(db: DuckDBPyConnection, folder: PhenotypeFolder) -> WordCounts:
    """Count the patients who have each word, in a sample of the study's notes."""
    own = in_window(folder, "notes")
    # Sampling by a hash of the ids gives the same sample on every run.
    notes = db.sql(f"""
        WITH chosen AS (
            SELECT patient_id, evidence_encounters > 0 AS has_evidence FROM {parquet(folder.patients)}
            SEMI JOIN {own} USING (patient_id)
            QUALIFY row_number() OVER (PARTITION BY has_evidence ORDER BY md5(patient_id)) <= {MOST_PATIENTS}
        )
        SELECT patient_id, has_evidence, shard, "row" FROM chosen JOIN {own} USING (patient_id)
        QUALIFY row_number() OVER (PARTITION BY patient_id ORDER BY md5(note_id)) <= {_MOST_NOTES_EACH}
        ORDER BY has_evidence DESC, patient_id, note_id
    """).fetchall()
    vocabulary = WordCounts()
    current, seen = None, set[str]()
    for start in range(0, len(notes), _NOTES_AT_ONCE):
        batch = notes[start : start + _NOTES_AT_ONCE]
        texts = read_notes(folder.study.extract, [(shard, row) for _, _, shard, row in batch])
        for (patient, has_evidence, shard, row), text in zip(batch, texts, strict=True):
            if patient != current:
                current, seen = patient, set()
                vocabulary.patients[has_evidence] += 1
            new = set(_WORD.findall(text.lower())) - seen
            seen |= new
            vocabulary.counts[has_evidence].update(new)
            vocabulary.first_seen |= dict.fromkeys(new.difference(vocabulary.first_seen), (shard, row))
    return vocabulary


def near_misses(folder: PhenotypeFolder, vocabulary: WordCounts, matcher: TermMatcher, most: int) -> list[Word]:
    """Words that were not accepted as misspellings of a term, but are at most one edit over its limit."""
    known = {word.lower() for term in matcher.terms for word in term.words}
    written = [word for word in vocabulary.first_seen if word not in known and word.removesuffix("s") not in known]
    # Only each term's rarest word: near misses of "disease" or "material" say nothing.
    rarest = {min(term.words, key=lambda word: (english().get(word.lower(), 0), -len(word))) for term in matcher.terms}
    found: dict[str, tuple[int, str]] = {}
    for target in sorted(word for word in rarest if edit_budget(word)):
        close = process.extract(
            target.lower(), written, scorer=OSA.distance, score_cutoff=edit_budget(target) + 1, limit=None
        )
        for word, edits, _ in close:
            if word[:2] == target[:2].lower() and not matcher.speller.corrections(word):
                found[word] = min(found.get(word, (99, "")), (int(edits), target))
    ranked = sorted(found, key=lambda word: (matcher.speller.is_real(word), found[word][0], word))[:most]
    remarks = {}
    for word in ranked:
        edits, target = found[word]
        but = ", but a real word" * matcher.speller.is_real(word)
        remarks[word] = f"{edits} edit{'s' * (edits > 1)} from {target}{but}"
    return list(_described(folder, vocabulary, remarks))


def associated_words(folder: PhenotypeFolder, vocabulary: WordCounts, matcher: TermMatcher, most: int) -> list[Word]:
    """Words common among patients with evidence and rare among the rest. Likely abbreviations of a term come first."""
    known = {word.lower() for term in matcher.terms for word in term.words}
    defining = folder.lexicon().defining
    wordings = list(dict.fromkeys(term.wording.lower() for term in matcher.terms if term.concept in defining))
    cases, others = vocabulary.patients[True], vocabulary.patients[False]
    ranked = []
    for word, count in vocabulary.counts[True].items():
        elsewhere = vocabulary.counts[False][word]
        if count < 2 or word in known or count * others <= 2 * elsewhere * cases or matcher.speller.corrections(word):
            continue
        if (strength := _g_statistic(count, cases, elsewhere, others)) >= _LEAST_G:
            is_jargon = word not in english()
            short_for = next((wording for wording in wordings if is_jargon and _abbreviates(word, wording)), None)
            remark = f"{SHORT_FOR} {short_for}" if short_for else "not ordinary English" if is_jargon else ""
            ranked.append((-strength * (3 if short_for else 1.5 if is_jargon else 1), word, remark))
    return list(_described(folder, vocabulary, {word: remark for _, word, remark in sorted(ranked)[:most]}))


def _abbreviates(word: str, wording: str) -> bool:
    """Whether the word holds the wording's initials, and is a subsequence of the wording."""
    initials = "".join(part[0] for part in wording.split())
    is_short = len(word) <= 6 and len(wording) >= len(word) + 4
    return is_short and word[0] == wording[0] and _is_subsequence(word, wording) and _is_subsequence(initials, word)


def _is_subsequence(letters: str, text: str) -> bool:
    return LCSseq.similarity(letters, text) == len(letters)


def _g_statistic(count: int, cases: int, elsewhere: int, others: int) -> float:
    def log_likelihood(hits: int, total: int) -> float:
        return float(xlogy(hits, hits / total) + xlogy(total - hits, 1 - hits / total)) if total else math.nan

    pooled = log_likelihood(count + elsewhere, cases + others)
    return 2 * (log_likelihood(count, cases) + log_likelihood(elsewhere, others) - pooled)


def _described(folder: PhenotypeFolder, vocabulary: WordCounts, remarks: dict[str, str]) -> Iterator[Word]:
    texts = read_notes(folder.study.extract, [vocabulary.first_seen[word] for word in remarks])
    for (word, remark), text in zip(remarks.items(), texts, strict=True):
        found = re.search(rf"(?<![^\W\d_]){re.escape(word)}(?![^\W\d_])", text, re.IGNORECASE)
        example = text[max(found.start() - 35, 0) : found.end() + 35] if found else ""
        counts = vocabulary.counts[True][word], vocabulary.counts[False][word]
        yield Word(found[0] if found else word, *counts, remark, " ".join(example.split()))
