//! The buffers and images in one allocation.

use rustc_hash::FxHashMap;
use vulkanalia::vk;

use super::ranges::{Ranges, Span};
use super::stores::Stores;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Resource {
    Buffer(vk::Buffer),
    Image(vk::Image),
    /// Whatever sparse resources are bound here.
    Sparse,
}

pub struct Resident {
    pub span: Span,
    /// A tiled image, whose bytes mean nothing to the host.
    pub is_opaque: bool,
    /// The part that shaders can write through descriptors, or draws as an attachment.
    pub exposed: Span,
    pub has_address: bool,
    /// The work that can write an image with no command naming it.
    pub writers: Stores,
}

#[derive(Default)]
pub struct Residents {
    by_resource: FxHashMap<Resource, Resident>,
    opaque_count: usize,
    /// Each is worked out when it is next needed.
    tiled: Option<Ranges>,
    opaque: Option<Ranges>,
    exposed: Option<Ranges>,
}

impl Residents {
    pub fn insert(&mut self, resource: Resource, resident: Resident) {
        self.opaque_count += usize::from(resident.is_opaque);
        self.outdate(&resident);
        if let Some(tiled) = self.tiled.as_mut().filter(|_| resident.is_opaque) {
            tiled.insert(resident.span.clone());
        }
        self.by_resource.insert(resource, resident);
    }

    pub fn remove(&mut self, resource: Resource) -> Option<Resident> {
        let resident = self.by_resource.remove(&resource)?;
        self.outdate(&resident);
        self.opaque_count -= usize::from(resident.is_opaque);
        self.tiled.take_if(|_| resident.is_opaque);
        Some(resident)
    }

    fn outdate(&mut self, changed: &Resident) {
        if changed.is_opaque || self.tiled.as_ref().is_some_and(|tiled| tiled.overlaps(&changed.span)) {
            self.opaque = None;
        }
        if !changed.exposed.is_empty() || changed.has_address {
            self.exposed = None;
        }
    }

    pub fn get(&self, resource: Resource) -> Option<&Resident> {
        self.by_resource.get(&resource)
    }

    /// The bytes of the allocation for a part of a resource, which may reach past its end.
    pub fn part(&self, resource: Resource, offset: u64, size: u64) -> Option<Span> {
        let whole = &self.get(resource)?.span;
        let start = whole.start.saturating_add(offset).min(whole.end);
        Some(start..start.saturating_add(size).min(whole.end))
    }

    pub fn expose(&mut self, resource: Resource, span: Span) {
        let Some(Resident { exposed, .. }) = self.by_resource.get_mut(&resource) else {
            return;
        };
        let hull = if exposed.is_empty() {
            span
        } else {
            exposed.start.min(span.start)..exposed.end.max(span.end)
        };
        if std::mem::replace(exposed, hull.clone()) != hull {
            self.exposed = None;
        }
    }

    pub fn give_address(&mut self, resource: Resource) {
        if self
            .by_resource
            .get_mut(&resource)
            .is_some_and(|one| !std::mem::replace(&mut one.has_address, true))
        {
            self.exposed = None;
        }
    }

    /// For when shaders that store through addresses first appear.
    pub fn outdate_exposed(&mut self) {
        self.exposed = None;
    }

    fn spans(&self, is_opaque: bool) -> Ranges {
        let is_wanted = |one: &&Resident| one.is_opaque == is_opaque;
        match self.opaque_count {
            0 => Ranges::default(),
            _ => self
                .by_resource
                .values()
                .filter(is_wanted)
                .map(|one| one.span.clone())
                .collect(),
        }
    }

    /// The bytes of tiled images.
    pub fn tiled(&mut self) -> &Ranges {
        let tiled = self.tiled.take().unwrap_or_else(|| self.spans(true));
        self.tiled.insert(tiled)
    }

    /// The bytes that only tiled images use.
    pub fn opaque(&mut self) -> &Ranges {
        let opaque = self.opaque.take().unwrap_or_else(|| {
            let others = self.spans(false);
            self.tiled().minus(&others)
        });
        self.opaque.insert(opaque)
    }

    /// It holds tiled images, and something else too.
    pub fn is_mixed(&self) -> bool {
        (1..self.by_resource.len()).contains(&self.opaque_count)
    }

    /// A tiled image shares bytes with a resource that the host can use.
    pub fn has_aliases(&mut self) -> bool {
        self.opaque();
        self.opaque != self.tiled
    }

    pub fn iter(&self) -> impl Iterator<Item = (Resource, &Resident)> {
        self.by_resource
            .iter()
            .map(|(resource, resident)| (*resource, resident))
    }

    /// The bytes that shaders and attachments can write with no command naming them.
    pub fn exposed(&mut self, through_addresses: bool) -> &Ranges {
        let reach = |one: &Resident| {
            if one.has_address && through_addresses {
                one.span.clone()
            } else {
                one.exposed.clone()
            }
        };
        self.exposed.get_or_insert_with(|| {
            self.by_resource
                .values()
                .map(reach)
                .filter(|span| !span.is_empty())
                .collect()
        })
    }
}
