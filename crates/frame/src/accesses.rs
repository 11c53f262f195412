//! What events read and write through their own arguments.

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::Arena;
use vkreel_codec::ids::ImageId;
use vkreel_commands::{Access, AccessKind, Bytes, Class, Description, Part, Subpass, Texels, describe};
use vkreel_format::Body;
use vkreel_schema::EntryPoint;
use vulkanalia::vk;

use crate::error::Result;
use crate::event::Event;
use crate::model::FrameModel;

/// An image of which a frame names more parts than this is taken to have contents everywhere.
const MAX_DEFINED_PARTS: usize = 1024;
const EVERY_SUBRESOURCE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: vk::REMAINING_MIP_LEVELS,
    base_array_layer: 0,
    layer_count: vk::REMAINING_ARRAY_LAYERS,
};

/// An access that counts with an event.
pub struct EventAccess<'a> {
    /// The event's own command, or a copy by the host just before or after it.
    pub call: EntryPoint,
    pub access: Access<'a>,
}

impl FrameModel {
    /// What an event's command does. An address that lies in a buffer at that time is given as bytes of it.
    pub fn describe<'a>(&self, event: &Event, arena: &'a Arena) -> Result<Description<'a>> {
        let inside = match event.class() {
            Class::BeginPass => None,
            Class::NextSubpass => self.events[..event.position as usize].last(),
            _ => Some(event),
        };
        let subpass = inside.and_then(|event| self.subpass_at(event));
        self.describe_in(event, subpass.map(|subpass| &subpass.attachments), arena)
    }

    pub(crate) fn describe_in<'a>(
        &self,
        event: &Event,
        subpass: Option<&Subpass>,
        arena: &'a Arena,
    ) -> Result<Description<'a>> {
        let mut description = describe(self.decode(event, arena)?, subpass, &self.objects, arena);
        for access in &mut description.accesses {
            if let Part::Address(address, mut rows) = access.part
                && let Some(place) = self.buffer_place(event, address)
                && let Some(buffer) = self.objects.buffer(place.resource_id)
            {
                rows.row_size = rows.row_size.min(buffer.size - place.byte_offset);
                access.part = Part::Bytes(Bytes {
                    buffer: place.resource_id,
                    offset: place.byte_offset,
                    rows,
                });
            }
        }
        Ok(description)
    }

    /// The accesses of the host's copies that count with an event, and then its own. Those of shaders are not here.
    /// Nor is the discard by a subresource's first change of layout, as it has nothing to lose yet.
    pub fn accesses<'a>(&self, event: &Event, arena: &'a Arena) -> Result<Vec<EventAccess<'a>>> {
        let is_void = |index: usize| {
            self.void_discards
                .get_or_init(|| self.find_void_discards())
                .contains(&(event.position, index))
        };
        let all = self.all_accesses(event, arena)?.into_iter().enumerate();
        Ok(all
            .filter(|(index, it)| it.access.kind != AccessKind::LayoutDiscard || !is_void(*index))
            .map(|(_, it)| it)
            .collect())
    }

    /// Each as its event's position and its index there.
    fn find_void_discards(&self) -> FxHashSet<(u32, usize)> {
        let mut void = FxHashSet::default();
        // By image, the parts that have had a layout.
        let mut defined = FxHashMap::<ImageId, Vec<Texels>>::default();
        let mut arena = Arena::new();
        for event in self.events.iter().filter(|event| event.class().bind_point().is_none()) {
            arena.reset();
            let mut all = Vec::from_iter(
                self.all_accesses(event, &arena)
                    .into_iter()
                    .flatten()
                    .map(|it| it.access)
                    .enumerate(),
            );
            // A barrier discards before it gives a layout.
            all.sort_by_key(|(_, access)| access.kind != AccessKind::LayoutDiscard);
            for (index, access) in all {
                let Part::Texels(texels) = access.part else { continue };
                let parts = defined
                    .entry(texels.image)
                    .or_insert_with(|| self.objects.defined_at_start(texels.image));
                if access.kind == AccessKind::LayoutDiscard
                    && !parts.iter().any(|part| part.shares_subresource(&texels))
                {
                    void.insert((event.position, index));
                }
                if parts.len() == MAX_DEFINED_PARTS {
                    *parts = vec![Texels::of_range(texels.image, None, &EVERY_SUBRESOURCE)];
                } else if !parts.contains(&texels) {
                    parts.push(texels);
                }
            }
        }
        void
    }

    fn all_accesses<'a>(&self, event: &Event, arena: &'a Arena) -> Result<Vec<EventAccess<'a>>> {
        let mut all = Vec::new();
        let first = self
            .host_transfers
            .partition_point(|transfer| transfer.position < event.position);
        for transfer in self.host_transfers[first..]
            .iter()
            .take_while(|it| it.position == event.position)
        {
            let Body::ApiCall(call) = transfer.record.body() else {
                continue;
            };
            let accesses = describe(call.decode(arena)?, None, &self.objects, arena).accesses;
            all.extend(accesses.into_iter().map(|access| EventAccess {
                call: call.entry,
                access,
            }));
        }
        // Most events only set state, and need not be decoded.
        if !event.class().is_state() || event.class() == Class::SetState {
            let accesses = self.describe(event, arena)?.accesses;
            all.extend(accesses.into_iter().map(|access| EventAccess {
                call: event.entry,
                access,
            }));
        }
        Ok(all)
    }

    /// The events whose commands may reach any resource, as vkreel cannot tell which.
    pub fn unknown_events(&self) -> impl Iterator<Item = &Event> {
        let is_unknown = |event: &&Event| event.class() == Class::Unknown || !self.blind_spots(event).is_empty();
        self.events.iter().filter(is_unknown)
    }
}
