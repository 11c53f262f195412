//! What each command outside a pass reads, writes and launches.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use vkreel_codec::Arena;
use vkreel_commands::{AccessKind, Draw, Launch, NoObjects, class, describe, newest};
use vkreel_schema::{Command, EntryPoint, Member, Struct, Type};
use vulkanalia::vk;

use crate::support::{Scene, accesses, call};

/// Commands with the same arguments, those, and the accesses. `vkName.pInfo` has the arguments in that struct.
type Case = (&'static str, Value, &'static [&'static str]);

fn transfers() -> Vec<Case> {
    let layers = |mip: u32, first: u32, count: i32| json!(["COLOR", mip, first, count]);
    let buffer_image = json!([{"bufferOffset": 100, "bufferRowLength": 4, "bufferImageHeight": 3,
        "imageSubresource": layers(1, 2, -1), "imageOffset": [1, 1, 0], "imageExtent": [3, 2, 1]}]);
    let image_image = json!([{"srcSubresource": layers(0, 1, 2), "srcOffset": [4, 0, 0], "dstSubresource": layers(1, 0, 2), "dstOffset": [0, 1, 0], "extent": [4, 2, 1]}]);
    let images = json!({"srcImage": 10, "dstImage": 11, "pRegions": image_image});
    let host = json!([{"pHostPointer": vec![0; 20], "memoryRowLength": 3, "imageSubresource": layers(0, 3, 1), "imageExtent": [2, 2, 1]}]);
    let queries = |count, stride, flags| json!({"queryPool": 30, "firstQuery": 3, "queryCount": count, "dstBuffer": 1, "dstOffset": 16, "stride": stride, "flags": flags});
    vec![
        (
            "CmdCopyBuffer CmdCopyBuffer2.pCopyBufferInfo",
            json!({"srcBuffer": 1, "dstBuffer": 2, "pRegions": [[4, 8, 16], [0, 100, 4]]}),
            &[
                "Read CopyRead 1 at 4..20",
                "Write CopyWrite 2 at 8..24 from 1 at 4",
                "Read CopyRead 1 at 0..4",
                "Write CopyWrite 2 at 100..104 from 1 at 0",
            ],
        ),
        (
            "CmdCopyBufferToImage CmdCopyBufferToImage2.pCopyBufferToImageInfo",
            json!({"srcBuffer": 1, "dstImage": 10, "pRegions": buffer_image}),
            &[
                "Read CopyRead 1 at 100..112,116..128,148..160,164..176",
                "Write CopyWrite 10c mips 1..2 x 1..4 y 1..3 layers 2..4 from 1 at 100",
            ],
        ),
        (
            "CmdCopyImageToBuffer CmdCopyImageToBuffer2.pCopyImageToBufferInfo",
            json!({"srcImage": 10, "dstBuffer": 1, "pRegions": buffer_image}),
            &[
                "Read CopyRead 10c mips 1..2 x 1..4 y 1..3 layers 2..4",
                "Write CopyWrite 1 at 100..112,116..128,148..160,164..176 from 10",
            ],
        ),
        (
            "CmdCopyImage CmdCopyImage2.pCopyImageInfo",
            images.clone(),
            &[
                "Read CopyRead 10c mips 0..1 x 4..8 y 0..2 layers 1..3",
                "Write CopyWrite 11c mips 1..2 x 0..4 y 1..3 layers 0..2 from 10",
            ],
        ),
        // A block of four by four becomes one texel, and layers become slices.
        (
            "CmdCopyImage",
            json!({"srcImage": 15, "dstImage": 16, "pRegions": [[layers(0, 0, 2), [0, 0, 0], layers(0, 0, 1), [0, 0, 1], [8, 4, 2]]]}),
            &[
                "Read CopyRead 15c mips 0..1 x 0..8 y 0..4 layers 0..2",
                "Write CopyWrite 16c mips 0..1 x 0..2 y 0..1 layers 1..3 from 15",
            ],
        ),
        (
            "CmdResolveImage CmdResolveImage2.pResolveImageInfo",
            images.clone(),
            &[
                "Read ResolveRead 10c mips 0..1 x 4..8 y 0..2 layers 1..3",
                "Write ResolveWrite 11c mips 1..2 x 0..4 y 1..3 layers 0..2 from 10",
            ],
        ),
        (
            "CmdBlitImage CmdBlitImage2.pBlitImageInfo",
            json!({"srcImage": 10, "dstImage": 11, "pRegions": [[layers(0, 0, 1), [[0, 0, 0], [16, 8, 1]], layers(1, 3, 1), [[8, 0, 0], [0, 4, 1]]]]}),
            &[
                "Read BlitRead 10c mips 0..1 x 0..16 y 0..8 layers 0..1",
                "Write BlitWrite 11c mips 1..2 x 8..0 y 0..4 layers 3..4 from 10",
            ],
        ),
        (
            "CmdFillBuffer",
            json!({"dstBuffer": 1, "dstOffset": 8, "size": -1, "data": 7}),
            &["Write ClearWrite 1 at 8..1000 from Word(7)"],
        ),
        (
            "CmdUpdateBuffer",
            json!({"dstBuffer": 1, "dstOffset": 8, "pData": [1, 2, 3, 4]}),
            &["Write UpdateWrite 1 at 8..12 from 4 bytes in 0..4"],
        ),
        (
            "CmdWriteBufferMarkerAMD CmdWriteBufferMarker2AMD",
            json!({"dstBuffer": 1, "dstOffset": 8, "marker": 5}),
            &["Write UpdateWrite 1 at 8..12 from Word(5)"],
        ),
        (
            "CmdClearColorImage",
            json!({"image": 16, "pColor": {}, "pRanges": [["COLOR", 1, -1, 0, 1]]}),
            &["Write ClearWrite 16c mips 1..2 x 0..8 y 0..4 layers 0..2"],
        ),
        (
            "CmdClearDepthStencilImage",
            json!({"image": 14, "pDepthStencil": {}, "pRanges": [["STENCIL", 0, 1, 1, -1]]}),
            &["Write ClearWrite 14s mips 0..1 x 0..16 y 0..8 layers 1..4"],
        ),
        (
            "CmdCopyQueryPoolResults",
            queries(1, 0, "64|WAIT"),
            &[
                "Read QueryRead Queries(30, 3..4)",
                "Write CopyWrite 1 at 16..24 from Queries { pool: 30, is_awaited: true }",
            ],
        ),
        (
            "CmdCopyQueryPoolResults",
            queries(2, 12, "WITH_AVAILABILITY"),
            &[
                "Read QueryRead Queries(30, 3..5)",
                "Write CopyWrite ~1 at 16..24,28..36 from Queries { pool: 30, is_awaited: false }",
            ],
        ),
        (
            "CmdCopyQueryPoolResults",
            json!({"queryPool": 31, "queryCount": 1, "dstBuffer": 1, "flags": "WAIT"}),
            &[
                "Read QueryRead Queries(31, 0..1)",
                "Write CopyWrite ~1 at 0..1002 from Queries { pool: 31, is_awaited: true }",
            ],
        ),
        (
            "CopyMemoryToImage.pCopyMemoryToImageInfo",
            json!({"dstImage": 10, "pRegions": host}),
            &["Write HostWrite 10c mips 0..1 x 0..2 y 0..2 layers 3..4 from 20 bytes in 0..8,12..20"],
        ),
        (
            "CopyImageToMemory.pCopyImageToMemoryInfo",
            json!({"srcImage": 10, "pRegions": [{"imageSubresource": layers(0, 3, 1), "imageExtent": [2, 2, 1]}]}),
            &["Read HostRead 10c mips 0..1 x 0..2 y 0..2 layers 3..4"],
        ),
        (
            "CopyImageToImage.pCopyImageToImageInfo",
            images,
            &[
                "Read HostRead 10c mips 0..1 x 4..8 y 0..2 layers 1..3",
                "Write HostWrite 11c mips 1..2 x 0..4 y 1..3 layers 0..2 from 10",
            ],
        ),
    ]
}

fn draws() -> Vec<Case> {
    let indirect = json!({"buffer": 1, "offset": 8, "drawCount": 2, "stride": 32});
    let counted =
        json!({"buffer": 1, "offset": 8, "maxDrawCount": 2, "stride": 32, "countBuffer": 2, "countBufferOffset": 4});
    let counters = json!({"pCounterBuffers": [0, 2], "pCounterBufferOffsets": [0, 8]});
    vec![
        (
            "CmdDrawIndirect",
            indirect.clone(),
            &["Read IndirectRead 1 at 8..24,40..56"],
        ),
        (
            "CmdDrawIndexedIndirect",
            indirect.clone(),
            &["Read IndirectRead 1 at 8..28,40..60"],
        ),
        (
            "CmdDrawMeshTasksIndirectEXT",
            indirect.clone(),
            &["Read IndirectRead 1 at 8..20,40..52"],
        ),
        (
            "CmdDrawMeshTasksIndirectNV",
            indirect,
            &["Read IndirectRead 1 at 8..16,40..48"],
        ),
        (
            "CmdDrawIndirectCount",
            counted.clone(),
            &[
                "Read IndirectRead ~1 at 8..24,40..56",
                "Read IndirectCountRead 2 at 4..8",
            ],
        ),
        (
            "CmdDrawIndexedIndirectCount",
            counted.clone(),
            &[
                "Read IndirectRead ~1 at 8..28,40..60",
                "Read IndirectCountRead 2 at 4..8",
            ],
        ),
        (
            "CmdDrawMeshTasksIndirectCountEXT",
            counted.clone(),
            &[
                "Read IndirectRead ~1 at 8..20,40..52",
                "Read IndirectCountRead 2 at 4..8",
            ],
        ),
        (
            "CmdDrawMeshTasksIndirectCountNV",
            counted,
            &[
                "Read IndirectRead ~1 at 8..16,40..48",
                "Read IndirectCountRead 2 at 4..8",
            ],
        ),
        (
            "CmdDrawIndirectByteCountEXT",
            json!({"counterBuffer": 1, "counterBufferOffset": 8}),
            &["Read IndirectRead 1 at 8..12"],
        ),
        (
            "CmdDispatchIndirect CmdDrawClusterIndirectHUAWEI",
            json!({"buffer": 1, "offset": 8}),
            &["Read IndirectRead 1 at 8..20"],
        ),
        (
            "CmdBeginConditionalRenderingEXT.pConditionalRenderingBegin",
            json!({"buffer": 1, "offset": 8}),
            &["Read ConditionRead 1 at 8..12"],
        ),
        (
            "CmdBindTransformFeedbackBuffersEXT",
            json!({"pBuffers": [1], "pOffsets": [8]}),
            &["Write FeedbackWrite ~1 at 8..1002"],
        ),
        (
            "CmdBeginTransformFeedbackEXT",
            counters.clone(),
            &["Read CounterRead ~2 at 8..12"],
        ),
        (
            "CmdEndTransformFeedbackEXT",
            counters,
            &["Write CounterWrite ~2 at 8..12"],
        ),
        (
            "CmdBindShadingRateImageNV CmdBindInvocationMaskHUAWEI",
            json!({"imageView": 20}),
            &["Read MaskRead ~10c mips 0..1 x 0..16 y 0..8 layers 1..4"],
        ),
        (
            "CmdBindShadingRateImageNV CmdBindInvocationMaskHUAWEI",
            json!({"imageView": 77}),
            UNKNOWN,
        ),
        ("CmdSubpassShadingHUAWEI CmdBeginCustomResolveEXT", json!({}), UNKNOWN),
    ]
}

const UNKNOWN: &[&str] = &["ReadWrite Unknown ~Unknown"];

fn rays() -> Vec<Case> {
    let mut tables = json!({"pRaygenShaderBindingTable": [1000, 32, 32], "pMissShaderBindingTable": [2000, 32, 64],
        "pHitShaderBindingTable": [3000, 32, 96], "pCallableShaderBindingTable": [4000, 32, 32]});
    let direct = tables.clone();
    tables["indirectDeviceAddress"] = 500.into();
    tables["pMissShaderBindingTable"] = json!({});
    tables["pHitShaderBindingTable"] = json!({});
    tables["pCallableShaderBindingTable"] = json!({});
    let triangles = json!({"vertexData": [1000], "vertexStride": 12, "maxVertex": 9, "indexType": "UINT16", "indexData": [2000], "transformData": [3000]});
    let refit = json!({"mode": "UPDATE_KHR", "srcAccelerationStructure": 50, "dstAccelerationStructure": 51, "scratchData": [9000],
        "pGeometries": [{"geometryType": "TRIANGLES_KHR", "geometry": {"triangles": triangles}}]});
    let top = json!({"dstAccelerationStructure": 51, "scratchData": [9000], "ppGeometries": [[{"geometryType": "INSTANCES_KHR", "geometry": {"instances": {"data": [1000]}}}]]});
    vec![
        (
            "CmdTraceRaysKHR",
            direct,
            &[
                "Read BindingTableRead ~address 1000..1032",
                "Read BindingTableRead ~address 2000..2064",
                "Read BindingTableRead ~address 3000..3096",
                "Read BindingTableRead ~address 4000..4032",
            ],
        ),
        (
            "CmdTraceRaysIndirectKHR",
            tables,
            &[
                "Read IndirectRead address 500..512",
                "Read BindingTableRead ~address 1000..1032",
            ],
        ),
        (
            "CmdExecuteGeneratedCommandsEXT CmdPreprocessGeneratedCommandsEXT",
            json!({"pGeneratedCommandsInfo": {"indirectAddress": 500, "indirectAddressSize": 64,
                "sequenceCountAddress": 600, "preprocessAddress": 1000, "preprocessSize": 256}}),
            &[
                "Read IndirectRead ~address 500..564",
                "Read IndirectCountRead address 600..604",
                "Write ScratchWrite ~address 1000..1256 from Driver",
            ],
        ),
        (
            "CmdTraceRaysIndirect2KHR",
            json!({"indirectDeviceAddress": 500}),
            &[
                "Read IndirectRead address 588..600",
                "Read IndirectRead address 500..588",
                "Read BindingTableRead ~Unknown",
            ],
        ),
        (
            "CmdBuildAccelerationStructuresKHR",
            json!({"pInfos": [refit], "ppBuildRangeInfos": [[[2, 6, 1, 48]]]}),
            &[
                "Read BuildInputRead ~address 1012..1132",
                "Read BuildInputRead ~address 2006..2018",
                "Read BuildInputRead ~address 3048..3096",
                "Read StructureRead Structure(50)",
                "Write StructureWrite Structure(51) from Driver",
                "Write ScratchWrite ~address 9000.. from Driver",
            ],
        ),
        (
            "CmdBuildAccelerationStructuresIndirectKHR",
            json!({"pInfos": [top], "pIndirectDeviceAddresses": [500], "pIndirectStrides": [16], "ppMaxPrimitiveCounts": [[4]]}),
            &[
                "Read IndirectRead address 500..516",
                "Read BuildInputRead ~address 1000..",
                "Read StructureRead ~Unknown",
                "Write StructureWrite Structure(51) from Driver",
                "Write ScratchWrite ~address 9000.. from Driver",
            ],
        ),
        (
            "CmdCopyAccelerationStructureKHR.pInfo",
            json!({"src": 50, "dst": 51}),
            &[
                "Read StructureRead Structure(50)",
                "Write StructureWrite Structure(51) from Driver",
            ],
        ),
        (
            "CmdCopyAccelerationStructureToMemoryKHR.pInfo",
            json!({"src": 50, "dst": [1000]}),
            &[
                "Read StructureRead Structure(50)",
                "Write SerializedWrite ~address 1000.. from Driver",
            ],
        ),
        (
            "CmdCopyMemoryToAccelerationStructureKHR.pInfo",
            json!({"src": [1000], "dst": 51}),
            &[
                "Read SerializedRead ~address 1000..",
                "Write StructureWrite Structure(51) from Driver",
            ],
        ),
        (
            "CmdWriteAccelerationStructuresPropertiesKHR",
            json!({"pAccelerationStructures": [50], "queryPool": 30, "firstQuery": 2}),
            &["Read StructureRead Structure(50)", "Write QueryWrite Queries(30, 2..3)"],
        ),
        (
            "CopyAccelerationStructureKHR.pInfo",
            json!({"src": 50, "dst": 51}),
            UNKNOWN,
        ),
        (
            "CopyAccelerationStructureToMemoryKHR.pInfo",
            json!({"src": 50}),
            UNKNOWN,
        ),
        (
            "CopyMemoryToAccelerationStructureKHR.pInfo",
            json!({"dst": 51}),
            UNKNOWN,
        ),
        ("BuildAccelerationStructuresKHR", json!({}), UNKNOWN),
    ]
}

fn synchronization() -> Vec<Case> {
    let image =
        |old| json!({"image": 10, "oldLayout": old, "newLayout": "GENERAL", "subresourceRange": ["COLOR", 1, 1, 0, 2]});
    let barriers = json!({"pBufferMemoryBarriers": [{"buffer": 1, "offset": 2, "size": -1}], "pImageMemoryBarriers": [image("GENERAL")]});
    let undefined = json!([image("UNDEFINED")]);
    const DISCARD: &[&str] = &[
        "Order Barrier 10c mips 1..2 x 0..8 y 0..4 layers 0..2",
        "Discard LayoutDiscard 10c mips 1..2 x 0..8 y 0..4 layers 0..2",
    ];
    const WAIT: &[&str] = &["Order Barrier Event(60)", DISCARD[0], DISCARD[1]];
    const KEEP: &[&str] = &["Order Barrier 1 at 2..1002", DISCARD[0]];
    vec![
        ("CmdPipelineBarrier CmdPipelineBarrier2.pDependencyInfo", barriers, KEEP),
        (
            "CmdPipelineBarrier CmdPipelineBarrier2.pDependencyInfo",
            json!({"pImageMemoryBarriers": undefined}),
            DISCARD,
        ),
        ("TransitionImageLayout", json!({"pTransitions": undefined}), DISCARD),
        (
            "CmdWaitEvents",
            json!({"pEvents": [60], "pImageMemoryBarriers": undefined}),
            WAIT,
        ),
        (
            "CmdWaitEvents2",
            json!({"pEvents": [60], "pDependencyInfos": [{"pImageMemoryBarriers": undefined}]}),
            WAIT,
        ),
        (
            "CmdSetEvent2",
            json!({"event": 60, "pDependencyInfo": {"pImageMemoryBarriers": undefined}}),
            &[],
        ),
        (
            "CmdEndQuery CmdEndQueryIndexedEXT CmdWriteTimestamp CmdWriteTimestamp2",
            json!({"queryPool": 30, "query": 2}),
            &["Write QueryWrite Queries(30, 2..3)"],
        ),
        (
            "CmdResetQueryPool ResetQueryPool",
            json!({"queryPool": 30, "firstQuery": 2, "queryCount": 3}),
            &["Discard QueryReset Queries(30, 2..5)"],
        ),
        (
            "QueuePresentKHR.pPresentInfo",
            json!({"pSwapchains": [40, 41], "pImageIndices": [1, 0]}),
            &[
                "Read PresentRead 11c mips 0..1 x 0..16 y 0..8 layers 0..4",
                "Read PresentRead ~Unknown",
            ],
        ),
    ]
}

/// Each call by itself, with its accesses.
fn cases() -> Vec<(String, Value, &'static [&'static str])> {
    let mut all = Vec::new();
    for (names, arguments, expected) in [transfers(), draws(), rays(), synchronization()].concat() {
        for name in names.split(' ') {
            let (name, mut arguments) = name.split_once('.').map_or((name, arguments.clone()), |(name, info)| {
                (name, json!({info: arguments}))
            });
            let name = format!("vk{name}");
            let owner = EntryPoint::from_name(&name).unwrap().command().info().params.members[0].name;
            arguments[owner] = 99.into();
            all.push((name, arguments, expected));
        }
    }
    all
}

#[test]
fn each_command_has_the_accesses_that_the_specification_gives_it() {
    let mut wrong = Vec::new();
    for (name, arguments, expected) in cases() {
        let found = accesses(&name, &arguments, None, &Scene::default());
        wrong.extend((found != expected).then(|| format!("{name}: {found:#?}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn names_contents(members: &[Member]) -> bool {
    use vk::ObjectType as Object;
    let holders = [
        Object::BUFFER,
        Object::IMAGE,
        Object::IMAGE_VIEW,
        Object::ACCELERATION_STRUCTURE_KHR,
    ];
    members.iter().any(|member| match member.ty {
        Type::Handle(object) => holders.contains(&Object::from_raw(object)),
        Type::Nested(index) => names_contents(Struct::at(index).members),
        other => other == Type::Scalar(vkreel_schema::Scalar::Address),
    })
}

#[test]
fn a_recorded_command_that_names_a_resource_has_a_case_unless_it_only_binds_it() {
    use vkreel_commands::Class::{BeginPass, BindDescriptors, BindInputs, PushDescriptors};
    let tested = BTreeSet::from_iter(cases().into_iter().map(|case| case.0));
    let lacking = crate::classes::offered().into_iter().filter(|command: &Command| {
        command.name().starts_with("vkCmd")
            && names_contents(command.info().params.members)
            && !matches!(
                class(*command),
                BindDescriptors | PushDescriptors | BindInputs | BeginPass
            )
            && !tested.contains(command.name())
            && !tested.contains(newest(*command).name())
    });
    assert_eq!(Vec::from_iter(lacking), []);
}

#[test]
fn without_its_image_a_copy_may_write_the_rest_of_its_buffer() {
    let copy = json!({"srcImage": 10, "dstBuffer": 1, "pRegions": [{"bufferOffset": 8, "imageSubresource": ["COLOR", 0, 0, 1], "imageExtent": [1, 1, 1]}]});
    assert_eq!(
        accesses("vkCmdCopyImageToBuffer", &copy, None, &NoObjects)[1],
        "Write CopyWrite ~1 at 8.. from 10"
    );
}

#[test]
fn a_command_of_a_hidden_extension_is_unknown_and_not_harmless() {
    assert_eq!(
        accesses("vkCmdCopyMemoryIndirectNV", &json!({}), None, &NoObjects),
        UNKNOWN
    );
}

#[test]
fn launches_have_the_layout_of_indirect_commands() {
    let launch = |name: &str, arguments: Value| {
        let arena = Arena::new();
        describe(call(name, &arguments, &arena), None, &NoObjects, &arena).launch
    };
    assert_eq!(
        launch("vkCmdDraw", json!([0, 3, 2, 5, 7])),
        Launch::Draw(Draw::Vertices([3, 2, 5, 7]))
    );
    assert_eq!(
        launch("vkCmdDrawIndexed", json!([0, 3, 2, 5, -1, 7])),
        Launch::Draw(Draw::Indices([3, 2, 5, u32::MAX, 7]))
    );
    let multi = json!({"pVertexInfo": [[5, 3]], "instanceCount": 2, "firstInstance": 7, "stride": 8});
    assert_eq!(
        launch("vkCmdDrawMultiEXT", multi),
        Launch::MultiDraw(vec![Draw::Vertices([3, 2, 5, 7])])
    );
    let multi =
        json!({"pIndexInfo": [[5, 3, 1]], "instanceCount": 2, "firstInstance": 7, "stride": 12, "pVertexOffset": 4});
    assert_eq!(
        launch("vkCmdDrawMultiIndexedEXT", multi),
        Launch::MultiDraw(vec![Draw::Indices([3, 2, 5, 4, 7])])
    );
    for name in ["vkCmdDispatch", "vkCmdDispatchBase", "vkCmdDrawMeshTasksEXT"] {
        assert_eq!(
            launch(name, json!({"groupCountX": 2, "groupCountY": 3, "groupCountZ": 4})),
            Launch::Groups([2, 3, 4])
        );
    }
    for (name, mut arguments, _) in cases() {
        let is_vendors = name.ends_with("NV") || name.ends_with("HUAWEI");
        let runs_shaders = class(EntryPoint::from_name(&name).unwrap().command())
            .bind_point()
            .is_some();
        let expected = match name.as_str() {
            "vkCmdTraceRaysKHR" => {
                arguments["height"] = 5.into();
                Launch::Groups([0, 5, 0])
            }
            "vkCmdExecuteGeneratedCommandsEXT" => Launch::Indirect,
            _ if runs_shaders && !is_vendors => Launch::Indirect,
            _ => Launch::None,
        };
        assert_eq!(launch(&name, arguments), expected, "{name}");
    }
}

#[test]
fn an_access_has_the_scope_that_a_barrier_names() {
    use vk::{AccessFlags2 as Mask, PipelineStageFlags2 as Stage};
    assert_eq!(AccessKind::BlitWrite.scope(), (Stage::BLIT, Mask::TRANSFER_WRITE));
    assert_eq!(AccessKind::UpdateWrite.scope(), (Stage::CLEAR, Mask::TRANSFER_WRITE));
    assert_eq!(
        AccessKind::BuildInputRead.scope(),
        (Stage::ACCELERATION_STRUCTURE_BUILD_KHR, Mask::SHADER_READ)
    );
}
