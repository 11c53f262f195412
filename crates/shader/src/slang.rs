//! Compiles Slang with the compiler that is installed, in a process of its own and a temporary folder.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use rspirv::spirv::{Op, SourceLanguage};

use crate::build_settings::identifiers;
use crate::includes::{Sources, path_parts};
use crate::module::{Instruction, string_words};
use crate::rewrite::Editor;
use crate::{BuildSettings, Diagnostic, EntryPoint, Module, ShaderError, Stage};

const LIBRARY_DRIVER: &str = include_str!("slang_library.py");
/// The exit status of that script where SlangPy is not installed.
const NO_LIBRARY: i32 = 77;
/// It names an interpreter to try before `python3`.
const PYTHON_VARIABLE: &str = "VKREEL_PYTHON";
const OUTPUT: &str = "compiled.spv";
/// Slang writes no older SPIR-V.
const LEAST_MINOR_VERSION: u8 = 3;

/// What the compiler is to make.
pub(crate) struct SlangTarget<'a> {
    pub stage: Stage,
    pub entry_point: &'a str,
    /// If the text has no such function, it is the first that is marked as a shader of the stage.
    pub source_function: &'a str,
    pub minor_version: u8,
}

fn failure(message: impl ToString) -> ShaderError {
    let message = message.to_string();
    ShaderError::Compile(vec![Diagnostic { line: None, message }])
}

pub(crate) fn compile_slang(
    sources: &Sources,
    target: &SlangTarget,
    settings: &BuildSettings,
) -> Result<Vec<u32>, ShaderError> {
    let folder = tempfile::tempdir().map_err(failure)?;
    let paths =
        write_files(sources, folder.path()).map_err(|error| failure(format!("cannot write its files: {error}")))?;
    refuse_outer_files(sources, &paths, folder.path())?;
    let output = run_compiler(&arguments(sources, &paths, target, settings), folder.path())?;
    let file_at = |path: &str| {
        let own = paths.iter().position(|own| Path::new(path).ends_with(own));
        own.map(|index| sources.files[index].name.as_str())
    };
    if !output.status.success() {
        let log = String::from_utf8_lossy(&output.stderr);
        let errors = errors_in(&log).into_iter().map(|(message, place)| {
            match place.and_then(|(path, line)| Some((file_at(path)?, line))) {
                Some((file, line)) => sources.diagnostic(file, line, &message),
                None => Diagnostic { line: None, message },
            }
        });
        let errors = Some(Vec::from_iter(errors)).filter(|it| !it.is_empty());
        let unexplained = || failure(format!("Slang's compiler ended with {}: {}", output.status, log.trim()));
        return Err(errors.map_or_else(unexplained, ShaderError::Compile));
    }
    let compiled = std::fs::read(folder.path().join(OUTPUT)).map_err(|_| no_shader(target))?;
    let mut module = Module::parse(&compiled)?;
    for instruction in module.instructions.iter_mut().filter(|it| it.op == Op::String) {
        if let Some(name) = file_at(&instruction.string(0)) {
            *instruction = Instruction::new(Op::String, 0, instruction.result, &string_words(name));
        }
    }
    // A validation layer that is older than Slang refuses its number.
    let languages = module.instructions.iter_mut().filter(|it| it.op == Op::Source);
    languages
        .filter_map(|it| it.operands.first_mut())
        .for_each(|it| *it = SourceLanguage::Unknown as u32);
    let module = Module::from_words(&module.with_source_files(&sources.files))?;
    let entry = module.entry_points().find(|it| it.stage == target.stage);
    let entry = EntryPoint {
        name: target.entry_point.to_owned(),
        ..entry.ok_or_else(|| no_shader(target))?
    };
    Ok(Editor::new(&entry).finish(entry.function))
}

fn no_shader(target: &SlangTarget) -> ShaderError {
    let (function, stage) = (target.source_function, stage_name(target.stage));
    failure(format!(
        "there is no function '{function}', and none is marked with [shader(\"{stage}\")]"
    ))
}

