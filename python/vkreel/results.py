# Generated from the catalogue of queries by `python/generate.py cargo run -q --`. Do not edit.
# ruff: noqa
# fmt: off
"""The types of the results of queries. At run time each result is a plain `dict`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, TypedDict

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from typing_extensions import NotRequired


class AccelerationBuilds(TypedDict):
    """The acceleration structures that one command builds."""
    event_id: int
    builds: list[StructureBuild]
    note: str | None
    """Why instances are missing."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class AccelerationGeometry(TypedDict):
    """The meshes of a structure, and where they stand. A bottom-level structure has itself as its one instance."""
    event_id: int
    resource_id: int
    name: str
    meshes: list[StructureMesh]
    instance_meshes: NDArray[Any]
    """For each instance, its place in `meshes`, or -1 if it is inactive."""
    instance_transforms: NDArray[Any]
    """For each instance, three rows of four numbers, from its mesh's space to the world's."""
    notes: list[str]
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class AccelerationStructure(TypedDict):
    """An acceleration structure with its instances or its geometries."""
    event_id: int
    resource_id: int
    name: str
    level: str | None
    """`TOP_LEVEL` or `BOTTOM_LEVEL`; null if no build of it is known."""
    flags: list[str]
    """Those of its last build."""
    buffer_id: int
    """The buffer that holds it."""
    byte_offset: int
    byte_size: int
    instance_count: int
    triangle_count: int
    box_count: int
    note: str | None
    """Why its contents are not known."""
    bounds: list[list[float]] | None
    """Of all that is active in it."""
    instances: list[SceneInstance]
    """Of a top-level structure."""
    geometries: list[SceneGeometry]
    """Of a bottom-level structure."""
    notes: list[str]
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class AccelerationStructures(TypedDict):
    """The acceleration structures at an event, oldest first."""
    event_id: int
    structures: list[StructureSummary]
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


ActionDetails = TypedDict('ActionDetails', {'event_id': 'int', 'name': 'str', 'flags': "list[Literal['Clear', 'Drawcall', 'Dispatch', 'MeshDispatch', 'CmdList', 'SetMarker', 'PushMarker', 'PopMarker', 'Present', 'MultiAction', 'Copy', 'Resolve', 'GenMips', 'PassBoundary', 'DispatchRay', 'BuildAccStruct', 'Indexed', 'Instanced', 'Auto', 'Indirect', 'ClearColor', 'ClearDepthStencil', 'BeginPass', 'EndPass', 'CommandBufferBoundary']]", 'num_indices': 'int | None', 'num_instances': 'int | None', 'index_offset': 'int | None', 'base_vertex': 'int | None', 'vertex_offset': 'int | None', 'instance_offset': 'int | None', 'sub_draws': 'list[DrawArguments]', 'group_counts': 'list[list[int]]', 'indirect': 'IndirectSource | None', 'sequences': 'NotRequired[list[GeneratedSequence]]', 'outputs': 'list[int]', 'depth_output': 'int | None', 'copy_source': 'int | None', 'labels': 'list[str]', 'pass': 'str | None', 'parent_event_id': 'int | None', 'previous_event_id': 'int | None', 'next_event_id': 'int | None', 'children_count': 'int', 'note': 'str | None', 'limitations': 'NotRequired[list[str]]'})


class ActionKind(TypedDict):
    """A name and flags, which any number of rows of the action table share."""
    name: str
    pipeline_name: str | None
    """As in `list_actions`."""
    flags: list[Literal['Clear', 'Drawcall', 'Dispatch', 'MeshDispatch', 'CmdList', 'SetMarker', 'PushMarker', 'PopMarker', 'Present', 'MultiAction', 'Copy', 'Resolve', 'GenMips', 'PassBoundary', 'DispatchRay', 'BuildAccStruct', 'Indexed', 'Instanced', 'Auto', 'Indirect', 'ClearColor', 'ClearDepthStencil', 'BeginPass', 'EndPass', 'CommandBufferBoundary']]


class ActionMatches(TypedDict):
    """The actions that a search has found, in the frame's order and without their children."""
    count: int
    """All that match, whatever the limit."""
    matches: list[ActionNode]


class ActionNode(TypedDict):
    """An action in brief, with those below it where it is part of a tree."""
    event_id: int
    name: str
    """A label's text, or the command with its counts."""
    pipeline_name: str | None
    """What a dispatch or a ray launch runs, as `get_metrics` names it."""
    flags: list[Literal['Clear', 'Drawcall', 'Dispatch', 'MeshDispatch', 'CmdList', 'SetMarker', 'PushMarker', 'PopMarker', 'Present', 'MultiAction', 'Copy', 'Resolve', 'GenMips', 'PassBoundary', 'DispatchRay', 'BuildAccStruct', 'Indexed', 'Instanced', 'Auto', 'Indirect', 'ClearColor', 'ClearDepthStencil', 'BeginPass', 'EndPass', 'CommandBufferBoundary']]
    num_indices: int | None
    """Indices or vertices. Null unless it is a draw whose arguments are in the call."""
    num_instances: int | None
    outputs: NotRequired[list[int]]
    """The colour targets of a draw, or what a copy or a clear writes."""
    depth_output: int | None
    children_count: int | None
    """The number of children, where `max_depth` leaves them out."""
    children: NotRequired[list[ActionNode]]


class ActionTable(TypedDict):
    """The action tree, as arrays with a row for each action."""
    event_ids: NDArray[Any]
    parents: NDArray[Any]
    """The row of the label above, or -1."""
    kind_indices: NDArray[Any]
    """An index in `kinds`."""
    kinds: list[ActionKind]
    """Each distinct name with its flags."""
    passes: list[PassRows]


class ActionTree(TypedDict):
    """The part of the action tree that was asked for."""
    total: int
    """All actions of the frame, whatever the filter."""
    count: int
    """The actions at the top that pass the filter, whatever `start` and `limit`."""
    actions: list[ActionNode]


class AffectedTarget(TypedDict):
    """A floating-point image that is left with NaN, infinite or negative values."""
    resource_id: int
    name: str
    format: str
    size: list[int]
    nan_count: int
    """Of the `sample_count` pixels of one mip level and layer."""
    inf_count: int
    negative_count: int
    sample_count: int
    first_introduced_at: Introduction | None
    """Null if the image had them before the first event that was checked."""


class AllocatedType(TypedDict):
    """The blocks that were ever allocated from one memory type, and the sum of their sizes."""
    memory_type: int
    blocks: int
    block_bytes: int


class AllocationStatistics(TypedDict):
    """For a capture, these describe the VMA calls that are inferred from it."""
    calls: int
    seconds: float
    """The time of the last call in the program."""
    threads: int
    busiest_thread_share: float
    """The part of the calls, from 0 to 1, that one thread made."""
    buffers: int
    images: int
    linear_images: int
    pools: int
    fields: list[FieldCounts]


class AllocatorDump(TypedDict):
    """VMA's own description of its state after one line of the recording."""
    line: int
    file_name: str
    """What VmaReplay calls this file."""
    json: str
    """The text of `vmaBuildStatsString`. `vkreel memory` writes it to the file instead."""


class AllocatorPeaks(TypedDict):
    """The greatest value that each figure had after any call."""
    scope: str
    """`total`, `heap N` or `type N`."""
    blocks: int
    allocations: int
    unused_ranges: int
    bytes: int
    used_bytes: int
    unused_bytes: int


class AllocatorResult(TypedDict):
    """One allocator's run. With several repetitions, all but the times and the validation errors are the last one's."""
    name: str
    device: str
    is_simulated: bool
    """The device was a model of the recorded one, so the times are VMA's alone."""
    seconds: float
    """The mean over the repetitions, without dumps and the making of the device."""
    total_seconds: float
    calls: int
    failed_calls: int
    """Calls that succeeded in the program and not here."""
    blocks: int
    """The calls of `vkAllocateMemory`, and the sum of their sizes."""
    block_bytes: int
    peak_blocks: int
    peak_bytes: int
    """The most device memory that was allocated at once."""
    peak_used_bytes: int
    """The most that allocations held at once."""
    waste_bytes: int
    """What no allocation held of `peak_bytes`, when that was at its fullest."""
    types: list[AllocatedType]
    """The types that blocks were allocated from."""
    statistics: list[AllocatorPeaks]
    """Empty unless statistics were asked for."""
    defragmentations: list[DefragmentationResult]
    dumps: list[AllocatorDump]
    validation_errors: int
    warnings: list[str]


class AllocatorResults(TypedDict):
    """How each allocator fared with the file's allocations."""
    allocators: list[AllocatorResult]
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class Anomaly(TypedDict):
    """One channel of a pixel that is NaN, infinite or negative."""
    x: int
    y: int
    channel: str
    """`r`, `g`, `b` or `a`."""
    type: Literal['nan', 'inf', 'negative', 'extreme_bright']
    value: float


class AnomalyCounts(TypedDict):
    """A pixel counts under each kind that one of its channels has, and once in the total."""
    nan_count: int
    inf_count: int
    negative_count: int
    extreme_bright_count: int
    anomaly_total: int
    anomaly_rate: float
    """From 0 to 1."""


class Bandwidth(TypedDict):
    """An estimate of the frame's memory traffic, in units of 2^20 bytes."""
    estimated_total_bandwidth_mb: float
    breakdown: BandwidthBreakdown
    passes: list[PassTraffic]
    """Most traffic first."""
    tile_bandwidth_warnings: list[str]
    """Attachments that a tile-based GPU would move for nothing."""
    note: str
    notes: list[str]
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class BandwidthBreakdown(TypedDict):
    """The frame's traffic by kind of resource, and the render targets that have most."""
    render_targets: Traffic
    textures: Traffic
    """Sampled and storage images."""
    buffers: Traffic
    """Vertices, indices, constants and storage buffers."""
    transfers: Traffic
    """Copies, blits, resolves and clears outside render passes."""
    top_render_targets: list[TargetTraffic]


class BindingRecord(TypedDict):
    """One record of a shader binding table."""
    group: int | None
    """Null if the record does not start with the handle of one of the pipeline's groups."""
    data: list[int]
    """What follows the handle, as 32-bit words without the zeros at the end."""


class BindingTable(TypedDict):
    """One shader binding table of a launch, with its first `limit` records."""
    kind: Literal['ray_generation', 'miss', 'hit', 'callable']
    resource_id: int | None
    """Null if the address lies in no buffer."""
    byte_offset: int
    byte_stride: int
    record_count: int
    records: list[BindingRecord]


class Blend(TypedDict):
    """The blending and the write mask of one colour slot."""
    enabled: bool
    write_mask: list[str]
    writes_disabled: bool
    """`VK_EXT_color_write_enable` has switched the attachment off, whatever its mask."""
    color: BlendEquation
    alpha: BlendEquation


class BlendEquation(TypedDict):
    """The factors and the operation that blend colour, or alpha."""
    source: str
    destination: str
    operation: str


class BlendSummary(TypedDict):
    """How one colour target is blended. `formula` is null where it is not."""
    enabled: bool
    color_src: str
    color_dst: str
    color_op: str
    alpha_src: str
    alpha_dst: str
    alpha_op: str
    formula: str | None


class BoundDescriptor(TypedDict):
    """One element of a binding. Only the keys that fit its type are there."""
    element: NotRequired[int]
    resource_id: int | None
    """The image, buffer or acceleration structure; null for a sampler alone and for a null descriptor."""
    name: str | None
    view_id: int | None
    sampler_id: int | None
    format: str | None
    """The view's."""
    size: list[int] | None
    """Of the view's first mip level."""
    mips: list[int] | None
    """The first mip level, and their number."""
    layers: list[int] | None
    """The first layer, and their number."""
    layout: str | None
    byte_offset: int | None
    """With the dynamic offset added."""
    byte_size: int | None


class BoundShader(TypedDict):
    """The shader that is bound to one stage."""
    resource_id: int
    """The module or shader object, or the pipeline whose create info holds the code."""
    name: str
    entry_point: str
    hash: str
    """Of the SPIR-V, so it is the same in another capture."""
    count: int
    """The number of shaders of this stage, of which this is the first. Only a ray tracing pipeline has several."""


