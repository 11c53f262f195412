//! What some drivers get wrong with no vkreel in sight.
//!
//! Each fault has a scene in `driver_faults/` that shows it. Those scenes are run first, and a device's seeds avoid
//! just the faults that it has shown.

use std::fmt;

use anyhow::Result;

use crate::model::Model;
use crate::program::{self, Abilities};
use crate::scene::*;

struct DriverFault {
    name: &'static str,
    /// A printed case with no questions.
    case: &'static str,
    /// Changes a pass so that it cannot meet the fault.
    avoid: fn(&Surroundings<'_>, &mut Pass),
}

impl DriverFault {
    fn scene(&self) -> Result<Scene> {
        let mut case: serde_json::Value = serde_json::from_str(self.case)?;
        Ok(serde_json::from_value(case["scene"].take())?)
    }
}

struct Surroundings<'a> {
    scene: &'a Scene,
    /// The commands before the pass in its frame.
    earlier: &'a [Command],
    is_multisampled: bool,
}

impl Surroundings<'_> {
    fn earlier_passes(&self) -> impl Iterator<Item = &Pass> {
        self.earlier.iter().filter_map(Command::pass)
    }
}

macro_rules! driver_faults {
    ($($name:ident,)*) => {
        &[$(DriverFault {
            name: stringify!($name),
            case: include_str!(concat!("../../driver_faults/", stringify!($name), ".json")),
            avoid: $name,
        }),*]
    };
}

const DRIVER_FAULTS: &[DriverFault] = driver_faults! {
    clipping_loses_the_view,
    depth_bounds_write_uncovered_pixels,
    depth_of_samples_is_mirrored,
    depth_resolve_ignores_the_first_layer,
    depth_resolve_ignores_the_level,
    depth_resolve_takes_one_layer,
    distances_lose_the_view,
    draw_count_outlives_its_draw,
    empty_sub_draw_ends_a_multi_draw,
    input_attachment_has_one_layer,
    multi_draw_goes_by_instance,
    no_colors_end_independent_blending,
    one_sample_ignores_the_mask,
    resolve_ignores_the_first_layer,
    resolve_ignores_the_render_area,
    resolve_ignores_the_view_format,
    resolve_ignores_the_view_mask,
    samples_escape_the_scissor,
    stencil_changes_outside_depth_bounds,
    tests_come_before_clip_distances,
};

/// The device that the program will take.
pub struct Device {
    pub abilities: Abilities,
    faults: Vec<&'static DriverFault>,
}

impl Device {
    pub fn examine() -> Result<Self> {
        let (abilities, mut faults) = (Abilities::of_device()?, Vec::new());
        for fault in DRIVER_FAULTS {
            let scene = fault.scene()?;
            if abilities.suffice_for(&scene) && program::run(&scene, &Model::of(&scene)?.state)?.is_some() {
                faults.push(fault);
            }
        }
        Ok(Self { abilities, faults })
    }

    pub(super) fn avoid_faults(&self, scene: &Scene, earlier: &[Command], pass: &mut Pass) {
        let surroundings = Surroundings {
            scene,
            earlier,
            is_multisampled: scene.samples_of(pass) > 1,
        };
        self.faults.iter().for_each(|fault| (fault.avoid)(&surroundings, pass));
    }
}

impl fmt::Display for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lacked = Vec::from_iter(Feature::ALL.iter().filter(|it| !self.abilities.features.contains(it)));
        let faults = Vec::from_iter(self.faults.iter().map(|fault| fault.name));
        write!(
            formatter,
            "{}\nlacks {lacked:?}\nhas the faults {faults:?}",
            self.abilities.name
        )
    }
}

