//! Progress bars. They are drawn on stderr, only if that is a terminal, and vanish when dropped.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar that counts things, such as frames.
pub fn count(action: &'static str, total: u64) -> ProgressBar {
    bar(action, total, "{msg} {wide_bar} {human_pos}/{human_len}, {eta} left")
}

pub fn bytes(action: &'static str, total: u64) -> ProgressBar {
    bar(action, total, "{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left")
}

fn bar(action: &'static str, total: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates above are valid");
    ProgressBar::new(total)
        .with_style(style)
        .with_message(action)
        .with_finish(ProgressFinish::AndClear)
}
