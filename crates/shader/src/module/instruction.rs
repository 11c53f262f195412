//! One instruction, kept as words so that opcodes newer than the grammar survive.

use std::collections::HashMap;
use std::sync::LazyLock;

use rspirv::grammar::{self, INSTRUCTION_TABLE, OperandKind};
use rspirv::spirv::Op;

/// A result id. No instruction defines 0, so it also stands for "none".
pub(crate) type Id = u32;

static GRAMMAR: LazyLock<HashMap<u32, &grammar::Instruction<'static>>> = LazyLock::new(|| {
    INSTRUCTION_TABLE
        .iter()
        .map(|entry| (entry.opcode as u32, entry))
        .collect()
});

#[derive(Clone, Debug)]
pub(crate) struct Instruction {
    pub opcode: u32,
    /// `Op::Nop` if the opcode is unknown.
    pub op: Op,
    pub result_type: Id,
    pub result: Id,
    /// The words after the result. For an unknown opcode, all of them.
    pub operands: Vec<u32>,
}

impl Instruction {
    pub fn new(op: Op, result_type: Id, result: Id, operands: &[u32]) -> Self {
        Self {
            opcode: op as u32,
            op,
            result_type,
            result,
            operands: operands.to_vec(),
        }
    }

    /// An instruction that has no result.
    pub fn statement(op: Op, operands: &[u32]) -> Self {
        Self::new(op, 0, 0, operands)
    }

    /// `None` if a result or its type is missing.
    pub fn parse(opcode: u32, mut words: &[u32]) -> Option<Self> {
        let grammar = GRAMMAR.get(&opcode);
        let mut take = |kind| match grammar.is_some_and(|entry| entry.operands.iter().any(|it| it.kind == kind)) {
            true => words.split_off_first().copied().filter(|&id| id != 0),
            false => Some(0),
        };
        let result_type = take(OperandKind::IdResultType)?;
        let result = take(OperandKind::IdResult)?;
        let op = grammar.map_or(Op::Nop, |entry| entry.opcode);
        Some(Self {
            opcode,
            op,
            result_type,
            result,
            operands: words.to_vec(),
        })
    }

    pub fn write(&self, words: &mut Vec<u32>) {
        let start = words.len();
        words.push(self.opcode);
        words.extend([self.result_type, self.result].into_iter().filter(|&id| id != 0));
        words.extend(&self.operands);
        words[start] |= ((words.len() - start) as u32) << 16;
    }

    pub fn grammar(&self) -> Option<&'static grammar::Instruction<'static>> {
        GRAMMAR.get(&self.opcode).copied()
    }

    /// The name without `Op`; empty if the opcode is unknown.
    pub fn name(&self) -> &'static str {
        self.grammar().map_or("", |entry| entry.opname)
    }

    /// A word of the operands, or 0 if the instruction is too short.
    pub fn operand(&self, index: usize) -> u32 {
        self.operands.get(index).copied().unwrap_or(0)
    }

    pub fn operands_from(&self, index: usize) -> &[u32] {
        self.operands.get(index..).unwrap_or_default()
    }

    /// The string that starts at an operand.
    pub fn string(&self, index: usize) -> String {
        split_string(self.operands_from(index)).0
    }

    pub fn is_discard(&self) -> bool {
        matches!(
            self.op,
            Op::Kill | Op::TerminateInvocation | Op::DemoteToHelperInvocation
        )
    }

    pub fn is_access_chain(&self) -> bool {
        matches!(self.op, Op::AccessChain | Op::InBoundsAccessChain)
    }
}

/// The string at the start of some words, and the words after it.
pub(crate) fn split_string(words: &[u32]) -> (String, &[u32]) {
    let bytes: Vec<u8> = words
        .iter()
        .flat_map(|word| word.to_le_bytes())
        .take_while(|&byte| byte != 0)
        .collect();
    (
        String::from_utf8_lossy(&bytes).into_owned(),
        words.get(bytes.len() / 4 + 1..).unwrap_or_default(),
    )
}

/// The words of a string, with its final zero.
pub(crate) fn string_words(text: &str) -> Vec<u32> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize((bytes.len() / 4 + 1) * 4, 0);
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}
