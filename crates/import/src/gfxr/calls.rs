//! Converts call blocks.

use vkreel_codec::{Arena, CodecError, Facts, decode_call};
use vkreel_format::{ApiCall, Boundary, is_submit};
use vkreel_schema::{Command, EntryPoint, Level, args};
use vulkanalia::vk::{self, Handle};

use super::blocks::{Block, VULKAN_FAMILY, entry_point};
use super::converter::{Converter, OpenRecording};
use super::parameters::{Transcoded, transcode};
use crate::error::Result;
use crate::resources::{created_objects, has_address};

impl Converter {
    pub(super) fn call(&mut self, mut block: Block) -> Result<()> {
        let id = block.fields.u32()?;
        let thread = block.fields.u64()?;
        if id >> 16 != VULKAN_FAMILY {
            return self
                .output
                .limitation("the file's calls of other APIs than Vulkan were left out");
        }
        let entry = match entry_point(id & 0xffff) {
            Ok(entry) => entry,
            Err(name) => return self.omit_call(&name, "this vkreel does not know it"),
        };
        let parameters = block.parameters(&mut self.output.budget)?;
        let mut args = std::mem::take(&mut self.args);
        let converted = transcode(entry.command(), parameters, &self.templates, &mut args)
            .and_then(|transcoded| self.convert_call(entry, &mut args, transcoded, thread));
        self.args = args;
        converted.or_else(|error| {
            let cause = error
                .into_omission_cause()
                .map_err(|error| error.within(entry.name()))?;
            self.omit_call(entry.name(), &cause)
        })
    }

    /// A replay can do without a question to the driver.
    fn omit_call(&mut self, name: &str, cause: &str) -> Result<()> {
        let text = format!("{name} was left out: {cause}");
        if name.starts_with("vkGetPhysicalDevice") {
            self.output.note(text);
            return Ok(());
        }
        self.output.limitation(text)
    }

    fn convert_call(&mut self, entry: EntryPoint, args: &mut [u8], transcoded: Transcoded, thread: u64) -> Result<()> {
        let command = entry.command();
        if command.info().level == Level::Recorded {
            self.ids.rename(command, args, false, &mut self.output)?;
            return self.record(entry, args, self.ids.get(transcoded.command_buffer), thread);
        }
        let facts = self.facts_of(entry, args)?;
        self.ids.rename(command, args, self.is_in_state, &mut self.output)?;
        let header = self.header(thread);
        let call = ApiCall {
            returned: transcoded.returned,
            ..ApiCall::new(entry, args)
        };
        self.output.call(&header, call, facts)?;
        self.has_calls = true;
        if self.is_in_state {
            return Ok(());
        }
        self.has_open_frame |= is_submit(command);
        self.has_ended |= matches!(command, Command::DestroyDevice | Command::DestroyInstance);
        if command == Command::QueuePresentKHR {
            self.boundary = Some(Boundary::Present);
            if !self.survey.has_frame_markers {
                self.end_frame()?;
            }
        } else if is_submit(command) {
            self.boundary = Some(submit_boundary(entry, args)?);
        }
        Ok(())
    }

    fn record(&mut self, entry: EntryPoint, args: &[u8], command_buffer: u64, thread: u64) -> Result<()> {
        if entry.command() == Command::BeginCommandBuffer {
            self.output.budget.hold(size_of::<OpenRecording>() * 4)?;
            let abandoned = self.recordings.insert(command_buffer, OpenRecording::default());
            self.release(abandoned.as_ref());
        }
        let Some(recording) = self.recordings.get_mut(&command_buffer) else {
            return self.output.limitation(format!(
                "{} was left out: its command buffer was never begun",
                entry.name()
            ));
        };
        self.output.append_command(&mut recording.list, entry, args)?;
        recording.count += 1;
        if entry.command() == Command::EndCommandBuffer
            && let Some(recording) = self.recordings.remove(&command_buffer)
        {
            self.release(Some(&recording));
            let header = self.header(thread);
            self.output
                .recording(&header, command_buffer, recording.count, &recording.list)?;
        }
        Ok(())
    }

    fn release(&mut self, recording: Option<&OpenRecording>) {
        self.output
            .budget
            .release(recording.map_or(0, |recording| recording.list.len() + size_of::<OpenRecording>() * 4));
    }

    /// Remembers templates, and returns what the survey found out about the object that the call makes.
    fn facts_of(&mut self, entry: EntryPoint, args: &[u8]) -> Result<Facts> {
        let created = || Ok::<_, CodecError>(created_objects(entry.command(), args)?.last().map_or(0, |it| it.0));
        let arena = Arena::new();
        let decode = || decode_call(entry, args, &arena);
        let mut facts = Facts::default();
        match entry.command() {
            Command::CreateBuffer => {
                facts = self.survey.facts.remove(&created()?).unwrap_or_default();
                let info = decode()?.args::<args::CreateBuffer>().get(|args| &args.create_info);
                // The program may have asked before the first frame of a trimmed file.
                facts.has_untold_address = self.is_in_state && info.is_some_and(has_address);
            }
            Command::CreateImage | Command::AllocateMemory => {
                facts = self.survey.facts.remove(&created()?).unwrap_or_default()
            }
            Command::CreateDevice => {
                let physical_device = decode()?.args::<args::CreateDevice>().physical_device.as_raw() as u64;
                if let Some(device) = self.survey.physical_devices.get(&physical_device) {
                    self.output.budget.spend(size_of_val(&*device.queue_families) as u64)?;
                    facts.device = Some(Box::new(device.clone()));
                }
            }
            Command::CreateDescriptorUpdateTemplate => {
                let call = decode()?.args::<args::CreateDescriptorUpdateTemplate>();
                if let Some(info) = call.get(|args| &args.create_info) {
                    let mut entries = info.list(|info| &info.descriptor_update_entries).to_vec();
                    entries.retain(|entry| entry.descriptor_count > 0);
                    self.output.budget.hold(args.len())?;
                    self.templates.0.insert(created()?, entries);
                }
            }
            _ => {}
        }
        Ok(facts)
    }
}

/// What it would be about a submit that a frame marker after it stands for.
fn submit_boundary(entry: EntryPoint, args: &[u8]) -> Result<Boundary> {
    let arena = Arena::new();
    let call = decode_call(entry, args, &arena)?;
    let has_extension = match call.try_args::<args::QueueSubmit>() {
        Some(args) => args
            .list(|args| &args.submits)
            .refs()
            .any(|submit| submit.find::<vk::FrameBoundaryEXT>().is_some()),
        None => {
            let submits = call.args::<args::QueueSubmit2>().list(|args| &args.submits);
            submits
                .refs()
                .any(|submit| submit.find::<vk::FrameBoundaryEXT>().is_some())
        }
    };
    Ok(if has_extension {
        Boundary::Extension
    } else {
        Boundary::Label
    })
}
