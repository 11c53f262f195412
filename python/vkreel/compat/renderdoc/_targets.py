"""Finds running targets, vkreel's and RenderDoc's, and controls them."""

from __future__ import annotations

import json
from collections.abc import Callable

from ... import _native
from ..._values import Path
from ...errors import Error
from ._messages import TargetControlMessage, message_of

_PORTS = range(1 << 16)


class TargetControl:
    """A connection to a running target, from `CreateTargetControl`."""

    def __init__(self, connection: _native.Connection) -> None:
        self._connection = connection

    def Connected(self) -> bool:
        return self._connection.is_connected()

    def GetTarget(self) -> str:
        """The file name of the target's executable."""
        return self._connection.target()

    def GetAPI(self) -> str:
        """Empty until a `RegisterAPI` message has been received."""
        return self._connection.api()

    def GetPID(self) -> int:
        return self._connection.pid()

    def GetBusyClient(self) -> str:
        """The client that kept this one out; empty if there was none."""
        return self._connection.busy_client() or ""

    def TriggerCapture(self, numFrames: int) -> None:
        """Captures the next frames, each into a file of its own."""
        self._connection.trigger(numFrames)

    def QueueCapture(self, frameNumber: int, numFrames: int) -> None:
        """Captures frames from this one on, each into a file of its own. Frames count from 0."""
        self._connection.queue(frameNumber, numFrames)

    def CopyCapture(self, captureId: int, localpath: Path) -> None:
        """Asks for a capture's file. `ReceiveMessage` writes it, and then gives `CaptureCopied`."""
        self._connection.copy(captureId, localpath)

    def DeleteCapture(self, captureId: int) -> None:
        self._connection.delete(captureId)

    def CycleActiveWindow(self) -> None:
        self._connection.cycle_window()

    def ReceiveMessage(self, progress: Callable[[float], object] | None = None) -> TargetControlMessage:
        """The next message, or `Noop` after a moment. `progress` hears from 0 to 1 how far a copy has come."""
        fields, thumbnail = self._connection.receive(progress)
        return message_of(json.loads(fields), thumbnail)

    def Shutdown(self) -> None:
        """Closes the connection. The target runs on."""
        self._connection.shut_down()


def EnumerateRemoteTargets(URL: str, nextIdent: int) -> int:
    """The ident of the first target above `nextIdent`, or 0 if there is none. An empty `URL` is this machine."""
    return (nextIdent in _PORTS and _native.next_target(URL, nextIdent)) or 0


def CreateTargetControl(URL: str, ident: int, clientName: str, forceConnection: bool) -> TargetControl | None:
    """Connects to a target, or gives `None`. `forceConnection` drops the client that is connected to it."""
    try:
        return TargetControl(_native.Connection(URL, ident, clientName, bool(forceConnection)))
    except (Error, OverflowError):
        return None
