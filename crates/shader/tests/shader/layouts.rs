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
fn a_wrong_text_gives_its_line_and_its_fault() {
    for (text, fault) in [
        ("", "line 1: it declares no member"),
        ("float a\nfloat b", "line 2: expected ';', and found 'float'"),
        ("float a[];\nfloat b;", "line 2: 'a' has no fixed length"),
        ("struct A { A a; };", "'A' holds itself"),
        ("float a[N];", "found 'N'"),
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
                 layout\\((align|stride|array_stride|offset) = [0-9]{1,20}\\)|Ptr<|>|/\\*|#define |\\[\\[";
    let outcome = runner(2000).run(&proptest::collection::vec(piece, 0..14), |pieces| {
        drop(BufferLayout::parse(&pieces.concat(), None, &|_| None));
        Ok(())
    });
    outcome.unwrap();
}
