//! Random passes of a family's shapes.

use super::family::PassShape;
use super::{draws, values};
use crate::program::Abilities;
use crate::random::Random;
use crate::scene::*;

/// The model may refuse some of its steps. The commands that follow it replace what it has discarded, since a GPU need
/// not give the same undefined values twice.
pub fn pass(random: &Random, abilities: &Abilities, scene: &Scene, shape: &PassShape) -> (Pass, Vec<Command>) {
    let mut pass = Pass {
        has_optimal_layouts: random.percent(50),
        area: random.sometimes(20, || values::area_in(random, Area::default())),
        ..shape.pass.clone()
    };
    if pass.view_mask == 0 {
        pass.more_layers = if random.percent(70) {
            shape.layers - 1
        } else {
            random.below(shape.layers)
        };
        pass.first_layer = random.below(shape.layers - pass.more_layers);
    }
    let has_inputs = shape.pipelines[0].shading == Shading::Input;
    for index in 0..random.pick(if has_inputs { &[2, 2, 3] } else { &[1, 1, 1, 2, 3] }) {
        let has_input = has_inputs && index > 0 && random.percent(85);
        let may_leave_out = pass.is_render_pass && pass.slots.len() > 1 && !has_inputs;
        pass.subpasses.push(Subpass {
            unused_slots: if may_leave_out && random.percent(30) {
                shape.unused_slots
            } else {
                0
            },
            has_input,
            is_in_secondary: random.percent(25),
            steps: Vec::new(),
        });
    }
    if !pass.is_render_pass && pass.subpasses.len() > 1 {
        // The validation layer takes such a secondary for work between two parts of the rendering.
        pass.subpasses.iter_mut().for_each(|it| it.is_in_secondary = false);
    }
    if pass.subpasses.iter().all(|it| it.unused_slots != 0) {
        random
            .any(&mut pass.subpasses)
            .into_iter()
            .for_each(|it| it.unused_slots = 0);
    }
    let mut refills = Vec::new();
    for slot in Vec::from_iter(pass.slots.keys().copied()) {
        refills.extend(add_loads_and_stores(random, scene, &mut pass, slot));
    }
    let mut regions = Vec::from_iter(0..BUFFERS * REGIONS_PER_BUFFER);
    let mut free_region = || match regions.len() {
        0 => 0,
        left => regions.swap_remove(random.index(left)),
    };
    for index in 0..pass.subpasses.len() {
        let mut last: Option<Draw> = None;
        for _ in 0..1 + random.below(if pass.subpasses.len() == 1 { 4 } else { 2 }) {
            if random.percent(15) {
                let step = clear(random, scene, &pass, index);
                pass.subpasses[index].steps.extend(step);
                continue;
            }
            let has_input = pass.subpasses[index].has_input;
            let pipelines = &shape.pipelines[usize::from(has_inputs && !has_input)..];
            let pipeline = if has_input && random.percent(60) {
                pipelines[0].clone()
            } else {
                random.pick(pipelines)
            };
            let mut draw = last.take().filter(|_| random.percent(25)).unwrap_or_else(|| Draw {
                settings: draws::settings(random, abilities, &pass, &pipeline),
                pipeline,
                ..Draw::default()
            });
            last = Some(draw.clone());
            if draw.pipeline.vertex_write != VertexWrite::None {
                draw.vertex_region = free_region();
            }
            if draw.pipeline.shading == Shading::Store {
                draw.fragment_region = free_region();
            }
            draws::add_rectangles(random, abilities, &pass, &mut draw);
            pass.subpasses[index].steps.push(Step::Draw(Box::new(draw)));
        }
    }
    (pass, refills)
}

/// Gives the command that must follow the pass, if any.
fn add_loads_and_stores(random: &Random, scene: &Scene, pass: &mut Pass, slot: usize) -> Option<Command> {
    let (first_subpass, area, more_layers) = (pass.writers(slot).next()?, pass.area, pass.more_layers);
    let attachment = pass.slots.get_mut(&slot)?;
    let (format, image) = (scene.format_of(attachment), &scene.images[&attachment.image]);
    let load = || random.sometimes(55, || Load::Clear(values::clear_value(random, format)));
    if format.aspects() != [Aspect::Stencil] {
        attachment.load = load();
    }
    if format.has(Aspect::Stencil) {
        attachment.stencil_load = load();
    }
    if random.percent(6) {
        (attachment.load, attachment.stencil_load) = (Load::DontCare, Load::DontCare);
        pass.subpasses[first_subpass].steps.push(Step::Clear(ClearAttachment {
            slot,
            area,
            more_layers,
            value: values::clear_value(random, format),
            ..ClearAttachment::default()
        }));
    }
    attachment.is_discarded = random.percent(8);
    attachment.is_discarded.then(|| {
        Command::ClearImage(ClearImage {
            image: attachment.image,
            more_layers: image.more_layers,
            value: values::clear_value(random, image.format),
            ..ClearImage::default()
        })
    })
}

fn clear(random: &Random, scene: &Scene, pass: &Pass, subpass: usize) -> Option<Step> {
    let (slot, attachment) = random.any(
        pass.attachments()
            .filter(|(slot, _)| pass.written(subpass, *slot).is_some()),
    )?;
    let (format, first_layer) = (scene.format_of(attachment), random.below(pass.more_layers + 1));
    let kept = if format.aspects().len() == 2 {
        random.below(3)
    } else {
        0
    };
    Some(Step::Clear(ClearAttachment {
        slot,
        area: values::area_in(random, pass.area),
        first_layer,
        more_layers: random.below(pass.more_layers - first_layer + 1),
        value: values::clear_value(random, format),
        keeps_depth: kept == 1,
        keeps_stencil: kept == 2,
    }))
}
