//! Instructions and functions.

use rspirv::spirv::{MemoryModel, Op, Scope, StorageClass};

use super::Editor;
use crate::ScalarKind;
use crate::module::{Id, Instruction};

impl Editor<'_> {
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
}
