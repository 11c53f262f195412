//! The changes that vkreel makes to create infos, alike at capture and at replay, so that both see the same memory
//! requirements. They let it copy any resource in and out, import host memory, and get device addresses back.
//!
//! Each function takes the caller's own copy of a create info and gives it a changed copy of its chain, in `arena`.
//! Each is safe to call on a create info that is valid for the device, for as long as the original chain lives.

use std::ffi::{CStr, c_char};

use vkreel_codec::{Arena, chain};
use vkreel_platform::memory::HostBlock;
use vkreel_schema::{Dispatch, Function, Level, args};
use vulkanalia::vk::{self, BufferUsageFlags as BufferUsage, DeviceV1_0, HasBuilder, ImageUsageFlags as ImageUsage};

use crate::descriptor_data::features;
use crate::{DescriptorData, Gpu};

const HOST_ALLOCATION: vk::ExternalMemoryHandleTypeFlags = vk::ExternalMemoryHandleTypeFlags::HOST_ALLOCATION_EXT;
const HOST_IMPORT_EXTENSIONS: [&CStr; 2] = [c"VK_KHR_external_memory", c"VK_EXT_external_memory_host"];
const COPY: ImageUsage = ImageUsage::TRANSFER_SRC.union(ImageUsage::TRANSFER_DST);
const ATTACHMENT: ImageUsage = ImageUsage::COLOR_ATTACHMENT
    .union(ImageUsage::DEPTH_STENCIL_ATTACHMENT)
    .union(ImageUsage::INPUT_ATTACHMENT);

/// How a device's buffer addresses can be had again in another process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addresses {
    /// The device was made without the feature.
    Unused,
    /// Through the driver's capture-replay feature.
    CaptureReplay,
    /// They are host pointers, so memory is imported from a [`HostBlock`] at a repeatable address.
    HostPointers,
    /// They cannot.
    Unrepeatable,
}

/// Asks for Vulkan 1.1, which the other patches need.
///
/// # Safety
/// See the module.
pub unsafe fn patch_instance(info: &mut vk::InstanceCreateInfo, arena: &Arena) {
    // SAFETY: The pointer is null or valid.
    let application = arena.value(unsafe { info.application_info.as_ref() }.copied().unwrap_or_default());
    application.api_version = application.api_version.max(vk::make_version(1, 1, 0));
    info.application_info = application;
}

/// The usage of an image, a view or an imageless framebuffer's attachment. It depends on nothing else, so that they
/// still match each other.
pub fn patched_usage(usage: ImageUsage) -> ImageUsage {
    let readable = if usage.intersects(ATTACHMENT) {
        ImageUsage::SAMPLED
    } else {
        ImageUsage::empty()
    };
    (usage | COPY | readable) - ImageUsage::TRANSIENT_ATTACHMENT
}

/// The patches for one device.
pub struct Patcher {
    instance: Dispatch,
    physical_device: vk::PhysicalDevice,
    pub is_cpu: bool,
    pub addresses: Addresses,
    /// Allocations may import host memory.
    pub imports_host_memory: bool,
    /// Buffers and images are made with the handle type that binding them to such memory calls for.
    declares_host_memory: bool,
    /// With it, every allocation needs a capture-replay address.
    pub descriptor_data: Option<DescriptorData>,
}

impl Patcher {
    /// Patches a device's create info. `find` is `vkGetInstanceProcAddr`. Host memory is imported where the device
    /// allows it, if `wants_host_memory` or if device addresses need it.
    ///
    /// # Safety
    /// See the module.
    pub unsafe fn for_device(
        find: impl FnMut(&CStr) -> Option<Function>,
        physical_device: vk::PhysicalDevice,
        info: &mut vk::DeviceCreateInfo,
        wants_host_memory: bool,
        arena: &Arena,
    ) -> Self {
        let instance = Dispatch::load(&[Level::Instance], find);
        let mut properties = vk::PhysicalDeviceProperties::default();
        // SAFETY: The queries write into locals, and only the copy of the chain is changed.
        unsafe {
            instance.call(args::GetPhysicalDeviceProperties {
                physical_device,
                properties: &raw mut properties,
            });
            let is_cpu = properties.device_type == vk::PhysicalDeviceType::CPU;
            let extensions = device_extensions(&instance, physical_device);
            let offers = |name: &CStr| extensions.iter().any(|one| one.extension_name.as_cstr() == name);
            let can_import = HOST_IMPORT_EXTENSIONS.into_iter().all(offers);

            info.next = chain::copy(info.next, arena);
            let in_core = chain::find_mut::<vk::PhysicalDeviceVulkan12Features>(info.next)
                .map(|it| (it.buffer_device_address, &mut it.buffer_device_address_capture_replay));
            let alone = chain::find_mut::<vk::PhysicalDeviceBufferDeviceAddressFeatures>(info.next)
                .map(|it| (it.buffer_device_address, &mut it.buffer_device_address_capture_replay));
            let mut addresses = Addresses::Unused;
            if let Some((_, capture_replay)) = in_core.into_iter().chain(alone).find(|(is_on, _)| *is_on != vk::FALSE) {
                let offered: vk::PhysicalDeviceBufferDeviceAddressFeatures = features(&instance, physical_device);
                *capture_replay = offered.buffer_device_address_capture_replay;
                addresses = match (*capture_replay != vk::FALSE, is_cpu && can_import) {
                    (true, _) => Addresses::CaptureReplay,
                    (false, true) => Addresses::HostPointers,
                    (false, false) => Addresses::Unrepeatable,
                };
            }
            let descriptor_data = (addresses == Addresses::CaptureReplay)
                .then(|| DescriptorData::enable(&instance, physical_device, info))
                .flatten();
            let wants_host_memory = wants_host_memory && descriptor_data.is_none();
            let imports_host_memory = can_import && (wants_host_memory || addresses == Addresses::HostPointers);
            if imports_host_memory {
                enable_extensions(info, &HOST_IMPORT_EXTENSIONS, arena);
            }
            Self {
                instance,
                physical_device,
                is_cpu,
                addresses,
                imports_host_memory,
                declares_host_memory: imports_host_memory,
                descriptor_data,
            }
        }
    }

