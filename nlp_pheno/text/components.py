"""Our own spaCy components, which stand before, between and after medspaCy's."""

from dataclasses import dataclass, field

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from nlp_pheno.definitions.rules import Meaning
from nlp_pheno.text.assertion.status import decide
from nlp_pheno.text.grammar import Grammar
from nlp_pheno.text.mention import Mention, Reason
from nlp_pheno.text.segmentation.layout import Layout
from nlp_pheno.text.tokens import Passage

SPANS = "mentions"
NO_SECTION = "none"
_ATTRIBUTES = ("term", "distance", "status", "historical", "laterality", "value", "rule", "cue")
_MEDSPACY_FLAGS = ("negated", "uncertain", "hypothetical", "family")


@Language.factory("nlp_pheno_note")
@dataclass(eq=False)
class WholeNote:
    """Takes the Doc as a whole note, to be read with one lexicon. Batch runs attach their own passages instead."""

    nlp: Language
    name: str
    grammar: Grammar = field(init=False)

    def __call__(self, doc: Doc) -> Doc:
        text = doc.text
        return Passage(self.grammar, Layout(text, self.grammar.layout), 0, len(text)).attach(doc)


@Language.component("nlp_pheno_layout")
def set_layout(doc: Doc) -> Doc:
    """Set sentence starts, and tag the token at which each section starts or ends, for the Sectionizer."""
    if not len(doc):
        return doc
    passage = Passage.of(doc)
    sections = passage.layout.sections(passage.start, passage.end)
    # A gap is a sentence of its own, so that no cue can take in its comma.
    starts = [
        edge for found in passage.layout.breaks_from(passage.start, passage.end) for edge in (found.start, found.end)
    ]
    starts += [cell.start for section in sections for cell in section.cells[1:]]
    # spaCy takes sentences as set only when some token after the first says so.
    doc[-1].is_sent_start = False
    for index in {0, *map(passage.token_from, starts)} - {len(doc)}:
        doc[index].is_sent_start = True

    tags = {0: NO_SECTION}
    for section, following in zip(sections, [*sections[1:], None], strict=False):
        tags[passage.token_from(section.start)] = section.heading.section
        if not following or section.end < following.start:
            tags[passage.token_from(section.end)] = NO_SECTION
    for index in tags.keys() - {len(doc)}:
        doc[index].tag_ = tags[index]
    return doc


@Language.component("nlp_pheno_terms")
def find_terms(doc: Doc) -> Doc:
    passage = Passage.of(doc)
    if passage.mentions is None:
        passage.mentions = passage.grammar.mentions(passage.layout, passage.grammar.terms.find(passage.layout.text))
    doc.spans[SPANS] = [passage.span(doc, mention) for mention in passage.mentions]
    return doc


@Language.component("nlp_pheno_senses")
def exclude_other_senses(doc: Doc) -> Doc:
    passage = Passage.of(doc)
    for span, mention in _with_mentions(doc):
        section = span[0]._.section.category
        mention.section = None if section == NO_SECTION else section
        passage.grammar.senses.exclude_if_other(passage.layout.text, mention)
    return doc


@Language.component("nlp_pheno_verdict")
def set_status(doc: Doc) -> Doc:
    passage = Passage.of(doc)
    for span, mention in _with_mentions(doc):
        if mention.status != "excluded":
            decide(passage.grammar.marks, passage.layout, mention, _nearest_cues(span))
            concept = passage.grammar.lexicon.concepts.get(mention.concept)
            if mention.value is None and (concept is None or concept.sided):
                mention.laterality = passage.grammar.laterality.of(passage.layout, mention)
    return doc


@Language.component("nlp_pheno_entities")
def set_entities(doc: Doc) -> Doc:
    """Show the mentions to spaCy's users: as `doc.ents`, and with the flags that medspaCy's users know."""
    text = Passage.of(doc).layout.text
    for span, mention in _with_mentions(doc):
        row = mention.row(text)
        for name in _ATTRIBUTES:
            span._.set(name, row[name])
        for status in _MEDSPACY_FLAGS:
            span._.set(f"is_{status}", mention.status == status)
        span._.is_historical = mention.historical
    # An entity with no flag reads as affirmed, so other senses stay in the span group alone.
    doc.set_ents(filter_spans(span for span, mention in _with_mentions(doc) if mention.status != "excluded"))
    Passage.detach(doc)
    return doc


def register_attributes() -> None:
    for name in _ATTRIBUTES:
        if not Span.has_extension(name):
            Span.set_extension(name, default=None)


def _with_mentions(doc: Doc) -> list[tuple[Span, Mention]]:
    return list(zip(doc.spans[SPANS], Passage.of(doc).mentions or [], strict=True))


def _nearest_cues(span: Span) -> dict[Meaning, Reason]:
    cues: dict[Meaning, Reason] = {}
    for modifier in sorted(span._.modifiers, key=lambda found: abs(found.modifier_span[0] - span.start)):
        cue, (start, end) = modifier.rule.metadata["cue"], modifier.modifier_span
        cues.setdefault(cue.means, Reason(cue.id, span.doc[start:end].text))
    return cues
