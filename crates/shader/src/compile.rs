//! Compiles GLSL and HLSL with glslang, and hands Slang to its own compiler.
//!
//! This calls glslang's C interface, because the safe wrapper cannot ask for the line numbers and source text that
//! the debugger shows.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char};

use glslang_sys as sys;

use crate::includes::Sources;
use crate::slang::{SlangTarget, compile_slang};
use crate::{BuildSettings, Diagnostic, Language, Module, ShaderError, Stage};

/// What [`compile`] makes of a source.
#[derive(Clone, Copy, Debug)]
pub struct CompileOptions<'a> {
    pub language: Language,
    pub stage: Stage,
    /// The name of the module's entry point.
    pub entry_point: &'a str,
    /// The function of the source that becomes the entry point. In GLSL it is always `main`.
    pub source_function: &'a str,
    /// Major and minor. That of the module being replaced is sure to suit the device.
    pub spirv_version: [u8; 2],
}

impl CompileOptions<'_> {
    /// An entry point `main`, in SPIR-V 1.0.
    pub fn new(language: Language, stage: Stage) -> Self {
        Self {
            language,
            stage,
            entry_point: "main",
            source_function: "main",
            spirv_version: [1, 0],
        }
    }
}

/// Compiles a shader to the words of a module that holds its names, lines and source.
pub fn compile(source: &str, options: &CompileOptions<'_>) -> Result<Vec<u32>, ShaderError> {
    compile_with(source, options, &BuildSettings::default())
}

/// As [`compile`], with macros and files to include. A macro that the source defines anew takes the source's value.
pub fn compile_with(
    source: &str,
    options: &CompileOptions<'_>,
    settings: &BuildSettings,
) -> Result<Vec<u32>, ShaderError> {
    let usual_name = match options.language {
        Language::Glsl => "shader.glsl",
        Language::Hlsl => "shader.hlsl",
        Language::Slang => "shader.slang",
    };
    let file_name = settings.file_name.as_deref().filter(|name| !name.is_empty());
    let source = source.trim_start_matches('\u{feff}');
    let sources = Sources::new(file_name.unwrap_or(usual_name), source, &settings.included_files);
    if options.language == Language::Slang {
        let target = SlangTarget {
            stage: options.stage,
            entry_point: options.entry_point,
            source_function: options.source_function,
            minor_version: options.spirv_version[1],
        };
        return compile_slang(&sources, &target, settings);
    }
    let mut settings = settings.clone();
    loop {
        let errors = match run_glslang(&sources, options, &settings) {
            Ok(words) => return Ok(Module::from_words(&words)?.with_source_files(&sources.files)),
            Err(ShaderError::Compile(errors)) => errors,
            Err(other) => return Err(other),
        };
        let is_redefined = |(name, _): &(String, String)| {
            let mut redefinitions = errors.iter().filter(|it| it.message.contains("Macro redefined"));
            redefinitions.any(|it| it.message.ends_with(&format!(" {name}")))
        };
        match settings.macros.iter().position(is_redefined) {
            Some(index) => drop(settings.macros.remove(index)),
            None => return Err(ShaderError::Compile(errors)),
        }
    }
}

