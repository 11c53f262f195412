//! Which events use a resource.

use serde_json::{Value, json};

use crate::program::{Program, begin_rendering, draw, end_rendering, uses};

fn build(structure: u64, vertices: u64) -> (&'static str, Value) {
    let triangles = json!({"vertexData": [vertices], "vertexStride": 12, "indexType": "NONE_KHR"});
    let info = json!({"dstAccelerationStructure": structure, "scratchData": [5000], "pGeometries": [{"geometry": {"triangles": triangles}}]});
    (
        "vkCmdBuildAccelerationStructuresKHR",
        json!({"pInfos": [info], "ppBuildRangeInfos": [[[1]]]}),
    )
}

#[test]
fn an_address_that_is_given_again_names_the_buffer_that_has_it_then() {
    let mut program = Program::new();
    program.buffer(1, 1000);
    program.buffer(3, 5000);
    program.submit(&[build(50, 1016)]);
    program.call("vkDestroyBuffer", json!({"buffer": 1}));
    program.buffer(2, 1000);
    program.submit(&[build(50, 1016)]);
    let model = program.model();
    assert_eq!(
        [1, 2, 3].map(|buffer| uses(&model, buffer).join(", ")),
        ["3 BuildInput", "7 BuildInput", "3 BuildScratch, 7 BuildScratch"]
    );
    let data = model.structure_builds(model.event(3.into()).unwrap()).unwrap()[0].geometries[0]
        .data
        .unwrap();
    assert_eq!((data.resource_id.raw(), data.byte_offset), (1, 16));
}

#[test]
fn a_structure_is_copied_to_and_from_the_buffer_at_an_address() {
    let mut program = Program::new();
    program.buffer(1, 1000);
    program.submit(&[
        (
            "vkCmdCopyAccelerationStructureToMemoryKHR",
            json!({"pInfo": {"src": 50, "dst": [1000]}}),
        ),
        (
            "vkCmdCopyMemoryToAccelerationStructureKHR",
            json!({"pInfo": {"src": [1000], "dst": 51}}),
        ),
    ]);
    let model = program.model();
    assert_eq!(
        [1, 50, 51].map(|id| uses(&model, id).join(", ")),
        ["3 CopyDst, 4 CopySrc", "3 CopySrc", "4 CopyDst"]
    );
}

#[test]
fn transform_feedback_uses_its_counter_and_while_active_its_buffer() {
    let mut program = Program::new();
    program.submit(&[
        (
            "vkCmdBindTransformFeedbackBuffersEXT",
            json!({"pBuffers": [1], "pOffsets": [0]}),
        ),
        ("vkCmdBeginTransformFeedbackEXT", json!({"pCounterBuffers": [2]})),
        draw(),
        ("vkCmdEndTransformFeedbackEXT", json!({"pCounterBuffers": [2]})),
        draw(),
    ]);
    let model = program.model();
    assert_eq!(
        [1, 2].map(|id| uses(&model, id).join(", ")),
        ["5 StreamOut", "4 CounterRead, 6 CounterWrite"]
    );
}

#[test]
fn a_change_of_layout_from_undefined_discards_unless_it_is_the_first() {
    let mut program = Program::new();
    program.image(10, "R8G8B8A8_UNORM");
    let barrier = |old| {
        let barrier =
            json!({"image": 10, "oldLayout": old, "newLayout": "GENERAL", "subresourceRange": ["COLOR", 0, 1, 0, 1]});
        ("vkCmdPipelineBarrier", json!({"pImageMemoryBarriers": [barrier]}))
    };
    let cleared = json!([{"imageView": 11, "loadOp": "CLEAR", "storeOp": "DONT_CARE"}]);
    program.submit(&[
        barrier("UNDEFINED"),
        barrier("UNDEFINED"),
        barrier("GENERAL"),
        begin_rendering(cleared),
        draw(),
        end_rendering(),
    ]);
    assert_eq!(
        uses(&program.model(), 10),
        [
            "3 Barrier",
            "4 Barrier",
            "4 Discard",
            "5 Barrier",
            "6 Clear",
            "7 ColorTarget",
            "8 Discard"
        ]
    );
}

#[test]
fn a_copy_by_the_host_counts_with_the_event_that_first_sees_it_or_that_it_sees() {
    let mut program = Program::new();
    program.image(10, "R8G8B8A8_UNORM");
    let region = json!({"imageSubresource": ["COLOR", 0, 0, 1], "imageExtent": [1, 1, 1]});
    let mut upload = region.clone();
    upload["pHostPointer"] = json!([1, 2, 3, 4]);
    program.submit(&[]);
    program.call(
        "vkCopyMemoryToImage",
        json!({"pCopyMemoryToImageInfo": {"dstImage": 10, "pRegions": [upload]}}),
    );
    program.submit(&[]);
    program.call(
        "vkCopyImageToMemory",
        json!({"pCopyImageToMemoryInfo": {"srcImage": 10, "pRegions": [region]}}),
    );
    assert_eq!(uses(&program.model(), 10), ["4 HostWrite", "6 HostRead"]);
}
