//! Which of a process's records reach which file: all of them, a range of frames, the last frames, or triggered ones.

mod acquired;
mod clip;
mod flight;
mod main_file;
mod process_files;
mod settings;
mod snapshot;
mod stops;
mod triggered;
mod wanted;

pub(crate) use self::clip::picture_texels;
pub(crate) use self::process_files::ProcessFiles;
pub(crate) use self::settings::FileSettings;
