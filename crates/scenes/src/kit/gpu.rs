//! An instance, a device and its queues.

use std::ffi::{CString, c_char};
use std::ops::Deref;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::anyhow;
use vulkanalia::loader::{LIBRARY, LibloadingLoader};
use vulkanalia::vk::ExtDebugUtilsExtensionInstanceCommands;

use super::objects::{Object, OwnedObjects};
use super::vulkan::*;
use super::{Needs, Unsupported};

const API_VERSION: u32 = vk::make_version(1, 3, 0);

/// A queue, with what its family can do.
#[derive(Clone, Copy)]
pub struct Queue {
    pub handle: vk::Queue,
    pub family: u32,
    pub flags: vk::QueueFlags,
}

/// A Vulkan 1.3 device. Dropping it destroys everything that the kit made on it.
pub struct Gpu {
    pub instance: Instance,
    pub physical: vk::PhysicalDevice,
    pub device: Device,
    pub limits: vk::PhysicalDeviceLimits,
    /// The queue that the kit submits to, which is the first of `queues`.
    pub queue: Queue,
    pub queues: Vec<Queue>,
    /// The command pool that the kit records from.
    pub pool: vk::CommandPool,
    owned: Mutex<OwnedObjects>,
    /// Keeps the loader in memory.
    _entry: Entry,
}

impl Deref for Gpu {
    type Target = Device;

    fn deref(&self) -> &Device {
        &self.device
    }
}

impl Gpu {
    /// As [`Gpu::with`], with no further needs.
    pub fn new() -> Result<Self> {
        Self::with(Needs::default())
    }

    /// Opens the best device, or fails with [`Unsupported`] where it cannot meet the needs.
    pub fn with(needs: Needs) -> Result<Self> {
        // SAFETY: this is the system's Vulkan loader.
        let loader = unsafe { LibloadingLoader::new(LIBRARY) }.context("cannot load the Vulkan loader")?;
        // SAFETY: as above.
        let entry = unsafe { Entry::new(loader) }.map_err(|error| anyhow!("{error}"))?;
        let instance = create_instance(&entry, &needs)?;
        let (device, queues) = create_device(&instance, needs).inspect_err(|_| {
            // SAFETY: nothing was made from the instance.
            unsafe { instance.destroy_instance(None) }
        })?;
        let physical = device.physical_device();
        let mut gpu = Self {
            // SAFETY: the physical device is this instance's.
            limits: unsafe { instance.get_physical_device_properties(physical) }.limits,
            instance,
            physical,
            device,
            queue: queues[0],
            queues,
            pool: vk::CommandPool::null(),
            owned: Mutex::default(),
            _entry: entry,
        };
        gpu.pool = gpu.command_pool(gpu.queue.family)?;
        Ok(gpu)
    }

    /// Has the object destroyed when the device is.
    pub fn own<T: Object>(&self, object: T) -> T {
        self.owned().add(object);
        object
    }

    /// Leaves an object alive when the device is destroyed.
    pub fn disown<T: Object>(&self, object: T) {
        self.owned().remove(object);
    }

    /// Destroys an object now, whether or not it is owned.
    pub fn destroy<T: Object>(&self, object: T) {
        self.disown(object);
        // SAFETY: the program is done with the object, and the list no longer holds it.
        unsafe { T::destroy(self, object.as_raw()) }
    }

    fn owned(&self) -> MutexGuard<'_, OwnedObjects> {
        self.owned.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives an object its debug name. An empty name leaves it unnamed.
    pub fn name<T: Handle<Repr = u64>>(&self, object: T, name: &str) -> Result<T> {
        if !name.is_empty() {
            let name = CString::new(name)?;
            let info = vk::DebugUtilsObjectNameInfoEXT::builder()
                .object_type(T::TYPE)
                .object_handle(object.as_raw())
                .object_name(name.as_bytes_with_nul());
            // SAFETY: the type is that of the handle, and the name outlives the call.
            unsafe { self.instance.set_debug_utils_object_name_ext(self.handle(), &info) }?;
        }
        Ok(object)
    }

    /// The first of the formats whose optimally tiled images have the features.
    pub fn supported_format(&self, formats: &[Format], features: vk::FormatFeatureFlags) -> Result<Format> {
        let supported = formats.iter().copied().find(|&format| {
            // SAFETY: the physical device is this instance's.
            let properties = unsafe {
                self.instance
                    .get_physical_device_format_properties(self.physical, format)
            };
            properties.optimal_tiling_features.contains(features)
        });
        Ok(supported.ok_or_else(|| Unsupported(format!("{features:?} for {formats:?}")))?)
    }

