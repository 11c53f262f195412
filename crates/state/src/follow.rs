//! Follows records.

use std::sync::Arc;

use vkreel_codec::{Arena, CodecError};
use vkreel_commands::{Class, class, newest_form};
use vkreel_format::{ApiCall, Body, Header, ImageState, Record};
use vulkanalia::vk;

use crate::calls::{self, Keep, SuccessfulCall};
use crate::layouts::SubresourceState;
use crate::queries::{QueryStatus, query_range};
use crate::scan::RecordingScanner;
use crate::synchronization::Setter;
use crate::tracker::Tracker;

const MAX_LIMITATIONS: usize = 100;

thread_local! {
    /// Decoded calls never outlive the record being applied. Keeping this here leaves a tracker plain data.
    static ARENA: std::cell::RefCell<Arena> = std::cell::RefCell::default();
}

impl Tracker {
    /// Follows one record. A keyframe's beginning forgets everything. After an error the tracker is still usable.
    pub fn apply(&mut self, record: &Record) -> Result<(), CodecError> {
        self.follow(&record.body(), &|| record.detach())
    }

    /// As [`Tracker::apply`], for a record that has not been put together.
    pub fn apply_body(&mut self, header: &Header, body: &Body) -> Result<(), CodecError> {
        self.follow(body, &|| Record::new(header, body))
    }

    fn follow(&mut self, body: &Body, keep: Keep) -> Result<(), CodecError> {
        self.record_count += 1;
        if std::mem::replace(&mut self.has_frame_ended, matches!(body, Body::FrameEnd(_))) {
            self.last_draw = None;
        }
        match *body {
            Body::ApiCall(call) if !call.is_unfinished => ARENA.with_borrow_mut(|arena| {
                arena.reset();
                self.follow_call(&call, keep, arena)
            })?,
            Body::Recording(recording) => {
                self.reset_command_buffer(recording.command_buffer);
                let recorded =
                    ARENA.with_borrow_mut(|arena| RecordingScanner::run(self, keep(), self.record_count, arena))?;
                if let Some(command_buffer) = self.command_buffer_mut(recording.command_buffer) {
                    command_buffer.recording = Some(Arc::new(recorded));
                    self.recorded.insert(recording.command_buffer);
                }
            }
            Body::MemoryWrite(write) => {
                if let Some(memory) = self.memory_mut(write.memory) {
                    memory.is_used_by_host = true;
                    for (offset, bytes) in write.iter() {
                        memory.touch(offset, bytes.len() as u64);
                    }
                }
            }
            Body::Limitation(_) => {
                let is_new = self.limitations.iter().all(|kept| kept.body() != *body);
                self.limitations
                    .extend((is_new && self.limitations.len() < MAX_LIMITATIONS).then(keep));
            }
            Body::KeyframeBegin(begin) => {
                *self = Self::default();
                self.keyframe = Some(begin.frame);
            }
            Body::KeyframeEnd(_) => self.keyframe_end = self.record_count,
            Body::ImageContents(contents) if contents.aspect == vk::ImageAspectFlags::DEPTH => self
                .restored_depth
                .restore(contents.image, contents.mip, contents.layer),
            Body::ImageState(image) => {
                let state = SubresourceState {
                    layout: image.layout,
                    queue_family: image.queue_family,
                };
                self.transition(image.image, &range_of(&image), state);
            }
            Body::QueryState(state) => {
                use QueryStatus::{Reset, Restored};
                let status = if state.is_available { Restored } else { Reset };
                if let Some(pool) = self.query_pool_mut(state.pool) {
                    pool.set(query_range(state.first, state.count), status);
                }
            }
            Body::QueryValues(values) => {
                if let Some(pool) = self.query_pool_mut(values.pool)
                    && let Some(values_per_query) = pool.values_per_query
                {
                    pool.saved.add(values.first, values_per_query, values.results);
                }
            }
            Body::EventSignal(signal) => {
                self.set_event(signal.event, true, Some(Arc::new(Setter::from_record(&signal))))
            }
            Body::StructureBuild(build) => {
                if let Some(structure) = self.structure_mut(build.structure) {
                    structure.build = Some(keep());
                }
            }
            Body::MemoryContents(contents) => self.restore_vacated(&contents),
            _ => {}
        }
        Ok(())
    }

    fn follow_call(&mut self, call: &ApiCall, keep: Keep, arena: &Arena) -> Result<(), CodecError> {
        match class(call.command()) {
            // A call that fails for one pipeline may still have made others.
            class if class.returns_objects() => self.create(call, keep, arena),
            Class::Destroy => self.destroy_named(call),
            class => {
                // A present that finds its window out of date still gives the image back.
                let has_happened = call.result().as_raw() >= 0 || class == Class::Present;
                if let Some(handle) = calls::handler(call.command()).filter(|_| has_happened) {
                    let done = SuccessfulCall {
                        call: newest_form(call.decode(arena)?, arena),
                        arena,
                        returned: call.returned,
                        keep,
                    };
                    handle(self, done);
                }
                Ok(())
            }
        }
    }
}

/// The subresources that a keyframe's record speaks of.
pub fn range_of(state: &ImageState) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange {
        aspect_mask: state.aspect,
        base_mip_level: state.first_mip,
        level_count: state.mips,
        base_array_layer: state.first_layer,
        layer_count: state.layers,
    }
}
