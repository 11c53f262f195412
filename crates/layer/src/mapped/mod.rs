//! A device's host-visible memory. What the program writes there goes into the capture, and what the GPU writes does
//! not: that would make a broken replay look right.
//!
//! Commands name most of what the GPU writes. The rest is whatever descriptors and addresses expose to shaders.

mod allocation;
mod exposure;
mod gpu_writes;
mod guards;
mod host_writes;
mod named_writes;
mod pages;
mod progress;
mod ranges;
pub mod refresher;
mod residents;
mod stores;
mod unrepeatable;
mod write_records;

use std::io;

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_commands::AddressMap;
use vulkanalia::vk;

use self::allocation::{Allocation, Scene, Written};
pub use self::exposure::Shape;
pub use self::pages::Backing;
pub use self::progress::{Point, Progress};
pub use self::residents::Resource;
pub use self::stores::Stores;
use self::unrepeatable::Unrepeatable;
use crate::device::Device;
use crate::effects::{Effects, Write};

/// One element of a submit. Semaphores come with values, which binary ones ignore.
#[derive(Default)]
pub struct Batch {
    pub waits: Vec<(vk::Semaphore, u64)>,
    pub effects: Effects,
    pub signals: Vec<(vk::Semaphore, u64)>,
}

#[derive(Default)]
pub struct MappedMemory {
    prefers_two_views: bool,
    pub progress: Progress,
    /// A wait of the layer's own has failed, so it tries no other.
    pub has_stalled: bool,
    has_refresher: bool,
    allocations: FxHashMap<vk::DeviceMemory, Allocation>,
    /// The allocations that the program can write now, those that unfinished commands write, and those with anything
    /// that shaders can reach.
    mapped: FxHashSet<vk::DeviceMemory>,
    busy: FxHashSet<vk::DeviceMemory>,
    exposed: FxHashSet<vk::DeviceMemory>,
    /// Those that have held both tiled images and other resources.
    mixed: FxHashSet<vk::DeviceMemory>,
    unbound: FxHashMap<Resource, Shape>,
    homes: FxHashMap<Resource, vk::DeviceMemory>,
    /// Each view's buffer, offset and size.
    views: FxHashMap<vk::BufferView, (vk::Buffer, u64, u64)>,
    addresses: AddressMap,
    /// Of the buffers that are in no host-visible allocation.
    unrepeatable: FxHashMap<Resource, Unrepeatable>,
    /// Imports that share host memory.
    overlapping: Vec<[vk::DeviceMemory; 2]>,
    stores: Stores,
    has_sparse: bool,
}

/// Runs `$work` on each of some allocations.
macro_rules! each {
    ($memory:ident, $device:ident, $handles:expr, |$allocation:ident, $scene:ident| $work:expr) => {
        for handle in $handles {
            let stores_through_addresses = $memory.stores.through_addresses;
            let $scene = Scene {
                device: $device,
                progress: &$memory.progress,
                stores_through_addresses,
            };
            if let Some($allocation) = $memory.allocations.get_mut(handle) {
                $work;
            }
        }
    };
}

impl MappedMemory {
    pub fn new(prefers_two_views: bool) -> Self {
        Self {
            prefers_two_views,
            ..Self::default()
        }
    }

    pub fn allocate(
        &mut self,
        device: &Device,
        memory: vk::DeviceMemory,
        size: u64,
        backing: Backing,
    ) -> io::Result<()> {
        let allocation = self
            .allocations
            .entry(memory)
            .insert_entry(Allocation::new(memory, size, backing))
            .into_mut();
        // The program needs no mapping to write to memory of its own.
        if let Some(own) = allocation.imported_addresses() {
            allocation.map(device, 0..size)?;
            let overlaps = |other: &&vk::DeviceMemory| {
                let addresses = self.allocations.get(other).and_then(Allocation::imported_addresses);
                addresses.is_some_and(|other| other.start < own.end && own.start < other.end)
            };
            self.overlapping
                .extend(self.mapped.iter().filter(overlaps).map(|other| [*other, memory]));
            self.mapped.insert(memory);
        }
        Ok(())
    }