fn run_glslang(
    sources: &Sources,
    options: &CompileOptions<'_>,
    settings: &BuildSettings,
) -> Result<Vec<u32>, ShaderError> {
    let text = |text: &str| CString::new(text).map_err(|_| failure("the text holds a zero byte; is it UTF-16?"));
    let expanded = sources
        .expand()
        .ok_or_else(|| failure("the included files are too long, or nest too deep"))?;
    let source = text(&expanded)?;
    let main_text = text(&sources.files[0].text)?;
    let file_name = text(&sources.files[0].name)?;
    let definitions = settings
        .macros
        .iter()
        .map(|(name, value)| format!("#define {name} {value}\n"));
    // The `#line` directives around an included file give its name.
    let extension = "#extension GL_GOOGLE_cpp_style_line_directive : enable\n".to_owned();
    let names_files = sources.files.len() > 1 && options.language == Language::Glsl;
    let preamble = text(&String::from_iter(
        names_files.then_some(extension).into_iter().chain(definitions),
    ))?;
    let entry_point = text(options.entry_point)?;
    let source_function = text(options.source_function)?;
    glslang::Compiler::acquire().ok_or_else(|| failure("the compiler did not start"))?;
    let limits = glslang::limits::DEFAULT_LIMITS;
    let input = describe_input(&source, &limits, options);
    // SAFETY: glslang is initialised, and `input` and all that it points to outlive the compilation.
    let compilation = unsafe {
        Compilation {
            shader: sys::glslang_shader_create(&input),
            program: sys::glslang_program_create(),
        }
    };
    if compilation.shader.is_null() {
        return Err(failure("the compiler refused the source"));
    }
    // SAFETY: the compilation's handles are live, the strings end in zero and outlive it, and the calls come in the order that
    // glslang requires. The logs and the words are copied before the compilation frees them.
    unsafe {
        sys::glslang_shader_set_entry_point(compilation.shader, entry_point.as_ptr());
        sys::glslang_shader_set_source_entry_point(compilation.shader, source_function.as_ptr());
        sys::glslang_shader_set_preamble(compilation.shader, preamble.as_ptr());
        sys::glslang_shader_set_invert_y(compilation.shader, settings.inverts_y);
        if options.language == Language::Hlsl {
            sys::glslang_shader_set_options(compilation.shader, sys::glslang_shader_options_t::AUTO_MAP_LOCATIONS.0);
        }
        // Parsing preprocesses too; a separate pass would only lose the original text.
        sys::glslang_shader_set_preprocessed_code(compilation.shader, source.as_ptr());
        if sys::glslang_shader_parse(compilation.shader, &input) == 0 {
            return Err(errors_in(sys::glslang_shader_get_info_log(compilation.shader), sources));
        }
        sys::glslang_program_add_shader(compilation.program, compilation.shader);
        if sys::glslang_program_link(compilation.program, input.messages.0) == 0 {
            return Err(errors_in(
                sys::glslang_program_get_info_log(compilation.program),
                sources,
            ));
        }
        sys::glslang_program_set_source_file(compilation.program, input.stage, file_name.as_ptr());
        sys::glslang_program_add_source_text(
            compilation.program,
            input.stage,
            main_text.as_ptr(),
            main_text.count_bytes(),
        );
        let mut generation = sys::glslang_spv_options_t {
            generate_debug_info: true,
            ..std::mem::zeroed()
        };
        sys::glslang_program_SPIRV_generate_with_options(compilation.program, input.stage, &mut generation);
        let mut words = vec![0; sys::glslang_program_SPIRV_get_size(compilation.program)];
        sys::glslang_program_SPIRV_get(compilation.program, words.as_mut_ptr());
        Ok(words)
    }
}

struct Compilation {
    shader: *mut sys::glslang_shader_t,
    program: *mut sys::glslang_program_t,
}

impl Drop for Compilation {
    fn drop(&mut self) {
        // SAFETY: the compilation owns both, the program refers to the shader and so goes first, and null is ignored.
        unsafe {
            sys::glslang_program_delete(self.program);
            sys::glslang_shader_delete(self.shader);
        }
    }
}

