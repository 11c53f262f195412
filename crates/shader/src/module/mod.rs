//! A parsed SPIR-V module. Look-ups in a damaged module give nothing instead of failing.

mod accesses;
mod constants;
mod entry_point;
mod instruction;
pub(crate) mod operands;
mod run_counts;

use std::collections::HashMap;
use std::ops::Range;

use rspirv::spirv::{self, Decoration, Op};

pub use self::accesses::AccessMode;
pub(crate) use self::constants::sign_extend;
pub use self::entry_point::EntryPoint;
pub(crate) use self::instruction::{Id, Instruction, split_string, string_words};
use crate::ShaderError::{self, Malformed};

pub(crate) const HEADER_WORDS: usize = 5;
/// The universal limit of the SPIR-V specification.
const MAX_ID_BOUND: u32 = 4_194_303;

/// An id, or one member of a struct type.
pub(crate) type IdOrMember = (Id, Option<u32>);

/// A SPIR-V module.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub(crate) header: [u32; HEADER_WORDS],
    pub(crate) instructions: Vec<Instruction>,
    definitions: HashMap<Id, usize>,
    names: HashMap<IdOrMember, String>,
    /// The first parameter of each decoration, or 0.
    decorations: HashMap<(IdOrMember, u32), u32>,
    decoration_groups: HashMap<IdOrMember, Vec<Id>>,
    functions: HashMap<Id, Range<usize>>,
    /// The bits of each scalar constant whose value is known.
    constants: HashMap<Id, u64>,
}

impl Module {
    /// Parses the bytes of a module, in either byte order.
    pub fn parse(bytes: &[u8]) -> Result<Self, ShaderError> {
        let (words, rest) = bytes.as_chunks::<4>();
        if !rest.is_empty() {
            return Err(Malformed(format!("its {} bytes are not whole words", bytes.len())));
        }
        let is_swapped = words.first() == Some(&spirv::MAGIC_NUMBER.to_be_bytes());
        let read = if is_swapped {
            u32::from_be_bytes
        } else {
            u32::from_le_bytes
        };
        Self::from_words(&words.iter().copied().map(read).collect::<Vec<_>>())
    }

    /// Checks the framing and that no id is defined twice, but does not validate.
    pub fn from_words(words: &[u32]) -> Result<Self, ShaderError> {
        let Some((&header @ [spirv::MAGIC_NUMBER, ..], mut rest)) = words.split_first_chunk::<HEADER_WORDS>() else {
            return Err(Malformed("it does not start with a SPIR-V header".to_owned()));
        };
        let mut module = Self {
            header,
            ..Self::default()
        };
        if module.id_bound() > MAX_ID_BOUND {
            return Err(Malformed(format!("it claims more than {MAX_ID_BOUND} ids")));
        }
        while let Some(&first) = rest.first() {
            let length = (first >> 16) as usize;
            let position = words.len() - rest.len();
            let instruction = rest
                .get(1..length)
                .and_then(|operands| Instruction::parse(first & 0xffff, operands))
                .filter(|it| it.result < module.id_bound())
                .ok_or_else(|| Malformed(format!("the instruction at word {position} is damaged")))?;
            module.instructions.push(instruction);
            rest = &rest[length..];
        }
        module.build_index()?;
        module.evaluate_constants();
        Ok(module)
    }

    fn build_index(&mut self) -> Result<(), ShaderError> {
        let mut open_function = None;
        for (position, instruction) in self.instructions.iter().enumerate() {
            if instruction.result != 0 && self.definitions.insert(instruction.result, position).is_some() {
                return Err(Malformed(format!("it defines %{} twice", instruction.result)));
            }
            let is_of_member = matches!(instruction.op, Op::MemberName | Op::MemberDecorate);
            let target = (instruction.operand(0), is_of_member.then(|| instruction.operand(1)));
            let next = 1 + usize::from(is_of_member);
            match instruction.op {
                Op::Name | Op::MemberName => {
                    self.names.insert(target, instruction.string(next));
                }
                Op::Decorate | Op::MemberDecorate => {
                    self.decorations
                        .insert((target, instruction.operand(next)), instruction.operand(next + 1));
                }
                Op::GroupDecorate | Op::GroupMemberDecorate => {
                    let width = 1 + usize::from(instruction.op == Op::GroupMemberDecorate);
                    for words in instruction.operands_from(1).chunks_exact(width) {
                        self.decoration_groups
                            .entry((words[0], words.get(1).copied()))
                            .or_default()
                            .push(target.0);
                    }
                }
                Op::Function => open_function = Some((instruction.result, position)),
                Op::FunctionEnd => self
                    .functions
                    .extend(open_function.take().map(|(id, start)| (id, start..position))),
                _ => {}
            }
        }
        Ok(())
    }

