//! Turns the values in a RenderDoc chunk into our encoding.

use rustc_hash::FxHashMap;
use vkreel_codec::{Arena, Cursor, decode_struct};
use vkreel_schema::{Described, Length, Member, Scalar, Shape, Struct, Type};
use vulkanalia::vk;

use super::chunks::Payload;
use super::section::ALIGNMENT;
use crate::error::{ImportError, Result};
use crate::input;
use crate::wire::{self, Transcoder};

/// The type of each object that the file has made so far.
pub(super) type Objects = FxHashMap<u64, vk::ObjectType>;

/// RenderDoc leaves out the objects that the frame does not use, and skips these when they name one.
const DROPPABLE: [u16; 6] = [
    vk::WriteDescriptorSet::INDEX,
    vk::CopyDescriptorSet::INDEX,
    vk::BufferMemoryBarrier::INDEX,
    vk::BufferMemoryBarrier2::INDEX,
    vk::ImageMemoryBarrier::INDEX,
    vk::ImageMemoryBarrier2::INDEX,
];

pub(super) struct Values<'a, 'b> {
    pub bytes: Cursor<'a>,
    /// Where the bytes end in the section.
    end: u64,
    pub out: &'b mut Vec<u8>,
    pub objects: &'b Objects,
    depth: u32,
    has_missing_object: bool,
}

impl<'a, 'b> Values<'a, 'b> {
    pub fn new(payload: &'a Payload, objects: &'b Objects, out: &'b mut Vec<u8>) -> Self {
        out.clear();
        Self {
            bytes: Cursor::new(&payload.bytes),
            end: payload.end,
            out,
            objects,
            depth: 0,
            has_missing_object: false,
        }
    }

    /// Reads a struct without pointers, or whose pointers are of no interest.
    pub fn plain<T: Described>(&mut self) -> Result<T> {
        let start = self.out.len();
        self.elements(Type::Nested(T::INDEX), 1)?;
        Ok(*decode_struct(
            &mut Cursor::new(&self.out.split_off(start)),
            &Arena::new(),
        )?)
    }

    pub fn count(&mut self) -> Result<usize> {
        wire::bounded(self.bytes.u64()?, &self.bytes)
    }

    fn string(&mut self) -> Result<Option<&'a [u8]>> {
        let length = usize::try_from(self.bytes.i32()?).ok();
        Ok(length.map(|length| self.bytes.take(length)).transpose()?)
    }

    /// A string, up to its first NUL.
    pub fn text(&mut self) -> Result<String> {
        Ok(input::text(self.string()?.unwrap_or_default()))
    }

    pub fn buffer(&mut self) -> Result<&'a [u8]> {
        let size = self.count()?;
        let position = self.end - self.bytes.rest().len() as u64;
        self.bytes
            .take((position.next_multiple_of(ALIGNMENT) - position) as usize)?;
        Ok(self.bytes.take(size)?)
    }

    fn is_present(&mut self) -> Result<bool> {
        match self.bytes.u8()? {
            byte @ (0 | 1) => Ok(byte == 1),
            _ => Err(ImportError::unreadable("a pointer is neither null nor present")),
        }
    }

    /// A count of zero stands for a null pointer.
    fn array(&mut self, member: &Member, count: usize) -> Result<()> {
        let start = self.out.len();
        wire::write_count(self.out, Some(count).filter(|count| *count > 0));
        match member.ty {
            Type::Handle(_) => (0..count).try_for_each(|_| self.handle(member)),
            Type::Nested(index) if DROPPABLE.contains(&index) => self.droppable_elements(member, count, start),
            ty => self.elements(ty, count),
        }
    }

    /// The array's own count is at `start`, and the member that counts it just before.
    fn droppable_elements(&mut self, member: &Member, count: usize, start: usize) -> Result<()> {
        let mut kept = 0u32;
        for _ in 0..count {
            let length = self.out.len();
            let outer = std::mem::take(&mut self.has_missing_object);
            self.compound(member.ty)?;
            if std::mem::replace(&mut self.has_missing_object, outer) {
                self.out.truncate(length)
            } else {
                kept += 1
            }
        }
        if kept as usize != count {
            self.out[start..][..4].copy_from_slice(&(kept + 1).to_le_bytes());
            if let Shape::Pointer(Length::Count(_)) = member.shape {
                self.out[start - 4..start].copy_from_slice(&kept.to_le_bytes());
            }
        }
        Ok(())
    }

    #[inline]
    fn handle(&mut self, member: &Member) -> Result<()> {
        let id = self.bytes.u64()?;
        let is_missing = id != 0 && !member.is_output && !self.objects.contains_key(&id);
        self.has_missing_object |= is_missing;
        let kept = if is_missing && member.has_optional_handles {
            0
        } else {
            id
        };
        self.out.extend_from_slice(&kept.to_le_bytes());
        Ok(())
    }

    fn pointer(&mut self, owner: &Struct, member: &Member, length: Length, selector: i32) -> Result<()> {
        let is_parameter = owner.name.starts_with("vk");
        let count = match (length, member.ty) {
            (Length::ByRule, Type::Nested(_)) => self.count()?,
            (Length::ByRule, _) if member.name == "pShaderGroupCaptureReplayHandle" => self.buffer().map(|_| 0)?,
            (Length::ByRule, _) if member.name == "pCheckpointMarker" => self.bytes.u64().map(|_| 0)?,
            (Length::ByRule, _) => return Err(ImportError::Unsupported(format!("the struct {}", owner.name))),
            (Length::Words(_), ty) | (_, ty @ Type::Scalar(Scalar::Byte)) => {
                let data = self.buffer()?;
                wire::write_count(self.out, Some(data.len() / ty.size()).filter(|count| *count > 0));
                self.out.extend_from_slice(&data[..data.len() / ty.size() * ty.size()]);
                return Ok(());
            }
            // Each new object has a chunk to itself.
            (_, Type::Handle(_)) if member.is_output => 1,
            _ if is_parameter && member.name == "pCreateInfos" => 1,
            (Length::One, _) if is_parameter && !has_presence_byte(member) => 1,
            (Length::SampleMask(_), _) if is_parameter => self.count()?,
            (Length::One | Length::SampleMask(_), _) => self.is_present()?.into(),
            _ if owner.name == "VkBufferCreateInfo" && selector != vk::SharingMode::CONCURRENT.as_raw() => {
                self.is_present()?.into()
            }
            // It stores four combiners where Vulkan has two.
            (Length::Fixed(used), ty) => {
                let surplus = self.count()?.saturating_sub(used.into());
                self.array(member, used.into())?;
                return Ok(self.bytes.take(surplus * ty.size()).map(drop)?);
            }
            _ => self.count()?,
        };
        self.array(member, count)
    }

    fn array_of_arrays(&mut self, member: &Member) -> Result<()> {
        let count = self.count()?;
        wire::write_count(self.out, Some(count));
        (0..count).try_for_each(|_| self.count().and_then(|count| self.array(member, count)))
    }

    /// A union is stored as each of its members in turn, but an address only as the device's.
    fn union(&mut self, info: &'static Struct) -> Result<()> {
        let start = self.out.len();
        let stored = if info.name.starts_with("VkClear") {
            info.members
        } else {
            &info.members[..1]
        };
        self.members(info, stored)?;
        self.out.truncate(start + usize::from(info.size));
        Ok(())
    }
}

