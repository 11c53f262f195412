//! The values that records are made of, as bytes.

use vkreel_schema::EntryPoint;
use vulkanalia::vk;

use super::{Boundary, BuiltGeometry, Unverifiable};
use crate::{CodecError, Cursor};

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
