//! Converts the chunks that make and name objects.

use std::ffi::CString;

use vkreel_codec::{Arena, Call, DeviceFacts, Facts, Role, decode_call, visit_call_handles};
use vkreel_format::Header;
use vkreel_schema::{Command, EntryPoint, args};
use vulkanalia::vk::{self, Handle};

use super::values::Values;
use super::{Converter, LAST_VERSION_WITHOUT_ADDITIONS};
use crate::error::{ImportError, Result};
use crate::input::text;
use crate::output::ForeignCall;
use crate::resources::{MAX_SWAPCHAIN_IMAGES, has_address};
use crate::synthetic::{Application, CommandBufferSource};

/// Objects that RenderDoc stores one to a chunk, and that one call of ours returns together.
pub(super) enum Pending {
    PhysicalDevices(Vec<u64>),
    SwapchainImages { swapchain: u64, images: Vec<u64> },
}

impl Converter {
    /// Returns what the instance was made from, and its id.
    pub(super) fn read_driver_init(values: &mut Values) -> Result<(Application, u64)> {
        let string =
            |values: &mut Values| Ok(CString::new(text(values.string()?.unwrap_or_default())).unwrap_or_default());
        let strings = |values: &mut Values| {
            (0..values.count()?.min(4096))
                .map(|_| string(values))
                .collect::<Result<Vec<_>>>()
        };
        let name = string(values)?;
        let engine = string(values)?;
        let version = values.bytes.u32()?;
        let engine_version = values.bytes.u32()?;
        let api_version = values.bytes.u32()?;
        let _layers = strings(values)?;
        let extensions = strings(values)?;
        Ok((
            Application {
                name,
                version,
                engine,
                engine_version,
                api_version,
                extensions,
            },
            values.bytes.u64()?,
        ))
    }

    pub(super) fn add_object(&mut self, id: u64, object_type: vk::ObjectType) -> Result<()> {
        self.objects.insert(id, object_type);
        self.output.budget.hold(64)
    }

    pub(super) fn physical_device(&mut self, payload: &[u8], end: u64) -> Result<()> {
        let values = &mut Values::new(payload, end, &self.objects, &mut self.args);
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
        facts.driver = crate::driver_text(&values.plain()?);
        self.output.budget.hold(size_of::<DeviceFacts>() + payload.len())?;
        self.physical_devices.insert(id, facts);
        // A program that enumerates again gets the same devices.
        if !self.objects.contains_key(&id) {
            match &mut self.pending {
                Some(Pending::PhysicalDevices(ids)) => ids.push(id),
                _ => self.replace_pending(Some(Pending::PhysicalDevices(vec![id])))?,
            }
        }
        self.add_object(id, vk::ObjectType::PHYSICAL_DEVICE)
    }

    pub(super) fn swapchain_image(&mut self, payload: &[u8], end: u64) -> Result<()> {
        let mut bytes = Values::new(payload, end, &self.objects, &mut self.args).bytes;
        let _device = bytes.u64()?;
        let owner = bytes.u64()?;
        let index = bytes.u32()? as usize;
        let id = bytes.u64()?;
        if !matches!(&self.pending, Some(Pending::SwapchainImages { swapchain, .. }) if *swapchain == owner) {
            let images = self.swapchain_images.get(&owner).cloned().unwrap_or_default();
            self.replace_pending(Some(Pending::SwapchainImages {
                swapchain: owner,
                images,
            }))?;
        }
        if let Some(Pending::SwapchainImages { images, .. }) = &mut self.pending {
            *images
                .get_mut(index)
                .ok_or_else(|| ImportError::unreadable(format!("swapchain {owner} has no image {index}")))? = id;
        }
        self.add_object(id, vk::ObjectType::IMAGE)
    }

    /// Writes the call for the objects gathered so far. An image whose chunk has yet to come is null in it.
    pub(super) fn replace_pending(&mut self, next: Option<Pending>) -> Result<()> {
        match std::mem::replace(&mut self.pending, next) {
            Some(Pending::PhysicalDevices(ids)) => self.output.enumerate_physical_devices(self.instance, &ids),
            Some(Pending::SwapchainImages { swapchain, images }) => {
                self.output.get_swapchain_images(self.device, swapchain, &images)?;
                self.swapchain_images.insert(swapchain, images);
                Ok(())
            }
            None => Ok(()),
        }
    }

    /// The stored count is that of the program's call, of which this chunk holds one command buffer.
    pub(super) fn command_buffer(&mut self, payload: &[u8], end: u64) -> Result<()> {
        let values = &mut Values::new(payload, end, &self.objects, &mut self.args);
        let source = read_command_buffer_source(values)?;
        let id = values.bytes.u64()?;
        self.allocate_command_buffer(source, id)
    }

    pub(super) fn allocate_command_buffer(&mut self, source: CommandBufferSource, id: u64) -> Result<()> {
        self.add_object(id, vk::ObjectType::COMMAND_BUFFER)?;
        self.output.allocate_command_buffer(source, id)
    }

