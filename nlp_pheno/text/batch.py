"""Screening and reading a batch of notes. Plain tables go in and out, so that any process can do it."""

import functools
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any, NamedTuple

import pyarrow as pa

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.loading import bundled_rules_hash, rules_hash
from nlp_pheno.errors import UserError, fault_places
from nlp_pheno.files import fingerprint
from nlp_pheno.tables import READING
from nlp_pheno.text.matching.screen import Scan
from nlp_pheno.text.plain_text import PlainText
from nlp_pheno.text.reader import Reader, Row
from nlp_pheno.text.segmentation.layout import Layout, LayoutRules
from nlp_pheno.version import reader_version

_LIBRARIES = ("medspacy", "spacy", "rapidfuzz", "regex", "ftfy")
_WORD_LISTS = ("pyspellchecker", "english-words", "drug-named-entity-recognition")
ROW_READINGS = pa.schema([pa.field("row", pa.int64()), *READING])


class Readings(NamedTuple):
    """One lexicon's mentions in a batch of notes, and the notes that could not be read."""

    rows: list[Row]
    failures: dict[int, str]
    """The rows that broke the pipeline, with the error's type and place. Its message could quote the note."""


def reading_part(lexicon: Lexicon) -> str:
    """The part of a lexicon that decides how text is read, as JSON. Codes and features can change without it."""
    unread: dict[str, Any] = dict.fromkeys(("use", "title", "role", "history", "codes"), True)
    unread["categories"] = {"__all__": {"codes"}}
    concepts = {name: unread if concept.has_wordings else True for name, concept in lexicon.concepts.items()}
    return lexicon.model_dump_json(include={"name", "concepts", "real_words", "rules"}, exclude={"concepts": concepts})


def reading_hash(lexicon: Lexicon) -> str:
    """A hash of all that decides how text is read: the lexicon, the rules, the reader and its libraries."""
    rules = bundled_rules_hash(), rules_hash(lexicon.rules)
    return fingerprint(reading_part(lexicon), *rules, reader_version(), _library_versions())


@functools.cache
def _library_versions() -> list[str]:
    return [version(name) for name in (*_LIBRARIES, *_WORD_LISTS)]


@functools.lru_cache(maxsize=128)
def reader_for(part: str) -> Reader:
    """The cached reader for a result of `reading_part`."""
    return Reader(Lexicon.model_validate_json(part))


@functools.lru_cache(maxsize=8)
def _scan_for(readers: tuple[Reader, ...]) -> Scan:
    return Scan([reader.screen for reader in readers])


def as_table(rows: Sequence[Row]) -> pa.Table:
    """Readings as an Arrow table with the columns of `ROW_READINGS`."""
    return pa.Table.from_pylist(rows, ROW_READINGS)


def warm_up() -> None:
    """Load and compile what is the same for every lexicon: spaCy, the word lists and the bundled rules."""
    lexicon = Lexicon.model_validate({"name": "warm_up", "concepts": {"example": {"terms": ["example"]}}})
    reading_hash(lexicon)
    read_batch(pa.array(["No exampel."]), [Reader(lexicon)])


def read_batch(notes: pa.Array, readers: Sequence[Reader], rows: Sequence[int] | None = None) -> list[Readings]:
    """Screen and read notes, numbered as `rows`, and return one result for each reader."""
    results = [Readings([], {}) for _ in readers]
    for place, found_at in _scan_for(tuple(readers)).places(notes) if readers and len(notes) else ():
        row, note = rows[place] if rows else place, PlainText(notes[place].as_py())
        layouts: dict[LayoutRules, Layout] = {}
        for index, places in found_at.items():
            rules = readers[index].grammar.layout
            try:
                layout = layouts.get(rules) or layouts.setdefault(rules, Layout(note.text, rules))
                found = readers[index].read_at(note, layout, places)
            except (UserError, MemoryError, ImportError):
                raise
            except Exception as error:
                results[index].failures[row] = f"({type(error).__name__}) at {fault_places(error)[-1]}"
            else:
                for reading in found:
                    reading["row"] = row
                results[index].rows.extend(found)
    return results
