//! What an acceleration structure was built from, as plain data that needs no buffer.

use std::fmt;

use vkreel_codec::Cursor;
use vkreel_codec::records::BuiltGeometry;
use vkreel_schema::{format_info, index_size};
use vulkanalia::vk::{self, GeometryTypeKHR as GeometryType};

use crate::builds::INSTANCE_SIZE;

/// The bytes of a `VkAabbPositionsKHR`.
const BOX_SIZE: usize = 24;
const TRANSFORM_SIZE: usize = 48;

/// The inputs of one structure's last build or update. A copy has those of its source.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StructureInputs {
    pub level: vk::AccelerationStructureTypeKHR,
    pub flags: vk::BuildAccelerationStructureFlagsKHR,
    /// A geometry had a chain of further structs, such as a micromap, of which nothing is here.
    pub is_extended: bool,
    pub geometries: Vec<GeometryInputs>,
}

/// One geometry. Its bytes are always enough for its shape, and no index is past them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GeometryInputs {
    shape: BuiltGeometry,
    elements: Vec<u8>,
    indices: Vec<u8>,
    transform: Vec<u8>,
}

/// A `VkAccelerationStructureInstanceKHR`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    /// Three rows, from the object's space to the world's.
    pub transform: [[f32; 4]; 3],
    pub custom_index: u32,
    pub mask: u8,
    pub record_offset: u32,
    pub flags: vk::GeometryInstanceFlagsKHR,
    /// The address that the program had for the bottom-level structure; 0 in an inactive instance.
    pub reference: u64,
}

/// Why the inputs of a structure are not known. It displays as a clause about "it".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MissingInputs {
    NeverBuilt,
    NotInKeyframe,
    Deserialized,
    Indirect,
    BehindPointers,
    VendorGeometry,
    OutsideBuffers,
    TooLarge,
}

impl fmt::Display for MissingInputs {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::NeverBuilt => "it has not been built",
            Self::NotInKeyframe => "the keyframe holds only the driver's bytes of it, and not what it was built from",
            Self::Deserialized => "it was loaded from the driver's own bytes",
            Self::Indirect => "its build was indirect",
            Self::BehindPointers => "its instances were behind pointers that could not be followed",
            Self::VendorGeometry => "it has a vendor's own kind of geometry",
            Self::OutsideBuffers => "its build read outside any buffer, or had an index above its `maxVertex`",
            Self::TooLarge => "there was no room to keep what it was built from",
        })
    }
}

fn rows(bytes: &[u8]) -> [[f32; 4]; 3] {
    let words = bytes.as_chunks().0;
    [0, 4, 8].map(|row| [0, 1, 2, 3].map(|column| f32::from_le_bytes(words[row + column])))
}

impl From<&[u8; INSTANCE_SIZE]> for Instance {
    fn from(bytes: &[u8; INSTANCE_SIZE]) -> Self {
        let low_bits = |index: usize| u32::from_le_bytes(bytes.as_chunks().0[index]) & 0xff_ffff;
        Self {
            transform: rows(bytes),
            custom_index: low_bits(12),
            mask: bytes[51],
            record_offset: low_bits(13),
            flags: vk::GeometryInstanceFlagsKHR::from_bits_truncate(bytes[55].into()),
            reference: u64::from_le_bytes(bytes.as_chunks().0[7]),
        }
    }
}

/// The bytes of one vertex, box or instance.
fn element_size(shape: &BuiltGeometry) -> Option<usize> {
    match GeometryType::from_raw(shape.geometry_type) {
        GeometryType::TRIANGLES => Some(format_info(vk::Format::from_raw(shape.vertex_format))?.block_size as usize),
        GeometryType::AABBS => Some(BOX_SIZE),
        GeometryType::INSTANCES => Some(INSTANCE_SIZE),
        _ => None,
    }
}

