//! What a frame finds at its start and overwrites.

mod undo;

use std::collections::{BTreeMap, BTreeSet};

use vkreel_codec::ids::{DescriptorSetId, DeviceId, MemoryId, ObjectId, QueryPoolId};
use vkreel_device::contents::Snapshot;
use vkreel_device::{InputKeeper, KeptInputs};
use vkreel_state::{Details, Object, Tracker};
use vulkanalia::vk::{BufferUsageFlags as BufferUsage, ImageUsageFlags as ImageUsage};

use crate::device::Device;
use crate::queues::Schedule;
use crate::restoring::QueryValues;
use crate::{Replayer, Result};

/// A buffer with any of these can be written by a command that does not name it.
const WRITTEN_UNNAMED: BufferUsage = BufferUsage::STORAGE_BUFFER
    .union(BufferUsage::STORAGE_TEXEL_BUFFER)
    .union(BufferUsage::TRANSFORM_FEEDBACK_BUFFER_EXT)
    .union(BufferUsage::TRANSFORM_FEEDBACK_COUNTER_BUFFER_EXT)
    .union(BufferUsage::SHADER_DEVICE_ADDRESS)
    .union(BufferUsage::ACCELERATION_STRUCTURE_STORAGE_KHR);

/// What the calls of a frame show that it may change. Whatever a shader can write is saved in any case.
#[derive(Default)]
pub struct Overwritten {
    /// The buffers, images and descriptor sets that are named by a call or a command that may change them.
    pub named: BTreeSet<ObjectId>,
    /// As memory, offset and size.
    pub host_writes: BTreeSet<(MemoryId, u64, u64)>,
    /// In the same way, the bytes that resources have left behind and that the frame binds others to.
    pub taken_over: Vec<(MemoryId, u64, u64)>,
    /// The query pools whose results are copied.
    pub copied_pools: BTreeSet<QueryPoolId>,
}

/// The state and the contents at a frame's start. It holds objects of the replayer's devices, so it is dropped first.
pub struct FrameSnapshot {
    state: Tracker,
    /// By id. A device that the frame makes has none.
    devices: BTreeMap<DeviceId, DeviceStart>,
}

#[derive(Default)]
struct DeviceStart {
    schedule: Schedule,
    /// As memory, offset and bytes.
    host_bytes: Vec<(MemoryId, u64, Vec<u8>)>,
    /// In the same way, those that resources have left behind.
    vacated_bytes: Vec<(MemoryId, u64, Vec<u8>)>,
    query_values: QueryValues,
    structures: KeptInputs,
    resources: Vec<Snapshot>,
    descriptor_sets: Vec<DescriptorSetId>,
}

impl FrameSnapshot {
    /// The replayer is idle at the frame's start. From now on it keeps what it has made.
    pub fn save(replayer: &mut Replayer, overwritten: &Overwritten) -> Result<Self> {
        let state = replayer.state.clone();
        let mut devices = BTreeMap::new();
        replayer.is_in_run = true;
        for (id, device) in &mut replayer.devices {
            device.run_start = Some(device.handles.made());
            device.descriptors.freeze();
            let mut start = DeviceStart {
                schedule: device.queues.schedule.clone(),
                structures: device.structures.keeper().map(InputKeeper::save).unwrap_or_default(),
                ..DeviceStart::default()
            };
            let saved = start.save(*id, device, overwritten, &state);
            // The copies that were asked for must not outlive their snapshots.
            device.finish_transfers().and(saved)?;
            devices.insert(*id, start);
        }
        Ok(Self { state, devices })
    }

