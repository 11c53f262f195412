"""The examples in both languages, and the programs of the benchmarks, build and run."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

# The arguments of each example, and something that it prints.
EXAMPLES = {
    "compare_runs.py": ("PROGRAM rectangles", "The runs are identical"),
    "list_draws.rs": ("CAPTURE", "vkCmdDraw"),
    "pixel_history.py": ("CAPTURE 24 4", "vkCmdDraw"),
    "verify_replay.rs": ("CAPTURE", "checks passed, 0 failed"),
}


def output(*command):
    environment = os.environ | {"PYTHONPATH": str(ROOT / "python")}
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=environment).stdout


@pytest.mark.parametrize("source", sorted((ROOT / "examples").glob("*.*")), ids=lambda source: source.name)
def test_an_example_runs(source, program, reel):
    arguments, expected = EXAMPLES[source.name]
    start = [sys.executable, source] if source.suffix == ".py" else [program.parent / "examples" / source.stem]
    paths = {"PROGRAM": program, "CAPTURE": reel("labelled-meshes")}
    assert expected in output(*start, *(paths.get(word, word) for word in arguments.split()))


@pytest.mark.parametrize("command", ["vkload --draws 16", "engineload dynamic --scale 0.02"])
def test_a_benchmark_program_builds_and_draws(command):
    name, *arguments = command.split()
    path = output(sys.executable, ROOT / "bench/loads.py", name).strip()
    assert json.loads(output(path, *arguments, "--frames", "5", "--size", "64x64"))["frame_ms"] > 0
