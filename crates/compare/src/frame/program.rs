//! The shaders of a draw or a dispatch, with what they read and write.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use vkreel_analysis::Result;
use vkreel_analysis::model::{Shader, lock};
use vkreel_shader::{AccessMode, DataType, Elements, ResourceKind};

use super::{hash_of, mix};

pub(super) const EVERYTHING: Range<u64> = 0..u64::MAX;

#[derive(Default)]
pub(crate) struct Program {
    pub shaders: Vec<Arc<Shader>>,
    /// Of the code and its specialisation.
    pub hash: u64,
    /// Those that some stage uses, in order.
    pub bindings: Vec<Binding>,
    /// Without blocks where no stage uses push constants.
    pub pushed: Binding,
    /// What its shaders may do through addresses.
    pub addresses: AccessMode,
    pub finds_structures: bool,
    pub reads_record_data: bool,
}

#[derive(Default, Hash)]
pub(crate) struct Reach {
    /// The most bytes and array elements that are declared.
    pub size: u64,
    pub count: u64,
    /// The bytes that the code reads, sorted and apart: of the elements that it names, and under `None` of any other.
    reads: BTreeMap<Option<u64>, Vec<Range<u64>>>,
}

#[derive(Default)]
pub(crate) struct Binding {
    pub set: u32,
    pub number: u32,
    pub name: String,
    /// One for each variable that is declared with this binding.
    pub blocks: Vec<DataType>,
    pub reach: Reach,
    pub reach_hash: u64,
    pub is_written: bool,
    pub holds_structures: bool,
    /// It is an array of which only a run can tell the elements that are used.
    pub has_computed_index: bool,
}

/// The programs of a capture by their hashes, as reading their code is slow. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Programs(Arc<Mutex<FxHashMap<u64, Arc<Program>>>>);

pub(crate) fn shader_hash(shader: &Shader) -> u64 {
    hash_of(&(shader.hash, shader.stage, &shader.entry_point, &shader.specialization))
}

impl Programs {
    pub fn get(&self, shaders: Vec<Arc<Shader>>) -> Arc<Program> {
        let hash = shaders.iter().fold(0, |hash, shader| mix(hash, shader_hash(shader)));
        let mut all = lock(&self.0);
        let program = all.entry(hash).or_insert_with(|| Arc::new(Program::new(shaders, hash)));
        program.clone()
    }
}

impl Program {
    fn new(shaders: Vec<Arc<Shader>>, hash: u64) -> Self {
        let mut program = Self::default();
        // Code that cannot be read is still compared, and so is what it draws.
        shaders.iter().for_each(|shader| drop(program.add(shader)));
        program.bindings.iter_mut().for_each(Binding::finish);
        program.pushed.finish();
        (program.shaders, program.hash) = (shaders, hash);
        program
    }

    fn add(&mut self, shader: &Shader) -> Result<()> {
        let reflection = shader.reflection()?;
        let reach = shader.reach();
        reach.address_sites.iter().for_each(|site| self.addresses |= site.mode);
        self.finds_structures |= reach.finds_structures;
        self.reads_record_data |= reach.reads_record_data;
        let pushed = reflection.push_constants.as_ref().filter(|it| it.is_used);
        self.pushed.blocks.extend(pushed.map(|it| it.block.clone()));
        for (number, resource) in reflection.resources.iter().enumerate().filter(|(_, it)| it.is_used) {
            let index = self.find(resource.set, resource.binding).unwrap_or_else(|index| {
                let binding = Binding {
                    set: resource.set,
                    number: resource.binding,
                    name: resource.name.clone(),
                    ..Binding::default()
                };
                self.bindings.insert(index, binding);
                index
            });
            let binding = &mut self.bindings[index];
            let uniform = resource
                .block
                .as_ref()
                .filter(|_| resource.kind == ResourceKind::UniformBuffer);
            binding.reach.size = binding.reach.size.max(uniform.map_or(u64::MAX, |block| block.size));
            binding.reach.count = binding.reach.count.max(resource.array_size.unwrap_or(u64::MAX));
            binding.is_written |= resource.is_written;
            binding.holds_structures |= resource.kind == ResourceKind::AccelerationStructure;
            binding.has_computed_index |= reach
                .arrays
                .get(&number)
                .is_some_and(|it| !matches!(it, Elements::Constant(_)));
            binding.blocks.extend(resource.block.clone());
            let of_any = binding.reach.reads.entry(None).or_default();
            of_any.extend((resource.block.is_none() && resource.is_read).then_some(EVERYTHING));
        }
        let module = shader.module()?;
        let entry = module.entry_point(&shader.entry_point, shader.stage)?;
        for read in entry.block_reads()? {
            let binding = match read.binding.map(|(set, number)| self.find(set, number)) {
                Some(Ok(index)) => &mut self.bindings[index],
                Some(Err(_)) => continue,
                None => &mut self.pushed,
            };
            binding.reach.reads.entry(read.element).or_default().push(read.bytes);
        }
        Ok(())
    }

    fn find(&self, set: u32, number: u32) -> Result<usize, usize> {
        self.bindings
            .binary_search_by_key(&(set, number), |binding| (binding.set, binding.number))
    }

    pub fn binding(&self, set: u32, number: u32) -> Option<&Binding> {
        self.find(set, number).ok().map(|index| &self.bindings[index])
    }
}

impl Binding {
    fn finish(&mut self) {
        let of_any = self.reach.reads.get(&None).cloned().unwrap_or_default();
        for ranges in self.reach.reads.values_mut() {
            ranges.extend_from_slice(&of_any);
            ranges.sort_unstable_by_key(|range| range.start);
            ranges.dedup_by(|next, kept| {
                let touches = next.start <= kept.end;
                kept.end = if touches { kept.end.max(next.end) } else { kept.end };
                touches
            });
        }
        self.reach_hash = hash_of(&self.reach);
    }

    /// The bytes of an element that count. Programs leave the others uninitialised.
    pub fn reads(&self, element: u32) -> &[Range<u64>] {
        let all = &self.reach.reads;
        all.get(&Some(element.into()))
            .or_else(|| all.get(&None))
            .map_or(&[], Vec::as_slice)
    }
}
