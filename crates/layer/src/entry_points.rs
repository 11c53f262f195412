//! The functions that the loader and the program call, one for each name of each command.
#![allow(non_snake_case)]

use std::ffi::{CStr, c_char};
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use vkreel_schema::{Args, Command, EntryPoint, Function, Level, Returned, args};
use vulkanalia::vk::{self, Handle};

use crate::device::DEVICES;
use crate::instance::INSTANCES;
use crate::support::DispatchKey;
use crate::{hooks, recording};

macro_rules! entry_point {
    (call $name:ident ($($param:ident: $type:ty),*) -> $output:ty) => {
        unsafe extern "system" fn $name<const ENTRY: u16>($($param: $type),*) -> $output {
            let args = args::$name { $($param),* };
            // SAFETY: The program makes valid calls.
            Returned::from_bits(unsafe { hooks::intercept(entry::<ENTRY>(), (&raw const args).cast()) })
        }
    };
    ($recorded:ident $name:ident ($buffer:ident: $buffer_type:ty $(, $param:ident: $type:ty)*) -> $output:ty) => {
        unsafe extern "system" fn $name<const ENTRY: u16>($buffer: $buffer_type $(, $param: $type)*) -> $output {
            #[inline(never)]
            unsafe extern "system" fn in_full<const ENTRY: u16>($buffer: $buffer_type $(, $param: $type)*) -> $output {
                // SAFETY: The program makes valid calls.
                unsafe { recording::intercept($buffer, entry::<ENTRY>(), args::$name { $buffer $(, $param)* }) }
            }
            let args = args::$name { $buffer $(, $param)* };
            // SAFETY: As above.
            unsafe {
                match recording::record_if_small($buffer, entry::<ENTRY>(), args) {
                    Some(next) => args.call(next),
                    None => in_full::<ENTRY>($buffer $(, $param)*),
                }
            }
        }
    };
}

macro_rules! entry_points {
    ($($class:ident $name:ident [$($alias:literal)*] ($($param:ident: $type:ty $([$count:ident])?),*) -> $output:ty;)*) => {
        $(entry_point!($class $name ($($param: $type),*) -> $output);)*

        fn address(entry: EntryPoint) -> *const () {
            match entry.command() {
                $(Command::$name => match entry.index() {
                    $($alias => $name::<$alias> as *const (),)*
                    _ => $name::<{ Command::$name as u16 }> as *const (),
                },)*
            }
        }
    };
}

vkreel_schema::with_signatures!(entry_points);

#[inline(always)]
fn entry<const INDEX: u16>() -> EntryPoint {
    const { EntryPoint::from_index(INDEX).expect("the signatures list only indices of entry points") }
}

fn erase(address: *const ()) -> vk::PFN_vkVoidFunction {
    // SAFETY: It is the address of a function, which the loader casts back to the type that its name implies.
    Some(unsafe { std::mem::transmute::<*const (), Function>(address) })
}

unsafe fn named(name: *const c_char) -> Option<EntryPoint> {
    static BY_NAME: LazyLock<FxHashMap<&[u8], EntryPoint>> =
        LazyLock::new(|| EntryPoint::all().map(|it| (it.name().as_bytes(), it)).collect());
    // SAFETY: The loader passes NUL-terminated names.
    BY_NAME.get(unsafe { CStr::from_ptr(name) }.to_bytes()).copied()
}

/// Our function for a name that the next layer has as `next`. An instance with no recorder is only kept track of.
fn choose(entry: Option<EntryPoint>, next: vk::PFN_vkVoidFunction, is_captured: bool) -> vk::PFN_vkVoidFunction {
    use Command::{CreateDevice, DestroyDevice, DestroyInstance};
    let is_ours = |entry: &EntryPoint| {
        let is_needed = is_captured || matches!(entry.command(), CreateDevice | DestroyDevice | DestroyInstance);
        next.is_some() && is_needed && entry.command().info().level != Level::Global
    };
    entry.filter(is_ours).map_or(next, |entry| erase(address(entry)))
}

pub unsafe extern "system" fn get_instance_proc_addr(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: The loader passes a NUL-terminated name, and an instance that is null or live.
    unsafe {
        match CStr::from_ptr(name).to_bytes() {
            b"vkGetInstanceProcAddr" => erase(get_instance_proc_addr as *const ()),
            b"vkGetDeviceProcAddr" => erase(get_device_proc_addr as *const ()),
            b"vk_layerGetPhysicalDeviceProcAddr" => erase(get_physical_device_proc_addr as *const ()),
            b"vkCreateInstance" => erase(address(Command::CreateInstance.into())),
            b"vkCreateDevice" => erase(address(Command::CreateDevice.into())),
            _ => {
                let found = INSTANCES.find(DispatchKey::of(instance.as_raw()))?;
                let next = (found.next_lookup)(instance, name);
                choose(named(name), next, found.session.is_some())
            }
        }
    }
}

/// The loader asks here for functions of physical devices that are newer than itself.
pub unsafe extern "system" fn get_physical_device_proc_addr(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: As above.
    unsafe {
        let found = INSTANCES.find(DispatchKey::of(instance.as_raw()))?;
        let entry = named(name).filter(|entry| entry.command().info().level == Level::Instance);
        let next = (found.next_physical_device_lookup?)(instance, name);
        choose(entry, next, found.session.is_some())
    }
}

pub unsafe extern "system" fn get_device_proc_addr(device: vk::Device, name: *const c_char) -> vk::PFN_vkVoidFunction {
    // SAFETY: The loader passes a NUL-terminated name and a live device.
    unsafe {
        if CStr::from_ptr(name) == c"vkGetDeviceProcAddr" {
            return erase(get_device_proc_addr as *const ());
        }
        let found = DEVICES.find(DispatchKey::of(device.as_raw()))?;
        choose(named(name), (found.next_lookup)(device, name), found.captured.is_some())
    }
}
