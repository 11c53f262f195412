//! Finds a frame's steps: its draws, dispatches, copies, clears, pass boundaries and presents.

use std::sync::Arc;

use vkreel_analysis::Result;
use vkreel_analysis::model::{Action, ActionFlag, ActionFlags, EventState, Work};
use vkreel_codec::Arena;
use vkreel_codec::ids::StructureId;
use vkreel_commands::AccessKind;
use vkreel_format::Record;

use super::outputs::{self, Outputs, begun};
use super::supplied::{Effect, Producer};
use super::transfers::Transfer;
use super::{Part, Scanner, Source, StepInputs, Supplied, hash_of, mix, settings};

/// The number of keys that a step has.
pub(crate) const LEVELS: usize = 5;

const KINDS: [ActionFlag; 11] = {
    use ActionFlag::*;
    [
        Drawcall,
        Dispatch,
        DispatchRay,
        BeginPass,
        EndPass,
        PassBoundary,
        Resolve,
        Copy,
        Clear,
        BuildAccStruct,
        Present,
    ]
};

pub(crate) struct Step {
    /// An index in the model's actions.
    pub action: u32,
    /// Hashes of less and less: of all; of all but data; of labels, targets and shaders; of labels; of shaders.
    pub keys: [u64; LEVELS],
    pub arguments: u64,
    /// Of which steps have made the images that it reads.
    pub producers: u64,
    pub outputs: Arc<Outputs>,
    /// What its shaders may do through addresses.
    pub reads_addresses: bool,
    pub writes_addresses: bool,
    pub finds_structures: bool,
    /// The acceleration structures in its descriptors.
    pub structures: Box<[StructureId]>,
    /// It builds or copies one.
    pub changes_structures: bool,
    pub(super) sources: Box<[Part]>,
    pub(super) effects_before: usize,
}

struct StepFinder<'a> {
    scanner: Scanner<'a>,
    steps: Vec<Step>,
    effects: Vec<Effect>,
    /// Only the effects matter in a frame that is not compared.
    is_wanted: bool,
    /// The latest step that is no draw and no clear within a pass.
    producer: Producer,
    /// The hash of the open pass's targets, and what drawing in it writes.
    pass: Option<(u64, Arc<Outputs>)>,
    /// What the latest step has stored, since its producer.
    stored: Vec<(u64, Part)>,
}

/// `stored` has the records of contents, each with the number of events before it. Also gives the contents at the end.
pub(super) fn find(
    scanner: Scanner,
    stored: Vec<(u32, Record)>,
    is_wanted: bool,
) -> Result<(Vec<Step>, Vec<Effect>, Supplied)> {
    let model = scanner.model;
    let mut finder = StepFinder {
        scanner,
        steps: Vec::with_capacity(model.actions().len()),
        effects: Vec::new(),
        is_wanted,
        producer: Producer {
            frame: model.number(),
            step: 0,
            rank: 0,
        },
        pass: None,
        stored: Vec::new(),
    };
    let mut stored = stored.into_iter().peekable();
    let mut labels = vec![0; model.actions().len()];
    let any_kind = ActionFlags::of(&KINDS);
    for (index, action) in model.actions().iter().enumerate() {
        while let Some((_, record)) = stored.next_if(|(events_before, _)| *events_before <= action.event.position) {
            finder.apply(Effect::Stored(record));
        }
        let label = action.parent.map_or(0, |parent| labels[parent as usize]);
        if let Work::Label(text) = &action.work {
            labels[index] = mix(label, hash_of(text));
        } else if action.flags.has_any(any_kind) {
            model.with_state(&action.event, |state| finder.add(index as u32, action, state, label))??;
        }
    }
    stored.for_each(|(_, record)| finder.apply(Effect::Stored(record)));
    finder.scanner.supplied.end_frame(model.objects());
    Ok((finder.steps, finder.effects, finder.scanner.supplied))
}

