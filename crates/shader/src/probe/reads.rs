//! Logs where a shader reads images.

use rspirv::spirv::{Decoration, Op};

use super::words::{is_loggable, take_value};
use crate::DataType;
use crate::data_type::TypeReader;
use crate::module::{Id, Instruction, Module};

/// The most loads, copies and calls that are followed back from an image to its variable.
const MAX_HOPS: usize = 32;

/// One look-up in an image.
#[derive(Clone, Debug, PartialEq)]
pub struct ImageRead {
    pub set: u32,
    pub binding: u32,
    /// In an array of descriptors.
    pub element: u32,
    /// After any projection.
    pub coordinate: Vec<f64>,
    /// The coordinate counts texels, and does not run from 0 to 1.
    pub is_in_texels: bool,
}

/// An instruction that reads an image.
#[derive(Clone, Debug)]
pub(super) struct PlannedRead {
    template: ImageRead,
    is_projected: bool,
    /// The coordinate, and then the element if it varies.
    pub logged: Vec<(Id, DataType)>,
}

impl PlannedRead {
    pub fn of(module: &Module, instruction: &Instruction) -> Option<Self> {
        let name = instruction.name().replace("Sparse", "");
        let is_in_texels = matches!(name.as_str(), "ImageFetch" | "ImageRead");
        if !(is_in_texels || name.starts_with("ImageSample") || name.ends_with("Gather")) {
            return None;
        }
        let (variable, index) = image_variable(module, instruction.operand(0))?;
        let decoration = |kind| module.decoration((variable, None), kind);
        let template = ImageRead {
            set: decoration(Decoration::DescriptorSet)?,
            binding: decoration(Decoration::Binding)?,
            element: index.and_then(|index| module.constant(index)).unwrap_or(0) as u32,
            coordinate: Vec::new(),
            is_in_texels,
        };
        let values = [
            Some(instruction.operand(1)),
            index.filter(|index| module.constant(*index).is_none()),
        ];
        let typed = |value| {
            let data_type = TypeReader::new(module).read(module.type_of(value)).ok()?;
            is_loggable(module, &data_type).then_some((value, data_type))
        };
        let logged = values.into_iter().flatten().map(typed).collect::<Option<_>>()?;
        Some(Self {
            template,
            is_projected: name.contains("Proj"),
            logged,
        })
    }

    /// Takes the read's words off the front of a record.
    pub fn take(&self, words: &mut &[u32]) -> Option<ImageRead> {
        let mut values = self
            .logged
            .iter()
            .map(|(_, data_type)| Some(take_value(words, data_type)?.numbers()));
        let mut coordinate = values.next()??;
        if let Some(divisor) = coordinate.pop_if(|_| self.is_projected) {
            coordinate.iter_mut().for_each(|axis| *axis /= divisor);
        }
        let element = values.next().flatten().and_then(|index| Some(*index.first()? as u32));
        Some(ImageRead {
            coordinate,
            element: element.unwrap_or(self.template.element),
            ..self.template
        })
    }
}

/// The variable that an image comes from, with the index into it if that is known where the image is used.
/// A parameter is taken for what its function's first call passes.
fn image_variable(module: &Module, image: Id) -> Option<(Id, Option<Id>)> {
    let mut id = image;
    let mut index = None;
    let mut has_left_function = false;
    for _ in 0..MAX_HOPS {
        let definition = module.definition(id)?;
        id = match definition.op {
            Op::Variable => return Some((id, index)),
            Op::FunctionParameter => {
                has_left_function = true;
                first_argument(module, id)?
            }
            Op::Load | Op::Image | Op::SampledImage | Op::CopyObject => definition.operand(0),
            _ if definition.is_access_chain() => {
                let own = definition.operand(1);
                index = Some(own).filter(|_| !has_left_function || module.constant(own).is_some());
                definition.operand(0)
            }
            _ => return None,
        };
    }
    None
}

fn first_argument(module: &Module, parameter: Id) -> Option<Id> {
    let before = module
        .instructions
        .split_at(module.instructions.iter().position(|it| it.result == parameter)?)
        .0;
    let start = before.iter().rposition(|it| it.op == Op::Function)?;
    let position = before[start..]
        .iter()
        .filter(|it| it.op == Op::FunctionParameter)
        .count();
    Some(
        module
            .all(Op::FunctionCall)
            .find(|call| call.operand(0) == before[start].result)?
            .operand(1 + position),
    )
}
