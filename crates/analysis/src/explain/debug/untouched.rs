//! Tells whether logging has changed what an event writes.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use vkreel_codec::ids::{BufferId, ImageId};
use vkreel_replay::Subresource;
use vkreel_shader::{Elements, Reach};
use vkreel_state::ByteRanges;
use vulkanalia::vk::{ImageAspectFlags, ImageType};
use xxhash_rust::xxh3::Xxh3;

use super::logging::LoggedInvocation;
use crate::contents::Slice;
use crate::explain::history::needs_real_run;
use crate::model::{Action, BindPoint, BoundDescriptor, Event, EventState};
use crate::{Inspector, Result};

/// The most of a buffer that is read at once.
const PIECE_BYTES: u64 = 64 << 20;

/// All that an event writes in a run that logs.
pub(super) struct Written {
    event: Event,
    /// Only this pixel of the attachments is drawn.
    pixel: Option<[u32; 2]>,
    /// Each with its aspect, mip level and layer.
    slices: BTreeSet<(ImageId, ImageAspectFlags, u32, u32)>,
    bytes: BTreeMap<BufferId, ByteRanges>,
    /// Why it may write more.
    gaps: Vec<String>,
}

fn stores_through_addresses(reach: &Reach) -> bool {
    reach.address_sites.iter().any(|site| site.mode.writes)
}

impl Written {
    /// It may replay the frame to measure its use, so it comes before the run that logs.
    pub fn by(frame: &Inspector, action: &Action, subject: Option<&LoggedInvocation>) -> Result<Self> {
        let mut written = Self {
            event: action.event,
            pixel: None,
            slices: BTreeSet::new(),
            bytes: BTreeMap::new(),
            gaps: Vec::new(),
        };
        if let Some(LoggedInvocation::Fragment(site, fragment)) = subject {
            if fragment.failure.is_some() {
                return Ok(written);
            }
            let is_whole = needs_real_run(&frame.setup(&action.event)?) && fragment.is_logged;
            written.pixel = (!is_whole).then_some(site.pixel);
        }
        let state = frame.model()?.state(&action.event)?;
        let subpass = state.subpass().filter(|_| action.is_draw());
        for target in subpass.iter().flat_map(|it| it.attachments.targets()) {
            let slice = |layer| (target.image, target.aspect, target.mip, layer);
            written.slices.extend(target.layers.clone().map(slice));
        }
        if written.pixel.is_none() {
            written.add_stores(frame, &state)?;
            for bound in state.feedback_buffers().iter().filter(|_| action.is_draw()) {
                if let Some(buffer) = bound.resource_id {
                    written.add_bytes(&state, buffer, bound.byte_offset..u64::MAX);
                }
            }
        }
        Ok(written)
    }

    fn add_bytes(&mut self, state: &EventState, buffer: BufferId, bytes: Range<u64>) {
        let size = state.model().objects().buffer(buffer).map_or(0, |it| it.size);
        if bytes.start < bytes.end.min(size) {
            let ranges = self.bytes.entry(buffer).or_default();
            ranges.insert(bytes.start..bytes.end.min(size));
        }
    }

    fn add_descriptor(&mut self, state: &EventState, bound: &BoundDescriptor) {
        let Some(id) = bound.resource_id else {
            return;
        };
        let Some(image) = state.model().objects().image(id) else {
            let start = bound.byte_offset.unwrap_or(0);
            let end = start.saturating_add(bound.byte_size.unwrap_or(u64::MAX));
            return self.add_bytes(state, id.cast(), start..end);
        };
        let [first_mip, mips] = bound.mips.unwrap_or([0, 1]);
        for mip in first_mip..first_mip.saturating_add(mips).min(image.mips) {
            let all = Slice::layer_count(image, mip);
            let layers = bound.layers.filter(|_| image.image_type != ImageType::_3D);
            let [first, count] = layers.unwrap_or([0, all]);
            let slice = |layer| (id.cast(), ImageAspectFlags::COLOR, mip, layer);
            self.slices
                .extend((first..first.saturating_add(count).min(all)).map(slice));
        }
    }

