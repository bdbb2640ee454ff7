"""The errors that front ends show as a message. None may quote note text."""


class UserError(Exception):
    """A mistake that the user can mend. The message names the file, the place and the mend."""


class RunError(Exception):
    """A run that stopped for a reason outside the user's input. Running again resumes it."""


def printable(text: str) -> str:
    """Text with its control characters replaced, so that a note or an id cannot drive the terminal."""
    return "".join(sign if sign.isprintable() or sign == "\n" else " " if sign.isspace() else "?" for sign in text)
