//! Converts the descriptors that sets start the frame with.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use vkreel_codec::{Call, DescriptorData};
use vkreel_schema::{Command, args};
use vulkanalia::vk::{self, DescriptorType, Handle};

use super::values::{Objects, Values};
use crate::descriptors::{Descriptor, DescriptorWrite, Descriptors};
use crate::error::{ImportError, Result};
use crate::limits::Budget;

const NEVER_WRITTEN: i32 = i32::MAX;

#[derive(Default)]
pub(super) struct SetLayouts {
    /// The bindings of each layout, in order of number.
    layouts: FxHashMap<u64, Rc<[LayoutBinding]>>,
    /// The bindings of each set, and the count of a binding whose count varies.
    sets: FxHashMap<u64, (Rc<[LayoutBinding]>, u32)>,
    pub has_null_descriptors: bool,
}

struct LayoutBinding {
    number: u32,
    descriptor_type: DescriptorType,
    /// `None` if each set has its own.
    count: Option<u32>,
    has_immutable_samplers: bool,
}

impl SetLayouts {
    pub fn track(&mut self, call: Call) -> Option<()> {
        match call.command() {
            Command::CreateDescriptorSetLayout => {
                let args = call.args::<args::CreateDescriptorSetLayout>();
                let info = args.get(|args| &args.create_info)?;
                let link = info.find::<vk::DescriptorSetLayoutBindingFlagsCreateInfo>();
                let flags = link.map_or(&[][..], |link| link.list(|link| &link.binding_flags).as_slice());
                let variable = vk::DescriptorBindingFlags::VARIABLE_DESCRIPTOR_COUNT;
                let is_variable = |index: usize| flags.get(index).is_some_and(|flags| flags.contains(variable));
                let declared = info.list(|info| &info.bindings).refs().enumerate();
                let bindings = declared.map(|(index, binding)| LayoutBinding {
                    number: binding.binding,
                    descriptor_type: binding.descriptor_type,
                    count: (!is_variable(index)).then_some(binding.descriptor_count),
                    has_immutable_samplers: !binding.immutable_samplers.is_null(),
                });
                let mut bindings: Vec<_> = bindings.filter(|binding| binding.count != Some(0)).collect();
                bindings.sort_by_key(|binding| binding.number);
                self.layouts
                    .insert(args.get(|args| &args.set_layout)?.as_raw(), bindings.into());
            }
            Command::AllocateDescriptorSets => {
                let args = call.args::<args::AllocateDescriptorSets>();
                let info = args.get(|args| &args.allocate_info)?;
                let variable = info.find::<vk::DescriptorSetVariableDescriptorCountAllocateInfo>();
                let count = variable
                    .and_then(|link| link.get(|link| &link.descriptor_counts))
                    .map_or(0, |count| *count);
                let layout = self.layouts.get(&info.get(|info| &info.set_layouts)?.as_raw())?;
                let set = args.get(|args| &args.descriptor_sets)?.as_raw();
                self.sets.insert(set, (layout.clone(), count));
            }
            _ => {}
        }
        Some(())
    }
}

#[derive(Clone, Copy, Default)]
struct DescriptorSlot {
    /// `None` if it was never written.
    descriptor_type: Option<DescriptorType>,
    stored: Descriptor,
}

impl DescriptorSlot {
    fn read(values: &mut Values) -> Result<Self> {
        use DescriptorType as Type;
        let bytes = &mut values.bytes;
        let descriptor_type = match bytes.i32()? {
            NEVER_WRITTEN => return Ok(Self::default()),
            raw => Type::from_raw(raw),
        };
        let data = DescriptorData::of(descriptor_type);
        let mut stored = Descriptor::default();
        if matches!(descriptor_type, Type::SAMPLER | Type::COMBINED_IMAGE_SAMPLER) {
            stored.sampler = bytes.u64()?;
        }
        if data != DescriptorData::InlineBytes {
            stored.resource = bytes.u64()?;
        }
        match data {
            DescriptorData::Images if descriptor_type != Type::SAMPLER => stored.layout = bytes.i32()?,
            DescriptorData::Buffers | DescriptorData::InlineBytes => {
                (stored.offset, stored.range) = (bytes.u64()?, bytes.u64()?)
            }
            DescriptorData::Unknown => {
                return Err(ImportError::Unsupported(format!(
                    "descriptor type {}",
                    descriptor_type.as_raw()
                )));
            }
            _ => {}
        }
        Ok(Self {
            descriptor_type: Some(descriptor_type),
            stored,
        })
    }

