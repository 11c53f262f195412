//! Blocks of device memory, and what lies where in them.

use std::ops::Range;

use super::{Lifetime, NONE, Name, Step};

/// A memory type of one of the history's GPUs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MemoryTypeId {
    pub gpu: u8,
    pub index: u8,
}

/// One `VkDeviceMemory`.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub id: u64,
    pub size: u64,
    pub memory_type: MemoryTypeId,
    pub life: Lifetime,
    pub name: Name,
    pub stack: u32,
    pub is_dedicated: bool,
    pub was_mapped: bool,
    /// The first step at which resources shared the most of its bytes.
    pub most_aliased: Step,
}

/// A resource's stay in one place. It lies inside its block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Binding {
    pub resource: u32,
    pub block: u32,
    pub offset: u64,
    pub size: u64,
    pub life: Lifetime,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub step: Step,
    pub memory_type: MemoryTypeId,
    /// Whether it changes the bytes allocated, or else those that resources cover.
    pub is_block: bool,
    pub bytes: i64,
}

#[derive(Default)]
pub(crate) struct Layout {
    pub blocks: Vec<Block>,
    pub bindings: Vec<Binding>,
    /// In order of step.
    pub changes: Vec<Change>,
}

impl Layout {
    pub fn allocate(&mut self, step: Step, id: u64, size: u64, memory_type: MemoryTypeId) -> u32 {
        self.blocks.push(Block {
            id,
            size,
            memory_type,
            life: Lifetime::starting_at(step),
            name: Name::default(),
            stack: NONE,
            is_dedicated: false,
            was_mapped: false,
            most_aliased: NONE,
        });
        let block = self.blocks.len() as u32 - 1;
        self.change(step, block, true, size as i64);
        block
    }

    pub fn free(&mut self, step: Step, block: u32) {
        self.blocks[block as usize].life.end = step;
        self.change(step, block, true, -(self.blocks[block as usize].size as i64));
    }

    /// `covered` is the number of these bytes that no other resource holds.
    pub fn bind(&mut self, step: Step, resource: u32, block: u32, bytes: Range<u64>, covered: u64) -> u32 {
        self.change(step, block, false, covered as i64);
        self.bindings.push(Binding {
            resource,
            block,
            offset: bytes.start,
            size: bytes.end - bytes.start,
            life: Lifetime::starting_at(step),
        });
        self.bindings.len() as u32 - 1
    }

    pub fn unbind(&mut self, step: Step, binding: u32, uncovered: u64) {
        self.bindings[binding as usize].life.end = step;
        self.change(step, self.bindings[binding as usize].block, false, -(uncovered as i64));
    }

    fn change(&mut self, step: Step, block: u32, is_block: bool, bytes: i64) {
        let memory_type = self.blocks[block as usize].memory_type;
        self.changes.push(Change {
            step,
            memory_type,
            is_block,
            bytes,
        });
    }
}
