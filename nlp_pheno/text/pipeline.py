"""The spaCy pipeline: layout, terms, medspaCy's Sectionizer, other senses, medspaCy's ConText, the status."""

import threading
from itertools import groupby
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from nlp_pheno.definitions.loading import load_lexicon
from nlp_pheno.text.components import NO_SECTION, SPANS, register_attributes
from nlp_pheno.text.context_rules import ContextRules
from nlp_pheno.text.grammar import Grammar
from nlp_pheno.text.medspacy_import import SectionRule
from nlp_pheno.text.mention import Mention
from nlp_pheno.text.segmentation.layout import Layout
from nlp_pheno.text.tokens import Passage, Tokenizer

_MEDSPACY = {"rules": None, "input_span_type": "group", "span_group_name": SPANS, "span_attrs": None}
# ConText compares every cue with every other, so a longer text goes in sentence by sentence.
_LONGEST_DOC = 20_000
# spaCy's vocabulary never forgets a word, so a shared pipeline is renewed at this size.
_LARGEST_VOCABULARY = 300_000
# Lexicons with the same rules share a pipeline, which one thread uses at a time.
_shared: dict[str, tuple[Language, ContextRules]] = {}
_sharing = threading.Lock()


def load(phenotype: str | Path) -> Language:
    """The spaCy pipeline for a bundled name or a lexicon file.

    `doc.ents` holds the mentions, and `doc.spans["mentions"]` the excluded ones too. Each has `._.status`,
    `._.section_category`, `._.laterality`, `._.rule`, `._.cue`, and medspaCy's `._.is_negated` and its like.
    """
    nlp, cues = _build(Grammar(load_lexicon(phenotype)))
    cues.add_all()
    return nlp


def read_mentions(grammar: Grammar, layout: Layout, mentions: list[Mention], is_whole: bool) -> None:
    """Qualify the mentions in place, from one Doc of the whole note or from one Doc for each sentence."""
    if is_whole and len(layout.text) <= _LONGEST_DOC:
        passages = [Passage(grammar, layout, 0, len(layout.text), mentions)]
    else:
        by_sentence = groupby(mentions, lambda mention: mention.sentence)
        passages = [Passage(grammar, layout, start, end, list(group)) for (start, end), group in by_sentence]
    with _sharing:
        key = grammar.rules_key
        if key not in _shared or len(_shared[key][0].vocab) > _LARGEST_VOCABULARY:
            _shared[key] = _build(grammar)
        nlp, cues = _shared[key]
        # The first component makes a passage of a whole Doc, and the last only serves callers of `load`.
        components = [component for _, component in nlp.pipeline[1:-1]]
        for passage in passages:
            doc = passage.attach(nlp.tokenizer(passage.layout.text[passage.start : passage.end]))
            cues.add_for(doc)
            for component in components:
                component(doc)


def _build(grammar: Grammar) -> tuple[Language, ContextRules]:
    register_attributes()
    # The multi-language class skips English's tokenizer tables, which our tokenizer would only replace.
    nlp = spacy.blank("xx")
    nlp.tokenizer = Tokenizer(nlp.vocab)
    nlp.meta["name"] = f"nlp_pheno_{grammar.lexicon.name}"

    def add(name: str, config: dict[str, Any] | None = None) -> Any:
        return nlp.add_pipe(name, config=config or {})

    add("nlp_pheno_note").grammar = grammar
    add("nlp_pheno_layout")
    add("nlp_pheno_terms")
    sections = sorted({NO_SECTION, *(heading.section for heading in grammar.rules.headings)})
    add("medspacy_sectionizer", _MEDSPACY).add([SectionRule(name, name, [{"TAG": name}]) for name in sections])
    add("nlp_pheno_senses")
    context = add("medspacy_context", _MEDSPACY | {"phrase_matcher_attr": "NORM"})
    add("nlp_pheno_verdict")
    add("nlp_pheno_entities")
    return nlp, ContextRules(context, grammar.rules)