    pub(super) fn object_name(&mut self, payload: &[u8], end: u64) -> Result<()> {
        let values = &mut Values::new(payload, end, &self.objects, &mut self.args);
        let id = values.bytes.u64()?;
        let name = text(values.string()?.unwrap_or_default());
        self.name_object(id, name)
    }

    /// An instance or a physical device may be named before there is a device to call.
    pub(super) fn name_object(&mut self, id: u64, name: String) -> Result<()> {
        match self.objects.get(&id) {
            Some(object_type) if self.device != 0 => self.output.name_object(self.device, *object_type, id, name),
            _ => Ok(()),
        }
    }

    /// Any call whose parameters follow the registry. In a frame, it is an event.
    pub(super) fn ordinary_call(&mut self, entry: EntryPoint, payload: &[u8], end: u64, header: Header) -> Result<()> {
        let command = entry.command();
        let mut args = std::mem::take(&mut self.args);
        let mut facts = Facts::default();
        let mut values = Values::new(payload, end, &self.objects, &mut args);
        values.call(command)?;
        let mut image_count = 0;
        match command {
            Command::CreateBuffer | Command::CreateImage => facts.requirements = Some(values.plain()?),
            Command::CreateSwapchainKHR => image_count = values.bytes.u32()? as usize,
            Command::QueuePresentKHR => drop(values.bytes.u64()?),
            // The size of a group's capture-replay handle, and the handles.
            Command::CreateRayTracingPipelinesKHR => drop((values.bytes.u32()?, values.buffer()?)),
            _ => {}
        }
        let rest = values.bytes;
        let mut made = Vec::new();
        visit_call_handles(command, &args, |handle, id| {
            made.extend((handle.role == Role::Output).then_some((id, handle.object_type)))
        })?;
        let may_have_additions = !made.is_empty() && self.version > LAST_VERSION_WITHOUT_ADDITIONS;
        let messages = if may_have_additions {
            Vec::new()
        } else {
            super::messages::read(rest)?
        };
        for (id, object_type) in made {
            self.add_object(id, object_type)?;
            if object_type == vk::ObjectType::SWAPCHAIN_KHR {
                self.output.budget.hold(MAX_SWAPCHAIN_IMAGES * 8)?;
                self.swapchain_images
                    .insert(id, vec![0; image_count.min(MAX_SWAPCHAIN_IMAGES)]);
            }
        }
        self.learn(decode_call(entry, &args, &Arena::new())?, &mut facts);
        if vkreel_format::is_submit(command) {
            self.write_submitted(entry, &mut args)?;
        }
        self.output.call(
            &header,
            ForeignCall {
                facts,
                ..ForeignCall::new(entry, &args)
            },
        )?;
        self.args = args;
        messages.iter().try_for_each(|message| {
            message.write(
                &Header {
                    event_id: None,
                    ..header
                },
                (0, 0),
                &mut self.output,
            )
        })
    }

    fn learn(&mut self, call: Call, facts: &mut Facts) -> Option<()> {
        match call.command() {
            Command::CreateDevice => {
                let args = call.args::<args::CreateDevice>();
                facts.device = self
                    .physical_devices
                    .get(&(args.physical_device.as_raw() as u64))
                    .cloned()
                    .map(Box::new);
                self.device = args.get(|args| &args.device)?.as_raw() as u64;
                let robustness = args
                    .get(|args| &args.create_info)?
                    .find::<vk::PhysicalDeviceRobustness2FeaturesKHR>()?;
                self.has_null_descriptors = robustness.null_descriptor != vk::FALSE;
            }
            Command::CreateBuffer => {
                let info = call.args::<args::CreateBuffer>().get(|args| &args.create_info)?;
                self.has_unbound_sparse_buffers |= info.flags.contains(vk::BufferCreateFlags::SPARSE_BINDING);
                facts.has_untold_address = has_address(info);
                facts.opaque_address = Some(
                    info.find::<vk::BufferOpaqueCaptureAddressCreateInfo>()?
                        .opaque_capture_address,
                );
            }
            Command::AllocateMemory => {
                let info = call.args::<args::AllocateMemory>().get(|args| &args.allocate_info)?;
                facts.opaque_address = Some(
                    info.find::<vk::MemoryOpaqueCaptureAddressAllocateInfo>()?
                        .opaque_capture_address,
                );
            }
            _ => {
                self.bindings.follow(call, &self.output.resources);
                self.set_layouts.follow(call);
                self.start_state.follow(call);
            }
        }
        Some(())
    }
}

/// Reads a device and a `VkCommandBufferAllocateInfo`.
pub(super) fn read_command_buffer_source(values: &mut Values) -> Result<CommandBufferSource> {
    let device = values.bytes.u64()?;
    let info = values.plain::<vk::CommandBufferAllocateInfo>()?;
    Ok(CommandBufferSource {
        device,
        pool: info.command_pool,
        level: info.level,
    })
}
