//! Which device extensions the program sees: not those that cannot be captured, and one that the layer provides.

use std::ffi::CStr;
use std::sync::LazyLock;

use vkreel_codec::{Arena, chain};
use vkreel_device::patch::device_extensions;
use vkreel_schema::{Extension, Scalar, Struct, Type, args, hidden_reason};
use vulkanalia::vk;

use crate::call::Call;
use crate::instance::Instance;
use crate::session::Session;
use crate::support::slice;

/// Drivers leave this extension to tools.
const FRAME_BOUNDARY: &CStr = c"VK_EXT_frame_boundary";

/// The structs that only hidden extensions have, sorted.
static HIDDEN_STRUCTS: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let (hidden, shown): (Vec<_>, Vec<_>) = Extension::all().iter().partition(|extension| {
        let is_in_core = extension.promoted_to.is_some_and(|successor| successor.starts_with("VK_VERSION"));
        hidden_reason(extension.name).is_some() && !is_in_core
    });
    let mut structs: Vec<u16> = hidden.iter().flat_map(|extension| extension.structs).copied().collect();
    structs.retain(|index| !shown.iter().any(|extension| extension.structs.contains(index)));
    structs.sort_unstable();
    structs
});

fn name_of(extension: &vk::ExtensionProperties) -> &CStr {
    extension.extension_name.as_cstr()
}

pub fn enumerate(call: &mut Call, instance: &Instance) {
    let args: args::EnumerateDeviceExtensionProperties = call.args();
    // SAFETY: The call's arguments are valid, and `properties` has room for the count that came with it.
    unsafe {
        if args.layer_name.as_ref().is_some_and(|first| *first != 0) {
            return call.pass();
        }
        let mut offered = device_extensions(&instance.dispatch, args.physical_device);
        offered.retain(|extension| {
            name_of(extension) != FRAME_BOUNDARY && hidden_reason(&name_of(extension).to_string_lossy()).is_none()
        });
        let extension_name = vk::ExtensionName::from_cstr(FRAME_BOUNDARY);
        offered.push(vk::ExtensionProperties { extension_name, spec_version: 1 });
        let mut count = offered.len();
        if !args.properties.is_null() {
            count = count.min(*args.property_count as usize);
            args.properties.copy_from_nonoverlapping(offered.as_ptr(), count);
        }
        *args.property_count = count as u32;
        call.answer(if count < offered.len() { vk::Result::INCOMPLETE } else { vk::Result::SUCCESS });
    }
    call.store();
}

/// Programs may go by a feature without looking for its extension.
pub fn features(call: &mut Call) {
    let args: args::GetPhysicalDeviceFeatures2 = call.args();
    call.forward();
    // SAFETY: The chain is an output, and the tables give the place of each member.
    unsafe {
        let next = (*args.features).next;
        for link in chain::links(next) {
            let index = Struct::index_of_s_type((*link).s_type);
            let Some(index) = index.filter(|index| HIDDEN_STRUCTS.binary_search(index).is_ok()) else { continue };
            for member in Struct::at(index).members.iter().filter(|member| member.ty == Type::Scalar(Scalar::Bool)) {
                link.byte_add(member.offset.into()).cast::<vk::Bool32>().write(vk::FALSE);
            }
        }
        if let Some(features) = chain::find_mut::<vk::PhysicalDeviceFrameBoundaryFeaturesEXT>(next) {
            features.frame_boundary = vk::TRUE;
        }
    }
    call.store();
}

/// Reports hidden extensions that the program enables all the same, and keeps the layer's own from a driver that
/// lacks it.
///
/// # Safety
/// `info` is valid, and its chain is a copy that may be changed.
pub unsafe fn patch_device(
    session: &Session,
    instance: &Instance,
    physical_device: vk::PhysicalDevice,
    info: &mut vk::DeviceCreateInfo,
    arena: &Arena,
) {
    // SAFETY: The caller vouches for the info, whose names are NUL-terminated.
    unsafe {
        let mut names = slice(info.enabled_extension_names, info.enabled_extension_count).to_vec();
        for name in names.iter().map(|name| CStr::from_ptr(*name).to_string_lossy()) {
            if let Some(reason) = hidden_reason(&name) {
                session.limitation(format!("the program enabled {name}, which is not captured: {reason}"));
            }
        }
        if !device_extensions(&instance.dispatch, physical_device).iter().any(|one| name_of(one) == FRAME_BOUNDARY) {
            names.retain(|name| CStr::from_ptr(*name) != FRAME_BOUNDARY);
            info.enabled_extension_count = names.len() as u32;
            info.enabled_extension_names = arena.slice(&names).as_ptr();
            let features = vk::StructureType::PHYSICAL_DEVICE_FRAME_BOUNDARY_FEATURES_EXT;
            chain::remove(&mut info.next, |s_type| s_type == features);
        }
    }
}
