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
    /// The X11 window, or 0.
    pub handle: u64,
    pub is_x11: bool,
    /// The surface that was presented to after this one, last time.
    successor: Option<u64>,
}

impl Windows {
    pub fn add(&mut self, surface: u64, handle: u64, is_x11: bool) {
        self.all.push(Window {
            surface,
            handle,
            is_x11,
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
    pub fn active(&self) -> usize {
        self.all
            .iter()
            .position(|window| Some(window.surface) == self.chosen)
            .unwrap_or(0)
    }

    pub fn cycle(&mut self) {
        self.chosen = self
            .all
            .iter()
            .cycle()
            .nth(self.active() + 1)
            .map(|window| window.surface);
    }

    pub fn choose(&mut self, handle: u64) {
        self.chosen = self
            .all
            .iter()
            .find(|window| window.handle == handle)
            .map(|window| window.surface)
            .or(self.chosen);
    }

    /// Whether the next frame is likely to end on the active window.
    pub fn is_active_next(&self) -> bool {
        let last = self
            .all
            .iter()
            .find(|window| Some(window.surface) == self.last_presented);
        self.chosen
            .zip(last.and_then(|window| window.successor))
            .is_none_or(|(chosen, next)| chosen == next)
    }
}
