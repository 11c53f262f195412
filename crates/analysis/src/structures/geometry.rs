//! The triangles and boxes of a bottom-level structure, and where a line meets them.

use glam::{DAffine3, DVec3, Vec3};
use vkreel_commands::{GeometryInputs, StructureInputs};
use vkreel_pixels::AttributeDecoder;
use vulkanalia::vk;

/// The points `origin + t * direction`, for every `t`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    pub origin: DVec3,
    pub direction: DVec3,
}

/// A box along the axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

/// One geometry, in the space of its structure.
pub(crate) struct Shapes {
    pub is_opaque: bool,
    pub positions: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub boxes: Vec<[[f32; 3]; 2]>,
    /// Of the primitives that are active.
    pub bounds: Option<Bounds>,
    pub inactive_count: usize,
}

/// Where a line meets a primitive.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    pub geometry: u32,
    pub primitive: u32,
    /// Where it enters and where it leaves, which is the same for a triangle.
    pub t: [f64; 2],
    /// `None` for a box.
    pub face: Option<Face>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    /// Unless its instance flips that.
    pub is_front: bool,
    /// The weights of its second and third vertex.
    pub barycentrics: [f64; 2],
}

/// A triangle counts as crossed this far outside its edges, in barycentrics, since a GPU rounds in its own way.
pub(crate) const EDGE_TOLERANCE: f64 = 1e-5;

pub(crate) fn point(coordinates: [f32; 3]) -> DVec3 {
    Vec3::from(coordinates).into()
}

/// From the rows of a `VkTransformMatrixKHR`.
pub(crate) fn transform(rows: [[f32; 4]; 3]) -> DAffine3 {
    DAffine3::from_cols_array_2d(&[0, 1, 2, 3].map(|column| rows.map(|row| row[column].into())))
}

impl Face {
    /// How far inside the triangle the point is, in barycentrics.
    pub fn margin(&self) -> f64 {
        let [second, third] = self.barycentrics;
        second.min(third).min(1.0 - second - third)
    }
}

impl Line {
    pub fn at(&self, t: f64) -> DVec3 {
        self.origin + t * self.direction
    }

    pub fn distance_to(&self, point: DVec3) -> f64 {
        (point - self.origin).cross(self.direction).length() / self.direction.length()
    }

    /// With the same `t` for each point.
    pub fn transformed(&self, by: &DAffine3) -> Self {
        Self {
            origin: by.transform_point3(self.origin),
            direction: by.transform_vector3(self.direction),
        }
    }

    fn cross_triangle(&self, [first, second, third]: [DVec3; 3]) -> Option<(f64, Face)> {
        let (edges, offset) = ([second - first, third - first], self.origin - first);
        let normal = edges[0].cross(edges[1]);
        let (facing, across) = (-self.direction.dot(normal), offset.cross(self.direction));
        let face = Face {
            is_front: facing > 0.0,
            barycentrics: [edges[1].dot(across) / facing, -edges[0].dot(across) / facing],
        };
        let t = offset.dot(normal) / facing;
        (t.is_finite() && face.margin() >= -EDGE_TOLERANCE).then_some((t, face))
    }

    /// Where it enters the box and where it leaves it.
    pub fn cross_box(&self, bounds: &Bounds) -> Option<[f64; 2]> {
        let mut span = [f64::NEG_INFINITY, f64::INFINITY];
        for axis in 0..3 {
            let sides = [bounds.min[axis], bounds.max[axis]].map(|side| side - self.origin[axis]);
            if self.direction[axis] == 0.0 {
                (sides[0] <= 0.0 && sides[1] >= 0.0).then_some(())?;
            } else {
                let [one, other] = sides.map(|side| side / self.direction[axis]);
                span = [span[0].max(one.min(other)), span[1].min(one.max(other))];
            }
        }
        (span[0] <= span[1] && span[0].is_finite()).then_some(span)
    }
}

