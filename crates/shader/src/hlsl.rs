//! Makes SPIRV-Cross's HLSL, which is meant for Direct3D, say what Vulkan needs to compile it into the same shader.

use std::collections::BTreeSet;

use crate::build_settings::identifiers;
use crate::{DataType, Reflection, ResourceKind};

/// Direct3D's position holds w where Vulkan's holds its reciprocal.
const RECIPROCAL_W: &str = "gl_FragCoord.w = 1.0 / gl_FragCoord.w;";
const OUTPUT_STRUCT: &str = "struct SPIRV_Cross_Output\n{\n";
const RETURN: &str = "    return stage_output;";

/// Adds the locations, the push constants, the specialisation constants and the size of points.
pub(crate) fn for_vulkan(text: &str) -> String {
    let text = text
        .lines()
        .fold(text.to_owned(), |text, line| with_elements(&text, line).unwrap_or(text));
    let lines = text.lines().filter(|line| line.trim() != RECIPROCAL_W);
    let mut specialized = BTreeSet::new();
    let mut text = String::new();
    for line in lines {
        text += &with_float_matrices(with_attribute(line, &mut specialized));
        text.push('\n');
    }
    if text.contains("static float gl_PointSize;") && text.contains("void vert_main()") {
        let member = "    [[vk::builtin(\"PointSize\")]] float gl_PointSize : PSIZE;\n";
        text = text
            .replace(OUTPUT_STRUCT, &format!("{OUTPUT_STRUCT}{member}"))
            .replace(
                RETURN,
                &format!("    stage_output.gl_PointSize = gl_PointSize;\n{RETURN}"),
            );
    }
    text
}

/// If the line declares an array of vectors as an input or an output, gives each element a member of its own: glslang
/// would put them all at the first one's location.
fn with_elements(text: &str, line: &str) -> Option<String> {
    /// More locations than any device has.
    const MAX_LENGTH: u32 = 256;
    let (declared, location) = line.strip_suffix(';')?.split_once("] : TEXCOORD")?;
    let (declared, length) = declared.split_once('[')?;
    let (_, name) = declared.rsplit_once(' ')?;
    let (first, length) = (
        location.parse::<u16>().ok()?,
        length.parse::<u32>().ok()?.min(MAX_LENGTH),
    );
    let each = |write: &dyn Fn(u32) -> String| Vec::from_iter((0..length).map(write)).join("\n");
    let members = each(&|at| format!("{declared}_{at} : TEXCOORD{};", u32::from(first) + at));
    let reads = each(&|at| format!("    {name}[{at}] = stage_input.{name}_{at};"));
    let writes = each(&|at| format!("    stage_output.{name}_{at} = {name}[{at}];"));
    let text = text.replace(line, &members);
    let text = text.replace(&format!("    {name} = stage_input.{name};"), &reads);
    Some(text.replace(&format!("    stage_output.{name} = {name};"), &writes))
}

/// `specialized` has the names of the specialisation constants so far, and of what is computed from them.
fn with_attribute<'a>(line: &'a str, specialized: &mut BTreeSet<&'a str>) -> String {
    let constant = line.strip_prefix("static const ");
    let name = constant.and_then(|it| identifiers(it).nth(1));
    let number_after = |marker| line.split_once(marker)?.1.strip_suffix(';')?.parse::<u32>().ok();
    if let Some(location) = number_after(" : TEXCOORD") {
        format!("    [[vk::location({location})]] {}", line.trim_start())
    } else if let Some((id, rest)) = number_after(" = SPIRV_CROSS_CONSTANT_ID_").zip(constant) {
        specialized.extend(name);
        format!("[[vk::constant_id({id})]] const {rest}")
    } else if let Some(rest) = constant.filter(|it| identifiers(it).any(|word| specialized.contains(word))) {
        // In HLSL, glslang computes no constant from a specialisation constant.
        specialized.extend(name);
        format!("static {rest}")
    } else if line.starts_with("cbuffer ") && !line.contains(" : register(") && !line.contains("SPIRV_Cross_") {
        format!("[[vk::push_constant]] {line}")
    } else {
        line.to_owned()
    }
}

/// Turns `asfloat(uint2x2(a, b))` into `(float2x2(asfloat(a), asfloat(b)))`: Vulkan has no matrices of integers.
fn with_float_matrices(mut line: String) -> String {
    const START: &str = "asfloat(uint";
    let starts = Vec::from_iter(line.rmatch_indices(START).map(|(start, _)| start));
    for start in starts {
        if let Some((shape, rest)) = line[start + START.len()..].split_at_checked(3)
            && shape.as_bytes()[1] == b'x'
            && let Some(length) = bracket_length(rest, *b"()")
        {
            let mut depth = 0;
            let arguments = rest[1..length - 1].split(|it| {
                depth += i32::from(it == '(') - i32::from(it == ')');
                depth == 0 && it == ','
            });
            let floats = Vec::from_iter(arguments.map(|it| format!("asfloat({})", it.trim())));
            let matrix = format!("(float{shape}({})", floats.join(", "));
            line.replace_range(start..start + START.len() + 3 + length, &matrix);
        }
    }
    line
}

