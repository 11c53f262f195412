//! Reads GFXReconstruct's `.gfxr` files. A trimmed file's state becomes a keyframe.

mod blocks;
mod calls;
mod ids;
mod meta;
mod parameters;
mod survey;
mod templates;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use vkreel_codec::Cursor;
use vkreel_format::{Body, Boundary, FrameEnd, KeyframeBegin, KeyframeEnd};
use vulkanalia::vk;

pub(crate) use self::blocks::MAGIC;
use self::blocks::{Block, Blocks, Kind};
use self::calls::OpenRecording;
use self::ids::Ids;
use self::survey::Survey;
use self::templates::Templates;
use crate::error::{ImportError, Result};
use crate::input::{Input, text};
use crate::limits::Budget;
use crate::output::Output;
use crate::{Converted, Job};

const BEGIN_MARKER: u32 = 1;
const END_MARKER: u32 = 2;

struct Converter {
    output: Output,
    survey: Survey,
    ids: Ids,
    templates: Templates,
    recordings: FxHashMap<u64, OpenRecording>,
    /// Of the images whose contents are being uploaded.
    layouts: BTreeMap<u64, vk::ImageLayout>,
    /// Where asset files are looked for.
    folder: Option<PathBuf>,
    /// The asset file that was used last; `None` while its blocks run.
    assets: Option<(String, Blocks)>,
    is_in_assets: bool,
    is_in_state: bool,
    frame: u64,
    /// What a frame marker would stand for if it came now.
    boundary: Boundary,
    has_open_frame: bool,
    has_calls: bool,
    is_trimmed: bool,
    /// The program has destroyed a device or an instance.
    has_ended: bool,
    args: Vec<u8>,
}

pub(crate) fn convert(input: Input, job: Job) -> Result<Converted> {
    let budget = Budget::new(input.size());
    let folder = input.path().and_then(Path::parent).map(Path::to_owned);
    let mut blocks = Blocks::open(input)?;
    let survey = Survey::run(&mut blocks, budget.clone());
    let mut origin = job.origin("gfxr", "GFXReconstruct", &survey.tool_version);
    origin.format_version.clone_from(&blocks.version);
    if survey.has_direct3d_calls && !survey.has_vulkan_calls {
        origin.api = "D3D12".to_owned();
        return job.start(origin, &survey.program, None, budget)?.finish("unknown");
    }
    let mut converter = Converter {
        output: job.start(origin, &survey.program, None, budget)?,
        survey,
        ids: Ids::default(),
        templates: Templates::default(),
        recordings: FxHashMap::default(),
        layouts: BTreeMap::new(),
        folder,
        assets: None,
        is_in_assets: false,
        is_in_state: false,
        frame: 0,
        boundary: Boundary::Application,
        has_open_frame: false,
        has_calls: false,
        is_trimmed: false,
        has_ended: false,
        args: Vec::new(),
    };
    let outcome = converter.run(&mut blocks, u64::MAX);
    converter.finish(outcome, blocks.input.size())
}

impl Converter {
    fn run(&mut self, blocks: &mut Blocks, count: u64) -> Result<()> {
        for _ in 0..count {
            let offset = blocks.offset;
            let Some(block) = blocks.next(&mut self.output.budget)? else {
                break;
            };
            self.block(block)
                .map_err(|error| error.within(format_args!("the block at byte {offset}")))?;
        }
        Ok(())
    }

    fn block(&mut self, mut block: Block) -> Result<()> {
        match block.kind {
            Kind::Call => self.call(block),
            Kind::MetaCommand => self.meta_command(block),
            Kind::FrameMarker if block.fields.u32()? == END_MARKER && !self.is_in_state => self.end_frame(),
            Kind::StateMarker if !self.is_in_assets => self.state_marker(block.fields),
            Kind::FrameMarker | Kind::StateMarker | Kind::Annotation => Ok(()),
            Kind::MethodCall => self.output.limitation("the file's Direct3D calls were left out"),
            Kind::Unknown(0) => Err(ImportError::damaged("the block has no type")),
            Kind::Unknown(kind) => self
                .output
                .limitation(format!("blocks of the unknown type {kind} were left out")),
        }
    }

