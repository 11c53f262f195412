use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::ControlError;

/// A choice of frames, such as `0,5-9,100-:10`: numbers and ranges, which may be open and may have a step.
/// The default is every frame.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FrameList(Vec<Steps>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Steps {
    first: u64,
    last: u64,
    step: std::num::NonZeroU64,
}

impl FrameList {
    /// Whether the frame is chosen, as every frame is by the default list.
    pub fn contains(&self, frame: u64) -> bool {
        let holds =
            |steps: &Steps| (steps.first..=steps.last).contains(&frame) && (frame - steps.first) % steps.step == 0;
        self.0.is_empty() || self.0.iter().any(holds)
    }
}

impl Steps {
    fn parse(text: &str) -> Option<Self> {
        let number = |text: &str, open: u64| match text.trim() {
            "" => Some(open),
            digits => digits.parse().ok(),
        };
        let (range, step) = text.split_once(':').unwrap_or((text, "1"));
        // A step after a single number goes on from there.
        let (first, last) = range
            .split_once('-')
            .unwrap_or((range, if text.contains(':') { "" } else { range }));
        let steps = Self {
            first: number(first, 0)?,
            last: number(last, u64::MAX)?,
            step: step.trim().parse().ok()?,
        };
        (steps.first <= steps.last).then_some(steps)
    }
}

impl FromStr for FrameList {
    type Err = ControlError;

    fn from_str(text: &str) -> Result<Self, ControlError> {
        let items = text.split([',', ';']).filter(|item| !item.trim().is_empty());
        let list = items
            .map(Steps::parse)
            .collect::<Option<Vec<_>>>()
            .filter(|list| !list.is_empty());
        let invalid = || ControlError::Invalid("expected frames such as 0,5-9,100-:10 (N, A-B, A-, -B, :STEP)".into());
        list.map(Self).ok_or_else(invalid)
    }
}

impl fmt::Display for FrameList {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.0.is_empty() {
            return formatter.write_str("0-");
        }
        let show = |Steps { first, last, step }: &Steps| format!("{first}-{last}:{step}");
        formatter.write_str(&self.0.iter().map(show).collect::<Vec<_>>().join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames(text: &str) -> Vec<u64> {
        let list: FrameList = text.parse().unwrap();
        assert_eq!(list.to_string().parse::<FrameList>().unwrap(), list);
        (0..20).filter(|frame| list.contains(*frame)).collect()
    }

    #[test]
    fn lists_have_ranges_open_ends_and_steps() {
        assert_eq!(frames("7; 1-3 ,17-,"), [1, 2, 3, 7, 17, 18, 19]);
        assert_eq!(frames("-1,4-11:3"), [0, 1, 4, 7, 10]);
        assert_eq!((frames(":8"), frames("5:7")), (vec![0, 8, 16], vec![5, 12, 19]));
        assert!(FrameList::default().contains(3));
    }

    #[test]
    fn other_text_is_refused() {
        assert!(
            ["", ",", "x", "5-2", "1-9:0", "1-2-3", "1:"]
                .iter()
                .all(|text| text.parse::<FrameList>().is_err())
        );
    }
}
