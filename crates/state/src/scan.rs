//! Finds the effects of a recording.

use std::sync::{Arc, OnceLock};

use vkreel_codec::{Arena, Call, CodecError, Ref};
use vkreel_format::{Body, Record};
use vkreel_schema::{Command, args};
use vulkanalia::vk;

use crate::recording::{Effect, Surface};
use crate::structures::Build;
use crate::{AttachmentUse, HandedPart, Handover, Recorded, RenderPass, Setter, Tracker, id, is_draw, query_range};

/// Secondaries are flattened into their primary, which a damaged file could nest without end.
const MAX_EFFECTS: usize = 1 << 22;

/// Follows either version of barriers on buffers.
macro_rules! buffer_barriers {
    ($scan:ident, $barriers:expr) => {
        for barrier in $barriers.iter() {
            let part = HandedPart::Buffer {
                offset: barrier.offset,
                size: barrier.size,
            };
            $scan.hand_over(
                id(barrier.buffer),
                part,
                [barrier.src_queue_family_index, barrier.dst_queue_family_index],
            );
        }
    };
}

/// Reads one recording. It decodes only the few commands that change tracked state.
pub(crate) struct Scan<'a> {
    tracker: &'a Tracker,
    usage: vk::CommandBufferUsageFlags,
    effects: Vec<Effect>,
    secondaries: Vec<u64>,
    /// The render pass that is open, its views and its subpass.
    pass: Option<(&'a RenderPass, Vec<u64>, usize)>,
    /// Where a draw would go now.
    target: Option<Surface>,
    /// The number of queries that one query command uses, which is the number of views.
    views: u32,
    has_drawn: bool,
    draws_in_inherited_pass: bool,
}

impl<'a> Scan<'a> {
    pub fn run(tracker: &'a Tracker, record: Record, arena: &mut Arena) -> Result<Recorded, CodecError> {
        let mut scan = Self {
            tracker,
            usage: vk::CommandBufferUsageFlags::empty(),
            effects: Vec::new(),
            secondaries: Vec::new(),
            pass: None,
            target: None,
            views: 1,
            has_drawn: false,
            draws_in_inherited_pass: false,
        };
        if let Body::Recording(recording) = record.body() {
            for item in recording.commands() {
                let item = item?;
                let command = item.entry.command();
                if is_draw(command) {
                    scan.has_drawn = true;
                } else if let Some(handle) = Self::handler(command) {
                    handle(&mut scan, item.decode(arena)?);
                    arena.reset();
                }
            }
        }
        scan.aim_at(None, 0);
        let Self {
            usage,
            effects,
            secondaries,
            draws_in_inherited_pass,
            ..
        } = scan;
        let order = tracker.record_count;
        let objects = OnceLock::new();
        Ok(Recorded {
            record,
            usage,
            secondaries,
            order,
            effects,
            draws_in_inherited_pass,
            objects,
        })
    }

