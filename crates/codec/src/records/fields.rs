//! The values that records are made of, as bytes.

use vkreel_schema::EntryPoint;
use vulkanalia::vk;

use crate::ids::Id;
use crate::{CodecError, Cursor};

/// Why a replay need not give a result as the program had it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unverifiable {
    Timestamps = 0,
    /// Pipeline statistics and performance counters, which depend on the GPU's caches.
    Statistics = 1,
    /// Query results that were taken whether or not they were ready.
    UnawaitedQueries = 2,
    /// Acceleration structures, their sizes and their scratch memory, and what a tiled image left behind.
    DriverData = 3,
    /// Other work could still write there, and could not be waited for.
    UnfinishedWork = 4,
}

impl Unverifiable {
    /// A cause that a later version adds is read as the driver's data.
    pub fn from_byte(byte: u8) -> Self {
        use Unverifiable::*;
        let known = [Timestamps, Statistics, UnawaitedQueries, DriverData, UnfinishedWork];
        known.get(usize::from(byte)).copied().unwrap_or(DriverData)
    }
}

/// What an update has to repeat of one geometry of a build, in Vulkan's raw values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BuiltGeometry {
    pub geometry_type: i32,
    pub flags: u32,
    pub primitives: u32,
    /// This and the rest are 0 but for triangles.
    pub vertex_format: i32,
    pub max_vertex: u32,
    pub index_type: i32,
    pub has_transform: bool,
}

impl BuiltGeometry {
    /// Adds it to the `geometries` of a record.
    pub fn append_to(&self, geometries: &mut Vec<u8>) {
        self.write(geometries);
    }

    /// Reads what [`BuiltGeometry::append_to`] wrote.
    pub fn read_from(bytes: &mut Cursor) -> Result<Self, CodecError> {
        Self::read(bytes)
    }
}

/// What ended a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Boundary {
    /// Nothing did: these are the submits after the last boundary.
    Trailing = 0,
    Present = 1,
    /// `VK_EXT_frame_boundary`.
    Extension = 2,
    /// The label `vr-marker,frame_end,type,application`.
    Label = 3,
    /// Every submit ends a frame in this capture.
    Submit = 4,
    /// The program ended a capture through the in-application API.
    Application = 5,
}

impl Boundary {
    /// A reason that a later version adds is read as the program's own doing.
    pub fn from_byte(byte: u8) -> Self {
        use Boundary::*;
        let known = [Trailing, Present, Extension, Label, Submit];
        known.get(usize::from(byte)).copied().unwrap_or(Application)
    }
}

/// A value in a record.
pub(super) trait Field<'a>: Sized {
    fn read(bytes: &mut Cursor<'a>) -> Result<Self, CodecError>;
    fn write(&self, out: &mut Vec<u8>);
}

macro_rules! integer_fields {
    ($($type:ty: $integer:ident, $from:expr, $to:expr;)*) => {$(
        impl Field<'_> for $type {
            #[inline]
            fn read(bytes: &mut Cursor) -> Result<Self, CodecError> {
                bytes.$integer().map($from)
            }

            #[inline]
            fn write(&self, out: &mut Vec<u8>) {
                let integer: $integer = $to(*self);
                out.extend_from_slice(&integer.to_le_bytes());
            }
        }
    )*};
}

integer_fields! {
    u32: u32, u32::from, u32::from;
    i32: i32, i32::from, i32::from;
    u64: u64, u64::from, u64::from;
    bool: u8, |byte| byte != 0, u8::from;
    Boundary: u8, Boundary::from_byte, |boundary| boundary as u8;
    Unverifiable: u8, Unverifiable::from_byte, |cause| cause as u8;
    vk::ImageLayout: i32, vk::ImageLayout::from_raw, vk::ImageLayout::as_raw;
    vk::ImageAspectFlags: u32, vk::ImageAspectFlags::from_bits_truncate, |aspect: vk::ImageAspectFlags| aspect.bits();
}

macro_rules! struct_fields {
    ($($type:ty { $($member:ident),* })*) => {$(
        impl Field<'_> for $type {
            fn read(bytes: &mut Cursor) -> Result<Self, CodecError> {
                Ok(Self { $($member: Field::read(bytes)?,)* })
            }

            fn write(&self, out: &mut Vec<u8>) {
                $(self.$member.write(out);)*
            }
        }
    )*};
}

struct_fields! {
    vk::ImageSubresourceLayers { aspect_mask, mip_level, base_array_layer, layer_count }
    vk::Offset3D { x, y, z }
    vk::Extent3D { width, height, depth }
    BuiltGeometry { geometry_type, flags, primitives, vertex_format, max_vertex, index_type, has_transform }
}

impl<T: Copy> Field<'_> for Id<T> {
    #[inline]
    fn read(bytes: &mut Cursor) -> Result<Self, CodecError> {
        bytes.u64().map(Self::new)
    }

    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        self.raw().write(out);
    }
}

impl Field<'_> for EntryPoint {
    fn read(bytes: &mut Cursor) -> Result<Self, CodecError> {
        let number = bytes.u16()?;
        Self::from_index(number).ok_or(CodecError::UnknownCommand(number))
    }

    fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.index().to_le_bytes());
    }
}

impl<'a> Field<'a> for &'a [u8] {
    fn read(bytes: &mut Cursor<'a>) -> Result<Self, CodecError> {
        bytes.sized()
    }

    fn write(&self, out: &mut Vec<u8>) {
        (self.len() as u32).write(out);
        out.extend_from_slice(self);
    }
}
