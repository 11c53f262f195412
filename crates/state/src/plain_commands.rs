//! The ordinary commands that do what a sequence of generated commands does.
#![expect(unsafe_code, reason = "encoding a call follows its pointers")]

use vkreel_codec::encode_args;
use vkreel_codec::ids::{BufferId, PipelineId, PipelineLayoutId, ShaderObjectId};
use vkreel_schema::{Args, Command, args};
use vulkanalia::vk::{self, Handle};

/// A recorded command that no capture holds.
#[derive(Clone, Debug)]
pub enum PlainCommand {
    BindPipeline(vk::PipelineBindPoint, PipelineId),
    BindShader(vk::ShaderStageFlags, ShaderObjectId),
    /// With the offset and the words.
    PushConstants(PipelineLayoutId, vk::ShaderStageFlags, u32, Vec<u32>),
    PushData(u32, Vec<u32>),
    /// With the slot, and then the offset, the size and the stride.
    BindVertices(u32, BufferId, [u64; 3]),
    /// With the offset and the size.
    BindIndices(BufferId, [u64; 2], vk::IndexType),
    /// This and the next four have the members of their indirect commands.
    Draw([u32; 4]),
    DrawIndexed([u32; 5]),
    DrawMeshes([u32; 3]),
    DrawTasks([u32; 2]),
    Dispatch([u32; 3]),
    /// `vkCmdDrawIndirect` or a command with its arguments: the offset, and then the count and the stride.
    DrawIndirect(Command, BufferId, u64, [u32; 2]),
    /// The tables for ray generation, misses, hits and callable shaders, and the size.
    TraceRays(Box<[vk::StridedDeviceAddressRegionKHR; 4]>, [u32; 3]),
}

/// # Safety
/// As for [`encode_args`].
unsafe fn encoded<A: Args>(args: A) -> (Command, Vec<u8>) {
    // SAFETY: The caller vouches for the pointers.
    (A::COMMAND, unsafe { encode_args(&args) })
}

impl PlainCommand {
    /// The command, and its arguments as a recording has them.
    pub fn encode(&self) -> (Command, Vec<u8>) {
        let none = vk::CommandBuffer::null();
        // SAFETY: Each pointer is to as many values as its count says, which live until the arguments are encoded.
        unsafe {
            match *self {
                Self::BindPipeline(point, id) => encoded(args::CmdBindPipeline::new(none, point, id.handle())),
                Self::BindShader(stage, id) => {
                    let shader: vk::ShaderEXT = id.handle();
                    encoded(args::CmdBindShadersEXT::new(
                        none,
                        1,
                        &raw const stage,
                        &raw const shader,
                    ))
                }
                Self::PushConstants(layout, stages, offset, ref words) => {
                    let (size, values) = (size_of_val(&words[..]) as u32, words.as_ptr().cast());
                    encoded(args::CmdPushConstants::new(
                        none,
                        layout.handle(),
                        stages,
                        offset,
                        size,
                        values,
                    ))
                }
                Self::PushData(offset, ref words) => {
                    let mut info = vk::PushDataInfoEXT {
                        offset,
                        ..Default::default()
                    };
                    (info.data.address, info.data.size) = (words.as_ptr().cast(), size_of_val(&words[..]));
                    encoded(args::CmdPushDataEXT::new(none, &raw const info))
                }
                Self::BindVertices(slot, id, ref numbers) => {
                    let (buffer, [offset, size, stride]): (vk::Buffer, _) = (id.handle(), numbers.each_ref());
                    encoded(args::CmdBindVertexBuffers2::new(
                        none,
                        slot,
                        1,
                        &raw const buffer,
                        offset,
                        size,
                        stride,
                    ))
                }
                Self::BindIndices(id, [offset, size], kind) => {
                    encoded(args::CmdBindIndexBuffer2::new(none, id.handle(), offset, size, kind))
                }
                Self::Draw([vertices, instances, first, first_instance]) => {
                    encoded(args::CmdDraw::new(none, vertices, instances, first, first_instance))
                }
                Self::DrawIndexed([indices, instances, first, base, first_instance]) => {
                    let base = base.cast_signed();
                    encoded(args::CmdDrawIndexed::new(
                        none,
                        indices,
                        instances,
                        first,
                        base,
                        first_instance,
                    ))
                }
                Self::DrawMeshes([x, y, z]) => encoded(args::CmdDrawMeshTasksEXT::new(none, x, y, z)),
                Self::DrawTasks([count, first]) => encoded(args::CmdDrawMeshTasksNV::new(none, count, first)),
                Self::Dispatch([x, y, z]) => encoded(args::CmdDispatch::new(none, x, y, z)),
                Self::DrawIndirect(command, id, offset, [count, stride]) => (
                    command,
                    encoded(args::CmdDrawIndirect::new(none, id.handle(), offset, count, stride)).1,
                ),
                Self::TraceRays(ref tables, [x, y, z]) => {
                    let [generation, misses, hits, callable] = &**tables;
                    encoded(args::CmdTraceRaysKHR::new(
                        none, generation, misses, hits, callable, x, y, z,
                    ))
                }
            }
        }
    }
}
