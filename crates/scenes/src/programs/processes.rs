//! Programs that fork, start others, or go round the loader.

use std::ffi::{CString, c_char};
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::ptr;

use vulkanalia::loader::{LibloadingLoader, Loader};

use super::basics;
use super::support::*;

unsafe extern "C" {
    static environ: *const *const c_char;
}

unsafe fn wait_for(child: libc::pid_t) -> Result<()> {
    let mut status = 0;
    ensure!(
        child > 0 && libc::waitpid(child, &mut status, 0) == child,
        io::Error::last_os_error()
    );
    check("the child's status", status, 0)
}

/// Forks between frames. The child makes no Vulkan call, and leaves through `exit`, which runs its handlers.
pub unsafe fn fork_and_exit(_: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let canvas = Canvas::new(&gpu)?;
    canvas.animate(0..2, RED)?;
    match libc::fork() {
        0 => libc::exit(0),
        child => wait_for(child)?,
    }
    canvas.animate(2..4, RED)
}

/// Forks before it uses Vulkan. The child draws two frames, and after it the parent draws four.
pub unsafe fn fork_and_draw(_: &Args) -> Result<()> {
    let draw = |frames, color| Canvas::new(&Gpu::new()?)?.animate(frames, color);
    match libc::fork() {
        0 => draw(0..2, BLUE),
        child => wait_for(child).and_then(|()| draw(0..4, GREEN)),
    }
}

/// Makes no Vulkan call, and starts `rectangles` as a child through the C function that `--with` names.
pub unsafe fn start_child(args: &Args) -> Result<()> {
    let executable = CString::new(std::env::current_exe()?.into_os_string().into_vec())?;
    let path = executable.as_ptr();
    let program = c"rectangles".as_ptr();
    let end = ptr::null::<c_char>();
    let arguments = [path, program, end];
    let argv = arguments.as_ptr();
    let function = args.text("with").unwrap_or("execve");
    if function == "posix_spawn" {
        let mut child = 0;
        libc::posix_spawn(&mut child, path, ptr::null(), ptr::null(), argv.cast(), environ.cast());
        return wait_for(child);
    }
    if function == "system" {
        std::env::set_var("CHILD", std::env::current_exe()?);
        return check("the child's status", libc::system(c"\"$CHILD\" rectangles".as_ptr()), 0);
    }
    let child = libc::fork();
    if child != 0 {
        return wait_for(child);
    }
    match function {
        "execve" => libc::execve(path, argv, environ),
        "execvpe" => libc::execvpe(path, argv, environ),
        "execle" => libc::execle(path, path, program, end, environ),
        "execlp" => libc::execlp(path, path, program, end),
        "fexecve" => libc::fexecve(libc::open(path, libc::O_RDONLY), argv, environ),
        "execveat" => libc::syscall(libc::SYS_execveat, libc::AT_FDCWD, path, argv, environ, 0) as i32,
        _ => bail!("no such way to start a child: {function}"),
    };
    Err(io::Error::last_os_error().into())
}

/// As a launcher does, moves to a folder where no file can be made before it draws.
pub fn change_directory(args: &Args) -> Result<()> {
    std::env::set_current_dir("/proc")?;
    basics::rectangles(args)
}

/// Opens lavapipe itself, so that no loader and no layer sees its calls.
pub unsafe fn direct_driver(_: &Args) -> Result<()> {
    let driver = LibloadingLoader::new("libvulkan_lvp.so").map_err(|_| Unsupported("lavapipe".to_owned()))?;
    let lookup = driver
        .load(b"vk_icdGetInstanceProcAddr")
        .map_err(|error| anyhow::anyhow!("{error}"))?;
    let get_instance_proc_addr = std::mem::transmute::<extern "system" fn(), vk::PFN_vkGetInstanceProcAddr>(lookup);
    let entry = Entry::from_commands(&vk::StaticCommands { get_instance_proc_addr });
    let instance = entry.create_instance(&vk::InstanceCreateInfo::default(), None)?;
    check("devices", instance.enumerate_physical_devices()?.len(), 1)?;
    // The driver's threads outlive this function.
    std::mem::forget(driver);
    Ok(())
}
