use serde_json::json;
use vkreel_shader::{Reflection, ResourceKind, Value};

use crate::{LIT, PLAIN, WIDTHS, entry, module};

fn lit() -> Reflection {
    entry(&module(LIT)).reflect().unwrap()
}

#[test]
fn resources_have_their_kinds_and_static_use() {
    let reflection = lit();
    let summary = reflection.resources.iter().map(|it| {
        (
            it.name.as_str(),
            [it.set, it.binding],
            it.kind,
            [it.is_writable, it.is_used, it.is_read, it.is_written],
        )
    });
    let expected = [
        (
            "layers",
            [0, 0],
            ResourceKind::CombinedImageSampler,
            [false, true, true, false],
        ),
        ("counts", [0, 1], ResourceKind::StorageImage, [true, true, true, true]),
        (
            "unused",
            [0, 2],
            ResourceKind::SampledImage,
            [false, false, false, false],
        ),
        ("Table", [0, 3], ResourceKind::StorageBuffer, [false, true, true, false]),
        ("Result", [0, 4], ResourceKind::StorageBuffer, [true, true, false, true]),
        ("scene", [1, 2], ResourceKind::UniformBuffer, [false, true, true, false]),
    ];
    assert_eq!(summary.collect::<Vec<_>>(), expected);
    let layers = &reflection.resources[0];
    let image = reflection.resources[0].image.as_ref().unwrap();
    assert_eq!(
        (layers.array_size, image.dimension.as_str(), image.is_array),
        (Some(4), "2D", true)
    );
    assert!(reflection.can_discard);
    let json = serde_json::to_value(&reflection).unwrap();
    assert_eq!(
        serde_json::to_value(serde_json::from_value::<Reflection>(json.clone()).unwrap()).unwrap(),
        json
    );
}

#[test]
fn blocks_of_a_signature_give_an_element_for_each_member() {
    let inputs = lit().inputs;
    let located = inputs
        .iter()
        .filter_map(|it| Some((it.name.as_str(), it.location?, it.data_type.name.as_str(), it.is_flat)));
    let expected = [
        ("uv", 0, "vec2", false),
        ("varyings.frame", 1, "mat2", false),
        ("varyings.material", 3, "int", true),
    ];
    assert_eq!(located.collect::<Vec<_>>(), expected);
    let outputs = entry(&module(PLAIN)).reflect().unwrap().outputs;
    let used = outputs
        .iter()
        .filter(|it| it.is_used)
        .map(|it| (it.name.as_str(), it.built_in.as_deref()));
    assert_eq!(
        used.collect::<Vec<_>>(),
        [("gl_Position", Some("Position")), ("uv", None)]
    );
}

#[test]
fn a_block_decodes_by_its_std140_layout() {
    // Each word holds its own index.
    let mut bytes: Vec<u8> = (0..48).flat_map(|index| (index as f32).to_le_bytes()).collect();
    bytes[128..136].copy_from_slice(&[(-7i32).to_le_bytes(), 9i32.to_le_bytes()].concat());
    bytes[172..176].copy_from_slice(&f32::NAN.to_le_bytes());
    let block = lit().resources.pop().unwrap().block.unwrap();
    assert_eq!(block.size, 192);
    let variables = serde_json::to_value(block.decode_members(&bytes, 100)).unwrap();
    assert_eq!(variables[0]["value"], json!([[0.0, 4.0, 8.0], [1.0, 5.0, 9.0]]));
    assert_eq!(variables[1]["value"], json!([[12.0, 13.0, 14.0], [16.0, 17.0, 18.0]]));
    assert_eq!(
        (&variables[2]["type"], &variables[2]["value"]),
        (&json!("float[3]"), &json!([20.0, 24.0, 28.0]))
    );
    assert_eq!(variables[3]["value"], json!([-7, 9]));
    let power = json!({"name": "power", "type": "float", "offset": 172, "rows": 1, "columns": 1, "value": "NaN"});
    assert_eq!(variables[4]["members"][1]["members"][1], power);
    assert_eq!(block.decode_members(&bytes[..130], 2)[3].value, None);
}

#[test]
fn an_open_array_takes_its_length_from_the_bytes() {
    let table = lit().resources.remove(3).block.unwrap();
    let entries = table.decode_members(&[0; 8 + 5 * 8 + 4], 2).remove(1);
    assert_eq!((entries.length, entries.value.unwrap().numbers().len()), (Some(5), 4));
}

#[test]
fn specialisation_reaches_values_array_lengths_and_workgroups() {
    let mut lit = module(LIT);
    lit.specialize([(3, &5i32.to_le_bytes()[..]), (7, &1u32.to_le_bytes())]);
    let reflection = entry(&lit).reflect().unwrap();
    let constants = reflection
        .specialization_constants
        .iter()
        .map(|it| (it.name.as_str(), it.value.clone()));
    assert_eq!(
        constants.collect::<Vec<_>>(),
        [("LIGHTS", Value::Int(5)), ("FOG", Value::Bool(true))]
    );
    assert_eq!(
        reflection.resources[5].block.as_ref().unwrap().members()[4]
            .data_type
            .name,
        "Light[6]"
    );
    assert_eq!(reflection.push_constants.unwrap().block.members()[1].offset, 32);

    let mut widths = module(WIDTHS);
    widths.specialize([(0, &32u32.to_le_bytes()[..])]);
    let reflection = entry(&widths).reflect().unwrap();
    assert_eq!(reflection.workgroup_size, Some([32, 2, 1]));
    let head = reflection
        .push_constants
        .unwrap()
        .block
        .decode_members(&0xabc0u64.to_le_bytes(), 1)
        .remove(0);
    assert_eq!(json!(head.value), json!("0xabc0"));
}

#[test]
fn low_precision_is_reported() {
    assert_eq!(lit().precision.variables, ["uv"]);
    let halves = entry(&module(WIDTHS)).reflect().unwrap().precision;
    assert!(halves.half_operations > 0 && halves.variables == ["halves"]);
    assert_eq!(entry(&module(PLAIN)).reflect().unwrap().precision, Default::default());
}
