//! The numbers by which a capture knows objects and events. Each prints, hashes and serialises as its integer does.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::marker::PhantomData;
use std::num::ParseIntError;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use vulkanalia::vk::{self, Handle};

/// An object whose handle has the type `T`. Ids count from 1, and a capture never uses one twice.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
#[repr(transparent)]
pub struct Id<T>(u64, #[serde(skip)] PhantomData<T>);

/// Stands for the handle's type in an [`ObjectId`].
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct AnyType;

/// An object of any type. Every other id converts into it, compares with it, and finds it in a set or a map.
pub type ObjectId = Id<AnyType>;
/// A `VkBuffer`.
pub type BufferId = Id<vk::Buffer>;
/// A `VkBufferView`.
pub type BufferViewId = Id<vk::BufferView>;
/// A `VkCommandBuffer`.
pub type CommandBufferId = Id<vk::CommandBuffer>;
/// A `VkCommandPool`.
pub type CommandPoolId = Id<vk::CommandPool>;
/// A `VkIndirectCommandsLayoutEXT`.
pub type CommandsLayoutId = Id<vk::IndirectCommandsLayoutEXT>;
/// A `VkDescriptorPool`.
pub type DescriptorPoolId = Id<vk::DescriptorPool>;
/// A `VkDescriptorSet`.
pub type DescriptorSetId = Id<vk::DescriptorSet>;
/// A `VkDevice`.
pub type DeviceId = Id<vk::Device>;
/// A `VkIndirectExecutionSetEXT`.
pub type ExecutionSetId = Id<vk::IndirectExecutionSetEXT>;
/// A `VkFence`.
pub type FenceId = Id<vk::Fence>;
/// A `VkFramebuffer`.
pub type FramebufferId = Id<vk::Framebuffer>;
/// A `VkImage`.
pub type ImageId = Id<vk::Image>;
/// A `VkImageView`.
pub type ImageViewId = Id<vk::ImageView>;
/// A `VkDeviceMemory`.
pub type MemoryId = Id<vk::DeviceMemory>;
/// A `VkPhysicalDevice`.
pub type PhysicalDeviceId = Id<vk::PhysicalDevice>;
/// A `VkPipeline`.
pub type PipelineId = Id<vk::Pipeline>;
/// A `VkPipelineLayout`.
pub type PipelineLayoutId = Id<vk::PipelineLayout>;
/// A `VkQueryPool`.
pub type QueryPoolId = Id<vk::QueryPool>;
/// A `VkQueue`.
pub type QueueId = Id<vk::Queue>;
/// A `VkRenderPass`.
pub type RenderPassId = Id<vk::RenderPass>;
/// A `VkSampler`.
pub type SamplerId = Id<vk::Sampler>;
/// A `VkSemaphore`.
pub type SemaphoreId = Id<vk::Semaphore>;
/// A `VkDescriptorSetLayout`.
pub type SetLayoutId = Id<vk::DescriptorSetLayout>;
/// A `VkShaderModule`.
pub type ShaderModuleId = Id<vk::ShaderModule>;
/// A `VkShaderEXT`.
pub type ShaderObjectId = Id<vk::ShaderEXT>;
/// A `VkAccelerationStructureKHR`.
pub type StructureId = Id<vk::AccelerationStructureKHR>;
/// A `VkSwapchainKHR`.
pub type SwapchainId = Id<vk::SwapchainKHR>;
/// A `VkEvent`, which has nothing to do with an [`EventId`].
pub type SyncEventId = Id<vk::Event>;

/// The id in a handle of a decoded call.
#[inline]
pub fn id<H: Handle<Repr: TryInto<u64>>>(handle: H) -> Id<H> {
    Id::new(handle.as_raw().try_into().unwrap_or(0))
}

impl<T> Id<T> {
    /// That of a null handle, and the default.
    pub const NULL: Self = Self::new(0);
    /// Stands for a handle which named no live object when the program passed it.
    pub const UNKNOWN: Self = Self::new(u64::MAX);

    /// Takes the caller's word that the number names an object of this type.
    pub const fn new(number: u64) -> Self {
        Self(number, PhantomData)
    }

    /// The number, as files and answers show it.
    pub const fn raw(self) -> u64 {
        self.0
    }

    /// Whether it is [`Self::NULL`], which [`Self::UNKNOWN`] is not.
    pub const fn is_null(self) -> bool {
        self.0 == 0
    }

    /// `None` for [`Self::NULL`].
    pub fn non_null(self) -> Option<Self> {
        (self.0 != 0).then_some(self)
    }

    /// As `into`, for where the type cannot be inferred.
    pub const fn untyped(self) -> ObjectId {
        Id::new(self.0)
    }
}

impl<H: Handle<Repr: TryFrom<u64>>> Id<H> {
    /// The handle that stands for it in a call to be encoded. It is not the driver's.
    #[inline]
    pub fn handle(self) -> H {
        self.0.try_into().map_or(H::null(), H::from_raw)
    }
}

impl ObjectId {
    /// Takes the caller's word for the object's type.
    pub const fn cast<H: Handle>(self) -> Id<H> {
        Id::new(self.0)
    }
}

/// An id of any type, but no bare number.
pub trait AnyId: Copy + Into<ObjectId> {}

impl<T: Copy> AnyId for Id<T> where Self: Into<ObjectId> {}

/// What a look-up of an `H` takes: an id of that type, or an [`ObjectId`], whose type it checks.
pub trait IdOf<H>: AnyId {}

impl<H: Handle> IdOf<H> for Id<H> {}

impl<H: Handle> IdOf<H> for ObjectId {}

impl<H: Handle> From<Id<H>> for ObjectId {
    fn from(id: Id<H>) -> Self {
        id.untyped()
    }
}

impl<H: Handle> PartialEq<ObjectId> for Id<H> {
    fn eq(&self, other: &ObjectId) -> bool {
        self.0 == other.0
    }
}

impl<H: Handle> PartialEq<Id<H>> for ObjectId {
    fn eq(&self, other: &Id<H>) -> bool {
        self.0 == other.0
    }
}

impl<T: Eq> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Eq> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl<H: Handle> Borrow<ObjectId> for Id<H> {
    fn borrow(&self) -> &ObjectId {
        // SAFETY: Both are transparent wrappers of a `u64`.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }
}

impl<H: Handle> Borrow<Id<H>> for ObjectId {
    fn borrow(&self) -> &Id<H> {
        // SAFETY: Both are transparent wrappers of a `u64`.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }
}

/// An event of a frame. Ids count from 1, but an imported capture's may skip and repeat, so an id is no index.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct EventId(u32);

impl EventId {
    /// Before the first event, and the default.
    pub const FRAME_START: Self = Self(0);
    /// After the last event.
    pub const FRAME_END: Self = Self(u32::MAX);

    /// No event need have this number.
    pub const fn new(number: u32) -> Self {
        Self(number)
    }

    /// The number, as answers show it.
    pub const fn raw(self) -> u32 {
        self.0
    }

    /// The id one lower, which no event need have.
    pub const fn previous(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    /// The id one higher, which no event need have.
    pub const fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}

macro_rules! act_as_integer {
    ($name:ident $(<$kind:ident>)?: $integer:ty) => {
        impl$(<$kind>)? From<$integer> for $name$(<$kind>)? {
            fn from(number: $integer) -> Self {
                Self::new(number)
            }
        }

        impl$(<$kind>)? From<$name$(<$kind>)?> for $integer {
            fn from(id: $name$(<$kind>)?) -> Self {
                id.0
            }
        }

        impl$(<$kind>)? FromStr for $name$(<$kind>)? {
            type Err = ParseIntError;

            fn from_str(text: &str) -> Result<Self, ParseIntError> {
                text.parse().map(Self::new)
            }
        }

        impl$(<$kind>)? fmt::Display for $name$(<$kind>)? {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                fmt::Display::fmt(&self.0, out)
            }
        }

        impl$(<$kind>)? fmt::Debug for $name$(<$kind>)? {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                fmt::Debug::fmt(&self.0, out)
            }
        }

        #[cfg(feature = "schemars")]
        impl$(<$kind>)? schemars::JsonSchema for $name$(<$kind>)? {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                <$integer>::schema_name()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                <$integer>::json_schema(generator)
            }
        }
    };
}

act_as_integer!(Id<T>: u64);
act_as_integer!(EventId: u32);
