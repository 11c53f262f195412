//! Converts the chunks that make objects in another way than their calls do.

use std::ffi::CString;

use rustc_hash::FxHashMap;
use vkreel_codec::{Cursor, DeviceFacts};
use vulkanalia::vk;

use super::values::{Objects, Values};
use crate::error::{ImportError, Result};
use crate::input::driver_text;
use crate::output::Output;
use crate::synthetic::{Application, CommandBufferSource};

/// Objects that RenderDoc stores one to a chunk, and that one call of ours returns together.
pub(super) enum PendingObjects {
    PhysicalDevices(Vec<u64>),
    SwapchainImages { swapchain: u64, images: Vec<u64> },
}

/// The physical devices and the swapchains' images, which are gathered from several chunks.
#[derive(Default)]
pub(super) struct Enumerations {
    pub instance: u64,
    /// RenderDoc captures one device.
    pub device: u64,
    pub physical_devices: FxHashMap<u64, DeviceFacts>,
    pub swapchain_images: FxHashMap<u64, Vec<u64>>,
    pending: Option<PendingObjects>,
}

impl Enumerations {
    /// Returns its id.
    pub fn physical_device(&mut self, mut values: Values, output: &mut Output) -> Result<u64> {
        let size = values.bytes.rest().len();
        let _instance = values.bytes.u64()?;
        let _index = values.bytes.u32()?;
        let id = values.bytes.u64()?;
        let unused = values.count()?;
        values.bytes.take(unused * 4)?;
        let mut facts = DeviceFacts {
            properties: values.plain()?,
            memory: values.plain()?,
            ..Default::default()
        };
        let _features = values.plain::<vk::PhysicalDeviceFeatures>()?;
        let family_count = values.bytes.u32()?;
        facts.queue_families = (0..values.count()?).map(|_| values.plain()).collect::<Result<_>>()?;
        facts.queue_families.truncate(family_count.min(256) as usize);
        facts.driver = driver_text(&values.plain()?);
        output.budget.hold(size_of::<DeviceFacts>() + size)?;
        self.physical_devices.insert(id, facts);
        // A program that enumerates again gets the same devices.
        if !values.objects.contains_key(&id) {
            match &mut self.pending {
                Some(PendingObjects::PhysicalDevices(ids)) => ids.push(id),
                _ => self.replace_pending(Some(PendingObjects::PhysicalDevices(vec![id])), output)?,
            }
        }
        Ok(id)
    }

    /// Returns its id.
    pub fn swapchain_image(&mut self, mut bytes: Cursor, output: &mut Output) -> Result<u64> {
        let _device = bytes.u64()?;
        let owner = bytes.u64()?;
        let index = bytes.u32()? as usize;
        let id = bytes.u64()?;
        if !matches!(&self.pending, Some(PendingObjects::SwapchainImages { swapchain, .. }) if *swapchain == owner) {
            let images = self.swapchain_images.get(&owner).cloned().unwrap_or_default();
            let next = PendingObjects::SwapchainImages {
                swapchain: owner,
                images,
            };
            self.replace_pending(Some(next), output)?;
        }
        if let Some(PendingObjects::SwapchainImages { images, .. }) = &mut self.pending {
            *images
                .get_mut(index)
                .ok_or_else(|| ImportError::unreadable(format!("swapchain {owner} has no image {index}")))? = id;
        }
        Ok(id)
    }

    /// Writes the call for the objects gathered so far. An image whose chunk has yet to come is null in it.
    pub fn replace_pending(&mut self, next: Option<PendingObjects>, output: &mut Output) -> Result<()> {
        match std::mem::replace(&mut self.pending, next) {
            Some(PendingObjects::PhysicalDevices(ids)) => output.enumerate_physical_devices(self.instance, &ids),
            Some(PendingObjects::SwapchainImages { swapchain, images }) => {
                output.get_swapchain_images(self.device, swapchain, &images)?;
                self.swapchain_images.insert(swapchain, images);
                Ok(())
            }
            None => Ok(()),
        }
    }
}

/// Reads a device and a `VkCommandBufferAllocateInfo`.
pub fn read_command_buffer_source(values: &mut Values) -> Result<CommandBufferSource> {
    let device = values.bytes.u64()?;
    let info = values.plain::<vk::CommandBufferAllocateInfo>()?;
    Ok(CommandBufferSource {
        device,
        pool: info.command_pool,
        level: info.level,
    })
}

pub(super) fn add_object(
    id: u64,
    object_type: vk::ObjectType,
    objects: &mut Objects,
    output: &mut Output,
) -> Result<()> {
    objects.insert(id, object_type);
    output.budget.hold(64)
}

pub(super) fn allocate_command_buffer(
    source: CommandBufferSource,
    id: u64,
    objects: &mut Objects,
    output: &mut Output,
) -> Result<()> {
    add_object(id, vk::ObjectType::COMMAND_BUFFER, objects, output)?;
    output.allocate_command_buffer(source, id)
}

/// Returns what the instance was made from, and its id.
pub(super) fn read_driver_init(mut values: Values) -> Result<(Application, u64)> {
    let string = |values: &mut Values| Ok(CString::new(values.text()?).unwrap_or_default());
    let strings =
        |values: &mut Values| -> Result<Vec<_>> { (0..values.count()?.min(4096)).map(|_| string(values)).collect() };
    let application = Application {
        name: string(&mut values)?,
        engine: string(&mut values)?,
        version: values.bytes.u32()?,
        engine_version: values.bytes.u32()?,
        api_version: values.bytes.u32()?,
        // The layers come first.
        extensions: strings(&mut values).and_then(|_layers| strings(&mut values))?,
    };
    Ok((application, values.bytes.u64()?))
}
