//! What the commands so far have bound in one command buffer.

use std::sync::{Arc, LazyLock};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::{Arena, Call, List};
use vkreel_schema::{Command, args};
use vkreel_shader::Stage;
use vkreel_state::{DescriptorSet, SetBinding, id};
use vulkanalia::vk;

use crate::descriptor_memory::BufferSet;
use crate::{FixedState, Objects, set_slots, slot};

/// Above the size of push constants that any device allows.
const MAX_PUSH_CONSTANTS: usize = 1 << 16;

/// Each has a pipeline, descriptor sets and push constants of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BindPoint {
    Graphics,
    Compute,
    RayTracing,
}

impl BindPoint {
    pub const ALL: [Self; 3] = [Self::Graphics, Self::Compute, Self::RayTracing];

    pub fn of(stage: Stage) -> Self {
        match stage {
            Stage::Compute => Self::Compute,
            _ if stage >= Stage::RayGeneration => Self::RayTracing,
            _ => Self::Graphics,
        }
    }

    /// Every stage of the bind point, or none if it is not one of these.
    fn stages(bind_point: vk::PipelineBindPoint) -> vk::ShaderStageFlags {
        match bind_point {
            vk::PipelineBindPoint::GRAPHICS => Self::Graphics.stage_flags(),
            vk::PipelineBindPoint::COMPUTE => Self::Compute.stage_flags(),
            vk::PipelineBindPoint::RAY_TRACING_KHR => Self::RayTracing.stage_flags(),
            _ => vk::ShaderStageFlags::empty(),
        }
    }

    fn stage_flags(self) -> vk::ShaderStageFlags {
        let first_ray_bit = Stage::RayGeneration.vulkan_bit();
        vk::ShaderStageFlags::from_bits_truncate(match self {
            Self::Graphics => first_ray_bit - 1 - Stage::Compute.vulkan_bit(),
            Self::Compute => Stage::Compute.vulkan_bit(),
            Self::RayTracing => 2 * Stage::Callable.vulkan_bit() - first_ray_bit,
        })
    }
}

#[derive(Clone, Default)]
pub(crate) enum BoundSet {
    #[default]
    None,
    Allocated {
        id: u64,
        dynamic_offsets: Arc<[u32]>,
    },
    Pushed(Arc<DescriptorSet>),
    InBuffer(Arc<BufferSet>),
}

/// The 32-bit value that decides whether a draw or a dispatch runs, under conditional rendering.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Condition {
    pub resource_id: u64,
    pub byte_offset: u64,
    /// Whether it runs when the value is 0, and not when it is any other.
    pub inverted: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Programs {
    /// 0 where none is bound, or shader objects have replaced it.
    pub pipeline: u64,
    /// By stage.
    pub shader_objects: Vec<u64>,
    pub sets: Vec<BoundSet>,
    pub push_constants: Vec<u8>,
}

/// A size of `WHOLE_SIZE` reaches to the buffer's end.
#[derive(Clone, Copy, Default)]
pub(crate) struct BoundBuffer {
    pub buffer: u64,
    pub offset: u64,
    pub size: u64,
    /// As a command last set it.
    pub stride: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Bound {
    /// By bind point.
    pub programs: [Programs; 3],
    pub dynamic: FixedState,
    pub vertex_buffers: Vec<BoundBuffer>,
    pub index_buffer: Option<(BoundBuffer, vk::IndexType)>,
    pub feedback_buffers: Vec<BoundBuffer>,
    pub is_feedback_active: bool,
    pub condition: Option<Condition>,
    pub descriptor_buffer_addresses: Vec<u64>,
}

/// Whether [`Bound::follow`] may care about a command, which otherwise need not be decoded.
pub(crate) fn changes_state(command: Command) -> bool {
    static CHANGES: LazyLock<Vec<bool>> = LazyLock::new(|| {
        let words = [
            "vkCmdBind",
            "vkCmdSet",
            "vkCmdPush",
            "TransformFeedback",
            "ConditionalRendering",
        ];
        Command::all()
            .iter()
            .map(|command| words.iter().any(|word| command.name().contains(word)))
            .collect()
    });
    CHANGES[command as usize]
}

pub(crate) fn is_dynamic(binding: &SetBinding) -> bool {
    use vk::DescriptorType as Type;
    matches!(
        binding.descriptor_type,
        Type::UNIFORM_BUFFER_DYNAMIC | Type::STORAGE_BUFFER_DYNAMIC
    )
}

impl Bound {
    fn programs_of(&mut self, stages: vk::ShaderStageFlags) -> impl Iterator<Item = &mut Programs> {
        let all = BindPoint::ALL.into_iter().zip(&mut self.programs);
        all.filter(move |(point, _)| stages.intersects(point.stage_flags()))
            .map(|(_, programs)| programs)
    }

