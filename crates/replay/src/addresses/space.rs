//! Where the capture's addresses lie on this device, for the CPU and for shaders.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use vkreel_codec::ids::{BufferId, MemoryId, ObjectId, StructureId};
use vkreel_commands::AddressMap;
use vkreel_device::HostBuffer;
use vkreel_shader::{AddressRange, AddressTable};

use crate::{ReplayError, Result};

#[derive(Clone, Copy)]
struct Known {
    /// A session keeps a buffer that its frame destroys, and a later one may then have the same addresses.
    order: u64,
    range: AddressRange,
    memory: Option<MemoryId>,
}

pub(crate) struct AddressSpace {
    table: HostBuffer,
    /// Of the table, on this device.
    pub address: u64,
    buffers: FxHashMap<BufferId, Known>,
    by_address: AddressMap<BufferId>,
    structures: FxHashMap<StructureId, Known>,
    /// The buffers that probes have had, whose addresses are this device's.
    own: RefCell<Vec<Range<u64>>>,
    insertions: u64,
    is_table_stale: Cell<bool>,
}

impl AddressSpace {
    /// `table` has [`AddressTable::SIZE`] bytes.
    pub fn new(mut table: HostBuffer, address: u64) -> Self {
        table.bytes_mut()[..AddressTable::BUFFER_ROOTS as usize].fill(0);
        Self {
            table,
            address,
            buffers: FxHashMap::default(),
            by_address: AddressMap::default(),
            structures: FxHashMap::default(),
            own: RefCell::default(),
            insertions: 0,
            is_table_stale: Cell::new(true),
        }
    }

    fn next(&mut self, range: AddressRange, memory: Option<MemoryId>) -> Known {
        self.is_table_stale.set(true);
        self.insertions += 1;
        let order = self.insertions;
        Known { order, range, memory }
    }

    pub fn add_buffer(&mut self, buffer: BufferId, range: AddressRange, memory: Option<MemoryId>) {
        if range.recorded != 0 && self.buffers.get(&buffer).is_none_or(|known| known.range != range) {
            let known = self.next(range, memory);
            self.buffers.insert(buffer, known);
            self.by_address.insert(buffer, range.recorded, range.size);
        }
    }

    pub fn add_structure(&mut self, structure: StructureId, recorded: u64, real: u64) {
        let range = AddressRange {
            recorded,
            real,
            size: 1,
        };
        if recorded != 0 && self.structures.get(&structure).is_none_or(|known| known.range != range) {
            let known = self.next(range, None);
            self.structures.insert(structure, known);
        }
    }

    /// The address that the program got for a structure, if it has asked.
    pub fn recorded_address(&self, structure: StructureId) -> Option<u64> {
        Some(self.structures.get(&structure)?.range.recorded)
    }

    pub fn add_own(&self, range: Range<u64>) {
        self.own.borrow_mut().push(range);
        self.is_table_stale.set(true);
    }

    pub fn own(&self) -> Vec<Range<u64>> {
        self.own.borrow().clone()
    }

    pub fn forget(&mut self, object: ObjectId) {
        if self
            .buffers
            .remove(&object)
            .or(self.structures.remove(&object))
            .is_some()
        {
            self.by_address.remove(object.cast());
            self.is_table_stale.set(true);
        }
    }

    /// The address here, and the bytes that its buffer has from there on.
    pub fn find(&self, recorded: u64) -> Option<(u64, u64)> {
        let (buffer, offset) = self.by_address.find(recorded)?;
        let range = self.buffers.get(&buffer)?.range;
        Some((range.real.wrapping_add(offset), range.size - offset))
    }

    /// Null stays null.
    pub fn real(&self, recorded: u64) -> Result<u64> {
        let found = self.find(recorded).map(|(real, _)| real);
        let stray = || ReplayError::Invalid(format!("the address {recorded:#x} is in no buffer"));
        found.or((recorded == 0).then_some(0)).ok_or_else(stray)
    }

