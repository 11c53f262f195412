use vkreel_shader::{BuildSettings, CompileOptions, Language, Module, ShaderError, SourceFile, Stage, compile_with};

use crate::{SOURCES, assert_valid, entry, module, run_tool};

fn assembled(instructions: &str) -> Module {
    Module::parse(&run_tool("spirv-as", &["-o", "-"], instructions.as_bytes())).unwrap()
}

fn compiled(source: &str, files: &[(&str, &str)]) -> Result<Module, ShaderError> {
    let file = |(name, text): &(&str, &str)| SourceFile {
        name: (*name).to_owned(),
        text: (*text).to_owned(),
    };
    let settings = BuildSettings {
        macros: vec![("DEPTH".to_owned(), "3".to_owned())],
        file_name: Some("shaders/main.comp".to_owned()),
        included_files: files.iter().map(file).collect(),
        ..BuildSettings::default()
    };
    let options = CompileOptions::new(Language::Glsl, Stage::Compute);
    Module::from_words(&compile_with(source, &options, &settings)?)
}

#[test]
fn macros_are_read_from_glslang_in_both_forms_and_from_dxc() {
    let macros = |instructions: &str| {
        let macros = assembled(instructions).build_settings().macros;
        Vec::from_iter(macros.iter().map(|(name, value)| format!("{name}={value}")))
    };
    let declared = r#"OpModuleProcessed "define-macro A=(1 + 2)"
        OpModuleProcessed "define-macro B"
        OpModuleProcessed "define-macro C"
        OpModuleProcessed "undef-macro B""#;
    assert_eq!(macros(declared), ["A=(1 + 2)", "C="]);
    let in_comments = "%name = OpString \"a\"
        OpSource GLSL 450 %name \"// OpModuleProcessed define-macro A=1\n#line 1\n#version 450\"";
    assert_eq!(macros(in_comments), ["A=1"]);
    let dxc = r#"OpModuleProcessed "dxc-cl-option: a.hlsl -E main -D A=2 -DB -spirv""#;
    assert_eq!(macros(dxc), ["A=2", "B=1"]);
}

#[test]
fn macros_that_a_compiler_does_not_record_are_named() {
    let source = "#ifndef GUARD\n#define GUARD\n#define OWN 1\n#if OWN && defined(GL_ES) || LIGHTS > 2u\n#endif\n\
                  #ifndef SIZE\n#define SIZE 4\n#endif\n#endif";
    let module = assembled(&format!("%name = OpString \"a\"\nOpSource GLSL 450 %name \"{source}\""));
    assert_eq!(module.unrecorded_macros(), ["LIGHTS", "SIZE"]);
}

#[test]
fn included_files_are_found_beside_their_includer_and_keep_their_lines() {
    let files = [
        ("other/size.glsl", "#define WIDTH 9"),
        (
            "./shaders/lib/size.glsl",
            "#pragma once\n#include \"all.glsl\"\nconst int WIDTH = 5;",
        ),
        (
            "shaders/lib/all.glsl",
            "#include \"size.glsl\"\n#include \"size.glsl\"\nint one() {\n return 1; }",
        ),
    ];
    let source = "#version 450\n#if 0\n#include \"other/size.glsl\"\n#include \"absent\"\n#endif\n\
                  /*\n#include \"other/size.glsl\"\n*/\n#include \"lib/all.glsl\"\n\
                  layout(local_size_x = WIDTH, local_size_z = DEPTH) in;\nvoid main() { one(); }";
    let module = compiled(source, &files).unwrap();
    assert_valid(&module.to_words());
    assert_eq!(entry(&module).reflect().unwrap().workgroup_size, Some([5, 1, 3]));
    assert!(module.source_files().iter().any(|file| file.text == files[2].1));

    let first_error = |source: &str, files: &[_]| match compiled(source, files) {
        Err(ShaderError::Compile(errors)) => errors[0].to_string(),
        other => panic!("{other:?}"),
    };
    assert!(first_error(&source.replace("one();", "two();"), &files).starts_with("line 11: "));
    let broken = [("shaders/lib/all.glsl", "\nint one() { return none; }")];
    assert!(first_error(source, &broken).starts_with("shaders/lib/all.glsl, line 2: "));
}

#[test]
fn files_that_include_each_other_twice_over_are_refused() {
    let texts = Vec::from_iter((0..40).map(|n| {
        (
            n.to_string(),
            format!("#include \"{}\"\n{:4000}\n", n + 1, "").repeat(2),
        )
    }));
    let files = Vec::from_iter(texts.iter().map(|(name, text)| (name.as_str(), text.as_str())));
    let error = compiled("#version 450\n#include \"0\"", &files).unwrap_err();
    assert!(error.to_string().contains("too long"), "{error}");
}

#[test]
fn a_translation_that_is_offered_for_editing_is_valid_when_compiled() {
    let mut offered = 0;
    for source in SOURCES {
        let module = module(source);
        for language in [Language::Glsl, Language::Hlsl] {
            let Ok(text) = entry(&module).translate(language) else {
                continue;
            };
            if entry(&module).why_not_editable(&text, language).is_none() {
                let options = CompileOptions {
                    spirv_version: module.version(),
                    ..CompileOptions::new(language, source.0)
                };
                assert_valid(&vkreel_shader::compile(&text, &options).unwrap());
                offered += 1;
            }
        }
    }
    assert!(offered > SOURCES.len());
}

#[test]
fn hlsl_keeps_specialisation_constants_and_the_size_of_points() {
    let source = "#version 450
        layout(constant_id = 7) const int COUNT = 3;
        void main() { gl_Position = vec4(COUNT + 1); gl_PointSize = 2; }";
    let original = module((Stage::Vertex, source));
    let text = entry(&original).translate(Language::Hlsl).unwrap();
    assert_eq!(entry(&original).why_not_editable(&text, Language::Hlsl), None, "{text}");
    let words = vkreel_shader::compile(&text, &CompileOptions::new(Language::Hlsl, Stage::Vertex)).unwrap();
    assert_valid(&words);
    let again = entry(&Module::from_words(&words).unwrap()).reflect().unwrap();
    assert_eq!(again.specialization_constants[0].constant_id, 7);
}

#[test]
fn a_translation_that_would_be_another_shader_says_why() {
    let reason = |stage, code: &str| {
        let module = module((stage, &format!("#version 450\n{code}")));
        let text = entry(&module).translate(Language::Hlsl).unwrap();
        entry(&module).why_not_editable(&text, Language::Hlsl).unwrap()
    };
    let feedback = "layout(location = 0, xfb_offset = 0) out vec4 kept; void main() { kept = vec4(1); }";
    assert!(reason(Stage::Vertex, feedback).contains("Xfb"));
    let input = "layout(binding = 2, input_attachment_index = 0) uniform subpassInput below;
        layout(location = 0) out vec4 color; void main() { color = subpassLoad(below); }";
    assert!(reason(Stage::Fragment, input).contains("set 0, binding 2"));
}
