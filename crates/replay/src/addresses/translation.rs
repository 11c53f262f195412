//! What a device keeps in order to translate addresses.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::ids::{BufferId, CommandBufferId};
use vkreel_device::OwnedBuffer;
use vkreel_shader::AddressTable;

use super::rooms::Rooms;
use super::space::AddressSpace;
use super::workspace::Workspace;
use crate::portable::AddressFeatures;

pub(crate) struct Addresses {
    pub features: AddressFeatures,
    pub space: AddressSpace,
    /// The buffers, not yet bound, whose addresses no call in the capture returns.
    pub untold: FxHashSet<BufferId>,
    pub rooms: Rooms,
    pub workspace: Workspace,
    /// By the address at which the program has generated commands prepared: the buffers that this driver does it in.
    /// Those that have become too small stay, for the commands that have been recorded with them.
    pub preprocess_buffers: RefCell<FxHashMap<u64, Vec<OwnedBuffer>>>,
    /// The size of the largest buffer so far that can hold binding tables.
    pub largest_binding_table: u64,
    /// The command buffers that have been recorded since a structure last moved or a group handle was learnt. Any
    /// other is recorded anew for each submit. `None` if neither has happened.
    pub current_recordings: Option<FxHashSet<CommandBufferId>>,
}

impl Addresses {
    pub fn new(features: AddressFeatures, space: AddressSpace) -> Self {
        Self {
            features,
            space,
            untold: FxHashSet::default(),
            rooms: Rooms::default(),
            workspace: Workspace::default(),
            preprocess_buffers: RefCell::default(),
            largest_binding_table: 0,
            current_recordings: None,
        }
    }

    pub fn outdate_recordings(&mut self) {
        self.current_recordings.get_or_insert_default().clear();
    }

    pub fn is_outdated(&self, command_buffer: CommandBufferId) -> bool {
        (self.current_recordings.as_ref()).is_some_and(|current| !current.contains(&command_buffer))
    }

    /// The push constants of a kernel: its `Table`, these addresses and these words.
    pub(super) fn constants(&self, addresses: &[u64], words: &[u32]) -> Vec<u8> {
        let parts = [
            AddressTable::ZEROS,
            AddressTable::BUFFER_ROOTS,
            AddressTable::STRUCTURE_ROOTS,
            AddressTable::REPORT,
        ];
        let table = parts.map(|offset| self.space.address + u64::from(offset));
        use bytemuck::cast_slice;
        [cast_slice::<_, u8>(&table), cast_slice(addresses), cast_slice(words)].concat()
    }
}