impl StepFinder<'_> {
    fn apply(&mut self, effect: Effect) {
        self.scanner.supplied.apply(&effect, self.scanner.model.objects());
        self.effects.push(effect);
    }

    fn make(&mut self, parts: Vec<Part>) {
        if !parts.is_empty() {
            self.apply(Effect::Made(parts, self.producer));
        }
    }

    fn add<'b>(&mut self, index: u32, action: &'b Action, state: &'b EventState<'b>, label: u64) -> Result<()> {
        let model = self.scanner.model;
        let objects = self.scanner.model.objects();
        let is_boundary = action.flags.has(ActionFlag::PassBoundary);
        let mut transfer = Transfer::default();
        if let Work::Transfer { .. } = action.work {
            transfer = Transfer::of(
                &model.describe(&action.event, &Arena::new())?.accesses,
                objects,
                &self.scanner.supplied,
            );
            if transfer.is_upload(objects) {
                transfer.effects.into_iter().for_each(|effect| self.apply(effect));
                return Ok(());
            }
        } else if let Some(subpass) = begun(model, action) {
            (transfer.reads, transfer.made) = (outputs::loaded(objects, subpass), outputs::attached(objects, subpass));
            let drawn = Arc::new(Outputs::of_drawing(objects, subpass));
            self.pass = Some((hash_of(&settings::targets(subpass)), drawn));
        }
        if is_boundary || self.pass.is_none() {
            self.producer.step = self.steps.len() as u32;
            self.producer.rank += 1;
            self.stored.clear();
        }
        let at = self.scanner.at(action, state, transfer.reads)?;
        let stored = outputs::stored(&at);
        if self.is_wanted {
            let outputs = match &self.pass {
                _ if is_boundary => Arc::new(Outputs::of_boundary(model, action)),
                Some((_, drawn)) => drawn.clone(),
                None => Arc::new(Outputs::of_transfer(transfer.writes)),
            };
            let outputs = self.with_stores(outputs, &stored);
            self.add_step(index, at, label, outputs)?;
        }
        if stored != self.stored {
            transfer.made.extend(stored.iter().map(|(_, part)| *part));
            self.stored = stored;
        }
        transfer.effects.into_iter().for_each(|effect| self.apply(effect));
        self.make(transfer.made);
        self.pass.take_if(|_| action.flags.has(ActionFlag::EndPass));
        Ok(())
    }

    fn with_stores(&self, mut outputs: Arc<Outputs>, stored: &[(u64, Part)]) -> Arc<Outputs> {
        if stored.is_empty() {
            return outputs;
        }
        Arc::make_mut(&mut outputs).written.extend(stored);
        let last = self.steps.last().map(|last| &last.outputs);
        last.filter(|last| **last == outputs).cloned().unwrap_or(outputs)
    }

    fn add_step(&mut self, index: u32, at: StepInputs, label: u64, outputs: Arc<Outputs>) -> Result<()> {
        let action = at.action;
        let arguments = match action.work {
            Work::Draw(it) => {
                let pairs = [
                    [it.num_indices, it.num_instances],
                    [it.index_offset, it.base_vertex as u32],
                    [it.vertex_offset, it.instance_offset],
                ];
                pairs.iter().fold(action.event.command() as u64, |all, [high, low]| {
                    mix(all, u64::from(*high) << 32 | u64::from(*low))
                })
            }
            _ => hash_of(&settings::arguments(self.scanner.model, action)?),
        };
        let [data, producers] = at.slots().fold([0; 2], |all, slot| {
            let hashes = self.scanner.hash_slot(&at, slot);
            [mix(all[0], hashes[0]), mix(all[1], hashes[1])]
        });
        let kind = KINDS.iter().position(|kind| action.flags.has(*kind)).unwrap_or(0) as u64;
        let labelled = mix(kind, label);
        let shaded = mix(kind, at.program.hash);
        let shape = mix(
            mix(labelled, at.program.hash),
            self.pass.as_ref().map_or(0, |pass| pass.0),
        );
        let condition = at.state.condition().map_or(0, |it| 1 + u64::from(it.inverted));
        let settled = mix(mix(shape, at.state_hash ^ condition), arguments);
        let mut structures = Vec::new();
        for binding in at.program.bindings.iter().filter(|it| it.holds_structures) {
            at.visit(binding.slot(), |_, source| {
                if let Source::Structure(id) = source {
                    structures.push(id);
                }
            });
        }
        let changes_structures = action
            .flags
            .has_any(ActionFlags::of(&[ActionFlag::BuildAccStruct, ActionFlag::Copy]))
            && {
                let arena = Arena::new();
                let accesses = self.scanner.model.describe(&action.event, &arena)?.accesses;
                accesses.iter().any(|it| it.kind == AccessKind::StructureWrite)
            };
        self.steps.push(Step {
            reads_addresses: at.program.addresses.reads,
            writes_addresses: at.program.addresses.writes,
            finds_structures: at.program.finds_structures,
            structures: structures.into(),
            changes_structures,
            action: index,
            keys: [mix(settled, data), settled, shape, labelled, shaded],
            arguments,
            producers,
            outputs,
            sources: at.sources.into(),
            effects_before: self.effects.len(),
        });
        Ok(())
    }
}
