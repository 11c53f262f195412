//! Follows the state through a frame's events, from the nearest one where it is known.

use vkreel_codec::Arena;

use crate::bound::{Bound, changes_state};
use crate::error::Result;
use crate::event::Event;

/// The state is kept once in this many events, which bounds the work for an event that is picked at random.
const CHECKPOINT_SPACING: usize = 128;

/// The state after the events before `next`: of the primary command buffer, and then of each open secondary.
#[derive(Clone, Default)]
pub(crate) struct Cursor {
    next: usize,
    pub stack: Vec<Bound>,
}

#[derive(Default)]
pub(crate) struct Checkpoints {
    pub cursor: Cursor,
    checkpoints: Vec<Cursor>,
    arena: Arena,
}

impl Checkpoints {
    /// Brings the cursor to just after the last of these events, which are the frame's from its first.
    pub fn seek(&mut self, events: &[Event], follow: impl Fn(&mut Bound, &Event, &Arena) -> Result<()>) -> Result<()> {
        let Self {
            cursor,
            checkpoints,
            arena,
        } = self;
        let end = events.len();
        let nearest = checkpoints.get(end / CHECKPOINT_SPACING).or(checkpoints.last());
        if let Some(nearest) = nearest.filter(|nearest| !(nearest.next..=end).contains(&cursor.next)) {
            cursor.clone_from(nearest);
        }
        while cursor.next < end {
            if cursor.next == checkpoints.len() * CHECKPOINT_SPACING {
                checkpoints.push(cursor.clone());
            }
            let next = &events[cursor.next];
            let depth = usize::from(next.depth);
            if next.index == 0 {
                cursor.stack.truncate(depth.saturating_sub(1));
            }
            while cursor.stack.len() < depth {
                cursor
                    .stack
                    .push(cursor.stack.last().map(Bound::inherited).unwrap_or_default());
            }
            cursor.stack.truncate(depth);
            if let Some(bound) = cursor.stack.last_mut().filter(|_| changes_state(next.class())) {
                arena.reset();
                follow(bound, next, arena)?;
            }
            cursor.next += 1;
        }
        Ok(())
    }
}
