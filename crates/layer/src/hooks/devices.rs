//! Making and destroying devices.

use std::sync::{Arc, Mutex, RwLock};

use vkreel_codec::{Arena, DeviceFacts, Facts, chain};
use vkreel_device::patch::Patcher;
use vkreel_device::{Gpu, InputKeeper, descriptor_sizes};
use vkreel_journal::MappedTracking;
use vkreel_schema::{Args, Command, Dispatch, Level, Returned, args};
use vulkanalia::vk::{self, Handle, HasBuilder};
use vulkanalia_sys::layer as loader;

use super::extensions;
use super::instances::loader_info;
use crate::call::Call;
use crate::device::{DEVICES, Device, RegisteredDevice};
use crate::instance::Instance;
use crate::link::DeviceLink;
use crate::mapped::{MappedMemory, ShaderStores};
use crate::probes::Probes;
use crate::recording;
use crate::support::{DispatchKey, lock};

/// # Safety
/// The arguments are the loader's.
pub unsafe fn create(instance: &Arc<Instance>, args: &args::CreateDevice) -> Option<u64> {
    use loader::LayerFunction as Purpose;
    // SAFETY: The loader's chain names the next layer, and each layer takes its own link off it.
    unsafe {
        let s_type = vk::StructureType::LOADER_DEVICE_CREATE_INFO;
        let find = |purpose| loader_info::<loader::LayerDeviceCreateInfo>((*args.create_info).next, s_type, purpose);
        let adopt = find(Purpose::LOADER_DATA_CALLBACK)?.payload.set_device_loader_data;
        let links = find(Purpose::LAYER_LINK_INFO)?;
        let link = *links.payload.layer_info;
        let (instance_lookup, next_lookup) = match instance.inserted {
            Some(layer) => (layer.instance_lookup, layer.device_lookup),
            None => {
                links.payload.layer_info = link.next;
                (link.next_get_instance_proc_addr, link.next_get_device_proc_addr)
            }
        };
        let next = instance_lookup(instance.handle, c"vkCreateDevice".as_ptr())?;

        let entry = Command::CreateDevice.into();
        let mut captured = None;
        let returned = match instance.session {
            None => args.call(next).to_bits(),
            Some(session) => Call::new(entry, std::ptr::from_ref(args).cast(), next, session)
                .run(|call| captured = create_captured(call, instance, next_lookup, adopt).map(Arc::new)),
        };
        if vk::Result::from_bits(returned) == vk::Result::SUCCESS {
            let registered = RegisteredDevice {
                next_lookup,
                next_destroy: next_lookup(*args.device, c"vkDestroyDevice".as_ptr()),
                captured,
            };
            DEVICES.insert(DispatchKey::of((*args.device).as_raw()), Arc::new(registered));
        }
        Some(returned)
    }
}

