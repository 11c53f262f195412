//! Asks a GPU for those of the program's extensions and features that it has.

use std::ffi::c_void;

use vkreel_codec::{Arena, Ref, chain};
use vkreel_device::Vulkan;
use vkreel_device::patch::{device_extensions, enable_extensions};
use vkreel_schema::{Described, Extension, Member, Scalar, Struct, Type, args};
use vulkanalia::prelude::v1_0::*;

use super::{Translation, formats};
use crate::options::Notes;
use crate::{ReplayError, Result};

const SWAPCHAIN: &str = "VK_KHR_swapchain";

/// The structs that hold all the features of one version.
const VERSION_FEATURES: [(u32, u16); 4] = [
    (2, vk::PhysicalDeviceVulkan11Features::INDEX),
    (2, vk::PhysicalDeviceVulkan12Features::INDEX),
    (3, vk::PhysicalDeviceVulkan13Features::INDEX),
    (4, vk::PhysicalDeviceVulkan14Features::INDEX),
];

/// Extensions for windows, and for tools, whose work the replayer does itself or has no use for.
fn is_emulated(extension: &Extension) -> bool {
    let is_for_windows = ["swapchain", "surface", "display"]
        .iter()
        .any(|part| extension.depends.contains(part));
    (is_for_windows && extension.name != SWAPCHAIN) || extension.name == "VK_EXT_frame_boundary"
}

/// The minor version of Vulkan 1 that has all of an extension.
fn core_version(extension: &Extension) -> Option<u32> {
    extension.promoted_to?.strip_prefix("VK_VERSION_1_")?.parse().ok()
}

fn switches(info: &Struct) -> impl Iterator<Item = &'static Member> + use<> {
    info.members
        .iter()
        .filter(|member| member.ty == Type::Scalar(Scalar::Bool))
}

/// Each struct of features that the info leads to.
unsafe fn feature_structs(info: &vk::DeviceCreateInfo) -> Vec<(&'static Struct, *mut u8)> {
    let core = vk::PhysicalDeviceFeatures::info();
    let mut found =
        Vec::from_iter((!info.enabled_features.is_null()).then_some((core, info.enabled_features as *mut u8)));
    // SAFETY: The chain is decoded, and each link has the type that it names.
    unsafe {
        for link in chain::links(info.next) {
            let Some(described) = Struct::index_of_s_type((*link).s_type).map(Struct::at) else {
                continue;
            };
            if std::ptr::eq(described, vk::PhysicalDeviceFeatures2::info()) {
                found.push((
                    core,
                    (&raw mut (*link.cast::<vk::PhysicalDeviceFeatures2>()).features).cast(),
                ));
            } else if described.name.contains("Features") {
                found.push((described, link.cast()));
            }
        }
    }
    found
}

/// A struct of features, as the driver fills it.
pub(super) fn offered_as<T: Described + Copy>(vulkan: &Vulkan, physical: vk::PhysicalDevice, arena: &Arena) -> T {
    // SAFETY: The struct is a `T` in the arena.
    unsafe { *offered(vulkan, physical, T::info(), arena).cast() }
}

/// A struct like `described`, as the driver fills it.
fn offered(vulkan: &Vulkan, physical_device: vk::PhysicalDevice, described: &Struct, arena: &Arena) -> *mut u8 {
    let features = arena.value(vk::PhysicalDeviceFeatures2::default());
    let place = match described.s_type {
        None => (&raw mut features.features).cast(),
        Some(s_type) => {
            let link = arena.zeroed(1, described.size.into()).as_ptr();
            // SAFETY: The struct starts with its type.
            unsafe { link.cast::<i32>().write(s_type) };
            features.next = link.cast::<c_void>();
            link
        }
    };
    // SAFETY: The answer goes to the arena.
    unsafe {
        vulkan.dispatch.call(args::GetPhysicalDeviceFeatures2 {
            physical_device,
            features,
        })
    };
    place
}

