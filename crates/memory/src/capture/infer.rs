//! The VMA calls that would give a capture's resources the same memory types and lifetimes.

use vulkanalia::vk::MemoryPropertyFlags as Property;

use crate::csv::preamble_lines;
use crate::history::{Block, Function, History, NONE, Operation, Request, Requirements, Resource, Shape, flags};

impl History {
    pub(super) fn infer_calls(&mut self) {
        let mut counts = vec![0u64; self.gpus.len()];
        self.layout
            .blocks
            .iter()
            .for_each(|block| counts[usize::from(block.memory_type.gpu)] += 1);
        self.main_gpu = (0..counts.len()).rev().max_by_key(|gpu| counts[*gpu]).unwrap_or(0);

        let mut is_stood_for = vec![false; self.layout.blocks.len()];
        for index in 0..self.resources.len() {
            let resource = &self.resources[index];
            if resource.binding != NONE && !resource.shape.is_sparse() {
                let block = self.layout.bindings[resource.binding as usize].block as usize;
                is_stood_for[block] = true;
                self.infer_resource(index, block);
            }
        }
        // A block that held nothing, or only sparse pages, stays an allocation of its own.
        for index in (0..is_stood_for.len()).filter(|block| !is_stood_for[*block]) {
            let Block {
                id, size, life, name, ..
            } = self.layout.blocks[index];
            let resource = Resource::new(
                id,
                Shape::Memory,
                Some(Requirements::new(size, 1, u32::MAX)),
                life.start,
            );
            self.resources.push(Resource { life, name, ..resource });
            self.infer_resource(self.resources.len() - 1, index);
        }
        let mut line = preamble_lines(self.gpu());
        for call in &mut self.calls {
            line += u32::from(call.function.is_some());
            call.line = line;
        }
    }

    fn infer_resource(&mut self, index: usize, block: usize) {
        let request = self.request_for(&self.layout.blocks[block]);
        let resource = &mut self.resources[index];
        resource.request = request;
        if usize::from(self.layout.blocks[block].memory_type.gpu) != self.main_gpu {
            resource.requirements.type_bits = u32::MAX;
        }
        let (create, destroy) = match resource.shape {
            Shape::Buffer { .. } => (Function::CreateBuffer, Function::DestroyBuffer),
            Shape::Image(_) => (Function::CreateImage, Function::DestroyImage),
            Shape::Memory => {
                resource.request.flags |= flags::DEDICATED;
                (Function::AllocateMemory, Function::FreeMemory)
            }
        };
        let first = &mut self.calls[resource.life.start as usize];
        first.function = Some(create);
        first.operation = Operation::Allocate {
            first: index as u32,
            count: 1,
            name: resource.name,
        };
        if let Some(last) = self
            .calls
            .get_mut(resource.life.end as usize)
            .filter(|_| !resource.life.is_leak)
        {
            (last.function, last.operation) = (Some(destroy), Operation::Free(index as u32));
        }
    }

    fn request_for(&self, block: &Block) -> Request {
        let gpu = usize::from(block.memory_type.gpu);
        let index = block.memory_type.index;
        let properties = self.gpus[gpu].types[usize::from(index)].flags;
        let flag = |flag: u32, is_set: bool| if is_set { flag } else { 0 };
        Request {
            flags: flags::COPY_STRING
                | flag(flags::DEDICATED, block.is_dedicated)
                | flag(flags::MAPPED, block.was_mapped),
            required: flag(
                properties & (Property::HOST_VISIBLE | Property::HOST_COHERENT).bits(),
                block.was_mapped,
            ),
            preferred: properties,
            type_bits: flag(1 << index, gpu == self.main_gpu),
            ..Request::PLAIN
        }
    }
}
