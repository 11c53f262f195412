//! What the test programs share. Each of them starts with `use super::support::*`.

mod canvas;
mod transform;

use std::fmt::{Debug, Display};
use std::str::FromStr;

use anyhow::anyhow;
use bytemuck::Pod;
pub use canvas::*;
pub use transform::*;

pub(crate) use crate::kit::shader;
pub use crate::kit::vulkan::*;
pub use crate::kit::*;

/// A program's options, each `--name value`.
pub struct Args(pub Vec<String>);

impl Args {
    pub fn text(&self, name: &str) -> Option<&str> {
        let pair = self
            .0
            .windows(2)
            .find(|pair| pair[0].strip_prefix("--") == Some(name))?;
        Some(&pair[1])
    }

    pub fn value<T: FromStr<Err: Display>>(&self, name: &str, default: T) -> Result<T> {
        self.text(name).map_or(Ok(default), |text| {
            text.parse().map_err(|error| anyhow!("--{name} {text}: {error}"))
        })
    }

    /// The numbers of the frames to run: three, unless `--frames` says otherwise.
    pub fn frames(&self) -> Result<std::ops::Range<u32>> {
        Ok(0..self.value("frames", 3)?)
    }
}

/// Prints a result, and fails unless it is the expected one.
pub fn check<T: PartialEq + Debug>(what: &str, actual: T, expected: T) -> Result<()> {
    println!("{what}: {actual:?}");
    ensure!(actual == expected, "{what} is {actual:?}, but should be {expected:?}");
    Ok(())
}

/// Prints the hash of many results, and fails unless each is the one that `expected` gives for its index.
pub fn check_all<T: Pod + PartialEq + Debug>(what: &str, actual: &[T], expected: impl Fn(u32) -> T) -> Result<()> {
    println!("{what}: {}", hash(actual));
    for (index, actual) in (0..).zip(actual) {
        let expected = expected(index);
        ensure!(
            *actual == expected,
            "{what}[{index}] is {actual:?}, but should be {expected:?}"
        );
    }
    Ok(())
}

pub fn hash<T: Pod>(data: &[T]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(data)))
}

pub fn save_ppm(path: &str, [width, height]: [u32; 2], pixels: &[Rgba]) -> Result<()> {
    let mut file = format!("P6\n{width} {height}\n255\n").into_bytes();
    file.extend(pixels.iter().flat_map(|pixel| &pixel[..3]));
    std::fs::write(path, file).with_context(|| format!("cannot write {path}"))
}

/// A pointer that crashes whoever follows it.
pub fn junk<T>() -> *const T {
    std::ptr::without_provenance(0xdead_0000)
}

/// Waits for a thread and passes on its result.
pub fn join<T>(thread: std::thread::ScopedJoinHandle<'_, Result<T>>) -> Result<T> {
    thread.join().map_err(|_| anyhow!("a thread panicked"))?
}
