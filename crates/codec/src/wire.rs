//! Reading little-endian bytes that may be cut short.

/// Structs nest this deep only in a damaged file.
pub(crate) const MAX_DEPTH: u32 = 32;

/// Why some bytes are not a call or a record.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CodecError {
    #[error("the data ends early")]
    CutShort,
    #[error("{0} has bytes left over")]
    LeftOver(&'static str),
    #[error("{member} has {stored} elements, but its count says {expected}")]
    WrongCount {
        member: &'static str,
        stored: usize,
        expected: usize,
    },
    #[error("{0} is null, but Vulkan reads it")]
    Missing(&'static str),
    #[error("{0} does not hold what its selector says")]
    WrongSelection(&'static str),
    #[error("a chain holds a struct of type {0}, which this vkreel does not know")]
    UnknownStruct(i32),
    #[error("command number {0} is not in the table of names")]
    UnknownCommand(u16),
    #[error("{0} is not recorded into command buffers")]
    NotRecordable(&'static str),
    #[error("structs are nested more than {MAX_DEPTH} deep")]
    TooDeep,
}

impl CodecError {
    pub(crate) fn wrong_count(member: &'static str, stored: usize, expected: usize) -> Self {
        Self::WrongCount {
            member,
            stored,
            expected,
        }
    }
}

/// Reads values from the front of some bytes. Each read fails with [`CodecError::CutShort`] if too few are left.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(&'a [u8]);

macro_rules! read_integers {
    ($($name:ident)*) => {$(
        /// Reads a little-endian integer of this type.
        #[inline]
        pub fn $name(&mut self) -> Result<$name, CodecError> {
            let (bytes, rest) = self.0.split_first_chunk().ok_or(CodecError::CutShort)?;
            self.0 = rest;
            Ok($name::from_le_bytes(*bytes))
        }
    )*};
}

impl<'a> Cursor<'a> {
    read_integers!(u8 u16 u32 u64 i32);

    /// Starts at the first byte.
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    /// The bytes that have not been read yet.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.0
    }

    /// Whether every byte has been read.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The next `length` bytes.
    #[inline]
    pub fn take(&mut self, length: usize) -> Result<&'a [u8], CodecError> {
        let (bytes, rest) = self.0.split_at_checked(length).ok_or(CodecError::CutShort)?;
        self.0 = rest;
        Ok(bytes)
    }

    /// Bytes that follow their 32-bit length.
    #[inline]
    pub fn sized(&mut self) -> Result<&'a [u8], CodecError> {
        let length = self.u32()?;
        self.take(length as usize)
    }

    /// The number of elements behind a pointer, or `None` for a null pointer. Each element takes at least one byte,
    /// so the count is bounded by the data that is left.
    #[inline]
    pub fn count(&mut self) -> Result<Option<usize>, CodecError> {
        match (self.u32()? as usize).checked_sub(1) {
            Some(count) if count > self.0.len() => Err(CodecError::CutShort),
            count => Ok(count),
        }
    }

    /// The table index and the bytes of the next struct of a chain, or `None` at its end.
    #[inline]
    pub fn chained(&mut self) -> Result<Option<(u16, &'a [u8])>, CodecError> {
        let s_type = self.i32()?;
        if s_type == 0 {
            return Ok(None);
        }
        let index = vkreel_schema::Struct::index_of_s_type(vulkanalia::vk::StructureType::from_raw(s_type));
        Ok(Some((index.ok_or(CodecError::UnknownStruct(s_type))?, self.sized()?)))
    }
}

/// Appends what `write` appends, after its 32-bit length.
pub(crate) fn write_sized(out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    let start = begin_sized(out);
    write(out);
    end_sized(out, start);
}

pub(crate) fn begin_sized(out: &mut Vec<u8>) -> usize {
    out.extend_from_slice(&[0; 4]);
    out.len()
}

pub(crate) fn end_sized(out: &mut [u8], start: usize) {
    let length = (out.len() - start) as u32;
    out[start - 4..start].copy_from_slice(&length.to_le_bytes());
}
