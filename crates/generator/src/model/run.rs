//! Runs a scene, command by command.

use std::rc::Rc;

use super::events::Event;
use super::rules::{Result, check_image, require};
use super::state::State;
use super::transfers::Recorder;
use super::{passes, transfers};
use crate::scene::{Command, Scene};

/// All that is known of a scene.
#[derive(Clone)]
pub struct Model {
    /// After the last command.
    pub state: State,
    /// Those of the last frame.
    pub events: Vec<Rc<Event>>,
}

impl Model {
    pub fn of(scene: &Scene) -> Result<Self> {
        require(!scene.frames.is_empty(), "no frame")?;
        scene.images.values().try_for_each(check_image)?;
        let mut model = Self {
            state: State::new(scene),
            events: Vec::new(),
        };
        for frame in &scene.frames {
            model.events.clear();
            frame.iter().try_for_each(|command| model.run(scene, command))?;
        }
        Ok(model)
    }

    /// Changes nothing if it fails.
    pub fn run(&mut self, scene: &Scene, command: &Command) -> Result {
        let mut recorder = Recorder::new(scene, self.state.clone());
        match command {
            Command::Pass(pass) => passes::run(&mut recorder, pass)?,
            other => transfers::run(&mut recorder, other)?,
        }
        self.state = recorder.state;
        self.events.extend(recorder.events.into_iter().map(Rc::new));
        Ok(())
    }
}
