//! What experiments do to a picture and to the frame's time.

use std::collections::BTreeSet;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ImageId};
use vkreel_editing::Experiment;
use vkreel_files::{Destination, Input};
use vkreel_pixels::{DisplayMapping, FileType, Texels};
use vkreel_shader::Language;

use super::{AddExperiment, ExperimentKind, all_but};
use crate::contents::TexturePart;
use crate::explain::metrics::{Timing, frame_time};
use crate::model::Rectangle;
use crate::queries::Appearance;
use crate::values::{Real, ResourceRef};
use crate::{Blob, Effect, GpuUse, Inspector, Query, QueryError, Result};

/// The arguments that say what is compared.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ComparedPicture {
    /// The image to compare; by default the first colour slot in use at the event, or at the last draw before it.
    pub resource_id: Option<ResourceRef>,
    /// The event after which it is compared; by default the selected event, or else the last.
    pub event_id: Option<EventId>,
    /// How often each side is timed; 5 by default, and 0 for no times.
    pub runs: Option<u32>,
    #[serde(flatten)]
    pub part: TexturePart,
    #[serde(flatten)]
    pub appearance: Appearance,
}

/// The picture and the frame's time without and with the experiments, and their difference.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct CompareExperiments {
    #[serde(flatten)]
    pub picture: ComparedPicture,
    /// The experiments that "before" goes without; by default all.
    pub experiment_ids: Option<Vec<u32>>,
}

/// Adds an experiment, compares the frame without and with it, and undoes it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TryExperiment {
    #[serde(flatten)]
    pub experiment: AddExperiment,
    /// The file that holds the shader (`.spv`, `.hlsl` or GLSL), the image or the state.
    pub file: Option<PathBuf>,
    /// Further experiments to combine with it: a list of objects with the arguments of `add_experiment`.
    pub also: Option<Vec<AddExperiment>>,
    /// A folder for `before.png`, `after.png` and `difference.png`, which the result then leaves out.
    pub output: Option<PathBuf>,
    #[serde(flatten)]
    pub picture: ComparedPicture,
}

/// How a picture and the frame's time differ without and with experiments.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ExperimentComparison {
    pub event_id: EventId,
    pub resource_id: ImageId,
    pub size: [u32; 2],
    pub changed_pixels: u64,
    /// The smallest rectangle that holds them.
    pub changed_region: Option<Rectangle>,
    /// In any channel.
    pub max_difference: Real,
    /// The frame's GPU time.
    pub time_before_ms: Option<Timing>,
    pub time_after_ms: Option<Timing>,
    /// Between the medians. It means little unless it is above their spreads.
    pub time_change_ms: Option<f64>,
    /// Why either picture may be wrong.
    pub notes: Vec<String>,
    /// PNG files.
    pub before: Option<Blob>,
    pub after: Option<Blob>,
    /// Each channel's change, with the greatest shown at full brightness. A change of alpha is grey.
    pub difference: Option<Blob>,
}

/// Where two versions of an image differ.
#[derive(Default)]
pub(in crate::explain) struct Changes {
    /// Each pixel that differs, row by row, with the size of each channel's change.
    pub pixels: Vec<([u32; 2], [f32; 4])>,
}

impl Changes {
    pub fn between(before: &Texels, after: &Texels) -> Result<Self> {
        let mut pixels = Vec::new();
        let texel_size = before.texel_bytes().len() / (before.width() as usize * before.height() as usize).max(1);
        let [old, new] = [before, after].map(|texels| texels.texel_bytes().chunks_exact(texel_size.max(1)));
        for (index, _) in (0u32..).zip(old.zip(new)).filter(|(_, (old, new))| old != new) {
            let [x, y] = [index % before.width(), index / before.width()];
            let old = before.texel(x, y)?;
            let new = after.texel(x, y)?;
            // A packed texel may have bits that mean nothing.
            if old.to_bits() != new.to_bits() {
                let old = old.to_f32();
                let new = new.to_f32();
                let size = |at: usize| {
                    if old[at].to_bits() == new[at].to_bits() {
                        0.0
                    } else {
                        (old[at] - new[at]).abs().min(f32::MAX)
                    }
                };
                pixels.push(([x, y], std::array::from_fn(size)));
            }
        }
        Ok(Self { pixels })
    }

    pub fn region(&self) -> Option<Rectangle> {
        let along = |axis: usize| self.pixels.iter().map(move |(pixel, _)| pixel[axis]);
        let ([x, y], [right, bottom]) = ([along(0).min()?, along(1).min()?], [along(0).max()?, along(1).max()?]);
        Some(Rectangle {
            x: x as i32,
            y: y as i32,
            width: right - x + 1,
            height: bottom - y + 1,
        })
    }

    fn greatest(&self) -> f32 {
        self.pixels.iter().flat_map(|(_, change)| *change).fold(0.0, f32::max)
    }

    fn picture(&self, [width, height]: [u32; 2]) -> Result<Texels<'static>> {
        let mut colours = vec![[0.0, 0.0, 0.0, 1.0]; width as usize * height as usize];
        let greatest = self.greatest();
        for ([x, y], [red, green, blue, alpha]) in &self.pixels {
            let [red, green, blue] = [red, green, blue].map(|change| change.max(alpha / 2.0) / greatest);
            colours[*y as usize * width as usize + *x as usize] = [red, green, blue, 1.0];
        }
        Ok(Texels::from_colours(&colours, width, height)?)
    }
}

