//! The device that VMA allocates from, real or simulated.

use std::cell::RefCell;
use std::ffi::{c_char, c_void};
use std::ptr::{null, null_mut};

use rustc_hash::FxHashMap;
use vkreel_device::{DeviceError, GpuChoice, InstanceOptions, ValidationLog, Vulkan};
use vulkanalia::prelude::v1_0::*;
use vulkanalia::{ResultExt, Version};
use vulkanalia_vma::vma::{self, VmaAllocator};

use super::ReplayOptions;
use super::ledger::Ledger;
use super::simulated::Simulated;
use crate::history::Gpu;

/// What decides the limits of an image.
type ImageKind = (
    vk::Format,
    vk::ImageType,
    vk::ImageTiling,
    vk::ImageUsageFlags,
    vk::ImageCreateFlags,
);

pub(super) enum Driver {
    Real(Box<RealDevice>),
    Simulated(Box<Simulated>),
}

pub(super) struct RealDevice {
    vulkan: Vulkan,
    physical: vk::PhysicalDevice,
    device: Device,
    version: Version,
    has_budget: bool,
    image_limits: RefCell<FxHashMap<ImageKind, Option<vk::ImageFormatProperties>>>,
}

pub(super) struct ReplayDevice {
    pub gpu: Gpu,
    pub driver: Driver,
    pub device: vk::Device,
    pub commands: vk::DeviceCommands,
    instance_commands: vk::InstanceCommands,
}

impl ReplayDevice {
    pub fn simulated(gpu: &Gpu) -> Self {
        let (simulated, (instance_commands, commands)) = (Simulated::new(gpu), Simulated::commands());
        Self {
            gpu: gpu.clone(),
            device: simulated.handle(),
            driver: Driver::Simulated(simulated),
            commands,
            instance_commands,
        }
    }

    pub fn open(recorded: &Gpu, options: &ReplayOptions, log: &ValidationLog) -> Result<Self, DeviceError> {
        let choice = options.gpu.as_deref().and_then(|text| text.parse().ok());
        let vulkan = Vulkan::open(&InstanceOptions {
            gpu: choice.unwrap_or(GpuChoice::Best),
            validation: options.validate.then(|| log.clone()),
            ..Default::default()
        })?;
        let physical = vulkan.choose_gpu(Some(&vk::PhysicalDeviceProperties {
            vendor_id: recorded.vendor_id,
            device_id: recorded.device_id,
            driver_version: recorded.driver_version,
            ..Default::default()
        }))?;
        let instance = &vulkan.instance;
        // SAFETY: The physical device is this instance's, and the infos outlive the calls.
        unsafe {
            let properties = instance.get_physical_device_properties(physical);
            let gpu = Gpu::new(&properties, &instance.get_physical_device_memory_properties(physical));
            let newest = Version::from(properties.api_version).min(instance.version());
            let version = Version::new(1, newest.min(Version::V1_1_0).minor, 0);
            let budget = vk::EXT_MEMORY_BUDGET_EXTENSION.name;
            let offered = instance.enumerate_device_extension_properties(physical, None)?;
            let has_budget =
                options.memory_budget && version.minor > 0 && offered.iter().any(|it| it.extension_name == budget);
            let extensions: Vec<_> = has_budget.then(|| budget.as_ptr()).into_iter().collect();
            let queues = [vk::DeviceQueueCreateInfo::builder().queue_priorities(&[1.0])];
            let features = vk::PhysicalDeviceFeatures {
                robust_buffer_access: vk::FALSE,
                ..instance.get_physical_device_features(physical)
            };
            let info = vk::DeviceCreateInfo::builder()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions)
                .enabled_features(&features);
            let device = instance.create_device(physical, &info, None)?;
            Ok(Self {
                gpu,
                device: device.handle(),
                commands: *device.commands(),
                instance_commands: *instance.commands(),
                driver: Driver::Real(Box::new(RealDevice {
                    vulkan,
                    physical,
                    device,
                    version,
                    has_budget,
                    image_limits: Default::default(),
                })),
            })
        }
    }

    /// # Safety
    /// The target and the ledger outlive the allocator, and the ledger is not borrowed during any call of VMA.
    pub unsafe fn create_allocator(
        &self,
        block_size: u64,
        ledger: &RefCell<Ledger>,
    ) -> Result<VmaAllocator, DeviceError> {
        let (instance, physical, version) = match &self.driver {
            Driver::Real(real) => (real.vulkan.instance.handle(), real.physical, real.version),
            Driver::Simulated(simulated) => (simulated.handle(), simulated.handle(), Version::V1_0_0),
        };
        let callbacks = vma::VmaDeviceMemoryCallbacks {
            pfnAllocate: Some(on_block::<true>),
            pfnFree: Some(on_block::<false>),
            pUserData: std::ptr::from_ref(ledger).cast_mut().cast(),
        };
        let info = vma::VmaAllocatorCreateInfo {
            flags: match &self.driver {
                Driver::Real(real) if real.has_budget => vma::VmaAllocatorCreateFlagBits::EXT_MEMORY_BUDGET_BIT as u32,
                _ => 0,
            },
            physicalDevice: physical,
            device: self.device,
            preferredLargeHeapBlockSize: block_size,
            pAllocationCallbacks: null(),
            pDeviceMemoryCallbacks: &callbacks,
            pHeapSizeLimit: null(),
            pVulkanFunctions: &self.functions(),
            instance,
            vulkanApiVersion: version.into(),
            pTypeExternalMemoryHandleTypes: null(),
        };
        let mut allocator = null_mut();
        // SAFETY: VMA copies the callbacks and the functions, and the caller keeps alive what they use.
        unsafe { vma::vmaCreateAllocator(&info, &mut allocator) }.result()?;
        Ok(allocator)
    }

    fn functions(&self) -> vma::VmaVulkanFunctions {
        extern "system" fn find_nothing<H>(_: H, _: *const c_char) -> vk::PFN_vkVoidFunction {
            None
        }
        let instance = &self.instance_commands;
        let device = &self.commands;
        vma::VmaVulkanFunctions {
            vkGetInstanceProcAddr: find_nothing,
            vkGetDeviceProcAddr: find_nothing,
            vkGetPhysicalDeviceProperties: instance.get_physical_device_properties,
            vkGetPhysicalDeviceMemoryProperties: instance.get_physical_device_memory_properties,
            vkGetPhysicalDeviceMemoryProperties2KHR: instance.get_physical_device_memory_properties2,
            vkAllocateMemory: device.allocate_memory,
            vkFreeMemory: device.free_memory,
            vkMapMemory: device.map_memory,
            vkUnmapMemory: device.unmap_memory,
            vkFlushMappedMemoryRanges: device.flush_mapped_memory_ranges,
            vkInvalidateMappedMemoryRanges: device.invalidate_mapped_memory_ranges,
            vkCmdCopyBuffer: device.cmd_copy_buffer,
            vkCreateBuffer: device.create_buffer,
            vkDestroyBuffer: device.destroy_buffer,
            vkBindBufferMemory: device.bind_buffer_memory,
            vkBindBufferMemory2KHR: device.bind_buffer_memory2,
            vkGetBufferMemoryRequirements: device.get_buffer_memory_requirements,
            vkGetBufferMemoryRequirements2KHR: device.get_buffer_memory_requirements2,
            vkGetDeviceBufferMemoryRequirements: device.get_device_buffer_memory_requirements,
            vkCreateImage: device.create_image,
            vkDestroyImage: device.destroy_image,
            vkBindImageMemory: device.bind_image_memory,
            vkBindImageMemory2KHR: device.bind_image_memory2,
            vkGetImageMemoryRequirements: device.get_image_memory_requirements,
            vkGetImageMemoryRequirements2KHR: device.get_image_memory_requirements2,
            vkGetDeviceImageMemoryRequirements: device.get_device_image_memory_requirements,
        }
    }
}

