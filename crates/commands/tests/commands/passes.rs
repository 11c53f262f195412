//! What the boundaries of subpasses do to their attachments.

use serde_json::{Value, json};
use vkreel_codec::Arena;
use vkreel_codec::ids::Id;
use vkreel_commands::{Framebuffer, Subpass, Texel, Texels, newest_form};
use vkreel_schema::args;
use vulkanalia::vk;

use crate::support::{Scene, accesses, call};

/// The accesses of each call, and the last subpass.
fn run(scene: &Scene, calls: &[(&str, Value)]) -> (Vec<Vec<String>>, Subpass) {
    let mut open = None;
    let mut all = Vec::new();
    for (name, arguments) in calls {
        let arena = Arena::new();
        all.push(accesses(name, arguments, open.as_ref(), scene));
        open = Subpass::begun_by(call(name, arguments, &arena), open.as_ref(), scene, &arena).or(open);
    }
    (all, open.unwrap())
}

fn rendering(more: Value) -> (&'static str, Value) {
    let mut info = json!({"renderArea": [[2, 0], [4, 8]], "layerCount": 2});
    info.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    ("vkCmdBeginRendering", json!({"pRenderingInfo": info}))
}

#[test]
fn rendering_loads_clears_resolves_and_discards_only_its_area_and_layers() {
    let color = json!({"imageView": 20, "loadOp": "CLEAR", "storeOp": "DONT_CARE", "resolveMode": "AVERAGE", "resolveImageView": 21});
    let clear = json!({"pAttachments": [["COLOR", 1, {}], ["STENCIL", 0, {}], ["COLOR", 0, {}]], "pRects": [[[[3, 1], [1, 1]], 1, 1]]});
    let (found, subpass) = run(
        &Scene::default(),
        &[
            rendering(
                json!({"pColorAttachments": [{}, color, {"imageView": 22, "loadOp": "LOAD"}],
            "pDepthAttachment": {"imageView": 24, "loadOp": "LOAD"}, "pStencilAttachment": {"imageView": 24, "loadOp": "DONT_CARE"}}),
            ),
            ("vkCmdClearAttachments", clear),
            ("vkCmdEndRendering", json!({})),
        ],
    );
    assert_eq!(
        found[0],
        [
            "Write ColorClear 10c mips 0..1 x 2..6 y 0..8 layers 1..3",
            "Read ColorLoad 12c mips 0..1 x 2..6 y 0..8 layers 1..3",
            "Read DepthStencilLoad 14d mips 0..1 x 2..6 y 0..8 layers 1..3",
            "Discard Discard 14s mips 0..1 x 2..6 y 0..8 layers 1..3",
        ]
    );
    assert_eq!(
        found[1],
        [
            "Write ColorClear 10c mips 0..1 x 3..4 y 1..2 layers 2..3",
            "Write DepthStencilClear 14s mips 0..1 x 3..4 y 1..2 layers 2..3"
        ]
    );
    assert_eq!(
        found[2],
        [
            "Read AttachmentResolveRead 10c mips 0..1 x 2..6 y 0..8 layers 1..3",
            "Write AttachmentResolveWrite 11c mips 0..1 x 2..6 y 0..8 layers 1..3 from 10",
            "Discard Discard 10c mips 0..1 x 2..6 y 0..8 layers 1..3",
        ]
    );
    assert_eq!(
        (
            subpass.color_slots,
            subpass.colors[0].slot,
            subpass.picture().unwrap().image
        ),
        (3, 1, 11.into())
    );
}

#[test]
fn with_multiview_the_views_are_the_layers_and_the_queries() {
    let (found, _) = run(
        &Scene::default(),
        &[
            rendering(json!({"viewMask": 5, "pColorAttachments": [{"imageView": 20, "loadOp": "NONE"}]})),
            (
                "vkCmdClearAttachments",
                json!({"pAttachments": [["COLOR", 0, {}]], "pRects": [[[[3, 1], [1, 1]], 0, 1]]}),
            ),
            ("vkCmdEndQuery", json!({"queryPool": 30, "query": 1})),
        ],
    );
    assert_eq!(
        found.concat(),
        [
            "Write ColorClear 10c mips 0..1 x 3..4 y 1..2 layers 1..2",
            "Write ColorClear 10c mips 0..1 x 3..4 y 1..2 layers 3..4",
            "Write QueryWrite Queries(30, 1..3)",
        ]
    );
}

#[test]
fn suspended_rendering_neither_resolves_nor_clears_again() {
    let color = json!({"imageView": 20, "loadOp": "CLEAR", "storeOp": "DONT_CARE", "resolveMode": "AVERAGE", "resolveImageView": 21});
    let begin = rendering(json!({"flags": "RESUMING|SUSPENDING", "pColorAttachments": [color]}));
    let (found, subpass) = run(&Scene::default(), &[begin, ("vkCmdEndRendering2KHR", json!({}))]);
    assert_eq!(
        found.concat(),
        ["Read ColorLoad 10c mips 0..1 x 2..6 y 0..8 layers 1..3"]
    );
    assert_eq!(subpass.picture().unwrap().image.raw(), 11);
}