unsafe fn switch<'a>(base: *mut u8, member: &Member) -> &'a mut vk::Bool32 {
    // SAFETY: The caller passes a struct with this member.
    unsafe { &mut *base.add(member.offset.into()).cast() }
}

/// Whether any struct of the chain has a feature on.
pub(super) unsafe fn is_enabled(info: &vk::DeviceCreateInfo, name: &str) -> bool {
    // SAFETY: The info is decoded, or has links in the arena.
    unsafe {
        let mut structs = feature_structs(info).into_iter();
        structs.any(|(all, base)| switches(all).any(|it| it.name == name && *switch(base, it) != vk::FALSE))
    }
}

/// Switches a feature on in whichever struct of the chain has it, or else in a new `T`.
pub(super) unsafe fn enable<T: Described + Default>(info: &mut vk::DeviceCreateInfo, name: &str, arena: &Arena) {
    // SAFETY: The info is decoded, or has links in the arena.
    unsafe {
        let find = |info: &vk::DeviceCreateInfo| {
            let mut structs = feature_structs(info).into_iter();
            structs.find_map(|(described, base)| Some(switch(base, switches(described).find(|one| one.name == name)?)))
        };
        if find(info).is_none() {
            chain::push(&mut info.next, T::default(), arena);
        }
        find(info).into_iter().for_each(|feature| *feature = vk::TRUE);
    }
}

/// # Safety
/// `info` is decoded.
pub(crate) unsafe fn fit_device(
    vulkan: &Vulkan,
    physical: vk::PhysicalDevice,
    info: &mut vk::DeviceCreateInfo,
    arena: &Arena,
    notes: &Notes,
) -> Result<Translation> {
    let mut translation = Translation {
        formats: formats::substitutes(vulkan, physical),
        notes: notes.clone(),
        ..Translation::default()
    };
    // SAFETY: The info is decoded, and the physical device is this instance's.
    unsafe {
        let properties = vulkan.instance.get_physical_device_properties(physical);
        let version = vk::version_minor(properties.api_version);
        let extensions = device_extensions(&vulkan.dispatch, physical);
        let has_surfaces = vulkan.instance.extensions().contains(&vk::KHR_SURFACE_EXTENSION.name);
        let offers = |name: &str| {
            extensions
                .iter()
                .any(|one| one.extension_name.to_string_lossy() == name)
                && (has_surfaces || name != SWAPCHAIN)
        };
        let recorded = *info;
        let wanted = Ref::new(&recorded).texts(|info| &info.enabled_extension_names);
        let mut kept = Vec::new();
        let mut lacked = Vec::new();
        let mut unwanted_structs = Vec::new();
        for name in &wanted {
            match Extension::named(name) {
                Some(extension) if is_emulated(extension) => unwanted_structs.extend(extension.structs),
                _ if offers(name) => kept.push(&**name),
                Some(extension) if name == SWAPCHAIN || core_version(extension).is_some_and(|core| core <= version) => {
                }
                Some(extension) if extension.promoted_to.is_some_and(&offers) => kept.extend(extension.promoted_to),
                extension => {
                    lacked.push(&**name);
                    let Some(Extension { name, structs, .. }) = extension else {
                        continue;
                    };
                    let types = structs.iter().filter_map(|index| Struct::at(*index).s_type);
                    translation.dropped_structs.extend(types.map(|s_type| (s_type, *name)));
                }
            }
        }
        // An image that was presented has this layout, even in a capture that does not name the extension.
        translation.lacks_present_layout = !offers(SWAPCHAIN);
        kept.extend(offers(SWAPCHAIN).then_some(SWAPCHAIN));
        kept.extend(spread_newer_features(info, version, &offers, arena));
        unwanted_structs.extend(
            VERSION_FEATURES
                .iter()
                .filter(|newer| newer.0 > version)
                .map(|newer| newer.1),
        );
        unwanted_structs.push(vk::DeviceGroupDeviceCreateInfo::INDEX);
        unwanted_structs.push(vk::DeviceDeviceMemoryReportCreateInfoEXT::INDEX);
        kept.sort_unstable();
        kept.dedup();
        let names: Vec<_> = kept.iter().map(|name| arena.text(name.as_bytes())).collect();
        (info.enabled_extension_names, info.enabled_extension_count) =
            (arena.slice(&names).as_ptr(), names.len() as u32);

        let is_unwanted = |s_type: vk::StructureType| {
            Struct::index_of_s_type(s_type).is_some_and(|index| unwanted_structs.contains(&index))
        };
        chain::remove(&mut info.next, is_unwanted);
        let mut dropped = Vec::new();
        for (described, base) in feature_structs(info) {
            let is_gone = described
                .s_type
                .is_some_and(|s_type| translation.dropped_structs.contains_key(&s_type));
            let offered = (!is_gone).then(|| offered(vulkan, physical, described, arena));
            for member in switches(described).filter(|member| *switch(base, member) != vk::FALSE) {
                if offered.is_none_or(|offered| *switch(offered, member) == vk::FALSE) {
                    *switch(base, member) = vk::FALSE;
                    dropped.push(member.name);
                }
            }
        }
        chain::remove(&mut info.next, |s_type| {
            translation.dropped_structs.contains_key(&s_type.as_raw())
        });
        for (kind, names) in [("extensions", &lacked), ("features", &dropped)] {
            if !names.is_empty() {
                notes.adapt(format!(
                    "These {kind} are left out, as this GPU lacks them: {}.",
                    names.join(", ")
                ));
            }
        }
        translation.dropped_features.extend(dropped);
        translation
            .dropped_extensions
            .extend(lacked.into_iter().map(str::to_owned));

        if version < 2 && !offers("VK_KHR_timeline_semaphore") {
            let lack = format!(
                "{} lacks timeline semaphores, which every replay needs",
                properties.device_name
            );
            return Err(ReplayError::Unsupported(lack));
        } else if version < 2 {
            enable_extensions(info, &[c"VK_KHR_timeline_semaphore"], arena);
        }
        enable::<vk::PhysicalDeviceTimelineSemaphoreFeatures>(info, "timelineSemaphore", arena);
    }
    Ok(translation)
}

