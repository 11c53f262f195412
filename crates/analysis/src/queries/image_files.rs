//! Images as files.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ImageId};
use vkreel_files::Destination;
use vkreel_pixels::{Channels, DdsShape, DisplayMapping, FileType, encode_dds};
use vulkanalia::vk;

use super::DrawCallState;
use crate::contents::{Aspect, Slice, TexturePart};
use crate::values::{Named, Real, ResourceRef};
use crate::{Blob, Effect, GpuUse, Inspector, Query, QueryError, Result};

/// How values become the colours of an eight-bit picture.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Appearance {
    /// The letters of `rgba` to show. One alone is shown in grey.
    pub channels: Option<String>,
    /// The values shown as black and as white; by default 0 and 1, or 0 and 255 for integers.
    pub range: Option<[f64; 2]>,
    /// Show the least value as black and the greatest as white.
    #[serde(default)]
    pub auto_range: bool,
    /// Take the values as linear light, and apply the sRGB curve.
    #[serde(default)]
    pub gamma: bool,
    /// Show NaN in red, infinities in green and negative values in blue, over a grey picture.
    #[serde(default)]
    pub highlight_invalid: bool,
    /// Put the last row on top, as OpenGL's render targets need.
    #[serde(default)]
    pub flip_y: bool,
}

impl Appearance {
    /// `usual_channels` are those shown if none are given.
    pub fn mapping(&self, texels: &vkreel_pixels::Texels, usual_channels: &str) -> Result<DisplayMapping> {
        let channels: Channels = self.channels.as_deref().unwrap_or(usual_channels).parse()?;
        let shown = std::array::from_fn(|at| {
            channels.0[at] && texels.channels()[at] && (at < 3 || channels.0[..3] == [false; 3])
        });
        let fitted = self
            .auto_range
            .then(|| texels.without_srgb_decoding().statistics().range(shown))
            .flatten();

        Ok(DisplayMapping {
            range: self.range.or(fitted.filter(|[low, high]| low < high)),
            channels,
            gamma: self.gamma,
            highlight_invalid: self.highlight_invalid,
            flip_y: self.flip_y,
        })
    }
}

/// A picture of an image, as the bytes of a PNG file. It is opaque unless `channels` has `a`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetTextureImage {
    /// An image; by default the first colour slot in use at the event, or at the last draw before it.
    pub resource_id: Option<ResourceRef>,
    /// By default the selected event, or else the last.
    pub event_id: Option<EventId>,
    #[serde(flatten)]
    pub part: TexturePart,
    #[serde(flatten)]
    pub appearance: Appearance,
    /// Leave out rows and columns until neither side of the picture is longer than this.
    pub max_size: Option<u32>,
}

/// A picture of an image after an event. `size` is the image's, also where the picture is smaller.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TextureImage {
    pub event_id: EventId,
    pub resource_id: ImageId,
    pub name: String,
    pub size: [u32; 2],
    pub format: Named<vk::Format>,
    /// The values shown as black and as white, unless they are the usual ones.
    pub range: Option<[Real; 2]>,
    pub png: Blob,
}

impl Query for GetTextureImage {
    const NAME: &'static str = "get_texture_image";
    const GPU: GpuUse = GpuUse::Always;
    type Output = TextureImage;

    fn run(&self, frame: &Inspector) -> Result<TextureImage> {
        let slice = frame.find_slice(self.event_id, self.resource_id.as_ref(), &self.part)?;
        let texels = frame.read_texels(&slice)?.thinned(self.max_size.unwrap_or(u32::MAX));
        let mapping = self.appearance.mapping(&texels, "rgb")?;
        Ok(TextureImage {
            event_id: slice.event.id,
            resource_id: slice.image,
            name: frame.model()?.objects().name(slice.image),
            size: slice.size,
            format: Named(slice.format),
            range: mapping.range.map(|range| range.map(Real)),
            png: texels.encode(FileType::Png, &mapping)?.into(),
        })
    }
}

