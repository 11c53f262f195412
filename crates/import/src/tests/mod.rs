//! Converts other tools' real captures, and changed copies of them.
#![allow(clippy::unwrap_used)]

mod damage;
mod files;
mod gfxr;
mod rdc;
mod rdc_layouts;

use tempfile::TempDir;
use vkreel_format::{Body, Reader, Record};

use crate::{Converted, ImportError};

struct Conversion {
    converted: Converted,
    capture: Reader,
}

impl Conversion {
    fn of(file: &[u8]) -> Self {
        Self::with_files(file, &[]).unwrap()
    }

    /// `others` are the names and contents of files beside the capture.
    fn with_files(file: &[u8], others: &[(&str, &[u8])]) -> Result<Self, ImportError> {
        let folder = TempDir::new().unwrap();
        for (name, contents) in [("source", file)].iter().chain(others) {
            std::fs::write(folder.path().join(name), contents).unwrap();
        }
        let target = folder.path().join("target");
        let converted = crate::convert(&folder.path().join("source"), &target)?;
        Ok(Self {
            converted,
            capture: Reader::open(&target).unwrap(),
        })
    }

    fn records(&self) -> Vec<Record> {
        self.capture.records().map(Result::unwrap).collect()
    }

    /// Equal for captures with equal records.
    fn contents(&self) -> Vec<(Option<u32>, Vec<u8>)> {
        let bytes = |body: Body| {
            let mut bytes = vec![body.kind()];
            body.write(&mut bytes);
            bytes
        };
        self.records()
            .iter()
            .map(|record| (record.header().event_id, bytes(record.body())))
            .collect()
    }

    fn calls(&self, name: &str) -> Vec<serde_json::Value> {
        let args = |record: &Record| match record.body() {
            Body::ApiCall(call) if call.entry.name() == name => {
                vkreel_format::json::args(call.command(), call.args).ok()
            }
            _ => None,
        };
        self.records().iter().filter_map(args).map(Into::into).collect()
    }
}

#[track_caller]
fn assert_refused(file: &[u8], cause: &str) {
    let message = crate::check(file).unwrap_err().to_string();
    assert!(message.contains(cause), "no {cause:?} in {message:?}");
}

/// Little-endian numbers and bytes, end to end.
macro_rules! bytes {
    ($($part:expr),* $(,)?) => { [$($crate::tests::files::Part::bytes($part)),*].concat() };
}
use bytes;
