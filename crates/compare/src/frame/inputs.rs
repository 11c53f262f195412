//! What a step reads.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use vkreel_analysis::model::{
    Action, ActionFlag, BindPoint, EventState, EventUse, FixedState, GroupHandle, Objects, TableRegion, VertexBuffer,
    Work,
};
use vkreel_codec::ids::{BufferViewId, Id, ImageViewId, PipelineId, SamplerId, StructureId};
use vkreel_schema::format_info;
use vkreel_state::{DescriptorSet, DescriptorValue};
use vulkanalia::vk::{self, DescriptorType};

use super::program::{Binding, EVERYTHING};
use super::{Part, Program, Slice, Span};

const HANDLE_SIZE: u64 = size_of::<GroupHandle>() as u64;
/// Above the records that the offset in an instance can reach.
const MAX_RECORDS: u32 = 1 << 25;

/// A way in which inputs reach a step. Both sides of a comparison have the same slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Slot {
    Binding {
        set: u32,
        number: u32,
    },
    Pushed,
    Vertices {
        binding: u32,
    },
    Indices,
    Arguments,
    Condition,
    /// What a copy reads, or what a pass loads.
    Sources,
    /// The records of a binding table: in turn each one's handle, and its data.
    Table(usize),
}

#[derive(Clone, Debug)]
pub(crate) enum Source<'a> {
    /// `view` is null but for a texel buffer.
    Bytes {
        span: Span,
        view: BufferViewId,
    },
    Inline(Cow<'a, [u8]>),
    /// Either may be null.
    Image {
        view: ImageViewId,
        sampler: SamplerId,
    },
    Slice(Slice),
    /// Only a replay can compare it.
    Structure(StructureId),
    /// The handle of a shader group of a pipeline.
    Handle(Span, PipelineId),
}

/// A step, with the state that it runs in.
pub(crate) struct StepInputs<'a> {
    pub objects: &'a Objects,
    pub action: &'a Action,
    pub state: &'a EventState<'a>,
    pub point: BindPoint,
    /// Without shaders where the step runs none.
    pub program: Arc<Program>,
    pub fixed: Option<Arc<FixedState>>,
    pub state_hash: u64,
    pub vertex_buffers: Vec<VertexBuffer>,
    pub indices: Option<Span>,
    /// The vertices that a draw reads, if the calls tell.
    pub vertices: Option<Range<u64>>,
    pub sources: Vec<Part>,
    pub tables: Vec<TableRegion>,
}

impl Binding {
    pub fn slot(&self) -> Slot {
        Slot::Binding {
            set: self.set,
            number: self.number,
        }
    }
}

impl From<Span> for Source<'_> {
    fn from(span: Span) -> Self {
        Self::Bytes { span, view: Id::NULL }
    }
}

impl Source<'_> {
    pub fn parts(&self, objects: &Objects) -> Vec<Part> {
        match *self {
            Self::Bytes { span, .. } => vec![Part::Bytes(span)],
            Self::Inline(_) | Self::Structure(_) | Self::Handle(..) => Vec::new(),
            Self::Image { view, .. } => Slice::of_view(objects, view).into_iter().map(Part::Texels).collect(),
            Self::Slice(slice) => vec![Part::Texels(slice)],
        }
    }
}

