//! Names the limits of this GPU that a capture from another goes past. A driver need not notice, and may then draw
//! something else.

use vkreel_codec::{Arena, Call, Cursor, array_mut};
use vkreel_commands::{NoObjects, Part, describe, newest, newest_form};
use vkreel_format::Recording;
use vkreel_schema::{Command, args};
use vkreel_state::{Tracker, id};
use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::DescriptorType;

use super::formats::short_name;
use super::visit_structs;
use crate::device::Device;
use crate::error::required;
use crate::{ReplayError, Result};

impl Device {
    /// For a call that makes an object.
    pub fn check_limits(&self, call: Call) -> Result<()> {
        if self.memories.is_same_gpu {
            return Ok(());
        }
        let limits = &self.properties.limits;
        let mut excess = None;
        macro_rules! compare {
            ($($type:ident, $info:ident => $used:expr, $limit:ident $name:literal;)*) => {$(
                visit_structs(call, |$info: &mut vk::$type| {
                    excess = excess.or(($used > limits.$limit).then_some(($name, $used, limits.$limit)));
                });
            )*};
        }
        compare! {
            PipelineLayoutCreateInfo, it => it.set_layout_count, max_bound_descriptor_sets "maxBoundDescriptorSets";
            PushConstantRange, it => it.offset.saturating_add(it.size), max_push_constants_size "maxPushConstantsSize";
            VertexInputAttributeDescription, it =>
                it.location.saturating_add(1), max_vertex_input_attributes "maxVertexInputAttributes";
            VertexInputBindingDescription, it =>
                it.binding.saturating_add(1), max_vertex_input_bindings "maxVertexInputBindings";
            PipelineColorBlendStateCreateInfo, it => it.attachment_count, max_color_attachments "maxColorAttachments";
            PipelineViewportStateCreateInfo, it => it.viewport_count, max_viewports "maxViewports";
            FramebufferCreateInfo, it => it.width, max_framebuffer_width "maxFramebufferWidth";
            FramebufferCreateInfo, it => it.height, max_framebuffer_height "maxFramebufferHeight";
        }
        let Some((name, used, most)) = excess else {
            return Ok(());
        };
        let gpu = &self.properties.device_name;
        Err(ReplayError::Unsupported(format!(
            "it needs a {name} of {used}, and that of {gpu} is {most}"
        )))
    }

    /// An offset that is too fine makes NVIDIA's driver lose the device. Rounding it is no safer, since shaders then
    /// take other bytes for the bounds of their loops.
    fn check_offset(&self, descriptor_type: DescriptorType, offset: u64) -> Result<()> {
        let limits = &self.properties.limits;
        let (kind, alignment) = match descriptor_type {
            DescriptorType::UNIFORM_BUFFER | DescriptorType::UNIFORM_BUFFER_DYNAMIC => {
                ("uniform", limits.min_uniform_buffer_offset_alignment)
            }
            _ => ("storage", limits.min_storage_buffer_offset_alignment),
        };
        if offset.is_multiple_of(alignment.max(1)) {
            return Ok(());
        }
        let gpu = &self.properties.device_name;
        Err(ReplayError::Unsupported(format!(
            "the program binds a {kind} buffer at offset {offset}, and {gpu} needs multiples of {alignment}"
        )))
    }

    /// For a call that writes or pushes descriptors. A write that could crash the driver is emptied.
    pub fn check_writes(&self, call: Call) -> Result<()> {
        if self.memories.is_same_gpu {
            return Ok(());
        }
        let mut outcome = Ok(());
        let lacks_null = self.has_dropped("nullDescriptor");
        // SAFETY: The writes are decoded, and the arrays that their type does not use are null.
        visit_structs(call, |write: &mut vk::WriteDescriptorSet| unsafe {
            let buffers = array_mut(&mut write.buffer_info);
            let check = |buffer: &vk::DescriptorBufferInfo| self.check_offset(write.descriptor_type, buffer.offset);
            if outcome.is_ok() {
                outcome = buffers.iter().try_for_each(check);
            }
            let images = array_mut(&mut write.image_info);
            let has_views = write.descriptor_type != DescriptorType::SAMPLER;
            if lacks_null
                && (buffers.iter().any(|buffer| buffer.buffer.is_null())
                    || (has_views && images.iter().any(|image| image.image_view.is_null()))
                    || array_mut(&mut write.texel_buffer_view)
                        .iter()
                        .any(|view| view.is_null()))
            {
                self.notes
                    .limit("The program uses the feature nullDescriptor, which this GPU lacks.");
                write.descriptor_count = 0;
            }
        });
        outcome
    }

    /// Looks at the commands that could be wrong on this GPU though it takes them.
    pub fn check_commands(&self, recording: &Recording, state: &Tracker) -> Result<()> {
        let translation = &self.translation;
        let lacks_multi_draw = self.has_dropped("multiDrawIndirect");
        if !translation.has_coarser_offsets && !translation.has_replaced.get() && !lacks_multi_draw {
            return Ok(());
        }
        let mut arena = Arena::new();
        for item in recording.commands() {
            use Command::*;
            let item = item?;
            match newest(item.entry.command()) {
                CmdBindDescriptorSets2 if translation.has_coarser_offsets => {
                    self.check_dynamic_offsets(newest_form(item.decode(&arena)?, &arena), state)?;
                }
                CmdCopyBufferToImage2 | CmdCopyImageToBuffer2 => {
                    let accesses = describe(item.decode(&arena)?, None, &NoObjects, &arena).accesses;
                    accesses
                        .iter()
                        .for_each(|access| _ = self.check_depth_copy(&access.part, state));
                }
                // The count follows the buffer and the offset.
                CmdDrawIndirect | CmdDrawIndexedIndirect if lacks_multi_draw => {
                    if Cursor::new(item.args.get(16..).unwrap_or_default()).u32()? > 1 {
                        self.notes
                            .limit("The program uses the feature multiDrawIndirect, which this GPU lacks.");
                    }
                }
                _ => continue,
            }
            arena.reset();
        }
        Ok(())
    }

    fn check_dynamic_offsets(&self, call: Call, state: &Tracker) -> Result<()> {
        let args = call.args::<args::CmdBindDescriptorSets2>();
        let info = required(args.get(|args| &args.bind_descriptor_sets_info))?;
        let sets = info.list(|info| &info.descriptor_sets);
        let offsets = info.list(|info| &info.dynamic_offsets);
        let bindings = sets
            .iter()
            .filter_map(|set| state.descriptor_set(id(*set)))
            .flat_map(|set| set.bindings.iter());
        let types = bindings
            .filter(|binding| binding.is_dynamic())
            .flat_map(|binding| std::iter::repeat_n(binding.descriptor_type, binding.count as usize));
        offsets
            .iter()
            .zip(types)
            .try_for_each(|(offset, kind)| self.check_offset(kind, u64::from(*offset)))
    }

    /// A buffer holds depth in the image's own encoding, which a substitute does not share.
    fn check_depth_copy(&self, part: &Part, state: &Tracker) -> Option<()> {
        let Part::Texels(texels) = part else { return None };
        let format = state.image(texels.image)?.format;
        if texels.aspects.contains(vk::ImageAspectFlags::DEPTH) && self.translation.format(format) != format {
            let format = short_name(format);
            self.notes.limit(format!(
                "The program copies depth between a buffer and {format}, which this GPU lacks."
            ));
        }
        Some(())
    }
}