    fn add_stores(&mut self, frame: &Inspector, state: &EventState) -> Result<()> {
        let event = self.event;
        let shaders = frame.setup(&event)?.shaders;
        let mut needs_measuring = false;
        for shader in &shaders {
            let (reach, resources) = (shader.reach(), &shader.reflection()?.resources);
            let mut computed = reach.arrays.iter().filter(|it| *it.1 == Elements::Computed);
            needs_measuring |= stores_through_addresses(reach) || computed.any(|it| resources[*it.0].is_written);
        }
        // The frame is measured without experiments, under which the event may write elsewhere.
        let has_experiments = !frame.experiments()?.is_empty();
        let (frame_use, _) = frame.use_by(&[event], has_experiments || !needs_measuring)?;
        let measured = frame_use.at(&event);
        for (place, shader) in shaders.iter().enumerate() {
            let point = BindPoint::of(shader.stage);
            let resources = shader.reflection()?.resources.iter().enumerate();
            for (index, resource) in resources.filter(|it| it.1.is_written) {
                let (set, binding) = (resource.set, resource.binding);
                let bound = match shader.used_elements(index, place, measured) {
                    Some(used) => {
                        let elements = used.into_iter().filter(|it| it.1.writes);
                        Vec::from_iter(elements.filter_map(|it| state.descriptor(point, [set, binding, it.0])))
                    }
                    None => Vec::from_iter(state.descriptors(point, set, binding)),
                };
                bound.iter().for_each(|it| self.add_descriptor(state, it));
            }
        }
        for range in measured.iter().flat_map(|it| &it.ranges).filter(|it| it.mode.writes) {
            self.add_bytes(state, range.buffer, range.bytes.clone());
        }
        self.gaps = state.blind_spots();
        if measured.is_none() && shaders.iter().any(|it| stores_through_addresses(it.reach())) {
            let cause = if has_experiments {
                "is not measured under experiments"
            } else {
                "could not be measured"
            };
            self.gaps.push(format!("What it writes through addresses {cause}."));
        }
        Ok(())
    }

    /// Of the contents as the last run has left them. `None` if there are none.
    fn hash(&self, frame: &Inspector) -> Result<Option<u64>> {
        let objects = frame.model()?.objects();
        frame.with_session(|session| {
            let (mut hash, mut is_empty) = (Xxh3::new(), true);
            for (&buffer, ranges) in &self.bytes {
                for range in ranges.within(0..u64::MAX) {
                    for start in range.clone().step_by(PIECE_BYTES as usize) {
                        if session.state().is_usable(buffer) {
                            hash.update(&session.read_buffer(buffer, start, PIECE_BYTES.min(range.end - start))?);
                            is_empty = false;
                        }
                    }
                }
            }
            for &(image, aspect, mip, layer) in &self.slices {
                let described = objects.image(image).filter(|_| session.state().is_usable(image));
                for sample in (0..described.map_or(0, |it| it.samples)).map(Some) {
                    let data = session.read_image(
                        image,
                        Subresource {
                            aspect,
                            mip,
                            layer,
                            sample,
                        },
                    )?;
                    match self.pixel {
                        Some([x, y]) => hash.update(bytemuck::cast_slice(&data.texels()?.texel(x, y)?.to_bits())),
                        None => hash.update(&data.bytes),
                    }
                    is_empty = false;
                }
            }
            Ok((!is_empty).then(|| hash.digest()))
        })
    }

    /// The last run was the one that logged. `None` if the event writes nothing, or something that is not known.
    pub fn matches_untouched(&self, frame: &Inspector, notes: &mut Vec<String>) -> Result<Option<bool>> {
        let logged = self.hash(frame)?;
        frame.run_to(&self.event, |_| Ok(()))?;
        if logged != self.hash(frame)? {
            let causes =
                "the driver may have compiled it otherwise, or the result may depend on the order of invocations";
            notes.push(format!(
                "The event wrote other values with the logging shader than without: {causes}."
            ));
            return Ok(Some(false));
        }
        let gaps = self.gaps.join(" ");
        let unknown = || format!("It is not known whether logging has changed what the event writes. {gaps}");
        notes.extend((!gaps.is_empty()).then(unknown));
        Ok((logged.is_some() && gaps.is_empty()).then_some(true))
    }
}
