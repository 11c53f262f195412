//! A load of many draws from mapped memory, with the faults and habits that real programs have.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::os::fd::FromRawFd;
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};

use super::support::*;

const PAGE: usize = 4096;
const FAULTS: [&str; 8] = [
    "none",
    "abort",
    "segv",
    "kill",
    "read",
    "handler-early",
    "handler-late",
    "blocked-segv",
];

/// The one page on which the program's own handler expects faults.
static GUARD_PAGE: AtomicPtr<c_void> = AtomicPtr::new(ptr::null_mut());

unsafe fn inaccessible_page() -> *mut c_void {
    libc::mmap(
        ptr::null_mut(),
        PAGE,
        libc::PROT_NONE,
        libc::MAP_PRIVATE | libc::MAP_ANONYMOUS,
        -1,
        0,
    )
}

/// As a managed runtime does, repairs faults on its own page and treats any other as fatal.
unsafe extern "C" fn on_segv(_: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    let page = GUARD_PAGE.load(Ordering::Relaxed);
    if (*info).si_addr() != page || libc::mprotect(page, PAGE, libc::PROT_READ | libc::PROT_WRITE) != 0 {
        libc::_exit(70);
    }
}

unsafe fn install_handler() {
    GUARD_PAGE.store(inaccessible_page(), Ordering::Relaxed);
    let mut action: libc::sigaction = std::mem::zeroed();
    (action.sa_sigaction, action.sa_flags) = (on_segv as *const () as usize, libc::SA_SIGINFO);
    libc::sigaction(libc::SIGSEGV, &action, ptr::null_mut());
}

unsafe fn touch_guard_page() {
    let page = GUARD_PAGE.load(Ordering::Relaxed);
    if !page.is_null() {
        libc::mprotect(page, PAGE, libc::PROT_NONE);
        page.cast::<u8>().write_volatile(1);
    }
}

unsafe fn block_segv() {
    let mut signals = std::mem::zeroed();
    libc::sigaddset(&mut signals, libc::SIGSEGV);
    libc::pthread_sigmask(libc::SIG_BLOCK, &signals, ptr::null_mut());
}

unsafe fn crash_if_asked(fault: &str) {
    // The crash is on purpose, so it should leave no core file.
    libc::setrlimit(
        libc::RLIMIT_CORE,
        &libc::rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        },
    );
    match fault {
        "abort" => libc::abort(),
        "segv" => inaccessible_page().cast::<u8>().write_volatile(1),
        "kill" => drop(libc::raise(libc::SIGKILL)),
        _ => {}
    }
}

/// Has the kernel write the bytes, as when an asset is streamed from a file.
unsafe fn copy_with_read(buffer: &Buffer, bytes: &[u8]) -> Result<()> {
    let mut file = File::from_raw_fd(libc::memfd_create(c"asset".as_ptr(), 0));
    file.write_all(bytes)?;
    file.rewind()?;
    file.read_exact(std::slice::from_raw_parts_mut(buffer.mapped, bytes.len()))
        .context("cannot read into the mapping")
}

/// Each frame writes `--draws` small squares to mapped memory and draws them one by one. `--out` saves the last frame
/// as a PPM file. `--fault` is one of [`FAULTS`]; a crash comes in `--fault-frame`, after the first of its two submits.
pub unsafe fn load(args: &Args) -> Result<()> {
    let (fault, fault_frame) = (args.text("fault").unwrap_or("none"), args.value("fault-frame", 2)?);
    ensure!(FAULTS.contains(&fault), "--fault is one of {FAULTS:?}");
    if fault == "handler-early" {
        install_handler();
    }
    let gpu = Gpu::new()?;
    let canvas = Canvas::new(&gpu)?;
    let pipeline = gpu.graphics("instanced", &instanced_spec())?;
    let draws: u32 = args.value("draws", 256)?;
    let size = u64::from(draws) * size_of::<Rectangle>() as u64;
    let instances = gpu.buffer(
        "squares",
        size,
        BufferUsage::VERTEX_BUFFER,
        args.value("memory", Memory::Host)?,
    )?;
    match fault {
        "handler-late" => install_handler(),
        "blocked-segv" => block_segv(),
        _ => {}
    }

    // The squares tile the canvas, and start again when it is full.
    let side = 4;
    let per_row = SIDE / 4;
    let cells = (SIDE / 4).pow(2);
    for frame in args.frames()? {
        let square = |index: u32| {
            let [red, green, blue, _] = pattern(frame, index).to_le_bytes();
            Rectangle::new(
                [index % per_row * side, index % cells / per_row * side, side, side],
                [red, green, blue, 255],
            )
        };
        let squares: Vec<_> = (0..draws).map(square).collect();
        match fault {
            "read" => copy_with_read(&instances, bytemuck::cast_slice(&squares))?,
            _ => gpu.write(&instances, 0, &squares)?,
        }
        let drawing = gpu.record(|commands| {
            commands.render(&canvas.pass(), || {
                commands.bind(&pipeline, &[]);
                commands.bind_vertices(0, &instances);
                (0..draws).for_each(|index| gpu.cmd_draw(commands.handle, 6, 1, 0, index));
            });
        })?;
        gpu.submit(&[drawing], vk::Fence::null())?;
        touch_guard_page();
        if frame == fault_frame {
            crash_if_asked(fault);
        }
        gpu.run(|commands| canvas.finish(commands))?;
        gpu.free_command_buffers(gpu.pool, &[drawing]);
        check_all("canvas", &gpu.read(&canvas.readback)?, |pixel| {
            let cell = pixel / SIDE / side * per_row + pixel % SIDE / side;
            let last_in_cell = (cell..draws).step_by(cells as usize).next_back();
            painted(last_in_cell.map(square).as_slice(), pixel)
        })?;
    }
    args.text("out")
        .map_or(Ok(()), |path| save_ppm(path, [SIDE; 2], &gpu.read(&canvas.readback)?))
}
