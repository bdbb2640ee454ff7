"""Asking about many charts: a few at a time, from the cache where it can, and with a shorter chart where it must."""

from collections.abc import Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from itertools import chain

from nlp_pheno import late
from nlp_pheno.errors import RunError, UserError
from nlp_pheno.study.assisting.answers import Answer, checked_answer, void
from nlp_pheno.study.assisting.cache import Exchange, Slot
from nlp_pheno.study.assisting.client import Client, Completion, Failure
from nlp_pheno.study.assisting.endpoint import Endpoint, record_sending
from nlp_pheno.study.assisting.instructions import Task
from nlp_pheno.study.assisting.prompts import LEAST_CHARS, ChartText
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.label_database import now

_MOST_AT_ONCE = 64
_FAILURES_IN_A_ROW = 5


@dataclass(frozen=True)
class Settings:
    """Which model is asked, where, and within what limits."""

    endpoint: Endpoint
    model: str
    max_chars: int
    max_tokens: int
    concurrency: int
    timeout: float

    def __post_init__(self) -> None:
        for is_right, message in (
            (self.model.strip() and self.model.isprintable(), "`model=` is the name by which the server knows it."),
            (self.max_chars >= LEAST_CHARS, f"`max_chars=` must be {LEAST_CHARS} or more."),
            (self.max_tokens >= 1, "`max_tokens=` must be 1 or more."),
            (1 <= self.concurrency <= _MOST_AT_ONCE, f"`concurrency=` must be from 1 to {_MOST_AT_ONCE}."),
            (0 < self.timeout <= 86_400, "`timeout=` is in seconds, above 0 and up to a day."),
        ):
            if not is_right:
                raise UserError(message)


@dataclass(frozen=True)
class Outcome:
    """What came of one chart."""

    patient_id: str
    chart_hash: str
    answer: Answer
    was_cut: bool
    time: str
    was_cached: bool = False
    failure: Failure | None = None
    """Why the server gave no answer."""


class Question:
    """One chart, to be put to the model."""

    def __init__(self, folder: PhenotypeFolder, task: Task, chart: ChartText, settings: Settings) -> None:
        self._folder, self._task, self._chart, self._settings = folder, task, chart, settings
        self.prompt = chart.prompt(settings.max_chars)
        self._slot = Slot(folder, chart, settings.model, task.digest, self.prompt.chart)
        self._earlier = self._slot.read()

    @property
    def failed_before(self) -> bool:
        """Whether the server gave no answer the last time."""
        return self._earlier is not None and self._earlier.content is None

    def cached(self) -> Outcome | None:
        """The earlier answer, unless it ran out of tokens and now would have more."""
        earlier = self._earlier
        if not earlier or self.failed_before or 0 < (earlier.ran_out_at or 0) < self._settings.max_tokens:
            return None
        return self._outcome(earlier, was_cached=True)

    async def ask(self, client: Client) -> Outcome:
        """Send the chart, halving it while it is too long for the model, and store the answer at once."""
        settings, prompt, budget = self._settings, self.prompt, self._settings.max_chars
        record_sending(self._folder, settings.endpoint, settings.model, self._chart.patient_id)
        while True:
            reply = await client.complete(self._task.instructions, prompt.message(self._task.condition))
            if isinstance(reply, Completion):
                break
            budget = max(min(budget, len(prompt.chart)) // 2, LEAST_CHARS)
            shorter = self._chart.prompt(budget)
            if not reply.is_too_long or shorter == prompt:
                self._slot.write(Exchange(content=None, max_chars=budget, time=now()))
                answer = void(f"No answer: {reply.why}.")
                return Outcome(self._chart.patient_id, self._chart.digest, answer, prompt.was_cut, now(), failure=reply)
            prompt = shorter
        ran_out_at = None if reply.is_whole else settings.max_tokens
        exchange = Exchange(content=reply.content, max_chars=budget, ran_out_at=ran_out_at, time=now())
        self._slot.write(exchange)
        return self._outcome(exchange, was_cached=False)

    def _outcome(self, exchange: Exchange, was_cached: bool) -> Outcome:
        prompt = self._chart.prompt(exchange.max_chars)
        answer = checked_answer(exchange.content or "", prompt)
        if exchange.ran_out_at and not answer.label:
            answer = void("The answer was cut short by the limit on its tokens, or by the model's context.")
        return Outcome(self._chart.patient_id, self._chart.digest, answer, prompt.was_cut, exchange.time, was_cached)


def ask_all(questions: Iterable[Question], settings: Settings) -> Generator[Outcome, None, None]:
    """Yield each outcome as it comes. Closing the iterator drops the requests that are under way."""
    client = Client(settings.endpoint, settings.model, settings.timeout, settings.max_tokens)
    running: dict[Future[Outcome], Question] = {}
    failures = 0
    # The event loop has a thread of its own, so this works inside a notebook's loop, and Ctrl-C waits for no server.
    with late.from_thread.start_blocking_portal() as portal:
        try:
            for question in chain(questions, [None]):
                if question and (outcome := question.cached()):
                    yield outcome
                    continue
                while len(running) >= (settings.concurrency if question else 1):
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        asked, outcome = running.pop(future), future.result()
                        yield outcome
                        # Charts that always fail must not bar the way to those after them.
                        if not (failure := outcome.failure):
                            failures = 0
                        elif not (failure.is_too_long or asked.failed_before):
                            failures += 1
                        if failure and failures >= _FAILURES_IN_A_ROW:
                            raise stopped(f"{failures} charts in a row got no answer", failure)
                if question:
                    running[portal.start_task_soon(question.ask, client)] = question
        finally:
            for future in running:
                future.cancel()
            portal.call(client.close)


def stopped(what: str, last: Failure) -> RunError:
    """The error for a server that answers nothing."""
    return RunError(f"{what}: {last.why}. Check the server's log, and run this again; answers so far are kept.")