class BoundTexture(TypedDict):
    """An image that is bound to a read-only resource which a shader uses."""
    stage: Literal['vertex', 'tessellation_control', 'tessellation_evaluation', 'geometry', 'fragment', 'compute', 'task', 'mesh', 'ray_generation', 'any_hit', 'closest_hit', 'miss', 'intersection', 'callable']
    slot: int
    """Its place among the stage's read-only resources."""
    element: int
    name: str
    """The shader's name for it."""
    resource_id: int
    resource_name: str
    size: list[int]
    format: str


class BufferColumn(TypedDict):
    """One member of a layout, in every row that is given."""
    name: str
    """With the path to it, as in `lights[].color`."""
    type: str
    offset: int
    """From the start of a row."""
    pointee: str | None
    """For a pointer, the name of the type that it points to."""
    values: NDArray[Any]
    """Its indices are the row, that of each array around it, and then a component, or a matrix's row and column."""


class BufferData(TypedDict):
    """Bytes of a buffer, as they are after an event."""
    event_id: int
    resource_id: int
    name: str
    offset: int
    bytes_read: int
    data: bytes
    values: NDArray[Any] | None
    """A row for each value of `format`, with the channels that it stores. A compressed block is a grid of texels. With a `dtype`, the tensor."""
    rows: BufferRows | None
    """With a `layout`."""
    columns: NotRequired[list[BufferColumn]]
    """Each member of the `layout` as an array."""
    variables: NotRequired[list[ShaderVariable]]
    """The first 256 of the same rows by name, after what a block has before its rows. Offsets count from `offset`."""
    pointers: NotRequired[list[Pointer]]
    """Each pointer or 64-bit integer that lies in a buffer, once."""
    layouts: NotRequired[dict[str, str]]
    """For each `pointee`, the `layout` with which `get_buffer_data` reads it."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class BufferEntry(TypedDict):
    """A buffer's size, address and usage."""
    resource_id: int
    name: str
    """The debug name, or else the type and the id."""
    length: int
    """In bytes."""
    address: str | None
    """Its device address in hexadecimal, if the program asked for it."""
    creation_flags: list[str]
    """The usage that the program gave it."""


class BufferList(TypedDict):
    """The buffers that are alive during the frame and pass the filter."""
    count: int
    buffers: list[BufferEntry]


class BufferPlace(TypedDict):
    """A place that a command gives by its device address."""
    resource_id: int
    byte_offset: int


class BufferRows(TypedDict):
    """Where the rows of a layout lie, and which of them are given."""
    byte_offset: int
    """That of row 0, from the start of the buffer."""
    byte_stride: int
    first_row: int
    row_count: int
    total_rows: int
    """All that fit."""


class CallArgument(TypedDict):
    """One argument of a call, such as a ray's `origin`."""
    name: str
    value: bool | float | str | list[Any]


class CaptureInfo(TypedDict):
    """The captured program and device, with the frame's counts and the size of its picture."""
    filepath: str
    api: str
    frame: int
    total_events: int
    total_actions: int
    root_actions: int
    """The number of actions under no label."""
    textures: int
    buffers: int
    program: str
    device: str | None
    vendor: str | None
    driver: str | None
    resolution: list[int] | None
    """Of the colour target with the most draws."""
    main_color_format: str | None
    current_event: int | None
    """The event that `set_event` chose."""
    known_gpu_quirks: list[str]
    """Of the captured device, whichever GPU replays it."""


class ChannelSummary(TypedDict):
    """The least, greatest and mean of one channel's finite values."""
    min: float
    max: float
    mean: float


class CheckedShader(TypedDict):
    """The outcome of compiling a shader's text."""
    is_valid: bool
    errors: list[CompilerDiagnostic]
    spirv: bytes | None
    """The module, if it compiled."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class ClosedCapture(TypedDict):
    """Confirms that the replay has ended."""
    status: str
    filepath: str


class ColorBlend(TypedDict):
    """How fragments are combined with the colour attachments."""
    blend_factor: list[float]
    logic_op_enable: bool
    logic_op: str
    blends: list[Blend]
    """One for each colour slot."""


class CompilerDiagnostic(TypedDict):
    """One of the compiler's errors."""
    line: int | None
    """Counted from 1; null for an error of the whole shader."""
    message: str


class Condition(TypedDict):
    """The 32-bit value that decides whether a draw or a dispatch runs, under conditional rendering."""
    resource_id: int
    byte_offset: int
    inverted: bool
    """Whether it runs when the value is 0, and not when it is any other."""


class ConstantBuffer(TypedDict):
    """A shader's uniform block, its push constants or its specialisation constants."""
    stage: Literal['vertex', 'tessellation_control', 'tessellation_evaluation', 'geometry', 'fragment', 'compute', 'task', 'mesh', 'ray_generation', 'any_hit', 'closest_hit', 'miss', 'intersection', 'callable']
    index: int
    """The `slot` that `get_cbuffer_contents` takes."""
    name: str
    source: Literal['buffer', 'inline_block', 'push_constants', 'specialization']
    set: int | None
    binding: int | None
    byte_size: int
    """Of the block, as the shader declares it."""
    resource_id: int | None
    """The buffer, or the first of an array of them."""
    byte_offset: int | None
    """With the dynamic offset added."""
    is_used: bool
    array_size: int | None
    """The blocks that the shader declares: 1 unless it is an array, and null for an array with no fixed length."""
    bindings: list[BoundDescriptor]
    """Each element that holds a buffer or, with `is_narrowed`, each that is used. `get_cbuffer_contents` takes its `element`."""
    is_truncated: NotRequired[bool]
    """Whether `limit` left some of them out."""
    is_narrowed: NotRequired[bool]
    """It is an array, whose unused elements are left out."""


class ConstantValues(TypedDict):
    """The values in one block of a shader's constants at an event."""
    event_id: int
    stage: Literal['vertex', 'tessellation_control', 'tessellation_evaluation', 'geometry', 'fragment', 'compute', 'task', 'mesh', 'ray_generation', 'any_hit', 'closest_hit', 'miss', 'intersection', 'callable']
    cbuffer_index: int
    cbuffer_name: str
    element: int
    """Which block of an array of them."""
    source: Literal['buffer', 'inline_block', 'push_constants', 'specialization']
    resource_id: int | None
    byte_offset: int | None
    filter: str | None
    variable_count: int
    variables: list[ShaderVariable]
    pointers: NotRequired[list[Pointer]]
    """Each pointer or 64-bit integer that lies in a buffer, once."""
    layouts: NotRequired[dict[str, str]]
    """For each `pointee`, the `layout` with which `get_buffer_data` reads it."""
    note: str | None
    """Says so if the block is larger than what is bound or pushed."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class DefragmentationResult(TypedDict):
    """What one defragmentation moved and freed, at a line of the recording."""
    line: int
    seconds: float
    bytes_moved: int
    bytes_freed: int
    allocations_moved: int
    blocks_freed: int


class DepthState(TypedDict):
    """The depth test and the depth bounds test."""
    depth_enable: bool
    depth_function: str
    depth_write_mask: bool
    """Depth is written only where the test is enabled too."""
    bounds_enable: bool
    bounds: list[float]


class DepthSummary(TypedDict):
    """The depth test. `write` has an effect only together with `test`."""
    test: bool
    write: bool
    func: str


class DescriptorHeap(TypedDict):
    """A descriptor heap, and what it holds."""
    type: Literal['resource', 'sampler']
    resource_id: int
    byte_offset: int
    descriptors: list[BoundDescriptor]
    """Where the bindings do not tell which descriptors a shader uses: all of them. Each `element` is a byte offset."""
    is_truncated: NotRequired[bool]
    """Whether `limit` left some of them out."""


class Disassembly(TypedDict):
    """A shader's code as text, in the form that `target` names."""
    event_id: int
    stage: Literal['vertex', 'tessellation_control', 'tessellation_evaluation', 'geometry', 'fragment', 'compute', 'task', 'mesh', 'ray_generation', 'any_hit', 'closest_hit', 'miss', 'intersection', 'callable']
    resource_id: int
    entry_point: str
    target: Literal['spirv', 'glsl', 'hlsl', 'source']
    available_targets: list[Literal['spirv', 'glsl', 'hlsl', 'source']]
    source_language: str | None
    """The language that the module says it was compiled from."""
    source_files: list[str]
    """The names of the embedded files."""
    macros: list[str]
    """What the module says its compiler was given with `-D`, as `NAME=VALUE`. An edit of the source keeps them."""
    is_editable: bool
    """Whether `add_experiment` makes the same shader of this text, so that it can be edited."""
    edit_notes: list[str]
    """Why it cannot be edited, or what an edit may lose."""
    total_lines: int
    disassembly: str
    spirv: bytes | None
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class DrawArguments(TypedDict):
    """The counts and offsets of one draw, indexed or not."""
    num_indices: int
    """Indices, or vertices if the draw is not indexed."""
    num_instances: int
    index_offset: int
    """The first index."""
    base_vertex: int
    """What is added to each index."""
    vertex_offset: int
    """The first vertex of a draw that is not indexed."""
    instance_offset: int


class DrawCallState(TypedDict):
    """The counts, main state, textures and targets of one action."""
    event_id: int
    action_name: str
    vertex_count: int | None
    """Null unless it is one draw whose arguments are in the call, or `sub_draw` is given."""
    instance_count: int | None
    topology: str
    blend: BlendSummary
    """Of the first colour target."""
    depth: DepthSummary
    stencil: StencilSummary
    rasterizer: RasterizerSummary
    textures: list[BoundTexture]
    """The images that the shaders read."""
    render_targets: list[RenderTarget]
    depth_target: RenderTarget | None
    shaders: dict[str, ShaderSummary]
    warnings: list[str]
    is_exact: bool
    """False where it lists every element of a descriptor array that may be used, or misses uses through addresses."""
    notes: list[str]
    """Why it is not exact."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class DrawDiff(TypedDict):
    """How the state differs between the draws `eid1` and `eid2`."""
    eid1: int
    eid2: int
    identical: bool
    summary: str
    differences: list[DrawDifference]
    is_exact: bool
    """False where it lists every element of a descriptor array that may be used, or misses uses through addresses."""
    notes: list[str]
    """Why it is not exact."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class DrawDifference(TypedDict):
    """One piece of state that differs, with its value at each draw."""
    field: str
    """A dotted path in the result of `get_draw_call_state` or, for what that lacks, of the other state queries."""
    eid1: Any
    eid2: Any
    implication: str | None


class DrawExplanation(TypedDict):
    """Whether a draw shows and, if not, why."""
    event_id: int
    name: str
    verdict: Literal['visible', 'skipped', 'no_vertices', 'rasterizer_discard', 'off_screen', 'degenerate', 'culled', 'scissor', 'sample_mask', 'discard', 'stencil', 'depth', 'write_mask', 'blending', 'unchanged', 'overdrawn']
    """`degenerate` primitives have no area, or lie between samples. An `unchanged` draw writes what was there."""
    summary: str
    state: dict[str, Any]
    """The responsible parts of `get_pipeline_state`, or the draw's arguments."""
    fix: str | None
    stages: list[StageCount]
    """The samples that are left after each stage, in order."""
    changed_pixels: int
    """In the attachment that it changes most."""
    changed_region: Rectangle | None
    covered_by: int | None
    """For `overdrawn`: the first event to cover one of its pixels."""
    notes: list[str]
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class DrawMatches(TypedDict):
    """The draws that a search has found."""
    count: int
    """All that match, whatever the limit."""
    matches: list[ActionNode]
    is_exact: bool
    """False where it lists every element of a descriptor array that may be used, or misses uses through addresses."""
    notes: list[str]
    """Why it is not exact."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class DrawRun(TypedDict):
    """Consecutive draws of one pass that share all tracked state. Both ends are included."""
    start_event: int
    end_event: int
    count: int


class DrawnTarget(TypedDict):
    """An image that the frame draws to, with the number of those draws."""
    resource_id: int
    name: str
    size: list[int]
    format: str
    is_depth: bool
    draw_count: int


class DriverCounter(TypedDict):
    """A counter that the driver offers, in the driver's own words."""
    name: str
    category: str
    description: str
    unit: str
    """Such as `generic`, `percentage`, `bytes` or `cycles`."""
    is_measurable: bool
    """False if the driver counts it only over whole passes or command buffers, or needs the work run twice."""


