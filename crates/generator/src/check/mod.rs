//! Runs a scene without vkreel and with it, and compares vkreel's answers with the model's.

mod answers;
mod case;
mod explanations;
mod history;
mod questions;
mod stages;
mod tool;

pub use case::{Blame, Case, Fault, Outcome, Question};
pub use questions::case_of;
pub use stages::{check, own_executable};
pub use tool::Tool;
