"""The exceptions that vkreel raises. Each message names its cause."""


class Error(Exception):
    """The base of every exception that vkreel raises."""


class UsageError(Error, ValueError):
    """The request is wrong. The message names the argument and its valid values."""


class FrameError(UsageError):
    """The capture has no such frame."""


class EventError(UsageError):
    """The frame has no such event, or the event is not of the kind that the query needs."""


class ResourceError(UsageError):
    """No resource has that id or name, several have that name, or it is of the wrong kind."""


class CaptureError(Error):
    """A capture cannot be made or opened, or is damaged."""


class FileError(Error, OSError):
    """A file other than the capture cannot be read or written."""


class UnavailableError(Error):
    """The request is sound, but this capture or this machine cannot meet it."""


class ShaderError(Error):
    """A shader cannot be compiled, translated or rewritten."""


class ReplayError(Error):
    """The capture cannot be replayed on this GPU."""


class CrashError(ReplayError):
    """The process that held the driver died. The capture stays open, and the next query starts another."""

    def __init__(self, message: str, event_id: int | None = None) -> None:
        super().__init__(message)
        self.event_id = event_id
        """The event that the replay was running to, if that is known."""


class TimeLimitError(Error, TimeoutError):
    """The work did not end within the time that it was given, and was stopped."""


class CaptureWarning(UserWarning):
    """The capture is cut off, or its replay may differ from what the program did."""
