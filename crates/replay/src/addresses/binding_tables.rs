//! Traces with copies of the binding tables, which have this driver's group handles, strides and alignment.

use std::mem::offset_of;

use vkreel_codec::Call;
use vkreel_device::{GroupHandle, full_barrier};
use vkreel_schema::args;
use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::{BufferUsageFlags as Usage, StridedDeviceAddressRegionKHR as Region};

use super::translation::Addresses;
use super::workspace::{ALIGNMENT, KernelKind};
use crate::device::Device;
use crate::rays::{ComputeState, tables_of};
use crate::{ReplayError, Result, required};

/// In the work area: the command for the copies, the program's, and the pairs of handles. The tables follow.
const SOURCE: u64 = ALIGNMENT;
const PAIRS: u64 = 2 * ALIGNMENT;
/// The most that one `vkCmdUpdateBuffer` takes.
const UPDATE_BYTES: usize = 1 << 16;
/// For each table of a trace whose sizes only the GPU knows.
const MAX_INDIRECT_TABLE_BYTES: u64 = 16 << 20;
const MAX_TABLE_BYTES: u64 = 512 << 20;
const HANDLE_BYTES: u64 = size_of::<GroupHandle>() as u64;

/// The bytes of a record's copy, and the number of records. The kernel works out the same.
fn records(region: &Region, alignment: u64) -> (u64, u64) {
    let record = if region.stride == 0 { region.size } else { region.stride }.max(HANDLE_BYTES);
    (record.next_multiple_of(alignment), region.size.div_ceil(record))
}

impl Device {
    /// The regions as far as they are in buffers.
    fn checked_tables(&self, addresses: &Addresses, given: [Region; 4]) -> Result<[Region; 4]> {
        let mut tables = given.map(|it| {
            if it.device_address == 0 || it.size == 0 {
                Region::default()
            } else {
                it
            }
        });
        for (index, table) in tables.iter_mut().enumerate().filter(|(_, it)| it.size > 0) {
            addresses.space.real(table.device_address)?;
            let (_, room) = required(addresses.space.find(table.device_address))?;
            table.size = table.size.min(room);
            let most = addresses.features.max_group_stride;
            if index == 0 {
                table.stride = table.size;
            } else if table.stride > most {
                return Err(self.lacks(format_args!("shader records of more than {most} bytes")));
            }
        }
        Ok(tables)
    }

    /// # Safety
    /// As for [`Device::record_translated`].
    pub(super) unsafe fn record_trace(
        &self,
        addresses: &Addresses,
        commands: vk::CommandBuffer,
        state: &ComputeState,
        call: Call,
    ) -> Result<()> {
        let alignment = addresses.features.group_alignment;
        let tables = tables_of(call)
            .map(|it| self.checked_tables(addresses, it))
            .transpose()?;
        let layouts = tables.map(|tables| tables.map(|table| records(&table, alignment)));
        let capacity = match layouts {
            Some(layouts) => layouts
                .iter()
                .map(|(size, count)| size.saturating_mul(*count))
                .max()
                .unwrap_or(0),
            // A stride is at least a handle and grows by less than one, so no table doubles.
            None => addresses
                .largest_binding_table
                .saturating_mul(2)
                .min(MAX_INDIRECT_TABLE_BYTES),
        };
        if capacity > MAX_TABLE_BYTES {
            let limit = MAX_TABLE_BYTES >> 20;
            return Err(ReplayError::Unsupported(format!(
                "a binding table has more than {limit} MiB"
            )));
        }
        let capacity = capacity.max(1).next_multiple_of(ALIGNMENT);
        let pairs = match &state.swap_of_variant {
            Some(swap) => swap.pairs().to_vec(),
            None => self.binding_tables.pairs_for(state.ray_pipeline),
        };
        let pair_bytes = pairs.as_flattened().as_flattened();
        let first_table = PAIRS + (pair_bytes.len() as u64).next_multiple_of(ALIGNMENT);
        let usage = Usage::SHADER_BINDING_TABLE_KHR | Usage::INDIRECT_BUFFER;
        let area = self.work_area(addresses, usage, first_table + 4 * capacity)?;
        let source = match call.try_args::<args::CmdTraceRaysIndirect2KHR>() {
            Some(args) => addresses.space.real(args.indirect_device_address)?,
            None => area.address + SOURCE,
        };
        let places = [source, area.address, area.address + PAIRS, area.address + first_table];
        let constants = addresses.constants(&places, &[pairs.len() as u32, capacity as u32, alignment as u32]);
        // SAFETY: The area has room for all that is written to it, and the caller vouches for the trace.
        unsafe {
            let update = |offset: u64, bytes: &[u8]| {
                for (offset, part) in (area.offset + offset..)
                    .step_by(UPDATE_BYTES)
                    .zip(bytes.chunks(UPDATE_BYTES))
                {
                    self.gpu.cmd_update_buffer(commands, area.buffer, offset, part);
                }
            };
            full_barrier(&self.gpu, commands, &[]);
            update(PAIRS, pair_bytes);
            update(
                SOURCE,
                bytemuck::cast_slice(&indirect_command(tables.unwrap_or_default())),
            );
            full_barrier(&self.gpu, commands, &[]);
            self.between_settings(commands, state, || {
                let size = (capacity / HANDLE_BYTES, 4);
                (addresses.workspace).dispatch(&self.gpu, commands, KernelKind::BindingTables, &constants, size)
            })?;
            let Some((tables, layouts)) = tables.zip(layouts) else {
                return self.call(args::CmdTraceRaysIndirect2KHR {
                    command_buffer: commands,
                    indirect_device_address: area.address,
                });
            };
            let copies = [0, 1, 2, 3].map(|index| match layouts[index] {
                (_, 0) => Region::default(),
                (record, count) => Region {
                    device_address: area.address + first_table + index as u64 * capacity,
                    stride: if tables[index].stride == 0 { 0 } else { record },
                    size: record * count,
                },
            });
            self.invoke_trace(addresses, call, &copies)
        }
    }

    unsafe fn invoke_trace(&self, addresses: &Addresses, call: Call, tables: &[Region; 4]) -> Result<()> {
        if tables[0].size == 0 {
            return Err(ReplayError::Invalid("a trace has no ray generation record".to_owned()));
        }
        macro_rules! with_tables {
            ($command:ident, $given:expr) => {
                args::$command {
                    raygen_shader_binding_table: &tables[0],
                    miss_shader_binding_table: &tables[1],
                    hit_shader_binding_table: &tables[2],
                    callable_shader_binding_table: &tables[3],
                    ..$given
                }
            };
        }
        // SAFETY: The caller vouches for the trace, and the tables stand for its own.
        unsafe {
            if let Some(given) = call.try_args::<args::CmdTraceRaysKHR>() {
                return self.call(with_tables!(CmdTraceRaysKHR, *given));
            }
            let mut given = *required(call.try_args::<args::CmdTraceRaysIndirectKHR>())?;
            given.indirect_device_address = addresses.space.real(given.indirect_device_address)?;
            self.call(with_tables!(CmdTraceRaysIndirectKHR, given))
        }
    }
}

/// The start of a `VkTraceRaysIndirectCommand2KHR`.
fn indirect_command(
    [generation, miss, hit, callable]: [Region; 4],
) -> [u64; offset_of!(vk::TraceRaysIndirectCommand2KHR, width) / 8] {
    let others = [miss, hit, callable].map(|it| [it.device_address, it.size, it.stride]);
    let words = [&[generation.device_address, generation.size], others.as_flattened()].concat();
    std::array::from_fn(|index| words[index])
}
