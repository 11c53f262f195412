//! Converts the page tables that sparse resources start the frame with.

use vulkanalia::vk::{self, Handle};

use super::section::Section;
use crate::error::{ImportError, Result};
use crate::limits::Budget;
use crate::synthetic::SparseBinds;

/// From here on the tables have wider numbers, in a layout that no public source gives.
const FIRST_WIDE_VERSION: u64 = 0x20;

struct Page {
    memory: vk::DeviceMemory,
    offset: u64,
}

/// Where a subresource or a mip tail lies.
enum Mapping {
    Whole(Page),
    Pages(Vec<Page>),
}

/// Of one aspect. A buffer, and an image that is only bound opaquely, is all mip tail.
struct PageTable {
    aspect: vk::ImageAspectFlags,
    extent: [u32; 3],
    mips: u32,
    page_size: u64,
    page_extent: [u32; 3],
    /// Layer by layer, with the mips within each.
    subresources: Vec<Mapping>,
    first_tail_mip: u32,
    tail_offset: u64,
    tail_stride: u64,
    /// Of all the tails together.
    tail_size: u64,
    tails: Vec<Mapping>,
}

fn word(section: &mut Section) -> Result<u32> {
    section.number(4).map(|number| number as u32)
}

fn extent(section: &mut Section) -> Result<[u32; 3]> {
    Ok([word(section)?.max(1), word(section)?.max(1), word(section)?.max(1)])
}

fn mappings(section: &mut Section, budget: &mut Budget) -> Result<Vec<Mapping>> {
    let mut page = |section: &mut Section| {
        budget.hold(size_of::<vk::SparseImageMemoryBind>())?;
        Ok(Page {
            memory: vk::DeviceMemory::from_raw(section.number(8)?),
            offset: section.number(8)?,
        })
    };
    let count = section.number(8)?;
    let mapping = |_| match (page(section)?, section.number(8)?) {
        (whole, 0) => Ok(Mapping::Whole(whole)),
        (_, count) => (0..count)
            .map(|_| page(section))
            .collect::<Result<_>>()
            .map(Mapping::Pages),
    };
    (0..count).map(mapping).collect()
}

impl PageTable {
    fn read(section: &mut Section, budget: &mut Budget) -> Result<Self> {
        let aspect = vk::ImageAspectFlags::from_bits_truncate(word(section)?);
        let whole = extent(section)?;
        let mips = word(section)?.max(1);
        let _layers = word(section)?;
        Ok(Self {
            aspect,
            extent: whole,
            mips,
            page_size: section.number(4)?.max(1),
            page_extent: extent(section)?,
            subresources: mappings(section, budget)?,
            first_tail_mip: word(section)?,
            tail_offset: section.number(8)?,
            tail_stride: section.number(8)?,
            tail_size: section.number(8)?,
            tails: mappings(section, budget)?,
        })
    }

    fn add_tails(&self, binds: &mut Vec<vk::SparseMemoryBind>) {
        let mut flags = vk::SparseMemoryBindFlags::empty();
        flags.set(
            vk::SparseMemoryBindFlags::METADATA,
            self.aspect.contains(vk::ImageAspectFlags::METADATA),
        );
        for (tail, layer) in self.tails.iter().zip(0u64..) {
            let (pages, count) = match tail {
                Mapping::Whole(page) => (
                    std::slice::from_ref(page),
                    (self.tail_size / self.tails.len() as u64).div_ceil(self.page_size),
                ),
                Mapping::Pages(pages) => (&pages[..], 1),
            };
            let size = self.page_size.saturating_mul(count);
            let mut resource_offset = self.tail_offset.saturating_add(self.tail_stride.saturating_mul(layer));
            for page in pages {
                binds.push(vk::SparseMemoryBind {
                    resource_offset,
                    size,
                    memory: page.memory,
                    memory_offset: page.offset,
                    flags,
                });
                resource_offset = resource_offset.saturating_add(size);
            }
        }
    }

    fn add_blocks(&self, binds: &mut Vec<vk::SparseImageMemoryBind>) {
        for (mapping, index) in self.subresources.iter().zip(0u32..) {
            let mip_level = index % self.mips;
            let array_layer = index / self.mips;
            if mip_level >= self.first_tail_mip {
                continue;
            }
            let whole = self.extent.map(|size| size.checked_shr(mip_level).unwrap_or(0).max(1));
            let (pages, block) = match mapping {
                Mapping::Whole(page) => (std::slice::from_ref(page), whole),
                Mapping::Pages(pages) => (&pages[..], self.page_extent),
            };
            let [columns, rows] = [0, 1].map(|axis| whole[axis].div_ceil(block[axis]));
            for (page, index) in pages.iter().zip(0u32..) {
                let place = [index % columns, index / columns % rows, index / columns / rows];
                let start = [0, 1, 2].map(|axis| place[axis].saturating_mul(block[axis]).min(whole[axis] - 1));
                let [width, height, depth] = [0, 1, 2].map(|axis| block[axis].min(whole[axis] - start[axis]));
                let [x, y, z] = start.map(u32::cast_signed);
                binds.push(vk::SparseImageMemoryBind {
                    subresource: vk::ImageSubresource {
                        aspect_mask: self.aspect,
                        mip_level,
                        array_layer,
                    },
                    offset: vk::Offset3D { x, y, z },
                    extent: vk::Extent3D { width, height, depth },
                    memory: page.memory,
                    memory_offset: page.offset,
                    ..Default::default()
                });
            }
        }
    }
}

/// The binds of a buffer or an image, from the tables that the section is at. The tables are gone when this returns, and
/// so is what they cost, which is why it takes a copy of the budget.
pub(super) fn read_binds(
    binds: &mut SparseBinds,
    version: u64,
    section: &mut Section,
    mut budget: Budget,
) -> Result<()> {
    if version >= FIRST_WIDE_VERSION {
        return Err(ImportError::Unsupported(
            "this version's page table of a sparse resource".to_owned(),
        ));
    }
    for _ in 0..section.number(8)? {
        let table = PageTable::read(section, &mut budget)?;
        table.add_tails(&mut binds.opaque);
        table.add_blocks(&mut binds.blocks);
    }
    Ok(())
}