class DriverCounterList(TypedDict):
    """The counters that the replaying driver offers through `VK_KHR_performance_query`."""
    counters: list[DriverCounter]
    """Empty if the driver lacks the extension, or keeps it from this user."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class EventDetails(TypedDict):
    """One event, with its call's arguments and where the call came from."""
    event_id: int
    name: str
    command_buffer: int | None
    """Null for a queue call."""
    is_action: bool
    queue: int
    thread: int
    """The program's threads count from 1."""
    args: dict[str, Any]
    """By Vulkan's own names, as `vkreel calls` gives them."""
    messages: list[StoredMessage]
    call_stack: list[StackFrame]
    """Innermost first. Empty unless the capture was made with call stacks."""


class EventEntry(TypedDict):
    """An event in brief, under the name of its call."""
    event_id: int
    name: str
    command_buffer: int | None
    """Null for a queue call."""
    is_action: bool


class EventList(TypedDict):
    """The events that pass the filter, in the order of submission."""
    total: int
    """All events of the frame, whatever the filter."""
    events: list[EventEntry]


class EventPrints(TypedDict):
    """The messages of one event."""
    event_id: int
    sub_draw: int | None
    """Generated commands have an entry for each sequence, and this is its first sub-draw."""
    message_count: int
    """All that were printed, whatever the `filter` and the `limit`."""
    is_incomplete: bool
    """More were printed than the log holds, and which of them it has is up to the GPU."""
    messages: list[ShaderPrint]
    """By stage and invocation, and then in the order in which they were printed."""


class EventUsage(TypedDict):
    """The resources that one event uses."""
    event_id: int
    count: int
    """All uses, whatever the limit."""
    usages: list[UsedResource]
    stray_addresses: NotRequired[list[str]]
    """Up to 16 addresses that its shaders followed, and that lie in no buffer."""
    is_exact: bool
    """False where it lists every element of a descriptor array that may be used, or misses uses through addresses."""
    notes: list[str]
    """Why it is not exact."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class ExperimentComparison(TypedDict):
    """How a picture and the frame's time differ without and with experiments."""
    event_id: int
    resource_id: int
    size: list[int]
    changed_pixels: int
    changed_region: Rectangle | None
    """The smallest rectangle that holds them."""
    max_difference: float
    """In any channel."""
    time_before_ms: Timing | None
    """The frame's GPU time."""
    time_after_ms: Timing | None
    time_change_ms: float | None
    """Between the medians. It means little unless it is above their spreads."""
    notes: list[str]
    """Why either picture may be wrong."""
    before: bytes | None
    """PNG files."""
    after: bytes | None
    difference: bytes | None
    """Each channel's change, with the greatest shown at full brightness. A change of alpha is grey."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class ExperimentEntry(TypedDict):
    """One experiment, and the events that it applies to."""
    experiment_id: int
    kind: Literal['skip', 'shader', 'flat_color', 'wireframe', 'small_textures', 'texture', 'state']
    description: str
    event_count: int
    """The events that it changes."""
    first_event: int
    last_event: int


class ExperimentList(TypedDict):
    """The experiments that are in force after the query."""
    experiment_id: int | None
    """The one that was just added."""
    experiments: list[ExperimentEntry]
    """All that are now in force."""
    notes: list[str]
    """Why answers under them may be wrong."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class ExportedAllocations(TypedDict):
    """The VMA recording that was written, and the number of its calls."""
    output_path: str
    calls: int


class ExportedMetrics(TypedDict):
    """The file that metrics were written to."""
    output_path: str
    file_type: Literal['csv', 'perfetto']
    count: int
    """The entries that were written."""
    notes: list[str]
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class ExportedStructure(TypedDict):
    """What was saved of an acceleration structure."""
    event_id: int
    resource_id: int
    output_path: str
    node_count: int
    mesh_count: int
    notes: list[str]
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class ExportedTextures(TypedDict):
    """The images of a draw that were written to a folder, and those that could not be."""
    event_id: int
    exported_count: int
    exported: list[SavedTexture2]
    skipped_count: int
    skipped: list[SkippedTexture]
    """Those whose format vkreel cannot decode."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class FieldCounts(TypedDict):
    """How often each value of one field occurs among the calls."""
    field: str
    """`function`, or a member of a create info, such as `image.format`."""
    values: list[ValueCount]
    """The commonest first."""


class Finding(TypedDict):
    """One fault, however many events have it."""
    severity: Literal['high', 'medium', 'low']
    category: Literal['correctness', 'precision', 'compatibility', 'performance', 'gpu_specific']
    code: str
    """The kind of fault, such as `nan_output`."""
    event_id: int
    """The first event that has it."""
    event_count: int
    resource_id: int | None
    """The image or the shader that it concerns."""
    title: str
    detail: str
    fix: str


class FrameEntry(TypedDict):
    """One frame, by its number in the capture."""
    frame: int
    boundary: str
    """What ended it: `present`, `extension`, `label`, `submit`, `application`, or `trailing` if nothing did."""
    milliseconds: float | None
    """The time since the frame before it ended, in the captured program."""
    has_keyframe: bool
    """Whether a keyframe lets a replay start here."""


class FrameList(TypedDict):
    """The frames of the whole capture, in order."""
    count: int
    frames: list[FrameEntry]


class FrameOverview(TypedDict):
    """The frame's work and memory in figures, and its render targets."""
    filepath: str
    api: str
    frame: int
    resolution: list[int] | None
    """Of the colour target with the most draws."""
    total_events: int
    total_actions: int
    draw_calls: int
    clears: int
    """Clear commands. A pass that clears as it begins is not one."""
    dispatches: int
    copies: int
    render_passes: int
    textures: ResourceTotal
    buffers: ResourceTotal
    render_targets: list[DrawnTarget]
    """The one with the most draws comes first."""


class FrameReport(TypedDict):
    """What all the diagnostics find in a frame, with its time, overdraw and bandwidth."""
    summary: str
    frame_time_ms: Timing | None
    average_overdraw: float | None
    """After the depth and stencil tests, on the target that is drawn to most."""
    estimated_bandwidth_mb: float | None
    findings: list[Finding]
    costliest_passes: list[TimedPass]
    notes: list[str]
    """Also names each check that could not be made."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class GeneratedSequence(TypedDict):
    """What one sequence of generated commands sets. Only the keys that its layout has are there."""
    sub_draws: NotRequired[list[int]]
    """Its first entry in `sub_draws` or `group_counts`, and their number."""
    program_ids: NotRequired[list[int | None]]
    """The pipeline that it chooses, or a shader object for each stage. Null where its index has none."""
    push_constants: NotRequired[list[PushedWords]]
    vertex_buffers: NotRequired[list[VertexBuffer]]
    index_buffer: IndexBuffer | None
    indirect: IndirectSource | None
    """Where it finds its draws, if it counts several."""


class GeometryArrays(TypedDict):
    """The primitives of one geometry, in the order of their indices. Inactive ones have a NaN."""
    geometry: int
    positions: NDArray[Any]
    """Three numbers for each vertex, with the geometry's own transform applied."""
    triangles: NDArray[Any]
    """Three rows of `positions` for each triangle."""
    boxes: NDArray[Any]
    """The lowest and the highest corner of each box."""


class Histogram(TypedDict):
    """Each channel's values in equal buckets over `range`. Those outside it are left out."""
    range: list[float]
    counts: list[list[int]]
    """For red, green, blue and alpha: the count in each bucket."""


class Hop(TypedDict):
    """A pixel on that way, with an event that wrote it."""
    depth: int
    parent: int | None
    """The index of the hop that read this one's pixel."""
    event_id: int
    name: str
    kind: Literal['clear', 'draw', 'copy', 'resolve', 'storage_write', 'discard']
    is_scene_draw: bool
    """It has more than two triangles or writes depth, or it reads no colour that the frame has made."""
    resource_id: int
    resource_name: str
    mip: int
    layer: int
    sample: int | None
    aspect: Literal['color', 'depth', 'stencil', 'plane0', 'plane1', 'plane2']
    x: int
    y: int
    value: PixelValue
    """After the event."""


class Hotspot(TypedDict):
    """An odd pixel, under the worst kind that it has."""
    pixel: list[int]
    value: list[float]
    type: Literal['nan', 'inf', 'negative', 'extreme_bright']


class IndexBuffer(TypedDict):
    """The part of a buffer that is bound for indices."""
    resource_id: int
    byte_offset: int
    byte_stride: int
    """The size of an index."""
    byte_size: int


class IndirectSource(TypedDict):
    """Where an indirect command finds its arguments."""
    resource_id: int
    byte_offset: int
    byte_stride: int
    max_count: int
    """The number of commands or, where a buffer holds that, its limit."""
    count_resource_id: int | None
    count_byte_offset: int


class InterfaceValue(TypedDict):
    """An input or an output of the invocation."""
    name: str
    type: str
    location: int | None
    built_in: str | None
    value: bool | float | str | list[Any]
    pointee: str | None
    """For a pointer, the name of the type that it points to."""
    points_to: str | None
    """For an address: its buffer's name and its offset."""


class Introduction(TypedDict):
    """The event that brings invalid values into an image."""
    event_id: int
    name: str


class InvalidValues(TypedDict):
    """Where the checked events write NaN, infinite or negative values."""
    summary: str
    scan_result: str
    """`NEGATIVE_VALUES_DETECTED` or `NO_ANOMALIES_FOUND`."""
    findings: list[Finding]
    affected_targets: list[AffectedTarget]
    """The floating-point images that hold such values after they are last written."""
    notes: list[str]
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class MemoryAlias(TypedDict):
    """A run of resources in one block, each of which overlaps another."""
    block: int
    step: int
    offset: int
    """The whole run."""
    bytes: int
    shared_bytes: int
    """The bytes that more than one of them holds."""
    resources: list[int]
    names: list[str | None]


class MemoryBlock(TypedDict):
    """One `VkDeviceMemory`."""
    id: int
    name: str | None
    device: int
    heap: int
    memory_type: int
    bytes: int
    used_bytes: int
    """A byte that several resources hold counts once."""
    is_dedicated: bool
    resources: list[PlacedResource]
    """In order of offset."""
    gaps: list[MemoryGap]
    aliases: list[MemoryAlias]


class MemoryChurn(TypedDict):
    """Short-lived objects of one kind and usage that were made in consecutive frames."""
    kind: Literal['buffer', 'image', 'memory']
    names: list[str]
    """The first few distinct ones."""
    first_id: int
    count: int
    frames: int
    """The number of frames in which one was made."""
    first_frame: int
    last_frame: int
    min_bytes: int
    max_bytes: int
    total_bytes: int
    stack: list[str]
    """Where the first was made."""


class MemoryChurnList(TypedDict):
    """The groups of objects that are allocated and freed frame after frame."""
    churn: list[MemoryChurn]


class MemoryDifference(TypedDict):
    """How memory differs between the ends of two frames."""
    from_frame: int
    to_frame: int
    bytes: int
    """The change in device memory allocated, and in what resources hold of it."""
    used_bytes: int
    added_blocks: MemoryObjects
    """Live at the end of the second frame and not of the first, or the reverse."""
    removed_blocks: MemoryObjects
    added_resources: MemoryObjects
    removed_resources: MemoryObjects


class MemoryGap(TypedDict):
    """Bytes of a block that no resource holds."""
    offset: int
    bytes: int


class MemoryLeakList(TypedDict):
    """What was still live when its device or allocator was destroyed."""
    leaks: list[MemoryObject]


