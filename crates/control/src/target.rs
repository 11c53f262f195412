//! What is known about one captured process. Its recorder, its control server and its hot key share it.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use vkreel_files::{Destination, WriteError};
use vkreel_platform::lock;
use vkreel_platform::waiting::Notification;

use crate::packets::{VULKAN, api_name};
use crate::schedule::{Schedule, Windows};
use crate::{CaptureOptions, Key, Module, NewCapture};

type Watcher = Box<dyn Fn(Option<u64>) + Send>;
type Observer = Box<dyn Fn(&Preferences, &Status) + Send>;
type Finisher = Box<dyn Fn(&Target, &Path) + Send + Sync>;

/// A captured process. Clones share one state.
#[derive(Clone)]
pub struct Target(Arc<SharedState>);

struct SharedState {
    state: Mutex<State>,
    /// Raised when there may be news for the client.
    news: Notification,
    finisher: OnceLock<Finisher>,
}

/// What the program, or a process that attaches to it, can read and change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preferences {
    pub options: CaptureOptions,
    /// Absolute and with no extension: a capture is `<template>_frame<N>.reel`.
    pub path_template: PathBuf,
    pub capture_keys: Vec<Key>,
    pub window_keys: Vec<Key>,
    /// RenderDoc's overlay bits, which choose what the HUD shows.
    pub overlay: u32,
}

/// What a target is, and how far it has come.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    pub pid: u32,
    /// The file name of the executable.
    pub name: String,
    /// The port of target control, or 0 if the process does not take triggers.
    pub ident: u16,
    /// The name of the connected client.
    pub client: Option<String>,
    /// The frame that the program is in, once it has used Vulkan.
    pub frame: Option<u64>,
    pub captures: u32,
    /// How many captures could not be made, and why the last could not.
    pub failures: u32,
    pub last_failure: Option<String>,
}

#[derive(Default)]
pub(crate) struct State {
    pub status: Status,
    pub preferences: Preferences,
    pub schedule: Schedule,
    pub windows: Windows,
    pub captures: Vec<NewCapture>,
    pub children: Vec<(u32, u16)>,
    pub has_presented: bool,
    /// Of the capture that is being made, if one is.
    pub progress: Option<f32>,
    pub wants_client_shown: bool,
    pub has_ended: bool,
    title: Option<String>,
    modules: Vec<Module>,
    watcher: Option<Watcher>,
    observer: Option<Observer>,
}

impl Preferences {
    /// With F12 as the capture key.
    pub fn new(options: CaptureOptions, path_template: PathBuf) -> Self {
        Self {
            options,
            path_template,
            capture_keys: vec![Key::F12],
            ..Self::default()
        }
    }
}

