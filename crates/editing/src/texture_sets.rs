//! Gives one draw or dispatch other textures: in a copy of the bound set, or by pushing over the pushed one.

use std::collections::BTreeSet;
use vkreel_frame::{BindPoint, EventState, QueryError, Result};
use vkreel_replay::Replayer;

use rustc_hash::FxHashMap;
use vkreel_device::Gpu;
use vkreel_schema::args;
use vkreel_state::{DescriptorSet, DescriptorValue};
use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::DescriptorType as Type;

use crate::device::{Device, driver_error};
use crate::textures::Uploads;
use crate::{Experiments, Recorder, Setup};

/// One descriptor that gets another view.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Swap {
    binding: u32,
    element: u32,
    view: vk::ImageView,
}

/// A set's bind point and number, with its swaps.
pub(crate) struct SwappedSet(BindPoint, u32, Vec<Swap>);

/// The copies that one run has made, each from a pool of its own.
pub(crate) struct TextureSets {
    gpu: Gpu,
    uploads: Uploads,
    pools: Vec<vk::DescriptorPool>,
    /// By the address of the set's contents in the model, and the swaps.
    copies: FxHashMap<(usize, Vec<Swap>), vk::DescriptorSet>,
}

impl TextureSets {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            uploads: Uploads::default(),
            pools: Vec::new(),
            copies: FxHashMap::default(),
        }
    }

    /// No run is on the GPU.
    pub fn clear(&mut self) {
        self.copies.clear();
        self.uploads.sweep();
        // SAFETY: The pools are ours, and no work uses their sets.
        self.pools
            .drain(..)
            .for_each(|pool| unsafe { self.gpu.destroy_descriptor_pool(pool, None) });
    }

    fn allocate(
        &mut self,
        like: &DescriptorSet,
        layout: vk::DescriptorSetLayout,
        updates_after_bind: bool,
    ) -> Result<vk::DescriptorSet> {
        let size = |it: &vkreel_commands::SetBinding| vk::DescriptorPoolSize {
            type_: it.descriptor_type,
            descriptor_count: it.count,
        };
        let sizes = Vec::from_iter(like.bindings.iter().filter(|it| it.count > 0).map(size));
        let blocks = sizes.iter().filter(|it| it.type_ == Type::INLINE_UNIFORM_BLOCK).count() as u32;
        let mut inline =
            vk::DescriptorPoolInlineUniformBlockCreateInfo::builder().max_inline_uniform_block_bindings(blocks);
        let mut flags = vk::DescriptorPoolCreateFlags::empty();
        flags.set(vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND, updates_after_bind);
        let info = vk::DescriptorPoolCreateInfo::builder()
            .flags(flags)
            .max_sets(1)
            .pool_sizes(&sizes);
        let layouts = [layout];
        let counts = [like.variable_count.unwrap_or(0)];
        let mut variable = vk::DescriptorSetVariableDescriptorCountAllocateInfo::builder().descriptor_counts(&counts);
        // SAFETY: The pool has room for all of the layout's descriptors.
        unsafe {
            let info = if blocks > 0 { info.push_next(&mut inline) } else { info };
            let pool = self.gpu.create_descriptor_pool(&info, None).map_err(driver_error)?;
            self.pools.push(pool);
            let info = vk::DescriptorSetAllocateInfo::builder()
                .descriptor_pool(pool)
                .set_layouts(&layouts);
            let info = if like.variable_count.is_some() {
                info.push_next(&mut variable)
            } else {
                info
            };
            Ok(self.gpu.allocate_descriptor_sets(&info).map_err(driver_error)?[0])
        }
    }
}

impl Drop for TextureSets {
    fn drop(&mut self) {
        self.clear();
    }
}

impl TextureSets {
    /// The descriptors that the experiments replace at a draw or a dispatch.
    pub fn swaps(
        &mut self,
        device: &Device,
        experiments: &Experiments,
        state: &EventState,
        point: BindPoint,
        setup: &Setup,
    ) -> Result<Vec<SwappedSet>> {
        let textures = experiments.textures(&state.event);
        let mut bindings = BTreeSet::new();
        for shader in setup.shaders.iter().filter(|_| !textures.is_empty()) {
            let resources = shader.reflection()?.resources.iter();
            let images = resources.filter(|it| it.is_used && it.image.is_some());
            bindings.extend(images.map(|it| (it.set, it.binding)));
        }
        let objects = state.model().objects();
        let mut swapped = Vec::<SwappedSet>::new();
        for (set, binding) in bindings {
            let Some(contents) = state.descriptor_set(point, set) else {
                let id = state.event.id;
                let message = format!("set {set} at event {id} is in a descriptor buffer, or is not bound");
                return Err(QueryError::Unavailable(message));
            };
            for (element, descriptor) in contents.binding(binding) {
                let is_here = |place: &Option<_>| place.is_none_or(|place| place == [set, binding, element]);
                if let DescriptorValue::Image { view, .. } = descriptor.value
                    && let Type::COMBINED_IMAGE_SAMPLER | Type::SAMPLED_IMAGE = descriptor.descriptor_type
                    && let Some((_, texture)) = textures.iter().rfind(|(place, _)| is_here(place))
                    && let Some(replaced) = objects.image_view(view)
                    && objects.image(replaced.image).is_some_and(|it| it.samples == 1)
                    && let Some(view) = self.uploads.view(device, texture, replaced)?
                {
                    match swapped.last_mut().filter(|last| last.1 == set) {
                        Some(last) => last.2.push(Swap { binding, element, view }),
                        None => swapped.push(SwappedSet(point, set, vec![Swap { binding, element, view }])),
                    }
                }
            }
        }
        Ok(swapped)
    }