    /// Follows the command of the event at `position`.
    pub fn follow(&mut self, call: Call, objects: &Objects, position: u32) -> Option<()> {
        // The newer commands take in a struct, with stages, what the older ones take as arguments, with a bind point.
        macro_rules! bind_sets {
            ($it:ident, $stages:expr) => {{
                let sets = $it.list(|it| &it.descriptor_sets);
                let offsets = $it.list(|it| &it.dynamic_offsets);
                for programs in self.programs_of($stages) {
                    programs.bind_sets($it.first_set, &sets, &offsets, objects, position);
                }
            }};
        }
        macro_rules! push_set {
            ($it:ident, $stages:expr, $writes:expr) => {
                for programs in self.programs_of($stages) {
                    programs.push_set(id($it.layout), $it.set, $writes, objects);
                }
            };
        }
        macro_rules! push_constants {
            ($it:ident) => {
                for programs in self.programs_of($it.stage_flags) {
                    programs.push_constants($it.offset as usize, $it.bytes(|it| &it.values));
                }
            };
        }
        macro_rules! set_buffer_offsets {
            ($it:ident, $stages:expr) => {{
                let places = $it
                    .list(|it| &it.buffer_indices)
                    .refs()
                    .zip($it.list(|it| &it.offsets).refs());
                let sets = places
                    .zip($it.first_set..=u32::MAX)
                    .map(|((index, offset), set)| {
                        let address = self
                            .descriptor_buffer_addresses
                            .get(*index as usize)?
                            .checked_add(*offset)?;
                        objects.buffer_set(address, set_layout_of(id($it.layout), set, objects)?, position)
                    });
                let sets: Vec<_> = sets
                    .map(|set| set.map_or(BoundSet::None, BoundSet::InBuffer))
                    .collect();
                for programs in self.programs_of($stages) {
                    set_slots(&mut programs.sets, $it.first_set, &sets, BoundSet::clone_from);
                }
            }};
        }
        // A set of immutable samplers alone is as a pushed one that nothing has been written to.
        macro_rules! embed_samplers {
            ($it:ident, $stages:expr) => {{
                let layout = set_layout_of(id($it.layout), $it.set, objects)?;
                let set = Arc::new(DescriptorSet::new(0, layout, objects.set_layout(layout)?, None));
                for programs in self.programs_of($stages) {
                    *slot(&mut programs.sets, $it.set as usize)? = BoundSet::Pushed(set.clone());
                }
            }};
        }
        match_call! { call;
            CmdBindPipeline(it) => for programs in self.programs_of(BindPoint::stages(it.pipeline_bind_point)) {
                programs.pipeline = id(it.pipeline);
                programs.shader_objects.clear();
            },
            CmdBindShadersEXT(it) => for (index, stage) in it.list(|it| &it.stages).iter().enumerate() {
                let shader = it.list(|it| &it.shaders).get(index).copied().map_or(0, id);
                for programs in self.programs_of(*stage) {
                    programs.pipeline = 0;
                    *slot(&mut programs.shader_objects, stage.bits().trailing_zeros() as usize)? = shader;
                }
            },
            CmdBindDescriptorSets(it) => bind_sets!(it, BindPoint::stages(it.pipeline_bind_point)),
            CmdBindDescriptorSets2(it) => {
                let it = it.get(|it| &it.bind_descriptor_sets_info)?;
                bind_sets!(it, it.stage_flags);
            },
            CmdPushDescriptorSet(it) =>
                push_set!(it, BindPoint::stages(it.pipeline_bind_point), it.list(|it| &it.descriptor_writes)),
            CmdPushDescriptorSet2(it) => {
                let it = it.get(|it| &it.push_descriptor_set_info)?;
                push_set!(it, it.stage_flags, it.list(|it| &it.descriptor_writes));
            },
            CmdPushDescriptorSetWithTemplate(it) =>
                push_set!(it, template_stages(it.descriptor_update_template, objects)?, it.template_writes()),
            CmdPushDescriptorSetWithTemplate2(it) => {
                let it = it.get(|it| &it.push_descriptor_set_with_template_info)?;
                push_set!(it, template_stages(it.descriptor_update_template, objects)?, it.template_writes());
            },
            CmdPushConstants(it) => push_constants!(it),
            CmdPushConstants2(it) => {
                let it = it.get(|it| &it.push_constants_info)?;
                push_constants!(it);
            },
            CmdBindDescriptorBuffersEXT(it) =>
                self.descriptor_buffer_addresses = it.list(|it| &it.binding_infos).iter().map(|it| it.address).collect(),
            CmdSetDescriptorBufferOffsetsEXT(it) => set_buffer_offsets!(it, BindPoint::stages(it.pipeline_bind_point)),
            CmdSetDescriptorBufferOffsets2EXT(it) => {
                let it = it.get(|it| &it.set_descriptor_buffer_offsets_info)?;
                set_buffer_offsets!(it, it.stage_flags);
            },
            CmdBindDescriptorBufferEmbeddedSamplersEXT(it) => embed_samplers!(it, BindPoint::stages(it.pipeline_bind_point)),
            CmdBindDescriptorBufferEmbeddedSamplers2EXT(it) => {
                let it = it.get(|it| &it.bind_descriptor_buffer_embedded_samplers_info)?;
                embed_samplers!(it, it.stage_flags);
            },
            _ => return self.follow_buffers(call),
        }
        Some(())
    }

