//! What to replay, and under which allocator.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::MemoryError;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Strategy {
    /// Each allocation's own flags.
    #[default]
    Recorded,
    MinMemory,
    MinTime,
    MinOffset,
    Dedicated,
}

const STRATEGIES: [(&str, Strategy); 5] = [
    ("vma", Strategy::Recorded),
    ("min-memory", Strategy::MinMemory),
    ("min-time", Strategy::MinTime),
    ("min-offset", Strategy::MinOffset),
    ("dedicated", Strategy::Dedicated),
];

/// A way of placing resources. It parses from a strategy and an optional block size, such as `min-time:64M`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Allocator {
    pub(crate) strategy: Strategy,
    pub(crate) block_size: Option<u64>,
}

impl Allocator {
    /// The allocators that these names stand for. `all` is every strategy, and VMA with two smaller block sizes.
    pub fn list(names: &[impl AsRef<str>]) -> Result<Vec<Self>, MemoryError> {
        const ALL: [&str; 7] = [
            "vma",
            "min-memory",
            "min-time",
            "min-offset",
            "vma:64M",
            "vma:16M",
            "dedicated",
        ];
        let names = names
            .iter()
            .map(AsRef::as_ref)
            .flat_map(|name| match name.eq_ignore_ascii_case("all") {
                true => ALL.to_vec(),
                false => vec![name],
            });
        names.map(str::parse).collect()
    }
}

impl FromStr for Allocator {
    type Err = MemoryError;

    fn from_str(text: &str) -> Result<Self, MemoryError> {
        let lower = text.trim().to_lowercase().replace('_', "-");
        let mut parts = lower.splitn(2, ':');
        let (name, size) = (parts.next().unwrap_or_default(), parts.next());
        let Some((_, strategy)) = STRATEGIES.into_iter().find(|(known, _)| *known == name) else {
            let names = STRATEGIES.map(|(name, _)| name).join(", ");
            let cause = format!("there is no allocator '{text}': the names are {names} and all");
            return Err(MemoryError::Usage(cause));
        };
        let block_size = size.map(|size| {
            let size = size.trim_end_matches('b').trim_end_matches('i');
            let mut units = [('k', 10), ('m', 20), ('g', 30)].into_iter();
            let (digits, shift) = units
                .find_map(|(unit, shift)| Some((size.strip_suffix(unit)?, shift)))
                .unwrap_or((size, 0));
            let bytes = digits.parse::<u32>().ok().map(|count| u64::from(count) << shift);
            let cause = || format!("the block size in '{text}' is not a whole number of KiB from 4K to 64G");
            let is_allowed = |bytes: &u64| (4 << 10..=64 << 30).contains(bytes) && bytes.is_multiple_of(1024);
            bytes.filter(is_allowed).ok_or_else(|| MemoryError::Usage(cause()))
        });
        let block_size = block_size.transpose()?;
        Ok(Self { strategy, block_size })
    }
}

impl fmt::Display for Allocator {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(STRATEGIES[self.strategy as usize].0)?;
        match self.block_size {
            Some(size) if size % (1 << 20) == 0 => write!(formatter, ":{}M", size >> 20),
            Some(size) => write!(formatter, ":{}K", size >> 10),
            None => Ok(()),
        }
    }
}

/// Lines of a recording. It parses from the likes of `-10,15,18-25,31-`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineRanges(Vec<RangeInclusive<u32>>);

impl LineRanges {
    pub(crate) fn contains(&self, line: u32) -> bool {
        self.0.iter().any(|range| range.contains(&line))
    }
}

impl FromStr for LineRanges {
    type Err = MemoryError;

    fn from_str(text: &str) -> Result<Self, MemoryError> {
        let range = |part: &str| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            let end = |text: &str, open: u32| match text.trim() {
                "" => Some(open),
                number => number.parse().ok(),
            };
            Some(end(first, 0)?..=end(last, u32::MAX)?).filter(|range| !range.is_empty() && !part.trim().is_empty())
        };
        let ranges = text.split(',').map(range).collect::<Option<_>>();
        ranges
            .map(Self)
            .ok_or_else(|| MemoryError::Usage(format!("'{text}' is not a list of lines such as -10,15,18-25,31-")))
    }
}

/// How to replay allocations. A capture's lines are those of its export.
#[derive(Clone, Debug)]
pub struct ReplayOptions {
    /// Plays on a model of the recorded device, with no driver.
    pub simulate: bool,
    /// A GPU's number or part of its name; by default the one most like the recorded one.
    pub gpu: Option<String>,
    pub validate: bool,
    /// Uses `VK_EXT_memory_budget` where the GPU has it.
    pub memory_budget: bool,
    /// Each has a fresh device.
    pub repetitions: u32,
    pub lines: Option<LineRanges>,
    /// Also finds the peaks of each heap and type, and of unused ranges.
    pub statistics: bool,
    /// Gives allocations and pools their names.
    pub names: bool,
    pub dump_after_lines: Vec<u32>,
    pub detailed_dump_after_lines: Vec<u32>,
    pub defragment_after_lines: Vec<u32>,
    /// VMA 3's algorithm for those: 0 or 2 balanced, 1 fast, 4 full, 8 extensive.
    pub defragmentation_flags: u32,
}

impl Default for ReplayOptions {
    fn default() -> Self {
        Self {
            simulate: false,
            gpu: None,
            validate: false,
            memory_budget: true,
            repetitions: 1,
            lines: None,
            statistics: false,
            names: true,
            dump_after_lines: Vec::new(),
            detailed_dump_after_lines: Vec::new(),
            defragment_after_lines: Vec::new(),
            defragmentation_flags: 0,
        }
    }
}
