//! Picks the invocations that log, and tells them apart, by their built-in inputs.

use rspirv::spirv::{BuiltIn, Capability, Decoration, Op, StorageClass};

use crate::module::Id;
use crate::rewrite::Editor;
use crate::{EntryPoint, ScalarKind, ShaderError, Stage};

/// The invocations that log: those that match every field that is set and applies to the stage.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selection {
    pub pixel: Option<[u32; 2]>,
    /// A sample that the fragment covers. This does not make the shader run once a sample.
    pub sample: Option<u32>,
    /// In a fragment shader this implies `log_primitive`.
    pub primitive: Option<u32>,
    /// Makes a fragment shader log its primitive. The device needs `geometryShader`, and a geometry or mesh shader
    /// before it must write the id.
    pub log_primitive: bool,
    /// As `gl_VertexIndex`: with the draw's vertex offset.
    pub vertex_index: Option<u32>,
    /// As `gl_InstanceIndex`: with the draw's first instance.
    pub instance_index: Option<u32>,
    /// A draw of a multi-draw, in a vertex shader. The device needs `shaderDrawParameters`.
    pub draw_index: Option<u32>,
    /// A view of a multiview pass.
    pub view: Option<u32>,
    /// A layer of a layered attachment.
    pub layer: Option<u32>,
    /// Where the vertex shader passes on its instance and draw; see [`EntryPoint::with_origin`]. A fragment shader then
    /// logs them, and `instance_index` and `draw_index` apply to it.
    pub origin_location: Option<u32>,
    pub global_id: Option<[u32; 3]>,
}

/// The built-in inputs that say which invocation a record is from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Identity {
    pub frag_coord: Option<[f32; 4]>,
    pub front_facing: Option<bool>,
    /// The samples that the fragment covers, if the selection named one.
    pub coverage: Option<u32>,
    pub primitive: Option<u32>,
    pub vertex_index: Option<u32>,
    pub instance_index: Option<u32>,
    pub draw_index: Option<u32>,
    /// Of an instanced geometry shader.
    pub invocation_id: Option<u32>,
    pub tess_coord: Option<[f32; 3]>,
}

/// A built-in input that is logged, and the words that it must have.
#[derive(Clone, Debug)]
pub(super) struct BuiltInKey {
    built_in: BuiltIn,
    /// Where a fragment shader gets a built-in of the vertex shader from.
    location: Option<u32>,
    wanted: Option<Vec<u32>>,
}

impl Selection {
    pub(super) fn keys(&self, stage: Stage) -> Result<Vec<BuiltInKey>, ShaderError> {
        let any = |built_in| Some(BuiltInKey::new(built_in, None));
        let logged = |built_in, wanted: Option<u32>| Some(BuiltInKey::new(built_in, wanted.map(|word| vec![word])));
        let passed_on = |built_in, wanted| {
            Some(BuiltInKey {
                location: Some(self.origin_location?),
                ..logged(built_in, wanted)?
            })
        };
        let if_wanted = |built_in, wanted: Option<u32>| wanted.and(logged(built_in, wanted));
        let view = if_wanted(BuiltIn::ViewIndex, self.view);
        let primitive = logged(BuiltIn::PrimitiveId, self.primitive);
        let keys = match stage {
            Stage::Vertex => vec![
                logged(BuiltIn::VertexIndex, self.vertex_index),
                logged(BuiltIn::InstanceIndex, self.instance_index),
                if_wanted(BuiltIn::DrawIndex, self.draw_index),
                view,
            ],
            Stage::TessellationEvaluation => vec![primitive, any(BuiltIn::TessCoord), view],
            Stage::Geometry => vec![primitive, any(BuiltIn::InvocationId), view],
            Stage::Fragment => vec![
                Some(BuiltInKey::new(BuiltIn::FragCoord, self.pixel.map(Vec::from))),
                any(BuiltIn::FrontFacing),
                if_wanted(BuiltIn::SampleMask, self.sample),
                primitive.filter(|_| self.log_primitive || self.primitive.is_some()),
                if_wanted(BuiltIn::Layer, self.layer),
                passed_on(BuiltIn::InstanceIndex, self.instance_index),
                passed_on(BuiltIn::DrawIndex, self.draw_index),
                view,
            ],
            Stage::Compute => vec![Some(BuiltInKey::new(
                BuiltIn::GlobalInvocationId,
                self.global_id.map(Vec::from),
            ))],
            other => {
                return Err(ShaderError::Instrument(format!(
                    "{other} shaders cannot log their values"
                )));
            }
        };
        Ok(keys.into_iter().flatten().collect())
    }
}

impl BuiltInKey {
    fn new(built_in: BuiltIn, wanted: Option<Vec<u32>>) -> Self {
        Self {
            built_in,
            location: None,
            wanted,
        }
    }

    fn scalar_and_count(&self) -> (ScalarKind, u32) {
        match self.built_in {
            BuiltIn::FragCoord => (ScalarKind::Float, 4),
            BuiltIn::TessCoord => (ScalarKind::Float, 3),
            BuiltIn::GlobalInvocationId => (ScalarKind::Uint, 3),
            BuiltIn::FrontFacing => (ScalarKind::Bool, 1),
            _ => (ScalarKind::Uint, 1),
        }
    }

