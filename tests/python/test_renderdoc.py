"""RenderDoc's launching, hook and target control."""

import time
from pathlib import Path

import pytest

import vkreel
from vkreel.compat import renderdoc as rd

Type = rd.TargetControlMessageType


def receive(target, kind, progress=None):
    deadline = time.monotonic() + 60
    while (message := target.ReceiveMessage(progress)).type != kind:
        assert message.type != Type.Disconnected and time.monotonic() < deadline, f"no {kind.name} came"
    return message


def test_a_launched_program_is_triggered_and_its_capture_copied(program, tmp_path):
    marker = rd.EnvironmentModification(rd.EnvMod.Append, rd.EnvSep.SemiColon, "VKREEL_CONTROL_MARK", "on")
    launched = rd.ExecuteAndInject(program, tmp_path, "paced", [marker], "game", rd.GetDefaultCaptureOptions(), False)
    try:
        assert launched.result == rd.ResultCode.Succeeded, launched.result.Message()
        target = rd.CreateTargetControl("", launched.ident, "first", False)
        assert receive(target, Type.RegisterAPI).apiUse.name == target.GetAPI() == "Vulkan"
        assert (target.Connected(), target.GetTarget()) == (True, program.name)
        assert b"VKREEL_CONTROL_MARK=on\0" in Path(f"/proc/{target.GetPID()}/environ").read_bytes()
        assert rd.CreateTargetControl("", launched.ident, "second", False).GetBusyClient() == "first"

        target.TriggerCapture(1)
        made = receive(target, Type.NewCapture).newCapture
        assert Path(made.path).name == f"game_frame{made.frameNumber}.reel"
        assert len(made.thumbnail) == 3 * made.thumbWidth * made.thumbHeight
        target.CopyCapture(made.captureId, tmp_path / "copy.reel")
        fractions = []
        receive(target, Type.CaptureCopied, fractions.append)
        assert (Path("copy.reel").stat().st_size, fractions[-1]) == (made.byteSize, 1)
        assert vkreel.open("copy.reel").frame_numbers == [made.frameNumber]
    finally:
        Path("stop").touch()
    receive(target, Type.Disconnected)
    assert not target.Connected()


def test_a_failure_is_a_result():
    launched = rd.ExecuteAndInject("no-such-program", "", "", [], "", rd.CaptureOptions(), False)
    assert (launched.result.OK(), launched.ident) == (False, 0)
    assert "no-such-program" in launched.result.Message()


def test_options_survive_their_text():
    options, decoded = rd.GetDefaultCaptureOptions(), rd.CaptureOptions()
    assert (options.hookIntoChildren, options.allowVSync, options.debugOutputMute) == (False, True, True)
    options.apiValidation, options.delayForDebugger, options.softMemoryLimit = True, 300, 70_000
    decoded.DecodeFromString(options.EncodeAsString())
    assert decoded == options
    with pytest.raises(vkreel.UsageError):
        decoded.DecodeFromString("not options")


def test_the_hook_starts_and_stops(tmp_path, monkeypatch):
    for name in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    assert rd.CanGlobalHook() and not rd.IsGlobalHookActive()
    assert rd.StartGlobalHook("no-such-program", "", rd.CaptureOptions()).OK()
    assert rd.IsGlobalHookActive()
    rd.StopGlobalHook()
    assert not rd.IsGlobalHookActive()