    /// Destroys what has been made since, and brings the contents and the state back. No work is held.
    pub fn put_back(&self, replayer: &mut Replayer) -> Result<()> {
        let nothing = DeviceStart::default();
        for (id, device) in &mut replayer.devices {
            let start = self.devices.get(id).unwrap_or(&nothing);
            device.undo_run(*id, &self.state, &replayer.state)?;
            device.structures.keeper().inspect(|it| it.put_back(&start.structures));
            device.queues.schedule = start.schedule.clone();
            device.query_values = start.query_values.clone();
            for (memory, offset, bytes) in &start.vacated_bytes {
                device.write_vacated(*memory, *offset, bytes, &self.state)?;
            }
            for (memory, offset, bytes) in &start.host_bytes {
                device.memories.write(*memory, *offset, bytes)?;
            }
            for set in &start.descriptor_sets {
                device.rewrite_set(*set, device.handles.get(*set)?, &self.state)?;
            }
            for snapshot in &start.resources {
                // SAFETY: A run destroys nothing that was there before it.
                unsafe { device.transfers()?.put_back(snapshot)? };
            }
            device.finish_transfers()?;
        }
        replayer.state = self.state.clone();
        Ok(())
    }
}

impl DeviceStart {
    fn save(&mut self, id: DeviceId, device: &mut Device, overwritten: &Overwritten, state: &Tracker) -> Result<()> {
        for &(memory, offset, size) in &overwritten.host_writes {
            if device.handles.entry(memory).is_some() {
                let bytes = device.memories.read(memory, offset, size)?;
                self.host_bytes.push((memory, offset, bytes.into_owned()));
            }
        }
        let is_its = |object: ObjectId| state.object(object).is_some_and(|object| object.device == id);
        for &(memory, offset, size) in overwritten.taken_over.iter().filter(|bytes| is_its(bytes.0.into())) {
            match device.read_vacated(memory, offset, size, state) {
                Ok(bytes) => self.vacated_bytes.push((memory, offset, bytes)),
                Err(error) if error.is_fatal() => return Err(error),
                Err(error) => device
                    .notes
                    .limit(format!("Memory {memory} cannot be put back between runs: {error}.")),
            }
        }
        let is_made = |pool: &QueryPoolId| state.query_pool(*pool).is_some() && device.handles.entry(*pool).is_some();
        let pools: Vec<_> = overwritten.copied_pools.iter().copied().filter(is_made).collect();
        self.query_values = device.save_queries(&pools, state)?;
        device.query_values = self.query_values.clone();
        for (buffer, size) in device.structure_storages() {
            // SAFETY: The buffer is the device's own, and stays for as long as its structure.
            self.resources
                .push(unsafe { device.transfers()?.snapshot_buffer(buffer, size)? });
        }
        let is_here = |object: &&Object| {
            object.device == id && state.is_usable(object.id) && device.handles.entry(object.id).is_some()
        };
        let mut objects: Vec<_> = state.objects().filter(is_here).collect();
        // Of resources that share memory, the one that is put back last keeps its contents.
        objects.sort_by_key(|object| (state.image(object.id).map(|image| image.changed_at), object.id));
        for object in objects {
            let is_named = overwritten.named.contains(&object.id);
            // SAFETY: The resource is this device's, has memory, and is in the state that the tracker knows.
            unsafe {
                match &object.details {
                    Details::DescriptorSet(_) if is_named => self.descriptor_sets.push(object.id.cast()),
                    Details::Buffer(buffer) if buffer.is_for_preprocessing => {}
                    Details::Buffer(buffer)
                        if buffer.usage.intersects(WRITTEN_UNNAMED)
                            || (is_named && buffer.usage.contains(BufferUsage::TRANSFER_DST)) =>
                    {
                        let handle = device.handles.get(object.id)?;
                        self.resources
                            .push(device.transfers()?.snapshot_buffer(handle, buffer.size)?);
                    }
                    Details::Image(image) if is_named || image.usage.contains(ImageUsage::STORAGE) => {
                        let info = device.image_info(object.id.cast(), state)?;
                        let here = &device.translation;
                        let ranges = image.layouts.ranges().into_iter();
                        let states = Vec::from_iter(
                            ranges.map(|(range, it)| (range, here.layout(it.layout), here.family(it.queue_family))),
                        );
                        self.resources.push(device.transfers()?.snapshot_image(&info, &states)?);
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }
}
