//! An open capture's blocks, and what its first and last ones say.

use vkreel_codec::Cursor;
use vkreel_files::Input;
use vkreel_schema::EntryPoint;

use crate::block::{self, Block, Fingerprint, Kind};
use crate::index::Index;
use crate::layout::{FILE_HEADER_SIZE, FOOTER_MAGIC, FOOTER_SIZE};
use crate::{Description, FORMAT_VERSION, FormatError, Summary};

pub(crate) struct Container {
    pub input: Input,
    /// Of its description and its last block. They tell when another capture has been copied into the same file.
    pub fingerprints: Vec<Fingerprint>,
    pub size: u64,
    pub version: u32,
    /// The file's command names, where they are not numbered as this build numbers them.
    pub foreign_names: Option<Vec<Result<EntryPoint, String>>>,
    pub index: Index,
    pub description: Description,
    pub summary: Summary,
    pub damage: Option<String>,
}

impl Container {
    pub fn empty(input: Input) -> Result<Self, FormatError> {
        Ok(Self {
            size: input.file().metadata().map_err(FormatError::Read)?.len(),
            input,
            fingerprints: Vec::new(),
            version: FORMAT_VERSION,
            foreign_names: None,
            index: Index::default(),
            description: Description::default(),
            summary: Summary::default(),
            damage: None,
        })
    }

    pub fn check_fingerprints(&self) -> Result<(), FormatError> {
        let is_unchanged = self
            .fingerprints
            .iter()
            .all(|fingerprint| fingerprint.is_in(self.input.file()));
        is_unchanged
            .then_some(())
            .ok_or_else(|| FormatError::Overwritten(self.input.name().to_owned()))
    }

    pub fn read_block(&self, offset: u64) -> Result<Block, FormatError> {
        let block = block::read(self.input.file(), self.size, offset);
        self.check_fingerprints().and(block)
    }

    /// The contents of the block that `index` lists under `number`.
    pub fn listed_block(&self, index: &Index, number: u32, expected: Kind) -> Result<Vec<u8>, FormatError> {
        let listed = index
            .blocks
            .get(number as usize)
            .map(|(offset, _)| self.read_block(*offset))
            .transpose()?;
        let block = listed.filter(|block| block.kind == expected);
        Ok(block
            .ok_or_else(|| FormatError::Damaged(format!("block {number} is not what its user says")))?
            .contents)
    }

    pub fn last_block(&self, kind: Kind) -> Result<Option<Vec<u8>>, FormatError> {
        let number = self.index.blocks.iter().rposition(|block| block.1 == kind);
        number
            .map(|number| self.listed_block(&self.index, number as u32, kind))
            .transpose()
    }

    pub fn read_preamble(&mut self) -> Result<(), FormatError> {
        let names = self.read_block(FILE_HEADER_SIZE)?;
        let description = self.read_block(names.end)?;
        if (names.kind, description.kind) != (Kind::NAMES, Kind::DESCRIPTION) {
            return Err(FormatError::Damaged(
                "it does not start with its names and description".to_owned(),
            ));
        }
        self.description = from_json(&description.contents)?;
        let names = String::from_utf8_lossy(&names.contents);
        if !names.split('\n').eq(EntryPoint::all().map(EntryPoint::name)) {
            let resolve = |name: &str| EntryPoint::from_name(name).ok_or_else(|| name.to_owned());
            self.foreign_names = Some(names.split('\n').take(u16::MAX.into()).map(resolve).collect());
        }
        Ok(())
    }

    pub fn read_index(&mut self) -> Result<(), FormatError> {
        let mut footer = [0; FOOTER_SIZE as usize];
        block::read_at(self.input.file(), &mut footer, self.size - FOOTER_SIZE)?;
        let block = footer
            .ends_with(&FOOTER_MAGIC)
            .then(|| self.read_block(Cursor::new(&footer).u64()?))
            .transpose()?;
        let block = block.filter(|block| block.kind == Kind::INDEX && block.end == self.size - FOOTER_SIZE);
        self.index = Index::decode(&block.ok_or(FormatError::CutOff(self.size))?.contents)?;
        // Reading a block of an unknown kind refuses it if it must be understood.
        for (offset, _) in self.index.blocks.iter().filter(|block| !block.1.is_known()) {
            self.read_block(*offset)?;
        }
        self.summary = from_json(&self.last_block(Kind::SUMMARY)?.ok_or(FormatError::CutOff(self.size))?)?;
        Ok(())
    }
}

pub(crate) fn from_json<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Result<T, FormatError> {
    serde_json::from_slice(bytes).map_err(|error| FormatError::Damaged(error.to_string()))
}
