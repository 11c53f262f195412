//! Builds a keyframe's acceleration structures from the inputs that it has of them.
//!
//! On the capture's GPU their bytes are then written over the result, so that rays meet primitives in the same order as
//! in the program, whose structure may have been updated many times. On another GPU the result stands.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use vkreel_codec::ids::StructureId;
use vkreel_commands::{GeometryInputs, INSTANCE_SIZE, StructureInputs};
use vkreel_format::{BufferContents, KeptStructure};
use vkreel_state::Tracker;
use vulkanalia::vk::{self, BufferUsageFlags as Usage, GeometryTypeKHR as GeometryType};

use super::structures::{ALIGNMENT, Inputs, geometry_like};
use crate::device::Device;
use crate::error::required;
use crate::{ReplayError, Result};

/// The vertices after the last that a triangle has are not kept. Up to this many bytes stand for them.
const MAX_UNUSED_VERTEX_BYTES: usize = 64 << 20;

impl Device {
    /// Bottom-level structures come first.
    pub(super) fn rebuild(&mut self, kept: &KeptStructure, state: &Tracker) -> Result<()> {
        let structure = kept.structure;
        let damaged = || ReplayError::Invalid(format!("the inputs of acceleration structure {structure} are damaged"));
        let inputs = Arc::new(StructureInputs::decode(kept.inputs).ok_or_else(damaged)?);
        if let Some(keeper) = self.structures.keeper() {
            keeper.set_inputs(self.handles.get(structure)?, Ok(inputs.clone()));
        }
        if !inputs.is_extended && self.build_from(structure, &inputs, state)? {
            self.structures.rebuilt.insert(structure);
            let info = required(state.structure(structure))?.info;
            let bytes = self.structures.rebuilt_bytes.entry(info.buffer).or_default();
            bytes.insert(info.offset..info.offset.saturating_add(info.size));
        }
        Ok(())
    }

    /// The offsets of those of a buffer's contents that mean something to this GPU.
    pub(super) fn parts_to_restore(&self, contents: &BufferContents, state: &Tracker) -> Result<Vec<Range<u64>>> {
        let whole = contents.offset..contents.offset + contents.data.len() as u64;
        let usage = required(state.buffer(contents.buffer))?.usage;
        if !self.has_own_structures() || !usage.contains(Usage::ACCELERATION_STRUCTURE_STORAGE_KHR) {
            return Ok(vec![whole]);
        }
        // A file of format 1 does not even say which structures have been built.
        if self.structures.rebuilt.is_empty() && state.objects().any(|it| state.structure(it.id).is_some()) {
            return Err(self.lacks_builder());
        }
        let rebuilt = self.structures.rebuilt_bytes.get(&contents.buffer);
        Ok(rebuilt.map_or(vec![whole.clone()], |bytes| bytes.outside(whole)))
    }

    /// What an instance has to hold on this device, to name a structure that the program knew by `recorded`.
    fn instance_reference(&self, structure: StructureId, recorded: u64) -> Result<u64> {
        match self.has_own_structures() {
            true => self.structure_address(structure),
            false => self.memories.check_addresses().map(|()| recorded),
        }
    }

    /// An instance becomes inactive if its structure has been destroyed or could not be built.
    fn real_instances(&self, geometry: &GeometryInputs, by_address: &FxHashMap<u64, StructureId>) -> Result<Vec<u8>> {
        let mut bytes = geometry.elements().to_vec();
        for (own, instance) in bytes.chunks_mut(INSTANCE_SIZE).zip(geometry.instances()) {
            let named = by_address.get(&instance.reference);
            let built = named.filter(|id| self.structures.rebuilt.contains(*id));
            let reference = built.map_or(Ok(0), |id| self.instance_reference(*id, instance.reference))?;
            own[INSTANCE_SIZE - size_of::<u64>()..].copy_from_slice(&reference.to_le_bytes());
        }
        Ok(bytes)
    }

    /// Gives whether the structure now is what the program's was.
    fn build_from(&mut self, structure: StructureId, inputs: &StructureInputs, state: &Tracker) -> Result<bool> {
        let mut bytes = Vec::new();
        let mut append = |more: &[u8]| {
            bytes.resize(bytes.len().next_multiple_of(ALIGNMENT as usize), 0);
            bytes.extend_from_slice(more);
            (bytes.len() - more.len()) as u64
        };
        let mut is_whole = true;
        let mut offsets = Vec::new();
        for geometry in &inputs.geometries {
            let elements = if geometry.kind() == GeometryType::INSTANCES {
                let by_address = state.structures_by_address(required(state.object(structure))?.device);
                let is_lacking = |id: &StructureId| state.may_be_built(*id) && !self.structures.rebuilt.contains(id);
                is_whole = !(geometry.instances()).any(|it| by_address.get(&it.reference).is_some_and(is_lacking));
                append(&self.real_instances(geometry, &by_address)?)
            } else {
                append(geometry.elements())
            };
            offsets.push([
                elements,
                append(geometry.index_bytes()),
                append(geometry.transform_bytes()),
            ]);
        }
        let declared = |it: &GeometryInputs| (it.shape().max_vertex as usize + 1) * it.element_size();
        let unused = inputs.geometries.iter().map(declared).max().unwrap_or(0);
        let size = (bytes.len() + unused.min(MAX_UNUSED_VERTEX_BYTES)) as u64 + ALIGNMENT;
        let (buffer, start) = self.addressed_buffer(size, Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR)?;
        let first = start.next_multiple_of(ALIGNMENT);
        if !bytes.is_empty() {
            // SAFETY: The buffer has room for the bytes, and outlives the transfer, which ends here.
            unsafe { self.transfers()?.write_buffer(buffer.handle(), first - start, &bytes)? };
            self.finish_transfers()?;
        }
        let described = inputs.geometries.iter().zip(offsets).map(|(geometry, offsets)| {
            let [elements, indices, transform] = offsets.map(|offset| first + offset);
            let places = Inputs {
                elements,
                instances: elements,
                indices,
                transform,
            };
            let shape = geometry.shape();
            (
                geometry_like(shape, places, geometry.element_size() as u64),
                shape.primitives,
            )
        });
        let (geometries, counts): (Vec<_>, Vec<_>) = described.unzip();
        let info = vk::AccelerationStructureBuildGeometryInfoKHR {
            type_: inputs.level,
            flags: inputs.flags,
            geometry_count: geometries.len() as u32,
            geometries: geometries.as_ptr(),
            ..Default::default()
        };
        // SAFETY: The build is like one of the program's, and its inputs are whole and outlive it.
        Ok(unsafe { self.build_into(structure, info, &counts, state) }? && is_whole)
    }
}