    pub fn emit_words(&self, editor: &mut Editor<'_>, words: &mut Vec<Id>) {
        if let Some(location) = self.location {
            let (variable, pair_type) = editor.origin_variable(StorageClass::Input, location);
            let pair = editor.emit(Op::Load, pair_type, &[variable]);
            return words.push(editor.emit_uint(
                Op::CompositeExtract,
                &[pair, u32::from(self.built_in == BuiltIn::DrawIndex)],
            ));
        }
        match self.built_in {
            BuiltIn::DrawIndex => editor.require(
                Capability::DrawParameters,
                Some(("SPV_KHR_shader_draw_parameters", [1, 3])),
            ),
            BuiltIn::ViewIndex => editor.require(Capability::MultiView, Some(("SPV_KHR_multiview", [1, 3]))),
            BuiltIn::PrimitiveId | BuiltIn::Layer if editor.entry.stage == Stage::Fragment => {
                editor.require(Capability::Geometry, None)
            }
            _ => {}
        }
        let (scalar, count) = self.scalar_and_count();
        let (value, numeric) = editor.load_built_in(self.built_in, scalar, count);
        editor.emit_words(value, &numeric.into(), words);
    }

    /// Emits the conditions that an invocation must meet.
    pub fn emit_tests(&self, editor: &mut Editor<'_>) -> Vec<Id> {
        let Some(mut wanted) = self.wanted.clone() else {
            return Vec::new();
        };
        let mut words = Vec::new();
        if self.built_in == BuiltIn::FragCoord {
            words.extend(editor.load_pixel());
        } else {
            self.emit_words(editor, &mut words);
        }
        if self.built_in == BuiltIn::SampleMask {
            let sample = editor.uint(wanted[0].min(31));
            let one = editor.uint(1);
            let shifted = editor.emit_uint(Op::ShiftRightLogical, &[words[0], sample]);
            (words, wanted) = (vec![editor.emit_uint(Op::BitwiseAnd, &[shifted, one])], vec![1]);
        }
        let test = |(word, wanted)| {
            let wanted = editor.uint(wanted);
            editor.emit_bool(Op::IEqual, &[word, wanted])
        };
        words.into_iter().zip(wanted).map(test).collect()
    }
}

impl EntryPoint<'_> {
    /// The same vertex shader, which also outputs its instance and its draw at a free location, since a fragment
    /// shader has no such built-ins. Without `has_several_draws`, which needs `shaderDrawParameters`, the draw is 0.
    pub fn with_origin(&self, location: u32, has_several_draws: bool) -> Vec<u32> {
        let mut editor = Editor::new(self);
        let (variable, pair_type) = editor.origin_variable(StorageClass::Output, location);
        let main = editor.begin_function();
        let mut words = Vec::new();
        BuiltInKey::new(BuiltIn::InstanceIndex, None).emit_words(&mut editor, &mut words);
        if has_several_draws {
            BuiltInKey::new(BuiltIn::DrawIndex, None).emit_words(&mut editor, &mut words);
        }
        words.resize(2, editor.uint(0));
        let pair = editor.emit(Op::CompositeConstruct, pair_type, &words);
        editor.statement(Op::Store, &[variable, pair]);
        editor.call(self.function, &[]);
        editor.end_function();
        editor.finish(main)
    }
}

impl Editor<'_> {
    /// The variable that holds the instance and the draw, and its type.
    fn origin_variable(&mut self, class: StorageClass, location: u32) -> (Id, Id) {
        let pair_type = self.vector_type(ScalarKind::Uint, 32, 2);
        let variable = self.origin.unwrap_or_else(|| {
            let variable = self.variable(class, pair_type);
            self.decorate(variable, Decoration::Location, &[location]);
            self.decorate(variable, Decoration::Flat, &[]);
            variable
        });
        (*self.origin.insert(variable), pair_type)
    }
}

impl Identity {
    /// Takes the words of the keys off the front of a record.
    pub(super) fn take(words: &mut &[u32], keys: &[BuiltInKey]) -> Option<Self> {
        let mut identity = Self::default();
        for key in keys {
            let own = words.split_off(..key.scalar_and_count().1 as usize)?;
            let float = |index: usize| f32::from_bits(own[index]);
            match key.built_in {
                BuiltIn::FragCoord => identity.frag_coord = Some(std::array::from_fn(float)),
                BuiltIn::TessCoord => identity.tess_coord = Some(std::array::from_fn(float)),
                BuiltIn::FrontFacing => identity.front_facing = Some(own[0] != 0),
                BuiltIn::SampleMask => identity.coverage = Some(own[0]),
                BuiltIn::PrimitiveId => identity.primitive = Some(own[0]),
                BuiltIn::VertexIndex => identity.vertex_index = Some(own[0]),
                BuiltIn::InstanceIndex => identity.instance_index = Some(own[0]),
                BuiltIn::DrawIndex => identity.draw_index = Some(own[0]),
                BuiltIn::InvocationId => identity.invocation_id = Some(own[0]),
                _ => {}
            }
        }
        Some(identity)
    }
}
