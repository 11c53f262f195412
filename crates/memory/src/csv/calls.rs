//! Turns lines into calls, and follows the pointers in them.

use rustc_hash::FxHashMap;

use super::fields::{Fields, Parsed, quoted};
use crate::history::{
    Call, CreateParams, Defragmentation, Function, History, MAX_SIZE, NONE, Operation, Requirements, Resource, flags,
};

#[derive(Default)]
pub(super) struct CallReader {
    pub history: History,
    pub is_always_dedicated: bool,
    /// What each live pointer stands for. A pointer is used again after a free.
    resources: FxHashMap<u64, u32>,
    pools: FxHashMap<u64, u32>,
    line: u32,
}

impl CallReader {
    /// Something about the line that is being read.
    fn note(&mut self, text: String) {
        self.history.notes.add(format!("line {}: {text}", self.line));
    }

    pub fn read(&mut self, line: u32, mut fields: Fields) -> Parsed<()> {
        self.line = line;
        let thread = fields.number("thread id")? as u32;
        let seconds = fields.seconds()?;
        let frame = fields.small("frame index")?;
        let name = fields.word("function's name")?;
        let function =
            Function::named(name).ok_or_else(|| format!("{} is not a function that VMA records", quoted(name)))?;
        let operation = self
            .operation(function, &mut fields)
            .map_err(|cause| format!("{}: {cause}", function.name()))?;
        self.history.calls.push(Call {
            line,
            thread,
            frame,
            seconds,
            function: Some(function),
            operation,
        });
        if self.history.frames.last() != Some(&frame.into()) {
            self.history.frames.push(frame.into());
        }
        Ok(())
    }

    pub fn finish(mut self) -> History {
        let frames = &mut self.history.frames;
        frames.extend(frames.is_empty().then_some(0));
        frames.sort_unstable();
        frames.dedup();
        self.history.listed_count = self.history.resources.len();
        self.history
    }

    /// Nothing changes before the whole line has been read.
    fn operation(&mut self, function: Function, fields: &mut Fields) -> Parsed<Operation> {
        use CreateParams::Memory;
        use Function::*;
        let last_pointer = |fields: &mut Fields, what| fields.pointer(what).and_then(|it| fields.finish().map(|()| it));
        let operation = match function {
            CreateBuffer => self.allocate(function, fields.buffer()?, None, false, fields)?,
            CreateImage => self.allocate(function, fields.image()?, None, false, fields)?,
            AllocateMemory | AllocateMemoryPages => {
                self.allocate(function, Memory, Some(fields.requirements()?), false, fields)?
            }
            AllocateMemoryForBuffer | AllocateMemoryForImage => {
                let requirements = fields.requirements()?;
                let is_dedicated =
                    fields.at_most("requires-dedicated column", 1)? | fields.at_most("prefers-dedicated column", 1)?;
                self.allocate(function, Memory, Some(requirements), is_dedicated != 0, fields)?
            }
            CreateLostAllocation => {
                let pointer = last_pointer(fields, "allocation")?;
                self.add(pointer, Resource::new(0, Memory, None, self.history.next_step()));
                None
            }
            DestroyBuffer | DestroyImage | FreeMemory => {
                self.free(last_pointer(fields, "allocation")?).map(Operation::Free)
            }
            FreeMemoryPages => {
                let pointers = fields.pointers("allocation")?;
                fields.finish()?;
                let resources = pointers.into_iter().filter_map(|pointer| self.free(pointer)).collect();
                Some(Operation::FreeList(append(&mut self.history.lists, resources)))
            }
            SetAllocationUserData => self.resource(fields.pointer("allocation")?).and_then(|index| {
                let resource = &mut self.history.resources[index as usize];
                (resource.request.flags & flags::COPY_STRING != 0).then(|| {
                    resource.name = self.history.names.add(&fields.text());
                    Operation::Rename(index, resource.name)
                })
            }),
            MapMemory => self.resource(last_pointer(fields, "allocation")?).map(Operation::Map),
            UnmapMemory => self.resource(last_pointer(fields, "allocation")?).map(Operation::Unmap),
            TouchAllocation | GetAllocationInfo => {
                self.resource(last_pointer(fields, "allocation")?).map(Operation::Touch)
            }
            FlushAllocation | InvalidateAllocation | ResizeAllocation => {
                let pointer = fields.pointer("allocation")?;
                let range = match function {
                    ResizeAllocation => [0, fields.at_most("new size", MAX_SIZE)?],
                    _ => [fields.number("offset")?, fields.limit("size")?],
                };
                fields.finish()?;
                let range = append(&mut self.history.ranges, range);
                self.resource(pointer).map(|resource| match function {
                    FlushAllocation => Operation::Flush(resource, range),
                    InvalidateAllocation => Operation::Invalidate(resource, range),
                    _ => Operation::Resize(resource, range),
                })
            }
            CreatePool => {
                let (pool, pointer) = (fields.pool()?, last_pointer(fields, "pool")?);
                (pointer != 0).then(|| {
                    let index = append(&mut self.history.pools, pool);
                    self.pools.insert(pointer, index);
                    Operation::CreatePool(index)
                })
            }
            DestroyPool => {
                let pointer = last_pointer(fields, "pool")?;
                self.pool(pointer)
                    .and_then(|_| self.pools.remove(&pointer))
                    .map(Operation::DestroyPool)
            }
            SetPoolName => {
                let pool = self.pool(fields.pointer("pool")?);
                pool.map(|pool| Operation::NamePool(pool, self.history.names.add(&fields.text())))
            }
            MakePoolAllocationsLost => self.pool(last_pointer(fields, "pool")?).map(Operation::MakeLost),
            DefragmentationBegin => Some(self.defragmentation(fields)?),
            DefragmentationEnd => last_pointer(fields, "context").map(|_| None)?,
            CreateAllocator => fields.finish().map(|()| None)?,
            DestroyAllocator => {
                fields.finish()?;
                let step = self.history.next_step();
                for index in std::mem::take(&mut self.resources).into_values() {
                    let life = &mut self.history.resources[index as usize].life;
                    (life.end, life.is_leak) = (step, true);
                }
                self.pools = Default::default();
                Some(Operation::DestroyAllocator)
            }
        };
        Ok(operation.unwrap_or(Operation::None))
    }

