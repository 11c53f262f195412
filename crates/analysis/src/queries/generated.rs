//! The sequences of generated commands, as the GPU finds them in their buffer.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{BufferId, ObjectId};
use vkreel_commands::{Class, DrawInput, LaunchToken, StateToken};
use vulkanalia::vk;

use crate::model::{
    Action, BufferPlace, DrawArguments, Event, GeneratedCommands, IndexBuffer, IndirectSource, VertexBuffer, Work,
};
use crate::{Inspector, QueryError, Result};

/// Direct3D's `DXGI_FORMAT_R16_UINT`.
const DXGI_SHORT_INDICES: u32 = 57;
/// The most draws that are read of one event.
const MAX_DRAWS: usize = 1 << 22;

/// What one sequence of generated commands sets. Only the keys that its layout has are there.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GeneratedSequence {
    /// Its first entry in `sub_draws` or `group_counts`, and their number.
    pub sub_draws: [u32; 2],
    /// The pipeline that it chooses, or a shader object for each stage. Null where its index has none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub program_ids: Vec<Option<ObjectId>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub push_constants: Vec<PushedWords>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub vertex_buffers: Vec<VertexBuffer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index_buffer: Option<IndexBuffer>,
    /// Where it finds its draws, if it counts several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub indirect: Option<IndirectSource>,
}

/// Push constants, or pushed data.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PushedWords {
    pub byte_offset: u32,
    pub words: Vec<u32>,
}

/// All that an event's generated commands hold.
#[derive(Default)]
pub(super) struct GeneratedStream {
    pub sequences: Vec<GeneratedSequence>,
    pub draws: Vec<DrawArguments>,
    pub group_counts: Vec<[u32; 3]>,
}

/// Bytes past the end read as zeros.
fn words<const COUNT: usize>(bytes: &[u8], offset: u32) -> [u32; COUNT] {
    let word = |index: usize| bytes.get(offset as usize + 4 * index..)?.first_chunk().copied();
    std::array::from_fn(|index| word(index).map_or(0, u32::from_le_bytes))
}

impl Inspector {
    /// `None` for an action that runs no generated commands.
    pub(super) fn generated_stream(&self, action: &Action) -> Result<Option<GeneratedStream>> {
        let Some((generated, launch)) =
            (self.model()?.generated(&action.event)).and_then(|it| Some((it, it.layout.launch?)))
        else {
            return Ok(None);
        };
        let Work::Indirect(source) = &action.work else {
            let id = action.event.id;
            return Err(QueryError::Unavailable(format!(
                "the generated commands of event {id} lie in no buffer"
            )));
        };
        let (event, count) = self.indirect_count(action, source)?;
        let stride = source.byte_stride.max(4);
        let size = u64::from(count) * u64::from(stride);
        let bytes = self.read_buffer_as_far_as_it_goes(event, source.resource_id, source.byte_offset, size)?;
        let mut stream = GeneratedStream::default();
        for (index, bytes) in (0..count).zip(bytes.chunks(stride as usize)) {
            let mut sequence = self.sequence_state(event, generated, index, bytes)?;
            let first = stream.len();
            if launch.is_counted {
                let [low, high, byte_stride, count] = words(bytes, launch.offset);
                sequence.indirect = self.place(event, [low, high])?.map(|place| IndirectSource {
                    resource_id: place.resource_id,
                    byte_offset: place.byte_offset,
                    byte_stride,
                    max_count: count.min(generated.max_draw_count),
                    ..IndirectSource::default()
                });
                if let Some(draws) = &sequence.indirect {
                    self.add_counted(event, draws, launch, &mut stream)?;
                }
            } else {
                stream.add(launch, bytes.get(launch.offset as usize..).unwrap_or_default());
            }
            sequence.sub_draws = [first as u32, (stream.len() - first) as u32];
            stream.sequences.push(sequence);
        }
        Ok(Some(stream))
    }

