//! Names the shaders that an action runs, however little the program has named.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use vkreel_codec::ids::{ObjectId, PipelineId};
use vkreel_shader::{DataType, Module, Resource, ResourceKind, Shape, Stage};

use crate::Result;
use crate::model::{Action, FrameModel, Objects, Shader};

/// The shaders that an action runs.
pub(crate) struct Kernel {
    /// The pipeline, or else the shader objects.
    pub key: Vec<ObjectId>,
    /// `None` with shader objects.
    pub pipeline_id: Option<PipelineId>,
    pub name: String,
    pub workgroup_size: Option<[u32; 3]>,
}

/// It names each kernel once, so one should serve many actions.
pub(crate) struct Kernels<'a> {
    pub model: &'a FrameModel,
    known: RefCell<FxHashMap<Vec<ObjectId>, Rc<Kernel>>>,
}

impl<'a> Kernels<'a> {
    pub fn new(model: &'a FrameModel) -> Self {
        Self {
            model,
            known: RefCell::default(),
        }
    }

    /// `None` unless it runs shaders that can be told.
    pub fn of(&self, action: &Action) -> Result<Option<Rc<Kernel>>> {
        if !action.runs_shaders()
            || self
                .model
                .generated(&action.event)
                .is_some_and(|it| it.execution_set.is_some())
        {
            return Ok(None);
        }
        let bound = self.model.with_state(&action.event, |state| {
            let pipeline = state.pipeline(state.bind_point()?).ok()?;
            Some((pipeline.map(|it| it.id), state.shaders().ok()?))
        })?;
        Ok(bound
            .filter(|(pipeline, shaders)| pipeline.is_some() || !shaders.is_empty())
            .map(|(pipeline, shaders)| {
                let key = pipeline.map_or_else(|| shaders.iter().map(|it| it.id).collect(), |id| vec![id.into()]);
                let describe =
                    |key: &Vec<_>| Rc::new(Kernel::new(key.clone(), pipeline, &shaders, self.model.objects()));
                self.known.borrow_mut().entry(key).or_insert_with_key(describe).clone()
            }))
    }

    /// Of a dispatch or a ray launch, whose own name says little. A list of actions does not fail for want of it.
    pub fn name_of_launch(&self, action: &Action) -> Option<String> {
        (!action.is_draw()).then(|| Some(self.of(action).ok()??.name.clone()))?
    }
}

/// The best that the program or its compiler has called a shader.
fn shader_name(shader: &Shader, objects: &Objects) -> Option<String> {
    let entry_point = Some(&shader.entry_point).filter(|name| *name != "main");
    let in_source = || name_in_source(&shader.module().ok()?, &shader.entry_point, shader.stage);
    match (objects.debug_name(shader.id), entry_point) {
        (Some(module), Some(entry_point)) if module != entry_point => Some(format!("{module}: {entry_point}")),
        (module, entry_point) => module.map(str::to_owned).or(entry_point.cloned()).or_else(in_source),
    }
}

/// That of its function, or else of its file. Slang names a text that has no file by its hash.
fn name_in_source(module: &Module, entry_point: &str, stage: Stage) -> Option<String> {
    const HASH_DIGITS: usize = 32;
    let entry = module.entry_point(entry_point, stage).ok()?;
    if let Some(name) = entry.function_name().filter(|it| *it != "main") {
        return Some(name.to_owned());
    }
    let first = module.source_files().into_iter().next()?;
    let name = first.name.rsplit(['/', '\\']).next()?;
    let is_hash = name.len() >= HASH_DIGITS && name.bytes().all(|it| it.is_ascii_hexdigit());
    (!name.is_empty() && !is_hash).then(|| name.to_owned())
}

/// The type of the elements of the array that ends a block.
fn element_name(block: &DataType) -> Option<&str> {
    let Shape::Struct { members } = &block.shape else {
        return None;
    };
    let Shape::Array { element, .. } = &members.last()?.data_type.shape else {
        return None;
    };
    Some(&element.name)
}

