//! Shaders, from a module, from a pipeline's own create info, or from a shader object.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;
use vkreel_codec::ids::{Id, ObjectId, PipelineId, ShaderObjectId};
use vkreel_codec::{Arena, Ref, id};
use vkreel_schema::args;
use vkreel_shader::{Module, Reach, Reflection, Stage};
use vulkanalia::vk;

use crate::error::{QueryError, Result};
use crate::lock::lock;
use crate::objects::Objects;

/// One entry point of some code, with its specialisation.
#[derive(Debug)]
pub struct Shader {
    pub stage: Stage,
    /// The module or shader object or, for code that is given in a pipeline's create info, that pipeline.
    pub id: ObjectId,
    pub entry_point: String,
    /// Each constant's id and bytes.
    pub specialization: Vec<(u32, Vec<u8>)>,
    /// The XXH3-64 of the SPIR-V.
    pub hash: u64,
    /// Empty if the capture holds no SPIR-V for it.
    code: Arc<[u8]>,
    reflection: OnceLock<Result<Reflection>>,
    reach: OnceLock<Reach>,
}

/// An id and, where one create info gives several stages their own code, the stage's index.
type CodeKey = (ObjectId, usize);
type ShaderKey = (CodeKey, Stage, String, Vec<(u32, Vec<u8>)>);

/// Pipelines that share a shader share its code and its reflection.
#[derive(Default)]
pub(crate) struct Shaders(Mutex<Cache>);

#[derive(Default)]
struct Cache {
    code: FxHashMap<CodeKey, (Arc<[u8]>, u64)>,
    shaders: FxHashMap<ShaderKey, Arc<Shader>>,
    objects: FxHashMap<ShaderObjectId, Arc<Shader>>,
}

impl Shader {
    /// A shader `main` that the program did not make.
    pub fn from_words(stage: Stage, words: &[u32]) -> Self {
        let code: Arc<[u8]> = bytemuck::cast_slice(words).into();
        let entry_point = "main".to_owned();
        let hash = xxhash_rust::xxh3::xxh3_64(&code);
        Self {
            stage,
            id: Id::NULL,
            entry_point,
            specialization: Vec::new(),
            hash,
            code,
            reflection: OnceLock::new(),
            reach: OnceLock::new(),
        }
    }

    /// Other code in this one's place.
    pub fn with_words(&self, words: &[u32]) -> Self {
        let entry_point = self.entry_point.clone();
        let specialization = self.specialization.clone();
        Self {
            id: self.id,
            entry_point,
            specialization,
            ..Self::from_words(self.stage, words)
        }
    }

    /// The SPIR-V as the program gave it.
    pub fn code(&self) -> Result<&[u8]> {
        Some(&*self.code).filter(|code| !code.is_empty()).ok_or_else(|| {
            QueryError::Unavailable(format!(
                "the capture holds no SPIR-V for the {} shader {}",
                self.stage, self.id
            ))
        })
    }

    /// The parsed code, with the specialisation applied.
    pub fn module(&self) -> Result<Module> {
        let mut module = Module::parse(self.code()?)?;
        module.specialize(
            self.specialization
                .iter()
                .map(|(constant, bytes)| (*constant, bytes.as_slice())),
        );
        Ok(module)
    }

    /// Its interface, which is worked out once.
    pub fn reflection(&self) -> Result<&Reflection> {
        let reflect = || Ok(self.module()?.entry_point(&self.entry_point, self.stage)?.reflect()?);
        self.reflection.get_or_init(reflect).as_ref().map_err(Clone::clone)
    }

    /// Whether it takes descriptors from a heap with no binding in between.
    pub fn indexes_heaps(&self) -> bool {
        const HEADER_SIZE: usize = 20;
        /// The first word of an `OpCapability`, and `DescriptorHeapEXT`.
        const DECLARATION: [[u8; 4]; 2] = [(2 << 16 | 17u32).to_le_bytes(), 5128u32.to_le_bytes()];
        let pairs = self
            .code
            .get(HEADER_SIZE..)
            .unwrap_or_default()
            .as_chunks::<4>()
            .0
            .as_chunks::<2>()
            .0;
        pairs
            .iter()
            .take_while(|it| it[0] == DECLARATION[0])
            .any(|it| *it == DECLARATION)
    }

