//! The values of scalar constants, specialised ones included.

use rspirv::spirv::{Decoration, Op};

use super::{Id, Instruction, Module};

impl Module {
    /// Makes a pipeline's specialisation values the module's defaults, so that array lengths, workgroup sizes and the
    /// constants' own values are the pipeline's. Each entry is a constant's id and its bytes.
    pub fn specialize<'a>(&mut self, entries: impl IntoIterator<Item = (u32, &'a [u8])>) {
        let entries: std::collections::HashMap<u32, &[u8]> = entries.into_iter().collect();
        for position in 0..self.instructions.len() {
            let constant = &self.instructions[position];
            let constant_id = self.decoration((constant.result, None), Decoration::SpecId);
            let Some(bytes) = constant_id.and_then(|id| entries.get(&id)) else {
                continue;
            };
            let raw = bytes
                .iter()
                .take(8)
                .rev()
                .fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            let is_signed = self
                .defined_as(constant.result_type, Op::TypeInt)
                .is_some_and(|it| it.operand(1) != 0);
            let bits = if is_signed {
                sign_extend(raw, self.scalar_bits(constant.result_type)) as u64
            } else {
                raw
            };
            let constant = &mut self.instructions[position];
            match constant.op {
                Op::SpecConstant => {
                    let words = [bits as u32, (bits >> 32) as u32];
                    constant
                        .operands
                        .iter_mut()
                        .zip(words)
                        .for_each(|(operand, word)| *operand = word);
                }
                Op::SpecConstantTrue | Op::SpecConstantFalse => {
                    let op = if bits == 0 {
                        Op::SpecConstantFalse
                    } else {
                        Op::SpecConstantTrue
                    };
                    *constant = Instruction::new(op, constant.result_type, constant.result, &[]);
                }
                _ => {}
            }
        }
        self.evaluate_constants();
    }

    /// The bits of a scalar constant.
    pub(crate) fn constant(&self, id: Id) -> Option<u64> {
        self.constants.get(&id).copied()
    }

    pub(super) fn evaluate_constants(&mut self) {
        self.constants.clear();
        for position in 0..self.instructions.len() {
            let instruction = &self.instructions[position];
            let bits = match instruction.op {
                Op::Constant | Op::SpecConstant => {
                    Some(u64::from(instruction.operand(1)) << 32 | u64::from(instruction.operand(0)))
                }
                Op::ConstantTrue | Op::SpecConstantTrue => Some(1),
                Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull => Some(0),
                Op::SpecConstantOp => self.evaluate_operation(instruction),
                _ => None,
            };
            let Some(bits) = bits else { continue };
            let width = self.scalar_bits(instruction.result_type).clamp(1, 64);
            self.constants
                .insert(instruction.result, bits & u64::MAX >> (64 - width));
        }
    }

    fn evaluate_operation(&self, instruction: &Instruction) -> Option<u64> {
        let op = Op::from_u32(instruction.operand(0))?;
        if op == Op::CompositeExtract {
            let mut indices = instruction.operands_from(2).iter();
            let element = |composite, &index| Some(self.definition(composite)?.operand(index as usize));
            return self.constant(indices.try_fold(instruction.operand(1), element)?);
        }
        let unsigned = |index| self.constant(instruction.operand(index));
        let signed = |index| {
            Some(sign_extend(
                unsigned(index)?,
                self.scalar_bits(self.type_of(instruction.operand(index))),
            ))
        };
        let left = unsigned(1)?;
        Some(match op {
            Op::UConvert => left,
            Op::SConvert => signed(1)? as u64,
            Op::SNegate => left.wrapping_neg(),
            Op::Not | Op::LogicalNot => !left,
            Op::Select => unsigned(if left != 0 { 2 } else { 3 })?,
            Op::IAdd => left.wrapping_add(unsigned(2)?),
            Op::ISub => left.wrapping_sub(unsigned(2)?),
            Op::IMul => left.wrapping_mul(unsigned(2)?),
            Op::UDiv => left.checked_div(unsigned(2)?)?,
            Op::UMod => left.checked_rem(unsigned(2)?)?,
            Op::SDiv => signed(1)?.checked_div(signed(2)?)? as u64,
            Op::SRem => signed(1)?.checked_rem(signed(2)?)? as u64,
            Op::SMod => signed(1)?
                .checked_rem(signed(2)?)?
                .checked_add(signed(2)?)?
                .checked_rem(signed(2)?)? as u64,
            Op::ShiftLeftLogical => left.checked_shl(unsigned(2)? as u32)?,
            Op::ShiftRightLogical => left.checked_shr(unsigned(2)? as u32)?,
            Op::ShiftRightArithmetic => signed(1)?.checked_shr(unsigned(2)? as u32)? as u64,
            Op::BitwiseAnd | Op::LogicalAnd => left & unsigned(2)?,
            Op::BitwiseOr | Op::LogicalOr => left | unsigned(2)?,
            Op::BitwiseXor => left ^ unsigned(2)?,
            Op::IEqual | Op::LogicalEqual => (left == unsigned(2)?).into(),
            Op::INotEqual | Op::LogicalNotEqual => (left != unsigned(2)?).into(),
            Op::ULessThan => (left < unsigned(2)?).into(),
            Op::ULessThanEqual => (left <= unsigned(2)?).into(),
            Op::UGreaterThan => (left > unsigned(2)?).into(),
            Op::UGreaterThanEqual => (left >= unsigned(2)?).into(),
            Op::SLessThan => (signed(1)? < signed(2)?).into(),
            Op::SLessThanEqual => (signed(1)? <= signed(2)?).into(),
            Op::SGreaterThan => (signed(1)? > signed(2)?).into(),
            Op::SGreaterThanEqual => (signed(1)? >= signed(2)?).into(),
            _ => return None,
        })
    }
}

pub(crate) fn sign_extend(bits: u64, width: u32) -> i64 {
    let unused = 64 - width.clamp(1, 64);
    (bits << unused) as i64 >> unused
}