    fn follow_buffers(&mut self, call: Call) -> Option<()> {
        macro_rules! bind_buffers {
            ($slots:expr, $it:ident, $sizes:expr) => {{
                let buffers = $it.list(|it| &it.buffers);
                let offsets = $it.list(|it| &it.offsets);
                let sizes = $sizes.iter().copied().chain(std::iter::repeat(vk::WHOLE_SIZE));
                let bindings = buffers.iter().zip(offsets.iter()).zip(sizes);
                set_slots(
                    $slots,
                    $it.first_binding,
                    bindings,
                    |bound, ((buffer, offset), size)| {
                        (bound.buffer, bound.offset, bound.size) = (id(*buffer), *offset, size);
                    },
                );
            }};
        }
        let indices = |buffer, offset, size| BoundBuffer {
            buffer: id::<vk::Buffer>(buffer),
            offset,
            size,
            stride: 0,
        };
        match_call! { call;
            CmdBindVertexBuffers(it) => bind_buffers!(&mut self.vertex_buffers, it, [vk::WHOLE_SIZE]),
            CmdBindVertexBuffers2(it) => {
                bind_buffers!(&mut self.vertex_buffers, it, it.list(|it| &it.sizes).as_slice());
                let strides = it.list(|it| &it.strides);
                set_slots(&mut self.vertex_buffers, it.first_binding, strides.iter(), |bound, set| bound.stride = *set as u32);
            },
            CmdSetVertexInputEXT(it) => {
                self.dynamic.follow(call);
                for binding in it.list(|it| &it.vertex_binding_descriptions).iter() {
                    slot(&mut self.vertex_buffers, binding.binding as usize)?.stride = binding.stride;
                }
            },
            CmdBindIndexBuffer(it) => self.index_buffer = Some((indices(it.buffer, it.offset, vk::WHOLE_SIZE), it.index_type)),
            CmdBindIndexBuffer2(it) => self.index_buffer = Some((indices(it.buffer, it.offset, it.size), it.index_type)),
            CmdBindTransformFeedbackBuffersEXT(it) =>
                bind_buffers!(&mut self.feedback_buffers, it, it.list(|it| &it.sizes).as_slice()),
            CmdBeginTransformFeedbackEXT(_) => self.is_feedback_active = true,
            CmdEndTransformFeedbackEXT(_) => self.is_feedback_active = false,
            CmdBeginConditionalRenderingEXT(it) =>
                self.condition = it.get(|it| &it.conditional_rendering_begin).map(|it| Condition {
                    resource_id: id(it.buffer),
                    byte_offset: it.offset,
                    inverted: it.flags.contains(vk::ConditionalRenderingFlagsEXT::INVERTED),
                }),
            CmdEndConditionalRenderingEXT(_) => self.condition = None,
            _ => self.dynamic.follow(call)?,
        }
        Some(())
    }
}

impl Programs {
    fn bind_sets(
        &mut self,
        first: u32,
        sets: &[vk::DescriptorSet],
        mut offsets: &[u32],
        objects: &Objects,
        position: u32,
    ) {
        set_slots(&mut self.sets, first, sets.iter().copied().map(id), |bound, id| {
            let count = match sets.len() {
                1 => offsets.len(),
                _ => objects.descriptor_set(id, position).map_or(0, |set| {
                    set.bindings
                        .iter()
                        .filter(|binding| is_dynamic(binding))
                        .map(|binding| binding.count as usize)
                        .sum()
                }),
            };
            let own = offsets.split_off(..count.min(offsets.len())).unwrap_or_default();
            *bound = BoundSet::Allocated {
                id,
                dynamic_offsets: own.into(),
            };
        });
    }

