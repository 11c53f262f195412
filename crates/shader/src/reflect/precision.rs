//! Where a shader computes with less than single precision.

use rspirv::spirv::{Decoration, Op};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Reflector;
use crate::ScalarKind;
use crate::module::{Id, Instruction};

/// The use of 16-bit floats and of `RelaxedPrecision`, which is GLSL's `mediump` and HLSL's `min16float`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PrecisionUse {
    /// The number of instructions whose result is a 16-bit float.
    pub half_operations: u64,
    /// The number whose result is a float that a driver may keep in 16 bits.
    pub relaxed_operations: u64,
    /// The named variables that are of either kind.
    pub variables: Vec<String>,
    /// The number of texture look-ups whose coordinates are of either kind.
    pub low_precision_coordinates: u64,
}

impl Reflector<'_> {
    pub(super) fn precision(&self) -> PrecisionUse {
        let mut precision = PrecisionUse::default();
        let is_low = |id, type_id| self.is_half(type_id) || self.is_relaxed(id, type_id);
        for instruction in self.entry.code().filter(|instruction| instruction.op != Op::Function) {
            precision.half_operations += u64::from(self.is_half(instruction.result_type));
            precision.relaxed_operations += u64::from(self.is_relaxed(instruction.result, instruction.result_type));
            if instruction.name().starts_with("ImageSample") {
                let coordinate = self.before_widening(instruction.operand(1));
                precision.low_precision_coordinates += u64::from(is_low(coordinate, self.module.type_of(coordinate)));
            }
        }
        let used = self
            .module
            .all(Op::Variable)
            .map(|it| it.result)
            .filter(|id| self.usage.referenced.contains(id));
        let low = used.filter(|&id| is_low(id, self.module.pointee_of(id)));
        precision.variables = low
            .filter_map(|id| self.module.name((id, None)))
            .map(str::to_owned)
            .collect();
        precision
    }

    fn before_widening(&self, id: Id) -> Id {
        self.module
            .defined_as(id, Op::FConvert)
            .map_or(id, |conversion: &Instruction| conversion.operand(0))
    }

    fn float_bits(&self, type_id: Id) -> Option<u32> {
        self.module
            .numeric_type(type_id, (0, None))
            .filter(|it| it.scalar == ScalarKind::Float)
            .map(|it| it.bits)
    }

    fn is_half(&self, type_id: Id) -> bool {
        self.float_bits(type_id) == Some(16)
    }

    fn is_relaxed(&self, id: Id, type_id: Id) -> bool {
        self.float_bits(type_id) == Some(32) && self.module.has_decoration((id, None), Decoration::RelaxedPrecision)
    }
}
