//! Pairs the steps of two frames.

use std::ops::Range;

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::frame::LEVELS;

/// A step of each side, or of only one.
pub(crate) type Row = [Option<usize>; 2];

/// What a step is paired by.
#[derive(Clone, Copy)]
pub(crate) struct Keys {
    pub levels: [u64; LEVELS],
    /// Pass boundaries and the like are too much alike to be paired before the work around them is.
    pub is_anchor: bool,
}

/// Steps that are the same in every way are paired first, and those between them by less and less.
pub(crate) fn align(sides: [&[Keys]; 2]) -> Vec<Row> {
    let mut rows = Vec::with_capacity(sides[0].len().max(sides[1].len()));
    align_ranges(sides, sides.map(|keys| 0..keys.len()), 0, &mut rows);
    // Values that recur can lure the pairing away from two frames that have the same work in the same order.
    let cost = |row: &Row| match *row {
        [Some(first), Some(second)] => usize::from(sides[0][first].levels[0] != sides[1][second].levels[0]),
        _ => 2,
    };
    let shapes = |side: usize| sides[side].iter().map(|keys| keys.levels[2]);
    let in_order = || (0..sides[0].len()).map(|index| [Some(index); 2]);
    let is_lured = rows.len() > sides[0].len()
        && shapes(0).eq(shapes(1))
        && in_order().map(|row| cost(&row)).sum::<usize>() < rows.iter().map(cost).sum();
    if is_lured { in_order().collect() } else { rows }
}

fn align_ranges(sides: [&[Keys]; 2], [mut first, mut second]: [Range<usize>; 2], round: usize, rows: &mut Vec<Row>) {
    // The first round for each of the two strictest keys pairs anchors alone.
    let (level, wants_anchors) = if round < 2 { (round, true) } else { (round - 2, false) };
    if level == LEVELS || first.is_empty() || second.is_empty() {
        rows.extend(
            first
                .map(|index| [Some(index), None])
                .chain(second.map(|index| [None, Some(index)])),
        );
        return;
    }
    let is_same = |(first, second): &(usize, usize)| sides[0][*first].levels[level] == sides[1][*second].levels[level];
    let pair = |(first, second)| [Some(first), Some(second)];
    let head = first.clone().zip(second.clone()).take_while(is_same).count();
    rows.extend(first.by_ref().zip(second.by_ref()).take(head).map(pair));
    let tail = first
        .clone()
        .rev()
        .zip(second.clone().rev())
        .take_while(is_same)
        .count();
    let ends = [first.end - tail, second.end - tail];

    let keyed = |side: usize, start: usize| {
        let all = (start..ends[side]).filter(move |index| !wants_anchors || sides[side][*index].is_anchor);
        all.map(move |index| (index, sides[side][index].levels[level]))
    };
    let mut starts = [first.start, second.start];
    // A key that only one side has cannot pair, and leaving it out keeps the search short where most steps differ.
    let present = [0, 1].map(|side| keyed(side, starts[side]).map(|(_, key)| key).collect::<FxHashSet<_>>());
    let [(old_steps, old_keys), (new_steps, new_keys)]: [(Vec<_>, Vec<_>); 2] = [0, 1].map(|side| {
        keyed(side, starts[side])
            .filter(|(_, key)| present[1 - side].contains(key))
            .unzip()
    });
    for operation in capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys) {
        let DiffOp::Equal {
            old_index,
            new_index,
            len,
        } = operation
        else {
            continue;
        };
        for (old, new) in old_steps[old_index..][..len].iter().zip(&new_steps[new_index..]) {
            align_ranges(sides, [starts[0]..*old, starts[1]..*new], round + 1, rows);
            rows.push(pair((*old, *new)));
            starts = [old + 1, new + 1];
        }
    }
    align_ranges(sides, [starts[0]..ends[0], starts[1]..ends[1]], round + 1, rows);
    rows.extend((ends[0]..first.end).zip(ends[1]..second.end).map(pair));
}

#[cfg(test)]
mod tests {
    use super::{Keys, Row, align};

    /// A letter stands for a shader, and a digit for the data.
    fn rows(first: &str, second: &str) -> Vec<Row> {
        let keys = |step: &str| {
            let [shader, data] = [0, 1].map(|at| u64::from(step.as_bytes()[at]));
            Keys {
                levels: [shader << 8 | data, shader, shader, 0, shader],
                is_anchor: true,
            }
        };
        let [first, second] = [first, second].map(|steps| steps.split_whitespace().map(keys).collect::<Vec<_>>());
        align([&first, &second])
    }

    #[test]
    fn an_added_step_is_told_from_its_neighbours_by_its_data() {
        assert_eq!(
            rows("a1 a2", "a1 a3 a2"),
            [[Some(0); 2], [None, Some(1)], [Some(1), Some(2)]]
        );
    }

    #[test]
    fn steps_whose_data_all_differs_are_paired_by_their_shaders() {
        assert_eq!(
            rows("a1 b1 c1", "a2 c2"),
            [[Some(0); 2], [Some(1), None], [Some(2), Some(1)]]
        );
    }

    #[test]
    fn a_changed_value_that_a_neighbour_had_is_still_a_change() {
        assert_eq!(rows("a1 a2 a3", "a2 a4 a3"), [[Some(0); 2], [Some(1); 2], [Some(2); 2]]);
    }

    #[test]
    fn every_step_appears_once_and_in_order() {
        let mut seed = 1u32;
        let mut steps = |count: u32| {
            let mut step = || {
                seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                format!("{}{} ", (b'a' + (seed >> 30) as u8) as char, seed >> 20 & 3)
            };
            (0..count).map(|_| step()).collect::<String>()
        };
        for counts in (0..200).map(|case| [case % 17, case % 13]) {
            let rows = rows(&steps(counts[0]), &steps(counts[1]));
            assert!(
                [0, 1]
                    .iter()
                    .all(|side| rows.iter().filter_map(|row| row[*side]).eq(0..counts[*side] as usize))
            );
        }
    }
}