/// Takes a translation in which the uniform blocks and the push constants are raw buffers, and makes them constants
/// again: plain words, with functions that read them by their offset.
pub(crate) fn with_blocks_of_words(text: &str, reflection: &Reflection) -> String {
    let mut result = text.to_owned();
    for line in text.lines() {
        let Some(declared) = line
            .strip_prefix("RWByteAddressBuffer ")
            .or(line.strip_prefix("ByteAddressBuffer "))
        else {
            continue;
        };
        let declared = declared.trim_end_matches(';');
        let (variable, register) = declared.split_once(" : register(").unwrap_or((declared, ""));
        let name = variable.split('[').next().unwrap_or(variable);
        let is_array = name != variable;
        let declaration = if register.is_empty() {
            reflection
                .push_constants
                .as_ref()
                .map(|it| pushed_words(name, &it.block))
        } else {
            let place = register.get(1..).unwrap_or_default();
            let mut uniforms = reflection
                .resources
                .iter()
                .filter(|it| it.kind == ResourceKind::UniformBuffer);
            let uniform = uniforms.find(|it| place == format!("{}, space{})", it.binding, it.set));
            uniform.and_then(|it| Some(uniform_words(name, variable, place, it.block.as_ref()?)))
        };
        if let Some(declaration) = declaration {
            let code = with_calls(&result, name, is_array);
            let readers = wider_readers(&code, name, is_array);
            result = code.replacen(line, &format!("{declaration}{readers}"), 1);
        }
    }
    result
}

fn uniform_words(name: &str, variable: &str, place: &str, block: &DataType) -> String {
    let (parameter, element) = if name == variable {
        ("", "")
    } else {
        ("uint block, ", "[block]")
    };
    format!(
        "struct {name}_Words {{ uint4 words[{}]; }};\n\
         ConstantBuffer<{name}_Words> {variable} : register(b{place};\n\
         uint {name}_Load({parameter}uint at) {{ return {name}{element}.words[at / 16][at / 4 % 4]; }}\n",
        block.size.div_ceil(16).max(1)
    )
}

/// Each word is a member, since the block must not reach past the range that the layout gives it.
fn pushed_words(name: &str, block: &DataType) -> String {
    /// Beyond any device's limit.
    const MAX_WORDS: usize = 1024;
    let first = block.members().iter().map(|member| member.offset).min().unwrap_or(0) / 4 * 4;
    let offsets = || (first..block.size).step_by(4).take(MAX_WORDS);
    let member = |at: u64| {
        let component = ['x', 'y', 'z', 'w'][at as usize / 4 % 4];
        format!("    uint {name}_{at} : packoffset(c{}.{component});\n", at / 16)
    };
    let members: String = offsets().map(member).collect();
    let words = Vec::from_iter(offsets().map(|at| format!("{name}_{at}")));
    format!(
        "[[vk::push_constant]] cbuffer {name}\n{{\n{members}}};\n\
         uint {name}_Load(uint at) {{ uint words[{}] = {{ {} }}; return words[(at - {first}) / 4]; }}\n",
        words.len(),
        words.join(", ")
    )
}

/// Those of the functions for two to four words that the code calls.
fn wider_readers(code: &str, name: &str, is_array: bool) -> String {
    let (parameter, argument) = if is_array {
        ("uint block, ", "block, ")
    } else {
        ("", "")
    };
    let reader = |count: u32| {
        let words = Vec::from_iter((0..count).map(|word| format!("{name}_Load({argument}at + {})", 4 * word)));
        let words = words.join(", ");
        format!("uint{count} {name}_Load{count}({parameter}uint at) {{ return uint{count}({words}); }}\n")
    };
    let called = (2..=4).filter(|count| code.contains(&format!("{name}_Load{count}(")));
    called.map(reader).collect()
}

/// Turns `name.Load2(at)` into `name_Load2(at)`, and `name[block].Load2(at)` into `name_Load2(block, at)`.
fn with_calls(text: &str, name: &str, is_array: bool) -> String {
    let mut text = text.to_owned();
    // From the end, so that a read within an index has been changed before the one around it.
    let starts = Vec::from_iter(text.rmatch_indices(name).map(|(start, _)| start));
    for start in starts {
        let rest = &text[start + name.len()..];
        let index_length = if is_array {
            bracket_length(rest, *b"[]")
        } else {
            Some(0)
        };
        if !text[..start].ends_with(|it: char| it.is_alphanumeric() || it == '_')
            && let Some((index, call)) = index_length.map(|length| rest.split_at(length))
            && let Some((count, _)) = call.strip_prefix(".Load").and_then(|it| it.split_once('('))
            && count.len() <= 1
        {
            let end = start + name.len() + index.len() + ".Load(".len() + count.len();
            let block = index.get(1..index.len().saturating_sub(1));
            let call = format!(
                "{name}_Load{count}({}",
                block.map_or(String::new(), |it| format!("{it}, "))
            );
            text.replace_range(start..end, &call);
        }
    }
    text
}

/// Of the brackets that the text starts with, and what they hold.
fn bracket_length(text: &str, [open, close]: [u8; 2]) -> Option<usize> {
    let mut depth = 0;
    let mut closes = |byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth == 0
    };
    text.starts_with(char::from(open))
        .then_some(text.bytes().position(&mut closes)? + 1)
}
