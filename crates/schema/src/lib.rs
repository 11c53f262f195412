//! Tables of Vulkan's commands, structs, enums, formats and extensions, generated from `vk.xml`.
//!
//! A command's parameters are described, and laid out in memory, as a struct of [`args`]. One walker over
//! [`Struct`] therefore handles any call.
//!
//! ```
//! use vkreel_schema::{Command, EntryPoint};
//!
//! let entry = EntryPoint::from_name("vkCmdBeginRenderingKHR").unwrap();
//! assert_eq!(entry.command(), Command::CmdBeginRendering);
//! assert_eq!(entry.command().info().params.members[1].name, "pRenderingInfo");
//! ```

#[cfg(not(all(target_pointer_width = "64", target_endian = "little")))]
compile_error!("the tables describe the layouts of 64-bit little-endian machines");

#[macro_use]
#[rustfmt::skip]
mod generated {
    pub(crate) mod commands;
    pub(crate) mod enums;
    pub(crate) mod extensions;
    pub(crate) mod formats;
    #[macro_use]
    mod signatures;
    pub(crate) mod structs;
}

mod commands;
mod enums;
mod extensions;
mod formats;
mod queries;
mod structs;

pub use commands::{Args, Command, CommandInfo, Dispatch, EntryPoint, Function, Level, Returned, Returns, args};
pub use enums::{EnumInfo, enum_name};
pub use extensions::{Extension, hidden_reason, needs_one_of};
pub use formats::{Component, FormatInfo, Numeric, Plane, format_info, index_size};
pub use queries::values_per_query;
pub use structs::{Described, Length, Member, Scalar, Shape, Struct, Type};

/// The short names in which the generated tables are written.
mod table_words {
    pub(crate) use crate::commands::command as c;
    pub(crate) use crate::structs::{described, member as m, structure as s};
    pub(crate) use crate::{Command, CommandInfo, Length::*, Level, Returns, Scalar::*, Shape::*, Struct, Type::*};
}
