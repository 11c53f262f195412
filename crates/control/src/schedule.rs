//! Which frames are to be captured.

use std::ops::Range;

/// Further separate ranges than this are ignored.
const MAX_RANGES: usize = 10_000;
/// A trigger waits at most this many frames for the active window's turn.
const MAX_WINDOW_WAIT: u32 = 16;

#[derive(Debug, Default)]
pub(crate) struct Schedule {
    /// How many of the next frames are wanted.
    triggered: u32,
    waited: u32,
    queued: Vec<Range<u64>>,
}

impl Schedule {
    pub fn trigger(&mut self, count: u32) {
        self.triggered = self.triggered.max(count);
    }

    pub fn queue(&mut self, first: u64, count: u32) {
        if count > 0 && self.queued.len() < MAX_RANGES {
            self.queued.push(first..first.saturating_add(count.into()));
        }
    }

    /// The earliest frame that is wanted, or 0 for whichever is next.
    pub fn next(&self) -> Option<u64> {
        if self.triggered > 0 {
            Some(0)
        } else {
            self.queued.iter().map(|range| range.start).min()
        }
    }

    /// Whether the frame that is about to begin is wanted. It and all before it are then forgotten.
    pub fn take(&mut self, frame: u64, is_active_windows_turn: bool) -> bool {
        let is_queued = self.queued.iter().any(|range| range.contains(&frame));
        self.queued.retain_mut(|range| {
            range.start = range.start.max(frame.saturating_add(1));
            range.start < range.end
        });
        let is_triggered = self.triggered > 0 && (is_active_windows_turn || self.waited >= MAX_WINDOW_WAIT);
        self.triggered -= u32::from(is_triggered);
        self.waited = if self.triggered > 0 {
            self.waited + u32::from(!is_active_windows_turn)
        } else {
            0
        };
        is_queued || is_triggered
    }
}

/// A program's windows, and the order in which it presents to them.
#[derive(Debug, Default)]
pub(crate) struct Windows {
    pub all: Vec<Window>,
    /// Nothing until the user chooses: a trigger then takes the next frame, whichever window it ends on.
    chosen: Option<u64>,
    last_presented: Option<u64>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub surface: u64,
    /// The display's own, where the platform can look at the window.
    pub handle: Option<u64>,
    /// The surface that was presented to after this one, last time.
    successor: Option<u64>,
}

impl Windows {
    pub fn add(&mut self, surface: u64, handle: Option<u64>) {
        self.all.push(Window {
            surface,
            handle,
            successor: None,
        });
    }

    pub fn remove(&mut self, surface: u64) {
        self.all.retain(|window| window.surface != surface);
        self.chosen.take_if(|chosen| *chosen == surface);
    }

    pub fn present(&mut self, surface: u64) {
        let previous = self.last_presented.replace(surface);
        if let Some(window) = self.all.iter_mut().find(|window| Some(window.surface) == previous) {
            window.successor = Some(surface);
        }
    }

    /// The place of the active window among all.
    fn active(&self) -> usize {
        self.index_of(self.chosen).unwrap_or(0)
    }

    fn index_of(&self, surface: Option<u64>) -> Option<usize> {
        self.all.iter().position(|window| Some(window.surface) == surface)
    }

    pub fn cycle(&mut self) {
        let next = self.all.iter().cycle().nth(self.active() + 1);
        self.chosen = next.map(|window| window.surface);
    }

    pub fn choose(&mut self, handle: u64) {
        if let Some(window) = self.all.iter().find(|window| window.handle.unwrap_or(0) == handle) {
            self.chosen = Some(window.surface);
        }
    }

    /// Whether the next frame is likely to end on the active window.
    pub fn is_active_next(&self) -> bool {
        let next = self
            .index_of(self.last_presented)
            .and_then(|last| self.all[last].successor);
        self.chosen.zip(next).is_none_or(|(chosen, next)| chosen == next)
    }
}