    /// The module as SPIR-V, with its header.
    pub fn to_words(&self) -> Vec<u32> {
        let mut words = self.header.to_vec();
        self.instructions
            .iter()
            .for_each(|instruction| instruction.write(&mut words));
        words
    }

    /// The SPIR-V version, as major and minor.
    pub fn version(&self) -> [u8; 2] {
        [(self.header[1] >> 16) as u8, (self.header[1] >> 8) as u8]
    }

    pub(crate) fn id_bound(&self) -> Id {
        self.header[3]
    }

    pub(crate) fn all(&self, op: Op) -> impl Iterator<Item = &Instruction> {
        self.instructions.iter().filter(move |instruction| instruction.op == op)
    }

    pub(crate) fn definition(&self, id: Id) -> Option<&Instruction> {
        self.definitions.get(&id).map(|&position| &self.instructions[position])
    }

    /// The definition of an id, if it is of that kind.
    pub(crate) fn defined_as(&self, id: Id, op: Op) -> Option<&Instruction> {
        self.definition(id).filter(|instruction| instruction.op == op)
    }

    pub(crate) fn type_of(&self, id: Id) -> Id {
        self.definition(id).map_or(0, |instruction| instruction.result_type)
    }

    /// The type that a pointer value points to.
    pub(crate) fn pointee_of(&self, pointer: Id) -> Id {
        self.defined_as(self.type_of(pointer), Op::TypePointer)
            .map_or(0, |pointer_type| pointer_type.operand(1))
    }

    /// The element type of an array type.
    pub(crate) fn array_element(&self, type_id: Id) -> Option<Id> {
        let array = self
            .definition(type_id)
            .filter(|it| matches!(it.op, Op::TypeArray | Op::TypeRuntimeArray))?;
        Some(array.operand(0))
    }

    /// The width of an integer or float type, or 0.
    pub(crate) fn scalar_bits(&self, type_id: Id) -> u32 {
        let scalar = self
            .definition(type_id)
            .filter(|it| matches!(it.op, Op::TypeInt | Op::TypeFloat));
        scalar.map_or(0, |scalar| scalar.operand(0))
    }

    pub(crate) fn name(&self, target: IdOrMember) -> Option<&str> {
        self.names
            .get(&target)
            .map(String::as_str)
            .filter(|name| !name.is_empty())
    }

    /// A decoration's first parameter, or 0 if it has none.
    pub(crate) fn decoration(&self, target: IdOrMember, decoration: Decoration) -> Option<u32> {
        let groups = self.decoration_groups.get(&target).into_iter().flatten();
        std::iter::once(target)
            .chain(groups.map(|&group| (group, None)))
            .find_map(|it| self.decorations.get(&(it, decoration as u32)).copied())
    }

    pub(crate) fn has_decoration(&self, target: IdOrMember, decoration: Decoration) -> bool {
        self.decoration(target, decoration).is_some()
    }

    pub(crate) fn has_capability(&self, capability: spirv::Capability) -> bool {
        let mut capabilities = self
            .instructions
            .iter()
            .take_while(|instruction| instruction.op == Op::Capability);
        capabilities.any(|instruction| instruction.operand(0) == capability as u32)
    }

    /// The positions of a function's instructions, without its `OpFunctionEnd`.
    pub(crate) fn function_range(&self, function: Id) -> Range<usize> {
        self.functions.get(&function).cloned().unwrap_or_default()
    }

    pub(crate) fn function_body(&self, function: Id) -> &[Instruction] {
        &self.instructions[self.function_range(function)]
    }

    /// The function of each call in a function's body.
    pub(crate) fn callees(&self, function: Id) -> impl Iterator<Item = Id> {
        let calls = self
            .function_body(function)
            .iter()
            .filter(|it| it.op == Op::FunctionCall);
        calls.map(|call| call.operand(0))
    }

    /// Whether an instruction only carries information, such as that for a debugger.
    pub(crate) fn is_non_semantic(&self, instruction: &Instruction) -> bool {
        self.extended_set(instruction)
            .is_some_and(|set| set.starts_with("NonSemantic."))
    }

    /// The text of an `OpString`.
    pub(crate) fn string(&self, id: Id) -> Option<String> {
        self.defined_as(id, Op::String).map(|instruction| instruction.string(0))
    }

    /// The name of the set that an extended instruction is from.
    pub(crate) fn extended_set(&self, instruction: &Instruction) -> Option<String> {
        let is_extended = matches!(instruction.op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
        let import = self
            .defined_as(instruction.operand(0), Op::ExtInstImport)
            .filter(|_| is_extended)?;
        Some(import.string(0))
    }
}
