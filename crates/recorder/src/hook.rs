//! The global hook: a copy of the layer that the loader finds for all of this user's programs, and a recorder for
//! those in which it wakes.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Serialize;
use serde_json::json;
use vkreel_control::local::{Recorder, Request};
use vkreel_control::{Hook, InstalledHook};
use vkreel_journal::RECORDER_VARIABLE;
use vkreel_platform::graphics::MANIFEST_FOLDER;

use crate::detached::{Detached, Job};
use crate::layer::install;
use crate::{Layer, Options, RecorderError, Server};

/// A hook that is installed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct HookStatus {
    /// False if the hook's recorder has ended, as it does at a reboot. The hook then wakes in no program.
    #[serde(rename = "active")]
    pub is_active: bool,
    #[serde(flatten)]
    pub hook: Hook,
}

/// Where the hook's files go.
pub struct GlobalHook {
    folder: PathBuf,
    manifest: PathBuf,
}

impl GlobalHook {
    /// The places under this user's data folder, whether or not the hook is installed.
    pub fn of_user() -> Result<Self, RecorderError> {
        let data = dirs::data_dir().ok_or_else(|| io::Error::other("the hook needs HOME or XDG_DATA_HOME"))?;
        Ok(Self {
            folder: data.join("vkreel-hook"),
            manifest: data.join(MANIFEST_FOLDER).join("vkreel-hook.json"),
        })
    }

    /// `None` if no hook is installed.
    pub fn status(&self) -> Option<HookStatus> {
        let InstalledHook { hook, recorder, .. } = InstalledHook::read(&self.folder)?;
        Some(HookStatus {
            is_active: Recorder::new(recorder).ask::<u32>(None, Request::Ping).is_ok(),
            hook,
        })
    }

    /// `options` are those of the hooked programs' recorder.
    pub fn start(&self, hook: Hook, options: Options) -> Result<(), RecorderError> {
        if hook.path_match.is_empty() {
            return Err(RecorderError::Usage(
                "the hook needs some text to look for in programs' paths".to_owned(),
            ));
        }
        if let Some(status) = self.status().filter(|status| status.is_active) {
            let text = status.hook.path_match;
            return Err(
                io::Error::other(format!("a hook is active for {text:?}; `vkreel hook stop` removes it")).into(),
            );
        }
        self.stop()?;
        let folders = self.manifest.ancestors().skip(1).take_while(|folder| !folder.exists());
        let installed = InstalledHook {
            hook,
            recorder: Server::fresh_name(),
            new_folders: folders.map(Path::to_owned).collect(),
        };
        let started = self.install(&installed, options);
        started.inspect_err(|_| drop(self.stop()))
    }

    /// The manifest comes last, so no program finds half a hook.
    fn install(&self, installed: &InstalledHook, options: Options) -> Result<(), RecorderError> {
        let settings = serde_json::to_vec(installed).map_err(io::Error::from)?;
        install(&self.folder.join(InstalledHook::FILE_NAME), &settings)?;
        let mut manifest = Layer::copy_into(&self.folder)?.manifest();
        manifest["layer"]["name"] = json!("VK_LAYER_VKREEL_hook");
        // A program that vkreel launches has a copy of its own.
        manifest["layer"]["disable_environment"] = json!({ RECORDER_VARIABLE: "1" });
        // The loader would offer these to the programs in which the hook sleeps too.
        manifest["layer"]
            .as_object_mut()
            .map(|layer| layer.remove("device_extensions"));
        Detached::run(Job::Hook(installed.recorder.clone()), options)?;
        Ok(install(&self.manifest, manifest.to_string().as_bytes())?)
    }

    /// Says whether there was a hook.
    pub fn stop(&self) -> Result<bool, RecorderError> {
        let installed = InstalledHook::read(&self.folder);
        let was_there = |removal: io::Result<()>| match removal {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            removal => removal.map(|()| true),
        };
        let was_there = was_there(fs::remove_file(&self.manifest))? | was_there(fs::remove_dir_all(&self.folder))?;
        if let Some(installed) = installed {
            // The recorder may have ended, and a folder may have gained other files.
            Recorder::new(installed.recorder)
                .ask::<()>(None, Request::StopHook)
                .ok();
            installed
                .new_folders
                .iter()
                .for_each(|folder| drop(fs::remove_dir(folder)));
        }
        Ok(was_there)
    }
}