class MemoryMap(TypedDict):
    """The blocks that are live at one moment, with what lies in each."""
    at: MemoryMoment | None
    """Null before the first call."""
    is_estimate: bool
    """The blocks and offsets are simulated, since a VMA recording holds none."""
    count: int
    bytes: int
    used_bytes: int
    blocks: list[MemoryBlock]
    """The largest first."""


class MemoryMoment(TypedDict):
    """The point just after one call."""
    step: int
    """The calls that change memory count from 0."""
    frame: int
    """Teardown has the number after the last frame's."""
    seconds: float
    line: int
    """The line of the recording, or of the capture's export."""


class MemoryObject(TypedDict):
    """A block of device memory, a buffer or an image."""
    id: int
    """A capture's resource id. In a recording, allocations count from 1, and so do blocks."""
    kind: Literal['buffer', 'image', 'memory']
    name: str | None
    description: str
    """Such as `1024x1024 R8G8B8A8_UNORM, 11 mips`, or a buffer's usage."""
    bytes: int
    is_estimate: bool
    """The file does not hold what the driver required, and `bytes` is the packed size."""
    memory_type: int | None
    block: int | None
    """The block that a resource was last bound to, and where."""
    offset: int | None
    created: MemoryMoment
    destroyed: MemoryMoment | None
    """For a leak, this is when its device or allocator was destroyed."""
    is_leak: bool
    used: Literal['used', 'never', 'only_written', 'unknown'] | None
    """Null for a block."""
    stack: list[str]
    """The calls that led to its creation, innermost first, if they were recorded."""


class MemoryObjects(TypedDict):
    """Some resources or blocks: their totals, and the largest of them."""
    count: int
    """Of all that match, however many are listed."""
    bytes: int
    objects: list[MemoryObject]
    """The largest first."""


class MemoryReport(TypedDict):
    """What a whole capture or VMA recording does with memory."""
    source: str
    """`capture` or `vma_recording`."""
    is_estimate: bool
    """The blocks are simulated, since a VMA recording holds none, and so are the figures that come from them."""
    devices: list[str]
    frames: int
    allocations: int
    """A capture's calls of `vkAllocateMemory`, or a recording's VMA allocations."""
    blocks: int
    """The `VkDeviceMemory` objects that were ever allocated, and the most at once."""
    peak_blocks: int
    peak_bytes: int
    """The most device memory that was allocated at once."""
    peak_used_bytes: int
    """The most that resources held at once."""
    waste_bytes: int
    """What no resource held of `peak_bytes`, when that was at its fullest."""
    peak_at: MemoryMoment | None
    """That moment, and the resources that were live then."""
    live_at_peak: MemoryObjects
    heaps: list[MemoryScope]
    types: list[MemoryScope]
    by_kind: list[ResourceGroup]
    """Of the resources that had memory, those with the most at the peak first."""
    by_name: list[ResourceGroup]
    aliases: list[MemoryAlias]
    unused: MemoryObjects
    churn: list[MemoryChurn]
    leaks: list[MemoryObject]
    """Everything that was live when its device or allocator was destroyed."""
    live_at_end: MemoryObjects
    """The resources whose device or allocator the file does not see destroyed."""
    statistics: AllocationStatistics
    allocators: list[AllocatorResult]
    """Filled in by whoever replays."""
    notes: list[str]
    complete: bool
    """Whether the whole file could be read."""


class MemoryScope(TypedDict):
    """A heap or a memory type."""
    device: int
    """Its place in the report's `devices`."""
    heap: int
    memory_type: int | None
    """Null for a heap."""
    flags: list[str]
    heap_bytes: int
    blocks: int
    """The blocks that were ever allocated from it."""
    peak_bytes: int
    peak_used_bytes: int


class MemorySeries(TypedDict):
    """A value for each point of a timeline: the most that there was during it."""
    scope: MemoryScope | None
    """Null for the total."""
    bytes: list[int]
    used_bytes: list[int]


class MemoryTimeline(TypedDict):
    """The bytes allocated and used over time, as lists with an element for each point."""
    step_count: int
    """In the whole file."""
    steps: list[int]
    """For each point, the step within it at which the total was greatest, with that step's frame and time."""
    frames: list[int]
    seconds: list[float]
    total: MemorySeries
    heaps: list[MemorySeries]
    """Those that were allocated from."""
    types: list[MemorySeries]


class Mesh(TypedDict):
    """The vertices and indices of one instance of a draw."""
    event_id: int
    topology: str
    vertex_count: int
    """The distinct vertices that the draw uses. Each array of attributes has a row for each."""
    triangle_count: int
    vertex_ids: NDArray[Any]
    """The number of each row's vertex in the vertex buffers."""
    indices: NDArray[Any]
    """Rows, in the draw's order. 4294967295 restarts a strip, and 4294967294 is an index outside its buffer."""
    missing_indices: int
    """How many lie past the end of the index buffer, or have none. Their primitives are left out."""
    triangles: NDArray[Any]
    """Three rows for each triangle, with strips and fans unrolled. Empty for points and lines."""
    positions: NDArray[Any] | None
    """Null if the vertex shader makes them itself."""
    is_projected: bool
    """Whether the positions are the vertex shader's output, in normalised device coordinates."""
    normals: NDArray[Any] | None
    uvs: NDArray[Any] | None
    attributes: list[MeshAttribute]
    output_path: str | None
    notes: list[str]
    """What the draw reads outside its buffers."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class MeshAttribute(TypedDict):
    """One vertex attribute, with a row of values for each distinct vertex."""
    name: str
    location: int
    format: str
    per_instance: bool
    role: Literal['position', 'normal', 'uv'] | None
    """What it was taken for."""
    values: NDArray[Any]
    """NaN in `missing_rows`, or 0 for integers."""
    missing_rows: NDArray[Any]
    """The rows whose vertex lies past the end of its buffer, or has no buffer."""


class Meshlets(TypedDict):
    """What a mesh shader outputs besides its vertices."""
    workgroups: NDArray[Any]
    """A row for each workgroup that has set its counts, in the order in which they are drawn: its `gl_WorkGroupID`."""
    task_workgroups: NDArray[Any] | None
    """The same for the workgroup of the task shader that launched each. Null without a task shader."""
    ranges: NDArray[Any]
    """A row for each workgroup: its first vertex, its vertices, its first primitive and its primitives."""
    primitive_attributes: list[PostAttribute]
    """The indices first, which count from their workgroup's first vertex."""
    primitives: NDArray[Any] | list[list[float]]
    """A row for each primitive, culled or not."""


class MessageList(TypedDict):
    """The messages that were stored during the capture, for the frame or for one event."""
    count: int
    messages: list[StoredMessage]


class Metrics(TypedDict):
    """The GPU times and counters of the chosen events."""
    granularity: Literal['draw', 'pass', 'frame', 'pipeline', 'label']
    runs: int
    device: str
    """The GPU that was timed."""
    frame_time_ms: Timing | None
    """Of all entries together."""
    entries: list[MetricsEntry]
    """In the frame's order; pipelines and labels with the costliest first. A pass is measured whole if any of its events is chosen."""
    uneven_passes: list[UnevenPass]
    """Where draws were timed: the passes to whose time theirs do not add up, worst first."""
    notes: list[str]
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class MetricsEntry(TypedDict):
    """What was measured of one action, pass, pipeline or label, or of the frame."""
    event_id: int
    end_event: int
    name: str
    pass_index: int | None
    """In `list_passes`."""
    pipeline_id: int | None
    """These are null unless all that the entry measures has the same. Shader objects have no pipeline."""
    pipeline_name: str | None
    """The pipeline's debug name or, without one, that of its shaders, their entry point or their source file. A compute pipeline that has none of those goes by its id and the element types that it reads and writes."""
    workgroup_size: list[int] | None
    label: str | None
    """The labels around it, outermost first, with ` / ` between them."""
    action_count: int
    """The draws, dispatches and other actions that it measures."""
    event_ids: list[int]
    """Those actions, for a pipeline or a label."""
    start_ms: float
    """The sum of the medians before it."""
    time_ms: Timing | None
    counters: dict[str, int]
    driver_counters: dict[str, float]


class MobileRisks(TypedDict):
    """What the checked events do that is slow or unsafe on tile-based GPUs."""
    summary: str
    device: str | None
    """The captured one."""
    known_gpu_quirks: list[str]
    """Of that device."""
    risk_count: int
    findings: list[Finding]


class Modification(TypedDict):
    """One entry of a pixel's history: a fragment of a draw, or another event that reached the pixel."""
    event_id: int
    name: str
    kind: Literal['clear', 'draw', 'copy', 'resolve', 'storage_write', 'discard']
    """After a `discard`, which is a load or store operation `DONT_CARE`, the program cannot rely on the value. A `storage_write` is listed for each shader that writes the image anywhere."""
    passed: bool
    failure_reasons: list[Literal['user_clipped', 'depth_clipped', 'backface_culled', 'discard_rectangle', 'scissor_clipped', 'sample_masked', 'shader_discarded', 'depth_bounds_failed', 'stencil_test_failed', 'depth_test_failed']]
    """The first test that rejected it. Culled faces are listed only for a draw that has no other at the pixel."""
    pixel_changed: bool
    fragment_index: int
    """Its place among the draw's fragments at this pixel."""
    primitive_id: int | None
    instance_index: int | None
    """As `gl_InstanceIndex`, in a draw that may have several."""
    sub_draw: int | None
    """In an indirect draw or a multi-draw that may have several."""
    pre_value: PixelValue
    shader_output: PixelValue | None
    post_value: PixelValue
    is_computed: bool
    """Whether `passed` and `post_value` are estimates, as they are in a draw with over 512 fragments at the pixel."""
    source_id: int | None
    """What a copy or a resolve read."""


class Multisample(TypedDict):
    """The number of samples, and how they are covered and shaded."""
    samples: int
    sample_mask: int
    """Of the first 32 samples."""
    sample_shading: bool
    min_sample_shading: float
    alpha_to_coverage: bool
    alpha_to_one: bool


class OpenedCapture(TypedDict):
    """The capture's path, and counts of what one frame of it holds."""
    filepath: str
    api: str
    frame: int
    total_events: int
    total_actions: int
    root_actions: int
    """The number of actions under no label."""
    textures: int
    buffers: int


