//! The inputs and outputs that an invocation logs, in every stage.

use rspirv::spirv::{BuiltIn, MemoryModel, MemorySemantics, Op, Scope, StorageClass};

use super::words::word_count;
use crate::data_type::array_of;
use crate::module::{Id, Module};
use crate::reflect::Reflector;
use crate::rewrite::Editor;
use crate::{EntryPoint, ScalarKind, ShaderError, Shape, SignatureElement, Stage};

/// The most words of one input or output that are logged.
const MAX_INTERFACE_WORDS: u64 = 256;

/// What an invocation is given and what it leaves.
#[derive(Default)]
pub(super) struct Interface {
    pub inputs: Vec<SignatureElement>,
    pub outputs: Vec<SignatureElement>,
    /// The names of those that cannot be logged.
    pub left_out: Vec<String>,
}

/// The storage classes of a stage's inputs, and of its outputs. A mesh shader may not read its outputs.
fn classes(stage: Stage) -> [&'static [StorageClass]; 2] {
    use StorageClass::{
        HitAttributeKHR as Attributes, IncomingCallableDataKHR as Data, IncomingRayPayloadKHR as Payload, Input,
        Output, TaskPayloadWorkgroupEXT as TaskPayload,
    };
    match stage {
        Stage::Task => [&[Input], &[TaskPayload]],
        Stage::Mesh => [&[Input, TaskPayload], &[]],
        Stage::AnyHit | Stage::ClosestHit => [&[Input, Attributes, Payload], &[Payload]],
        Stage::Miss => [&[Input, Payload], &[Payload]],
        Stage::Intersection => [&[Input], &[Attributes]],
        Stage::Callable => [&[Input, Data], &[Data]],
        _ => [&[Input], &[Output]],
    }
}

impl EntryPoint<'_> {
    /// `patch_size` is the number of vertices that a tessellation shader is given. An input that has a value for each
    /// vertex becomes an array of them.
    pub(super) fn logged_interface(&self, patch_size: u32) -> Result<Interface, ShaderError> {
        let reflector = Reflector::new(self);
        let vertex_count = match self.stage {
            Stage::Geometry => self.input_vertex_count(),
            _ => patch_size.max(1),
        };
        let mut interface = Interface::default();
        let [input_classes, output_classes] = classes(self.stage);
        for (classes, logged) in [
            (input_classes, &mut interface.inputs),
            (output_classes, &mut interface.outputs),
        ] {
            for &class in classes {
                let is_payload = !matches!(class, StorageClass::Input | StorageClass::Output);
                // Loading a built-in that the shader leaves alone, such as its clip distances, would switch it on.
                for mut element in reflector
                    .signature(class)?
                    .into_iter()
                    .filter(|it| is_payload || it.is_used)
                {
                    if is_payload {
                        element.location = None;
                        element.name = self.payload_name(&element, class);
                    } else if element.is_per_vertex && class == StorageClass::Input {
                        let declared = self.module.definition(self.module.pointee_of(element.source.0));
                        let declared = declared.and_then(|array| self.module.constant(array.operand(1)));
                        let length = declared.unwrap_or(u64::MAX).min(vertex_count.into());
                        element.data_type = array_of(element.data_type, Some(length), None);
                    }
                    let words = word_count(self.module, &element.data_type, true);
                    match words.is_some_and(|count| (1..=MAX_INTERFACE_WORDS).contains(&count)) {
                        true => logged.push(element),
                        false => interface.left_out.push(element.name),
                    }
                }
            }
        }
        interface.left_out.sort();
        interface.left_out.dedup();
        Ok(interface)
    }

    fn payload_name(&self, element: &SignatureElement, class: StorageClass) -> String {
        let (variable, member) = element.source;
        let usual = match class {
            StorageClass::HitAttributeKHR => "attributes",
            _ => "payload",
        };
        let name = self.module.name((variable, None)).unwrap_or(usual);
        match member {
            Some(index) => format!(
                "{name}.{}",
                self.module.member_name(self.module.pointee_of(variable), index)
            ),
            None => name.to_owned(),
        }
    }
}

impl Module {
    pub(super) fn class_of(&self, variable: Id) -> Option<StorageClass> {
        StorageClass::from_u32(self.defined_as(variable, Op::Variable)?.operand(0))
    }
}

impl Editor<'_> {
    /// Emits the words of [`Interface::inputs`] or [`Interface::outputs`]. Of the vertices of a patch, an invocation
    /// outputs its own.
    pub(super) fn emit_interface(&mut self, elements: &[SignatureElement], words: &mut Vec<Id>) {
        let module = self.module;
        for element in elements {
            let (variable, member) = element.source;
            let class = module.class_of(variable).unwrap_or(StorageClass::Input);
            if !element.is_per_vertex {
                self.emit_signature(std::slice::from_ref(element), class, words);
                continue;
            }
            let (vertices, data_type) = match &element.data_type.shape {
                Shape::Array { element, length, .. } if class == StorageClass::Input => {
                    let indices = 0..length.unwrap_or(0) as u32;
                    (indices.map(|index| self.uint(index)).collect(), &**element)
                }
                _ => (
                    self.emit_built_in(BuiltIn::InvocationId, ScalarKind::Uint, 1),
                    &element.data_type,
                ),
            };
            let vertex_type = module.array_element(module.pointee_of(variable)).unwrap_or(0);
            let member_type = |index| {
                module
                    .definition(vertex_type)
                    .map_or(0, |it| it.operand(index as usize))
            };
            let type_id = member.map_or(vertex_type, member_type);
            for vertex in vertices {
                let indices = Vec::from_iter([vertex].into_iter().chain(member.map(|index| self.uint(index))));
                let pointer = self.access(class, type_id, variable, &indices);
                let value = self.emit(Op::Load, type_id, &[pointer]);
                self.emit_words(value, data_type, words);
            }
        }
    }

    /// Waits for the outputs that the other invocations of a patch or of a task's workgroup share with this one.
    pub(super) fn emit_wait_for_outputs(&mut self) {
        let mut models = self.module.all(Op::MemoryModel);
        let is_vulkan_model = models.any(|it| it.operand(1) == MemoryModel::Vulkan as u32);
        let ordered = |memory| (Scope::Workgroup, MemorySemantics::ACQUIRE_RELEASE | memory);
        let (scope, semantics) = match self.entry.stage {
            Stage::Task => ordered(MemorySemantics::WORKGROUP_MEMORY),
            Stage::TessellationControl if is_vulkan_model => ordered(MemorySemantics::OUTPUT_MEMORY),
            Stage::TessellationControl => (Scope::Invocation, MemorySemantics::empty()),
            _ => return,
        };
        let operands = [Scope::Workgroup as u32, scope as u32, semantics.bits()].map(|value| self.uint(value));
        self.statement(Op::ControlBarrier, &operands);
    }
}