fn create_captured(
    call: &mut Call,
    instance: &Arc<Instance>,
    next_lookup: vk::PFN_vkGetDeviceProcAddr,
    adopt: loader::PFN_vkSetDeviceLoaderData,
) -> Option<Device> {
    let (session, arena) = (call.session, Arena::new());
    let physical_device = call.args::<args::CreateDevice>().physical_device;
    let mut info = call.create_info::<args::CreateDevice>();
    // SAFETY: The call's arguments are valid, and the patches change only copies of them.
    unsafe {
        let facts = DeviceFacts {
            descriptor_sizes: descriptor_sizes(&instance.dispatch, physical_device, &info),
            ..describe(&instance.dispatch, physical_device)
        };
        // A driver that runs on the CPU cannot bind imported pages to a sparse resource.
        let is_sparse_on_cpu = facts.properties.device_type == vk::PhysicalDeviceType::CPU && is_sparse(&info);
        let wants_two_views = session.settings.mapped_tracking == MappedTracking::TwoViews
            && session.watcher.is_some()
            && !is_sparse_on_cpu;
        let find = |name: &_| instance.find(name);
        let mut patcher = Patcher::for_device(find, physical_device, &mut info, wants_two_views, &arena);
        extensions::patch_device(session, instance, physical_device, &mut info, &arena);
        let handle = call.create_from::<args::CreateDevice>(&info);
        call.store_with(&Facts {
            device: Some(Box::new(facts.clone())),
            ..Facts::default()
        });
        let handle = handle?;
        let levels = [Level::Device, Level::Queue, Level::Recorded];
        let dispatch = Dispatch::load(&levels, |name| next_lookup(handle, name.as_ptr()));
        let device = vulkanalia::Device::from_created(next_lookup, physical_device, &info, handle).ok()?;
        let gpu = Gpu::new(device, facts.memory, move |it| _ = adopt(handle, it.as_raw() as *mut _));
        patcher.keep_memory_types(&gpu, facts.properties.vendor_id, instance.is_validated);
        let has_structures = dispatch.get(Command::CmdBuildAccelerationStructuresKHR).is_some();
        let structure_inputs = (has_structures && session.settings.takes_keyframes).then(|| InputKeeper::new(&gpu));
        let link = DeviceLink { handle, gpu, session };
        let mut memory = MappedMemory::new(wants_two_views);
        // With heaps, every storage buffer is given by its address, and need not have a descriptor.
        let heaps = chain::find::<vk::PhysicalDeviceDescriptorHeapFeaturesEXT>(info.next);
        memory.add_shader(ShaderStores {
            through_addresses: heaps.is_some_and(|it| it.descriptor_heap != vk::FALSE),
            ..ShaderStores::default()
        });
        Some(Device {
            physical_device,
            instance: instance.clone(),
            dispatch,
            patcher,
            facts,
            queues: RwLock::default(),
            probes: Mutex::new(Probes::new(link.clone())),
            hud: Mutex::default(),
            memory: Arc::new(Mutex::new(memory)),
            objects: RwLock::default(),
            open_recordings: Mutex::default(),
            structure_inputs,
            link,
        })
    }
}

unsafe fn is_sparse(info: &vk::DeviceCreateInfo) -> bool {
    // SAFETY: The caller passes a valid info.
    unsafe {
        let chained = chain::find::<vk::PhysicalDeviceFeatures2>(info.next).map(|it| &it.features);
        let features = info.enabled_features.as_ref().or(chained);
        features.is_some_and(|features| features.sparse_binding != vk::FALSE)
    }
}

unsafe fn describe(instance: &Dispatch, gpu: vk::PhysicalDevice) -> DeviceFacts {
    const MAX_FAMILIES: u32 = 64;
    let mut facts = DeviceFacts::default();
    let mut count = MAX_FAMILIES;
    facts.queue_families.resize(count as usize, Default::default());
    let families = facts.queue_families.as_mut_ptr();
    // SAFETY: The queries write into locals that have room.
    unsafe {
        instance.call(args::GetPhysicalDeviceProperties::new(gpu, &mut facts.properties));
        instance.call(args::GetPhysicalDeviceMemoryProperties::new(gpu, &mut facts.memory));
        instance.call(args::GetPhysicalDeviceQueueFamilyProperties::new(
            gpu, &mut count, families,
        ));
        if facts.properties.api_version >= vk::make_version(1, 1, 0) {
            let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
            let mut properties = vk::PhysicalDeviceProperties2::builder().push_next(&mut subgroups);
            instance.call(args::GetPhysicalDeviceProperties2::new(gpu, &mut *properties));
            facts.subgroup_size = Some(subgroups.subgroup_size).filter(|size| *size != 0);
        }
        if facts.properties.api_version >= vk::make_version(1, 2, 0) {
            let mut driver = vk::PhysicalDeviceDriverProperties::default();
            let mut properties = vk::PhysicalDeviceProperties2::builder().push_next(&mut driver);
            instance.call(args::GetPhysicalDeviceProperties2::new(gpu, &mut *properties));
            let text = format!("{} {}", driver.driver_name, driver.driver_info);
            facts.driver = text.trim().to_owned();
        }
    }
    facts.queue_families.truncate(count as usize);
    facts
}

pub fn destroy(call: &mut Call, device: &Device) {
    lock(&device.probes).close();
    device.memory().close();
    lock(&device.hud).overlays.finish();
    for pool in recording::pools(device) {
        // SAFETY: The program has leaked these command buffers, and cannot use them again.
        unsafe { recording::free(device, pool, &recording::in_pool(device, pool)) };
    }
    device.structure_inputs.iter().for_each(InputKeeper::close);
    call.pass();
}