class Overdraw(TypedDict):
    """How many fragments each pixel of one render target gets from the chosen draws."""
    resource_id: int
    name: str
    size: list[int]
    main_resolution: list[int]
    """The same as `size`."""
    mip: int
    layers: list[int]
    """Those that were counted. Each has pixels of its own."""
    total_draws_analyzed: int
    """To any target."""
    total_fragments: int
    covered_pixels: int
    average_overdraw: float
    """Fragments for each covered pixel."""
    estimated_avg_overdraw: float
    """The same measurement, under `renderdoc_parser`'s name."""
    max_overdraw: int
    severity: Literal['high', 'medium', 'low']
    """`medium` above an average of 3, and `high` above 5."""
    histogram: list[int]
    """The number of pixels with 0, 1, 2 and more fragments. Element 255 takes in all higher counts."""
    hotspots: list[OverdrawnPixel]
    heaviest_event: int | None
    """The draw that has most fragments on the target."""
    per_rt_breakdown: list[TargetOverdraw]
    """Each set of attachments, most fragments first."""
    hint: str
    note: str
    notes: list[str]
    counts: NDArray[Any]
    """Rows of counts. Of several layers or views, each is the greatest."""
    heat_map: bytes
    """A PNG file: black for 0, then blue, green, yellow and red, and white from 10 on."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class OverdrawnPixel(TypedDict):
    """A pixel, and the number of its fragments."""
    pixel: list[int]
    count: int


class PassEntry(TypedDict):
    """One pass: its events, its work, and what it reads and writes."""
    pass_index: int
    """Its place in this list."""
    name: str
    """From the label around it or, failing that, from its targets."""
    kind: Literal['render', 'compute', 'ray_tracing', 'transfer']
    start_event: int
    end_event: int
    start_action: str
    draw_count: int
    dispatch_count: int
    clear_count: int
    """Clear commands, and beginnings of subpasses that clear."""
    total_vertices: int
    """Vertices or indices times instances, without those of indirect draws."""
    subpass_count: int
    render_area: Rectangle | None
    render_targets: list[int]
    """Colour first, then depth and stencil."""
    render_target_info: list[RenderTarget]
    inputs: list[int]
    """The images that it reads, and the buffers that it reads and another pass writes."""
    outputs: list[int]
    """The images and buffers that it writes."""


class PassList(TypedDict):
    """The frame's passes, in order."""
    total_passes: int
    current_pass: int | None
    """The index of the pass that holds the given or selected event."""
    passes: list[PassEntry]
    is_exact: bool
    """False where it lists every element of a descriptor array that may be used, or misses uses through addresses."""
    notes: list[str]
    """Why it is not exact."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class PassRows(TypedDict):
    """The rows of the action table that one pass covers."""
    name: str
    kind: Literal['render', 'compute', 'ray_tracing', 'transfer']
    first_row: int
    row_count: int


class PassTimings(TypedDict):
    """The passes or the draws that take the GPU longest, worst first."""
    granularity: Literal['pass', 'draw_call', 'pipeline', 'label']
    has_real_timing: bool
    """Always true: vkreel does not fall back on estimates."""
    timing_unit: str
    top_n: int
    runs: int
    device: str
    frame_time_ms: Timing | None
    """Of all passes, or of all draws and other work."""
    total_passes: int
    total_draw_calls: int
    passes: list[TimedPass]
    """Only for `pass`."""
    entries: list[TimedDraw]
    """Empty for `pass`."""
    note: str
    notes: list[str]
    """Why the times may mislead."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class PassTraffic(TypedDict):
    """All that one pass reads and writes."""
    pass_index: int
    """In `list_passes`."""
    name: str
    start_event: int
    estimated_total_mb: float


class PickedPrimitive(TypedDict):
    """A triangle or a box, with its instance."""
    instance: int
    """Its index, which shaders see as `gl_InstanceID`."""
    resource_id: int | None
    """The bottom-level structure; null for an inactive instance."""
    name: str | None
    transform: list[list[float]]
    """Three rows, from the object's space to the world's."""
    custom_index: int
    mask: int
    record_offset: int
    """The first of its records in the hit table."""
    flags: int
    """The bits of `VkGeometryInstanceFlagsKHR`."""
    flag_names: list[str]
    """Its `flags` by name."""
    bounds: list[list[float]] | None
    """In the world; null if nothing in it is active."""
    geometry: int
    primitive: int
    t: float
    """The distance from the origin, in lengths of the direction."""
    position: list[float]


class PipelineState(TypedDict):
    """The shaders, fixed functions, buffers and targets at an event, with dynamic state filled in."""
    event_id: int
    pipeline_id: int | None
    """Null where shader objects are bound."""
    pipeline_name: str | None
    shaders: dict[str, BoundShader]
    """By stage: those that the event runs or, if it runs none, all that are bound."""
    topology: str
    primitive_restart: bool
    patch_control_points: int
    index_buffer: IndexBuffer | None
    vertex_buffers: list[VertexBuffer]
    feedback_buffers: list[VertexBuffer]
    """The buffers that transform feedback writes."""
    viewports: list[Viewport]
    scissors: list[Rectangle]
    rasterizer: Rasterizer
    multisample: Multisample
    depth_state: DepthState
    stencil_state: StencilState
    color_blend: ColorBlend
    subpass: int | None
    """Null outside a render pass."""
    render_area: Rectangle | None
    view_mask: int
    output_targets: list[RenderTarget]
    depth_target: RenderTarget | None
    stencil_target: RenderTarget | None
    resolve_targets: list[RenderTarget]
    input_targets: list[RenderTarget]
    attachment_locations: list[int | None] | None
    """By colour slot, the location of the shader output that it gets, where a command has mapped them."""
    condition: Condition | None
    """Null outside conditional rendering."""
    warnings: list[str]
    """State that keeps a draw from showing."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class Pixel(TypedDict):
    """The value of one pixel after an event."""
    event_id: int
    resource_id: int
    format: str
    x: int
    y: int
    rgba: RgbaReal
    """As a shader reads it, so sRGB is made linear. Depth and stencil are in `r`."""
    rgba_uint: Rgbauint32
    """The same as 32-bit words: integers as they are, and floats as their bits."""
    rgba_srgb: RgbaReal | None
    """The values as stored, if the format is sRGB."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class PixelModifications(TypedDict):
    """The history of one pixel, up to an event."""
    event_id: int
    resource_id: int
    format: str
    x: int
    y: int
    sample: int | None
    count: int
    modifications: list[Modification]
    doubtful_events: list[int]
    """The events at which the history fails one of its own checks. `notes` say what cannot be trusted there."""
    notes: list[str]
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class PixelTrace(TypedDict):
    """The way from a pixel back to the draws of the scene behind it."""
    draws: list[int]
    """The scene's draws that the pixel comes from: first those on the path through the largest colour images, latest first."""
    hops: list[Hop]
    """A tree, in which each hop is followed by those that it read."""
    notes: list[str]
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class PixelValue(TypedDict):
    """Colour as `pick_pixel` gives it, with the depth and stencil of the same pass. What is absent or unknown is null."""
    r: float | None
    g: float | None
    b: float | None
    a: float | None
    depth: float | None
    stencil: int | None


PlacedResource = TypedDict('PlacedResource', {'id': 'int', 'kind': "Literal['buffer', 'image', 'memory']", 'class': 'str', 'name': 'str | None', 'description': 'str', 'offset': 'int', 'bytes': 'int', 'used': "Literal['used', 'never', 'only_written', 'unknown']"})


class Pointer(TypedDict):
    """Where a device address leads."""
    address: str
    """In hexadecimal."""
    resource_id: int
    resource_name: str
    byte_offset: int
    pointee: str | None
    """The name of the type that it points to. A plain integer has none."""


class PostAttribute(TypedDict):
    """One input or output of a draw's vertices, which takes `comp_count` columns. A struct gives one for each member."""
    name: str
    var_type: Literal['bool', 'int', 'uint', 'float', 'address']
    bits: int
    """Of each component: 64, or else 32."""
    comp_count: int
    """An array goes element by element, and a matrix column by column."""
    offset: int
    """Its first column in `vertices`."""
    location: int | None
    system_value: str | None
    """SPIR-V's name for a built-in, such as `Position`."""
    format: str | None
    """For `vsin`."""
    type_name: str | None
    """For an output, as GLSL names it."""


class PostVertices(TypedDict):
    """The vertices of a draw at one stage of the pipeline."""
    event_id: int
    stage: Literal['vertex', 'vsin', 'vsout', 'gsout']
    view: int | None
    """Null outside a multiview pass."""
    stream: int | None
    """The stream that is given, after a geometry shader."""
    streams: list[int]
    """All that the geometry shader emits to."""
    topology: str
    """Of the draw's input."""
    output_topology: str
    """Of this stage's vertices."""
    attributes: list[PostAttribute]
    """The position first."""
    vertex_stride: int
    """The bytes of a vertex, at four a component, or eight for one of 64 bits."""
    total_vertices: int
    returned_vertices: int
    vertices: NDArray[Any] | list[list[float]]
    """A row for each vertex with all its components: in the draw's order, as a geometry shader emitted them, or each of a tessellated patch once. What was not shaded, or lies outside its buffer, is NaN. With 64-bit integers among the components, the rows are lists."""
    positions: NDArray[Any]
    """In clip space. Empty for `vsin`."""
    triangles: NDArray[Any]
    """Three rows for each triangle."""
    lines: NDArray[Any]
    """Two rows for each line."""
    meshlets: Meshlets | None
    """After a mesh shader."""
    notes: list[str]
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class PrecisionIssues(TypedDict):
    """The arithmetic and the formats of the checked events that may lose precision."""
    summary: str
    issues_found: int
    findings: list[Finding]


class PrecisionUse(TypedDict):
    """The use of 16-bit floats and of `RelaxedPrecision`, which is GLSL's `mediump` and HLSL's `min16float`."""
    half_operations: int
    """The number of instructions whose result is a 16-bit float."""
    relaxed_operations: int
    """The number whose result is a float that a driver may keep in 16 bits."""
    variables: list[str]
    """The named variables that are of either kind."""
    low_precision_coordinates: int
    """The number of texture look-ups whose coordinates are of either kind."""


class PushedWords(TypedDict):
    """Push constants, or pushed data."""
    byte_offset: int
    words: list[int]


class Rasterizer(TypedDict):
    """How primitives are clipped, culled and turned into fragments."""
    fill_mode: str
    cull_mode: str
    front_ccw: bool
    discard: bool
    """Whether primitives are thrown away before they are rasterised."""
    depth_clamp: bool
    depth_clip: bool | None
    """Null where it is the opposite of `depth_clamp`."""
    depth_negative_one_to_one: bool
    """Whether depth in clip space runs from -1 to 1, as in OpenGL."""
    depth_bias_enable: bool
    depth_bias: float
    depth_bias_clamp: float
    depth_bias_slope: float
    line_width: float
    line_mode: str
    line_stipple: bool
    conservative: str
    provoking_vertex_last: bool


class RasterizerSummary(TypedDict):
    """How polygons are culled and filled."""
    cull: str
    fill: str
    front_ccw: bool


class Ray(TypedDict):
    """One ray, with what it hit and missed."""
    ray: int
    parent: int | None
    """The ray whose shader cast this one."""
    depth: int
    """The number of its ancestors."""
    kind: Literal['pipeline', 'query']
    cast_by: RayShader
    file: str | None
    """Null where the module has no line numbers."""
    line: int | None
    resource_id: int | None
    """The top-level structure; null for a null descriptor, and where `notes` say that it is not known."""
    name: str | None
    origin: list[float]
    direction: list[float]
    t_min: float
    t_max: float
    flags: list[str]
    cull_mask: int
    record_offset: int | None
    """These pick its records in the binding tables; null for a query."""
    record_stride: int | None
    miss_index: int | None
    hit: RayHit | None
    """Null if it hit nothing."""
    steps: list[RayStep]
    """The shaders that ran for it, or the candidates that its query was offered, in order."""
    miss_count: int
    """The instances near its path that it missed, whatever the `miss_limit`."""
    misses: list[RayMiss]
    """First those that its line crosses, from the origin outwards, and then the others by their distance."""


class RayExplanation(TypedDict):
    """The rays of one invocation."""
    event_id: int
    stage: Literal['vertex', 'tessellation_control', 'tessellation_evaluation', 'geometry', 'fragment', 'compute', 'task', 'mesh', 'ray_generation', 'any_hit', 'closest_hit', 'miss', 'intersection', 'callable']
    invocation: list[int]
    """The x, y and z that were asked for."""
    ray_count: int
    """The rays that were logged, whatever the `limit`."""
    rays: list[Ray]
    """In the order in which they were cast."""
    notes: list[str]
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class RayGroup(TypedDict):
    """A shader group, by its index in the pipeline."""
    group: int
    shaders: list[RayShader]


class RayHit(TypedDict):
    """The hit with which a ray ended."""
    instance: int
    """Its index in the top-level structure."""
    custom_index: int | None
    resource_id: int | None
    """Its bottom-level structure."""
    name: str | None
    geometry: int
    primitive: int
    t: float
    position: list[float]
    is_front_face: bool | None
    """Null for a box."""
    barycentrics: list[float] | None
    """The weights of a triangle's second and third vertex, worked out from the geometry."""
    record: int | None
    """Its record in the hit table; null for a query."""
    is_computed: bool
    """No shader saw the hit, so it is the nearest that the geometry allows, and an estimate."""


