"""The shapes, words and codes of `renderdoc_parser`, on the three squares of `labelled-meshes`."""

import inspect
import json
import re
from pathlib import Path

import pytest

from vkreel.compat import renderdoc_parser as parser

GREEN = {"r": 0, "g": 1, "b": 0, "a": 1}


@pytest.fixture
def draws(reel):
    assert parser.open_capture(reel("labelled-meshes"))["api"] == "Vulkan"
    yield [match["event_id"] for match in parser.find_draws()["matches"]]
    assert parser.close_capture()["status"] == "closed"


def has(result, keys):
    assert [key for key in keys.split() if key not in result] == [], result
    return result


def id_of(name):
    [found] = [it["resource_id"] for it in parser.list_resources()["resources"] if it["name"] == name]
    assert re.fullmatch(r"ResourceId::\d+", found)
    return found


def test_every_function_says_when_nothing_is_open():
    for name in set(parser.__all__) - {"open_capture", "close_capture"}:
        function = getattr(parser, name)
        needed = [it for it in inspect.signature(function).parameters.values() if it.kind != it.VAR_KEYWORD]
        assert function(*[1 for it in needed if it.default is it.empty])["code"] == "NO_CAPTURE_OPEN", name
    assert list(parser.close_capture()) == ["status"]
    assert parser.open_capture("missing.rdc")["code"] == "API_ERROR"


def test_a_failure_has_its_code_and_names_its_cause(draws):
    failures = [
        (parser.get_action(9999), "INVALID_EVENT_ID", "9999"),
        (parser.get_action(-1), "INVALID_EVENT_ID", "-1"),
        (parser.set_event(draws[0] - 1), "INVALID_EVENT_ID", "the nearest is event"),
        (parser.diff_draw_calls(draws[0], 9999), "INVALID_EVENT_ID", "9999"),
        (parser.get_texture_stats("ResourceId::9999"), "INVALID_RESOURCE_ID", "9999"),
        (parser.get_shader_reflection(draws[0], "hull"), "API_ERROR", "vertex, fragment"),
        (parser.get_cbuffer_contents(draws[0], "vertex", 2), "API_ERROR", "0 to 1"),
        (parser.pick_pixel(64, 0), "API_ERROR", "0 to 63"),
        (parser.save_texture("canvas", "a.png", "gif"), "API_ERROR", "gif"),
        (parser.list_actions(filter_flags=["Drawcalls"]), "API_ERROR", "Drawcall,"),
    ]
    for result, code, cause in failures:
        assert (list(result), result["code"]) == (["error", "code"], code)
        assert cause in result["error"]


def test_session_and_events(draws):
    info = has(parser.get_capture_info(), "filepath total_actions textures buffers current_event known_gpu_quirks")
    assert (info["resolution"], info["main_color_format"]) == ("64x64", "R8G8B8A8_UNORM")
    overview = has(parser.get_frame_overview(), "clears dispatches textures buffers")
    assert (overview["draw_calls"], overview["render_targets"][0]["resource_id"]) == (3, id_of("canvas"))
    scene, last = parser.list_actions(event_type="draw")["actions"]
    assert (scene["name"], scene["children"][0]["name"], last["event_id"]) == ("Scene", "Left", draws[2])
    action = has(parser.get_action(draws[0]), "vertex_offset instance_offset drawIndex parent_event_id children_count")
    assert (action["num_indices"], action["index_offset"], action["outputs"]) == (4, 2, [id_of("canvas")])
    assert parser.search_actions("halfway")["count"] == 1
    assert parser.set_event(draws[1])["status"] == "ok"
    assert parser.get_capture_info()["current_event"] == draws[1]
    assert [it["draw_count"] for it in parser.analyze_render_passes(draws[0])["passes"]] == [2, 1]


def test_state_is_in_renderdocs_words(draws):
    state = has(parser.get_pipeline_state(draws[1]), "viewports scissors stencil_state output_targets depth_target")
    assert [stage for stage, shader in state["shaders"].items() if shader["bound"]] == ["vertex", "pixel"]
    assert (state["topology"], state["depth_state"]["depth_function"]) == ("TriangleStrip", "LessEqual")
    assert (state["rasterizer"]["fill_mode"], state["rasterizer"]["cull_mode"]) == ("Solid", "Back")
    [blend] = state["color_blend"]["blends"]
    assert (blend["write_mask"], blend["color"]["destination"]) == (15, "InvSrcAlpha")
    summary = has(parser.get_draw_call_state(draws[1]), "action_name blend depth stencil rasterizer textures shaders")
    assert (summary["vertex_count"], summary["depth_target"]["format"]) == (4, "D16")
    assert parser.get_vertex_inputs(draws[0])["index_buffer"]["resource_id"] == id_of("indices")
    assert parser.get_shader_bindings(draws[0], "vertex")["constant_buffers"][0]["resource_id"] == id_of("placements")
    assert [it["usage"] for it in parser.get_resource_usage(id_of("placements"))["usages"]] == ["VS_Constants"] * 2
    cull = parser.diff_draw_calls(draws[0], draws[1])["differences"][0]
    assert (cull["field"], cull["eid1"], cull["eid2"]) == ("rasterizer.cull", "None", "Back")
    assert parser.analyze_state_changes(["rasterizer"])["change_counts"] == {"rasterizer": 2}
    has(parser.list_textures()["textures"][0], "width height depth array_size mips dimension msqual mssamp")
    has(parser.list_buffers()["buffers"][0], "resource_id name length creation_flags")


