//! Asks the Vulkan loader what is installed.

use vkreel_codec::DeviceFacts;
use vulkanalia::Version;
use vulkanalia::prelude::v1_1::*;

pub use crate::open::VALIDATION_LAYER;
use crate::open::entry;

/// The system's Vulkan loader. Its errors are texts for the user.
pub struct Loader {
    entry: &'static Entry,
    pub version: Version,
}

/// A GPU, with the extensions that its driver offers.
pub struct InstalledGpu {
    pub facts: DeviceFacts,
    pub extensions: Vec<String>,
}

impl Loader {
    /// Loads the library, which then stays loaded. It makes no instance.
    pub fn open() -> Result<Self, String> {
        let (entry, _) = entry()?;
        Ok(Self {
            version: entry.version().map_err(|error| error.to_string())?,
            entry,
        })
    }

    /// Those of an instance.
    pub fn extensions(&self) -> Vec<String> {
        // SAFETY: The call takes no pointer of ours.
        names(unsafe { self.entry.enumerate_instance_extension_properties(None) })
    }

    /// The version of Vulkan that a layer was written for; `None` if it is not installed.
    pub fn layer_version(&self, name: &str) -> Option<Version> {
        // SAFETY: The call takes no pointer of ours.
        let layers = unsafe { self.entry.enumerate_instance_layer_properties() }.ok()?;
        layers
            .iter()
            .find(|layer| layer.layer_name.to_string_lossy() == name)
            .map(|layer| layer.spec_version.into())
    }

    /// At least one GPU, in the loader's order.
    pub fn gpus(&self) -> Result<Vec<InstalledGpu>, String> {
        let application = vk::ApplicationInfo::builder().api_version(self.version.into());
        let info = vk::InstanceCreateInfo::builder().application_info(&application);
        // SAFETY: All that the create info points to outlives the call.
        let instance = unsafe { self.entry.create_instance(&info, None) }
            .map_err(|error| format!("no Vulkan driver works ({error:?})"))?;
        // SAFETY: The instance lives until its physical devices have been described, and has no children.
        let gpus: Vec<_> = unsafe {
            let devices = instance.enumerate_physical_devices().unwrap_or_default();
            let gpus = devices.into_iter().map(|device| describe(&instance, device)).collect();
            instance.destroy_instance(None);
            gpus
        };
        if gpus.is_empty() {
            Err("no Vulkan driver found a GPU".to_owned())
        } else {
            Ok(gpus)
        }
    }
}

/// # Safety
/// `device` is one of `instance`'s.
unsafe fn describe(instance: &Instance, device: vk::PhysicalDevice) -> InstalledGpu {
    let mut driver = vk::PhysicalDeviceDriverProperties::default();
    // SAFETY: The caller vouches for the device, and the driver's properties are asked only of one that has them.
    let (properties, extensions) = unsafe {
        let properties = instance.get_physical_device_properties(device);
        if properties.api_version >= vk::make_version(1, 2, 0) {
            let mut chain = vk::PhysicalDeviceProperties2::builder().push_next(&mut driver);
            instance.get_physical_device_properties2(device, &mut chain);
        }
        (properties, instance.enumerate_device_extension_properties(device, None))
    };
    let driver = format!("{} {}", driver.driver_name, driver.driver_info)
        .trim()
        .to_owned();
    InstalledGpu {
        facts: DeviceFacts {
            properties,
            driver,
            ..DeviceFacts::default()
        },
        extensions: names(extensions),
    }
}

fn names(extensions: vulkanalia::VkResult<Vec<vk::ExtensionProperties>>) -> Vec<String> {
    extensions
        .unwrap_or_default()
        .iter()
        .map(|extension| extension.extension_name.to_string())
        .collect()
}