    /// Leaves the handle type out if it would cost buffers a memory type, which the program may depend on. Host memory
    /// is then imported only if the driver is known to bind it all the same, and `is_strict` is not set.
    pub fn keep_memory_types(&mut self, gpu: &Gpu, vendor: u32, is_strict: bool) {
        const NVIDIA: u32 = 0x10de;
        let memory_types = |next| {
            let info = vk::BufferCreateInfo {
                next,
                size: 1,
                usage: BufferUsage::UNIFORM_BUFFER,
                ..Default::default()
            };
            // SAFETY: The info is complete, and nothing uses the buffer.
            unsafe {
                let buffer = gpu.create_buffer(&info, None).ok()?;
                let types = gpu.get_buffer_memory_requirements(buffer).memory_type_bits;
                gpu.destroy_buffer(buffer, None);
                Some(types)
            }
        };
        let external = *vk::ExternalMemoryBufferCreateInfo::builder().handle_types(HOST_ALLOCATION);
        if self.declares_host_memory
            && self.addresses != Addresses::HostPointers
            && memory_types((&raw const external).cast()) != memory_types(std::ptr::null())
        {
            (self.declares_host_memory, self.imports_host_memory) = (false, vendor == NVIDIA && !is_strict);
        }
    }

    /// `opaque_address` is the recorded one, at replay.
    ///
    /// # Safety
    /// See the module.
    pub unsafe fn buffer(&self, info: &mut vk::BufferCreateInfo, opaque_address: Option<u64>, arena: &Arena) {
        // SAFETY: Only the copy of the chain is changed.
        unsafe {
            info.next = chain::copy(info.next, arena);
            info.usage |= BufferUsage::TRANSFER_SRC | BufferUsage::TRANSFER_DST;
            let mut has_address = info.usage.contains(BufferUsage::SHADER_DEVICE_ADDRESS);
            if let Some(wider) = chain::find_mut::<vk::BufferUsageFlags2CreateInfo>(info.next) {
                wider.usage |= vk::BufferUsageFlags2::TRANSFER_SRC | vk::BufferUsageFlags2::TRANSFER_DST;
                has_address = wider.usage.contains(vk::BufferUsageFlags2::SHADER_DEVICE_ADDRESS);
            }
            if has_address && self.addresses == Addresses::CaptureReplay {
                info.flags |= vk::BufferCreateFlags::DEVICE_ADDRESS_CAPTURE_REPLAY;
                if let Some(recorded) = opaque_address {
                    chain::remove(&mut info.next, |s_type| {
                        s_type == vk::StructureType::BUFFER_OPAQUE_CAPTURE_ADDRESS_CREATE_INFO
                    });
                    let address = *vk::BufferOpaqueCaptureAddressCreateInfo::builder().opaque_capture_address(recorded);
                    chain::push(&mut info.next, address, arena);
                }
            }
            let is_external = chain::find::<vk::ExternalMemoryBufferCreateInfo>(info.next).is_some();
            if self.declares_host_memory && info.flags.is_empty() && !is_external {
                let external = *vk::ExternalMemoryBufferCreateInfo::builder().handle_types(HOST_ALLOCATION);
                chain::push(&mut info.next, external, arena);
            }
        }
    }

