//! What a module records of how it was compiled, so that an edited source can be compiled in the same way.

use std::collections::BTreeSet;

use rspirv::spirv::{Decoration, NonsemanticShaderDebuginfo100Op as DebugOp, Op, StorageClass};

use crate::includes::{self, directive};
use crate::{Language, Module, SourceFile};

/// The number of glslang's own front end in SPIR-V's registry. Shaderc has another, and records no macros.
const GLSLANG: u32 = 8;

/// The macros, files and options that a source was compiled with.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BuildSettings {
    /// The names and values that the command line defined.
    pub macros: Vec<(String, String)>,
    /// The name of the main file.
    pub file_name: Option<String>,
    pub included_files: Vec<SourceFile>,
    /// The function of HLSL or Slang source that became the entry point.
    pub source_function: Option<String>,
    /// Whether the compiler negated the y of positions.
    pub inverts_y: bool,
    /// Those that give Slang's matrices and blocks the layouts which the module has.
    pub slang_options: Vec<&'static str>,
}

impl BuildSettings {
    fn undefine(&mut self, name: &str) {
        self.macros.retain(|(other, _)| other != name);
    }

    fn define(&mut self, definition: &str, default: &str) {
        let (name, value) = definition.split_once('=').unwrap_or((definition, default));
        self.undefine(name);
        self.macros.push((name.to_owned(), value.replace(['\n', '\r'], " ")));
    }

    /// One of glslang's `OpModuleProcessed`.
    fn take_process(&mut self, process: &str) {
        match process.split_once(' ').unwrap_or((process, "")) {
            ("define-macro", definition) => self.define(definition, ""),
            ("undef-macro", name) => self.undefine(name),
            ("source-entrypoint", name) => self.source_function = Some(name.to_owned()),
            ("invert-y", _) => self.inverts_y = true,
            ("dxc-cl-option:", arguments) => self.take_command_line(arguments),
            _ => {}
        }
    }

    /// The arguments of DXC.
    fn take_command_line(&mut self, arguments: &str) {
        let mut words = arguments.split_whitespace();
        while let Some(word) = words.next() {
            match word.strip_prefix("-D") {
                Some("") => words.next().into_iter().for_each(|it| self.define(it, "1")),
                Some(definition) => self.define(definition, "1"),
                None => self.inverts_y |= word == "-fvk-invert-y",
            }
        }
    }
}

impl Module {
    /// The language of the embedded source, if vkreel can compile it.
    pub fn compilable_language(&self) -> Option<Language> {
        match self.source_language()?.as_str() {
            "GLSL" | "ESSL" => Some(Language::Glsl),
            "HLSL" => Some(Language::Hlsl),
            "Slang" => Some(Language::Slang),
            _ => None,
        }
    }

    /// As far as the module records them.
    pub fn build_settings(&self) -> BuildSettings {
        let mut settings = BuildSettings::default();
        self.processes().iter().for_each(|it| settings.take_process(it));
        self.command_lines().for_each(|it| settings.take_command_line(&it));
        if self.compilable_language() == Some(Language::Slang) {
            settings.slang_options = self.slang_options();
        }
        let mut files = self.distinct_source_files();
        if !files.is_empty() {
            settings.file_name = Some(files.remove(includes::main_file(&files)).name);
        }
        settings.included_files = files;
        settings
    }

    /// The embedded source as one text that can be compiled: the main file, and then each included file under a title.
    pub fn source_text(&self) -> Option<String> {
        let mut files = self.distinct_source_files();
        let main = (!files.is_empty()).then(|| files.remove(includes::main_file(&files)))?;
        Some(includes::join(&main, &files))
    }