    /// The type to write it as. A slot that names an object which the file lacks is not used by the frame, and one
    /// that names none is a null descriptor.
    fn usable_type(
        &self,
        binding: &LayoutBinding,
        objects: &Objects,
        has_null_descriptors: bool,
    ) -> Option<DescriptorType> {
        let has_sampler = objects.contains_key(&self.stored.sampler);
        let has_resource =
            objects.contains_key(&self.stored.resource) || (self.stored.resource == 0 && has_null_descriptors);
        self.descriptor_type.filter(|descriptor_type| match *descriptor_type {
            DescriptorType::SAMPLER => has_sampler && !binding.has_immutable_samplers,
            DescriptorType::COMBINED_IMAGE_SAMPLER => has_resource && (has_sampler || binding.has_immutable_samplers),
            _ => has_resource,
        })
    }

    fn to_descriptor(self, binding: &LayoutBinding) -> Descriptor {
        let mut descriptor = self.stored;
        if binding.has_immutable_samplers {
            descriptor.sampler = 0;
        }
        if descriptor.resource == 0 {
            (descriptor.offset, descriptor.range) = (0, vk::WHOLE_SIZE);
        }
        descriptor
    }
}

impl SetLayouts {
    /// The slots of all bindings come end to end, and an inline block takes one.
    pub fn writes(&mut self, set: u64, mut values: Values, budget: &mut Budget) -> Result<Vec<DescriptorWrite>> {
        let Some((bindings, variable_count)) = self.sets.remove(&set) else {
            return Ok(Vec::new());
        };
        let count = values.count()?;
        budget.hold(count * size_of::<DescriptorSlot>())?;
        let slots = (0..count)
            .map(|_| DescriptorSlot::read(&mut values))
            .collect::<Result<Vec<_>>>()?;
        let _count_again = values.bytes.u32()?;
        let inline_bytes = values.buffer()?;
        let mut rest = &slots[..];
        let mut writes = Vec::new();
        let too_few = || ImportError::unreadable(format!("descriptor set {set} has fewer descriptors than its layout"));
        for binding in bindings.iter() {
            let count = binding.count.unwrap_or(variable_count) as usize;
            let mut write = |first_element, descriptor_type, descriptors| {
                writes.push(DescriptorWrite {
                    binding: binding.number,
                    first_element,
                    descriptor_type,
                    descriptors,
                })
            };
            let is_inline = binding.descriptor_type == DescriptorType::INLINE_UNIFORM_BLOCK;
            let slots = rest
                .split_off(..if is_inline { count.min(1) } else { count })
                .ok_or_else(too_few)?;
            if let (true, [slot]) = (is_inline, slots) {
                let bytes = inline_bytes
                    .get(slot.stored.offset as usize..)
                    .and_then(|bytes| bytes.get(..count))
                    .ok_or_else(too_few)?;
                budget.hold(bytes.len())?;
                write(0, binding.descriptor_type, Descriptors::InlineBytes(bytes.to_vec()));
                continue;
            }
            let usable_type =
                |slot: &DescriptorSlot| slot.usable_type(binding, values.objects, self.has_null_descriptors);
            let mut first_element = 0;
            for run in slots.chunk_by(|one, next| usable_type(one) == usable_type(next)) {
                if let Some(descriptor_type) = usable_type(&run[0]) {
                    let descriptors = run.iter().map(|slot| slot.to_descriptor(binding));
                    write(
                        first_element,
                        descriptor_type,
                        Descriptors::new(descriptor_type, descriptors),
                    );
                }
                first_element += run.len() as u32;
            }
        }
        budget.release(count * size_of::<DescriptorSlot>());
        Ok(writes)
    }
}