impl Bounds {
    /// `None` without a finite point.
    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Option<Self> {
        let each = points.into_iter().filter(|it| it.is_finite());
        each.map(|it| Self { min: it, max: it }).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// Bit 0 of a corner's index says whether it has the higher x, and so on.
    pub fn corners(&self) -> [DVec3; 8] {
        let is_high = |corner: usize| [1, 2, 4].map(|bit| corner & bit != 0);
        std::array::from_fn(|corner| DVec3::select(is_high(corner).into(), self.max, self.min))
    }

    pub fn transformed(&self, by: &DAffine3) -> Option<Self> {
        Self::of(self.corners().map(|corner| by.transform_point3(corner)))
    }

    pub fn centre(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    pub fn diagonal(&self) -> f64 {
        self.min.distance(self.max)
    }
}

impl Shapes {
    pub fn of_structure(inputs: &StructureInputs) -> Vec<Self> {
        inputs.geometries.iter().map(Self::new).collect()
    }

    fn new(inputs: &GeometryInputs) -> Self {
        let decoder = AttributeDecoder::new(vk::Format::from_raw(inputs.shape().vertex_format)).ok();
        let moved = inputs.transform().map(transform);
        let position = |bytes: &[u8]| {
            let stored = decoder.as_ref().and_then(|it| it.decode(bytes, 0));
            let [x, y, z, _] = stored.map_or([f32::NAN; 4], |it| it.to_f32());
            moved.map_or([x, y, z], |it| it.transform_point3(point([x, y, z])).as_vec3().into())
        };
        let has_triangles = inputs.kind() == vk::GeometryTypeKHR::TRIANGLES;
        let vertices = if has_triangles { inputs.elements() } else { &[] };
        let mut own = Self {
            is_opaque: inputs.flags().contains(vk::GeometryFlagsKHR::OPAQUE),
            positions: vertices.chunks(inputs.element_size().max(1)).map(position).collect(),
            triangles: inputs.triangles().collect(),
            boxes: inputs.boxes().collect(),
            bounds: None,
            inactive_count: 0,
        };
        let active = own.active_triangles().count() + own.active_boxes().count();
        own.inactive_count = own.triangles.len() + own.boxes.len() - active;
        let of_boxes = own.active_boxes().flat_map(|(_, it)| [it.min, it.max]);
        own.bounds = Bounds::of(own.active_triangles().flat_map(|(_, corners)| corners).chain(of_boxes));
        own
    }

    /// Each with its index. A primitive is inactive if its first coordinate is not a number.
    pub fn active_triangles(&self) -> impl Iterator<Item = (u32, [DVec3; 3])> {
        let corners = |triangle: &[u32; 3]| triangle.map(|vertex| point(self.positions[vertex as usize]));
        let all = (0..).zip(self.triangles.iter().map(corners));
        all.filter(|(_, corners)| !corners.iter().any(|corner| corner.x.is_nan()))
    }

    pub fn active_boxes(&self) -> impl Iterator<Item = (u32, Bounds)> {
        let all = (0..).zip(self.boxes.iter().map(|corners| corners.map(point)));
        let active = all.filter(|(_, [min, _])| !min.x.is_nan());
        active.map(|(index, [min, max])| (index, Bounds { min, max }))
    }

    /// `geometry` is its index in its structure.
    pub fn crossings(&self, geometry: u32, line: &Line) -> Vec<Crossing> {
        let widened = |it: Bounds| Bounds {
            min: it.min - 2.0 * EDGE_TOLERANCE * it.diagonal(),
            max: it.max + 2.0 * EDGE_TOLERANCE * it.diagonal(),
        };
        if self.bounds.is_none_or(|it| line.cross_box(&widened(it)).is_none()) {
            return Vec::new();
        }
        let crossing = |primitive, t, face| Crossing {
            geometry,
            primitive,
            t,
            face,
        };
        let of_triangles = self.active_triangles().filter_map(|(primitive, corners)| {
            let (t, face) = line.cross_triangle(corners)?;
            Some(crossing(primitive, [t; 2], Some(face)))
        });
        let of_boxes =
            (self.active_boxes()).filter_map(|(index, it)| Some(crossing(index, line.cross_box(&it)?, None)));
        of_triangles.chain(of_boxes).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_triangle_gives_its_distance_face_and_barycentrics() {
        let corners = [[0.0, 0.0, 6.0], [0.0, 4.0, 6.0], [4.0, 0.0, 6.0]].map(point);
        let line = |x| Line {
            origin: point([x, 2.0, 0.0]),
            direction: point([0.0, 0.0, 2.0]),
        };
        let (t, face) = line(1.0).cross_triangle(corners).unwrap();
        assert_eq!((t, face.is_front, face.barycentrics), (3.0, true, [0.5, 0.25]));
        assert!(line(2.1).cross_triangle(corners).is_none());
    }
}
