//! The packets of RenderDoc's target control protocol, in both directions.

use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::wire::{PacketReader, PacketWriter, invalid};

pub(crate) const VERSION: u32 = 9;
pub(crate) const VERSIONS: RangeInclusive<u32> = 2..=VERSION;
pub(crate) const VULKAN: u32 = 8;
const MAX_THUMBNAIL: u64 = 32 << 20;

const NOOP: u32 = 1;
const HANDSHAKE: u32 = 2;
const BUSY: u32 = 3;
const NEW_CAPTURE: u32 = 4;
const API_USE: u32 = 5;
const TRIGGER: u32 = 6;
const COPY: u32 = 7;
const DELETE: u32 = 8;
const QUEUE: u32 = 9;
const NEW_CHILD: u32 = 10;
const PROGRESS: u32 = 11;
const CYCLE_WINDOW: u32 = 12;
const WINDOW_COUNT: u32 = 13;
const REQUEST_SHOW: u32 = 14;

/// A capture that a target has made.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NewCapture {
    pub id: u32,
    /// Seconds since 1970.
    pub timestamp: u64,
    /// On the target's machine.
    pub path: PathBuf,
    /// A JPEG picture, or nothing.
    #[serde(skip)]
    pub thumbnail: Vec<u8>,
    pub api: String,
    pub frame: u64,
    /// Bytes.
    pub size: u64,
    pub title: String,
    /// The path exists on this machine.
    pub is_local: bool,
}

/// The name of one of RenderDoc's driver numbers.
pub(crate) fn api_name(driver: u32) -> &'static str {
    let names = [
        "Unknown", "D3D11", "OpenGL", "Mantle", "D3D12", "D3D10", "D3D9", "Image", "Vulkan", "OpenGLES", "D3D8",
    ];
    names.get(driver as usize).unwrap_or(&names[0])
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FromClient {
    Noop,
    Handshake { version: u32, name: String, force: bool },
    Trigger { count: u32 },
    Copy { id: u32 },
    Delete { id: u32 },
    Queue { first: u32, count: u32 },
    CycleWindow,
}

impl FromClient {
    pub fn encode(&self) -> Vec<u8> {
        let packet = PacketWriter::new;
        match self {
            Self::Noop => packet(NOOP),
            Self::Handshake { version, name, force } => packet(HANDSHAKE).u32(*version).text(name).bool(*force),
            Self::Trigger { count } => packet(TRIGGER).u32(*count),
            Self::Copy { id } => packet(COPY).u32(*id),
            Self::Delete { id } => packet(DELETE).u32(*id),
            Self::Queue { first, count } => packet(QUEUE).u32(*first).u32(*count),
            Self::CycleWindow => packet(CYCLE_WINDOW),
        }
        .finish()
    }

