//! The flags for capture options, which `capture`, `hook start` and `inject` share.

use vkreel_api::control::CaptureOptions;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Stacks {
    All,
    Actions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Capture options")]
pub struct OptionFlags {
    /// Run the validation layer, and store its messages with their calls
    #[arg(long)]
    validate: bool,
    /// Also print those messages, and let the program's own callbacks hear them
    #[arg(long)]
    show_messages: bool,
    /// Store where the program made each call, or only each draw, dispatch, clear, copy and present
    #[arg(long, value_name = "WHICH", num_args = 0..=1, require_equals = true, default_missing_value = "all")]
    callstacks: Option<Stacks>,
    /// Put guard bytes around mappings, and report writes outside them
    #[arg(long)]
    verify_buffer_access: bool,
    /// Keep every live resource in a capture of some frames, not only those that they use
    #[arg(long)]
    all_resources: bool,
    /// Keep the memory that a keyframe's contents take under about this much
    #[arg(long, value_name = "MB")]
    soft_memory_limit: Option<u32>,
    /// Present without waiting for the display
    #[arg(long)]
    no_vsync: bool,
    /// Keep the program's X11 windows out of full screen
    #[arg(long)]
    no_fullscreen: bool,
    /// Do not capture the processes that the program starts
    #[arg(long)]
    no_children: bool,
    /// Wait this long for a debugger before the program runs
    #[arg(long, value_name = "SECONDS")]
    debugger_delay: Option<u32>,
    /// Start from the options in this string, which is RenderDoc's
    #[arg(long, value_name = "STRING", value_parser = CaptureOptions::decode)]
    options: Option<CaptureOptions>,
}

impl OptionFlags {
    pub fn options(&self) -> CaptureOptions {
        let base = self.options.unwrap_or(CaptureOptions {
            hook_into_children: true,
            ..Default::default()
        });
        CaptureOptions {
            allow_vsync: base.allow_vsync && !self.no_vsync,
            allow_fullscreen: base.allow_fullscreen && !self.no_fullscreen,
            api_validation: base.api_validation || self.validate || self.show_messages,
            capture_callstacks: base.capture_callstacks || self.callstacks.is_some(),
            capture_callstacks_only_actions: self
                .callstacks
                .map_or(base.capture_callstacks_only_actions, |which| which == Stacks::Actions),
            delay_for_debugger: self.debugger_delay.unwrap_or(base.delay_for_debugger),
            verify_buffer_access: base.verify_buffer_access || self.verify_buffer_access,
            hook_into_children: base.hook_into_children && !self.no_children,
            ref_all_resources: base.ref_all_resources || self.all_resources,
            capture_all_cmd_lists: base.capture_all_cmd_lists,
            debug_output_mute: base.debug_output_mute && !self.show_messages,
            soft_memory_limit: self.soft_memory_limit.unwrap_or(base.soft_memory_limit),
        }
    }
}
