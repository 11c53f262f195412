//! Lets a variant of a ray tracing pipeline run with the program's binding tables.

use rustc_hash::FxHashMap;
use vkreel_codec::ListItem;
use vkreel_codec::ids::{DeviceId, PipelineId};
use vkreel_device::{GroupHandle, HandleSwap};
use vkreel_schema::args;
use vulkanalia::prelude::v1_0::*;

use crate::device::Device;
use crate::{OpenCommandBuffer, Replayer, Result, succeeded};

impl Device {
    /// # Safety
    /// The pipeline is one for ray tracing, and has this many groups.
    unsafe fn group_handles(&self, pipeline: vk::Pipeline, group_count: usize) -> Result<Vec<GroupHandle>> {
        let mut handles = vec![GroupHandle::default(); group_count];
        // SAFETY: The caller vouches for the count, and the handles have room for it.
        succeeded(unsafe {
            self.call(args::GetRayTracingShaderGroupHandlesKHR {
                device: self.gpu.handle(),
                pipeline,
                first_group: 0,
                group_count: group_count as u32,
                data_size: size_of_val(&handles[..]),
                data: handles.as_mut_ptr().cast(),
            })?
        })?;
        Ok(handles)
    }
}

impl Replayer {
    /// What turns the handles that the program got for a pipeline's groups into those of the same groups of a variant.
    ///
    /// # Safety
    /// Both are ray tracing pipelines with this many groups, those of their libraries included.
    pub unsafe fn swap_for_variant(
        &self,
        pipeline: PipelineId,
        variant: vk::Pipeline,
        group_count: usize,
    ) -> Result<HandleSwap> {
        let device = self.device_of(pipeline)?;
        // SAFETY: The caller vouches for both.
        let [own, new] =
            [device.handles.get(pipeline)?, variant].map(|it| unsafe { device.group_handles(it, group_count) });
        let of_variant: FxHashMap<_, _> = own?.into_iter().zip(new?).collect();
        let mut swap = HandleSwap::new(&device.gpu, |buffer| device.buffer_address(buffer).unwrap_or(0))?;
        for [recorded, real] in device.binding_tables.pairs_for(device.handles.get(pipeline)?) {
            if let Some(new) = of_variant.get(&real) {
                swap.add([recorded, *new])?;
            }
        }
        Ok(swap)
    }

    /// Records one of the program's traces for the variant that is bound. It borrows `swap`, which the caller
    /// keeps until the trace has run.
    pub fn record_trace_of_variant(
        &self,
        device: DeviceId,
        open: &mut OpenCommandBuffer,
        item: &ListItem,
        swap: &mut Option<HandleSwap>,
    ) -> Result<()> {
        open.compute_state.swap_of_variant = swap.take();
        let recorded = self.record(device, open, item);
        *swap = open.compute_state.swap_of_variant.take();
        recorded
    }
}
