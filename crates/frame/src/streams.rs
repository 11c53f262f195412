//! Reads the sequences of generated commands, as the GPU finds them in their buffer.

use std::ops::Range;
use std::sync::Arc;

use vkreel_codec::ids::{BufferId, ObjectId};
use vkreel_commands::{Class, DrawInput, INDIRECT_TABLES_SIZE, LaunchToken, StateToken};
use vkreel_schema::Command;
use vkreel_state::PlainCommand;
use vulkanalia::vk;

use crate::lock::lock;
use crate::sequences::{GeneratedSequence, GeneratedStream, PlainSequence, PushedWords};
use crate::{BindPoint, BufferPlace, DrawArguments, Event, FrameModel, GeneratedCommands, IndexBuffer, IndirectSource};
use crate::{QueryError, Result, VertexBuffer, Work};

/// Direct3D's `DXGI_FORMAT_R16_UINT`.
const DXGI_SHORT_INDICES: u32 = 57;
/// The most draws that are read of one event.
const MAX_DRAWS: usize = 1 << 22;

/// Gives the bytes at an offset and of a size, all of which the buffer has.
type ReadBuffer<'a> = &'a mut dyn FnMut(BufferId, u64, u64) -> Result<Vec<u8>>;

/// Bytes past the end read as zeros.
fn words<const COUNT: usize>(bytes: &[u8], offset: u32) -> [u32; COUNT] {
    let word = |index: usize| bytes.get(offset as usize + 4 * index..)?.first_chunk().copied();
    std::array::from_fn(|index| word(index).map_or(0, u32::from_le_bytes))
}

fn long_word([low, high]: [u32; 2]) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

impl FrameModel {
    /// Reads an event's generated commands from buffers that hold what they do before it. From then on, its sequences
    /// have states of their own.
    pub fn read_stream(&self, event: &Event, read: ReadBuffer) -> Result<Arc<GeneratedStream>> {
        let source = self.action_at(event).map(|action| &action.work);
        let generated = self.generated(event).and_then(|it| Some((it, it.layout.launch?)));
        let state = self.state(&event.whole())?;
        let (Some(Work::Indirect(source)), Some((generated, launch)), Some(point)) =
            (source, generated, state.bind_point())
        else {
            let id = event.id;
            return Err(QueryError::Unavailable(format!(
                "the generated commands of event {id} lie in no buffer"
            )));
        };
        let mut reader = StreamReader {
            model: self,
            event,
            point,
            generated,
            launch,
            read,
            bound_pipeline: state.pipeline(point)?.map(|it| it.id.into()),
            stream: GeneratedStream::default(),
        };
        reader.read_sequences(source)?;
        if generated.execution_set.is_some() {
            let shaders = state.shaders()?.into_iter().map(|it| it.id);
            let bound = reader
                .bound_pipeline
                .map_or_else(|| Vec::from_iter(shaders), |id| vec![id]);
            reader.stream.closing = bound.into_iter().filter_map(|id| reader.binding_of(id)).collect();
        }
        let stream = Arc::new(reader.stream);
        lock(&self.streams).insert(event.position, stream.clone());
        Ok(stream)
    }

    /// What [`FrameModel::read_stream`] last found for an event.
    pub fn stream(&self, event: &Event) -> Option<Arc<GeneratedStream>> {
        lock(&self.streams).get(&event.position).cloned()
    }

    /// The sub-draws of one sequence. `None` for a whole event.
    pub fn sub_draws_of(&self, event: &Event) -> Option<Range<u32>> {
        let index = event.sequence? as usize;
        let [first, count] = self.stream(event)?.sequences.get(index)?.sub_draws;
        Some(first..first + count)
    }

    /// Each sequence of an event that has work, or else the event itself: all that have a state of their own.
    pub fn launches(&self, event: &Event) -> Vec<Event> {
        let stream = event.has_sequences().then(|| self.stream(event));
        let Some(stream) = stream.flatten().filter(|it| it.obstacle.is_none()) else {
            return vec![*event];
        };
        let working = (0..).zip(&stream.plain).filter(|(_, it)| it.launch.is_some());
        working.map(|(index, _)| event.in_sequence(index)).collect()
    }
}

struct StreamReader<'a, 'read> {
    model: &'a FrameModel,
    event: &'a Event,
    point: BindPoint,
    generated: GeneratedCommands<'a>,
    launch: LaunchToken,
    read: ReadBuffer<'read>,
    bound_pipeline: Option<ObjectId>,
    stream: GeneratedStream,
}

impl StreamReader<'_, '_> {
    /// The bytes from an offset to the end of a buffer.
    fn room(&self, buffer: BufferId, offset: u64) -> u64 {
        let described = self.model.objects().buffer(buffer);
        described.map_or(0, |it| it.size.saturating_sub(offset))
    }

    /// Fewer where the buffer ends first.
    fn bytes(&mut self, buffer: BufferId, offset: u64, size: u64) -> Result<Vec<u8>> {
        match size.min(self.room(buffer, offset)) {
            0 => Ok(Vec::new()),
            size => (self.read)(buffer, offset, size),
        }
    }

