//! Classes and forms, against the registry.

use serde_json::json;
use vkreel_codec::Arena;
use vkreel_commands::{Class, DrawInput, class, label_text, newest, newest_form, object_name};
use vkreel_schema::{Command, EntryPoint, Extension, args, enum_name, hidden_reason};
use vulkanalia::vk;

use crate::support::call;

/// The commands of the core versions, and of the extensions that a captured program is offered.
pub fn offered() -> Vec<Command> {
    let is_offered = |command: &Command| {
        let is_own = |name: &&str| EntryPoint::from_name(name).is_some_and(|entry| entry.command() == *command);
        let owners = Vec::from_iter(Extension::all().iter().filter(|it| it.commands.iter().any(is_own)));
        owners.is_empty() || owners.iter().any(|it| hidden_reason(it.name).is_none())
    };
    static ALL: std::sync::OnceLock<Vec<Command>> = std::sync::OnceLock::new();
    ALL.get_or_init(|| Command::all().iter().copied().filter(is_offered).collect())
        .clone()
}

#[test]
fn every_offered_command_has_a_rule() {
    use Command::*;
    let unknown = Vec::from_iter(
        offered()
            .into_iter()
            .filter(|command| class(*command) == Class::Unknown),
    );
    let by_rule = [
        BuildAccelerationStructuresKHR,
        CmdBeginCustomResolveEXT,
        CmdSubpassShadingHUAWEI,
        CopyAccelerationStructureKHR,
        CopyAccelerationStructureToMemoryKHR,
        CopyMemoryToAccelerationStructureKHR,
    ];
    assert_eq!(unknown, by_rule, "give the others a rule, or hide their extension");
}

#[test]
fn classes_agree_with_names() {
    for command in offered() {
        let name = command.name();
        let class = class(command);
        let starts = |verbs: &[&str]| verbs.iter().any(|verb| name[2..].starts_with(verb));
        assert_eq!(class.is_draw(), starts(&["CmdDraw"]), "{name}");
        assert_eq!(
            class == Class::Draw(DrawInput::Indices),
            name.contains("Draw") && name.contains("Indexed"),
            "{name}"
        );
        assert_eq!(
            class == Class::Draw(DrawInput::Workgroups),
            starts(&["CmdDrawMesh", "CmdDrawCluster"]),
            "{name}"
        );
        assert_eq!(class == Class::Dispatch, starts(&["CmdDispatch"]), "{name}");
        assert_eq!(class == Class::TraceRays, starts(&["CmdTrace"]), "{name}");
        assert_eq!(class == Class::Copy, starts(&["CmdCopy", "CmdUpdateBuffer"]), "{name}");
        let creates = starts(&["Create", "RegisterDevice", "RegisterDisplay"]);
        assert_eq!(class == Class::Create, creates, "{name}");
        assert_eq!(class == Class::Allocate, starts(&["Allocate"]), "{name}");
        assert_eq!(class == Class::Destroy, starts(&["Destroy", "Free"]), "{name}");
        assert!(
            !starts(&["Get", "Wait", "Enumerate"]) || matches!(class, Class::Observe | Class::Retrieve),
            "{name}"
        );
        assert!(!starts(&["CmdBind", "CmdPush"]) || class.is_state(), "{name}");
        assert!(
            !(class.bind_point().is_some() || class.is_pass_boundary()) || command.info().is_action,
            "{name}"
        );
    }
}

#[test]
fn objects_that_the_program_does_not_make_are_retrieved() {
    use Command::*;
    let in_structs = [
        EnumeratePhysicalDeviceGroups,
        GetDisplayModePropertiesKHR,
        GetDisplayModeProperties2KHR,
        GetPhysicalDeviceDisplayPropertiesKHR,
        GetPhysicalDeviceDisplayProperties2KHR,
    ];
    for command in in_structs
        .into_iter()
        .chain([GetDeviceQueue, GetSwapchainImagesKHR, GetWinrtDisplayNV])
    {
        assert_eq!(class(command), Class::Retrieve, "{command:?}");
    }
}