class RayInvocation(TypedDict):
    """One run of one of a ray tracing pipeline's shaders."""
    shader_index: int
    """Which of the pipeline's shaders of its stage: the `index` that the shader queries take."""
    caller: int | None
    """The index of the invocation that cast the ray, made the call or reported the hit."""
    call: int | None
    """Which of that one's `calls`."""
    depth: int
    """The number of callers above it."""
    instance: int | None
    """Of what the ray has met, as `gl_InstanceID`."""
    geometry_index: int | None
    hit_t: float | None
    """Where the ray has met it, in a closest-hit or an any-hit shader."""
    event_id: int
    stage: Literal['vertex', 'tessellation_control', 'tessellation_evaluation', 'geometry', 'fragment', 'compute', 'task', 'mesh', 'ray_generation', 'any_hit', 'closest_hit', 'miss', 'intersection', 'callable']
    shader_resource_id: int
    entry_point: str
    pixel: list[int] | None
    sample: int | None
    """The one that was followed, of a multisampled pixel."""
    primitive_id: int | None
    failure_reason: Literal['user_clipped', 'depth_clipped', 'backface_culled', 'discard_rectangle', 'scissor_clipped', 'sample_masked', 'shader_discarded', 'depth_bounds_failed', 'stencil_test_failed', 'depth_test_failed'] | None
    """Why the fragment was not written."""
    is_discarded: bool
    ending: Literal['returned', 'discarded', 'ignored_intersection', 'terminated_ray', 'cut_off']
    output_rgba: RgbaReal | None
    """What the shader gave the pixel's attachment, before blending and rounding."""
    current_pixel_rgba: RgbaReal | None
    """The pixel after the draw."""
    matches_untouched: bool | None
    """Whether the event wrote the same with the logging shader as without; null where it writes nothing, or where not all that it writes is known."""
    inputs: list[InterfaceValue]
    outputs: list[InterfaceValue]
    calls: list[ShaderCall]
    """The rays that it cast, the shaders that it called, the hits that it reported or the meshes that it launched."""
    step_count: int
    """The steps that were logged, whatever the `limit`."""
    is_truncated: bool
    """The invocation ran on after its last logged step. Its outputs are still its final ones."""
    first_nan: int | None
    """The index of the first step that gave a NaN."""
    first_infinity: int | None
    steps: list[ShaderStep]
    pointers: NotRequired[list[Pointer]]
    """Each pointer or 64-bit integer that lies in a buffer, once."""
    layouts: NotRequired[dict[str, str]]
    """For each `pointee`, the `layout` with which `get_buffer_data` reads it."""
    source_files: list[SourceFile]
    """The text that the steps' lines refer to, if the module holds it."""
    notes: list[str]


class RayMiss(TypedDict):
    """An instance near a ray's path that is not its hit."""
    instance: int
    """Its index in the top-level structure."""
    custom_index: int | None
    resource_id: int | None
    """Its bottom-level structure."""
    name: str | None
    reason: Literal['before_t_min', 'beyond_t_max', 'inactive', 'no_intersection', 'mask', 'culled', 'occluded', 'ignored']
    """That of the primitive which came closest to being hit."""
    other_reasons: list[Literal['before_t_min', 'beyond_t_max', 'inactive', 'no_intersection', 'mask', 'culled', 'occluded', 'ignored']]
    """Those that would still hold without it."""
    message: str
    geometry: int | None
    """Null unless the ray's line crosses a primitive."""
    primitive: int | None
    t: float | None


class RayShader(TypedDict):
    """One shader of a ray tracing pipeline, or one that has a ray query."""
    stage: Literal['vertex', 'tessellation_control', 'tessellation_evaluation', 'geometry', 'fragment', 'compute', 'task', 'mesh', 'ray_generation', 'any_hit', 'closest_hit', 'miss', 'intersection', 'callable']
    index: int
    """The `index` that the shader queries take."""
    resource_id: int
    name: str
    entry_point: str


class RayStep(TypedDict):
    """One run of a shader for a ray, or one candidate of a query."""
    shader: RayShader | None
    """Null for a candidate of a query."""
    outcome: Literal['accepted', 'ignored', 'terminated', 'reported', 'no_hit', 'ran']
    instance: int | None
    geometry: int | None
    primitive: int | None
    t: float | None


class RayTrace(TypedDict):
    """The shaders that ran for one invocation of a ray launch."""
    event_id: int
    launch_id: list[int]
    matches_untouched: bool | None
    """Whether the event wrote the same with the logging shaders as without; null where it writes nothing, or where not all that it writes is known."""
    is_truncated: bool
    """Steps or whole invocations are missing, since the log was full."""
    invocations: list[RayInvocation]
    """In the order in which they began, the ray generation shader first. Only the first of each shader has its `source_files`."""
    notes: list[str]
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class RayTracingState(TypedDict):
    """The pipeline, the shader groups and the binding tables of a ray launch."""
    event_id: int
    pipeline_id: int
    pipeline_name: str
    max_recursion_depth: int
    groups: list[RayGroup]
    tables: list[BindingTable]
    """Those that are not empty."""
    note: str | None
    """Why tables or records are missing."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class Rectangle(TypedDict):
    """In pixels, with `x` and `y` at its top left corner."""
    x: int
    y: int
    width: int
    height: int


class ReflectionMismatches(TypedDict):
    """Where the shaders of the checked events do not match what is bound."""
    summary: str
    checked_events: int
    findings: list[Finding]
    notes: list[str]


class RegionSample(TypedDict):
    """The odd pixels and the statistics of a region of an image, after an event."""
    event_id: int
    resource_id: int
    render_target: str
    """The image's name."""
    region: Rectangle
    total_samples: int
    """Every pixel of the region."""
    anomalies: AnomalyCounts
    hotspots: list[Hotspot]
    """The first 20 odd pixels, with NaN before the other kinds."""
    statistics: RgbaChannelSummary
    """Of the finite values."""
    diagnosis_hint: str | None
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class RenderTarget(TypedDict):
    """An image, as an attachment."""
    slot: int
    """Its place among the subpass's colour or input attachments."""
    resource_id: int
    name: str
    view_id: int
    format: str
    """The view's."""
    size: list[int]
    """Of the mip level."""
    samples: int
    mip: int
    layer: int
    """The first array layer, or slice of a 3D image."""
    layer_count: int
    load_op: str
    """`LOAD` unless the subpass is the first to use it."""
    store_op: str
    """`STORE` unless the subpass is the last to use it."""
    clear_value: list[float] | None
    """Four channels, or the depth or the stencil value, where the subpass clears it."""


class ResourceBinding(TypedDict):
    """A resource that a shader declares, other than a uniform block, and what is bound to it."""
    stage: Literal['vertex', 'tessellation_control', 'tessellation_evaluation', 'geometry', 'fragment', 'compute', 'task', 'mesh', 'ray_generation', 'any_hit', 'closest_hit', 'miss', 'intersection', 'callable']
    index: int
    """Its place among the stage's resources in this list."""
    name: str
    type: Literal['sampler', 'combined_image_sampler', 'sampled_image', 'storage_image', 'uniform_texel_buffer', 'storage_texel_buffer', 'uniform_buffer', 'storage_buffer', 'input_attachment', 'acceleration_structure', 'unknown']
    set: int
    binding: int
    is_used: bool
    """Whether the shader's code refers to it."""
    bindings: list[BoundDescriptor]
    """The elements that hold something or, with `is_narrowed`, those that are used."""
    is_truncated: NotRequired[bool]
    """Whether `limit` left some of them out."""
    is_narrowed: NotRequired[bool]
    """It is an array, whose unused elements are left out."""
    descriptor_buffer: BufferPlace | None
    """Where the set lies, if it is in a descriptor buffer, or where its heap starts. Elements that a shader wrote there are not known."""


class ResourceDetails(TypedDict):
    """One object, with the call that made it and the objects that it was made from."""
    resource_id: int
    name: str
    """The debug name, or else the type and the id."""
    type: str
    """Such as `IMAGE` or `BUFFER`."""
    debug_name: str | None
    """Null unless the program named it."""
    texture: TextureEntry | None
    """Null unless it is an image."""
    buffer: BufferEntry | None
    """Null unless it is a buffer."""
    made_from: list[ResourceEntry]
    call: str
    args: dict[str, Any]
    """By Vulkan's own names, as `vkreel calls` gives them."""


class ResourceEntry(TypedDict):
    """An object of any type, in brief."""
    resource_id: int
    name: str
    """The debug name, or else the type and the id."""
    type: str
    """Such as `IMAGE` or `BUFFER`."""


class ResourceGroup(TypedDict):
    """The totals of the resources that share a name or a class of usage."""
    kind: Literal['buffer', 'image', 'memory'] | None
    """Null where the group mixes kinds."""
    name: str | None
    """The name, or the class of usage. Null for the resources without a name."""
    count: int
    """Over the whole run."""
    total_bytes: int
    count_at_peak: int
    bytes_at_peak: int


class ResourceList(TypedDict):
    """The images and buffers, or all objects, that are alive during the frame and pass the filter."""
    count: int
    resources: list[ResourceEntry]


class ResourceTotal(TypedDict):
    """The number and the size of the frame's images, or of its buffers."""
    count: int
    total_memory_mb: float
    """In units of 2^20 bytes."""


class ResourceUsage(TypedDict):
    """The uses of one resource, in the frame's order."""
    resource_id: int
    name: str
    count: int
    """All uses, whatever the limit."""
    usages: list[ResourceUse]
    unknown_event_ids: NotRequired[list[int]]
    """Events that may use it too: vkreel cannot tell what their commands reach."""
    is_exact: bool
    """False where it lists every element of a descriptor array that may be used, or misses uses through addresses."""
    notes: list[str]
    """Why it is not exact."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class ResourceUse(TypedDict):
    """One way in which an event uses the resource."""
    event_id: int
    usage: Literal['VertexBuffer', 'IndexBuffer', 'Indirect', 'Condition', 'BindingTable', 'DescriptorBuffer', 'BuildInput', 'Constants', 'ShaderRead', 'ShaderWrite', 'ShaderReadWrite', 'Sampler', 'Shader', 'Pipeline', 'InputTarget', 'ColorTarget', 'DepthStencilTarget', 'StreamOut', 'CounterRead', 'CounterWrite', 'Clear', 'Discard', 'CopySrc', 'CopyDst', 'ResolveSrc', 'ResolveDst', 'HostRead', 'HostWrite', 'Build', 'BuildScratch', 'Barrier', 'Present']
    stage: Literal['vertex', 'tessellation_control', 'tessellation_evaluation', 'geometry', 'fragment', 'compute', 'task', 'mesh', 'ray_generation', 'any_hit', 'closest_hit', 'miss', 'intersection', 'callable'] | None
    ranges: NotRequired[list[UsedRange]]
    """The bytes that are reached through device addresses."""


class RgbaChannelSummary(TypedDict):
    """A value for each channel. Depth and stencil are in `r`."""
    r: ChannelSummary
    g: ChannelSummary
    b: ChannelSummary
    a: ChannelSummary


class RgbaReal(TypedDict):
    """A value for each channel. Depth and stencil are in `r`."""
    r: float
    g: float
    b: float
    a: float


class Rgbauint32(TypedDict):
    """A value for each channel. Depth and stencil are in `r`."""
    r: int
    g: int
    b: int
    a: int


class SavedTargets(TypedDict):
    """The render target that was written to a file, as a list of one."""
    event_id: int
    count: int
    saved: list[SavedTexture2]
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class SavedTexture(TypedDict):
    """An image, and the file that it was written to."""
    status: str
    event_id: int
    resource_id: int
    name: str
    type: Literal['color', 'depth', 'stencil', 'plane0', 'plane1', 'plane2']
    """`color`, `depth`, `stencil`, or a plane."""
    size: list[int]
    format: str
    mip: int
    file_type: str
    output_path: str
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class SavedTexture2(TypedDict):
    """An image, and the file that it was written to."""
    status: str
    event_id: int
    resource_id: int
    name: str
    type: Literal['color', 'depth', 'stencil', 'plane0', 'plane1', 'plane2']
    """`color`, `depth`, `stencil`, or a plane."""
    size: list[int]
    format: str
    mip: int
    file_type: str
    output_path: str


class SceneGeometry(TypedDict):
    """One geometry of a bottom-level structure."""
    geometry: int
    """Its index, which shaders see as `gl_GeometryIndexEXT`."""
    kind: str
    """`TRIANGLES`, `AABBS` or `INSTANCES`."""
    flags: list[str]
    vertex_format: str | None
    index_type: str | None
    primitive_count: int
    inactive_count: int
    """The primitives that no ray can meet, because a coordinate is NaN."""
    transform: list[list[float]] | None
    """Three rows, from its vertices to the structure's space."""
    bounds: list[list[float]] | None