    /// The limits of an extension, such as `vk::PhysicalDeviceExternalMemoryHostPropertiesEXT`.
    pub fn properties<T: vk::ExtendsPhysicalDeviceProperties2 + vk::Cast<Target = T> + Default>(&self) -> T {
        let mut extension = T::default();
        let mut properties = vk::PhysicalDeviceProperties2::builder().push_next(&mut extension);
        // SAFETY: the chain holds one structure, which may extend this one.
        unsafe {
            self.instance
                .get_physical_device_properties2(self.physical, &mut properties)
        };
        extension
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // SAFETY: the device is idle or lost after the wait, and its objects go before it does.
        unsafe {
            let _ = self.device_wait_idle();
            self.owned().destroy_all(self);
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}

fn extension_pointers(wanted: &[vk::ExtensionName], offered: &[vk::ExtensionProperties]) -> Result<Vec<*const c_char>> {
    for name in wanted {
        Unsupported::unless(
            offered.iter().any(|offer| offer.extension_name == *name),
            &name.to_string_lossy(),
        )?;
    }
    Ok(wanted.iter().map(|name| name.as_ptr()).collect())
}

fn create_instance(entry: &Entry, needs: &Needs) -> Result<Instance> {
    let wanted = [
        &[vk::EXT_DEBUG_UTILS_EXTENSION.name],
        needs.instance_extensions.as_slice(),
    ]
    .concat();
    let application = vk::ApplicationInfo::builder()
        .application_name(b"vkreel scenes\0")
        .api_version(API_VERSION);
    // SAFETY: all that the create info points to outlives the call.
    unsafe {
        let extensions = extension_pointers(&wanted, &entry.enumerate_instance_extension_properties(None)?)?;
        let info = vk::InstanceCreateInfo::builder()
            .application_info(&application)
            .enabled_extension_names(&extensions);
        entry
            .create_instance(&info, None)
            .context("cannot create a Vulkan instance")
    }
}

fn choose_physical_device(instance: &Instance) -> Result<vk::PhysicalDevice> {
    // SAFETY: the instance is live.
    let devices = unsafe { instance.enumerate_physical_devices() }?.into_iter();
    let best = devices
        // SAFETY: the physical device is this instance's.
        .map(|device| (device, unsafe { instance.get_physical_device_properties(device) }))
        .filter(|(_, properties)| properties.api_version >= API_VERSION)
        .min_by_key(|(_, properties)| match properties.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => 0,
            vk::PhysicalDeviceType::INTEGRATED_GPU => 1,
            _ => 2,
        });
    Ok(best.ok_or_else(|| Unsupported("Vulkan 1.3".to_owned()))?.0)
}

/// The family and index of each queue to create, the main one first.
fn choose_queues(families: &[vk::QueueFamilyProperties], needs: &Needs) -> Result<Vec<(u32, u32)>> {
    let work = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
    let wanted = if needs.compute_only {
        vk::QueueFlags::COMPUTE
    } else {
        work
    };
    let main = families.iter().position(|family| family.queue_flags & work == wanted);
    let main = main.ok_or_else(|| Unsupported(format!("a queue family for just {wanted:?}")))? as u32;
    let mut queues = vec![(main, 0)];
    if needs.every_queue_family {
        for (family, properties) in (0..).zip(families) {
            let indices = u32::from(family == main)..properties.queue_count.min(2);
            queues.extend(indices.map(|index| (family, index)));
        }
    }
    Ok(queues)
}

fn create_device(instance: &Instance, mut needs: Needs) -> Result<(Device, Vec<Queue>)> {
    let physical = choose_physical_device(instance)?;
    // SAFETY: the physical device is this instance's.
    let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
    // SAFETY: as above.
    let offered = unsafe { instance.enumerate_device_extension_properties(physical, None) }?;
    let extensions = extension_pointers(&needs.extensions, &offered)?;
    let queues = choose_queues(&families, &needs)?;
    let priorities = [1.0; 2];
    let queue_infos: Vec<_> = queues
        .iter()
        .filter(|(_, index)| *index == 0)
        .map(|&(family, _)| {
            let count = queues.iter().filter(|queue| queue.0 == family).count();
            vk::DeviceQueueCreateInfo::builder()
                .queue_family_index(family)
                .queue_priorities(&priorities[..count])
        })
        .collect();

    let core = &mut needs.core;
    core.v1_2.timeline_semaphore = vk::TRUE;
    core.v1_3.dynamic_rendering = vk::TRUE;
    core.v1_3.synchronization2 = vk::TRUE;
    core.v1_3.next = needs.feature_chain;
    let info = vk::DeviceCreateInfo::builder()
        .queue_create_infos(&queue_infos)
        .enabled_extension_names(&extensions)
        .enabled_features(&core.v1_0)
        .push_next(&mut core.v1_3)
        .push_next(&mut core.v1_2)
        .push_next(&mut core.v1_1);
    // SAFETY: all that the create info points to outlives the call.
    let device = match unsafe { instance.create_device(physical, &info, None) } {
        Err(vk::ErrorCode::FEATURE_NOT_PRESENT) => bail!(Unsupported("a feature that the program needs".to_owned())),
        result => result.context("cannot create a Vulkan device")?,
    };
    let queues = queues.into_iter().map(|(family, index)| Queue {
        // SAFETY: the device was created with this queue.
        handle: unsafe { device.get_device_queue(family, index) },
        family,
        flags: families[family as usize].queue_flags,
    });
    let queues = queues.collect();
    Ok((device, queues))
}