/// The search path is not recorded, so it is every folder that a file lies under.
fn search_folders(paths: &[PathBuf]) -> BTreeSet<&Path> {
    let folders = paths.iter().flat_map(|path| path.ancestors().skip(1));
    folders.filter(|it| it.starts_with("source")).collect()
}

/// A text may come from a capture, and is not to make the compiler quote the user's files. Macros can hide a directive,
/// so every quoted text counts as a path.
fn refuse_outer_files(sources: &Sources, paths: &[PathBuf], folder: &Path) -> Result<(), ShaderError> {
    let folder = folder.canonicalize().map_err(failure)?;
    let folders = search_folders(paths);
    let is_outer = |path: PathBuf| {
        path.canonicalize()
            .is_ok_and(|it| it.is_file() && !it.starts_with(&folder))
    };
    for file in &sources.files {
        let text = file.text.replace("\r", "").replace("\\\n", "").replace('\\', "/");
        for quoted in text
            .split(['"', '<', '>'])
            .filter(|it| it.starts_with('/') || it.contains(".."))
        {
            let names = [quoted.to_owned(), format!("{quoted}.slang")];
            if (folders.iter()).any(|own| names.iter().any(|name| is_outer(folder.join(own).join(name)))) {
                return Err(failure(format!(
                    "'{quoted}' is no file of the text, nor one that the module embeds"
                )));
            }
        }
    }
    Ok(())
}

/// Gives the path of each in the folder. Of two with one path, the first counts.
fn write_files(sources: &Sources, folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for file in &sources.files {
        let mut path = PathBuf::from_iter(["source"].into_iter().chain(path_parts(&file.name)));
        if paths.is_empty() && path.extension().is_none_or(|it| it != "slang" && it != "hlsl") {
            path.push("main.slang");
        }
        if !paths.contains(&path) {
            path.parent()
                .map_or(Ok(()), |parent| std::fs::create_dir_all(folder.join(parent)))?;
            std::fs::write(folder.join(&path), &file.text)?;
        }
        paths.push(path);
    }
    Ok(paths)
}

fn arguments(sources: &Sources, paths: &[PathBuf], target: &SlangTarget, settings: &BuildSettings) -> Vec<String> {
    // Their extensions need SPIR-V 1.4, which Slang does not see to.
    let needs_more = target.stage.traces_rays() || matches!(target.stage, Stage::Task | Stage::Mesh);
    let least = if needs_more { 4 } else { LEAST_MINOR_VERSION };
    let profile = format!("spirv_1_{}", target.minor_version.max(least));
    // More debug information would need a device with extensions for it.
    let fixed = [
        "-target",
        "spirv",
        "-profile",
        &profile,
        "-g1",
        "-O0",
        "-fvk-use-entrypoint-name",
        "-o",
        OUTPUT,
    ];
    let mut arguments = vec![paths[0].display().to_string()];
    arguments.extend(fixed.map(str::to_owned));
    let mut words = sources.files[0].text.lines().flat_map(identifiers);
    if words.any(|word| word == target.source_function) {
        arguments.extend(["-entry", target.source_function, "-stage", stage_name(target.stage)].map(str::to_owned));
    }
    arguments.extend(
        search_folders(paths)
            .into_iter()
            .map(|folder| format!("-I{}", folder.display())),
    );
    arguments.extend(settings.macros.iter().map(|(name, value)| format!("-D{name}={value}")));
    arguments.extend(settings.slang_options.iter().map(|option| (*option).to_owned()));
    arguments.extend(settings.inverts_y.then(|| "-fvk-invert-y".to_owned()));
    arguments
}

fn stage_name(stage: Stage) -> &'static str {
    match stage {
        Stage::TessellationControl => "hull",
        Stage::TessellationEvaluation => "domain",
        Stage::Task => "amplification",
        Stage::RayGeneration => "raygeneration",
        Stage::AnyHit => "anyhit",
        Stage::ClosestHit => "closesthit",
        other => other.name(),
    }
}