/// Where the program used a newer Vulkan than this GPU has, asks for the same through the extensions that the newer
/// versions took in. Returns those extensions.
unsafe fn spread_newer_features(
    info: &mut vk::DeviceCreateInfo,
    version: u32,
    offers: &dyn Fn(&str) -> bool,
    arena: &Arena,
) -> Vec<&'static str> {
    let mut extensions = Vec::new();
    // SAFETY: The info is decoded, and gains links in the arena.
    unsafe {
        let present = feature_structs(info);
        for (minor, index) in VERSION_FEATURES.into_iter().filter(|newer| newer.0 > version) {
            let Some((all, base)) = present.iter().find(|(one, _)| std::ptr::eq(*one, Struct::at(index))) else {
                continue;
            };
            let is_on = |name: &str| switches(all).any(|one| one.name == name && *switch(*base, one) != vk::FALSE);
            let taken_in = Extension::all()
                .iter()
                .filter(|one| one.is_device && core_version(one) == Some(minor));
            for extension in taken_in.filter(|extension| offers(extension.name)) {
                extensions.push(extension.name);
                for described in extension.structs.iter().map(|index| Struct::at(*index)) {
                    let is_new = !present.iter().any(|(one, _)| std::ptr::eq(*one, described));
                    let Some(s_type) = described
                        .s_type
                        .filter(|_| is_new && described.name.contains("Features"))
                    else {
                        continue;
                    };
                    let link = arena.zeroed(1, described.size.into()).as_ptr();
                    let s_type = vk::StructureType::from_raw(s_type);
                    let next = info.next.cast();
                    link.cast::<vk::BaseInStructure>()
                        .write(vk::BaseInStructure { s_type, next });
                    switches(described).for_each(|member| *switch(link, member) = is_on(member.name).into());
                    info.next = link.cast();
                }
            }
        }
    }
    extensions
}