    #[inline]
    fn handler(command: Command) -> Option<fn(&mut Self, Call) -> Option<()>> {
        macro_rules! handlers {
            ($call:ident; $($($name:ident)|+ ($scan:ident, $args:pat) => $body:expr,)*) => {
                match command {
                    $($(Command::$name => Some(|$scan, $call| {
                        let $args = $call.try_args::<args::$name>()?;
                        $body;
                        Some(())
                    }),)+)*
                    _ => None,
                }
            };
        }
        handlers! { call;
            BeginCommandBuffer(scan, args) => scan.begin(args.get(|args| &args.begin_info)?),
            CmdBeginRenderPass | CmdBeginRenderPass2 (scan, args) =>
                scan.begin_pass(args.get(|args| &args.render_pass_begin)?),
            CmdNextSubpass | CmdNextSubpass2 (scan, _) => scan.enter_subpass(scan.pass.as_ref()?.2 + 1),
            CmdEndRenderPass | CmdEndRenderPass2 (scan, _) => scan.end_pass(),
            CmdBeginRendering(scan, args) => scan.begin_rendering(args.get(|args| &args.rendering_info)?),
            CmdEndRendering | CmdEndRendering2KHR (scan, _) => scan.aim_at(None, 0),
            CmdClearDepthStencilImage(scan, args) =>
                args.list(|args| &args.ranges).iter().for_each(|range| scan.discard_depth(args.image, *range)),
            CmdExecuteCommands(scan, args) => scan.execute(&args.list(|args| &args.command_buffers)),
            CmdPipelineBarrier(scan, args) => {
                scan.barriers(&args.list(|args| &args.image_memory_barriers));
                buffer_barriers!(scan, args.list(|args| &args.buffer_memory_barriers));
            },
            CmdPipelineBarrier2(scan, args) => scan.dependency(args.get(|args| &args.dependency_info)?),
            CmdWaitEvents(scan, args) => {
                if args.src_stage_mask.contains(vk::PipelineStageFlags::HOST) {
                    args.list(|args| &args.events).iter().for_each(|event| scan.wait_for_host(*event));
                }
                scan.barriers(&args.list(|args| &args.image_memory_barriers));
            },
            CmdWaitEvents2(scan, args) => {
                let dependencies = args.list(|args| &args.dependency_infos).refs();
                for (event, dependency) in args.list(|args| &args.events).iter().zip(dependencies) {
                    if starts_on_host(dependency) {
                        scan.wait_for_host(*event);
                    }
                    scan.dependency(dependency);
                }
            },
            CmdSetEvent | CmdSetEvent2 (scan, args) => {
                let setter = Some(Arc::new(Setter::new(call)));
                scan.effects.push(Effect::SetEvent { event: id(args.event), setter });
            },
            CmdResetEvent | CmdResetEvent2 (scan, args) =>
                scan.effects.push(Effect::SetEvent { event: id(args.event), setter: None }),
            CmdResetQueryPool(scan, args) => {
                let queries = query_range(args.first_query, args.query_count);
                scan.effects.push(Effect::ResetQueries { pool: id(args.query_pool), queries });
            },
            CmdCopyQueryPoolResults(scan, args) => {
                let queries = query_range(args.first_query, args.query_count);
                scan.effects.push(Effect::CopyQueries { pool: id(args.query_pool), queries });
            },
            CmdEndQuery | CmdEndQueryIndexedEXT | CmdWriteTimestamp | CmdWriteTimestamp2 (scan, args) =>
                scan.write_queries(args.query_pool, args.query, scan.views),
            CmdWriteAccelerationStructuresPropertiesKHR(scan, args) =>
                scan.write_queries(args.query_pool, args.first_query, args.acceleration_structure_count),
            CmdBuildAccelerationStructuresKHR(scan, args) => {
                let ranges = args.list(|args| &args.build_range_infos).refs();
                for (info, ranges) in args.list(|args| &args.infos).refs().zip(ranges) {
                    scan.build(info, ranges.list(|ranges| ranges).iter().map(|range| range.primitive_count));
                }
            },
            CmdBuildAccelerationStructuresIndirectKHR(scan, args) => {
                let counts = args.list(|args| &args.max_primitive_counts).refs();
                for (info, counts) in args.list(|args| &args.infos).refs().zip(counts) {
                    scan.build(info, counts.list(|counts| counts).iter().copied());
                }
            },
            CmdCopyAccelerationStructureKHR(scan, args) => {
                let info = args.get(|args| &args.info)?;
                scan.effects.push(Effect::CopyStructure { source: id(info.src), destination: id(info.dst) });
            },
            CmdCopyMemoryToAccelerationStructureKHR(scan, args) =>
                scan.effects.push(Effect::Build { structure: id(args.get(|args| &args.info)?.dst), build: None }),
        }
    }

    fn begin(&mut self, info: Ref<vk::CommandBufferBeginInfo>) -> Option<()> {
        self.usage = info.flags;
        let inherited = info.get(|info| &info.inheritance_info)?;
        let view_mask = match self.tracker.render_pass(id(inherited.render_pass)) {
            Some(pass) => pass.subpasses.get(inherited.subpass as usize)?.view_mask,
            None => inherited.find::<vk::CommandBufferInheritanceRenderingInfo>()?.view_mask,
        };
        if info.flags.contains(vk::CommandBufferUsageFlags::RENDER_PASS_CONTINUE) {
            self.aim_at(None, view_mask);
        }
        Some(())
    }

    /// Closes the run of draws into the present target.
    fn aim_at(&mut self, target: Option<Surface>, view_mask: u32) {
        if std::mem::take(&mut self.has_drawn) {
            self.effects.extend(self.target.map(Effect::Draw));
            self.draws_in_inherited_pass |= self.usage.contains(vk::CommandBufferUsageFlags::RENDER_PASS_CONTINUE);
        }
        (self.target, self.views) = (target, view_mask.count_ones().max(1));
    }

