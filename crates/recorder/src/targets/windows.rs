//! Follows a program's windows and frames through its records, and keeps the windows out of full screen.

use std::collections::HashMap;
use std::error::Error;
use std::time::Duration;

use vkreel_codec::Arena;
use vkreel_control::Target;
use vkreel_format::{ApiCall, Body};
use vkreel_schema::{Command, args};
use vulkanalia::vk::{self, Handle};
use x11rb::protocol::xproto::{AtomEnum, ClientMessageEvent, ConnectionExt, EventMask};
use x11rb::rust_connection::RustConnection;

use super::display_of;

const FULLSCREEN_INTERVAL: Duration = Duration::from_millis(100);

pub(crate) struct Windows {
    target: Target,
    surfaces: HashMap<vk::SwapchainKHR, vk::SurfaceKHR>,
}

impl Windows {
    pub fn new(target: Target) -> Self {
        Self {
            target,
            surfaces: HashMap::new(),
        }
    }

    #[inline]
    pub fn observe(&mut self, body: &Body) {
        match body {
            Body::FrameEnd(end) => self.target.begin_frame(end.frame + 1),
            Body::ApiCall(call) => self.observe_call(call).unwrap_or_default(),
            _ => {}
        }
    }

    fn observe_call(&mut self, call: &ApiCall) -> Option<()> {
        let arena = Arena::new();
        macro_rules! args {
            ($command:ident) => {
                call.decode(&arena).ok()?.args::<args::$command>()
            };
        }
        macro_rules! add {
            ($command:ident, $x11_window:expr) => {{
                let args = args!($command);
                self.add(
                    *args.get(|args| &args.surface)?,
                    $x11_window(args.get(|args| &args.create_info)?.value()),
                );
            }};
        }
        match call.command() {
            Command::CreateXcbSurfaceKHR => {
                add!(CreateXcbSurfaceKHR, |info: &vk::XcbSurfaceCreateInfoKHR| Some(
                    info.window
                ))
            }
            Command::CreateXlibSurfaceKHR => {
                add!(CreateXlibSurfaceKHR, |info: &vk::XlibSurfaceCreateInfoKHR| Some(
                    info.window as u32
                ))
            }
            Command::CreateWaylandSurfaceKHR => add!(CreateWaylandSurfaceKHR, |_| None),
            Command::CreateHeadlessSurfaceEXT => add!(CreateHeadlessSurfaceEXT, |_| None),
            Command::CreateDisplayPlaneSurfaceKHR => add!(CreateDisplayPlaneSurfaceKHR, |_| None),
            Command::DestroySurfaceKHR => self.target.remove_window(args!(DestroySurfaceKHR).surface.as_raw()),
            Command::CreateSwapchainKHR => {
                let args = args!(CreateSwapchainKHR);
                self.surfaces.insert(
                    *args.get(|args| &args.swapchain)?,
                    args.get(|args| &args.create_info)?.surface,
                );
            }
            Command::DestroySwapchainKHR => {
                self.surfaces.remove(&args!(DestroySwapchainKHR).swapchain);
            }
            Command::QueuePresentKHR => {
                let swapchain = args!(QueuePresentKHR)
                    .get(|args| &args.present_info)?
                    .get(|info| &info.swapchains)?;
                self.target.present(self.surfaces.get(&*swapchain)?.as_raw());
            }
            _ => {}
        }
        Some(())
    }

    fn add(&self, surface: vk::SurfaceKHR, x11_window: Option<u32>) {
        self.target
            .add_window(surface.as_raw(), x11_window.unwrap_or(0).into(), x11_window.is_some());
        if let Some(window) = x11_window.filter(|_| !self.target.options().allow_fullscreen) {
            let target = self.target.clone();
            // An error means that the window or its display has closed.
            std::thread::spawn(move || keep_windowed(&target, window).is_ok());
        }
    }
}

/// On Linux the window manager, and not Vulkan, makes a window fill the screen. This asks it to undo that.
fn keep_windowed(target: &Target, window: u32) -> Result<(), Box<dyn Error>> {
    const REMOVE: u32 = 0;
    /// Says that the request stands for the user's own wish.
    const FROM_USER: u32 = 2;
    let (connection, _) = RustConnection::connect(Some(&display_of(target).ok_or("there is no display")?))?;
    let state = connection.intern_atom(false, b"_NET_WM_STATE")?.reply()?.atom;
    let fullscreen = connection
        .intern_atom(false, b"_NET_WM_STATE_FULLSCREEN")?
        .reply()?
        .atom;
    while !target.has_ended() && !target.options().allow_fullscreen && target.x11_windows().contains(&window) {
        // The state is that of the top-level window, of which the surface's may be a part.
        let mut current = window;
        while current != x11rb::NONE {
            let tree = connection.query_tree(current)?.reply()?;
            let states = connection
                .get_property(false, current, state, AtomEnum::ATOM, 0, 64)?
                .reply()?;
            if states
                .value32()
                .is_some_and(|mut states| states.any(|state| state == fullscreen))
            {
                let request = ClientMessageEvent::new(32, current, state, [REMOVE, fullscreen, 0, FROM_USER, 0]);
                let managers = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
                connection.send_event(false, tree.root, managers, request)?.check()?;
            }
            current = tree.parent;
        }
        std::thread::sleep(FULLSCREEN_INTERVAL);
    }
    Ok(())
}
