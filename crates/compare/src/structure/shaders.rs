//! What differs between two shaders.

use serde_json::{Value, json};
use similar::{Algorithm, capture_diff_slices, group_diff_ops};
use vkreel_analysis::model::Shader;
use vkreel_shader::{Language, Module};

use super::findings::Finding;
use crate::Kind;
use crate::frame::{Program, shader_hash};

const CONTEXT_LINES: usize = 2;
const MAX_PATCH_LINES: usize = 200;

type TextOf = fn(Module, &Shader) -> Option<String>;

pub(super) fn compare(programs: [&Program; 2]) -> Vec<Finding> {
    let stages = programs.map(|program| program.shaders.iter().map(|shader| shader.stage).collect::<Vec<_>>());
    if stages[0] != stages[1] {
        let stages = stages.map(|stages| json!(stages));
        return Vec::from_iter(Finding::of_values(Kind::Shader, "stages", stages.each_ref()));
    }
    let pairs = programs[0].shaders.iter().zip(&programs[1].shaders);
    let changed = pairs.filter(|(first, second)| shader_hash(first) != shader_hash(second));
    changed
        .filter_map(|(first, second)| Some(compare_stage([first, second])?.about([first.id, second.id])))
        .collect()
}

fn compare_stage(shaders: [&Shader; 2]) -> Option<Finding> {
    let field = format!("{}_shader", shaders[0].stage);
    if shaders[0].hash == shaders[1].hash {
        let [before, after] = shaders.map(|shader| {
            let constants = shader
                .reflection()
                .into_iter()
                .flat_map(|it| &it.specialization_constants);
            let constants: Value = constants
                .map(|constant| (constant.name.clone(), json!(constant.value)))
                .collect();
            json!({"entry_point": shader.entry_point, "specialization": constants})
        });
        return Finding::of_values(Kind::Shader, &field, [&before, &after]);
    }
    let source = |module: Module, _: &Shader| {
        let files = module.source_files();
        (!files.is_empty()).then(|| files.into_iter().map(|file| file.text + "\n").collect())
    };
    let glsl = |module: Module, it: &Shader| {
        let entry = module.entry_point(&it.entry_point, it.stage).ok()?;
        entry.translate(Language::Glsl).ok()
    };
    let assembly = |module: Module, _: &Shader| Some(module.disassemble());
    let forms: [(&str, TextOf); 3] = [("source", source), ("translation to GLSL", glsl), ("SPIR-V", assembly)];
    let found = forms.into_iter().find_map(|(name, text_of)| {
        let [before, after] = shaders.map(|shader| text_of(Module::parse(shader.code().ok()?).ok()?, shader));
        let before = before?;
        let after = after?;
        Some((
            name,
            patch(&before, &after, without_numbers).or_else(|| patch(&before, &after, str::to_owned))?,
        ))
    });
    let summary = match &found {
        None => format!("{field}: the code differs"),
        Some((name, patch)) => {
            let [removed, added] = ['-', '+'].map(|sign| patch.lines().filter(|line| line.starts_with(sign)).count());
            format!("{field}: lines of its {name} differ (-{removed} +{added})")
        }
    };
    let values = shaders.map(|shader| format!("{:016x}", shader.hash).into());
    let patch = found.map(|it| it.1);
    Some(Finding {
        field,
        values,
        patch,
        ..Finding::new(Kind::Shader, summary)
    })
}

/// A line without the numbers of its temporaries, such as `_123` and `%123`, which one added instruction all changes.
fn without_numbers(line: &str) -> String {
    let mut kept = String::new();
    let mut is_in_number = false;
    for character in line.trim().chars() {
        if !(is_in_number && character.is_ascii_digit()) {
            is_in_number = character == '%' || (character == '_' && !kept.ends_with(char::is_alphanumeric));
            kept.push(character);
        }
    }
    kept
}

/// `None` if the lines' keys are the same.
fn patch(before: &str, after: &str, key: fn(&str) -> String) -> Option<String> {
    let [old, new] = [before, after].map(|text| text.lines().collect::<Vec<_>>());
    let [old_keys, new_keys] = [&old, &new].map(|lines| lines.iter().copied().map(key).collect::<Vec<_>>());
    let mut lines = Vec::new();
    let operations = capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys);
    for hunk in group_diff_ops(operations, CONTEXT_LINES) {
        lines.push(similar::udiff::UnifiedHunkHeader::new(&hunk).to_string());
        let changes = hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new));
        lines.extend(changes.map(|change| format!("{}{}", change.tag(), change.value())));
    }
    if lines.len() > MAX_PATCH_LINES {
        let rest = lines.split_off(MAX_PATCH_LINES);
        lines.push(format!("and {} more lines", rest.len()));
    }
    (!lines.is_empty()).then(|| lines.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::{patch, without_numbers};

    #[test]
    fn renumbered_temporaries_are_no_change() {
        let before = "float _12 = a_1;\nout = _12 * 2.0;";
        let after = "float _14 = a_1;\nout = _14 * 3.0;";
        let expected = "@@ -1,2 +1,2 @@\n float _12 = a_1;\n-out = _12 * 2.0;\n+out = _14 * 3.0;";
        assert_eq!(patch(before, after, without_numbers).as_deref(), Some(expected));
        assert!(patch("a_1", "a_2", without_numbers).is_some());
    }
}