/// Whether a parameter that points to one item is stored as a pointer, or else as the item.
fn has_presence_byte(parameter: &Member) -> bool {
    match parameter.name {
        "pColor" => false,
        "pFragmentSize" | "pValue" => true,
        _ => parameter.is_optional,
    }
}

fn is_left_out(owner: &Struct, member: &Member) -> bool {
    matches!(
        (member.name, owner.name),
        ("flags", "VkSemaphoreWaitInfo")
            | ("ppGeometries", _)
            | ("validationCache", "VkShaderModuleValidationCacheCreateInfoEXT")
            | ("deferredOperation", "vkCreateRayTracingPipelinesKHR")
    )
}

impl<'a> Transcoder<'a> for Values<'a, '_> {
    fn bytes(&mut self) -> &mut Cursor<'a> {
        &mut self.bytes
    }

    fn out(&mut self) -> &mut Vec<u8> {
        self.out
    }

    fn depth(&mut self) -> &mut u32 {
        &mut self.depth
    }

    fn link(&mut self) -> Result<Option<i32>> {
        if !self.is_present()? {
            return Ok(None);
        }
        let s_type = self.bytes.i32()?;
        let is_present = self.is_present()?;
        if !is_present || self.bytes.i32()? != s_type {
            return Err(ImportError::Unsupported(format!("a struct whose sType is {s_type}")));
        }
        Ok(Some(s_type))
    }

    /// Handles are looked at one by one.
    #[inline]
    fn elements(&mut self, ty: Type, count: usize) -> Result<()> {
        if wire::is_flat(ty) && !matches!(ty, Type::Nested(_) if ty.has_handles()) {
            return self.copy(count * ty.size());
        }
        (0..count).try_for_each(|_| self.compound(ty))
    }

    #[inline]
    fn member(&mut self, owner: &'static Struct, member: &'static Member, selector: i32) -> Result<()> {
        match (member.shape, member.ty) {
            (Shape::Value, Type::Scalar(_)) => self.copy(member.ty.size()),
            _ if is_left_out(owner, member) => {
                wire::write_zeroed(self.out, member);
                Ok(())
            }
            (_, Type::HostPointer) => match member.name {
                "pAllocator" => self.is_present().map(drop),
                "name" => self.string().map(drop),
                _ => Ok(self.bytes.u64().map(drop)?),
            },
            (Shape::Value, Type::Handle(_)) => self.handle(member),
            (Shape::Value, ty) => self.elements(ty, 1),
            (Shape::Array(capacity, _), Type::Scalar(Scalar::Char)) => {
                let text = self.string()?.unwrap_or_default();
                self.out.extend_from_slice(text);
                wire::pad_array(self.out, member, text.len(), capacity)
            }
            (Shape::Array(capacity, _), ty) => {
                let count = self.count()?;
                self.elements(ty, count)?;
                wire::pad_array(self.out, member, count, capacity)
            }
            (Shape::Selected(_), ty) => match wire::select(self.out, ty, selector) {
                Some((union, live)) => self.members(union, std::slice::from_ref(live)),
                None => Err(ImportError::Unsupported(format!("a {} of type {selector}", owner.name))),
            },
            (Shape::Pointer(length), _) => self.pointer(owner, member, length, selector),
            (Shape::Pointers(_), _) => self.array_of_arrays(member),
        }
    }

    fn compound(&mut self, ty: Type) -> Result<()> {
        match ty {
            Type::Nested(vk::SpecializationMapEntry::INDEX) => {
                // The constant's id comes a second time before the size.
                self.copy(8)?;
                self.bytes.u32()?;
                self.copy(8)
            }
            Type::Nested(index) => match Struct::at(index) {
                info if !info.is_union => self.members(info, info.members),
                info if info.is_plain => self.union(info),
                info => Err(ImportError::Unsupported(format!("the union {}", info.name))),
            },
            _ => {
                let text = self.string()?;
                wire::write_count(self.out, text.map(<[u8]>::len));
                self.out.extend_from_slice(text.unwrap_or_default());
                Ok(())
            }
        }
    }
}
