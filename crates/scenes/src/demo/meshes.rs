//! The shapes of the demo, each made of parametric patches.

use std::f32::consts::{PI, TAU};

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, vec2, vec3};

use crate::kit::vulkan::*;
use crate::kit::{Buffer, Commands, Gpu};

pub const COLONNADE_RADIUS: f32 = 4.0;
const COLUMN_HEIGHT: f32 = 4.2;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
}

impl Vertex {
    pub const ATTRIBUTES: [(Format, u32); 3] = [
        (Format::R32G32B32_SFLOAT, 0),
        (Format::R32G32B32_SFLOAT, 12),
        (Format::R32G32_SFLOAT, 24),
    ];
}

#[derive(Clone, Copy)]
pub enum Shape {
    Floor,
    Plinth,
    Column,
    Ring,
    Knot,
    Globe,
}

#[derive(Default)]
struct Geometry {
    vertices: Vec<Vertex>,
    indices: Vec<u16>,
}

impl Geometry {
    /// Adds the surface that `point` traces over the unit square, with its texture repeated `repeats` times.
    fn patch(&mut self, [columns, rows]: [u16; 2], repeats: Vec2, point: impl Fn(f32, f32) -> Vec3) {
        const NUDGE: f32 = 1e-3;
        let first = self.vertices.len() as u16;
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            let u = f32::from(column) / f32::from(columns);
            let v = f32::from(row) / f32::from(rows);
            let across = point(u + NUDGE, v) - point(u - NUDGE, v);
            let along = point(u, v + NUDGE) - point(u, v - NUDGE);
            let normal = across.cross(along).normalize_or(Vec3::Y);
            self.vertices.push(Vertex {
                position: point(u, v),
                normal,
                uv: vec2(u, v) * repeats,
            });
            if row < rows && column < columns {
                let near = first + row * (columns + 1) + column;
                let far = first + (row + 1) * (columns + 1) + column;
                self.indices.extend([near, near + 1, far, far, near + 1, far + 1]);
            }
        }
    }

    /// Adds what an outline of radii and heights sweeps about the vertical, with a sharp edge at each of its points.
    fn lathe(&mut self, sides: u16, outline: &[[f32; 2]]) {
        for segment in outline.windows(2) {
            let from = Vec2::from(segment[0]);
            let to = Vec2::from(segment[1]);
            let repeats = vec2((from.x.max(to.x) * 2.0).ceil(), from.distance(to) / 3.0);
            self.patch([sides, 1], repeats, |u, v| revolve(from.lerp(to, v), u));
        }
    }
}

fn revolve(point: Vec2, turns: f32) -> Vec3 {
    vec3((turns * TAU).sin() * point.x, point.y, (turns * TAU).cos() * point.x)
}

/// A tube around a trefoil knot.
fn knot(around: f32, along: f32) -> Vec3 {
    let centre = |turns: f32| {
        let angle = turns * TAU;
        (Vec2::from_angle(2.0 * angle) * (0.8 + 0.36 * (3.0 * angle).cos())).extend(0.42 * (3.0 * angle).sin())
    };
    let tangent = (centre(along + 0.005) - centre(along - 0.005)).normalize();
    let side = tangent.cross(Vec3::Z).normalize();
    let (sine, cosine) = (around * TAU).sin_cos();
    centre(along) + 0.2 * (side * cosine + tangent.cross(side) * sine)
}

impl Shape {
    pub const ALL: [Self; 6] = [
        Self::Floor,
        Self::Plinth,
        Self::Column,
        Self::Ring,
        Self::Knot,
        Self::Globe,
    ];

    fn name(self) -> &'static str {
        ["floor", "plinth", "column", "ring", "knot", "globe"][self as usize]
    }

    fn geometry(self) -> Geometry {
        let mut geometry = Geometry::default();
        let top = COLUMN_HEIGHT;
        match self {
            Self::Floor => geometry.patch([4, 4], Vec2::splat(24.0), |u, v| {
                let corner = Vec2::from_angle(PI / 4.0).rotate(vec2(u, v) - 0.5) * 72.0;
                vec3(corner.x, 0.0, -corner.y)
            }),
            Self::Plinth => {
                let steps = [
                    [2.1, 0.0],
                    [2.1, 0.2],
                    [1.7, 0.2],
                    [1.7, 0.4],
                    [1.1, 0.4],
                    [1.1, 0.55],
                    [1.3, 0.7],
                ];
                geometry.lathe(48, &[&steps[..], &[[1.3, 0.78], [0.01, 0.78]]].concat());
            }
            Self::Column => {
                geometry.lathe(
                    20,
                    &[[0.46, 0.0], [0.46, 0.16], [0.38, 0.18], [0.38, 0.27], [0.26, 0.36]],
                );
                geometry.patch([56, 1], vec2(1.0, 1.5), |u, v| {
                    let radius = 0.28 - 0.05 * v + 0.011 * (u * TAU * 14.0).cos();
                    revolve(vec2(radius, 0.3 + v * (top - 0.5)), u)
                });
                geometry.lathe(
                    20,
                    &[[0.21, top - 0.36], [0.28, top - 0.3], [0.4, top - 0.12], [0.4, top]],
                );
            }
            Self::Ring => {
                let section = [
                    [-0.4, 0.0],
                    [0.4, 0.0],
                    [0.4, 0.32],
                    [0.55, 0.42],
                    [0.55, 0.55],
                    [-0.4, 0.55],
                    [-0.4, 0.0],
                ];
                geometry.lathe(
                    72,
                    &section.map(|[radius, height]| [COLONNADE_RADIUS + radius, top + height]),
                );
            }
            Self::Knot => geometry.patch([14, 140], vec2(1.0, 6.0), knot),
            Self::Globe => geometry.patch([16, 8], Vec2::ONE, |u, v| {
                revolve(Vec2::from_angle((v - 0.5) * PI) * 0.13, u)
            }),
        }
        geometry
    }
}

pub struct Mesh {
    vertices: Buffer,
    indices: Buffer,
    index_count: u32,
}

impl Mesh {
    pub fn new(gpu: &Gpu, shape: Shape) -> Result<Self> {
        let (name, Geometry { vertices, indices }) = (shape.name(), shape.geometry());
        Ok(Self {
            vertices: gpu.device_buffer(&format!("{name}.vertices"), BufferUsage::VERTEX_BUFFER, &vertices)?,
            indices: gpu.device_buffer(&format!("{name}.indices"), BufferUsage::INDEX_BUFFER, &indices)?,
            index_count: indices.len() as u32,
        })
    }

    pub fn draw(&self, commands: Commands<'_>) {
        commands.bind_vertices(0, &self.vertices);
        commands.bind_indices(&self.indices, vk::IndexType::UINT16);
        commands.draw_indexed(self.index_count, 1);
    }
}
