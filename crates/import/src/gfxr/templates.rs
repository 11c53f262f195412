//! Turns the data of a descriptor update template, which is stored sorted by kind, back into writes.

use rustc_hash::FxHashMap;
use vkreel_codec::{Cursor, DescriptorData};
use vulkanalia::vk;

use super::pointers::pointer;
use crate::descriptors::{Descriptor, DescriptorWrite, Descriptors};
use crate::error::{ImportError, Result};
use crate::wire;

const IMAGE_INFO_SIZE: usize = 20;
const BUFFER_INFO_SIZE: usize = 24;

/// The entries of each live template, by the file's id.
#[derive(Default)]
pub(super) struct Templates(pub FxHashMap<u64, Vec<vk::DescriptorUpdateTemplateEntry>>);

impl Templates {
    pub fn transcode(&self, template: u64, bytes: &mut Cursor, out: &mut Vec<u8>) -> Result<()> {
        if pointer(bytes)?.unwrap_or(0) == 0 {
            wire::write_count(out, None);
            return Ok(());
        }
        let entries = self
            .0
            .get(&template)
            .ok_or_else(|| ImportError::unreadable(format!("template {template} was never made")))?;
        let mut lists = DescriptorLists::read(bytes)?;
        wire::write_count(out, Some(entries.len()));
        for entry in entries {
            let write = DescriptorWrite {
                binding: entry.dst_binding,
                first_element: entry.dst_array_element,
                descriptor_type: entry.descriptor_type,
                descriptors: lists.take(entry)?,
            };
            write.encode(out);
        }
        Ok(())
    }
}

struct DescriptorLists<'a> {
    images: Cursor<'a>,
    buffers: Cursor<'a>,
    texel_views: Cursor<'a>,
    acceleration_structures: Cursor<'a>,
    inline_bytes: Cursor<'a>,
}

impl<'a> DescriptorLists<'a> {
    /// The data is the last thing in each call that has some, so it takes all the bytes that are left.
    fn read(bytes: &mut Cursor<'a>) -> Result<Self> {
        let counts = [bytes.u64()?, bytes.u64()?, bytes.u64()?];
        let list = |bytes: &mut Cursor<'a>, count: u64, size: usize| -> Result<_> {
            Ok(Cursor::new(bytes.take(wire::bounded(count, bytes)? * size)?))
        };
        let mut lists = Self {
            images: list(bytes, counts[0], IMAGE_INFO_SIZE)?,
            buffers: list(bytes, counts[1], BUFFER_INFO_SIZE)?,
            texel_views: list(bytes, counts[2], 8)?,
            acceleration_structures: Cursor::new(&[]),
            inline_bytes: Cursor::new(&[]),
        };
        while !bytes.is_empty() {
            let count = bytes.u64()?;
            let descriptor_type = vk::DescriptorType::from_raw(bytes.i32()?);
            match DescriptorData::of(descriptor_type) {
                DescriptorData::AccelerationStructures => lists.acceleration_structures = list(bytes, count, 8)?,
                DescriptorData::InlineBytes => lists.inline_bytes = list(bytes, count, 1)?,
                _ => return Err(unsupported(descriptor_type)),
            }
        }
        Ok(lists)
    }

    fn take(&mut self, entry: &vk::DescriptorUpdateTemplateEntry) -> Result<Descriptors> {
        let count = entry.descriptor_count as usize;
        let data = DescriptorData::of(entry.descriptor_type);
        let list = match data {
            DescriptorData::Images => &mut self.images,
            DescriptorData::Buffers => &mut self.buffers,
            DescriptorData::TexelViews => &mut self.texel_views,
            DescriptorData::AccelerationStructures => &mut self.acceleration_structures,
            DescriptorData::InlineBytes => {
                return Ok(Descriptors::InlineBytes(self.inline_bytes.take(count)?.to_vec()));
            }
            DescriptorData::Unknown => return Err(unsupported(entry.descriptor_type)),
        };
        let read = |_| {
            let mut it = Descriptor::default();
            match data {
                DescriptorData::Images => {
                    (it.sampler, it.resource, it.layout) = (list.u64()?, list.u64()?, list.i32()?)
                }
                DescriptorData::Buffers => (it.resource, it.offset, it.range) = (list.u64()?, list.u64()?, list.u64()?),
                _ => it.resource = list.u64()?,
            }
            Ok(it)
        };
        let all = (0..count).map(read).collect::<Result<Vec<_>>>()?;
        Ok(Descriptors::new(entry.descriptor_type, all.into_iter()))
    }
}

fn unsupported(descriptor_type: vk::DescriptorType) -> ImportError {
    ImportError::Unsupported(format!("template data of descriptor type {}", descriptor_type.as_raw()))
}
