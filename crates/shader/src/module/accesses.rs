//! What an instruction reads and writes through a pointer or a handle.

use rspirv::spirv::Op;
use serde::{Deserialize, Serialize};

use super::{Id, Instruction, Module};

/// What happens to the contents of a resource. Asking for its size neither reads nor writes them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AccessMode {
    pub reads: bool,
    pub writes: bool,
}

impl AccessMode {
    const QUERY: Self = Self::from_bits(0);
    pub(crate) const READ: Self = Self::from_bits(1);
    const WRITE: Self = Self::from_bits(2);
    const BOTH: Self = Self::from_bits(3);

    pub(crate) const fn from_bits(bits: u32) -> Self {
        Self {
            reads: bits & 1 != 0,
            writes: bits & 2 != 0,
        }
    }

    pub(crate) fn bits(self) -> u32 {
        u32::from(self.reads) | u32::from(self.writes) << 1
    }
}

impl std::ops::BitOrAssign for AccessMode {
    fn bitor_assign(&mut self, other: Self) {
        *self = Self::from_bits(self.bits() | other.bits());
    }
}

impl Module {
    /// Whether a type is that of an image, a sampler or an acceleration structure.
    pub(crate) fn is_handle(&self, type_id: Id) -> bool {
        use Op::{TypeAccelerationStructureKHR, TypeImage, TypeSampledImage, TypeSampler};
        self.definition(type_id).is_some_and(|it| {
            matches!(
                it.op,
                TypeImage | TypeSampler | TypeSampledImage | TypeAccelerationStructureKHR
            )
        })
    }

    /// The pointers and handles whose contents an instruction reaches. Moving a handle reaches none.
    pub(crate) fn accesses(&self, instruction: &Instruction) -> impl Iterator<Item = (Id, AccessMode)> + use<> {
        let [first, second] = [0, 1].map(|index| instruction.operand(index));
        let only = |id, mode| [Some((id, mode)), None];
        let name = instruction.name();
        let accesses = match instruction.op {
            Op::Load if self.is_handle(instruction.result_type) => [None; 2],
            Op::Store if self.is_handle(self.type_of(second)) => [None; 2],
            Op::Image | Op::ImageTexelPointer | Op::ImageSparseTexelsResident => [None; 2],
            Op::Store | Op::AtomicStore | Op::ImageWrite => only(first, AccessMode::WRITE),
            Op::Load | Op::AtomicLoad | Op::TraceRayKHR => only(first, AccessMode::READ),
            Op::RayQueryInitializeKHR => only(second, AccessMode::READ),
            Op::CopyMemory | Op::CopyMemorySized => {
                [Some((first, AccessMode::WRITE)), Some((second, AccessMode::READ))]
            }
            Op::ArrayLength => only(first, AccessMode::QUERY),
            _ if name.starts_with("CooperativeMatrixLoad") => only(first, AccessMode::READ),
            _ if name.starts_with("CooperativeMatrixStore") => only(first, AccessMode::WRITE),
            _ if name.starts_with("HitObjectTraceRay") => only(second, AccessMode::READ),
            _ if name.starts_with("Atomic") => only(first, AccessMode::BOTH),
            _ if name.starts_with("ImageQuery") => only(first, AccessMode::QUERY),
            _ if name.starts_with("Image") => only(first, AccessMode::READ),
            _ => [None; 2],
        };
        accesses.into_iter().flatten()
    }

    /// Each argument of a call, with the parameter that takes it.
    pub(crate) fn passed_arguments(&self, call: &Instruction) -> impl Iterator<Item = (Id, Id)> {
        let head = self
            .function_body(call.operand(0))
            .iter()
            .take_while(|it| it.op != Op::Label);
        let parameters = head.filter(|it| it.op == Op::FunctionParameter).map(|it| it.result);
        call.operands_from(1).iter().copied().zip(parameters)
    }
}
