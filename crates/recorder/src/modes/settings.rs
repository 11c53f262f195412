//! What all the files of one process have in common.

use vkreel_control::Target;
use vkreel_files::Destination;
use vkreel_format::Description;

use crate::Mode;

pub(crate) struct FileSettings {
    pub mode: Mode,
    /// Of the file that is written without a trigger.
    pub destination: Destination,
    pub description: Description,
    /// Whether they are wanted of every frame.
    pub checksums: bool,
    pub target: Target,
}
