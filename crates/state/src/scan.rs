//! Finds the effects of a recording.

use std::sync::{Arc, OnceLock};

use vkreel_codec::ids::CommandBufferId;
use vkreel_codec::{Arena, Call, CodecError, id, match_call};
use vkreel_commands::{AccessKind, Barrier, BarrierPart, Class, Part, Subpass, Texels};
use vkreel_commands::{barriers, builds, class, describe, events_awaited_from_host, executed_command_buffers};
use vkreel_format::{Body, Record};
use vkreel_schema::Command;
use vulkanalia::vk::{self, AttachmentLoadOp as Load};

use crate::layouts::SubresourceState;
use crate::objects::ObjectTable;
use crate::queries::QueryStatus::{Available, Reset};
use crate::recording::{DrawTarget, Effect, Recorded};
use crate::structures::build_record;
use crate::synchronization::Setter;

/// Secondaries are flattened into their primary, which a damaged file could nest without end.
const MAX_EFFECTS: usize = 1 << 22;

/// Reads one recording. It decodes only the few commands that change tracked state.
pub(crate) struct RecordingScanner<'a> {
    objects: &'a ObjectTable,
    recorded: Recorded,
    subpass: Option<Subpass>,
    /// Since the subpass began.
    has_drawn: bool,
}

fn is_tracked(command: Command) -> bool {
    use Class::*;
    use Command::{CmdClearDepthStencilImage, CmdCopyAccelerationStructureKHR};
    use Command::{CmdCopyMemoryToAccelerationStructureKHR, CmdCopyQueryPoolResults};
    match class(command) {
        BeginCommandBuffer | ExecuteCommands | Build | EndQuery | WriteQueries | ResetQueries => true,
        Clear => command == CmdClearDepthStencilImage,
        Copy => matches!(
            command,
            CmdCopyQueryPoolResults | CmdCopyAccelerationStructureKHR | CmdCopyMemoryToAccelerationStructureKHR
        ),
        other => other.is_pass_boundary() || other.is_synchronization(),
    }
}

impl<'a> RecordingScanner<'a> {
    /// `order` is the number of the record.
    pub fn run(table: &'a ObjectTable, record: Record, order: u64, arena: &mut Arena) -> Result<Recorded, CodecError> {
        let recorded = Recorded {
            record: record.clone(),
            usage: vk::CommandBufferUsageFlags::empty(),
            secondaries: Vec::new(),
            order,
            effects: Vec::new(),
            draws_in_inherited_pass: false,
            build_buffers: Vec::new(),
            objects: OnceLock::new(),
        };
        let mut scan = Self {
            objects: table,
            recorded,
            subpass: None,
            has_drawn: false,
        };
        if let Body::Recording(recording) = record.body() {
            for item in recording.commands() {
                let item = item?;
                let class = class(item.entry.command());
                if class.is_draw() || (class == Class::ExecuteGenerated && scan.subpass.is_some()) {
                    scan.has_drawn = true;
                } else if is_tracked(item.entry.command()) {
                    scan.follow(item.decode(arena)?, arena);
                    arena.reset();
                }
            }
        }
        scan.end_draws();
        Ok(scan.recorded)
    }

    fn follow(&mut self, call: Call, arena: &Arena) {
        let effects = &mut self.recorded.effects;
        match class(call.command()) {
            Class::BeginPass | Class::NextSubpass => self.begin_subpass(call, arena),
            Class::EndPass => self.end_pass(),
            Class::ExecuteCommands => executed_command_buffers(call)
                .into_iter()
                .for_each(|it| self.execute(it)),
            Class::Barrier | Class::WaitEvents => {
                let awaited = events_awaited_from_host(call).into_iter();
                effects.extend(awaited.map(|event| Effect::WaitForHostEvent(id(event))));
                barriers(call, |barrier| self.add_barrier(barrier));
            }
            Class::Build => {
                for build in builds(call) {
                    let structure = id(build.info.dst_acceleration_structure);
                    effects.push(Effect::Build(structure, Some(build_record(&build))));
                    let device = self
                        .objects
                        .object(structure)
                        .and_then(|it| self.objects.device(it.device));
                    let inputs = build
                        .geometries
                        .iter()
                        .flat_map(|it| it.inputs().map(|(address, _)| address));
                    let addresses = inputs.chain([build.info.field(|it| &it.scratch_data).address()]);
                    let buffers = addresses.filter_map(|address| Some(device?.buffer_addresses.find(address)?.0));
                    self.recorded.build_buffers.extend(buffers);
                }
            }
            _ => match_call! { call;
                BeginCommandBuffer(args) => for info in args.list(|args| &args.begin_info).refs() {
                    self.recorded.usage = info.flags;
                    self.subpass = Subpass::inherited(info, self.objects);
                },
                CmdSetEvent | CmdSetEvent2 (args) =>
                    effects.push(Effect::SetEvent(id(args.event), Some(Arc::new(Setter::new(call))))),
                CmdResetEvent | CmdResetEvent2 (args) => effects.push(Effect::SetEvent(id(args.event), None)),
                _ => self.add_accesses(call, arena),
            },
        }
    }

