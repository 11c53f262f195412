//! A scene with the questions to ask about it, and what comes of checking it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::Place;
use crate::scene::{Aspect, Scene, choices, plain_data};

choices! {
    pub enum Query { PixelHistory, PickPixel, BufferData, Overdraw, OverdrawAfterTests, ExplainDraw, DebugPixel, }

    pub enum Blame {
        Vkreel,
        /// The program differs from the model, or fails, without vkreel. The fault is the driver's or the generator's.
        Driver,
    }
}

/// How the capture comes to hold the state at the beginning of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Keyframe {
    /// By `capture --frames`, with that many frames before the one that is asked about.
    Captured(u64),
    /// By `trim`, likewise.
    Trimmed(u64),
    /// By `capture --keyframe-every 1`.
    EveryFrame,
}

plain_data! {
    /// Its printed form is all that is needed to repeat a check.
    pub struct Case {
        pub keyframe: Option<Keyframe>,
        /// The program and vkreel's replays run under the validation layer.
        pub validates: bool,
        /// About the scene's last frame.
        pub questions: Vec<Question>,
        pub scene: Scene,
    }

    /// Each query takes the fields that it needs.
    pub struct Question {
        pub query: Query,
        /// A place among the model's events. With none, it is asked at each, or once if it is about the whole frame.
        pub event: Option<usize>,
        pub place: Place,
        pub aspect: Aspect,
        /// Or through a buffer's alias.
        pub is_through_view: bool,
        /// The sub-draw after which a pixel is picked, or the fragment that is debugged, where the draw has it.
        pub part: Option<u32>,
        pub buffer: usize,
    }

    pub struct Fault {
        pub blame: Blame,
        /// The same for faults that look alike.
        pub kind: String,
        pub detail: String,
        pub question: Option<Question>,
    }

    pub struct Outcome {
        pub faults: Vec<Fault>,
        /// How often each stage or query ran, and for how many seconds.
        pub times: BTreeMap<String, (u64, f64)>,
    }
}

impl Fault {
    pub fn new(kind: impl Into<String>, detail: impl Into<String>) -> Self {
        Self {
            kind: kind.into(),
            detail: detail.into(),
            ..Self::default()
        }
    }

    /// The GPU has hung or faulted. That takes other programs' work with it, so nothing more is to run there.
    pub fn is_device_loss(&self) -> bool {
        ["DEVICE_LOST", "device has been lost"]
            .iter()
            .any(|text| self.detail.contains(text))
    }

    /// Of a message, whose numbers do not count towards its kind.
    pub fn of_message(stage: &str, message: &str) -> Self {
        let first_line = message.lines().find(|line| !line.is_empty()).unwrap_or_default();
        let words = first_line
            .split_whitespace()
            .filter(|word| !word.contains(|it: char| it.is_ascii_digit()));
        Self::new(
            format!("{stage}: {}", Vec::from_iter(words.take(12)).join(" ")),
            message,
        )
    }

    /// Of the first error in what the validation layer has said.
    pub fn of_validation(stage: &str, message: &str) -> Self {
        let mut words = message.split(|it: char| !(it.is_ascii_alphanumeric() || "-_".contains(it)));
        let id = words.find(|word| word.starts_with("VUID-") || word.starts_with("UNASSIGNED-"));
        Self::new(format!("{stage}: invalid: {}", id.unwrap_or_default()), message)
    }
}

impl Outcome {
    pub fn add_time(&mut self, name: &str, (count, seconds): (u64, f64)) {
        let sum = self.times.entry(name.to_owned()).or_default();
        *sum = (sum.0 + count, sum.1 + seconds);
    }

    pub fn timed<T>(&mut self, name: &str, work: impl FnOnce() -> T) -> T {
        let start = std::time::Instant::now();
        let result = work();
        self.add_time(name, (1, start.elapsed().as_secs_f64()));
        result
    }
}

/// Fails with that kind of fault, and a detail, unless a condition holds.
macro_rules! verify {
    ($holds:expr, $kind:expr, $($detail:tt)*) => {
        if !$holds {
            return Err($crate::check::case::Fault::new($kind, format!($($detail)*)).into());
        }
    };
}
pub(super) use verify;

pub type Checked<T = ()> = Result<T, Box<Fault>>;
