//! A device's host-visible memory. What the program writes there goes into the capture, and what the GPU writes does
//! not: that would make a broken replay look right.
//!
//! Commands name most of what the GPU writes. The rest is whatever descriptors and addresses expose to shaders.

mod addresses;
mod allocation;
mod guards;
mod pages;
mod progress;
mod ranges;
mod residents;
mod stores;
mod watcher;

use std::io;

use rustc_hash::{FxHashMap, FxHashSet};
use vulkanalia::vk;

use self::addresses::AddressBook;
use self::allocation::{Allocation, Scene, Written};
pub use self::pages::Backing;
pub use self::progress::{Point, Progress};
use self::ranges::Ranges;
use self::residents::Resident;
pub use self::residents::Resource;
pub use self::stores::Stores;
pub use self::watcher::PageWatcher;
use crate::device::Device;
use crate::effects::{Effects, Source, Write};

/// One element of a submit. Semaphores come with values, which binary ones ignore.
#[derive(Default)]
pub struct Batch {
    pub waits: Vec<(vk::Semaphore, u64)>,
    pub effects: Effects,
    pub signals: Vec<(vk::Semaphore, u64)>,
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub size: u64,
    /// A tiled image.
    pub is_opaque: bool,
    /// A linear image that draws or shaders can write.
    pub is_exposed: bool,
}

#[derive(Default)]
pub struct MappedMemory {
    pub prefers_two_views: bool,
    pub progress: Progress,
    allocations: FxHashMap<vk::DeviceMemory, Allocation>,
    /// The allocations that the program can write now, those that unfinished commands write, and those with anything
    /// that shaders can reach.
    mapped: FxHashSet<vk::DeviceMemory>,
    busy: FxHashSet<vk::DeviceMemory>,
    exposed: FxHashSet<vk::DeviceMemory>,
    unbound: FxHashMap<Resource, Shape>,
    homes: FxHashMap<Resource, vk::DeviceMemory>,
    /// Each view's buffer, offset and size.
    views: FxHashMap<vk::BufferView, (vk::Buffer, u64, u64)>,
    addresses: AddressBook,
    /// The buffers that query results have been copied to, at first or second hand.
    holding_queries: FxHashSet<vk::Buffer>,
    stores: Stores,
    has_sparse: bool,
}

/// Runs `$work` on each of some allocations.
macro_rules! each {
    ($memory:ident, $device:ident, $handles:expr, |$allocation:ident, $scene:ident| $work:expr) => {
        for handle in $handles {
            let stores_through_addresses = $memory.stores.through_addresses;
            let $scene = Scene { device: $device, progress: &$memory.progress, stores_through_addresses };
            if let Some($allocation) = $memory.allocations.get_mut(handle) {
                $work;
            }
        }
    };
}

impl MappedMemory {
    pub fn new(prefers_two_views: bool) -> Self {
        Self { prefers_two_views, ..Self::default() }
    }

    pub fn allocate(
        &mut self,
        device: &Device,
        memory: vk::DeviceMemory,
        size: u64,
        backing: Backing,
    ) -> io::Result<()> {
        let allocation = self.allocations.entry(memory).insert_entry(Allocation::new(memory, size, backing)).into_mut();
        // The program needs no mapping to write to memory of its own.
        if allocation.is_imported() {
            allocation.map(device, 0..size)?;
            self.mapped.insert(memory);
        }
        Ok(())
    }

    /// The result holds pages that the driver uses until it has freed the memory.
    pub fn free(&mut self, device: &Device, memory: vk::DeviceMemory) -> Option<impl Sized + use<>> {
        [&mut self.mapped, &mut self.busy, &mut self.exposed].into_iter().for_each(|set| _ = set.remove(&memory));
        let mut allocation = self.allocations.remove(&memory)?;
        allocation.remove_guards(device);
        Some(allocation)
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
        each!(self, device, [&memory], |allocation, scene| if !allocation.is_imported() {
            allocation.unmap(scene);
            self.mapped.remove(&memory);
        });
    }

    /// Stores the program's writes to one allocation.
    pub fn flush(&mut self, device: &Device, memory: vk::DeviceMemory) {
        each!(self, device, [&memory], |allocation, scene| allocation.prepare(scene, None, false));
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
        each!(self, device, &self.mapped, |allocation, scene| allocation.prepare(scene, None, false));
    }

    pub fn create(&mut self, resource: Resource, shape: Shape) {
        self.unbound.insert(resource, shape);
    }

