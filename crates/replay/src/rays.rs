//! Shader binding tables. They hold the group handles that the program got, and this driver may give others.
//!
//! Where it does, each trace stands between two dispatches: one puts this driver's handles into the tables, and the
//! other puts the program's back. So it does not matter how a table got its contents, and it reads as it did.

use vkreel_codec::{Arena, Call, decode_call, id};
use vkreel_commands::{Class, class, newest_form};
use vkreel_device::{GroupHandle, HandleSwap, full_barrier};
use vkreel_schema::{Command, EntryPoint, args};
use vulkanalia::prelude::v1_0::*;

use crate::device::Device;
use crate::handles::Decoded;
use crate::{ReplayError, Result};

/// What the swaps in one command buffer need.
#[derive(Default)]
pub(crate) struct ComputeState {
    /// The commands whose effect a swap undoes, oldest first and with this device's handles.
    settings: Vec<(Setting, EntryPoint, Vec<u8>)>,
    /// It takes the place of the device's while a session traces with a variant of the program's pipeline.
    pub swap_of_variant: Option<HandleSwap>,
    pub ray_pipeline: vk::Pipeline,
}

/// A later command with the same setting replaces an earlier one.
#[derive(PartialEq, Eq)]
enum Setting {
    Shader,
    /// It would apply to a dispatch of vkreel's, though not to the command that this prepares.
    Condition,
    Constants(vk::ShaderStageFlags, u32, u32),
    /// Push constants leave heaps unbound, and pushed data undefined.
    Heap(Command),
    Data(u32, usize),
}

impl Setting {
    fn of(call: Call) -> Option<Self> {
        let arena = Arena::new();
        let call = newest_form(call, &arena);
        match call.command() {
            Command::CmdBindPipeline => {
                let bind_point = call.args::<args::CmdBindPipeline>().pipeline_bind_point;
                (bind_point == vk::PipelineBindPoint::COMPUTE).then_some(Self::Shader)
            }
            Command::CmdBindShadersEXT => {
                let stages = call.args::<args::CmdBindShadersEXT>().list(|args| &args.stages);
                stages.contains(&vk::ShaderStageFlags::COMPUTE).then_some(Self::Shader)
            }
            Command::CmdBeginConditionalRenderingEXT | Command::CmdEndConditionalRenderingEXT => Some(Self::Condition),
            command @ (Command::CmdBindResourceHeapEXT | Command::CmdBindSamplerHeapEXT) => Some(Self::Heap(command)),
            Command::CmdPushDataEXT => {
                let info = call.args::<args::CmdPushDataEXT>().get(|args| &args.push_data_info)?;
                Some(Self::Data(info.offset, info.data.size))
            }
            Command::CmdPushConstants2 => {
                let info = call
                    .args::<args::CmdPushConstants2>()
                    .get(|args| &args.push_constants_info)?;
                Some(Self::Constants(info.stage_flags, info.offset, info.size))
            }
            _ => None,
        }
    }
}

impl ComputeState {
    fn follow(&mut self, call: Call) {
        if let Some(bind) = call.try_args::<args::CmdBindPipeline>()
            && bind.pipeline_bind_point == vk::PipelineBindPoint::RAY_TRACING_KHR
        {
            self.ray_pipeline = bind.pipeline;
        }
        let Some(setting) = Setting::of(call) else { return };
        self.settings.retain(|earlier| earlier.0 != setting);
        if call.command() != Command::CmdEndConditionalRenderingEXT {
            let mut bytes = Vec::new();
            call.encode(&mut bytes);
            self.settings.push((setting, call.entry(), bytes));
        }
    }
}

pub(crate) fn tables_of(call: Call) -> Option<[vk::StridedDeviceAddressRegionKHR; 4]> {
    macro_rules! tables {
        ($command:ident) => {
            call.try_args::<args::$command>().map(|args| {
                [
                    args.get(|args| &args.raygen_shader_binding_table),
                    args.get(|args| &args.miss_shader_binding_table),
                    args.get(|args| &args.hit_shader_binding_table),
                    args.get(|args| &args.callable_shader_binding_table),
                ]
                .map(|table| table.map(|table| *table).unwrap_or_default())
            })
        };
    }
    tables!(CmdTraceRaysKHR).or_else(|| tables!(CmdTraceRaysIndirectKHR))
}

impl Device {
    /// Whether a later trace may stand between swaps, as any may in a session.
    #[inline]
    pub fn may_swap_handles(&self) -> bool {
        self.binding_tables.are_swapped()
            || self.has_own_structures()
            || (self.is_for_session && !self.binding_tables.handles.is_empty())
    }