#[test]
fn a_command_sets_the_dynamic_state_of_its_name() {
    for command in offered() {
        if let Class::SetDynamicState(state) = class(command) {
            let state = enum_name("VkDynamicState", state.as_raw())
                .replace("VK_DYNAMIC_STATE_", "")
                .replace('_', "");
            let own = command.name()["vkCmdSet".len()..]
                .to_uppercase()
                .replace("2EXT", "")
                .replace("ENUMNV", "KHR");
            assert!(state.ends_with(&own), "{command:?}: {state}");
        }
    }
}

#[test]
fn a_command_with_a_second_form_has_that_for_its_newest() {
    use Command::*;
    let keep_both = [CmdPipelineBarrier, CmdSetEvent, CmdWaitEvents];
    for command in offered()
        .into_iter()
        .filter(|it| it.name().starts_with("vkCmd") && !keep_both.contains(it))
    {
        let stem = command.name().trim_end_matches(char::is_uppercase);
        let second = ["2", "2EXT", "2AMD"]
            .iter()
            .find_map(|suffix| EntryPoint::from_name(&format!("{stem}{suffix}")));
        assert!(
            second.is_none_or(|second| second.command() == newest(command)),
            "{command:?}"
        );
        assert_eq!(newest(newest(command)), newest(command));
    }
}

#[test]
fn the_newest_form_has_what_the_older_one_implies() {
    let arena = Arena::new();
    let newest = |name, arguments| newest_form(call(name, &arguments, &arena), &arena);
    let bind = newest(
        "vkCmdBindDescriptorSets",
        json!({"pipelineBindPoint": "COMPUTE", "layout": 5, "firstSet": 2, "pDescriptorSets": [7, 8], "pDynamicOffsets": [256]}),
    );
    let info = bind
        .args::<args::CmdBindDescriptorSets2>()
        .get(|it| &it.bind_descriptor_sets_info)
        .unwrap();
    assert_eq!(
        (info.s_type, info.stage_flags, info.first_set),
        (
            vk::StructureType::BIND_DESCRIPTOR_SETS_INFO,
            vk::ShaderStageFlags::COMPUTE,
            2
        )
    );
    assert_eq!(
        (
            info.list(|it| &it.descriptor_sets).len(),
            info.list(|it| &it.dynamic_offsets).as_slice()
        ),
        (2, &[256][..])
    );

    let indices = newest("vkCmdBindIndexBuffer", json!({"buffer": 1, "offset": 4})).args::<args::CmdBindIndexBuffer2>();
    assert_eq!((indices.offset, indices.size), (4, vk::WHOLE_SIZE));
    let push = newest(
        "vkCmdPushConstants",
        json!({"layout": 5, "stageFlags": "VERTEX", "pValues": [1, 2, 3, 4]}),
    );
    let info = push
        .args::<args::CmdPushConstants2>()
        .get(|it| &it.push_constants_info)
        .unwrap();
    assert_eq!(
        (info.stage_flags, info.size, info.bytes(|it| &it.values)),
        (vk::ShaderStageFlags::VERTEX, 4, &[1, 2, 3, 4][..])
    );
    let stamp = newest(
        "vkCmdWriteTimestamp",
        json!({"pipelineStage": "TRANSFER", "queryPool": 30}),
    );
    assert_eq!(
        stamp.args::<args::CmdWriteTimestamp2>().stage,
        vk::PipelineStageFlags2::ALL_TRANSFER
    );

    let marker = call(
        "vkCmdDebugMarkerBeginEXT",
        &json!({"pMarkerInfo": {"pMarkerName": "shadows"}}),
        &arena,
    );
    assert_eq!(label_text(marker, &arena).unwrap(), "shadows");
    let naming = json!({"device": 1, "pNameInfo": {"objectType": "IMAGE_EXT", "object": 10, "pObjectName": "sky"}});
    assert_eq!(
        object_name(call("vkDebugMarkerSetObjectNameEXT", &naming, &arena), &arena),
        Some((10.into(), "sky".into()))
    );
}
