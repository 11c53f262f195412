use std::fmt::{self, Display};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use serde_json::{Map, Value};
use vkreel_api::{CallLogOptions, FrameRange, LoggedCall, Reader, StackFrame};

use crate::Status;
use crate::output::escape;

/// The plain log cuts longer strings, which are mostly shader code and uploads.
const LONGEST_STRING: usize = 120;

/// Print a capture's calls with their arguments
#[derive(clap::Args)]
#[command(
    after_help = "Handles are shown as ids. Recorded commands stand where their recording ended.

Examples:
  vkreel calls game.reel --frames 100
  vkreel calls game.reel --name draw --name dispatch
  vkreel calls game.reel --json | jq -r .name | sort | uniq -c"
)]
pub struct Args {
    /// The capture
    file: PathBuf,
    /// Only these frames
    #[arg(long, value_name = "A[-B]")]
    frames: Option<FrameRange>,
    /// Only calls whose name holds this text; may be repeated
    #[arg(long = "name", value_name = "TEXT")]
    names: Vec<String>,
    /// Also the calls with which a trimmed or triggered capture builds its starting state
    #[arg(long)]
    keyframe: bool,
    /// Also the bytes written to mapped memory, as base64
    #[arg(long)]
    data: bool,
    /// Print a line of JSON for each call
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let capture = vkreel_api::open(&args.file)?;
    let options = CallLogOptions {
        frames: args.frames,
        names: args.names,
        keyframe: args.keyframe,
        data: args.data,
    };
    write_log(io::stdout().lock(), &capture, options, args.json)?;
    Ok(Status::after_reading(&capture))
}

pub fn write_log(out: impl Write, capture: &Reader, options: CallLogOptions, as_json: bool) -> anyhow::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    for call in vkreel_api::calls(capture, options)? {
        if as_json {
            serde_json::to_writer(&mut out, &call?).map_err(io::Error::from)?;
            writeln!(out)?;
        } else {
            write_plain(&mut out, &call?)?;
        }
    }
    Ok(out.flush()?)
}

fn write_plain(out: &mut impl Write, call: &LoggedCall) -> io::Result<()> {
    let kind = if call.keyframe { "keyframe" } else { "frame" };
    let place = format!("{kind} {} thread {}", call.frame, call.thread);
    for write in &call.memory_writes {
        writeln!(out, "{place}  wrote {} bytes to memory {}", write.size, write.memory)?;
        for (run, data) in write.runs.iter().filter_map(|run| Some((run, run.data.as_ref()?))) {
            writeln!(out, "    at {}: {data}", run.offset)?;
        }
    }
    write!(out, "{place}  {}({})", call.name, Members(&call.args))?;
    match &call.result {
        _ if call.unfinished => writeln!(out, " never returned")?,
        Some(result) => writeln!(out, " = {}", Plain(result))?,
        None => writeln!(out)?,
    }
    for message in &call.messages {
        writeln!(out, "    {}: {}", message.severity, escape(&message.text))?;
    }
    call.stack
        .iter()
        .try_for_each(|frame| writeln!(out, "    from {}", escape(describe(frame))))
}

fn describe(frame: &StackFrame) -> String {
    let place = match (&frame.file, &frame.module) {
        (Some(file), _) => format!("{}:{}", file.display(), frame.line.unwrap_or(0)),
        (None, Some(module)) => format!("{}+{}", module.display(), frame.offset.as_deref().unwrap_or_default()),
        (None, None) => frame.address.clone(),
    };
    match &frame.function {
        Some(function) => format!("{function} ({place})"),
        None => place,
    }
}

/// JSON with less punctuation.
struct Plain<'a>(&'a Value);

struct Members<'a>(&'a Map<String, Value>);

impl Display for Members<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (index, (name, value)) in self.0.iter().enumerate() {
            let separator = if index == 0 { "" } else { ", " };
            write!(formatter, "{separator}{name}: {}", Plain(value))?;
        }
        Ok(())
    }
}

impl Display for Plain<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let is_word = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        match self.0 {
            Value::Object(members) => write!(formatter, "{{{}}}", Members(members)),
            Value::Array(elements) => {
                formatter.write_str("[")?;
                for (index, element) in elements.iter().enumerate() {
                    write!(formatter, "{}{}", if index == 0 { "" } else { ", " }, Plain(element))?;
                }
                formatter.write_str("]")
            }
            Value::String(text) if (text.starts_with("VK_") || text.starts_with("0x")) && is_word(text) => {
                formatter.write_str(text)
            }
            Value::String(text) if text.len() > LONGEST_STRING => {
                write!(formatter, "{:?}...", &text[..text.floor_char_boundary(LONGEST_STRING)])
            }
            Value::String(text) => write!(formatter, "{text:?}"),
            scalar => scalar.fmt(formatter),
        }
    }
}