impl Target {
    /// `name` is the file name of the executable. The target has no port and no frame yet.
    pub fn new(pid: u32, name: &str, preferences: Preferences) -> io::Result<Self> {
        let state = State {
            status: Status {
                pid,
                name: name.to_owned(),
                ..Status::default()
            },
            preferences,
            ..State::default()
        };
        Ok(Self(Arc::new(SharedState {
            state: Mutex::new(state),
            news: Notification::new()?,
            finisher: OnceLock::new(),
        })))
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0.state)
    }

    pub(crate) fn news(&self) -> &Notification {
        &self.0.news
    }

    /// Changes something that the client is told of.
    pub(crate) fn publish<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state();
        let result = change(&mut state);
        state
            .observer
            .iter()
            .for_each(|observer| observer(&state.preferences, &state.status));
        self.0.news.raise();
        result
    }

    fn reschedule<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state();
        let result = change(&mut state);
        state.watcher.iter().for_each(|watcher| watcher(state.schedule.next()));
        result
    }

    /// A copy, which does not follow later changes.
    pub fn status(&self) -> Status {
        self.state().status.clone()
    }

    /// A copy: [`Self::change_preferences`] changes them.
    pub fn preferences(&self) -> Preferences {
        self.state().preferences.clone()
    }

    /// The capture options among the preferences.
    pub fn options(&self) -> CaptureOptions {
        self.state().preferences.options
    }

    /// Tells the observer afterwards. `change` must not call this target.
    pub fn change_preferences<T>(&self, change: impl FnOnce(&mut Preferences) -> T) -> T {
        self.publish(|state| change(&mut state.preferences))
    }

    /// As [`Self::watch`], for the preferences and the number of captures.
    pub fn observe(&self, observer: impl Fn(&Preferences, &Status) + Send + 'static) {
        self.publish(|state| state.observer = Some(Box::new(observer)));
    }

    /// Gives each finished file to `finisher` before it is announced. Only the first call counts.
    pub fn finish_with(&self, finisher: impl Fn(&Target, &Path) + Send + Sync + 'static) {
        self.0.finisher.get_or_init(|| Box::new(finisher));
    }

    /// Adds to the program's loaded modules, with which call stacks are symbolised.
    pub fn add_modules(&self, modules: Vec<Module>) {
        self.state().modules.extend(modules);
    }

    /// All that [`Self::add_modules`] has been given.
    pub fn modules(&self) -> Vec<Module> {
        self.state().modules.clone()
    }

    /// Wants the next `count` frames.
    pub fn trigger(&self, count: u32) {
        self.reschedule(|state| state.schedule.trigger(count));
    }

    /// Wants `count` frames from `first` on. Those that have passed are not captured.
    pub fn queue(&self, first: u64, count: u32) {
        self.reschedule(|state| state.schedule.queue(first, count));
    }

    /// `watcher` is told the earliest wanted frame, or 0 for whichever is next: now, and from any thread when that may
    /// have changed. It must not call this target.
    pub fn watch(&self, watcher: impl Fn(Option<u64>) + Send + 'static) {
        self.reschedule(|state| state.watcher = Some(Box::new(watcher)));
    }

    /// Whether the frame that is about to begin is to be captured.
    pub fn take_frame(&self, frame: u64) -> bool {
        self.reschedule(|state| state.schedule.take(frame, state.windows.is_active_next()))
    }

    /// Claims a path that no file has, and that no other process is about to write.
    pub fn claim_capture(&self, frame: u64) -> Result<Destination, WriteError> {
        let template = self.state().preferences.path_template.clone();
        Destination::claim_new(|copy| {
            let suffix = if copy == 1 { String::new() } else { format!("_{copy}") };
            OsString::from_iter([template.as_os_str(), format!("_frame{frame}{suffix}.reel").as_ref()]).into()
        })
    }

    /// Says how far the current capture has come, from 0 to 1.
    pub fn progress(&self, fraction: f32) {
        self.publish(|state| state.progress = Some(fraction));
    }

    /// For the capture that finishes next.
    pub fn set_title(&self, title: Option<String>) {
        self.state().title = title;
    }

    /// That of the capture that finishes next, if one is set.
    pub fn title(&self) -> Option<String> {
        self.state().title.clone()
    }

    /// Announces a file that is whole. The thumbnail is a JPEG picture, or empty.
    pub fn finish_capture(&self, path: &Path, frame: u64, thumbnail: Vec<u8>) {
        self.0.finisher.get().inspect(|finisher| finisher(self, path));
        let size = path.metadata().map_or(0, |metadata| metadata.len());
        let timestamp = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let path = path.to_owned();
        let api = api_name(VULKAN).to_owned();
        self.publish(|state| {
            let id = state.status.captures;
            let title = state.title.take().unwrap_or_default();
            state.captures.push(NewCapture {
                id,
                timestamp,
                path,
                thumbnail,
                api,
                frame,
                size,
                title,
                is_local: true,
            });
            state.status.captures += 1;
            state.progress = None;
        });
    }

    /// Says why a capture that was asked for will not come.
    pub fn fail_capture(&self, reason: String) {
        self.publish(|state| {
            state.status.failures += 1;
            (state.status.last_failure, state.title, state.progress) = (Some(reason), None, None);
        });
    }

    /// A finished capture. Ids count from 0, in the order of finishing.
    pub fn capture(&self, id: u32) -> Option<NewCapture> {
        self.state().captures.get(id as usize).cloned()
    }

    /// The program has begun to use Vulkan, under this name.
    pub fn start(&self, name: &str) {
        self.publish(|state| (state.status.name, state.status.frame) = (name.to_owned(), Some(0)));
    }

    /// Notes the frame that the program is in, for [`Status::frame`].
    pub fn begin_frame(&self, frame: u64) {
        self.state().status.frame = Some(frame);
    }

    /// Tells the client of a child process, and of the port on which that listens.
    pub fn add_child(&self, pid: u32, ident: u16) {
        self.publish(|state| state.children.push((pid, ident)));
    }

    /// `handle` is the display's own, where the platform can look at the window.
    pub fn add_window(&self, surface: u64, handle: Option<u64>) {
        self.publish(|state| state.windows.add(surface, handle));
    }

    /// Forgets a surface's window, and that it was chosen.
    pub fn remove_window(&self, surface: u64) {
        self.publish(|state| state.windows.remove(surface));
    }

    /// The display's own handles, of the windows that have one.
    pub fn window_handles(&self) -> Vec<u64> {
        self.state().windows.all.iter().filter_map(|it| it.handle).collect()
    }

    /// Notes a present to a surface. Their order tells which window the next frame is likely to end on.
    pub fn present(&self, surface: u64) {
        let mut state = self.state();
        state.windows.present(surface);
        if !state.has_presented {
            drop(state);
            self.publish(|state| state.has_presented = true);
        }
    }

    /// Makes the next window the active one, whose frames a trigger waits for.
    pub fn cycle_window(&self) {
        self.state().windows.cycle();
    }

    /// Makes the window with this handle of the display's the active one. An unknown handle changes nothing.
    pub fn choose_window(&self, handle: u64) {
        self.state().windows.choose(handle);
    }

    /// Asks the client to raise its window. Says whether there is one.
    pub fn show_client(&self) -> bool {
        self.publish(|state| {
            state.wants_client_shown = state.status.client.is_some();
            state.wants_client_shown
        })
    }

    /// Whether its control server has stopped, so that threads which serve it should end too.
    pub fn has_ended(&self) -> bool {
        self.state().has_ended
    }

    pub(crate) fn end(&self) {
        self.publish(|state| (state.has_ended, state.watcher, state.observer) = (true, None, None));
    }
}

/// The template for captures that are to be named after `path`: absolute, and without a capture's extension.
pub fn path_template(path: &Path) -> io::Result<PathBuf> {
    let is_capture = |extension: &OsStr| {
        ["reel", "rdc"]
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    };
    std::path::absolute(if path.extension().is_some_and(is_capture) {
        path.with_extension("")
    } else {
        path.to_owned()
    })
}
