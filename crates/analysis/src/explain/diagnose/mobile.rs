//! What is slow or unsafe on tile-based GPUs.

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ObjectId};
use vkreel_commands::Class;
use vkreel_schema::format_info;
use vkreel_shader::{ResourceKind, Stage};
use vulkanalia::vk::{self, AttachmentLoadOp as Load, AttachmentStoreOp as Store};

use super::{Finding, FindingCategory, Findings, Rule, Severity, checked_actions, precision, summary};
use crate::lookups::{color_blends, does_work, first_descriptor, texel_bytes};
use crate::model::{EventState, FrameModel, UsageScanner, Work};
use crate::{GpuUse, Inspector, Query, Result};

rules! {
    NEEDLESS_STORE: Medium Performance "needless_store" "an attachment is stored and never read"
        "Use the store operation DONT_CARE, and transient memory.";
    LATE_CLEAR: Medium Performance "late_clear" "an attachment is loaded and then cleared"
        "Use the load operation CLEAR.";
    SEPARATE_RESOLVE: Medium Performance "separate_resolve" "a resolve outside the render pass"
        "Give the pass a resolve attachment, and do not store the samples.";
    FAT_PIXEL: Medium GpuSpecific "wide_attachments" "more than 128 bits of colour for each pixel"
        "Pack the attachments tighter, so that Mali and PowerVR keep their full tile size.";
    LATE_DEPTH: Low GpuSpecific "late_depth" "a shader defeats early depth rejection"
        "Draw it after the other opaque objects, or use a variant without discard and depth output.";
    EXTRA_STAGE: Medium Compatibility "geometry_stage" "a geometry or tessellation shader"
        "Use instancing or a compute shader: these stages are slow on tile-based GPUs, and Apple's have no geometry stage.";
    DOUBLES: Medium Compatibility "float64" "a shader with 64-bit floats"
        "Use 32-bit floats: mobile GPUs lack shaderFloat64.";
    FLOAT_BLEND: Medium Compatibility "float32_blending" "blending into 32-bit floats"
        "Use 16-bit floats: many mobile GPUs cannot blend wider ones.";
    DESKTOP_TEXTURE: Low Compatibility "desktop_compression" "a BC-compressed texture"
        "Ship ASTC or ETC2 as well: Mali and PowerVR GPUs usually lack BC.";
    SAMPLERS: Low Compatibility "many_samplers" "more than 16 samplers in a stage"
        "Share samplers, or check maxPerStageDescriptorSamplers.";
}

/// Finds what would be slow or unsafe on Adreno, Mali, PowerVR and Apple GPUs, whichever GPU was captured.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct DiagnoseMobileRisks {
    /// An action, a label or the beginning of a pass; by default the whole frame.
    pub event_id: Option<EventId>,
}

/// What the checked events do that is slow or unsafe on tile-based GPUs.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MobileRisks {
    pub summary: String,
    /// The captured one.
    pub device: Option<String>,
    /// Of that device.
    pub known_gpu_quirks: Vec<String>,
    pub risk_count: usize,
    pub findings: Vec<Finding>,
}

/// Attachments that move between tiles and memory for nothing. A frame's reads are taken to recur in the next.
pub(in crate::explain) fn attachment_risks(model: &FrameModel) -> Result<Vec<Finding>> {
    let mut findings = Findings::default();
    let mut read = FxHashSet::<ObjectId>::default();
    let mut scanner = UsageScanner::new(model);
    let mut arrays = FxHashSet::default();
    for action in model.actions() {
        let is_own_resolve = action.flags.has(crate::model::ActionFlag::PassBoundary);
        scanner.scan(&action.event, &mut |usage, _, ids| {
            if usage.reads()
                && !is_own_resolve
                && (ids.len() < UsageScanner::LARGE_ARRAY || arrays.insert(ids.as_ptr()))
            {
                read.extend(ids);
            }
        })?;
        if let (Class::Resolve, Work::Transfer { source, .. }) = (action.event.class(), &action.work) {
            let detail = format!(
                "Every sample of '{}' goes to memory and back to be resolved.",
                model.objects().name(*source)
            );
            findings.add(SEPARATE_RESOLVE, action.event.id, Some(*source), detail);
        }
    }
    let all = model
        .subpasses()
        .iter()
        .flat_map(|subpass| subpass.targets().chain(&subpass.stencil));
    read.extend(
        all.filter(|target| *target.load_op == Load::LOAD)
            .map(|target| target.resource_id.untyped()),
    );
    for subpass in model.subpasses() {
        let begin = &model.events()[subpass.events.start as usize];
        // Plain colour is left out, since it may be the frame's result.
        let transient = subpass
            .colors
            .iter()
            .filter(|target| target.samples > 1)
            .chain(subpass.depth.iter().filter(|_| !subpass.colors.is_empty()));
        for target in transient.filter(|target| *target.store_op == Store::STORE && !read.contains(&target.resource_id))
        {
            let detail = format!("'{}' is stored, and nothing in the frame reads it.", target.name);
            findings.add(NEEDLESS_STORE, begin.id, Some(target.resource_id.into()), detail);
        }
        let first = model.actions()[model.actions_until(begin).len()..]
            .iter()
            .find(|action| does_work(action));
        if let Some(clear) = first.filter(|it| {
            it.event.class() == Class::ClearAttachments
                && subpass.events.contains(&it.event.position)
                && subpass.index == 0
        }) {
            let arena = vkreel_codec::Arena::new();
            let given = model
                .decode(&clear.event, &arena)?
                .args::<vkreel_schema::args::CmdClearAttachments>();
            let is_whole = given
                .list(|it| &it.rects)
                .iter()
                .any(|it| crate::model::Rectangle::from(it.rect) == subpass.render_area);
            for cleared in given.list(|it| &it.attachments).iter().filter(|_| is_whole) {
                let target = match cleared.aspect_mask {
                    vk::ImageAspectFlags::COLOR => subpass.colors.iter().find(|it| it.slot == cleared.color_attachment),
                    vk::ImageAspectFlags::STENCIL => subpass.stencil.as_ref(),
                    _ => subpass.depth.as_ref(),
                };
                if let Some(target) = target.filter(|target| *target.load_op == Load::LOAD) {
                    let detail = format!("'{}' is loaded, and at once cleared.", target.name);
                    findings.add(LATE_CLEAR, clear.event.id, Some(target.resource_id.into()), detail);
                }
            }
        }
        let bits = 8.0 * subpass.colors.iter().map(|it| texel_bytes(*it.format)).sum::<f64>();
        if bits > 128.0 {
            let detail = format!(
                "The pass '{}' has {bits} bits of colour for each pixel.",
                model.passes()[subpass.pass].name
            );
            findings.add(FAT_PIXEL, begin.id, None, detail);
        }
    }
    Ok(findings.sorted())
}

