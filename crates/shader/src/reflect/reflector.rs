//! What each part of the reflection starts from.

use rspirv::spirv::{Op, StorageClass};

use super::usage::Usage;
use crate::data_type::TypeReader;
use crate::module::{EntryPoint, Id, Instruction, Module};

pub(crate) struct Reflector<'a> {
    pub module: &'a Module,
    pub entry: &'a EntryPoint<'a>,
    pub types: TypeReader<'a>,
    pub usage: Usage,
}

impl<'a> Reflector<'a> {
    pub fn new(entry: &'a EntryPoint<'a>) -> Self {
        Self {
            module: entry.module,
            entry,
            types: TypeReader::new(entry.module),
            usage: Usage::of(entry),
        }
    }

    pub fn variables(&self, class: StorageClass) -> impl Iterator<Item = &'a Instruction> {
        self.module
            .all(Op::Variable)
            .filter(move |variable| variable.operand(0) == class as u32)
    }

    pub fn variable_name(&self, variable: Id, type_id: Id) -> Option<String> {
        self.module
            .name((variable, None))
            .or(self.module.name((type_id, None)))
            .map(str::to_owned)
    }
}
