//! The state and the shaders with which a draw or a dispatch runs.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use vkreel_frame::values::{Flags, Named};
use vkreel_frame::{BindPoint, EventState, FixedState, QueryError, Rectangle, Result, Shader};
use vkreel_shader::{EntryPoint, Module, ShaderError, SignatureElement, Stage};
use vulkanalia::vk;

/// The fixed state and the shaders of a draw or a dispatch. Its methods give changed copies for probes.
#[derive(Clone, Debug)]
pub struct Setup {
    pub fixed: FixedState,
    /// A ray launch may have several of a stage, and each keeps the place of the program's shader that it stands for.
    pub shaders: Vec<Arc<Shader>>,
    /// Only this many draws of an indirect draw or a multi-draw run.
    pub sub_draw_count: Option<u32>,
    /// The [set](crate::RunStep::free_tag_set) after the pipeline's own in which the shaders read a tag.
    pub tag_set: Option<u32>,
}

impl Setup {
    /// As the program has it.
    pub fn at(state: &EventState) -> Result<Self> {
        let is_draw = state.bind_point() == Some(BindPoint::Graphics);
        Ok(Self {
            fixed: if is_draw { state.fixed()? } else { FixedState::default() },
            shaders: state.shaders()?,
            sub_draw_count: None,
            tag_set: None,
        })
    }

    /// The first shader of a stage, if there is one.
    pub fn shader(&self, stage: Stage) -> Option<&Arc<Shader>> {
        self.shaders.iter().find(|shader| shader.stage == stage)
    }

    /// As [`Setup::shader`], with an error for the user if there is none.
    pub fn needed_shader(&self, stage: Stage) -> Result<&Arc<Shader>> {
        self.shader(stage)
            .ok_or_else(|| QueryError::Unavailable(format!("the event runs no {stage} shader")))
    }

    /// The fragment shader or, without one, one that does nothing.
    pub fn fragment_shader(&self) -> Result<Arc<Shader>> {
        self.shader(Stage::Fragment)
            .cloned()
            .map_or_else(empty_fragment_shader, Ok)
    }

    /// The shader whose primitives are rasterised.
    pub fn last_geometry_shader(&self) -> Option<&Arc<Shader>> {
        let stages = [
            Stage::Mesh,
            Stage::Geometry,
            Stage::TessellationEvaluation,
            Stage::Vertex,
        ];
        stages.into_iter().find_map(|stage| self.shader(stage))
    }

    /// Whether that shader writes a built-in, by SPIR-V's name for it.
    pub fn gives_primitives(&self, built_in: &str) -> bool {
        self.last_outputs()
            .any(|it| it.is_used && it.built_in.as_deref() == Some(built_in))
    }

    /// Whether that shader has clip or cull distances, or culls a mesh's primitives.
    pub fn has_user_clipping(&self) -> bool {
        self.last_outputs().any(SignatureElement::removes_primitives)
    }

    fn last_outputs(&self) -> impl Iterator<Item = &SignatureElement> {
        let reflection = self.last_geometry_shader().and_then(|shader| shader.reflection().ok());
        reflection.into_iter().flat_map(|it| &it.outputs)
    }

    /// Whether the depth and stencil tests come before the fragment shader.
    pub fn has_early_tests(&self) -> bool {
        self.shader(Stage::Fragment)
            .is_some_and(|shader| has_mode(shader, "EarlyFragmentTests"))
    }

    /// Whether its last shader before the rasteriser can write transform feedback.
    pub(crate) fn can_write_feedback(&self) -> bool {
        self.last_geometry_shader()
            .is_some_and(|shader| has_mode(shader, "Xfb"))
    }

    /// It takes the place of the first shader of its stage, if there is one.
    pub fn with_shader(mut self, shader: Arc<Shader>) -> Self {
        match self.shaders.iter_mut().find(|own| own.stage == shader.stage) {
            Some(own) => *own = shader,
            None => self.shaders.push(shader),
        }
        self
    }

    /// Each shader gives way to what `change` makes of it. `change` also gets its place in [`Setup::shaders`].
    pub fn with_each_shader(
        mut self,
        mut change: impl FnMut(usize, &Arc<Shader>) -> Result<Arc<Shader>>,
    ) -> Result<Self> {
        for (place, shader) in self.shaders.iter_mut().enumerate() {
            *shader = change(place, shader)?;
        }
        Ok(self)
    }

    /// Every fragment survives the shader. The caller also switches the writes off.
    pub fn without_shading(mut self) -> Result<Self> {
        self.fixed.multisample.alpha_to_coverage = false;
        self.fixed.multisample.sample_shading = false;
        Ok(if self.shader(Stage::Fragment).is_some() {
            self.with_shader(empty_fragment_shader()?)
        } else {
            self
        })
    }

    /// Leaves the fragment shader out unless it decides which samples pass. The caller also switches the writes off.
    pub fn without_needless_shading(self) -> Result<Self> {
        if self.shading_decides_coverage()? {
            Ok(self)
        } else {
            self.without_shading()
        }
    }

    /// Whether the fragment shader can change which samples pass.
    pub fn shading_decides_coverage(&self) -> Result<bool> {
        let Some(shader) = self.shader(Stage::Fragment) else {
            return Ok(false);
        };
        let reflection = shader.reflection()?;
        let sets_built_in = reflection
            .outputs
            .iter()
            .any(|output| output.is_used && output.built_in.is_some());
        Ok(reflection.can_discard || sets_built_in || self.fixed.multisample.alpha_to_coverage)
    }

