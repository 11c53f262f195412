//! What a program asks of the instance and the device.

use std::any::Any;
use std::ffi::c_void;
use std::fmt;

use super::vulkan::*;

/// The error of a program that cannot run on this driver.
#[derive(Debug)]
pub struct Unsupported(pub String);

impl fmt::Display for Unsupported {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "the driver lacks {}", self.0)
    }
}

impl std::error::Error for Unsupported {}

impl Unsupported {
    /// Fails, naming `what`, unless it is `available`.
    pub fn unless(available: bool, what: &str) -> Result<()> {
        if available {
            Ok(())
        } else {
            Err(Self(what.to_owned()).into())
        }
    }
}

/// The features of each core version.
#[derive(Default)]
pub struct CoreFeatures {
    pub v1_0: vk::PhysicalDeviceFeatures,
    pub v1_1: vk::PhysicalDeviceVulkan11Features,
    pub v1_2: vk::PhysicalDeviceVulkan12Features,
    pub v1_3: vk::PhysicalDeviceVulkan13Features,
}

/// Extensions, features and queues, beyond the dynamic rendering, second synchronisation API and timeline semaphores
/// that every [`super::Gpu`] has.
#[derive(Default)]
pub struct Needs {
    pub(super) instance_extensions: Vec<vk::ExtensionName>,
    pub(super) extensions: Vec<vk::ExtensionName>,
    pub(super) core: CoreFeatures,
    pub(super) every_queue_family: bool,
    pub(super) compute_only: bool,
    /// Owns the structures of `feature_chain`.
    features: Vec<Box<dyn Any>>,
    pub(super) feature_chain: *mut c_void,
}

impl Needs {
    /// Asks for an extension of the instance.
    pub fn instance_extension(mut self, extension: vk::Extension) -> Self {
        self.instance_extensions.push(extension.name);
        self
    }

    /// Asks for an extension of the device, without any of its features.
    pub fn extension(mut self, extension: vk::Extension) -> Self {
        self.extensions.push(extension.name);
        self
    }

    /// Switches on core features: `.core(|core| core.v1_2.buffer_device_address = vk::TRUE)`.
    pub fn core(mut self, enable: impl FnOnce(&mut CoreFeatures)) -> Self {
        enable(&mut self.core);
        self
    }

    /// Adds the feature structure of an extension.
    pub fn features<T: vk::ExtendsDeviceCreateInfo + 'static>(mut self, features: impl vk::Cast<Target = T>) -> Self {
        self.features.push(Box::new(features.into()));
        if let Some(features) = self.features.last_mut() {
            let head = std::ptr::from_mut(features.as_mut()).cast::<vk::BaseOutStructure>();
            // SAFETY: whatever extends a create info starts with a type and a link, and the box keeps its address.
            unsafe { (*head).next = self.feature_chain.cast() };
            self.feature_chain = head.cast();
        }
        self
    }

    /// Asks for the feature `bufferDeviceAddress`.
    pub fn device_addresses(self) -> Self {
        self.core(|core| core.v1_2.buffer_device_address = vk::TRUE)
    }

    /// Creates up to two queues of every family, in place of one graphics queue.
    pub fn every_queue_family(mut self) -> Self {
        self.every_queue_family = true;
        self
    }

    /// Uses a queue that can compute but not draw.
    pub fn compute_only(mut self) -> Self {
        self.compute_only = true;
        self
    }
}
