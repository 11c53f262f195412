//! Layouts that are written as text, against those that glslang gives the same text.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use vkreel_shader::{BufferLayout, DataType, Packing, Pointee, Shape};

use super::*;

fn parse(text: &str) -> BufferLayout {
    BufferLayout::parse(text, None, &|_| None).unwrap()
}

fn offsets(layout: &BufferLayout) -> Vec<u64> {
    layout.root.data_type.members().iter().map(|it| it.offset).collect()
}

/// Each number's place and type, with arrays and structs taken apart.
fn places(data_type: &DataType, offset: u64) -> Vec<String> {
    match &data_type.shape {
        Shape::Numeric(numeric) => vec![format!("{offset} {numeric:?} {:?}", data_type.pointee)],
        Shape::Array {
            element,
            stride,
            length,
        } => (0..length.unwrap_or(2))
            .flat_map(|index| places(element, offset + index * stride))
            .collect(),
        _ => data_type
            .members()
            .iter()
            .flat_map(|it| places(&it.data_type, offset + it.offset))
            .collect(),
    }
}

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })
}

#[test]
fn members_lie_where_the_compiler_puts_them() {
    const PLAIN: &str =
        "float|vec2|vec3|uvec4|double|dvec3|float16_t|f16vec3|uint8_t|i16vec2|mat2|mat3|mat4x2|dmat2x3|Link";
    let members = |types: String| {
        let member = proptest::string::string_regex(&format!("({types}) @(\\[[1-3]\\]){{0,2}};")).unwrap();
        let numbered = |(index, it): (usize, &String)| it.replace('@', &format!("m{index}"));
        proptest::collection::vec(member, 1..5)
            .prop_map(move |all| String::from_iter(all.iter().enumerate().map(numbered)))
    };
    let texts = (
        members(PLAIN.to_owned()),
        members(format!("{PLAIN}|Inner|Inner")),
        "std140|std430|scalar",
        "row_major|column_major",
    );
    let outcome = runner(60).run(&texts, |(inner, outer, packing, order)| {
        let text = format!(
            "layout(buffer_reference, std430) buffer Link {{ vec3 a, b; }};\nstruct Inner {{ {inner} }};\n\
             layout({packing}, {order}, binding = 0) buffer Block {{ {outer} vec3 rest[]; }} block;\n"
        );
        let extensions = [
            "scalar_block_layout",
            "buffer_reference",
            "shader_explicit_arithmetic_types",
        ];
        let preamble = String::from_iter(extensions.map(|name| format!("#extension GL_EXT_{name} : require\n")));
        let compiled = module((
            Stage::Compute,
            &format!("#version 460\n{preamble}{text}void main() {{ block.rest[0].x = 1; }}"),
        ));
        let data_type = entry(&compiled).reflect().unwrap().resources.remove(0).block.unwrap();
        let expected = places(&data_type, 0);
        prop_assert_eq!(&places(&parse(&text).root.data_type, 0), &expected, "{}", text);
        let written = BufferLayout::text_of(
            &Pointee {
                data_type,
                stride: None,
            },
            &compiled.pointees().unwrap(),
        );
        prop_assert_eq!(&places(&parse(&written).root.data_type, 0), &expected, "{}", written);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn slang_and_loose_members_have_their_known_offsets() {
    let text = "#define COUNT 2\nstruct Item { float3 a : POSITION; half2 b[COUNT * 2], c; Ptr<Item> next; matrix<float, 2, 3> m; }";
    let item = parse(text);
    assert_eq!((offsets(&item), item.root.stride), (vec![0, 12, 28, 32, 40], Some(64)));
    assert_eq!(
        parse(&BufferLayout::text_of(&item.pointees["Item"], &item.pointees)),
        item
    );
    assert_eq!(offsets(&parse("float a; /* b */ vec3 b, c @40")), [0, 4, 40]);
    let packed = BufferLayout::parse("float a; vec3 b; float c[2]; float d", Some(Packing::Std140), &|_| None).unwrap();
    assert_eq!((offsets(&packed), packed.root.stride), (vec![0, 16, 32, 64], Some(80)));
}

#[test]
fn texts_are_read_as_people_keep_them() {
    let shared_header = "\u{feff}#pragma once\r\n#ifndef LIGHT_H // guard\r\n#define LIGHT_H\r\n#include \"a.h\"\r\n\
        #ifdef __cplusplus\r\nusing vec3 = glm::vec3;\r\n#define N 1\r\n#else\r\n#define N (1 << 3) /* eight */\r\n#endif\r\n\
        #define PI 3.14\r\n#define SQUARE(x) \\\r\n ((x) * (x))\r\n#define real double\r\nconst float E = 2.7;\r\n\
        const vec2 UP = vec2(0, 1);\r\nfloat twice(float x) { if (x > 0) { return 2 * x; } return 0; }\r\n\
        struct Light { vec3 place; float radii[N / 2 - 1]; real power; int kind; };\r\n#endif";
    for (text, expected, stride) in [
        (shared_header, &[0, 12, 24, 32][..], Some(40)),
        (
            "typedef struct Node { unsigned short a; unsigned b; struct Node* next; } Link;",
            &[0, 4, 8],
            Some(16),
        ),
        (
            "typedef struct { char a; alignas(16) glm::vec3 b; } Vertex;",
            &[0, 16],
            Some(32),
        ),
        (
            "struct alignas(16) A { static constexpr int N = 2; float a[N] = {1, 2}, b = f(1, 2); };",
            &[0, 8],
            Some(16),
        ),
        (
            "import other; typealias T = half2; struct A { T a; static int b; T get() { return a; } int c; }",
            &[0, 4],
            Some(8),
        ),
        (
            "cbuffer C : register(b0) { float a; float3 b; float c; float2 d; float2 e; };",
            &[0, 4, 16, 20, 32],
            None,
        ),
        ("#pack(std140)\ncbuffer C { float a; float3 b; };", &[0, 16], None),
        (
            "cbuffer C { float a : packoffset(c2.y); float4 b : packoffset(c0); };",
            &[36, 0],
            None,
        ),
        ("#pack(std430)\n[[row_major]] float2x4 a; int b;", &[0, 32], Some(48)),
    ] {
        let layout = parse(text);
        assert_eq!(
            (&offsets(&layout)[..], layout.root.stride),
            (expected, stride),
            "{text}"
        );
    }
}

#[test]
fn a_wrong_text_gives_its_line_and_its_fault() {
    for (text, fault) in [
        ("", "line 1: it declares no member"),
        ("float a\nfloat b", "line 2: expected ';', and found 'float'"),
        ("float a[];\nfloat b;", "line 2: 'a' has no fixed length"),
        ("struct A { A a; };", "'A' holds itself"),
        ("float a[N];", "found 'N'"),
        ("#define N 2.5\nfloat a[N];", "found 'N'"),
        ("#if X\nfloat a;\n#endif", "line 1: of conditions"),
        ("struct A { int a; }; struct B : A { int b; };", "the base of 'B'"),
        ("[[size(32)]] struct A { int a; };", "[[size]] is not read"),
        ("Other* a;", "'Other' is not a scalar"),
        ("layout(std999) buffer A { int a; };", "'std999' is none of"),
        ("mat4 a[99999][99999];", "'a' reaches beyond"),
    ] {
        let error = BufferLayout::parse(text, None, &|_| None).unwrap_err().to_string();
        assert!(error.contains(fault), "{text}: {error}");
    }
}

#[test]
fn no_text_makes_the_parser_panic() {
    let piece = "struct A \\{|buffer B \\{|\\};|A |B |vec3 |mat3 |a|b|;|;|,|\\*|\\[\\]|\\[3\\]|\\[18446744073709551615\\]|@4294967295|é|\
                 layout\\((align|stride|array_stride|offset) = [0-9]{1,20}\\)|Ptr<|>|/\\*|#define |#ifdef a\n|#else\n|#endif\n|typedef |const |=|\\(|-|\\[\\[";
    let outcome = runner(2000).run(&proptest::collection::vec(piece, 0..14), |pieces| {
        drop(BufferLayout::parse(&pieces.concat(), None, &|_| None));
        Ok(())
    });
    outcome.unwrap();
}