    pub fn read(input: impl Read) -> io::Result<Self> {
        let (mut packet, kind) = PacketReader::start(input)?;
        let read = match kind {
            NOOP => Self::Noop,
            HANDSHAKE => Self::Handshake {
                version: packet.u32()?,
                name: packet.text()?,
                force: packet.bool()?,
            },
            TRIGGER => Self::Trigger { count: packet.u32()? },
            COPY => Self::Copy { id: packet.u32()? },
            DELETE => Self::Delete { id: packet.u32()? },
            QUEUE => Self::Queue {
                first: packet.u32()?,
                count: packet.u32()?,
            },
            CYCLE_WINDOW => Self::CycleWindow,
            _ => return Err(invalid(format!("a packet of type {kind}"))),
        };
        packet.align().map(|()| read)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FromTarget {
    Noop,
    Handshake {
        version: u32,
        name: String,
        pid: u32,
    },
    Busy {
        version: u32,
        name: String,
        client: String,
    },
    NewCapture(NewCapture),
    ApiUse {
        driver: u32,
        presenting: bool,
        supported: bool,
        reason: String,
    },
    /// The file's bytes and their padding follow.
    Copy {
        id: u32,
        size: u64,
    },
    NewChild {
        pid: u32,
        ident: u32,
    },
    Progress(f32),
    WindowCount(u32),
    RequestShow,
}

impl FromTarget {
    /// For a client of that version. A packet that it does not know has no bytes.
    pub fn encode(&self, version: u32) -> Vec<u8> {
        let packet = PacketWriter::new;
        match self {
            Self::Noop => packet(NOOP),
            Self::Handshake { version, name, pid } => packet(HANDSHAKE).u32(*version).text(name).u32(*pid),
            Self::Busy { version, name, client } => packet(BUSY).u32(*version).text(name).text(client),
            Self::NewCapture(capture) => packet(NEW_CAPTURE)
                .u32(capture.id)
                .u64(capture.timestamp)
                .text(&capture.path.to_string_lossy())
                .blob(&capture.thumbnail)
                .when(version >= 3, |packet| packet.u32(VULKAN))
                .when(version >= 5, |packet| packet.u32(capture.frame as u32))
                .when(version >= 6, |packet| packet.u64(capture.size))
                .when(version >= 9, |packet| packet.text(&capture.title)),
            Self::ApiUse {
                driver,
                presenting,
                supported,
                reason,
            } => {
                let packet = packet(API_USE).u32(*driver).bool(*presenting).bool(*supported);
                packet.when(version >= 8, |packet| packet.text(reason))
            }
            Self::Copy { id, size } => packet(COPY).u32(*id).u64(*size),
            Self::NewChild { pid, ident } => packet(NEW_CHILD).u32(*pid).u32(*ident),
            Self::Progress(fraction) => packet(PROGRESS).u32(fraction.to_bits()),
            Self::WindowCount(count) if version >= 4 => packet(WINDOW_COUNT).u32(*count),
            Self::RequestShow if version >= 7 => packet(REQUEST_SHOW),
            Self::WindowCount(_) | Self::RequestShow => return Vec::new(),
        }
        .finish()
    }

    pub fn read(input: impl Read, version: u32) -> io::Result<Self> {
        let (mut packet, kind) = PacketReader::start(input)?;
        let read = match kind {
            NOOP => Self::Noop,
            HANDSHAKE => Self::Handshake {
                version: packet.u32()?,
                name: packet.text()?,
                pid: packet.u32()?,
            },
            BUSY => Self::Busy {
                version: packet.u32()?,
                name: packet.text()?,
                client: packet.text()?,
            },
            NEW_CAPTURE => Self::NewCapture(NewCapture {
                id: packet.u32()?,
                timestamp: packet.u64()?,
                path: packet.text()?.into(),
                thumbnail: packet.blob(MAX_THUMBNAIL)?,
                api: if version >= 3 {
                    api_name(packet.u32()?).to_owned()
                } else {
                    String::new()
                },
                frame: if version >= 5 { packet.u32()?.into() } else { 0 },
                size: if version >= 6 { packet.u64()? } else { 0 },
                title: if version >= 9 { packet.text()? } else { String::new() },
                is_local: false,
            }),
            API_USE => Self::ApiUse {
                driver: packet.u32()?,
                presenting: packet.bool()?,
                supported: packet.bool()?,
                reason: if version >= 8 { packet.text()? } else { String::new() },
            },
            COPY => Self::Copy {
                id: packet.u32()?,
                size: packet.u64()?,
            },
            NEW_CHILD => Self::NewChild {
                pid: packet.u32()?,
                ident: packet.u32()?,
            },
            PROGRESS => Self::Progress(f32::from_bits(packet.u32()?)),
            WINDOW_COUNT => Self::WindowCount(packet.u32()?),
            REQUEST_SHOW => Self::RequestShow,
            _ => return Err(invalid(format!("a packet of type {kind}"))),
        };
        packet.align().map(|()| read)
    }
}
