//! What differs between the inputs of two acceleration structures.

use serde_json::{Value, json};
use vkreel_analysis::values::{Named, Real};
use vkreel_commands::{GeometryInputs, Instance, StructureInputs};
use vkreel_pixels::AttributeDecoder;
use vulkanalia::vk;

use super::bytes::shortened;
use super::findings::Finding;
use crate::Kind;

fn reals(values: &[f32]) -> Value {
    shortened(json!(Vec::from_iter(values.iter().map(|it| Real::from(*it)))))
}

fn rows(transform: [[f32; 4]; 3]) -> Value {
    transform.iter().map(|row| reals(row)).collect()
}

fn instance_value(instance: &Instance) -> Value {
    json!({
        "transform": rows(instance.transform),
        "custom_index": instance.custom_index,
        "mask": instance.mask,
        "record_offset": instance.record_offset,
        "flags": format!("{:?}", instance.flags),
    })
}

fn shape_value(geometry: &GeometryInputs) -> Value {
    let has_triangles = geometry.kind() == vk::GeometryTypeKHR::TRIANGLES;
    json!({
        "kind": format!("{:?}", geometry.kind()),
        "flags": format!("{:?}", geometry.flags()),
        "primitive_count": geometry.shape().primitives,
        "vertex_format": has_triangles.then(|| Named(vk::Format::from_raw(geometry.shape().vertex_format))),
        "transform": geometry.transform().map(rows),
    })
}

/// The corners of each triangle or box.
fn primitives(geometry: &GeometryInputs) -> impl Iterator<Item = Vec<[f32; 3]>> {
    let decoder = AttributeDecoder::new(vk::Format::from_raw(geometry.shape().vertex_format)).ok();
    let vertex = move |index: u32| {
        let decoded = decoder
            .as_ref()
            .and_then(|it| it.decode(geometry.elements(), index as usize * geometry.element_size()));
        let [x, y, z, _] = decoded.map(|it| it.to_f64()).unwrap_or_default();
        [x, y, z].map(|it| it as f32)
    };
    let triangles = geometry.triangles().map(move |corners| corners.map(&vertex).to_vec());
    triangles.chain(geometry.boxes().map(Vec::from))
}

/// The first difference between two structures of the same level, but for what their instances point at.
pub(crate) fn first_difference(name: &str, inputs: [&StructureInputs; 2]) -> Option<Finding> {
    let of_values = |path: String, [before, after]: [Value; 2]| {
        Finding::of_values(Kind::Data, &format!("'{name}' {path}"), [&before, &after])
    };
    let of_instances = || {
        let pairs = inputs[0].instances().zip(inputs[1].instances()).enumerate();
        let mut differing = pairs.filter(|(_, (first, second))| {
            Instance {
                reference: second.reference,
                ..*first
            } != *second
        });
        differing.find_map(|(index, pair)| {
            of_values(
                format!("instances[{index}]"),
                <[_; 2]>::from(pair).each_ref().map(instance_value),
            )
        })
    };
    let of_geometry = |(index, pair): (usize, (&GeometryInputs, &GeometryInputs))| {
        let (pair, path) = (<[_; 2]>::from(pair), format!("geometries[{index}]"));
        let bits = |corners: &[[f32; 3]]| Vec::from_iter(corners.iter().map(|it| it.map(f32::to_bits)));
        of_values(path.clone(), pair.map(shape_value)).or_else(|| {
            let mut pairs = primitives(pair[0]).zip(primitives(pair[1])).enumerate();
            let (index, (first, second)) = pairs.find(|(_, (first, second))| bits(first) != bits(second))?;
            let corners = [first, second].map(|corners| corners.iter().map(|it| reals(it)).collect());
            of_values(format!("{path}.primitives[{index}]"), corners)
        })
    };
    of_values(
        "instance_count".to_owned(),
        inputs.map(|it| it.instances().count().into()),
    )
    .or_else(of_instances)
    .or_else(|| of_values("geometry_count".to_owned(), inputs.map(|it| it.geometries.len().into())))
    .or_else(|| {
        inputs[0]
            .geometries
            .iter()
            .zip(&inputs[1].geometries)
            .enumerate()
            .find_map(of_geometry)
    })
}