    /// An attachment that is resolved and then discarded has its picture only in the resolve attachment.
    fn surface(&self, color: u64, store_op: vk::AttachmentStoreOp, resolve: Option<u64>) -> Option<Surface> {
        let resolve = resolve.filter(|view| *view != 0 && store_op == vk::AttachmentStoreOp::DONT_CARE);
        let view = self.tracker.image_view(resolve.unwrap_or(color))?;
        Some(Surface {
            image: view.image,
            mip: view.range.base_mip_level,
            layer: view.range.base_array_layer,
        })
    }

    fn begin_rendering(&mut self, info: Ref<vk::RenderingInfo>) {
        let target = info
            .get(|info| &info.color_attachments)
            .and_then(|color| self.surface(id(color.image_view), color.store_op, Some(id(color.resolve_image_view))));
        self.aim_at(target, info.view_mask);
        if let Some(depth) = info.get(|info| &info.depth_attachment) {
            self.attach_depth(id(depth.image_view), depth.load_op);
        }
    }

    fn begin_pass(&mut self, info: Ref<vk::RenderPassBeginInfo>) -> Option<()> {
        let views = match info
            .find::<vk::RenderPassAttachmentBeginInfo>()
            .filter(|given| given.attachment_count > 0)
        {
            Some(given) => given.list(|given| &given.attachments).iter().copied().map(id).collect(),
            None => self.tracker.framebuffer(id(info.framebuffer))?.attachments.clone(),
        };
        let pass = self.tracker.render_pass(id(info.render_pass))?;
        for (attachment, view) in pass.attachments.iter().zip(&views) {
            self.attach_depth(*view, attachment.load_op);
        }
        self.pass = Some((pass, views, 0));
        self.enter_subpass(0)
    }

    fn attach_depth(&mut self, view: u64, load_op: vk::AttachmentLoadOp) {
        let aspects = vk::ImageAspectFlags::DEPTH | vk::ImageAspectFlags::STENCIL;
        if let Some(view) = self
            .tracker
            .image_view(view)
            .filter(|view| view.range.aspect_mask.intersects(aspects))
        {
            let is_loaded = !matches!(load_op, vk::AttachmentLoadOp::CLEAR | vk::AttachmentLoadOp::DONT_CARE);
            self.effects.push(Effect::BeginDepth {
                image: view.image,
                range: view.range,
                is_loaded,
            });
        }
    }

    fn discard_depth(&mut self, image: vk::Image, range: vk::ImageSubresourceRange) {
        if range.aspect_mask.contains(vk::ImageAspectFlags::DEPTH) {
            self.effects.push(Effect::BeginDepth {
                image: id(image),
                range,
                is_loaded: false,
            });
        }
    }

    fn enter_subpass(&mut self, index: usize) -> Option<()> {
        self.pass.as_mut()?.2 = index;
        let (pass, views, _) = self.pass.as_ref()?;
        let subpass = pass.subpasses.get(index)?;
        let first = |uses: &[Option<AttachmentUse>]| uses.first().copied().flatten().map(|used| used.attachment);
        let target = first(&subpass.colors).and_then(|color| {
            let resolve = first(&subpass.resolves).and_then(|resolve| views.get(resolve).copied());
            self.surface(*views.get(color)?, pass.attachments.get(color)?.store_op, resolve)
        });
        self.aim_at(target, subpass.view_mask);
        Some(())
    }

    fn end_pass(&mut self) {
        self.aim_at(None, 0);
        let Some((pass, views, _)) = self.pass.take() else {
            return;
        };
        for (attachment, view) in pass.attachments.iter().zip(views) {
            let Some(view) = self.tracker.image_view(view) else {
                continue;
            };
            let mut range = view.range;
            if self
                .tracker
                .image(view.image)
                .is_some_and(|image| image.image_type == vk::ImageType::_3D)
            {
                (range.base_array_layer, range.layer_count) = (0, 1);
            }
            // A pass changes depth and stencil, whichever of them the view names.
            if range
                .aspect_mask
                .intersects(vk::ImageAspectFlags::DEPTH | vk::ImageAspectFlags::STENCIL)
            {
                range.aspect_mask = vk::ImageAspectFlags::DEPTH | vk::ImageAspectFlags::STENCIL;
            }
            let image = view.image;
            let family = vk::QUEUE_FAMILY_IGNORED;
            self.effects.push(Effect::Transition {
                image,
                range,
                layout: attachment.final_layout,
                family,
            });
            if attachment.stencil_final_layout != attachment.final_layout {
                range.aspect_mask &= vk::ImageAspectFlags::STENCIL;
                self.effects.push(Effect::Transition {
                    image,
                    range,
                    layout: attachment.stencil_final_layout,
                    family,
                });
            }
        }
    }

