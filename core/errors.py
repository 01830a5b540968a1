"""Errors whose message is written for the user: it names the cause and says what to do."""


class InputError(Exception):
    """The user's files or settings cannot be used as they are."""


class LimitError(InputError):
    """A stated limit was passed. Unlike one unreadable file, this stops the whole job."""


class RuleError(InputError):
    """A setting names something that the corpus lacks: `rule` is the entry of `setting` that is at fault."""

    def __init__(self, message: str, setting: str, rule: str) -> None:
        super().__init__(message)
        self.setting, self.rule = setting, rule


class PhraseError(InputError):
    """A typed phrase has no answer. The corpus and the settings are not at fault."""


class QueryError(PhraseError):
    """A query cannot be run. A second line, if there is one, has ▶ at the mistake."""


class MissingCorpusError(InputError):
    """A project's corpus is not where it was."""


class SaveError(InputError):
    """A change could not be written, and so was not made."""


class SkippedFileWarning(UserWarning):
    """A file could not be read. The others were."""


class DoubtfulFileWarning(UserWarning):
    """A file was read, but perhaps wrongly."""
