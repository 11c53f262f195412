//! Carries a tag from each vertex to the later stages, which have no built-in for its instance or its draw.
//!
//! A tag is four words: the vertex's patch, a mark, and two that tell it from the others there. Those are its index
//! after the vertex shader, and its first two coordinates after tessellation. The mark is 0 unless the vertex is
//! selected, and else has the index of the patch's first vertex, since some drivers number patches anew within a draw.

use rspirv::spirv::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};

use super::Selection;
use super::selection::VertexTags;
use crate::module::Id;
use crate::rewrite::Editor;
use crate::{EntryPoint, Module, ScalarKind, ShaderError, Stage};

/// The bit that the mark of a selected vertex has.
pub(super) const SELECTED: u32 = 1 << 31;
/// The length that compilers give the inputs of tessellation shaders.
pub(super) const MAX_PATCH_VERTICES: u32 = 32;

/// The tag that the vertex shader gives a selected vertex with this `gl_VertexIndex`.
pub fn tag_of_vertex(index: u32) -> [u32; 4] {
    [0, index | SELECTED, index, 0]
}

impl Module {
    /// A geometry shader `main` that takes triangles or lines and emits nothing. Logging it tells how they are joined.
    pub fn empty_geometry_shader(takes_triangles: bool) -> Result<Self, ShaderError> {
        use ExecutionMode::{InputLines, Invocations, OutputLineStrip, OutputVertices, Triangles};
        let input = if takes_triangles { Triangles } else { InputLines };
        let modes: [&[u32]; 4] = [
            &[input as u32],
            &[Invocations as u32, 1],
            &[OutputLineStrip as u32],
            &[OutputVertices as u32, 2],
        ];
        Self::empty_shader(Capability::Geometry, ExecutionModel::Geometry, &modes)
    }
}

impl EntryPoint<'_> {
    /// The same vertex or tessellation shader, which also outputs tags at a free location. Another stage follows it, so
    /// it writes no transform feedback.
    pub fn with_vertex_tags(&self, selection: &Selection, location: u32) -> Result<Vec<u32>, ShaderError> {
        let mut editor = Editor::new(self);
        let tag_type = editor.tag_type();
        let main = editor.begin_function();
        let tag = editor.emit_own_tag(selection, location)?;
        let tag = editor.emit(Op::CompositeConstruct, tag_type, &tag);
        let target = if self.stage == Stage::TessellationControl {
            let outputs = editor.tag_variable(StorageClass::Output, location, self.max_output_vertices());
            let own = editor.emit_built_in(BuiltIn::InvocationId, ScalarKind::Uint, 1)[0];
            editor.access(StorageClass::Output, tag_type, outputs, &[own])
        } else {
            editor.tag_variable(StorageClass::Output, location, None)
        };
        editor.statement(Op::Store, &[target, tag]);
        editor.call(self.function, &[]);
        editor.end_function();
        editor.remove_modes(&[ExecutionMode::Xfb]);
        Ok(editor.finish(main))
    }

    /// Of a patch, or of one run of a geometry shader. Either tessellation shader may declare it.
    pub fn declared_output_vertices(&self) -> Option<u32> {
        let mut modes = self.execution_modes();
        modes
            .find(|(mode, _)| *mode == ExecutionMode::OutputVertices)?
            .1
            .first()
            .copied()
    }

    pub(super) fn max_output_vertices(&self) -> Option<u32> {
        let usual = (self.stage == Stage::TessellationControl).then_some(MAX_PATCH_VERTICES);
        self.declared_output_vertices().or(usual)
    }

    /// Of the primitives that a geometry shader takes.
    pub(super) fn input_vertex_count(&self) -> u32 {
        let count = self.execution_modes().find_map(|(mode, _)| match mode {
            ExecutionMode::InputLines => Some(2),
            ExecutionMode::Triangles => Some(3),
            ExecutionMode::InputLinesAdjacency => Some(4),
            ExecutionMode::InputTrianglesAdjacency => Some(6),
            _ => None,
        });
        count.unwrap_or(1)
    }
}

