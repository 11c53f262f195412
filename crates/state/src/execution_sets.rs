//! The pipelines or shader objects among which generated commands choose.
#![expect(unsafe_code, reason = "encoding a call follows its pointers")]

use std::collections::BTreeMap;

use vkreel_codec::ids::{DeviceId, ExecutionSetId, ObjectId};
use vkreel_codec::{ExecutionSetData, encode_args, id};
use vkreel_schema::{Command, args};
use vulkanalia::vk;

/// A `VkIndirectExecutionSetEXT`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExecutionSet {
    /// Otherwise it has shader objects.
    pub has_pipelines: bool,
    /// By index. They may have been destroyed since.
    pub slots: BTreeMap<u32, ObjectId>,
}

impl From<ExecutionSetData<'_>> for ExecutionSet {
    fn from(data: ExecutionSetData) -> Self {
        let first: Vec<ObjectId> = match data {
            ExecutionSetData::Pipelines(info) => vec![id(info.initial_pipeline).into()],
            ExecutionSetData::Shaders(info) => {
                let shaders = info.list(|it| &it.initial_shaders);
                shaders.iter().map(|shader| id(*shader).into()).collect()
            }
        };
        Self {
            has_pipelines: matches!(data, ExecutionSetData::Pipelines(_)),
            slots: (0..).zip(first).collect(),
        }
    }
}

impl ExecutionSet {
    /// A call for each slot whose object `is_usable`, which gives it that object. Its arguments are encoded.
    pub fn updates(
        &self,
        device: DeviceId,
        set: ExecutionSetId,
        is_usable: impl Fn(ObjectId) -> bool,
    ) -> Vec<(Command, Vec<u8>)> {
        macro_rules! update {
            ($command:ident, $write:ident { $index:ident, $member:ident: $object:expr }) => {{
                let write = vk::$write {
                    $index,
                    $member: $object.cast().handle(),
                    ..Default::default()
                };
                let args = args::$command::new(device.handle(), set.handle(), 1, &raw const write);
                // SAFETY: The one pointer is to one local value.
                (Command::$command, unsafe { encode_args(&args) })
            }};
        }
        let update = |(&index, object): (&u32, &ObjectId)| match self.has_pipelines {
            true => update!(
                UpdateIndirectExecutionSetPipelineEXT,
                WriteIndirectExecutionSetPipelineEXT {
                    index,
                    pipeline: object
                }
            ),
            false => update!(
                UpdateIndirectExecutionSetShaderEXT,
                WriteIndirectExecutionSetShaderEXT { index, shader: object }
            ),
        };
        let usable = self.slots.iter().filter(|(_, object)| is_usable(**object));
        usable.map(update).collect()
    }
}
