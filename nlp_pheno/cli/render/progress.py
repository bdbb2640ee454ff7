"""Showing progress on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

_SECONDS_BETWEEN_LINES = 10


@contextmanager
def showing_progress() -> Iterator[Callable[[str], None]]:
    """A spinner on a terminal. In a log, a line for each step and now and then during it."""
    console = Console(stderr=True)
    if console.is_terminal:
        with console.status("Starting") as status:
            yield lambda message: status.update(Text(message))
        return
    step, shown = "", 0.0

    def log(message: str) -> None:
        nonlocal step, shown
        if message.partition(":")[0] != step or time.monotonic() - shown > _SECONDS_BETWEEN_LINES:
            step, shown = message.partition(":")[0], time.monotonic()
            console.print(Text(message), soft_wrap=True)

    yield log
