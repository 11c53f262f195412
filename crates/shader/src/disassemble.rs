//! SPIR-V as text, in the syntax of `spirv-dis`.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use rspirv::grammar::{GLSL_STD_450_INSTRUCTION_TABLE, NONSEMANTIC_SHADER_DEBUGINFO_100_INSTRUCTION_TABLE};
use rspirv::spirv::{Op, StorageClass};

use crate::module::operands::{Operand, spelling};
use crate::module::{Id, Instruction, Module};
use crate::{DataType, Value};

const MAX_NAME_LENGTH: usize = 64;

impl Module {
    /// The whole module as text that `spirv-as` accepts. Words of unknown meaning are written as `!0x…`.
    pub fn disassemble(&self) -> String {
        let [major, minor] = self.version();
        let disassembler = Disassembler::new(self);
        let mut text = format!("; SPIR-V\n; Version: {major}.{minor}\n; Bound: {}\n", self.id_bound());
        for instruction in &self.instructions {
            let result = disassembler.assignment(instruction);
            // Writing to a string cannot fail.
            let _ = writeln!(text, "{result:>21}{}", disassembler.operation(instruction));
        }
        text
    }

    /// The name of an instruction, or of the extended instruction that it calls.
    pub(crate) fn operation_name(&self, instruction: &Instruction) -> &'static str {
        self.extended_name(instruction).unwrap_or(instruction.name())
    }

    fn extended_name(&self, instruction: &Instruction) -> Option<&'static str> {
        let table = match self.extended_set(instruction)?.as_str() {
            "GLSL.std.450" => &GLSL_STD_450_INSTRUCTION_TABLE,
            "NonSemantic.Shader.DebugInfo.100" => &NONSEMANTIC_SHADER_DEBUGINFO_100_INSTRUCTION_TABLE,
            _ => return None,
        };
        table.lookup_opcode(instruction.operand(1)).map(|entry| entry.opname)
    }
}

/// Writes instructions with readable ids: debug names, and names made from types and constants.
pub(crate) struct Disassembler<'a> {
    module: &'a Module,
    names: HashMap<Id, String>,
}

impl<'a> Disassembler<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut disassembler = Self {
            module,
            names: HashMap::new(),
        };
        let mut taken = HashSet::new();
        for instruction in module.instructions.iter().filter(|instruction| instruction.result != 0) {
            let Some(wanted) = disassembler.suggest_name(instruction) else {
                continue;
            };
            let plain = wanted
                .chars()
                .map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' });
            let mut name: String = plain.take(MAX_NAME_LENGTH).collect();
            if name.starts_with(|letter: char| letter.is_ascii_digit()) {
                name.insert(0, '_');
            }
            while !taken.insert(name.clone()) {
                name = format!("{name}_{}", instruction.result);
            }
            disassembler.names.insert(instruction.result, name);
        }
        disassembler
    }

    fn suggest_name(&self, instruction: &Instruction) -> Option<String> {
        let name_of = |id| self.id(id).split_off(1);
        if let Some(name) = self.module.name((instruction.result, None)) {
            return Some(
                name.split('(')
                    .next()
                    .filter(|stem| !stem.is_empty())
                    .unwrap_or(name)
                    .to_owned(),
            );
        }
        match instruction.op {
            Op::TypeVoid => Some("void".to_owned()),
            Op::TypePointer => Some(format!(
                "ptr_{:?}_{}",
                StorageClass::from_u32(instruction.operand(0))?,
                name_of(instruction.operand(1))
            )),
            Op::Constant => {
                let value = self.constant(instruction)?.to_string();
                Some(format!(
                    "{}_{}",
                    name_of(instruction.result_type),
                    value.trim_end_matches(".0").replace('-', "n")
                ))
            }
            Op::ConstantTrue => Some("true".to_owned()),
            Op::ConstantFalse => Some("false".to_owned()),
            _ => self
                .module
                .numeric_type(instruction.result, (0, None))
                .map(|numeric| DataType::from(numeric).name),
        }
    }

    pub fn id(&self, id: Id) -> String {
        self.names
            .get(&id)
            .map_or_else(|| format!("%{id}"), |name| format!("%{name}"))
    }

    /// What comes before the operation: `%id = `, or nothing if it has no result.
    pub fn assignment(&self, instruction: &Instruction) -> String {
        match instruction.result {
            0 => String::new(),
            result => self.id(result) + " = ",
        }
    }

    /// The instruction without its result id.
    pub fn operation(&self, instruction: &Instruction) -> String {
        let mut parts = vec![match instruction.grammar() {
            Some(grammar) => format!("Op{}", grammar.opname),
            None => format!(
                "!{:#010x}",
                (instruction.operands.len() as u32 + 1) << 16 | instruction.opcode
            ),
        }];
        parts.extend((instruction.result_type != 0).then(|| self.id(instruction.result_type)));
        for (index, operand) in self.module.operands(instruction).into_iter().enumerate() {
            parts.push(match operand {
                Operand::Id(id) => self.id(id),
                Operand::Literal(number) => self
                    .literal(instruction, index, number)
                    .unwrap_or_else(|| number.to_string()),
                Operand::Text(text) => format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
                Operand::Named(named) => spelling(&named),
                Operand::Unknown(word) => format!("!{word:#x}"),
            });
        }
        parts.join(" ")
    }

    /// The text of a literal that is more than an unsigned number.
    fn literal(&self, instruction: &Instruction, index: usize, number: u64) -> Option<String> {
        match instruction.op {
            Op::Constant | Op::SpecConstant => Some(match self.constant(instruction)? {
                value if value.any_float(|float| !float.is_finite()) => instruction
                    .operands
                    .iter()
                    .map(|word| format!("!{word:#x}"))
                    .collect::<Vec<_>>()
                    .join(" "),
                Value::Float(float) if instruction.operands.len() > 1 => format!("{float:?}"),
                value => value.to_string(),
            }),
            Op::Switch => {
                let selector = self
                    .module
                    .numeric_type(self.module.type_of(instruction.operand(0)), (0, None))?;
                Some(Value::from_bits(selector.scalar, selector.bits, number).to_string())
            }
            Op::SpecConstantOp if index == 0 => Op::from_u32(number as u32).map(|op| format!("{op:?}")),
            _ => self.module.extended_name(instruction).map(str::to_owned),
        }
    }

    fn constant(&self, instruction: &Instruction) -> Option<Value> {
        let numeric = self.module.numeric_type(instruction.result_type, (0, None))?;
        Some(Value::from_bits(
            numeric.scalar,
            numeric.bits,
            self.module.constant(instruction.result)?,
        ))
    }
}
