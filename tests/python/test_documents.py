"""Generated files are current, and the code in the documents runs."""

import inspect
import re
import runpy
import subprocess
from pathlib import Path

from vkreel import Frame, _command, _native

ROOT = Path(__file__).parents[2]


def test_generated_files_are_current():
    generate = runpy.run_path(str(ROOT / "python/generate.py"))["generate"]
    stale = [path.name for path, text in generate(_command.OWN_COMMAND).items() if path.read_text() != text]
    assert not stale, "run `python/generate.py cargo run -q --`"


def test_released_arguments_keep_their_places():
    released = runpy.run_path(str(ROOT / "python/generate.py"))["released_signatures"]()
    assert released["try_experiment"][15:17] == ["state", "file"]
    for query, names in released.items():
        _, *parameters = inspect.signature(getattr(Frame, query)).parameters.values()
        assert [it.name for it in parameters if it.kind == it.POSITIONAL_OR_KEYWORD][: len(names)] == names, query
        assert all(it.default is not it.empty for it in parameters[len(names) :]), query


def test_the_native_stub_declares_what_the_module_has():
    stub = (ROOT / "python/vkreel/_native.pyi").read_text()
    public = lambda it: {name for name in dir(it) if not name.startswith("_")}  # noqa: E731
    assert set(re.findall(r"^(?:def |class |(?=\w+:))([^_\W]\w*)", stub, re.MULTILINE)) == public(_native)
    for name, body in re.findall(r"^class ([A-Z]\w*):\n((?: .*\n)+)", stub, re.MULTILINE):
        assert set(re.findall(r"def ([a-z]\w*)", body)) == public(getattr(_native, name))


def test_the_tutorial_runs():
    names = {}
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL):
        if language == "python":
            exec(code, names)
        else:
            script = f'vkreel() {{ "${{own[@]}}" "$@"; }}; own=("$@"); set -e\n{code}'
            subprocess.run(["bash", "-c", script, "bash", *_command.OWN_COMMAND], check=True)
    assert Path("shadow.png").exists()