    pub fn bind(&mut self, resource: Resource, memory: vk::DeviceMemory, offset: u64) {
        let (Some(shape), Some(allocation)) = (self.unbound.remove(&resource), self.allocations.get_mut(&memory))
        else {
            return;
        };
        let span = offset.min(allocation.size())..offset.saturating_add(shape.size).min(allocation.size());
        let exposed = if shape.is_exposed { span.clone() } else { 0..0 };
        allocation
            .residents
            .insert(resource, Resident { span, is_opaque: shape.is_opaque, exposed, has_address: false });
        self.homes.insert(resource, memory);
        if shape.is_exposed {
            self.exposed.insert(memory);
            self.stores.when_rendering = true;
        }
    }

    /// Sparse bindings are not followed: any work may write anywhere in such memory.
    pub fn bind_sparse(&mut self, memory: vk::DeviceMemory) {
        if let Some(allocation) = self.allocations.get_mut(&memory) {
            let span = 0..allocation.size();
            allocation.residents.insert(
                Resource::Sparse,
                Resident { exposed: span.clone(), span, is_opaque: false, has_address: false },
            );
            self.exposed.insert(memory);
            self.has_sparse = true;
        }
    }

    pub fn destroy(&mut self, resource: Resource) {
        self.unbound.remove(&resource);
        if let Resource::Buffer(buffer) = resource {
            self.holding_queries.remove(&buffer);
            self.addresses.remove(buffer);
        }
        if let Some(allocation) = self.homes.remove(&resource).and_then(|memory| self.allocations.get_mut(&memory))
            && let Some(resident) = allocation.residents.remove(resource).filter(|resident| resident.is_opaque)
        {
            allocation.unrepeatable.insert(resident.span);
        }
    }

    pub fn create_view(&mut self, view: vk::BufferView, info: &vk::BufferViewCreateInfo) {
        self.views.insert(view, (info.buffer, info.offset, info.range));
    }

    pub fn destroy_view(&mut self, view: vk::BufferView) {
        self.views.remove(&view);
    }

    fn home(&mut self, resource: Resource) -> Option<(vk::DeviceMemory, &mut Allocation)> {
        let memory = *self.homes.get(&resource)?;
        Some((memory, self.allocations.get_mut(&memory)?))
    }

    /// A descriptor lets shaders write this part of a buffer.
    pub fn expose(&mut self, buffer: vk::Buffer, offset: u64, size: u64) {
        let resource = Resource::Buffer(buffer);
        if let Some((memory, allocation)) = self.home(resource)
            && let Some(span) = allocation.residents.part(resource, offset, size)
        {
            allocation.residents.expose(resource, span);
            self.exposed.insert(memory);
        }
    }

    pub fn expose_view(&mut self, view: vk::BufferView) {
        if let Some(&(buffer, offset, size)) = self.views.get(&view) {
            self.expose(buffer, offset, size);
        }
    }

    pub fn expose_address(&mut self, address: u64, size: u64) {
        if let Some((buffer, offset)) = self.addresses.find(address) {
            self.expose(buffer, offset, size);
        }
    }

    pub fn give_address(&mut self, buffer: vk::Buffer, address: u64) {
        let resource = Resource::Buffer(buffer);
        if let Some((memory, allocation)) = self.home(resource)
            && let Some(span) = allocation.residents.part(resource, 0, vk::WHOLE_SIZE)
        {
            allocation.residents.give_address(resource);
            self.addresses.insert(buffer, address, span.end - span.start);
            self.exposed.insert(memory);
        }
    }

    pub fn add_shader(&mut self, stores: Stores) {
        if stores.through_addresses && !self.stores.through_addresses {
            self.allocations.values_mut().for_each(|allocation| allocation.residents.outdate_exposed());
        }
        self.stores = self.stores.or(stores);
    }

    fn has_stores(&self, effects: &Effects) -> bool {
        let by_shaders =
            (effects.renders && self.stores.when_rendering) || (effects.dispatches && self.stores.when_dispatching);
        by_shaders || self.has_sparse
    }

