//! Where everything stands at a moment, and what it is made of.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Quat, Vec3, Vec4, vec3};

use super::meshes::{COLONNADE_RADIUS, Shape};
use super::textures::Surface;

pub const SECONDS_PER_FRAME: f32 = 1.0 / 30.0;
const COLUMNS: u32 = 8;
const LANTERN_COLORS: [Vec3; 3] = [vec3(0.15, 0.5, 1.0), vec3(1.0, 0.16, 0.45), vec3(1.0, 0.55, 0.14)];

/// The push constants of `lit.frag`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Material {
    tint: Vec3,
    roughness: f32,
    metalness: f32,
    emission: f32,
    polish: f32,
}

const STONE: Material = Material {
    tint: Vec3::ONE,
    roughness: 0.55,
    metalness: 0.0,
    emission: 0.0,
    polish: 0.0,
};
const GOLD: Material = Material {
    tint: vec3(1.6, 0.8, 0.24),
    roughness: 0.36,
    metalness: 0.7,
    emission: 0.02,
    ..STONE
};
const POLISHED: Material = Material {
    roughness: 0.42,
    polish: 1.0,
    ..STONE
};

pub struct MeshInstance {
    pub shape: Shape,
    pub surface: Surface,
    pub model: Mat4,
    pub material: Material,
}

/// Instances that are drawn under one label.
pub struct Group {
    pub name: &'static str,
    pub casts_shadows: bool,
    pub instances: Vec<MeshInstance>,
}

/// An element of the lighting block of `lit.frag`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Lantern {
    position: Vec4,
    color: Vec4,
}

pub struct World {
    pub time: f32,
    pub eye: Vec3,
    pub groups: [Group; 3],
    pub floor: MeshInstance,
    pub lanterns: [Lantern; 3],
}

pub fn sun_direction() -> Vec3 {
    vec3(-0.47, 0.13, -0.87).normalize()
}

fn on_circle(angle: f32, radius: f32, height: f32) -> Vec3 {
    vec3(angle.sin() * radius, height, angle.cos() * radius)
}

pub fn at(time: f32) -> World {
    let marble = |shape, model, material| MeshInstance {
        shape,
        surface: Surface::Marble,
        model,
        material,
    };
    let mut temple = vec![
        marble(Shape::Plinth, Mat4::IDENTITY, STONE),
        marble(Shape::Ring, Mat4::IDENTITY, STONE),
    ];
    temple.extend((0..COLUMNS).map(|index| {
        let place = on_circle((index as f32 + 0.5) * TAU / COLUMNS as f32, COLONNADE_RADIUS, 0.0);
        marble(Shape::Column, Mat4::from_translation(place), STONE)
    }));

    let spin = Quat::from_rotation_y(0.3 + 0.5 * time) * Quat::from_rotation_z(0.3 * time);
    let hover = vec3(0.0, 2.25 + 0.08 * (1.3 * time).sin(), 0.0);
    let sculpture = marble(Shape::Knot, Mat4::from_rotation_translation(spin, hover), GOLD);

    let lanterns = [0, 1, 2].map(|index| {
        let angle = 0.7 * time + index as f32 * TAU / 3.0 + 0.15;
        let position = on_circle(angle, 5.2, 1.3 + 0.4 * (1.1 * time + 2.0 * index as f32).sin());
        Lantern {
            position: position.extend(1.0),
            color: (LANTERN_COLORS[index] * 6.0).extend(1.0),
        }
    });
    let globes = lanterns.iter().zip(LANTERN_COLORS).map(|(lantern, tint)| {
        let model = Mat4::from_translation(lantern.position.truncate());
        marble(
            Shape::Globe,
            model,
            Material {
                tint,
                emission: 16.0,
                ..STONE
            },
        )
    });

    World {
        time,
        eye: on_circle(0.22 * (0.35 * time).sin(), 13.0, 1.7),
        groups: [
            Group {
                name: "Temple",
                casts_shadows: true,
                instances: temple,
            },
            Group {
                name: "Sculpture",
                casts_shadows: true,
                instances: vec![sculpture],
            },
            Group {
                name: "Lanterns",
                casts_shadows: false,
                instances: globes.collect(),
            },
        ],
        floor: MeshInstance {
            shape: Shape::Floor,
            surface: Surface::Tiles,
            model: Mat4::IDENTITY,
            material: POLISHED,
        },
        lanterns,
    }
}
