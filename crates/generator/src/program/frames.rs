//! Runs a scene's frames.

use vkreel_scenes::kit::vulkan::{Layout, Result};
use vulkanalia::prelude::v1_3::DeviceV1_0;

use super::resources::Resources;
use super::{device, passes, read_back, transfers};
use crate::model::State;
use crate::scene::*;

/// Gives the first difference between the device's results and what the model says of the scene.
pub fn run(scene: &Scene, expected: &State) -> Result<Option<String>> {
    let gpu = device::open(scene.features())?;
    let resources = Resources::new(&gpu, scene)?;
    fill(&resources)?;
    for frame in &scene.frames {
        let mut submits = Vec::from_iter(frame.split_inclusive(|command| matches!(command, Command::HostWrite(_))));
        if matches!(frame.last(), None | Some(Command::HostWrite(_))) {
            submits.push(&[]);
        }
        for submit in submits {
            run_submit(&resources, submit)?;
        }
    }
    read_back::first_difference(&resources, expected)
}

/// Frame 0.
fn fill(resources: &Resources<'_>) -> Result<()> {
    resources.gpu.frame(|commands| {
        for (index, buffer) in resources.buffers.iter().enumerate() {
            let words = Vec::from_iter((0..BUFFER_WORDS).map(|at| first_word(index, at)));
            command!(commands => cmd_update_buffer(buffer.handle, 0, bytemuck::cast_slice(&words)));
        }
        for (&key, image) in &resources.scene.images {
            resources.transition(commands, key, Layout::UNDEFINED, Layout::GENERAL);
            for layer in 0..image.layers() {
                let clear = ClearImage {
                    image: key,
                    first_layer: layer,
                    value: image.fill_of(layer),
                    ..ClearImage::default()
                };
                transfers::clear(resources, commands, &clear);
            }
        }
    })
}

/// The commands end with a host write, or else with the frame.
fn run_submit(resources: &Resources<'_>, submit: &[Command]) -> Result<()> {
    let host_write = submit.last().and_then(|command| match command {
        Command::HostWrite(write) => Some(write),
        _ => None,
    });
    let mut result = Ok(());
    resources.gpu.run(|commands| {
        result = submit.iter().try_for_each(|command| {
            match command {
                Command::Pass(pass) => passes::record(resources, commands, pass),
                other => transfers::record(resources, commands, other),
            }
            .inspect(|()| commands.barrier())
        });
        if host_write.is_none() {
            commands.end_frame();
        }
    })?;
    result?;
    host_write.map_or(Ok(()), |write| {
        resources.gpu.write(
            &resources.buffers[write.buffer],
            write.first_word * 4,
            &write.counted_words(),
        )
    })
}