    /// The result holds pages that the driver uses until it has freed the memory.
    pub fn free(&mut self, device: &Device, memory: vk::DeviceMemory) -> Option<impl Sized + use<>> {
        [&mut self.mapped, &mut self.busy, &mut self.exposed, &mut self.mixed]
            .into_iter()
            .for_each(|set| _ = set.remove(&memory));
        self.overlapping.retain(|pair| !pair.contains(&memory));
        let mut allocation = self.allocations.remove(&memory)?;
        allocation.remove_guards(device);
        Some(allocation)
    }

    /// Precedes the destruction of the device, after which nothing may touch what the program has leaked.
    pub fn close(&mut self) {
        [&mut self.mapped, &mut self.busy, &mut self.exposed]
            .into_iter()
            .for_each(FxHashSet::clear);
    }

    /// A preinitialized image cannot declare that it may be bound to imported pages, and new memory may be for one.
    pub fn prefers_two_views(&self) -> bool {
        self.prefers_two_views && !self.unbound.values().any(|shape| shape.is_preinitialized)
    }

    pub fn is_tracked(&self, memory: vk::DeviceMemory) -> bool {
        self.allocations.contains_key(&memory)
    }

    /// [`MappedMemory::catch_up`] follows it, once the call is stored.
    pub fn map(&mut self, device: &Device, memory: vk::DeviceMemory, offset: u64, size: u64) -> io::Result<*mut u8> {
        let allocation = self.allocations.get_mut(&memory).ok_or(io::ErrorKind::NotFound)?;
        let start = allocation.map(device, offset..offset.saturating_add(size))?;
        self.mapped.insert(memory);
        Ok(start.wrapping_add(offset as usize))
    }

    pub fn catch_up(&mut self, device: &Device, memory: vk::DeviceMemory) {
        each!(self, device, [&memory], |allocation, scene| allocation.catch_up(scene));
    }

    pub fn unmap(&mut self, device: &Device, memory: vk::DeviceMemory) {
        each!(
            self,
            device,
            [&memory],
            |allocation, scene| if !allocation.is_imported() {
                allocation.unmap(scene);
                self.mapped.remove(&memory);
            }
        );
    }

    /// Stores the program's writes to one allocation.
    pub fn flush(&mut self, device: &Device, memory: vk::DeviceMemory) {
        each!(self, device, [&memory], |allocation, scene| allocation
            .prepare(scene, None, false));
    }

    /// The program is about to read these bytes, whatever it knows of the work that writes them.
    pub fn invalidate(&mut self, device: &Device, memory: vk::DeviceMemory, offset: u64, size: u64) {
        each!(self, device, [&memory], |allocation, scene| allocation
            .show_unfinished(scene, offset..offset.saturating_add(size)));
    }

    pub fn flush_image(&mut self, device: &Device, image: vk::Image) {
        if let Some((memory, _)) = self.home(Resource::Image(image)) {
            self.flush(device, memory);
        }
    }

    /// What the program would find in an allocation that it has used, once its writes have been stored.
    pub fn host_bytes(&self, memory: vk::DeviceMemory, offset: u64, size: u64) -> Option<&[u8]> {
        self.allocations.get(&memory)?.host_bytes(offset, size)
    }

    pub fn flush_all(&mut self, device: &Device) {
        each!(self, device, &self.mapped, |allocation, scene| allocation
            .prepare(scene, None, false));
    }

    pub fn destroy(&mut self, device: &Device, resource: Resource) {
        self.unbound.remove(&resource);
        self.unrepeatable.remove(&resource);
        if let Resource::Buffer(buffer) = resource {
            self.addresses.remove(vkreel_codec::id(buffer));
        }
        each!(
            self,
            device,
            self.homes.remove(&resource).iter(),
            |allocation, scene| allocation.remove_resident(scene, resource)
        );
    }

