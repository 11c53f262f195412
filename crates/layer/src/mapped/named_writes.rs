//! Follows the writes that commands name to the bytes of allocations.

use rustc_hash::FxHashMap;
use vkreel_codec::records::Unverifiable;
use vulkanalia::vk;

use super::MappedMemory;
use super::allocation::Written;
use super::ranges::Span;
use super::residents::{Residents, Resource};
use crate::effects::{Effects, Source, Write};

/// Part of a resource. The size may reach past its end.
#[derive(Clone, Copy)]
pub(super) struct Part {
    resource: Resource,
    offset: u64,
    size: u64,
}

impl Part {
    fn span(self) -> Span {
        self.offset..self.offset.saturating_add(self.size)
    }
}

/// What a write to a tiled image does to the other resources in its bytes.
fn aliases(residents: &Residents, image: Resource) -> impl Iterator<Item = (Part, Source)> {
    let tiled = residents.get(image).filter(|image| image.is_opaque).into_iter();
    tiled.flat_map(|image| {
        residents
            .iter()
            .filter(|(_, other)| !other.is_opaque)
            .filter_map(|(resource, other)| {
                let start = other.span.start.max(image.span.start);
                let end = other.span.end.min(image.span.end);
                let part = || Part {
                    resource,
                    offset: start - other.span.start,
                    size: end - start,
                };
                (start < end).then(|| (part(), Source::Driver))
            })
    })
}

impl MappedMemory {
    /// What work writes, in order. A write to a tiled image is also one to the resources that share its bytes.
    pub(super) fn targets(&mut self, effects: &Effects) -> Vec<(Part, Source)> {
        let has_aliases = |memory: &&vk::DeviceMemory| {
            self.allocations
                .get_mut(memory)
                .is_some_and(|allocation| allocation.residents.has_aliases())
        };
        let aliased: Vec<_> = self.mixed.iter().filter(has_aliases).copied().collect();
        let mut targets = Vec::new();
        for residents in aliased
            .iter()
            .filter_map(|memory| Some(&self.allocations.get(memory)?.residents))
        {
            let drawn = residents
                .iter()
                .filter(|(_, resident)| resident.writers.happen_in(effects));
            targets.extend(drawn.flat_map(|(image, _)| aliases(residents, image)));
        }
        for (part, source) in effects.writes.iter().filter_map(|write| self.target(write)) {
            if !aliased.is_empty()
                && let Some(memory) = self.homes.get(&part.resource).filter(|memory| aliased.contains(memory))
                && let Some(allocation) = self.allocations.get(memory)
            {
                targets.extend(aliases(&allocation.residents, part.resource));
            }
            targets.push((part, source));
        }
        targets
    }

    /// The bytes of each allocation that these writes reach.
    pub(super) fn resolve(&self, targets: &[(Part, Source)]) -> FxHashMap<vk::DeviceMemory, Written> {
        let mut by_memory: FxHashMap<_, Written> = FxHashMap::default();
        for &(part, source) in targets {
            let Some((memory, span)) = self.place(part) else {
                continue;
            };
            let written = by_memory.entry(memory).or_default();
            if source == Source::Driver {
                written.opaque.insert(span.clone());
            }
            if source.writes_every_byte() {
                &mut written.alone
            } else {
                &mut written.shared
            }
            .insert(span);
        }
        by_memory
    }

    /// Notes which bytes are unrepeatable after these writes.
    pub(super) fn follow_unrepeatable(&mut self, targets: &[(Part, Source)]) {
        for &(part, source) in targets {
            let results = match source {
                Source::Partial => continue,
                Source::Whole | Source::Driver => Vec::new(),
                Source::Unrepeatable { cause, .. } => vec![(cause, 0..part.size)],
                Source::Buffer(buffer, offset) => self.results_in(Part {
                    resource: Resource::Buffer(buffer),
                    offset,
                    size: part.size,
                }),
            };
            let (unrepeatable, span) = match self.place(part) {
                Some((memory, span)) => (self.allocations.get_mut(&memory).map(|it| &mut it.unrepeatable), span),
                None if results.is_empty() => (self.unrepeatable.get_mut(&part.resource), part.span()),
                None => (Some(self.unrepeatable.entry(part.resource).or_default()), part.span()),
            };
            let Some(unrepeatable) = unrepeatable else { continue };
            unrepeatable.remove(&span);
            let at = |offset: u64| span.start.saturating_add(offset).min(span.end);
            results
                .into_iter()
                .for_each(|(cause, part)| unrepeatable.add_result(cause, at(part.start)..at(part.end)));
            if source == Source::Driver {
                unrepeatable.add_opaque(span);
            }
        }
    }

    /// The unrepeatable results in a part, counted from its start.
    fn results_in(&self, part: Part) -> Vec<(Unverifiable, Span)> {
        let (unrepeatable, span) = match self.place(part) {
            Some((memory, span)) => (self.allocations.get(&memory).map(|it| &it.unrepeatable), span),
            None => (self.unrepeatable.get(&part.resource), part.span()),
        };
        let results = unrepeatable
            .into_iter()
            .flat_map(|unrepeatable| unrepeatable.results_within(&span));
        results
            .map(|(cause, result)| (cause, result.start - span.start..result.end - span.start))
            .collect()
    }

    fn target(&self, write: &Write) -> Option<(Part, Source)> {
        let (resource, offset, size, source) = match *write {
            Write::Buffer {
                buffer,
                offset,
                size,
                source,
            } => (Resource::Buffer(buffer), offset, size, source),
            Write::Image(image) => (Resource::Image(image), 0, vk::WHOLE_SIZE, Source::Partial),
            Write::Address { address, size, source } => {
                let (buffer, offset) = self.addresses.find(address)?;
                (Resource::Buffer(vk::Handle::from_raw(buffer)), offset, size, source)
            }
        };
        Some((Part { resource, offset, size }, source))
    }

    /// `None` unless the host could read the part.
    fn place(&self, part: Part) -> Option<(vk::DeviceMemory, Span)> {
        let memory = *self.homes.get(&part.resource)?;
        let residents = &self.allocations.get(&memory)?.residents;
        residents.get(part.resource).filter(|resident| !resident.is_opaque)?;
        Some((memory, residents.part(part.resource, part.offset, part.size)?))
    }
}