    /// Only polygons have faces to cull.
    pub fn draws_polygons(&self) -> bool {
        use vk::PrimitiveTopology as Topology;
        let last = self
            .last_geometry_shader()
            .filter(|shader| shader.stage != Stage::Vertex);
        let is_flat = |mode: &String| {
            mode.starts_with("OutputLine") || ["OutputPoints", "PointMode", "Isolines"].contains(&mode.as_str())
        };
        match last.and_then(|shader| shader.reflection().ok()) {
            Some(reflection) => !reflection.execution_modes.iter().any(is_flat),
            None => !matches!(
                *self.fixed.topology,
                Topology::POINT_LIST
                    | Topology::LINE_LIST
                    | Topology::LINE_STRIP
                    | Topology::LINE_LIST_WITH_ADJACENCY
                    | Topology::LINE_STRIP_WITH_ADJACENCY
            ),
        }
    }

    /// The device must have `fillModeNonSolid`.
    pub fn in_wireframe(mut self) -> Self {
        (self.fixed.rasterizer.fill_mode, self.fixed.rasterizer.line_width) =
            (Named(vk::PolygonMode::LINE), 1f32.into());
        self
    }

    /// The draw changes no attachment.
    pub fn without_writes(mut self) -> Self {
        let fixed = &mut self.fixed;
        for blend in &mut fixed.color_blend.blends {
            blend.write_mask = Flags::default();
        }
        fixed.depth.depth_write_mask = false;
        (fixed.stencil.front.write_mask, fixed.stencil.back.write_mask) = (0, 0);
        self.without_blending()
    }

    /// For a count of samples. Under alpha blending, NVIDIA's driver counts those that the shader discards.
    pub fn without_blending(mut self) -> Self {
        for blend in &mut self.fixed.color_blend.blends {
            blend.enabled = false;
        }
        self
    }

    /// Without the depth, depth bounds and stencil tests.
    pub fn without_tests(mut self) -> Self {
        self.fixed.depth.depth_enable = false;
        self.fixed.depth.bounds_enable = false;
        self.fixed.stencil.stencil_enable = false;
        self
    }

    /// Rasterises both faces.
    pub fn without_culling(mut self) -> Self {
        self.fixed.rasterizer.cull_mode = Named(vk::CullModeFlags::NONE);
        self
    }

    /// The device must have `depthClamp`.
    pub fn without_depth_clip(mut self) -> Self {
        let rasterizer = &mut self.fixed.rasterizer;
        (rasterizer.depth_clamp, rasterizer.depth_clip) = (true, rasterizer.depth_clip.map(|_| false));
        self
    }

    /// It takes the place of every scissor rectangle, and no discard rectangle takes anything from it.
    pub fn with_scissor(mut self, scissor: Rectangle) -> Self {
        self.fixed.scissors.fill(scissor);
        let discards = &mut self.fixed.discard_rectangles;
        if discards.is_enabled {
            discards.rectangles.fill(if discards.is_exclusive {
                Rectangle::default()
            } else {
                scissor
            });
        }
        self
    }

    /// Whether a shader writes a buffer or an image, which running it again would repeat.
    pub fn has_side_effects(&self) -> bool {
        self.shaders.iter().any(|shader| can_store(shader))
    }
}

pub(crate) fn can_store(shader: &Shader) -> bool {
    shader.reflection().is_ok_and(|reflection| reflection.can_store)
}

fn has_mode(shader: &Shader, name: &str) -> bool {
    shader
        .reflection()
        .is_ok_and(|it| it.execution_modes.iter().any(|mode| mode == name))
}

fn empty_fragment_shader() -> Result<Arc<Shader>> {
    static EMPTY: std::sync::LazyLock<Result<Arc<Shader>>> = std::sync::LazyLock::new(|| {
        Ok(Arc::new(Shader::from_words(
            Stage::Fragment,
            &Module::empty_fragment_shader()?.to_words(),
        )))
    });
    EMPTY.clone()
}

/// Remembers rewritten shaders, each with what else its rewrite gave, so that many draws share one rewrite.
pub struct Rewrites<Key = (), Extra = ()>(FxHashMap<(usize, Key), Rewritten<Extra>>);

struct Rewritten<Extra> {
    /// It is kept so that no other shader gets its address.
    _original: Arc<Shader>,
    result: (Arc<Shader>, Arc<Extra>),
}

impl<Key, Extra> Default for Rewrites<Key, Extra> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<Key: Eq + Hash, Extra> Rewrites<Key, Extra> {
    /// `key` holds all else that the rewrite depends on.
    pub fn get(
        &mut self,
        shader: &Arc<Shader>,
        key: Key,
        rewrite: impl FnOnce(&EntryPoint) -> Result<(Vec<u32>, Extra), ShaderError>,
    ) -> Result<(Arc<Shader>, Arc<Extra>)> {
        use std::collections::hash_map::Entry;
        let rewritten = match self.0.entry((Arc::as_ptr(shader).addr(), key)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let (words, extra) = rewrite(&shader.module()?.entry_point(&shader.entry_point, shader.stage)?)?;
                let result = (Arc::new(shader.with_words(&words)), Arc::new(extra));
                place.insert(Rewritten {
                    _original: shader.clone(),
                    result,
                })
            }
        };
        Ok(rewritten.result.clone())
    }
}
