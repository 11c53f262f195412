//! The vertices and indices that a draw reads.

mod columns;
mod export;
mod files;
mod primitives;
mod read;

pub use self::columns::{AttributeRole, MeshAttribute};
pub use self::export::ExportMesh;
pub use self::files::MeshFileType;
pub(crate) use self::primitives::{RESTART, primitives};
pub use self::read::{GetMesh, Mesh};
