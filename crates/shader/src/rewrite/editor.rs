//! Collects additions to a module and splices them in.
//!
//! A rewrite may give the shader a new entry function that calls the old one, and adds only straight-line code to
//! existing functions. Their blocks and phis therefore stay as they are.

use std::collections::{HashMap, HashSet};

use rspirv::spirv::{
    AddressingModel, BuiltIn, Capability, Decoration, ExecutionMode, MemoryModel, Op, Scope, StorageClass,
};

use crate::module::{EntryPoint, Id, Instruction, Module, string_words};
use crate::{Numeric, ScalarKind};

const NO_FUNCTION: Id = 0;
const INTERLOCK_MODES: [ExecutionMode; 6] = [
    ExecutionMode::PixelInterlockOrderedEXT,
    ExecutionMode::PixelInterlockUnorderedEXT,
    ExecutionMode::SampleInterlockOrderedEXT,
    ExecutionMode::SampleInterlockUnorderedEXT,
    ExecutionMode::ShadingRateInterlockOrderedEXT,
    ExecutionMode::ShadingRateInterlockUnorderedEXT,
];

pub(crate) struct Editor<'a> {
    pub entry: &'a EntryPoint<'a>,
    pub module: &'a Module,
    id_bound: Id,
    capabilities: Vec<Capability>,
    extensions: Vec<&'static str>,
    modes: Vec<ExecutionMode>,
    removed_modes: Vec<ExecutionMode>,
    interface: Vec<Id>,
    decorations: Vec<Instruction>,
    globals: Vec<Instruction>,
    /// Types and constants by opcode, result type and operands. SPIR-V forbids declaring most types twice.
    shared: HashMap<(Op, Id, Vec<u32>), Id>,
    /// The variable through which a vertex shader passes its instance and draw on, once it is declared.
    pub origin: Option<Id>,
    /// The variables that hold a fragment's two hashes, once they are declared.
    pub hashes: [Option<Id>; 2],
    /// By built-in, the variables that hold the word which it had when the shader began.
    pub initial_words: HashMap<u32, Id>,
    built_ins: HashMap<BuiltIn, Id>,
    insertions: HashMap<usize, Vec<Instruction>>,
    removed: HashSet<usize>,
    /// Code that has been emitted and not yet given a place.
    code: Vec<Instruction>,
    functions: Vec<Instruction>,
}

impl<'a> Editor<'a> {
    pub fn new(entry: &'a EntryPoint<'a>) -> Self {
        let module = entry.module;
        let unique = [
            Op::TypeVoid,
            Op::TypeBool,
            Op::TypeInt,
            Op::TypeFloat,
            Op::TypeVector,
            Op::TypeFunction,
        ];
        let types = module
            .instructions
            .iter()
            .filter(|instruction| unique.contains(&instruction.op));
        let built_in_input = |&variable: &Id| {
            module
                .defined_as(variable, Op::Variable)
                .filter(|it| it.operand(0) == StorageClass::Input as u32)?;
            Some((
                BuiltIn::from_u32(module.decoration((variable, None), Decoration::BuiltIn)?)?,
                variable,
            ))
        };
        Self {
            entry,
            module,
            id_bound: module.id_bound().max(1),
            capabilities: Vec::new(),
            extensions: Vec::new(),
            modes: Vec::new(),
            removed_modes: Vec::new(),
            interface: Vec::new(),
            decorations: Vec::new(),
            globals: Vec::new(),
            shared: types.map(|it| ((it.op, 0, it.operands.clone()), it.result)).collect(),
            origin: None,
            hashes: [None; 2],
            initial_words: HashMap::default(),
            built_ins: entry.interface.iter().filter_map(built_in_input).collect(),
            insertions: HashMap::new(),
            removed: HashSet::new(),
            code: Vec::new(),
            functions: Vec::new(),
        }
    }

    pub fn new_id(&mut self) -> Id {
        self.id_bound += 1;
        self.id_bound - 1
    }