/// Writes an image to a png, jpg, bmp, tga, hdr, exr or dds file.
///
/// The last three keep the values. A dds file gets every mip level and layer unless one is given.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct SaveTexture {
    /// An image.
    pub resource_id: ResourceRef,
    /// The file to write. Its folder is made if need be.
    pub path: PathBuf,
    /// The type of file; by default the path's extension.
    pub fmt: Option<String>,
    /// By default the selected event, or else the last.
    pub event_id: Option<EventId>,
    #[serde(flatten)]
    pub part: TexturePart,
    #[serde(flatten)]
    pub appearance: Appearance,
}

/// An image, and the file that it was written to.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SavedTexture {
    pub status: String,
    pub event_id: EventId,
    pub resource_id: ImageId,
    pub name: String,
    /// `color`, `depth`, `stencil`, or a plane.
    #[serde(rename = "type")]
    pub aspect: Aspect,
    pub size: [u32; 2],
    pub format: Named<vk::Format>,
    pub mip: u32,
    pub file_type: String,
    pub output_path: PathBuf,
}

fn file_type(fmt: Option<&str>, path: &Path) -> Result<FileType> {
    Ok(fmt.map_or_else(|| FileType::from_path(path), str::parse)?)
}

fn saved(frame: &Inspector, slice: &Slice, file_type: FileType, path: &Path) -> Result<SavedTexture> {
    Ok(SavedTexture {
        status: "saved".to_owned(),
        event_id: slice.event.id,
        resource_id: slice.image,
        name: frame.model()?.objects().name(slice.image),
        aspect: slice.aspect,
        size: slice.size,
        format: Named(slice.format),
        mip: slice.mip,
        file_type: file_type.extension().to_owned(),
        output_path: path.to_owned(),
    })
}

fn save(
    frame: &Inspector,
    slice: &Slice,
    path: &Path,
    file_type: FileType,
    appearance: &Appearance,
) -> Result<SavedTexture> {
    let destination = Destination::claim_with_folder(path)?;
    let texels = frame.read_texels(slice)?;
    destination.write(&texels.encode(file_type, &appearance.mapping(&texels, "rgba")?)?)?;
    saved(frame, slice, file_type, path)
}

impl Query for SaveTexture {
    const NAME: &'static str = "save_texture";
    const GPU: GpuUse = GpuUse::Always;
    const EFFECT: Effect = Effect::UsesFiles;
    type Output = SavedTexture;

    fn run(&self, frame: &Inspector) -> Result<SavedTexture> {
        let file_type = file_type(self.fmt.as_deref(), &self.path)?;
        let first = frame.find_slice(self.event_id, Some(&self.resource_id), &self.part)?;
        if file_type != FileType::Dds || self.part.mip.is_some() || self.part.layer.or(self.part.view).is_some() {
            return save(frame, &first, &self.path, file_type, &self.appearance);
        }
        let destination = Destination::claim_with_folder(&self.path)?;
        let image = first.image_in(frame.model()?.objects())?;
        let mut slices = Vec::new();
        for (layer, mip) in (0..image.layers).flat_map(|layer| (0..image.mips).map(move |mip| (layer, mip))) {
            for depth in 0..image.mip_extent(mip).depth {
                slices.push(frame.read_texels(&Slice {
                    mip,
                    layer: layer + depth,
                    ..first
                })?);
            }
        }
        let is_cube = image.flags.contains(vk::ImageCreateFlags::CUBE_COMPATIBLE) && image.layers % 6 == 0;
        let shape = DdsShape {
            mip_levels: image.mips,
            array_layers: image.layers,
            depth: image.extent.depth,
            is_cube,
        };
        destination.write(&encode_dds(&slices, shape)?)?;
        saved(frame, &first, file_type, &self.path)
    }
}

/// Writes a render target, as it is after an event, to an image file.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct SaveRenderTarget {
    /// An image; by default the first colour slot in use at the event, or at the last draw before it.
    pub resource_id: Option<ResourceRef>,
    /// The file to write, whose extension gives its type; `target-ID.png` by default.
    pub path: Option<PathBuf>,
    /// By default the selected event, or else the last.
    pub event_id: Option<EventId>,
    #[serde(flatten)]
    pub part: TexturePart,
    #[serde(flatten)]
    pub appearance: Appearance,
}

/// The render target that was written to a file, as a list of one.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SavedTargets {
    pub event_id: EventId,
    pub count: usize,
    pub saved: Vec<SavedTexture>,
}

