//! Rewrites for experiments and for drawing again, and the editor that all rewrites use.

mod address_table;
mod addresses;
mod clipping;
mod control;
mod editor;
mod invalid;
mod stores;

use rspirv::spirv::{self, AddressingModel, BuiltIn, ExecutionMode, MemoryModel, Op, StorageClass};

pub use self::address_table::{AddressRange, AddressTable};
pub use self::addresses::AddressTranslation;
pub(crate) use self::editor::Editor;
pub use self::invalid::{InvalidOutputs, OutputCheck};
use crate::module::{Id, Instruction};
use crate::reflect::Reflector;
use crate::{DataType, EntryPoint, Module, ScalarKind, ShaderError, Shape, Stage};

/// More locations than any device has.
const MAX_OUTPUT_ARRAY: u64 = 128;

impl Module {
    /// A fragment shader `main` that does nothing: the one to rewrite for a pipeline that has none.
    pub fn empty_fragment_shader() -> Result<Self, ShaderError> {
        let origin: &[u32] = &[ExecutionMode::OriginUpperLeft as u32];
        Self::empty_shader(spirv::Capability::Shader, spirv::ExecutionModel::Fragment, &[origin])
    }

    /// Each mode comes with its operands. It is assembled here, since starting the compiler takes longer than most queries.
    pub(crate) fn empty_shader(
        capability: spirv::Capability,
        model: spirv::ExecutionModel,
        modes: &[&[u32]],
    ) -> Result<Self, ShaderError> {
        let [main, void, signature, label] = [1, 2, 3, 4];
        let name = u32::from_le_bytes(*b"main");
        let memory_model = [AddressingModel::Logical as u32, MemoryModel::GLSL450 as u32];
        let mut code = vec![
            Instruction::statement(Op::Capability, &[capability as u32]),
            Instruction::statement(Op::MemoryModel, &memory_model),
            Instruction::statement(Op::EntryPoint, &[model as u32, main, name, 0]),
        ];
        code.extend(
            modes
                .iter()
                .map(|mode| Instruction::statement(Op::ExecutionMode, &[&[main], *mode].concat())),
        );
        code.extend([
            Instruction::new(Op::TypeVoid, 0, void, &[]),
            Instruction::new(Op::TypeFunction, 0, signature, &[void]),
            Instruction::new(Op::Function, void, main, &[0, signature]),
            Instruction::new(Op::Label, 0, label, &[]),
            Instruction::statement(Op::Return, &[]),
            Instruction::statement(Op::FunctionEnd, &[]),
        ]);
        let mut words = vec![spirv::MAGIC_NUMBER, 0x1_0000, 0, label + 1, 0];
        code.iter().for_each(|instruction| instruction.write(&mut words));
        Self::from_words(&words)
    }
}

impl EntryPoint<'_> {
    /// A fragment shader that writes one colour to all of this one's outputs; integer outputs get it times 255.
    ///
    /// With `keep_coverage` the old code still runs for its discards, depth and side effects, and the driver drops the
    /// rest of it. Without, none of it runs.
    pub fn with_flat_colour(&self, colour: [f32; 4], keep_coverage: bool) -> Result<Vec<u32>, ShaderError> {
        self.require_fragment_stage()?;
        let outputs = Reflector::new(self).signature(StorageClass::Output)?;
        let mut editor = Editor::new(self);
        let main = editor.begin_function();
        if keep_coverage {
            editor.call(self.function, &[]);
        }
        for output in outputs
            .iter()
            .filter(|output| output.is_used && output.source.1.is_none())
        {
            let variable = output.source.0;
            if output.location.is_some() {
                let colour = colour.get(output.component as usize..).unwrap_or_default();
                let value = editor.colour_value(&output.data_type, self.module.pointee_of(variable), colour)?;
                editor.statement(Op::Store, &[variable, value]);
            } else if !keep_coverage && output.built_in.as_deref() == Some("FragDepth") {
                let (position, _) = editor.load_built_in(BuiltIn::FragCoord, ScalarKind::Float, 4);
                let depth = editor.emit(Op::CompositeExtract, self.module.pointee_of(variable), &[position, 2]);
                editor.statement(Op::Store, &[variable, depth]);
            }
        }
        editor.end_function();
        Ok(editor.finish(main))
    }

    pub(crate) fn require_fragment_stage(&self) -> Result<(), ShaderError> {
        match self.stage {
            Stage::Fragment => Ok(()),
            other => Err(ShaderError::Instrument(format!(
                "this needs a fragment shader, not a {other} shader"
            ))),
        }
    }
}

impl Editor<'_> {
    /// Emits the fragment's x and y as integers.
    pub(crate) fn load_pixel(&mut self) -> [Id; 2] {
        let (position, _) = self.load_built_in(BuiltIn::FragCoord, ScalarKind::Float, 4);
        let float_type = self.vector_type(ScalarKind::Float, 32, 1);
        [0, 1].map(|axis| {
            let coordinate = self.emit(Op::CompositeExtract, float_type, &[position, axis]);
            self.emit_uint(Op::ConvertFToU, &[coordinate])
        })
    }

    fn colour_value(&mut self, data_type: &DataType, type_id: Id, colour: &[f32]) -> Result<Id, ShaderError> {
        let numeric = match &data_type.shape {
            Shape::Numeric(numeric) => numeric,
            Shape::Array {
                element,
                length: Some(length @ ..=MAX_OUTPUT_ARRAY),
                ..
            } => {
                let value = self.colour_value(element, self.module.array_element(type_id).unwrap_or(0), colour)?;
                return Ok(self.emit(Op::CompositeConstruct, type_id, &vec![value; *length as usize]));
            }
            _ => {
                return Err(ShaderError::Instrument(format!(
                    "an output of type {} cannot hold a colour",
                    data_type.name
                )));
            }
        };
        let component_type = self.vector_type(numeric.scalar, 32, 1);
        let component = |index| {
            let value: f32 = colour.get(index as usize).copied().unwrap_or(1.0);
            let bits = if numeric.scalar == ScalarKind::Float {
                value.to_bits()
            } else {
                (value * 255.0).round() as u32
            };
            self.shared(Op::Constant, component_type, &[bits])
        };
        let components: Vec<Id> = (0..numeric.columns).map(component).collect();
        let wide_type = self.vector_type(numeric.scalar, 32, numeric.columns);
        let wide = match components[..] {
            [only] => only,
            _ => self.shared(Op::ConstantComposite, wide_type, &components),
        };
        Ok(if numeric.bits == 32 {
            wide
        } else {
            self.emit(conversion(numeric.scalar), type_id, &[wide])
        })
    }
}

/// The instruction that changes the width of a number.
pub(crate) fn conversion(scalar: ScalarKind) -> Op {
    match scalar {
        ScalarKind::Float => Op::FConvert,
        ScalarKind::Int => Op::SConvert,
        _ => Op::UConvert,
    }
}
