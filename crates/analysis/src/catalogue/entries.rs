//! The list of queries.

use super::Entry;
use crate::queries::*;

macro_rules! groups {
    ($($group:literal: [$($query:ty,)*])*) => {
        pub(super) fn all() -> Vec<Entry> {
            vec![$($(Entry::of::<$query>($group),)*)*]
        }
    };
}

groups! {
    "Session": [
        ListFrames,
    ]
}
