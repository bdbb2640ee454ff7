"""The errors that front ends show as a message. None may quote note text."""

import traceback
from pathlib import Path
from typing import Any, get_args


class UserError(Exception):
    """A mistake that the user can fix. The message names the file, the place and the fix.

    It writes an option as Python does, in backticks: `dates="dmy"`, `pooled=True`, `encoding=`. The commands print
    those as flags.
    """


class RunError(Exception):
    """A run that stopped for a reason outside the user's input. Running again resumes it."""


def check_choice(argument: str, value: object, choices: Any) -> None:
    """`choices` is a Literal type. None means that the argument was not given."""
    if value is not None and value not in get_args(choices):
        raise UserError(f"`{argument}=` is one of {', '.join(get_args(choices))}, not {value}.")


def fault_report(error: BaseException) -> str:
    """Where a fault happened, without its message, which could quote a note."""
    frames = traceback.extract_tb(error.__traceback__)
    places = "".join(f"  {Path(frame.filename).name}:{frame.lineno} in {frame.name}\n" for frame in frames)
    return f"nlp-pheno met a fault of its own ({type(error).__name__}). Please report these lines:\n{places}"


def printable(text: str) -> str:
    """Text with its control characters replaced, so that a note or an id cannot drive the terminal."""
    return "".join(sign if sign.isprintable() or sign == "\n" else " " if sign.isspace() else "?" for sign in text)
