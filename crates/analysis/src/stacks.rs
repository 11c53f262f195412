//! Turns the addresses of stored call stacks into functions and lines, from the program's files on this machine.

use std::collections::HashMap;
use std::path::PathBuf;

use blazesym::helper::read_elf_build_id;
use blazesym::symbolize::source::{Elf, Source};
use blazesym::symbolize::{CodeInfo, Input, Symbolizer};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_control::Module;
use vkreel_format::{Attachment, FormatError, Reader};

/// What is not known is `None`. An inlined function is a frame of its own, with its caller's address.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct StackFrame {
    /// The return address, in hexadecimal.
    pub address: String,
    pub module: Option<PathBuf>,
    /// The address as the module's file numbers it, in hexadecimal.
    pub offset: Option<String>,
    /// Known only where the module's file is here, and is the build that was captured.
    pub function: Option<String>,
    pub file: Option<PathBuf>,
    pub line: Option<u32>,
}

/// Resolves the call stacks of one capture, and remembers each address.
pub struct Symbols {
    modules: Vec<Module>,
    known: HashMap<u64, Vec<StackFrame>>,
}

thread_local! {
    /// It keeps the files that it has parsed, and cannot move between threads.
    static SYMBOLIZER: Symbolizer = Symbolizer::new();
}

impl Symbols {
    /// Fails if the capture's list of modules is damaged.
    pub fn of(capture: &Reader) -> Result<Self, FormatError> {
        let modules = capture
            .attachment(Attachment::Modules)?
            .map(|json| serde_json::from_slice(&json))
            .transpose();
        let modules =
            modules.map_err(|error| FormatError::Damaged(format!("its list of modules is wrong: {error}")))?;
        Ok(Self {
            modules: modules.unwrap_or_default(),
            known: HashMap::new(),
        })
    }

    /// `stack` is little-endian addresses, innermost first.
    pub fn resolve(&mut self, stack: &[u8]) -> Vec<StackFrame> {
        let addresses = stack.as_chunks().0.iter().map(|bytes| u64::from_le_bytes(*bytes));
        let frames = |address| {
            self.known
                .entry(address)
                .or_insert_with(|| frames_at(&self.modules, address))
                .clone()
        };
        addresses.flat_map(frames).collect()
    }
}

fn frames_at(modules: &[Module], address: u64) -> Vec<StackFrame> {
    let module = modules
        .iter()
        .rfind(|module| (module.start..module.end).contains(&address));
    let bare = StackFrame {
        address: format!("{address:#x}"),
        module: module.map(|module| module.path.clone()),
        offset: module.map(|module| format!("{:#x}", address.wrapping_sub(module.bias))),
        ..Default::default()
    };
    module
        .and_then(|module| symbolise(module, address, &bare))
        .unwrap_or_else(|| vec![bare])
}

fn symbolise(module: &Module, address: u64, bare: &StackFrame) -> Option<Vec<StackFrame>> {
    // A capture may name any path, and only a plain file is safe to open.
    let build_id = module.path.is_file().then(|| read_elf_build_id(&module.path).ok())??;
    if build_id.as_deref().unwrap_or_default() != module.build_id {
        return None;
    }
    let frame = |function: &str, code: Option<&CodeInfo>| StackFrame {
        function: Some(function.to_owned()),
        file: code.map(|code| code.to_path().into_owned()),
        line: code.and_then(|code| code.line),
        ..bare.clone()
    };
    SYMBOLIZER.with(|symbolizer| {
        // The call is the instruction before its return address.
        let call = Input::VirtOffset(address.wrapping_sub(module.bias).wrapping_sub(1));
        let symbol = symbolizer
            .symbolize_single(&Source::Elf(Elf::new(&module.path)), call)
            .ok()?
            .into_sym()?;
        let inlined = symbol
            .inlined
            .iter()
            .rev()
            .map(|inlined| frame(&inlined.name, inlined.code_info.as_ref()));
        Some(
            inlined
                .chain([frame(&symbol.name, symbol.code_info.as_deref())])
                .collect(),
        )
    })
}
