//! Executes records, one at a time and in order.

use std::collections::BTreeMap;
use std::sync::Arc;

use vkreel_codec::ids::{AnyId, BufferId, DeviceId, IdOf, ImageId, MemoryId, ObjectId, QueryPoolId};
use vkreel_codec::{Arena, Call, Cursor, Role};
use vkreel_device::contents::ImageInfo;
use vkreel_device::{Gpu, InstanceOptions, Vulkan};
use vkreel_format::{ApiCall, Body, Record};
use vkreel_schema::{Command, Level, args};
use vkreel_state::{ByteRanges, DefaultTarget, Tracker, id};
use vulkanalia::vk;

use crate::checks::OpenProbes;
use crate::crashes;
use crate::device::Device;
use crate::error::required;
use crate::handles::Decoded;
use crate::options::Notes;
use crate::pictures::{Picture, Purpose};
use crate::restoring::restored_object;
use crate::{Checks, ImageData, Options, ReplayError, Result, Subresource};

/// Device extensions that a replay may enable depend on these.
const INSTANCE_EXTENSIONS: [&str; 2] = ["VK_KHR_surface", "VK_EXT_debug_report"];

/// The program's devices and all their objects, as the records so far have made them.
#[derive(Default)]
pub struct Replayer {
    options: Options,
    pub(crate) state: Tracker,
    /// By id.
    pub(crate) devices: BTreeMap<DeviceId, Device>,
    /// One instance stands for all of the program's.
    vulkan: Option<Arc<Vulkan>>,
    identity: [(String, u32); 2],
    arena: Arena,
    notes: Notes,
    has_pending_transfers: bool,
    pub(crate) is_for_session: bool,
    /// A session is running its frame, and will want to undo that.
    pub(crate) is_in_run: bool,
    /// Without it, checksums are passed over.
    pub(crate) checks: Option<Checks>,
    probes: OpenProbes,
    /// The first image of the last present.
    pub(crate) presented: Option<DefaultTarget>,
    pub(crate) shown: Vec<(u64, ImageData)>,
    /// The numbers of the descriptors as which the program exported memory, each with that memory.
    pub(crate) exports: Vec<(i32, MemoryId)>,
    pub(crate) frame: u64,
    pub(crate) gpu_name: Option<String>,
}

impl Replayer {
    /// No driver is loaded until the capture makes a device.
    pub fn new(options: Options) -> Self {
        Self {
            options,
            ..Self::default()
        }
    }

    /// The records start at the beginning of a capture or of a keyframe, and hold no later keyframe.
    pub fn execute(&mut self, record: &Record) -> Result<()> {
        let body = record.body();
        let restored = restored_object(&body);
        if std::mem::replace(&mut self.has_pending_transfers, restored.is_some()) && restored.is_none() {
            self.devices.values_mut().try_for_each(Device::finish_transfers)?;
        }
        match restored {
            Some(object) => self.with_device(object, |device, state| device.restore(object, &body, state))?,
            None => self.follow(record, &body)?,
        }
        self.state.apply(record)?;
        self.note_keyframe_limits();
        self.collect_pictures();
        Ok(())
    }

    /// Says where work depends on something that the keyframe could not give back exactly.
    fn note_keyframe_limits(&self) {
        if self.state.has_bound_unsaved_bytes() {
            self.notes
                .limit("A resource gets memory whose contents the keyframe lacks, as nothing was bound to it then.");
        }
        if self.state.has_copied_unsaved_query() {
            self.notes
                .limit("The results of queries from before the keyframe are used, and the keyframe lacks them.");
        }
        let is_substituted = |image| {
            let both = self.state.image(image).zip(self.device_of(image).ok());
            both.is_some_and(|(image, device)| device.translation.formats.contains_key(&image.format))
        };
        let has_replaced = self.devices.values().any(|it| it.translation.has_replaced.get());
        if has_replaced && self.state.loaded_restored_depth().any(is_substituted) {
            self.notes
                .limit("A pass loads depth from the keyframe in another format, so it may no longer test equal.");
        }
    }

