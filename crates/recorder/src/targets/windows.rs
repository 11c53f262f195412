//! Follows a program's windows and frames through its records, and keeps the windows out of full screen.

use std::collections::HashMap;
use std::time::Duration;

use vkreel_codec::Arena;
use vkreel_control::Target;
use vkreel_format::{ApiCall, Body};
use vkreel_platform::display::{Desktop, display_of};
use vkreel_schema::{Command, args};
use vulkanalia::vk::{self, Handle};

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
            ($command:ident $(, $window:ident)?) => {{
                let args = args!($command);
                let handle = None$(.or(Some(args.get(|args| &args.create_info)?.$window as u64)))?;
                self.add(*args.get(|args| &args.surface)?, handle);
            }};
        }
        match call.command() {
            Command::CreateXcbSurfaceKHR => add!(CreateXcbSurfaceKHR, window),
            Command::CreateXlibSurfaceKHR => add!(CreateXlibSurfaceKHR, window),
            Command::CreateWaylandSurfaceKHR => add!(CreateWaylandSurfaceKHR),
            Command::CreateHeadlessSurfaceEXT => add!(CreateHeadlessSurfaceEXT),
            Command::CreateDisplayPlaneSurfaceKHR => add!(CreateDisplayPlaneSurfaceKHR),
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

    fn add(&self, surface: vk::SurfaceKHR, handle: Option<u64>) {
        self.target.add_window(surface.as_raw(), handle);
        if let Some(window) = handle.filter(|_| !self.target.options().allow_fullscreen) {
            let target = self.target.clone();
            std::thread::spawn(move || keep_windowed(&target, window));
        }
    }
}

/// It also ends when the window or its display closes.
fn keep_windowed(target: &Target, window: u64) -> Option<()> {
    let desktop = Desktop::open(&display_of(target.status().pid)?).ok()?;
    while !target.has_ended() && !target.options().allow_fullscreen && target.window_handles().contains(&window) {
        desktop.leave_full_screen(window).ok()?;
        std::thread::sleep(FULLSCREEN_INTERVAL);
    }
    Some(())
}
