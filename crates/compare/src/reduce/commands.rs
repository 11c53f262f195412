//! The commands that stay once some work has gone, and the records that hold them.

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_analysis::Result;
use vkreel_analysis::model::{Event, FrameModel};
use vkreel_codec::ids::EventId;
use vkreel_commands::Class;
use vkreel_editing::{Edit, Recorder};
use vkreel_format::{Body, FrameRange, Position, Reader, Record};
use vkreel_schema::Command;
use vkreel_state::events::RecordedEvent;

use super::work::Work;

/// For each event, whether it stays.
#[derive(Clone)]
pub(super) struct KeptEvents(pub Vec<bool>);

/// For a command that only sets state: how many bytes at the start of its arguments say which state.
fn state_key_length(command: Command) -> Option<usize> {
    use Command::*;
    Some(match command {
        CmdBindIndexBuffer | CmdSetViewportWithCount | CmdSetScissorWithCount | CmdSetVertexInputEXT => 0,
        CmdBindPipeline => 4,
        CmdBindVertexBuffers | CmdSetViewport | CmdSetScissor => 8,
        CmdBindDescriptorSets | CmdPushConstants => 20,
        CmdBindVertexBuffers2 | CmdPushDescriptorSet | CmdPushDescriptorSetWithTemplate => usize::MAX,
        _ => return None,
    })
}

impl KeptEvents {
    /// State that no remaining work sees goes too, and with it the objects that only it names.
    pub fn new(model: &FrameModel, work: &[Work], needed: &[bool]) -> Self {
        let mut kept = vec![true; model.events().len()];
        work.iter()
            .zip(needed)
            .for_each(|(work, needed)| kept[work.event.position as usize] = *needed);
        // For each open command buffer, the state that is set again before it is used; all, if nothing uses any.
        let mut replaced: Vec<Option<FxHashSet<_>>> = Vec::new();
        let recorded = model.events().iter().zip(&mut kept).filter(|(it, _)| it.depth > 0);
        for (event, kept) in recorded.rev() {
            replaced.resize_with(event.depth.into(), || None);
            let command = event.command();
            let last = replaced.len() - 1;
            if let Some(length) = state_key_length(command) {
                let arguments = model.arguments(event);
                *kept = replaced[last]
                    .as_mut()
                    .is_some_and(|it| it.insert((command, &arguments[..length.min(arguments.len())])));
            } else if command == Command::EndCommandBuffer {
                replaced[last] = None;
            } else if *kept && uses_state(event.class()) {
                replaced[last] = Some(FxHashSet::default());
            }
        }
        // A recording that runs several times has the same commands each time.
        let ever: FxHashSet<_> = Self(kept).events(model).map(|it| place(model, it)).collect();
        Self(Vec::from_iter(
            model.events().iter().map(|it| ever.contains(&place(model, it))),
        ))
    }

    fn events<'a>(&self, model: &'a FrameModel) -> impl Iterator<Item = &'a Event> {
        model.events().iter().filter(|event| self.0[event.position as usize])
    }

    pub fn edit(&self, model: &FrameModel) -> impl Edit + use<> {
        Skipping(self.events(model).map(|event| (event.id, event.index)).collect())
    }

    /// The frame's records without the other commands and without checksums. What it runs of earlier recordings is
    /// recorded at its start.
    pub fn records(&self, model: &FrameModel, reader: &Reader) -> Result<Vec<Record>> {
        let mut recordings = FxHashMap::<Position, (&Record, FxHashSet<u32>)>::default();
        for event in self.events(model).filter(|event| event.depth > 0) {
            let record = model.record(event);
            let (_, kept) = recordings.entry(record.end()).or_insert((record, FxHashSet::default()));
            kept.insert(event.index);
        }
        let mut records = Vec::new();
        for record in reader.records_of(FrameRange::single(model.number()))? {
            let record = record?;
            match record.body() {
                Body::Recording(_) => records.extend(recordings.remove(&record.end()).map(shortened).transpose()?),
                Body::ImageProbe(_) | Body::Message(_) | Body::Unchecked(_) | Body::UnseenWrite(_) => {}
                body if body.is_checksum() => {}
                _ => records.push(record),
            }
        }
        let mut earlier = Vec::from_iter(recordings);
        earlier.sort_unstable_by_key(|(end, _)| *end);
        earlier
            .into_iter()
            .map(|(_, recording)| shortened(recording))
            .chain(records.into_iter().map(Ok))
            .collect()
    }
}

fn place(model: &FrameModel, event: &Event) -> (Position, u32) {
    (model.record(event).end(), event.index)
}

fn uses_state(class: Class) -> bool {
    class.bind_point().is_some()
        || matches!(
            class,
            Class::BeginFeedback | Class::EndFeedback | Class::ExecuteCommands | Class::Unknown
        )
}

fn shortened((record, kept): (&Record, FxHashSet<u32>)) -> Result<Record> {
    let Body::Recording(mut recording) = record.body() else {
        return Ok(record.clone());
    };
    let mut list = Vec::new();
    for (item, _) in recording.commands().zip(0..).filter(|(_, index)| kept.contains(index)) {
        item?.append_to(&mut list);
    }
    (recording.count, recording.list) = (kept.len() as u32, &list);
    Ok(Record::new(&record.header(), &Body::Recording(recording)))
}

/// Keeps the commands with these event ids and places in their recordings.
struct Skipping(FxHashSet<(EventId, u32)>);

impl Edit for Skipping {
    fn command(&mut self, event: &RecordedEvent, out: &mut Recorder) -> Result<()> {
        if self.0.contains(&(event.id, event.index)) {
            out.keep(event)
        } else {
            Ok(())
        }
    }
}