    fn add_counted(
        &self,
        event: &Event,
        draws: &IndirectSource,
        launch: LaunchToken,
        stream: &mut GeneratedStream,
    ) -> Result<()> {
        if stream.len() + draws.max_count as usize > MAX_DRAWS {
            let id = event.id;
            return Err(QueryError::Unavailable(format!(
                "event {id} has more than {MAX_DRAWS} draws"
            )));
        }
        let largest = size_of::<vk::DrawIndexedIndirectCommand>() as u64;
        let size = u64::from(draws.max_count.saturating_sub(1)) * u64::from(draws.byte_stride) + largest;
        let bytes = self.read_buffer_as_far_as_it_goes(event, draws.resource_id, draws.byte_offset, size)?;
        let starts = (0..draws.max_count as usize).map(|index| index * draws.byte_stride as usize);
        starts
            .map_while(|start| bytes.get(start..))
            .for_each(|bytes| stream.add(launch, bytes));
        Ok(())
    }

    fn place(&self, event: &Event, [low, high]: [u32; 2]) -> Result<Option<BufferPlace>> {
        Ok(self
            .model()?
            .buffer_place(event, u64::from(high) << 32 | u64::from(low)))
    }

    fn sequence_state(
        &self,
        event: &Event,
        generated: GeneratedCommands,
        index: u32,
        bytes: &[u8],
    ) -> Result<GeneratedSequence> {
        let mut sequence = GeneratedSequence::default();
        for &(start, token) in &generated.layout.state {
            let first_words = |count: u32| {
                let offsets = (0..count.min(bytes.len() as u32 / 4)).map(|index| start.saturating_add(4 * index));
                offsets.map(|offset| words::<1>(bytes, offset)[0])
            };
            let chosen = |slot: u32| generated.execution_set?.slots.get(&slot).copied();
            let [low, high, size, last] = words(bytes, start);
            match token {
                StateToken::Pipeline => sequence.program_ids.extend(first_words(1).map(chosen)),
                StateToken::ShaderObjects(count) => sequence.program_ids.extend(first_words(count).map(chosen)),
                StateToken::Pushed { offset, size } => sequence.push_constants.push(PushedWords {
                    byte_offset: offset,
                    words: first_words(size / 4).collect(),
                }),
                StateToken::SequenceIndex { offset } => sequence.push_constants.push(PushedWords {
                    byte_offset: offset,
                    words: vec![index],
                }),
                StateToken::VertexBuffer { slot } => {
                    let place = self.place(event, [low, high])?;
                    sequence.vertex_buffers.push(VertexBuffer {
                        slot,
                        resource_id: place.map(|it| it.resource_id),
                        byte_offset: place.map_or(0, |it| it.byte_offset),
                        byte_stride: last,
                        byte_size: size.into(),
                    });
                }
                StateToken::IndexBuffer { has_dxgi_format } => {
                    let place = self.place(event, [low, high])?;
                    sequence.index_buffer = Some(IndexBuffer {
                        resource_id: place.map_or(BufferId::NULL, |it| it.resource_id),
                        byte_offset: place.map_or(0, |it| it.byte_offset),
                        byte_stride: match (has_dxgi_format, last) {
                            (true, DXGI_SHORT_INDICES) => 2,
                            (true, _) => 4,
                            (false, _) => vkreel_schema::index_size(vk::IndexType::from_raw(last.cast_signed())).max(1),
                        },
                        byte_size: size.into(),
                    });
                }
            }
        }
        Ok(sequence)
    }
}

impl GeneratedStream {
    fn len(&self) -> usize {
        self.draws.len() + self.group_counts.len()
    }

    /// The bytes start with the arguments of one indirect command.
    fn add(&mut self, launch: LaunchToken, bytes: &[u8]) {
        match launch.class {
            Class::Draw(DrawInput::Vertices) => self.draws.push(DrawArguments::plain(words(bytes, 0))),
            Class::Draw(DrawInput::Indices) => self.draws.push(DrawArguments::indexed(words(bytes, 0))),
            Class::TraceRays => (self.group_counts).push(words(bytes, vkreel_commands::INDIRECT_TABLES_SIZE as u32)),
            _ if launch.counts_tasks => self.group_counts.push([words::<1>(bytes, 0)[0], 1, 1]),
            _ => self.group_counts.push(words(bytes, 0)),
        }
    }
}
