//! Picks the invocations that log, and tells them apart, by their built-in inputs.

use rspirv::spirv::{BuiltIn, Capability, Op, StorageClass};

use super::fingerprint::Hashed;
use crate::module::Id;
use crate::rewrite::Editor;
use crate::{ScalarKind, ShaderError, Stage};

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
    /// Where the instance and the draw are passed on; see [`crate::EntryPoint::with_origin`]. A fragment shader then
    /// logs them, and `instance_index` and `draw_index` apply to it.
    pub origin_location: Option<u32>,
    /// There are several draws, but the device lacks `shaderDrawParameters`, so none is passed on.
    pub lacks_draw_index: bool,
    /// As `gl_GlobalInvocationID`, or as `gl_LaunchIDEXT`.
    pub global_id: Option<[u32; 3]>,
    /// Makes a fragment shader run once a sample, so that its position is that of `sample`. The device needs
    /// `sampleRateShading`.
    pub is_at_sample: bool,
    /// Makes a fragment shader log its viewport. The device needs `multiViewport`.
    pub log_viewport: bool,
    /// The device lacks `geometryShader`, so a vertex shader gives the `layer`.
    pub lacks_geometry_shaders: bool,
    /// Makes a fragment shader log the two hashes of a [`FragmentKey`].
    pub log_hashes: bool,
    pub position_hash: Option<u32>,
    pub input_hash: Option<u32>,
    /// Numbers the fragments of a pixel in the order of their primitives. The device needs
    /// `fragmentShaderPixelInterlock`.
    pub is_ordered: bool,
    /// As `gl_InvocationID`, in a tessellation control or geometry shader.
    pub invocation: Option<u32>,
    pub vertex_tags: Option<VertexTags>,
    /// The vertices of the patch that a tessellation shader is given.
    pub patch_size: u32,
    /// Of a mesh shader.
    pub workgroup: Option<[u32; 3]>,
    /// The task shader is one from [`crate::EntryPoint::with_task_tag`], so that `task_workgroup` and `draw_index` apply
    /// to its mesh shader.
    pub has_task_tags: bool,
    pub task_workgroup: Option<[u32; 3]>,
    /// Of the rays and the calls of a ray generation shader, the one whose shaders log, from 0.
    pub ray: Option<u32>,
    /// Shaders with different numbers can share a log.
    pub shader_number: u32,
}

/// Picks an invocation by what [`crate::EntryPoint::with_vertex_tags`] has made the earlier stages pass on.
#[derive(Clone, Copy, Debug)]
pub struct VertexTags {
    pub location: u32,
    /// The tags of a geometry shader's first vertices. In the first place, that of the first vertex of a tessellation
    /// control shader's patch, or that of the vertex which a tessellation evaluation shader outputs.
    pub wanted: [[u32; 4]; 3],
}

/// What tells one of a draw's fragments at a pixel from the others. A member that is not needed for that is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FragmentKey {
    pub draw_index: Option<u32>,
    pub instance_index: Option<u32>,
    pub primitive: Option<u32>,
    /// Of its depth, w, face and viewport.
    pub position_hash: Option<u32>,
    /// Of the inputs that its shader uses.
    pub input_hash: Option<u32>,
}

impl FragmentKey {
    pub(super) const WORDS: usize = 5;

    pub(super) fn words(&self) -> [Option<u32>; Self::WORDS] {
        [
            self.draw_index,
            self.instance_index,
            self.primitive,
            self.position_hash,
            self.input_hash,
        ]
    }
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
    pub viewport: Option<u32>,
    pub position_hash: Option<u32>,
    pub input_hash: Option<u32>,
    /// As [`Selection::global_id`].
    pub global_id: Option<[u32; 3]>,
    pub invocation: Option<u32>,
    /// Of the hit that a ray's shader is run for. Its instance is in `instance_index`.
    pub geometry_index: Option<u32>,
    pub hit_t: Option<f32>,
}

