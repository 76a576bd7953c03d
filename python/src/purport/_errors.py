class PurportError(Exception):
    """purport could not do what was asked. The message gives the cause and the fix."""


class UsageError(PurportError, ValueError):
    """An option has a value that purport does not take."""


class RequestError(PurportError, ValueError):
    """One sentence was refused. The model goes on working."""

    def __init__(self, message: str, code: str = "bad_request") -> None:
        super().__init__(message)
        self.code = code


class ProcessError(PurportError):
    """The binary could not be started, or was killed. The next call starts it again."""
