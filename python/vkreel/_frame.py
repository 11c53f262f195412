"""One frame of a capture."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any, cast

from . import _native, _values
from ._queries import Queries
from ._values import Png, ResourceRef
from .errors import CaptureWarning

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ._capture import Capture


class Draw(dict[str, Any]):
    """An entry of `Frame.find_draws`, whose keys are also attributes."""

    event_id: int
    name: str
    flags: list[str]
    num_indices: int | None
    """Indices or vertices; `None` if the GPU supplies the arguments."""
    num_instances: int | None
    outputs: list[int]
    """The colour targets."""
    depth_output: int | None

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"a draw has no attribute {name!r}") from None


class Frame(Queries):
    """A frame of a `Capture`. Every query of the catalogue is a method.

    State comes from a model of the calls. Contents and timings come from a replay in another process, which starts
    when a query first needs it. Any number of threads may ask at once.
    """

    def __init__(self, capture: Capture, native: _native.Frame) -> None:
        self.capture = capture
        self._native = native
        self._draws: list[Draw] | None = None
        self._limitations_told: set[str] = set()

    @property
    def number(self) -> int:
        return self._native.number()

    @property
    def draws(self) -> list[Draw]:
        """The draws, in order."""
        # `functools.cached_property` holds a lock before Python 3.12, which a fork could inherit.
        if self._draws is None:
            self._draws = [Draw({"outputs": [], "depth_output": None, **it}) for it in self.find_draws()["matches"]]
        return self._draws

    def query(self, name: str, /, **arguments: object) -> Any:
        """Answers the query of this name."""
        return self._call(name, arguments)

    def texture(self, resource: ResourceRef | None = None, event_id: int | None = None, **options: Any) -> NDArray[Any]:
        """An image's pixels after an event, as an array of shape `(height, width, 4)`.

        The defaults are the picture that the frame draws and its last event. The options, such as `mip`, `layer` and
        `keep_srgb`, are those of `read_texture_pixels`.
        """
        return self.read_texture_pixels(resource, event_id=event_id, **options)["pixels"]

    def image(self, resource: ResourceRef | None = None, event_id: int | None = None, **options: Any) -> Png:
        """An image after an event, as a picture that a notebook shows. The options are those of `get_texture_image`."""
        return cast(Png, self.get_texture_image(resource, event_id=event_id, **options)["png"])

    def take_validation_errors(self) -> list[str]:
        """What the validation layer has found since the last call, if the capture was opened with `validate`."""
        return self._native.take_validation_errors()

    def _call(self, name: str, arguments: dict[str, Any]) -> Any:
        result = _values.decode(name, *self._native.call(name, _values.encode(arguments)))
        for limitation in result.get("limitations", ()):
            if limitation not in self._limitations_told:
                self._limitations_told.add(limitation)
                warnings.warn(f"the replay may differ from the program: {limitation}", CaptureWarning, stacklevel=3)
        return result

    def __repr__(self) -> str:
        return f"<vkreel.Frame {self.number} of {str(self.capture.path)!r}>"
