//! Loads Vulkan and picks a GPU.

use std::convert::Infallible;
use std::ffi::{CString, OsString};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Mutex, OnceLock};

use vkreel_platform::lock;
use vkreel_schema::{Dispatch, Level};
use vulkanalia::Version;
use vulkanalia::loader::{LIBRARY, LibloadingLoader, Loader};
use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::ExtDebugUtilsExtensionInstanceCommands;

use crate::{DeviceError, ValidationLog};

/// The name of the Khronos validation layer.
pub const VALIDATION_LAYER: &str = "VK_LAYER_KHRONOS_validation";
/// What older and newer loaders call the list of driver manifests.
const DRIVER_VARIABLES: [&str; 2] = ["VK_ICD_FILENAMES", "VK_DRIVER_FILES"];

/// What `--gpu` says. It parses from a number, a path that ends in `.json`, or part of a name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum GpuChoice {
    /// The one most like the GPU that is asked for, or else the fastest kind.
    #[default]
    Best,
    Index(usize),
    Name(String),
    Manifest(PathBuf),
}

impl GpuChoice {
    /// What the text says, or the best without one.
    pub fn from_option(text: Option<&str>) -> Self {
        text.and_then(|text| text.parse().ok()).unwrap_or_default()
    }
}

impl FromStr for GpuChoice {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(match text.parse() {
            Ok(index) => Self::Index(index),
            Err(_) if text.ends_with(".json") => Self::Manifest(text.into()),
            Err(_) => Self::Name(text.to_owned()),
        })
    }
}

/// What [`Vulkan::open`] makes an instance with.
#[derive(Clone, Default)]
pub struct InstanceOptions {
    pub gpu: GpuChoice,
    /// With a log, the validation layer is on.
    pub validation: Option<ValidationLog>,
    /// Those that the loader lacks are left out.
    pub extensions: Vec<String>,
    /// The names and versions of the application and its engine, by which drivers choose workarounds.
    pub identity: [(String, u32); 2],
}

/// An instance that allows every version of Vulkan that a GPU has. Its devices must be destroyed before it is dropped.
pub struct Vulkan {
    pub instance: Instance,
    /// The functions of the instance and of its physical devices.
    pub dispatch: Dispatch,
    choice: GpuChoice,
    messenger: Option<(vk::DebugUtilsMessengerEXT, ValidationLog)>,
}

type Loaded = (Entry, vk::PFN_vkGetInstanceProcAddr);

/// The loader stays loaded: drivers start threads that do not survive being unloaded.
pub(crate) fn entry() -> Result<&'static Loaded, String> {
    static ENTRY: OnceLock<Result<Loaded, String>> = OnceLock::new();
    // SAFETY: The library is the system's Vulkan loader.
    let entry = ENTRY.get_or_init(|| unsafe {
        let loader = LibloadingLoader::new(LIBRARY).map_err(|error| error.to_string())?;
        let find = loader
            .load(b"vkGetInstanceProcAddr")
            .map_err(|error| error.to_string())?;
        let find = std::mem::transmute::<extern "system" fn(), vk::PFN_vkGetInstanceProcAddr>(find);
        Ok((Entry::new(loader).map_err(|error| error.to_string())?, find))
    });
    entry.as_ref().map_err(String::clone)
}

impl Vulkan {
    /// Loads Vulkan and makes the instance. If the options choose a manifest, it has only that driver.
    pub fn open(options: &InstanceOptions) -> Result<Self, DeviceError> {
        let manifest = match &options.gpu {
            GpuChoice::Manifest(path) => Some(path.as_path()),
            _ => None,
        };
        let create = || Self::create(entry().map_err(DeviceError::NoLoader)?, options);
        with_driver(manifest, create).map_err(|error| match error {
            DeviceError::Vulkan(vk::ErrorCode::INCOMPATIBLE_DRIVER | vk::ErrorCode::INITIALIZATION_FAILED) => {
                manifest.map_or(DeviceError::NoDriver, |path| DeviceError::BadManifest(path.to_owned()))
            }
            error => error,
        })
    }

