"""The spaCy pipeline: layout, terms, medspaCy's Sectionizer, other senses, medspaCy's ConText, the verdict."""

import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Span

from nlp_pheno.definitions.loading import load_lexicon
from nlp_pheno.definitions.rules import Cue, Rules
from nlp_pheno.text.components import NO_SECTION, SPANS, register_attributes
from nlp_pheno.text.cue_reach import CueReach
from nlp_pheno.text.grammar import Grammar
from nlp_pheno.text.tokens import WRAP, Passage, Tokenizer

# Importing medspaCy switches off every warning in the process.
with warnings.catch_warnings():
    from medspacy.context import ConTextRule
    from medspacy.section_detection import SectionRule
# medspaCy runs each of its matchers, also those that hold no pattern.
warnings.filterwarnings("ignore", message=r"\[W036\]")

_MEDSPACY = {"rules": None, "input_span_type": "group", "span_group_name": SPANS, "span_attrs": None}
# spaCy's vocabulary never forgets a word, so a shared pipeline is renewed at this size.
_LARGEST_VOCABULARY = 300_000
_shared: dict[str, Language] = {}


def load(phenotype: str | Path) -> Language:
    """The spaCy pipeline for a bundled name or a lexicon file.

    `doc.ents` holds the mentions, and `doc.spans["mentions"]` the excluded ones too. Each has `._.status`,
    `._.section_category`, `._.laterality`, `._.rule`, `._.cue` and medspaCy's `._.is_negated` and its like.
    """
    return build(Grammar(load_lexicon(phenotype)))


def shared(grammar: Grammar) -> Language:
    """A pipeline for passages. Lexicons with the same rules share one, as it is slow to build."""
    key = grammar.rules_key
    if key not in _shared or len(_shared[key].vocab) > _LARGEST_VOCABULARY:
        _shared[key] = build(grammar)
    return _shared[key]


def read_passages(grammar: Grammar, passages: Iterable[Passage]) -> None:
    """Qualify the mentions of each passage, in place."""
    nlp = shared(grammar)
    steps = nlp.pipeline[1:-1]
    for passage in passages:
        doc = passage.attach(nlp.tokenizer(passage.layout.text[passage.start : passage.end]))
        for name, component in steps:
            component(doc)
            if name == "nlp_pheno_senses" and all(mention.status == "excluded" for mention in passage.mentions or ()):
                break


def build(grammar: Grammar) -> Language:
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
    context.add([rule for cue in grammar.rules.cues for rule in _context_rules(cue, grammar.rules)])
    add("nlp_pheno_verdict")
    add("nlp_pheno_entities")
    return nlp


def _context_rules(cue: Cue, rules: Rules) -> Iterator[ConTextRule]:
    reach = CueReach(cue, rules.wording)

    def reaches(target: Span, modifier: Span, _between: Span) -> bool:
        passage = Passage.of(target.doc)
        return reach.reaches(passage.layout, passage.in_note(modifier), passage.in_note(target))

    if cue.forward and cue.backward:
        direction = "BIDIRECTIONAL"
    else:
        direction = "FORWARD" if cue.forward else "BACKWARD" if cue.backward else "PSEUDO"
    stopped_by = {other.id.upper() for other in rules.cues if cue.means in other.stops}
    for phrase in cue.phrases:
        words = phrase.split()
        wrapped = [" ".join(words[:cut]) + WRAP + " ".join(words[cut:]) for cut in range(1, len(words))]
        for literal in (phrase, *wrapped):
            yield ConTextRule(
                literal,
                cue.id,
                direction=direction,
                on_modifies=reaches,
                terminated_by=stopped_by,
                metadata={"cue": cue},
            )
