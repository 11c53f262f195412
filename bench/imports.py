#!/usr/bin/python3
"""Compares vkreel with the tool that made each file, and times the opening of an .rdc.

    bench/imports.py frame.rdc run.gfxr       event ids and pictures must be equal
    bench/imports.py --time calls.rdc         opening and listing the actions, conversion included

An .rdc that ends with a present also holds the picture that the program showed, which the replay must give too.

It needs Pillow, RenderDoc's Python module for an .rdc, and gfxrecon-replay and a display for a .gfxr. Both tools
replay on the driver that the environment names. The exit status is 1 if anything differs.
"""

import argparse
import io
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PIL import Image, ImageChops


def run_vkreel(vkreel: str, folder: Path, *arguments: object) -> bytes:
    """The folder is also the cache, so a new one makes vkreel convert again."""
    environment = os.environ | {"XDG_CACHE_HOME": str(folder)}
    command = [vkreel, *map(str, arguments), "--json"]
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=False)
    # A limitation gives status 3 beside the answer, and the replay's report lists it.
    if not (done.returncode == 3 and done.stdout and json.loads(done.stdout).get("error") is None):
        done.check_returncode()
    return done.stdout


@contextmanager
def renderdoc_replay(path: Path) -> Iterator[Any]:
    import renderdoc

    file = renderdoc.OpenCaptureFile()
    file.OpenFile(str(path), "", None)
    result, controller = file.OpenCapture(renderdoc.ReplayOptions(), None)
    if not result.OK():
        sys.exit(f"RenderDoc cannot replay {path}: {result.Message()}")
    yield controller
    controller.Shutdown()
    file.Shutdown()


def walk(actions: Any) -> Iterator[Any]:
    for action in actions:
        yield action
        yield from walk(action.children)


def without_vendor(name: str) -> str:
    """RenderDoc has renamed chunks when their extensions were promoted."""
    return name.removesuffix("EXT").removesuffix("KHR")


def are_equal(ours: Path, theirs: Path | io.BytesIO) -> bool:
    one, other = (Image.open(path).convert("RGB") for path in (ours, theirs))
    return one.size == other.size and ImageChops.difference(one, other).getbbox() is None


def save_with_renderdoc(controller: Any, image: Any, path: Path) -> None:
    import renderdoc

    texture = next(texture for texture in controller.GetTextures() if texture.resourceId == image)
    # SaveTexture crashes on lavapipe 22 where it has to convert, so the usual formats are read as they are.
    if (texture.format.compCount, texture.format.compByteWidth, texture.msSamp) == (4, 1, 1):
        texels = controller.GetTextureData(image, renderdoc.Subresource())
        order = "BGRX" if texture.format.BGRAOrder() else "RGBX"
        Image.frombytes("RGB", (texture.width, texture.height), texels, "raw", order).save(path)
    else:
        save = renderdoc.TextureSave()
        save.resourceId, save.destType, save.mip = image, renderdoc.FileType.PNG, 0
        controller.SaveTexture(save, str(path))


def live_picture(path: Path) -> io.BytesIO | None:
    """The lossless thumbnail, which RenderDoc reads from the program's own swapchain."""
    import renderdoc

    file = renderdoc.OpenCaptureFile()
    file.OpenFile(str(path), "", None)
    section = file.FindSectionByType(renderdoc.SectionType.ExtendedThumbnail)
    contents = file.GetSectionContents(section) if section >= 0 else b""
    file.Shutdown()
    return io.BytesIO(contents[contents.index(b"\x89PNG") :]) if b"\x89PNG" in contents else None


def compare_with_program(vkreel: str, path: Path, folder: Path) -> tuple[bool, str]:
    report = json.loads(run_vkreel(vkreel, folder, "replay", path, "--screenshots", folder / "shots"))
    limits = "".join(f"; limitation: {text}" for text in report["limitations"])
    ours, live = max(folder.glob("shots/*.png"), default=None), live_picture(path)
    if ours is None or live is None or Image.open(ours).size != Image.open(live).size:
        return not limits, f"the file has no live picture of the replay's size{limits}"
    is_equal = are_equal(ours, live)
    return is_equal and not limits, f"the live picture {'is equal' if is_equal else 'differs'}{limits}"


