//! For each file in `driver_faults/`, a function of its name that changes a pass so that it does not meet that fault, or expects it.

use crate::scene::*;

pub struct Surroundings<'a> {
    pub scene: &'a Scene,
    /// The commands before the pass in its frame.
    pub earlier: &'a [Command],
    pub is_multisampled: bool,
}

impl Surroundings<'_> {
    fn earlier_passes(&self) -> impl Iterator<Item = &Pass> {
        self.earlier.iter().filter_map(Command::pass)
    }
}

pub fn clear_ignores_the_view_mask(surroundings: &Surroundings<'_>, pass: &mut Pass) {
    let has_two_channels = |it: &Attachment| surroundings.scene.format_of(it) == Format::Rg8Unorm;
    if pass.view_mask != 0 && pass.slots.values().any(has_two_channels) {
        pass.view_mask = (1 << pass.view_layers()) - 1;
    }
}

pub fn clipping_loses_the_view(_: &Surroundings<'_>, pass: &mut Pass) {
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

pub fn depth_bounds_write_uncovered_pixels(_: &Surroundings<'_>, pass: &mut Pass) {
    for draw in pass.draws_mut().filter(|draw| draw.pipeline.depth_bounds.is_some()) {
        (draw.pipeline.keeps_depth, draw.pipeline.stencil) = (true, None);
    }
}

pub fn depth_of_samples_is_mirrored(around: &Surroundings<'_>, pass: &mut Pass) {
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

pub fn depth_resolve_ignores_the_first_layer(_: &Surroundings<'_>, pass: &mut Pass) {
    if pass.slots.get(&DEPTH_SLOT).is_some_and(|it| it.resolve_to.is_some()) {
        pass.first_layer = 0;
    }
}

pub fn depth_resolve_ignores_the_level(around: &Surroundings<'_>, pass: &mut Pass) {
    if let Some(depth) = pass.slots.get_mut(&DEPTH_SLOT) {
        depth
            .resolve_to
            .take_if(|key| around.scene.images[key].has_larger_level);
    }
}

pub fn depth_resolve_takes_one_layer(_: &Surroundings<'_>, pass: &mut Pass) {
    let has_layers = pass.view_layers() > 1;
    if let Some(depth) = pass.slots.get_mut(&DEPTH_SLOT) {
        depth.resolve_to.take_if(|_| has_layers);
    }
}

pub fn distances_lose_the_view(_: &Surroundings<'_>, pass: &mut Pass) {
    if pass.view_mask != 0 {
        pass.draws_mut().for_each(|draw| draw.pipeline.has_distances = false);
    }
}

pub fn draw_count_outlives_its_draw(around: &Surroundings<'_>, pass: &mut Pass) {
    let has_count = |pass: &Pass| pass.draws().any(|draw| draw.launch == Launch::IndirectCount);
    let mut is_counted = around.earlier_passes().any(has_count);
    for draw in pass.draws_mut() {
        is_counted |= draw.launch == Launch::IndirectCount;
        if is_counted && draw.launch == Launch::Indirect {
            draw.launch = Launch::IndirectCount;
        }
    }
}

pub fn empty_sub_draw_ends_a_multi_draw(_: &Surroundings<'_>, pass: &mut Pass) {
    for draw in pass.draws_mut().filter(|draw| draw.launch == Launch::Multi) {
        draw.sub_draws.sort_by_key(|it| it.rectangles.is_empty());
    }
}

pub fn input_attachment_has_one_layer(_: &Surroundings<'_>, pass: &mut Pass) {
    let reading = pass.draws_mut().filter(|draw| draw.pipeline.shading == Shading::Input);
    for sub_draw in reading.flat_map(|draw| &mut draw.sub_draws) {
        sub_draw.rectangles.iter_mut().for_each(|rectangle| rectangle.layer = 0);
    }
}

pub fn multi_draw_goes_by_instance(_: &Surroundings<'_>, pass: &mut Pass) {
    for draw in pass
        .draws_mut()
        .filter(|draw| draw.launch == Launch::Multi && draw.sub_draws.len() > 1)
    {
        draw.sub_draws.iter_mut().for_each(|it| it.more_instances = 0);
    }
}

pub fn multi_draw_numbers_primitives_through(_: &Surroundings<'_>, pass: &mut Pass) {
    for draw in pass
        .draws_mut()
        .filter(|draw| draw.launch == Launch::Multi && draw.sub_draws.len() > 1)
    {
        draw.numbers_primitives_through = true;
    }
}

pub fn no_colors_end_independent_blending(around: &Surroundings<'_>, pass: &mut Pass) {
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

pub fn one_sample_ignores_the_mask(around: &Surroundings<'_>, pass: &mut Pass) {
    for draw in pass.draws_mut().filter(|_| !around.is_multisampled) {
        draw.settings.masked_samples = 0;
    }
}

pub fn resolve_ignores_the_first_layer(_: &Surroundings<'_>, pass: &mut Pass) {
    if resolves(pass) {
        pass.first_layer = 0;
    }
}

pub fn resolve_ignores_the_render_area(_: &Surroundings<'_>, pass: &mut Pass) {
    if resolves(pass) {
        render_all(pass);
    }
}

pub fn resolve_ignores_the_view_format(_: &Surroundings<'_>, pass: &mut Pass) {
    for attachment in pass.slots.values_mut().filter(|it| it.view_format.is_some()) {
        attachment.resolve_to = None;
    }
}

pub fn resolve_ignores_the_view_mask(_: &Surroundings<'_>, pass: &mut Pass) {
    if pass.view_mask != 0 && resolves(pass) {
        pass.view_mask = (1 << pass.view_layers()) - 1;
    }
}

pub fn samples_escape_the_scissor(around: &Surroundings<'_>, pass: &mut Pass) {
    if around.is_multisampled {
        render_all(pass);
        for viewport in pass.draws_mut().flat_map(|draw| draw.settings.viewports_mut()) {
            (viewport.area, viewport.scissor) = Default::default();
        }
    }
}

pub fn stencil_changes_outside_depth_bounds(_: &Surroundings<'_>, pass: &mut Pass) {
    for draw in pass.draws_mut().filter(|draw| draw.pipeline.depth_bounds.is_some()) {
        draw.pipeline.stencil = None;
    }
}

pub fn tests_come_before_clip_distances(_: &Surroundings<'_>, pass: &mut Pass) {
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
