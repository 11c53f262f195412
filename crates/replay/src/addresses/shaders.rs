//! Gives the driver shaders that take the capture's addresses. This is the last rewrite of any shader.

use vkreel_codec::{Arena, Call, Ref, array_mut};
use vkreel_schema::Command;
use vkreel_shader::{AddressTranslation, Module};
use vulkanalia::vk;

use crate::device::Device;
use crate::portable::visit_structs;
use crate::{ReplayError, Result};

impl Device {
    /// `None` if the code can stay as it is.
    pub fn translated_shader(&self, code: &[u8]) -> Result<Option<Vec<u32>>> {
        let Some(addresses) = self
            .addresses
            .as_ref()
            .filter(|_| self.memories.uses_addresses || self.is_for_session)
        else {
            return Ok(None);
        };
        let module = Module::parse(code).map_err(|error| ReplayError::Invalid(error.to_string()))?;
        let words = module.with_translated_addresses(AddressTranslation {
            table: addresses.space.address,
            own: &addresses.space.own(),
            reports_strays: addresses.features.can_store_anywhere,
        });
        if words.is_some() {
            self.notes
                .adapt("Shaders look each device address up in a table, which slows them.");
        }
        Ok(words)
    }

    /// For any call that makes an object, just before the driver gets it.
    pub fn translate_shaders(&self, call: Call, arena: &Arena) -> Result<()> {
        if self.addresses.is_none() {
            return Ok(());
        }
        let mut outcome = Ok(());
        let mut translate = |code: &[u8]| {
            let words = self.translated_shader(code).unwrap_or_else(|error| {
                outcome = Err(error);
                None
            })?;
            Some((arena.slice(&words).as_ptr(), size_of_val(&words[..])))
        };
        visit_structs(call, |info: &mut vk::ShaderModuleCreateInfo| {
            // SAFETY: The info is decoded.
            let code = unsafe { Ref::new(&*info) }.list(|info| &info.code).as_slice();
            (info.code, info.code_size) = translate(bytemuck::cast_slice(code)).unwrap_or((info.code, info.code_size));
        });
        let mut has_binaries = false;
        visit_structs(call, |info: &mut vk::ShaderCreateInfoEXT| {
            has_binaries |= info.code_type != vk::ShaderCodeTypeEXT::SPIRV;
            // SAFETY: The info is decoded, and any other code is in an arena too.
            let code = unsafe { Ref::new(&*info) }.bytes(|info| &info.code);
            if let Some((code, size)) = translate(code) {
                (info.code, info.code_size) = (code.cast(), size);
            }
        });
        if has_binaries {
            return Err(self.lacks("the capture's device addresses, which a binary shader may need"));
        }
        if call.command() == Command::CreateRayTracingPipelinesKHR {
            visit_structs(call, |info| keep_default_stack_size(info, arena));
        }
        outcome
    }
}

/// The size that the program sets is one for its own driver, and may be too small here.
fn keep_default_stack_size(info: &mut vk::PipelineDynamicStateCreateInfo, arena: &Arena) {
    // SAFETY: The info is decoded.
    let mut states = unsafe { array_mut(&mut info.dynamic_states) }.to_vec();
    states.retain(|state| *state != vk::DynamicState::RAY_TRACING_PIPELINE_STACK_SIZE_KHR);
    (info.dynamic_states, info.dynamic_state_count) = (arena.slice(&states).as_ptr(), states.len() as u32);
}