    /// Declares a capability, and the extension that brings it to versions before `core_version`.
    pub fn require(&mut self, capability: Capability, extension: Option<(&'static str, [u8; 2])>) {
        if self.module.has_capability(capability) || self.capabilities.contains(&capability) {
            return;
        }
        self.capabilities.push(capability);
        self.extensions.extend(
            extension
                .filter(|&(_, core_version)| self.module.version() < core_version)
                .map(|it| it.0),
        );
    }

    pub fn add_mode(&mut self, mode: ExecutionMode) {
        if !self.entry.has_mode(mode) || self.removed_modes.contains(&mode) {
            self.modes.push(mode);
        }
    }

    /// Takes modes of the old entry point away.
    pub fn remove_modes(&mut self, modes: &[ExecutionMode]) {
        self.removed_modes.extend(modes);
    }

    /// For a new entry function that does not call the old one: takes away the modes that say when the old code runs.
    pub fn forget_code(&mut self) {
        use ExecutionMode::{EarlyAndLateFragmentTestsAMD, EarlyFragmentTests, PostDepthCoverage};
        self.remove_modes(&[EarlyFragmentTests, EarlyAndLateFragmentTestsAMD, PostDepthCoverage]);
        self.remove_modes(&INTERLOCK_MODES);
    }

    /// Runs `body` for the fragments of a pixel in the order of their primitives, unless the shader has such a section
    /// of its own. Only an entry function may use this, once. The device needs `fragmentShaderPixelInterlock`.
    pub fn in_primitive_order(&mut self, body: impl FnOnce(&mut Self)) {
        let is_kept = |mode: &ExecutionMode| self.entry.has_mode(*mode) && !self.removed_modes.contains(mode);
        if INTERLOCK_MODES.iter().any(is_kept) {
            return body(self);
        }
        let extension = ("SPV_EXT_fragment_shader_interlock", [u8::MAX; 2]);
        self.require(Capability::FragmentShaderPixelInterlockEXT, Some(extension));
        self.add_mode(ExecutionMode::PixelInterlockOrderedEXT);
        self.statement(Op::BeginInvocationInterlockEXT, &[]);
        body(self);
        self.statement(Op::EndInvocationInterlockEXT, &[]);
    }

    pub fn decorate(&mut self, id: Id, decoration: Decoration, parameters: &[u32]) {
        self.decorations.push(Instruction::statement(
            Op::Decorate,
            &[&[id, decoration as u32], parameters].concat(),
        ));
    }

    /// Declares a type or constant that is distinct from all others.
    pub fn declare(&mut self, op: Op, result_type: Id, operands: &[u32]) -> Id {
        let id = self.new_id();
        self.globals.push(Instruction::new(op, result_type, id, operands));
        id
    }

    /// Finds or declares a type or constant.
    pub fn shared(&mut self, op: Op, result_type: Id, operands: &[u32]) -> Id {
        let key = (op, result_type, operands.to_vec());
        if let Some(&id) = self.shared.get(&key) {
            return id;
        }
        let id = self.declare(op, result_type, operands);
        self.shared.insert(key, id);
        id
    }

    /// A scalar type, or a vector type if `count` is above 1. An address is two 32-bit words.
    pub fn vector_type(&mut self, scalar: ScalarKind, bits: u32, count: u32) -> Id {
        let component = match scalar {
            ScalarKind::Bool => self.shared(Op::TypeBool, 0, &[]),
            ScalarKind::Int => self.shared(Op::TypeInt, 0, &[bits, 1]),
            ScalarKind::Uint => self.shared(Op::TypeInt, 0, &[bits, 0]),
            ScalarKind::Float => self.shared(Op::TypeFloat, 0, &[bits]),
            ScalarKind::Address => return self.vector_type(ScalarKind::Uint, 32, 2),
        };
        if count > 1 {
            self.shared(Op::TypeVector, 0, &[component, count])
        } else {
            component
        }
    }

    pub fn uint_type(&mut self) -> Id {
        self.vector_type(ScalarKind::Uint, 32, 1)
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.shared(Op::TypePointer, 0, &[class as u32, pointee])
    }

    pub fn uint(&mut self, value: u32) -> Id {
        let uint_type = self.uint_type();
        self.shared(Op::Constant, uint_type, &[value])
    }

    pub fn variable(&mut self, class: StorageClass, pointee: Id) -> Id {
        let id = self.new_id();
        self.define_variable(id, class, pointee);
        id
    }

    /// A private variable that starts as zero.
    pub fn zeroed_variable(&mut self, pointee: Id) -> Id {
        let zero = self.shared(Op::ConstantNull, pointee, &[]);
        let id = self.variable(StorageClass::Private, pointee);
        self.globals
            .last_mut()
            .into_iter()
            .for_each(|it| it.operands.push(zero));
        id
    }

    /// Declares a variable whose id is already in use in the code.
    pub fn define_variable(&mut self, id: Id, class: StorageClass, pointee: Id) {
        let pointer_type = self.pointer_type(class, pointee);
        self.globals
            .push(Instruction::new(Op::Variable, pointer_type, id, &[class as u32]));
        if matches!(class, StorageClass::Input | StorageClass::Output) || self.module.version() >= [1, 4] {
            self.interface.push(id);
        }
    }

    /// Loads a built-in input, declaring it if the shader has not. Of `SampleMask`, loads the first word.
    pub fn load_built_in(&mut self, built_in: BuiltIn, scalar: ScalarKind, count: u32) -> (Id, Numeric) {
        let is_array = built_in == BuiltIn::SampleMask;
        let known = self.built_ins.get(&built_in).copied();
        // The shader's own declaration may be signed or unsigned.
        let own_type = known.map(|variable| self.module.pointee_of(variable));
        let own_type = own_type.map(|type_id| self.module.array_element(type_id).unwrap_or(type_id));
        let own_scalar = own_type
            .and_then(|type_id| self.module.numeric_type(type_id, (0, None)))
            .map(|it| it.scalar);
        let numeric = Numeric {
            columns: count,
            ..Numeric::scalar(own_scalar.unwrap_or(scalar), 32)
        };
        let value_type = self.vector_type(numeric.scalar, 32, count);
        let mut pointer = known.unwrap_or_else(|| {
            let one = self.uint(1);
            let pointee = if is_array {
                self.declare(Op::TypeArray, 0, &[value_type, one])
            } else {
                value_type
            };
            let variable = self.variable(StorageClass::Input, pointee);
            self.decorate(variable, Decoration::BuiltIn, &[built_in as u32]);
            if self.entry.stage == crate::Stage::Fragment && scalar == ScalarKind::Uint {
                self.decorate(variable, Decoration::Flat, &[]);
            }
            self.built_ins.insert(built_in, variable);
            variable
        });
        if is_array {
            let zero = self.uint(0);
            pointer = self.access(StorageClass::Input, value_type, pointer, &[zero]);
        }
        (self.emit(Op::Load, value_type, &[pointer]), numeric)
    }

    /// Declares a block of 32-bit counters followed by an array, and gives the type of a device address of it.
    pub fn addressed_block(&mut self, counter_count: u32, element_type: Id, stride: u32) -> Id {
        self.require(
            Capability::PhysicalStorageBufferAddresses,
            Some(("SPV_KHR_physical_storage_buffer", [1, 5])),
        );
        let array = self.declare(Op::TypeRuntimeArray, 0, &[element_type]);
        self.decorate(array, Decoration::ArrayStride, &[stride]);
        let members: Vec<Id> = std::iter::repeat_n(self.uint_type(), counter_count as usize)
            .chain([array])
            .collect();
        let block = self.declare_block(&members);
        self.pointer_type(StorageClass::PhysicalStorageBuffer, block)
    }

    /// Declares the type of a block whose members start a word apart.
    pub fn declare_block(&mut self, members: &[Id]) -> Id {
        let block = self.declare(Op::TypeStruct, 0, members);
        self.decorate(block, Decoration::Block, &[]);
        for member in 0..members.len() as u32 {
            let offset = [block, member, Decoration::Offset as u32, member * 4];
            self.decorations
                .push(Instruction::statement(Op::MemberDecorate, &offset));
        }
        block
    }

    /// Emits a pointer to a device address. Two words avoid the need for 64-bit integers.
    pub fn pointer_to(&mut self, pointer_type: Id, address: u64) -> Id {
        let halves = [self.uint(address as u32), self.uint((address >> 32) as u32)];
        let pair_type = self.vector_type(ScalarKind::Uint, 32, 2);
        let pair = self.shared(Op::ConstantComposite, pair_type, &halves);
        self.emit(Op::Bitcast, pointer_type, &[pair])
    }

    /// The scope in which an atomic reaches all invocations.
    pub fn atomic_scope(&mut self) -> Id {
        let is_vulkan_model = self
            .module
            .all(Op::MemoryModel)
            .any(|it| it.operand(1) == MemoryModel::Vulkan as u32);
        // Under the Vulkan memory model, device scope needs a feature of its own.
        self.uint(if is_vulkan_model {
            Scope::QueueFamily
        } else {
            Scope::Device
        } as u32)
    }

    /// Emits an atomic addition to a word of an addressed block, and gives the old value.
    pub fn atomic_add(&mut self, block: Id, indices: &[Id], amount: Id) -> Id {
        let scope = self.atomic_scope();
        let uint_type = self.uint_type();
        let relaxed = self.uint(0);
        let pointer = self.access(StorageClass::PhysicalStorageBuffer, uint_type, block, indices);
        self.emit(Op::AtomicIAdd, uint_type, &[pointer, scope, relaxed, amount])
    }

    pub fn emit(&mut self, op: Op, result_type: Id, operands: &[u32]) -> Id {
        let id = self.new_id();
        self.push(Instruction::new(op, result_type, id, operands));
        id
    }

    pub fn push(&mut self, instruction: Instruction) {
        self.code.push(instruction);
    }

    pub fn statement(&mut self, op: Op, operands: &[u32]) {
        self.push(Instruction::statement(op, operands));
    }

    pub fn emit_uint(&mut self, op: Op, operands: &[u32]) -> Id {
        let uint_type = self.uint_type();
        self.emit(op, uint_type, operands)
    }

    pub fn emit_bool(&mut self, op: Op, operands: &[u32]) -> Id {
        let bool_type = self.vector_type(ScalarKind::Bool, 32, 1);
        self.emit(op, bool_type, operands)
    }

    /// Emits whether all the conditions hold.
    pub fn emit_all(&mut self, conditions: &[Id]) -> Id {
        let bool_type = self.vector_type(ScalarKind::Bool, 32, 1);
        let always = self.shared(Op::ConstantTrue, bool_type, &[]);
        let both = |all, next: &Id| self.emit_bool(Op::LogicalAnd, &[all, *next]);
        conditions.iter().fold(always, both)
    }

    pub fn access(&mut self, class: StorageClass, pointee: Id, base: Id, indices: &[Id]) -> Id {
        let pointer_type = self.pointer_type(class, pointee);
        self.emit(Op::AccessChain, pointer_type, &[&[base], indices].concat())
    }

    /// Calls a function that returns nothing.
    pub fn call(&mut self, function: Id, arguments: &[Id]) {
        let void = self.shared(Op::TypeVoid, 0, &[]);
        self.emit(Op::FunctionCall, void, &[&[function], arguments].concat());
    }

    pub fn label(&mut self, label: Id) {
        self.push(Instruction::new(Op::Label, 0, label, &[]));
    }

    /// Emits code that runs only under a condition. Only new functions may use this.
    pub fn when(&mut self, condition: Id, body: impl FnOnce(&mut Self)) {
        let taken = self.new_id();
        let merge = self.new_id();
        self.statement(Op::SelectionMerge, &[merge, 0]);
        self.statement(Op::BranchConditional, &[condition, taken, merge]);
        self.label(taken);
        body(self);
        self.statement(Op::Branch, &[merge]);
        self.label(merge);
    }

    /// Starts a function that takes and returns nothing.
    pub fn begin_function(&mut self) -> Id {
        let function = self.new_id();
        self.begin_function_as(function);
        function
    }

    /// As [`Editor::begin_function`], for one whose calls have been emitted already.
    pub fn begin_function_as(&mut self, function: Id) {
        let void = self.shared(Op::TypeVoid, 0, &[]);
        let function_type = self.shared(Op::TypeFunction, 0, &[void]);
        self.push(Instruction::new(Op::Function, void, function, &[0, function_type]));
        let first_block = self.new_id();
        self.label(first_block);
    }

    pub fn end_function(&mut self) {
        self.statement(Op::Return, &[]);
        self.statement(Op::FunctionEnd, &[]);
        self.functions.append(&mut self.code);
    }

    /// Ends a function that returns a value.
    pub fn end_function_with(&mut self, value: Id) {
        self.statement(Op::ReturnValue, &[value]);
        self.statement(Op::FunctionEnd, &[]);
        self.functions.append(&mut self.code);
    }

    /// Puts the code emitted so far before an instruction of the module.
    pub fn insert_before(&mut self, position: usize) {
        self.insertions.entry(position).or_default().append(&mut self.code);
    }

    /// Puts the code emitted so far, if any, in place of an instruction of the module.
    pub fn replace(&mut self, position: usize) {
        self.insert_before(position);
        self.removed.insert(position);
    }

    /// The words of a module whose entry points stay as they are, for a rewrite that has added no variable or mode.
    pub fn finish_for_all_entry_points(self) -> Vec<u32> {
        self.finish(NO_FUNCTION)
    }

    /// The words of a module whose only entry point is this function, under the old name.
    pub fn finish(mut self, entry_function: Id) -> Vec<u32> {
        self.place_declarations(entry_function);
        let mut words = self.module.header.to_vec();
        words[3] = self.id_bound;
        for (position, instruction) in self.module.instructions.iter().enumerate() {
            self.insertions
                .get(&position)
                .into_iter()
                .flatten()
                .for_each(|added| added.write(&mut words));
            let changed_operand = match instruction.op {
                _ if self.removed.contains(&position) => continue,
                Op::EntryPoint | Op::ExecutionMode | Op::ExecutionModeId if entry_function == NO_FUNCTION => None,
                Op::EntryPoint => continue,
                Op::ExecutionMode if self.removed_modes.iter().any(|it| *it as u32 == instruction.operand(1)) => {
                    continue;
                }
                Op::ExecutionMode | Op::ExecutionModeId if instruction.operand(0) != self.entry.function => continue,
                Op::ExecutionMode | Op::ExecutionModeId => Some(entry_function),
                Op::MemoryModel if self.capabilities.contains(&Capability::PhysicalStorageBufferAddresses) => {
                    Some(AddressingModel::PhysicalStorageBuffer64 as u32)
                }
                _ => None,
            };
            match changed_operand {
                Some(first) => {
                    Instruction::statement(instruction.op, &[&[first], instruction.operands_from(1)].concat())
                        .write(&mut words);
                }
                None => instruction.write(&mut words),
            }
        }
        self.functions
            .iter()
            .for_each(|instruction| instruction.write(&mut words));
        words
    }

    /// Gives each kind of declaration its place in the order that SPIR-V prescribes.
    fn place_declarations(&mut self, entry_function: Id) {
        let instructions = &self.module.instructions;
        let first = |test: fn(&Instruction) -> bool| instructions.iter().position(test).unwrap_or(0);
        for capability in self.capabilities.clone() {
            self.statement(Op::Capability, &[capability as u32]);
        }
        for extension in self.extensions.clone() {
            self.statement(Op::Extension, &string_words(extension));
        }
        self.insert_before(first(|it| it.op != Op::Capability));
        let name = string_words(&self.entry.name);
        let entry_point = [
            &[self.entry.model as u32, entry_function],
            &name[..],
            self.entry.interface,
            &self.interface,
        ];
        if entry_function != NO_FUNCTION {
            self.statement(Op::EntryPoint, &entry_point.concat());
        }
        for mode in self.modes.clone() {
            self.statement(Op::ExecutionMode, &[entry_function, mode as u32]);
        }
        self.insert_before(first(|it| it.op == Op::EntryPoint));
        self.code.append(&mut self.decorations);
        self.insert_before(first(|it| {
            it.name().starts_with("Type") || matches!(it.op, Op::Line | Op::NoLine)
        }));
        self.code.append(&mut self.globals);
        self.insert_before(first(|it| it.op == Op::Function));
    }
}
