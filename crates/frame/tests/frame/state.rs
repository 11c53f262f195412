//! The state at an event.

use serde_json::{Value, json};
use vkreel_frame::BindPoint;
use vulkanalia::vk::DynamicState;

use crate::program::{Program, SECONDARY, begin_rendering, draw, draws, end_rendering};

fn pipeline(program: &mut Program, id: u64, dynamic: Value) {
    let info = json!({"pVertexInputState": {}, "pInputAssemblyState": {}, "pViewportState": {}, "pMultisampleState": {"rasterizationSamples": 1},
        "pStages": [{"stage": "VERTEX", "module": 99, "pName": "main"}],
        "pRasterizationState": {"lineWidth": 1.0}, "pDynamicState": {"pDynamicStates": dynamic}});
    program.call(
        "vkCreateGraphicsPipelines",
        json!({"pCreateInfos": [info], "pPipelines": [id]}),
    );
}

#[test]
fn a_pipeline_disturbs_the_dynamic_state_that_it_holds_itself() {
    let mut program = Program::new();
    pipeline(&mut program, 1, json!(["LINE_WIDTH", "CULL_MODE"]));
    pipeline(&mut program, 2, json!(["CULL_MODE"]));
    let bind = |id: u64| ("vkCmdBindPipeline", json!({"pipeline": id}));
    let width = ("vkCmdSetLineWidth", json!({"lineWidth": 3.0}));
    let cull = ("vkCmdSetCullMode", json!({"cullMode": "BACK"}));
    program.submit(&[
        width.clone(),
        cull,
        bind(1),
        draw(),
        bind(2),
        draw(),
        bind(1),
        draw(),
        width,
        draw(),
    ]);
    let model = program.model();
    let states = Vec::from_iter(draws(&model).iter().map(|draw| model.state(draw).unwrap()));
    let disturbed = Vec::from_iter(states.iter().map(|state| state.disturbed_states().unwrap()));
    assert_eq!(disturbed, [vec![], vec![], vec![DynamicState::LINE_WIDTH], vec![]]);
    assert_eq!(
        [0, 1].map(|draw| states[draw].fixed().unwrap().rasterizer.line_width.0),
        [3.0, 1.0]
    );
}

#[test]
fn a_set_disturbs_those_whose_layouts_are_not_compatible_with_its_own() {
    let mut program = Program::new();
    // The layouts 1 and 2 are defined alike.
    for (id, kind) in [(1, "UNIFORM_BUFFER"), (2, "UNIFORM_BUFFER"), (3, "SAMPLER")] {
        program.create(
            "DescriptorSetLayout",
            id,
            json!({"pBindings": [{"descriptorType": kind, "descriptorCount": 1}]}),
        );
    }
    for (id, sets) in [(10, [1, 1, 1]), (11, [2, 3, 1]), (12, [3, 1, 1])] {
        program.create("PipelineLayout", id, json!({"pSetLayouts": sets}));
    }
    program.create(
        "PipelineLayout",
        13,
        json!({"pSetLayouts": [1, 1, 1], "pPushConstantRanges": [["VERTEX", 0, 4]]}),
    );
    let bind = |layout: u64, first: u32, sets: Value| {
        (
            "vkCmdBindDescriptorSets",
            json!({"layout": layout, "firstSet": first, "pDescriptorSets": sets}),
        )
    };
    let all = bind(10, 0, json!([20, 21, 22]));
    program.record(SECONDARY, &[]);
    let execute = ("vkCmdExecuteCommands", json!({"pCommandBuffers": [SECONDARY]}));
    let others = [
        bind(11, 0, json!([23])),
        bind(11, 1, json!([23])),
        bind(12, 1, json!([23])),
        bind(13, 2, json!([23])),
        execute,
    ];
    program.submit(&others.map(|other| [all.clone(), other, draw()]).concat());
    let model = program.model();
    let disturbed = |draw| {
        let state = model.state(draw).unwrap();
        Vec::from_iter((0..3).filter(|set| state.is_set_disturbed(BindPoint::Graphics, *set)))
    };
    assert_eq!(
        Vec::from_iter(draws(&model).iter().map(disturbed)),
        [vec![], vec![2], vec![0, 2], vec![0, 1], vec![0, 1, 2]]
    );
}

#[test]
fn attachment_locations_and_input_indices_hold_in_secondaries_and_end_with_the_rendering() {
    let mut program = Program::new();
    program.image(10, "R8G8B8A8_UNORM");
    program.image(12, "R8G8B8A8_UNORM");
    program.record(SECONDARY, &[draw()]);
    let begin = begin_rendering(json!([{"imageView": 11}, {"imageView": 13}]));
    program.submit(&[
        begin.clone(),
        (
            "vkCmdSetRenderingAttachmentLocations",
            json!({"pLocationInfo": {"pColorAttachmentLocations": [-1, 0]}}),
        ),
        (
            "vkCmdSetRenderingInputAttachmentIndices",
            json!({"pInputAttachmentIndexInfo": {"pColorAttachmentInputIndices": [3, -1]}}),
        ),
        ("vkCmdExecuteCommands", json!({"pCommandBuffers": [SECONDARY]})),
        end_rendering(),
        begin,
        draw(),
        end_rendering(),
    ]);
    let model = program.model();
    let [mapped, plain] = [0, 1].map(|index| model.state(&draws(&model)[index]).unwrap());
    assert_eq!([0, 1].map(|slot| mapped.output_location(slot)), [None, Some(0)]);
    assert_eq!(
        Vec::from_iter(mapped.input_targets().iter().map(|it| (it.slot, it.resource_id.raw()))),
        [(3, 10)]
    );
    assert_eq!([0, 1].map(|slot| plain.output_location(slot)), [Some(0), Some(1)]);
    assert_eq!(plain.input_targets(), []);
}

#[test]
fn state_is_the_same_in_any_order_of_asking() {
    let mut program = Program::new();
    let bind = |offset: u64| ("vkCmdBindIndexBuffer", json!({"buffer": 1, "offset": offset}));
    program.submit(&Vec::from_iter((0..300).flat_map(|offset| [bind(offset), draw()])));
    let model = program.model();
    let draws = draws(&model);
    for index in [299, 0, 150, 64, 63, 298] {
        assert_eq!(
            model.state(&draws[index]).unwrap().index_buffer().unwrap().byte_offset,
            index as u64
        );
    }
}
