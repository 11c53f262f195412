"""What a target tells its client."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any


class TargetControlMessageType(IntEnum):
    Unknown = 0
    Disconnected = 1
    Busy = 2
    Noop = 3
    NewCapture = 4
    CaptureCopied = 5
    RegisterAPI = 6
    NewChild = 7
    CaptureProgress = 8
    CapturableWindowCount = 9
    RequestShow = 10


@dataclass
class NewCaptureData:
    """A capture that the target has made. For `CaptureCopied` only `captureId` and `path`, the copy's, are set."""

    captureId: int = 0
    frameNumber: int = 0
    timestamp: int = 0
    """Seconds since 1970."""
    byteSize: int = 0
    thumbnail: bytes = field(default=b"", repr=False)
    """Rows of 8-bit red, green and blue."""
    thumbWidth: int = 0
    thumbHeight: int = 0
    path: str = ""
    """On the target's machine."""
    title: str = ""
    api: str = ""
    local: bool = True
    """Whether the path exists on this machine."""


@dataclass
class APIUseData:
    name: str = ""
    presenting: bool = False
    supported: bool = False
    supportMessage: str = ""
    """Why the API is not supported."""


@dataclass
class BusyData:
    clientName: str = ""
    """The client that is connected to the target."""


@dataclass
class NewChildData:
    processId: int = 0
    ident: int = 0


@dataclass
class TargetControlMessage:
    """`type` says which of the other attributes is set."""

    type: TargetControlMessageType = TargetControlMessageType.Unknown
    newCapture: NewCaptureData = field(default_factory=NewCaptureData)
    apiUse: APIUseData = field(default_factory=APIUseData)
    busy: BusyData = field(default_factory=BusyData)
    newChild: NewChildData = field(default_factory=NewChildData)
    capProgress: float = -1.0
    """From 0 to 1 while a capture is being made, else -1."""
    capturableWindowCount: int = 0


def message_of(fields: dict[str, Any], thumbnail: bytes) -> TargetControlMessage:
    message = TargetControlMessage(TargetControlMessageType[fields["type"]])
    match message.type:
        case TargetControlMessageType.NewCapture:
            capture = fields["capture"]
            message.newCapture = NewCaptureData(
                captureId=capture["id"],
                frameNumber=capture["frame"],
                timestamp=capture["timestamp"],
                byteSize=capture["size"],
                thumbnail=thumbnail,
                thumbWidth=fields["width"],
                thumbHeight=fields["height"],
                path=capture["path"],
                title=capture["title"],
                api=capture["api"],
                local=capture["is_local"],
            )
        case TargetControlMessageType.CaptureCopied:
            message.newCapture = NewCaptureData(captureId=fields["id"], path=fields["path"])
        case TargetControlMessageType.RegisterAPI:
            message.apiUse = APIUseData(
                fields["name"], fields["presenting"], fields["supported"], fields["support_message"]
            )
        case TargetControlMessageType.Busy:
            message.busy = BusyData(fields["client"])
        case TargetControlMessageType.NewChild:
            message.newChild = NewChildData(fields["pid"], fields["ident"])
        case TargetControlMessageType.CaptureProgress:
            message.capProgress = fields["fraction"]
        case TargetControlMessageType.CapturableWindowCount:
            message.capturableWindowCount = fields["count"]
    return message