/// A value that is logged, and the words that it must have.
#[derive(Clone, Debug)]
pub(super) struct Key {
    source: Source,
    wanted: Option<Vec<u32>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Source {
    BuiltIn(BuiltIn),
    /// One word of a hit, as it was when its shader began: on lavapipe, that shader's own rays overwrite it.
    Initial(BuiltIn),
    /// A built-in of the vertex shader, which a fragment shader gets at a location.
    PassedOn(BuiltIn, u32),
    /// The layer, on a device without geometry shaders.
    LayerFromVertices,
    Hash(Hashed),
}

impl Selection {
    pub(super) fn keys(&self, stage: Stage) -> Result<Vec<Key>, ShaderError> {
        let any = |built_in| Some(Key::new(built_in, None));
        let logged = |built_in, wanted: Option<u32>| Some(Key::new(built_in, wanted.map(|word| vec![word])));
        let word = |source, wanted: Option<u32>| Key {
            source,
            wanted: wanted.map(|word| vec![word]),
        };
        let of_hit = |built_in| Some(word(Source::Initial(built_in), None));
        let passed_on = |built_in, wanted| Some(word(Source::PassedOn(built_in, self.origin_location?), wanted));
        let hash = |hashed, wanted| self.log_hashes.then(|| word(Source::Hash(hashed), wanted));
        let has_viewport = self.log_viewport;
        let if_wanted = |built_in, wanted: Option<u32>| wanted.and(logged(built_in, wanted));
        let view = if_wanted(BuiltIn::ViewIndex, self.view);
        let primitive = logged(BuiltIn::PrimitiveId, self.primitive);
        let draw = if_wanted(BuiltIn::DrawIndex, self.draw_index);
        let [global_id, launch_id] = [BuiltIn::GlobalInvocationId, BuiltIn::LaunchIdKHR]
            .map(|built_in| Some(Key::new(built_in, self.global_id.map(Vec::from))));
        let keys = match stage {
            Stage::Vertex => vec![
                logged(BuiltIn::VertexIndex, self.vertex_index),
                logged(BuiltIn::InstanceIndex, self.instance_index),
                draw,
                view,
            ],
            Stage::Fragment => vec![
                Some(Key::new(BuiltIn::FragCoord, self.pixel.map(Vec::from))),
                any(BuiltIn::FrontFacing),
                if_wanted(BuiltIn::SampleMask, self.sample),
                primitive.filter(|_| self.log_primitive || self.primitive.is_some()),
                match self.lacks_geometry_shaders {
                    true => self.layer.map(|_| word(Source::LayerFromVertices, self.layer)),
                    false => if_wanted(BuiltIn::Layer, self.layer),
                },
                if_wanted(BuiltIn::SampleId, self.sample).filter(|_| self.is_at_sample),
                any(BuiltIn::ViewportIndex).filter(|_| has_viewport),
                hash(Hashed::Position { has_viewport }, self.position_hash),
                hash(Hashed::Inputs, self.input_hash),
                passed_on(BuiltIn::InstanceIndex, self.instance_index),
                passed_on(BuiltIn::DrawIndex, self.draw_index).filter(|_| !self.lacks_draw_index),
                view,
            ],
            Stage::TessellationControl | Stage::Geometry => {
                vec![primitive, logged(BuiltIn::InvocationId, self.invocation)]
            }
            Stage::TessellationEvaluation => vec![primitive],
            Stage::Compute => vec![global_id],
            Stage::Task => vec![global_id, draw],
            Stage::Mesh => vec![
                global_id,
                self.workgroup.map(|it| Key::new(BuiltIn::WorkgroupId, Some(it.into()))),
                draw.filter(|_| !self.has_task_tags),
                view,
            ],
            Stage::RayGeneration | Stage::Miss | Stage::Callable => vec![launch_id],
            Stage::AnyHit | Stage::ClosestHit | Stage::Intersection => vec![
                launch_id,
                of_hit(BuiltIn::InstanceId),
                of_hit(BuiltIn::RayGeometryIndexKHR),
                of_hit(BuiltIn::PrimitiveId),
                of_hit(BuiltIn::RayTmaxKHR).filter(|_| stage != Stage::Intersection),
            ],
        };
        Ok(keys.into_iter().flatten().collect())
    }
}

impl Key {
    fn new(built_in: BuiltIn, wanted: Option<Vec<u32>>) -> Self {
        let source = Source::BuiltIn(built_in);
        Self { source, wanted }
    }