impl<'a> StepInputs<'a> {
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        let present = [
            (Slot::Pushed, !self.program.pushed.blocks.is_empty()),
            (Slot::Indices, self.indices.is_some()),
            (Slot::Arguments, matches!(self.action.work, Work::Indirect(_))),
            (Slot::Condition, self.state.condition().is_some()),
            (Slot::Sources, !self.sources.is_empty()),
        ];
        let bindings = self.program.bindings.iter().map(Binding::slot);
        let vertices = self
            .vertex_buffers
            .iter()
            .map(|buffer| Slot::Vertices { binding: buffer.slot });
        present
            .into_iter()
            .filter_map(|(slot, is_there)| is_there.then_some(slot))
            .chain(bindings)
            .chain(vertices)
            .chain((0..self.tables.len()).map(Slot::Table))
    }

    /// How the shaders see a slot, if they declare it.
    pub fn binding(&self, slot: Slot) -> Option<&Binding> {
        match slot {
            Slot::Binding { set, number } => self.program.binding(set, number),
            Slot::Pushed => Some(&self.program.pushed),
            _ => None,
        }
    }

    /// The bytes of a slot's element that are read.
    pub fn reads(&self, slot: Slot, element: u32) -> &[Range<u64>] {
        self.binding(slot)
            .map_or(std::slice::from_ref(&EVERYTHING), |binding| binding.reads(element))
    }

    /// Shows `visit` each element of a slot, in order, with its number.
    pub fn visit(&self, slot: Slot, mut visit: impl FnMut(u32, Source<'a>)) -> Option<()> {
        let bytes = |buffer, offset, size| Span::new(self.objects, buffer, offset, size).into();
        match slot {
            Slot::Binding { set, number } => self.visit_binding(set, number, visit)?,
            Slot::Pushed => visit(0, Source::Inline(self.state.push_constants(self.point).into())),
            Slot::Vertices { binding } => visit(0, self.vertex_span(binding)?.0.into()),
            Slot::Indices => visit(0, self.indices?.into()),
            Slot::Arguments => {
                let Work::Indirect(it) = &self.action.work else {
                    return None;
                };
                let size = match self.action.flags {
                    _ if self.action.event.is_generated() => it.byte_stride.into(),
                    flags if flags.has(ActionFlag::Auto) => 4,
                    flags if flags.has(ActionFlag::Indexed) => 20,
                    flags if flags.has(ActionFlag::Drawcall) && !flags.has(ActionFlag::MeshDispatch) => 16,
                    _ => 12,
                };
                let size = u64::from(it.max_count.checked_sub(1)?) * u64::from(it.byte_stride) + size;
                visit(0, bytes(it.resource_id, it.byte_offset, size));
                visit(1, bytes(it.count_resource_id?, it.count_byte_offset, 4));
            }
            Slot::Condition => {
                let condition = self.state.condition()?;
                visit(0, bytes(condition.resource_id, condition.byte_offset, 4));
            }
            Slot::Table(index) => {
                let (table, pipeline) = (self.tables.get(index)?, self.state.pipeline(self.point).ok()??.id);
                let whole = Span::new(
                    self.objects,
                    table.place?.resource_id,
                    table.place?.byte_offset,
                    table.size,
                );
                let stride = if table.stride == 0 { table.size } else { table.stride }.max(HANDLE_SIZE);
                for (record, start) in (0..MAX_RECORDS).zip((0..whole.size).step_by(stride as usize)) {
                    visit(2 * record, Source::Handle(whole.narrowed(start, HANDLE_SIZE), pipeline));
                    if self.program.reads_record_data {
                        visit(
                            2 * record + 1,
                            whole.narrowed(start + HANDLE_SIZE, stride - HANDLE_SIZE).into(),
                        );
                    }
                }
            }
            Slot::Sources => (0..).zip(&self.sources).for_each(|(index, part)| match *part {
                Part::Bytes(span) => visit(index, span.into()),
                Part::Texels(slice) => visit(index, Source::Slice(slice)),
            }),
        }
        Some(())
    }

    fn visit_binding(&self, set: u32, number: u32, mut visit: impl FnMut(u32, Source<'a>)) -> Option<()> {
        let used = self.program.binding(set, number)?;
        let contents = self.state.set_contents(self.point, set)?;
        let described = contents.described(number)?;
        if described.descriptor_type == DescriptorType::INLINE_UNIFORM_BLOCK {
            visit(0, Source::Inline(contents.inline_block(number).into()));
            return Some(());
        }
        let offsets = if described.is_dynamic() {
            self.dynamic_offsets(set, number, contents)
        } else {
            &[]
        };
        let immutable =
            (0..described.immutable_samplers.len() as u32).filter_map(|at| Some((at, contents.get(number, at)?)));
        let written = contents
            .binding(number)
            .skip_while(|(at, _)| (*at as usize) < described.immutable_samplers.len());
        for (element, descriptor) in immutable.chain(written.map(|(at, descriptor)| (at, *descriptor))) {
            let source = match descriptor.value {
                _ if u64::from(element) >= used.reach.count => break,
                DescriptorValue::Image { view, sampler, .. } => Source::Image { view, sampler },
                DescriptorValue::Buffer { buffer, offset, range } => {
                    let offset = offset.saturating_add(offsets.get(element as usize).copied().unwrap_or(0).into());
                    Span::new(self.objects, buffer, offset, range.min(used.reach.size)).into()
                }
                DescriptorValue::TexelView(view) => match self.objects.buffer_view(view) {
                    Some(it) => Source::Bytes {
                        span: Span::new(self.objects, it.buffer, it.offset, it.range),
                        view,
                    },
                    None => continue,
                },
                DescriptorValue::AccelerationStructure(id) => Source::Structure(id),
                DescriptorValue::InlineWord(_) => continue,
            };
            visit(element, source);
        }
        Some(())
    }

    fn dynamic_offsets(&self, set: u32, number: u32, contents: &DescriptorSet) -> &[u32] {
        let earlier = contents
            .bindings
            .iter()
            .take_while(|other| other.number < number)
            .filter(|it| it.is_dynamic());
        self.state
            .dynamic_offsets(self.point, set)
            .get(earlier.map(|it| it.count as usize).sum()..)
            .unwrap_or_default()
    }

    /// The bytes that a draw reads of a vertex buffer, and the number of the vertex or instance at their start.
    pub fn vertex_span(&self, binding: u32) -> Option<(Span, u64)> {
        let fixed = self.fixed.as_ref()?;
        let bound = self.vertex_buffers.iter().find(|it| it.slot == binding)?;
        let described = fixed.vertex_bindings.iter().find(|it| it.binding == binding)?;
        let attributes = fixed.vertex_attributes.iter().filter(|it| it.binding == binding);
        let extent = attributes
            .map(|it| u64::from(it.offset) + attribute_size(it.format))
            .max()?;
        let whole = Span {
            buffer: bound.resource_id?,
            offset: bound.byte_offset,
            size: bound.byte_size,
        };
        let elements = match &self.action.work {
            Work::Draw(draw) if described.per_instance => {
                let count = match described.divisor {
                    0 => 1,
                    divisor => draw.num_instances.div_ceil(divisor),
                };
                Some(draw.instance_offset.into()..u64::from(draw.instance_offset) + u64::from(count))
            }
            _ => self.vertices.clone(),
        };
        let Some(Range { start, end }) = elements else {
            return Some((whole, 0));
        };
        let stride = u64::from(described.stride);
        let size = end
            .checked_sub(start + 1)?
            .saturating_mul(stride)
            .saturating_add(extent);
        Some((whole.narrowed(start.saturating_mul(stride), size), start))
    }

    /// As it is shown to the user.
    pub fn name_of(&self, slot: Slot, element: u32) -> String {
        match slot {
            Slot::Binding { set, number } => match self.program.binding(set, number) {
                Some(binding) if binding.reach.count > 1 => format!("{}[{element}]", binding.name),
                binding => binding.map(|it| it.name.clone()).unwrap_or_default(),
            },
            Slot::Pushed => "push_constants".to_owned(),
            Slot::Vertices { binding } => format!("vertex_buffers[{binding}]"),
            Slot::Indices => "indices".to_owned(),
            Slot::Arguments if element == 0 => "indirect_arguments".to_owned(),
            Slot::Arguments => "indirect_count".to_owned(),
            Slot::Condition => "condition".to_owned(),
            Slot::Sources if self.action.flags.has(ActionFlag::PassBoundary) => "loaded_target".to_owned(),
            Slot::Sources => "source".to_owned(),
            Slot::Table(index) => {
                let kind = serde_json::json!(self.tables[index].kind);
                let part = ["group", "data"][element as usize % 2];
                format!(
                    "binding_tables.{}[{}].{part}",
                    kind.as_str().unwrap_or_default(),
                    element / 2
                )
            }
        }
    }
}

/// The elements of a binding that either of two steps uses; `None` where any may be.
pub(crate) fn used_elements(
    at: [&StepInputs; 2],
    measured: Option<[&EventUse; 2]>,
    slot: Slot,
) -> Option<BTreeSet<u32>> {
    let mut used = BTreeSet::new();
    let Slot::Binding { set, number } = slot else {
        return None;
    };
    for (side, at) in at.into_iter().enumerate() {
        for (place, shader) in at.program.shaders.iter().enumerate() {
            let resources = shader.reflection().ok()?.resources.iter().enumerate();
            for (index, _) in resources.filter(|(_, it)| it.is_used && (it.set, it.binding) == (set, number)) {
                used.extend(
                    shader
                        .used_elements(index, place, measured.map(|it| it[side]))?
                        .into_keys(),
                );
            }
        }
    }
    Some(used)
}

pub(crate) fn attribute_size(format: vk::Format) -> u64 {
    format_info(format).map_or(0, |format| format.block_size.into())
}
