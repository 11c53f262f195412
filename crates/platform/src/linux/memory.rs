//! Pages of this process, for a driver to import or another process to share.

use std::ffi::c_void;
use std::io;
use std::ops::Range;
use std::os::fd::{AsRawFd, FromRawFd, IntoRawFd, OwnedFd, RawFd};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU64, Ordering};

use rustix::fs::{self, MemfdFlags, SealFlags};
use rustix::process::{Resource, getrlimit};
use vulkanalia_sys as vk;

/// Addresses that neither the kernel nor an allocator hands out unasked, so that they are free again at replay.
const FIXED_RANGE: Range<u64> = 0x2000_0000_0000..0x4000_0000_0000;
const FIXED_ALIGNMENT: u64 = 2 << 20;
const PRIVATE: i32 = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;

/// In bytes.
pub fn page_size() -> usize {
    // SAFETY: The call has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

fn whole_pages(size: u64) -> io::Result<u64> {
    let size = size.checked_next_multiple_of(page_size() as u64);
    Ok(size.ok_or(io::ErrorKind::OutOfMemory)?)
}

/// The system's handle to memory that can be shared with another process or another device.
pub struct MemoryHandle(pub(super) OwnedFd);

impl MemoryHandle {
    /// # Safety
    /// A driver has just exported this handle, and nothing else owns it.
    pub unsafe fn from_exported(handle: i32) -> Self {
        // SAFETY: The caller vouches for it.
        Self(unsafe { OwnedFd::from_raw_fd(handle) })
    }

    /// The value for a driver to import, which owns the handle from then on.
    pub fn into_imported(self) -> i32 {
        self.0.into_raw_fd()
    }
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
    /// Pages that no other mapping shows.
    pub fn private(size: u64) -> io::Result<Self> {
        Self::map(0, size, PRIVATE, -1)
    }

    /// A private block at an address that memory had in another process. It fails if that is taken.
    pub fn at(address: u64, size: u64) -> io::Result<Self> {
        Self::map(address, size, PRIVATE | libc::MAP_FIXED_NOREPLACE, -1)
    }

    /// A block, and the handle by which another process maps it with [`HostBlock::open_shared`].
    pub fn create_shared(size: u64) -> io::Result<(Self, MemoryHandle)> {
        let memory = fs::memfd_create("vkreel-journal", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?;
        fs::ftruncate(&memory, size)?;
        // Memory that the other process shrank would kill this one with SIGBUS.
        fs::fcntl_add_seals(&memory, SealFlags::SHRINK)?;
        let memory = MemoryHandle(memory);
        Ok((Self::open_shared(&memory, size)?, memory))
    }

    /// It fails unless the memory was made with this size.
    pub fn open_shared(memory: &MemoryHandle, size: u64) -> io::Result<Self> {
        if fs::fstat(&memory.0)?.st_size.cast_unsigned() != size {
            return Err(io::Error::other("the shared memory has the wrong size"));
        }
        Self::map(0, size, libc::MAP_SHARED, memory.0.as_raw_fd())
    }

    fn map(address: u64, size: u64, flags: i32, file: RawFd) -> io::Result<Self> {
        let size = whole_pages(size)? as usize;
        let access = libc::PROT_READ | libc::PROT_WRITE;
        // SAFETY: No flag here lets the kernel replace an existing mapping.
        let start = unsafe { libc::mmap(address as *mut c_void, size, access, flags, file, 0) };
        Self::mapped(start, size)
    }

    fn mapped(start: *mut c_void, size: usize) -> io::Result<Self> {
        let start = NonNull::new(start.cast()).filter(|_| start != libc::MAP_FAILED);
        Ok(Self {
            start: start.ok_or_else(io::Error::last_os_error)?,
            size,
        })
    }

    /// The start of the first page, valid until the block is dropped.
    #[inline]
    pub fn as_ptr(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    /// In bytes, rounded up to whole pages.
    #[inline]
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

/// A block that can have a second view, parts of which can later be cut loose from it.
pub struct SharedBlock {
    pub block: HostBlock,
    /// The same pages, copied on write. It is never touched, and spares keeping a descriptor for each block.
    copy_on_write: HostBlock,
}

impl SharedBlock {
    /// At least `size` bytes of zeros, at any address.
    pub fn new(size: u64) -> io::Result<Self> {
        Self::map(size, |file| HostBlock::map(0, size, libc::MAP_SHARED, file))
    }

    /// One at an address that [`HostBlock::at`] can have in another process.
    pub fn at_repeatable_address(size: u64) -> io::Result<Self> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let span = FIXED_RANGE.end - FIXED_RANGE.start;
        let stride = size.saturating_add(FIXED_ALIGNMENT) & !(FIXED_ALIGNMENT - 1);
        // Addresses come round again only after 32 TiB of allocations, when some may still be taken.
        let attempts = (0..1024).map(|_| FIXED_RANGE.start + NEXT.fetch_add(stride, Ordering::Relaxed) % span);
        let is_taken = |block: &io::Result<_>| {
            block
                .as_ref()
                .is_err_and(|error| error.kind() == io::ErrorKind::AlreadyExists)
        };
        Self::map(size, |file| {
            let flags = libc::MAP_SHARED | libc::MAP_FIXED_NOREPLACE;
            let mut blocks = attempts.map(|address| HostBlock::map(address, size, flags, file));
            blocks
                .find(|block| !is_taken(block))
                .unwrap_or_else(|| Err(io::ErrorKind::AlreadyExists.into()))
        })
    }

    fn map(size: u64, map_shared: impl FnOnce(RawFd) -> io::Result<HostBlock>) -> io::Result<Self> {
        let size = whole_pages(size)?;
        // Passing this limit would raise a signal in the program.
        if getrlimit(Resource::Fsize).current.is_some_and(|limit| size > limit) {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let file = fs::memfd_create("vkreel", MemfdFlags::CLOEXEC)?;
        fs::ftruncate(&file, size)?;
        let copy_on_write = HostBlock::map(0, size, libc::MAP_PRIVATE | libc::MAP_NORESERVE, file.as_raw_fd())?;
        Ok(Self {
            block: map_shared(file.as_raw_fd())?,
            copy_on_write,
        })
    }

    /// The pages once more, at another address and with page tables of their own.
    pub fn second_view(&self) -> io::Result<HostBlock> {
        let start = self.block.as_ptr().cast();
        let size = self.block.size;
        // SAFETY: With an old size of zero, the kernel leaves the first mapping as it is.
        HostBlock::mapped(unsafe { libc::mremap(start, 0, size, libc::MREMAP_MAYMOVE) }, size)
    }

    /// Makes these pages of a second view a copy of their own. Threads that use them meanwhile notice nothing.
    ///
    /// # Safety
    /// `view` is a second view of this block, and `pages` are whole pages within it.
    pub unsafe fn cut_loose(&self, view: &HostBlock, pages: Range<usize>) -> io::Result<()> {
        let flags = libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED | libc::MREMAP_DONTUNMAP;
        // SAFETY: The new mapping shows the bytes that the old one did, and replaces it in one step.
        let has_failed = unsafe {
            let from = self.copy_on_write.as_ptr().add(pages.start);
            let to = view.as_ptr().add(pages.start);
            libc::mremap(from.cast(), pages.len(), pages.len(), flags, to) == libc::MAP_FAILED
                || libc::madvise(to.cast(), pages.len(), libc::MADV_POPULATE_WRITE) != 0
        };
        (!has_failed).then_some(()).ok_or_else(io::Error::last_os_error)
    }
}
