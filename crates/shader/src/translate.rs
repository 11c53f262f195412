//! Turns SPIR-V back into GLSL or HLSL, with SPIRV-Cross.

use std::collections::{HashMap, HashSet};

use rspirv::grammar::OperandQuantifier;
use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass};
use spirv_cross2::compile::CompilableTarget;
use spirv_cross2::compile::glsl::GlslVersion;
use spirv_cross2::compile::hlsl::HlslShaderModel;
use spirv_cross2::targets::{Glsl, Hlsl, Target};
use spirv_cross2::{Compiler, SpirvCrossError};

use crate::module::operands::Operand;
use crate::{EntryPoint, Language, Module, ShaderError, hlsl};

const WORDS_NOTE: &str =
    "// HLSL cannot express the layout of this shader's constants, so they are read as plain words.\n";

impl EntryPoint<'_> {
    /// The shader as source. It is for Vulkan and keeps sets, bindings and locations, so that it can be edited and
    /// compiled into a replacement, unless [`Self::why_not_editable`] says otherwise.
    pub fn translate(&self, language: Language) -> Result<String, ShaderError> {
        let failed = |cause| ShaderError::Translate { language, cause };
        self.check_references().map_err(failed)?;
        let source = match language {
            Language::Glsl => self.to_glsl(),
            Language::Slang => return Err(failed("vkreel only compiles it".to_owned())),
            Language::Hlsl => {
                let reflection = self.reflect()?;
                let as_words = |_| {
                    let raw = self.to_hlsl(&self.module.with_raw_uniform_blocks())?;
                    Ok(format!("{WORDS_NOTE}{}", hlsl::with_blocks_of_words(&raw, &reflection)))
                };
                self.to_hlsl(self.module).or_else(as_words)
            }
        };
        source.map_err(|error| failed(error.to_string()))
    }

    fn to_glsl(&self) -> Result<String, SpirvCrossError> {
        let mut options = Glsl::options();
        options.version = GlslVersion::Glsl460;
        options.vulkan_semantics = true;
        Ok(self
            .compiler::<Glsl>(&self.module.without_names_of_types())?
            .compile(&options)?
            .to_string()
            // SPIRV-Cross has no name for this built-in.
            .replace(
                &format!("gl_BuiltIn_{}", BuiltIn::RayGeometryIndexKHR as u32),
                "gl_GeometryIndexEXT",
            ))
    }

    fn to_hlsl(&self, module: &Module) -> Result<String, SpirvCrossError> {
        // From 6.2 on, buffers are read with templates, which glslang cannot compile.
        let older = self.to_hlsl_model(module, HlslShaderModel::ShaderModel6_1);
        older.or_else(|_| self.to_hlsl_model(module, HlslShaderModel::ShaderModel6_2))
    }

    fn to_hlsl_model(&self, module: &Module, model: HlslShaderModel) -> Result<String, SpirvCrossError> {
        let mut options = Hlsl::options();
        options.shader_model = model;
        options.point_size_compat = true;
        options.point_coord_compat = true;
        let mut compiler = self.compiler::<Hlsl>(module)?;
        // HLSL has no such input, so this declares a constant buffer for it if the shader reads it.
        compiler.remap_num_workgroups_builtin();
        Ok(hlsl::for_vulkan(compiler.compile(&options)?.as_ref()))
    }

    fn compiler<T: Target>(&self, module: &Module) -> Result<Compiler<T>, SpirvCrossError> {
        let mut compiler = Compiler::new(spirv_cross2::Module::from_words(&module.to_words()))?;
        compiler.set_entry_point(self.name.as_str(), self.model)?;
        Ok(compiler)
    }

    /// SPIRV-Cross trusts its input. This refuses the damage that would make it read out of bounds or recurse for ever.
    fn check_references(&self) -> Result<(), String> {
        let module = self.module;
        let mut declared = HashSet::new();
        for instruction in &module.instructions {
            let grammar = instruction
                .grammar()
                .ok_or_else(|| format!("opcode {} is too new", instruction.opcode))?;
            let required = grammar
                .operands
                .iter()
                .filter(|it| it.quantifier == OperandQuantifier::One);
            let results = [instruction.result_type, instruction.result]
                .iter()
                .filter(|&&id| id != 0)
                .count();
            let operands = module.operands(instruction);
            let is_type = grammar.opname.starts_with("Type") && instruction.op != Op::TypeForwardPointer;
            let is_defined = |id| {
                if is_type {
                    declared.contains(&id)
                } else {
                    module.definition(id).is_some()
                }
            };
            let is_sound = operands.len() + results >= required.count()
                && (instruction.result_type == 0 || declared.contains(&instruction.result_type))
                && operands
                    .iter()
                    .all(|operand| !matches!(operand, Operand::Id(id) if !is_defined(*id)));
            if !is_sound {
                return Err(format!(
                    "an Op{} lacks an operand or uses an undefined id",
                    grammar.opname
                ));
            }
            let is_forward = instruction.op == Op::TypeForwardPointer;
            declared.insert(if is_forward {
                instruction.operand(0)
            } else {
                instruction.result
            });
        }
        if self.is_recursive() {
            Err("a function calls itself".to_owned())
        } else {
            Ok(())
        }
    }

    /// Takes away functions that nothing left calls; only cycles remain.
    fn is_recursive(&self) -> bool {
        let callees = |function| self.module.callees(function);
        let mut callers = HashMap::new();
        for callee in self.functions().into_iter().flat_map(callees) {
            *callers.entry(callee).or_insert(0usize) += 1;
        }
        let mut free = if callers.contains_key(&self.function) {
            Vec::new()
        } else {
            vec![self.function]
        };
        while let Some(function) = free.pop() {
            for callee in callees(function) {
                let count = callers.entry(callee).or_insert(1);
                *count -= 1;
                free.extend((*count == 0).then_some(callee));
            }
        }
        callers.values().any(|&count| count > 0)
    }
}