fn check_event(state: &EventState, findings: &mut Findings) -> Result<()> {
    let id = state.event.id;
    let fixed = state.fixed()?;
    let subpass = state.subpass();
    for shader in state.possible_shaders()? {
        let Ok(reflection) = shader.reflection() else { continue };
        precision::check_shader(state, &shader, findings);
        let mut add_if = |holds: bool, rule, what: &str| {
            if holds {
                let name = state.model().objects().name(shader.id);
                findings.add(
                    rule,
                    id,
                    Some(shader.id),
                    format!("The {} shader '{name}' {what}.", shader.stage),
                );
            }
        };
        let writes_depth =
            subpass.is_some_and(|it| it.depth.is_some()) && fixed.depth.depth_enable && fixed.depth.depth_write_mask;
        let has_mode = |wanted: &str| reflection.execution_modes.iter().any(|mode| mode == wanted);
        let discards_late = reflection.can_discard && !has_mode("EarlyFragmentTests");
        add_if(
            writes_depth && discards_late,
            LATE_DEPTH,
            "can discard while depth is written",
        );
        add_if(
            writes_depth && has_mode("DepthReplacing"),
            LATE_DEPTH,
            "sets its own depth",
        );
        let is_extra = matches!(shader.stage, Stage::Geometry | Stage::TessellationEvaluation);
        add_if(is_extra, EXTRA_STAGE, "makes primitives that a tiler must store");
        let has_doubles = reflection.capabilities.iter().any(|capability| capability == "Float64");
        add_if(has_doubles, DOUBLES, "uses doubles");
        let used = reflection.resources.iter().filter(|resource| resource.is_used);
        let samplers = used
            .clone()
            .filter(|it| matches!(it.kind, ResourceKind::Sampler | ResourceKind::CombinedImageSampler))
            .map(|it| it.array_size.unwrap_or(1))
            .fold(0, u64::saturating_add);
        add_if(samplers > 16, SAMPLERS, "has more samplers than some GPUs allow");
        let images = used.filter(|it| it.image.is_some());
        let textures = images.filter_map(|it| first_descriptor(state, shader.stage, it));
        for bound in
            textures.filter(|bound| bound.format.and_then(|format| format_info(*format)?.compressed) == Some("BC"))
        {
            let detail = "The frame reads textures in BC formats.".to_owned();
            findings.add(DESKTOP_TEXTURE, id, bound.resource_id, detail);
        }
    }
    for (target, blend) in color_blends(subpass, &fixed) {
        let is_wide = format_info(*target.format)
            .is_some_and(|info| info.components.iter().any(|component| component.bits >= 32));
        if is_wide && blend.enabled {
            let detail = format!("'{}' is {}, and is blended into.", target.name, target.format);
            findings.add(FLOAT_BLEND, id, Some(target.resource_id.into()), detail);
        }
    }
    Ok(())
}

impl Query for DiagnoseMobileRisks {
    const NAME: &'static str = "diagnose_mobile_risks";
    const GPU: GpuUse = GpuUse::Never;
    type Output = MobileRisks;

    fn run(&self, frame: &Inspector) -> Result<MobileRisks> {
        let model = frame.model()?;
        let mut found = Findings::default();
        let actions = checked_actions(model, self.event_id)?;
        actions
            .iter()
            .try_for_each(|action| check_event(&model.state(&action.event)?, &mut found))?;
        let pass_of = |id: EventId| model.pass_at(model.event(id).ok()?);
        let passes: FxHashSet<_> = actions
            .iter()
            .map(|action| action.event.id)
            .chain(self.event_id)
            .filter_map(pass_of)
            .collect();
        let is_concerned = |finding: &Finding| {
            self.event_id.is_none() || pass_of(finding.event_id).is_some_and(|pass| passes.contains(&pass))
        };
        found
            .list
            .extend(attachment_risks(model)?.into_iter().filter(is_concerned));
        let findings = found.sorted();
        let info = crate::queries::GetCaptureInfo::default().run(frame)?;
        Ok(MobileRisks {
            summary: summary(&findings),
            device: info.device,
            known_gpu_quirks: info.known_gpu_quirks,
            risk_count: findings.len(),
            findings,
        })
    }
}
