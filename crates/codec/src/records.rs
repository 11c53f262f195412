//! What records say. Objects are named by id. On the way from the layer to the recorder, an id is still the driver's handle.

mod fields;

use vkreel_schema::{Command, EntryPoint, Returned, Returns};
use vulkanalia::vk;

use self::fields::Field;
pub use self::fields::{Boundary, BuiltGeometry, Unverifiable};
use crate::ids::{
    BufferId, CommandBufferId, ImageId, MemoryId, ObjectId, QueryPoolId, QueueId, StructureId, SyncEventId,
};
use crate::{Arena, Call, CodecError, CommandList, Cursor, Facts, decode_call};

macro_rules! bodies {
    ($($(#[$doc:meta])* $kind:literal $name:ident $(<$life:lifetime>)? { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub struct $name $(<$life>)? { $($(#[$field_doc])* pub $field: $type,)* }
        )*

        /// What one record says.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Body<'a> { $($name($name $(<$life>)?),)* }

        impl<'a> Body<'a> {
            /// The number by which a file knows this kind of record.
            pub fn kind(&self) -> u8 {
                match self { $(Self::$name(_) => $kind,)* }
            }

            /// `None` if the kind is unknown. Bytes after the fields are room for later versions.
            #[inline]
            pub fn read(kind: u8, bytes: &'a [u8]) -> Result<Option<Self>, CodecError> {
                let bytes = &mut Cursor::new(bytes);
                Ok(match kind {
                    $($kind => Some(Self::$name($name { $($field: Field::read(bytes)?,)* })),)*
                    _ => None,
                })
            }

            /// Appends the fields, without the kind, as [`Body::read`] takes them.
            pub fn write(&self, out: &mut Vec<u8>) {
                match self { $(Self::$name(_body) => { $(_body.$field.write(out);)* })* }
            }
        }
    };
}

bodies! {
    /// A call that is not recorded into a command buffer.
    1 ApiCall<'a> {
        entry: EntryPoint,
        /// The bits of the return value. A call that is stored before it is made, such as a submit, has 0 here,
        /// and an [`Outcome`] if it returned anything else.
        returned: u64,
        /// The process died inside this call.
        is_unfinished: bool,
        /// Encoded [`Facts`].
        facts: &'a [u8],
        args: &'a [u8],
    }
    /// All that was recorded into a command buffer, stored where the recording ended.
    2 Recording<'a> {
        command_buffer: CommandBufferId,
        /// The number of commands, the beginning and the end included.
        count: u32,
        list: &'a [u8],
    }
    /// Bytes that the program put into mapped memory.
    3 MemoryWrite<'a> {
        memory: MemoryId,
        /// For each run of bytes, a 64-bit offset in the allocation and a 32-bit length.
        runs: &'a [u8],
        /// The runs' bytes, end to end.
        data: &'a [u8],
    }
    /// The frame with this number ends here.
    4 FrameEnd {
        frame: u64,
        boundary: Boundary,
    }
    /// What this thread's last call returned, where that was stored before it was made and did not return 0.
    5 Outcome {
        returned: u64,
    }
    /// Here the recorder read one subresource's colour, resolved and tightly packed, after all earlier work on the queue.
    6 ImageProbe {
        /// Ties the probe to its [`ImageHash`].
        serial: u64,
        frame: u64,
        queue: QueueId,
        image: ImageId,
        mip: u32,
        layer: u32,
        layout: vk::ImageLayout,
    }
    /// The XXH3-64 of what a probe read. It follows the probe, though much later if the queue was waiting for the host.
    7 ImageHash {
        serial: u64,
        hash: u64,
    }
    /// The XXH3-64 of mapped memory that finished work may have written, and that no unfinished work writes.
    8 MemoryHash {
        memory: MemoryId,
        offset: u64,
        size: u64,
        hash: u64,
    }
    /// Something that the recorder could not capture, so that a replay may differ from the program.
    9 Limitation<'a> {
        text: &'a [u8],
    }
    /// A validation or driver message that arose during this thread's last call.
    10 Message<'a> {
        /// A `VkDebugUtilsMessageSeverityFlagBitsEXT`.
        severity: u32,
        /// For a message from a recorded command: its command buffer, and its index in the next recording of that.
        command_buffer: CommandBufferId,
        command_index: u32,
        id: &'a [u8],
        text: &'a [u8],
    }
    /// The records up to the next [`KeyframeEnd`] build, from nothing, the state in which `frame` begins.
    11 KeyframeBegin {
        frame: u64,
    }
    /// The frame's own records follow.
    12 KeyframeEnd {}
    /// In a keyframe, part of a buffer's contents.
    13 BufferContents<'a> {
        buffer: BufferId,
        offset: u64,
        data: &'a [u8],
    }
    /// In a keyframe, tightly packed texels of one aspect and sample of a subresource.
    14 ImageContents<'a> {
        image: ImageId,
        aspect: vk::ImageAspectFlags,
        mip: u32,
        layer: u32,
        sample: u32,
        /// The first of the whole depth slices that `data` holds.
        first_slice: u32,
        data: &'a [u8],
    }
    /// In a keyframe and after any contents, the layout and the owner of some subresources.
    15 ImageState {
        image: ImageId,
        aspect: vk::ImageAspectFlags,
        first_mip: u32,
        mips: u32,
        first_layer: u32,
        layers: u32,
        layout: vk::ImageLayout,
        /// `VK_QUEUE_FAMILY_IGNORED` if no family owns them.
        queue_family: u32,
    }
    /// In a keyframe, queries that have been reset and, if available, written since.
    16 QueryState {
        pool: QueryPoolId,
        first: u32,
        count: u32,
        is_available: bool,
    }
    /// The XXH3-64 of a region that the program has just read with `vkCopyImageToMemory`, tightly packed.
    17 TexelHash {
        image: ImageId,
        layout: vk::ImageLayout,
        subresource: vk::ImageSubresourceLayers,
        offset: vk::Offset3D,
        extent: vk::Extent3D,
        hash: u64,
    }
    /// In a keyframe and after their states, the results of queries from `first` on.
    18 QueryValues<'a> {
        pool: QueryPoolId,
        first: u32,
        /// The 64-bit values of each query, and then its availability. One that is not available has no values.
        results: &'a [u8],
    }
    /// In a keyframe, the command that has set an event. It is executed by itself.
    19 EventSignal<'a> {
        event: SyncEventId,
        /// It is `vkCmdSetEvent2`, and not `vkCmdSetEvent`.
        is_second_version: bool,
        args: &'a [u8],
    }
    /// In a keyframe and before any contents, the shape of an acceleration structure's last build.
    20 StructureBuild<'a> {
        structure: StructureId,
        /// A `VkAccelerationStructureTypeKHR`.
        level: i32,
        flags: u32,
        /// Each a [`BuiltGeometry`].
        geometries: &'a [u8],
    }
    /// In a keyframe, bytes that a resource has left behind in an allocation.
    21 MemoryContents<'a> {
        memory: MemoryId,
        offset: u64,
        size: u64,
        /// Empty if they could not be read.
        data: &'a [u8],
    }
    /// The tightly packed texels of a swapchain's image that has just been acquired, for the keyframes that lack them.
    22 AcquiredContents<'a> {
        /// The frame of the first such keyframe. A replay that began before it skips this record.
        since: u64,
        image: ImageId,
        layer: u32,
        data: &'a [u8],
    }
    /// In a keyframe and before any shapes, what an acceleration structure was last built from. Bottom levels are first.
    23 KeptStructure<'a> {
        structure: StructureId,
        /// Encoded `StructureInputs`.
        inputs: &'a [u8],
    }
    /// Here the recorder waited for all earlier work on the queue, so that the checksums after it are of final values.
    28 QueueDrained {
        queue: QueueId,
    }
    /// The XXH3-64 of the 64-bit results, tightly packed, of queries that the program has just read.
    29 QueryHash {
        pool: QueryPoolId,
        first: u32,
        count: u32,
        /// The number of values that one query has.
        values: u32,
        hash: u64,
    }
    /// Results that the program could read here, and that have no checksum.
    128 Unchecked {
        /// An allocation, whose bytes the range counts, or a query pool, whose queries it counts.
        object: ObjectId,
        is_query_pool: bool,
        first: u64,
        count: u64,
        cause: Unverifiable,
    }
    /// Bytes that the GPU can write, and that the host may have written with the values that they already had.
    129 UnseenWrite<'a> {
        memory: MemoryId,
        /// The host did write to each of these pages, and changed nothing in it.
        is_sole_write: bool,
        /// As those of a [`MemoryWrite`].
        runs: &'a [u8],
    }
}

