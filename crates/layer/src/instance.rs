//! Instances, and the calls on them and on their physical devices.

use std::ffi::{CStr, c_void};
use std::sync::Arc;

use vkreel_codec::{Arena, Context, chain};
use vkreel_device::patch::patch_instance;
use vkreel_schema::{Args, Command, Dispatch, EntryPoint, Function, Level, Returned, args};
use vulkanalia::vk::{self, Handle};
use vulkanalia_sys::layer as loader;

use crate::call::Call;
use crate::options::validation;
use crate::session::Session;
use crate::support::{Key, Registry};
use crate::{device, extensions, shader_binary};

pub static INSTANCES: Registry<Instance> = Registry::new();

pub struct Instance {
    pub handle: vk::Instance,
    pub next_lookup: vk::PFN_vkGetInstanceProcAddr,
    pub next_physical_device_lookup: Option<loader::PFN_vkGetPhysicalDeviceProcAddr>,
    pub dispatch: Dispatch,
    /// `None` if there is no recorder.
    pub session: Option<&'static Session>,
    /// The validation layer, if it is next and the loader does not know of it.
    pub inserted: Option<validation::Layer>,
    /// The validation layer sees the calls that this layer makes.
    pub is_validated: bool,
    /// Null unless validation messages are stored.
    messenger: vk::DebugUtilsMessengerEXT,
}

/// The context of calls that have no device.
impl Context for Session {
    fn unknown_struct(&self, s_type: vk::StructureType) {
        let number = s_type.as_raw();
        self.limitation(format!(
            "the program passed a struct of type {number}, which this vkreel does not know"
        ));
    }
}

/// The loader's struct for one purpose in the chain of an instance's or a device's create info.
///
/// # Safety
/// `next` is such a chain, and `T` is the loader's struct of that type.
pub unsafe fn loader_info<'a, T>(
    next: *const c_void,
    s_type: vk::StructureType,
    function: loader::LayerFunction,
) -> Option<&'a mut T> {
    // SAFETY: The loader's structs for instances and for devices begin alike, and a layer may change them.
    unsafe {
        let infos = chain::links(next).filter(|link| (**link).s_type == s_type);
        infos
            .map(|link| link.cast::<loader::LayerInstanceCreateInfo>())
            .find(|info| (**info).function == function)?
            .cast::<T>()
            .as_mut()
    }
}

/// # Safety
/// The arguments are the loader's.
pub unsafe fn create(args: &args::CreateInstance) -> Option<u64> {
    // SAFETY: The loader's chain names the next layer, and each layer takes its own link off it.
    unsafe {
        let s_type = vk::StructureType::LOADER_INSTANCE_CREATE_INFO;
        let function = loader::LayerFunction::LAYER_LINK_INFO;
        let links = loader_info::<loader::LayerInstanceCreateInfo>((*args.create_info).next, s_type, function)?;
        let link = links.payload.layer_info;
        let session = Session::of_process();
        let validates = session.is_some_and(|session| session.settings.validates);
        let inserted = validation::layer_to_insert(session, link);
        let is_validated = inserted.is_some() || validation::is_beneath(link);
        let next_lookup = inserted.map_or((*link).next_get_instance_proc_addr, |layer| layer.instance_lookup);
        // The loader leaves this null where the next layer has no such function.
        let next_physical_device_lookup = (&raw const (*link).next_get_physical_device_proc_addr)
            .cast::<Option<_>>()
            .read();
        if inserted.is_none() {
            links.payload.layer_info = (*link).next;
        }
        let next = next_lookup(vk::Instance::null(), c"vkCreateInstance".as_ptr())?;

        let returned = match session {
            None => args.call(next).to_bits(),
            Some(session) => {
                let entry = Command::CreateInstance.into();
                Call::new(entry, std::ptr::from_ref(args).cast(), next, session, 0, session).run(|call| {
                    let arena = Arena::new();
                    let mut info = *args.create_info;
                    patch_instance(&mut info, &arena);
                    if validates {
                        validation::patch_instance(&mut info, &arena);
                    }
                    call.announce();
                    call.forward_with(args::CreateInstance {
                        create_info: &raw const info,
                        ..*args
                    });
                    call.store();
                })
            }
        };
        if vk::Result::from_bits(returned) == vk::Result::SUCCESS {
            let handle = *args.instance;
            let dispatch = Dispatch::load(&[Level::Instance], |name| next_lookup(handle, name.as_ptr()));
            let messenger = if validates {
                validation::listen(handle, &dispatch)
            } else {
                Default::default()
            };
            let instance = Instance {
                handle,
                next_lookup,
                next_physical_device_lookup,
                dispatch,
                session,
                inserted,
                is_validated,
                messenger,
            };
            INSTANCES.insert(Key::of(handle.as_raw()), Arc::new(instance));
        }
        Some(returned)
    }
}

impl Instance {
    /// The next layer's function. Asking the loader now would give the top of the chain, and so this layer again.
    pub fn find(&self, name: &CStr) -> Option<Function> {
        self.dispatch.get(EntryPoint::from_name(name.to_str().ok()?)?)
    }

    /// # Safety
    /// `args` points to valid arguments for `entry`, on this instance.
    pub unsafe fn intercept(self: &Arc<Self>, key: Key, entry: EntryPoint, args: *const u8) -> Option<u64> {
        // SAFETY: The caller vouches for the arguments, and `next` is the function for them.
        unsafe {
            match entry.command() {
                Command::CreateDevice => return device::create(self, &*args.cast()),
                Command::DestroyInstance => INSTANCES.remove(key),
                _ => {}
            }
            let next = self.dispatch.get(entry)?;
            let Some(session) = self.session else {
                return Some(entry.command().invoke(args, next));
            };
            Some(
                Call::new(entry, args, next, session, 0, session).run(|call| match call.command() {
                    Command::EnumerateDeviceExtensionProperties => extensions::enumerate(call, self),
                    Command::GetPhysicalDeviceFeatures2 => extensions::features(call, self),
                    Command::GetPhysicalDeviceProperties2 => shader_binary::report_uuid(call),
                    Command::CreateDebugUtilsMessengerEXT => validation::create_messenger(call),
                    Command::CreateDebugReportCallbackEXT => validation::create_report_callback(call),
                    Command::DestroyInstance if !self.messenger.is_null() => {
                        let instance = self.handle;
                        let messenger = self.messenger;
                        let allocator = std::ptr::null();
                        self.dispatch.call(args::DestroyDebugUtilsMessengerEXT {
                            instance,
                            messenger,
                            allocator,
                        });
                        call.pass();
                    }
                    _ => call.pass(),
                }),
            )
        }
    }
}
