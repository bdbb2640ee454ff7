"""Our own spaCy components, which stand before, between and after medspaCy's."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.text.grammar import Grammar
from nlp_pheno.text.medspacy_import import ConText, ConTextRule, SectionRule
from nlp_pheno.text.mention import Mention
from nlp_pheno.text.pipeline.context import SentenceConText
from nlp_pheno.text.pipeline.modifiers import set_modifiers
from nlp_pheno.text.pipeline.sections import joined, place, show_sections
from nlp_pheno.text.pipeline.site.compiled import site_rules
from nlp_pheno.text.pipeline.site.sections import titles_in
from nlp_pheno.text.pipeline.tokens import NOTE, SPANS, Note
from nlp_pheno.text.plain_text import PlainText
from nlp_pheno.text.segmentation.layout import Layout

SECTIONIZER, CONTEXT = "medspacy_sectionizer", "medspacy_context"
Language.factory("nlp_pheno_context", func=SentenceConText)
_VALUE = ("value", "value_high", "unit", "comparator")
_ATTRIBUTES = ("term", "distance", "status", "historical", "laterality", "category", "rule", "cue", *_VALUE)
_MEDSPACY_FLAGS = ("negated", "uncertain", "hypothetical", "family")

# On import, so that a pipeline or Doc that is unpickled in another process finds them.
ConText.register_graph_attributes()
for _name in _ATTRIBUTES:
    if not Span.has_extension(_name):
        Span.set_extension(_name, default=None)


@Language.factory("nlp_pheno_note")
@dataclass(eq=False)
class NoteLayout:
    """The first component: holds the lexicon, gives ConText its rules, and splits sentences."""

    nlp: Language
    name: str
    grammar: Grammar = field(init=False)

    def use(self, grammar: Grammar) -> None:
        """Take a compiled lexicon, and give its cues to medspaCy's ConText."""
        self.grammar = grammar
        # Compiled now, so that a rule that cannot match is refused before any note is read.
        site_rules(grammar)
        if context := self._component(CONTEXT):
            context.use(grammar)

    def __call__(self, doc: Doc) -> Doc:
        text = PlainText(doc.text)
        note = Note(self.grammar, text, Layout(text.text, self.grammar.layout))
        note.attach(doc)
        starts = [found.end for found in note.layout.breaks_from(0, len(note.layout.text))]
        starts += [cell.start for section in note.layout.sections() for cell in section.cells[1:]]
        if len(doc):
            # spaCy takes sentences as set only when some token after the first says so.
            doc[-1].is_sent_start = False
            for index in {0, *map(note.token_from, starts)} - {len(doc)}:
                doc[index].is_sent_start = True
        return doc

    def to_bytes(self, **_: Any) -> bytes:
        """Serialise the lexicon and the user's own medspaCy rules, without those rules' functions."""
        sectionizer, context = self._component(SECTIONIZER), self._component(CONTEXT)
        stored = {
            "lexicon": self.grammar.lexicon.model_dump_json(exclude_defaults=True),
            "sections": [rule.to_dict() for rule in sectionizer.rules] if sectionizer else [],
            "cues": [rule.to_dict() for rule in context.added] if context else [],
        }
        return json.dumps(stored).encode()

    def from_bytes(self, data: bytes, **_: Any) -> Self:
        """Load what `to_bytes` stored."""
        stored = json.loads(data)
        self.use(Grammar(Lexicon.model_validate_json(stored["lexicon"])))
        for name, key, kind in ((SECTIONIZER, "sections", SectionRule), (CONTEXT, "cues", ConTextRule)):
            if stored[key]:
                self._component(name).add([kind.from_dict(rule) for rule in stored[key]])
        return self

    def to_disk(self, path: Path, **_: Any) -> None:
        """Write `to_bytes` to a file."""
        path.write_bytes(self.to_bytes())

    def from_disk(self, path: Path, **_: Any) -> Self:
        """Load what `to_disk` wrote."""
        return self.from_bytes(path.read_bytes())

    def _component(self, name: str) -> Any:
        return dict(self.nlp.components).get(name)


@Language.component("nlp_pheno_terms")
def find_terms(doc: Doc) -> Doc:
    """Find the lexicon's mentions, and put them in the Doc's span group."""
    note = Note.of(doc)
    grammar, hits = note.grammar, note.grammar.terms.find(note.layout.text)
    site = site_rules(grammar)
    note.mentions = site.mentions(grammar, note.layout, hits) if site else grammar.mentions(note.layout, hits)
    doc.spans[SPANS] = [note.span(doc, mention) for mention in note.mentions]
    return doc


@Language.component("nlp_pheno_sections")
def set_sections(doc: Doc) -> Doc:
    """Join the sections of the rules that a caller gave the pipeline's Sectionizer with the lexicon's."""
    # The Sectionizer always sets one section. To switch it off is to ask for none.
    if doc._.sections:
        note = Note.of(doc)
        titles = titles_in(doc, note.text.in_plain)
        if site := site_rules(note.grammar):
            taken = {at for title in titles for at in range(title.start, title.title_end)}
            titles += [
                own for own in site.titles(note.layout.text) if taken.isdisjoint(range(own.start, own.title_end))
            ]
        sections = joined(note.layout, titles)
        place(note.grammar, note.layout, note.mentions or [], sections)
        show_sections(doc, sections)
    return doc


@Language.component("nlp_pheno_senses")
def exclude_other_senses(doc: Doc) -> Doc:
    """Exclude the mentions whose term is used in another sense."""
    note = Note.of(doc)
    note.grammar.senses.exclude_others(note.layout.text, note.mentions or [])
    return doc


@Language.component("nlp_pheno_verdict")
def set_status(doc: Doc) -> Doc:
    """Set each mention's status, time and side."""
    note = Note.of(doc)
    note.grammar.decide(note.layout, note.mentions or [])
    return doc


@Language.component("nlp_pheno_entities")
def set_entities(doc: Doc) -> Doc:
    """Show the mentions to spaCy's users: as `doc.ents`, and with the flags that medspaCy's users know."""
    note = Note.of(doc)
    mentions: list[tuple[Span, Mention]] = list(zip(doc.spans[SPANS], note.mentions or [], strict=True))
    for span, mention in mentions:
        row, own = mention.row(note.text), span._
        for name in _ATTRIBUTES:
            own.set(name, row[name])
        for status in _MEDSPACY_FLAGS:
            own.set(f"is_{status}", mention.status == status)
        own.is_historical = row["historical"]
    # An entity with no flag reads as affirmed, so other senses stay in the span group alone.
    standing = [(span, mention) for span, mention in mentions if mention.status != "excluded"]
    doc.set_ents(filter_spans(span for span, _ in standing))
    set_modifiers(doc, standing)
    del doc.user_data[NOTE]
    return doc