#[test]
fn a_pass_whose_objects_are_not_known_says_so() {
    let (found, _) = run(
        &Scene::default(),
        &[rendering(json!({"pColorAttachments": [{"imageView": 77}]}))],
    );
    assert_eq!(found[0], ["ReadWrite Unknown ~Unknown"]);
    assert_eq!(
        accesses("vkCmdEndRenderPass", &json!({}), None, &Scene::default()),
        found[0]
    );
}

#[test]
fn a_render_pass_loads_an_attachment_at_its_first_use_and_stores_it_at_its_last() {
    let attachment = |load, store, initial| json!({"format": "R8G8B8A8_UNORM", "loadOp": load, "storeOp": store, "initialLayout": initial, "finalLayout": "GENERAL"});
    let used = |index: u32| json!({"attachment": index});
    let info = json!({
        "pAttachments": [attachment("CLEAR", "DONT_CARE", "UNDEFINED"), attachment("LOAD", "DONT_CARE", "GENERAL"), attachment("CLEAR", "STORE", "GENERAL")],
        "pSubpasses": [{"pColorAttachments": [used(0), used(1)]}, {"pInputAttachments": [used(0)], "pColorAttachments": [used(2)]}],
    });
    let begin =
        json!({"renderPass": 70, "framebuffer": 71, "renderArea": [[0, 0], [16, 8]], "pClearValues": [{}, {}, {}]});
    let forms = [
        (
            "vkCreateRenderPass",
            [
                ("vkCmdBeginRenderPass", json!({"pRenderPassBegin": begin})),
                ("vkCmdNextSubpass", json!({})),
                ("vkCmdEndRenderPass", json!({})),
            ],
        ),
        (
            "vkCreateRenderPass2",
            [
                (
                    "vkCmdBeginRenderPass2",
                    json!({"pRenderPassBegin": begin, "pSubpassBeginInfo": {}}),
                ),
                (
                    "vkCmdNextSubpass2",
                    json!({"pSubpassBeginInfo": {}, "pSubpassEndInfo": {}}),
                ),
                ("vkCmdEndRenderPass2", json!({"pSubpassEndInfo": {}})),
            ],
        ),
    ];
    for (create, calls) in forms {
        let arena = Arena::new();
        let created = newest_form(
            call(
                create,
                &json!({"device": 99, "pCreateInfo": info, "pRenderPass": 70}),
                &arena,
            ),
            &arena,
        );
        let mut scene = Scene::default();
        scene.render_pass = created
            .args::<args::CreateRenderPass2>()
            .get(|it| &it.create_info)
            .map(Into::into);
        scene.framebuffer = Some(Framebuffer {
            render_pass: Id::new(70),
            attachments: [20, 21, 22].map(Id::new).into(),
            width: 16,
            height: 8,
            layers: 1,
        });
        let (found, subpass) = run(&scene, &calls);
        assert_eq!(
            found[0],
            [
                // The layers that are not rendered lose their contents with the layout.
                "Discard LayoutDiscard 10c mips 0..1 x 0..16 y 0..8 layers 1..4",
                "Write ColorClear 10c mips 0..1 x 0..16 y 0..8 layers 1..2",
                "Read ColorLoad 11c mips 0..1 x 0..16 y 0..8 layers 1..2",
            ]
        );
        assert_eq!(
            found[1],
            [
                "Discard Discard 11c mips 0..1 x 0..16 y 0..8 layers 1..2",
                "Write ColorClear 12c mips 0..1 x 0..16 y 0..8 layers 1..2",
                "Read ColorLoad 10c mips 0..1 x 0..16 y 0..8 layers 1..2",
            ]
        );
        assert_eq!(found[2], ["Discard Discard 10c mips 0..1 x 0..16 y 0..8 layers 1..2"]);
        let layouts = Vec::from_iter(
            subpass
                .final_layouts(&scene)
                .into_iter()
                .map(|(image, _, layout)| (image.raw(), layout)),
        );
        assert_eq!(layouts, [10, 11, 12].map(|image| (image, vk::ImageLayout::GENERAL)));
    }
}

#[test]
fn a_texel_of_a_mirrored_blit_comes_from_the_other_side() {
    let texels = |mip: u32, corners| Texels {
        image: Id::new(10),
        aspects: vk::ImageAspectFlags::COLOR,
        mips: mip..mip + 1,
        corners,
    };
    let target = texels(1, [[8, 0, 3], [0, 4, 4]]);
    let texel = Texel {
        mip: 1,
        layer: 3,
        pixel: [0, 1],
    };
    assert!(target.contains(vk::ImageAspectFlags::COLOR, texel));
    assert!(!target.contains(vk::ImageAspectFlags::COLOR, Texel { layer: 2, ..texel }));
    assert_eq!(
        target.texel_in(&texels(0, [[0, 0, 1], [16, 8, 2]]), texel),
        Texel {
            mip: 0,
            layer: 1,
            pixel: [15, 3]
        }
    );
}
