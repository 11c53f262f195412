//! Rewrites decoded calls for what this device has in place of what the program's had.

use std::cell::Cell;

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::{Call, chain};
use vkreel_commands::{Class, class};
use vkreel_schema::{Command, Described, EnumInfo, Member, Struct, Type};
use vulkanalia::vk;

use super::walk::{elements_of, visit_structs, walk};
use crate::options::Notes;

#[derive(Default)]
pub(crate) struct Translation {
    /// The one queue family, if it stands for others.
    pub merged_family: Option<u32>,
    /// By the format that this device lacks.
    pub formats: FxHashMap<vk::Format, vk::Format>,
    /// The sample counts that this device can draw with, if it is not the capture's.
    pub sample_counts: Option<vk::SampleCountFlags>,
    /// A format or a sample count has been replaced, so later calls may name it too.
    pub has_replaced: Cell<bool>,
    /// By type, the structs of extensions that this device lacks, each with its extension.
    pub dropped_structs: FxHashMap<i32, &'static str>,
    pub dropped_features: FxHashSet<&'static str>,
    pub dropped_extensions: Vec<String>,
    /// An offset of a buffer's descriptor that suited the capture's GPU may not suit this one.
    pub has_coarser_offsets: bool,
    /// Without `VK_KHR_swapchain` there is no layout for presenting.
    pub lacks_present_layout: bool,
    /// A session wants to see what a pass would discard, and has no images in the preinitialised layout.
    pub is_for_session: bool,
    pub notes: Notes,
}

/// Parts of the names of extensions whose structs do not change what is drawn or computed.
const HINTS: [&str; 14] = [
    "external",
    "ANDROID",
    "win32",
    "priority",
    "feedback",
    "compression",
    "drm_format",
    "dedicated",
    "decode_mode",
    "rasterization_order",
    "robustness",
    "diagnostic",
    "performance",
    "latency",
];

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
        match layout {
            vk::ImageLayout::PRESENT_SRC_KHR if self.lacks_present_layout => vk::ImageLayout::GENERAL,
            vk::ImageLayout::PREINITIALIZED if self.is_for_session => vk::ImageLayout::GENERAL,
            vk::ImageLayout::SHARED_PRESENT_KHR => vk::ImageLayout::GENERAL,
            other => other,
        }
    }

    /// The owner of a resource that this family of the program's owned.
    pub fn family(&self, family: u32) -> u32 {
        self.merged_family.map_or(family, |_| vk::QUEUE_FAMILY_IGNORED)
    }

    /// `family` is that of the command buffer, for a recorded command.
    pub fn apply(&self, call: Call, family: Option<u32>) {
        if self.is_for_session {
            store_attachments(call);
        }
        let may_replace = self.has_replaced.get() || (family.is_none() && class(call.command()) == Class::Create);
        let has_values = may_replace || self.lacks_present_layout;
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
                chain::remove(&mut *next, |s_type| self.drops(s_type));
            }
            if has_values {
                // An image cannot start in any other layout than the program's.
                let is_kept =
                    |member: &Member| std::ptr::eq(info, vk::ImageCreateInfo::info()) && member.name == "initialLayout";
                info.members
                    .iter()
                    .filter(|member| !is_kept(member))
                    .for_each(|member| self.replace_values(member, base));
            }
        });
    }

    fn drops(&self, s_type: vk::StructureType) -> bool {
        let Some(extension) = self.dropped_structs.get(&s_type.as_raw()) else {
            return false;
        };
        if !HINTS.iter().any(|hint| extension.contains(hint)) {
            self.notes
                .limit(format!("The program uses {extension}, which this GPU lacks."));
        }
        true
    }

    /// The nearest count that the device has, the larger of two that are as near. One sample is no substitute.
    fn samples(&self, count: i32) -> i32 {
        let Some(offered) = self.sample_counts.map(|counts| counts.bits() as i32) else {
            return count;
        };
        let others = (1..7)
            .rev()
            .map(|power| 1 << power)
            .filter(|other| offered & other != 0);
        let nearest = others.min_by_key(|other: &i32| other.trailing_zeros().abs_diff(count.trailing_zeros()));
        let Some(nearest) = nearest.filter(|_| count > 1 && offered & count == 0) else {
            return count;
        };
        self.notes.limit(format!(
            "This GPU cannot draw with {count} samples, so it draws with {nearest}."
        ));
        nearest
    }

    unsafe fn replace_values(&self, member: &Member, base: *mut u8) {
        let (Type::Enum(index) | Type::Flags(index)) = member.ty else {
            return;
        };
        let replace: &dyn Fn(i32) -> i32 = match EnumInfo::at(index).name {
            "VkFormat" => &|format| self.format(vk::Format::from_raw(format)).as_raw(),
            "VkSampleCountFlagBits" => &|count| self.samples(count),
            "VkImageLayout" => &|layout| self.layout(vk::ImageLayout::from_raw(layout)).as_raw(),
            _ => return,
        };
        // SAFETY: The member has this many enums.
        unsafe {
            let (start, count) = elements_of(member, base);
            for value in (0..count).map(|at| &mut *start.cast::<i32>().add(at)) {
                let before = std::mem::replace(value, replace(*value));
                self.has_replaced
                    .update(|has_replaced| has_replaced || before != *value);
            }
        }
    }
}

/// Makes a pass store what it would discard.
fn store_attachments(call: Call) {
    let store = |operation: &mut vk::AttachmentStoreOp| {
        if *operation == vk::AttachmentStoreOp::DONT_CARE {
            *operation = vk::AttachmentStoreOp::STORE;
        }
    };
    match call.command() {
        Command::CmdBeginRendering => {
            visit_structs(call, |it: &mut vk::RenderingAttachmentInfo| store(&mut it.store_op))
        }
        Command::CreateRenderPass => visit_structs(call, |it: &mut vk::AttachmentDescription| {
            store(&mut it.store_op);
            store(&mut it.stencil_store_op);
        }),
        Command::CreateRenderPass2 => visit_structs(call, |it: &mut vk::AttachmentDescription2| {
            store(&mut it.store_op);
            store(&mut it.stencil_store_op);
        }),
        _ => {}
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
            let source = barrier.src_queue_family_index;
            let destination = barrier.dst_queue_family_index;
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