def compare_with_renderdoc(vkreel: str, path: Path, folder: Path) -> tuple[bool, str]:
    import renderdoc

    with renderdoc_replay(path) as controller:
        actions, chunks = list(walk(controller.GetRootActions())), controller.GetStructuredFile().chunks
        events = [event for action in actions for event in action.events if event.chunkIndex < len(chunks)]
        theirs = {event.eventId: without_vendor(chunks[event.chunkIndex].name) for event in events}
        shown = [action.copyDestination for action in actions if action.flags & renderdoc.ActionFlags.Present]
        drawn = [action.outputs[0] for action in actions if action.flags & renderdoc.ActionFlags.Drawcall]
        images = [image for image in drawn + shown if image != renderdoc.ResourceId.Null()]
        if images:
            controller.SetFrameEvent(actions[-1].eventId, True)
            save_with_renderdoc(controller, images[-1], folder / "theirs.png")
    listed = json.loads(run_vkreel(vkreel, folder, "inspect", path, "list-events"))["events"]
    ours = {(event["event_id"], without_vendor(event["name"])) for event in listed}
    # RenderDoc shows the parts of these as events of its own making.
    made_up = ("vkCmdIndirectSubCommand", "vkCmdExecuteCommands")
    commands = [event for event in theirs.items() if event[1].startswith("vkCmd") and not event[1].startswith(made_up)]
    direct = [event for event in commands if "Indirect" not in event[1]]
    wrong = [event for event in direct if event not in ours]
    summary = f"{len(direct) - len(wrong)} of {len(direct)} commands have RenderDoc's ids"
    if not images or not listed:
        return not wrong, summary
    run_vkreel(
        vkreel, folder, "inspect", path, "save-texture", "--resource-id", int(images[-1]), "--path", folder / "ours.png"
    )
    is_equal = are_equal(folder / "ours.png", folder / "theirs.png")
    return is_equal and not wrong, f"{summary}; the final image {'is equal' if is_equal else 'differs'}"


def compare_gfxr(vkreel: str, path: Path, folder: Path) -> tuple[bool, str]:
    options = ["--wsi", "xlib", "--screenshot-all", "--screenshot-dir", str(folder)]
    subprocess.run(["gfxrecon-replay", *options, str(path)], stdout=subprocess.DEVNULL, check=True)
    report = json.loads(run_vkreel(vkreel, folder, "replay", path, "--screenshots", folder))
    theirs = sorted(folder.glob("*.bmp"), key=lambda picture: int(picture.stem.rpartition("_")[2]))
    equal = sum(map(are_equal, sorted(folder.glob("*.png")), theirs))
    return 0 < equal == len(theirs) and not report["limitations"], f"{equal} of {len(theirs)} screenshots are equal"


def time_opening(vkreel: str, path: Path, rounds: int) -> None:
    """vkreel's time is that of a whole process; RenderDoc's leaves out starting Python and loading the library."""
    ours, theirs = [], []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as folder:
            began = time.perf_counter()
            listed = run_vkreel(vkreel, Path(folder), "inspect", path, "list-actions")
            ours.append(time.perf_counter() - began)
        began = time.perf_counter()
        with renderdoc_replay(path) as controller:
            count = sum(1 for _ in walk(controller.GetRootActions()))
            theirs.append(time.perf_counter() - began)
    our_time, their_time = statistics.median(ours), statistics.median(theirs)
    print(f"vkreel     {our_time:.3f} s  {json.loads(listed)['total']} actions")
    print(f"RenderDoc  {their_time:.3f} s  {count} actions")
    print(f"ratio      {our_time / their_time:.3f}    at most 0.5")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--vkreel", default="vkreel")
    parser.add_argument("--time", action="store_true", help="time each .rdc instead of comparing it")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()

    if any(path.suffix == ".rdc" for path in args.files):
        import renderdoc

        renderdoc.InitialiseReplay(renderdoc.GlobalEnvironment(), [])
    failures = 0
    for path in args.files:
        if args.time:
            time_opening(args.vkreel, path, args.rounds)
            continue
        with tempfile.TemporaryDirectory() as folder:
            comparisons = [compare_with_program, compare_with_renderdoc] if path.suffix == ".rdc" else [compare_gfxr]
            try:
                results = [compare(args.vkreel, path, Path(folder)) for compare in comparisons]
            except subprocess.CalledProcessError as error:
                results = [(False, f"{' '.join(error.cmd[:2])} exits with {error.returncode}")]
        is_same, summary = all(result[0] for result in results), "; ".join(result[1] for result in results)
        failures += not is_same
        print(f"{'PASS' if is_same else 'FAIL'} {path.name}: {summary}", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
