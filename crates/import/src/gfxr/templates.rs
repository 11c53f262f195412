//! Turns the data of a descriptor update template, which is stored sorted by kind, back into writes.

use rustc_hash::FxHashMap;
use vkreel_codec::{Cursor, DescriptorData};
use vulkanalia::vk::{self, Handle};

use super::parameters::pointer;
use crate::error::{ImportError, Result};
use crate::synthetic::{DescriptorWrite, Descriptors};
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
        let mut lists = Lists::read(bytes)?;
        wire::write_count(out, Some(entries.len()));
        for entry in entries {
            let write = DescriptorWrite {
                binding: entry.dst_binding,
                first_element: entry.dst_array_element,
                descriptor_type: entry.descriptor_type,
                descriptors: lists.take(entry)?,
            };
            write.encode(0, out);
        }
        Ok(())
    }
}

struct Lists<'a> {
    images: Cursor<'a>,
    buffers: Cursor<'a>,
    texel_views: Cursor<'a>,
    acceleration_structures: Cursor<'a>,
    inline_bytes: Cursor<'a>,
}

impl<'a> Lists<'a> {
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
        fn several<T>(count: u32, mut read: impl FnMut() -> Result<T>) -> Result<Vec<T>> {
            (0..count).map(|_| read()).collect()
        }
        let count = entry.descriptor_count;
        Ok(match DescriptorData::of(entry.descriptor_type) {
            DescriptorData::Images => Descriptors::Images(several(count, || {
                Ok(vk::DescriptorImageInfo {
                    sampler: vk::Sampler::from_raw(self.images.u64()?),
                    image_view: vk::ImageView::from_raw(self.images.u64()?),
                    image_layout: vk::ImageLayout::from_raw(self.images.i32()?),
                })
            })?),
            DescriptorData::Buffers => Descriptors::Buffers(several(count, || {
                let buffer = vk::Buffer::from_raw(self.buffers.u64()?);
                Ok(vk::DescriptorBufferInfo {
                    buffer,
                    offset: self.buffers.u64()?,
                    range: self.buffers.u64()?,
                })
            })?),
            DescriptorData::TexelViews => Descriptors::TexelViews(several(count, || {
                Ok(vk::BufferView::from_raw(self.texel_views.u64()?))
            })?),
            DescriptorData::AccelerationStructures => Descriptors::AccelerationStructures(several(count, || {
                Ok(vk::AccelerationStructureKHR::from_raw(
                    self.acceleration_structures.u64()?,
                ))
            })?),
            DescriptorData::InlineBytes => Descriptors::InlineBytes(self.inline_bytes.take(count as usize)?.to_vec()),
            DescriptorData::Unknown => return Err(unsupported(entry.descriptor_type)),
        })
    }
}

fn unsupported(descriptor_type: vk::DescriptorType) -> ImportError {
    ImportError::Unsupported(format!("template data of descriptor type {}", descriptor_type.as_raw()))
}
