//! The VMA calls that would give a capture's resources the same memory types and lifetimes.

use vulkanalia::vk::MemoryPropertyFlags as Property;

use crate::csv::preamble_lines;
use crate::history::{Block, CreateParams, Function, History, NONE, Operation, Request, Requirements, Resource, flags};

impl History {
    pub(super) fn infer_calls(&mut self) {
        let mut counts = vec![0u64; self.gpus.len()];
        for block in &self.layout.blocks {
            counts[usize::from(block.memory_type.gpu)] += 1;
        }
        self.main_gpu = (0..counts.len()).rev().max_by_key(|gpu| counts[*gpu]).unwrap_or(0);

        let mut is_stood_for = vec![false; self.layout.blocks.len()];
        for index in 0..self.resources.len() {
            let resource = &self.resources[index];
            if resource.binding != NONE && !resource.params.is_sparse() {
                let block = self.layout.bindings[resource.binding as usize].block as usize;
                is_stood_for[block] = true;
                self.infer_resource(index, block);
            }
        }
        // A block that held nothing, or only sparse pages, stays an allocation of its own.
        for index in (0..is_stood_for.len()).filter(|block| !is_stood_for[*block]) {
            let block = &self.layout.blocks[index];
            let requirements = Requirements::new(block.size, 1, u32::MAX);
            let mut resource = Resource::new(block.id, CreateParams::Memory, Some(requirements), block.life.start);
            (resource.life, resource.name) = (block.life, block.name);
            self.resources.push(resource);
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
        let (create, destroy) = match resource.params {
            CreateParams::Buffer { .. } => (Function::CreateBuffer, Function::DestroyBuffer),
            CreateParams::Image(_) => (Function::CreateImage, Function::DestroyImage),
            CreateParams::Memory => {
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
        if !resource.life.is_leak
            && let Some(last) = self.calls.get_mut(resource.life.end as usize)
        {
            (last.function, last.operation) = (Some(destroy), Operation::Free(index as u32));
        }
    }

    fn request_for(&self, block: &Block) -> Request {
        let gpu = usize::from(block.memory_type.gpu);
        let index = block.memory_type.index;
        let properties = self.gpus[gpu].types[usize::from(index)].flags;
        let flag = |flag: u32, is_set: bool| if is_set { flag } else { 0 };
        let mappable = (Property::HOST_VISIBLE | Property::HOST_COHERENT).bits();
        Request {
            flags: flags::COPY_STRING
                | flag(flags::DEDICATED, block.is_dedicated)
                | flag(flags::MAPPED, block.was_mapped),
            required: flag(properties & mappable, block.was_mapped),
            preferred: properties,
            type_bits: flag(1 << index, gpu == self.main_gpu),
            ..Request::PLAIN
        }
    }
}
