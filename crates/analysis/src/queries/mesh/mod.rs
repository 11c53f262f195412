//! The vertices and indices that a draw reads.

mod export;
mod files;
mod primitives;
mod read;

pub use self::export::ExportMesh;
pub use self::files::MeshFileType;
pub use self::read::{AttributeRole, GetMesh, Mesh, MeshAttribute};
