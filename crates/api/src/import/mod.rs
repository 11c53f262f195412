//! Converting RenderDoc's and GFXReconstruct's files, on request or unasked.

mod cache;
mod convert;
mod other_api;

pub(crate) use self::cache::open_converted;
pub use self::convert::{import, import_and_open};
pub use self::other_api::{OtherApi, other_api};
