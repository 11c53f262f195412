//! The texts of shaders' messages. Those expected are what the Khronos validation layer prints for the same calls.

use super::shader_edits::require_slang;
use super::*;

/// Each has a format, its arguments in GLSL, and the message.
const WORDS: &[[&str; 3]] = &[
    ["%d %i %u", "-7, -7, 4000000000u", "-7 -7 4000000000"],
    ["%d %u %x", "4000000000u, -7, -7", "-294967296 4294967289 fffffff9"],
    [
        "%X %o %08x|%5d|%.4d",
        "48879u, 8u, 255u, 42, 42",
        "BEEF 10 000000ff|   42|0042",
    ],
    [
        "%f %1.2f %10.3f %.0f",
        "3.25, -0.125, 3.14159, 2.5",
        "3.250000 -0.12      3.142 2",
    ],
    [
        "%e %E %g %G",
        "1536.0, 1536.0, 0.00001, 1e20",
        "1.536000e+03 1.536000E+03 1e-05 1E+20",
    ],
    ["%a %A %.2a", "0.75, 0.1, 0.1", "0x1.8p-1 0X1.99999AP-4 0x1.9ap-4"],
    ["%%d %d%% %d", "1, true", "%d 1% 1"],
    ["%v3f", "vec3(1, 2.5, -3)", "1.000000, 2.500000, -3.000000"],
    [
        "%1.1v2f|%6v2i|%v2x",
        "vec2(1, 2), ivec2(1, -2), uvec2(255, 16)",
        "1.0, 2.0|     1,     -2|ff, 10",
    ],
];
const OTHER_WIDTHS: &[[&str; 3]] = &[
    [
        "%lu %lx",
        "uint64_t(1) << 40, uint64_t(1) << 40",
        "1099511627776 10000000000",
    ],
    [
        "%ul %p",
        "uint64_t(255) << 32, uint64_t(255) << 32",
        "ff00000000 0xff00000000",
    ],
    ["%ld %016lx", "int64_t(-5), uint64_t(255)", "-5 00000000000000ff"],
    ["%f %f", "double(1) / double(3), float16_t(1.5)", "0.333333 1.500000"],
    ["%d %x %u", "int16_t(-3), int16_t(-3), uint16_t(65535)", "-3 fffd 65535"],
    ["%d %u %d", "int8_t(-3), int8_t(-3), uint8_t(200)", "-3 253 200"],
];

fn check(language: &str, cases: &[[&str; 3]], source_of: impl Fn(String) -> String) {
    let frame = Inspected::of("wide-vertices --frames 1").unwrap();
    if language == "slang" {
        require_slang(&frame);
    }
    let calls = cases
        .iter()
        .map(|[format, arguments, _]| format!("printf(\"{format}\", {arguments});\n"));
    let source = source_of(calls.collect());
    frame.ask(
        "add_experiment",
        json!({"kind": "shader", "stage": "vertex", "language": language, "source": source}),
    );
    let prints = frame.ask("list_shader_prints", json!({"invocation": [1]}));
    let expected = Vec::from_iter(cases.iter().map(|it| it[2]));
    assert_eq!(each(&prints["events"][0]["messages"], "text"), json!(expected));
}

fn as_hlsl(calls: String) -> String {
    let calls = calls
        .replace("ivec", "int")
        .replace("uvec", "uint")
        .replace("vec", "float");
    format!("float4 main() : SV_Position {{ {calls} return float4(2, 2, 2, 1); }}")
}

#[test]
fn glsl_prints_as_under_the_validation_layer() {
    check("glsl", &[WORDS, OTHER_WIDTHS].concat(), |calls| {
        format!(
            "#version 460\n#extension GL_EXT_debug_printf : require\n\
             #extension GL_EXT_shader_explicit_arithmetic_types : require\n\
             void main() {{ {} gl_Position = vec4(2, 2, 2, 1); }}",
            calls.replace("printf", "debugPrintfEXT")
        )
    });
}

#[test]
fn hlsl_prints_as_under_the_validation_layer() {
    check("hlsl", WORDS, as_hlsl);
}

#[test]
fn slang_prints_as_under_the_validation_layer() {
    check("slang", &[WORDS, OTHER_WIDTHS].concat(), as_hlsl);
}
