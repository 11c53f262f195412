//! Arithmetic and formats that may lose precision.

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::EventId;
use vkreel_schema::{Numeric, format_info};
use vkreel_shader::Stage;
use vulkanalia::vk::{self, Format};

use super::{Finding, FindingCategory, Findings, Rule, Severity, checked_actions, summary};
use crate::explain::counted;
use crate::lookups::{color_blends, first_descriptor};
use crate::model::{EventState, Shader};
use crate::{GpuUse, Inspector, Query, Result};

rules! {
    COORDINATES: Medium Precision "half_coordinates" "texture coordinates in half precision"
        "Keep coordinates in highp or 32-bit floats: 16 bits cannot address the texels of a texture above 1024 wide.";
    GEOMETRY: Low Precision "half_geometry" "a vertex stage in half precision"
        "Make sure that positions and matrices are highp or 32-bit floats.";
    ARITHMETIC: Low Precision "half_arithmetic" "arithmetic in half precision"
        "Keep sums, distances and times in 32 bits: a half has three digits and overflows at 65504.";
    ACCUMULATION: Low Precision "format_limitation" "blending into a narrow format"
        "Accumulate in R16G16B16A16_SFLOAT.";
    DEPTH: Low Precision "depth_precision" "a scene with 16-bit depth"
        "Use D32_SFLOAT with reversed depth if surfaces flicker.";
    GAMMA: Low Precision "gamma_risk" "an image is sRGB in one view and linear in another"
        "Use sRGB for both views or for neither, unless the shader converts.";
}

/// Finds half-precision arithmetic in shaders, and formats that may be too narrow for their use.
///
/// It reads the code and the state, so its findings are risks. Desktop GPUs ignore `mediump`, and phones do not.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct DiagnosePrecisionIssues {
    /// An action, a label or the beginning of a pass; by default the whole frame.
    pub event_id: Option<EventId>,
}

/// The arithmetic and the formats of the checked events that may lose precision.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PrecisionIssues {
    pub summary: String,
    pub issues_found: usize,
    pub findings: Vec<Finding>,
}

fn is_srgb(format: Format) -> bool {
    format_info(format).is_some_and(|info| {
        info.components
            .iter()
            .any(|component| component.numeric == Numeric::Srgb)
    })
}

pub(super) fn check_shader(state: &EventState, shader: &Shader, findings: &mut Findings) {
    let Ok(reflection) = shader.reflection() else { return };
    let precision = &reflection.precision;
    let operations = precision.half_operations + precision.relaxed_operations;
    let (rule, what) = match shader.stage {
        _ if operations == 0 => return,
        _ if precision.low_precision_coordinates > 0 => {
            let look_ups = counted(precision.low_precision_coordinates, "look-up");
            (COORDINATES, format!("the coordinates of {look_ups}"))
        }
        Stage::Vertex | Stage::TessellationEvaluation | Stage::Geometry | Stage::Mesh => {
            (GEOMETRY, counted(operations, "operation"))
        }
        _ => (ARITHMETIC, counted(operations, "operation")),
    };
    let names = &precision.variables[..precision.variables.len().min(8)];
    let names = if names.is_empty() {
        String::new()
    } else {
        format!(", with the variables {}", names.join(", "))
    };
    let detail = format!(
        "The {} shader '{}' has {what} in 16 bits or mediump{names}.",
        shader.stage,
        state.model().objects().name(shader.id)
    );
    findings.add(rule, state.event.id, Some(shader.id), detail);
}

impl Query for DiagnosePrecisionIssues {
    const NAME: &'static str = "diagnose_precision_issues";
    const GPU: GpuUse = GpuUse::Never;
    type Output = PrecisionIssues;

    fn run(&self, frame: &Inspector) -> Result<PrecisionIssues> {
        let model = frame.model()?;
        let mut findings = Findings::default();
        let drawn_as: FxHashMap<_, _> = model
            .subpasses()
            .iter()
            .flat_map(|it| &it.colors)
            .map(|it| (it.resource_id, it.format))
            .collect();
        for action in checked_actions(model, self.event_id)? {
            let state = model.state(&action.event)?;
            let id = action.event.id;
            for shader in state.possible_shaders()? {
                check_shader(&state, &shader, &mut findings);
                let resources = shader.reflection().into_iter().flat_map(|it| &it.resources);
                let textures = resources.filter(|it| it.is_used && it.image.is_some() && !it.is_writable);
                for bound in textures.filter_map(|it| first_descriptor(&state, shader.stage, it)) {
                    let formats = bound
                        .resource_id
                        .and_then(|image| drawn_as.get(&image))
                        .zip(bound.format);
                    if let Some((drawn, read)) = formats.filter(|(drawn, read)| is_srgb(***drawn) != is_srgb(**read)) {
                        let detail = format!(
                            "'{}' is drawn as {drawn} and read as {read}.",
                            bound.name.unwrap_or_default()
                        );
                        findings.add(GAMMA, id, bound.resource_id, detail);
                    }
                }
            }
            let Some(subpass) = state.subpass() else { continue };
            let fixed = state.fixed()?;
            for (target, blend) in color_blends(Some(subpass), &fixed) {
                let is_narrow = matches!(
                    *target.format,
                    Format::B10G11R11_UFLOAT_PACK32
                        | Format::R5G6B5_UNORM_PACK16
                        | Format::B5G6R5_UNORM_PACK16
                        | Format::R4G4B4A4_UNORM_PACK16
                );
                if is_narrow && blend.enabled && blend.writes() && *blend.color.destination != vk::BlendFactor::ZERO {
                    let detail = format!(
                        "'{}' is {}, which rounds to 6 bits or fewer at each blend.",
                        target.name, target.format
                    );
                    findings.add(ACCUMULATION, id, Some(target.resource_id.into()), detail);
                }
            }
            // A shadow map, which has no colour beside it, does well with 16 bits.
            let depth = subpass
                .depth
                .as_ref()
                .filter(|_| fixed.depth.depth_enable && !subpass.colors.is_empty());
            if let Some(target) = depth.filter(|it| matches!(*it.format, Format::D16_UNORM | Format::D16_UNORM_S8_UINT))
            {
                let detail = format!(
                    "'{}' is {}, which tells only 65536 depths apart.",
                    target.name, target.format
                );
                findings.add(DEPTH, id, Some(target.resource_id.into()), detail);
            }
        }
        let findings = findings.sorted();
        Ok(PrecisionIssues {
            summary: summary(&findings),
            issues_found: findings.len(),
            findings,
        })
    }
}