fn clipping_loses_the_view(_: &Surroundings<'_>, pass: &mut Pass) {
    let Some(last_view) = pass.view_mask.checked_ilog2() else {
        return;
    };
    for draw in pass.draws_mut() {
        draw.settings.viewport.area = Area::default();
        for sub_draw in &mut draw.sub_draws {
            let last_instance = *sub_draw.instances().end() as i32;
            for rectangle in &mut sub_draw.rectangles {
                let [left, top, right, bottom] = rectangle.insets.map(|it| it.max(1));
                rectangle.insets = [
                    left,
                    top,
                    right.max(4 * last_view as i32 + 1),
                    bottom.max(4 * last_instance + 1),
                ];
                (rectangle.depth, rectangle.slopes) = (rectangle.depth.clamp(1, 27), [0, 0]);
            }
        }
    }
}

fn depth_bounds_write_uncovered_pixels(_: &Surroundings<'_>, pass: &mut Pass) {
    for draw in pass.draws_mut().filter(|draw| draw.pipeline.depth_bounds.is_some()) {
        (draw.pipeline.keeps_depth, draw.pipeline.stencil) = (true, None);
    }
}

fn depth_of_samples_is_mirrored(around: &Surroundings<'_>, pass: &mut Pass) {
    for sub_draw in pass
        .draws_mut()
        .flat_map(|draw| &mut draw.sub_draws)
        .filter(|_| around.is_multisampled)
    {
        sub_draw
            .rectangles
            .iter_mut()
            .for_each(|rectangle| rectangle.slopes = [0, 0]);
    }
}

fn depth_resolve_ignores_the_first_layer(_: &Surroundings<'_>, pass: &mut Pass) {
    if pass.slots.get(&DEPTH_SLOT).is_some_and(|it| it.resolve_to.is_some()) {
        pass.first_layer = 0;
    }
}

fn depth_resolve_ignores_the_level(around: &Surroundings<'_>, pass: &mut Pass) {
    if let Some(depth) = pass.slots.get_mut(&DEPTH_SLOT) {
        depth
            .resolve_to
            .take_if(|key| around.scene.images[key].has_larger_level);
    }
}

fn depth_resolve_takes_one_layer(_: &Surroundings<'_>, pass: &mut Pass) {
    let has_layers = pass.view_layers() > 1;
    if let Some(depth) = pass.slots.get_mut(&DEPTH_SLOT) {
        depth.resolve_to.take_if(|_| has_layers);
    }
}

fn distances_lose_the_view(_: &Surroundings<'_>, pass: &mut Pass) {
    if pass.view_mask != 0 {
        pass.draws_mut().for_each(|draw| draw.pipeline.has_distances = false);
    }
}

fn draw_count_outlives_its_draw(around: &Surroundings<'_>, pass: &mut Pass) {
    let has_count = |pass: &Pass| pass.draws().any(|draw| draw.launch == Launch::IndirectCount);
    let mut is_counted = around.earlier_passes().any(has_count);
    for draw in pass.draws_mut() {
        is_counted |= draw.launch == Launch::IndirectCount;
        if is_counted && draw.launch == Launch::Indirect {
            draw.launch = Launch::IndirectCount;
        }
    }
}

fn empty_sub_draw_ends_a_multi_draw(_: &Surroundings<'_>, pass: &mut Pass) {
    for draw in pass.draws_mut().filter(|draw| draw.launch == Launch::Multi) {
        draw.sub_draws.sort_by_key(|it| it.rectangles.is_empty());
    }
}

fn input_attachment_has_one_layer(_: &Surroundings<'_>, pass: &mut Pass) {
    let reading = pass.draws_mut().filter(|draw| draw.pipeline.shading == Shading::Input);
    for sub_draw in reading.flat_map(|draw| &mut draw.sub_draws) {
        sub_draw.rectangles.iter_mut().for_each(|rectangle| rectangle.layer = 0);
    }
}

fn multi_draw_goes_by_instance(_: &Surroundings<'_>, pass: &mut Pass) {
    for draw in pass
        .draws_mut()
        .filter(|draw| draw.launch == Launch::Multi && draw.sub_draws.len() > 1)
    {
        draw.sub_draws.iter_mut().for_each(|it| it.more_instances = 0);
    }
}

