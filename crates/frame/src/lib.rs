//! The model of a frame: its events, actions, passes, state and resources, computed from the calls without a GPU.
//!
//! ```no_run
//! use vkreel_frame::FrameModel;
//!
//! let model = FrameModel::build(&vkreel_format::Reader::open("game.reel".as_ref())?, 100)?;
//! for draw in model.draws() {
//!     let state = model.state(&draw.event)?;
//!     println!("{}: {}", draw.event.id, state.fixed()?.rasterizer.cull_mode);
//! }
//! # Ok::<(), vkreel_frame::QueryError>(())
//! ```

/// Matches on a decoded call, and gives each arm that command's arguments.
macro_rules! match_call {
    ($call:expr; $($($name:ident)|+ ($args:pat) => $body:expr,)* _ => $otherwise:expr $(,)?) => {
        match $call.command() {
            $($(vkreel_schema::Command::$name => {
                let $args = $call.args::<vkreel_schema::args::$name>();
                $body
            })+)*
            _ => $otherwise,
        }
    };
}

mod actions;
mod addresses;
mod bound;
mod builds;
mod descriptor_memory;
mod descriptors;
mod dynamic;
mod error;
mod events;
mod fixed;
mod flags;
mod objects;
mod outline;
mod passes;
mod pipelines;
mod rays;
mod shaders;
mod state;
mod targets;
mod usage;
pub mod values;
mod walk;

use std::sync::{Mutex, MutexGuard, PoisonError};

use vkreel_format::Reader;

pub use self::actions::{Action, DrawArguments, IndirectSource, Work};
pub use self::addresses::BufferPlace;
pub use self::bound::{BindPoint, Condition};
pub use self::builds::{StructureBuild, StructureGeometry, StructureInstance};
pub use self::descriptors::BoundDescriptor;
pub use self::error::{QueryError, Result};
pub use self::events::{Event, StoredMessage};
pub use self::fixed::{
    Blend, BlendEquation, ColorBlend, DepthState, FixedState, Multisample, Rasterizer, Rectangle, StencilFace,
    StencilState, VertexAttribute, VertexBinding, Viewport,
};
pub use self::flags::{ActionFlag, ActionFlags};
pub use self::objects::Objects;
pub use self::passes::{Pass, PassKind};
pub use self::pipelines::Pipeline;
pub use self::rays::{BindingTableKind, GroupHandle, INDIRECT_TABLES_SIZE, ShaderGroup, TableRegion};
pub use self::shaders::Shader;
pub use self::state::{EventState, IndexBuffer, VertexBuffer};
pub use self::targets::{Subpass, Target};
pub use self::usage::{Usage, UsageScanner};
pub use self::walk::FrameWalk;

/// Above the number of sets, viewports, attachments or vertex bindings that any device allows.
const MAX_SLOTS: usize = 256;

/// One frame. State is worked out when it is asked for, which is quickest in the order of the events.
pub struct FrameModel {
    number: u64,
    events: Vec<Event>,
    executions: Vec<events::Execution>,
    messages: Vec<StoredMessage>,
    objects: Objects,
    actions: Vec<Action>,
    passes: Vec<Pass>,
    subpasses: Vec<Subpass>,
    pipelines: Mutex<pipelines::Cache>,
    states: Mutex<state::Cache>,
}

impl FrameModel {
    /// Reads the capture from the last keyframe before the frame to the frame's end.
    pub fn build(reader: &Reader, number: u64) -> Result<Self> {
        Self::of(events::collect(reader, number)?, number)
    }

    fn of(collected: events::Collected, number: u64) -> Result<Self> {
        let events::Collected {
            events,
            executions,
            messages,
            objects,
        } = collected;
        let mut model = Self {
            number,
            events,
            executions,
            messages,
            objects,
            actions: Vec::new(),
            passes: Vec::new(),
            subpasses: Vec::new(),
            pipelines: Mutex::default(),
            states: Mutex::default(),
        };
        outline::Outline {
            actions: model.actions,
            passes: model.passes,
            subpasses: model.subpasses,
            ..
        } = outline::Outline::of(&model)?;
        model.name_passes();
        Ok(model)
    }

    pub fn number(&self) -> u64 {
        self.number
    }

    pub fn objects(&self) -> &Objects {
        &self.objects
    }
}

/// The caches are whole between any two statements, so a panic elsewhere does not spoil them.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The element at `index`, which is added if need be; `None` past what any device allows.
fn slot<T: Default>(slots: &mut Vec<T>, index: usize) -> Option<&mut T> {
    if (slots.len()..MAX_SLOTS).contains(&index) {
        slots.resize_with(index + 1, T::default);
    }
    slots.get_mut(index)
}

/// Applies `set` to each value and its slot, from slot `first` on.
fn set_slots<T: Default, V>(
    slots: &mut Vec<T>,
    first: u32,
    values: impl IntoIterator<Item = V>,
    mut set: impl FnMut(&mut T, V),
) {
    for (value, index) in values.into_iter().zip(first as usize..) {
        if let Some(slot) = slot(slots, index) {
            set(slot, value);
        }
    }
}
