//! What a shader reaches that its bindings do not tell: elements of descriptor arrays, and data behind addresses.

use std::collections::{BTreeMap, HashMap, HashSet};

use rspirv::spirv::{Decoration, Op, StorageClass};
use serde::{Deserialize, Serialize};

use super::reflector::Reflector;
use crate::data_type::TypeReader;
use crate::module::{AccessMode, EntryPoint, Id, Instruction, Module};
use crate::{DataType, Shape};

/// The most access chains that are followed back from a pointer.
const MAX_CHAINS: usize = 64;

/// Which elements of an array of descriptors a shader's code can use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Elements {
    /// Every index is a constant. A run [may tell](Reach::is_logged) which of them the branches choose.
    Constant(BTreeMap<u32, AccessMode>),
    /// The code computes an index, which [a run](EntryPoint::with_use_log) can log.
    Computed,
    /// The code chooses between descriptors, or stores them, so that a run cannot tell which it uses.
    Untraceable,
}

/// An instruction that follows a device address.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddressSite {
    pub mode: AccessMode,
    /// From the pointer's type on, as in `Material.tint`, with `[]` for an index that is computed.
    pub path: String,
    /// `None` where the instruction does not say how far it reaches.
    pub data_type: Option<DataType>,
}

/// What a shader can reach through arrays of descriptors and through addresses.
#[derive(Clone, Debug, Default)]
pub struct Reach {
    /// By the index of an array in [`Reflection::resources`](super::Reflection::resources).
    pub arrays: BTreeMap<usize, Elements>,
    pub address_sites: Vec<AddressSite>,
    /// It traces rays through an acceleration structure that it finds by its address.
    pub finds_structures: bool,
    /// It declares the data of its record in a binding table.
    pub reads_record_data: bool,
    /// By an instruction's position and its pointer, the index of its site.
    pub(crate) site_indices: HashMap<(usize, Id), usize>,
    /// The variable of each array that a run logs, with its index.
    pub(crate) computed: HashMap<Id, usize>,
    /// The pointers and handles that may come from those variables.
    pub(crate) carriers: HashSet<Id>,
}

impl Reach {
    /// Whether only a run can tell what the shader uses.
    pub fn needs_run(&self) -> bool {
        self.follows_addresses() || !self.computed.is_empty()
    }

    /// Whether a run tells the elements of the array with this index.
    pub fn is_logged(&self, array: usize) -> bool {
        self.computed.values().any(|it| *it == array)
    }

    /// To data or to an acceleration structure.
    pub fn follows_addresses(&self) -> bool {
        !self.address_sites.is_empty() || self.finds_structures
    }
}

/// Where pointers and handles go.
#[derive(Default)]
struct Flow {
    /// By id, the ids that are derived from it or take its value.
    successors: HashMap<Id, Vec<Id>>,
    modes: HashMap<Id, AccessMode>,
    /// The ids that go where they are not followed.
    escaping: HashSet<Id>,
}

impl Flow {
    fn of(entry: &EntryPoint<'_>) -> Self {
        let module = entry.module;
        let mut flow = Self::default();
        for instruction in entry.code() {
            for (id, mode) in module.descriptor_uses(instruction) {
                *flow.modes.entry(id).or_default() |= mode;
            }
            let mut link = |(from, to)| flow.successors.entry(from).or_default().push(to);
            let first = instruction.operand(0);
            match instruction.op {
                Op::FunctionCall => module.passed_arguments(instruction).for_each(link),
                Op::Load | Op::PtrAccessChain if module.is_descriptor_array(module.pointee_of(first)) => {
                    flow.escaping.insert(first);
                }
                Op::Store => flow.escaping.extend([instruction.operand(1)]),
                Op::Phi | Op::Select | Op::ReturnValue | Op::CompositeConstruct => {
                    flow.escaping.extend(&instruction.operands)
                }
                Op::CompositeInsert => flow.escaping.extend([first]),
                _ if module.passes_descriptor_on(instruction) => link((first, instruction.result)),
                _ => {}
            }
        }
        flow
    }

    fn reached_from(&self, first: impl IntoIterator<Item = Id>) -> HashSet<Id> {
        let mut reached = HashSet::from_iter(first);
        let mut waiting = Vec::from_iter(reached.iter().copied());
        while let Some(id) = waiting.pop() {
            let next = self.successors.get(&id).into_iter().flatten();
            waiting.extend(next.filter(|id| reached.insert(**id)));
        }
        reached
    }

    fn elements(&self, module: &Module, reached: &HashSet<Id>) -> Elements {
        if !reached.is_disjoint(&self.escaping) {
            return Elements::Untraceable;
        }
        let mut chains = BTreeMap::<u32, Vec<Id>>::new();
        for chain in reached.iter().filter_map(|id| module.definition(*id)) {
            match module.descriptor_index(chain).map(|index| module.folded(index)) {
                Some(Some(element)) => chains.entry(element as u32).or_default().push(chain.result),
                Some(None) => return Elements::Computed,
                None => {}
            }
        }
        let with_mode = |(element, chains)| {
            let modes = self
                .reached_from(chains)
                .into_iter()
                .filter_map(|id| self.modes.get(&id));
            let bits = modes.map(|mode| mode.bits()).reduce(|all, bits| all | bits)?;
            Some((element, AccessMode::from_bits(bits)))
        };
        Elements::Constant(chains.into_iter().filter_map(with_mode).collect())
    }
}

