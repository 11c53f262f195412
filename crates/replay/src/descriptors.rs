//! Descriptor pools, and updates through templates, which a capture holds as lists of writes.

use rustc_hash::FxHashMap;
use vkreel_codec::{Arena, Call};
use vkreel_device::Gpu;
use vkreel_schema::{Command, args};
use vkreel_state::{Tracker, id};
use vulkanalia::prelude::v1_0::*;

use crate::device::Device;
use crate::error::required;
use crate::handles::{Decoded, elements, pointee};
use crate::{ReplayError, Result};

#[derive(Default)]
pub(crate) struct Descriptors {
    /// By pool, more pools like it. Another driver's pool may hold fewer sets, and a session leaves the program's
    /// pools as the frame found them.
    spare_pools: FxHashMap<u64, Vec<vk::DescriptorPool>>,
    /// By template.
    pub bind_points: FxHashMap<u64, vk::PipelineBindPoint>,
    /// The spare pools from before a session's runs.
    frozen_pools: Vec<(u64, Vec<vk::DescriptorPool>)>,
}

impl Descriptors {
    pub fn destroy_spare_pools(&mut self, gpu: &Gpu, pool: u64) {
        for spare in self.spare_pools.remove(&pool).unwrap_or_default() {
            // SAFETY: The program has given up the sets in it.
            unsafe { gpu.destroy_descriptor_pool(spare, None) };
        }
    }

    /// Keeps the sets that are in spare pools now out of reach of a session's runs.
    pub fn freeze(&mut self) {
        self.frozen_pools.extend(self.spare_pools.drain());
    }

    /// Destroys the spare pools since [`Descriptors::freeze`], or with `all` every one.
    pub fn roll_back(&mut self, gpu: &Gpu, all: bool) {
        let frozen = if all { std::mem::take(&mut self.frozen_pools) } else { Vec::new() };
        for spare in self.spare_pools.drain().chain(frozen).flat_map(|(_, spares)| spares) {
            // SAFETY: The device is idle, and the sets in it are forgotten.
            unsafe { gpu.destroy_descriptor_pool(spare, None) };
        }
    }
}

impl Device {
    pub fn allocate_sets(&mut self, decoded: &Decoded, state: &Tracker) -> Result<()> {
        // SAFETY: The info is decoded, and only its pool is changed, for one like it.
        unsafe {
            let info = pointee(decoded.args::<args::AllocateDescriptorSets>().allocate_info)?;
            let pool = id(info.descriptor_pool);
            let own = (!self.outlives_run(pool)).then(|| self.handles.get(pool)).transpose()?;
            let last_spare = self.descriptors.spare_pools.get(&pool).and_then(|spares| spares.last().copied());
            let layouts = elements(info.set_layouts, info.descriptor_set_count).to_vec();
            self.prepare(decoded)?;
            let mut has_room = |candidate: &vk::DescriptorPool| {
                info.descriptor_pool = *candidate;
                self.invoke(decoded.call).is_ok()
            };
            if !own.into_iter().chain(last_spare).any(|candidate| has_room(&candidate)) {
                info.descriptor_pool = self.make_spare_pool(pool, &layouts, state)?;
                self.invoke(decoded.call)?;
            }
            self.adopt(decoded, info.descriptor_pool.as_raw());
        }
        Ok(())
    }

    /// Some drivers let a pool give out more than it was made for, so this one also has room for `layouts`.
    fn make_spare_pool(
        &mut self,
        pool: u64,
        layouts: &[vk::DescriptorSetLayout],
        state: &Tracker,
    ) -> Result<vk::DescriptorPool> {
        let (creation, arena) = (required(state.object(pool))?.creation_call(), Arena::new());
        let decoded = Decoded::new(creation.entry, creation.args, &arena)?;
        let args = *required(decoded.call.try_args::<args::CreateDescriptorPool>())?;
        let bindings = layouts.iter().filter_map(|layout| state.set_layout(id(*layout)));
        let bindings = bindings.flat_map(|layout| layout.bindings.iter()).filter(|binding| binding.count > 0);
        // SAFETY: The info is decoded, and its sizes are replaced by more in the arena.
        let spare = unsafe {
            let info = pointee(args.create_info)?;
            let mut sizes = elements(info.pool_sizes, info.pool_size_count).to_vec();
            for binding in bindings {
                let (type_, descriptor_count) = (binding.descriptor_type, binding.count);
                let is_variable = binding.flags.contains(vk::DescriptorBindingFlags::VARIABLE_DESCRIPTOR_COUNT);
                match sizes.iter_mut().find(|size| size.type_ == type_) {
                    Some(_) if is_variable => {}
                    Some(size) => size.descriptor_count = size.descriptor_count.saturating_add(descriptor_count),
                    None => sizes.push(vk::DescriptorPoolSize { type_, descriptor_count }),
                }
            }
            (info.pool_sizes, info.pool_size_count) = (arena.slice(&sizes).as_ptr(), sizes.len() as u32);
            info.max_sets = info.max_sets.max(layouts.len() as u32);
            self.pass_on(&decoded)?;
            *pointee(args.descriptor_pool)?
        };
        self.descriptors.spare_pools.entry(pool).or_default().push(spare);
        Ok(spare)
    }

    pub fn reset_descriptor_pool(&mut self, decoded: &Decoded, state: &Tracker) -> Result<()> {
        let pool = id(decoded.args::<args::ResetDescriptorPool>().descriptor_pool);
        self.forget_members(pool, required(state.pool(pool))?);
        if !self.outlives_run(pool) {
            self.pass_on(decoded)?;
        }
        Ok(())
    }

    pub fn update_sets(&mut self, decoded: &Decoded) -> Result<()> {
        self.prepare(decoded)?;
        self.check_writes(decoded.call);
        let Some(args) = decoded.call.try_args::<args::UpdateDescriptorSetWithTemplate>() else {
            // SAFETY: The call is the program's, with this device's handles.
            return unsafe { self.invoke(decoded.call) }.map(drop);
        };
        let writes = args.template_writes();
        // SAFETY: The writes are decoded, and are those that the template stood for.
        unsafe {
            let writes = elements(writes.as_ptr(), writes.len() as u32);
            writes.iter_mut().for_each(|write| write.dst_set = args.descriptor_set);
            self.gpu.update_descriptor_sets(writes, &[] as &[vk::CopyDescriptorSet]);
        }
        Ok(())
    }

    /// `call` pushes descriptors through `template`, and has this device's handles.
    ///
    /// # Safety
    /// As for [`Device::invoke`].
    pub unsafe fn push_with_template(&self, call: Call, template: u64) -> Result<()> {
        let (command_buffer, layout, set, writes) = if call.command() == Command::CmdPushDescriptorSetWithTemplate {
            let args = call.args::<args::CmdPushDescriptorSetWithTemplate>();
            (args.command_buffer, args.layout, args.set, args.template_writes())
        } else {
            let args = call.args::<args::CmdPushDescriptorSetWithTemplate2>();
            let info = required(args.get(|args| &args.push_descriptor_set_with_template_info))?;
            (args.command_buffer, info.layout, info.set, info.template_writes())
        };
        if layout.is_null() {
            return Err(ReplayError::Unsupported("vkreel cannot push descriptors without a layout object".to_owned()));
        }
        // SAFETY: The writes are those that the template stood for.
        unsafe {
            self.call(args::CmdPushDescriptorSet {
                command_buffer,
                pipeline_bind_point: *required(self.descriptors.bind_points.get(&template))?,
                layout,
                set,
                descriptor_write_count: writes.len() as u32,
                descriptor_writes: writes.as_ptr(),
            })
        }
    }
}
