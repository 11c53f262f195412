//! What one call does, and the words in which a rule says so.

use vkreel_codec::{Arena, Call, id};
use vulkanalia::vk;

use crate::access::{Access, AccessKind};
use crate::objects::Objects;
use crate::parts::{Bytes, Part, Rows, Texels};
use crate::subpass::Subpass;

/// What one call does.
#[derive(Clone, Debug, Default)]
pub struct Description<'a> {
    /// In the order in which they happen, as far as they have one. A command that runs shaders also reaches what is
    /// bound: see [`Class::bind_point`](crate::Class::bind_point).
    pub accesses: Vec<Access<'a>>,
    pub launch: Launch,
}

/// How much work a draw, a dispatch or a ray launch starts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Launch {
    /// None, or a vendor's kind.
    #[default]
    None,
    Draw(Draw),
    MultiDraw(Vec<Draw>),
    /// Workgroups, or the size of a ray launch.
    Groups([u32; 3]),
    /// Each row of the first access is one of the above, as Vulkan's indirect commands lay them out.
    Indirect,
}

/// The arguments of one draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Draw {
    /// The members of a `VkDrawIndirectCommand`.
    Vertices([u32; 4]),
    /// The members of a `VkDrawIndexedIndirectCommand`.
    Indices([u32; 5]),
}

/// What a rule knows beside its arguments, and what it has said so far.
pub(crate) struct Describer<'a, 'c> {
    /// In its newest form.
    pub call: Call<'a>,
    pub arena: &'a Arena,
    pub objects: &'c dyn Objects,
    /// The one that is open before the call.
    pub subpass: Option<&'c Subpass>,
    pub description: Description<'a>,
}

impl<'a> Describer<'a, '_> {
    pub fn launch(&mut self, launch: Launch) {
        self.description.launch = launch;
    }

    pub fn add(&mut self, kind: AccessKind, part: Part) -> &mut Access<'a> {
        let index = self.description.accesses.len();
        self.description.accesses.push(Access::new(kind, part));
        &mut self.description.accesses[index]
    }

    pub fn add_bytes(&mut self, kind: AccessKind, buffer: vk::Buffer, offset: u64, size: u64) -> &mut Access<'a> {
        self.add(kind, Part::Bytes(self.bytes(buffer, offset, size)))
    }

    pub fn add_rows(&mut self, kind: AccessKind, buffer: vk::Buffer, offset: u64, rows: Rows) -> &mut Access<'a> {
        self.add(
            kind,
            Part::Bytes(Bytes {
                buffer: id(buffer),
                offset,
                rows,
            }),
        )
    }

    pub fn add_unknown(&mut self) {
        self.add(AccessKind::Unknown, Part::Unknown);
    }

    /// They end where the buffer does, if that comes first.
    pub fn bytes(&self, buffer: vk::Buffer, offset: u64, size: u64) -> Bytes {
        let room = self
            .objects
            .buffer_info(id(buffer))
            .map_or(size, |info| info.size.saturating_sub(offset));
        Bytes {
            buffer: id(buffer),
            offset,
            rows: Rows::one(size.min(room)),
        }
    }

    pub fn subresources(&self, image: vk::Image, range: &vk::ImageSubresourceRange) -> Part {
        Part::Texels(Texels::of_range(id(image), self.objects.image_info(id(image)), range))
    }
}
