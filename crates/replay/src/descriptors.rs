//! Descriptor pools, and updates through templates, which a capture holds as lists of writes.

use vkreel_codec::ids::{DescriptorPoolId, ObjectId};
use vkreel_codec::{Arena, Call, array_mut};
use vkreel_schema::args;
use vkreel_state::{Tracker, id};
use vulkanalia::prelude::v1_0::*;

use crate::device::Device;
use crate::error::required;
use crate::handles::Decoded;
use crate::{ReplayError, Result};

impl Device {
    pub fn allocate_sets(&mut self, decoded: &Decoded, state: &Tracker) -> Result<()> {
        let info = decoded.info(|args: &args::AllocateDescriptorSets| &args.allocate_info)?;
        let pool = id(info.descriptor_pool);
        let layouts = info.list(|info| &info.set_layouts).to_vec();
        let own = (!self.outlives_run(pool)).then(|| self.handles.get(pool)).transpose()?;
        let spares = self.descriptors.spare_pools.get(&pool);
        let last_spare = spares.and_then(|spares| spares.last().copied());
        self.prepare(decoded)?;
        // SAFETY: Nothing else refers to the info, and only its pool is changed, for one like it.
        let allocate_from = |device: &Self, pool| unsafe {
            decoded
                .info_mut(|args: &mut args::AllocateDescriptorSets| &mut args.allocate_info)?
                .descriptor_pool = pool;
            device.invoke(decoded.call).map(|_| pool)
        };
        let mut pools = own.into_iter().chain(last_spare);
        let taken = match pools.find_map(|pool| allocate_from(self, pool).ok()) {
            Some(taken) => taken,
            None => {
                let spare = self.make_spare_pool(pool, &layouts, state)?;
                allocate_from(self, spare)?
            }
        };
        self.adopt(decoded, taken.as_raw());
        Ok(())
    }

    /// Some drivers let a pool give out more than it was made for, so this one also has room for `layouts`.
    fn make_spare_pool(
        &mut self,
        pool: DescriptorPoolId,
        layouts: &[vk::DescriptorSetLayout],
        state: &Tracker,
    ) -> Result<vk::DescriptorPool> {
        let creation = required(state.object(pool))?.creation_call();
        let arena = Arena::new();
        let decoded = Decoded::new(creation.entry, creation.args, &arena)?;
        required(decoded.call.try_args::<args::CreateDescriptorPool>())?;
        let bindings = layouts.iter().filter_map(|layout| state.set_layout(id(*layout)));
        let bindings = bindings
            .flat_map(|layout| layout.bindings.iter())
            .filter(|binding| binding.count > 0);
        // SAFETY: The info is decoded, and its sizes are replaced by more in the arena.
        let spare = unsafe {
            let info = decoded.info_mut(|args: &mut args::CreateDescriptorPool| &mut args.create_info)?;
            let mut sizes = array_mut(&mut info.pool_sizes).to_vec();
            for binding in bindings {
                let type_ = binding.descriptor_type;
                let descriptor_count = binding.count;
                let is_variable = binding
                    .flags
                    .contains(vk::DescriptorBindingFlags::VARIABLE_DESCRIPTOR_COUNT);
                match sizes.iter_mut().find(|size| size.type_ == type_) {
                    Some(_) if is_variable => {}
                    Some(size) => size.descriptor_count = size.descriptor_count.saturating_add(descriptor_count),
                    None => sizes.push(vk::DescriptorPoolSize {
                        type_,
                        descriptor_count,
                    }),
                }
            }
            (info.pool_sizes, info.pool_size_count) = (arena.slice(&sizes).as_ptr(), sizes.len() as u32);
            info.max_sets = info.max_sets.max(layouts.len() as u32);
            self.pass_on(&decoded)?;
            let args = decoded.call.args::<args::CreateDescriptorPool>();
            *required(args.get(|args| &args.descriptor_pool))?
        };
        self.descriptors.spare_pools.entry(pool).or_default().push(spare);
        Ok(spare)
    }

    pub fn reset_descriptor_pool(&mut self, decoded: &Decoded, state: &Tracker) -> Result<()> {
        let pool = id(decoded.args::<args::ResetDescriptorPool>().descriptor_pool);
        self.forget_members(pool.into(), required(state.pool(pool))?);
        if !self.outlives_run(pool) {
            self.pass_on(decoded)?;
        }
        Ok(())
    }

    pub fn update_sets(&mut self, decoded: &Decoded) -> Result<()> {
        self.prepare(decoded)?;
        self.check_writes(decoded.call)?;
        let Some(args) = decoded.call.try_args::<args::UpdateDescriptorSetWithTemplate>() else {
            // SAFETY: The call is the program's, with this device's handles.
            return unsafe { self.invoke(decoded.call) }.map(drop);
        };
        let into_set = |write: &vk::WriteDescriptorSet| vk::WriteDescriptorSet {
            dst_set: args.descriptor_set,
            ..*write
        };
        let writes: Vec<_> = args.template_writes().iter().map(into_set).collect();
        // SAFETY: The writes are decoded, and are those that the template stood for.
        unsafe {
            self.gpu
                .update_descriptor_sets(&writes, &[] as &[vk::CopyDescriptorSet])
        };
        Ok(())
    }

    /// `call` pushes descriptors through `template`, in its newest form, and has this device's handles.
    ///
    /// # Safety
    /// As for [`Device::invoke`].
    pub unsafe fn push_with_template(&self, call: Call, template: ObjectId) -> Result<()> {
        let args = call.args::<args::CmdPushDescriptorSetWithTemplate2>();
        let info = required(args.get(|args| &args.push_descriptor_set_with_template_info))?;
        let writes = info.template_writes();
        if info.layout.is_null() {
            return Err(ReplayError::Unsupported(
                "vkreel cannot push descriptors without a layout object".to_owned(),
            ));
        }
        // SAFETY: The writes are those that the template stood for.
        unsafe {
            self.call(args::CmdPushDescriptorSet {
                command_buffer: args.command_buffer,
                pipeline_bind_point: *required(self.descriptors.bind_points.get(&template))?,
                layout: info.layout,
                set: info.set,
                descriptor_write_count: writes.len() as u32,
                descriptor_writes: writes.as_ptr(),
            })
        }
    }
}
