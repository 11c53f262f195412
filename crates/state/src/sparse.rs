//! The memory behind sparse resources.

use std::collections::BTreeMap;
use std::ops::Range;

use vkreel_codec::id;
use vkreel_codec::ids::MemoryId;
use vkreel_commands::SparseBind;

use crate::byte_ranges::ByteRanges;

/// Equal for binds of the same part of a resource.
type Place = [[u64; 3]; 3];

fn place(bind: &SparseBind) -> Place {
    match bind {
        SparseBind::Bytes(it) => [[it.resource_offset, it.size, it.flags.bits().into()], [0; 3], [0; 3]],
        SparseBind::Texels(it) => {
            let at = it.subresource;
            let subresource = [at.aspect_mask.bits(), at.mip_level, at.array_layer];
            let offset = [it.offset.x, it.offset.y, it.offset.z].map(i32::cast_unsigned);
            let extent = [it.extent.width, it.extent.height, it.extent.depth];
            [subresource, offset, extent].map(|numbers| numbers.map(u64::from))
        }
    }
}

/// Bytes of a sparse resource that have memory.
pub(crate) struct ResidentPart {
    pub bytes: Range<u64>,
    pub memory: MemoryId,
    memory_offset: u64,
}

impl ResidentPart {
    pub fn memory_bytes(&self) -> Range<u64> {
        self.memory_offset..self.memory_offset.saturating_add(self.bytes.end - self.bytes.start)
    }
}

/// The last bind of each part of a sparse resource.
#[derive(Clone, Debug, Default)]
pub struct SparseBinds {
    by_place: BTreeMap<Place, (u64, SparseBind)>,
    /// By block of memory, the binds that later ones have replaced, each with the number of the record that did.
    /// A keyframe of format 1 lists such binds, as it lacks the bytes of their blocks.
    replaced: BTreeMap<(MemoryId, u64), (u64, SparseBind)>,
    count: u64,
}

impl SparseBinds {
    /// If the bind brings back one that was replaced, this gives the number of the record that did that.
    pub(crate) fn push(&mut self, bind: SparseBind, record: u64) -> Option<u64> {
        self.count += 1;
        let earlier = self.replaced.remove(&bind.block());
        let earlier = earlier.filter(|(_, earlier)| place(earlier) == place(&bind));
        if let Some((_, replaced)) = self.by_place.insert(place(&bind), (self.count, bind))
            && !replaced.memory().is_null()
            && replaced.block() != bind.block()
        {
            self.replaced.insert(replaced.block(), (record, replaced));
        }
        earlier.map(|(record, _)| record)
    }

    /// Whether any bind has been made since these were `earlier`.
    pub(crate) fn have_changed_since(&self, earlier: &Self) -> bool {
        self.count != earlier.count
    }

    /// What is left of the binds by bytes, where no later one overrides them.
    pub(crate) fn resident(&self) -> Vec<ResidentPart> {
        let mut parts = Vec::new();
        let mut overridden = ByteRanges::default();
        for bind in self.in_order().into_iter().rev() {
            let SparseBind::Bytes(bind) = bind else { continue };
            let whole = bind.resource_offset..bind.resource_offset.saturating_add(bind.size);
            let gaps = overridden.outside(whole.clone());
            for bytes in gaps.into_iter().filter(|_| !id(bind.memory).is_null()) {
                parts.push(ResidentPart {
                    memory: id(bind.memory),
                    memory_offset: bind.memory_offset.saturating_add(bytes.start - whole.start),
                    bytes,
                });
            }
            overridden.insert(whole);
        }
        parts
    }

    /// In the order in which they were made.
    pub fn in_order(&self) -> Vec<SparseBind> {
        let mut binds: Vec<_> = self.by_place.values().collect();
        binds.sort_unstable_by_key(|(order, _)| *order);
        binds.into_iter().map(|(_, bind)| *bind).collect()
    }
}
