//! The processes that one recorder serves, each with its control server and its hot key.

mod hot_key;
mod layer_settings;
mod requests;
mod table;
mod windows;

pub(crate) use self::layer_settings::layer_settings;
pub(crate) use self::requests::serve_requests;
pub(crate) use self::table::{Targets, annotate};
pub(crate) use self::windows::Windows;
