//! Converts the descriptors that sets start the frame with.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use vkreel_codec::{Call, DescriptorData};
use vkreel_schema::{Command, args};
use vulkanalia::vk::{self, DescriptorType, Handle};

use super::Converter;
use super::values::{Objects, Values};
use crate::error::{ImportError, Result};
use crate::synthetic::{DescriptorWrite, Descriptors};

const NEVER_WRITTEN: i32 = i32::MAX;

#[derive(Default)]
pub(super) struct SetLayouts {
    /// The bindings of each layout, in order of number.
    layouts: FxHashMap<u64, Rc<[Binding]>>,
    /// The bindings of each set, and the count of a binding whose count varies.
    sets: FxHashMap<u64, (Rc<[Binding]>, u32)>,
}

struct Binding {
    number: u32,
    descriptor_type: DescriptorType,
    /// `None` if each set has its own.
    count: Option<u32>,
    has_immutable_samplers: bool,
}

impl SetLayouts {
    pub fn follow(&mut self, call: Call) -> Option<()> {
        match call.command() {
            Command::CreateDescriptorSetLayout => {
                let args = call.args::<args::CreateDescriptorSetLayout>();
                let info = args.get(|args| &args.create_info)?;
                let flags = info
                    .find::<vk::DescriptorSetLayoutBindingFlagsCreateInfo>()
                    .map(|link| link.list(|link| &link.binding_flags));
                let is_variable = |index| {
                    flags
                        .and_then(|flags| flags.at(index))
                        .is_some_and(|flags| flags.contains(vk::DescriptorBindingFlags::VARIABLE_DESCRIPTOR_COUNT))
                };
                let bindings =
                    info.list(|info| &info.bindings)
                        .as_slice()
                        .iter()
                        .enumerate()
                        .map(|(index, binding)| Binding {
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
                self.sets.insert(
                    args.get(|args| &args.descriptor_sets)?.as_raw(),
                    (layout.clone(), count),
                );
            }
            _ => {}
        }
        Some(())
    }
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// `None` if it was never written.
    descriptor_type: Option<DescriptorType>,
    sampler: u64,
    resource: u64,
    layout: i32,
    offset: u64,
    range: u64,
}

impl Slot {
    fn read(values: &mut Values) -> Result<Self> {
        use DescriptorType as Type;
        let bytes = &mut values.bytes;
        let Some(descriptor_type) = Some(bytes.i32()?)
            .filter(|raw| *raw != NEVER_WRITTEN)
            .map(Type::from_raw)
        else {
            return Ok(Self::default());
        };
        let data = DescriptorData::of(descriptor_type);
        let mut slot = Self {
            descriptor_type: Some(descriptor_type),
            ..Self::default()
        };
        if matches!(descriptor_type, Type::SAMPLER | Type::COMBINED_IMAGE_SAMPLER) {
            slot.sampler = bytes.u64()?;
        }
        if data != DescriptorData::InlineBytes {
            slot.resource = bytes.u64()?;
        }
        match data {
            DescriptorData::Images if descriptor_type != Type::SAMPLER => slot.layout = bytes.i32()?,
            DescriptorData::Buffers | DescriptorData::InlineBytes => {
                (slot.offset, slot.range) = (bytes.u64()?, bytes.u64()?)
            }
            DescriptorData::Unknown => {
                return Err(ImportError::Unsupported(format!(
                    "descriptor type {}",
                    descriptor_type.as_raw()
                )));
            }
            _ => {}
        }
        Ok(slot)
    }

    /// The type to write it as. A slot that names an object which the file lacks is not used by the frame, and one
    /// that names none is a null descriptor.
    fn usable_type(&self, binding: &Binding, objects: &Objects, has_null_descriptors: bool) -> Option<DescriptorType> {
        let has_sampler = objects.contains_key(&self.sampler);
        let has_resource = objects.contains_key(&self.resource) || (self.resource == 0 && has_null_descriptors);
        self.descriptor_type.filter(|descriptor_type| match *descriptor_type {
            DescriptorType::SAMPLER => has_sampler && !binding.has_immutable_samplers,
            DescriptorType::COMBINED_IMAGE_SAMPLER => has_resource && (has_sampler || binding.has_immutable_samplers),
            _ => has_resource,
        })
    }
}

fn descriptors(descriptor_type: DescriptorType, slots: &[Slot], binding: &Binding) -> Descriptors {
    fn each<T>(slots: &[Slot], make: impl Fn(&Slot) -> T) -> Vec<T> {
        slots.iter().map(make).collect()
    }
    match DescriptorData::of(descriptor_type) {
        DescriptorData::Images => Descriptors::Images(each(slots, |slot| vk::DescriptorImageInfo {
            sampler: vk::Sampler::from_raw(if binding.has_immutable_samplers {
                0
            } else {
                slot.sampler
            }),
            image_view: vk::ImageView::from_raw(slot.resource),
            image_layout: vk::ImageLayout::from_raw(slot.layout),
        })),
        DescriptorData::Buffers => Descriptors::Buffers(each(slots, |slot| match slot.resource {
            0 => vk::DescriptorBufferInfo {
                range: vk::WHOLE_SIZE,
                ..Default::default()
            },
            buffer => vk::DescriptorBufferInfo {
                buffer: vk::Buffer::from_raw(buffer),
                offset: slot.offset,
                range: slot.range,
            },
        })),
        DescriptorData::TexelViews => {
            Descriptors::TexelViews(each(slots, |slot| vk::BufferView::from_raw(slot.resource)))
        }
        _ => Descriptors::AccelerationStructures(each(slots, |slot| {
            vk::AccelerationStructureKHR::from_raw(slot.resource)
        })),
    }
}

impl Converter {
    /// The slots of all bindings come end to end, and an inline block takes one.
    pub(super) fn set_contents(&mut self, set: u64, payload: &[u8], end: u64) -> Result<()> {
        let Some((bindings, variable_count)) = self.set_layouts.sets.remove(&set) else {
            return Ok(());
        };
        let values = &mut Values::new(payload, end, &self.objects, &mut self.args);
        let count = values.count()?;
        self.output.budget.hold(count * size_of::<Slot>())?;
        let slots = (0..count).map(|_| Slot::read(values)).collect::<Result<Vec<_>>>()?;
        let _count_again = values.bytes.u32()?;
        let inline_bytes = values.buffer()?;
        let mut rest = &slots[..];
        let mut writes = Vec::new();
        let too_few = || ImportError::unreadable(format!("descriptor set {set} has fewer descriptors than its layout"));
        for binding in bindings.iter() {
            let count = binding.count.unwrap_or(variable_count) as usize;
            let number = binding.number;
            let is_inline = binding.descriptor_type == DescriptorType::INLINE_UNIFORM_BLOCK;
            let slots = rest
                .split_off(..if is_inline { count.min(1) } else { count })
                .ok_or_else(too_few)?;
            if let (true, [slot]) = (is_inline, slots) {
                let bytes = inline_bytes
                    .get(slot.offset as usize..)
                    .and_then(|bytes| bytes.get(..count))
                    .ok_or_else(too_few)?;
                self.output.budget.hold(bytes.len())?;
                let descriptors = Descriptors::InlineBytes(bytes.to_vec());
                writes.push(DescriptorWrite {
                    binding: number,
                    first_element: 0,
                    descriptor_type: binding.descriptor_type,
                    descriptors,
                });
                continue;
            }
            let usable_type = |slot: &Slot| slot.usable_type(binding, &self.objects, self.has_null_descriptors);
            let mut first_element = 0;
            for run in slots.chunk_by(|one, next| usable_type(one) == usable_type(next)) {
                if let Some(descriptor_type) = usable_type(&run[0]) {
                    let descriptors = descriptors(descriptor_type, run, binding);
                    writes.push(DescriptorWrite {
                        binding: number,
                        first_element,
                        descriptor_type,
                        descriptors,
                    });
                }
                first_element += run.len() as u32;
            }
        }
        self.output.budget.release(count * size_of::<Slot>());
        writes
            .chunks(4096)
            .try_for_each(|writes| self.output.update_descriptor_set(self.device, set, writes))
    }
}
