"""Building the pipeline: layout, terms, medspaCy's Sectionizer, other senses, medspaCy's ConText, the status."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from nlp_pheno.definitions.loading import load_lexicon
from nlp_pheno.text.grammar import Grammar
from nlp_pheno.text.mention import Mention
from nlp_pheno.text.pipeline.components import CONTEXT, SECTIONIZER
from nlp_pheno.text.pipeline.cues import CueFinder
from nlp_pheno.text.pipeline.sections import joined, place
from nlp_pheno.text.pipeline.site.compiled import site_rules
from nlp_pheno.text.pipeline.tokens import TOKENIZER
from nlp_pheno.text.segmentation.layout import Layout

# Lexicons with the same rules share one.
_finders: dict[str, CueFinder] = {}


def load(phenotype: str | Path) -> Language:
    """The spaCy pipeline for a bundled name or a lexicon file.

    `doc.ents` holds the mentions, and `doc.spans["mentions"]` the excluded ones too. Each has `._.status`,
    `._.section_category`, `._.laterality`, `._.category`, `._.rule`, `._.cue`, and medspaCy's `._.is_negated` and its
    like.
    """
    return _build(Grammar(load_lexicon(phenotype)))


def read_mentions(grammar: Grammar, layout: Layout, mentions: list[Mention]) -> None:
    """Set the mentions' section, status, time and side by the pipeline's steps, making no Doc of the whole note."""
    titles = site.titles(layout.text) if (site := site_rules(grammar)) else []
    # The layout's own sections are worked out only around the mentions, unless they must be joined with others.
    place(grammar, layout, mentions, joined(layout, titles) if titles else [])
    grammar.senses.exclude_others(layout.text, mentions)
    if any(mention.status != "excluded" for mention in mentions):
        finder = _finders.get(grammar.rules_key) or _finders.setdefault(grammar.rules_key, CueFinder(grammar))
        finder.find(grammar, layout, mentions)
        grammar.decide(layout, mentions)


def _build(grammar: Grammar) -> Language:
    # The multi-language class skips English's tokenizer tables, which our tokenizer would only replace.
    nlp: Any = spacy.blank("xx", config={"nlp": {"tokenizer": {"@tokenizers": TOKENIZER}}})
    nlp.meta["name"] = f"nlp_pheno_{grammar.lexicon.name}"
    note = nlp.add_pipe("nlp_pheno_note")
    nlp.add_pipe("nlp_pheno_terms")
    nlp.add_pipe(SECTIONIZER, config={"rules": None, "span_attrs": None})
    nlp.add_pipe("nlp_pheno_sections")
    nlp.add_pipe("nlp_pheno_senses")
    nlp.add_pipe("nlp_pheno_context", CONTEXT)
    nlp.add_pipe("nlp_pheno_verdict")
    nlp.add_pipe("nlp_pheno_entities")
    note.use(grammar)
    return nlp  # type: ignore[no-any-return]
