//! Whether a shader's results may depend on the size of subgroups.

use rspirv::spirv::{BuiltIn, Decoration, Op};

use crate::EntryPoint;

impl EntryPoint<'_> {
    /// Whether its code combines the values of a subgroup, or asks about one. Operations on quads do neither.
    pub fn depends_on_subgroup_size(&self) -> bool {
        use BuiltIn::*;
        let describes_subgroup = |variable: &u32| {
            let built_in = self.module.decoration((*variable, None), Decoration::BuiltIn);
            matches!(
                built_in.and_then(BuiltIn::from_u32),
                Some(
                    SubgroupSize
                        | NumSubgroups
                        | SubgroupId
                        | SubgroupLocalInvocationId
                        | SubgroupEqMask
                        | SubgroupGeMask
                        | SubgroupGtMask
                        | SubgroupLeMask
                        | SubgroupLtMask
                )
            )
        };
        self.code().any(|instruction| {
            let name = instruction.name();
            let is_read = instruction.op == Op::Load || instruction.is_access_chain();
            let spans_subgroup = name.starts_with("GroupNonUniform") || name.starts_with("Subgroup");
            (spans_subgroup && !name.starts_with("GroupNonUniformQuad"))
                || (is_read && instruction.operands.first().is_some_and(describes_subgroup))
        })
    }
}
