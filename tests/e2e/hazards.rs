//! Valid programs of the kinds that have broken other capture tools.

use vkreel_codec::Arena;
use vkreel_format::{ApiCall, Body, Record};
use vkreel_schema::args;
use vulkanalia::vk;

use crate::support::*;

round_trips! {
    a_write_runs_on_past_empty_bindings: "descriptor-overflow",
    a_template_is_the_only_user_of_its_layout: "template-layout",
    a_template_has_odd_and_zero_strides: "template-strides",
    an_inline_block_is_written_at_an_offset: "inline-uniforms",
    a_set_holds_dead_descriptors: "dead-descriptors",
    pushed_descriptors_name_a_junk_set: "push-descriptors",
    unused_pipeline_and_descriptor_fields_are_junk: "junk-unused-state",
    blend_attachments_are_dynamic: "dynamic-blending",
    modules_and_layouts_die_before_their_users: "early-destruction",
    overlapping_buffers_keep_their_overlap: "aliased-buffers",
    a_thread_waits_for_work_that_is_not_submitted: "wait-before-submit",
    events_fences_timelines_and_queries_are_polled: "polling",
    signals_are_carried_between_frames: "carried-signals",
    depth_and_stencil_are_multisampled: "multisampled-depth",
    an_image_has_only_stencil: "stencil-only --samples 4",
    compressed_mips_are_not_whole_blocks: "compressed-mips",
    secondaries_continue_and_hold_passes: "secondaries",
    rendering_is_suspended_across_buffers: "suspended-rendering",
    a_buffer_is_recorded_three_times_in_a_frame: "rerecorded-buffer",
    addresses_are_pushed_in_halves_and_stored_in_memory: "device-addresses",
    a_device_is_destroyed_midway: "short-lived-device",
}

/// The `pCreateInfo` of each call of that name.
fn create_infos(sandbox: &Sandbox, name: &str) -> Vec<Value> {
    sandbox
        .calls(name)
        .into_iter()
        .map(|mut call| call["pCreateInfo"].take())
        .collect()
}

fn pipeline_infos(sandbox: &Sandbox) -> Vec<Value> {
    sandbox
        .calls("vkCreateGraphicsPipelines")
        .into_iter()
        .map(|mut call| call["pCreateInfos"][0].take())
        .collect()
}

#[test]
fn junk_inheritance_info_is_stored_as_null() {
    let Some(sandbox) = Sandbox::new().round_trip("junk-inheritance") else {
        return;
    };
    let begins = sandbox.calls("vkBeginCommandBuffer");
    assert_eq!(begins.len(), 3);
    assert!(
        begins
            .iter()
            .all(|call| call["pBeginInfo"].get("pInheritanceInfo") == Some(&Value::Null)),
        "{begins:?}"
    );
}

#[test]
fn queue_families_of_exclusive_resources_are_not_read() {
    let Some(sandbox) = Sandbox::new().round_trip("junk-queue-families") else {
        return;
    };
    for name in ["vkCreateImage", "vkCreateBuffer"] {
        assert_eq!(
            create_infos(&sandbox, name)[0].get("pQueueFamilyIndices"),
            Some(&Value::Null)
        );
    }
}

#[test]
fn formats_of_a_library_without_fragment_output_are_not_read() {
    // Older validation layers follow the junk pointer themselves, so the reference runs without one.
    let sandbox = Sandbox::new();
    let Some(reference) = sandbox.native("junk-library-formats").unless_unsupported() else {
        return;
    };
    assert_eq!(
        sandbox.capture("--checksums", "junk-library-formats").succeeds().stdout,
        reference.stdout
    );
    sandbox.verify(REEL);
}

#[test]
fn state_is_kept_where_discard_is_dynamic() {
    let Some(sandbox) = Sandbox::new().round_trip("dynamic-discard") else {
        return;
    };
    let pipeline = pipeline_infos(&sandbox).pop().unwrap();
    assert_eq!(pipeline["pColorBlendState"]["attachmentCount"], 1);
    assert_eq!(pipeline["pViewportState"]["viewportCount"], 1);
}

#[test]
fn inline_shader_code_and_null_set_layouts_are_stored() {
    let Some(sandbox) = Sandbox::new().round_trip("inline-shaders") else {
        return;
    };
    let is_inline = |info: &&Value| info["pStages"][0]["pNext"][0]["codeSize"].as_u64() > Some(0);
    assert_eq!(pipeline_infos(&sandbox).iter().filter(is_inline).count(), 2);
    let layout = &create_infos(&sandbox, "vkCreatePipelineLayout")[0];
    assert!(
        layout["pSetLayouts"][0].is_null() && layout["pSetLayouts"][1].is_u64(),
        "{layout}"
    );
}

#[test]
fn a_sampler_for_an_immutable_binding_is_not_looked_up() {
    let Some(sandbox) = Sandbox::new().round_trip("immutable-sampler") else {
        return;
    };
    let image = &sandbox.calls("vkUpdateDescriptorSets")[0]["pDescriptorWrites"][0]["pImageInfo"][0];
    assert!(image["imageView"].is_u64() && !image["sampler"].is_u64(), "{image}");
}

