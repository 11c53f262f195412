use std::ptr::{null, null_mut, without_provenance};

use proptest::prelude::*;
use vkreel_schema::{Command, EntryPoint, Shape, Struct, Type, args};
use vulkanalia::vk::{self, Handle};

use crate::ids::ObjectId;
use crate::*;

fn encode<A: vkreel_schema::Args>(args: &A) -> Vec<u8> {
    // SAFETY: The tests pass valid pointers wherever Vulkan reads them.
    unsafe { encode_args(args) }
}

fn junk<T>() -> *const T {
    without_provenance(0xdead_bee0)
}

fn create_pipeline(info: &vk::GraphicsPipelineCreateInfo) -> Vec<u8> {
    encode(&args::CreateGraphicsPipelines {
        device: vk::Device::from_raw(1),
        pipeline_cache: vk::PipelineCache::null(),
        create_info_count: 1,
        create_infos: info,
        allocator: junk(),
        pipelines: &mut vk::Pipeline::from_raw(9),
    })
}

fn decoded_pipeline<'a>(bytes: &[u8], arena: &'a Arena) -> Ref<'a, vk::GraphicsPipelineCreateInfo> {
    let call = decode_call(Command::CreateGraphicsPipelines.into(), bytes, arena).unwrap();
    call.args::<args::CreateGraphicsPipelines>()
        .get(|args| &args.create_infos)
        .unwrap()
}

#[test]
fn the_short_path_writes_the_same_bytes_or_nothing() {
    let entry = EntryPoint::from(Command::CmdPushConstants);
    let values = Vec::from_iter(0..40u8);
    for size in 0..40 {
        let push = args::CmdPushConstants {
            command_buffer: vk::CommandBuffer::null(),
            layout: vk::PipelineLayout::from_raw(5),
            stage_flags: vk::ShaderStageFlags::VERTEX,
            offset: 8,
            size,
            values: values.as_ptr().cast(),
        };
        let mut by_table = Vec::new();
        let mut short = Vec::with_capacity(100);
        // SAFETY: The values are longer than any size.
        unsafe {
            push.append_to(&mut by_table, entry, &Decoded);
            assert!(!push.append_if_small(&mut short, entry, by_table.len() - 1));
            assert_eq!(push.append_if_small(&mut short, entry, 100), matches!(size, 0 | 4..=32));
        }
        assert!(short == by_table || short.is_empty(), "{size}");
    }
}

#[test]
fn a_flat_command_has_the_documented_bytes_on_both_paths() {
    let bind = args::CmdBindDescriptorSets {
        command_buffer: vk::CommandBuffer::from_raw(99),
        pipeline_bind_point: vk::PipelineBindPoint::COMPUTE,
        layout: vk::PipelineLayout::from_raw(5),
        first_set: 2,
        descriptor_set_count: 1,
        descriptor_sets: &vk::DescriptorSet::from_raw(6),
        dynamic_offset_count: 0,
        dynamic_offsets: null(),
    };
    let entry = EntryPoint::from(Command::CmdBindDescriptorSets);
    let words = [u32::from(entry.index()) | 40 << 16, 1, 5, 0, 2, 1, 2, 6, 0, 0, 0];
    for mut list in [Vec::new(), Vec::with_capacity(100)] {
        // SAFETY: The pointers are valid.
        unsafe { bind.append_to(&mut list, entry, &Decoded) };
        assert_eq!(list, words.map(u32::to_le_bytes).concat());
        assert_eq!(map_list_handles(&mut list, |_, id| id * 10), Ok(1));
        let arena = Arena::new();
        let call = CommandList::new(&list).next().unwrap().unwrap().decode(&arena).unwrap();
        let bind = call.args::<args::CmdBindDescriptorSets>();
        assert_eq!(
            (
                bind.layout.as_raw(),
                bind.list(|bind| &bind.descriptor_sets)[0].as_raw()
            ),
            (50, 60)
        );
    }
}