    fn place(&self, address: [u32; 2]) -> Option<BufferPlace> {
        self.model.buffer_place(self.event, long_word(address))
    }

    fn read_sequences(&mut self, source: &IndirectSource) -> Result<()> {
        let count = match source.count_resource_id {
            Some(buffer) => words::<1>(&self.bytes(buffer, source.count_byte_offset, 4)?, 0)[0].min(source.max_count),
            None => source.max_count,
        };
        self.check_room_for(count)?;
        let stride = source.byte_stride.max(4);
        let bytes = self.bytes(
            source.resource_id,
            source.byte_offset,
            u64::from(count) * u64::from(stride),
        )?;
        for (index, bytes) in (0..count).zip(bytes.chunks(stride as usize)) {
            let (mut sequence, mut plain) = (GeneratedSequence::default(), PlainSequence::default());
            let mut obstacle = None;
            for &(start, token) in &self.generated.layout.state {
                let own = bytes.get(start as usize..).unwrap_or_default();
                obstacle = obstacle.or(self
                    .set_state(token, (index, own), &mut sequence, &mut plain.state)
                    .err());
            }
            let first = self.stream.sub_draw_count();
            let arguments = bytes.get(self.launch.offset as usize..).unwrap_or_default();
            plain.launch = match self.launch.is_counted {
                true => self.add_counted(arguments, &mut sequence)?,
                false => self.add_launch(arguments),
            };
            if let Some(cause) = obstacle.filter(|_| plain.launch.is_some()) {
                self.stream
                    .obstacle
                    .get_or_insert_with(|| format!("sequence {index} {cause}"));
            }
            sequence.sub_draws = [first as u32, (self.stream.sub_draw_count() - first) as u32];
            self.stream.sequences.push(sequence);
            self.stream.plain.push(plain);
        }
        Ok(())
    }

    fn check_room_for(&self, count: u32) -> Result<()> {
        match self.stream.sub_draw_count() + count as usize > MAX_DRAWS {
            true => Err(QueryError::Unavailable(format!(
                "event {} has more than {MAX_DRAWS} draws",
                self.event.id
            ))),
            false => Ok(()),
        }
    }

    /// Of a pipeline, or of a shader object.
    fn binding_of(&self, id: ObjectId) -> Option<PlainCommand> {
        if self.generated.execution_set?.has_pipelines {
            return Some(PlainCommand::BindPipeline(self.point.to_vulkan(), id.cast()));
        }
        let stage = self.model.shader_object(id.cast())?.stage.vulkan_bit();
        Some(PlainCommand::BindShader(
            vk::ShaderStageFlags::from_bits_truncate(stage),
            id.cast(),
        ))
    }

