//! How two GPUs differ in ways that no call fails on.

use rustc_hash::FxHashSet;
use vkreel_codec::DeviceFacts;
use vkreel_codec::ids::ObjectId;
use vkreel_device::Vulkan;
use vulkanalia::prelude::v1_1::*;

/// What a device knows of them so far.
#[derive(Default)]
pub(crate) struct SilentDifferences {
    /// The sentence for a shader that depends on the size of subgroups, unless that is sure to be the same here.
    pub(super) subgroup_note: Option<String>,
    /// The sizes that a pipeline may require on this GPU, as bits.
    pub(super) subgroup_sizes: u32,
    /// The pipelines and shader objects that have been looked at.
    pub(super) checked_shaders: FxHashSet<ObjectId>,
    /// The program has made a view of a format that this GPU may not filter.
    pub(super) has_unfilterable_view: bool,
    /// It has made a view of a format that this GPU can draw to but not blend.
    pub(super) has_unblendable_view: bool,
    /// It has made an image of a format that this GPU may not blit, or not with a filter.
    pub(super) has_unblittable_image: bool,
}

impl SilentDifferences {
    pub fn new(vulkan: &Vulkan, physical: vk::PhysicalDevice, recorded: Option<&DeviceFacts>, is_same: bool) -> Self {
        let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
        let mut control = vk::PhysicalDeviceSubgroupSizeControlProperties::default();
        // SAFETY: The physical device is this instance's, and is asked only for the structs of its version.
        unsafe {
            let version = vulkan.instance.get_physical_device_properties(physical).api_version;
            let mut all = vk::PhysicalDeviceProperties2::builder().push_next(&mut subgroups);
            if version >= vk::make_version(1, 3, 0) {
                all = all.push_next(&mut control);
            }
            vulkan.instance.get_physical_device_properties2(physical, &mut all);
        }
        let size = subgroups.subgroup_size;
        let before = match recorded.and_then(|recorded| recorded.subgroup_size) {
            Some(before) => (before != size).then(|| format!("was {before} on the capture's")),
            None => (!is_same).then(|| "is not recorded for the capture's".to_owned()),
        };
        let controllable = control.min_subgroup_size..=control.max_subgroup_size;
        let sizes = (0..8).map(|power| 1 << power).filter(|it| controllable.contains(it));
        Self {
            subgroup_note: before
                .map(|before| format!("depends on the subgroup size, which is {size} on this GPU and {before}.")),
            subgroup_sizes: sizes.fold(size, |all, size| all | size),
            ..Self::default()
        }
    }
}