impl GeometryInputs {
    /// Takes what the shape needs of each input, with `stride` bytes from one element to the next. `None` if that is
    /// more than they hold.
    pub fn gather(
        shape: BuiltGeometry,
        (data, stride): (&[u8], u64),
        indices: &[u8],
        transform: &[u8],
    ) -> Option<Self> {
        let mut own = Self {
            shape,
            elements: Vec::new(),
            indices: Vec::new(),
            transform: Vec::new(),
        };
        let primitives = shape.primitives as usize;
        if primitives == 0 {
            own.transform = vec![0; TRANSFORM_SIZE * usize::from(shape.has_transform)];
            return Some(own);
        }
        let size = element_size(&shape).filter(|size| *size > 0)?;
        own.indices = indices.get(..primitives * 3 * own.index_size())?.to_vec();
        own.transform = transform
            .get(..TRANSFORM_SIZE * usize::from(shape.has_transform))?
            .to_vec();
        let count = match own.kind() {
            GeometryType::TRIANGLES if own.index_size() > 0 => own.triangles().flatten().max()? as usize + 1,
            GeometryType::TRIANGLES => primitives * 3,
            _ => primitives,
        };
        // With a stride that is too small, a few bytes could stand for very many.
        let stride = usize::try_from(stride).ok().filter(|it| *it >= size || count == 1)?;
        let data = data.get(..stride.checked_mul(count - 1)?.checked_add(size)?)?;
        own.elements.reserve_exact(count * size);
        for element in data.chunks(stride.max(size)) {
            own.elements.extend_from_slice(&element[..size]);
        }
        Some(own)
    }

    /// What an update has to repeat of it.
    pub fn shape(&self) -> &BuiltGeometry {
        &self.shape
    }

    /// Triangles, boxes or instances.
    pub fn kind(&self) -> GeometryType {
        GeometryType::from_raw(self.shape.geometry_type)
    }

    /// Whether it is opaque, and whether any-hit shaders may see a primitive twice.
    pub fn flags(&self) -> vk::GeometryFlagsKHR {
        vk::GeometryFlagsKHR::from_bits_truncate(self.shape.flags)
    }

    /// Its boxes, its instances, or its vertices up to the highest that a triangle has; with no gaps.
    pub fn elements(&self) -> &[u8] {
        &self.elements
    }

    /// The bytes that each of the [elements](Self::elements) takes.
    pub fn element_size(&self) -> usize {
        element_size(&self.shape).unwrap_or(0)
    }

    /// Empty unless its triangles are indexed.
    pub fn index_bytes(&self) -> &[u8] {
        &self.indices
    }

    /// Its `VkTransformMatrixKHR`, or nothing.
    pub fn transform_bytes(&self) -> &[u8] {
        &self.transform
    }

    /// Three rows, which take its vertices into the structure's space.
    pub fn transform(&self) -> Option<[[f32; 4]; 3]> {
        self.shape.has_transform.then(|| rows(&self.transform))
    }

    fn index_size(&self) -> usize {
        match self.kind() {
            GeometryType::TRIANGLES => index_size(vk::IndexType::from_raw(self.shape.index_type)) as usize,
            _ => 0,
        }
    }

    /// The vertices of each triangle; none in another kind of geometry.
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        let size = self.index_size();
        let vertex = move |place: usize| {
            let bytes = self.indices[place * size..][..size].iter().rev();
            let index = bytes.fold(0, |index, byte| index << 8 | u32::from(*byte));
            if size == 0 { place as u32 } else { index }
        };
        let count = self.shape.primitives as usize * usize::from(self.kind() == GeometryType::TRIANGLES);
        (0..count).map(move |triangle| [0, 1, 2].map(|corner| vertex(triangle * 3 + corner)))
    }

    /// The lowest and the highest corner of each box; none in another kind of geometry.
    pub fn boxes(&self) -> impl Iterator<Item = [[f32; 3]; 2]> {
        let corners = |bytes: &[u8; BOX_SIZE]| {
            [0, 3].map(|first| [0, 1, 2].map(|axis| f32::from_le_bytes(bytes.as_chunks().0[first + axis])))
        };
        self.elements_of(GeometryType::AABBS).as_chunks().0.iter().map(corners)
    }

    /// None in another kind of geometry.
    pub fn instances(&self) -> impl Iterator<Item = Instance> {
        let all = self.elements_of(GeometryType::INSTANCES).as_chunks().0;
        all.iter().map(Instance::from)
    }

    fn elements_of(&self, kind: GeometryType) -> &[u8] {
        if self.kind() == kind { &self.elements } else { &[] }
    }
}

impl StructureInputs {
    /// In the order of their indices; none in a bottom-level structure.
    pub fn instances(&self) -> impl Iterator<Item = Instance> {
        self.geometries.iter().flat_map(GeometryInputs::instances)
    }