    /// Leaves the usage alone where the format does not allow more.
    ///
    /// # Safety
    /// See the module.
    pub unsafe fn image(&self, info: &mut vk::ImageCreateInfo, arena: &Arena) {
        // SAFETY: Only the copy of the chain is changed.
        unsafe {
            info.next = chain::copy(info.next, arena);
            // An image of a swapchain is bound to the memory of that swapchain alone.
            let is_tied = chain::find::<vk::ImageSwapchainCreateInfoKHR>(info.next).is_some();
            if info.tiling == vk::ImageTiling::DRM_FORMAT_MODIFIER_EXT {
                return;
            }
            let wanted = patched_usage(info.usage);
            let choices = [wanted, wanted - (ImageUsage::SAMPLED - info.usage)];
            if let Some(usage) = choices
                .into_iter()
                .find(|usage| self.supports_image(info, *usage, false))
            {
                info.usage = usage;
                if let Some(stencil) = chain::find_mut::<vk::ImageStencilUsageCreateInfo>(info.next) {
                    stencil.stencil_usage = patched_usage(stencil.stencil_usage) & (usage | stencil.stencil_usage);
                    stencil.stencil_usage -= ImageUsage::TRANSIENT_ATTACHMENT;
                }
            }
            // A GPU keeps tiled images in memory of its own, which is never imported.
            let may_be_in_host_memory = self.is_cpu || info.tiling == vk::ImageTiling::LINEAR;
            if self.declares_host_memory
                && may_be_in_host_memory
                && !is_tied
                && info.initial_layout == vk::ImageLayout::UNDEFINED
                && !info.flags.contains(vk::ImageCreateFlags::SPARSE_BINDING)
                && chain::find::<vk::ExternalMemoryImageCreateInfo>(info.next).is_none()
                && self.supports_image(info, info.usage, true)
            {
                let external = *vk::ExternalMemoryImageCreateInfo::builder().handle_types(HOST_ALLOCATION);
                chain::push(&mut info.next, external, arena);
            }
        }
    }

    fn supports_image(&self, info: &vk::ImageCreateInfo, usage: ImageUsage, in_host_memory: bool) -> bool {
        let external = *vk::PhysicalDeviceExternalImageFormatInfo::builder().handle_type(HOST_ALLOCATION);
        let mut question = vk::PhysicalDeviceImageFormatInfo2 {
            format: info.format,
            type_: info.image_type,
            tiling: info.tiling,
            usage,
            flags: info.flags,
            ..Default::default()
        };
        let mut sharing = vk::ExternalImageFormatProperties::default();
        let mut answer = vk::ImageFormatProperties2::default();
        // Drivers crash on this answer without its question, and on the question without room for the answer.
        if in_host_memory {
            question.next = (&raw const external).cast();
            answer.next = (&raw mut sharing).cast();
        }
        // SAFETY: The query reads and writes locals.
        let result = unsafe {
            self.instance.call(args::GetPhysicalDeviceImageFormatProperties2 {
                physical_device: self.physical_device,
                image_format_info: &raw const question,
                image_format_properties: &raw mut answer,
            })
        };
        let limits = answer.image_format_properties;
        result == Some(vk::Result::SUCCESS)
            && limits.sample_counts.contains(info.samples)
            && limits.max_mip_levels >= info.mip_levels
            && limits.max_array_layers >= info.array_layers
    }

    /// `image_usage` is that of the view's image, once patched.
    ///
    /// # Safety
    /// See the module.
    pub unsafe fn image_view(&self, info: &mut vk::ImageViewCreateInfo, image_usage: ImageUsage, arena: &Arena) {
        // SAFETY: Only the copy of the chain is changed.
        unsafe {
            info.next = chain::copy(info.next, arena);
            if let Some(view) = chain::find_mut::<vk::ImageViewUsageCreateInfo>(info.next) {
                view.usage = patched_usage(view.usage) & image_usage;
            }
        }
    }

    /// # Safety
    /// See the module.
    pub unsafe fn framebuffer(&self, info: &mut vk::FramebufferCreateInfo, arena: &Arena) {
        // SAFETY: Only copies of the chain and of the attachments are changed.
        unsafe {
            info.next = chain::copy(info.next, arena);
            let imageless = chain::find_mut::<vk::FramebufferAttachmentsCreateInfo>(info.next);
            if let Some(imageless) = imageless.filter(|imageless| imageless.attachment_image_info_count > 0) {
                let count = imageless.attachment_image_info_count as usize;
                let attachments = arena.slice(std::slice::from_raw_parts(imageless.attachment_image_infos, count));
                attachments
                    .iter_mut()
                    .for_each(|attachment| attachment.usage = patched_usage(attachment.usage));
                imageless.attachment_image_infos = attachments.as_ptr();
            }
        }
    }

    /// Whether device addresses are the host's, so that a replay gives memory that has them imported pages.
    pub fn addresses_are_host_pointers(&self) -> bool {
        self.addresses == Addresses::HostPointers
    }

