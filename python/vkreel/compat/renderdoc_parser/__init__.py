"""The 42 functions of `renderdoc_parser`, on one open capture.

Each gives a `dict`, which after a failure is `{"error": message, "code": code}`. An event that is passed must be an
action, and becomes the current event. Further keyword arguments go to the `vkreel.Frame` method of the same name.
"""

from ._analysis import (
    analyze_bandwidth,
    analyze_overdraw,
    analyze_render_passes,
    analyze_state_changes,
    debug_shader_at_pixel,
    diagnose_mobile_risks,
    diagnose_negative_values,
    diagnose_precision_issues,
    diagnose_reflection_mismatch,
    diff_draw_calls,
    get_pass_timing,
    get_post_vs_data,
    pixel_history,
    sample_pixel_region,
)
from ._data import (
    export_draw_textures,
    export_mesh,
    get_buffer_data,
    get_texture_stats,
    pick_pixel,
    read_texture_pixels,
    save_render_target,
    save_texture,
)
from ._events import find_draws, get_action, list_actions, search_actions, set_event
from ._session import close_capture, get_capture_info, get_frame_overview, open_capture
from ._shaders import disassemble_shader, get_cbuffer_contents, get_shader_reflection
from ._state import (
    get_draw_call_state,
    get_pipeline_state,
    get_resource_usage,
    get_shader_bindings,
    get_vertex_inputs,
    list_buffers,
    list_resources,
    list_textures,
)

__all__ = [
    "analyze_bandwidth",
    "analyze_overdraw",
    "analyze_render_passes",
    "analyze_state_changes",
    "close_capture",
    "debug_shader_at_pixel",
    "diagnose_mobile_risks",
    "diagnose_negative_values",
    "diagnose_precision_issues",
    "diagnose_reflection_mismatch",
    "diff_draw_calls",
    "disassemble_shader",
    "export_draw_textures",
    "export_mesh",
    "find_draws",
    "get_action",
    "get_buffer_data",
    "get_capture_info",
    "get_cbuffer_contents",
    "get_draw_call_state",
    "get_frame_overview",
    "get_pass_timing",
    "get_pipeline_state",
    "get_post_vs_data",
    "get_resource_usage",
    "get_shader_bindings",
    "get_shader_reflection",
    "get_texture_stats",
    "get_vertex_inputs",
    "list_actions",
    "list_buffers",
    "list_resources",
    "list_textures",
    "open_capture",
    "pick_pixel",
    "pixel_history",
    "read_texture_pixels",
    "sample_pixel_region",
    "save_render_target",
    "save_texture",
    "search_actions",
    "set_event",
]
