//! The bytes that two steps were measured to reach through addresses, as parts that stand for each other.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use vkreel_analysis::model::{EventUse, RangeUse};
use vkreel_codec::ids::BufferId;

use crate::frame::{LEVELS, Part, Span};
use crate::structure::{Aligned, Row};

/// By side and buffer, the pairs that one instruction reaches alone. They stand for each other, whatever their names.
fn paired_by_site(measured: [&EventUse; 2]) -> FxHashMap<(usize, BufferId), [BufferId; 2]> {
    let [first, second] = measured.map(|used| {
        let mut buffers = BTreeMap::<_, Option<BufferId>>::new();
        for range in &used.ranges {
            let only = buffers.entry((range.shader, range.site)).or_insert(Some(range.buffer));
            *only = only.filter(|it| *it == range.buffer);
        }
        buffers
    });
    let pairs = first
        .into_iter()
        .filter_map(|(site, first)| Some([first?, (*second.get(&site)?)?]));
    pairs
        .flat_map(|pair| [0, 1].map(|side| ((side, pair[side]), pair)))
        .collect()
}

/// In each pair of buffers, from the first to the last byte that either side reaches in this way.
pub(super) fn reached_parts(
    aligned: &Aligned,
    row: Row,
    measured: [&EventUse; 2],
    is_wanted: fn(&RangeUse) -> bool,
) -> Vec<[Part; 2]> {
    let shaders = [0, 1].map(|side| row[side].map(|step| aligned.frames[side].steps[step].keys[LEVELS - 1]));
    let by_site = match shaders[0] == shaders[1] {
        true => paired_by_site(measured),
        false => FxHashMap::default(),
    };
    let mut hulls = BTreeMap::<[BufferId; 2], Range<u64>>::new();
    for (side, range) in [0, 1]
        .into_iter()
        .flat_map(|side| measured[side].ranges.iter().map(move |it| (side, it)))
    {
        let counterparts = || Some(aligned.counterparts().pair_of(side, range.buffer)?.map(|it| it.cast()));
        let buffers = by_site.get(&(side, range.buffer)).copied().or_else(counterparts);
        let Some(buffers) = buffers.filter(|_| is_wanted(range)) else {
            continue;
        };
        let hull = hulls.entry(buffers).or_insert(range.bytes.clone());
        *hull = hull.start.min(range.bytes.start)..hull.end.max(range.bytes.end);
    }
    let parts = |(buffers, bytes): ([BufferId; 2], Range<u64>)| {
        let span = |side: usize| {
            Span::new(
                aligned.frames[side].model.objects(),
                buffers[side],
                bytes.start,
                bytes.end - bytes.start,
            )
        };
        [0, 1].map(|side| Part::Bytes(span(side)))
    };
    hulls.into_iter().map(parts).collect()
}