fn describe_input(
    source: &CStr,
    limits: &glslang::limits::ResourceLimits,
    options: &CompileOptions<'_>,
) -> sys::glslang_input_t {
    use sys::{
        glslang_messages_t as Messages, glslang_target_client_version_t as Vulkan,
        glslang_target_language_version_t as Spirv,
    };
    let (client_version, target_language_version) = match options.spirv_version[1] {
        0 => (Vulkan::Vulkan1_0, Spirv::SPIRV1_0),
        1 => (Vulkan::Vulkan1_1, Spirv::SPIRV1_1),
        2 => (Vulkan::Vulkan1_1, Spirv::SPIRV1_2),
        3 => (Vulkan::Vulkan1_1, Spirv::SPIRV1_3),
        4 => (Vulkan::Vulkan1_1, Spirv::SPIRV1_4),
        5 => (Vulkan::Vulkan1_2, Spirv::SPIRV1_5),
        _ => (Vulkan::Vulkan1_3, Spirv::SPIRV1_6),
    };
    let rules = Messages::SPV_RULES | Messages::VULKAN_RULES | Messages::CASCADING_ERRORS;
    let (language, messages) = match options.language {
        Language::Glsl => (sys::glslang_source_t::GLSL, rules),
        Language::Hlsl | Language::Slang => (
            sys::glslang_source_t::HLSL,
            rules | Messages::READ_HLSL | Messages::HLSL_OFFSETS,
        ),
    };
    sys::glslang_input_t {
        language,
        stage: glslang_stage(options.stage),
        client: sys::glslang_client_t::Vulkan,
        client_version,
        target_language: sys::glslang_target_language_t::SPIRV,
        target_language_version,
        code: source.as_ptr(),
        default_version: 450,
        default_profile: sys::glslang_profile_t::None,
        force_default_version_and_profile: 0,
        forward_compatible: 0,
        messages,
        // The wrapper's limits are a transparent cover on the C struct.
        resource: std::ptr::from_ref(limits).cast(),
        callbacks: sys::glsl_include_callbacks_s {
            include_system: None,
            include_local: None,
            free_include_result: None,
        },
        callbacks_ctx: std::ptr::null_mut(),
    }
}

fn glslang_stage(stage: Stage) -> sys::glslang_stage_t {
    use sys::glslang_stage_t as Glslang;
    match stage {
        Stage::Vertex => Glslang::Vertex,
        Stage::TessellationControl => Glslang::TesselationControl,
        Stage::TessellationEvaluation => Glslang::TesselationEvaluation,
        Stage::Geometry => Glslang::Geometry,
        Stage::Fragment => Glslang::Fragment,
        Stage::Compute => Glslang::Compute,
        Stage::Task => Glslang::Task,
        Stage::Mesh => Glslang::Mesh,
        Stage::RayGeneration => Glslang::RayGeneration,
        Stage::AnyHit => Glslang::AnyHit,
        Stage::ClosestHit => Glslang::ClosestHit,
        Stage::Miss => Glslang::Miss,
        Stage::Intersection => Glslang::Intersect,
        Stage::Callable => Glslang::Callable,
    }
}

fn failure(message: &str) -> ShaderError {
    ShaderError::Compile(vec![Diagnostic {
        line: None,
        message: message.to_owned(),
    }])
}

/// Picks the errors out of a log, whose lines look like `ERROR: 0:12: 'x' : undeclared identifier`.
///
/// # Safety
/// `log` must point to a string that ends in zero.
unsafe fn errors_in(log: *const c_char, sources: &Sources) -> ShaderError {
    // SAFETY: the caller promises it.
    let log = unsafe { CStr::from_ptr(log) }.to_string_lossy();
    let errors = log.lines().filter_map(|line| line.strip_prefix("ERROR: "));
    let diagnostics: Vec<_> = errors
        .filter(|it| !it.ends_with("No code generated."))
        .map(|error| parse_error(error, sources))
        .collect();
    if diagnostics.is_empty() {
        failure(log.trim())
    } else {
        ShaderError::Compile(diagnostics)
    }
}

fn parse_error(error: &str, sources: &Sources) -> Diagnostic {
    let tidy = |message: &str| message.trim_start_matches("'' :").trim().to_owned();
    let located = error.split_once(": ").and_then(|(place, message)| {
        let (file, line) = place.rsplit_once(':')?;
        Some(sources.diagnostic(file, line.parse().ok()?, &tidy(message)))
    });
    located.unwrap_or_else(|| Diagnostic {
        line: None,
        message: tidy(error),
    })
}
