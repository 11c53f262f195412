//! Logs where a shader reads images.

use rspirv::spirv::{Capability, Decoration, Dim, ImageOperands, Op};

use super::words::{is_loggable, take_value};
use crate::data_type::TypeReader;
use crate::module::{Id, Instruction, Module};
use crate::rewrite::Editor;
use crate::{DataType, Numeric, ScalarKind, Stage};

/// The most loads, copies and calls that are followed back from an image to its variable.
const MAX_HOPS: usize = 32;

/// One descriptor of a shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DescriptorSlot {
    pub set: u32,
    pub binding: u32,
    /// In an array of descriptors.
    pub element: u32,
}

/// One look-up in an image.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ImageRead {
    pub image: DescriptorSlot,
    /// `None` for a read that takes no sampler. For a combined image and sampler it is the image's slot.
    pub sampler: Option<DescriptorSlot>,
    /// After any projection.
    pub coordinate: Vec<f64>,
    /// In texels.
    pub offset: Vec<f64>,
    /// The level of detail that the shader names, to which a sampler adds its bias.
    pub named_lod: Option<f64>,
    /// The one that the GPU works out from the neighbouring fragments, with all biases and before the sampler's limits.
    pub computed_lod: Option<f64>,
    /// How the coordinate changes along x and along y, where the shader says so.
    pub gradients: [Vec<f64>; 2],
    pub sample: Option<u32>,
    /// What a read without a sampler gave.
    pub texel: Vec<f64>,
}

/// What a logged value says about its read.
#[derive(Clone, Copy, Debug)]
enum Role {
    Coordinate,
    ImageElement,
    SamplerElement,
    Offset,
    NamedLod,
    ComputedLod,
    Bias,
    Gradient(usize),
    Sample,
    Texel,
}

/// An instruction that reads an image.
#[derive(Clone, Debug)]
pub(super) struct PlannedRead {
    template: ImageRead,
    is_projected: bool,
    logged: Vec<(Role, DataType)>,
}

/// What kind of read an instruction is.
struct Lookup {
    has_sampler: bool,
    is_projected: bool,
    has_implicit_lod: bool,
    /// It has one operand more before its image operands.
    compares_or_gathers: bool,
}

impl Lookup {
    fn of(op: Op) -> Option<Self> {
        use Op::*;
        let (is_projected, has_implicit_lod, compares_or_gathers) = match op {
            ImageFetch | ImageRead | ImageSparseFetch | ImageSparseRead => (false, false, false),
            ImageSampleImplicitLod | ImageSparseSampleImplicitLod => (false, true, false),
            ImageSampleExplicitLod | ImageSparseSampleExplicitLod => (false, false, false),
            ImageSampleDrefImplicitLod | ImageSparseSampleDrefImplicitLod => (false, true, true),
            ImageSampleDrefExplicitLod | ImageSparseSampleDrefExplicitLod => (false, false, true),
            ImageSampleProjImplicitLod => (true, true, false),
            ImageSampleProjExplicitLod => (true, false, false),
            ImageSampleProjDrefImplicitLod => (true, true, true),
            ImageSampleProjDrefExplicitLod => (true, false, true),
            ImageGather | ImageDrefGather | ImageSparseGather | ImageSparseDrefGather => (false, false, true),
            _ => return None,
        };
        Some(Self {
            has_sampler: !matches!(op, ImageFetch | ImageRead | ImageSparseFetch | ImageSparseRead),
            is_projected,
            has_implicit_lod,
            compares_or_gathers,
        })
    }
}

impl PlannedRead {
    /// Emits the words of a read's record, for after the instruction. `None` if it is no read that can be followed.
    pub fn emit(editor: &mut Editor<'_>, instruction: &Instruction) -> Option<(Self, Vec<Id>)> {
        let module = editor.module;
        let lookup = Lookup::of(instruction.op)?;
        let (image, image_index) = slot_of(module, instruction.operand(0), 0)?;
        let sampler = lookup
            .has_sampler
            .then(|| slot_of(module, instruction.operand(0), 1))
            .flatten();
        let mut values = vec![(Role::Coordinate, instruction.operand(1))];
        values.extend(image_index.map(|index| (Role::ImageElement, index)));
        values.extend(sampler.and_then(|it| it.1).map(|index| (Role::SamplerElement, index)));
        values.extend(image_operands(
            instruction.operands_from(2 + usize::from(lookup.compares_or_gathers)),
        ));
        values.extend(
            matches!(instruction.op, Op::ImageFetch | Op::ImageRead).then_some((Role::Texel, instruction.result)),
        );
        let typed = |(role, value)| {
            let data_type = TypeReader::new(module).read(module.type_of(value)).ok()?;
            is_loggable(module, &data_type).then_some((role, value, data_type))
        };
        let mut values = values.into_iter().map(typed).collect::<Option<Vec<_>>>()?;
        if lookup.has_implicit_lod && editor.entry.stage == Stage::Fragment {
            let lod = editor.emit_computed_lod(instruction, lookup.is_projected);
            let float = DataType::from(Numeric::scalar(ScalarKind::Float, 32));
            values.splice(..0, lod.map(|lod| (Role::ComputedLod, lod, float)));
        }
        let mut words = Vec::new();
        for (_, value, data_type) in &values {
            editor.emit_words(*value, data_type, &mut words);
        }
        let planned = Self {
            template: ImageRead {
                image,
                sampler: lookup.has_sampler.then(|| sampler.map_or(image, |it| it.0)),
                ..ImageRead::default()
            },
            is_projected: lookup.is_projected,
            logged: values
                .into_iter()
                .map(|(role, _, data_type)| (role, data_type))
                .collect(),
        };
        Some((planned, words))
    }

