//! Vulkan's enums and flags in results: real types in Rust, and names without their prefix in JSON.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::sync::LazyLock;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use vkreel_schema::EnumInfo;
use vulkanalia::vk;

/// An enum or a set of flags that has names in the schema.
pub trait VulkanType: Copy {
    /// The values in order, with their short names.
    fn names() -> &'static [(i64, String)];
    /// The enum's value, or the bits of the flags.
    fn to_number(self) -> i64;
    /// Of flags, it drops the bits that the bindings do not know.
    fn from_number(number: i64) -> Self;

    /// The name without its prefix, or the number as text if it has no name.
    fn short_name(number: i64) -> Cow<'static, str> {
        let names = Self::names();
        names
            .binary_search_by_key(&number, |row| row.0)
            .map_or_else(|_| number.to_string().into(), |row| (&names[row].1).into())
    }

    /// Takes a short name in any letter case, or a number. The error lists the names.
    fn parse_name<E: Error>(name: &str) -> Result<i64, E> {
        let named = Self::names()
            .iter()
            .find(|row| row.1.eq_ignore_ascii_case(name))
            .map(|row| row.0);
        named.or_else(|| name.parse().ok()).ok_or_else(|| {
            let names: Vec<_> = Self::names().iter().map(|row| row.1.as_str()).collect();
            E::custom(format!("'{name}' is not one of {}", names.join(", ")))
        })
    }
}

/// A format by its name, with or without its prefix and in any letter case.
pub fn parse_format(name: &str) -> crate::Result<vk::Format> {
    let short = name.to_uppercase();
    let found = vk::Format::names()
        .iter()
        .find(|(_, known)| known == short.trim_start_matches("VK_FORMAT_"));
    let valid = "it must be a Vulkan format, such as R32_UINT, R32G32B32_SFLOAT or R8G8B8A8_UNORM";
    found
        .map(|(number, _)| vk::Format::from_number(*number))
        .ok_or_else(|| crate::QueryError::bad_argument("format", name, valid))
}

fn short_names(c_name: &str, prefix: &str) -> Vec<(i64, String)> {
    let values = EnumInfo::named(c_name).map_or(&[][..], |info| info.values);
    let shorten = |name: &str| {
        let name = name.strip_prefix(prefix).unwrap_or(name);
        if c_name.contains("FlagBits") {
            name.replace("_BIT", "")
        } else {
            name.to_owned()
        }
    };
    values.iter().map(|(value, name)| (*value, shorten(name))).collect()
}

macro_rules! vulkan_types {
    ($to:ident $from:ident: $($type:ident $c_name:literal $prefix:literal,)*) => {$(
        impl VulkanType for vk::$type {
            fn names() -> &'static [(i64, String)] {
                static NAMES: LazyLock<Vec<(i64, String)>> = LazyLock::new(|| short_names($c_name, $prefix));
                &NAMES
            }

            fn to_number(self) -> i64 {
                self.$to() as i64
            }

            fn from_number(number: i64) -> Self {
                Self::$from(number as _)
            }
        }
    )*};
}

vulkan_types! { as_raw from_raw:
    AttachmentLoadOp "VkAttachmentLoadOp" "VK_ATTACHMENT_LOAD_OP_",
    AttachmentStoreOp "VkAttachmentStoreOp" "VK_ATTACHMENT_STORE_OP_",
    BlendFactor "VkBlendFactor" "VK_BLEND_FACTOR_",
    BlendOp "VkBlendOp" "VK_BLEND_OP_",
    BorderColor "VkBorderColor" "VK_BORDER_COLOR_",
    CompareOp "VkCompareOp" "VK_COMPARE_OP_",
    ComponentSwizzle "VkComponentSwizzle" "VK_COMPONENT_SWIZZLE_",
    ConservativeRasterizationModeEXT "VkConservativeRasterizationModeEXT" "VK_CONSERVATIVE_RASTERIZATION_MODE_",
    DescriptorType "VkDescriptorType" "VK_DESCRIPTOR_TYPE_",
    Filter "VkFilter" "VK_FILTER_",
    Format "VkFormat" "VK_FORMAT_",
    ImageLayout "VkImageLayout" "VK_IMAGE_LAYOUT_",
    ImageViewType "VkImageViewType" "VK_IMAGE_VIEW_TYPE_",
    IndexType "VkIndexType" "VK_INDEX_TYPE_",
    LineRasterizationMode "VkLineRasterizationMode" "VK_LINE_RASTERIZATION_MODE_",
    LogicOp "VkLogicOp" "VK_LOGIC_OP_",
    ObjectType "VkObjectType" "VK_OBJECT_TYPE_",
    PolygonMode "VkPolygonMode" "VK_POLYGON_MODE_",
    PrimitiveTopology "VkPrimitiveTopology" "VK_PRIMITIVE_TOPOLOGY_",
    SamplerAddressMode "VkSamplerAddressMode" "VK_SAMPLER_ADDRESS_MODE_",
    SamplerMipmapMode "VkSamplerMipmapMode" "VK_SAMPLER_MIPMAP_MODE_",
    StencilOp "VkStencilOp" "VK_STENCIL_OP_",
}