#[test]
fn a_depth_attachment_needs_no_stencil_attachment() {
    let Some(sandbox) = Sandbox::new().round_trip("depth-without-stencil") else {
        return;
    };
    let rendering = &sandbox.calls("vkCmdBeginRendering")[0]["pRenderingInfo"];
    assert!(
        rendering["pDepthAttachment"].is_object() && rendering["pStencilAttachment"].is_null(),
        "{rendering}"
    );
}

#[test]
fn handle_values_that_pass_between_threads_get_new_ids() {
    let Some(sandbox) = Sandbox::new().round_trip("handle-churn --frames 1") else {
        return;
    };
    let ids = |name, key: &str| {
        let mut ids: Vec<_> = sandbox
            .calls(name)
            .iter()
            .map(|call| call[key].as_u64().unwrap())
            .collect();
        ids.sort_unstable();
        ids
    };
    let created = ids("vkCreateBuffer", "pBuffer");
    assert_eq!(created.len(), 4 * 40 * 10);
    assert!(created.is_sorted_by(|left, right| left < right));
    assert_eq!(ids("vkDestroyBuffer", "buffer"), created);
}

#[test]
fn two_live_objects_may_share_a_handle_value() {
    let sandbox = Sandbox::new().quirks("shared-handles");
    sandbox
        .capture("--checksums", "twin-samplers")
        .succeeds()
        .says("share a handle: true");
    sandbox.quirks("").verify(REEL);
}

#[test]
fn pipelines_that_were_refused_are_not_built_and_others_always_are() {
    let refusing = Sandbox::new().quirks("compile-required");
    refusing
        .capture("--checksums", "compile-required")
        .succeeds()
        .says("PIPELINE_COMPILE_REQUIRED");
    let pipelines = &refusing.calls("vkCreateComputePipelines")[1]["pPipelines"];
    assert_eq!([0, 1, 2].map(|index| pipelines[index].is_u64()), [true, false, true]);
    refusing.verify(REEL);

    // As though the program had allowed every build to be refused, and had still got the same pipelines.
    let allow_refusal = |record: Record| {
        let (Body::ApiCall(call), arena) = (record.body(), Arena::new()) else {
            return record;
        };
        let decoded = call.decode(&arena).unwrap();
        let Some(builds) = decoded.try_args::<args::CreateComputePipelines>() else {
            return record;
        };
        for index in 0..builds.create_info_count as usize {
            // SAFETY: The infos are in the arena.
            let info = unsafe { &mut *builds.create_infos.cast_mut().add(index) };
            info.flags |= vk::PipelineCreateFlags::FAIL_ON_PIPELINE_COMPILE_REQUIRED;
        }
        let mut args = Vec::new();
        decoded.encode(&mut args);
        Record::new(&record.header(), &Body::ApiCall(ApiCall { args: &args, ..call }))
    };
    refusing.save_records(
        "refusable.reel",
        &refusing.records().into_iter().map(allow_refusal).collect::<Vec<_>>(),
    );
    refusing.verify("refusable.reel");
}

#[test]
fn three_hundred_thousand_polls_leave_a_small_file() {
    let Some(sandbox) = Sandbox::new().round_trip("fence-polls") else {
        return;
    };
    assert!(sandbox.calls("vkGetFenceStatus").len() < 100);
    assert!(sandbox.path(REEL).metadata().unwrap().len() < 100_000);
}

#[test]
fn both_of_two_live_devices_are_captured() {
    let Some(sandbox) = Sandbox::new().round_trip("two-devices") else {
        return;
    };
    assert_eq!(sandbox.calls("vkCreateDevice").len(), 2);
    sandbox.drop_last_mapped_write("edited.reel");
    sandbox.verify_fails("edited.reel");
}

/// Asserts that a capture from a discrete GPU replays there and on a driver with one queue and one memory type.
#[track_caller]
fn moves_to_a_plain_driver(program: &str) {
    Sandbox::new()
        .quirks(DISCRETE_GPU)
        .round_trip(program)
        .unwrap()
        .quirks("")
        .verify(REEL);
}

#[test]
fn a_program_may_have_only_a_compute_queue() {
    moves_to_a_plain_driver("compute-queue");
}

#[test]
fn a_buffer_passes_between_queue_families() {
    moves_to_a_plain_driver("queue-handover");
}

#[test]
fn queues_that_are_merged_at_replay_do_not_deadlock() {
    moves_to_a_plain_driver("queues-out-of-order");
}

#[test]
fn memory_is_laid_out_anew_for_other_requirements_and_aliases_stay_together() {
    for program in ["aliased-buffers", "mapped-image"] {
        let sandbox = Sandbox::new().quirks("");
        sandbox.capture("--checksums", program).succeeds();
        sandbox.quirks(DISCRETE_GPU).verify(REEL);
    }
}
