//! Each thing that can keep a ray from ending on a primitive or an instance, and how it is told.

use vkreel_commands::Instance;
use vkreel_shader::CastRay;

use super::results::MissReason;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cause {
    NullReference,
    DanglingReference,
    NoActivePrimitive,
    SingularTransform,
    /// With the number of its primitives that are inactive.
    NotCrossed(usize),
    Mask,
    BeforeTMin,
    BeyondTMax,
    /// With what the primitive is, and the flag that leaves such ones out.
    Culled(&'static str, &'static str),
    IgnoredByShader,
    NotConfirmed,
    NotReported,
    NotGenerated,
    /// With the instance and the distance of the hit.
    Behind(u32, f64),
    /// With the instance of the hit.
    SearchEndedOnHit(u32),
    QueryAbandoned,
    OnEdge,
    Unexplained,
}

impl Cause {
    pub fn reason(self) -> MissReason {
        use Cause::*;
        match self {
            NullReference | DanglingReference | NoActivePrimitive => MissReason::Inactive,
            SingularTransform | NotCrossed(_) | NotReported | NotGenerated | OnEdge | Unexplained => {
                MissReason::NoIntersection
            }
            Mask => MissReason::Mask,
            BeforeTMin => MissReason::BeforeTMin,
            BeyondTMax => MissReason::BeyondTMax,
            Culled(..) => MissReason::Culled,
            IgnoredByShader | NotConfirmed | QueryAbandoned => MissReason::Ignored,
            Behind(..) | SearchEndedOnHit(_) => MissReason::Occluded,
        }
    }

    /// Higher for a primitive that came closer to being hit.
    pub fn rank(self) -> u8 {
        match (self, self.reason()) {
            (Self::Unexplained, _) => u8::MAX,
            (Self::NotReported | Self::NotGenerated, _) => MissReason::Culled as u8,
            (_, MissReason::BeyondTMax) => MissReason::BeforeTMin as u8,
            (_, reason) => reason as u8,
        }
    }

    /// `t` is where the ray's line crosses the primitive.
    pub fn sentence(self, ray: &CastRay, instance: &Instance, t: Option<f64>) -> String {
        let t = t.unwrap_or(f64::NAN) as f32;
        let unreached = format!("The ray would hit it at t = {t}, but");
        match self {
            Self::NullReference => "Its reference to a bottom-level structure is 0.".to_owned(),
            Self::DanglingReference => format!("No live structure has its address, {:#x}.", instance.reference),
            Self::NoActivePrimitive => "Its structure has no primitive, or only ones with a NaN.".to_owned(),
            Self::SingularTransform => "Its transform cannot be inverted.".to_owned(),
            Self::NotCrossed(0) => "The ray passes by all its primitives.".to_owned(),
            Self::NotCrossed(inactive) => {
                format!("The ray passes by all its primitives, apart from the {inactive} that a NaN makes inactive.")
            }
            Self::Mask => format!(
                "Its mask, {:#04x}, has no bit of the ray's, {:#04x}.",
                instance.mask, ray.cull_mask
            ),
            Self::BeforeTMin => format!("The ray meets it at t = {t}, and starts at {}.", ray.t_min),
            Self::BeyondTMax => format!("The ray meets it at t = {t}, and ends at {}.", ray.t_max),
            Self::Culled(what, flag) => format!("The ray meets {what} at t = {t}, and has the flag {flag}."),
            Self::IgnoredByShader => format!("The any-hit shader ignored its hit at t = {t}."),
            Self::NotConfirmed => format!("The query offered its hit at t = {t}, and the shader did not confirm it."),
            Self::NotReported => "The ray crosses its box, and the intersection shader reported no hit.".to_owned(),
            Self::NotGenerated => "The query offered its box, and the shader generated no hit.".to_owned(),
            Self::Behind(other, hit) => {
                format!(
                    "The ray would reach it at t = {t}, but hits instance {other} at {}.",
                    hit as f32
                )
            }
            Self::SearchEndedOnHit(other) => format!("{unreached} the search ended with a hit on instance {other}."),
            Self::QueryAbandoned => format!("{unreached} the shader left the query before it came that far."),
            Self::OnEdge => format!("The ray touches an edge at t = {t}, and the GPU's rounding puts it outside."),
            Self::Unexplained => format!(
                "{unreached} the GPU did not find it. The top-level structure may be older than this instance's \
                 geometry, a micromap may make it transparent, or a box may have no intersection shader."
            ),
        }
    }
}