impl StructureBuild<'_> {
    /// Without one that is cut short.
    pub fn geometries(&self) -> Vec<BuiltGeometry> {
        let mut bytes = Cursor::new(self.geometries);
        std::iter::from_fn(|| Field::read(&mut bytes).ok()).collect()
    }
}

impl EventSignal<'_> {
    /// The command whose arguments it holds.
    pub fn command(&self) -> Command {
        match self.is_second_version {
            true => Command::CmdSetEvent2,
            false => Command::CmdSetEvent,
        }
    }
}

impl Body<'_> {
    /// Whether a replay is verified against it.
    pub fn is_checksum(&self) -> bool {
        use Body::*;
        matches!(self, ImageHash(_) | MemoryHash(_) | TexelHash(_) | QueryHash(_))
    }
}

impl<'a> ApiCall<'a> {
    /// A call that succeeded.
    pub fn new(entry: impl Into<EntryPoint>, args: &'a [u8]) -> Self {
        Self {
            entry: entry.into(),
            returned: 0,
            is_unfinished: false,
            facts: &[],
            args,
        }
    }

    /// The command, whichever of its names the program called.
    #[inline]
    pub fn command(&self) -> Command {
        self.entry.command()
    }

    /// Success for a command that returns no `VkResult`.
    pub fn result(&self) -> vk::Result {
        let has_result = self.command().info().returns == Returns::Result;
        vk::Result::from_bits(if has_result { self.returned } else { 0 })
    }