    /// What it reaches through arrays of descriptors and through addresses; nothing if its code cannot be read.
    pub fn reach(&self) -> &Reach {
        let find = || {
            let reflection = self.reflection().ok()?;
            let has_arrays = reflection
                .resources
                .iter()
                .any(|it| it.is_used && it.array_size != Some(1));
            let has = |capability: &str| reflection.capabilities.iter().any(|it| it == capability);
            let may_reach = has_arrays
                || ["PhysicalStorageBufferAddresses", "RayTracingKHR", "RayQueryKHR"]
                    .into_iter()
                    .any(has);
            let module = may_reach.then(|| self.module())?.ok()?;
            Some(module.entry_point(&self.entry_point, self.stage).ok()?.reach())
        };
        self.reach.get_or_init(|| find().unwrap_or_default())
    }
}

fn specialization(info: Option<Ref<vk::SpecializationInfo>>) -> Vec<(u32, Vec<u8>)> {
    let Some(info) = info else { return Vec::new() };
    let data = info.bytes(|info| &info.data);
    let value = |entry: &vk::SpecializationMapEntry| {
        Some((
            entry.constant_id,
            data.get(entry.offset as usize..)?.get(..entry.size.min(8))?.to_vec(),
        ))
    };
    info.list(|info| &info.map_entries).iter().filter_map(value).collect()
}

fn module_code(info: Ref<vk::ShaderModuleCreateInfo>) -> Arc<[u8]> {
    bytemuck::cast_slice(info.list(|info| &info.code).as_slice()).into()
}

impl Shaders {
    /// The shader of a `VkShaderEXT`.
    pub fn of_object(&self, id: ShaderObjectId, objects: &Objects) -> Option<Arc<Shader>> {
        if let Some(shader) = lock(&self.0).objects.get(&id) {
            return Some(shader.clone());
        }
        let object = objects.get(id)?;
        let arena = Arena::new();
        let args = object
            .creation_call()
            .decode(&arena)
            .ok()?
            .try_args::<args::CreateShadersEXT>()?;
        let info = args.list(|args| &args.create_infos).at(object.index)?;
        let stage = Stage::from_vulkan_bit(info.stage.bits())?;
        let constants = specialization(info.get(|info| &info.specialization_info));
        let key = (
            (id.into(), 0),
            stage,
            info.text(|info| &info.name).unwrap_or_default().into_owned(),
            constants,
        );
        let is_spirv = info.code_type == vk::ShaderCodeTypeEXT::SPIRV;
        let shader = self.shared_shader(key, || is_spirv.then(|| info.bytes(|info| &info.code).into()));
        lock(&self.0).objects.insert(id, shader.clone());
        Some(shader)
    }

    pub fn of_stage(
        &self,
        pipeline: PipelineId,
        index: usize,
        info: Ref<vk::PipelineShaderStageCreateInfo>,
        objects: &Objects,
    ) -> Option<Arc<Shader>> {
        let module = id(info.module);
        let stage = Stage::from_vulkan_bit(info.stage.bits())?;
        let code_key = if module.is_null() {
            (pipeline.into(), index)
        } else {
            (module.into(), 0)
        };
        let constants = specialization(info.get(|info| &info.specialization_info));
        let key = (
            code_key,
            stage,
            info.text(|info| &info.name).unwrap_or_default().into_owned(),
            constants,
        );
        Some(self.shared_shader(key, || {
            if module.is_null() {
                return info.find().map(module_code);
            }
            let arena = Arena::new();
            let call = objects.get(module)?.creation_call().decode(&arena).ok()?;
            call.try_args::<args::CreateShaderModule>()?
                .get(|args| &args.create_info)
                .map(module_code)
        }))
    }

    fn shared_shader(&self, key: ShaderKey, read_code: impl FnOnce() -> Option<Arc<[u8]>>) -> Arc<Shader> {
        let Cache { code, shaders, .. } = &mut *lock(&self.0);
        let shader = shaders
            .entry(key)
            .or_insert_with_key(|(code_key, stage, entry_point, specialization)| {
                let (code, hash) = code.entry(*code_key).or_insert_with(|| {
                    let code = read_code().unwrap_or_default();
                    (code.clone(), xxhash_rust::xxh3::xxh3_64(&code))
                });
                Arc::new(Shader {
                    stage: *stage,
                    id: code_key.0,
                    entry_point: entry_point.clone(),
                    specialization: specialization.clone(),
                    hash: *hash,
                    code: code.clone(),
                    reflection: OnceLock::new(),
                    reach: OnceLock::new(),
                })
            });
        shader.clone()
    }
}