    /// The bytes that it holds.
    pub fn size(&self) -> u64 {
        let size = |it: &GeometryInputs| size_of_val(it) + it.elements.len() + it.indices.len() + it.transform.len();
        self.geometries.iter().map(size).sum::<usize>() as u64
    }

    /// The bytes that a keyframe stores.
    pub fn encode(&self) -> Vec<u8> {
        let mut out = Vec::with_capacity(self.size() as usize);
        out.extend(self.level.as_raw().to_le_bytes());
        out.extend(self.flags.bits().to_le_bytes());
        out.push(self.is_extended.into());
        for geometry in &self.geometries {
            geometry.shape.append_to(&mut out);
            for bytes in [&geometry.elements, &geometry.indices, &geometry.transform] {
                out.extend((bytes.len() as u32).to_le_bytes());
                out.extend_from_slice(bytes);
            }
        }
        out
    }

    /// `None` for bytes that are cut short or contradict themselves.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let bytes = &mut Cursor::new(bytes);
        let mut own = Self {
            level: vk::AccelerationStructureTypeKHR::from_raw(bytes.i32().ok()?),
            flags: vk::BuildAccelerationStructureFlagsKHR::from_bits_truncate(bytes.u32().ok()?),
            is_extended: bytes.u8().ok()? != 0,
            geometries: Vec::new(),
        };
        let is_top = own.level == vk::AccelerationStructureTypeKHR::TOP_LEVEL;
        while !bytes.is_empty() {
            let shape = BuiltGeometry::read_from(bytes).ok()?;
            let elements = (bytes.sized().ok()?, element_size(&shape)? as u64);
            let geometry = GeometryInputs::gather(shape, elements, bytes.sized().ok()?, bytes.sized().ok()?)?;
            let is_alike = own
                .geometries
                .first()
                .is_none_or(|first| !is_top && first.kind() == geometry.kind());
            (is_alike && is_top == (geometry.kind() == GeometryType::INSTANCES)).then_some(())?;
            own.geometries.push(geometry);
        }
        Some(own)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn indexed_triangles() -> StructureInputs {
        let shape = BuiltGeometry {
            primitives: 2,
            vertex_format: vk::Format::R16G16_SFLOAT.as_raw(),
            max_vertex: 99,
            index_type: vk::IndexType::UINT16.as_raw(),
            ..BuiltGeometry::default()
        };
        let vertices = Vec::from_iter(0..200);
        let indices = [0u16, 1, 2, 2, 1, 3, 77].map(u16::to_le_bytes);
        StructureInputs {
            level: vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL,
            flags: vk::BuildAccelerationStructureFlagsKHR::ALLOW_UPDATE,
            is_extended: false,
            geometries: vec![GeometryInputs::gather(shape, (&vertices, 10), indices.as_flattened(), &[]).unwrap()],
        }
    }

    #[test]
    fn only_the_vertices_in_use_are_kept_and_without_gaps() {
        let inputs = indexed_triangles();
        let geometry = &inputs.geometries[0];
        let kept = [0, 1, 2, 3, 10, 11, 12, 13, 20, 21, 22, 23, 30, 31, 32, 33];
        assert_eq!(geometry.elements(), kept);
        assert_eq!(Vec::from_iter(geometry.triangles()), [[0, 1, 2], [2, 1, 3]]);
        assert_eq!(StructureInputs::decode(&inputs.encode()), Some(inputs));
    }

    #[test]
    fn damaged_bytes_never_give_an_index_past_the_vertices() {
        let whole = indexed_triangles().encode();
        let mut seed = 17u32;
        for _ in 0..5000 {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let mut bytes = whole.clone();
            bytes[(seed >> 8) as usize % whole.len()] = (seed >> 24) as u8;
            bytes.truncate(whole.len() - usize::from(seed.is_multiple_of(7)));
            for geometry in StructureInputs::decode(&bytes).iter().flat_map(|it| &it.geometries) {
                let is_there = |index: u32| (index as usize + 1) * geometry.element_size() <= geometry.elements().len();
                assert!(geometry.triangles().flatten().all(is_there));
                assert_eq!(geometry.transform().is_some(), geometry.shape().has_transform);
            }
        }
    }
}
