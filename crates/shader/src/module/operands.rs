//! Splits an instruction's words into operands, by the grammar.

use rspirv::dr;
use rspirv::grammar::{LogicalOperand, OperandKind, OperandQuantifier};
use rspirv::spirv::{self, Op};

use super::instruction::split_string;
use super::{Id, Instruction, Module};

pub(crate) enum Operand {
    Id(Id),
    Literal(u64),
    Text(String),
    /// An enumerant or a set of flags.
    Named(dr::Operand),
    /// A word whose meaning the grammar does not give.
    Unknown(u32),
}

/// Defines the two functions that list the operand kinds which have names.
macro_rules! named_operands {
    (enums: $($enum:ident)*; flags: $($flags:ident)*;) => {
        fn named(kind: OperandKind, word: u32) -> Option<dr::Operand> {
            match kind {
                $(OperandKind::$enum => spirv::$enum::from_u32(word).map(dr::Operand::$enum),)*
                $(OperandKind::$flags => spirv::$flags::from_bits(word).map(dr::Operand::$flags),)*
                _ => None,
            }
        }

        /// The name as the specification spells it.
        pub(crate) fn spelling(operand: &dr::Operand) -> String {
            match operand {
                $(dr::Operand::$flags(flags) => flag_names(flags.iter_names().map(|(name, _)| name)),)*
                dr::Operand::Dim(dim) => format!("{dim:?}").trim_start_matches("Dim").to_owned(),
                other => other.to_string(),
            }
        }
    };
}

named_operands! {
    enums: SourceLanguage ExecutionModel AddressingModel MemoryModel ExecutionMode StorageClass Dim ImageFormat
        FPRoundingMode FPEncoding LinkageType AccessQualifier FunctionParameterAttribute Decoration BuiltIn
        GroupOperation Capability PackedVectorFormat;
    flags: ImageOperands FPFastMathMode SelectionControl LoopControl FunctionControl MemoryAccess
        CooperativeMatrixOperands;
}

fn flag_names<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let capitalise = |word: &str| match word {
        "KHR" | "EXT" | "NV" | "INTEL" => word.to_owned(),
        _ => word
            .chars()
            .take(1)
            .chain(word.to_ascii_lowercase().chars().skip(1))
            .collect(),
    };
    let names: Vec<String> = names.map(|name| name.split('_').map(capitalise).collect()).collect();
    if names.is_empty() {
        "None".to_owned()
    } else {
        names.join("|")
    }
}

impl Module {
    /// The operands after an instruction's result.
    pub(crate) fn operands(&self, instruction: &Instruction) -> Vec<Operand> {
        let is_result = |it: &&LogicalOperand| matches!(it.kind, OperandKind::IdResult | OperandKind::IdResultType);
        let grammar = instruction.grammar().map_or(&[][..], |entry| entry.operands);
        // The next operand is the last, so that an enumerant can put its own parameters first.
        let mut expected: Vec<LogicalOperand> = grammar.iter().filter(|it| !is_result(it)).rev().cloned().collect();
        let once = |kind| LogicalOperand {
            kind,
            quantifier: OperandQuantifier::One,
        };
        let repeated = |kind| LogicalOperand {
            kind,
            quantifier: OperandQuantifier::ZeroOrMore,
        };
        let mut words = &instruction.operands[..];
        let mut operands = Vec::new();
        while let Some((&word, mut rest)) = words.split_first() {
            let Some(next) = expected.pop() else { break };
            if next.quantifier == OperandQuantifier::ZeroOrMore {
                expected.push(next.clone());
            }
            let mut number_of_type = |type_id| match rest.first() {
                Some(&high) if self.scalar_bits(type_id) > 32 => {
                    rest = &rest[1..];
                    Operand::Literal(u64::from(high) << 32 | u64::from(word))
                }
                _ => Operand::Literal(word.into()),
            };
            let operand = match next.kind {
                OperandKind::IdRef | OperandKind::IdScope | OperandKind::IdMemorySemantics => Operand::Id(word),
                OperandKind::PairIdRefIdRef => Operand::Id(word),
                OperandKind::PairIdRefLiteralInteger => {
                    expected.push(once(OperandKind::LiteralInteger));
                    Operand::Id(word)
                }
                OperandKind::PairLiteralIntegerIdRef => {
                    expected.push(once(OperandKind::IdRef));
                    number_of_type(self.type_of(instruction.operand(0)))
                }
                OperandKind::LiteralContextDependentNumber => number_of_type(instruction.result_type),
                OperandKind::LiteralString => {
                    let (text, after) = split_string(words);
                    rest = after;
                    Operand::Text(text)
                }
                OperandKind::LiteralSpecConstantOpInteger => {
                    let id_count = match Op::from_u32(word) {
                        Some(Op::CompositeExtract) => 1,
                        Some(Op::CompositeInsert | Op::VectorShuffle) => 2,
                        _ => rest.len(),
                    };
                    expected = vec![repeated(OperandKind::LiteralInteger)];
                    expected.extend(vec![once(OperandKind::IdRef); id_count]);
                    Operand::Literal(word.into())
                }
                OperandKind::LiteralInteger | OperandKind::LiteralFloat | OperandKind::LiteralExtInstInteger => {
                    Operand::Literal(word.into())
                }
                kind => {
                    let Some(enumerant) = named(kind, word) else { break };
                    expected.extend(enumerant.additional_operands().into_iter().rev());
                    Operand::Named(enumerant)
                }
            };
            operands.push(operand);
            words = rest;
        }
        operands.extend(words.iter().copied().map(Operand::Unknown));
        operands
    }

    /// The ids that an instruction may refer to. A word of unknown meaning counts as one.
    pub(crate) fn referenced_ids(&self, instruction: &Instruction) -> impl Iterator<Item = Id> {
        self.operands(instruction)
            .into_iter()
            .filter_map(|operand| match operand {
                Operand::Id(id) | Operand::Unknown(id) => Some(id),
                _ => None,
            })
    }
}
