//! Reads the memory history out of a capture's calls.

mod binds;
mod coverage;
mod infer;
mod objects;
mod uses;

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::ids::{IdOf, ObjectId};
use vkreel_codec::{Arena, Call, Facts, Ref, Role, id, match_call, visit_call_handles};
use vkreel_commands::{BufferInfo, Class, MemoryInfo, class, newest, object_name};
use vkreel_format::{ApiCall, Body, Header, Reader, Record};
use vkreel_schema::{Command, args};
use vulkanalia::vk::{self};

use self::objects::Objects;
use self::uses::Uses;
use crate::Result;
use crate::history::{
    self, Block, CreateParams, Function, Gpu, History, ImageParams, MAX_SIZE, MemoryUse, NONE, Operation, Requirements,
    Resource,
};

#[derive(Default)]
struct CaptureReader {
    objects: Objects,
    uses: Uses,
    frame: u64,
    seconds: f64,
    /// What a keyframe makes only so that other objects can be made from it.
    transient: FxHashSet<ObjectId>,
    stacks: FxHashMap<Vec<u8>, u32>,
}

impl History {
    /// Reads a whole capture. Damage ends the history early: see [`History::damage`]. `describe_stack` turns the
    /// stack of a record's header into lines.
    pub fn of_capture(reader: &Reader, describe_stack: &mut dyn FnMut(&[u8]) -> Vec<String>) -> Self {
        let mut scan = CaptureReader {
            frame: reader.frames().first().map_or(0, |frame| frame.number),
            ..Default::default()
        };
        let damage = scan.read(reader).err().map(|error| error.to_string());
        let mut history = scan.objects.history;
        history.stacks = vec![Vec::new(); scan.stacks.len()];
        for (stack, index) in &scan.stacks {
            history.stacks[*index as usize] = describe_stack(stack);
        }
        history.damage = damage.or(reader.damage().map(str::to_owned));
        history.frames = reader.frames().iter().map(|frame| frame.number).collect();
        history.gpus.extend(history.gpus.is_empty().then(Gpu::assumed));
        history.listed_count = history.resources.len();
        for index in 0..history.resources.len() {
            let resource = &history.resources[index];
            let is_opaque = resource.params.image().is_some_and(|image| image.tiling == 0);
            // The host, or another resource on the same bytes, may have read it.
            let is_exposed =
                |block: &Block| scan.objects.aliased.contains(&(index as u32)) || block.was_mapped && !is_opaque;
            history.resources[index].usage = match scan.uses.of(resource.id.into()) {
                MemoryUse::OnlyWritten if history.block_of(resource).is_some_and(is_exposed) => MemoryUse::Unknown,
                usage => usage,
            };
        }
        if history.first_own_step > 0 {
            history.notes.add("the capture starts during the run: what was freed before is not counted, and a resource that is unused here may be used in other frames");
        }
        history.infer_calls();
        history
    }
}

impl CaptureReader {
    fn read(&mut self, reader: &Reader) -> Result<()> {
        let readable = reader.records().map_while(Result::ok);
        for record in readable.take_while(Record::is_in_keyframe) {
            if let Body::ApiCall(call) = record.body() {
                self.transient.extend(destroyed_object(&call)?);
            }
        }
        let mut arena = Arena::new();
        for record in reader.records() {
            let record = record?;
            match record.body() {
                Body::ApiCall(call) if !call.is_unfinished && call.result().as_raw() >= 0 => {
                    arena.reset();
                    self.uses.follow_call(&call, &arena)?;
                    self.follow_call(&call, &record.header(), &arena)?;
                }
                Body::ApiCall(call) if call.command() == Command::AllocateMemory && !call.is_unfinished => {
                    self.note(format!("vkAllocateMemory failed in frame {}", self.frame));
                }
                Body::Recording(recording) => self.uses.follow_recording(&recording)?,
                Body::MemoryWrite(write) => self.mark_mapped(write.memory),
                Body::FrameEnd(end) => self.frame = end.frame.saturating_add(1),
                Body::KeyframeEnd(_) => self.objects.history.first_own_step = self.objects.history.next_step(),
                _ => {}
            }
        }
        Ok(())
    }

    fn follow_call(&mut self, call: &ApiCall, header: &Header, arena: &Arena) -> Result<()> {
        use Command::*;
        let device_count = self.objects.device_count();
        let is_step = match newest(call.command()) {
            CreateDevice | AllocateMemory | CreateBuffer | CreateImage => self
                .create(call.decode(arena)?, call.decode_facts()?, header.stack)
                .is_some(),
            DestroyDevice => destroyed_object(call)?
                .and_then(|id| self.objects.remove_device(id))
                .is_some(),
            FreeMemory | DestroyBuffer | DestroyImage => {
                destroyed_object(call)?.and_then(|id| self.objects.remove(id)).is_some()
            }
            command if matches!(class(command), Class::BindMemory | Class::BindSparse) => {
                self.objects.follow_bind(call.decode(arena)?, arena);
                true
            }
            MapMemory2 => {
                visit_call_handles(call.command(), call.args, |_, id| self.mark_mapped(id))?;
                false
            }
            SetDebugUtilsObjectNameEXT => {
                self.name(call.decode(arena)?, arena);
                false
            }
            _ => false,
        };
        if is_step {
            // One allocator stands for all the devices that are alive together.
            let (function, operation) = match (device_count, self.objects.device_count()) {
                (0, 1) => (Some(Function::CreateAllocator), Operation::None),
                (1, 0) => (Some(Function::DestroyAllocator), Operation::DestroyAllocator),
                _ => (None, Operation::None),
            };
            self.seconds = header.time.map_or(self.seconds, |nanoseconds| nanoseconds as f64 / 1e9);
            self.objects.history.calls.push(history::Call {
                line: 0,
                thread: header.thread,
                frame: self.frame.try_into().unwrap_or(u32::MAX),
                seconds: self.seconds,
                function,
                operation,
            });
        }
        Ok(())
    }

