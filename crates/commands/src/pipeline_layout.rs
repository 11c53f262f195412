//! Layouts of descriptor sets and pipelines, and which bound sets a later bind disturbs.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use vkreel_codec::ids::{SamplerId, SetLayoutId};
use vkreel_codec::{Ref, id};
use vulkanalia::vk;

/// A descriptor set layout.
#[derive(Clone, Debug)]
pub struct SetLayout {
    pub flags: vk::DescriptorSetLayoutCreateFlags,
    /// Sorted by number.
    pub bindings: Arc<[SetBinding]>,
}

/// One binding of a descriptor set layout.
#[derive(Clone, Debug)]
pub struct SetBinding {
    pub number: u32,
    pub descriptor_type: vk::DescriptorType,
    /// Bytes, for an inline uniform block.
    pub count: u32,
    pub stages: vk::ShaderStageFlags,
    pub flags: vk::DescriptorBindingFlags,
    pub immutable_samplers: Vec<SamplerId>,
}

impl SetBinding {
    /// Whether each of its elements takes a dynamic offset.
    pub fn is_dynamic(&self) -> bool {
        use vk::DescriptorType as Type;
        matches!(
            self.descriptor_type,
            Type::UNIFORM_BUFFER_DYNAMIC | Type::STORAGE_BUFFER_DYNAMIC
        )
    }
}

impl From<Ref<'_, vk::DescriptorSetLayoutCreateInfo>> for SetLayout {
    fn from(info: Ref<vk::DescriptorSetLayoutCreateInfo>) -> Self {
        let flags = info.find::<vk::DescriptorSetLayoutBindingFlagsCreateInfo>();
        let flags = flags.map_or(&[][..], |it| it.list(|it| &it.binding_flags).as_slice());
        let binding = |(index, it): (usize, Ref<vk::DescriptorSetLayoutBinding>)| SetBinding {
            number: it.binding,
            descriptor_type: it.descriptor_type,
            count: it.descriptor_count,
            stages: it.stage_flags,
            flags: flags.get(index).copied().unwrap_or_default(),
            immutable_samplers: it.list(|it| &it.immutable_samplers).iter().copied().map(id).collect(),
        };
        let mut bindings = Vec::from_iter(info.list(|it| &it.bindings).refs().enumerate().map(binding));
        bindings.sort_by_key(|binding| binding.number);
        Self {
            flags: info.flags,
            bindings: bindings.into(),
        }
    }
}

/// A pipeline layout.
#[derive(Clone, Debug)]
pub struct PipelineLayout {
    pub set_layouts: Vec<SetLayoutId>,
    /// Hashes of how the push constants and each set are defined. A set that a library leaves out has none.
    push_constants: u64,
    sets: Vec<Option<u64>>,
}

impl PipelineLayout {
    /// `set_layout` looks up those that the info names.
    pub fn new<'a>(
        info: Ref<vk::PipelineLayoutCreateInfo>,
        set_layout: impl Fn(SetLayoutId) -> Option<&'a SetLayout>,
    ) -> Self {
        let set_layouts = Vec::from_iter(info.list(|it| &it.set_layouts).iter().copied().map(id));
        let ranges = info.list(|it| &it.push_constant_ranges).refs();
        let mut ranges = Vec::from_iter(ranges.map(|it| (it.stage_flags.bits(), it.offset, it.size)));
        ranges.sort_unstable();
        let definition = |layout: &SetLayout| {
            let bindings = layout.bindings.iter().filter(|it| it.count > 0);
            let bindings = bindings.map(|it| (it.number, it.descriptor_type, it.count, it.stages, it.flags));
            FxBuildHasher.hash_one((layout.flags, Vec::from_iter(bindings)))
        };
        Self {
            push_constants: FxBuildHasher.hash_one((info.flags, ranges)),
            sets: set_layouts
                .iter()
                .map(|layout| set_layout(*layout).map(definition))
                .collect(),
            set_layouts,
        }
    }

    /// Whether the two are "compatible for set N", in the specification's words.
    pub fn is_compatible_for(&self, set: usize, other: &Self) -> bool {
        let sets = self.sets.get(..=set).zip(other.sets.get(..=set));
        let agree =
            |(own, others): (&Option<u64>, &Option<u64>)| own.zip(*others).is_none_or(|(own, others)| own == others);
        self.push_constants == other.push_constants
            && sets.is_some_and(|(own, others)| own.iter().zip(others).all(agree))
    }

    /// Whether binding `set` with this layout leaves the set `other` undefined. `bound_with` gives the layout with
    /// which each set has been bound so far.
    pub fn disturbs<'a>(&self, set: usize, other: usize, bound_with: impl Fn(usize) -> Option<&'a Self>) -> bool {
        let last_shared = set.min(other);
        other != set && bound_with(last_shared).is_some_and(|earlier| !self.is_compatible_for(last_shared, earlier))
    }
}