    /// Stores the program's writes, and notes what the batches will write. It precedes the driver's call.
    pub fn submit(&mut self, device: &Device, queue: usize, batches: &[Batch], fence: vk::Fence) {
        let has_stores = batches.iter().any(|batch| self.has_stores(&batch.effects));
        let written: Vec<_> = batches.iter().map(|batch| self.resolve(&batch.effects.writes)).collect();
        let mut by_all: FxHashMap<_, Written> = FxHashMap::default();
        for (memory, written) in written.iter().flatten().filter(|(memory, _)| self.mapped.contains(memory)) {
            by_all.entry(*memory).or_default().shared.extend(written.alone.iter().chain(written.shared.iter()));
        }
        for memory in &self.mapped {
            each!(self, device, [memory], |allocation, scene| allocation.prepare(
                scene,
                by_all.get(memory),
                has_stores
            ));
        }
        for (batch, written) in batches.iter().zip(written) {
            let mark = self.progress.begin_batch(queue, &batch.waits);
            if self.has_stores(&batch.effects) {
                self.progress.note_stores(mark);
            }
            if batch.effects.waits_for_host {
                self.progress.note_wait_for_event(mark);
            }
            // Until the program lets such work start, it may still write where the work will.
            let is_gated = !written.is_empty() && self.progress.is_waiting_for_host();
            for (memory, mut written) in written {
                if is_gated {
                    written.shared.add(&std::mem::take(&mut written.alone));
                }
                self.allocations.entry(memory).and_modify(|allocation| allocation.add_pending(mark, written));
                self.busy.insert(memory);
            }
            self.progress.end_batch(mark, &batch.signals);
        }
        self.progress.attach_fence(queue, fence);
    }

    /// The bytes of each allocation that these writes reach.
    fn resolve(&mut self, writes: &[Write]) -> FxHashMap<vk::DeviceMemory, Written> {
        let mut by_memory: FxHashMap<_, Written> = FxHashMap::default();
        for write in writes {
            let (resource, offset, size, source) = match *write {
                Write::Buffer { buffer, offset, size, source } => (Resource::Buffer(buffer), offset, size, source),
                Write::Image(image) => (Resource::Image(image), 0, vk::WHOLE_SIZE, Source::Partial),
                Write::Scratch(address) => {
                    let Some((buffer, offset)) = self.addresses.find(address) else { continue };
                    (Resource::Buffer(buffer), offset, vk::WHOLE_SIZE, Source::Driver)
                }
            };
            let holds_queries = source == Source::Queries
                || matches!(source, Source::Buffer(from) if self.holding_queries.contains(&from));
            if let (Resource::Buffer(buffer), true) = (resource, holds_queries) {
                self.holding_queries.insert(buffer);
            }
            let Some((memory, allocation)) = self.home(resource) else { continue };
            let is_opaque = allocation.residents.get(resource).is_some_and(|resident| resident.is_opaque);
            let Some(span) = allocation.residents.part(resource, offset, size).filter(|_| !is_opaque) else { continue };
            let (written, is_whole) =
                (by_memory.entry(memory).or_default(), matches!(source, Source::Whole | Source::Buffer(_)));
            if holds_queries || source == Source::Driver {
                allocation.unrepeatable.insert(span.clone());
            } else if is_whole {
                allocation.unrepeatable.remove(&span);
            }
            if is_whole { &mut written.alone } else { &mut written.shared }.insert(span);
        }
        by_memory
    }

    /// The driver has written an image on the calling thread.
    pub fn written_by_host(&mut self, device: &Device, image: vk::Image) {
        for (memory, written) in self.resolve(&[Write::Image(image)]) {
            each!(self, device, [&memory], |allocation, scene| allocation
                .take_in(scene, Written { alone: written.shared.clone(), shared: Ranges::default() }));
        }
    }

    /// The program has seen these points reached. It follows the storing of that call.
    pub fn reach(&mut self, device: &Device, points: Vec<Point>) {
        let have_stores_finished = self.progress.reach(points);
        let exposed = self.exposed.difference(&self.busy).filter(|_| have_stores_finished);
        each!(self, device, self.busy.iter().chain(exposed), |allocation, scene| allocation
            .finish(scene, have_stores_finished));
        self.busy.retain(|memory| self.allocations.get(memory).is_some_and(Allocation::has_pending));
    }

    /// The program has seen a sign of progress that names no batch, such as an event or a query's result.
    pub fn peek(&mut self, device: &Device) {
        let exposed = self.exposed.difference(&self.busy).filter(|_| self.progress.are_stores_pending());
        each!(self, device, self.busy.iter().chain(exposed), |allocation, scene| allocation.peek(scene));
    }

    pub fn is_waiting_for_host(&self) -> bool {
        self.progress.is_waiting_for_host()
    }
}
