//! Keeps GFXReconstruct's ids, but for those that a trimmed file gives to several objects in turn.

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::{Cursor, map_call_handles};
use vkreel_commands::{Class, class};
use vkreel_schema::Command;

use crate::error::Result;
use crate::output::Output;
use crate::resources::created_objects;

/// The tool's own passing objects have the highest ids there are.
const FIRST_TEMPORARY_ID: u64 = u64::MAX - 64;

#[derive(Default)]
pub(super) struct Ids {
    renamed: FxHashMap<u64, u64>,
    /// Only a trimmed file's state makes an object again, so only the objects made there are listed.
    made_in_state: FxHashSet<u64>,
    /// By device, family and index.
    queues: FxHashMap<(u64, u32, u32), u64>,
}

impl Ids {
    #[inline]
    pub fn get(&self, id: u64) -> u64 {
        self.renamed.get(&id).copied().unwrap_or(id)
    }

    /// Replaces the file's ids in a call's arguments with ours.
    #[inline]
    pub fn rename(&mut self, command: Command, args: &mut [u8], is_in_state: bool, output: &mut Output) -> Result<()> {
        if command == Command::GetDeviceQueue {
            self.merge_queue(args, output)?;
        } else if is_in_state && matches!(class(command), Class::Create | Class::Allocate) {
            let made = created_objects(command, args)?;
            output.budget.hold(made.len() * 64)?;
            for (id, _) in made {
                if !self.made_in_state.insert(id) || id >= FIRST_TEMPORARY_ID {
                    self.renamed.insert(id, output.spare_id());
                }
            }
        }
        if !self.renamed.is_empty() {
            map_call_handles(command, args, |_, id| self.get(id))?;
        }
        Ok(())
    }

    /// The tool gives a queue that it uses itself a second id.
    fn merge_queue(&mut self, args: &[u8], output: &mut Output) -> Result<()> {
        let mut args = Cursor::new(args);
        let key = (args.u64()?, args.u32()?, args.u32()?);
        let _count = args.u32()?;
        let id = args.u64()?;
        let first = *self
            .queues
            .entry(key)
            .or_insert_with(|| if id < FIRST_TEMPORARY_ID { id } else { output.spare_id() });
        if first != id {
            self.renamed.insert(id, first);
        }
        Ok(())
    }
}