    fn state_marker(&mut self, mut fields: Cursor) -> Result<()> {
        match (fields.u32()?, self.is_in_state) {
            (BEGIN_MARKER, false) if self.frame == 0 && !self.is_trimmed => {
                // GFXReconstruct counts frames from 1.
                self.frame = fields.u64()?.saturating_sub(1).min(u32::MAX.into());
                (self.is_in_state, self.is_trimmed) = (true, true);
                self.output
                    .write_own(Body::KeyframeBegin(KeyframeBegin { frame: self.frame }))
            }
            (END_MARKER, true) => {
                self.write_layouts()?;
                self.is_in_state = false;
                self.output.write_own(Body::KeyframeEnd(KeyframeEnd {}))
            }
            _ => Err(ImportError::unreadable("a state marker is out of place")),
        }
    }

    fn end_frame(&mut self) -> Result<()> {
        let boundary = std::mem::replace(&mut self.boundary, Boundary::Application);
        self.output.write_own(Body::FrameEnd(FrameEnd {
            frame: self.frame,
            boundary,
        }))?;
        (self.frame, self.has_open_frame) = (self.frame + 1, false);
        Ok(())
    }

    /// The name comes from the capture, so only its last part is used, and only beside the capture.
    fn run_asset_blocks(&mut self, mut fields: Cursor) -> Result<()> {
        let _thread = fields.u64()?;
        let count = fields.u32()?;
        let offset = fields.u64()?;
        let path = text(fields.sized()?);
        if self.is_in_assets {
            return Err(ImportError::Unsupported(
                "an asset file that refers to another".to_owned(),
            ));
        }
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        let mut blocks = match self.assets.take() {
            Some((last, blocks)) if last == name => blocks,
            last => {
                let path = self.folder.as_ref().map(|folder| folder.join(name));
                let input = path
                    .ok_or(io::ErrorKind::NotFound.into())
                    .and_then(|path| Input::open(&path));
                let input = input.map_err(|cause| ImportError::MissingAssets {
                    name: name.into(),
                    cause,
                })?;
                self.output
                    .budget
                    .add_file(if last.is_none() { input.size() } else { 0 });
                Blocks::open(input).map_err(|error| in_assets(error, name))?
            }
        };
        (blocks.offset, self.is_in_assets) = (if offset == 0 { blocks.offset } else { offset }, true);
        let count = if count == 0 { u64::MAX } else { count.into() };
        self.run(&mut blocks, count).map_err(|error| in_assets(error, name))?;
        (self.assets, self.is_in_assets) = (Some((name.to_owned(), blocks)), false);
        Ok(())
    }

    /// A program that dies leaves a file that is cut off, whose calls are still worth having.
    fn finish(mut self, outcome: Result<()>, file_size: u64) -> Result<Converted> {
        match outcome {
            Ok(()) if self.is_in_state || !self.has_calls => return Err(ImportError::CutOff(file_size)),
            Ok(()) if self.has_open_frame => {
                self.boundary = Boundary::Trailing;
                self.end_frame()?;
            }
            Ok(()) => {}
            Err(error @ (ImportError::CutOff(_) | ImportError::Damaged(_))) if self.has_calls && !self.is_in_state => {
                self.output.origin.damage = Some(error.to_string());
            }
            Err(ImportError::Unreadable(cause)) if self.has_calls && !self.is_in_state => {
                self.output.limitation(format!(
                    "the rest of the file was left out: this vkreel cannot read it ({cause})"
                ))?;
            }
            Err(error) => return Err(error),
        }
        self.output.finish(match (self.has_ended, self.is_trimmed) {
            (true, _) => "exit",
            (false, true) => "range",
            (false, false) => "unknown",
        })
    }
}

fn in_assets(error: ImportError, name: &str) -> ImportError {
    match error {
        ImportError::CutOff(size) => ImportError::damaged(format!("the asset file {name} is cut off at byte {size}")),
        ImportError::UnknownFormat => ImportError::damaged(format!("{name} is not an asset file")),
        other => other.within(format_args!("the asset file {name}")),
    }
}
