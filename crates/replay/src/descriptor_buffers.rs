//! Descriptors that the program keeps in memory. The driver gives the same bytes again where it has the feature for
//! that. Otherwise their pointers are translated, and any other difference ends the replay.

use vkreel_codec::{Arena, Call, Facts, array_mut, match_call};
use vkreel_device::Describable;
use vkreel_schema::{Command, args};
use vulkanalia::vk;

use crate::Result;
use crate::device::Device;
use crate::error::required;
use crate::handles::Decoded;

const DESCRIPTOR_BUFFER: &str = "VK_EXT_descriptor_buffer";

impl Device {
    /// # Safety
    /// The info is decoded.
    pub unsafe fn repeat_descriptors(&self, info: &mut impl Describable, facts: &Facts, arena: &Arena) {
        if let Some(data) = &self.patcher.descriptor_data {
            let recorded = facts.descriptor_data.as_deref().filter(|_| self.memories.is_same_gpu);
            // SAFETY: The caller vouches for the info.
            unsafe { data.patch(info, recorded, arena) };
        }
    }

    /// Does the same for any call that makes a view, a sampler or an acceleration structure.
    pub fn repeat_descriptors_of(&self, decoded: &Decoded, facts: &Facts) -> Result<()> {
        macro_rules! repeat {
            ($command:ident) => {
                self.repeat_descriptors(
                    decoded.info_mut(|args: &mut args::$command| &mut args.create_info)?,
                    facts,
                    decoded.arena,
                )
            };
        }
        // SAFETY: The infos are decoded.
        unsafe {
            match decoded.call.command() {
                Command::CreateImageView => repeat!(CreateImageView),
                Command::CreateSampler => repeat!(CreateSampler),
                Command::CreateAccelerationStructureKHR => repeat!(CreateAccelerationStructureKHR),
                _ => {}
            }
        }
        Ok(())
    }

    /// `decoded` asks for one descriptor, for a descriptor buffer or a heap.
    pub fn compare_descriptor(&mut self, decoded: &Decoded) -> Result<()> {
        let extension = match decoded.call.command() {
            Command::GetDescriptorEXT => DESCRIPTOR_BUFFER,
            _ => "VK_EXT_descriptor_heap",
        };
        if !self.memories.is_same_gpu || self.addresses.is_some() {
            return Err(self.lacks_descriptors(extension));
        }
        let descriptor = || {
            match_call! { decoded.call;
                GetDescriptorEXT(it) => it.bytes(|it| &it.descriptor),
                WriteResourceDescriptorsEXT | WriteSamplerDescriptorsEXT (it) =>
                    it.get(|it| &it.descriptors).map_or(&[][..], |it| it.bytes(|it| &it.address)),
                _ => &[][..],
            }
        };
        let recorded = descriptor().to_vec();
        // The driver reads what lies at a buffer's address.
        self.memories.note_addresses(false, true);
        self.memories.check_addresses()?;
        self.pass_on(decoded)?;
        let real = descriptor();
        let is_repeated = recorded == real || (self.patcher.is_cpu && self.memories.learn_pointers(&recorded, real)?);
        if is_repeated {
            Ok(())
        } else {
            Err(self.lacks_descriptors(extension))
        }
    }

    /// `decoded` asks for the size of a set, or for the offset of a binding in one.
    pub fn compare_set_layout(&mut self, decoded: &Decoded) -> Result<()> {
        let answer = |call: Call| match call.try_args::<args::GetDescriptorSetLayoutSizeEXT>() {
            Some(args) => required(args.get(|args| &args.layout_size_in_bytes)).map(|size| *size),
            None => {
                let args = call.args::<args::GetDescriptorSetLayoutBindingOffsetEXT>();
                required(args.get(|args| &args.offset)).map(|offset| *offset)
            }
        };
        let recorded = answer(decoded.call)?;
        self.pass_on(decoded)?;
        if answer(decoded.call)? == recorded {
            Ok(())
        } else {
            Err(self.lacks_descriptors(DESCRIPTOR_BUFFER))
        }
    }

    /// The data of a `vkCmdUpdateBuffer` may hold descriptors.
    pub fn translate_update(&self, call: Call) {
        if call.command() == Command::CmdUpdateBuffer {
            // SAFETY: The data is decoded as bytes, and nothing else refers to it.
            let mut start = unsafe { call.args_mut::<args::CmdUpdateBuffer>() }.data.cast::<u8>();
            // SAFETY: As above.
            self.memories
                .pointers
                .make_real_anywhere(unsafe { array_mut(&mut start) });
        }
    }

    /// Asks for the index that the program got, which its samplers hold.
    pub fn register_border_color(&self, decoded: &Decoded) -> Result<()> {
        // SAFETY: The call is decoded, and holds that index.
        unsafe {
            decoded
                .call
                .args_mut::<args::RegisterCustomBorderColorEXT>()
                .request_index = vk::TRUE
        };
        match self.pass_on(decoded) {
            // An earlier run of a session has taken it.
            Err(error) if self.run_start.is_some() && !error.is_fatal() => Ok(()),
            outcome => outcome.map(drop),
        }
    }

    fn lacks_descriptors(&self, extension: &str) -> crate::ReplayError {
        self.lacks(format!(
            "the descriptors that the program keeps in its own memory; \
             capture with --hide-extension {extension} to replay on another GPU or driver",
        ))
    }
}
