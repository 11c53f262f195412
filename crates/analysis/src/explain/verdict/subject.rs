//! The draw, or the part of it, that is explained.

use vkreel_editing::Setup;

use crate::model::{Action, Subpass};

pub(super) struct Subject<'a> {
    pub action: &'a Action,
    pub subpass: &'a Subpass,
    /// Under the experiments.
    pub setup: Setup,
    pub view: Option<u32>,
    pub sub_draw: Option<u32>,
}

impl Subject<'_> {
    /// Of something that each sub-draw has, those that count.
    pub fn own<T>(&self, mut all: Vec<T>) -> Vec<T> {
        match self.sub_draw {
            Some(index) => all.drain(..).skip(index as usize).take(1).collect(),
            None => all,
        }
    }
}
