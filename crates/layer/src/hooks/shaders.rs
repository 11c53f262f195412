//! Shaders: what they can store to, and the binaries of shader objects.

use vkreel_codec::{Arena, chain};
use vkreel_schema::{Command, args};
use vulkanalia::vk::{self, Handle};

use crate::call::Call;
use crate::device::Device;
use crate::mapped::Stores;
use crate::shader_binary;
use crate::support::{read, slice, write};

/// The driver and the capture get SPIR-V in place of each binary.
pub fn create_objects(call: &mut Call, device: &Device) {
    let (args, arena): (args::CreateShadersEXT, _) = (call.args(), Arena::new());
    // SAFETY: The call's arguments are valid, and stay so with fewer infos, and with the SPIR-V that they stand for.
    unsafe {
        let given = slice(args.create_infos, args.create_info_count);
        let mut infos: Vec<_> = given
            .iter()
            .map_while(|info| shader_binary::as_spirv(info, &arena))
            .collect();
        let is_refused = infos.len() < given.len();
        if is_refused {
            // The first null tells the program which one failed. Linked shaders fail together.
            args.shaders.write_bytes(0, given.len());
            if given
                .iter()
                .any(|info| info.flags.contains(vk::ShaderCreateFlagsEXT::LINK_STAGE))
            {
                infos.clear();
            }
        }
        if !infos.is_empty() {
            let create_info_count = infos.len() as u32;
            let create_infos = infos.as_ptr();
            call.with_args(
                args::CreateShadersEXT {
                    create_info_count,
                    create_infos,
                    ..args
                },
                |call| create(call, device),
            );
        }
        if is_refused && call.has_succeeded() {
            call.answer(vk::Result::INCOMPATIBLE_SHADER_BINARY_EXT);
        }
        let made = slice(args.shaders, infos.len() as u32)
            .iter()
            .zip(&infos)
            .filter(|(shader, _)| !shader.is_null());
        let binaries: Vec<_> = made.map(|(shader, info)| (*shader, shader_binary::of(info))).collect();
        write(&device.objects).shader_binaries.extend(binaries);
    }
}

pub fn destroy_object(call: &mut Call, device: &Device) {
    write(&device.objects)
        .shader_binaries
        .remove(&call.args::<args::DestroyShaderEXT>().shader);
    call.pass();
}

pub fn get_binary(call: &mut Call, device: &Device) {
    let args: args::GetShaderBinaryDataEXT = call.args();
    let Some(binary) = read(&device.objects).shader_binaries.get(&args.shader).cloned() else {
        return call.pass();
    };
    // SAFETY: The call's arguments are valid, and `data` has room for the size that came with it.
    unsafe {
        let fits = args.data.is_null() || *args.data_size >= binary.len();
        if fits && !args.data.is_null() {
            args.data
                .cast::<u8>()
                .copy_from_nonoverlapping(binary.as_ptr(), binary.len());
        }
        *args.data_size = if fits { binary.len() } else { 0 };
        call.answer(if fits {
            vk::Result::SUCCESS
        } else {
            vk::Result::INCOMPLETE
        });
    }
    call.store();
}

pub fn create(call: &mut Call, device: &Device) {
    note_stores(call, device);
    call.pass();
}

pub fn note_stores(call: &Call, device: &Device) {
    // SAFETY: The call's arguments are valid.
    let stores = unsafe { shader_code(call) }
        .into_iter()
        .map(Stores::of)
        .fold(Stores::default(), Stores::or);
    if stores != Stores::default() {
        device.memory().add_shader(stores);
    }
}

/// The SPIR-V that a call hands to the driver.
unsafe fn shader_code<'a>(call: &'a Call) -> Vec<&'a [u32]> {
    // SAFETY: The caller passes a valid call.
    unsafe {
        let of_module = |info: &vk::ShaderModuleCreateInfo| slice(info.code, (info.code_size / 4) as u32);
        let inline = |stage: &vk::PipelineShaderStageCreateInfo| chain::find(stage.next).map(of_module);
        match call.command() {
            Command::CreateShaderModule => vec![of_module(&*call.args::<args::CreateShaderModule>().create_info)],
            Command::CreateShadersEXT => {
                let args: args::CreateShadersEXT = call.args();
                let infos = slice(args.create_infos, args.create_info_count);
                infos
                    .iter()
                    .map(|info| slice(info.code.cast(), (info.code_size / 4) as u32))
                    .collect()
            }
            Command::CreateComputePipelines => {
                let args: args::CreateComputePipelines = call.args();
                slice(args.create_infos, args.create_info_count)
                    .iter()
                    .filter_map(|info| inline(&info.stage))
                    .collect()
            }
            Command::CreateRayTracingPipelinesKHR => {
                let args: args::CreateRayTracingPipelinesKHR = call.args();
                let infos = slice(args.create_infos, args.create_info_count).iter();
                infos
                    .flat_map(|info| slice(info.stages, info.stage_count))
                    .filter_map(inline)
                    .collect()
            }
            _ => {
                let args: args::CreateGraphicsPipelines = call.args();
                let infos = slice(args.create_infos, args.create_info_count)
                    .iter()
                    .filter(|info| has_stages(info));
                infos
                    .flat_map(|info| slice(info.stages, info.stage_count))
                    .filter_map(inline)
                    .collect()
            }
        }
    }
}

/// A library of other parts, or a pipeline linked from libraries, may have junk for its stages.
unsafe fn has_stages(info: &vk::GraphicsPipelineCreateInfo) -> bool {
    use vk::GraphicsPipelineLibraryFlagsEXT as Parts;
    // SAFETY: The caller passes a valid info.
    unsafe {
        match chain::find::<vk::GraphicsPipelineLibraryCreateInfoEXT>(info.next) {
            Some(library) => library
                .flags
                .intersects(Parts::PRE_RASTERIZATION_SHADERS | Parts::FRAGMENT_SHADER),
            None => {
                chain::find::<vk::PipelineLibraryCreateInfoKHR>(info.next).is_none_or(|link| link.library_count == 0)
            }
        }
    }
}