    fn follow(&mut self, record: &Record, body: &Body) -> Result<()> {
        match *body {
            // Making the call again could only end this process as it did the program's.
            Body::ApiCall(call) if call.is_unfinished => {}
            Body::ApiCall(call) => {
                crashes::note_call(self.frame, call.entry);
                let mut arena = std::mem::take(&mut self.arena);
                let outcome = self.call(record, &call, &arena);
                arena.reset();
                self.arena = arena;
                outcome.map_err(|error| error.in_call(call.entry.name()))?;
            }
            Body::Recording(recording) => {
                self.with_device(recording.command_buffer, |device, state| {
                    device.record(&recording, state)
                })?;
            }
            Body::MemoryWrite(write) => self.with_device(write.memory, |device, _| {
                device.handles.get::<vk::DeviceMemory>(write.memory)?;
                write
                    .iter()
                    .try_for_each(|(offset, data)| device.memories.write(write.memory, offset, data))
            })?,
            Body::FrameEnd(end) => {
                self.frame = end.frame.saturating_add(1);
                self.devices
                    .values_mut()
                    .filter(|_| !self.is_in_run)
                    .for_each(|device| device.sweep(&self.state));
            }
            Body::KeyframeBegin(begin) => {
                // No queue family then has to be given what it owned.
                self.options.single_queue = true;
                self.frame = begin.frame;
            }
            Body::Limitation(limitation) => self.notes.limit(String::from_utf8_lossy(limitation.text)),
            Body::ImageProbe(probe) if self.checks.is_some() => {
                self.probes.open(probe.serial, probe.frame, probe.image);
                let target = DefaultTarget {
                    image: probe.image,
                    mip: probe.mip,
                    layer: probe.layer,
                    layout: probe.layout,
                    queue: probe.queue,
                };
                self.request_picture(&target, Purpose::Checksum { serial: probe.serial })?;
            }
            Body::ImageHash(hashed) => {
                if let Some(checks) = &mut self.checks {
                    self.probes.add_hash(hashed.serial, hashed.hash, checks);
                }
            }
            Body::QueueDrained(drained) => {
                self.with_device(drained.queue, |device, state| device.drain(drained.queue, state))?
            }
            Body::MemoryHash(hash) => self.check_host_read(hash.memory, body)?,
            Body::TexelHash(hash) => self.check_host_read(hash.image, body)?,
            Body::QueryHash(hash) => self.check_host_read(hash.pool, body)?,
            Body::Unchecked(results) => {
                if let Some(checks) = &mut self.checks {
                    checks.unchecked.add(&results, &self.state, self.frame);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn check_host_read(&mut self, object: impl AnyId, hash: &Body) -> Result<()> {
        if self.checks.is_some() {
            let device = self.device_id(object)?;
            if let Some((checks, device)) = self.checks.as_mut().zip(self.devices.get_mut(&device)) {
                checks.count_host_read(hash, device, &self.state, self.frame)?;
            }
        }
        Ok(())
    }

    fn call(&mut self, record: &Record, call: &ApiCall, arena: &Arena) -> Result<()> {
        let decode = || Decoded::new(call.entry, call.args, arena);
        let parent = ObjectId::new(Cursor::new(call.args).u64().unwrap_or(0));
        match (call.command(), call.command().info().level) {
            (Command::CreateInstance, _) => self.note_identity(decode()?.call),
            (Command::CreateDevice, _) if call.result() == vk::Result::SUCCESS => self.make_device(call, &decode()?)?,
            (Command::DestroyDevice, _) if !self.is_in_run => {
                if let Some(mut device) = self.devices.remove(&parent) {
                    device.force(None, &self.state)?;
                    device.queues.wait_idle()?;
                }
            }
            (Command::DestroyDevice, _) | (_, Level::Global | Level::Instance) => {}
            _ => {
                let decoded = decode()?;
                if call.result() == vk::Result::SUCCESS {
                    self.follow_sharing(parent.cast(), decoded.call)?;
                }
                self.with_device(parent, |device, state| device.execute(record, call, &decoded, state))?;
                if let Some(args) = decoded.call.try_args::<args::QueuePresentKHR>() {
                    let images = self
                        .device_of(parent)?
                        .presented_images(required(args.get(|args| &args.present_info))?);
                    let layout = vk::ImageLayout::PRESENT_SRC_KHR;
                    let queue = id(args.queue);
                    self.presented = images.first().map(|&image| DefaultTarget {
                        image,
                        mip: 0,
                        layer: 0,
                        layout,
                        queue,
                    });
                }
            }
        }
        Ok(())
    }

    fn note_identity(&mut self, call: Call) {
        let info = call.args::<args::CreateInstance>().get(|args| &args.create_info);
        if let Some(info) = info.and_then(|info| info.get(|info| &info.application_info)) {
            let application = info.text(|info| &info.application_name);
            let engine = info.text(|info| &info.engine_name);
            let names = [(application, info.application_version), (engine, info.engine_version)];
            self.identity = names.map(|(name, version)| (name.unwrap_or_default().into_owned(), version));
        }
    }

    fn make_device(&mut self, call: &ApiCall, decoded: &Decoded) -> Result<()> {
        let id = required(decoded.with_role(Role::Output).next())?.id;
        if self.devices.contains_key(&id) {
            return Ok(());
        }
        let vulkan = match &self.vulkan {
            Some(vulkan) => vulkan,
            None => self.vulkan.insert(Arc::new(Vulkan::open(&InstanceOptions {
                gpu: self.options.gpu.clone(),
                validation: self.options.validation.clone(),
                extensions: INSTANCE_EXTENSIONS.map(str::to_owned).to_vec(),
                identity: self.identity.clone(),
            })?)),
        };
        let facts = call.decode_facts()?.device;
        let how = (&self.options, self.is_for_session);
        let mut device = Device::create(
            vulkan.clone(),
            id.cast(),
            decoded,
            facts.as_deref(),
            how,
            self.notes.clone(),
        )?;
        device.run_start = self.is_in_run.then(|| device.handles.made());
        self.gpu_name = Some(device.properties.device_name.to_string_lossy().into_owned());
        self.devices.insert(id.cast(), device);
        Ok(())
    }

    /// The id of the device that has an object.
    pub fn device_id(&self, object: impl AnyId) -> Result<DeviceId> {
        let object = object.into();
        // An object that a session keeps for its edits may be unknown to the state at this moment.
        let mut devices = self.devices.iter();
        let kept = || Some(*devices.find(|(_, it)| it.handles.entry(object).is_some())?.0);
        let device = self.state.object(object).map(|object| object.device).or_else(kept);
        let missing = || ReplayError::Invalid(format!("object {object} does not exist"));
        device
            .filter(|device| self.devices.contains_key(device))
            .ok_or_else(missing)
    }

    pub(crate) fn device_of(&self, object: impl AnyId) -> Result<&Device> {
        required(self.devices.get(&self.device_id(object)?))
    }

    pub(crate) fn with_device<T>(
        &mut self,
        object: impl AnyId,
        act: impl FnOnce(&mut Device, &Tracker) -> Result<T>,
    ) -> Result<T> {
        let id = self.device_id(object)?;
        act(required(self.devices.get_mut(&id))?, &self.state)
    }

    pub(crate) fn request_picture(&mut self, target: &DefaultTarget, purpose: Purpose) -> Result<()> {
        self.with_device(target.queue, |device, state| {
            device.request_picture(target, purpose, state)
        })?;
        self.collect_pictures();
        Ok(())
    }

    fn collect_pictures(&mut self) {
        for device in self.devices.values_mut() {
            for picture in device.queues.pictures.drain(..) {
                match (picture, &mut self.checks) {
                    (Picture::Hashed { serial, hash }, Some(checks)) => self.probes.add_hash(serial, hash, checks),
                    (Picture::Hashed { .. }, None) => {}
                    (Picture::Shown { frame, image }, _) => self.shown.push((frame, image)),
                }
            }
        }
    }

    /// Whether work is held back until a later record gives the signal that it waits for.
    pub fn holds_work(&self) -> bool {
        self.devices.values().any(|device| device.queues.holds_work())
    }

    /// Waits for all work but what is [held](Self::holds_work).
    pub fn wait_idle(&mut self) -> Result<()> {
        self.devices
            .values_mut()
            .try_for_each(|device| device.finish_transfers().and(device.queues.wait_idle()))
    }

    /// The program's objects after the records so far.
    pub fn state(&self) -> &Tracker {
        &self.state
    }

    /// The name of the GPU, once the capture has made a device.
    pub fn gpu_name(&self) -> Option<&str> {
        self.gpu_name.as_deref()
    }

    /// What was changed to suit this GPU, as sentences.
    pub fn adaptations(&self) -> Vec<String> {
        self.notes.lists().adaptations.clone()
    }

    /// Why the results may differ from the program's, as sentences.
    pub fn limitations(&self) -> Vec<String> {
        self.devices.values().for_each(Device::note_stray_address);
        self.notes.lists().limitations.clone()
    }

    /// Whether the capture's own GPU has given other addresses after all. A replay that
    /// [translates](Options::translates_addresses) them can then do what this one cannot.
    pub fn has_missed_addresses(&self) -> bool {
        (self.devices.values()).any(|it| it.memories.has_other_addresses)
    }

    /// Adds a sentence to the [limitations](Self::limitations).
    pub fn note_limitation(&self, text: &str) {
        self.notes.limit(text);
    }
}

/// Access to the GPU's side of the program's objects. `object` is the id of any object of the device that is meant.
impl Replayer {
    /// Fences, semaphores, swapchains, queues, templates and memory are emulated, and have null handles.
    pub fn handle<H: vk::Handle<Repr: TryFrom<u64>>>(&self, id: impl IdOf<H>) -> Result<H> {
        self.device_of(id)?.handles.get(id)
    }

    /// The device on this GPU.
    pub fn gpu(&self, object: impl AnyId) -> Result<&Gpu> {
        Ok(&self.device_of(object)?.gpu)
    }

    /// An image as this device has it.
    pub fn image_info(&self, image: ImageId) -> Result<ImageInfo> {
        self.device_of(image)?.image_info(image, &self.state)
    }

    /// Waits for the device's work first.
    pub fn read_buffer(&mut self, buffer: BufferId, offset: u64, size: u64) -> Result<Vec<u8>> {
        self.with_device(buffer, |device, state| device.read_buffer(buffer, offset, size, state))
    }

    /// By buffer, the bytes in which the program has acceleration structures that lie elsewhere on this GPU.
    pub fn unused_structure_bytes(&self) -> BTreeMap<BufferId, ByteRanges> {
        let mut unused = BTreeMap::<_, ByteRanges>::new();
        let addresses = self.devices.values().flat_map(|device| &device.addresses);
        for (structure, _) in addresses.flat_map(|it| &it.rooms).filter(|(_, room)| room.size() > 0) {
            if let Some(info) = self.state.structure(*structure).map(|it| it.info) {
                let bytes = info.offset..info.offset.saturating_add(info.size);
                unused.entry(info.buffer).or_default().insert(bytes);
            }
        }
        unused
    }

    /// A subresource that holds nothing yet reads as zeros.
    pub fn read_image(&mut self, image: ImageId, subresource: Subresource) -> Result<ImageData> {
        self.with_device(image, |device, state| device.read_image(image, subresource, state))
    }

    /// Bytes of any memory, with or without a resource that is bound to them.
    pub fn read_vacated(&mut self, memory: MemoryId, offset: u64, size: u64) -> Result<Vec<u8>> {
        self.with_device(memory, |device, state| device.read_vacated(memory, offset, size, state))
    }

    /// The 64-bit values of each query as the program would find them, and then its availability.
    pub fn read_queries(&mut self, pool: QueryPoolId, queries: std::ops::Range<u32>) -> Result<Vec<u8>> {
        self.with_device(pool, |device, state| device.read_queries(pool, queries, state))
    }

    /// What the program would find at these offsets of host-visible memory.
    pub fn read_memory(&mut self, memory: MemoryId, offset: u64, size: u64) -> Result<Vec<u8>> {
        self.with_device(memory, |device, _| {
            device.queues.wait_idle()?;
            Ok(device.memories.read(memory, offset, size)?.into_owned())
        })
    }
}
