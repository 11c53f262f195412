//! What events read and write through their own arguments.

use vkreel_codec::Arena;
use vkreel_commands::{Access, Bytes, Class, Description, Part, Subpass, describe};
use vkreel_format::Body;
use vkreel_schema::EntryPoint;

use crate::error::Result;
use crate::event::Event;
use crate::model::FrameModel;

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
    pub fn accesses<'a>(&self, event: &Event, arena: &'a Arena) -> Result<Vec<EventAccess<'a>>> {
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
        self.events.iter().filter(|event| event.class() == Class::Unknown)
    }
}
