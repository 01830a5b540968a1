"""Errors whose message is written for the user: it names the cause and says what to do."""


class InputError(Exception):
    """The user's files or settings cannot be used as they are."""


class LimitError(InputError):
    """A stated limit was passed. Unlike one unreadable file, this stops the whole job."""
