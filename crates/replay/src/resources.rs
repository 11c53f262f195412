//! Makes buffers, images, views and whatever else needs its create info changed.

use vkreel_codec::ids::ImageId;
use vkreel_codec::{Facts, Ref, Role, array_mut, chain};
use vkreel_device::patch::Addresses;
use vkreel_schema::{Command, args};
use vkreel_state::id;
use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::StructureType as Type;

use crate::Result;
use crate::device::Device;
use crate::error::required;
use crate::generated::keep_shader_info;
use crate::handles::Decoded;
use crate::images::MadeImage;
use crate::memory::SHARED;

/// These tie a resource to what is outside the replay.
fn is_for_sharing(s_type: Type) -> bool {
    matches!(
        s_type,
        Type::EXTERNAL_MEMORY_BUFFER_CREATE_INFO
            | Type::EXTERNAL_MEMORY_IMAGE_CREATE_INFO
            | Type::EXTERNAL_MEMORY_IMAGE_CREATE_INFO_NV
            | Type::EXTERNAL_FORMAT_ANDROID
            | Type::IMAGE_DRM_FORMAT_MODIFIER_LIST_CREATE_INFO_EXT
            | Type::IMAGE_DRM_FORMAT_MODIFIER_EXPLICIT_CREATE_INFO_EXT
            | Type::BUFFER_DEVICE_ADDRESS_CREATE_INFO_EXT
            | Type::BUFFER_OPAQUE_CAPTURE_ADDRESS_CREATE_INFO
    )
}

impl Device {
    pub fn make_buffer(&mut self, decoded: &Decoded, facts: &Facts) -> Result<()> {
        self.prepare(decoded)?;
        // SAFETY: The info is decoded, and stays as valid as it was.
        unsafe {
            let info = decoded.info_mut(|args: &mut args::CreateBuffer| &mut args.create_info)?;
            let external = chain::find::<vk::ExternalMemoryBufferCreateInfo>(info.next).copied();
            chain::remove(&mut info.next, is_for_sharing);
            let gets_pages = self.patcher.addresses_are_host_pointers()
                && info.usage.contains(vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS);
            if external.is_some_and(|external| self.shares(external.handle_types)) && !gets_pages {
                let shared = vk::ExternalMemoryBufferCreateInfo::builder().handle_types(SHARED);
                chain::push(&mut info.next, shared.build(), decoded.arena);
            }
            info.flags -= vk::BufferCreateFlags::DEVICE_ADDRESS_CAPTURE_REPLAY;
            self.repeat_descriptors(info, facts, decoded.arena);
            let unpatched = *info;
            let mut address = facts
                .opaque_address
                .filter(|_| self.addresses.is_none() && self.memories.is_same_gpu);
            self.patcher.buffer(info, address, decoded.arena);
            if address.is_none() {
                self.invoke(decoded.call)?;
            } else if self.invoke(decoded.call).is_err() {
                // The address is taken. That shows when the program asks for it.
                (*info, address) = (unpatched, None);
                self.patcher.buffer(info, None, decoded.arena);
                self.invoke(decoded.call)?;
            }
            if facts.has_untold_address {
                let buffer = required(decoded.with_role(Role::Output).next())?.id;
                let is_given = address.is_some() && self.patcher.addresses == Addresses::CaptureReplay;
                let is_made_alike = is_given || self.patcher.addresses_are_host_pointers();
                match &mut self.addresses {
                    Some(addresses) => _ = addresses.untold.insert(buffer.cast()),
                    None => self.memories.expect_address(buffer.cast(), is_made_alike),
                }
            }
        }
        self.adopt(decoded, 0);
        Ok(())
    }

