//! A part of an image.

/// A rectangle of texels. (0, 0) is the top left of the image as stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}