impl Editor<'_> {
    /// Emits the tag of the vertex that a vertex or tessellation shader outputs.
    pub(super) fn emit_own_tag(&mut self, selection: &Selection, location: u32) -> Result<[Id; 4], ShaderError> {
        let [zero, selected] = [0, SELECTED].map(|value| self.uint(value));
        Ok(match self.entry.stage {
            Stage::Vertex => {
                let keys = selection.keys(Stage::Vertex)?;
                let tests = Vec::from_iter(keys.iter().flat_map(|key| key.emit_tests(self)));
                let is_selected = self.emit_all(&tests);
                let index = self.emit_built_in(BuiltIn::VertexIndex, ScalarKind::Uint, 1)[0];
                let mark = self.emit_uint(Op::BitwiseOr, &[index, selected]);
                [
                    zero,
                    self.emit_uint(Op::Select, &[is_selected, mark, zero]),
                    index,
                    zero,
                ]
            }
            Stage::TessellationControl => self.emit_input_tags(location, MAX_PATCH_VERTICES, 1)[0],
            Stage::TessellationEvaluation => {
                let [_, mark, ..] = self.emit_input_tags(location, MAX_PATCH_VERTICES, 1)[0];
                let patch = self.emit_built_in(BuiltIn::PrimitiveId, ScalarKind::Uint, 1)[0];
                let coordinates = self.emit_built_in(BuiltIn::TessCoord, ScalarKind::Float, 3);
                [patch, mark, coordinates[0], coordinates[1]]
            }
            other => {
                return Err(ShaderError::Instrument(format!(
                    "a {other} shader outputs no single vertex"
                )));
            }
        })
    }

    /// Emits the conditions that a selected invocation of a tessellation or geometry shader meets.
    pub(super) fn emit_tag_tests(&mut self, selection: &Selection) -> Result<Vec<Id>, ShaderError> {
        let Some(VertexTags { location, wanted }) = selection.vertex_tags else {
            return Ok(Vec::new());
        };
        let count = self.entry.input_vertex_count();
        let own = match self.entry.stage {
            Stage::Geometry => self.emit_input_tags(location, count, count),
            _ => vec![self.emit_own_tag(selection, location)?],
        };
        let pairs = own
            .into_iter()
            .zip(wanted)
            .flat_map(|(own, wanted)| own.into_iter().zip(wanted));
        Ok(self.emit_equalities(pairs))
    }

    /// Emits whether each word has its value.
    pub(super) fn emit_equalities(&mut self, pairs: impl Iterator<Item = (Id, u32)>) -> Vec<Id> {
        let test = |(word, wanted)| {
            let wanted = self.uint(wanted);
            self.emit_bool(Op::IEqual, &[word, wanted])
        };
        pairs.map(test).collect()
    }

    /// Declares `length` tags as an input, and emits the first `count`.
    pub(super) fn emit_input_tags(&mut self, location: u32, length: u32, count: u32) -> Vec<[Id; 4]> {
        let inputs = self.tag_variable(StorageClass::Input, location, Some(length));
        let tag_type = self.tag_type();
        let load = |index| {
            let index = self.uint(index);
            let pointer = self.access(StorageClass::Input, tag_type, inputs, &[index]);
            let tag = self.emit(Op::Load, tag_type, &[pointer]);
            [0, 1, 2, 3].map(|word| self.emit_uint(Op::CompositeExtract, &[tag, word]))
        };
        (0..count).map(load).collect()
    }

    /// Emits the words of a built-in input.
    pub(super) fn emit_built_in(&mut self, built_in: BuiltIn, scalar: ScalarKind, count: u32) -> Vec<Id> {
        let mut words = Vec::new();
        self.emit_built_in_words(built_in, scalar, count, &mut words);
        words
    }

    pub(super) fn tag_type(&mut self) -> Id {
        self.vector_type(ScalarKind::Uint, 32, 4)
    }

    fn tag_variable(&mut self, class: StorageClass, location: u32, length: Option<u32>) -> Id {
        let tag_type = self.tag_type();
        self.located_variable(class, tag_type, location, length)
    }

    /// An input or output. With a `length` it has an element for each vertex.
    pub(super) fn located_variable(
        &mut self,
        class: StorageClass,
        mut type_id: Id,
        location: u32,
        length: Option<u32>,
    ) -> Id {
        if let Some(length) = length {
            let length = self.uint(length);
            type_id = self.declare(Op::TypeArray, 0, &[type_id, length]);
        }
        let variable = self.variable(class, type_id);
        self.decorate(variable, Decoration::Location, &[location]);
        variable
    }
}
