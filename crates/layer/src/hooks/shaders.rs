//! Shaders: what they can store to, and the binaries of shader objects.

use vkreel_codec::{Arena, Ref, match_call, slice};
use vkreel_schema::args;
use vulkanalia::vk::{self, Handle, ShaderCreateFlagsEXT as Flags};

use crate::call::Call;
use crate::device::Device;
use crate::mapped::ShaderStores;
use crate::shader_binary;
use crate::support::{read, write};

/// The driver and the capture get SPIR-V in place of each binary.
pub fn create_objects(call: &mut Call, device: &Device) {
    let (args, arena): (args::CreateShadersEXT, _) = (call.args(), Arena::new());
    // SAFETY: The call's arguments are valid, and stay so with fewer infos, and with the SPIR-V that they stand for.
    unsafe {
        let given = slice(args.create_infos, args.create_info_count);
        let mut infos = Vec::from_iter(given.iter().map_while(|info| shader_binary::as_spirv(info, &arena)));
        let is_refused = infos.len() < given.len();
        if is_refused {
            // The first null tells the program which one failed. Linked shaders fail together.
            args.shaders.write_bytes(0, given.len());
            if given.iter().any(|info| info.flags.contains(Flags::LINK_STAGE)) {
                infos.clear();
            }
        }
        if !infos.is_empty() {
            let mut args = args;
            (args.create_info_count, args.create_infos) = (infos.len() as u32, infos.as_ptr());
            call.with_args(args, |call| {
                note_stores(
                    device,
                    infos.iter().map(|it| slice(it.code.cast(), (it.code_size / 4) as u32)),
                );
                call.pass();
            });
        }
        if is_refused && call.has_succeeded() {
            call.answer(vk::Result::INCOMPATIBLE_SHADER_BINARY_EXT);
        }
        let made = slice(args.shaders, infos.len() as u32).iter().zip(&infos);
        let made = made.filter(|(shader, _)| !shader.is_null());
        let binaries: Vec<_> = made.map(|(shader, info)| (*shader, shader_binary::of(info))).collect();
        write(&device.objects).shader_binaries.extend(binaries);
    }
}

pub fn destroy_object(call: &mut Call, device: &Device) {
    let args: args::DestroyShaderEXT = call.args();
    write(&device.objects).shader_binaries.remove(&args.shader);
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
            binary.as_ptr().copy_to_nonoverlapping(args.data.cast(), binary.len());
        }
        *args.data_size = if fits { binary.len() } else { 0 };
        call.answer_enumeration(fits);
    }
    call.store();
}

pub fn create(call: &mut Call, device: &Device) {
    note_stores(device, shader_code(call, &Arena::new()));
    call.pass();
}

/// A deferred build would return its handles long after the call, so it is done at once, as a driver may choose to.
pub fn create_ray_pipelines(call: &mut Call, device: &Device) {
    let mut args: args::CreateRayTracingPipelinesKHR = call.args();
    let is_deferred = !std::mem::take(&mut args.deferred_operation).is_null();
    note_stores(device, shader_code(call, &Arena::new()));
    call.announce();
    // SAFETY: The operation is optional.
    unsafe { call.forward_with(args) };
    call.store();
    if call.has_succeeded() && is_deferred {
        call.answer(vk::Result::OPERATION_NOT_DEFERRED_KHR);
    }
}

fn note_stores<'a>(device: &Device, modules: impl IntoIterator<Item = &'a [u32]>) {
    let stores = modules
        .into_iter()
        .map(ShaderStores::of)
        .fold(ShaderStores::default(), ShaderStores::or);
    if stores != ShaderStores::default() {
        device.memory().add_shader(stores);
    }
}

/// The SPIR-V that a call hands to the driver. Decoding leaves out the stages that Vulkan ignores, which may be junk.
fn shader_code<'a>(call: &Call, arena: &'a Arena) -> Vec<&'a [u32]> {
    let Some(call) = call.decode(arena) else {
        return Vec::new();
    };
    let modules: Vec<Ref<vk::ShaderModuleCreateInfo>> = match_call! { call;
        CreateShaderModule(it) => it.list(|it| &it.create_info).refs().collect(),
        CreateComputePipelines(it) =>
            it.list(|it| &it.create_infos).refs().filter_map(|info| info.field(|it| &it.stage).find()).collect(),
        CreateGraphicsPipelines | CreateRayTracingPipelinesKHR (it) => {
            let infos = it.list(|it| &it.create_infos).refs();
            infos.flat_map(|info| info.list(|it| &it.stages).refs()).filter_map(Ref::find).collect()
        },
        _ => Vec::new(),
    };
    modules.iter().map(|it| it.list(|it| &it.code).as_slice()).collect()
}
