use vkreel_shader::{CompileOptions, Language, Module, ShaderError, Stage, compile};

use crate::{LIT, PLAIN, SOURCES, assert_valid, entry, module, run_tool, to_bytes};

#[test]
fn the_disassembly_assembles_to_the_same_module() {
    let canonical = |binary: &[u8]| {
        let renumbered = run_tool("spirv-opt", &["--compact-ids", "-o", "-"], binary);
        String::from_utf8(run_tool("spirv-dis", &["--no-header", "--raw-id"], &renumbered)).unwrap()
    };
    for source in SOURCES {
        let module = module(source);
        let assembled = run_tool(
            "spirv-as",
            &["--target-env", "spv1.3", "-o", "-"],
            module.disassemble().as_bytes(),
        );
        assert_eq!(canonical(&assembled), canonical(&to_bytes(&module.to_words())));
    }
}

#[test]
fn translated_source_compiles_again_with_the_same_interface() {
    for (source, language) in [(LIT, Language::Glsl), (PLAIN, Language::Glsl), (PLAIN, Language::Hlsl)] {
        let original = module(source);
        let text = entry(&original).translate(language).unwrap();
        let again = Module::from_words(&compile(&text, &CompileOptions::new(language, source.0)).unwrap()).unwrap();
        assert_valid(&again.to_words());
        let interface = |module: &Module| {
            let reflection = entry(module).reflect().unwrap();
            let bindings: Vec<_> = reflection
                .resources
                .iter()
                .map(|it| (it.set, it.binding, it.kind))
                .collect();
            (
                bindings,
                reflection
                    .inputs
                    .iter()
                    .filter_map(|input| input.location)
                    .collect::<Vec<_>>(),
            )
        };
        assert_eq!(interface(&again), interface(&original));
    }
}

#[test]
fn source_is_found_in_both_kinds_of_debug_information() {
    let compiled = module(PLAIN);
    assert_eq!(compiled.source_language().as_deref(), Some("GLSL"));
    assert_eq!(compiled.source_files()[0].text, PLAIN.1);

    let assembly = r#"OpCapability Shader
        %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
        %name = OpString "a.hlsl"
        %start = OpString "float4 main"
        %rest = OpString "() {}"
        %void = OpTypeVoid
        %source = OpExtInst %void %debug DebugSource %name %start
        %more = OpExtInst %void %debug DebugSourceContinued %rest"#;
    let files = Module::parse(&run_tool("spirv-as", &["-o", "-"], assembly.as_bytes()))
        .unwrap()
        .source_files();
    assert_eq!(
        (files[0].name.as_str(), files[0].text.as_str()),
        ("a.hlsl", "float4 main() {}")
    );
}

#[test]
fn compiler_errors_have_their_lines() {
    let lines = |source, language| match compile(source, &CompileOptions::new(language, Stage::Fragment)) {
        Err(ShaderError::Compile(diagnostics)) => (diagnostics[0].line, diagnostics[0].message.clone()),
        other => panic!("{other:?}"),
    };
    let (line, message) = lines(
        "\u{feff}#version 450\r\n\r\nvoid main() {\r\n  missing = 1;\r\n}",
        Language::Glsl,
    );
    assert!(line == Some(4) && message.contains("missing"), "{line:?} {message}");
    assert_eq!(
        lines("float4 main() : SV_Target {\n  return missing;\n}", Language::Hlsl).0,
        Some(2)
    );
    assert!(lines("#version 450\n", Language::Glsl).1.contains("entry point"));
    assert!(
        lines("#version 450\n#include \"a.glsl\"\nvoid main() {}", Language::Glsl)
            .1
            .contains("include")
    );
    assert!(lines("#\0v\0", Language::Glsl).1.contains("UTF-16"));
}

#[test]
fn a_replacement_takes_the_name_of_the_entry_point_it_replaces() {
    let hlsl = "Texture2D image : register(t1); SamplerState linear_filter : register(s2);
        float4 shade(float2 uv : TEXCOORD0) : SV_Target { return image.Sample(linear_filter, uv); }";
    for (language, source, source_function) in [(Language::Glsl, LIT.1, "main"), (Language::Hlsl, hlsl, "shade")] {
        let options = CompileOptions {
            entry_point: "fs_main",
            source_function,
            ..CompileOptions::new(language, LIT.0)
        };
        let module = Module::from_words(&compile(source, &options).unwrap()).unwrap();
        assert_valid(&module.to_words());
        assert_eq!(entry(&module).name, "fs_main");
        let error = module.entry_point("main", "Pixel".parse().unwrap()).unwrap_err();
        assert_eq!(
            error.to_string(),
            "the module has no fragment entry point 'main'; it has: fragment 'fs_main'"
        );
    }
}

#[test]
fn hlsl_shows_tightly_packed_uniform_blocks_as_words() {
    let source = "#version 450
        #extension GL_EXT_scalar_block_layout : require
        layout(binding = 0, scalar) uniform Words { uint words[8]; };
        layout(binding = 1) buffer Result { uint result; };
        void main() { result = words[gl_NumWorkGroups.x]; }";
    let hlsl = entry(&module((Stage::Compute, source)))
        .translate(Language::Hlsl)
        .unwrap();
    assert!(
        hlsl.starts_with("// HLSL cannot express") && hlsl.contains("_Load("),
        "{hlsl}"
    );
}
