"""Records, replays and questions Vulkan programs.

```python
import vkreel

with vkreel.open("game.reel") as capture:
    frame = capture.frame(100)
    for draw in frame.draws:
        print(draw.event_id, frame.get_pipeline_state(draw.event_id)["topology"])
    pixels = frame.texture("gbuffer.albedo")
```
"""

import os as _os
import sys as _sys

from . import _command, _native
from ._capture import Capture, open
from ._comparing import compare_images, diff, flip_errors, reduce
from ._frame import Draw, Frame
from ._recording import capture
from ._values import Png
from .errors import (
    CaptureError,
    CaptureWarning,
    CrashError,
    Error,
    EventError,
    FileError,
    FrameError,
    ReplayError,
    ResourceError,
    ShaderError,
    TimeLimitError,
    UnavailableError,
    UsageError,
)

__all__ = [
    "Capture",
    "CaptureError",
    "CaptureWarning",
    "CrashError",
    "Draw",
    "Error",
    "EventError",
    "FileError",
    "Frame",
    "FrameError",
    "Png",
    "ReplayError",
    "ResourceError",
    "ShaderError",
    "TimeLimitError",
    "UnavailableError",
    "UsageError",
    "capture",
    "compare_images",
    "diff",
    "flip_errors",
    "open",
    "reduce",
]
__version__ = _native.VERSION

_native.set_own_command(_command.OWN_COMMAND)
# Slang is compiled by the SlangPy of this interpreter, whose environment need not be on the PATH.
_os.environ.setdefault("VKREEL_PYTHON", _sys.executable)