#[test]
fn a_library_without_the_output_part_may_have_junk_formats_and_state() {
    let formats = vk::PipelineRenderingCreateInfo {
        color_attachment_count: 77,
        color_attachment_formats: junk(),
        view_mask: 3,
        ..Default::default()
    };
    let library = vk::GraphicsPipelineLibraryCreateInfoEXT {
        next: (&raw const formats).cast(),
        flags: vk::GraphicsPipelineLibraryFlagsEXT::VERTEX_INPUT_INTERFACE,
        ..Default::default()
    };
    let bytes = create_pipeline(&vk::GraphicsPipelineCreateInfo {
        next: (&raw const library).cast(),
        stage_count: 4,
        stages: junk(),
        input_assembly_state: &Default::default(),
        rasterization_state: junk(),
        color_blend_state: junk(),
        ..Default::default()
    });
    let arena = Arena::new();
    let info = decoded_pipeline(&bytes, &arena);
    let formats = info.find::<vk::PipelineRenderingCreateInfo>().unwrap();
    assert_eq!(
        (formats.view_mask, formats.color_attachment_count, info.stage_count),
        (3, 0, 0)
    );
    assert!(info.get(|info| &info.input_assembly_state).is_some());
}

#[test]
fn only_static_discard_drops_the_viewport_state() {
    for (dynamic_state_count, is_kept) in [(0, false), (1, true)] {
        let raster = vk::PipelineRasterizationStateCreateInfo {
            rasterizer_discard_enable: 1,
            ..Default::default()
        };
        let dynamic_states = &vk::DynamicState::RASTERIZER_DISCARD_ENABLE;
        let bytes = create_pipeline(&vk::GraphicsPipelineCreateInfo {
            rasterization_state: &raster,
            viewport_state: &Default::default(),
            dynamic_state: &vk::PipelineDynamicStateCreateInfo {
                dynamic_state_count,
                dynamic_states,
                ..Default::default()
            },
            ..Default::default()
        });
        assert_eq!(
            decoded_pipeline(&bytes, &Arena::new())
                .get(|info| &info.viewport_state)
                .is_some(),
            is_kept
        );
    }
}

#[test]
fn a_template_with_odd_and_zero_strides_becomes_writes() {
    let mut data = [0u8; 64];
    data[3..11].copy_from_slice(&7u64.to_le_bytes());
    data[14..22].copy_from_slice(&8u64.to_le_bytes());
    let entry = |stride| vk::DescriptorUpdateTemplateEntry {
        descriptor_count: 2,
        descriptor_type: vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
        offset: 3,
        stride,
        ..Default::default()
    };
    let arena = Arena::new();
    // SAFETY: The data holds a view at each stride.
    let writes = unsafe { expand_template(&[entry(11), entry(0)], data.as_ptr().cast(), &arena) };
    let bytes = encode(&args::UpdateDescriptorSetWithTemplate {
        device: vk::Device::from_raw(1),
        descriptor_set: vk::DescriptorSet::from_raw(2),
        descriptor_update_template: vk::DescriptorUpdateTemplate::from_raw(3),
        data: writes.as_ptr().cast(),
    });
    let mut ids = Vec::new();
    visit_call_handles(Command::UpdateDescriptorSetWithTemplate, &bytes, |_, id| ids.push(id)).unwrap();
    assert_eq!(ids, [1, 2, 3, 7, 8, 7, 7].map(ObjectId::new));
}

#[test]
fn a_count_that_disagrees_with_its_array_is_refused() {
    let mut bytes = encode(&args::ResetFences {
        device: vk::Device::from_raw(1),
        fence_count: 1,
        fences: &vk::Fence::from_raw(2),
    });
    bytes[8] = 200;
    let error = decode_call(Command::ResetFences.into(), &bytes, &Arena::new()).err();
    assert_eq!(
        error,
        Some(CodecError::WrongCount {
            member: "pFences",
            stored: 1,
            expected: 200
        })
    );
}

