//! A draw's vertices, descriptors and command.

use vkreel_scenes::kit::Commands;
use vkreel_scenes::kit::vulkan::{BufferUsage, Result, vk};
use vulkanalia::prelude::v1_3::{DeviceV1_0, DeviceV1_2};
use vulkanalia::vk::{ExtMultiDrawExtensionDeviceCommands, ExtTransformFeedbackExtensionDeviceCommands};

use super::render_pass::Targets;
use super::resources::{Bound, Resources};
use crate::scene::*;

/// The index buffer counts up from this, which the vertex offset takes back.
const FIRST_INDEX_VALUE: i32 = 5;
/// The words from one indirect draw's arguments to the next one's.
const ARGUMENT_WORDS: usize = 6;

/// The inputs of `rectangle.vert`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    corner: [f32; 4],
    steps: [f32; 4],
    data: [u32; 4],
}

fn vertices(draw: &Draw, is_multisampled: bool) -> Vec<Vertex> {
    let mut vertices = Vec::new();
    for rectangle in draw.sub_draws.iter().flat_map(|it| &it.rectangles) {
        let (layer, index) = draw.route_of(rectangle);
        let viewport = draw.settings.viewports()[index];
        let Area(x, y, width, height) = viewport.area;
        let middle = [
            f64::from(x) + f64::from(width) / 2.0,
            f64::from(y) + f64::from(height) / 2.0,
        ];
        let scale = [
            2.0 / f64::from(width),
            if viewport.is_flipped { -2.0 } else { 2.0 } / f64::from(height),
        ];
        let [left, top, right, bottom] = rectangle.edges();
        let mut corners = [
            [left, top],
            [right, top],
            [left, bottom],
            [right, bottom],
            [left, bottom],
            [right, top],
        ];
        if rectangle.is_counter_clockwise {
            corners.swap(1, 2);
            corners.swap(4, 5);
        }
        let orders = u32::from(rectangle.discarded_pixels & 15)
            | u32::from(rectangle.masked_samples & 15) << 4
            | u32::from(rectangle.shader_depth) << 8
            | u32::from(is_multisampled) << 16
            | u32::from(rectangle.shows_count) << 17;
        for (number, at @ [x, y]) in corners.into_iter().enumerate() {
            // One negative cull distance in a triangle must not cull it.
            let cull = if number == 0 || rectangle.has_negative_cull_distance {
                -1.0
            } else {
                1.0
            };
            let clip = x - f64::from(rectangle.clip_column);
            let corner = [
                (x - middle[0]) * scale[0],
                (y - middle[1]) * scale[1],
                rectangle.depth_at(at),
                clip,
            ];
            vertices.push(Vertex {
                corner: corner.map(|it| it as f32),
                steps: [scale[0], scale[1], INSTANCE_DEPTH_STEP, cull].map(|it| it as f32),
                data: [
                    u32::from_le_bytes(rectangle.color),
                    orders,
                    layer | (index as u32) << 8,
                    vertices.len() as u32,
                ],
            });
        }
    }
    vertices
}

pub fn record(resources: &Resources<'_>, targets: &Targets<'_>, commands: Commands<'_>, draw: &Draw) -> Result<()> {
    let (gpu, pipeline) = (resources.gpu, &draw.pipeline);
    let mut vertices = vertices(draw, targets.samples() != vk::SampleCountFlags::_1);
    // A buffer cannot be empty.
    vertices.push(bytemuck::Zeroable::zeroed());
    commands.bind_vertices(0, &gpu.host_buffer("", BufferUsage::VERTEX_BUFFER, &vertices)?);
    if draw.is_indexed {
        let indices = Vec::from_iter((0..vertices.len()).map(|it| (it as i32 + FIRST_INDEX_VALUE) as u16));
        commands.bind_indices(
            &gpu.host_buffer("", BufferUsage::INDEX_BUFFER, &indices)?,
            vk::IndexType::UINT16,
        );
    }
    let mut bound = Vec::new();
    if pipeline.vertex_write == VertexWrite::Store {
        bound.push((0, Bound::Bytes(resources.region(draw.vertex_region))));
    }
    if pipeline.shading == Shading::Store {
        bound.push((1, Bound::Bytes(resources.region(draw.fragment_region))));
    }
    if pipeline.shading == Shading::Input {
        bound.push((
            2,
            Bound::View(targets.views[&targets.pass.slots[&0].image], targets.input_layout()),
        ));
    }
    if !bound.is_empty() {
        let sets = [resources.set(&bound)?];
        command!(commands => cmd_bind_descriptor_sets(vk::PipelineBindPoint::GRAPHICS, resources.layout, 0, &sets, &[]));
    }
    if pipeline.vertex_write != VertexWrite::Feedback {
        return launch(resources, commands, draw);
    }
    let region = resources.region(draw.vertex_region);
    command!(commands => cmd_bind_transform_feedback_buffers_ext(0, &[region.buffer], &[region.offset], &[region.range]));
    // SAFETY: the buffer is being recorded. The wrappers cannot pass the null lists that mean no counters.
    unsafe {
        let (table, none) = (gpu.commands(), std::ptr::null());
        (table.cmd_begin_transform_feedback_ext)(commands.handle, 0, 0, none, none.cast());
        launch(resources, commands, draw)?;
        (table.cmd_end_transform_feedback_ext)(commands.handle, 0, 0, none, none.cast());
    }
    Ok(())
}