def test_shaders(draws):
    assert "OpEntryPoint Fragment" in parser.disassemble_shader(draws[0], "pixel")["disassembly"]
    assert "void main" in parser.disassemble_shader(draws[0], "pixel", "GLSL")["disassembly"]
    reflection = has(parser.get_shader_reflection(draws[0], "pixel"), "constant_blocks read_only_resources samplers")
    [output] = reflection["output_signature"]
    assert (output["var_name"], output["var_type"], output["comp_count"]) == ("target", "Float", 4)
    assert parser.get_cbuffer_contents(draws[1], "vertex", 0)["variables"][0]["value"][0] == [1, 0, 0, 24]


def test_contents_follow_the_current_event(draws):
    canvas = id_of("canvas")
    assert parser.pick_pixel(30, 10, draws[1])["rgba"] == GREEN
    assert parser.get_texture_stats(canvas)["avg"] == {"r": 1 / 16, "g": 1 / 16, "b": 0, "a": 1}
    assert parser.read_texture_pixels(canvas, 19, 4, 2, 1)["pixels"] == [[[1, 0, 0, 1], [0, 0, 0, 1]]]
    assert parser.sample_pixel_region(0, 0, 8, 8)["anomalies"]["anomaly_rate"] == "0.0%"
    assert parser.get_buffer_data(id_of("indices"))["data"][4:8] == b"\1\0\2\0"
    mesh = parser.export_mesh(draws[0])
    assert (mesh["positions"][3], mesh["indices"], mesh["triangles"]) == ([8, 8, 0], [0, 1, 2, 3], 2)
    written = [
        parser.save_texture(canvas, "a.exr"),
        *parser.save_render_target(canvas, "b.png")["saved"],
        *parser.export_draw_textures(draws[0], "folder")["exported"],
    ]
    assert [Path(it["output_path"]).is_file() for it in written] == [True] * 4


def test_history_vertices_and_debugging(draws):
    last = has(parser.pixel_history(30, 10), "resource_id x y count")["modifications"][-1]
    assert (last["event_id"], last["passed"], last["pixel_changed"]) == (draws[1], True, True)
    assert {channel: last["post_value"][channel] for channel in "rgba"} == GREEN
    vertices = has(parser.get_post_vs_data(draws[1]), "stage attributes vertex_stride returned_vertices")
    assert (vertices["total_vertices"], vertices["vertices"][0][:4]) == (4, [-0.25, -0.875, 0.25, 1])
    debugged = has(parser.debug_shader_at_pixel(30, 10, draws[1]), "pixel shader_resource_id entry_point")
    assert (debugged["stage"], debugged["current_pixel_rgba"]) == ("pixel", GREEN)
    assert debugged["debug_trace"]["trace"][-1]["variables"][0]["value"] == [0, 1, 0, 1]


def test_performance_and_diagnostics(draws):
    results = [
        has(parser.get_pass_timing(), "granularity has_real_timing top_n passes total_passes timing_unit note"),
        has(parser.get_pass_timing("draw_call", 2), "has_real_timing entries total_draw_calls note"),
        has(parser.analyze_overdraw(), "total_draws_analyzed main_resolution estimated_avg_overdraw per_rt_breakdown"),
        has(parser.analyze_bandwidth(), "estimated_total_bandwidth_mb breakdown note"),
        has(parser.diagnose_negative_values(draws[2]), "scan_result affected_targets root_cause_candidates summary"),
        has(parser.diagnose_precision_issues(draws[2]), "issues_found issues summary"),
        has(parser.diagnose_reflection_mismatch(draws[2]), "summary"),
        has(parser.diagnose_mobile_risks(draws[2]), "device risks risk_count summary"),
    ]
    assert (len(results[1]["entries"]), results[2]["main_resolution"]) == (2, "64x64")
    assert results[4]["scan_result"] == "NO_ANOMALIES_FOUND"
    assert json.loads(json.dumps(results)) == results


def test_a_capture_of_another_api_opens_and_its_queries_say_why_they_fail(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    file = bytearray((Path(__file__).parents[2] / "crates/import/fixtures/secondaries.rdc").read_bytes())
    file[48] = 9  # The driver.
    (tmp_path / "gles.rdc").write_bytes(file)
    opened = parser.open_capture(tmp_path / "gles.rdc")
    assert (opened["api"], opened["tool_version"][:4], opened["chunk_counts"]["CaptureEnd"]) == ("OpenGL ES", "1.24", 1)
    assert "vkreel capture --gl" in parser.list_actions()["error"]
    assert parser.close_capture()["status"] == "closed"


def test_findings_have_the_parsers_keys(reel):
    parser.open_capture(reel("diagnosed-faults"))
    scan = parser.diagnose_negative_values()
    assert scan["scan_result"] == "NEGATIVE_VALUES_DETECTED"
    has(scan["affected_targets"][0], "resource_id size negative_count negative_rate first_introduced_at")
    has(scan["root_cause_candidates"][0], "likelihood cause evidence fix")
    has(parser.diagnose_precision_issues()["issues"][0], "type severity description affected_event_count fix")
    has(parser.diagnose_mobile_risks()["risks"][0], "category severity title detail fix")
    mismatch = parser.diagnose_reflection_mismatch()["findings"][0]
    assert parser.diagnose_reflection_mismatch(mismatch["event_id"])["findings"][0]["code"] == mismatch["code"]
    parser.close_capture()
