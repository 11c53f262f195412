//! Which device extensions the program sees: not those that cannot be captured, and one that the layer provides.

use std::ffi::CStr;

use vkreel_codec::{Arena, chain, slice};
use vkreel_device::DescriptorData;
use vkreel_device::patch::device_extensions;
use vkreel_platform::library;
use vkreel_schema::{Extension, Scalar, Struct, Type, args, hidden_reason, needs_one_of};
use vulkanalia::vk;

use crate::call::Call;
use crate::instance::Instance;
use crate::session::Session;
use crate::support::warn;

/// Drivers leave this extension to tools.
const FRAME_BOUNDARY: &CStr = c"VK_EXT_frame_boundary";

const DESCRIPTOR_BUFFER: &str = "VK_EXT_descriptor_buffer";
const DESCRIPTOR_HEAP: &str = "VK_EXT_descriptor_heap";

/// What a program on one GPU is not offered.
struct HiddenExtensions(Vec<String>);

impl HiddenExtensions {
    fn on(session: &Session, instance: &Instance, physical_device: vk::PhysicalDevice) -> Self {
        let mut names = session.settings.hidden_extensions.clone();
        let mut properties = Default::default();
        // SAFETY: The physical device is this instance's, and the query writes into a local.
        unsafe {
            let query = args::GetPhysicalDeviceProperties::new(physical_device, &mut properties);
            instance.dispatch.call(query);
            // The descriptors of a driver that runs on the CPU differ only in pointers, which a replay translates.
            if properties.device_type != vk::PhysicalDeviceType::CPU {
                if !DescriptorData::is_offered(&instance.dispatch, physical_device) {
                    names.push(DESCRIPTOR_BUFFER.to_owned());
                }
                if !DescriptorData::is_offered_for_heaps(&instance.dispatch, physical_device) {
                    names.push(DESCRIPTOR_HEAP.to_owned());
                }
            }
        }
        Self(names)
    }

    fn has(&self, name: &str) -> bool {
        hidden_reason(name).is_some() || needs_one_of(name, &self.0)
    }

    /// Whether only hidden extensions have this struct.
    fn has_struct(&self, index: u16) -> bool {
        let owners = Vec::from_iter(Extension::all().iter().filter(|it| it.structs.contains(&index)));
        !owners.is_empty()
            && owners
                .iter()
                .all(|extension| !extension.is_in_core() && self.has(extension.name))
    }
}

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
        let hidden = HiddenExtensions::on(call.session, instance, args.physical_device);
        // The loader asks for the extensions itself before it makes a device, and fails the call unseen by any layer if
        // the program enables another. Only the stack tells its question from the program's.
        let is_for_loader = library::is_called_from(c"vkCreateDevice");
        let is_shown = |name: &CStr| is_for_loader || !hidden.has(&name.to_string_lossy());
        offered.retain(|one| name_of(one) != FRAME_BOUNDARY && is_shown(name_of(one)));
        offered.push(vk::ExtensionProperties {
            extension_name: vk::ExtensionName::from_cstr(FRAME_BOUNDARY),
            spec_version: 1,
        });
        let mut count = offered.len();
        if !args.properties.is_null() {
            count = count.min(*args.property_count as usize);
            args.properties.copy_from_nonoverlapping(offered.as_ptr(), count);
        }
        *args.property_count = count as u32;
        call.answer_enumeration(count == offered.len());
    }
    call.store();
}

/// Programs may go by a feature without looking for its extension.
pub fn features(call: &mut Call, instance: &Instance) {
    let args: args::GetPhysicalDeviceFeatures2 = call.args();
    call.forward();
    let hidden = HiddenExtensions::on(call.session, instance, args.physical_device);
    // SAFETY: The chain is an output, and the tables give the place of each member.
    unsafe {
        let next = (*args.features).next;
        for link in chain::links(next) {
            let index = Struct::index_of_s_type((*link).s_type);
            let Some(index) = index.filter(|index| hidden.has_struct(*index)) else {
                continue;
            };
            let members = Struct::at(index).members.iter();
            for member in members.filter(|member| member.ty == Type::Scalar(Scalar::Bool)) {
                *link.byte_add(member.offset.into()).cast() = vk::FALSE;
            }
        }
        if let Some(features) = chain::find_mut::<vk::PhysicalDeviceFrameBoundaryFeaturesEXT>(next) {
            features.frame_boundary = vk::TRUE;
        }
        // A build on the host reads through pointers to data of no stated size.
        if let Some(features) = chain::find_mut::<vk::PhysicalDeviceAccelerationStructureFeaturesKHR>(next) {
            features.acceleration_structure_host_commands = vk::FALSE;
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
        let hidden = HiddenExtensions::on(session, instance, physical_device);
        let enabled = names.iter().map(|name| CStr::from_ptr(*name).to_string_lossy());
        for name in enabled.filter(|name| hidden.has(name)) {
            let is_by_request = needs_one_of(&name, &session.settings.hidden_extensions);
            let on_this_gpu = (!is_by_request).then(|| "this GPU cannot give its descriptors again".to_owned());
            match hidden_reason(&name).or(on_this_gpu) {
                Some(reason) => {
                    session.limitation(format!("the program enabled {name}, which is not captured: {reason}"))
                }
                None => warn(format!("the program enabled {name}, though --hide-extension hides it")),
            }
        }
        let offered = device_extensions(&instance.dispatch, physical_device);
        if !offered.iter().any(|one| name_of(one) == FRAME_BOUNDARY) {
            names.retain(|name| CStr::from_ptr(*name) != FRAME_BOUNDARY);
            info.enabled_extension_count = names.len() as u32;
            info.enabled_extension_names = arena.slice(&names).as_ptr();
            let features = vk::StructureType::PHYSICAL_DEVICE_FRAME_BOUNDARY_FEATURES_EXT;
            chain::remove(&mut info.next, |s_type| s_type == features);
        }
    }
}
