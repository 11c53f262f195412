//! A render pass, or a rendering.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Area, Aspect, Bytes, Draw, Format, ImageKey, plain_data};

/// Slots 0 and 1 take floats, 2 unsigned integers and 3 signed ones.
pub const COLOR_SLOTS: usize = 4;
/// The slot that stands for the depth and stencil attachment.
pub const DEPTH_SLOT: usize = COLOR_SLOTS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Load {
    #[default]
    Keep,
    Clear(Bytes),
    DontCare,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Draw(Box<Draw>),
    Clear(ClearAttachment),
}

plain_data! {
    pub struct Pass {
        /// Otherwise it is dynamic rendering, which is suspended and resumed between the subpasses.
        pub is_render_pass: bool,
        /// Otherwise the images stay in the general layout.
        pub has_optimal_layouts: bool,
        pub slots: BTreeMap<usize, Attachment>,
        pub area: Area,
        /// Of every attachment.
        pub first_layer: u32,
        pub more_layers: u32,
        pub view_mask: u32,
        pub subpasses: Vec<Subpass>,
    }

    pub struct Attachment {
        pub image: ImageKey,
        pub view_format: Option<Format>,
        pub load: Load,
        pub stencil_load: Load,
        /// The store operation is `DONT_CARE`.
        pub is_discarded: bool,
        /// At the end of the last subpass that writes it.
        pub resolve_to: Option<ImageKey>,
    }

    pub struct Subpass {
        /// A bit for each slot that it does not write.
        pub unused_slots: u32,
        /// Slot 0 is its input attachment.
        pub has_input: bool,
        pub is_in_secondary: bool,
        pub steps: Vec<Step>,
    }

    pub struct ClearAttachment {
        pub slot: usize,
        pub area: Area,
        /// Counted from the pass's first.
        pub first_layer: u32,
        pub more_layers: u32,
        pub value: Bytes,
        pub keeps_depth: bool,
        pub keeps_stencil: bool,
    }
}

impl Attachment {
    pub fn load_of(&self, aspect: Aspect) -> Load {
        match aspect {
            Aspect::Stencil => self.stencil_load,
            _ => self.load,
        }
    }
}

impl Pass {
    pub fn attachments(&self) -> impl Iterator<Item = (usize, &Attachment)> {
        self.slots.iter().map(|(&slot, attachment)| (slot, attachment))
    }

    /// The attachment in a slot, if the subpass writes it.
    pub fn written(&self, subpass: usize, slot: usize) -> Option<&Attachment> {
        let subpass = &self.subpasses[subpass];
        let is_left_out = subpass.unused_slots >> slot & 1 == 1 || (subpass.has_input && slot == 0);
        self.slots.get(&slot).filter(|_| !is_left_out)
    }

    /// The subpasses that write the slot.
    pub fn writers(&self, slot: usize) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.subpasses.len()).filter(move |&index| self.written(index, slot).is_some())
    }

    /// The subpasses that write or read the slot.
    pub fn users(&self, slot: usize) -> impl DoubleEndedIterator<Item = usize> {
        let reads = move |index: usize| slot == 0 && self.subpasses[index].has_input;
        (0..self.subpasses.len()).filter(move |&index| self.written(index, slot).is_some() || reads(index))
    }

    /// How many layers the attachments' views have.
    pub fn view_layers(&self) -> u32 {
        self.view_mask.checked_ilog2().unwrap_or(self.more_layers) + 1
    }

    /// The layers that it renders, counted from its first.
    pub fn rendered_layers(&self) -> Vec<u32> {
        let is_rendered = |layer: &u32| self.view_mask == 0 || self.view_mask >> layer & 1 == 1;
        (0..self.view_layers()).filter(is_rendered).collect()
    }

    /// The same, as layers of the images.
    pub fn image_layers(&self) -> Vec<u32> {
        self.rendered_layers().iter().map(|it| it + self.first_layer).collect()
    }

    pub fn draws(&self) -> impl Iterator<Item = &Draw> {
        let steps = self.subpasses.iter().flat_map(|subpass| &subpass.steps);
        steps.filter_map(|step| match step {
            Step::Draw(draw) => Some(&**draw),
            Step::Clear(_) => None,
        })
    }

    pub fn draws_mut(&mut self) -> impl Iterator<Item = &mut Draw> {
        let steps = self.subpasses.iter_mut().flat_map(|subpass| &mut subpass.steps);
        steps.filter_map(|step| match step {
            Step::Draw(draw) => Some(&mut **draw),
            Step::Clear(_) => None,
        })
    }

    /// The same pass with only its first steps, for each number of them, and with nothing discarded at its end.
    pub fn beginnings(&self) -> Vec<Self> {
        let mut sofar = self.clone();
        sofar.subpasses.iter_mut().for_each(|subpass| subpass.steps.clear());
        sofar.slots.values_mut().for_each(|it| it.is_discarded = false);
        let mut beginnings = vec![sofar.clone()];
        for (index, subpass) in self.subpasses.iter().enumerate() {
            for step in &subpass.steps {
                sofar.subpasses[index].steps.push(step.clone());
                beginnings.push(sofar.clone());
            }
        }
        beginnings
    }
}
