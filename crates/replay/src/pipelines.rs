//! Builds exactly those pipelines that the program got, whatever this driver has in its caches.

use vkreel_codec::{Call, Ref, array_mut, chain};
use vkreel_schema::{Command, args};
use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::{PipelineCreateFlags as Flags, PipelineCreateFlags2 as Flags2};

use crate::Result;
use crate::device::Device;
use crate::handles::Decoded;

/// They let a build fail, or tie it to another of the same call.
const DROPPED: Flags = Flags::FAIL_ON_PIPELINE_COMPILE_REQUIRED
    .union(Flags::EARLY_RETURN_ON_FAILURE)
    .union(Flags::DERIVATIVE);

/// Runs `$body` with `$args` pointing to the arguments of any of the commands that build pipelines.
macro_rules! for_any_kind {
    ($call:expr, $args:ident => $body:expr) => {
        match $call.command() {
            Command::CreateGraphicsPipelines => {
                let $args = $call.args_mut::<args::CreateGraphicsPipelines>();
                $body
            }
            Command::CreateComputePipelines => {
                let $args = $call.args_mut::<args::CreateComputePipelines>();
                $body
            }
            Command::CreateRayTracingPipelinesKHR => {
                let $args = $call.args_mut::<args::CreateRayTracingPipelinesKHR>();
                $body
            }
            _ => Default::default(),
        }
    };
}

/// Narrows a call that builds pipelines or shader objects to the one at `index`. Any other call stays as it is.
pub(crate) fn keep_only(call: Call, arena: &vkreel_codec::Arena, index: usize) {
    // SAFETY: The arguments are decoded, and their arrays are replaced by others in the arena.
    unsafe {
        if call.command() == Command::CreateShadersEXT {
            let args = call.args_mut::<args::CreateShadersEXT>();
            if let Some(info) = array_mut(&mut args.create_infos).get(index).copied() {
                (args.create_infos, args.create_info_count) = (arena.value(info), 1);
                args.shaders = arena.value(vk::ShaderEXT::null());
            }
        }
        for_any_kind!(call, args => {
            if let Some(info) = array_mut(&mut args.create_infos).get(index).copied() {
                (args.create_infos, args.create_info_count) = (arena.value(info), 1);
                args.pipelines = arena.value(vk::Pipeline::null());
            }
        })
    }
}

/// The object that a call narrowed by [`keep_only`] has built.
pub(crate) fn first_built(call: Call) -> Option<u64> {
    if let Some(args) = call.try_args::<args::CreateShadersEXT>() {
        return args.list(|args| &args.shaders).first().map(|shader| shader.as_raw());
    }
    // SAFETY: The arguments are decoded.
    unsafe { for_any_kind!(call, args => args.pipelines.as_ref().map(|pipeline| pipeline.as_raw())) }
}

impl Device {
    /// The call's handles have been resolved.
    pub fn prepare_pipelines(&mut self, decoded: &Decoded) -> Result<()> {
        // SAFETY: The infos are decoded, and lose only what is a hint.
        unsafe {
            for_any_kind!(decoded.call, args => for info in array_mut(&mut args.create_infos) {
                info.flags -= DROPPED;
                (info.base_pipeline_handle, info.base_pipeline_index) = (vk::Pipeline::null(), -1);
                if let Some(wide) = chain::find_mut::<vk::PipelineCreateFlags2CreateInfo>(info.next) {
                    wide.flags -= Flags2::from_bits_truncate(DROPPED.bits().into());
                }
                chain::remove(&mut info.next, |s_type| {
                    s_type == vk::StructureType::PIPELINE_CREATION_FEEDBACK_CREATE_INFO
                });
            });
            // A capture drops these where they are dynamic, but older validation layers and drivers still read them.
            crate::portable::visit_structs(decoded.call, |state: &mut vk::PipelineColorBlendStateCreateInfo| {
                if state.attachments.is_null() {
                    state.attachment_count = state.attachment_count.min(self.properties.limits.max_color_attachments);
                    let unused =
                        vec![vk::PipelineColorBlendAttachmentState::default(); state.attachment_count as usize];
                    state.attachments = decoded.arena.slice(&unused).as_ptr();
                }
            });
            self.check_pipeline_state(decoded.call);
            let mut outcome = Ok(());
            crate::portable::visit_structs(decoded.call, |module: &mut vk::ShaderModuleCreateInfo| {
                if outcome.is_ok() {
                    outcome = self.check_shader(Ref::new(module));
                }
            });
            outcome
        }
    }

    /// Builds them one at a time, so that one which fails takes no other with it.
    pub fn make_pipelines(&mut self, decoded: &Decoded) -> Result<()> {
        let call = decoded.call;
        // SAFETY: The arguments are decoded, and each narrowed call is part of the program's.
        unsafe {
            let ids: Vec<_> = for_any_kind!(call, args => array_mut(&mut args.pipelines).to_vec());
            self.prepare_creation(decoded)?;
            self.translate_shaders(call, decoded.arena)?;
            let size = usize::from(call.command().info().params.size);
            let whole = std::slice::from_raw_parts(call.as_ptr().cast::<std::mem::MaybeUninit<u8>>(), size).to_vec();
            for (index, id) in ids.into_iter().enumerate().filter(|(_, id)| !id.is_null()) {
                call.as_ptr().copy_from_nonoverlapping(whole.as_ptr().cast(), size);
                keep_only(call, decoded.arena, index);
                match (self.invoke(call), first_built(call).unwrap_or(0)) {
                    (Err(error), _) if error.is_fatal() => return Err(error),
                    (Err(error), _) => self.handles.fail(vkreel_codec::id(id), error.to_string()),
                    (Ok(_), 0) => self
                        .handles
                        .fail(vkreel_codec::id(id), "the driver did not build it".to_owned()),
                    (Ok(_), pipeline) => {
                        self.handles
                            .insert(vkreel_codec::id(id), vk::ObjectType::PIPELINE, pipeline, 0)
                    }
                }
            }
        }
        Ok(())
    }
}
