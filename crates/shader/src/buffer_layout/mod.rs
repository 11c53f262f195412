//! The layout of a buffer's bytes, as text in GLSL or Slang, and the layouts of what a shader's pointers lead to.

mod conditions;
mod constants;
mod declarations;
mod layout;
mod placing;
mod pointees;
mod syntax;
mod text;
mod tokens;
mod type_names;

pub use self::declarations::Packing;
pub use self::layout::{BufferLayout, Pointee, Pointees};
