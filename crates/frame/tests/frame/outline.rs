//! Events, actions, passes and the default target.

use serde_json::json;
use vkreel_frame::{ActionFlag, PassKind, Work};

use crate::program::{Program, SECONDARY, begin_rendering, draw, draws, end_rendering};

#[test]
fn secondaries_run_in_place_and_labels_make_the_tree() {
    let mut program = Program::new();
    program.record(SECONDARY, &[("vkCmdDispatch", json!([0, 4, 2, 1]))]);
    program.submit(&[
        (
            "vkCmdDebugMarkerBeginEXT",
            json!({"pMarkerInfo": {"pMarkerName": "cull"}}),
        ),
        ("vkCmdExecuteCommands", json!({"pCommandBuffers": [SECONDARY]})),
        ("vkCmdDebugMarkerEndEXT", json!({})),
    ]);
    let model = program.model();
    assert_eq!(
        Vec::from_iter(model.events().iter().map(|event| event.depth)),
        [0, 1, 1, 1, 2, 2, 2, 1, 1]
    );
    let dispatch = model.action(6.into()).unwrap();
    assert_eq!(dispatch.name(), "vkCmdDispatch(4, 2, 1)");
    assert_eq!(model.ancestors(dispatch).next().unwrap().name(), "cull");
    assert_eq!(
        Vec::from_iter(model.passes().iter().map(|pass| (pass.kind, pass.name.as_str()))),
        [(PassKind::Compute, "cull")]
    );
    assert!(
        model
            .action(5.into())
            .unwrap_err()
            .to_string()
            .contains("the nearest is event 4 or 6")
    );
}

#[test]
fn an_indirect_draw_says_where_its_arguments_are() {
    let mut program = Program::new();
    program.submit(&[("vkCmdDrawIndexedIndirectCount", json!([0, 1, 16, 2, 4, 5, 32]))]);
    let model = program.model();
    let action = model.draw(3.into()).unwrap();
    let Work::Indirect(it) = &action.work else {
        panic!("{action:?}")
    };
    assert_eq!(
        (it.resource_id.raw(), it.byte_offset, it.byte_stride, it.max_count),
        (1, 16, 32, 5)
    );
    assert_eq!((it.count_resource_id, it.count_byte_offset), (Some(2.into()), 4));
    assert_eq!(
        action.flags.to_vec(),
        [
            ActionFlag::Drawcall,
            ActionFlag::MultiAction,
            ActionFlag::Indexed,
            ActionFlag::Indirect
        ]
    );
}

#[test]
fn the_default_target_is_the_first_colour_slot_in_use_and_has_only_the_rendered_layers() {
    let mut program = Program::new();
    program.image(10, "R8G8B8A8_UNORM");
    program.submit(&[begin_rendering(json!([{}, {"imageView": 11}])), draw(), end_rendering()]);
    let model = program.model();
    let target = model.default_target(model.events().last().unwrap()).unwrap();
    assert_eq!((target.resource_id.raw(), target.slot, target.layer_count), (10, 1, 1));
}

#[test]
fn a_target_that_is_thrown_away_gives_way_to_its_resolve_when_its_subpass_ends() {
    let mut program = Program::new();
    program.image(10, "R8G8B8A8_UNORM");
    program.image(12, "R8G8B8A8_UNORM");
    let attachments = ["DONT_CARE", "STORE"].map(|store| json!({"format": "R8G8B8A8_UNORM", "storeOp": store}));
    let subpasses = json!([{"pColorAttachments": [[0]], "pResolveAttachments": [[1]]}, {}]);
    program.create(
        "RenderPass",
        20,
        json!({"pAttachments": attachments, "pSubpasses": subpasses}),
    );
    program.create(
        "Framebuffer",
        21,
        json!({"renderPass": 20, "pAttachments": [11, 13], "layers": 1}),
    );
    program.submit(&[
        (
            "vkCmdBeginRenderPass",
            json!({"pRenderPassBegin": {"renderPass": 20, "framebuffer": 21}}),
        ),
        draw(),
        ("vkCmdNextSubpass", json!({})),
        ("vkCmdEndRenderPass", json!({})),
    ]);
    let model = program.model();
    let target = |event: u32| {
        model
            .default_target(model.event(event.into()).unwrap())
            .unwrap()
            .resource_id
            .raw()
    };
    assert_eq!([draws(&model)[0].id.raw(), 5, 7].map(target), [10, 12, 12]);
    assert_eq!((model.passes().len(), model.subpasses().len()), (1, 2));
}
