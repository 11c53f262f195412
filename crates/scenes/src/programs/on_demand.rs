//! Programs for triggers and capture options.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::path::Path;
use std::ptr::{null, null_mut};
use std::time::Duration;

use vulkanalia::vk::ExtDebugUtilsExtensionInstanceCommands;

use super::support::*;

/// Draws a frame every 10 ms until the file `stop` exists, or for `--frames`.
pub fn paced(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let canvas = Canvas::new(&gpu)?;
    for frame in (0..args.value("frames", 6000)?).take_while(|_| !Path::new("stop").exists()) {
        canvas.animate(frame % 4..frame % 4 + 1, RED)?;
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}

/// Calls the function in a slot of RenderDoc's table.
macro_rules! call {
    ($table:ident[$slot:literal]($($argument:expr => $type:ty),*) $(-> $output:ty)?) => {
        std::mem::transmute::<*const c_void, unsafe extern "C" fn($($type),*) $(-> $output)?>(*$table.add($slot))($($argument),*)
    };
}

/// Looks for RenderDoc's API before it uses Vulkan, as engines do. It captures frame 1 with call stacks, a title and
/// comments into `own/`, discards frame 2, and triggers two frames after frame 3.
pub unsafe fn in_application(_: &Args) -> Result<()> {
    let library = libc::dlopen(c"librenderdoc.so".as_ptr(), libc::RTLD_NOW | libc::RTLD_NOLOAD);
    Unsupported::unless(!library.is_null(), "RenderDoc's in-application API")?;
    type GetApi = unsafe extern "C" fn(c_int, *mut *const *const c_void) -> c_int;
    let get_api = std::mem::transmute::<*mut c_void, GetApi>(libc::dlsym(library, c"RENDERDOC_GetAPI".as_ptr()));
    let mut api = null();
    let mut minor = 0;
    check(
        "versions",
        [20000, 10401].map(|version| get_api(version, &raw mut api)),
        [0, 1],
    )?;
    call!(api[0](null_mut() => *mut c_int, &raw mut minor => *mut c_int, null_mut() => *mut c_int));
    check("minor version", minor, 6)?;
    check(
        "options set",
        [3, 99].map(|option| call!(api[1](option => u32, 1 => u32) -> c_int)),
        [1, 0],
    )?;
    check(
        "options",
        [3, 2, 99].map(|option| call!(api[3](option => u32) -> u32)),
        [1, 0, u32::MAX],
    )?;
    call!(api[11](c"own/scene.rdc".as_ptr() => *const c_char));
    ensure!(
        CStr::from_ptr(call!(api[12]() -> *const c_char))
            .to_bytes()
            .ends_with(b"/own/scene")
    );

    let gpu = Gpu::new()?;
    let canvas = Canvas::new(&gpu)?;
    let any = null::<c_void>();
    canvas.animate(0..1, RED)?;
    call!(api[19](any => *const c_void, any => *const c_void));
    check("capturing", call!(api[20]() -> u32), 1)?;
    call!(api[26](c"the title".as_ptr() => *const c_char));
    canvas.animate(1..2, GREEN)?;
    check(
        "ended",
        call!(api[21](any => *const c_void, any => *const c_void) -> u32),
        1,
    )?;
    call!(api[23](null() => *const c_char, c"the comments".as_ptr() => *const c_char));
    call!(api[19](any => *const c_void, any => *const c_void));
    canvas.animate(2..3, BLUE)?;
    check(
        "discarded",
        call!(api[24](any => *const c_void, any => *const c_void) -> u32),
        1,
    )?;
    check(
        "capturing, captures",
        [call!(api[20]() -> u32), call!(api[13]() -> u32)],
        [0, 1],
    )?;

    let mut path = [0; 4096];
    let mut length = 0;
    let mut get_capture = |index| call!(api[14](index => u32, path.as_mut_ptr() => *mut c_char, &raw mut length => *mut u32, null_mut() => *mut u64) -> u32);
    check("captures found", [get_capture(1), get_capture(0)], [0, 1])?;
    let path = CStr::from_ptr(path.as_ptr());
    ensure!(
        length as usize == path.count_bytes() + 1 && Path::new(path.to_str()?).is_file(),
        "no file {path:?}"
    );
    call!(api[22](2 => u32));
    canvas.animate(3..7, RED)
}

unsafe extern "system" fn print_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    _: *mut c_void,
) -> vk::Bool32 {
    println!("heard: {:?}", CStr::from_ptr((*data).message_id_name));
    vk::FALSE
}

/// Breaks two rules in ways that harm no driver: in `vkCreateSampler`, and in the second `vkCmdSetLineWidth`. It
/// prints the validation errors that it hears of.
pub unsafe fn invalid_calls(_: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let listener = vk::DebugUtilsMessengerCreateInfoEXT::builder()
        .message_severity(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR)
        .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
        .user_callback(Some(print_message));
    let messenger = gpu.instance.create_debug_utils_messenger_ext(&listener, None)?;
    let sampler = gpu.create_sampler(&vk::SamplerCreateInfo::builder().min_lod(2.0).max_lod(1.0), None)?;
    gpu.destroy_sampler(sampler, None);
    gpu.run(|commands| {
        [1.0, 2.0, 1.0]
            .into_iter()
            .for_each(|width| gpu.cmd_set_line_width(commands.handle, width))
    })?;
    gpu.instance.destroy_debug_utils_messenger_ext(messenger, None);
    Ok(())
}

/// Maps 1000 bytes at offset 256 of an allocation named `victim`, and writes one byte at `--at` in that mapping.
pub unsafe fn overrun(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let memory = gpu.allocate(
        vk::MemoryRequirements {
            size: 4096,
            alignment: 1,
            memory_type_bits: !0,
        },
        Memory::Host,
    )?;
    gpu.name(memory, "victim")?;
    let mapping = gpu
        .map_memory(memory, 256, 1000, vk::MemoryMapFlags::empty())?
        .cast::<u8>();
    mapping.offset(args.value("at", 1000)?).write_volatile(1);
    Canvas::new(&gpu)?.animate(0..2, RED)?;
    gpu.unmap_memory(memory);
    Ok(())
}
