//! The layer's own binary form of a shader object, which holds its SPIR-V.
//!
//! A driver's binary could be replayed only by that driver, and read by no one. So the layer reports a UUID of its own,
//! refuses all other binaries as a driver may, and hands out these: the UUID, the XXH3-64 of the rest, and the
//! arguments of a `vkCreateShadersEXT` with nothing but the code, the entry point and the specialization.

use std::ptr::{null, null_mut};

use vkreel_codec::{Arena, chain, decode_call, encode_args};
use vkreel_schema::{Command, args};
use vulkanalia::vk;
use xxhash_rust::xxh3::xxh3_64;

use crate::call::Call;

const UUID: [u8; vk::UUID_SIZE] = *b"vkreel-spirv-\0\0\x01";

pub fn report_uuid(call: &mut Call) {
    let args: args::GetPhysicalDeviceProperties2 = call.args();
    call.forward();
    // SAFETY: The chain is an output of the call.
    let found = unsafe { chain::find_mut::<vk::PhysicalDeviceShaderObjectPropertiesEXT>((*args.properties).next) };
    if let Some(properties) = found {
        (properties.shader_binary_uuid, properties.shader_binary_version) = (UUID.into(), 1);
    }
    call.store();
}

/// # Safety
/// The info is valid, and its code is SPIR-V.
pub unsafe fn of(info: &vk::ShaderCreateInfoEXT) -> Vec<u8> {
    let kept = with_code_of(info, &vk::ShaderCreateInfoEXT::default());
    let args = args::CreateShadersEXT::new(vk::Device::default(), 1, &kept, null(), null_mut());
    // SAFETY: Each pointer is null or one of the info's.
    let encoded = unsafe { encode_args(&args) };
    [&UUID[..], &xxh3_64(&encoded).to_le_bytes(), &encoded].concat()
}

/// `None` for a binary that is not the layer's, or is damaged.
///
/// # Safety
/// The info is valid.
pub unsafe fn as_spirv(info: &vk::ShaderCreateInfoEXT, arena: &Arena) -> Option<vk::ShaderCreateInfoEXT> {
    if info.code_type == vk::ShaderCodeTypeEXT::SPIRV {
        return Some(*info);
    }
    // SAFETY: The caller vouches for the code and its size.
    let binary = unsafe { std::slice::from_raw_parts(info.code.cast::<u8>(), info.code_size) };
    let (hash, encoded) = binary.strip_prefix(&UUID)?.split_first_chunk()?;
    (u64::from_le_bytes(*hash) == xxh3_64(encoded)).then_some(())?;
    let call = decode_call(Command::CreateShadersEXT.into(), encoded, arena).ok()?;
    let kept = call.args::<args::CreateShadersEXT>().get(|args| &args.create_infos)?;
    Some(with_code_of(&kept, info))
}

fn with_code_of(source: &vk::ShaderCreateInfoEXT, rest: &vk::ShaderCreateInfoEXT) -> vk::ShaderCreateInfoEXT {
    vk::ShaderCreateInfoEXT {
        code_type: vk::ShaderCodeTypeEXT::SPIRV,
        code_size: source.code_size,
        code: source.code,
        name: source.name,
        specialization_info: source.specialization_info,
        ..*rest
    }
}
