//! Writes a capture's inferred calls as a VMA 1.8 recording.

use std::io::{self, BufWriter, Write};

use vkreel_files::{Destination, WriteError};

use super::configuration::write_preamble;
use super::fields::SPECIAL_STARTS;
use crate::history::{History, ImageShape, Operation, Request, Resource, Shape};
use crate::{MemoryError, Result};

impl History {
    /// Writes a capture's allocations as a VMA 1.8 recording, and returns the number of calls.
    pub fn export(&self, destination: &Destination) -> Result<u64> {
        if self.is_recording {
            return Err(MemoryError::Usage(
                "the file is a VMA recording already; export takes a capture".to_owned(),
            ));
        }
        let mut output = destination.begin()?;
        let calls = self
            .write_calls(&mut BufWriter::new(&mut output))
            .map_err(WriteError::at(destination.name()))?;
        output.commit()?;
        Ok(calls)
    }

    fn write_calls(&self, out: &mut impl Write) -> io::Result<u64> {
        write_preamble(self.gpu(), out)?;
        let mut count = 0;
        for (call, function) in self.calls.iter().filter_map(|call| Some((call, call.function?))) {
            write!(
                out,
                "{},{:.3},{},{}",
                call.thread,
                call.seconds,
                call.frame,
                function.name()
            )?;
            match call.operation {
                Operation::Allocate { first, name, .. } => {
                    let resource = &self.resources[first as usize];
                    write_creation(resource, out)?;
                    write!(
                        out,
                        ",{:016X},{}",
                        resource.id,
                        as_text(self.names.get(name).unwrap_or_default())
                    )?;
                }
                Operation::Free(resource) => write!(out, ",{:016X}", self.resources[resource as usize].id)?,
                _ => {}
            }
            writeln!(out)?;
            count += 1;
        }
        out.flush().map(|()| count)
    }
}

fn write_creation(resource: &Resource, out: &mut impl Write) -> io::Result<()> {
    match resource.shape {
        Shape::Memory => {
            let needs = resource.requirements;
            write!(out, ",{},{},{}", needs.size, needs.alignment, needs.type_bits)?;
        }
        Shape::Buffer { flags, usage, size } => write!(out, ",{flags},{size},{usage},0")?,
        Shape::Image(image) => {
            let ImageShape {
                flags,
                image_type,
                format,
                extent: [width, height, depth],
                mips,
                layers,
                ..
            } = image;
            write!(
                out,
                ",{flags},{image_type},{format},{width},{height},{depth},{mips},{layers}"
            )?;
            write!(
                out,
                ",{},{},{},0,{}",
                image.samples, image.tiling, image.usage, image.initial_layout
            )?;
        }
    }
    let Request {
        flags,
        usage,
        required,
        preferred,
        type_bits,
        ..
    } = resource.request;
    write!(out, ",{flags},{usage},{required},{preferred},{type_bits},{:016X}", 0)
}

/// A name as the end of a line: it starts no new line, and a spreadsheet takes no part of it for a formula.
pub(super) fn as_text(name: &str) -> String {
    let part = |part: &str| match part.trim_start().starts_with(SPECIAL_STARTS) {
        true => format!("'{part}"),
        false => part.to_owned(),
    };
    name.replace(char::is_control, " ")
        .split(',')
        .map(part)
        .collect::<Vec<_>>()
        .join(",")
}
