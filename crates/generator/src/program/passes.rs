//! Records a pass.

use vkreel_scenes::kit::Commands;
use vkreel_scenes::kit::vulkan::{Layout, Result, vk};
use vulkanalia::prelude::v1_3::{DeviceV1_0, DeviceV1_3, HasBuilder};

use super::render_pass::{Targets, load_op, store_op};
use super::resources::Resources;
use super::{draws, pipelines, values};
use crate::scene::*;

pub fn record(resources: &Resources<'_>, commands: Commands<'_>, pass: &Pass) -> Result<()> {
    let targets = Targets::new(resources, pass)?;
    let moved = if pass.has_optimal_layouts && !pass.is_render_pass {
        targets.images()
    } else {
        Vec::new()
    };
    for &(key, slot, _) in &moved {
        resources.transition(commands, key, Layout::GENERAL, targets.layout(slot));
    }
    for (index, subpass) in pass.subpasses.iter().enumerate() {
        if pass.is_render_pass {
            begin_subpass(&targets, commands, index);
        } else {
            begin_rendering(&targets, commands, index);
        }
        if subpass.is_in_secondary {
            commands.execute(&[secondary(resources, &targets, index)?]);
        } else {
            record_steps(resources, &targets, commands, index)?;
        }
        if !pass.is_render_pass {
            command!(commands => cmd_end_rendering());
        }
    }
    if pass.is_render_pass {
        command!(commands => cmd_end_render_pass());
    }
    for &(key, slot, _) in &moved {
        resources.transition(commands, key, targets.layout(slot), Layout::GENERAL);
    }
    Ok(())
}

fn begin_subpass(targets: &Targets<'_>, commands: Commands<'_>, index: usize) {
    let contents = match targets.pass.subpasses[index].is_in_secondary {
        true => vk::SubpassContents::SECONDARY_COMMAND_BUFFERS,
        false => vk::SubpassContents::INLINE,
    };
    if index > 0 {
        return command!(commands => cmd_next_subpass(contents));
    }
    let clear_values = Vec::from_iter(targets.images().iter().map(|(.., it)| targets.clear_value(it)));
    let info = vk::RenderPassBeginInfo::builder()
        .render_pass(targets.render_pass)
        .framebuffer(targets.framebuffer)
        .render_area(values::rectangle(targets.pass.area))
        .clear_values(&clear_values);
    command!(commands => cmd_begin_render_pass(&info, contents));
}

/// Those that a secondary inherits.
fn rendering_flags(pass: &Pass, index: usize) -> vk::RenderingFlags {
    let mut flags = vk::RenderingFlags::empty();
    flags.set(vk::RenderingFlags::RESUMING, index > 0);
    flags.set(vk::RenderingFlags::SUSPENDING, index + 1 < pass.subpasses.len());
    flags
}

fn begin_rendering(targets: &Targets<'_>, commands: Commands<'_>, index: usize) {
    let pass = targets.pass;
    let describe = |slot: usize, aspect: Aspect| {
        let attachment = pass.slots.get(&slot)?;
        let format = Some(targets.scene.format_of(attachment)).filter(|it| it.has(aspect))?;
        let info = vk::RenderingAttachmentInfo::builder()
            .image_view(targets.views[&attachment.image])
            .image_layout(targets.layout(slot))
            .load_op(load_op(attachment.load_of(aspect)))
            .store_op(store_op(attachment.is_discarded))
            .clear_value(targets.clear_value(attachment));
        let mode = match aspect == Aspect::Color && !format.is_integer() {
            true => vk::ResolveModeFlags::AVERAGE,
            false => vk::ResolveModeFlags::SAMPLE_ZERO,
        };
        Some(attachment.resolve_to.map_or(info, |key| {
            let info = info.resolve_mode(mode).resolve_image_view(targets.views[&key]);
            info.resolve_image_layout(targets.layout(slot))
        }))
    };
    let colors = Vec::from_iter(
        targets
            .color_slots()
            .map(|slot| describe(slot, Aspect::Color).unwrap_or_default()),
    );
    let [depth, stencil] = [Aspect::Depth, Aspect::Stencil].map(|aspect| describe(DEPTH_SLOT, aspect));
    let mut flags = rendering_flags(pass, index);
    flags.set(
        vk::RenderingFlags::CONTENTS_SECONDARY_COMMAND_BUFFERS,
        pass.subpasses[index].is_in_secondary,
    );
    let mut info = vk::RenderingInfo::builder()
        .flags(flags)
        .render_area(values::rectangle(pass.area))
        .layer_count(pass.more_layers + 1)
        .view_mask(pass.view_mask)
        .color_attachments(&colors);
    if let Some(depth) = &depth {
        info = info.depth_attachment(depth);
    }
    if let Some(stencil) = &stencil {
        info = info.stencil_attachment(stencil);
    }
    command!(commands => cmd_begin_rendering(&info));
}

fn secondary(resources: &Resources<'_>, targets: &Targets<'_>, index: usize) -> Result<vk::CommandBuffer> {
    let (gpu, colors) = (resources.gpu, targets.color_formats());
    let mut rendering = vk::CommandBufferInheritanceRenderingInfo::builder()
        .flags(rendering_flags(targets.pass, index))
        .view_mask(targets.pass.view_mask)
        .color_attachment_formats(&colors)
        .depth_attachment_format(targets.format(DEPTH_SLOT, Aspect::Depth))
        .stencil_attachment_format(targets.format(DEPTH_SLOT, Aspect::Stencil))
        .rasterization_samples(targets.samples());
    let inheritance = vk::CommandBufferInheritanceInfo::builder();
    let inheritance = match targets.pass.is_render_pass {
        true => inheritance.render_pass(targets.render_pass).subpass(index as u32),
        false => inheritance.push_next(&mut rendering),
    };
    let begin = vk::CommandBufferBeginInfo::builder()
        .flags(vk::CommandBufferUsageFlags::RENDER_PASS_CONTINUE)
        .inheritance_info(&inheritance);
    let handle = gpu.command_buffer(gpu.pool, vk::CommandBufferLevel::SECONDARY)?;
    let mut result = Ok(());
    gpu.record_with(handle, &begin, |commands| {
        result = record_steps(resources, targets, commands, index)
    })?;
    result.map(|()| handle)
}

fn record_steps(resources: &Resources<'_>, targets: &Targets<'_>, commands: Commands<'_>, index: usize) -> Result<()> {
    let mut bound = None;
    for step in &targets.pass.subpasses[index].steps {
        match step {
            Step::Draw(draw) => {
                // A draw that finds its state bound shows whether vkreel puts back what it changed for the one before.
                if bound.replace((&draw.pipeline, &draw.settings)) != Some((&draw.pipeline, &draw.settings)) {
                    pipelines::bind(resources, targets, commands, index, draw)?;
                }
                draws::record(resources, targets, commands, draw)?;
            }
            Step::Clear(clear) => {
                let format = targets.scene.format_of(&targets.pass.slots[&clear.slot]);
                let attachment = vk::ClearAttachment {
                    aspect_mask: values::aspects(&format.aspects_without(clear.keeps_depth, clear.keeps_stencil)),
                    color_attachment: (clear.slot % COLOR_SLOTS) as u32,
                    clear_value: values::clear_value(format, clear.value),
                };
                let rectangle = vk::ClearRect {
                    rect: values::rectangle(clear.area),
                    base_array_layer: clear.first_layer,
                    layer_count: clear.more_layers + 1,
                };
                command!(commands => cmd_clear_attachments(&[attachment], &[rectangle]));
            }
        }
    }
    Ok(())
}