    /// Whether the allocation has to come from a [`HostBlock`] at a repeatable address.
    ///
    /// # Safety
    /// See the module.
    pub unsafe fn needs_repeatable_address(&self, info: &vk::MemoryAllocateInfo) -> bool {
        // SAFETY: The chain is valid.
        self.addresses == Addresses::HostPointers && unsafe { has_device_address(info) }
    }

    /// Returns whether the allocation gets a capture-replay address. `opaque_address` is the recorded one, at replay.
    /// With a `block`, the allocation imports it and is no longer dedicated.
    ///
    /// # Safety
    /// See the module.
    pub unsafe fn allocation(
        &self,
        info: &mut vk::MemoryAllocateInfo,
        opaque_address: Option<u64>,
        block: Option<&HostBlock>,
        arena: &Arena,
    ) -> bool {
        use vk::StructureType as Type;
        // SAFETY: Only the copy of the chain is changed.
        unsafe {
            info.next = chain::copy(info.next, arena);
            if let Some(block) = block {
                chain::remove(&mut info.next, |s_type| {
                    matches!(
                        s_type,
                        Type::MEMORY_DEDICATED_ALLOCATE_INFO | Type::IMPORT_MEMORY_HOST_POINTER_INFO_EXT
                    )
                });
                chain::push(&mut info.next, block.import_info(), arena);
                info.allocation_size = block.size() as u64;
            }
            let is_imported = chain::find::<vk::ImportMemoryHostPointerInfoEXT>(info.next).is_some();
            if self.descriptor_data.is_some() {
                if chain::find::<vk::MemoryAllocateFlagsInfo>(info.next).is_none() {
                    chain::push(&mut info.next, vk::MemoryAllocateFlagsInfo::default(), arena);
                }
                if let Some(flags) = chain::find_mut::<vk::MemoryAllocateFlagsInfo>(info.next) {
                    flags.flags |= vk::MemoryAllocateFlags::DEVICE_ADDRESS;
                }
            }
            if self.addresses != Addresses::CaptureReplay || is_imported || !has_device_address(info) {
                return false;
            }
            if let Some(flags) = chain::find_mut::<vk::MemoryAllocateFlagsInfo>(info.next) {
                flags.flags |= vk::MemoryAllocateFlags::DEVICE_ADDRESS_CAPTURE_REPLAY;
            }
            if let Some(recorded) = opaque_address {
                chain::remove(&mut info.next, |s_type| {
                    s_type == Type::MEMORY_OPAQUE_CAPTURE_ADDRESS_ALLOCATE_INFO
                });
                let address = *vk::MemoryOpaqueCaptureAddressAllocateInfo::builder().opaque_capture_address(recorded);
                chain::push(&mut info.next, address, arena);
            }
            true
        }
    }
}

/// # Safety
/// See the module.
pub unsafe fn has_device_address(info: &vk::MemoryAllocateInfo) -> bool {
    // SAFETY: The chain is valid.
    let flags = unsafe { chain::find::<vk::MemoryAllocateFlagsInfo>(info.next) };
    flags.is_some_and(|flags| flags.flags.contains(vk::MemoryAllocateFlags::DEVICE_ADDRESS))
}

/// The extensions that the driver offers.
///
/// # Safety
/// The physical device belongs to the instance of this table.
pub unsafe fn device_extensions(
    instance: &Dispatch,
    physical_device: vk::PhysicalDevice,
) -> Vec<vk::ExtensionProperties> {
    let mut count = 0;
    let layer_name = std::ptr::null();
    let mut query = args::EnumerateDeviceExtensionProperties {
        physical_device,
        layer_name,
        property_count: &raw mut count,
        properties: std::ptr::null_mut(),
    };
    // SAFETY: The second call has room for the count that the first gave.
    unsafe {
        instance.call(query);
        let mut extensions = vec![vk::ExtensionProperties::default(); *query.property_count as usize];
        query.properties = extensions.as_mut_ptr();
        instance.call(query);
        extensions.truncate(*query.property_count as usize);
        extensions
    }
}

/// Adds those of `names` that are not enabled yet.
///
/// # Safety
/// See the module.
pub unsafe fn enable_extensions(info: &mut vk::DeviceCreateInfo, names: &[&'static CStr], arena: &Arena) {
    // SAFETY: The info lists this many names.
    let mut enabled: Vec<*const c_char> = (0..info.enabled_extension_count as usize)
        .map(|index| unsafe { *info.enabled_extension_names.add(index) })
        .collect();
    for name in names {
        // SAFETY: Each is NUL-terminated text.
        if !enabled.iter().any(|other| unsafe { CStr::from_ptr(*other) } == *name) {
            enabled.push(name.as_ptr());
        }
    }
    info.enabled_extension_count = enabled.len() as u32;
    info.enabled_extension_names = arena.slice(&enabled).as_ptr();
}
