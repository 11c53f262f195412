//! Gives each of many draws a number that its shaders can read, without leaving the pass or building a pipeline for each.
//!
//! The pipeline gets one more set after its own, whose uniform buffer is bound at another offset for each draw.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use vkreel_codec::ids::{DeviceId, PipelineLayoutId};
use vkreel_codec::{Arena, array_mut, target_mut};
use vkreel_device::{Gpu, HostBuffer};
use vkreel_frame::{BindPoint, EventState, Objects, QueryError, Result};
use vkreel_replay::{OwnedObject, Replayer};
use vkreel_schema::args;
use vulkanalia::prelude::v1_0::*;

use crate::Recorder;
use crate::device::{Device, driver_error};

const TAG_TYPE: vk::DescriptorType = vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC;

/// The set of one device, and the layouts that end with it.
pub(crate) struct Tags {
    gpu: Gpu,
    set_layout: vk::DescriptorSetLayout,
    pool: vk::DescriptorPool,
    set: vk::DescriptorSet,
    /// Holds each tag at that multiple of the stride.
    buffer: Option<HostBuffer>,
    stride: u64,
    /// By the program's layout and the number of the set.
    layouts: FxHashMap<(PipelineLayoutId, u32), OwnedObject>,
}

impl Drop for Tags {
    fn drop(&mut self) {
        // SAFETY: Both are ours or null, and no run is on the GPU.
        unsafe {
            self.gpu.destroy_descriptor_pool(self.pool, None);
            self.gpu.destroy_descriptor_set_layout(self.set_layout, None);
        }
    }
}

impl Tags {
    pub fn new(device: &Device) -> Self {
        Self {
            gpu: device.gpu.clone(),
            set_layout: Handle::null(),
            pool: Handle::null(),
            set: Handle::null(),
            buffer: None,
            stride: device.properties.limits.min_uniform_buffer_offset_alignment.max(16),
            layouts: FxHashMap::default(),
        }
    }

    /// Makes room for the tags from 0 to `last`. No run is on the GPU.
    pub fn prepare(&mut self, last: u32) -> Result<()> {
        let size = (u64::from(last) + 1) * self.stride;
        if self.buffer.as_ref().is_some_and(|it| it.size() >= size) {
            return Ok(());
        }
        if self.set.is_null() {
            self.allocate_set().map_err(driver_error)?;
        }
        let mut buffer =
            HostBuffer::new(&self.gpu, size, vk::BufferUsageFlags::UNIFORM_BUFFER).map_err(driver_error)?;
        for (tag, place) in (0..=last).zip(buffer.bytes_mut().chunks_mut(self.stride as usize)) {
            place[..4].copy_from_slice(&tag.to_le_bytes());
        }
        let infos = [vk::DescriptorBufferInfo::builder().buffer(buffer.handle()).range(16)];
        let write = vk::WriteDescriptorSet::builder()
            .dst_set(self.set)
            .descriptor_type(TAG_TYPE);
        // SAFETY: No work uses the set, which has this one descriptor.
        unsafe {
            self.gpu
                .update_descriptor_sets(&[write.buffer_info(&infos)], &[] as &[vk::CopyDescriptorSet])
        };
        self.buffer = Some(buffer);
        Ok(())
    }

    fn allocate_set(&mut self) -> vulkanalia::VkResult<()> {
        let binding = vk::DescriptorSetLayoutBinding::builder().descriptor_type(TAG_TYPE);
        let bindings = [binding.descriptor_count(1).stage_flags(vk::ShaderStageFlags::ALL)];
        let sizes = [vk::DescriptorPoolSize::builder().type_(TAG_TYPE).descriptor_count(1)];
        // SAFETY: All that the infos point to outlives the calls.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::builder().bindings(&bindings);
            self.set_layout = self.gpu.create_descriptor_set_layout(&info, None)?;
            let info = vk::DescriptorPoolCreateInfo::builder().max_sets(1).pool_sizes(&sizes);
            self.pool = self.gpu.create_descriptor_pool(&info, None)?;
            let layouts = [self.set_layout];
            let info = vk::DescriptorSetAllocateInfo::builder().descriptor_pool(self.pool);
            self.set = self.gpu.allocate_descriptor_sets(&info.set_layouts(&layouts))?[0];
        }
        Ok(())
    }

    /// The program's layout, with the tag's set at this number. Only a library's layout can have fewer sets before it.
    pub fn layout(&mut self, replayer: &mut Replayer, id: PipelineLayoutId, set: u32) -> Result<vk::PipelineLayout> {
        let place = match self.layouts.entry((id, set)) {
            Entry::Occupied(known) => return Ok(known.get().handle()),
            Entry::Vacant(place) => place,
        };
        // SAFETY: The call makes one layout, and `free_set` has found room for this set in it.
        let variant = unsafe {
            replayer.make_variant(id.into(), |call, arena| {
                if let Some(info) = target_mut(&mut call.args_mut::<args::CreatePipelineLayout>().create_info) {
                    let mut sets = array_mut(&mut info.set_layouts).to_vec();
                    sets.resize(set as usize, Handle::null());
                    sets.push(self.set_layout);
                    (info.set_layouts, info.set_layout_count) = (arena.slice(&sets).as_ptr(), set + 1);
                }
                Ok(())
            })?
        };
        Ok(place.insert(variant).handle())
    }

    /// Binds a tag for the draw whose state this is, in the set that [`free_set`] has given.
    pub fn bind(&mut self, out: &mut Recorder, state: &EventState, set: u32, tag: u32) -> Result<()> {
        let offset = u64::from(tag) * self.stride;
        let pipeline = state.pipeline(BindPoint::Graphics)?;
        let Some(pipeline) = pipeline.filter(|_| self.buffer.as_ref().is_some_and(|it| offset < it.size())) else {
            return Err(QueryError::Replay("a run uses more tags than it planned".to_owned()));
        };
        let layout = self.layout(out.replayer(), pipeline.layout, set)?;
        bind_set(out, layout, set, self.set, &[offset as u32]);
        Ok(())
    }
}

