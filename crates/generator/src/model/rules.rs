//! What makes a scene valid Vulkan. A shrunk scene, or one written by hand, reaches a driver only if it keeps to this.

use std::collections::BTreeSet;

use crate::scene::*;

/// Why the model will not say what a scene does.
#[derive(Clone, Copy, Debug)]
pub struct Refusal {
    pub why: &'static str,
    /// The subpass and the step, if one step of a pass is to blame.
    pub step: Option<(usize, usize)>,
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "the model refuses the scene: {}", self.why)
    }
}

impl std::error::Error for Refusal {}

pub type Result<T = ()> = std::result::Result<T, Refusal>;

pub fn known<T>(value: Option<T>, why: &'static str) -> Result<T> {
    value.ok_or(Refusal { why, step: None })
}

pub fn require(holds: bool, why: &'static str) -> Result {
    known(holds.then_some(()), why)
}

/// The image, if it has those layers.
pub fn image_with(scene: &Scene, key: ImageKey, first_layer: u32, more_layers: u32) -> Result<&Image> {
    let image = known(scene.images.get(&key), "no such image")?;
    require(first_layer + more_layers < image.layers(), "no such layer")?;
    Ok(image)
}

pub fn check_image(image: &Image) -> Result {
    require(!(image.is_multisampled && image.has_larger_level), "samples and levels")?;
    let fits = |view: &View| image.format.has(Aspect::Color) && view.format.is_compatible_with(image.format);
    require(image.view.as_ref().is_none_or(fits), "a view's format does not fit")
}

/// The aspects that a clear writes.
pub fn cleared_aspects(format: Format, keeps_depth: bool, keeps_stencil: bool) -> Result<Vec<Aspect>> {
    let aspects = format.aspects_without(keeps_depth, keeps_stencil);
    require(!aspects.is_empty(), "a clear of nothing")?;
    Ok(aspects)
}

pub fn check_pass(scene: &Scene, pass: &Pass) -> Result {
    require(
        pass.area.lies_in(Area::default()),
        "the render area is not in the image",
    )?;
    require(!pass.subpasses.is_empty(), "no subpass")?;
    require(pass.view_mask == 0 || pass.more_layers == 0, "views and layers")?;
    let mut images = BTreeSet::new();
    for (slot, attachment) in pass.attachments() {
        let image = image_with(scene, attachment.image, pass.first_layer, pass.view_layers() - 1)?;
        let format = attachment.view_format.unwrap_or(image.format);
        let fits = format.fits_slot(slot) || (slot == DEPTH_SLOT && !format.has(Aspect::Color));
        require(
            fits && format.is_compatible_with(image.format),
            "a format does not fit its slot",
        )?;
        require(image.samples() == scene.samples_of(pass), "sample counts differ")?;
        require(images.insert(attachment.image), "an image is attached twice")?;
        require(pass.writers(slot).next().is_some(), "no subpass writes an attachment")?;
        require(
            pass.writers(slot).next() == pass.users(slot).next(),
            "an input comes first",
        )?;
        if let Some(key) = attachment.resolve_to {
            let target = image_with(scene, key, pass.first_layer, pass.view_layers() - 1)?;
            let fits = image.is_multisampled && !target.is_multisampled && format.is_compatible_with(target.format);
            require(fits && images.insert(key), "a resolve does not fit")?;
        }
    }
    for (index, subpass) in pass.subpasses.iter().enumerate() {
        let is_plain = subpass.unused_slots == 0 && !subpass.has_input;
        require(pass.is_render_pass || is_plain, "a rendering changes its attachments")?;
        require(!subpass.has_input || pass.slots.contains_key(&0), "no input")?;
        let writes_any = pass.attachments().any(|(slot, _)| pass.written(index, slot).is_some());
        require(writes_any || pass.slots.is_empty(), "a subpass writes nothing")?;
    }
    Ok(())
}

pub fn check_draw(scene: &Scene, pass: &Pass, subpass: usize, draw: &Draw) -> Result {
    let (pipeline, settings) = (&draw.pipeline, &draw.settings);
    let first = known(draw.sub_draws.first(), "no sub-draw")?;
    let is_launchable = match draw.launch {
        Launch::Direct => draw.sub_draws.len() == 1,
        Launch::Multi => draw.sub_draws.iter().all(|it| it.instances() == first.instances()),
        Launch::Indirect | Launch::IndirectCount => true,
    };
    require(is_launchable, "the sub-draws do not fit the command")?;
    let has_feedback = pipeline.vertex_write == VertexWrite::Feedback;
    let is_routed = pipeline.routing != Routing::None;
    require(
        pass.view_mask == 0 || !(has_feedback || is_routed),
        "not with multiview",
    )?;
    require(
        !(has_feedback && pipeline.routing == Routing::GeometryShader),
        "feedback from an earlier stage",
    )?;
    require(
        pipeline.shading != Shading::Input || pass.subpasses[subpass].has_input,
        "no input attachment",
    )?;
    require(
        pipeline.shading != Shading::Absent || (pipeline.tests == Tests::Late && !pipeline.has_alpha_to_coverage),
        "no fragment shader",
    )?;
    require(pipeline.clamps_depth || !settings.clips_clamped_depth, "no clamp")?;
    require(pipeline.depth_bounds().is_none_or(|[low, high]| low <= high), "bounds")?;
    require(
        draw.regions().all(|region| region < BUFFERS * REGIONS_PER_BUFFER),
        "no such region",
    )?;
    for &slot in pipeline.blends.keys() {
        let attachment = pass.written(subpass, slot);
        let format = attachment.map(|it| scene.format_of(it));
        require(
            slot < COLOR_SLOTS && !format.is_some_and(Format::is_integer),
            "blends integers",
        )?;
    }
    let viewports = settings.viewports();
    for viewport in &viewports {
        let is_exact = viewport.area.2.is_power_of_two() && viewport.area.3.is_power_of_two();
        require(
            is_exact && viewport.depth_range().iter().all(|&it| it <= 1.0),
            "a viewport",
        )?;
    }
    require(
        settings.discard_rectangles.iter().all(|it| it.lies_in(Area::default())),
        "a discard rectangle is not in the image",
    )?;
    for rectangle in draw.sub_draws.iter().flat_map(|it| &it.rectangles) {
        let (layer, viewport) = draw.route_of(rectangle);
        require(layer <= pass.more_layers && viewport < viewports.len(), "no such route")?;
        let [left, top, right, bottom] = rectangle.edges();
        let misses_samples = rectangle.insets.iter().all(|it| it.rem_euclid(4) != 2);
        require(left < right && top < bottom && misses_samples, "a rectangle's edges")?;
        require(rectangle.shader_depth <= 32, "a depth that some drivers clamp")?;
    }
    Ok(())
}