vulkan_types! { bits from_bits_truncate:
    BufferUsageFlags "VkBufferUsageFlagBits" "VK_BUFFER_USAGE_",
    ColorComponentFlags "VkColorComponentFlagBits" "VK_COLOR_COMPONENT_",
    CullModeFlags "VkCullModeFlagBits" "VK_CULL_MODE_",
    ImageAspectFlags "VkImageAspectFlagBits" "VK_IMAGE_ASPECT_",
    ImageCreateFlags "VkImageCreateFlagBits" "VK_IMAGE_CREATE_",
    ImageUsageFlags "VkImageUsageFlagBits" "VK_IMAGE_USAGE_",
}

/// One value, such as `"TRIANGLE_LIST"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Named<T>(pub T);

/// A list of the bits that are set, such as `["SAMPLED", "TRANSFER_DST"]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags<T>(pub T);

macro_rules! wrappers {
    ($($wrapper:ident: $schema:tt)*) => {$(
        impl<T> From<T> for $wrapper<T> {
            fn from(value: T) -> Self {
                Self(value)
            }
        }

        impl<T> Deref for $wrapper<T> {
            type Target = T;

            fn deref(&self) -> &T {
                &self.0
            }
        }

        impl<T> JsonSchema for $wrapper<T> {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                stringify!($wrapper).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    )*};
}

wrappers! {
    Named: {"type": "string"}
    Flags: {"type": "array", "items": {"type": "string"}}
}

impl<T: VulkanType> fmt::Display for Named<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&T::short_name(self.0.to_number()))
    }
}

impl<T: VulkanType> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&T::short_name(self.0.to_number()))
    }
}

impl<'de, T: VulkanType> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::parse_name(&String::deserialize(deserializer)?)
            .map(T::from_number)
            .map(Self)
    }
}

impl<T: VulkanType> Serialize for Flags<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bits = self.0.to_number();
        let width = i64::BITS - bits.leading_zeros();
        serializer.collect_seq(
            (0..width)
                .map(|bit| bits & (1 << bit))
                .filter(|bit| *bit != 0)
                .map(T::short_name),
        )
    }
}

impl<'de, T: VulkanType> Deserialize<'de> for Flags<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let names = Vec::<String>::deserialize(deserializer)?;
        names
            .iter()
            .try_fold(0, |bits, name| Ok(bits | T::parse_name(name)?))
            .map(T::from_number)
            .map(Self)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json, to_value};

    use super::*;

    #[test]
    fn values_and_bits_go_by_their_short_names() {
        let usage = Flags(vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST);
        let culling = [
            vk::CullModeFlags::NONE,
            vk::CullModeFlags::BACK,
            vk::CullModeFlags::FRONT_AND_BACK,
        ]
        .map(Named);
        let values = (Named(vk::Format::BC7_SRGB_BLOCK), culling, usage);
        let names = json!([
            "BC7_SRGB_BLOCK",
            ["NONE", "BACK", "FRONT_AND_BACK"],
            ["TRANSFER_DST", "SAMPLED"]
        ]);
        assert_eq!(to_value(values).unwrap(), names);
        assert_eq!(values, from_value(names).unwrap());
    }
}
