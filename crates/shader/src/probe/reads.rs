//! Logs where a shader reads images.

use rspirv::spirv::{Capability, Decoration, Dim, ImageOperands, Op};

use super::descriptor_origins::{DescriptorOrigins, Origin};
use super::words::{is_loggable, take_value};
use crate::data_type::TypeReader;
use crate::module::{Id, Instruction, Module};
use crate::rewrite::Editor;
use crate::{DataType, Numeric, ScalarKind, Stage};

/// A variable's number has its set in this many bits, below its binding. The number 0 stands for none.
const SET_BITS: u32 = 8;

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
    has_sampler: bool,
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

impl DescriptorOrigins {
    /// Of all the descriptors of a module, for [`PlannedRead::emit`].
    pub(super) fn of_images(module: &Module) -> Self {
        let number = |variable: &Instruction| {
            let decoration = |kind| module.decoration((variable.result, None), kind);
            let packed =
                decoration(Decoration::Binding)?.checked_mul(1 << SET_BITS)? | decoration(Decoration::DescriptorSet)?;
            Some((variable.result, packed.checked_add(1)?))
        };
        Self::new(module.all(Op::Variable).filter_map(number), 0)
    }

    /// Must come before each instruction of a shader that logs its reads.
    pub(super) fn emit_passing_images(&mut self, editor: &mut Editor<'_>, instruction: &Instruction) {
        let module = editor.module;
        self.emit_passing(editor, instruction, |parameter| {
            let pointee = module.pointee_of(parameter);
            [
                module.type_of(parameter),
                module.array_element(pointee).unwrap_or(pointee),
            ]
            .into_iter()
            .any(|it| module.is_handle(it))
        });
    }
}

impl PlannedRead {
    /// Emits the words of a read's record, for after the instruction. `None` if it is no read that can be followed.
    pub fn emit(
        editor: &mut Editor<'_>,
        origins: &mut DescriptorOrigins,
        instruction: &Instruction,
    ) -> Option<(Self, Vec<Id>)> {
        let module = editor.module;
        let lookup = Lookup::of(instruction.op)?;
        let handles = [0, 1].map(|half| handle_origin(module, instruction.operand(0), half));
        handles[0]?;
        let mut values = vec![(Role::Coordinate, instruction.operand(1))];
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
        let mut words = handles.map(|it| origins.emit(editor, it)).concat();
        for (_, value, data_type) in &values {
            editor.emit_words(*value, data_type, &mut words);
        }
        let planned = Self {
            has_sampler: lookup.has_sampler,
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
        let mut slot = || {
            let [number, element] = [*words.split_off_first()?, *words.split_off_first()?];
            let packed = number.checked_sub(1).unwrap_or(u32::MAX);
            Some(DescriptorSlot {
                set: packed % (1 << SET_BITS),
                binding: packed >> SET_BITS,
                element,
            })
        };
        let mut read = ImageRead {
            image: slot()?,
            sampler: Some(slot()?).filter(|_| self.has_sampler),
            ..ImageRead::default()
        };
        for (role, data_type) in &self.logged {
            let numbers = take_value(words, data_type)?.numbers();
            let first = *numbers.first()?;
            match role {
                Role::Coordinate => read.coordinate = numbers,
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

/// Where an image (`half` 0) or its sampler (1) comes from.
fn handle_origin(module: &Module, handle: Id, half: usize) -> Option<Origin> {
    let source = |id: &Id| {
        Some(
            module
                .definition(*id)
                .filter(|it| matches!(it.op, Op::Image | Op::CopyObject))?
                .operand(0),
        )
    };
    let whole = std::iter::successors(Some(handle), source).take(4).last()?;
    module.origin_of(
        module
            .defined_as(whole, Op::SampledImage)
            .map_or(whole, |it| it.operand(half)),
    )
}