    /// `decoded` asks for a pipeline's group handles.
    pub fn learn_group_handles(&mut self, decoded: &Decoded) -> Result<()> {
        let args = decoded.call.args::<args::GetRayTracingShaderGroupHandlesKHR>();
        let order = self.handles.entry(id(args.pipeline)).map_or(0, |entry| entry.order);
        let recorded = args.bytes(|args| &args.data).to_vec();
        if recorded.len() / size_of::<GroupHandle>() < args.group_count as usize {
            return Err(ReplayError::Invalid(
                "the shader group handles are cut short".to_owned(),
            ));
        }
        self.pass_on(decoded)?;
        let pairs = recorded
            .as_chunks()
            .0
            .iter()
            .zip(args.bytes(|args| &args.data).as_chunks().0);
        for (recorded, real) in pairs.take(args.group_count as usize) {
            let of_pipeline = self.binding_tables.by_pipeline.entry(args.pipeline).or_default();
            let is_new = of_pipeline.insert(*recorded, *real).is_none();
            if let Some(addresses) = &mut self.addresses {
                self.binding_tables.handles.insert(*recorded, *real);
                if is_new {
                    addresses.outdate_recordings();
                }
                continue;
            }
            if recorded != real && order < self.binding_tables.traced_before.get() {
                self.notes
                    .limit("The program asked for shader group handles after it had recorded a trace with them.");
            }
            if recorded != real && !self.binding_tables.are_swapped() {
                self.notes
                    .adapt("Shader group handles are translated, around each trace.");
                self.binding_tables.swap = Some(self.make_swap()?);
            }
            let tables = &mut self.binding_tables;
            if let (true, Some(swap)) = (tables.handles.insert(*recorded, *real) != Some(*real), &mut tables.swap) {
                swap.add([*recorded, *real])?;
            }
        }
        Ok(())
    }

    fn make_swap(&self) -> Result<HandleSwap> {
        let mut swap = HandleSwap::new(&self.gpu, |buffer| self.buffer_address(buffer).unwrap_or(0))?;
        for (recorded, real) in &self.binding_tables.handles {
            swap.add([*recorded, *real])?;
        }
        Ok(swap)
    }

    /// Records a command, with the swaps that it needs.
    ///
    /// # Safety
    /// The call has this device's handles, and is valid in `commands`.
    pub unsafe fn record_with_tables(
        &self,
        commands: vk::CommandBuffer,
        state: &mut ComputeState,
        call: Call,
    ) -> Result<()> {
        let is_trace = class(call.command()) == Class::TraceRays;
        // SAFETY: The caller vouches for the call, and a trace is outside any render pass.
        unsafe {
            match state.swap_of_variant.as_ref().or(self.binding_tables.swap.as_ref()) {
                Some(swap) if is_trace => {
                    self.swap_handles(swap, commands, state, call, 0)?;
                    self.invoke(call)?;
                    return self.swap_handles(swap, commands, state, call, 1);
                }
                None if is_trace => self.binding_tables.traced_before.set(self.handles.made()),
                _ if self.may_swap_handles() => state.follow(call),
                _ => {}
            }
            self.invoke(call).map(drop)
        }
    }

    unsafe fn swap_handles(
        &self,
        swap: &HandleSwap,
        commands: vk::CommandBuffer,
        state: &ComputeState,
        trace: Call,
        side: u32,
    ) -> Result<()> {
        // SAFETY: The tables are the trace's.
        unsafe {
            full_barrier(&self.gpu, commands, &[]);
            self.between_settings(commands, state, || {
                match trace.try_args::<args::CmdTraceRaysIndirect2KHR>() {
                    Some(args) => swap.record_indirect(commands, args.indirect_device_address, side),
                    None => swap.record(commands, &tables_of(trace).unwrap_or_default(), side),
                }
                Ok(())
            })
        }
    }

    /// Records dispatches of vkreel's own and a barrier, and leaves the program's state as it was.
    ///
    /// # Safety
    /// `commands` is outside any render pass, and has this state.
    pub unsafe fn between_settings(
        &self,
        commands: vk::CommandBuffer,
        state: &ComputeState,
        dispatch: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let arena = Arena::new();
        // SAFETY: Each repeated command was valid in this command buffer.
        unsafe {
            if state.settings.iter().any(|it| it.0 == Setting::Condition) {
                self.call(args::CmdEndConditionalRenderingEXT {
                    command_buffer: commands,
                })?;
            }
            dispatch()?;
            full_barrier(&self.gpu, commands, &[]);
            for (_, entry, bytes) in &state.settings {
                let call = decode_call(*entry, bytes, &arena)?;
                call.as_ptr().cast::<vk::CommandBuffer>().write(commands);
                self.invoke(call)?;
            }
        }
        Ok(())
    }
}
