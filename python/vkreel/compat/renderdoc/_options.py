"""Capture options and changes to the environment."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

from ... import _native

_NATIVE_NAMES = {
    "allowVSync": "allow_vsync",
    "allowFullscreen": "allow_fullscreen",
    "apiValidation": "api_validation",
    "captureCallstacks": "capture_callstacks",
    "captureCallstacksOnlyActions": "capture_callstacks_only_actions",
    "delayForDebugger": "delay_for_debugger",
    "verifyBufferAccess": "verify_buffer_access",
    "hookIntoChildren": "hook_into_children",
    "refAllResources": "ref_all_resources",
    "captureAllCmdLists": "capture_all_cmd_lists",
    "debugOutputMute": "debug_output_mute",
    "softMemoryLimit": "soft_memory_limit",
}
_NUMBERS = ("delayForDebugger", "softMemoryLimit")


@dataclass(slots=True)
class CaptureOptions:
    """How to capture."""

    allowVSync: bool = True
    """If not, swapchains present without waiting for the display."""
    allowFullscreen: bool = True
    """If not, X11 windows are taken out of full screen."""
    apiValidation: bool = False
    """Runs the validation layer, and stores its messages with their calls."""
    captureCallstacks: bool = False
    captureCallstacksOnlyActions: bool = False
    """With `captureCallstacks`, only for draws, dispatches, clears and copies."""
    delayForDebugger: int = 0
    """Seconds to wait for a debugger before the program runs."""
    verifyBufferAccess: bool = False
    """Reports writes outside mappings."""
    hookIntoChildren: bool = False
    refAllResources: bool = False
    """Keeps every live resource, not only those that the frame uses."""
    captureAllCmdLists: bool = False
    """Has no effect: on Vulkan every command buffer is kept."""
    debugOutputMute: bool = True
    """With `apiValidation`, keeps the messages from the terminal and from the program's callbacks."""
    softMemoryLimit: int = 0
    """Megabytes that a capture's contents may take in memory at once, or 0 for the default."""

    def EncodeAsString(self) -> str:
        """The options as text that RenderDoc reads too."""
        return _native.encode_options(options_json(self))

    def DecodeFromString(self, encoded: str) -> None:
        """Takes all options from the text of `EncodeAsString`. Other text raises `vkreel.UsageError`."""
        decoded = json.loads(_native.decode_options(encoded))
        for name, native_name in _NATIVE_NAMES.items():
            setattr(self, name, decoded[native_name])


def GetDefaultCaptureOptions() -> CaptureOptions:
    """RenderDoc's defaults, under which children are not captured."""
    return CaptureOptions()


class EnvMod(IntEnum):
    """What to do with a variable."""

    Set = 0
    Append = 1
    Prepend = 2


class EnvSep(IntEnum):
    """What stands between a variable's old value and the new one. `Platform` is a colon."""

    Platform = 0
    SemiColon = 1
    Colon = 2
    NoSep = 3


@dataclass(slots=True)
class EnvironmentModification:
    """A change to one variable."""

    mod: EnvMod = EnvMod.Set
    sep: EnvSep = EnvSep.NoSep
    name: str = ""
    value: str = ""


def options_json(options: CaptureOptions) -> str:
    return json.dumps(
        {native: (int if name in _NUMBERS else bool)(getattr(options, name)) for name, native in _NATIVE_NAMES.items()}
    )


def environment_json(changes: Iterable[EnvironmentModification] | None) -> str:
    operations, separators = ("set", "append", "prepend"), ("platform", "semicolon", "colon", "none")
    return json.dumps(
        [
            {"name": it.name, "value": it.value, "operation": operations[it.mod], "separator": separators[it.sep]}
            for it in changes or ()
        ]
    )