impl Query for SaveRenderTarget {
    const NAME: &'static str = "save_render_target";
    const GPU: GpuUse = GpuUse::Always;
    const EFFECT: Effect = Effect::UsesFiles;
    type Output = SavedTargets;

    fn run(&self, frame: &Inspector) -> Result<SavedTargets> {
        let slice = frame.find_slice(self.event_id, self.resource_id.as_ref(), &self.part)?;
        let path = self
            .path
            .clone()
            .unwrap_or_else(|| format!("target-{}.png", slice.image).into());
        let saved = save(frame, &slice, &path, file_type(None, &path)?, &self.appearance)?;
        Ok(SavedTargets {
            event_id: slice.event.id,
            count: 1,
            saved: vec![saved],
        })
    }
}

/// Writes each render target of a draw to a folder and, on request, each texture that it reads.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ExportDrawTextures {
    /// An action.
    pub event_id: EventId,
    /// The folder, which is made if need be. Files are named `event-ID-color0`, `event-ID-depth` and so on.
    pub path: PathBuf,
    /// The type of file; `png` by default.
    pub fmt: Option<String>,
    /// Also the textures that the shaders read.
    #[serde(default)]
    pub inputs: bool,
}

/// The images of a draw that were written to a folder, and those that could not be.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ExportedTextures {
    pub event_id: EventId,
    pub exported_count: usize,
    pub exported: Vec<SavedTexture>,
    pub skipped_count: usize,
    /// Those whose format vkreel cannot decode.
    pub skipped: Vec<SkippedTexture>,
}

/// An image that was not written, and why.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SkippedTexture {
    pub resource_id: ImageId,
    pub name: String,
    pub size: [u32; 2],
    pub reason: String,
}

impl Query for ExportDrawTextures {
    const NAME: &'static str = "export_draw_textures";
    const GPU: GpuUse = GpuUse::Always;
    const EFFECT: Effect = Effect::UsesFiles;
    type Output = ExportedTextures;

    fn run(&self, frame: &Inspector) -> Result<ExportedTextures> {
        let model = frame.model()?;
        let event_id = self.event_id;
        let file_type = self.fmt.as_deref().unwrap_or("png").parse::<FileType>()?;
        let has_images = |action: &crate::model::Action| {
            model.subpass_at(&action.event).is_some() || (self.inputs && action.runs_shaders())
        };
        let action = model.action_where(event_id, "an action in a render pass", has_images)?;
        let state = model.state(&action.event)?;
        let mut wanted = Vec::new();
        if let Some(subpass) = state.subpass() {
            let colors = subpass
                .colors
                .iter()
                .map(|it| (format!("color{}", it.slot), it, Aspect::Color));
            let depth = subpass.depth.iter().map(|it| ("depth".to_owned(), it, Aspect::Depth));
            let stencil = subpass
                .stencil
                .iter()
                .map(|it| ("stencil".to_owned(), it, Aspect::Stencil));
            let targets = colors.chain(depth).chain(stencil);
            wanted.extend(targets.map(|(role, target, aspect)| (role, target.view_id.untyped(), Some(aspect))));
        }
        if self.inputs {
            let textures = DrawCallState::at(frame, action, &state, false)?.textures;
            let read = std::collections::BTreeSet::from_iter(textures.iter().map(|it| it.resource_id));
            wanted.extend(read.into_iter().map(|id| (format!("texture{id}"), id.into(), None)));
        }
        let mut exported = Vec::new();
        let mut skipped = Vec::new();
        for (role, id, aspect) in wanted {
            let part = TexturePart {
                aspect,
                ..TexturePart::default()
            };
            let slice = frame.find_slice(Some(event_id), Some(&id.into()), &part)?;
            let path = self
                .path
                .join(format!("event-{event_id}-{role}.{}", file_type.extension()));
            match save(frame, &slice, &path, file_type, &Appearance::default()) {
                Err(QueryError::Unavailable(reason)) => {
                    let name = model.objects().name(slice.image);
                    skipped.push(SkippedTexture {
                        resource_id: slice.image,
                        name,
                        size: slice.size,
                        reason,
                    });
                }
                result => exported.push(result?),
            }
        }
        Ok(ExportedTextures {
            event_id,
            exported_count: exported.len(),
            exported,
            skipped_count: skipped.len(),
            skipped,
        })
    }
}
