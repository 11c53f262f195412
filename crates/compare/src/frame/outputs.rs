//! What a step writes.

use vkreel_analysis::model::{Action, ActionFlag, FrameModel, Objects, RenderTarget, Subpass};
use vulkanalia::vk::{self, AttachmentLoadOp as Load, ImageAspectFlags as Aspect};

use super::{Part, Slice, Span, StepInputs, hash_of};

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Outputs {
    /// Each with a key that its counterpart in another capture has too.
    pub written: Vec<(u64, Part)>,
    /// What is undefined from here on.
    pub discarded: Vec<Part>,
}

/// Each target with a name for its role, and the aspects that it stands for.
type Roles<'a> = Vec<(&'static str, &'a RenderTarget, Aspect)>;

fn drawn(subpass: &Subpass) -> Roles<'_> {
    let colors = subpass.colors.iter().map(|it| ("color", it, Aspect::COLOR));
    let depth = subpass.depth.iter().map(|it| ("depth", it, Aspect::DEPTH));
    let stencil = subpass.stencil.iter().map(|it| ("stencil", it, Aspect::STENCIL));
    colors.chain(depth).chain(stencil).collect()
}

fn resolved(subpass: &Subpass) -> Roles<'_> {
    let colors = subpass.resolves.iter().map(|it| ("resolve", it, Aspect::COLOR));
    let depth = subpass.depth_stencil_resolve.iter();
    colors
        .chain(depth.map(|it| ("depth resolve", it, Aspect::DEPTH)))
        .collect()
}

fn keyed(role: impl std::hash::Hash, parts: impl IntoIterator<Item = Part>) -> impl Iterator<Item = (u64, Part)> {
    parts
        .into_iter()
        .enumerate()
        .map(move |(index, part)| (hash_of(&(&role, index)), part))
}

fn slices(objects: &Objects, roles: Roles, test: impl Fn(&RenderTarget) -> bool) -> Vec<(u64, Part)> {
    let of_target = |(role, target, aspects): (&'static str, &RenderTarget, Aspect)| {
        let slices = Slice::of_target(objects, target, aspects);
        keyed((role, target.slot), slices.into_iter().map(Part::Texels))
    };
    roles
        .into_iter()
        .filter(|role| test(role.1))
        .flat_map(of_target)
        .collect()
}

fn parts(keyed: Vec<(u64, Part)>) -> Vec<Part> {
    keyed.into_iter().map(|(_, part)| part).collect()
}

/// The subpass that an action begins.
pub(crate) fn begun<'a>(model: &'a FrameModel, action: &Action) -> Option<&'a Subpass> {
    let begins = action.flags.has(ActionFlag::PassBoundary) && !action.flags.has(ActionFlag::EndPass);
    begins.then(|| model.subpass_at(&action.event)).flatten()
}

pub(super) fn loaded(objects: &Objects, subpass: &Subpass) -> Vec<Part> {
    parts(slices(objects, drawn(subpass), |target| *target.load_op == Load::LOAD))
}

pub(super) fn attached(objects: &Objects, subpass: &Subpass) -> Vec<Part> {
    parts(slices(objects, [drawn(subpass), resolved(subpass)].concat(), |_| true))
}

impl Outputs {
    pub(super) fn of_transfer(writes: Vec<Part>) -> Self {
        Self {
            written: keyed("destination", writes).collect(),
            discarded: Vec::new(),
        }
    }

    pub(super) fn of_drawing(objects: &Objects, subpass: &Subpass) -> Self {
        Self {
            written: slices(objects, drawn(subpass), |_| true),
            discarded: Vec::new(),
        }
    }

    pub(super) fn of_boundary(model: &FrameModel, action: &Action) -> Self {
        let objects = model.objects();
        let mut outputs = Self::default();
        let previous = action
            .event
            .position
            .checked_sub(1)
            .filter(|_| !action.flags.has(ActionFlag::BeginPass));
        if let Some(ended) = previous.and_then(|position| model.subpass_at(&model.events()[position as usize])) {
            outputs.written = slices(objects, resolved(ended), |_| true);
            outputs.discarded = parts(slices(objects, drawn(ended), |it| {
                *it.store_op == vk::AttachmentStoreOp::DONT_CARE
            }));
        }
        if let Some(begun) = begun(model, action) {
            outputs
                .written
                .extend(slices(objects, drawn(begun), |target| *target.load_op == Load::CLEAR));
            outputs.discarded.extend(parts(slices(objects, drawn(begun), |it| {
                *it.load_op == Load::DONT_CARE
            })));
        }
        outputs
    }
}

/// What a step's shaders store through descriptors, and its transform feedback.
pub(super) fn stored(at: &StepInputs) -> Vec<(u64, Part)> {
    let mut written = Vec::new();
    for binding in at.program.bindings.iter().filter(|binding| binding.is_written) {
        let slot = binding.slot();
        at.visit(slot, |element, source| {
            written.extend(keyed((slot, element), source.parts(at.objects)))
        });
    }
    let feedback = at.action.is_draw().then(|| at.state.feedback_buffers());
    for it in feedback.unwrap_or_default() {
        let span = it.resource_id.map(|buffer| Span {
            buffer,
            offset: it.byte_offset,
            size: it.byte_size,
        });
        written.extend(keyed(("feedback", it.slot), span.map(Part::Bytes)));
    }
    written
}