    pub fn make_image(&mut self, image: ImageId, decoded: &Decoded, facts: Facts) -> Result<()> {
        // SAFETY: The info is decoded, and stays as valid as it was.
        unsafe {
            let info = decoded.info_mut(|args: &mut args::CreateImage| &mut args.create_info)?;
            if chain::find::<vk::ImageSwapchainCreateInfoKHR>(info.next).is_some_and(|tie| !tie.swapchain.is_null()) {
                // It becomes another name for a swapchain's image when it is bound.
                self.handles.insert(image, vk::ObjectType::IMAGE, 0, 0);
                return Ok(());
            }
            self.fit_compressed_image(image, info)?;
            self.translation.note_format(info.format);
            self.prepare(decoded)?;
            let info = decoded.info_mut(|args: &mut args::CreateImage| &mut args.create_info)?;
            let external = chain::find::<vk::ExternalMemoryImageCreateInfo>(info.next).copied();
            chain::remove(&mut info.next, |s_type| {
                is_for_sharing(s_type) || s_type == Type::IMAGE_SWAPCHAIN_CREATE_INFO_KHR
            });
            if info.tiling == vk::ImageTiling::DRM_FORMAT_MODIFIER_EXT {
                info.tiling = vk::ImageTiling::OPTIMAL;
            } else if external.is_some_and(|external| self.shares(external.handle_types)) {
                let shared = vk::ExternalMemoryImageCreateInfo::builder().handle_types(SHARED);
                chain::push(&mut info.next, shared.build(), decoded.arena);
            }
            self.check_image(info)?;
            self.watch_format(info.format, info.tiling);
            self.patcher.image(info, decoded.arena);
            self.repeat_descriptors(info, &facts, decoded.arena);
            self.invoke(decoded.call)?;
            let mut made = MadeImage::new(info);
            made.linear_layouts = facts.linear_layouts;
            self.images.insert(image, made);
        }
        self.adopt(decoded, 0);
        Ok(())
    }

    /// Makes the decoded call that creates an object one that this device can take.
    pub fn prepare_creation(&mut self, decoded: &Decoded) -> Result<()> {
        let call = decoded.call;
        let arena = decoded.arena;
        let view = call
            .try_args::<args::CreateImageView>()
            .and_then(|args| args.get(|args| &args.create_info));
        let image_usage = view
            .and_then(|view| self.images.get(&id(view.image)))
            .map(|image| image.usage);
        self.prepare(decoded)?;
        self.check_limits(call)?;
        // SAFETY: Each info is decoded, and stays as valid as it was.
        unsafe {
            match call.command() {
                Command::CreateImageView => {
                    let info = decoded.info_mut(|args: &mut args::CreateImageView| &mut args.create_info)?;
                    self.patcher.image_view(info, image_usage.unwrap_or_default(), arena);
                    self.watch_format(info.format, vk::ImageTiling::OPTIMAL);
                }
                Command::CreateFramebuffer => {
                    let info = decoded.info_mut(|args: &mut args::CreateFramebuffer| &mut args.create_info)?;
                    self.patcher.framebuffer(info, arena);
                }

                Command::CreateShaderModule => {
                    self.check_shader(decoded.info(|args: &args::CreateShaderModule| &args.create_info)?)?;
                }
                Command::CreateAccelerationStructureKHR if self.addresses.is_some() => {
                    let info =
                        decoded.info_mut(|args: &mut args::CreateAccelerationStructureKHR| &mut args.create_info)?;
                    info.create_flags -= vk::AccelerationStructureCreateFlagsKHR::DEVICE_ADDRESS_CAPTURE_REPLAY;
                    info.device_address = 0;
                }
                Command::CreateIndirectCommandsLayoutEXT => self.prepare_commands_layout(decoded)?,
                Command::CreateIndirectExecutionSetEXT => keep_shader_info(decoded)?,
                Command::CreateSampler => {
                    self.fit_sampler(decoded.info_mut(|args: &mut args::CreateSampler| &mut args.create_info)?)
                }
                Command::CreateQueryPool => {
                    self.check_queries(&*decoded.info(|args: &args::CreateQueryPool| &args.create_info)?)?
                }
                Command::CreateShadersEXT => {
                    for info in array_mut(&mut call.args_mut::<args::CreateShadersEXT>().create_infos) {
                        if info.code_type != vk::ShaderCodeTypeEXT::SPIRV && !self.memories.is_same_gpu {
                            return Err(self.lacks("the driver that compiled this binary shader"));
                        }
                        if info.code_type == vk::ShaderCodeTypeEXT::SPIRV {
                            let words = Ref::new(&*info).bytes(|info| &info.code).as_chunks().0;
                            self.check_spirv(&words.iter().copied().map(u32::from_le_bytes).collect::<Vec<_>>())?;
                        }
                        // Linked shaders must be bound together, and an edit replaces one of them.
                        if self.is_for_session && info.code_type == vk::ShaderCodeTypeEXT::SPIRV {
                            info.flags -= vk::ShaderCreateFlagsEXT::LINK_STAGE;
                        }
                    }
                }
                Command::CreateGraphicsPipelines
                | Command::CreateComputePipelines
                | Command::CreateRayTracingPipelinesKHR => self.prepare_pipelines(decoded)?,
                _ => {}
            }
        }
        Ok(())
    }
}
