//! What running a command buffer means to the layer: the memory it may write, and whether it ends a frame.

use std::ffi::{CStr, c_char};

use vkreel_codec::records::Unverifiable;
use vkreel_codec::{Arena, Call, Context};
use vkreel_commands::{Access, AccessKind, Class, NoObjects, Part, class, describe, events_awaited_from_host};
use vkreel_schema::{Command, args};
use vulkanalia::vk::{self, Handle};

use crate::device::Device;
use crate::objects::KnownObjects;
use crate::recording::effects_of;
use crate::support::{read, slice};

const FRAME_END_LABEL: &CStr = c"vr-marker,frame_end,type,application";

#[derive(Default)]
pub struct Effects {
    pub writes: Vec<Write>,
    pub renders: bool,
    /// It runs compute or ray-tracing shaders.
    pub dispatches: bool,
    pub waits_for_host: bool,
    pub ends_frame: bool,
}

/// A write that a command names. Those of shaders are inferred from descriptors and addresses.
#[derive(Clone, Copy, PartialEq)]
pub enum Write {
    /// The size may reach past the buffer's end.
    Buffer {
        buffer: vk::Buffer,
        offset: u64,
        size: u64,
        source: Source,
    },
    Image(vk::Image),
    /// The size may reach past the end of the buffer that has the address.
    Address {
        address: u64,
        size: u64,
        source: Source,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// Every byte of the range is written.
    Whole,
    /// Some bytes may keep their values.
    Partial,
    /// A copy from this offset of a buffer.
    Buffer(vk::Buffer, u64),
    /// Results that need not be the same at replay.
    Unrepeatable { cause: Unverifiable, is_whole: bool },
    /// Data in the driver's own layout.
    Driver,
}

impl Source {
    fn of(access: &Access, known: Option<&KnownObjects>) -> Self {
        let is_whole = access.is_exact;
        match (&access.source, &access.part) {
            (vkreel_commands::Source::Bytes(from), Part::Bytes(_)) => {
                Self::Buffer(vk::Buffer::from_raw(from.buffer), from.offset)
            }
            (&vkreel_commands::Source::Queries { pool, is_awaited }, _) => {
                let pool = known.and_then(|known| known.objects.query_pools.get(&vk::QueryPool::from_raw(pool)));
                let Some(pool) = pool.filter(|pool| pool.info.values_per_query.is_some()) else {
                    return Self::Driver;
                };
                let cause = pool
                    .unverifiable
                    .or((!is_awaited).then_some(Unverifiable::UnawaitedQueries));
                cause.map_or(Self::Whole, |cause| Self::Unrepeatable { cause, is_whole })
            }
            _ if access.kind == AccessKind::SerializedWrite => Self::Unrepeatable {
                cause: Unverifiable::DriverData,
                is_whole,
            },
            (vkreel_commands::Source::Driver, _) => Self::Driver,
            // The rows of an image may be very many.
            (_, Part::Bytes(bytes)) if is_whole && bytes.rows.is_dense() => Self::Whole,
            _ => Self::Partial,
        }
    }

    pub fn writes_every_byte(self) -> bool {
        matches!(
            self,
            Self::Whole | Self::Buffer(..) | Self::Unrepeatable { is_whole: true, .. }
        )
    }
}

/// # Safety
/// `text` is null or NUL-terminated.
pub unsafe fn is_frame_end(text: *const c_char) -> bool {
    // SAFETY: The caller vouches for it.
    !text.is_null() && unsafe { CStr::from_ptr(text) } == FRAME_END_LABEL
}

/// Whether a command can add to the effects.
pub const fn is_observed(command: Command) -> bool {
    use Class::*;
    let class = class(command);
    is_decoded(class)
        || class.has_label()
        || matches!(
            class,
            BeginPass | Dispatch | TraceRays | ExecuteCommands | PushDescriptors | Unknown
        )
}

/// Whether such a command is for [`Effects::observe_call`], and not for [`Effects::observe`].
pub const fn is_decoded(class: Class) -> bool {
    class.is_transfer()
        || matches!(
            class,
            Class::Build | Class::BindFeedbackBuffers | Class::EndFeedback | Class::WaitEvents
        )
}

impl Effects {
    pub fn clear(&mut self) {
        self.writes.clear();
        *self = Self {
            writes: std::mem::take(&mut self.writes),
            ..Self::default()
        };
    }

    pub fn add(&mut self, other: &Self) {
        self.writes.extend_from_slice(&other.writes);
        self.renders |= other.renders;
        self.dispatches |= other.dispatches;
        self.waits_for_host |= other.waits_for_host;
        self.ends_frame |= other.ends_frame;
    }

