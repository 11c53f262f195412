//! Follows the writes that commands name to the bytes of allocations.

use rustc_hash::FxHashMap;
use vkreel_codec::records::Unverifiable;
use vulkanalia::vk;

use super::allocation::{Allocation, GpuWrites};
use super::memory::MappedMemory;
use super::ranges::Span;
use super::resources::BoundResources;
use crate::effects::{Effects, Resource, ResourceBytes, Write, WriteKind};

/// What a write to a tiled image does to the other resources in its bytes.
fn aliases(resources: &BoundResources, image: Resource) -> impl Iterator<Item = (ResourceBytes, WriteKind)> {
    let tiled = resources.get(image).filter(|image| image.is_opaque).into_iter();
    tiled.flat_map(|image| {
        let others = resources.iter().filter(|(_, other)| !other.is_opaque);
        others.filter_map(|(resource, other)| {
            let start = other.span.start.max(image.span.start);
            let end = other.span.end.min(image.span.end);
            let bytes = || ResourceBytes::new(resource, start - other.span.start, end - start);
            (start < end).then(|| (bytes(), WriteKind::DriverData))
        })
    })
}

impl MappedMemory {
    /// What work writes, in order. A write to a tiled image is also one to the resources that share its bytes.
    pub(super) fn targets(&mut self, effects: &Effects) -> Vec<(ResourceBytes, WriteKind)> {
        let has_aliases = |memory: &&vk::DeviceMemory| {
            let allocation = self.allocations.get_mut(memory);
            allocation.is_some_and(|it| it.resources.has_aliases())
        };
        let aliased: Vec<_> = self.tiled_among_others.iter().filter(has_aliases).copied().collect();
        let mut targets = Vec::new();
        for Allocation { resources, .. } in aliased.iter().filter_map(|memory| self.allocations.get(memory)) {
            let drawn = resources.iter().filter(|(_, it)| it.writers.happen_in(effects));
            targets.extend(drawn.flat_map(|(image, _)| aliases(resources, image)));
        }
        for (part, kind) in effects.writes.iter().filter_map(|write| self.target(write)) {
            if !aliased.is_empty()
                && let Some(memory) = self
                    .bound_to
                    .get(&part.resource)
                    .filter(|memory| aliased.contains(memory))
                && let Some(allocation) = self.allocations.get(memory)
            {
                targets.extend(aliases(&allocation.resources, part.resource));
            }
            targets.push((part, kind));
        }
        targets
    }

    /// The bytes of each allocation that these writes reach.
    pub(super) fn resolve(&self, targets: &[(ResourceBytes, WriteKind)]) -> FxHashMap<vk::DeviceMemory, GpuWrites> {
        let mut by_memory: FxHashMap<_, GpuWrites> = FxHashMap::default();
        for &(ref part, kind) in targets {
            let Some((memory, span)) = self.place(part) else {
                continue;
            };
            let written = by_memory.entry(memory).or_default();
            if kind == WriteKind::DriverData {
                written.opaque.insert(span.clone());
            }
            match kind.writes_every_byte() {
                true => written.alone.insert(span),
                false => written.shared.insert(span),
            }
        }
        by_memory
    }

    /// Notes which bytes are unrepeatable after these writes.
    pub(super) fn follow_unrepeatable(&mut self, targets: &[(ResourceBytes, WriteKind)]) {
        for &(ref part, kind) in targets {
            let results = match kind {
                WriteKind::Partial => continue,
                WriteKind::Whole | WriteKind::DriverData => Vec::new(),
                WriteKind::Unrepeatable { cause, .. } => vec![(cause, 0..part.size())],
                WriteKind::Copy(buffer, offset) => {
                    self.results_in(&ResourceBytes::new(Resource::Buffer(buffer), offset, part.size()))
                }
            };
            let (unrepeatable, span) = match self.place(part) {
                Some((memory, span)) => (self.allocations.get_mut(&memory).map(|it| &mut it.unrepeatable), span),
                None if results.is_empty() => (self.unrepeatable.get_mut(&part.resource), part.span.clone()),
                None => (
                    Some(self.unrepeatable.entry(part.resource).or_default()),
                    part.span.clone(),
                ),
            };
            let Some(unrepeatable) = unrepeatable else { continue };
            unrepeatable.remove(&span);
            let at = |offset: u64| span.start.saturating_add(offset).min(span.end);
            for (cause, result) in results {
                unrepeatable.add_result(cause, at(result.start)..at(result.end));
            }
            if kind == WriteKind::DriverData {
                unrepeatable.add_opaque(span);
            }
        }
    }

    /// The unrepeatable results in a part, counted from its start.
    fn results_in(&self, part: &ResourceBytes) -> Vec<(Unverifiable, Span)> {
        let (unrepeatable, span) = match self.place(part) {
            Some((memory, span)) => (self.allocations.get(&memory).map(|it| &it.unrepeatable), span),
            None => (self.unrepeatable.get(&part.resource), part.span.clone()),
        };
        let results = unrepeatable.iter().flat_map(|it| it.results_within(&span));
        Vec::from_iter(results.map(|(cause, it)| (cause, it.start - span.start..it.end - span.start)))
    }

    fn target(&self, write: &Write) -> Option<(ResourceBytes, WriteKind)> {
        match *write {
            Write::Resource(ref bytes, kind) => Some((bytes.clone(), kind)),
            Write::Address { address, size, kind } => {
                let (buffer, offset) = self.addresses.find(address)?;
                let buffer = Resource::Buffer(buffer.handle());
                Some((ResourceBytes::new(buffer, offset, size), kind))
            }
        }
    }

    /// `None` unless the host could read the part.
    fn place(&self, part: &ResourceBytes) -> Option<(vk::DeviceMemory, Span)> {
        let memory = *self.bound_to.get(&part.resource)?;
        let resources = &self.allocations.get(&memory)?.resources;
        resources.get(part.resource).filter(|bound| !bound.is_opaque)?;
        Some((memory, resources.part(part.resource, part.span.start, part.size())?))
    }
}
