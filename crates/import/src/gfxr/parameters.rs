//! Turns the parameters of a GFXReconstruct call into our encoding.

use vkreel_codec::Cursor;
use vkreel_schema::{Command, Described, Length, Member, Returns, Scalar, Shape, Struct, Type};
use vulkanalia::vk;

use super::pointers::pointer;
use super::templates::Templates;
use crate::error::{ImportError, Result};
use crate::wire::{self, Transcoder};

/// What a call holds besides our arguments.
pub(super) struct Transcoded {
    /// Of a recorded command.
    pub command_buffer: u64,
    pub returned: u64,
}

/// Replaces the contents of `out` with the call's arguments.
pub(super) fn transcode(
    command: Command,
    bytes: &[u8],
    templates: &Templates,
    out: &mut Vec<u8>,
) -> Result<Transcoded> {
    out.clear();
    let mut parameters = Parameters {
        bytes: Cursor::new(bytes),
        out,
        depth: 0,
        templates,
        template: 0,
    };
    let command_buffer = parameters.call(command)?;
    let mut rest = parameters.bytes;
    let returned = match (command.info().returns, rest.rest().len()) {
        (Returns::Nothing, _) => 0,
        (Returns::Result, _) | (Returns::Number, 4) => rest.u32()?.into(),
        (Returns::Address | Returns::Number, _) => rest.u64()?,
    };
    if !rest.is_empty() {
        return Err(ImportError::unreadable(format!(
            "{} bytes are left over",
            rest.rest().len()
        )));
    }
    Ok(Transcoded {
        command_buffer,
        returned,
    })
}

struct Parameters<'a, 'b> {
    bytes: Cursor<'a>,
    out: &'b mut Vec<u8>,
    depth: u32,
    templates: &'b Templates,
    /// The last descriptor update template that the call named.
    template: u64,
}

impl Parameters<'_, '_> {
    fn array(&mut self, ty: Type) -> Result<()> {
        let count = pointer(&mut self.bytes)?;
        wire::write_count(self.out, count);
        self.elements(ty, count.unwrap_or(0))
    }

    fn skip_array(&mut self, element_size: usize) -> Result<()> {
        let count = pointer(&mut self.bytes)?.unwrap_or(0);
        Ok(self.bytes.take(count * element_size).map(drop)?)
    }

    /// The tables call all of these host pointers, and a `.reel` holds none of them.
    fn skip_host_pointer(&mut self, member: &Member) -> Result<()> {
        match member.name {
            "pAllocator" => self.skip_array(6 * 8),
            "ppData" | "pHandle" | "pBuffer" | "pZirconHandle" => self.skip_array(8),
            "name" => self.skip_array(2),
            "pAttributes" => match pointer(&mut self.bytes)? {
                Some(_) => Err(ImportError::Unsupported("Windows security attributes".to_owned())),
                None => Ok(()),
            },
            _ => Ok(self.bytes.u64().map(drop)?),
        }
    }

    /// A `.reel` keeps no layer's settings.
    fn skip_layer_setting_values(&mut self, setting_type: vk::LayerSettingTypeEXT) -> Result<()> {
        use vk::LayerSettingTypeEXT as Setting;
        wire::write_count(self.out, None);
        match setting_type {
            Setting::STRING => (0..pointer(&mut self.bytes)?.unwrap_or(0)).try_for_each(|_| self.skip_array(1)),
            Setting::INT64 | Setting::UINT64 | Setting::FLOAT64 => self.skip_array(8),
            _ => self.skip_array(4),
        }
    }

    /// A pointer whose length the registry does not give.
    fn unsized_pointer(&mut self, owner: &Struct, member: &Member) -> Result<()> {
        if member.ty == Type::Nested(vk::WriteDescriptorSet::INDEX) {
            return self.templates.transcode(self.template, &mut self.bytes, self.out);
        }
        match owner.name {
            "VkMemoryToImageCopy" => return self.array(member.ty),
            "VkImageToMemoryCopy" | "VkDataGraphPipelineConstantARM" => self.skip_array(1)?,
            _ => drop(self.bytes.u64()?),
        }
        wire::write_count(self.out, None);
        Ok(())
    }
}

impl<'a> Transcoder<'a> for Parameters<'a, '_> {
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
        Ok(pointer(&mut self.bytes)?.map(|_| self.bytes.i32()).transpose()?)
    }

    #[inline]
    fn member(&mut self, owner: &'static Struct, member: &'static Member, selector: i32) -> Result<()> {
        const TEMPLATE: i32 = vk::ObjectType::DESCRIPTOR_UPDATE_TEMPLATE.as_raw();
        match (member.shape, member.ty) {
            (_, Type::HostPointer) => self.skip_host_pointer(member),
            (Shape::Value, Type::Handle(TEMPLATE)) => {
                self.template = { self.bytes }.u64()?;
                self.copy(8)
            }
            (Shape::Value, ty) => self.elements(ty, 1),
            (Shape::Array(capacity, _), ty) => {
                let count = pointer(&mut self.bytes)?.unwrap_or(0);
                self.elements(ty, count)?;
                wire::pad_array(self.out, member, count, capacity)
            }
            (Shape::Selected(_), ty) => match wire::select(self.out, ty, selector) {
                // A statistic is stored as 64 bits, whatever its format.
                Some((_, live)) if owner.name == "VkPipelineExecutableStatisticKHR" => {
                    self.out.extend_from_slice(&self.bytes.take(8)?[..live.ty.size()]);
                    Ok(())
                }
                Some((union, live)) => self.members(union, std::slice::from_ref(live)),
                None => Ok(()),
            },
            (Shape::Pointer(Length::ByRule), _) => self.unsized_pointer(owner, member),
            (Shape::Pointer(_), Type::Scalar(Scalar::Byte)) if owner.name == "VkLayerSettingEXT" => {
                self.skip_layer_setting_values(vk::LayerSettingTypeEXT::from_raw(selector))
            }
            (Shape::Pointer(_), ty) => self.array(ty),
            (Shape::Pointers(_), ty) => {
                let count = pointer(&mut self.bytes)?;
                wire::write_count(self.out, count);
                (0..count.unwrap_or(0)).try_for_each(|_| self.array(ty))
            }
        }
    }

    fn compound(&mut self, ty: Type) -> Result<()> {
        let Type::Nested(index) = ty else {
            return self.array(Type::Scalar(Scalar::Char));
        };
        let info = Struct::at(index);
        match info.is_union {
            false => self.members(info, info.members),
            // A union without a selector is stored as its first member, which is as large as any.
            true if info.is_plain => self.members(info, &info.members[..1]),
            true => Err(ImportError::Unsupported(format!("the union {}", info.name))),
        }
    }
}
