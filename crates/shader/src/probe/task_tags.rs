//! Carries a tag from a task shader to its mesh shaders, whose built-ins do not tell what launched them.
//!
//! A tag is four words: the task's workgroup, and its draw. It goes before the payload, so that it has one place
//! whatever part of the payload each shader declares.

use rspirv::spirv::{BuiltIn, ExecutionModel, Op, StorageClass};

use super::Selection;
use crate::module::{Id, Instruction};
use crate::reflect::Reflector;
use crate::rewrite::Editor;
use crate::{EntryPoint, Module, ScalarKind, ShaderError};

const PAYLOAD: StorageClass = StorageClass::TaskPayloadWorkgroupEXT;

impl EntryPoint<'_> {
    /// The same task shader, which also passes on its tag. Only the draw of a `selection` that has one is in it.
    pub fn with_task_tag(&self, selection: &Selection) -> Result<Vec<u32>, ShaderError> {
        self.with_tag_in_payload(|editor, tag| {
            let mut words = editor.emit_built_in(BuiltIn::WorkgroupId, ScalarKind::Uint, 3);
            if selection.draw_index.is_some() {
                editor.require_for(BuiltIn::DrawIndex);
                words.extend(editor.emit_built_in(BuiltIn::DrawIndex, ScalarKind::Uint, 1));
            }
            words.resize(4, editor.uint(0));
            let tag_type = editor.tag_type();
            let value = editor.emit(Op::CompositeConstruct, tag_type, &words);
            editor.statement(Op::Store, &[tag, value]);
        })
    }

    /// `words` is this mesh shader after a rewrite. The tag is copied to its private variable `receiver` first of all.
    pub(super) fn receiving_task_tag(&self, words: &[u32], receiver: Id) -> Result<Vec<u32>, ShaderError> {
        let module = Module::from_words(words)?;
        let entry = module.entry_point(&self.name, self.stage)?;
        entry.with_tag_in_payload(|editor, tag| {
            let tag_type = editor.tag_type();
            let value = editor.emit(Op::Load, tag_type, &[tag]);
            editor.statement(Op::Store, &[receiver, value]);
        })
    }

    pub(super) fn refuse_older_mesh_shaders(&self) -> Result<(), ShaderError> {
        match self.model {
            ExecutionModel::TaskNV | ExecutionModel::MeshNV => Err(ShaderError::Instrument(
                "it is for VK_NV_mesh_shader, and vkreel follows only VK_EXT_mesh_shader".to_owned(),
            )),
            _ => Ok(()),
        }
    }

    /// `begin` emits the start of the new entry function, and gets a pointer to the tag.
    fn with_tag_in_payload(&self, begin: impl FnOnce(&mut Editor<'_>, Id)) -> Result<Vec<u32>, ShaderError> {
        self.refuse_older_mesh_shaders()?;
        let module = self.module;
        let payloads = Reflector::new(self).interface_variables(PAYLOAD);
        let interface = Vec::from_iter(self.interface.iter().copied().filter(|it| !payloads.contains(it)));
        let old = payloads.first().copied();
        let entry = EntryPoint {
            interface: &interface,
            ..self.clone()
        };
        let mut editor = Editor::new(&entry);
        let tag_type = editor.tag_type();
        let members = Vec::from_iter([tag_type].into_iter().chain(old.map(|it| module.pointee_of(it))));
        let both_type = editor.declare(Op::TypeStruct, 0, &members);
        let both = editor.variable(PAYLOAD, both_type);
        let [first, second] = [0, 1].map(|index| editor.uint(index));
        for position in self.functions().into_iter().flat_map(|it| module.function_range(it)) {
            let instruction = &module.instructions[position];
            let is_used = |old: &Id| module.referenced_ids(instruction).any(|id| id == *old);
            let operands = if instruction.op == Op::EmitMeshTasksEXT {
                instruction.operands.iter().take(3).copied().chain([both]).collect()
            } else if let Some(old) = old.filter(|old| is_used(old) && !module.is_non_semantic(instruction)) {
                let part = editor.emit(Op::AccessChain, module.type_of(old), &[both, second]);
                // The operands after the pointers of these may be literals.
                let pointers = match instruction.op {
                    Op::Load | Op::Store => 1,
                    Op::CopyMemory => 2,
                    _ => usize::MAX,
                };
                let substitute = |(index, &id): (usize, &Id)| if id == old && index < pointers { part } else { id };
                instruction.operands.iter().enumerate().map(substitute).collect()
            } else {
                continue;
            };
            editor.push(Instruction {
                operands,
                ..instruction.clone()
            });
            editor.replace(position);
        }
        let main = editor.begin_function();
        let tag = editor.access(PAYLOAD, tag_type, both, &[first]);
        begin(&mut editor, tag);
        editor.call(self.function, &[]);
        editor.end_function();
        Ok(editor.finish(main))
    }
}

impl Editor<'_> {
    /// The variable for [`EntryPoint::receiving_task_tag`], if a task shader passes on tags.
    pub(super) fn task_tag_receiver(&mut self, selection: &Selection) -> Option<Id> {
        let tag_type = selection.has_task_tags.then(|| self.tag_type())?;
        Some(self.variable(StorageClass::Private, tag_type))
    }

    pub(super) fn emit_task_tag(&mut self, receiver: Id) -> [Id; 4] {
        let tag_type = self.tag_type();
        let tag = self.emit(Op::Load, tag_type, &[receiver]);
        [0, 1, 2, 3].map(|word| self.emit_uint(Op::CompositeExtract, &[tag, word]))
    }

    /// Emits the conditions that the task of a selected mesh shader meets.
    pub(super) fn emit_task_tests(&mut self, receiver: Id, selection: &Selection) -> Vec<Id> {
        let [x, y, z, draw] = self.emit_task_tag(receiver);
        let group = selection
            .task_workgroup
            .into_iter()
            .flat_map(|it| [x, y, z].into_iter().zip(it));
        self.emit_equalities(group.chain(selection.draw_index.map(|wanted| (draw, wanted))))
    }
}
