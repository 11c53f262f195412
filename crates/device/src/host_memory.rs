//! Pages of this process for a driver to import.

use std::ffi::c_void;
use std::io;
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU64, Ordering};

use vulkanalia::vk;

/// Addresses that neither the kernel nor an allocator hands out unasked, so that they are free again at replay.
const FIXED_RANGE: Range<u64> = 0x2000_0000_0000..0x4000_0000_0000;
const FIXED_ALIGNMENT: u64 = 2 << 20;
const SHARED: i32 = libc::MAP_SHARED | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
const PRIVATE: i32 = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;

pub fn page_size() -> usize {
    // SAFETY: The call has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// Whole pages that start as zeros, take no memory until they are touched, and are unmapped on drop.
pub struct HostBlock {
    start: NonNull<u8>,
    size: usize,
}

// SAFETY: The block only hands out a raw pointer.
unsafe impl Send for HostBlock {}
// SAFETY: As above.
unsafe impl Sync for HostBlock {}

impl HostBlock {
    pub fn private(size: u64) -> io::Result<Self> {
        Self::map(0, size, PRIVATE)
    }

    /// A block that can have a [second view](Self::second_view).
    pub fn shared(size: u64) -> io::Result<Self> {
        Self::map(0, size, SHARED)
    }

    /// A shared block at an address that [`HostBlock::at`] can have in another process.
    pub fn at_repeatable_address(size: u64) -> io::Result<Self> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let (span, stride) =
            (FIXED_RANGE.end - FIXED_RANGE.start, size.saturating_add(FIXED_ALIGNMENT) & !(FIXED_ALIGNMENT - 1));
        // Addresses come round again only after 32 TiB of allocations, when some may still be taken.
        let attempts = (0..1024).map(|_| FIXED_RANGE.start + NEXT.fetch_add(stride, Ordering::Relaxed) % span);
        let mut blocks = attempts.map(|address| Self::map(address, size, SHARED | libc::MAP_FIXED_NOREPLACE));
        let is_taken =
            |block: &io::Result<Self>| block.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::AlreadyExists);
        blocks.find(|block| !is_taken(block)).unwrap_or_else(|| Err(io::ErrorKind::AlreadyExists.into()))
    }

    /// A private block at an address that memory had in another process. It fails if that is taken.
    pub fn at(address: u64, size: u64) -> io::Result<Self> {
        Self::map(address, size, PRIVATE | libc::MAP_FIXED_NOREPLACE)
    }

    fn map(address: u64, size: u64, flags: i32) -> io::Result<Self> {
        let size = (size as usize).checked_next_multiple_of(page_size()).ok_or(io::ErrorKind::OutOfMemory)?;
        // SAFETY: No flag here lets the kernel replace an existing mapping.
        let start =
            unsafe { libc::mmap(address as *mut c_void, size, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0) };
        Self::mapped(start, size)
    }

    fn mapped(start: *mut c_void, size: usize) -> io::Result<Self> {
        let start = NonNull::new(start.cast()).filter(|_| start != libc::MAP_FAILED);
        Ok(Self { start: start.ok_or_else(io::Error::last_os_error)?, size })
    }

    /// The pages of a shared block once more, at another address and with page tables of their own.
    pub fn second_view(&self) -> io::Result<Self> {
        // SAFETY: With an old size of zero, the kernel leaves the first mapping as it is.
        Self::mapped(unsafe { libc::mremap(self.as_ptr().cast(), 0, self.size, libc::MREMAP_MAYMOVE) }, self.size)
    }

    pub fn as_ptr(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// The struct that makes an allocation of [`HostBlock::size`] bytes use this block, which must outlive it.
    pub fn import_info(&self) -> vk::ImportMemoryHostPointerInfoEXT {
        vk::ImportMemoryHostPointerInfoEXT {
            handle_type: vk::ExternalMemoryHandleTypeFlags::HOST_ALLOCATION_EXT,
            host_pointer: self.as_ptr().cast(),
            ..Default::default()
        }
    }
}

impl Drop for HostBlock {
    fn drop(&mut self) {
        // SAFETY: The block owns this mapping.
        unsafe { libc::munmap(self.as_ptr().cast(), self.size) };
    }
}
