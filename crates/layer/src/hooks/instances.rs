//! Making and destroying instances, and the program's messengers.

use std::ffi::c_void;
use std::ptr::null;
use std::sync::Arc;

use vkreel_codec::{Arena, chain};
use vkreel_device::patch::patch_instance;
use vkreel_schema::{Args, Command, Dispatch, Level, Returned, args};
use vulkanalia::vk::{self, Handle};
use vulkanalia_sys::layer as loader;

use crate::call::Call;
use crate::instance::{INSTANCES, Instance};
use crate::options::validation;
use crate::session::Session;
use crate::support::DispatchKey;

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
        let next_physical_device_lookup = *(&raw const (*link).next_get_physical_device_proc_addr).cast::<Option<_>>();
        if inserted.is_none() {
            links.payload.layer_info = (*link).next;
        }
        let next = next_lookup(vk::Instance::null(), c"vkCreateInstance".as_ptr())?;

        let entry = Command::CreateInstance.into();
        let returned = match session {
            None => args.call(next).to_bits(),
            Some(session) => Call::new(entry, std::ptr::from_ref(args).cast(), next, session).run(|call| {
                let arena = Arena::new();
                let mut info = *args.create_info;
                patch_instance(&mut info, &arena);
                if validates {
                    validation::patch_instance(&mut info, &arena);
                }
                call.create_from::<args::CreateInstance>(&info);
                call.store();
            }),
        };
        if vk::Result::from_bits(returned) == vk::Result::SUCCESS {
            let handle = *args.instance;
            let dispatch = Dispatch::load(&[Level::Instance], |name| next_lookup(handle, name.as_ptr()));
            let mut messenger = Handle::null();
            if validates {
                let info = validation::messenger_info();
                let create = args::CreateDebugUtilsMessengerEXT::new(handle, &info, null(), &mut messenger);
                dispatch.call(create);
            }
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
            INSTANCES.insert(DispatchKey::of(handle.as_raw()), Arc::new(instance));
        }
        Some(returned)
    }
}

pub fn destroy(call: &mut Call, instance: &Instance) {
    if !instance.messenger.is_null() {
        let destroy = args::DestroyDebugUtilsMessengerEXT::new(instance.handle, instance.messenger, null());
        // SAFETY: The messenger is ours, and of this instance.
        unsafe { instance.dispatch.call(destroy) };
    }
    call.pass();
}

/// Makes the program's own messenger, which hears nothing of validation if that is muted.
pub fn create_messenger(call: &mut Call) {
    use vk::DebugUtilsMessageTypeFlagsEXT as Type;
    let mut info = call.create_info::<args::CreateDebugUtilsMessengerEXT>();
    if validation::is_muted(call.session) {
        if !info.message_type.contains(Type::GENERAL) {
            info.user_callback = Some(validation::ignore_message);
        }
        info.message_type = Type::GENERAL;
    }
    // SAFETY: The program's info is valid, and so is one that asks for fewer messages.
    unsafe { call.create_from::<args::CreateDebugUtilsMessengerEXT>(&info) };
    call.store();
}

/// As [`create_messenger`], for `VK_EXT_debug_report`.
pub fn create_report_callback(call: &mut Call) {
    let mut info = call.create_info::<args::CreateDebugReportCallbackEXT>();
    if validation::is_muted(call.session) {
        info.flags = vk::DebugReportFlagsEXT::empty();
    }
    // SAFETY: As above.
    unsafe { call.create_from::<args::CreateDebugReportCallbackEXT>(&info) };
    call.store();
}
