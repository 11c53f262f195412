//! Reads GFXReconstruct's `.gfxr` files. A trimmed file's state becomes a keyframe.

mod blocks;
mod calls;
mod converter;
mod ids;
mod meta;
mod meta_kind;
mod parameters;
mod pointers;
mod survey;
mod templates;

use std::io;
use std::path::{Path, PathBuf};

use vkreel_codec::Cursor;

pub(crate) use self::blocks::MAGIC;
use self::blocks::{Block, BlockKind, Blocks};
use self::converter::{Converter, END_MARKER};
use self::meta_kind::MetaKind;
use self::survey::Survey;
use crate::error::{ImportError, Result};
use crate::input::{Input, text};
use crate::limits::Budget;
use crate::origin::Converted;
use crate::paths::Paths;

pub(crate) fn convert(input: Input, paths: Paths) -> Result<Converted> {
    let budget = Budget::new(input.size());
    let folder = input.path().and_then(Path::parent).map(Path::to_owned);
    let mut blocks = Blocks::open(input)?;
    let survey = Survey::run(&mut blocks, budget.clone());
    let mut origin = paths.origin("gfxr", "GFXReconstruct", &survey.tool_version);
    origin.format_version.clone_from(&blocks.version);
    if survey.has_direct3d_calls && !survey.has_vulkan_calls {
        origin.api = "D3D12".to_owned();
        return paths.start(origin, &survey.program, None, budget)?.finish("unknown");
    }
    let converter = Converter::new(paths.start(origin, &survey.program, None, budget)?, survey);
    let mut reader = BlockReader {
        converter,
        folder,
        assets: None,
        is_in_assets: false,
    };
    let outcome = reader.run(&mut blocks, u64::MAX);
    reader.converter.finish(outcome, blocks.input.size())
}

/// Gives the converter the blocks of a capture, and those of the asset files that it names.
struct BlockReader {
    converter: Converter,
    /// Where asset files are looked for.
    folder: Option<PathBuf>,
    /// The asset file that was used last; `None` while its blocks run.
    assets: Option<(String, Blocks)>,
    is_in_assets: bool,
}

impl BlockReader {
    fn run(&mut self, blocks: &mut Blocks, count: u64) -> Result<()> {
        for _ in 0..count {
            let offset = blocks.offset;
            let Some(block) = blocks.next(&mut self.converter.output.budget)? else {
                break;
            };
            self.block(block)
                .map_err(|error| error.within(format_args!("the block at byte {offset}")))?;
        }
        Ok(())
    }

    fn block(&mut self, mut block: Block) -> Result<()> {
        let converter = &mut self.converter;
        match block.kind {
            BlockKind::Call => converter.call(block),
            BlockKind::MetaCommand => match block.fields.u32()? {
                id if matches!(MetaKind::of(id), MetaKind::RunAssetBlocks) => self.run_asset_blocks(block.fields),
                id => converter.meta_command(id, block),
            },
            BlockKind::FrameMarker if block.fields.u32()? == END_MARKER && !converter.is_in_state => {
                converter.end_frame()
            }
            BlockKind::StateMarker if !self.is_in_assets => converter.state_marker(block.fields),
            BlockKind::FrameMarker | BlockKind::StateMarker | BlockKind::Annotation => Ok(()),
            BlockKind::MethodCall => converter.output.limitation("the file's Direct3D calls were left out"),
            BlockKind::Unknown(0) => Err(ImportError::damaged("the block has no type")),
            BlockKind::Unknown(kind) => converter
                .output
                .limitation(format!("blocks of the unknown type {kind} were left out")),
        }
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
                if last.is_none() {
                    self.converter.output.budget.add_file(input.size());
                }
                Blocks::open(input).map_err(|error| in_assets(error, name))?
            }
        };
        (blocks.offset, self.is_in_assets) = (if offset == 0 { blocks.offset } else { offset }, true);
        let count = if count == 0 { u64::MAX } else { count.into() };
        self.run(&mut blocks, count).map_err(|error| in_assets(error, name))?;
        (self.assets, self.is_in_assets) = (Some((name.to_owned(), blocks)), false);
        Ok(())
    }
}

fn in_assets(error: ImportError, name: &str) -> ImportError {
    match error {
        ImportError::CutOff(size) => ImportError::damaged(format!("the asset file {name} is cut off at byte {size}")),
        ImportError::UnknownFormat => ImportError::damaged(format!("{name} is not an asset file")),
        other => other.within(format_args!("the asset file {name}")),
    }
}
