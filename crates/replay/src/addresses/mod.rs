//! Device addresses on a driver that cannot give the capture's again.
//!
//! Memory keeps the capture's values, so checksums and queries see what the program saw. An address is translated where
//! it is followed: in a command on the CPU, and in a shader through a table. What holds addresses or handles for the
//! driver to read, instances and binding tables, is copied just before it does.

mod binding_tables;
mod builds;
mod commands;
mod learning;
mod rooms;
mod shaders;
mod space;
mod structures;
mod translation;
mod workspace;

pub(crate) use self::translation::Addresses;
