//! Names for the variables and values that a step touches.

use std::collections::HashMap;

use rspirv::spirv::{Decoration, NonsemanticShaderDebuginfo100Op as DebugOp, Op};

use crate::module::{Id, Module};
use crate::reflect::built_in_name;

/// The most access chains that are followed back to a variable.
const MAX_CHAINS: usize = 16;

/// A piece of an expression such as `lights[i].colour`.
#[derive(Clone, Debug)]
pub(super) enum PathPart {
    Text(String),
    /// An index that is only known when the shader runs.
    Index(Id),
}

pub(super) struct Names<'a> {
    module: &'a Module,
    /// The source variable that debug information ties to a pointer or a value.
    from_debug_info: HashMap<Id, String>,
}

impl<'a> Names<'a> {
    pub fn new(module: &'a Module) -> Self {
        let tie = |instruction| {
            let (described, id) = match module.debug_op(instruction)? {
                DebugOp::DebugDeclare | DebugOp::DebugValue => {
                    (module.definition(instruction.operand(2))?, instruction.operand(3))
                }
                DebugOp::DebugGlobalVariable => (instruction, instruction.operand(9)),
                _ => return None,
            };
            Some((id, module.string(described.operand(2)).filter(|name| !name.is_empty())?))
        };
        Self {
            module,
            from_debug_info: module.instructions.iter().filter_map(tie).collect(),
        }
    }

    /// The name that the source gives to an id.
    pub fn of(&self, id: Id) -> Option<&str> {
        self.from_debug_info
            .get(&id)
            .map(String::as_str)
            .or(self.module.name((id, None)))
    }

    /// A function's name without the parameter types that glslang appends.
    pub fn function(&self, function: Id) -> String {
        self.of(function)
            .and_then(|name| name.split('(').next())
            .map_or_else(|| format!("%{function}"), str::to_owned)
    }

    /// The expression that a pointer stands for.
    pub fn path(&self, pointer: Id) -> Vec<PathPart> {
        self.path_within(pointer, MAX_CHAINS)
    }

    /// Follows that many addresses back to the variable that they were loaded from.
    fn path_within(&self, pointer: Id, loads: usize) -> Vec<PathPart> {
        let module = self.module;
        let mut root = pointer;
        let mut indices = Vec::new();
        for _ in 0..MAX_CHAINS {
            let Some(chain) = module.definition(root).filter(|it| it.is_access_chain()) else {
                break;
            };
            indices.splice(..0, chain.operands_from(1).iter().copied());
            root = chain.operand(0);
        }
        // Slang indexes a pointer as if it were an array.
        let mut element = None;
        if let Some(chain) = module.defined_as(root, Op::PtrAccessChain) {
            indices.splice(..0, chain.operands_from(2).iter().copied());
            (root, element) = (chain.operand(0), Some(PathPart::Index(chain.operand(1))));
        }
        let is_indexed = element.is_some() || !indices.is_empty();
        let mut type_id = module.pointee_of(root);
        // The members of a block that has no instance name stand alone.
        let is_nameless_block =
            self.of(root).is_none() && element.is_none() && is_indexed && module.name((type_id, Some(0))).is_some();
        let load = module.defined_as(root, Op::Load);
        let mut parts = if let Some(load) = load.filter(|_| loads > 0 && is_indexed && self.of(root).is_none()) {
            self.path_within(load.operand(0), loads - 1)
        } else if is_nameless_block {
            Vec::new()
        } else {
            vec![PathPart::Text(self.variable(root))]
        };
        parts.extend(element);
        for index in indices {
            let Some(container) = module.definition(type_id) else {
                break;
            };
            // The value of a specialisation constant is the pipeline's to choose.
            let constant = module.defined_as(index, Op::Constant).and(module.constant(index));
            let dot = if parts.is_empty() { "" } else { "." };
            parts.push(match (container.op, constant) {
                (Op::TypeStruct, Some(member)) => {
                    PathPart::Text(format!("{dot}{}", module.member_name(type_id, member as u32)))
                }
                (Op::TypeVector, Some(component @ ..4)) => {
                    PathPart::Text([".x", ".y", ".z", ".w"][component as usize].to_owned())
                }
                (_, Some(element)) => PathPart::Text(format!("[{element}]")),
                (_, None) => PathPart::Index(index),
            });
            type_id = container.operand(constant.filter(|_| container.op == Op::TypeStruct).unwrap_or(0) as usize);
        }
        parts
    }

    fn variable(&self, id: Id) -> String {
        let decoration = |kind| self.module.decoration((id, None), kind);
        let binding = || {
            Some(format!(
                "set{}_binding{}",
                decoration(Decoration::DescriptorSet)?,
                decoration(Decoration::Binding)?
            ))
        };
        (self.of(id).map(str::to_owned))
            .or_else(|| decoration(Decoration::BuiltIn).map(built_in_name))
            .or_else(|| decoration(Decoration::Location).map(|location| format!("location{location}")))
            .or_else(binding)
            .unwrap_or_else(|| format!("%{id}"))
    }
}
