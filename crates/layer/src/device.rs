//! Devices and their queues.

use std::sync::{Arc, Mutex, MutexGuard, RwLock};

use vkreel_codec::records::Body;
use vkreel_codec::{Arena, DeviceFacts, Facts, chain};
use vkreel_device::Gpu;
use vkreel_device::patch::{Addresses, Patcher};
use vkreel_journal::{MappedTracking, Origin};
use vkreel_schema::{Args, Command, Dispatch, EntryPoint, Function, Level, Returned, args};
use vulkanalia::vk::{self, Handle};
use vulkanalia_sys::layer as loader;

use crate::call::Call;
use crate::instance::{Instance, loader_info};
use crate::mapped::MappedMemory;
use crate::objects::Objects;
use crate::options::hud::Display;
use crate::probes::Probes;
use crate::recording::OpenRecordings;
use crate::session::Session;
use crate::support::{Key, Registry, lock, read, write};
use crate::{extensions, hooks};

pub static DEVICES: Registry<Registered> = Registry::new();

/// What the layer needs of any device, captured or not.
pub struct Registered {
    pub next_lookup: vk::PFN_vkGetDeviceProcAddr,
    next_destroy: Option<Function>,
    pub captured: Option<Arc<Device>>,
}

pub struct Device {
    pub handle: vk::Device,
    pub physical_device: vk::PhysicalDevice,
    pub instance: Arc<Instance>,
    pub session: &'static Session,
    /// The next layer's functions. Calls through this and through `gpu` are not captured.
    pub dispatch: Dispatch,
    pub gpu: Gpu,
    pub patcher: Patcher,
    pub facts: DeviceFacts,
    queues: RwLock<Vec<Arc<Queue>>>,
    pub probes: Mutex<Probes>,
    pub hud: Mutex<Display>,
    memory: Mutex<MappedMemory>,
    pub objects: RwLock<Objects>,
    pub open_recordings: Mutex<OpenRecordings>,
}

pub struct Queue {
    pub handle: vk::Queue,
    pub family: u32,
    /// Its place among the device's queues.
    pub index: usize,
    /// Held during each of the program's calls on the queue, so that the layer can use it between them.
    pub turn: Mutex<()>,
}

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
        let mut link = *links.payload.layer_info;
        match instance.inserted {
            Some(layer) => {
                (link.next_get_instance_proc_addr, link.next_get_device_proc_addr) =
                    (layer.instance_lookup, layer.device_lookup)
            }
            None => links.payload.layer_info = link.next,
        }
        let next = (link.next_get_instance_proc_addr)(instance.handle, c"vkCreateDevice".as_ptr())?;
        let next_lookup = link.next_get_device_proc_addr;

        let mut captured = None;
        let returned = match instance.session {
            None => args.call(next).to_bits(),
            Some(session) => {
                let call = Call::new(
                    Command::CreateDevice.into(),
                    std::ptr::from_ref(args).cast(),
                    next,
                    session,
                    0,
                    session,
                );
                call.run(|call| captured = Device::create(call, instance, next_lookup, adopt).map(Arc::new))
            }
        };
        if vk::Result::from_bits(returned) == vk::Result::SUCCESS {
            let next_destroy = next_lookup(*args.device, c"vkDestroyDevice".as_ptr());
            DEVICES.insert(
                Key::of((*args.device).as_raw()),
                Arc::new(Registered {
                    next_lookup,
                    next_destroy,
                    captured,
                }),
            );
        }
        Some(returned)
    }
}

impl Registered {
    /// # Safety
    /// `args` points to valid arguments for `entry`, on this device.
    pub unsafe fn intercept(&self, key: Key, entry: EntryPoint, args: *const u8) -> Option<u64> {
        // A forked child may have inherited a closed gate.
        let session = self
            .captured
            .as_ref()
            .map(|device| device.session)
            .filter(|session| session.is_connected());
        let _pass = session.and_then(|session| session.gate.enter(entry.command()));
        let is_destroyed = entry.command() == Command::DestroyDevice;
        if is_destroyed {
            DEVICES.remove(key);
        }
        // SAFETY: The caller vouches for the arguments, and each function is looked up by the command's name.
        unsafe {
            let Some(device) = &self.captured else {
                let name = std::ffi::CString::new(entry.name()).ok()?;
                let lookup = || (self.next_lookup)(*args.cast::<vk::Device>(), name.as_ptr());
                return Some(
                    entry
                        .command()
                        .invoke(args, if is_destroyed { self.next_destroy? } else { lookup()? }),
                );
            };
            let call = Call::new(
                entry,
                args,
                device.dispatch.get(entry)?,
                device.session,
                device.scope(),
                &**device,
            );
            Some(call.run(|call| hooks::on_device(call, device)))
        }
    }
}

