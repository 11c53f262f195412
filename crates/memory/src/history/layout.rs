//! Blocks of device memory, and what lies where in them.

use super::{Life, NONE, Name, Step};

/// A memory type of one of the history's GPUs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TypeSlot {
    pub gpu: u8,
    pub index: u8,
}

/// One `VkDeviceMemory`.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub id: u64,
    pub size: u64,
    pub memory_type: TypeSlot,
    pub life: Life,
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
    pub life: Life,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub step: Step,
    pub memory_type: TypeSlot,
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
    pub fn allocate(&mut self, step: Step, id: u64, size: u64, memory_type: TypeSlot) -> u32 {
        self.changes.push(Change {
            step,
            memory_type,
            is_block: true,
            bytes: size as i64,
        });
        self.blocks.push(Block {
            id,
            size,
            memory_type,
            life: Life::starting_at(step),
            name: Name::default(),
            stack: NONE,
            is_dedicated: false,
            was_mapped: false,
            most_aliased: NONE,
        });
        self.blocks.len() as u32 - 1
    }

    pub fn free(&mut self, step: Step, block: u32) {
        let block = &mut self.blocks[block as usize];
        block.life.end = step;
        self.changes.push(Change {
            step,
            memory_type: block.memory_type,
            is_block: true,
            bytes: -(block.size as i64),
        });
    }

    /// `covered` is the number of its bytes that no other resource holds.
    pub fn bind(&mut self, binding: Binding, covered: u64) -> u32 {
        let memory_type = self.blocks[binding.block as usize].memory_type;
        self.changes.push(Change {
            step: binding.life.start,
            memory_type,
            is_block: false,
            bytes: covered as i64,
        });
        self.bindings.push(binding);
        self.bindings.len() as u32 - 1
    }

    pub fn unbind(&mut self, step: Step, binding: u32, uncovered: u64) {
        let binding = &mut self.bindings[binding as usize];
        binding.life.end = step;
        let memory_type = self.blocks[binding.block as usize].memory_type;
        self.changes.push(Change {
            step,
            memory_type,
            is_block: false,
            bytes: -(uncovered as i64),
        });
    }
}