    fn add_accesses(&mut self, call: Call, arena: &Arena) {
        let mut copied = None;
        for access in describe(call, self.subpass.as_ref(), self.objects, arena).accesses {
            self.recorded.effects.extend(match (access.kind, access.part) {
                (AccessKind::QueryReset, Part::Queries(pool, queries)) => {
                    Some(Effect::SetQueries(pool, queries, Reset))
                }
                (AccessKind::QueryWrite, Part::Queries(pool, queries)) => {
                    Some(Effect::SetQueries(pool, queries, Available))
                }
                (AccessKind::QueryRead, Part::Queries(pool, queries)) => Some(Effect::CopyQueries(pool, queries)),
                (AccessKind::ClearWrite, Part::Texels(texels)) => begin_depth(texels, false),
                (AccessKind::StructureRead, Part::Structure(source)) => {
                    copied = Some(source);
                    None
                }
                (AccessKind::StructureWrite, Part::Structure(destination)) => Some(match copied {
                    Some(source) => Effect::CopyStructure { source, destination },
                    None => Effect::Build(destination, None),
                }),
                _ => None,
            });
        }
    }

    /// Closes the run of draws in the open subpass.
    fn end_draws(&mut self) {
        if std::mem::take(&mut self.has_drawn) {
            let picture = self.subpass.as_ref().and_then(Subpass::picture);
            let target = picture.map(|it| DrawTarget {
                image: it.image,
                mip: it.mip,
                layer: it.layers.start,
            });
            self.recorded.effects.extend(target.map(Effect::Draw));
            let continues = vk::CommandBufferUsageFlags::RENDER_PASS_CONTINUE;
            self.recorded.draws_in_inherited_pass |= self.recorded.usage.contains(continues);
        }
    }

    fn begin_subpass(&mut self, call: Call, arena: &Arena) {
        self.end_draws();
        self.subpass = Subpass::begun_by(call, self.subpass.as_ref(), self.objects, arena);
        let Some(subpass) = &self.subpass else { return };
        for attachment in subpass.depth.iter().chain(&subpass.inputs) {
            let is_loaded = !matches!(attachment.load_op, Load::CLEAR | Load::DONT_CARE);
            for texels in subpass.texels(attachment) {
                self.recorded.effects.extend(begin_depth(texels, is_loaded));
            }
        }
    }

    fn end_pass(&mut self) {
        self.end_draws();
        for (image, range, layout) in self.subpass.take().iter().flat_map(|it| it.final_layouts(self.objects)) {
            let state = SubresourceState::unowned(layout);
            self.recorded.effects.push(Effect::Transition(image, range, state));
        }
    }

    fn execute(&mut self, command_buffer: CommandBufferId) {
        self.recorded.secondaries.push(command_buffer);
        if let Some(secondary) = self.objects.recording(command_buffer) {
            self.has_drawn |= secondary.draws_in_inherited_pass;
            if self.recorded.effects.len() + secondary.effects.len() <= MAX_EFFECTS {
                self.recorded.build_buffers.extend_from_slice(&secondary.build_buffers);
                self.recorded.effects.extend_from_slice(&secondary.effects);
            }
        }
    }

    fn add_barrier(&mut self, barrier: Barrier) {
        let effects = &mut self.recorded.effects;
        if let BarrierPart::Image {
            range,
            old_layout,
            new_layout: layout,
        } = barrier.part
        {
            let image = barrier.resource.cast();
            if barrier.discards() {
                effects.extend(begin_depth(Texels::of_range(image, None, &range), false));
            }
            let changes_family = barrier.source_family != barrier.destination_family;
            let owner =
                Some(barrier.destination_family).filter(|it| changes_family && *it < vk::QUEUE_FAMILY_FOREIGN_EXT);
            if layout != vk::ImageLayout::UNDEFINED && (old_layout != layout || changes_family) {
                let queue_family = owner.unwrap_or(vk::QUEUE_FAMILY_IGNORED);
                let state = SubresourceState { layout, queue_family };
                effects.push(Effect::Transition(image, range, state));
            }
        }
        effects.extend(barrier.transfers_ownership().then_some(Effect::HandOver(barrier)));
    }
}

fn begin_depth(texels: Texels, is_loaded: bool) -> Option<Effect> {
    let has_depth = texels.aspects.contains(vk::ImageAspectFlags::DEPTH);
    has_depth.then_some(Effect::BeginDepth { texels, is_loaded })
}
