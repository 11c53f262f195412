//! The live devices, blocks and resources of a capture, and the bindings between them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::coverage::Coverage;
use crate::history::{Binding, Gpu, History, Life, Resource, Step, TypeSlot};

const MAX_GPUS: usize = 64;

/// Which part of a resource a binding holds. An opaque range has its offset last, and zeros before it.
pub(super) type Part = [u64; 4];

struct LiveDevice {
    gpu: u8,
    objects: BTreeSet<u64>,
}

struct LiveBlock {
    index: u32,
    device: u64,
    bindings: FxHashSet<u32>,
    coverage: Coverage,
    /// By offset, the bindings that have had their bytes to themselves so far.
    unshared: BTreeMap<u64, u32>,
    most_shared: u64,
}

pub(super) struct LiveResource {
    pub index: u32,
    device: u64,
    /// A binding here may have ended with its block.
    pub bindings: BTreeMap<Part, u32>,
}

/// Every change happens at the history's next step. A call that names no live object changes nothing.
#[derive(Default)]
pub(super) struct Objects {
    pub history: History,
    devices: FxHashMap<u64, LiveDevice>,
    blocks: FxHashMap<u64, LiveBlock>,
    pub resources: FxHashMap<u64, LiveResource>,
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

    pub fn add_device(&mut self, id: u64, gpu: Gpu) -> Option<()> {
        let gpus = &mut self.history.gpus;
        let index = gpus.iter().position(|known| *known == gpu).unwrap_or(gpus.len());
        if index == gpus.len() {
            (index < MAX_GPUS).then(|| gpus.push(gpu))?;
        }
        self.devices.insert(
            id,
            LiveDevice {
                gpu: index as u8,
                objects: BTreeSet::new(),
            },
        );
        Some(())
    }

    pub fn remove_device(&mut self, id: u64) -> Option<()> {
        for object in self.devices.remove(&id)?.objects {
            if let Some(life) = self.remove(object) {
                life.is_leak = true;
            }
        }
        Some(())
    }

    pub fn add_block(&mut self, device: u64, id: u64, size: u64, memory_type: u32) -> Option<u32> {
        let step = self.step();
        let owner = self.devices.get_mut(&device)?;
        self.history.gpus[usize::from(owner.gpu)]
            .types
            .get(memory_type as usize)?;
        owner.objects.insert(id).then_some(())?;
        let index = self.history.layout.allocate(
            step,
            id,
            size,
            TypeSlot {
                gpu: owner.gpu,
                index: memory_type as u8,
            },
        );
        let (bindings, coverage, unshared) = Default::default();
        self.blocks.insert(
            id,
            LiveBlock {
                index,
                device,
                bindings,
                coverage,
                unshared,
                most_shared: 0,
            },
        );
        Some(index)
    }

    pub fn add_resource(&mut self, device: u64, resource: Resource) -> Option<()> {
        self.devices
            .get_mut(&device)?
            .objects
            .insert(resource.id)
            .then_some(())?;
        let index = self.history.resources.len() as u32;
        self.resources.insert(
            resource.id,
            LiveResource {
                index,
                device,
                bindings: BTreeMap::new(),
            },
        );
        self.history.resources.push(resource);
        Some(())
    }

    pub fn block_index(&self, id: u64) -> Option<usize> {
        Some(self.blocks.get(&id)?.index as usize)
    }

    pub fn resource(&mut self, id: u64) -> Option<&mut Resource> {
        Some(&mut self.history.resources[self.resources.get(&id)?.index as usize])
    }

    /// Ends a block or a resource.
    pub fn remove(&mut self, id: u64) -> Option<&mut Life> {
        let step = self.step();
        let (device, life) = if let Some(resource) = self.resources.remove(&id) {
            resource.bindings.into_values().for_each(|binding| self.unbind(binding));
            (
                resource.device,
                &mut self.history.resources[resource.index as usize].life,
            )
        } else {
            self.blocks
                .get(&id)?
                .bindings
                .clone()
                .into_iter()
                .for_each(|binding| self.unbind(binding));
            let block = self.blocks.remove(&id)?;
            self.history.layout.free(step, block.index);
            (block.device, &mut self.history.layout.blocks[block.index as usize].life)
        };
        self.devices.get_mut(&device).map(|device| device.objects.remove(&id));
        life.end = step;
        Some(life)
    }

    /// Puts part of a resource at `offset` in a block, in place of where that part was.
    pub fn bind(&mut self, id: u64, part: Part, memory: u64, offset: u64, size: u64) -> Option<()> {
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
        let binding = Binding {
            resource: resource.index,
            block: live.index,
            offset,
            size,
            life: Life::starting_at(step),
        };
        let binding = self.history.layout.bind(binding, covered);
        if covered < size {
            self.aliased.insert(resource.index);
            while let Some((&start, &index)) = live.unshared.range(..offset + size).next_back()
                && let other = self.history.layout.bindings[index as usize]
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
        let Binding {
            block, offset, size, ..
        } = self.history.layout.bindings[index as usize];
        if let Some(block) = self.blocks.get_mut(&self.history.layout.blocks[block as usize].id)
            && block.bindings.remove(&index)
        {
            if block.unshared.get(&offset) == Some(&index) {
                block.unshared.remove(&offset);
            }
            self.history
                .layout
                .unbind(step, index, block.coverage.remove(offset..offset + size));
        }
    }
}