    fn built_in(&self) -> Option<BuiltIn> {
        match self.source {
            Source::BuiltIn(built_in) | Source::Initial(built_in) | Source::PassedOn(built_in, _) => Some(built_in),
            Source::LayerFromVertices => Some(BuiltIn::Layer),
            Source::Hash(_) => None,
        }
    }

    fn scalar_and_count(&self) -> (ScalarKind, u32) {
        match self.built_in() {
            Some(BuiltIn::FragCoord) => (ScalarKind::Float, 4),
            Some(BuiltIn::GlobalInvocationId | BuiltIn::WorkgroupId | BuiltIn::LaunchIdKHR) => (ScalarKind::Uint, 3),
            Some(BuiltIn::RayTmaxKHR) => (ScalarKind::Float, 1),
            Some(BuiltIn::FrontFacing) => (ScalarKind::Bool, 1),
            _ => (ScalarKind::Uint, 1),
        }
    }

    /// Its index in [`FragmentKey::words`].
    pub fn place_in_fragment_key(&self) -> Option<usize> {
        match (self.source, self.built_in()) {
            (_, Some(BuiltIn::DrawIndex)) => Some(0),
            (_, Some(BuiltIn::InstanceIndex)) => Some(1),
            (_, Some(BuiltIn::PrimitiveId)) => Some(2),
            (Source::Hash(Hashed::Position { .. }), _) => Some(3),
            (Source::Hash(Hashed::Inputs), _) => Some(4),
            _ => None,
        }
    }

