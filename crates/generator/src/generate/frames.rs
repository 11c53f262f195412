//! Fills a scene's frames with what the model accepts.

use super::driver_faults::Device;
use super::family::Family;
use super::{passes, transfers};
use crate::model::{Model, State};
use crate::random::Random;
use crate::scene::{Command, Scene};

/// How often a kind of command is tried, until its images fit.
const ATTEMPTS: usize = 30;

/// The scene uses only what the device has, so it differs between devices.
pub fn scene(seed: u64, device: &Device) -> Scene {
    let abilities = &device.abilities;
    let (random, family) = (Random::new(seed, 2), Family::of(seed, abilities));
    let mut scene = Scene {
        images: family.images,
        frames: Vec::new(),
    };
    let mut model = Model {
        state: State::new(&scene),
        events: Vec::new(),
    };
    for frames_left in (0..random.pick(&[1, 1, 2, 2, 3])).rev() {
        let mut frame = Vec::new();
        // Questions are about the last frame, so that is the long one.
        let passes = if frames_left == 0 {
            random.pick(&[1, 1, 2])
        } else {
            random.pick(&[0, 0, 1])
        };
        for passes_left in (0..=passes).rev() {
            for _ in 0..random.below(3) {
                let kind = random.below(transfers::KINDS);
                let mut attempts = (0..ATTEMPTS).filter_map(|_| transfers::command(&random, abilities, &scene, kind));
                frame.extend(attempts.find(|command| model.run(&scene, command).is_ok()));
            }
            if passes_left > 0 {
                let shape = &family.passes[random.index(family.passes.len())];
                let (mut pass, refills) = passes::pass(&random, abilities, &scene, shape);
                device.avoid_faults(&scene, &frame, &mut pass);
                for command in [Command::Pass(pass)].into_iter().chain(refills) {
                    frame.extend(accepted_part(&mut model, &scene, command));
                }
            }
        }
        scene.frames.push(frame);
    }
    let used = Vec::from_iter(scene.commands().flat_map(Command::images));
    scene.images.retain(|key, _| used.contains(key));
    scene
}

/// Runs the command, without the steps that the model refuses.
fn accepted_part(model: &mut Model, scene: &Scene, mut command: Command) -> Option<Command> {
    while let Err(refusal) = model.run(scene, &command) {
        let (Command::Pass(pass), Some((subpass, step))) = (&mut command, refusal.step) else {
            return None;
        };
        pass.subpasses[subpass].steps.remove(step);
    }
    Some(command)
}