unsafe extern "C" fn on_block<const IS_NEW: bool>(
    _: VmaAllocator,
    kind: u32,
    memory: vk::DeviceMemory,
    size: u64,
    ledger: *mut c_void,
) {
    // SAFETY: This is the ledger that `create_allocator` was given.
    let mut ledger = unsafe { &*ledger.cast::<RefCell<Ledger>>() }.borrow_mut();
    if IS_NEW {
        ledger.add_block(kind, memory, size)
    } else {
        ledger.remove_block(kind, memory, size)
    }
}

impl RealDevice {
    /// Whether the driver can make this image. Asking it for one that it cannot make may crash it.
    pub fn supports(&self, info: &vk::ImageCreateInfo) -> bool {
        let kind = (info.format, info.image_type, info.tiling, info.usage, info.flags);
        let query = |&(format, image_type, tiling, usage, flags): &ImageKind| {
            let instance = &self.vulkan.instance;
            // SAFETY: The physical device is this instance's, and the caller passes only core values.
            unsafe {
                instance
                    .get_physical_device_image_format_properties(
                        self.physical,
                        format,
                        image_type,
                        tiling,
                        usage,
                        flags,
                    )
                    .ok()
            }
        };
        let Some(limits) = *self.image_limits.borrow_mut().entry(kind).or_insert_with_key(query) else {
            return false;
        };
        let vk::Extent3D { width, height, depth } = info.extent;
        let full_mips = u32::BITS - (width | height | depth).leading_zeros();
        (1..=limits.max_extent.width).contains(&width)
            && (1..=limits.max_extent.height).contains(&height)
            && (1..=limits.max_extent.depth).contains(&depth)
            && (1..=limits.max_mip_levels.min(full_mips)).contains(&info.mip_levels)
            && (1..=limits.max_array_layers).contains(&info.array_layers)
            && info.samples.bits().is_power_of_two()
            && limits.sample_counts.contains(info.samples)
    }
}

impl Drop for RealDevice {
    fn drop(&mut self) {
        // SAFETY: The player, which borrows the target, has destroyed all that it made, and no work was submitted.
        unsafe { self.device.destroy_device(None) }
    }
}