fn no_colors_end_independent_blending(around: &Surroundings<'_>, pass: &mut Pass) {
    // A pipeline that never rasterises has no colours either.
    let has_no_colors = |pass: &Pass| {
        pass.slots.keys().all(|&slot| slot == DEPTH_SLOT) || pass.draws().any(|it| it.settings.discards_all)
    };
    if pass.slots.range(1..COLOR_SLOTS).next().is_some() && around.earlier_passes().chain([&*pass]).any(has_no_colors) {
        for draw in pass.draws_mut() {
            (draw.pipeline.blends, draw.pipeline.kept_channels) = Default::default();
        }
    }
}

fn one_sample_ignores_the_mask(around: &Surroundings<'_>, pass: &mut Pass) {
    for draw in pass.draws_mut().filter(|_| !around.is_multisampled) {
        draw.settings.masked_samples = 0;
    }
}

fn resolve_ignores_the_first_layer(_: &Surroundings<'_>, pass: &mut Pass) {
    if resolves(pass) {
        pass.first_layer = 0;
    }
}

fn resolve_ignores_the_render_area(_: &Surroundings<'_>, pass: &mut Pass) {
    if resolves(pass) {
        render_all(pass);
    }
}

fn resolve_ignores_the_view_format(_: &Surroundings<'_>, pass: &mut Pass) {
    for attachment in pass.slots.values_mut().filter(|it| it.view_format.is_some()) {
        attachment.resolve_to = None;
    }
}

fn resolve_ignores_the_view_mask(_: &Surroundings<'_>, pass: &mut Pass) {
    if pass.view_mask != 0 && resolves(pass) {
        pass.view_mask = (1 << pass.view_layers()) - 1;
    }
}

fn samples_escape_the_scissor(around: &Surroundings<'_>, pass: &mut Pass) {
    if around.is_multisampled {
        render_all(pass);
        for viewport in pass.draws_mut().flat_map(|draw| draw.settings.viewports_mut()) {
            (viewport.area, viewport.scissor) = Default::default();
        }
    }
}

fn stencil_changes_outside_depth_bounds(_: &Surroundings<'_>, pass: &mut Pass) {
    for draw in pass.draws_mut().filter(|draw| draw.pipeline.depth_bounds.is_some()) {
        draw.pipeline.stencil = None;
    }
}

fn tests_come_before_clip_distances(_: &Surroundings<'_>, pass: &mut Pass) {
    let tests_first = |it: &Pipeline| it.tests == Tests::Early || it.shading == Shading::Absent;
    for draw in pass.draws_mut().filter(|draw| tests_first(&draw.pipeline)) {
        draw.pipeline.has_distances = false;
    }
}

fn resolves(pass: &Pass) -> bool {
    pass.slots.values().any(|it| it.resolve_to.is_some())
}

/// Widens the render area, and with it the clears that replace what a load has discarded.
fn render_all(pass: &mut Pass) {
    let steps = pass.subpasses.iter_mut().flat_map(|subpass| &mut subpass.steps);
    for step in steps {
        match step {
            Step::Clear(clear) if clear.area == pass.area => clear.area = Area::default(),
            _ => {}
        }
    }
    pass.area = Area::default();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fault_has_a_valid_scene_that_avoiding_it_changes() {
        for fault in DRIVER_FAULTS {
            let scene = fault.scene().unwrap();
            Model::of(&scene).unwrap();
            let (last, earlier) = scene.frames[0].split_last().unwrap();
            let pass = last.pass().unwrap();
            let surroundings = Surroundings {
                scene: &scene,
                earlier,
                is_multisampled: scene.samples_of(pass) > 1,
            };
            let mut avoiding = pass.clone();
            (fault.avoid)(&surroundings, &mut avoiding);
            assert_ne!(*pass, avoiding, "{}", fault.name);
        }
    }
}
