//! Types, constants and variables.

use rspirv::spirv::{BuiltIn, Capability, Decoration, Op, StorageClass};

use super::Editor;
use crate::module::{Id, Instruction};
use crate::{Numeric, ScalarKind};

impl Editor<'_> {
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
}
