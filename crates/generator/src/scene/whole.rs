//! A whole scene: its images, and the commands of its frames.

use std::collections::BTreeMap;

use super::{Attachment, Bytes, Command, Format, ImageKey, Pass, choices, plain_data};

choices! {
    /// Where a channel of a view comes from.
    pub enum Swizzle { Identity, Zero, One, R, G, B, A, }
}

plain_data! {
    /// The program's frame 0 fills the images and buffers, these are its frames from 1 on, and one more reads all back.
    pub struct Scene {
        pub images: BTreeMap<ImageKey, Image>,
        pub frames: Vec<Vec<Command>>,
    }

    pub struct Image {
        pub format: Format,
        pub is_multisampled: bool,
        pub more_layers: u32,
        /// Commands then use mip level 1.
        pub has_larger_level: bool,
        /// The first value of layer 0.
        pub fill: Bytes,
        /// A view that only questions use.
        pub view: Option<View>,
    }

    pub struct View {
        pub format: Format,
        pub swizzle: [Swizzle; 4],
    }
}

impl View {
    /// With no swizzle.
    pub fn of(format: Format) -> Self {
        Self {
            format,
            ..Self::default()
        }
    }
}

impl Image {
    pub fn layers(&self) -> u32 {
        self.more_layers + 1
    }

    pub fn samples(&self) -> u32 {
        if self.is_multisampled { 4 } else { 1 }
    }

    pub fn mip(&self) -> u32 {
        u32::from(self.has_larger_level)
    }

    pub fn fill_of(&self, layer: u32) -> Bytes {
        self.fill.map(|byte| byte.wrapping_add(2 * layer as u8))
    }
}

impl Scene {
    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.frames.iter().flatten()
    }

    pub fn passes(&self) -> impl Iterator<Item = &Pass> {
        self.commands().filter_map(Command::pass)
    }

    /// The format that a pass reads and writes the attachment in.
    pub fn format_of(&self, attachment: &Attachment) -> Format {
        attachment.view_format.unwrap_or(self.images[&attachment.image].format)
    }

    /// That of the image that the pass has first, or else 1.
    pub fn samples_of(&self, pass: &Pass) -> u32 {
        let first = pass.attachments().find_map(|(_, it)| self.images.get(&it.image));
        first.map_or(1, Image::samples)
    }

    /// The scenes that stop after each command, and after each step of a pass.
    pub fn beginnings(&self) -> Vec<Self> {
        let mut beginnings = Vec::new();
        let mut sofar = Self {
            images: self.images.clone(),
            frames: Vec::new(),
        };
        for (number, frame) in self.frames.iter().enumerate() {
            sofar.frames.push(Vec::new());
            for command in frame {
                let endings = match command {
                    Command::Pass(pass) => pass.beginnings().into_iter().map(Command::Pass).collect(),
                    _ => Vec::new(),
                };
                for ending in endings.into_iter().chain([command.clone()]) {
                    beginnings.push_mut(sofar.clone()).frames[number].push(ending);
                }
                sofar.frames[number].push(command.clone());
            }
        }
        beginnings
    }
}

/// The first value of a word of a buffer.
pub fn first_word(buffer: usize, index: usize) -> u32 {
    // Small bytes make ordinary numbers in every float format.
    ((buffer * 1000 + index) as u32).wrapping_mul(0x9e37_79b1) & 0x0f3f_1f7f | 0x3000_2000
}

/// The debug name of an image.
pub fn image_name(key: ImageKey) -> String {
    format!("image {key}")
}

/// The debug name of an image's [`View`].
pub fn view_name(key: ImageKey) -> String {
    format!("view {key}")
}

/// The debug name of a buffer, or of the other that is bound to the same memory.
pub fn buffer_name(index: usize, is_alias: bool) -> String {
    format!("{} {index}", if is_alias { "alias" } else { "buffer" })
}
