//! What some drivers get wrong with no vkreel in sight.
//!
//! Each fault has a scene in `driver_faults/` that shows it. Those scenes are run first, and a device's seeds avoid
//! just the faults that it has shown.

use std::fmt;

use anyhow::Result;

use super::avoidance::{self, Surroundings};
use crate::model::Model;
use crate::program::{self, Abilities};
use crate::scene::*;

struct DriverFault {
    name: &'static str,
    /// A printed case with no questions.
    case: &'static str,
    /// Changes a pass so that it cannot meet the fault.
    avoid: fn(&Surroundings<'_>, &mut Pass),
}

impl DriverFault {
    fn scene(&self) -> Result<Scene> {
        let mut case: serde_json::Value = serde_json::from_str(self.case)?;
        Ok(serde_json::from_value(case["scene"].take())?)
    }
}

macro_rules! driver_faults {
    ($($name:ident,)*) => {
        &[$(DriverFault {
            name: stringify!($name),
            case: include_str!(concat!("../../driver_faults/", stringify!($name), ".json")),
            avoid: avoidance::$name,
        }),*]
    };
}

const DRIVER_FAULTS: &[DriverFault] = driver_faults! {
    clear_ignores_the_view_mask,
    clipping_loses_the_view,
    depth_bounds_write_uncovered_pixels,
    depth_of_samples_is_mirrored,
    depth_resolve_ignores_the_first_layer,
    depth_resolve_ignores_the_level,
    depth_resolve_takes_one_layer,
    distances_lose_the_view,
    draw_count_outlives_its_draw,
    empty_sub_draw_ends_a_multi_draw,
    input_attachment_has_one_layer,
    multi_draw_goes_by_instance,
    multi_draw_numbers_primitives_through,
    no_colors_end_independent_blending,
    one_sample_ignores_the_mask,
    resolve_ignores_the_first_layer,
    resolve_ignores_the_render_area,
    resolve_ignores_the_view_format,
    resolve_ignores_the_view_mask,
    samples_escape_the_scissor,
    stencil_changes_outside_depth_bounds,
    tests_come_before_clip_distances,
};

/// The device that the program will take.
pub struct Device {
    pub abilities: Abilities,
    faults: Vec<&'static DriverFault>,
}

impl Device {
    /// One that lacks nothing and has no fault.
    #[cfg(test)]
    pub fn ideal() -> Self {
        Self {
            abilities: Abilities::all(),
            faults: Vec::new(),
        }
    }

    pub fn examine() -> Result<Self> {
        let (abilities, mut faults) = (Abilities::of_device()?, Vec::new());
        for fault in DRIVER_FAULTS {
            let scene = fault.scene()?;
            if abilities.suffice_for(&scene) && program::run(&scene, &Model::of(&scene)?.state)?.is_some() {
                faults.push(fault);
            }
        }
        Ok(Self { abilities, faults })
    }

    pub(super) fn avoid_faults(&self, scene: &Scene, earlier: &[Command], pass: &mut Pass) {
        let surroundings = Surroundings {
            scene,
            earlier,
            is_multisampled: scene.samples_of(pass) > 1,
        };
        self.faults.iter().for_each(|fault| (fault.avoid)(&surroundings, pass));
        // NVIDIA's driver 580 has lost the device where a pass without draws discards its second colour attachment. A
        // fault of that kind gets no scene, since it must not be tried.
        if self.abilities.is_nvidia {
            let colors = pass.slots.iter_mut().filter(|(slot, _)| **slot != DEPTH_SLOT);
            colors.for_each(|(_, it)| it.is_discarded = false);
        }
    }
}

impl fmt::Display for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lacked = Vec::from_iter(Feature::ALL.iter().filter(|it| !self.abilities.features.contains(it)));
        let layer = if self.abilities.has_validation_layer {
            ""
        } else {
            "\nthe Khronos validation layer is not installed"
        };
        let faults = Vec::from_iter(self.faults.iter().map(|fault| fault.name));
        write!(
            formatter,
            "{}\nlacks {lacked:?}\nhas the faults {faults:?}{layer}",
            self.abilities.name
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fault_has_a_valid_scene_that_avoiding_it_changes() {
        for fault in DRIVER_FAULTS {
            let scene = fault.scene().unwrap();
            Model::of(&scene).unwrap();
            let (last, earlier) = scene.frames[0].split_last().unwrap();
            let pass = last.pass().unwrap();
            let surroundings = Surroundings {
                scene: &scene,
                earlier,
                is_multisampled: scene.samples_of(pass) > 1,
            };
            let mut avoiding = pass.clone();
            (fault.avoid)(&surroundings, &mut avoiding);
            assert_ne!(*pass, avoiding, "{}", fault.name);
        }
    }
}