    /// Emits what has to come first in the entry function.
    pub fn emit_start(&self, editor: &mut Editor<'_>) -> Result<(), ShaderError> {
        match self.source {
            Source::Hash(hashed) => editor.emit_hash(hashed),
            Source::Initial(built_in) => {
                let (mut words, variable) = (Vec::new(), editor.initial_word_variable(built_in));
                Self::new(built_in, None).emit_words(editor, &mut words);
                editor.statement(Op::Store, &[variable, words[0]]);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    pub fn emit_words(&self, editor: &mut Editor<'_>, words: &mut Vec<Id>) {
        let built_in = match self.source {
            Source::BuiltIn(built_in) => {
                editor.require_for(built_in);
                built_in
            }
            Source::PassedOn(built_in, location) => return words.push(editor.emit_passed_on(built_in, location)),
            Source::LayerFromVertices => {
                let extension = ("SPV_EXT_shader_viewport_index_layer", [1, 5]);
                match editor.module.version() < extension.1 {
                    true => editor.require(Capability::ShaderViewportIndexLayerEXT, Some(extension)),
                    false => editor.require(Capability::ShaderLayer, None),
                }
                BuiltIn::Layer
            }
            Source::Initial(built_in) => {
                let variable = editor.initial_word_variable(built_in);
                return words.push(editor.emit_uint(Op::Load, &[variable]));
            }
            Source::Hash(hashed) => {
                let variable = editor.hash_variable(hashed);
                return words.push(editor.emit_uint(Op::Load, &[variable]));
            }
        };
        let (scalar, count) = self.scalar_and_count();
        editor.emit_built_in_words(built_in, scalar, count, words);
    }

    /// Emits the conditions that an invocation must meet.
    pub fn emit_tests(&self, editor: &mut Editor<'_>) -> Vec<Id> {
        let Some(mut wanted) = self.wanted.clone() else {
            return Vec::new();
        };
        let mut words = Vec::new();
        if self.built_in() == Some(BuiltIn::FragCoord) {
            words.extend(editor.load_pixel());
        } else {
            self.emit_words(editor, &mut words);
        }
        if self.built_in() == Some(BuiltIn::SampleMask) {
            let sample = editor.uint(wanted[0].min(31));
            let one = editor.uint(1);
            let shifted = editor.emit_uint(Op::ShiftRightLogical, &[words[0], sample]);
            (words, wanted) = (vec![editor.emit_uint(Op::BitwiseAnd, &[shifted, one])], vec![1]);
        }
        editor.emit_equalities(words.into_iter().zip(wanted))
    }
}

impl Editor<'_> {
    fn initial_word_variable(&mut self, built_in: BuiltIn) -> Id {
        let (known, uint_type) = (self.initial_words.get(&(built_in as u32)).copied(), self.uint_type());
        let variable = known.unwrap_or_else(|| self.variable(StorageClass::Private, uint_type));
        self.initial_words.insert(built_in as u32, variable);
        variable
    }

    /// Declares the capability that reading a built-in takes.
    pub(super) fn require_for(&mut self, built_in: BuiltIn) {
        match built_in {
            BuiltIn::DrawIndex => self.require(
                Capability::DrawParameters,
                Some(("SPV_KHR_shader_draw_parameters", [1, 3])),
            ),
            BuiltIn::ViewIndex => self.require(Capability::MultiView, Some(("SPV_KHR_multiview", [1, 3]))),
            BuiltIn::PrimitiveId if self.entry.stage != Stage::Fragment => {}
            BuiltIn::PrimitiveId | BuiltIn::Layer => self.require(Capability::Geometry, None),
            BuiltIn::ViewportIndex => self.require(Capability::MultiViewport, None),
            BuiltIn::SampleId => self.require(Capability::SampleRateShading, None),
            _ => {}
        }
    }
}

impl Identity {
    /// Takes the words of the keys off the front of a record.
    pub(super) fn take(words: &mut &[u32], keys: &[Key]) -> Option<Self> {
        let mut identity = Self::default();
        for key in keys {
            let own = words.split_off(..key.scalar_and_count().1 as usize)?;
            let float = |index: usize| f32::from_bits(own[index]);
            let Some(built_in) = key.built_in() else {
                match key.source {
                    Source::Hash(Hashed::Inputs) => identity.input_hash = Some(own[0]),
                    _ => identity.position_hash = Some(own[0]),
                }
                continue;
            };
            match built_in {
                BuiltIn::ViewportIndex => identity.viewport = Some(own[0]),
                BuiltIn::FragCoord => identity.frag_coord = Some(std::array::from_fn(float)),
                BuiltIn::FrontFacing => identity.front_facing = Some(own[0] != 0),
                BuiltIn::SampleMask => identity.coverage = Some(own[0]),
                BuiltIn::PrimitiveId => identity.primitive = Some(own[0]),
                BuiltIn::VertexIndex => identity.vertex_index = Some(own[0]),
                BuiltIn::GlobalInvocationId | BuiltIn::LaunchIdKHR => identity.global_id = own.try_into().ok(),
                BuiltIn::InvocationId => identity.invocation = Some(own[0]),
                BuiltIn::RayGeometryIndexKHR => identity.geometry_index = Some(own[0]),
                BuiltIn::RayTmaxKHR => identity.hit_t = Some(float(0)),
                BuiltIn::InstanceIndex | BuiltIn::InstanceId => identity.instance_index = Some(own[0]),
                BuiltIn::DrawIndex => identity.draw_index = Some(own[0]),
                _ => {}
            }
        }
        Some(identity)
    }
}