    /// Stores the program's writes, and notes what the batches will write. It precedes the driver's call.
    pub fn submit(&mut self, device: &Device, queue: usize, batches: &[Batch], fence: vk::Fence) {
        let has_stores = batches.iter().any(|batch| self.has_stores(&batch.effects));
        let targets: Vec<_> = batches.iter().map(|batch| self.targets(&batch.effects)).collect();
        let written: Vec<_> = targets.iter().map(|targets| self.resolve(targets)).collect();
        let mut by_all: FxHashMap<_, Written> = FxHashMap::default();
        for (memory, written) in written
            .iter()
            .flatten()
            .filter(|(memory, _)| self.mapped.contains(memory))
        {
            by_all.entry(*memory).or_default().add(written);
        }
        self.report_overlapping_imports(device, |memory| {
            by_all.contains_key(memory) || (has_stores && self.exposed.contains(memory))
        });
        for memory in &self.mapped {
            each!(self, device, [memory], |allocation, scene| allocation.prepare(
                scene,
                by_all.get(memory),
                has_stores
            ));
        }
        for ((batch, targets), written) in batches.iter().zip(targets).zip(written) {
            let mark = self.progress.begin_batch(queue, &batch.waits);
            if self.has_stores(&batch.effects) {
                self.progress.note_stores(mark);
            }
            if batch.effects.waits_for_host {
                self.progress.note_wait_for_event(mark);
            }
            self.follow_unrepeatable(&targets);
            let is_gated = !written.is_empty() && self.progress.is_waiting_for_host();
            for (memory, mut written) in written {
                each!(self, device, [&memory], |allocation, scene| allocation.add_pending(
                    scene,
                    mark,
                    std::mem::take(&mut written),
                    is_gated
                ));
                self.busy.insert(memory);
            }
            self.progress.end_batch(mark, &batch.signals);
        }
        self.progress.attach_fence(queue, fence);
    }

    /// Each import has a stand-in of its own, in a replay too, so the GPU does not see through one what it wrote
    /// through another.
    fn report_overlapping_imports(&self, device: &Device, is_written: impl Fn(&vk::DeviceMemory) -> bool) {
        if self.overlapping.iter().flatten().any(is_written) {
            device.session.limitation(
                "the GPU writes to host memory that the program has imported twice, which is captured as two",
            );
        }
    }

    /// The driver has written an image on the calling thread.
    pub fn written_by_host(&mut self, device: &Device, image: vk::Image) {
        let targets = self.targets(&Effects {
            writes: vec![Write::Image(image)],
            ..Effects::default()
        });
        self.follow_unrepeatable(&targets);
        for (memory, Written { shared, opaque, .. }) in self.resolve(&targets) {
            let written = Written {
                alone: shared,
                opaque,
                ..Written::default()
            };
            each!(self, device, [&memory], |allocation, scene| allocation
                .take_in(scene, &written));
        }
    }

    /// The program has seen these points reached. It follows the storing of that call.
    pub fn reach(&mut self, device: &Device, points: Vec<Point>) {
        let have_stores_finished = self.progress.reach(points);
        let exposed = self.exposed.difference(&self.busy).filter(|_| have_stores_finished);
        each!(self, device, self.busy.iter().chain(exposed), |allocation, scene| {
            allocation.finish(scene, have_stores_finished)
        });
        self.busy
            .retain(|memory| self.allocations.get(memory).is_some_and(Allocation::has_pending));
    }

    /// The program has seen a sign of progress that names no batch, such as an event or a query's result.
    pub fn peek(&mut self, device: &Device) {
        let exposed = self
            .exposed
            .difference(&self.busy)
            .filter(|_| self.progress.are_stores_pending());
        each!(self, device, self.busy.iter().chain(exposed), |allocation, scene| {
            allocation.peek(scene)
        });
    }

    /// Whether a shadow may hide from the program what unfinished work writes.
    pub fn hides_unfinished(&mut self, device: &Device) -> bool {
        let mut hides = false;
        let written = self
            .busy
            .iter()
            .chain(&self.exposed)
            .filter(|memory| self.mapped.contains(memory));
        each!(self, device, written, |allocation, scene| hides =
            hides || !allocation.hidden(scene).is_empty());
        hides
    }

    /// True once, when the first shadow hides something.
    pub fn needs_refresher(&mut self, device: &Device) -> bool {
        let is_needed = !self.has_refresher && self.hides_unfinished(device);
        self.has_refresher |= is_needed;
        is_needed
    }

    pub fn show_unfinished(&mut self, device: &Device) {
        each!(self, device, &self.mapped, |allocation, scene| allocation
            .show_unfinished(scene, 0..u64::MAX));
    }

    pub fn has_unsettled(&self) -> bool {
        self.mapped
            .iter()
            .filter_map(|memory| self.allocations.get(memory))
            .any(Allocation::has_unsettled)
    }

    pub fn give_up_unsettled(&mut self, device: &Device) {
        each!(self, device, &self.mapped, |allocation, scene| allocation
            .give_up_unsettled(scene));
    }

    pub fn is_waiting_for_host(&self) -> bool {
        self.progress.is_waiting_for_host()
    }
}
