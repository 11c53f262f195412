//! What shaders log about rays, and how that lies in memory.
//!
//! The log is a header of four words, the id of the invocation that logs in four more, and then records of one size. A
//! record has its kind with the number of its shader, the number of its invocation, and its values.

use rspirv::spirv::RayFlags;

use crate::DescriptorSlot;

pub(super) const RECORD_WORDS: usize = 20;
pub(super) const RECORD_BYTES: u64 = 4 * RECORD_WORDS as u64;
/// The words before the first record, and those of them that count records and invocations.
pub(super) const START_WORDS: usize = 8;
pub(super) const RECORD_COUNTER: u32 = 0;
pub(super) const INVOCATION_COUNTER: u32 = 1;
/// In place of a set, these say that a structure was made from an address, or that its source is not known.
pub(super) const BY_ADDRESS: u32 = u32::MAX - 1;
pub(super) const UNKNOWN_SOURCE: u32 = u32::MAX;

/// The kind of a record.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Trace = 1,
    TraceEnd,
    Start,
    Ignore,
    Terminate,
    Report,
    QueryStart,
    Candidate,
    Committed,
    QueryEnd,
    Confirm,
    Generate,
}

/// How a shader came by an acceleration structure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StructureSource {
    Descriptor(DescriptorSlot),
    Address(u64),
    Unknown,
}

/// The arguments of a trace, or those that start a ray query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CastRay {
    /// Its place in the shader's [`sites`](super::RayLogger::sites).
    pub site: u32,
    pub structure: StructureSource,
    pub flags: RayFlags,
    pub cull_mask: u8,
    pub origin: [f32; 3],
    pub t_min: f32,
    pub direction: [f32; 3],
    pub t_max: f32,
}

/// One triangle or box of one instance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PrimitiveKey {
    pub instance: u32,
    pub geometry: u32,
    pub primitive: u32,
}

/// A primitive that the GPU has met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MetPrimitive {
    pub key: PrimitiveKey,
    /// `None` for a box in which no hit has been found yet.
    pub t: Option<f32>,
    /// `None` for a box.
    pub is_front_face: Option<bool>,
}

/// Tells the ray queries of one run of a shader apart.
pub type RayQueryKey = [u32; 2];

/// One thing that an invocation did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RayEvent {
    /// With the offset and the stride of its hit records, and the index of its miss record.
    Trace(CastRay, [u32; 3]),
    /// The innermost trace has returned.
    TraceEnd,
    /// A shader that a trace or a call has invoked begins.
    Start(Option<MetPrimitive>),
    /// An any-hit shader ends in one of these ways, or else accepts the hit.
    Ignore,
    Terminate,
    /// An intersection shader reports a hit at this distance.
    Report(f32),
    QueryStart(RayQueryKey, CastRay),
    Candidate(RayQueryKey, MetPrimitive),
    /// The query's best hit so far.
    Committed(RayQueryKey, MetPrimitive),
    /// It has no more candidates; with `true`, because the shader has ended it.
    QueryEnd(RayQueryKey, bool),
    Confirm(RayQueryKey),
    Generate(RayQueryKey, f32),
}

/// An event, with its source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayRecord {
    /// The number that the shader was given.
    pub shader: u32,
    /// It differs between the runs of a vertex or a fragment that is shaded more than once.
    pub invocation: u32,
    pub event: RayEvent,
}

/// What shaders have logged about rays in one run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RayLog {
    /// In the order in which they happened.
    pub records: Vec<RayRecord>,
    /// The invocations that logged, without those that a trace or a call has started.
    pub invocation_count: u32,
    /// Later records did not fit.
    pub is_truncated: bool,
}

/// The words of a hit's kind: those of Vulkan for triangles, and this one where there is no hit yet.
pub(super) const FRONT_FACE: u32 = 0xfe;
pub(super) const BACK_FACE: u32 = 0xff;
pub(super) const NO_DISTANCE: u32 = 0x100;
pub(super) const NO_PRIMITIVE: u32 = 0x101;

impl RayLog {
    /// The words with which the log has to start, so that the invocation with this id logs.
    pub fn start_words([x, y, z]: [u32; 3]) -> [u32; START_WORDS] {
        [0, 0, 0, 0, x, y, z, 0]
    }

    /// Decodes the contents of the log buffer after the shaders have run.
    pub fn decode(buffer: &[u8]) -> Self {
        let words = Vec::from_iter(buffer.as_chunks().0.iter().copied().map(u32::from_le_bytes));
        let Some((start, rest)) = words.split_first_chunk::<START_WORDS>() else {
            return Self::default();
        };
        let (count, stored) = (start[RECORD_COUNTER as usize] as usize, rest.as_chunks().0);
        Self {
            records: stored.iter().take(count).map_while(decode_record).collect(),
            invocation_count: start[INVOCATION_COUNTER as usize],
            is_truncated: count > stored.len(),
        }
    }
}

fn decode_record(words: &[u32; RECORD_WORDS]) -> Option<RayRecord> {
    use Kind::*;
    let values = &words[2..];
    let float = |index: usize| f32::from_bits(values[index]);
    // The key of a query takes the place of a trace's last three values.
    let query = [values[15], values[16]];
    let ray = || CastRay {
        site: values[0],
        structure: match values[1] {
            UNKNOWN_SOURCE => StructureSource::Unknown,
            BY_ADDRESS => StructureSource::Address(u64::from(values[3]) << 32 | u64::from(values[2])),
            set => StructureSource::Descriptor(DescriptorSlot {
                set,
                binding: values[2],
                element: values[3],
            }),
        },
        flags: RayFlags::from_bits_truncate(values[4]),
        cull_mask: values[5] as u8,
        origin: [6, 7, 8].map(float),
        t_min: float(9),
        direction: [10, 11, 12].map(float),
        t_max: float(13),
    };
    let met = MetPrimitive {
        key: PrimitiveKey {
            instance: values[0],
            geometry: values[1],
            primitive: values[2],
        },
        t: (values[4] != NO_DISTANCE).then(|| float(3)),
        is_front_face: [FRONT_FACE, BACK_FACE]
            .contains(&values[4])
            .then_some(values[4] == FRONT_FACE),
    };
    let kinds = [
        Trace, TraceEnd, Start, Ignore, Terminate, Report, QueryStart, Candidate, Committed, QueryEnd, Confirm,
        Generate,
    ];
    let event = match kinds.into_iter().find(|kind| *kind as u32 == words[0] & 0xff)? {
        Trace => RayEvent::Trace(ray(), [values[15] & 0xf, values[16] & 0xf, values[17] & 0xffff]),
        TraceEnd => RayEvent::TraceEnd,
        Start => RayEvent::Start((values[4] != NO_PRIMITIVE).then_some(met)),
        Ignore => RayEvent::Ignore,
        Terminate => RayEvent::Terminate,
        Report => RayEvent::Report(float(0)),
        QueryStart => RayEvent::QueryStart(query, ray()),
        Candidate => RayEvent::Candidate(query, met),
        Committed => RayEvent::Committed(query, met),
        QueryEnd => RayEvent::QueryEnd(query, values[0] != 0),
        Confirm => RayEvent::Confirm(query),
        Generate => RayEvent::Generate(query, float(0)),
    };
    Some(RayRecord {
        shader: words[0] >> 8,
        invocation: words[1],
        event,
    })
}
