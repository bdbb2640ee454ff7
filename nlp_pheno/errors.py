"""The errors that front ends show as a message. None may quote note text."""


class UserError(Exception):
    """A mistake that the user can mend. The message names the file, the place and the mend."""


class RunError(Exception):
    """A run that stopped for a reason outside the user's input. Running again resumes it."""