fn run_compiler(arguments: &[String], folder: &Path) -> Result<Output, ShaderError> {
    let interpreters = std::env::var_os(PYTHON_VARIABLE).into_iter().chain(["python3".into()]);
    let through_library = interpreters.map(|interpreter| {
        let mut command = Command::new(interpreter);
        command.args(["-c", LIBRARY_DRIVER]);
        command
    });
    for mut command in [Command::new("slangc")].into_iter().chain(through_library) {
        match command
            .args(arguments)
            .current_dir(folder)
            .stdin(Stdio::null())
            .output()
        {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => {
                return Err(failure(format!(
                    "cannot run {}: {error}",
                    command.get_program().display()
                )));
            }
            Ok(output) if output.status.code() == Some(NO_LIBRARY) => {}
            Ok(output) => return Ok(output),
        }
    }
    Err(ShaderError::NoSlangCompiler)
}

/// Each message, with its path and line. Older compilers write `a.slang(9): error 30015: message`, and newer ones
/// `error[E30015]: title`, then `--> a.slang:9:64`, and then the message under a `^`.
fn errors_in(log: &str) -> Vec<(String, Option<(&str, u32)>)> {
    let mut errors: Vec<(String, Option<(&str, u32)>)> = Vec::new();
    let mut is_in_error = false;
    for line in log.lines() {
        let after_colon = |text: &str| text.split_once(": ").map_or(text, |it| it.1).to_owned();
        let open = errors.last_mut().filter(|_| is_in_error);
        if let Some((place, rest)) = line.split_once("): ").filter(|it| it.1.contains("error ")) {
            let place = place
                .rsplit_once('(')
                .and_then(|(path, line)| Some((path, line.parse().ok()?)));
            errors.push((after_colon(rest), place));
        } else if line.starts_with("error") || line.starts_with("fatal error") {
            errors.push((after_colon(line), None));
            is_in_error = true;
        } else if line.starts_with("warning") || line.starts_with("note") {
            is_in_error = false;
        } else if let Some((message, place)) = open {
            if let Some(written) = line.trim_start().strip_prefix("--> ") {
                let mut parts = written.rsplitn(3, ':').skip(1);
                *place = place.or(parts.next().and_then(|line| Some((parts.next()?, line.parse().ok()?))));
            } else if let Some(marked) = line.trim_start_matches([' ', '|']).strip_prefix('^') {
                let detail = marked.trim_start_matches(['^', ' ']);
                *message = if detail.is_empty() {
                    message.clone()
                } else {
                    detail.to_owned()
                };
            }
        }
    }
    errors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_may_not_name_a_file_of_the_disk() {
        let secret = tempfile::NamedTempFile::new().unwrap();
        let target = SlangTarget {
            stage: Stage::Compute,
            entry_point: "main",
            source_function: "main",
            minor_version: 5,
        };
        for start in ["", "../../../../../.."] {
            let text = format!("#/**/include \"{start}{}\"", secret.path().display());
            let compiled = compile_slang(&Sources::new("a.slang", &text, &[]), &target, &BuildSettings::default());
            assert!(compiled.unwrap_err().to_string().contains("is no file of the text"));
        }
    }

    #[test]
    fn errors_of_older_and_newer_compilers_have_their_lines() {
        let older =
            "source/a.slang(3): warning 15205: idle\nsource/a.slang(9): error 30015: undefined identifier 'K'.\n";
        let newer = "warning[E1]: idle\n --> source/a.slang:3:1\n  | ^ idle\nerror[E30015]: undefined identifier\n \
                     --> source/a.slang:9:64\n  |\n9 | o = K;\n  |     ^ undefined identifier 'K'.\n--'\n";
        for log in [older, newer] {
            assert_eq!(
                errors_in(log),
                [("undefined identifier 'K'.".to_owned(), Some(("source/a.slang", 9)))]
            );
        }
    }
}
