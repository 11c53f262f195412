//! Reads a file at any offset, through a window that spares small reads a system call each.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use vkreel_codec::Cursor;
use vkreel_platform::file::read_exact_at;
use vulkanalia::vk;

use crate::error::{ImportError, Result};
use crate::limits::{self, MAX_UPLOAD_SIZE};

const WINDOW_SIZE: u64 = 256 << 10;

#[derive(Clone)]
pub(crate) struct Input {
    /// `None` if the window holds everything.
    file: Option<Rc<(File, PathBuf)>>,
    size: u64,
    window: Vec<u8>,
    window_start: u64,
}

impl Input {
    pub fn open(path: &Path) -> io::Result<Self> {
        // Opening a pipe would wait for its writer.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        Ok(Self {
            file: Some(Rc::new((file, path.to_owned()))),
            size,
            window: Vec::new(),
            window_start: 0,
        })
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self {
            file: None,
            size: bytes.len() as u64,
            window: bytes.to_vec(),
            window_start: 0,
        }
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| file.1.as_path())
    }

    #[inline]
    pub fn bytes(&mut self, offset: u64, length: u64) -> Result<&[u8]> {
        let end = offset
            .checked_add(length)
            .filter(|end| *end <= self.size)
            .ok_or(ImportError::CutOff(self.size))?;
        if offset < self.window_start || end > self.window_start + self.window.len() as u64 {
            self.move_window(offset, length.max(WINDOW_SIZE).min(self.size - offset))?;
        }
        Ok(&self.window[(offset - self.window_start) as usize..][..length as usize])
    }

    #[inline]
    pub fn cursor(&mut self, offset: u64, length: u64) -> Result<Cursor<'_>> {
        self.bytes(offset, length).map(Cursor::new)
    }

    fn move_window(&mut self, offset: u64, length: u64) -> Result<()> {
        let Some((file, path)) = self.file.as_deref() else {
            return Ok(());
        };
        limits::resize(&mut self.window, length, MAX_UPLOAD_SIZE, "a block")?;
        self.window_start = offset;
        read_exact_at(file, &mut self.window, offset).map_err(|cause| {
            self.window.clear();
            ImportError::Read {
                path: path.clone(),
                cause,
            }
        })
    }
}

/// The text before the first NUL.
pub(crate) fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|byte| *byte == 0).next().unwrap_or_default()).into_owned()
}

/// A driver's name and version text. The file need not end either with a NUL.
pub(crate) fn driver_text(driver: &vk::PhysicalDeviceDriverProperties) -> String {
    let [name, info] = [&driver.driver_name, &driver.driver_info].map(|it| text(&it.as_array().map(|byte| byte as u8)));
    format!("{name} {info}").trim().to_owned()
}