impl EntryPoint<'_> {
    /// Whichever branches its code takes.
    pub fn reach(&self) -> Reach {
        let module = self.module;
        let mut reach = Reach::default();
        let may_have_several = |(_, variable): &(usize, &Instruction)| {
            let array = module.definition(module.pointee_of(variable.result));
            array.is_some_and(|it| module.is_descriptor_array(it.result) && module.constant(it.operand(1)) != Some(1))
        };
        let variables = module.descriptor_variables().into_iter().enumerate();
        let mut flow = None;
        for (index, variable) in variables.filter(may_have_several) {
            let flow = flow.get_or_insert_with(|| Flow::of(self));
            let reached = flow.reached_from([variable.result]);
            let elements = flow.elements(module, &reached);
            // Without computed indices, engines choose a texture by a switch. Translation layers put all uniform blocks
            // in one array, where each is as a single descriptor.
            let is_chosen = matches!(&elements, Elements::Constant(all) if all.len() > 1)
                && variable.operand(0) != StorageClass::Uniform as u32
                && self
                    .code()
                    .any(|it| matches!(it.op, Op::Switch | Op::BranchConditional));
            if is_chosen || elements == Elements::Computed {
                reach.computed.insert(variable.result, index);
                reach.carriers.extend(reached);
            }
            reach.arrays.insert(index, elements);
        }
        let record = StorageClass::ShaderRecordBufferKHR;
        reach.reads_record_data =
            self.stage.traces_rays() && !Reflector::new(self).interface_variables(record).is_empty();
        let types = TypeReader::new(module);
        for position in self.functions().into_iter().flat_map(|it| module.function_range(it)) {
            let instruction = &module.instructions[position];
            reach.finds_structures |= instruction.op == Op::ConvertUToAccelerationStructureKHR;
            for (pointer, mode) in module.accesses(instruction).filter(|it| module.is_device_pointer(it.0)) {
                let (path, data_type) = pointed_at(module, &types, pointer).unzip();
                let is_sized = instruction.op != Op::CopyMemorySized && !instruction.name().starts_with("Cooperative");
                reach
                    .site_indices
                    .insert((position, pointer), reach.address_sites.len());
                reach.address_sites.push(AddressSite {
                    mode,
                    path: path.unwrap_or_default(),
                    data_type: data_type.filter(|it| is_sized && it.size > 0),
                });
            }
        }
        reach
    }
}

/// The path and the type of what a device address points at. A part of a matrix counts with its own bytes alone.
fn pointed_at(module: &Module, types: &TypeReader, pointer: Id) -> Option<(String, DataType)> {
    let chain_of = |id| module.definition(id).filter(|it| it.is_access_chain());
    let chains = std::iter::successors(chain_of(pointer), |chain| chain_of(chain.operand(0)));
    let chains = Vec::from_iter(chains.take(MAX_CHAINS));
    let root = chains.last().map_or(pointer, |chain| chain.operand(0));
    let whole = types.read(module.pointee_of(root)).ok()?;
    let (mut path, mut part) = (whole.name.clone(), &whole);
    for index in chains.iter().rev().flat_map(|chain| chain.operands_from(1)) {
        let index = module.constant(*index);
        let subscript = format!("[{}]", index.map(|it| it.to_string()).unwrap_or_default());
        match &part.shape {
            Shape::Struct { members } => {
                let member = members.get(index? as usize)?;
                (path, part) = (format!("{path}.{}", member.name), &member.data_type);
            }
            Shape::Array { element, .. } => (path, part) = (path + &subscript, element),
            _ => return Some((path + &subscript, types.read(module.pointee_of(pointer)).ok()?)),
        }
    }
    Some((path, part.clone()))
}

impl Module {
    pub(crate) fn is_device_pointer(&self, id: Id) -> bool {
        let pointer_type = self.definition(self.type_of(id));
        let pointer_type = pointer_type.filter(|it| matches!(it.op, Op::TypePointer | Op::TypeUntypedPointerKHR));
        pointer_type.is_some_and(|it| it.operand(0) == StorageClass::PhysicalStorageBuffer as u32)
    }

    fn is_descriptor_array(&self, type_id: Id) -> bool {
        self.array_element(type_id).is_some_and(|element| {
            let is_marked = |decoration| self.has_decoration((element, None), decoration);
            self.is_handle(element) || is_marked(Decoration::Block) || is_marked(Decoration::BufferBlock)
        })
    }

    /// The index, if an instruction picks an element of an array of descriptors.
    pub(crate) fn descriptor_index(&self, instruction: &Instruction) -> Option<Id> {
        let picks = instruction.is_access_chain() && self.is_descriptor_array(self.pointee_of(instruction.operand(0)));
        instruction.operands.get(1).copied().filter(|_| picks)
    }

    /// Whether an instruction's result stands for the same descriptor as its first operand, or for an element of it.
    pub(crate) fn passes_descriptor_on(&self, instruction: &Instruction) -> bool {
        match instruction.op {
            Op::Load => self.is_handle(instruction.result_type),
            Op::PtrAccessChain | Op::CopyObject | Op::Image | Op::ImageTexelPointer => true,
            _ => instruction.is_access_chain(),
        }
    }

    /// As [`Module::accesses`]. An image and a sampler count as read where they are combined, which SPIR-V allows only
    /// in the block that uses the pair.
    pub(crate) fn descriptor_uses(&self, instruction: &Instruction) -> impl Iterator<Item = (Id, AccessMode)> {
        let combined = instruction
            .operands
            .iter()
            .filter(|_| instruction.op == Op::SampledImage);
        self.accesses(instruction)
            .chain(combined.map(|id| (*id, AccessMode::READ)))
    }
}