    pub fn is_table_stale(&self) -> bool {
        self.is_table_stale.get()
    }

    /// No work is running.
    pub fn write_table(&mut self) -> Result<()> {
        let own = self.own().into_iter().map(|own| Known {
            order: 0,
            range: AddressRange {
                recorded: own.start,
                real: own.start,
                size: own.end - own.start,
            },
            memory: None,
        });
        let buffers = without_overlaps(self.buffers.values().copied().chain(own).collect());
        let structures = without_overlaps(self.structures.values().copied().collect());
        let table = AddressTable::new(&buffers, &structures).ok_or_else(|| {
            let limit = AddressTable::SIZE >> 20;
            ReplayError::Unsupported(format!(
                "the program's device addresses need a table of over {limit} MiB"
            ))
        })?;
        let bytes: &[u8] = bytemuck::cast_slice(table.words());
        self.table.bytes_mut()[AddressTable::BUFFER_ROOTS as usize..][..bytes.len()].copy_from_slice(bytes);
        self.is_table_stale.set(false);
        Ok(())
    }

    /// An address that finished work has followed, and that was in no buffer and no structure.
    pub fn stray(&self) -> Option<u64> {
        let [address, is_set] = bytemuck::pod_read_unaligned::<[u64; 2]>(
            &self.table.bytes()[AddressTable::REPORT as usize..][..size_of::<[u64; 2]>()],
        );
        (is_set != 0).then_some(address)
    }
}

/// In the order of their addresses, with the later of two where they overlap. Neighbours that have moved alike become
/// one range, and so does the gap between them if they are in one allocation.
fn without_overlaps(mut all: Vec<Known>) -> Vec<AddressRange> {
    #[derive(Clone, Copy)]
    struct Piece {
        end: u64,
        shift: u64,
        memory: Option<MemoryId>,
    }
    all.sort_by_key(|known| known.order);
    let mut pieces = BTreeMap::<u64, Piece>::new();
    for Known { range, memory, .. } in all.into_iter().filter(|known| known.range.size > 0) {
        let (start, end) = (range.recorded, range.recorded.saturating_add(range.size));
        for cut in [start, end] {
            if let Some((_, before)) = pieces.range_mut(..cut).next_back().filter(|(_, it)| it.end > cut) {
                let after = *before;
                before.end = cut;
                pieces.insert(cut, after);
            }
        }
        pieces.extract_if(start..end, |_, _| true).for_each(drop);
        let shift = range.real.wrapping_sub(start);
        pieces.insert(start, Piece { end, shift, memory });
    }
    let mut pieces = Vec::from_iter(pieces);
    pieces.dedup_by(|(start, next), (_, last)| {
        let is_beside = last.end == *start || (last.memory.is_some() && last.memory == next.memory);
        let is_joined = is_beside && last.shift == next.shift;
        if is_joined {
            *last = *next;
        }
        is_joined
    });
    let range = |(recorded, piece): (u64, Piece)| AddressRange {
        recorded,
        real: recorded.wrapping_add(piece.shift),
        size: piece.end - recorded,
    };
    pieces.into_iter().map(range).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_range_hides_an_earlier_one_and_those_of_one_allocation_are_joined() {
        let range = |(recorded, real, size)| AddressRange { recorded, real, size };
        let given = [
            ((100, 1100, 100), 1),
            ((120, 5000, 10), 2),
            ((300, 1300, 50), 1),
            ((400, 1400, 50), 3),
        ];
        let known = (0..).zip(given).map(|(order, (numbers, memory))| Known {
            order,
            range: range(numbers),
            memory: Some(MemoryId::new(memory)),
        });
        let expected = [(100, 1100, 20), (120, 5000, 10), (130, 1130, 220), (400, 1400, 50)];
        assert_eq!(without_overlaps(known.collect()), expected.map(range));
    }
}
