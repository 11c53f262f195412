//! The sizes and small types of a scene, and the macros that declare its data.

/// An enum without data, with the list of its values. Those that stand for one of Vulkan's are in its order.
macro_rules! choices {
    ($($(#[$doc:meta])* pub enum $name:ident { $(#[$first_doc:meta])* $first:ident, $($(#[$value_doc:meta])* $value:ident,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name {
            $(#[$first_doc])*
            #[default]
            $first,
            $($(#[$value_doc])* $value,)*
        }

        impl $name {
            #[allow(dead_code, reason = "not every enum is chosen from")]
            pub const ALL: &[Self] = &[Self::$first, $(Self::$value),*];
        }
    )*};
}
pub(crate) use choices;

/// A struct whose printed form leaves out the fields that have their default.
macro_rules! plain_data {
    ($($(#[$doc:meta])* pub struct $name:ident { $($(#[$field_doc:meta])* pub $field:ident: $kind:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {$(
            $(#[$field_doc])*
            #[serde(skip_serializing_if = "crate::scene::is_default")]
            pub $field: $kind,
        )*}
    )*};
}
pub(crate) use plain_data;

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The width and height of every image, in the mip level that is used.
pub const SIZE: u32 = 8;
/// The words in one region of a buffer.
pub const REGION_WORDS: usize = 64;
pub const REGIONS_PER_BUFFER: usize = 4;
pub const BUFFER_WORDS: usize = REGION_WORDS * REGIONS_PER_BUFFER;
/// The first buffer is mapped, and the second is in device memory.
pub const BUFFERS: usize = 2;

/// The key of an image in its scene.
pub type ImageKey = u32;

/// Four bytes that stand for a value of any format. Floats are 255ths, and signed integers are 128 less. Depth is the
/// first in 64ths, and stencil the second.
pub type Bytes = [u8; 4];

/// The left, top, width and height of some pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Area(pub i32, pub i32, pub u32, pub u32);

impl Default for Area {
    fn default() -> Self {
        Self(0, 0, SIZE, SIZE)
    }
}

impl Area {
    pub fn contains(self, [x, y]: [u32; 2]) -> bool {
        let Self(left, top, width, height) = self;
        (left..left + width as i32).contains(&(x as i32)) && (top..top + height as i32).contains(&(y as i32))
    }

    pub fn intersection(self, other: Self) -> Self {
        let (left, top) = (self.0.max(other.0), self.1.max(other.1));
        let right = (self.0 + self.2 as i32).min(other.0 + other.2 as i32);
        let bottom = (self.1 + self.3 as i32).min(other.1 + other.3 as i32);
        Self(left, top, (right - left).max(0) as u32, (bottom - top).max(0) as u32)
    }

    /// Whether it has pixels, and all are in the other.
    pub fn lies_in(self, other: Self) -> bool {
        self.2 > 0 && self.3 > 0 && self.intersection(other) == self
    }

    /// Row by row.
    pub fn pixels(self) -> impl Iterator<Item = [u32; 2]> {
        (0..self.3).flat_map(move |y| (0..self.2).map(move |x| [self.0 as u32 + x, self.1 as u32 + y]))
    }
}