    /// Binds or pushes a set, with its swaps or as the program had it.
    pub fn bind(
        &mut self,
        device: &Device,
        out: &mut Recorder,
        state: &EventState,
        &SwappedSet(point, set, ref swaps): &SwappedSet,
        is_swapped: bool,
    ) -> Result<()> {
        let Some((pipeline, contents)) = state.pipeline(point)?.zip(state.descriptor_set(point, set)) else {
            let message = "vkreel cannot change the textures of a draw with shader objects";
            return Err(QueryError::Unavailable(message.to_owned()));
        };
        let commands = out.handle();
        let replayer = out.replayer();
        let layout = replayer.handle(pipeline.layout)?;
        let infos = swaps
            .iter()
            .map(|swap| image_info(replayer, contents, swap, is_swapped));
        let infos = infos.collect::<Result<Vec<_>>>()?;
        let writes = |dst_set| {
            let write = |(swap, image_info): (&Swap, _)| vk::WriteDescriptorSet {
                dst_set,
                dst_binding: swap.binding,
                dst_array_element: swap.element,
                descriptor_count: 1,
                descriptor_type: contents
                    .described(swap.binding)
                    .map(|it| it.descriptor_type)
                    .unwrap_or_default(),
                image_info,
                ..Default::default()
            };
            Vec::from_iter(swaps.iter().zip(infos.iter().map(std::ptr::from_ref)).map(write))
        };
        let pipeline_bind_point = vk::PipelineBindPoint::from_raw(point as i32);
        let Some(id) = state.descriptor_set_id(point, set) else {
            let writes = writes(vk::DescriptorSet::null());
            let push = args::CmdPushDescriptorSet {
                command_buffer: commands,
                pipeline_bind_point,
                layout,
                set,
                descriptor_write_count: writes.len() as u32,
                descriptor_writes: writes.as_ptr(),
            };
            // SAFETY: The program pushed this set, with descriptors of these types.
            return unsafe { device.call(push) };
        };
        let key = (std::ptr::from_ref(contents).addr(), swaps.clone());
        let gpu = &device.gpu;
        let handle = match self.copies.get(&key) {
            _ if !is_swapped => replayer.handle(id)?,
            Some(copy) => *copy,
            None => {
                let flag = vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL;
                let described = state.model().objects().set_layout(contents.layout);
                let updates_after_bind = described.is_some_and(|it| it.flags.contains(flag));
                let copy = self.allocate(contents, replayer.handle(contents.layout)?, updates_after_bind)?;
                // SAFETY: The copy has the set's layout, and nothing uses it yet.
                unsafe {
                    replayer.write_set_into(id, copy)?;
                    gpu.update_descriptor_sets(&writes(copy), &[] as &[vk::CopyDescriptorSet]);
                }
                *self.copies.entry(key).or_insert(copy)
            }
        };
        let offsets = state.dynamic_offsets(point, set);
        // SAFETY: The set suits the pipeline's layout, as the program's did with these offsets.
        unsafe { gpu.cmd_bind_descriptor_sets(commands, pipeline_bind_point, layout, set, &[handle], offsets) };
        Ok(())
    }
}

fn image_info(
    replayer: &Replayer,
    set: &DescriptorSet,
    swap: &Swap,
    is_swapped: bool,
) -> Result<vk::DescriptorImageInfo> {
    let mut info = vk::DescriptorImageInfo::default();
    let value = set.get(swap.binding, swap.element).map(|it| it.value);
    if let Some(DescriptorValue::Image { view, sampler, layout }) = value {
        info.sampler = replayer.handle(sampler).unwrap_or_default();
        (info.image_view, info.image_layout) = match is_swapped {
            true => (swap.view, Uploads::LAYOUT),
            false => (replayer.handle(view)?, layout),
        };
    }
    Ok(info)
}