fn launch(resources: &Resources<'_>, commands: Commands<'_>, draw: &Draw) -> Result<()> {
    let parts = Vec::from_iter(
        draw.sub_draws
            .iter()
            .enumerate()
            .map(|(at, it)| (draw.first_vertex_of(at), it)),
    );
    let (first, offset) = (parts[0].1, -FIRST_INDEX_VALUE);
    let (count, instances, first_instance) = (first.vertices(), first.more_instances + 1, first.first_instance);
    match (draw.launch, draw.is_indexed) {
        (Launch::Direct, false) => command!(commands => cmd_draw(count, instances, 0, first_instance)),
        (Launch::Direct, true) => command!(commands => cmd_draw_indexed(count, instances, 0, offset, first_instance)),
        (Launch::Multi, false) => {
            let infos = Vec::from_iter(parts.iter().map(|&(first_vertex, it)| vk::MultiDrawInfoEXT {
                first_vertex,
                vertex_count: it.vertices(),
            }));
            let stride = size_of_val(&infos[0]) as u32;
            command!(commands => cmd_draw_multi_ext(&infos, instances, first_instance, stride));
        }
        (Launch::Multi, true) => {
            let infos = Vec::from_iter(parts.iter().map(|&(first_index, it)| vk::MultiDrawIndexedInfoEXT {
                first_index,
                index_count: it.vertices(),
                vertex_offset: offset,
            }));
            let stride = size_of_val(&infos[0]) as u32;
            command!(commands => cmd_draw_multi_indexed_ext(&infos, instances, first_instance, stride, None));
        }
        (Launch::Indirect | Launch::IndirectCount, _) => {
            let arguments = |&(first, it): &(u32, &SubDraw)| -> [u32; ARGUMENT_WORDS] {
                match draw.is_indexed {
                    true => [
                        it.vertices(),
                        it.more_instances + 1,
                        first,
                        offset as u32,
                        it.first_instance,
                        0,
                    ],
                    false => [it.vertices(), it.more_instances + 1, first, it.first_instance, 0, 0],
                }
            };
            // The count comes first. The first draw comes again at the end, where only the count keeps it from running.
            let (count, stride) = (parts.len() as u32, ARGUMENT_WORDS as u32 * 4);
            let words = Vec::from_iter(
                [count]
                    .into_iter()
                    .chain(parts.iter().chain(&parts[..1]).flat_map(arguments)),
            );
            let buffer = resources
                .gpu
                .host_buffer("", BufferUsage::INDIRECT_BUFFER, &words)?
                .handle;
            match (draw.launch == Launch::IndirectCount, draw.is_indexed) {
                (false, false) => command!(commands => cmd_draw_indirect(buffer, 4, count, stride)),
                (false, true) => command!(commands => cmd_draw_indexed_indirect(buffer, 4, count, stride)),
                (true, false) => command!(commands => cmd_draw_indirect_count(buffer, 4, buffer, 0, count + 1, stride)),
                (true, true) => {
                    command!(commands => cmd_draw_indexed_indirect_count(buffer, 4, buffer, 0, count + 1, stride));
                }
            }
        }
    }
    Ok(())
}