    fn create((entry, find): &Loaded, options: &InstanceOptions) -> Result<Self, DeviceError> {
        // SAFETY: The call takes no handle.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None)? };
        // SAFETY: As above.
        let layers = unsafe { entry.enumerate_instance_layer_properties()? };
        let layer = vk::ExtensionName::from_bytes(VALIDATION_LAYER.as_bytes());
        if options.validation.is_some() && !layers.iter().any(|it| it.layer_name == layer) {
            return Err(DeviceError::NoValidationLayer);
        }
        let always = [
            vk::EXT_DEBUG_UTILS_EXTENSION.name,
            vk::KHR_GET_PHYSICAL_DEVICE_PROPERTIES2_EXTENSION.name,
        ];
        let is_asked_for = |name: &vk::ExtensionName| options.extensions.contains(&name.to_string());
        let is_wanted = |name: &&vk::ExtensionName| always.contains(name) || is_asked_for(name);
        let names = offered.iter().map(|extension| &extension.extension_name);
        let extensions: Vec<_> = names.filter(is_wanted).map(|name| name.as_ptr()).collect();
        let layers: Vec<_> = options.validation.iter().map(|_| layer.as_ptr()).collect();
        let [application, engine] = options
            .identity
            .clone()
            .map(|(name, _)| CString::new(name).unwrap_or_default());
        let is_old = entry.version()? < Version::V1_1_0;
        let version = if is_old { Version::V1_0_0 } else { Version::V1_4_0 };
        let application = vk::ApplicationInfo::builder()
            .application_name(application.as_bytes_with_nul())
            .application_version(options.identity[0].1)
            .engine_name(engine.as_bytes_with_nul())
            .engine_version(options.identity[1].1)
            .api_version(version.into());
        let info = vk::InstanceCreateInfo::builder()
            .application_info(&application)
            .enabled_extension_names(&extensions)
            .enabled_layer_names(&layers);
        // SAFETY: The info and its names outlive the call, and the messenger keeps its log.
        unsafe {
            let instance = entry.create_instance(&info, None)?;
            let dispatch = Dispatch::load(&[Level::Instance], |name| find(instance.handle(), name.as_ptr()));
            let mut vulkan = Self {
                instance,
                dispatch,
                choice: options.gpu.clone(),
                messenger: None,
            };
            if let Some(log) = &options.validation {
                let messenger = vulkan
                    .instance
                    .create_debug_utils_messenger_ext(&log.messenger_info(), None)?;
                vulkan.messenger = Some((messenger, log.clone()));
            }
            vulkan.gpus()?;
            Ok(vulkan)
        }
    }

    /// In the order that `--gpu N` counts them.
    pub fn gpus(&self) -> Result<Vec<(vk::PhysicalDevice, vk::PhysicalDeviceProperties)>, DeviceError> {
        // SAFETY: The instance is alive, and the physical devices are its own.
        unsafe {
            let gpus = self.instance.enumerate_physical_devices()?.into_iter();
            Ok(gpus
                .map(|gpu| (gpu, self.instance.get_physical_device_properties(gpu)))
                .collect())
        }
    }

    /// The GPU that the options chose. Without a choice, one that is `like` this is preferred.
    pub fn choose_gpu(&self, like: Option<&vk::PhysicalDeviceProperties>) -> Result<vk::PhysicalDevice, DeviceError> {
        let gpus = self.gpus()?;
        let name = |gpu: &vk::PhysicalDeviceProperties| gpu.device_name.to_string_lossy().into_owned();
        let (chosen, wanted) = match &self.choice {
            GpuChoice::Index(index) => (gpus.get(*index), index.to_string()),
            GpuChoice::Name(part) => (
                gpus.iter()
                    .find(|(_, gpu)| name(gpu).to_lowercase().contains(&part.to_lowercase())),
                part.clone(),
            ),
            GpuChoice::Best | GpuChoice::Manifest(_) => {
                let best = gpus.iter().rev().max_by_key(|(_, gpu)| preference(gpu, like));
                return best.map(|gpu| gpu.0).ok_or(DeviceError::NoDriver);
            }
        };
        chosen.map(|gpu| gpu.0).ok_or_else(|| {
            let found = gpus
                .iter()
                .enumerate()
                .map(|(index, gpu)| format!("{index}: {}", name(&gpu.1)));
            let found = found.collect::<Vec<_>>().join(", ");
            DeviceError::NoSuchGpu { wanted, found }
        })
    }
}

fn preference(gpu: &vk::PhysicalDeviceProperties, like: Option<&vk::PhysicalDeviceProperties>) -> impl Ord {
    use vk::PhysicalDeviceType as Kind;
    let same_vendor = like.is_some_and(|like| like.vendor_id == gpu.vendor_id);
    let same_model = same_vendor && like.is_some_and(|like| like.device_id == gpu.device_id);
    let same_driver = same_model && like.is_some_and(|like| like.driver_version == gpu.driver_version);
    let speed = [Kind::CPU, Kind::VIRTUAL_GPU, Kind::INTEGRATED_GPU, Kind::DISCRETE_GPU];
    (
        same_driver,
        same_model,
        same_vendor,
        speed.iter().position(|kind| *kind == gpu.device_type),
    )
}

/// Runs `create` while the loader sees only this manifest, which it can be told in no other way than by variables.
fn with_driver<T>(manifest: Option<&Path>, create: impl FnOnce() -> T) -> T {
    static ENVIRONMENT: Mutex<()> = Mutex::new(());
    let _alone = lock(&ENVIRONMENT);
    let Some(manifest) = manifest else { return create() };
    let set = |name: &str, value: Option<OsString>| {
        // SAFETY: Rust's own readers of the environment take a lock, and the loader only runs under ours.
        unsafe { value.map_or_else(|| std::env::remove_var(name), |value| std::env::set_var(name, value)) }
    };
    let before = DRIVER_VARIABLES.map(|name| (name, std::env::var_os(name)));
    DRIVER_VARIABLES
        .iter()
        .for_each(|name| set(name, Some(manifest.into())));
    let created = create();
    before.into_iter().for_each(|(name, value)| set(name, value));
    created
}

impl Drop for Vulkan {
    fn drop(&mut self) {
        // SAFETY: The instance's devices are gone.
        unsafe {
            if let Some((messenger, _)) = &self.messenger {
                self.instance.destroy_debug_utils_messenger_ext(*messenger, None);
            }
            self.instance.destroy_instance(None);
        }
    }
}