    fn create(&mut self, call: Call, facts: Facts, stack: &[u8]) -> Option<()> {
        let (device, id, params, handle_types) = match_call! { call;
            CreateBuffer(args) => {
                let info = args.get(|args| &args.create_info)?;
                let BufferInfo { size, flags, usage, .. } = info.into();
                let params = CreateParams::Buffer { flags: flags.bits(), usage: usage.bits(), size: size.min(MAX_SIZE) };
                let external = info.find::<vk::ExternalMemoryBufferCreateInfo>().map(|it| it.handle_types);
                (id(args.device), id(*args.get(|args| &args.buffer)?).untyped(), params, external)
            },
            CreateImage(args) => {
                let info = args.get(|args| &args.create_info)?;
                let external = info.find::<vk::ExternalMemoryImageCreateInfo>().map(|it| it.handle_types);
                (id(args.device), id(*args.get(|args| &args.image)?).untyped(), CreateParams::Image(image_params(&info)), external)
            },
            AllocateMemory(args) => return self.allocate(args, stack),
            CreateDevice(args) => {
                let gpu = facts.device.map_or_else(Gpu::assumed, |it| Gpu::new(&it.properties, &it.memory));
                return self.objects.add_device(id(*args.get(|args| &args.device)?), gpu);
            },
            _ => return None,
        };
        (!self.transient.contains(&id)).then_some(())?;
        let known = facts
            .requirements
            .map(|needs| Requirements::new(needs.size, needs.alignment, needs.memory_type_bits));
        let mut resource = Resource::new(id.raw(), params, known, self.objects.history.next_step());
        resource.stack = self.stack(stack);
        resource.is_shared = handle_types.is_some_and(|it| !it.is_empty());
        self.uses.add_resource(id, resource.is_shared);
        self.objects.add_resource(device, resource)
    }

    fn allocate(&mut self, args: Ref<args::AllocateMemory>, stack: &[u8]) -> Option<()> {
        let info = MemoryInfo::from(args.get(|args| &args.allocate_info)?);
        let (device, id) = (id(args.device), id(*args.get(|args| &args.memory)?));
        (!self.transient.contains(&id)).then_some(())?;
        let size = info.size.min(MAX_SIZE);
        let Some(index) = self.objects.add_block(device, id, size, info.type_index) else {
            self.note(format!(
                "memory {id} is left out: the capture does not describe its type"
            ));
            return None;
        };
        let stack = self.stack(stack);
        let block = &mut self.objects.history.layout.blocks[index as usize];
        block.stack = stack;
        block.was_mapped = info.is_host_import;
        block.is_dedicated = info.is_dedicated;
        Some(())
    }

    fn mark_mapped(&mut self, id: impl IdOf<vk::DeviceMemory>) {
        if let Some(index) = self.objects.block_index(id) {
            self.objects.history.layout.blocks[index].was_mapped = true;
        }
    }

    fn note(&mut self, text: String) {
        self.objects.history.notes.add(text);
    }

    fn name(&mut self, call: Call, arena: &Arena) -> Option<()> {
        let (id, text) = object_name(call, arena)?;
        let block = self.objects.block_index(id);
        let resource = self.objects.resources.get(&id).map(|live| live.index);
        let history = &mut self.objects.history;
        let name = match block {
            Some(index) => &mut history.layout.blocks[index].name,
            None => &mut history.resources[resource? as usize].name,
        };
        *name = history.names.add(&text);
        Some(())
    }

    fn stack(&mut self, bytes: &[u8]) -> u32 {
        if bytes.is_empty() {
            return NONE;
        }
        let count = self.stacks.len() as u32;
        *self.stacks.entry(bytes.to_vec()).or_insert(count)
    }
}

fn destroyed_object(call: &ApiCall) -> Result<Option<ObjectId>> {
    let mut destroyed = None;
    visit_call_handles(call.command(), call.args, |handle, id| {
        destroyed = (handle.role == Role::Destroyed).then_some(id).or(destroyed);
    })?;
    Ok(destroyed)
}

fn image_params(info: &vk::ImageCreateInfo) -> ImageParams {
    ImageParams {
        flags: info.flags.bits(),
        image_type: info.image_type.as_raw() as u32,
        format: info.format.as_raw() as u32,
        extent: [info.extent.width, info.extent.height, info.extent.depth],
        mips: info.mip_levels,
        layers: info.array_layers,
        samples: info.samples.bits(),
        tiling: info.tiling.as_raw() as u32,
        usage: info.usage.bits(),
        initial_layout: info.initial_layout.as_raw() as u32,
    }
}
