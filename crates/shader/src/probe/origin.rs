//! Carries a vertex's instance and draw through the later stages, which have no built-ins for them.

use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass};

use super::vertex_tags::MAX_PATCH_VERTICES;
use crate::module::Id;
use crate::rewrite::Editor;
use crate::{EntryPoint, ScalarKind, Stage};

/// What every device lets one run of a geometry shader output.
const GEOMETRY_OUTPUT_COMPONENTS: u64 = 1024;

impl EntryPoint<'_> {
    /// Whether [`Self::with_origin`] works on a shader whose outputs take this many locations, with the origin.
    pub fn can_pass_origin(&self, locations: u64) -> bool {
        match self.stage {
            Stage::Vertex | Stage::TessellationControl | Stage::TessellationEvaluation => true,
            Stage::Geometry => {
                let vertices = self.max_output_vertices().map_or(u64::MAX, u64::from);
                self.streams() == [0] && vertices.saturating_mul(4 * locations) <= GEOMETRY_OUTPUT_COMPONENTS
            }
            _ => false,
        }
    }

    /// The same shader, which also outputs its instance and its draw at a free location. The stages after the vertex
    /// shader take them from there. Without `has_several_draws`, which needs `shaderDrawParameters`, the draw is 0.
    pub fn with_origin(&self, location: u32, has_several_draws: bool) -> Vec<u32> {
        let mut editor = Editor::new(self);
        let own_length = self
            .max_output_vertices()
            .filter(|_| self.stage == Stage::TessellationControl);
        let output = editor.origin_variable(StorageClass::Output, location, own_length);
        let input = match self.stage {
            Stage::Vertex => None,
            Stage::Geometry => Some(self.input_vertex_count()),
            _ => Some(MAX_PATCH_VERTICES),
        }
        .map(|length| editor.origin_variable(StorageClass::Input, location, Some(length)));
        let pass_on = |editor: &mut Editor<'_>| {
            let pair = editor.emit_origin(input, has_several_draws);
            let mut target = output;
            if own_length.is_some() {
                let pair_type = editor.origin_type();
                let own = editor.emit_built_in(BuiltIn::InvocationId, ScalarKind::Uint, 1);
                target = editor.access(StorageClass::Output, pair_type, output, &own);
            }
            editor.statement(Op::Store, &[target, pair]);
        };
        // Emitting a vertex leaves the outputs undefined.
        for function in self.functions() {
            for (position, instruction) in
                (self.module.function_range(function)).zip(self.module.function_body(function))
            {
                if matches!(instruction.op, Op::EmitVertex | Op::EmitStreamVertex) {
                    pass_on(&mut editor);
                    editor.insert_before(position);
                }
            }
        }
        let main = editor.begin_function();
        pass_on(&mut editor);
        editor.call(self.function, &[]);
        editor.end_function();
        editor.finish(main)
    }
}

impl Editor<'_> {
    /// Emits `InstanceIndex` or `DrawIndex` in a fragment shader.
    pub(super) fn emit_passed_on(&mut self, built_in: BuiltIn, location: u32) -> Id {
        let variable = self
            .origin
            .unwrap_or_else(|| self.origin_variable(StorageClass::Input, location, None));
        self.origin = Some(variable);
        let pair_type = self.origin_type();
        let pair = self.emit(Op::Load, pair_type, &[variable]);
        self.emit_uint(Op::CompositeExtract, &[pair, u32::from(built_in == BuiltIn::DrawIndex)])
    }

    /// That of the first vertex of `input`, or else of the built-ins.
    fn emit_origin(&mut self, input: Option<Id>, has_several_draws: bool) -> Id {
        let (pair_type, zero) = (self.origin_type(), self.uint(0));
        if let Some(input) = input {
            let first = self.access(StorageClass::Input, pair_type, input, &[zero]);
            return self.emit(Op::Load, pair_type, &[first]);
        }
        let mut words = self.emit_built_in(BuiltIn::InstanceIndex, ScalarKind::Uint, 1);
        if has_several_draws {
            self.require_for(BuiltIn::DrawIndex);
            words.extend(self.emit_built_in(BuiltIn::DrawIndex, ScalarKind::Uint, 1));
        }
        words.resize(2, zero);
        self.emit(Op::CompositeConstruct, pair_type, &words)
    }

    fn origin_type(&mut self) -> Id {
        self.vector_type(ScalarKind::Uint, 32, 2)
    }

    fn origin_variable(&mut self, class: StorageClass, location: u32, length: Option<u32>) -> Id {
        let pair_type = self.origin_type();
        let variable = self.located_variable(class, pair_type, location, length);
        self.decorate(variable, Decoration::Flat, &[]);
        variable
    }
}