    fn allocate(
        &mut self,
        function: Function,
        params: CreateParams,
        requirements: Option<Requirements>,
        wants_dedicated: bool,
        fields: &mut Fields,
    ) -> Parsed<Option<Operation>> {
        let (mut request, pool) = fields.request()?;
        let (single, pages) = match function {
            Function::AllocateMemoryPages => (0, fields.pointers("allocation")?),
            _ => (fields.pointer("allocation")?, Vec::new()),
        };
        request.pool = self.pool(pool).unwrap_or(NONE);
        if (wants_dedicated || self.is_always_dedicated) && pool == 0 && request.flags & flags::NEVER_ALLOCATE == 0 {
            request.flags |= flags::DEDICATED;
        }
        let has_name = request.flags & flags::COPY_STRING != 0;
        let text = if has_name { fields.text() } else { "".into() };
        let name = self.history.names.add(&text);
        let mut resource = Resource::new(0, params, requirements, self.history.next_step());
        (resource.request, resource.name) = (request, name);
        let first = self.history.resources.len() as u32;
        pages.into_iter().for_each(|page| self.add(page, resource.clone()));
        self.add(single, resource);
        let count = self.history.resources.len() as u32 - first;
        if count == 0 {
            self.note(format!("{} failed when it was recorded", function.name()));
        }
        Ok((count > 0).then_some(Operation::Allocate { first, count, name }))
    }

    fn defragmentation(&mut self, fields: &mut Fields) -> Parsed<Operation> {
        fields.small("defragmentation flags")?;
        let resources = fields.pointers("allocation")?;
        let pools = fields.pointers("pool")?;
        let on_cpu = [fields.limit("CPU byte limit")?, fields.limit("CPU count limit")?];
        let on_gpu = [fields.limit("GPU byte limit")?, fields.limit("GPU count limit")?];
        let may_use_gpu = fields.pointer("command buffer")? != 0;
        fields.pointer("context")?;
        fields.finish()?;
        let [max_bytes, max_moves] =
            [0, 1].map(|index| on_cpu[index].saturating_add(on_gpu[index] * u64::from(may_use_gpu)));
        let mut resources = Vec::from_iter(resources.into_iter().filter_map(|pointer| self.resource(pointer)));
        resources.sort_unstable();
        let pools = pools.into_iter().filter_map(|pointer| self.pool(pointer)).collect();
        let defragmentation = Defragmentation {
            resources,
            pools,
            max_bytes,
            max_moves,
        };
        let index = append(&mut self.history.defragmentations, defragmentation);
        Ok(Operation::Defragment(index))
    }

    /// A call that failed has a null pointer, and made nothing.
    fn add(&mut self, pointer: u64, resource: Resource) {
        if pointer != 0 {
            let id = self.history.resources.len() as u64 + 1;
            let index = append(&mut self.history.resources, Resource { id, ..resource });
            if self.resources.insert(pointer, index).is_some() {
                self.note(format!("allocation {pointer:X} is made again without a free"));
            }
        }
    }

    fn free(&mut self, pointer: u64) -> Option<u32> {
        let known = self.resources.remove(&pointer);
        let index = known.or_else(|| self.note_unknown("allocation", pointer))?;
        self.history.resources[index as usize].life.end = self.history.next_step();
        Some(index)
    }

    fn resource(&mut self, pointer: u64) -> Option<u32> {
        let known = self.resources.get(&pointer).copied();
        known.or_else(|| self.note_unknown("allocation", pointer))
    }

    fn pool(&mut self, pointer: u64) -> Option<u32> {
        let known = self.pools.get(&pointer).copied();
        known.or_else(|| self.note_unknown("pool", pointer))
    }

    fn note_unknown(&mut self, what: &str, pointer: u64) -> Option<u32> {
        if pointer != 0 {
            self.note(format!("there is no live {what} {pointer:X}"));
        }
        None
    }
}

fn append<T>(list: &mut Vec<T>, item: T) -> u32 {
    list.push(item);
    list.len() as u32 - 1
}