impl Module {
    /// A copy, only good for writing out, without the names that are types in Vulkan's GLSL alone. SPIRV-Cross leaves
    /// those as they are.
    fn without_names_of_types(&self) -> Self {
        let is_type = |name: &str| {
            let name = name.strip_prefix(['i', 'u']).unwrap_or(name);
            let shape = name.strip_prefix("texture").unwrap_or_default();
            ["sampler", "samplerShadow", "subpassInput", "subpassInputMS"].contains(&name)
                || [
                    "1D",
                    "2D",
                    "3D",
                    "Cube",
                    "Buffer",
                    "1DArray",
                    "2DArray",
                    "CubeArray",
                    "2DMS",
                ]
                .contains(&shape)
        };
        let mut copy = self.clone();
        copy.instructions
            .retain(|it| it.op != Op::Name || !is_type(&it.string(1)));
        copy
    }

    /// A copy, only good for writing out, in which uniform blocks and push constants are storage buffers.
    fn with_raw_uniform_blocks(&self) -> Self {
        const UNIFORM: u32 = StorageClass::Uniform as u32;
        const PUSH_CONSTANT: u32 = StorageClass::PushConstant as u32;
        const BLOCK: u32 = Decoration::Block as u32;
        let uniforms = self
            .all(Op::Variable)
            .filter(|it| matches!(it.operand(0), UNIFORM | PUSH_CONSTANT));
        let types = uniforms.map(|variable| self.pointee_of(variable.result));
        let blocks: HashSet<_> = types
            .map(|type_id| self.array_element(type_id).unwrap_or(type_id))
            .collect();
        let mut copy = self.clone();
        for instruction in &mut copy.instructions {
            match (instruction.op, &mut instruction.operands[..]) {
                (Op::Decorate, [block, kind @ BLOCK]) if blocks.contains(block) => {
                    *kind = Decoration::BufferBlock as u32
                }
                (Op::Variable | Op::TypePointer, [class @ PUSH_CONSTANT, ..]) => *class = UNIFORM,
                _ => {}
            }
        }
        copy
    }
}
