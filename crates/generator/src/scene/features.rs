//! What a scene needs of a device, beyond Vulkan 1.3.

use std::collections::BTreeSet;

use super::{Draw, Launch, Routing, Scene, Shading, VertexWrite, choices};

choices! {
    pub enum Feature {
        DepthBounds, DepthClamp, DepthClipEnable, DiscardRectangles, Distances, DrawIndirectCount, FragmentStores,
        GeometryShader, LogicOp, MultiDraw, MultiDrawIndirect, MultiViewport, RoutingInVertexShader, SampleShading,
        TransformFeedback, VertexStores,
    }
}

impl Draw {
    pub fn features(&self, samples: u32) -> BTreeSet<Feature> {
        let (pipeline, settings) = (&self.pipeline, &self.settings);
        let is_indirect = matches!(self.launch, Launch::Indirect | Launch::IndirectCount);
        let is_used = |feature: &Feature| match feature {
            Feature::DepthBounds => pipeline.depth_bounds.is_some(),
            Feature::DepthClamp => pipeline.clamps_depth,
            Feature::DepthClipEnable => settings.clips_clamped_depth,
            Feature::DiscardRectangles => !settings.discard_rectangles.is_empty(),
            Feature::Distances => pipeline.has_distances,
            Feature::DrawIndirectCount => self.launch == Launch::IndirectCount,
            Feature::FragmentStores => pipeline.shading == Shading::Store,
            Feature::GeometryShader => {
                pipeline.routing == Routing::GeometryShader || pipeline.shading == Shading::Numbered
            }
            Feature::LogicOp => pipeline.logic_op.is_some(),
            Feature::MultiDraw => self.launch == Launch::Multi,
            Feature::MultiDrawIndirect => is_indirect,
            Feature::MultiViewport => pipeline.routing != Routing::None || !settings.more_viewports.is_empty(),
            Feature::RoutingInVertexShader => pipeline.routing == Routing::VertexShader,
            Feature::SampleShading => {
                pipeline.shading == Shading::PerSample || (pipeline.shading == Shading::Input && samples > 1)
            }
            Feature::TransformFeedback => pipeline.vertex_write == VertexWrite::Feedback,
            Feature::VertexStores => pipeline.vertex_write == VertexWrite::Store,
        };
        Feature::ALL.iter().copied().filter(is_used).collect()
    }
}

impl Scene {
    /// The program switches on no others, so that vkreel has to switch on what it needs itself.
    pub fn features(&self) -> BTreeSet<Feature> {
        let of_passes = self
            .passes()
            .flat_map(|pass| pass.draws().flat_map(|draw| draw.features(self.samples_of(pass))));
        of_passes.collect()
    }
}