/// What a shader reads and writes, such as ` (float16_t, float -> float)`. Stripped code still tells that.
fn signature(resources: &[Resource]) -> Option<String> {
    let types = |is_wanted: fn(&Resource) -> bool| {
        let buffers = resources
            .iter()
            .filter(|it| it.kind == ResourceKind::StorageBuffer && is_wanted(it));
        let mut names = Vec::new();
        for name in buffers.filter_map(|it| element_name(it.block.as_ref()?)) {
            names.extend((!names.contains(&name)).then_some(name));
        }
        names.join(", ")
    };
    let both = [types(|it| it.is_read), types(|it| it.is_written)];
    both.iter()
        .any(|it| !it.is_empty())
        .then(|| format!(" ({})", both.join(" -> ").trim()))
}

impl Kernel {
    fn new(key: Vec<ObjectId>, pipeline_id: Option<PipelineId>, shaders: &[Arc<Shader>], objects: &Objects) -> Self {
        let has_rays = shaders.iter().any(|it| it.stage == Stage::RayGeneration);
        let leading = shaders
            .iter()
            .filter(|it| !has_rays || it.stage == Stage::RayGeneration);
        let compute = shaders.iter().find(|it| it.stage == Stage::Compute);
        let of_shaders = || {
            let mut names = Vec::from_iter(leading.filter_map(|it| shader_name(it, objects)));
            names.dedup();
            Some(names.join(" + ")).filter(|name| !name.is_empty())
        };
        let by_id = || {
            let names = Vec::from_iter(key.iter().map(|id| objects.name(*id)));
            names.join(" + ")
                + &compute
                    .and_then(|it| signature(&it.reflection().ok()?.resources))
                    .unwrap_or_default()
        };
        let own = pipeline_id.and_then(|id| objects.debug_name(id)).map(str::to_owned);
        Self {
            pipeline_id,
            name: own.or_else(of_shaders).unwrap_or_else(by_id),
            workgroup_size: compute.and_then(|it| it.reflection().ok()?.workgroup_size),
            key,
        }
    }
}

#[cfg(test)]
mod tests {
    use vkreel_shader::{CompileOptions, Language, compile};

    use super::*;

    #[test]
    fn a_shader_goes_by_its_function_where_the_entry_point_is_main() {
        let source = "#version 450\nvoid main() {}";
        let words = compile(source, &CompileOptions::new(Language::Glsl, Stage::Compute)).unwrap();
        let [main, blur] = [b"main", b"blur"].map(|name| u32::from_le_bytes(*name));
        // The first of the two is the entry point's name, and the last is the function's.
        let mut renamed = words.clone();
        renamed[words.iter().rposition(|it| *it == main).unwrap()] = blur;
        let name = |words| name_in_source(&Module::from_words(words).unwrap(), "main", Stage::Compute);
        assert_eq!(name(&renamed).as_deref(), Some("blur"));
        assert_ne!(name(&words).as_deref(), Some("main"));
    }

    #[test]
    fn a_signature_has_the_elements_that_are_read_and_written() {
        let source = "#version 450
            layout(binding = 0) buffer A { vec4 weights[]; };
            layout(binding = 1) buffer B { uint count; int rows[]; };
            layout(binding = 2) buffer C { vec4 more_weights[]; };
            layout(binding = 3) buffer D { float sums[]; };
            layout(binding = 4) buffer E { uvec2 unused[]; };
            void main() { sums[0] = dot(weights[rows[0]], more_weights[0]); }";
        let module =
            Module::from_words(&compile(source, &CompileOptions::new(Language::Glsl, Stage::Compute)).unwrap())
                .unwrap();
        let reflection = module.entry_points().next().unwrap().reflect().unwrap();
        assert_eq!(signature(&reflection.resources).unwrap(), " (vec4, int -> float)");
    }
}
