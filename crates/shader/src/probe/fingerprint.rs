//! Hashes that tell apart fragments of one pixel whose primitives have no number of their own, as those of geometry,
//! tessellation and mesh shaders have not.

use rspirv::spirv::{BuiltIn, Capability, Op, StorageClass};

use crate::module::Id;
use crate::rewrite::Editor;
use crate::{ScalarKind, ShaderError};

const ODD_MULTIPLIER: u32 = 0x9e37_79b1;

/// What a hash is taken of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hashed {
    /// The depth, w, the face and perhaps the viewport.
    Position { has_viewport: bool },
    /// The inputs that the shader uses. Fragments that share this too give the same outputs.
    Inputs,
}

impl Editor<'_> {
    /// The private variable that holds a hash from the start of the invocation on.
    pub(super) fn hash_variable(&mut self, hashed: Hashed) -> Id {
        let index = usize::from(hashed == Hashed::Inputs);
        let uint_type = self.uint_type();
        let variable = self.hashes[index].unwrap_or_else(|| self.variable(StorageClass::Private, uint_type));
        *self.hashes[index].insert(variable)
    }

    pub(super) fn emit_hash(&mut self, hashed: Hashed) -> Result<(), ShaderError> {
        let mut words = Vec::new();
        match hashed {
            Hashed::Position { has_viewport } => {
                self.emit_built_in_words(BuiltIn::FragCoord, ScalarKind::Float, 4, &mut words);
                words.drain(..2);
                self.emit_built_in_words(BuiltIn::FrontFacing, ScalarKind::Bool, 1, &mut words);
                if has_viewport {
                    self.require(Capability::MultiViewport, None);
                    self.emit_built_in_words(BuiltIn::ViewportIndex, ScalarKind::Uint, 1, &mut words);
                }
            }
            Hashed::Inputs => {
                let mut inputs = self.entry.logged_signature(StorageClass::Input)?;
                // With the first two, a shader whose code is gone still runs once a sample.
                inputs.retain(|it| {
                    matches!(
                        it.built_in.as_deref(),
                        Some("SampleId" | "SamplePosition" | "PointCoord") | None
                    )
                });
                self.emit_signature(&inputs, StorageClass::Input, &mut words);
            }
        }
        let [mut hash, multiplier, shift] = [0, ODD_MULTIPLIER, 15].map(|value| self.uint(value));
        for word in words {
            let mixed = self.emit_uint(Op::BitwiseXor, &[hash, word]);
            let spread = self.emit_uint(Op::IMul, &[mixed, multiplier]);
            let high = self.emit_uint(Op::ShiftRightLogical, &[spread, shift]);
            hash = self.emit_uint(Op::BitwiseXor, &[spread, high]);
        }
        let variable = self.hash_variable(hashed);
        self.statement(Op::Store, &[variable, hash]);
        Ok(())
    }
}
