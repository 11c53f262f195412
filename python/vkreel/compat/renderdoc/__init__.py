"""The capturing part of RenderDoc's Python module: launching, the global hook and target control.

Captures are `.reel` files, which `vkreel.open` reads. As in RenderDoc, a failure is a result and not an exception.
"""

from ._launching import (
    CanGlobalHook,
    ExecuteAndInject,
    ExecuteResult,
    InjectIntoProcess,
    IsGlobalHookActive,
    ResultCode,
    ResultDetails,
    StartGlobalHook,
    StopGlobalHook,
)
from ._messages import (
    APIUseData,
    BusyData,
    NewCaptureData,
    NewChildData,
    TargetControlMessage,
    TargetControlMessageType,
)
from ._options import CaptureOptions, EnvironmentModification, EnvMod, EnvSep, GetDefaultCaptureOptions
from ._targets import CreateTargetControl, EnumerateRemoteTargets, TargetControl

__all__ = [
    "APIUseData",
    "BusyData",
    "CanGlobalHook",
    "CaptureOptions",
    "CreateTargetControl",
    "EnumerateRemoteTargets",
    "EnvMod",
    "EnvSep",
    "EnvironmentModification",
    "ExecuteAndInject",
    "ExecuteResult",
    "GetDefaultCaptureOptions",
    "InjectIntoProcess",
    "IsGlobalHookActive",
    "NewCaptureData",
    "NewChildData",
    "ResultCode",
    "ResultDetails",
    "StartGlobalHook",
    "StopGlobalHook",
    "TargetControl",
    "TargetControlMessage",
    "TargetControlMessageType",
]