    fn execute(&mut self, command_buffers: &[vk::CommandBuffer]) {
        for command_buffer in command_buffers.iter().copied().map(id) {
            self.secondaries.push(command_buffer);
            let Some(secondary) = self.tracker.recording(command_buffer) else {
                continue;
            };
            self.has_drawn |= secondary.draws_in_inherited_pass;
            if self.effects.len() + secondary.effects.len() <= MAX_EFFECTS {
                self.effects.extend_from_slice(&secondary.effects);
            }
        }
    }

    fn barriers(&mut self, barriers: &[vk::ImageMemoryBarrier]) {
        for barrier in barriers {
            let families = [barrier.src_queue_family_index, barrier.dst_queue_family_index];
            self.barrier(
                barrier.image,
                barrier.subresource_range,
                [barrier.old_layout, barrier.new_layout],
                families,
            );
        }
    }

    fn dependency(&mut self, info: Ref<vk::DependencyInfo>) {
        buffer_barriers!(self, info.list(|info| &info.buffer_memory_barriers));
        for barrier in info.list(|info| &info.image_memory_barriers).iter() {
            let families = [barrier.src_queue_family_index, barrier.dst_queue_family_index];
            self.barrier(
                barrier.image,
                barrier.subresource_range,
                [barrier.old_layout, barrier.new_layout],
                families,
            );
        }
    }

    /// Equal layouts mean that the layout stays what it is, which need not be what they say.
    fn barrier(
        &mut self,
        image: vk::Image,
        range: vk::ImageSubresourceRange,
        [old, layout]: [vk::ImageLayout; 2],
        [source, destination]: [u32; 2],
    ) {
        if old == vk::ImageLayout::UNDEFINED && layout != old {
            self.discard_depth(image, range);
        }
        let is_transfer = source != destination && destination < vk::QUEUE_FAMILY_FOREIGN_EXT;
        if layout != vk::ImageLayout::UNDEFINED && (old != layout || source != destination) {
            let family = if is_transfer {
                destination
            } else {
                vk::QUEUE_FAMILY_IGNORED
            };
            self.effects.push(Effect::Transition {
                image: id(image),
                range,
                layout,
                family,
            });
        }
        let part = HandedPart::Image {
            range,
            old_layout: old,
            new_layout: layout,
        };
        self.hand_over(id(image), part, [source, destination]);
    }

    fn hand_over(&mut self, resource: u64, part: HandedPart, families: [u32; 2]) {
        self.effects
            .extend(Handover::new(part, families).map(|handover| Effect::HandOver { resource, handover }));
    }

    fn build(&mut self, info: Ref<vk::AccelerationStructureBuildGeometryInfoKHR>, counts: impl Iterator<Item = u32>) {
        let build = Some(Arc::new(Build::new(info, counts)));
        self.effects.push(Effect::Build {
            structure: id(info.dst_acceleration_structure),
            build,
        });
    }

    fn wait_for_host(&mut self, event: vk::Event) {
        self.effects.push(Effect::WaitForHost { event: id(event) });
    }

    fn write_queries(&mut self, pool: vk::QueryPool, first: u32, count: u32) {
        self.effects.push(Effect::WriteQueries {
            pool: id(pool),
            queries: query_range(first, count),
        });
    }
}

fn starts_on_host(info: Ref<vk::DependencyInfo>) -> bool {
    let memory = info
        .list(|info| &info.memory_barriers)
        .refs()
        .map(|barrier| barrier.src_stage_mask);
    let buffers = info
        .list(|info| &info.buffer_memory_barriers)
        .refs()
        .map(|barrier| barrier.src_stage_mask);
    let images = info
        .list(|info| &info.image_memory_barriers)
        .refs()
        .map(|barrier| barrier.src_stage_mask);
    memory
        .chain(buffers)
        .chain(images)
        .any(|stages| stages.contains(vk::PipelineStageFlags2::HOST))
}
