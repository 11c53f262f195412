//! Which bytes of its blocks an entry point's code can read.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use rspirv::spirv::{Decoration, Op, StorageClass};

use crate::data_type::TypeReader;
use crate::module::{EntryPoint, Id, Instruction, Module};
use crate::{DataType, ShaderError, Shape};

/// A longer path is cut short, which only takes in more bytes.
const MAX_PATH: usize = 64;

/// Bytes of a block that a shader can read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockRead {
    /// The set and the binding; `None` for push constants.
    pub binding: Option<(u32, u32)>,
    /// In an array of blocks; `None` where it may be any.
    pub element: Option<u64>,
    /// All of an array, where the code computes the index.
    pub bytes: Range<u64>,
}

/// A variable, and the indices that lead to a part of it. One that is not constant is `None`.
type Path = (Id, Vec<Option<u64>>);

impl EntryPoint<'_> {
    /// Of uniform blocks, storage blocks and push constants, whichever branches the code takes.
    pub fn block_reads(&self) -> Result<Vec<BlockRead>, ShaderError> {
        let module = self.module;
        let types = TypeReader::new(self.module);
        let classes = [
            StorageClass::Uniform,
            StorageClass::StorageBuffer,
            StorageClass::PushConstant,
        ]
        .map(|it| it as u32);
        let variables = module
            .all(Op::Variable)
            .filter(|variable| classes.contains(&variable.operand(0)));
        // The pointers into blocks, and the values that are loaded from them.
        let mut paths: HashMap<Id, Path> = variables.map(|it| (it.result, (it.result, Vec::new()))).collect();
        for instruction in self.code() {
            if let Some(indices) = further_indices(module, instruction)
                && let Some((variable, start)) = paths.get(&instruction.operand(0))
            {
                let path = start.iter().copied().chain(indices).take(MAX_PATH).collect();
                paths.insert(instruction.result, (*variable, path));
            }
        }
        let mut used = BTreeSet::new();
        for instruction in self.code() {
            let passes_on =
                further_indices(module, instruction).is_some() || matches!(instruction.op, Op::Store | Op::ArrayLength);
            if !module.is_non_semantic(instruction) {
                let ids = module
                    .referenced_ids(instruction)
                    .filter(|id| !passes_on || *id != instruction.operand(0));
                used.extend(ids.filter_map(|id| paths.get(&id)));
            }
        }
        let mut reads = Vec::new();
        for of_variable in Vec::from_iter(used).chunk_by(|first, second| first.0 == second.0) {
            let variable = of_variable[0].0;
            let declared = module.pointee_of(of_variable[0].0);
            let element_type = module.array_element(declared);
            let decoration = |it| module.decoration((variable, None), it);
            let block = types.read(element_type.unwrap_or(declared))?;
            let binding =
                decoration(Decoration::Binding).map(|it| (decoration(Decoration::DescriptorSet).unwrap_or(0), it));
            reads.extend(of_variable.iter().map(|(_, path)| {
                let (element, path) = path
                    .split_first()
                    .filter(|_| element_type.is_some())
                    .unwrap_or((&None, path));
                BlockRead {
                    binding,
                    element: *element,
                    bytes: bytes_at(&block, path),
                }
            }));
        }
        Ok(reads)
    }
}

/// For an instruction that only picks out part of its first operand, the indices of that part.
fn further_indices(module: &Module, instruction: &Instruction) -> Option<Vec<Option<u64>>> {
    let rest = instruction.operands_from(1).iter();
    match instruction.op {
        Op::AccessChain | Op::InBoundsAccessChain => Some(rest.map(|index| module.folded(*index)).collect()),
        Op::CompositeExtract => Some(rest.map(|index| Some((*index).into())).collect()),
        Op::Load | Op::CopyObject | Op::CopyLogical => Some(Vec::new()),
        _ => None,
    }
}

impl Module {
    /// The value of an index, which compilers often leave as a sum of constants.
    pub(super) fn folded(&self, index: Id) -> Option<u64> {
        folded(self, index, 8)
    }
}

fn folded(module: &Module, id: Id, depth: u32) -> Option<u64> {
    module.constant(id).or_else(|| {
        let instruction = module.definition(id)?;
        let operand = |index| folded(module, instruction.operand(index), depth.checked_sub(1)?);
        match instruction.op {
            Op::Bitcast | Op::CopyObject => operand(0),
            Op::IAdd => operand(0)?.checked_add(operand(1)?),
            Op::IMul => operand(0)?.checked_mul(operand(1)?),
            _ => None,
        }
        .filter(|value| *value <= i32::MAX as u64)
    })
}

fn bytes_at(mut data_type: &DataType, path: &[Option<u64>]) -> Range<u64> {
    let mut start = 0u64;
    for index in path.iter().map_while(|index| *index) {
        let (inner, offset) = match &data_type.shape {
            Shape::Array { element, stride, .. } => (&**element, index.saturating_mul(*stride)),
            Shape::Struct { members } if index < members.len() as u64 => {
                (&members[index as usize].data_type, members[index as usize].offset)
            }
            _ => break,
        };
        (data_type, start) = (inner, start.saturating_add(offset));
    }
    let last = std::iter::successors(Some(data_type), |it| it.members().last().map(|last| &last.data_type)).last();
    let is_endless = last.is_some_and(|last| matches!(last.shape, Shape::Array { length: None, .. }));
    start..if is_endless {
        u64::MAX
    } else {
        start.saturating_add(data_type.size)
    }
}

#[cfg(test)]
mod tests {
    use crate::{CompileOptions, Language, Module, Stage, compile};

    #[test]
    fn only_members_that_are_loaded_count_and_a_computed_index_takes_its_whole_array() {
        let source = "#version 450
            layout(binding = 1) uniform Scene { vec4 unused; float scale; vec4 lights[2]; } scenes[3];
            layout(binding = 2) buffer Data { uint count; float values[]; } data;
            void main() { data.values[0] = scenes[2].scale * scenes[0].lights[data.count].x; }";
        let words = compile(source, &CompileOptions::new(Language::Glsl, Stage::Compute)).unwrap();
        let reads = Module::from_words(&words)
            .unwrap()
            .entry_point("main", Stage::Compute)
            .unwrap()
            .block_reads();
        let mut reads: Vec<_> = reads
            .unwrap()
            .into_iter()
            .map(|it| (it.binding.unwrap().1, it.element, it.bytes))
            .collect();
        reads.sort_by_key(|read| (read.0, read.1));
        assert_eq!(reads, [(1, Some(0), 32..64), (1, Some(2), 16..20), (2, None, 0..4)]);
    }
}