class SceneInstance(TypedDict):
    """One instance of a top-level structure."""
    instance: int
    """Its index, which shaders see as `gl_InstanceID`."""
    resource_id: int | None
    """The bottom-level structure; null for an inactive instance."""
    name: str | None
    transform: list[list[float]]
    """Three rows, from the object's space to the world's."""
    custom_index: int
    mask: int
    record_offset: int
    """The first of its records in the hit table."""
    flags: int
    """The bits of `VkGeometryInstanceFlagsKHR`."""
    flag_names: list[str]
    """Its `flags` by name."""
    bounds: list[list[float]] | None
    """In the world; null if nothing in it is active."""


class SelectedEvent(TypedDict):
    """The event that later queries use when they are given none."""
    status: str
    event_id: int
    name: str


class ShaderBindings(TypedDict):
    """What is bound at an event to the resources of one stage, or of all."""
    event_id: int
    stage: Literal['vertex', 'tessellation_control', 'tessellation_evaluation', 'geometry', 'fragment', 'compute', 'task', 'mesh', 'ray_generation', 'any_hit', 'closest_hit', 'miss', 'intersection', 'callable'] | None
    constant_buffers: list[ConstantBuffer]
    """For each stage: its uniform blocks, then its push constants, then its specialisation constants."""
    read_only_resources: list[ResourceBinding]
    read_write_resources: list[ResourceBinding]
    """Storage images and buffers that are not declared read-only."""
    samplers: list[ResourceBinding]
    """Separate samplers. A combined one is with its image."""
    heaps: NotRequired[list[DescriptorHeap]]
    """The bound descriptor heaps."""
    is_exact: bool
    """False where it lists every element of a descriptor array that may be used, or misses uses through addresses."""
    notes: list[str]
    """Why it is not exact."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class ShaderCall(TypedDict):
    """A ray that a shader cast, a shader that it called, a hit that it reported or the work that it launched."""
    operation: str
    """SPIR-V's name for it: `TraceRayKHR`, `ExecuteCallableKHR`, `ReportIntersectionKHR` or `EmitMeshTasksEXT`."""
    arguments: list[CallArgument]
    steps_before: int
    """How many of the caller's logged steps come before it."""


class ShaderImageType(TypedDict):
    """What a shader expects of an image or a texel buffer."""
    dimension: str
    """`1D`, `2D`, `3D`, `Cube`, `Buffer` or `SubpassData`."""
    is_array: bool
    is_multisampled: bool
    is_depth: bool
    scalar: Literal['bool', 'int', 'uint', 'float', 'address']
    """The type of the values read or written."""
    format: str | None
    """SPIR-V's name for a storage image's declared format."""
    input_attachment_index: int | None


class ShaderPrint(TypedDict):
    """One message, and the invocation that printed it."""
    text: str
    stage: Literal['vertex', 'tessellation_control', 'tessellation_evaluation', 'geometry', 'fragment', 'compute', 'task', 'mesh', 'ray_generation', 'any_hit', 'closest_hit', 'miss', 'intersection', 'callable']
    shader_resource_id: int
    file: str | None
    """Null where the module has no line numbers."""
    line: int | None
    pixel: list[int] | None
    invocation: list[int] | None
    """The global invocation id, the launch id or `gl_InvocationID`."""
    vertex_index: int | None
    instance: int | None
    primitive_id: int | None


class ShaderPrints(TypedDict):
    """The messages of the events whose shaders can print."""
    events: list[EventPrints]
    notes: list[str]
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class ShaderPushConstants(TypedDict):
    """A shader's block of push constants."""
    name: str
    block: dict[str, Any]
    """Its offsets count from the start of all push constants."""
    is_used: bool


class ShaderReflection(TypedDict):
    """The inputs, outputs, resources and constants that one shader declares."""
    event_id: int
    resource_id: int
    entry_point: str
    stage: Literal['vertex', 'tessellation_control', 'tessellation_evaluation', 'geometry', 'fragment', 'compute', 'task', 'mesh', 'ray_generation', 'any_hit', 'closest_hit', 'miss', 'intersection', 'callable']
    spirv_version: list[int]
    """Major and minor."""
    inputs: list[SignatureElement]
    """Built-ins first, then by location."""
    outputs: list[SignatureElement]
    resources: list[ShaderResource]
    """All that the module declares, by set and binding."""
    push_constants: ShaderPushConstants | None
    specialization_constants: list[SpecializationConstant]
    workgroup_size: list[int] | None
    execution_modes: list[str]
    """SPIR-V's names, such as `EarlyFragmentTests` and `DepthReplacing`."""
    capabilities: list[str]
    can_discard: bool
    """Whether the code can discard a fragment."""
    can_store: bool
    """Whether the code can write a buffer or an image, through a descriptor or an address."""
    precision: PrecisionUse
    constant_blocks: list[ConstantBuffer]
    """The slots that `get_cbuffer_contents` takes."""
    block_layouts: list[str | None]
    """For each of the `resources` that is a block, in its place: the `layout` with which `get_buffer_data` reads it."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class ShaderResource(TypedDict):
    """A variable with a set and a binding. Several may share one binding."""
    name: str
    """The variable's name, else its block's, else one made from its set and binding."""
    set: int
    binding: int
    kind: Literal['sampler', 'combined_image_sampler', 'sampled_image', 'storage_image', 'uniform_texel_buffer', 'storage_texel_buffer', 'uniform_buffer', 'storage_buffer', 'input_attachment', 'acceleration_structure', 'unknown']
    array_size: int | None
    """1 for a single descriptor; null for an array with no fixed length."""
    is_writable: bool
    """Whether its declaration lets the shader write to it."""
    is_used: bool
    """Whether the entry point's code refers to it. Only then must it be bound."""
    is_read: bool
    is_written: bool
    block: dict[str, Any] | None
    """The layout of a uniform or storage buffer."""
    image: ShaderImageType | None


class ShaderStep(TypedDict):
    """One instruction that ran, with the value that it computed, loaded or stored."""
    operation: str
    """SPIR-V's name for it, such as `FMul`, `Store` or `Sqrt`."""
    instruction: str
    """As the disassembly shows it."""
    function: str
    file: str | None
    """Null where the module has no line numbers."""
    line: int | None
    variable: str | None
    """What is loaded or stored, with the indices of this run: `lights[2].colour`."""
    is_assignment: bool
    """Whether the step gives a new value to a variable that is not one of the compiler's nameless temporaries."""
    type: str | None
    value: bool | float | str | list[Any] | None
    """Null for an image or a sampler, and for an instruction that gives no value, such as `TraceRayKHR`."""
    pointee: str | None
    """For a pointer, the name of the type that it points to."""
    points_to: str | None
    """For an address: its buffer's name and its offset, as in `materials+64`, or else `null` or `no buffer`."""


class ShaderSummary(TypedDict):
    """The shader of one stage, in brief."""
    resource_id: int
    entry_point: str
    inputs: list[str]
    """The names of its inputs, without the built-in ones."""
    texture_count: int


class ShaderTrace(TypedDict):
    """The values that one invocation of a shader took, computed and gave."""
    event_id: int
    stage: Literal['vertex', 'tessellation_control', 'tessellation_evaluation', 'geometry', 'fragment', 'compute', 'task', 'mesh', 'ray_generation', 'any_hit', 'closest_hit', 'miss', 'intersection', 'callable']
    shader_resource_id: int
    entry_point: str
    pixel: list[int] | None
    sample: int | None
    """The one that was followed, of a multisampled pixel."""
    primitive_id: int | None
    failure_reason: Literal['user_clipped', 'depth_clipped', 'backface_culled', 'discard_rectangle', 'scissor_clipped', 'sample_masked', 'shader_discarded', 'depth_bounds_failed', 'stencil_test_failed', 'depth_test_failed'] | None
    """Why the fragment was not written."""
    is_discarded: bool
    ending: Literal['returned', 'discarded', 'ignored_intersection', 'terminated_ray', 'cut_off']
    output_rgba: RgbaReal | None
    """What the shader gave the pixel's attachment, before blending and rounding."""
    current_pixel_rgba: RgbaReal | None
    """The pixel after the draw."""
    matches_untouched: bool | None
    """Whether the event wrote the same with the logging shader as without; null where it writes nothing, or where not all that it writes is known."""
    inputs: list[InterfaceValue]
    outputs: list[InterfaceValue]
    calls: list[ShaderCall]
    """The rays that it cast, the shaders that it called, the hits that it reported or the meshes that it launched."""
    step_count: int
    """The steps that were logged, whatever the `limit`."""
    is_truncated: bool
    """The invocation ran on after its last logged step. Its outputs are still its final ones."""
    first_nan: int | None
    """The index of the first step that gave a NaN."""
    first_infinity: int | None
    steps: list[ShaderStep]
    pointers: NotRequired[list[Pointer]]
    """Each pointer or 64-bit integer that lies in a buffer, once."""
    layouts: NotRequired[dict[str, str]]
    """For each `pointee`, the `layout` with which `get_buffer_data` reads it."""
    source_files: list[SourceFile]
    """The text that the steps' lines refer to, if the module holds it."""
    notes: list[str]
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class ShaderVariable(TypedDict):
    """A member of a block, with its value."""
    name: str
    type: str
    offset: int
    """From the start of the block."""
    rows: int
    """Of a scalar, vector or matrix, or of each element of an array of them; else 0."""
    columns: int
    value: bool | float | str | list[Any] | None
    """Null for structs and arrays of them, and where the bound bytes end too soon."""
    members: NotRequired[list[ShaderVariable]]
    """A struct's members, or the elements of an array of structs or arrays."""
    length: int | None
    """An array's full length, of which a limit or the end of the bytes may leave fewer elements."""
    pointee: str | None
    """For a pointer or an array of them, the name of the type that it points to."""
    points_to: str | None
    """For one address: its buffer's name and its offset, as in `materials+64`, or else `null` or `no buffer`."""


class SignatureElement(TypedDict):
    """An input or output. A block gives one for each member."""
    name: str
    location: int | None
    """Null for a built-in."""
    component: int
    """The first component that it takes at its location."""
    index: int
    """1 for the second source of dual-source blending."""
    built_in: str | None
    """SPIR-V's name for it, such as `Position` or `FragCoord`."""
    type: dict[str, Any]
    """Without the outer array of stages that see several vertices."""
    is_flat: bool
    is_used: bool


class SkippedTexture(TypedDict):
    """An image that was not written, and why."""
    resource_id: int
    name: str
    size: list[int]
    reason: str


class SliceStats(TypedDict):
    """The statistics of one layer or depth slice."""
    slice: int
    texel_count: int
    min: RgbaReal
    """This, the greatest and the mean are of the finite values."""
    max: RgbaReal
    mean: RgbaReal
    has_negative: bool
    has_inf: bool
    has_nan: bool
    negative_count: int
    inf_count: int
    nan_count: int


class SourceFile(TypedDict):
    """A file of source text that the compiler embedded in a module."""
    name: str
    text: str


class SpecializationConstant(TypedDict):
    """A scalar constant that a pipeline can set by its `constant_id`."""
    name: str
    constant_id: int
    type: str
    value: bool | float | str | list[Any]
    """The value that the module was specialised with, else its default."""