    /// The bytes start with the token's. An error completes "sequence 3".
    fn set_state(
        &self,
        token: StateToken,
        (index, bytes): (u32, &[u8]),
        sequence: &mut GeneratedSequence,
        commands: &mut Vec<PlainCommand>,
    ) -> Result<(), &'static str> {
        let first_words = |count: u32| {
            let all = bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word));
            Vec::from_iter(all.take(count as usize))
        };
        let [low, high, size, last] = words(bytes, 0);
        let bound = || {
            let place = self.place([low, high]);
            let (buffer, offset) = place.map_or((BufferId::NULL, 0), |it| (it.resource_id, it.byte_offset));
            let is_known = (place.is_some() || [low, high] == [0, 0]).then_some(());
            let size = self.room(buffer, offset).min(size.into());
            (
                buffer,
                offset,
                size,
                is_known.ok_or("binds an address that lies in no buffer"),
            )
        };
        match token {
            StateToken::Pipeline | StateToken::ShaderObjects(_) => {
                let count = if let StateToken::ShaderObjects(count) = token {
                    count
                } else {
                    1
                };
                let chosen = |slot: &u32| self.generated.execution_set?.slots.get(slot).copied();
                sequence.program_ids = first_words(count).iter().map(chosen).collect();
                for id in &sequence.program_ids {
                    let binding = id.and_then(|id| self.binding_of(id));
                    commands.push(binding.ok_or("chooses an empty slot of its execution set")?);
                }
            }
            StateToken::Pushed { stages, offset, .. } | StateToken::SequenceIndex { stages, offset } => {
                let words = match token {
                    StateToken::Pushed { size, .. } => first_words(size / 4),
                    _ => vec![index],
                };
                sequence.push_constants.push(PushedWords {
                    byte_offset: offset,
                    words: words.clone(),
                });
                let of_pipeline = || self.model.pipeline(self.bound_pipeline?.cast()).ok()?.layout.non_null();
                commands.push(match stages {
                    Some(stages) => {
                        let layout = self.generated.layout.pipeline_layout.non_null().or_else(of_pipeline);
                        let layout = layout.ok_or("pushes constants with no VkPipelineLayout")?;
                        PlainCommand::PushConstants(layout, stages, offset, words)
                    }
                    None => PlainCommand::PushData(offset, words),
                });
            }
            StateToken::VertexBuffer { slot } => {
                let (buffer, byte_offset, byte_size, is_known) = bound();
                sequence.vertex_buffers.push(VertexBuffer {
                    slot,
                    resource_id: buffer.non_null(),
                    byte_offset,
                    byte_stride: last,
                    byte_size,
                });
                commands.push(PlainCommand::BindVertices(
                    slot,
                    buffer,
                    [byte_offset, byte_size, last.into()],
                ));
                is_known?;
            }
            StateToken::IndexBuffer { has_dxgi_format } => {
                let (resource_id, byte_offset, byte_size, is_known) = bound();
                let kind = match (has_dxgi_format, last) {
                    (true, DXGI_SHORT_INDICES) => vk::IndexType::UINT16,
                    (true, _) => vk::IndexType::UINT32,
                    (false, _) => vk::IndexType::from_raw(last.cast_signed()),
                };
                let byte_stride = vkreel_schema::index_size(kind).max(1);
                sequence.index_buffer = Some(IndexBuffer {
                    resource_id,
                    byte_offset,
                    byte_stride,
                    byte_size,
                });
                let whole_indices = byte_size - byte_size % u64::from(byte_stride);
                commands.push(PlainCommand::BindIndices(
                    resource_id,
                    [byte_offset, whole_indices],
                    kind,
                ));
                is_known?;
            }
        }
        Ok(())
    }

    /// The bytes start with a `VkDrawIndirectCountIndirectCommandEXT`.
    fn add_counted(&mut self, bytes: &[u8], sequence: &mut GeneratedSequence) -> Result<Option<PlainCommand>> {
        let [low, high, byte_stride, count] = words(bytes, 0);
        let Some(BufferPlace {
            resource_id,
            byte_offset,
        }) = self.place([low, high])
        else {
            return Ok(None);
        };
        let max_count = count.min(self.generated.max_draw_count);
        sequence.indirect = Some(IndirectSource {
            resource_id,
            byte_offset,
            byte_stride,
            max_count,
            ..IndirectSource::default()
        });
        self.check_room_for(max_count)?;
        let largest = size_of::<vk::DrawIndexedIndirectCommand>() as u64;
        let size = u64::from(max_count.saturating_sub(1)) * u64::from(byte_stride) + largest;
        let draws = self.bytes(resource_id, byte_offset, size)?;
        let starts = (0..max_count as usize).map(|index| index * byte_stride as usize);
        let launches = starts.map_while(|start| draws.get(start..));
        let working = launches.filter_map(|bytes| self.add_launch(bytes)).count();
        let command = match self.launch.class {
            Class::Draw(DrawInput::Vertices) => Command::CmdDrawIndirect,
            Class::Draw(DrawInput::Indices) => Command::CmdDrawIndexedIndirect,
            _ if self.launch.counts_tasks => Command::CmdDrawMeshTasksIndirectNV,
            _ => Command::CmdDrawMeshTasksIndirectEXT,
        };
        Ok((working > 0).then_some(PlainCommand::DrawIndirect(
            command,
            resource_id,
            byte_offset,
            [max_count, byte_stride],
        )))
    }

    /// The bytes start with the arguments of one indirect command. `None` if that has no work.
    fn add_launch(&mut self, bytes: &[u8]) -> Option<PlainCommand> {
        let first @ [x, y, _] = words(bytes, 0);
        let mut add_draw = |draw: DrawArguments, command: PlainCommand| {
            self.stream.draws.push(draw);
            (x > 0 && y > 0).then_some(command)
        };
        let (counts, command) = match self.launch.class {
            Class::Draw(DrawInput::Vertices) => {
                return add_draw(
                    DrawArguments::plain(words(bytes, 0)),
                    PlainCommand::Draw(words(bytes, 0)),
                );
            }
            Class::Draw(DrawInput::Indices) => {
                return add_draw(
                    DrawArguments::indexed(words(bytes, 0)),
                    PlainCommand::DrawIndexed(words(bytes, 0)),
                );
            }
            Class::TraceRays => {
                let size = words(bytes, INDIRECT_TABLES_SIZE as u32);
                let number = |index: u32| long_word(words(bytes, 8 * index));
                // The table for ray generation has no stride, and the others have theirs after their sizes.
                let tables = [[0, 1, 1], [2, 3, 4], [5, 6, 7], [8, 9, 10]].map(|indices| {
                    let [device_address, size, stride] = indices.map(number);
                    vk::StridedDeviceAddressRegionKHR {
                        device_address,
                        stride,
                        size,
                    }
                });
                (size, PlainCommand::TraceRays(Box::new(tables), size))
            }
            Class::Dispatch => (first, PlainCommand::Dispatch(first)),
            _ if self.launch.counts_tasks => ([x, 1, 1], PlainCommand::DrawTasks([x, y])),
            _ => (first, PlainCommand::DrawMeshes(first)),
        };
        self.stream.group_counts.push(counts);
        (!counts.contains(&0)).then_some(command)
    }
}
