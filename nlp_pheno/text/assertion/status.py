"""From a mention's section, marks and cues to its status and time."""

from nlp_pheno.definitions.rules import FORM_ANSWER, PLAN_CONDITION, TEST_RESULT, Rules, Status
from nlp_pheno.text.assertion.answers import Answers
from nlp_pheno.text.assertion.claims import Claims
from nlp_pheno.text.assertion.marks import Marks
from nlp_pheno.text.assertion.parsing import Parse, Range
from nlp_pheno.text.assertion.persons import Persons
from nlp_pheno.text.assertion.procedures import condition_of
from nlp_pheno.text.assertion.results import tested
from nlp_pheno.text.assertion.scope import is_presupposed
from nlp_pheno.text.assertion.timing import Timing
from nlp_pheno.text.mention import Mention, Reason
from nlp_pheno.text.segmentation.layout import Layout

_PRECEDENCE: tuple[Status, ...] = ("excluded", "family", "negated", "hypothetical", "uncertain", "affirmed")


class Verdicts:
    """Combines a mention's section, marks, cues and form answer into its status and time."""

    def __init__(self, rules: Rules, claims: Claims) -> None:
        self._marks, self._claims, self._timing = Marks(rules.marks), claims, Timing(rules)
        self._answers = None if FORM_ANSWER in rules.disabled else Answers(rules)
        self._persons, self._reads_tests = Persons(rules, claims), TEST_RESULT not in rules.disabled
        self._reads_conditions = PLAN_CONDITION not in rules.disabled

    def decide(self, layout: Layout, mention: Mention, kind: str) -> None:
        """Set a mention's `status`, `reason` and `past`."""
        text, answer, offset = layout.text, None, mention.sentence[0]
        parse = self._claims.parse(text[slice(*mention.sentence)])
        words = parse.span(mention.start - offset, mention.end - offset)
        section = layout.section(mention.start)
        # A combined heading's own words, as in Social/Family History, decide no item.
        first = section.label.end if section and section.heading.unless else 0
        reasons = {means: reason for means, reason in reversed(mention.cues) if reason.start >= first}
        own = reasons.get("patient")
        if not own:
            # A later label ends a heading's list, as in "Ruled out: A. Confirmed: B".
            is_list = section and section.heading.extent == "list"
            if mention.heading and not (section and is_list and mention.label and mention.label[0] > section.label.end):
                reasons.setdefault(*mention.heading)
        relative = self._persons.relative(layout, mention, parse, words)
        if relative and not (own and own.start > relative.start):
            reasons.setdefault("family", relative)

        if mention.value is None:
            self._settle(reasons, parse, words, kind, offset)
            in_exam_row = section is not None and section.heading.extent == "row"
            in_cell = section is not None and bool(section.cells)
            answer = self._answers.of(text, mention) if self._answers and not in_cell else None
            # In a table, what follows the cell is the other side's.
            end = mention.sentence[1] if in_cell else len(text)
            mark = self._marks.first(text, mention.start, mention.end, end, in_exam_row)
            # A question about "my gout" does not put the gout in doubt.
            mark = None if mark and mark[0] == "uncertain" and parse.has(words[0] - 1, "possessive") else mark
            if mark:
                if mark[0] in ("affirmed", "excluded"):
                    # A tick says that an item applies, and its label says how.
                    is_ticked = mark[0] == "affirmed" and mark[1].rule.startswith("form.")
                    kept = ("family", "hypothetical") if is_ticked and mention.label else ("family",)
                    reasons = {means: reason for means, reason in reasons.items() if means in kept}
                # "Laparotomy +/- stoma" is a plan.
                mark = (
                    ("hypothetical", mark[1]) if mark[1].cue.strip() in ("+/-", "±") and kind == "procedure" else mark
                )
                reasons[mark[0]] = mark[1]
            if answer and answer[0] == "negated":
                reasons.setdefault(*answer)
                answer = None
            elif answer and mark and mark[0] in ("negated", "uncertain"):
                del reasons[mark[0]]
        if ("negated" in reasons or "uncertain" in reasons) and (
            mention.value is not None or is_presupposed(parse, *words)
        ):
            # A number that was measured stands, whatever is denied or doubted beside it. So does a disease's flare.
            reasons.pop("negated", None)
            reasons.pop("uncertain", None)

        mention.past = self._timing.past(text, mention, answer)
        for status in _PRECEDENCE:
            if status in reasons:
                mention.status, mention.reason = status, reasons[status]
                break

    def _settle(self, reasons: dict[str, Reason], parse: Parse, words: Range, kind: str, offset: int) -> None:
        """Let a test's result, or a later word on a doubt or a plan, decide."""

        if self._reads_tests and kind in ("condition", "span") and (result := tested(parse, words)):
            if result[0] == "affirmed":
                reasons.pop("uncertain", None)
                reasons.pop("hypothetical", None)
            else:
                reasons.setdefault(result[0], result[1].moved(offset))
        if kind == "procedure" and self._reads_conditions and (condition := condition_of(parse, words)):
            reasons.setdefault("hypothetical", condition.moved(offset))
        open_ones = [means for means, reason in reasons.items() if self._is_open(means, reason.rule)]
        if not open_ones:
            return
        # What was offered or refused is a procedure, whatever its name.
        is_event = kind == "span" and any(reasons[means].rule in self._claims.of_events for means in open_ones)
        if not (outcome := self._claims.outcome(parse, words, "procedure" if is_event else kind)):
            return
        ending, reason = outcome[0], outcome[1].moved(offset)
        if ending != "affirmed":
            reasons.setdefault(ending, reason)
            return
        for means in open_ones:
            if means != "negated" or reason.start > reasons[means].end:
                del reasons[means]

    def _is_open(self, means: str, rule: str) -> bool:
        """A doubt, a plan or a refusal may be overtaken. A warning or a condition stands: "if gout is confirmed"."""
        if means == "negated":
            return rule in self._claims.of_events
        return means == "uncertain" or (
            means == "hypothetical" and (rule == TEST_RESULT or rule in self._claims.framed)
        )