class StackFrame(TypedDict):
    """What is not known is `None`. An inlined function is a frame of its own, with its caller's address."""
    address: str
    """The return address, in hexadecimal."""
    module: str | None
    offset: str | None
    """The address as the module's file numbers it, in hexadecimal."""
    function: str | None
    """Known only where the module's file is here, and is the build that was captured."""
    file: str | None
    line: int | None


class StageCount(TypedDict):
    """The samples of a draw that are left after one stage."""
    name: str
    """`rasterized`, and then the verdict that each stage stands for. A draw that has those stages also has `unclipped` before its clip and cull distances, and `depth_bounds`."""
    count: int


class StateChanges(TypedDict):
    """How often state changes from one draw to the next."""
    total_draws: int
    analyzed_draws: int
    pass_filter: str | None
    change_counts: dict[str, int]
    """By kind: the draws whose state differs from that of the draw before."""
    batching_opportunities: list[DrawRun]
    """Runs of draws in one pass that share all tracked state, longest first."""
    suggestions: list[str]
    note: str


class StencilFace(TypedDict):
    """The stencil test and its operations for one face."""
    function: str
    fail_op: str
    pass_op: str
    depth_fail_op: str
    compare_mask: int
    write_mask: int
    reference: int


class StencilState(TypedDict):
    """The stencil test, for front and back faces."""
    stencil_enable: bool
    front: StencilFace
    back: StencilFace


class StencilSummary(TypedDict):
    """Whether there is a stencil test. `get_pipeline_state` has the rest."""
    enabled: bool


class StoredMessage(TypedDict):
    """A validation or driver message that arose while the program was captured."""
    event_id: int | None
    """Null if it arose in a call that is not an event."""
    call: str
    """The call in which it arose."""
    severity: str
    """`error`, `warning`, `info` or `verbose`."""
    id: str
    text: str


class StructureBuild(TypedDict):
    """The build or the update of one acceleration structure."""
    resource_id: int
    """The acceleration structure that is built."""
    name: str
    level: str
    """`TOP_LEVEL` or `BOTTOM_LEVEL`."""
    updates: int | None
    """The structure that this is an update of; null for a fresh build."""
    flags: list[str]
    geometries: list[StructureGeometry]


class StructureGeometry(TypedDict):
    """One geometry of a build, and where in buffers its data lies."""
    kind: str
    """`TRIANGLES`, `AABBS` or `INSTANCES`."""
    flags: list[str]
    primitive_count: int | None
    """Null for an indirect build."""
    data: BufferPlace | None
    """Where its first vertex, box or instance is."""
    byte_stride: int
    is_array_of_pointers: bool
    """Whether `data` holds the addresses of the instances, and not the instances."""
    vertex_format: str | None
    index_type: str | None
    indices: BufferPlace | None
    transform: BufferPlace | None
    instances: list[StructureInstance]
    """The first `limit` instances. They are read from the GPU."""


class StructureInstance(TypedDict):
    """One instance of a top-level structure, from its `VkAccelerationStructureInstanceKHR`."""
    resource_id: int | None
    """The bottom-level structure; null for an inactive instance."""
    name: str | None
    transform: list[list[float]]
    """Three rows, from the object's space to the world's."""
    custom_index: int
    mask: int
    record_offset: int
    """The first of its records in the hit table."""
    flags: int
    """The bits of `VkGeometryInstanceFlagsKHR`."""


class StructureMesh(TypedDict):
    """One bottom-level structure."""
    resource_id: int
    name: str
    geometries: list[GeometryArrays]


class StructurePick(TypedDict):
    """What a line meets first in an acceleration structure."""
    event_id: int
    resource_id: int
    picked: PickedPrimitive | None
    """Null if it meets nothing."""
    notes: list[str]
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class StructureSummary(TypedDict):
    """One acceleration structure. Its counts are 0 if its contents are not known."""
    resource_id: int
    name: str
    level: str | None
    """`TOP_LEVEL` or `BOTTOM_LEVEL`; null if no build of it is known."""
    flags: list[str]
    """Those of its last build."""
    buffer_id: int
    """The buffer that holds it."""
    byte_offset: int
    byte_size: int
    instance_count: int
    triangle_count: int
    box_count: int
    note: str | None
    """Why its contents are not known."""


class TargetOverdraw(TypedDict):
    """The samples of the chosen draws that share one set of attachments."""
    render_targets: list[int]
    rt_summary: str
    draw_count: int
    samples: int
    samples_per_pixel: float
    """Over the whole target, covered or not."""


class TargetTraffic(TypedDict):
    """The traffic of one image as an attachment, over the whole frame."""
    resource_id: int
    name: str
    size: list[int]
    format: str
    draw_count: int
    estimated_read_mb: float
    estimated_write_mb: float
    estimated_total_mb: float


class TextureData(TypedDict):
    """The undecoded bytes of a region of an image, after an event."""
    event_id: int
    resource_id: int
    format: str
    """Of the bytes. It is not the image's where samples were averaged, or where this GPU lacks that format."""
    aspect: Literal['color', 'depth', 'stencil', 'plane0', 'plane1', 'plane2']
    region: Rectangle
    row_stride: int
    """The bytes in a row of texels or, in a compressed format, of the blocks that the region touches."""
    data: bytes
    """The rows, tightly packed."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class TextureEntry(TypedDict):
    """An image's shape, format and usage."""
    resource_id: int
    name: str
    """The debug name, or else the type and the id."""
    width: int
    height: int
    depth: int
    array_size: int
    """Each face of a cube counts."""
    mips: int
    samples: int
    format: str
    dimension: int
    """1, 2 or 3."""
    is_cube: bool
    is_swapchain: bool
    byte_size: int
    """The size of its texels, tightly packed. A driver may take more."""
    creation_flags: list[str]
    """The usage that the program gave it."""


class TextureImage(TypedDict):
    """A picture of an image after an event. `size` is the image's, also where the picture is smaller."""
    event_id: int
    resource_id: int
    name: str
    size: list[int]
    format: str
    range: list[float] | None
    """The values shown as black and as white, unless they are the usual ones."""
    png: bytes
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class TextureList(TypedDict):
    """The images that are alive during the frame and pass the filter."""
    count: int
    textures: list[TextureEntry]


class TexturePixels(TypedDict):
    """The values of a region of an image, after an event."""
    event_id: int
    resource_id: int
    format: str
    region: Rectangle
    mip_level: int
    array_slice: int
    pixels: NDArray[Any]
    """Rows of red, green, blue and alpha, as a shader reads them: `float32`, or integers for an integer format."""
    anomaly_count: int
    """The channels that are NaN, infinite or negative."""
    anomalies: list[Anomaly]
    """The first 20 of them."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class TextureStats(TypedDict):
    """Statistics of one mip level of an image, after an event."""
    event_id: int
    resource_id: int
    name: str
    size: list[int]
    """Of the mip level."""
    format: str
    mips: int
    array_size: int
    texel_count: int
    min: RgbaReal
    """This, the greatest and the mean are of the finite values."""
    max: RgbaReal
    mean: RgbaReal
    has_negative: bool
    has_inf: bool
    has_nan: bool
    negative_count: int
    inf_count: int
    nan_count: int
    per_slice_stats: list[SliceStats]
    """For each layer or depth slice, where several are covered."""
    histogram: Histogram | None
    warnings: list[str]
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class TimedDraw(TypedDict):
    """The GPU time of one draw or other action that does work, or of all those of a pipeline or a label."""
    event_id: int
    name: str
    pipeline_id: int | None
    """As in `get_metrics`."""
    pipeline_name: str | None
    action_count: int
    time_ms: Timing
    estimated_cost: float
    """The median, under `renderdoc_parser`'s name."""
    timing_unit: str
    vertex_count: int


class TimedPass(TypedDict):
    """The GPU time of one pass, and what it draws."""
    pass_index: int
    """In `list_passes`."""
    name: str
    start_event: int
    end_event: int
    time_ms: Timing
    estimated_cost: float
    """The median, under `renderdoc_parser`'s name."""
    share: float
    """Of the frame's time, from 0 to 1."""
    draw_count: int
    total_vertices: int
    """Without those of indirect draws and multi-draws."""
    render_targets: list[int]
    rt_summary: str


class Timing(TypedDict):
    """Milliseconds, over several runs."""
    median: float
    min: float
    max: float
    spread: float
    """The interquartile range."""


class Traffic(TypedDict):
    """What is read and written, in units of 2^20 bytes."""
    read_mb: float
    write_mb: float


class UnevenPass(TypedDict):
    """A render pass whose draws' times do not add up to its own."""
    pass_index: int
    """In `list_passes`."""
    name: str
    draws_ms: float
    """The median of the sum of its draws' times."""
    pass_ms: float
    """The median of its own time, in runs that time no draw."""


class UnusedMemory(TypedDict):
    """The resources that the run is known not to read."""
    count: int
    """Of all that match, however many are listed."""
    bytes: int
    objects: list[MemoryObject]
    """The largest first."""
    unused_in_frame: MemoryObjects | None
    """What this frame's descriptor arrays and addresses could reach, and it does not. Null unless it was measured."""
    notes: list[str]
    """Why more may be unused."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class UsedElement(TypedDict):
    """An element of an array of descriptors."""
    set: int
    binding: int
    element: int


class UsedRange(TypedDict):
    """From the first to the last byte that is reached in a part of a buffer. Small gaps may lie within it, and those between the accesses of one loop."""
    byte_offset: int
    byte_size: int
    is_write: bool
    """Whether it is written, and not read."""


class UsedResource(TypedDict):
    """One use of a resource by the event."""
    resource_id: int
    name: str
    usage: Literal['VertexBuffer', 'IndexBuffer', 'Indirect', 'Condition', 'BindingTable', 'DescriptorBuffer', 'BuildInput', 'Constants', 'ShaderRead', 'ShaderWrite', 'ShaderReadWrite', 'Sampler', 'Shader', 'Pipeline', 'InputTarget', 'ColorTarget', 'DepthStencilTarget', 'StreamOut', 'CounterRead', 'CounterWrite', 'Clear', 'Discard', 'CopySrc', 'CopyDst', 'ResolveSrc', 'ResolveDst', 'HostRead', 'HostWrite', 'Build', 'BuildScratch', 'Barrier', 'Present']
    stage: Literal['vertex', 'tessellation_control', 'tessellation_evaluation', 'geometry', 'fragment', 'compute', 'task', 'mesh', 'ray_generation', 'any_hit', 'closest_hit', 'miss', 'intersection', 'callable'] | None
    reads: bool
    """Whether its contents are an input, other than to blending and the depth and stencil tests."""
    writes: bool
    """Whether its contents can change."""
    elements: NotRequired[list[UsedElement]]
    """The elements of descriptor arrays that it is used through."""
    ranges: NotRequired[list[UsedRange]]
    """The bytes that are reached through device addresses."""


class ValueCount(TypedDict):
    """One value of a field, and how often it occurs."""
    value: str
    count: int


class VertexBuffer(TypedDict):
    """The part of a buffer that is bound to a slot, for vertices or for transform feedback."""
    slot: int
    resource_id: int | None
    """Null if nothing is bound to the slot."""
    byte_offset: int
    byte_stride: int
    byte_size: int


class VertexInput(TypedDict):
    """The place and the format of one vertex attribute."""
    name: str
    """The shader's name for it, or else one made from its location."""
    location: int
    vertex_buffer: int
    """The slot of its buffer."""
    byte_offset: int
    format: str
    per_instance: bool
    instance_rate: int
    """The instances that share a value; 0 if all do, or if it is per vertex."""


class VertexInputs(TypedDict):
    """Where the vertices come from at an event: the buffers, and the layout of the attributes."""
    event_id: int
    index_buffer: IndexBuffer | None
    vertex_buffers: list[VertexBuffer]
    vertex_attributes: list[VertexInput]
    """By location."""
    limitations: NotRequired[list[str]]
    """Why the replay may differ from the program. Left out if nothing is known."""


class Viewport(TypedDict):
    """A `VkViewport`, in pixels."""
    x: float
    y: float
    width: float
    height: float
    """Negative where the picture is flipped."""
    min_depth: float
    max_depth: float
