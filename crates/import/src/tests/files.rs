//! Takes the other tools' files apart and puts them together again, without the readers' help.

use std::io::Write;

use vkreel_codec::Cursor;

use super::bytes;

pub const WHOLE_GFXR: &[u8] = include_bytes!("../../fixtures/swapchain.gfxr");
pub const TRIMMED_GFXR: &[u8] = include_bytes!("../../fixtures/swapchain-trimmed.gfxr");
pub const INDIRECT_RDC: &[u8] = include_bytes!("../../fixtures/indirect-draws.rdc");
pub const SECONDARIES_RDC: &[u8] = include_bytes!("../../fixtures/secondaries.rdc");

pub trait Part {
    fn bytes(self) -> Vec<u8>;
}

macro_rules! parts {
    ($($type:ty: $bytes:expr,)*) => {$(
        impl Part for $type {
            fn bytes(self) -> Vec<u8> {
                $bytes(self).into()
            }
        }
    )*};
}

parts! {
    u8: u8::to_le_bytes,
    u32: u32::to_le_bytes,
    u64: u64::to_le_bytes,
    &[u8]: Vec::from,
    &str: Vec::from,
    Vec<u8>: Vec::from,
}

pub const META_COMMAND: u32 = 3;
pub const CALL: u32 = 4;
pub const COMPRESSED: u32 = 1 << 31;

/// The type and the uncompressed body of each block.
#[derive(Clone)]
pub struct Gfxr(pub Vec<(u32, Vec<u8>)>);

/// The bytes before a block's compressed part, and where among them its size is if it is not added for compression.
fn uncompressed_head(kind: u32, body: &[u8]) -> Option<(usize, Option<usize>)> {
    match (kind, body[0]) {
        (CALL, _) => Some((12, None)),
        (META_COMMAND, 2 | 7) => Some((36, Some(28))),
        (META_COMMAND, 8) => Some((48 + 8 * usize::from(body[44]), Some(28))),
        _ => None,
    }
}

impl Gfxr {
    pub fn parse(file: &[u8]) -> Self {
        let mut rest = Cursor::new(&file[24..]);
        let mut blocks = Vec::new();
        while let (Ok(size), Ok(kind)) = (rest.u64(), rest.u32()) {
            let mut body = rest.take(size as usize).unwrap().to_vec();
            if kind & COMPRESSED != 0 {
                let (head, size_at) = uncompressed_head(kind & !COMPRESSED, &body).unwrap();
                let size = Cursor::new(&body[size_at.unwrap_or(head)..]).u64().unwrap() as usize;
                let stored = &body[size_at.map_or(head + 8, |_| head)..];
                body = bytes![&body[..head], lz4_flex::block::decompress(stored, size).unwrap()];
            }
            blocks.push((kind & !COMPRESSED, body));
        }
        Self(blocks)
    }

    pub fn file(&self) -> Vec<u8> {
        self.compressed(0)
    }

    pub fn compressed(&self, method: u32) -> Vec<u8> {
        let compress = |data: &[u8]| match method {
            1 => lz4_flex::block::compress(data),
            2 => {
                let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
                encoder.write_all(data).unwrap();
                encoder.finish().unwrap()
            }
            _ => zstd::bulk::compress(data, 1).unwrap(),
        };
        let mut file = bytes!["GFXR", 0u32, 0u32, 1u32, 1u32, method];
        for (kind, body) in &self.0 {
            let (kind, body) = match uncompressed_head(*kind, body).filter(|_| method != 0) {
                Some((head, size_at)) => {
                    let size = if size_at.is_none() {
                        bytes![(body.len() - head) as u64]
                    } else {
                        Vec::new()
                    };
                    (kind | COMPRESSED, bytes![&body[..head], size, compress(&body[head..])])
                }
                None => (*kind, body.clone()),
            };
            file.extend(bytes![body.len() as u64, kind, body]);
        }
        file
    }

    pub fn with(mut self, kind: u32, body: Vec<u8>) -> Self {
        self.0.push((kind, body));
        self
    }

    /// Appends the Vulkan call with this number, on thread 1.
    pub fn with_call(self, number: u32, parameters: Vec<u8>) -> Self {
        self.with(CALL, bytes![0x1_0000 | number, 1u64, parameters])
    }
}

pub const LZ4: u32 = 2;
pub const ZSTD: u32 = 4;

/// The frame of an `.rdc`, expanded.
#[derive(Clone)]
pub struct Rdc {
    pub driver: u32,
    pub version: u64,
    pub frame: Vec<u8>,
}

impl Rdc {
    pub fn parse(file: &[u8]) -> Self {
        let mut section = Cursor::new(&file[Cursor::new(&file[12..]).u32().unwrap() as usize + 8..]);
        let stored_size = section.u64().unwrap();
        let _size = section.u64().unwrap();
        let version = section.u64().unwrap();
        let _flags = section.u32().unwrap();
        let _name = section.sized().unwrap();
        let mut blocks = Cursor::new(section.take(stored_size as usize).unwrap());
        let mut frame = Vec::new();
        while let Ok(block) = blocks.sized() {
            frame.extend(lz4_flex::block::decompress_with_dict(block, 1 << 16, &frame).unwrap());
        }
        Self {
            driver: 8,
            version,
            frame,
        }
    }

    pub fn file(&self) -> Vec<u8> {
        self.compressed(0, 1)
    }

    pub fn compressed(&self, flags: u32, block_size: usize) -> Vec<u8> {
        let block = |(index, block): (usize, &[u8])| {
            let stored = match flags {
                LZ4 => lz4_flex::block::compress_with_dict(block, &self.frame[..index * block_size]),
                _ => zstd::bulk::compress(block, 1).unwrap(),
            };
            bytes![stored.len() as u32, stored]
        };
        let stored = if flags == 0 {
            self.frame.clone()
        } else {
            self.frame.chunks(block_size).enumerate().flat_map(block).collect()
        };
        self.around(flags, &stored, self.frame.len() as u64)
    }

    /// A file with a thumbnail of four bytes, whose frame is said to expand to `size`.
    pub fn around(&self, flags: u32, stored: &[u8], size: u64) -> Vec<u8> {
        let header = bytes![
            "RDOC",
            0u32,
            0x102u32,
            74u32,
            "1.41 0123456789\0",
            0u32,
            4u32,
            "JPEG",
            0x2101u64
        ];
        let section = bytes![0u32, 1u32, stored.len() as u64, size, self.version, flags, 1u32, 0u8];
        bytes![header, self.driver, 1u8, 0u8, 0u64, 0u64, section, stored]
    }

    /// Where the first chunk with this id starts.
    pub fn find(&self, id: u16) -> usize {
        let mut start = 0;
        loop {
            let word = Cursor::new(&self.frame[start..]).u32().unwrap();
            if word as u16 == id {
                return start;
            }
            let length_at = start + 4 + 8 * (word & 0xe_0000).count_ones() as usize;
            start =
                (length_at + 4 + Cursor::new(&self.frame[length_at..]).u32().unwrap() as usize).next_multiple_of(64);
        }
    }

    /// Puts a chunk before the first that has the id `next`.
    pub fn with_chunk(mut self, next: u16, id: u32, payload: Vec<u8>) -> Self {
        let start = self.find(next);
        let mut chunk = bytes![id, payload.len() as u32, payload];
        chunk.resize(chunk.len().next_multiple_of(64), 0);
        self.frame.splice(start..start, chunk);
        self
    }
}
