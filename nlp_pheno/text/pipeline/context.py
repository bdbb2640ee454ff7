"""medspaCy's ConText with our cues, run one sentence at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby, pairwise
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from nlp_pheno.definitions.loading import bundled_rules
from nlp_pheno.definitions.rules import LIST_LABEL, Cue, Rules
from nlp_pheno.text.assertion.claims import Claim
from nlp_pheno.text.assertion.cue_reach import CueReach, Sentence
from nlp_pheno.text.assertion.lists import label_of, said_by_label
from nlp_pheno.text.grammar import Grammar
from nlp_pheno.text.medspacy_import import CUE_MEANINGS, ConText, ConTextRule
from nlp_pheno.text.mention import Mention, Reason
from nlp_pheno.text.pipeline.hooks import (
    PREDICATE,
    SPANS,
    SentenceReading,
    Target,
    is_argument,
    keep_the_useful,
    phrase_reaches,
)
from nlp_pheno.text.pipeline.site.compiled import site_rules
from nlp_pheno.text.pipeline.tokens import WRAP, Note, words_of
from nlp_pheno.text.segmentation.layout import Layout

_MOST_REMEMBERED = 50_000
_DIRECTIONS = {(True, True): "BIDIRECTIONAL", (True, False): "FORWARD", (False, True): "BACKWARD"}
_Found = tuple[Claim, ...]


class SentenceConText(ConText):  # type: ignore[misc]
    """medspaCy's ConText, run on one sentence at a time, since it compares every cue with every other.

    A repeated sentence is read once. Adding all our cues takes seconds, so each waits until a text has it.
    """

    def __init__(self, nlp: Language, name: str) -> None:
        super().__init__(nlp, name, None, phrase_matcher_attr="NORM", input_span_type="group", span_group_name=SPANS)
        self.context_attributes_mapping = None
        self.added: list[ConTextRule] = []
        """The rules that the user has added."""
        self._cues: list[Cue] = []
        self._waiting: dict[tuple[str, ...], list[tuple[str, dict[str, Any]]]] = defaultdict(list)
        self._openings: set[tuple[str, ...]] = set()
        self._literals: set[str] = set()
        self._seen: dict[tuple[Sentence, tuple[Target, ...]], list[_Found]] = {}

    def use(self, rules: Rules) -> None:
        """Take the cues of our rules, each to be added when a text first holds it."""
        self._cues, bundled = rules.cues, {cue.id for cue in bundled_rules().cues}
        for cue in (cue for cue in rules.cues if not cue.frame):
            self._literals.update(cue.phrases)
            settings = {
                "category": cue.id,
                "direction": _DIRECTIONS.get((bool(cue.forward), bool(cue.backward)), "PSEUDO"),
                "on_match": keep_the_useful,
                "on_modifies": partial(phrase_reaches, CueReach(cue), cue.means),
                "terminated_by": self._stops(cue.means),
                "metadata": {
                    "id": cue.id,
                    "means": cue.means,
                    "is_open": cue.id in bundled and not cue.id.startswith("pseudo."),
                },
            }
            for phrase in cue.phrases:
                opening = tuple(words_of(phrase)[:2])
                self._waiting[opening].append((phrase, settings))
                if cue.means:
                    self._openings.add(opening)

    @property
    def rules(self) -> list[ConTextRule]:
        """All the ConText rules, including those that no text has needed yet."""
        self._add_waiting(list(self._waiting))
        return list(super().rules)

    def add(self, rules: ConTextRule | Iterable[ConTextRule]) -> None:
        """Add a user's rules. One of medspaCy's categories sets our status, and stops where our own cues do."""
        listed = [rules] if isinstance(rules, ConTextRule) else list(rules)
        super().add(listed)
        for rule in listed:
            rule.terminated_by |= self._stops(CUE_MEANINGS.get(rule.category))
        self.added += listed
        self._seen.clear()

    def __call__(self, doc: Doc, targets: str | None = None) -> Doc:
        note = Note.of(doc)
        self.find_cues(note.grammar, note.layout, note.mentions or [])
        return doc

    def find_cues(self, grammar: Grammar, layout: Layout, mentions: list[Mention]) -> None:
        """Add to each mention's `cues` those that apply to it, nearest first."""
        standing = (mention for mention in mentions if mention.status != "excluded")
        for (first, last), group in groupby(standing, lambda mention: mention.sentence):
            own = list(group)
            sentence = Sentence(layout.text[first:last], layout.lists_both(own[0].start))
            targets = tuple(Target(m.start - first, m.end - first, m.concept, grammar.kind_of(layout, m)) for m in own)
            for mention, target, cues in zip(own, targets, self._cues_in(grammar, sentence, targets), strict=True):
                mention.cues += tuple((means, reason.moved(first)) for means, reason in cues)
                if LIST_LABEL not in grammar.rules.disabled:
                    mention.cues += tuple(self._from_label(grammar, layout, mention, target))

    def _from_label(
        self, grammar: Grammar, layout: Layout, mention: Mention, target: Target
    ) -> Iterator[tuple[str, Reason]]:
        parse = grammar.claims.parse(layout.text[slice(*mention.sentence)])
        at, _ = parse.span(target.start, target.end)

        def read(text: str, start: int, end: int) -> list[tuple[str, bool]]:
            (cues,) = self._cues_in(grammar, Sentence(text, False), (target._replace(start=start, end=end),))
            return [(means, reason.rule in grammar.claims.framed) for means, reason in cues]

        mention.label = label = label_of(layout, mention, parse, at)
        if label:
            words = layout.text[slice(*label)]
            for means in said_by_label(grammar.claims.parse(words), parse, at, target.kind, read):
                yield means, Reason(LIST_LABEL, words, *label)

    def _cues_in(self, grammar: Grammar, sentence: Sentence, targets: tuple[Target, ...]) -> list[_Found]:
        if (found := self._seen.get((sentence, targets))) is None:
            if len(self._seen) > _MOST_REMEMBERED:
                self._seen.clear()
            found = self._seen[sentence, targets] = self._read(grammar, sentence, targets)
        return found

    def _read(self, grammar: Grammar, sentence: Sentence, targets: tuple[Target, ...]) -> list[_Found]:
        site = site_rules(grammar)
        site_cues, taken = site.cues if site else None, {rule.literal.lower() for rule in self.added}
        reading = SentenceReading(grammar.claims, sentence, targets, taken)
        words = words_of(sentence.text.lower())
        openings = [*zip(words), *pairwise(words)]
        if not (self.added or site_cues or reading.heads) and self._openings.isdisjoint(openings):
            return [()] * len(targets)
        self._add_waiting([opening for opening in openings if opening in self._waiting])
        self._add_predicates({*reading.heads.values()} - self._literals)
        doc = self.nlp.tokenizer(sentence.text)
        # spaCy takes sentences as set only when some token after the first says so.
        doc[-1].is_sent_start = len(doc) == 1
        reading.attach(doc)
        graph = super().__call__(doc)._.context_graph
        return reading.results(doc, site_cues.joined(doc, graph) if site_cues else graph)

    def _add_predicates(self, words: set[str]) -> None:
        """Each has a category of its own, as ConText ends a cue's scope at the next of its category."""
        for word in words:
            self._literals.add(word)
            stops = self._stops("negated") & self._stops("uncertain")
            hooks = {"on_match": keep_the_useful, "on_modifies": is_argument}
            super().add([ConTextRule(word, PREDICATE + word, terminated_by=stops, **hooks)])

    def _stops(self, means: str | None) -> set[str]:
        return {cue.id.upper() for cue in self._cues if means in cue.stops}

    def _add_waiting(self, openings: list[tuple[str, ...]]) -> None:
        taken = {rule.literal.lower() for rule in self.added}
        for opening in openings:
            for phrase, settings in self._waiting.pop(opening, ()):
                super().add([ConTextRule(literal, **settings) for literal in _wrapped(phrase) if phrase not in taken])


def _wrapped(phrase: str) -> Iterator[str]:
    """The phrase, and each way in which one line break can fall inside it."""
    words = phrase.split()
    yield phrase
    yield from (" ".join(words[:cut]) + WRAP + " ".join(words[cut:]) for cut in range(1, len(words)))
