//! The shaders of a draw or a dispatch, with what they read and write.

use std::sync::Arc;

use vkreel_analysis::model::Shader;
use vkreel_shader::{DataType, ResourceKind};

use super::{hash_of, mix};

#[derive(Default)]
pub(crate) struct Program {
    pub shaders: Vec<Arc<Shader>>,
    /// Of the code and its specialisation.
    pub hash: u64,
    /// Those that some stage uses, in order.
    pub bindings: Vec<Binding>,
    /// Each stage's view of the push constants.
    pub pushed: Vec<DataType>,
    pub uses_addresses: bool,
}

#[derive(Default)]
pub(crate) struct Binding {
    pub set: u32,
    pub number: u32,
    pub name: String,
    /// One for each variable that is declared with this binding.
    pub blocks: Vec<DataType>,
    /// The most bytes and array elements that are reached.
    pub size: u64,
    pub count: u64,
    pub is_written: bool,
}

pub(crate) fn shader_hash(shader: &Shader) -> u64 {
    hash_of(&(shader.hash, shader.stage, &shader.entry_point, &shader.specialization))
}

impl Program {
    pub fn new(shaders: Vec<Arc<Shader>>) -> Self {
        let mut program = Self::default();
        for shader in &shaders {
            program.hash = mix(program.hash, shader_hash(shader));
            // Code that cannot be read is still compared, and so is what it draws.
            let Ok(reflection) = shader.reflection() else { continue };
            program.uses_addresses |= reflection.capabilities.iter().any(|it| it.starts_with("PhysicalStorageBuffer"));
            program.pushed.extend(reflection.push_constants.iter().filter(|it| it.is_used).map(|it| it.block.clone()));
            for resource in reflection.resources.iter().filter(|resource| resource.is_used) {
                let (set, number) = (resource.set, resource.binding);
                let index = program.find(set, number).unwrap_or_else(|index| {
                    let name = resource.name.clone();
                    program.bindings.insert(index, Binding { set, number, name, ..Binding::default() });
                    index
                });
                let binding = &mut program.bindings[index];
                let uniform = resource.block.as_ref().filter(|_| resource.kind == ResourceKind::UniformBuffer);
                binding.size = binding.size.max(uniform.map_or(u64::MAX, |block| block.size));
                binding.count = binding.count.max(resource.array_size.unwrap_or(u64::MAX));
                binding.is_written |= resource.is_written;
                binding.blocks.extend(resource.block.clone());
            }
        }
        Self { shaders, ..program }
    }

    fn find(&self, set: u32, number: u32) -> Result<usize, usize> {
        self.bindings.binary_search_by_key(&(set, number), |binding| (binding.set, binding.number))
    }

    pub fn binding(&self, set: u32, number: u32) -> Option<&Binding> {
        self.find(set, number).ok().map(|index| &self.bindings[index])
    }
}
