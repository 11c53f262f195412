//! Gives one draw or dispatch other textures: in a copy of the bound set, or by pushing over the pushed one.

use rustc_hash::FxHashMap;
use vkreel_device::Gpu;
use vkreel_schema::args;
use vkreel_state::{Descriptor, DescriptorSet, DescriptorValue};
use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::DescriptorType as Type;

use super::textures::Uploads;
use super::{Change, Setup, Step, driver_error, experiments};
use crate::model::{BindPoint, EventState};
use crate::{QueryError, Result};

/// One descriptor that gets another view.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Swap {
    binding: u32,
    element: u32,
    view: vk::ImageView,
}

/// A set's number, with its swaps.
pub(super) struct SwappedSet(u32, Vec<Swap>);

/// The copies that one run has made, each from a pool of its own.
pub(super) struct TextureSets {
    gpu: Gpu,
    pools: Vec<vk::DescriptorPool>,
    /// By the address of the set's contents in the model, and the swaps.
    copies: FxHashMap<(usize, Vec<Swap>), vk::DescriptorSet>,
}

impl TextureSets {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            pools: Vec::new(),
            copies: FxHashMap::default(),
        }
    }

    /// No run is on the GPU.
    pub fn clear(&mut self) {
        self.copies.clear();
        // SAFETY: The pools are ours, and no work uses their sets.
        self.pools
            .drain(..)
            .for_each(|pool| unsafe { self.gpu.destroy_descriptor_pool(pool, None) });
    }

    fn allocate(
        &mut self,
        like: &DescriptorSet,
        layout: vk::DescriptorSetLayout,
        is_late: bool,
    ) -> Result<vk::DescriptorSet> {
        let size = |it: &vkreel_state::SetBinding| vk::DescriptorPoolSize {
            type_: it.descriptor_type,
            descriptor_count: it.count,
        };
        let sizes: Vec<_> = like
            .bindings
            .iter()
            .filter(|binding| binding.count > 0)
            .map(size)
            .collect();
        let blocks = sizes
            .iter()
            .filter(|size| size.type_ == Type::INLINE_UNIFORM_BLOCK)
            .count() as u32;
        let mut inline =
            vk::DescriptorPoolInlineUniformBlockCreateInfo::builder().max_inline_uniform_block_bindings(blocks);
        let flags = if is_late {
            vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND
        } else {
            vk::DescriptorPoolCreateFlags::empty()
        };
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

impl Step<'_, '_, '_> {
    pub(super) fn swap_textures(
        &mut self,
        state: &EventState,
        point: BindPoint,
        setup: &Setup,
    ) -> Result<Vec<SwappedSet>> {
        let changes =
            experiments::at(&self.run.editor.experiments, &self.event).map(|experiment| experiment.change.clone());
        let changes: Vec<_> = changes
            .filter(|change| matches!(**change, Change::Texture(..)))
            .collect();
        if changes.is_empty() {
            return Ok(Vec::new());
        }
        let mut bindings = std::collections::BTreeSet::new();
        for shader in &setup.shaders {
            bindings.extend(
                shader
                    .reflection()?
                    .resources
                    .iter()
                    .filter(|it| it.is_used && it.image.is_some())
                    .map(|it| (it.set, it.binding)),
            );
        }
        let objects = self.model().objects();
        let device_id = self.device_id();
        let mut swapped = Vec::<SwappedSet>::new();
        let queue = self.out.replayer().queue(device_id)?;
        for (set, binding) in bindings {
            let unreachable = || {
                QueryError::Unavailable(format!(
                    "set {set} at event {} is in a descriptor buffer, or is not bound",
                    state.event.id
                ))
            };
            for (element, descriptor) in state
                .descriptor_set(point, set)
                .ok_or_else(unreachable)?
                .binding(binding)
            {
                let DescriptorValue::Image { view, .. } = descriptor.value else {
                    continue;
                };
                let texture = changes.iter().rev().find_map(|change| match &**change {
                    Change::Texture(place, texture) if place.is_none_or(|place| place == [set, binding, element]) => {
                        Some(texture)
                    }
                    _ => None,
                });
                let is_sampled = matches!(
                    descriptor.descriptor_type,
                    Type::COMBINED_IMAGE_SAMPLER | Type::SAMPLED_IMAGE
                );
                let replaced = objects
                    .image_view(view)
                    .filter(|view| is_sampled && objects.image(view.image).is_some_and(|it| it.samples == 1));
                let Some((texture, replaced)) = texture.zip(replaced) else {
                    continue;
                };
                let instruments = self.run.editor.instruments_of(device_id)?;
                let Some(view) = instruments
                    .uploads
                    .view(&instruments.device, queue, texture, replaced)?
                else {
                    continue;
                };
                match swapped.last_mut().filter(|last| last.0 == set) {
                    Some(last) => last.1.push(Swap { binding, element, view }),
                    None => swapped.push(SwappedSet(set, vec![Swap { binding, element, view }])),
                }
            }
        }
        swapped
            .iter()
            .try_for_each(|set| self.give_set(state, point, set, true))?;
        Ok(swapped)
    }

    pub(super) fn restore_textures(
        &mut self,
        state: &EventState,
        point: BindPoint,
        swapped: &[SwappedSet],
    ) -> Result<()> {
        swapped
            .iter()
            .try_for_each(|set| self.give_set(state, point, set, false))
    }

    /// Binds or pushes a set, with its swaps or as the program had it.
    fn give_set(
        &mut self,
        state: &EventState,
        point: BindPoint,
        SwappedSet(set, swaps): &SwappedSet,
        is_swapped: bool,
    ) -> Result<()> {
        let no_layout =
            || QueryError::Unavailable("vkreel cannot change the textures of a draw with shader objects".to_owned());
        let (pipeline, contents) = state
            .pipeline(point)?
            .zip(state.descriptor_set(point, *set))
            .ok_or_else(no_layout)?;
        let layout = self.out.replayer().handle(pipeline.layout)?;
        let commands = self.out.handle();
        let infos = swaps
            .iter()
            .map(|swap| self.image_info(contents, swap, is_swapped))
            .collect::<Result<Vec<_>>>()?;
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
        let Some(id) = state.descriptor_set_id(point, *set) else {
            let writes = writes(vk::DescriptorSet::null());
            let descriptor_write_count = writes.len() as u32;
            let descriptor_writes = writes.as_ptr();
            let push = args::CmdPushDescriptorSet {
                command_buffer: commands,
                pipeline_bind_point,
                layout,
                set: *set,
                descriptor_write_count,
                descriptor_writes,
            };
            // SAFETY: The program pushed this set, with descriptors of these types.
            return unsafe { self.instruments().device.call(push) };
        };
        let key = (std::ptr::from_ref(contents).addr(), swaps.clone());
        let handle = match self.instruments().sets.copies.get(&key) {
            _ if !is_swapped => self.out.replayer().handle(id)?,
            Some(copy) => *copy,
            None => {
                let late = vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL;
                let is_late = self
                    .model()
                    .objects()
                    .set_layout(contents.layout)
                    .is_some_and(|it| it.flags.contains(late));
                let sets = &mut self.run.editor.instruments_of(self.out.device_id())?.sets;
                let copy = sets.allocate(contents, self.out.replayer().handle(contents.layout)?, is_late)?;
                // SAFETY: The copy has the set's layout, and nothing uses it yet.
                unsafe {
                    self.out.replayer().write_set_into(id, copy)?;
                    self.out
                        .gpu()
                        .update_descriptor_sets(&writes(copy), &[] as &[vk::CopyDescriptorSet]);
                }
                *sets.copies.entry(key).or_insert(copy)
            }
        };
        let offsets = state.dynamic_offsets(point, *set);
        // SAFETY: The set suits the pipeline's layout, as the program's did with these offsets.
        unsafe {
            self.out
                .gpu()
                .cmd_bind_descriptor_sets(commands, pipeline_bind_point, layout, *set, &[handle], offsets)
        };
        Ok(())
    }

    fn image_info(
        &mut self,
        contents: &DescriptorSet,
        swap: &Swap,
        is_swapped: bool,
    ) -> Result<vk::DescriptorImageInfo> {
        let Some(Descriptor {
            value: DescriptorValue::Image { view, sampler, layout },
            ..
        }) = contents.get(swap.binding, swap.element)
        else {
            return Ok(vk::DescriptorImageInfo::default());
        };
        let replayer = self.out.replayer();
        let (image_view, image_layout) = if is_swapped {
            (swap.view, Uploads::LAYOUT)
        } else {
            (replayer.handle(view)?, layout)
        };
        Ok(vk::DescriptorImageInfo {
            sampler: replayer.handle(sampler).unwrap_or_default(),
            image_view,
            image_layout,
        })
    }
}
