//! Draws and dispatches, and the commands that open and close what they run in.

use vkreel_codec::{List, id};
use vulkanalia::vk::{self, Handle};

use crate::access::AccessKind::{
    self, ConditionRead, CounterRead, CounterWrite, FeedbackWrite, IndirectCountRead, IndirectRead, ScratchWrite,
};
use crate::access::Source;
use crate::class::Class;
use crate::class::DrawInput::{FeedbackVertices, Indices, Vertices, Workgroups};
use crate::description::{Describer, Draw, Launch};
use crate::parts::{Part, Rows};

const VERTICES: u64 = size_of::<vk::DrawIndirectCommand>() as u64;
const INDICES: u64 = size_of::<vk::DrawIndexedIndirectCommand>() as u64;
const GROUPS: u64 = size_of::<vk::DispatchIndirectCommand>() as u64;
const TASKS: u64 = size_of::<vk::DrawMeshTasksIndirectCommandNV>() as u64;

/// An indirect command whose draws take `$size` bytes each.
macro_rules! indirect {
    ($out:ident, $it:ident, $size:expr) => {
        $out.add_rows(
            IndirectRead,
            $it.buffer,
            $it.offset,
            Rows::strided($size, $it.draw_count, $it.stride.into()),
        )
    };
}

/// The same, where a buffer has the number of draws.
macro_rules! indirect_count {
    ($out:ident, $it:ident, $size:expr) => {{
        let rows = Rows::strided($size, $it.max_draw_count, $it.stride.into());
        $out.add_rows(IndirectRead, $it.buffer, $it.offset, rows).at_most();
        $out.add_bytes(IndirectCountRead, $it.count_buffer, $it.count_buffer_offset, 4);
    }};
}