    /// The macros that the source tests and may have got from a command line that the module does not record.
    pub fn unrecorded_macros(&self) -> Vec<String> {
        let processes = self.processes();
        let has_command_line =
            self.command_lines().next().is_some() || processes.iter().any(|it| it.starts_with("dxc-cl-option:"));
        if has_command_line || (self.header[2] >> 16 == GLSLANG && !processes.is_empty()) {
            return Vec::new();
        }
        let text = self.source_text().unwrap_or_default();
        let directives = || text.lines().filter_map(directive);
        let first_name = |rest| identifiers(rest).next();
        let bare_definitions = directives().filter(|(word, rest)| *word == "define" && identifiers(rest).eq([*rest]));
        let guards: BTreeSet<_> = bare_definitions.map(|(_, rest)| rest).collect();
        let definitions = directives().filter(|(word, _)| *word == "define");
        let defined: BTreeSet<_> = definitions.filter_map(|(_, rest)| first_name(rest)).collect();
        let mut tested = BTreeSet::new();
        for (word, rest) in directives() {
            match word {
                // This form also gives a default, which the command line may have set otherwise.
                "ifndef" => tested.extend(first_name(rest).filter(|name| !guards.contains(name))),
                "if" | "ifdef" | "elif" => tested.extend(identifiers(rest).filter(|name| !defined.contains(name))),
                _ => {}
            }
        }
        let is_compilers =
            |name: &str| ["defined", "VULKAN"].contains(&name) || name.starts_with("GL_") || name.starts_with("__");
        tested.retain(|name| !is_compilers(name));
        tested.into_iter().map(str::to_owned).collect()
    }

    /// Slang embeds an imported file under two spellings of its path.
    fn distinct_source_files(&self) -> Vec<SourceFile> {
        let mut seen = BTreeSet::new();
        let mut files = self.source_files();
        let is_slang = self.compilable_language() == Some(Language::Slang);
        files.retain(|file| !is_slang || seen.insert(file.text.clone()));
        files
    }

    /// Slang's rows are SPIR-V's columns, and it names each type after its layout.
    fn slang_options(&self) -> Vec<&'static str> {
        let has = |decoration| {
            self.all(Op::MemberDecorate)
                .any(|it| it.operand(2) == decoration as u32)
        };
        let is_stored_by_rows = |name: String| name.starts_with("_MatrixStorage") && !name.contains("ColMajor");
        let is_row_major = (has(Decoration::ColMajor) && !has(Decoration::RowMajor))
            || self.all(Op::Name).any(|it| is_stored_by_rows(it.string(1)));
        let classes = [
            StorageClass::Uniform,
            StorageClass::PushConstant,
            StorageClass::StorageBuffer,
        ]
        .map(|it| it as u32);
        let pointers = self.all(Op::TypePointer).filter(|it| classes.contains(&it.operand(0)));
        let mut names = pointers.filter_map(|it| self.name((it.operand(1), None)));
        let is_scalar = names.any(|name| name.ends_with("_natural"));
        let matrices = if is_row_major {
            "-matrix-layout-row-major"
        } else {
            "-matrix-layout-column-major"
        };
        [matrices]
            .into_iter()
            .chain(is_scalar.then_some("-fvk-use-scalar-layout"))
            .collect()
    }

    fn command_lines(&self) -> impl Iterator<Item = String> {
        let entry_points = self.instructions.iter();
        entry_points
            .filter(|it| self.debug_op(it) == Some(DebugOp::DebugEntryPoint))
            .filter_map(|it| self.string(it.operand(5)))
    }

    fn processes(&self) -> Vec<String> {
        let declared = self.all(Op::ModuleProcessed).map(|it| it.string(0));
        let files = self.embedded_files();
        let in_comments = files.iter().flat_map(|file| file.split_preamble().0);
        declared.chain(in_comments.map(str::to_owned)).collect()
    }
}

/// Those before any comment on a line.
pub(crate) fn identifiers(line: &str) -> impl Iterator<Item = &str> {
    let code = line.split("//").flat_map(|it| it.split("/*")).next().unwrap_or(line);
    code.split(|it: char| !it.is_alphanumeric() && it != '_')
        .filter(|word| word.starts_with(|it: char| !it.is_ascii_digit()))
}