    /// Its arguments, with ids for handles.
    pub fn decode<'arena>(&self, arena: &'arena Arena) -> Result<Call<'arena>, CodecError> {
        decode_call(self.entry, self.args, arena)
    }

    /// They are empty unless the call made an object.
    pub fn decode_facts(&self) -> Result<Facts, CodecError> {
        Facts::decode(self.facts)
    }
}

impl<'a> Recording<'a> {
    /// In the order of recording, and still encoded.
    pub fn commands(&self) -> CommandList<'a> {
        CommandList::new(self.list)
    }
}

impl<'a> MemoryWrite<'a> {
    /// An element of `runs`.
    pub fn run(offset: u64, length: u32) -> [u8; 12] {
        let mut run = [0; 12];
        run[..8].copy_from_slice(&offset.to_le_bytes());
        run[8..].copy_from_slice(&length.to_le_bytes());
        run
    }

    /// Each run's offset and bytes. In a record that was read from a file, the runs add up to the data.
    pub fn iter(&self) -> impl Iterator<Item = (u64, &'a [u8])> + use<'a> {
        let mut runs = Cursor::new(self.runs);
        let mut data = Cursor::new(self.data);
        std::iter::from_fn(move || Some((runs.u64().ok()?, data.take(runs.u32().ok()? as usize).ok()?)))
    }

    /// Whether the runs add up to the data.
    pub fn is_consistent(&self) -> bool {
        let lengths = || self.iter().map(|(_, run)| run.len());
        lengths().count() * 12 == self.runs.len() && lengths().sum::<usize>() == self.data.len()
    }
}

impl<'a> UnseenWrite<'a> {
    /// Each run's offset and length.
    pub fn iter(&self) -> impl Iterator<Item = (u64, u64)> + use<'a> {
        let mut runs = Cursor::new(self.runs);
        std::iter::from_fn(move || Some((runs.u64().ok()?, runs.u32().ok()?.into())))
    }
}