rules! {
    out;
    CmdDraw(it): Class::Draw(Vertices) => {
        let words = [it.vertex_count, it.instance_count, it.first_vertex, it.first_instance];
        out.launch(Launch::Draw(Draw::Vertices(words)));
    },
    CmdDrawIndexed(it): Class::Draw(Indices) => {
        let words = [it.index_count, it.instance_count, it.first_index, it.vertex_offset as u32, it.first_instance];
        out.launch(Launch::Draw(Draw::Indices(words)));
    },
    CmdDrawMultiEXT(it): Class::Draw(Vertices) => {
        let draw = |part: &vk::MultiDrawInfoEXT| {
            Draw::Vertices([part.vertex_count, it.instance_count, part.first_vertex, it.first_instance])
        };
        out.launch(Launch::MultiDraw(it.list(|it| &it.vertex_info).iter().map(draw).collect()));
    },
    CmdDrawMultiIndexedEXT(it): Class::Draw(Indices) => {
        let draw = |part: &vk::MultiDrawIndexedInfoEXT| {
            let offset = it.get(|it| &it.vertex_offset).map_or(part.vertex_offset, |shared| *shared);
            Draw::Indices([part.index_count, it.instance_count, part.first_index, offset as u32, it.first_instance])
        };
        out.launch(Launch::MultiDraw(it.list(|it| &it.index_info).iter().map(draw).collect()));
    },
    CmdDrawIndirect(it): Class::Draw(Vertices) => {
        indirect!(out, it, VERTICES);
        out.launch(Launch::Indirect);
    },
    CmdDrawIndirectCount(it): Class::Draw(Vertices) => {
        indirect_count!(out, it, VERTICES);
        out.launch(Launch::Indirect);
    },
    CmdDrawIndexedIndirect(it): Class::Draw(Indices) => {
        indirect!(out, it, INDICES);
        out.launch(Launch::Indirect);
    },
    CmdDrawIndexedIndirectCount(it): Class::Draw(Indices) => {
        indirect_count!(out, it, INDICES);
        out.launch(Launch::Indirect);
    },
    CmdDrawIndirectByteCountEXT(it): Class::Draw(FeedbackVertices) => {
        out.add_bytes(IndirectRead, it.counter_buffer, it.counter_buffer_offset, 4);
        out.launch(Launch::Indirect);
    },

    CmdDrawMeshTasksEXT(it): Class::Draw(Workgroups) =>
        out.launch(Launch::Groups([it.group_count_x, it.group_count_y, it.group_count_z])),
    CmdDrawMeshTasksIndirectEXT(it): Class::Draw(Workgroups) => {
        indirect!(out, it, GROUPS);
        out.launch(Launch::Indirect);
    },
    CmdDrawMeshTasksIndirectCountEXT(it): Class::Draw(Workgroups) => {
        indirect_count!(out, it, GROUPS);
        out.launch(Launch::Indirect);
    },
    CmdDrawMeshTasksIndirectNV(it): Class::Draw(Workgroups) => indirect!(out, it, TASKS),
    CmdDrawMeshTasksIndirectCountNV(it): Class::Draw(Workgroups) => indirect_count!(out, it, TASKS),
    CmdDrawClusterIndirectHUAWEI(it): Class::Draw(Workgroups) => out.add_bytes(IndirectRead, it.buffer, it.offset, GROUPS),

    CmdDispatchBase(it): Class::Dispatch =>
        out.launch(Launch::Groups([it.group_count_x, it.group_count_y, it.group_count_z])),
    CmdDispatchIndirect(it): Class::Dispatch => {
        out.add_bytes(IndirectRead, it.buffer, it.offset, GROUPS);
        out.launch(Launch::Indirect);
    },
    CmdExecuteGeneratedCommandsEXT(it): Class::ExecuteGenerated => {
        generated(out, it.get(|it| &it.generated_commands_info)?.value());
        out.launch(Launch::Indirect);
    },
    CmdPreprocessGeneratedCommandsEXT(it): Class::PrepareGenerated =>
        generated(out, it.get(|it| &it.generated_commands_info)?.value()),
    // Its shader has a bind point of its own, which nothing here follows.
    CmdSubpassShadingHUAWEI(_): Class::Unknown => out.add_unknown(),

    CmdBeginConditionalRenderingEXT(it): Class::BeginCondition => {
        let info = it.get(|it| &it.conditional_rendering_begin)?;
        out.add_bytes(ConditionRead, info.buffer, info.offset, 4);
    },
    CmdBindTransformFeedbackBuffersEXT(it): Class::BindFeedbackBuffers => {
        let sizes = it.list(|it| &it.sizes).as_slice().iter().copied().chain(std::iter::repeat(vk::WHOLE_SIZE));
        for ((buffer, offset), size) in it.list(|it| &it.buffers).iter().zip(it.list(|it| &it.offsets).iter()).zip(sizes) {
            out.add_bytes(FeedbackWrite, *buffer, *offset, size).at_most();
        }
    },
    CmdBeginTransformFeedbackEXT(it): Class::BeginFeedback =>
        counters(out, CounterRead, it.list(|it| &it.counter_buffers), it.list(|it| &it.counter_buffer_offsets)),
    CmdEndTransformFeedbackEXT(it): Class::EndFeedback =>
        counters(out, CounterWrite, it.list(|it| &it.counter_buffers), it.list(|it| &it.counter_buffer_offsets)),
    _ => {
        CmdDrawMeshTasksNV | CmdDrawClusterHUAWEI: Class::Draw(Workgroups),
        CmdDispatchTileQCOM: Class::Dispatch,
        CmdEndConditionalRenderingEXT: Class::EndCondition,
    }
}

/// Each row of the stream is a sequence.
fn generated(out: &mut Describer, info: &vk::GeneratedCommandsInfoEXT) {
    let layout = out.objects.commands_layout_info(id(info.indirect_commands_layout));
    let rows = layout.map_or(Rows::one(info.indirect_address_size), |layout| {
        Rows::strided(layout.stride.into(), info.max_sequence_count, layout.stride.into())
    });
    out.add(IndirectRead, Part::Address(info.indirect_address, rows))
        .at_most();
    if info.sequence_count_address != 0 {
        out.add(
            IndirectCountRead,
            Part::Address(info.sequence_count_address, Rows::one(4)),
        );
    }
    if info.preprocess_address != 0 && info.preprocess_size != 0 {
        let scratch = Part::Address(info.preprocess_address, Rows::one(info.preprocess_size));
        out.add(ScratchWrite, scratch).of(Source::Driver).at_most();
    }
}

/// A driver may leave alone the counter of a buffer that no shader writes.
fn counters(out: &mut Describer, kind: AccessKind, buffers: List<vk::Buffer>, offsets: List<u64>) {
    let offsets = offsets.iter().copied().chain(std::iter::repeat(0));
    for (buffer, offset) in buffers.iter().zip(offsets).filter(|(buffer, _)| !buffer.is_null()) {
        out.add_bytes(kind, *buffer, offset, 4).at_most();
    }
}