    /// Takes the read's words off the front of a record.
    pub fn take(&self, words: &mut &[u32]) -> Option<ImageRead> {
        let mut read = self.template.clone();
        for (role, data_type) in &self.logged {
            let numbers = take_value(words, data_type)?.numbers();
            let first = *numbers.first()?;
            match role {
                Role::Coordinate => read.coordinate = numbers,
                Role::ImageElement => read.image.element = first as u32,
                Role::SamplerElement => read.sampler.iter_mut().for_each(|it| it.element = first as u32),
                Role::Offset => read.offset = numbers,
                Role::NamedLod => read.named_lod = Some(first),
                Role::ComputedLod => read.computed_lod = Some(first),
                Role::Bias => read.computed_lod.iter_mut().for_each(|lod| *lod += first),
                Role::Gradient(axis) => read.gradients[*axis] = numbers,
                Role::Sample => read.sample = Some(first as u32),
                Role::Texel => read.texel = numbers,
            }
        }
        if let Some(divisor) = read.coordinate.pop_if(|_| self.is_projected) {
            read.coordinate.iter_mut().for_each(|axis| *axis /= divisor);
        }
        Some(read)
    }
}

/// `words` begin with the mask, if there is one.
fn image_operands(words: &[u32]) -> Vec<(Role, Id)> {
    let Some((mask, ids)) = words.split_first() else {
        return Vec::new();
    };
    let in_order = [
        (ImageOperands::BIAS, Some(Role::Bias)),
        (ImageOperands::LOD, Some(Role::NamedLod)),
        (ImageOperands::GRAD, Some(Role::Gradient(0))),
        (ImageOperands::GRAD, Some(Role::Gradient(1))),
        (ImageOperands::CONST_OFFSET, Some(Role::Offset)),
        (ImageOperands::OFFSET, Some(Role::Offset)),
        (ImageOperands::CONST_OFFSETS, None),
        (ImageOperands::SAMPLE, Some(Role::Sample)),
    ];
    let present = in_order.into_iter().filter(|(bit, _)| mask & bit.bits() != 0);
    present
        .zip(ids)
        .filter_map(|((_, role), id)| Some((role?, *id)))
        .collect()
}

impl Editor<'_> {
    /// Asks the GPU which level of detail a sampling instruction has.
    fn emit_computed_lod(&mut self, sampling: &Instruction, is_projected: bool) -> Option<Id> {
        let module = self.module;
        let [sampled_image, given] = [0, 1].map(|index| sampling.operand(index));
        let image_type = module
            .defined_as(module.type_of(sampled_image), Op::TypeSampledImage)?
            .operand(0);
        let axes = match Dim::from_u32(module.definition(image_type)?.operand(1))? {
            Dim::Dim1D => 1,
            Dim::Dim2D => 2,
            Dim::Dim3D | Dim::DimCube => 3,
            _ => return None,
        };
        let numeric = module.numeric_type(module.type_of(given), (0, None));
        let width = numeric
            .filter(|it| it.bits == 32 && it.columns >= axes + u32::from(is_projected))?
            .columns;
        let [float_type, pair_type, coordinate_type] =
            [1, 2, axes].map(|count| self.vector_type(ScalarKind::Float, 32, count));
        let mut coordinate = given;
        if width > axes {
            let divisor = is_projected.then(|| self.emit(Op::CompositeExtract, float_type, &[given, axes]));
            let along = |axis| {
                let value = self.emit(Op::CompositeExtract, float_type, &[given, axis]);
                divisor.map_or(value, |divisor| self.emit(Op::FDiv, float_type, &[value, divisor]))
            };
            coordinate = match Vec::from_iter((0..axes).map(along))[..] {
                [only] => only,
                ref several => self.emit(Op::CompositeConstruct, coordinate_type, several),
            };
        }
        self.require(Capability::ImageQuery, None);
        let levels = self.emit(Op::ImageQueryLod, pair_type, &[sampled_image, coordinate]);
        Some(self.emit(Op::CompositeExtract, float_type, &[levels, 1]))
    }
}

/// The descriptor that an image (`half` 0) or its sampler (1) comes from, with the index into an array of them if that
/// varies and is known where the image is used. A parameter is taken for what its function's first call passes.
fn slot_of(module: &Module, handle: Id, half: usize) -> Option<(DescriptorSlot, Option<Id>)> {
    let mut id = handle;
    let mut index = None;
    let mut has_left_function = false;
    for _ in 0..MAX_HOPS {
        let definition = module.definition(id)?;
        id = match definition.op {
            Op::Variable => {
                let decoration = |kind| module.decoration((id, None), kind);
                let constant = index.and_then(|index| module.constant(index));
                let slot = DescriptorSlot {
                    set: decoration(Decoration::DescriptorSet)?,
                    binding: decoration(Decoration::Binding)?,
                    element: constant.unwrap_or(0) as u32,
                };
                return Some((slot, index.filter(|_| constant.is_none())));
            }
            Op::FunctionParameter => {
                has_left_function = true;
                first_argument(module, id)?
            }
            Op::SampledImage => definition.operand(half),
            Op::Load | Op::Image | Op::CopyObject => definition.operand(0),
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
