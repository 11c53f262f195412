//! Collects additions to a module and splices them in.
//!
//! A rewrite may give the shader a new entry function that calls the old one, and adds only straight-line code to
//! existing functions. Their blocks and phis therefore stay as they are.

mod code;
mod declarations;
mod splicing;

use std::collections::{HashMap, HashSet};

use rspirv::spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass};

use crate::module::{EntryPoint, Id, Instruction, Module};

const INTERLOCK_MODES: [ExecutionMode; 6] = [
    ExecutionMode::PixelInterlockOrderedEXT,
    ExecutionMode::PixelInterlockUnorderedEXT,
    ExecutionMode::SampleInterlockOrderedEXT,
    ExecutionMode::SampleInterlockUnorderedEXT,
    ExecutionMode::ShadingRateInterlockOrderedEXT,
    ExecutionMode::ShadingRateInterlockUnorderedEXT,
];

pub(crate) struct Editor<'a> {
    pub entry: &'a EntryPoint<'a>,
    pub module: &'a Module,
    id_bound: Id,
    capabilities: Vec<Capability>,
    extensions: Vec<&'static str>,
    modes: Vec<ExecutionMode>,
    removed_modes: Vec<ExecutionMode>,
    interface: Vec<Id>,
    decorations: Vec<Instruction>,
    globals: Vec<Instruction>,
    /// Types and constants by opcode, result type and operands. SPIR-V forbids declaring most types twice.
    shared: HashMap<(Op, Id, Vec<u32>), Id>,
    /// The variable through which a vertex shader passes its instance and draw on, once it is declared.
    pub origin: Option<Id>,
    /// The variables that hold a fragment's two hashes, once they are declared.
    pub hashes: [Option<Id>; 2],
    /// By built-in, the variables that hold the word which it had when the shader began.
    pub initial_words: HashMap<u32, Id>,
    built_ins: HashMap<BuiltIn, Id>,
    insertions: HashMap<usize, Vec<Instruction>>,
    removed: HashSet<usize>,
    /// Code that has been emitted and not yet given a place.
    code: Vec<Instruction>,
    functions: Vec<Instruction>,
}

impl<'a> Editor<'a> {
    pub fn new(entry: &'a EntryPoint<'a>) -> Self {
        let module = entry.module;
        let unique = [
            Op::TypeVoid,
            Op::TypeBool,
            Op::TypeInt,
            Op::TypeFloat,
            Op::TypeVector,
            Op::TypeFunction,
        ];
        let types = module
            .instructions
            .iter()
            .filter(|instruction| unique.contains(&instruction.op));
        let built_in_input = |&variable: &Id| {
            module
                .defined_as(variable, Op::Variable)
                .filter(|it| it.operand(0) == StorageClass::Input as u32)?;
            Some((
                BuiltIn::from_u32(module.decoration((variable, None), Decoration::BuiltIn)?)?,
                variable,
            ))
        };
        Self {
            entry,
            module,
            id_bound: module.id_bound().max(1),
            capabilities: Vec::new(),
            extensions: Vec::new(),
            modes: Vec::new(),
            removed_modes: Vec::new(),
            interface: Vec::new(),
            decorations: Vec::new(),
            globals: Vec::new(),
            shared: types.map(|it| ((it.op, 0, it.operands.clone()), it.result)).collect(),
            origin: None,
            hashes: [None; 2],
            initial_words: HashMap::default(),
            built_ins: entry.interface.iter().filter_map(built_in_input).collect(),
            insertions: HashMap::new(),
            removed: HashSet::new(),
            code: Vec::new(),
            functions: Vec::new(),
        }
    }

    pub fn new_id(&mut self) -> Id {
        self.id_bound += 1;
        self.id_bound - 1
    }

    /// Declares a capability, and the extension that brings it to versions before `core_version`.
    pub fn require(&mut self, capability: Capability, extension: Option<(&'static str, [u8; 2])>) {
        if self.module.has_capability(capability) || self.capabilities.contains(&capability) {
            return;
        }
        self.capabilities.push(capability);
        self.extensions.extend(
            extension
                .filter(|&(_, core_version)| self.module.version() < core_version)
                .map(|it| it.0),
        );
    }

    pub fn add_mode(&mut self, mode: ExecutionMode) {
        if !self.entry.has_mode(mode) || self.removed_modes.contains(&mode) {
            self.modes.push(mode);
        }
    }

    /// Takes modes of the old entry point away.
    pub fn remove_modes(&mut self, modes: &[ExecutionMode]) {
        self.removed_modes.extend(modes);
    }

    /// For a new entry function that does not call the old one: takes away the modes that say when the old code runs.
    pub fn forget_code(&mut self) {
        use ExecutionMode::{EarlyAndLateFragmentTestsAMD, EarlyFragmentTests, PostDepthCoverage};
        self.remove_modes(&[EarlyFragmentTests, EarlyAndLateFragmentTestsAMD, PostDepthCoverage]);
        self.remove_modes(&INTERLOCK_MODES);
    }

    /// Runs `body` for the fragments of a pixel in the order of their primitives, unless the shader has such a section
    /// of its own. Only an entry function may use this, once. The device needs `fragmentShaderPixelInterlock`.
    pub fn in_primitive_order(&mut self, body: impl FnOnce(&mut Self)) {
        let is_kept = |mode: &ExecutionMode| self.entry.has_mode(*mode) && !self.removed_modes.contains(mode);
        if INTERLOCK_MODES.iter().any(is_kept) {
            return body(self);
        }
        let extension = ("SPV_EXT_fragment_shader_interlock", [u8::MAX; 2]);
        self.require(Capability::FragmentShaderPixelInterlockEXT, Some(extension));
        self.add_mode(ExecutionMode::PixelInterlockOrderedEXT);
        self.statement(Op::BeginInvocationInterlockEXT, &[]);
        body(self);
        self.statement(Op::EndInvocationInterlockEXT, &[]);
    }
}
