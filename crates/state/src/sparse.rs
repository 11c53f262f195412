//! The memory behind sparse resources.

use std::collections::BTreeMap;
use std::ops::Range;

use vkreel_codec::Ref;
use vulkanalia::vk;

use crate::ranges::Ranges;
use crate::{Details, Tracker, id};

/// One bind of a sparse resource. Later ones override earlier ones.
#[derive(Clone, Copy, Debug)]
pub enum SparseBind {
    Bytes(vk::SparseMemoryBind),
    Texels(vk::SparseImageMemoryBind),
}

impl SparseBind {
    /// 0 for a bind that takes memory away.
    pub fn memory(&self) -> u64 {
        match self {
            Self::Bytes(bind) => id(bind.memory),
            Self::Texels(bind) => id(bind.memory),
        }
    }

    /// The memory and the offset in it.
    fn block(&self) -> (u64, u64) {
        match self {
            Self::Bytes(bind) => (id(bind.memory), bind.memory_offset),
            Self::Texels(bind) => (id(bind.memory), bind.memory_offset),
        }
    }

    /// Equal for binds of the same part of a resource.
    pub(crate) fn place(&self) -> [u64; 9] {
        match self {
            Self::Bytes(bind) => [
                bind.resource_offset,
                bind.size,
                bind.flags.bits().into(),
                0,
                0,
                0,
                0,
                0,
                0,
            ],
            Self::Texels(vk::SparseImageMemoryBind {
                subresource,
                offset,
                extent,
                ..
            }) => {
                let [x, y, z] = [offset.x, offset.y, offset.z].map(i32::cast_unsigned);
                let aspect = subresource.aspect_mask;
                let mip = subresource.mip_level;
                let layer = subresource.array_layer;
                [
                    aspect.bits(),
                    mip,
                    layer,
                    x,
                    y,
                    z,
                    extent.width,
                    extent.height,
                    extent.depth,
                ]
                .map(u64::from)
            }
        }
    }
}

/// Bytes of a sparse resource that have memory.
pub(crate) struct ResidentPart {
    pub bytes: Range<u64>,
    pub memory: u64,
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
    by_place: BTreeMap<[u64; 9], (u64, SparseBind)>,
    /// By block of memory, the binds that later ones have replaced, each with the number of the record that did.
    /// A keyframe of format 1 lists such binds, as it lacks the bytes of their blocks.
    replaced: BTreeMap<(u64, u64), (u64, SparseBind)>,
    count: u64,
}

impl SparseBinds {
    /// If the bind brings back one that was replaced, this gives the number of the record that did that.
    pub(crate) fn push(&mut self, bind: SparseBind, record: u64) -> Option<u64> {
        self.count += 1;
        let earlier = self
            .replaced
            .remove(&bind.block())
            .filter(|(_, earlier)| earlier.place() == bind.place());
        if let Some((_, replaced)) = self.by_place.insert(bind.place(), (self.count, bind))
            && replaced.memory() != 0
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
        let mut overridden = Ranges::default();
        for bind in self.in_order().into_iter().rev() {
            let SparseBind::Bytes(bind) = bind else { continue };
            let whole = bind.resource_offset..bind.resource_offset.saturating_add(bind.size);
            for bytes in overridden
                .outside(whole.clone())
                .into_iter()
                .filter(|_| id(bind.memory) != 0)
            {
                let memory_offset = bind.memory_offset.saturating_add(bytes.start - whole.start);
                parts.push(ResidentPart {
                    bytes,
                    memory: id(bind.memory),
                    memory_offset,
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

impl Tracker {
    pub(crate) fn bind_sparse(&mut self, info: Ref<vk::BindSparseInfo>) {
        for binds in info.list(|info| &info.buffer_binds).refs() {
            let bytes = binds.list(|binds| &binds.binds);
            bytes
                .iter()
                .for_each(|bind| self.bind_block(id(binds.buffer), SparseBind::Bytes(*bind)));
        }
        for binds in info.list(|info| &info.image_opaque_binds).refs() {
            let bytes = binds.list(|binds| &binds.binds);
            bytes
                .iter()
                .for_each(|bind| self.bind_block(id(binds.image), SparseBind::Bytes(*bind)));
        }
        for binds in info.list(|info| &info.image_binds).refs() {
            let texels = binds.list(|binds| &binds.binds);
            texels
                .iter()
                .for_each(|bind| self.bind_block(id(binds.image), SparseBind::Texels(*bind)));
        }
    }

    fn bind_block(&mut self, resource: u64, bind: SparseBind) {
        let (binds, block_size) = match self.objects.get_mut(resource).map(|object| &mut object.details) {
            Some(Details::Buffer(buffer)) => (&mut buffer.sparse_binds, None),
            Some(Details::Image(image)) => (&mut image.sparse_binds, image.requirements.map(|needs| needs.alignment)),
            _ => return,
        };
        let replaced_at = binds.push(bind, self.record_count);
        self.has_bound_unsaved_bytes |= replaced_at.is_some_and(|record| record < self.keyframe_end);
        let (memory, offset) = bind.block();
        let size = match bind {
            SparseBind::Bytes(bind) => bind.size,
            // A capture does not hold the shape of a block, so this allows for blocks of a single texel.
            SparseBind::Texels(vk::SparseImageMemoryBind { extent, .. }) => {
                let sides = [extent.width, extent.height, extent.depth].into_iter().map(u64::from);
                sides.fold(block_size.unwrap_or(u64::MAX), u64::saturating_mul)
            }
        };
        self.take_over_bytes(memory, offset..offset.saturating_add(size));
        self.vacate_bytes(memory, offset..offset.saturating_add(size));
    }
}