impl ComparedPicture {
    fn compare(
        &self,
        frame: &Inspector,
        without: Vec<Experiment>,
        with: Vec<Experiment>,
    ) -> Result<ExperimentComparison> {
        let slice = frame.find_slice(self.event_id, self.resource_id.as_ref(), &self.part)?;
        let mut notes = BTreeSet::new();
        let mut side = |experiments| {
            frame.with_experiments(experiments, || {
                let texels = frame.read_texels(&slice)?;
                notes.extend(frame.experiment_notes()?);
                Ok((texels, frame_time(frame, self.runs)?))
            })
        };
        let ((before, time_before_ms), (after, time_after_ms)) = (side(without)?, side(with)?);
        let changes = Changes::between(&before, &after)?;
        let mapping = self.appearance.mapping(&before, "rgb")?;
        let plain = DisplayMapping {
            flip_y: mapping.flip_y,
            ..Appearance::default().mapping(&before, "rgb")?
        };
        Ok(ExperimentComparison {
            event_id: slice.event.id,
            resource_id: slice.image,
            size: slice.size,
            changed_pixels: changes.pixels.len() as u64,
            changed_region: changes.region(),
            max_difference: changes.greatest().into(),
            time_change_ms: time_before_ms
                .zip(time_after_ms)
                .map(|(before, after)| after.median - before.median),
            time_before_ms,
            time_after_ms,
            notes: notes.into_iter().collect(),
            before: Some(before.encode(FileType::Png, &mapping)?.into()),
            after: Some(after.encode(FileType::Png, &mapping)?.into()),
            difference: Some(changes.picture(slice.size)?.encode(FileType::Png, &plain)?.into()),
        })
    }
}

impl Query for CompareExperiments {
    const NAME: &'static str = "compare_experiments";
    const GPU: GpuUse = GpuUse::Always;
    type Output = ExperimentComparison;

    fn run(&self, frame: &Inspector) -> Result<ExperimentComparison> {
        let without = all_but(frame, self.experiment_ids.as_deref())?;
        self.picture.compare(frame, without, frame.experiments()?)
    }
}

impl Query for TryExperiment {
    const NAME: &'static str = "try_experiment";
    const GPU: GpuUse = GpuUse::Always;
    const EFFECT: Effect = Effect::UsesFiles;
    type Output = ExperimentComparison;

    fn run(&self, frame: &Inspector) -> Result<ExperimentComparison> {
        // A pipe is read all the same, and cannot be overwritten.
        let _input = self.file.as_deref().filter(|path| path.is_file()).map(Input::open);
        let experiment = self.with_file()?;
        let names = ["before.png", "after.png", "difference.png"];
        let paths = self
            .output
            .iter()
            .flat_map(|folder| names.map(|name| folder.join(name)));
        let destinations = paths
            .map(|path| Destination::claim_with_folder(&path))
            .collect::<Result<Vec<_>, _>>()?;
        let mut with = frame.experiments()?;
        for added in [&experiment].into_iter().chain(self.also.iter().flatten()) {
            with.push(frame.with_experiments(with.clone(), || added.build(frame, 0))?);
        }
        let mut result = self.picture.compare(frame, frame.experiments()?, with)?;
        let pictures = [&mut result.before, &mut result.after, &mut result.difference];
        for (destination, png) in destinations.iter().zip(pictures) {
            destination.write(&png.take().unwrap_or_default())?;
        }
        Ok(result)
    }
}

impl TryExperiment {
    fn with_file(&self) -> Result<AddExperiment> {
        let mut experiment = self.experiment.clone();
        let Some(path) = &self.file else { return Ok(experiment) };
        let unreadable = |error: std::io::Error| QueryError::File(format!("cannot read {}: {error}", path.display()));
        let bytes = || std::fs::read(path).map(Blob::from).map_err(unreadable);
        let text = || std::fs::read_to_string(path).map_err(unreadable);
        let is_of = |wanted: &str| {
            path.extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
        };
        match experiment.kind {
            ExperimentKind::Shader if is_of("spv") => experiment.spirv = Some(bytes()?),
            ExperimentKind::Shader => {
                experiment.language = experiment.language.or(is_of("hlsl").then_some(Language::Hlsl));
                experiment.source = Some(text()?);
            }
            ExperimentKind::Texture => experiment.image = Some(bytes()?),
            ExperimentKind::State => experiment.state = Some(text()?.into()),
            _ => {
                return Err(QueryError::Usage(
                    "only the kinds shader, texture and state take a file".to_owned(),
                ));
            }
        }
        Ok(experiment)
    }
}

#[cfg(test)]
mod tests {
    use vulkanalia::vk::Format;

    use super::{Changes, Texels};

    #[test]
    fn a_change_in_the_last_texel_of_a_compressed_block_is_found() {
        // White and black, and then two bits for each texel, which pick one of them.
        let blocks = [0, 0x40].map(|last_row| [0xff, 0xff, 0, 0, 0, 0, 0, last_row]);
        let [before, after] = blocks
            .each_ref()
            .map(|it| Texels::of_colour(it, Format::BC1_RGB_UNORM_BLOCK, 4, 4).unwrap());
        assert_eq!(
            Changes::between(&before, &after).unwrap().pixels,
            [([3, 3], [1.0, 1.0, 1.0, 0.0])]
        );
    }
}
