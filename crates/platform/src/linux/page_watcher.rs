//! Asks the kernel which pages have been written: asynchronous write protection and `PAGEMAP_SCAN`, from Linux 6.7.
//! No signal is involved, and the kernel's own writes, such as those of `read`, are seen too.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};

use super::memory::{HostBlock, SharedBlock};

const UFFD_USER_MODE_ONLY: i32 = 1;
const UFFD_API: u64 = 0xaa;
const UFFD_FEATURE_WP_UNPOPULATED: u64 = 1 << 13;
const UFFD_FEATURE_WP_ASYNC: u64 = 1 << 15;
const UFFDIO_API: libc::Ioctl = libc::_IOWR::<[u64; 3]>(0xaa, 0x3f);
const UFFDIO_REGISTER: libc::Ioctl = libc::_IOWR::<[u64; 4]>(0xaa, 0);
const UFFDIO_REGISTER_MODE_WP: u64 = 2;
const PAGEMAP_SCAN: libc::Ioctl = libc::_IOWR::<Scan>(b'f' as u32, 16);
const PM_SCAN_WP_MATCHING: u64 = 1;
const PM_SCAN_CHECK_WPASYNC: u64 = 2;
const PAGE_IS_WRITTEN: u64 = 2;

/// The kernel's `pm_scan_arg`.
#[derive(Default)]
#[repr(C)]
struct Scan {
    size: u64,
    flags: u64,
    start: u64,
    end: u64,
    walk_end: u64,
    vec: u64,
    vec_len: u64,
    max_pages: u64,
    category_inverted: u64,
    category_mask: u64,
    category_anyof_mask: u64,
    return_mask: u64,
}

/// Finds the pages that this process has written, in the blocks that it is told to watch.
pub struct PageWatcher {
    faults: OwnedFd,
    pagemap: File,
}

/// # Safety
/// `argument` is what the request reads and writes.
unsafe fn ioctl<T>(file: &impl AsRawFd, request: libc::Ioctl, argument: &mut T) -> io::Result<usize> {
    // SAFETY: The caller vouches for it.
    let result = unsafe { libc::ioctl(file.as_raw_fd(), request, std::ptr::from_mut(argument)) };
    usize::try_from(result).map_err(|_| io::Error::last_os_error())
}

impl PageWatcher {
    /// `None` on an older kernel, or in a sandbox that forbids it.
    pub fn open() -> Option<Self> {
        let mut handshake = [UFFD_API, UFFD_FEATURE_WP_ASYNC | UFFD_FEATURE_WP_UNPOPULATED, 0];
        // SAFETY: The call returns a new descriptor or fails, and the handshake takes these three numbers.
        let faults = unsafe {
            let descriptor = libc::syscall(libc::SYS_userfaultfd, libc::O_CLOEXEC | UFFD_USER_MODE_ONLY);
            let faults = (descriptor >= 0).then(|| OwnedFd::from_raw_fd(descriptor as i32))?;
            ioctl(&faults, UFFDIO_API, &mut handshake).ok().map(|_| faults)?
        };
        let watcher = Self {
            faults,
            pagemap: File::open("/proc/self/pagemap").ok()?,
        };
        let block = SharedBlock::new(1).ok()?.block;
        watcher.watch(&block, 0..block.size() as u64).ok().map(|()| watcher)
    }

    /// Starts to watch whole pages of a block, until it is dropped.
    pub fn watch(&self, block: &HostBlock, pages: Range<u64>) -> io::Result<()> {
        assert!(pages.end <= block.size() as u64);
        let start = block.as_ptr().wrapping_add(pages.start as usize);
        let size = pages.end - pages.start;
        let mut registration = [start as u64, size, UFFDIO_REGISTER_MODE_WP, 0];
        // SAFETY: The range is the block's own, and the protection changes nothing that a reader or a writer sees.
        unsafe {
            // A huge page would make one written byte look like two megabytes.
            libc::madvise(start.cast(), size as usize, libc::MADV_NOHUGEPAGE);
            ioctl(&self.faults, UFFDIO_REGISTER, &mut registration)?;
        }
        self.take_written(start, 0..size).map(drop)
    }

    /// The pages in `span`, counted from `base`, that have been written since they were last taken.
    pub fn take_written(&self, base: *mut u8, span: Range<u64>) -> io::Result<Vec<Range<u64>>> {
        // Each is a start, an end and categories.
        let mut regions = [[0u64; 3]; 128];
        let base = base as u64;
        let mut written = Vec::new();
        let mut scan = Scan {
            size: size_of::<Scan>() as u64,
            flags: PM_SCAN_WP_MATCHING | PM_SCAN_CHECK_WPASYNC,
            walk_end: base + span.start,
            end: base + span.end,
            vec_len: regions.len() as u64,
            category_mask: PAGE_IS_WRITTEN,
            return_mask: PAGE_IS_WRITTEN,
            ..Scan::default()
        };
        while scan.walk_end < scan.end {
            (scan.start, scan.vec) = (scan.walk_end, regions.as_mut_ptr() as u64);
            // SAFETY: The kernel writes at most `vec_len` regions.
            let count = unsafe { ioctl(&self.pagemap, PAGEMAP_SCAN, &mut scan)? };
            written.extend(regions[..count].iter().map(|[start, end, _]| start - base..end - base));
            if count < regions.len() {
                break;
            }
        }
        Ok(written)
    }
}
