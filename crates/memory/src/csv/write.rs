//! Writes a capture's inferred calls as a VMA 1.8 recording.

use std::io::{self, BufWriter, Write};

use vkreel_files::{Destination, WriteError};

use super::configuration::write_preamble;
use super::fields::as_text;
use crate::history::{CreateParams, History, Operation, Resource};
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
            write!(out, "{},{:.3},{},", call.thread, call.seconds, call.frame)?;
            out.write_all(function.name().as_bytes())?;
            match call.operation {
                Operation::Allocate { first, name, .. } => {
                    let resource = &self.resources[first as usize];
                    write_creation(resource, out)?;
                    let name = as_text(self.names.get(name).unwrap_or_default());
                    write!(out, ",{:016X},{name}", resource.id)?;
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
    match resource.params {
        CreateParams::Memory => {
            let needs = resource.requirements;
            write!(out, ",{},{},{}", needs.size, needs.alignment, needs.type_bits)?;
        }
        CreateParams::Buffer { flags, usage, size } => write!(out, ",{flags},{size},{usage},0")?,
        CreateParams::Image(image) => {
            let [width, height, depth] = image.extent;
            write!(out, ",{},{},{}", image.flags, image.image_type, image.format)?;
            write!(out, ",{width},{height},{depth},{},{}", image.mips, image.layers)?;
            write!(out, ",{},{},{}", image.samples, image.tiling, image.usage)?;
            write!(out, ",0,{}", image.initial_layout)?;
        }
    }
    let request = resource.request;
    write!(out, ",{},{},{}", request.flags, request.usage, request.required)?;
    write!(out, ",{},{},{:016X}", request.preferred, request.type_bits, 0)
}