impl Device {
    fn create(
        call: &mut Call,
        instance: &Arc<Instance>,
        next_lookup: vk::PFN_vkGetDeviceProcAddr,
        adopt: loader::PFN_vkSetDeviceLoaderData,
    ) -> Option<Self> {
        let (args, session, arena): (args::CreateDevice, _, _) = (call.args(), call.session, Arena::new());
        let physical_device = args.physical_device;
        // SAFETY: The call's arguments are valid, and the patches change only copies of them.
        unsafe {
            let mut info = *args.create_info;
            let facts = describe(&instance.dispatch, physical_device);
            // A driver that runs on the CPU cannot bind imported pages to a sparse resource.
            let is_sparse_on_cpu = facts.properties.device_type == vk::PhysicalDeviceType::CPU && is_sparse(&info);
            let wants_two_views = session.settings.mapped_tracking == MappedTracking::TwoViews
                && session.watcher.is_some()
                && !is_sparse_on_cpu;
            let mut patcher = Patcher::for_device(
                |name| instance.find(name),
                physical_device,
                &mut info,
                wants_two_views,
                &arena,
            );
            extensions::patch_device(session, instance, physical_device, &mut info, &arena);
            call.announce();
            call.forward_with(args::CreateDevice {
                create_info: &raw const info,
                ..args
            });
            call.store_with(&Facts {
                device: Some(Box::new(facts.clone())),
                ..Facts::default()
            });
            if !call.has_succeeded() {
                return None;
            }
            let handle = *args.device;
            let levels = [Level::Device, Level::Queue, Level::Recorded];
            let dispatch = Dispatch::load(&levels, |name| next_lookup(handle, name.as_ptr()));
            let device = vulkanalia::Device::from_created(next_lookup, physical_device, &info, handle).ok()?;
            let gpu = Gpu::new(device, facts.memory, move |buffer| {
                let _ = adopt(handle, buffer.as_raw() as *mut _);
            });
            patcher.keep_memory_types(&gpu, facts.properties.vendor_id, instance.is_validated);
            Some(Self {
                handle,
                physical_device,
                instance: instance.clone(),
                session,
                dispatch,
                gpu,
                patcher,
                facts,
                queues: RwLock::default(),
                probes: Mutex::default(),
                hud: Mutex::default(),
                memory: Mutex::new(MappedMemory::new(wants_two_views)),
                objects: RwLock::default(),
                open_recordings: Mutex::default(),
            })
        }
    }

    /// What tells the recorder whose handles a message names.
    pub fn scope(&self) -> u64 {
        self.handle.as_raw() as u64
    }

    pub fn origin(&self) -> Origin<'static> {
        self.session.origin(self.scope())
    }

    pub fn send(&self, body: &Body) {
        self.session.send(&self.origin(), body);
    }

    pub fn memory(&self) -> MutexGuard<'_, MappedMemory> {
        lock(&self.memory)
    }

    pub fn queues(&self) -> Vec<Arc<Queue>> {
        read(&self.queues).clone()
    }

    pub fn queue(&self, handle: vk::Queue) -> Option<Arc<Queue>> {
        read(&self.queues).iter().find(|queue| queue.handle == handle).cloned()
    }

    pub fn add_queue(&self, handle: vk::Queue, family: u32) {
        let mut queues = write(&self.queues);
        if !handle.is_null() && queues.iter().all(|queue| queue.handle != handle) {
            let index = queues.len();
            queues.push(Arc::new(Queue {
                handle,
                family,
                index,
                turn: Mutex::new(()),
            }));
        }
    }

    /// Says so if the program uses a device address that a replay cannot have again.
    pub fn check_addresses(&self) {
        if self.patcher.addresses == Addresses::Unrepeatable {
            self.session
                .limitation("the program uses device addresses, which this driver cannot give again at replay");
        }
    }
}

unsafe fn is_sparse(info: &vk::DeviceCreateInfo) -> bool {
    // SAFETY: The caller passes a valid info.
    let (plain, chained) = unsafe {
        (
            info.enabled_features.as_ref(),
            chain::find::<vk::PhysicalDeviceFeatures2>(info.next),
        )
    };
    plain
        .or(chained.map(|chained| &chained.features))
        .is_some_and(|features| features.sparse_binding != vk::FALSE)
}

unsafe fn describe(instance: &Dispatch, physical_device: vk::PhysicalDevice) -> DeviceFacts {
    const MAX_FAMILIES: u32 = 64;
    let mut facts = DeviceFacts::default();
    let mut count = MAX_FAMILIES;
    facts
        .queue_families
        .resize(count as usize, vk::QueueFamilyProperties::default());
    // SAFETY: The queries write into locals that have room.
    unsafe {
        instance.call(args::GetPhysicalDeviceProperties {
            physical_device,
            properties: &raw mut facts.properties,
        });
        let memory_properties = &raw mut facts.memory;
        instance.call(args::GetPhysicalDeviceMemoryProperties {
            physical_device,
            memory_properties,
        });
        instance.call(args::GetPhysicalDeviceQueueFamilyProperties {
            physical_device,
            queue_family_property_count: &raw mut count,
            queue_family_properties: facts.queue_families.as_mut_ptr(),
        });
        if facts.properties.api_version >= vk::make_version(1, 2, 0) {
            let mut driver = vk::PhysicalDeviceDriverProperties::default();
            let mut properties = vk::PhysicalDeviceProperties2 {
                next: (&raw mut driver).cast(),
                ..Default::default()
            };
            instance.call(args::GetPhysicalDeviceProperties2 {
                physical_device,
                properties: &raw mut properties,
            });
            facts.driver = format!("{} {}", driver.driver_name, driver.driver_info)
                .trim()
                .to_owned();
        }
    }
    facts.queue_families.truncate(count as usize);
    facts
}