    /// Follows the commands that a program may record very many of, without decoding them.
    ///
    /// # Safety
    /// `args` points to valid arguments of the command.
    pub unsafe fn observe(&mut self, device: &Device, command: Command, args: *const u8) {
        let class = class(command);
        self.renders |= matches!(class, Class::BeginPass | Class::Unknown);
        self.dispatches |= matches!(class, Class::Dispatch | Class::TraceRays | Class::Unknown);
        macro_rules! match_arguments {
            ($($($name:ident)|+ ($it:ident) => $body:expr,)*) => {
                match command {
                    $($(Command::$name => {
                        // SAFETY: These are the arguments of this command, and all that they point to is valid.
                        unsafe {
                            let $it = &*args.cast::<args::$name>();
                            $body
                        }
                    })+)*
                    _ => {}
                }
            };
        }
        match_arguments! {
            CmdExecuteCommands(it) => {
                let secondaries = slice(it.command_buffers, it.command_buffer_count);
                secondaries.iter().filter_map(|secondary| effects_of(*secondary)).for_each(|other| self.add(other));
            },
            CmdInsertDebugUtilsLabelEXT | CmdBeginDebugUtilsLabelEXT(it) =>
                self.ends_frame |= is_frame_end((*it.label_info).label_name),
            CmdDebugMarkerInsertEXT | CmdDebugMarkerBeginEXT(it) =>
                self.ends_frame |= is_frame_end((*it.marker_info).marker_name),
            CmdPushDescriptorSet(it) => expose(device, slice(it.descriptor_writes, it.descriptor_write_count)),
            CmdPushDescriptorSet2(it) => {
                let info = &*it.push_descriptor_set_info;
                expose(device, slice(info.descriptor_writes, info.descriptor_write_count));
            },
            CmdPushDescriptorSetWithTemplate(it) => expose_template(device, it.descriptor_update_template, it.data),
            CmdPushDescriptorSetWithTemplate2(it) => {
                let info = &*it.push_descriptor_set_with_template_info;
                expose_template(device, info.descriptor_update_template, info.data);
            },
        }
    }

    /// Follows what a command writes. Only one whose bytes depend on its objects takes their lock.
    pub fn observe_call(&mut self, device: &Device, call: Call, arena: &Arena) {
        self.waits_for_host |= !events_awaited_from_host(call).is_empty();
        let accesses = describe(call, None, &NoObjects, arena).accesses;
        let is_write = |access: &&Access| access.kind.mode().writes();
        let is_plain = |access: &Access| access.is_exact && matches!(access.part, Part::Bytes(_) | Part::Texels(_));
        if accesses.iter().filter(is_write).all(is_plain) {
            return accesses
                .iter()
                .filter(is_write)
                .for_each(|access| self.add_write(access, None));
        }
        let known = KnownObjects {
            device,
            objects: &read(&device.objects),
        };
        for access in describe(call, None, &known, arena).accesses.iter().filter(is_write) {
            self.add_write(access, Some(&known));
        }
    }

    fn add_write(&mut self, access: &Access, known: Option<&KnownObjects>) {
        let mut write_buffer = |buffer, offset, size, source| {
            self.writes.push(Write::Buffer {
                buffer: vk::Buffer::from_raw(buffer),
                offset,
                size,
                source,
            });
        };
        match (&access.part, Source::of(access, known)) {
            (Part::Bytes(bytes), source) if source != Source::Partial => {
                for range in bytes.rows.ranges() {
                    write_buffer(
                        bytes.buffer,
                        bytes.offset.saturating_add(range.start),
                        range.end - range.start,
                        source,
                    );
                }
            }
            (Part::Bytes(bytes), source) => write_buffer(bytes.buffer, bytes.offset, bytes.rows.size(), source),
            (Part::Structure(structure), source) => {
                let structure = vk::AccelerationStructureKHR::from_raw(*structure);
                if let Some(info) = known.and_then(|known| known.objects.structures.get(&structure)) {
                    write_buffer(info.buffer, info.offset, info.size, source);
                }
            }
            (&Part::Address(address, rows), source) => self.writes.push(Write::Address {
                address,
                size: rows.size(),
                source,
            }),
            (Part::Texels(texels), _) => {
                let write = Write::Image(vk::Image::from_raw(texels.image));
                self.writes
                    .extend((self.writes.last() != Some(&write)).then_some(write));
            }
            _ => {}
        }
    }
}

fn is_storage(descriptor_type: vk::DescriptorType) -> bool {
    use vk::DescriptorType as Type;
    matches!(
        descriptor_type,
        Type::STORAGE_BUFFER | Type::STORAGE_BUFFER_DYNAMIC | Type::STORAGE_TEXEL_BUFFER
    )
}

/// Notes the buffers that these descriptors let shaders write.
///
/// # Safety
/// The writes are valid.
pub unsafe fn expose(device: &Device, writes: &[vk::WriteDescriptorSet]) {
    for write in writes.iter().filter(|write| is_storage(write.descriptor_type)) {
        let mut memory = device.memory();
        if write.descriptor_type == vk::DescriptorType::STORAGE_TEXEL_BUFFER {
            // SAFETY: This is the array that the type calls for.
            unsafe { slice(write.texel_buffer_view, write.descriptor_count) }
                .iter()
                .for_each(|view| memory.expose_view(*view));
            continue;
        }
        let is_dynamic = write.descriptor_type == vk::DescriptorType::STORAGE_BUFFER_DYNAMIC;
        // SAFETY: As above.
        for info in unsafe { slice(write.buffer_info, write.descriptor_count) } {
            memory.expose(
                info.buffer,
                info.offset,
                if is_dynamic { vk::WHOLE_SIZE } else { info.range },
            );
        }
    }
}

/// # Safety
/// `data` is what a call with this template was given.
pub unsafe fn expose_template(device: &Device, template: vk::DescriptorUpdateTemplate, data: *const std::ffi::c_void) {
    let has_storage = |entries: &Vec<vk::DescriptorUpdateTemplateEntry>| {
        entries.iter().any(|entry| is_storage(entry.descriptor_type))
    };
    if read(&device.objects).templates.get(&template).is_some_and(has_storage) {
        // SAFETY: The caller vouches for the data.
        unsafe { expose(device, device.template_writes(template, data, &Arena::new())) };
    }
}