fn bind_set(out: &Recorder, layout: vk::PipelineLayout, number: u32, set: vk::DescriptorSet, offsets: &[u32]) {
    let point = vk::PipelineBindPoint::GRAPHICS;
    // SAFETY: The callers give a set with its own offsets, and a layout that has it at this number.
    unsafe {
        out.gpu()
            .cmd_bind_descriptor_sets(out.handle(), point, layout, number, &[set], offsets)
    };
}

/// Binds again the program's sets that a tag's has disturbed.
pub(crate) fn put_sets_back(out: &mut Recorder, state: &EventState) -> Result<()> {
    for (number, layout) in state.sets_beside_pipeline(BindPoint::Graphics)? {
        let set = state.descriptor_set_id(BindPoint::Graphics, number);
        // One that has been freed since is of no use to a later draw.
        if let Some(set) = set.filter(|set| out.state().is_alive(*set)) {
            let (layout, set) = (out.replayer().handle(layout)?, out.replayer().handle(set)?);
            bind_set(
                out,
                layout,
                number,
                set,
                state.dynamic_offsets(BindPoint::Graphics, number),
            );
        }
    }
    Ok(())
}

/// The number of a set that a draw's pipeline can take a tag in. `None` for shader objects, descriptor buffers and
/// heaps, and for a layout that is at a limit of the device.
pub(crate) fn free_set(device: &Device, state: &EventState) -> Result<Option<u32>> {
    let (objects, point) = (state.model().objects(), BindPoint::Graphics);
    let Some(layout) = state.pipeline(point)?.and_then(|it| objects.pipeline_layout(it.layout)) else {
        return Ok(None);
    };
    let sets = Vec::from_iter(layout.set_layouts.iter().filter_map(|id| objects.set_layout(*id)));
    let count = |types: &[vk::DescriptorType]| {
        let bindings = sets.iter().flat_map(|set| set.bindings.iter());
        let counted = bindings.filter(|it| types.contains(&it.descriptor_type));
        counted.map(|it| it.count).fold(0, u32::saturating_add)
    };
    let limits = &device.properties.limits;
    let number = layout.set_layouts.len() as u32;
    let has_room = number < limits.max_bound_descriptor_sets
        && count(&[TAG_TYPE]) < limits.max_descriptor_set_uniform_buffers_dynamic
        && count(&[TAG_TYPE, vk::DescriptorType::UNIFORM_BUFFER]) < limits.max_per_stage_descriptor_uniform_buffers;
    let takes_sets = match sets.first() {
        Some(set) => !set
            .flags
            .contains(vk::DescriptorSetLayoutCreateFlags::DESCRIPTOR_BUFFER_EXT),
        None => has_sets_alone(objects, state.model().device(&state.event)).unwrap_or(false),
    };
    let mut disturbed = state.sets_beside_pipeline(point)?.into_iter();
    let can_put_back = disturbed.all(|(number, _)| state.descriptor_set_id(point, number).is_some());
    Ok((has_room && takes_sets && can_put_back).then_some(number))
}

/// Whether a device has no other way to bind descriptors.
fn has_sets_alone(objects: &Objects, device: DeviceId) -> Option<bool> {
    let arena = Arena::new();
    let creation = objects.get(device)?.creation_call().decode(&arena).ok()?;
    let info = creation.try_args::<args::CreateDevice>()?.get(|it| &it.create_info)?;
    let names = info.texts(|it| &it.enabled_extension_names);
    let is_other_way = |name: &str| ["VK_EXT_descriptor_buffer", "VK_EXT_descriptor_heap"].contains(&name);
    Some(!names.iter().any(|name| is_other_way(name)))
}
