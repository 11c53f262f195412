//! The buffers and images in one allocation.

use rustc_hash::FxHashMap;

use super::ranges::{Ranges, Span};
use super::stores::ShaderStores;
use crate::effects::Resource;

/// What has to be known of a resource when it is bound.
#[derive(Clone, Copy, Default)]
pub struct ResourceInfo {
    pub size: u64,
    /// A tiled image.
    pub is_opaque: bool,
    /// The work that can write an image with no command naming it.
    pub writers: ShaderStores,
    pub is_preinitialized: bool,
}

pub struct BoundResource {
    pub span: Span,
    /// A tiled image, whose bytes mean nothing to the host.
    pub is_opaque: bool,
    /// The part that shaders can write through descriptors, or draws as an attachment.
    pub exposed: Span,
    pub has_address: bool,
    /// The work that can write an image with no command naming it.
    pub writers: ShaderStores,
}

impl BoundResource {
    pub fn new(span: Span, info: ResourceInfo, is_exposed: bool) -> Self {
        Self {
            exposed: if is_exposed { span.clone() } else { 0..0 },
            span,
            is_opaque: info.is_opaque,
            has_address: false,
            writers: info.writers,
        }
    }
}

#[derive(Default)]
pub struct BoundResources {
    by_resource: FxHashMap<Resource, BoundResource>,
    opaque_count: usize,
    /// Some shader stores through addresses, so a resource that has one is exposed as a whole.
    are_addressed_exposed: bool,
    /// Each is worked out when it is next needed.
    tiled: Option<Ranges>,
    opaque: Option<Ranges>,
    exposed: Option<Ranges>,
}

impl BoundResources {
    pub fn insert(&mut self, resource: Resource, bound: BoundResource) {
        self.opaque_count += usize::from(bound.is_opaque);
        self.outdate(&bound);
        if let Some(tiled) = self.tiled.as_mut().filter(|_| bound.is_opaque) {
            tiled.insert(bound.span.clone());
        }
        self.by_resource.insert(resource, bound);
    }

    pub fn remove(&mut self, resource: Resource) -> Option<BoundResource> {
        let bound = self.by_resource.remove(&resource)?;
        self.outdate(&bound);
        self.opaque_count -= usize::from(bound.is_opaque);
        self.tiled.take_if(|_| bound.is_opaque);
        Some(bound)
    }

    fn outdate(&mut self, changed: &BoundResource) {
        if changed.is_opaque || self.tiled.as_ref().is_some_and(|tiled| tiled.overlaps(&changed.span)) {
            self.opaque = None;
        }
        if !changed.exposed.is_empty() || changed.has_address {
            self.exposed = None;
        }
    }

    pub fn get(&self, resource: Resource) -> Option<&BoundResource> {
        self.by_resource.get(&resource)
    }

    /// The bytes of the allocation for a part of a resource, which may reach past its end.
    pub fn part(&self, resource: Resource, offset: u64, size: u64) -> Option<Span> {
        let whole = &self.get(resource)?.span;
        let start = whole.start.saturating_add(offset).min(whole.end);
        Some(start..start.saturating_add(size).min(whole.end))
    }

    pub fn expose(&mut self, resource: Resource, span: Span) {
        let Some(BoundResource { exposed, .. }) = self.by_resource.get_mut(&resource) else {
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
        let bound = self.by_resource.get_mut(&resource);
        if bound.is_some_and(|it| !std::mem::replace(&mut it.has_address, true)) {
            self.exposed = None;
        }
    }

    /// For when shaders that store through addresses first appear.
    pub fn expose_addressed(&mut self) {
        self.are_addressed_exposed = true;
        self.exposed = None;
    }

    fn spans(&self, is_opaque: bool) -> Ranges {
        let wanted = self.by_resource.values().filter(|it| it.is_opaque == is_opaque);
        match self.opaque_count {
            0 => Ranges::default(),
            _ => wanted.map(|it| it.span.clone()).collect(),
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
    pub fn has_tiled_and_others(&self) -> bool {
        (1..self.by_resource.len()).contains(&self.opaque_count)
    }

    /// A tiled image shares bytes with a resource that the host can use.
    pub fn has_aliases(&mut self) -> bool {
        self.opaque();
        self.opaque != self.tiled
    }

    pub fn iter(&self) -> impl Iterator<Item = (Resource, &BoundResource)> {
        self.by_resource.iter().map(|(resource, it)| (*resource, it))
    }

    /// The bytes that shaders and attachments can write with no command naming them.
    pub fn exposed(&mut self) -> &Ranges {
        let reach = |it: &BoundResource| match it.has_address && self.are_addressed_exposed {
            true => it.span.clone(),
            false => it.exposed.clone(),
        };
        let spans = self.by_resource.values().map(reach).filter(|span| !span.is_empty());
        self.exposed.get_or_insert_with(|| spans.collect())
    }
}