    /// Descriptors that were pushed before stay, if the set's layout is still the same.
    fn push_set(
        &mut self,
        layout: u64,
        set: u32,
        writes: List<vk::WriteDescriptorSet>,
        objects: &Objects,
    ) -> Option<()> {
        let layout = set_layout_of(layout, set, objects)?;
        let described = objects.set_layout(layout)?;
        let bound = slot(&mut self.sets, set as usize)?;
        let shape = |binding: &SetBinding| (binding.number, binding.descriptor_type, binding.count);
        if !matches!(bound, BoundSet::Pushed(old) if old.bindings.iter().map(shape).eq(described.bindings.iter().map(shape)))
        {
            *bound = BoundSet::Pushed(Arc::new(DescriptorSet::new(0, layout, described, None)));
        }
        if let BoundSet::Pushed(pushed) = bound {
            writes.refs().for_each(|write| Arc::make_mut(pushed).write(write));
        }
        Some(())
    }

    fn push_constants(&mut self, offset: usize, bytes: &[u8]) {
        let end = offset + bytes.len();
        if end <= MAX_PUSH_CONSTANTS {
            self.push_constants.resize(end.max(self.push_constants.len()), 0);
            self.push_constants[offset..end].copy_from_slice(bytes);
        }
    }
}

fn set_layout_of(layout: u64, set: u32, objects: &Objects) -> Option<u64> {
    let arena = Arena::new();
    let creation = objects.get(layout)?.creation_call().decode(&arena).ok()?;
    let info = creation
        .try_args::<args::CreatePipelineLayout>()?
        .get(|args| &args.create_info)?;
    info.list(|info| &info.set_layouts).get(set as usize).copied().map(id)
}

fn template_stages(template: vk::DescriptorUpdateTemplate, objects: &Objects) -> Option<vk::ShaderStageFlags> {
    let arena = Arena::new();
    let creation = objects.get(id(template))?.creation_call().decode(&arena).ok()?;
    let info = creation
        .try_args::<args::CreateDescriptorUpdateTemplate>()?
        .get(|args| &args.create_info)?;
    Some(BindPoint::stages(info.pipeline_bind_point))
}
