//! Turns a draw's indices into separate points, lines or triangles.

use vulkanalia::vk::PrimitiveTopology as Topology;

/// The index that ends a strip or a fan.
pub(crate) const RESTART: u32 = u32::MAX;
/// Stands for an index that lies outside its buffer. The primitives that have it are left out.
pub(super) const MISSING: u32 = u32::MAX - 1;

/// The number of corners of a primitive, and the corners of each in turn. Adjacent vertices are left out, and a patch
/// is a triangle or a line if it has that many points, and else its points.
pub(crate) fn primitives(topology: Topology, patch_size: u32, indices: &[u32]) -> (usize, Vec<u32>) {
    // The vertices that a primitive spans, the step to the next primitive, and which of them are its corners.
    let (span, step, picks): (usize, usize, &[usize]) = match (topology, patch_size) {
        (Topology::LINE_LIST, _) | (Topology::PATCH_LIST, 2) => (2, 2, &[0, 1]),
        (Topology::LINE_STRIP, _) => (2, 1, &[0, 1]),
        (Topology::LINE_LIST_WITH_ADJACENCY, _) => (4, 4, &[1, 2]),
        (Topology::LINE_STRIP_WITH_ADJACENCY, _) => (4, 1, &[1, 2]),
        (Topology::TRIANGLE_LIST, _) | (Topology::PATCH_LIST, 3) => (3, 3, &[0, 1, 2]),
        (Topology::TRIANGLE_STRIP | Topology::TRIANGLE_FAN, _) => (3, 1, &[0, 1, 2]),
        (Topology::TRIANGLE_LIST_WITH_ADJACENCY, _) => (6, 6, &[0, 2, 4]),
        (Topology::TRIANGLE_STRIP_WITH_ADJACENCY, _) => (6, 2, &[0, 2, 4]),
        _ => (1, 1, &[0]),
    };
    let mut corners = Vec::new();
    for run in indices.split(|index| *index == RESTART) {
        for (number, window) in run.windows(span).step_by(step).enumerate() {
            match topology {
                Topology::TRIANGLE_FAN => corners.extend([window[1], window[2], run[0]]),
                Topology::TRIANGLE_STRIP | Topology::TRIANGLE_STRIP_WITH_ADJACENCY if number % 2 == 1 => {
                    corners.extend([picks[0], picks[2], picks[1]].map(|pick| window[pick]));
                }
                _ => corners.extend(picks.iter().map(|pick| window[*pick])),
            }
            if corners[corners.len() - picks.len()..].contains(&MISSING) {
                corners.truncate(corners.len() - picks.len());
            }
        }
    }
    (picks.len(), corners)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strips_keep_their_winding_and_restart() {
        let indices = [0, 1, 2, 3, RESTART, 4, 5, 6, RESTART, 7];
        assert_eq!(
            primitives(Topology::TRIANGLE_STRIP, 0, &indices),
            (3, vec![0, 1, 2, 1, 3, 2, 4, 5, 6])
        );
        assert_eq!(
            primitives(Topology::TRIANGLE_FAN, 0, &indices),
            (3, vec![1, 2, 0, 2, 3, 0, 5, 6, 4])
        );
        assert_eq!(
            primitives(Topology::LINE_LIST, 0, &indices),
            (2, vec![0, 1, 2, 3, 4, 5])
        );
        let with_neighbours = [0, 1, 2, 3, 4, 5, 6, 7];
        assert_eq!(
            primitives(Topology::TRIANGLE_STRIP_WITH_ADJACENCY, 0, &with_neighbours),
            (3, vec![0, 2, 4, 2, 6, 4])
        );
    }
}
