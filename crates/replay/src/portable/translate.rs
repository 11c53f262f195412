//! Rewrites decoded calls for what this device has in place of what the program's had.

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::{Call, chain};
use vkreel_schema::{Described, EnumInfo, Member, Struct, Type, args};
use vulkanalia::vk;

use super::walk::{elements_of, walk};
use crate::session::store_rendering;

#[derive(Default)]
pub(crate) struct Translation {
    /// The one queue family, if it stands for others.
    pub merged_family: Option<u32>,
    /// By the format that this device lacks.
    pub formats: FxHashMap<vk::Format, vk::Format>,
    /// The types of the structs of extensions that this device lacks.
    pub dropped_structs: FxHashSet<i32>,
    pub dropped_features: FxHashSet<&'static str>,
    /// Without `VK_KHR_swapchain` there is no layout for presenting.
    pub lacks_present_layout: bool,
    /// A session wants to see what a pass would discard.
    pub stores_everything: bool,
}

/// Runs `$body` with `$value` as whichever of these types the struct at `$base` has.
macro_rules! for_any_of {
    ($info:ident, $base:ident, [$($type:ident),+], $value:ident => $body:expr) => {$(
        if std::ptr::eq($info, vk::$type::info()) {
            let $value = &mut *$base.cast::<vk::$type>();
            $body;
        }
    )+};
}

impl Translation {
    pub fn format(&self, format: vk::Format) -> vk::Format {
        self.formats.get(&format).copied().unwrap_or(format)
    }

    pub fn layout(&self, layout: vk::ImageLayout) -> vk::ImageLayout {
        let is_lacking = self.lacks_present_layout && layout == vk::ImageLayout::PRESENT_SRC_KHR;
        if is_lacking || layout == vk::ImageLayout::SHARED_PRESENT_KHR { vk::ImageLayout::GENERAL } else { layout }
    }

    /// The owner of a resource that this family of the program's owned.
    pub fn family(&self, family: u32) -> u32 {
        self.merged_family.map_or(family, |_| vk::QUEUE_FAMILY_IGNORED)
    }

    /// `family` is that of the command buffer, for a recorded command.
    pub fn apply(&self, call: Call, family: Option<u32>) {
        if self.stores_everything
            && let Some(args) = call.try_args::<args::CmdBeginRendering>()
        {
            store_rendering(args);
        }
        let has_values = !self.formats.is_empty() || self.lacks_present_layout;
        if !has_values && self.merged_family.is_none() && self.dropped_structs.is_empty() {
            return;
        }
        // SAFETY: Each struct is decoded, and is changed only as its own type.
        walk(call, &mut |info, base| unsafe {
            if let Some(merged) = self.merged_family {
                merge_families(info, base, merged, family);
            }
            if info.s_type.is_some() && !self.dropped_structs.is_empty() {
                let next = base.add(std::mem::offset_of!(vk::BaseInStructure, next)).cast();
                chain::remove(&mut *next, |s_type| self.dropped_structs.contains(&s_type.as_raw()));
            }
            if has_values {
                info.members.iter().for_each(|member| self.replace_values(member, base));
            }
        });
    }

    unsafe fn replace_values(&self, member: &Member, base: *mut u8) {
        let Type::Enum(index) = member.ty else { return };
        let replace: &dyn Fn(i32) -> i32 = match EnumInfo::at(index).name {
            "VkFormat" => &|format| self.format(vk::Format::from_raw(format)).as_raw(),
            "VkImageLayout" => &|layout| self.layout(vk::ImageLayout::from_raw(layout)).as_raw(),
            _ => return,
        };
        // SAFETY: The member has this many enums.
        unsafe {
            let (start, count) = elements_of(member, base);
            (0..count).map(|at| start.cast::<i32>().add(at)).for_each(|value| *value = replace(*value));
        }
    }
}

unsafe fn merge_families(info: &Struct, base: *mut u8, merged: u32, family: Option<u32>) {
    // SAFETY: The struct has the type that it is compared with.
    unsafe {
        for_any_of!(info, base, [CommandPoolCreateInfo], pool => pool.queue_family_index = merged);
        for_any_of!(info, base, [BufferCreateInfo, ImageCreateInfo], resource => {
            (resource.sharing_mode, resource.queue_family_index_count) = (vk::SharingMode::EXCLUSIVE, 0);
        });
        for_any_of!(info, base, [ImageMemoryBarrier, ImageMemoryBarrier2], barrier => {
            // Both halves of a handover name its change of layout, which happens once.
            let (source, destination) = (barrier.src_queue_family_index, barrier.dst_queue_family_index);
            if source != destination && source < vk::QUEUE_FAMILY_FOREIGN_EXT && family == Some(destination) {
                barrier.old_layout = barrier.new_layout;
            }
        });
        for_any_of!(
            info, base, [ImageMemoryBarrier, ImageMemoryBarrier2, BufferMemoryBarrier, BufferMemoryBarrier2],
            barrier => {
                barrier.src_queue_family_index = vk::QUEUE_FAMILY_IGNORED;
                barrier.dst_queue_family_index = vk::QUEUE_FAMILY_IGNORED;
            }
        );
    }
}
