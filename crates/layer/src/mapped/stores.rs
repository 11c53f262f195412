//! Finds out whether a shader can write to memory at all. Most that draw cannot, so the storage buffers which they
//! read need no watching for the GPU's writes.

use rustc_hash::FxHashMap;

use crate::effects::Effects;

const HEADER_WORDS: usize = 5;
const OP_ENTRY_POINT: u32 = 15;
const OP_TYPE_POINTER: u32 = 32;
const OP_TYPE_UNTYPED_POINTER: u32 = 4417;
const UNIFORM: u32 = 2;
const IMAGE: u32 = 11;
const STORAGE_BUFFER: u32 = 12;
const PHYSICAL_STORAGE_BUFFER: u32 = 5349;

/// What the shaders made so far can do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShaderStores {
    pub when_rendering: bool,
    pub when_dispatching: bool,
    pub through_addresses: bool,
}

impl ShaderStores {
    pub fn happen_in(self, effects: &Effects) -> bool {
        (effects.renders && self.when_rendering) || (effects.dispatches && self.when_dispatching)
    }

    /// It errs towards finding a store.
    pub fn of(code: &[u32]) -> Self {
        // The storage classes of the pointer types and the pointers that can reach a buffer or an image.
        let mut types = FxHashMap::default();
        let mut pointers = FxHashMap::default();
        let mut renders = false;
        let mut dispatches = false;
        let mut stores = false;
        let mut through_addresses = false;
        let mut rest = code.get(HEADER_WORDS..).unwrap_or_default();
        while let Some(first) = rest.first()
            && let Some((words, after)) = rest.split_at_checked((first >> 16).max(1) as usize)
        {
            rest = after;
            let word = |index: usize| words.get(index).copied().unwrap_or(0);
            let written = match words[0] & 0xffff {
                OP_ENTRY_POINT => {
                    // The compute model and those of ray tracing.
                    let is_dispatched = matches!(word(1), 5 | 5313..=5318);
                    dispatches |= is_dispatched;
                    renders |= !is_dispatched;
                    None
                }
                OP_TYPE_POINTER | OP_TYPE_UNTYPED_POINTER => {
                    if matches!(word(2), UNIFORM | IMAGE | STORAGE_BUFFER | PHYSICAL_STORAGE_BUFFER) {
                        types.insert(word(1), word(2));
                    }
                    None
                }
                // OpImageWrite.
                99 => Some(IMAGE),
                // Stores and copies, plain, atomic and cooperative, name their target first.
                62..=64 | 228 | 319 | 4458 | 5303 | 5360 | 5368 => pointers.get(&word(1)).copied(),
                // Atomics that also return a value.
                229..=242 | 318 | 5614 | 5615 | 6035 => pointers.get(&word(3)).copied(),
                _ => {
                    pointers.extend(types.get(&word(1)).map(|class| (word(2), *class)));
                    None
                }
            };
            stores |= written.is_some();
            through_addresses |= written == Some(PHYSICAL_STORAGE_BUFFER);
        }
        Self {
            when_rendering: stores && renders,
            when_dispatching: stores && dispatches,
            through_addresses,
        }
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            when_rendering: self.when_rendering || other.when_rendering,
            when_dispatching: self.when_dispatching || other.when_dispatching,
            through_addresses: self.through_addresses || other.through_addresses,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A module of one execution model that stores through an access chain into a variable of this class.
    fn storing_to(model: u32, class: u32) -> ShaderStores {
        let instructions: [&[u32]; 5] = [
            &[OP_ENTRY_POINT, model, 1],
            &[OP_TYPE_POINTER, 2, class, 9],
            &[59, 2, 3, class],
            &[65, 2, 4, 3],
            &[62, 4, 8],
        ];
        let encoded = instructions.map(|words| [&[words[0] | (words.len() as u32) << 16], &words[1..]].concat());
        ShaderStores::of(&[vec![0; HEADER_WORDS], encoded.concat()].concat())
    }

    #[test]
    fn only_stores_that_reach_memory_count() {
        let fragment = 4;
        let compute = 5;
        let output = 3;
        assert_eq!(storing_to(fragment, output), ShaderStores::default());
        assert_eq!(
            storing_to(fragment, STORAGE_BUFFER),
            ShaderStores {
                when_rendering: true,
                ..ShaderStores::default()
            }
        );
        let by_address = ShaderStores {
            when_rendering: false,
            when_dispatching: true,
            through_addresses: true,
        };
        assert_eq!(storing_to(compute, PHYSICAL_STORAGE_BUFFER), by_address);
    }
}
