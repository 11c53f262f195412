//! The live devices, blocks and resources of a capture, and the bindings between them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::ids::{DeviceId, IdOf, MemoryId, ObjectId};

use super::coverage::Coverage;
use crate::history::{Gpu, History, Lifetime, MemoryTypeId, Resource, Step};

const MAX_GPUS: usize = 64;

/// Which part of a resource a binding holds. An opaque range has its offset last, and zeros before it.
pub(super) type BoundPart = [u64; 4];

#[derive(Default)]
struct LiveBlock {
    index: u32,
    device: DeviceId,
    bindings: FxHashSet<u32>,
    coverage: Coverage,
    /// By offset, the bindings that have had their bytes to themselves so far.
    unshared: BTreeMap<u64, u32>,
    most_shared: u64,
}

pub(super) struct LiveResource {
    pub index: u32,
    device: DeviceId,
    /// A binding here may have ended with its block.
    pub bindings: BTreeMap<BoundPart, u32>,
}

/// Every change happens at the history's next step. A call that names no live object changes nothing.
#[derive(Default)]
pub(super) struct Objects {
    pub history: History,
    /// The index of each one's GPU, and its blocks and resources.
    devices: FxHashMap<DeviceId, (u8, BTreeSet<ObjectId>)>,
    blocks: FxHashMap<MemoryId, LiveBlock>,
    pub resources: FxHashMap<ObjectId, LiveResource>,
    /// The indices of the resources that have shared a byte with another.
    pub aliased: FxHashSet<u32>,
}

impl Objects {
    fn step(&self) -> Step {
        self.history.next_step()
    }

    pub fn device_count(&self) -> usize {
        self.devices.len()
    }

    pub fn add_device(&mut self, id: DeviceId, gpu: Gpu) -> Option<()> {
        let gpus = &mut self.history.gpus;
        let index = gpus.iter().position(|known| *known == gpu).unwrap_or(gpus.len());
        if index == gpus.len() {
            (index < MAX_GPUS).then(|| gpus.push(gpu))?;
        }
        self.devices.insert(id, (index as u8, BTreeSet::new()));
        Some(())
    }

    pub fn remove_device(&mut self, id: ObjectId) -> Option<()> {
        let (_, objects) = self.devices.remove(&id)?;
        for object in objects {
            if let Some(life) = self.remove(object) {
                life.is_leak = true;
            }
        }
        Some(())
    }

    pub fn add_block(&mut self, device: DeviceId, id: MemoryId, size: u64, memory_type: u32) -> Option<u32> {
        let (gpu, objects) = self.devices.get_mut(&device)?;
        self.history.gpus[usize::from(*gpu)].types.get(memory_type as usize)?;
        objects.insert(id.into()).then_some(())?;
        let memory_type = MemoryTypeId {
            gpu: *gpu,
            index: memory_type as u8,
        };
        let index = self.history.layout.allocate(self.step(), id.raw(), size, memory_type);
        let block = self.blocks.entry(id).insert_entry(LiveBlock::default()).into_mut();
        (block.index, block.device) = (index, device);
        Some(index)
    }

    pub fn add_resource(&mut self, device: DeviceId, resource: Resource) -> Option<()> {
        let (_, objects) = self.devices.get_mut(&device)?;
        objects.insert(resource.id.into()).then_some(())?;
        let index = self.history.resources.len() as u32;
        let live = LiveResource {
            index,
            device,
            bindings: BTreeMap::new(),
        };
        self.resources.insert(resource.id.into(), live);
        self.history.resources.push(resource);
        Some(())
    }

    pub fn block_index(&self, id: impl IdOf<vulkanalia::vk::DeviceMemory>) -> Option<usize> {
        Some(self.blocks.get(&id.into())?.index as usize)
    }

    pub fn resource(&mut self, id: ObjectId) -> Option<&mut Resource> {
        Some(&mut self.history.resources[self.resources.get(&id)?.index as usize])
    }

    /// Ends a block or a resource.
    pub fn remove(&mut self, id: ObjectId) -> Option<&mut Lifetime> {
        let step = self.step();
        let (device, life) = if let Some(resource) = self.resources.remove(&id) {
            resource.bindings.into_values().for_each(|binding| self.unbind(binding));
            let life = &mut self.history.resources[resource.index as usize].life;
            (resource.device, life)
        } else {
            let bindings = self.blocks.get(&id)?.bindings.clone();
            bindings.into_iter().for_each(|binding| self.unbind(binding));
            let block = self.blocks.remove(&id)?;
            self.history.layout.free(step, block.index);
            (block.device, &mut self.history.layout.blocks[block.index as usize].life)
        };
        self.devices.get_mut(&device).map(|(_, objects)| objects.remove(&id));
        life.end = step;
        Some(life)
    }

    /// Puts part of a resource at `offset` in a block, in place of where that part was.
    pub fn bind(&mut self, id: ObjectId, part: BoundPart, memory: MemoryId, offset: u64, size: u64) -> Option<()> {
        if let Some(earlier) = self.resources.get_mut(&id)?.bindings.remove(&part) {
            self.unbind(earlier);
        }
        let step = self.step();
        let resource = self.resources.get_mut(&id)?;
        let live = self.blocks.get_mut(&memory)?;
        let block = &mut self.history.layout.blocks[live.index as usize];
        let size = size.min(block.size.checked_sub(offset)?);
        let covered = live.coverage.add(offset..offset + size);
        if live.coverage.shared > live.most_shared {
            (live.most_shared, block.most_aliased) = (live.coverage.shared, step);
        }
        let layout = &mut self.history.layout;
        let binding = layout.bind(step, resource.index, live.index, offset..offset + size, covered);
        if covered < size {
            self.aliased.insert(resource.index);
            while let Some((&start, &index)) = live.unshared.range(..offset + size).next_back()
                && let other = layout.bindings[index as usize]
                && start + other.size > offset
            {
                live.unshared.remove(&start);
                self.aliased.insert(other.resource);
            }
        } else if size > 0 {
            live.unshared.insert(offset, binding);
        }
        live.bindings.insert(binding);
        resource.bindings.insert(part, binding);
        self.history.resources[resource.index as usize].binding = binding;
        Some(())
    }

    pub fn unbind(&mut self, index: u32) {
        let step = self.step();
        let layout = &mut self.history.layout;
        let binding = layout.bindings[index as usize];
        if let Some(block) = self
            .blocks
            .get_mut(&MemoryId::new(layout.blocks[binding.block as usize].id))
            && block.bindings.remove(&index)
        {
            if block.unshared.get(&binding.offset) == Some(&index) {
                block.unshared.remove(&binding.offset);
            }
            let uncovered = block.coverage.remove(binding.offset..binding.offset + binding.size);
            layout.unbind(step, index, uncovered);
        }
    }
}
