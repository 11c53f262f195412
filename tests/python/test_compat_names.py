"""The compat modules have every name of the interfaces that they follow."""

import dataclasses
import inspect

import pytest

from vkreel.compat import gpa, renderdoc, renderdoc_parser

PARSER = """
open_capture filepath; close_capture; get_capture_info; get_frame_overview;
list_actions max_depth filter_flags filter event_type; get_action event_id; set_event event_id;
search_actions name_pattern flags; find_draws filter;
get_pipeline_state event_id; get_shader_bindings event_id stage; get_vertex_inputs event_id;
get_draw_call_state event_id; list_textures; list_buffers; list_resources; get_resource_usage resource_id;
save_texture resource_id path fmt; get_buffer_data resource_id; pick_pixel x y event_id; get_texture_stats resource_id;
read_texture_pixels resource_id x y w h; export_draw_textures event_id path; save_render_target resource_id path;
export_mesh event_id vertex_buffer index_buffer;
disassemble_shader event_id stage target; get_shader_reflection event_id stage;
get_cbuffer_contents event_id stage slot;
pixel_history x y; get_post_vs_data event_id stage; diff_draw_calls event_id1 event_id2; analyze_render_passes event_id;
sample_pixel_region x y w h event_id; debug_shader_at_pixel x y event_id;
get_pass_timing granularity top_n; analyze_overdraw sample_count; analyze_bandwidth; analyze_state_changes track;
diagnose_negative_values event_id; diagnose_precision_issues event_id; diagnose_reflection_mismatch event_id;
diagnose_mobile_risks event_id
"""
GPA = """
ApiLog; BufferMetadata buffer_type length; BufferRange offset range;
Experiment add_shader pipeline_as_json remove_shader;
ImageBinding array_index binding descriptor_set handle; ImageData data handle metadata;
ImageMetadata depth format height mips slices total_size width; InputResource resource_id; OutputResource resource_id;
MetadataExtractor get_all_bound_resources get_all_resource_bindings get_metadata_for_resource get_sampler_json
    get_resource_bindings_at_index get_source_for_shader is_valid_resource pipeline_json_at_erg resource_count;
PlaybackEngine apply_experiment disable_calls enable_all_calls enable_calls execute execute_range
    execute_resource_request get_metadata get_metrics_extractor validate_shader;
Player play_stream play_stream_by_range; RangePlayer play_range prepare_for_metrics_collection range_cache;
RequestedResource buffer id resource_type texture;
ResourceBindings indexBuffers inputs is_draw_call outputs shaders vertexBuffers; ResourceData resource_data resource_id;
ResourceDataRequest index resource_list;
ResourceExperiment image_bindings image_data remove_image_binding remove_image_data set_image_at_binding set_image_data;
ResourceMetadata debug_name depth format height length mips resource_type sample_count sampler_metadata shader_source
    slices sub_type width;
ResultResourceMetadata buffer debug_name metadata_type texture;
SamplerMetadata address_mode_u address_mode_v address_mode_w border_color compare_enable compare_op flags mag_filter
    max_anisotropy max_lod min_filter min_lod mip_lod_bias mipmap_mode unnormalized_coordinates;
ShaderMetadata shader_sources shader_stage; ShaderRequest language resource_id; ShaderSource contents language stage;
SimpleFragmentShaderExperiment color; Stream get_range get_storage_count range_count; StreamData header_info;
StreamHeaderInfo architecture bios_date bios_version color_depth cores_count developer_mode_enabled dram_memory
    file_version gpa_build_number gpa_release_quarter gpa_release_sprint gpa_release_year gpu_driver_date
    gpu_driver_version gpu_name gpu_product_id gpu_stepping gpu_vendor graphics_API graphics_API_version hostname locale
    num_api_calls num_frames os_version resolution_height resolution_width secure_boot_enabled;
StreamScrubber play_to_bookmark; TextureBox depth height width x y z; TextureSlice array_index aspect mip_index;
TextureSubresourceDesc box format row_stride slice texure_type;
TwoByTwoTextureReplacementExperiment add_target_replacement_binding clear_replacment_bindings; WireframeExperiment;
capture_stream; init_gpa_metrics; Error; InvalidRangeException;
CallableTypeEnum Other Clear Draw Dispatch ExecuteIndirect CopyResource BlitWrite GpuSync Present ExecuteCommandList
    Marker BeginUserRegion EndUserRegion CloseCommandList GpuEvent GpuCall DispatchRays AccelerationStructureCall
    DebugMarker Create Destroy Unknown AllTypes;
ShaderLanguageEnum UNKNOWN GLSL HLSL CM DXBC DXIL SPIRV ISA
"""
RENDERDOC = """
ExecuteAndInject; InjectIntoProcess; GetDefaultCaptureOptions; StartGlobalHook; StopGlobalHook; IsGlobalHookActive;
CanGlobalHook; EnumerateRemoteTargets; CreateTargetControl;
CaptureOptions DecodeFromString EncodeAsString allowFullscreen allowVSync apiValidation captureAllCmdLists
    captureCallstacks captureCallstacksOnlyActions debugOutputMute delayForDebugger hookIntoChildren refAllResources
    softMemoryLimit verifyBufferAccess;
EnvironmentModification mod name sep value; EnvMod Set Append Prepend; EnvSep Platform SemiColon Colon NoSep;
ExecuteResult ident result;
TargetControl Connected CopyCapture CycleActiveWindow DeleteCapture GetAPI GetBusyClient GetPID GetTarget QueueCapture
    ReceiveMessage Shutdown TriggerCapture;
TargetControlMessage apiUse busy capProgress capturableWindowCount newCapture newChild type;
TargetControlMessageType Unknown Disconnected Busy Noop NewCapture CaptureCopied RegisterAPI NewChild CaptureProgress
    CapturableWindowCount RequestShow;
NewCaptureData api byteSize captureId frameNumber local path thumbHeight thumbWidth thumbnail timestamp title;
APIUseData name presenting supportMessage supported; BusyData clientName; NewChildData ident processId
"""


def entries(text):
    return [entry.split() for entry in text.split(";")]


def test_the_parser_has_its_42_functions_with_their_arguments():
    assert sorted(name for name, *_ in entries(PARSER)) == renderdoc_parser.__all__
    assert len(renderdoc_parser.__all__) == 42
    for name, *arguments in entries(PARSER):
        assert list(inspect.signature(getattr(renderdoc_parser, name)).parameters)[: len(arguments)] == arguments


@pytest.mark.parametrize(("module", "names"), [(gpa, GPA), (renderdoc, RENDERDOC)], ids=["gpa", "renderdoc"])
def test_every_class_has_its_members(module, names):
    for name, *members in entries(names):
        assert name in module.__all__
        owner = getattr(module, name)
        owner = owner() if dataclasses.is_dataclass(owner) or name.endswith("Experiment") else owner
        assert [member for member in members if not hasattr(owner, member)] == [], name
