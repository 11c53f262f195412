//! The buffers and the kernels with which a build or a trace is prepared. Every command uses the same buffers, which is
//! safe with barriers around it, as a device that has structures has one queue.

use std::cell::{OnceCell, RefCell};

use vkreel_device::{Gpu, Kernel, OwnedBuffer};
use vulkanalia::vk;

use crate::Result;

/// No driver needs more for scratch memory, instances or a binding table.
pub(super) const ALIGNMENT: u64 = 256;
/// The most groups in a row that every device allows. The kernels loop over the rest.
const MAX_GROUPS: u64 = 65_535;
const GROUP_SIZE: u64 = 64;

#[derive(Clone, Copy)]
pub(super) enum KernelKind {
    Instances,
    BindingTables,
}

/// The start of a buffer's aligned bytes.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub buffer: vk::Buffer,
    pub offset: u64,
    pub address: u64,
}

#[derive(Default)]
pub(crate) struct Workspace {
    /// Those that have become too small stay, for the commands that have been recorded with them.
    buffers: RefCell<Vec<(vk::BufferUsageFlags, OwnedBuffer, u64)>>,
    kernels: [OnceCell<Kernel>; 2],
}

impl Workspace {
    /// At least `size` bytes. `make` gives a new buffer of a size, and its address.
    pub(super) fn area(
        &self,
        usage: vk::BufferUsageFlags,
        size: u64,
        make: impl FnOnce(u64) -> Result<(OwnedBuffer, u64)>,
    ) -> Result<Area> {
        let mut buffers = self.buffers.borrow_mut();
        let needed = size.saturating_add(ALIGNMENT);
        let last = buffers.iter().rposition(|it| it.0 == usage);
        let present = last.map_or(0, |last| buffers[last].1.size());
        let (_, buffer, start) = match last.filter(|_| present >= needed) {
            Some(last) => &buffers[last],
            None => {
                let (buffer, start) = make(needed.max(2 * present))?;
                &*buffers.push_mut((usage, buffer, start))
            }
        };
        let address = start.next_multiple_of(ALIGNMENT);
        Ok(Area {
            buffer: buffer.handle(),
            offset: address - start,
            address,
        })
    }

    /// Records `rows` rows of at least `count` invocations.
    ///
    /// # Safety
    /// As for [`Kernel::dispatch`].
    pub(super) unsafe fn dispatch(
        &self,
        gpu: &Gpu,
        commands: vk::CommandBuffer,
        kind: KernelKind,
        constants: &[u8],
        (count, rows): (u64, u32),
    ) -> Result<()> {
        let code: &[u8] = match kind {
            KernelKind::Instances => include_bytes!("../../spirv/addresses/instances.comp.spv"),
            KernelKind::BindingTables => include_bytes!("../../spirv/addresses/binding_tables.comp.spv"),
        };
        let place = &self.kernels[kind as usize];
        let kernel = match place.get() {
            Some(kernel) => kernel,
            None => {
                let kernel = Kernel::new(gpu, code, constants.len() as u32)?;
                place.get_or_init(|| kernel)
            }
        };
        let groups = count.div_ceil(GROUP_SIZE).clamp(1, MAX_GROUPS) as u32;
        // SAFETY: The caller vouches for it.
        unsafe { kernel.dispatch(commands, constants, [groups, rows]) };
        Ok(())
    }
}