#[test]
fn a_null_pointer_is_refused_where_its_count_has_elements() {
    let refusal = |command: Command, bytes: Vec<u8>| decode_call(command.into(), &bytes, &Arena::new()).err();
    let device = vk::Device::from_raw(1);
    let allocator = null();
    for (fence_count, error) in [(0, None), (3, Some(CodecError::Missing("pFences")))] {
        let bytes = encode(&args::ResetFences {
            device,
            fence_count,
            fences: null(),
        });
        assert_eq!(refusal(Command::ResetFences, bytes), error);
    }
    let imageless = vk::FramebufferAttachmentsCreateInfo {
        attachment_image_info_count: 9,
        ..Default::default()
    };
    let create_info = &vk::FramebufferCreateInfo {
        next: (&raw const imageless).cast(),
        ..Default::default()
    };
    let bytes = encode(&args::CreateFramebuffer {
        device,
        create_info,
        allocator,
        framebuffer: null_mut(),
    });
    assert_eq!(
        refusal(Command::CreateFramebuffer, bytes),
        Some(CodecError::Missing("pAttachmentImageInfos"))
    );

    let descriptor_type = vk::DescriptorType::STORAGE_BUFFER;
    let bytes = encode(&args::UpdateDescriptorSets {
        device,
        descriptor_write_count: 1,
        descriptor_writes: &vk::WriteDescriptorSet {
            descriptor_type,
            descriptor_count: 2,
            ..Default::default()
        },
        descriptor_copy_count: 0,
        descriptor_copies: null(),
    });
    assert_eq!(
        refusal(Command::UpdateDescriptorSets, bytes),
        Some(CodecError::Missing("pBufferInfo"))
    );
}

#[test]
fn a_union_holds_one_whole_element_of_the_selected_member() {
    let start = [0u32, vk::DescriptorType::SAMPLER.as_raw() as u32]
        .map(u32::to_le_bytes)
        .concat();
    let decode = |union: &[u8]| {
        let bytes = [&start, union].concat();
        decode_struct::<vk::DescriptorGetInfoEXT>(&mut Cursor::new(&bytes), &Arena::new()).err()
    };
    assert_eq!(decode(&[1, 2, 0, 0, 0, 7, 0, 0, 0, 0, 0, 0, 0]), None);
    assert_eq!(decode(&[0]), Some(CodecError::WrongSelection("VkDescriptorDataEXT")));
    assert_eq!(decode(&[1, 0, 0, 0, 0]), Some(CodecError::Missing("pSampler")));
    assert_eq!(
        decode(&[1, 1, 0, 0, 0]),
        Some(CodecError::WrongCount {
            member: "pSampler",
            stored: 0,
            expected: 1
        })
    );
}

#[test]
fn a_null_name_is_empty_text() {
    let mut bytes = Vec::new();
    let arena = Arena::new();
    // SAFETY: The label's pointers are null.
    unsafe { encode_struct(&vk::DebugUtilsLabelEXT::default(), &mut bytes) };
    let label = decode_struct::<vk::DebugUtilsLabelEXT>(&mut Cursor::new(&bytes), &arena).unwrap();
    assert_eq!(label.text(|label| &label.label_name).as_deref(), Some(""));
}

#[test]
fn selectors_come_before_their_unions() {
    for info in Struct::all()
        .iter()
        .chain(Command::all().iter().map(|command| &command.info().params))
    {
        for (index, member) in info.members.iter().enumerate() {
            if let Shape::Selected(selector) = member.shape {
                assert!(usize::from(selector) < index, "{}", info.name);
            }
        }
    }
}

#[test]
fn the_type_of_any_handle_comes_just_before_it() {
    for info in Struct::all()
        .iter()
        .chain(Command::all().iter().map(|command| &command.info().params))
    {
        for (index, member) in info.members.iter().enumerate() {
            if let Type::AnyHandle(type_member) = member.ty {
                assert_eq!(usize::from(type_member) + 1, index, "{}", info.name);
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Words of 0, 1 and 2 are null pointers, empty arrays and single elements, so many inputs get deep.
    #[test]
    fn any_bytes_decode_or_fail_and_both_walkers_agree(
        command in 0..Command::all().len(),
        words in prop::collection::vec(prop_oneof![6 => Just(0u32), 3 => 1..3u32, 1 => any::<u32>()], 0..48),
    ) {
        let command = Command::all()[command];
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        for length in (0..=bytes.len()).step_by(4) {
            let arena = Arena::new();
            let mut decoded = Vec::new();
            let mut visited = Vec::new();
            let walked = visit_call_handles(command, &bytes[..length], |handle, id| visited.push((handle, id.raw())));
            if let Ok(call) = decode_call_with(command.into(), &bytes[..length], &arena, |handle, id| decoded.push((handle, *id))) {
                prop_assert_eq!(walked, Ok(()));
                prop_assert_eq!(decoded, visited);
                let mut again = Vec::new();
                call.encode(&mut again);
                prop_assert!(decode_call(command.into(), &again, &arena).is_ok());
            }
        }
    }
}
