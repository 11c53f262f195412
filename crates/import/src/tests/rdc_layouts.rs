//! Chunks that no fixture holds, written out by hand as RenderDoc lays them out.

use serde_json::{Value, json};
use vkreel_format::Body;

use super::files::{INDIRECT_RDC, Rdc};
use super::rdc::{CAPTURE_BEGIN, CAPTURE_END, DEVICE, NO_MESSAGES, events};
use super::{Conversion, assert_refused, bytes};

const INITIAL_CONTENTS: u32 = 3;
const CREATE_BUFFER: u32 = 1013;
const CREATE_IMAGE: u32 = 1015;
const ALLOCATE_MEMORY: u32 = 1003;
const END_COMMAND_BUFFER: u16 = 1038;

const NO_CHAIN: u8 = 0;
const NO_ALLOCATOR: u8 = 0;
const PAGE: u64 = 65536;

fn chunk_id(name: &str) -> u32 {
    1000 + include_str!("../rdc/chunk_names/vulkan.txt")
        .lines()
        .position(|line| line == name)
        .unwrap() as u32
}

/// The fixture, with one more command at the end of its command buffer.
fn with_command(id: u32, parameters: Vec<u8>) -> Conversion {
    let submit = &Conversion::of(INDIRECT_RDC).calls("vkQueueSubmit")[0];
    let command_buffer = submit["pSubmits"][0]["pCommandBuffers"][0].as_u64().unwrap();
    let rdc = Rdc::parse(INDIRECT_RDC).with_chunk(END_COMMAND_BUFFER, id, bytes![command_buffer, parameters]);
    Conversion::of(&rdc.file())
}

fn arguments(name: &str, parameters: Vec<u8>) -> Value {
    let conversion = with_command(chunk_id(name), parameters);
    assert_eq!(conversion.converted.limitations, [""; 0]);
    let records = conversion.records();
    let found = records.iter().find_map(|record| match record.body() {
        Body::Recording(recording) => recording
            .commands()
            .map(Result::unwrap)
            .find(|item| item.entry.name() == name),
        _ => None,
    });
    let item = found.unwrap();
    vkreel_format::json::args(item.entry.command(), item.args)
        .unwrap()
        .into()
}

/// `before` is all of the chunk's payload so far. The data starts at a multiple of 64, counted with the header.
fn with_buffer(before: Vec<u8>, data: &[u8]) -> Vec<u8> {
    let mut payload = bytes![before, data.len() as u64];
    payload.resize((payload.len() + 8).next_multiple_of(64) - 8, 0);
    bytes![payload, data]
}

#[test]
fn a_clear_colour_is_stored_by_value_as_each_member_of_its_union() {
    let colour = bytes![4u64, 1u32, 2u32, 3u32, 4u32].repeat(3);
    let range = bytes![1u32, 0u32, 1u32, 0u32, 6u32];
    let parameters = bytes![50u64, 1u32, colour, 1u32, 1u64, range, NO_MESSAGES];
    let clear = arguments("vkCmdClearColorImage", parameters);
    assert_eq!(clear["pColor"]["uint32"], json!([1, 2, 3, 4]));
    assert_eq!(clear["pRanges"][0]["layerCount"], 6);
}

#[test]
fn a_dynamic_sample_mask_is_an_array() {
    let mask = arguments("vkCmdSetSampleMaskEXT", bytes![64u32, 2u64, 5u32, 9u32, NO_MESSAGES]);
    assert_eq!(mask["pSampleMask"], json!([5, 9]));
}

#[test]
fn a_checkpoint_is_a_number_that_means_nothing_outside_the_program() {
    assert_eq!(
        arguments("vkCmdSetCheckpointNV", bytes![0x7f00_1234u64])["pCheckpointMarker"],
        Value::Null
    );
}

#[test]
fn each_build_has_an_array_of_its_own_for_its_geometries() {
    let boxes = bytes![
        1_000_150_006u32,
        NO_CHAIN,
        1u32,
        1_000_150_003u32,
        NO_CHAIN,
        0x7000u64,
        24u64,
        0u32
    ];
    let build = |count: u32| {
        let geometries = bytes![count, u64::from(count), boxes.repeat(count as usize)];
        bytes![
            1_000_150_000u32,
            NO_CHAIN,
            1u32,
            0u32,
            0u32,
            0u64,
            0u64,
            geometries,
            0x8000u64
        ]
    };
    let infos = bytes![2u32, 2u64, build(2), build(1)];

    let range = |primitives: u32| bytes![primitives, 0u32, 0u32, 0u32];
    let ranges = bytes![2u64, 2u64, range(10), range(11), 1u64, range(12)];
    let direct = arguments("vkCmdBuildAccelerationStructuresKHR", bytes![&infos[..], ranges]);
    let count = |build: usize, geometry: usize| &direct["ppBuildRangeInfos"][build][geometry]["primitiveCount"];
    assert_eq!([count(0, 0), count(0, 1), count(1, 0)], [10, 11, 12]);

    let places = bytes![2u64, 0x100u64, 0x200u64, 2u64, 16u32, 16u32];
    let counts = bytes![2u64, 2u64, 10u32, 11u32, 1u64, 12u32];
    let indirect = arguments(
        "vkCmdBuildAccelerationStructuresIndirectKHR",
        bytes![infos, places, counts],
    );
    assert_eq!(indirect["ppMaxPrimitiveCounts"], json!([[10, 11], [12]]));
}

#[test]
fn a_ray_pipeline_ends_with_its_group_handles() {
    let group = bytes![1_000_150_016u32, NO_CHAIN, 0u32, 0u32, u32::MAX, u32::MAX, u32::MAX];
    let start = bytes![
        DEVICE,
        0u64,
        1u32,
        1_000_150_015u32,
        NO_CHAIN,
        0u32,
        0u32,
        0u64,
        1u32,
        1u64,
        group
    ];
    let rest = bytes![3u32, 0u8, 0u8, 0u8, 0u64, 0u64, u32::MAX, NO_ALLOCATOR, 900u64, 4u32];
    let payload = with_buffer(bytes![with_buffer(start, &[]), rest], b"abcd");
    let rdc = Rdc::parse(INDIRECT_RDC).with_chunk(CAPTURE_BEGIN, chunk_id("vkCreateRayTracingPipelinesKHR"), payload);
    let made = &Conversion::of(&rdc.file()).calls("vkCreateRayTracingPipelinesKHR")[0];
    assert_eq!(
        (
            &made["pCreateInfos"][0]["maxPipelineRayRecursionDepth"],
            &made["pPipelines"]
        ),
        (&json!(3), &json!([900]))
    );
}

fn with_memory(rdc: Rdc) -> Rdc {
    rdc.with_chunk(
        3,
        ALLOCATE_MEMORY,
        bytes![DEVICE, 5u32, NO_CHAIN, 4 * PAGE, 0u32, NO_ALLOCATOR, 901u64],
    )
}

#[test]
fn flushes_and_unmaps_hold_the_bytes_of_their_range() {
    let starts = [
        ("vkFlushMappedMemoryRanges", bytes![1u32, 6u32, NO_CHAIN]),
        ("vkUnmapMemory", Vec::new()),
        ("vkUnmapMemory2", bytes![1_000_271_001u32, NO_CHAIN, 0u32]),
    ];
    for (name, start) in starts {
        let payload = with_buffer(bytes![DEVICE, start, 901u64, 100u64, 3u64], b"abc");
        let rdc = with_memory(Rdc::parse(INDIRECT_RDC)).with_chunk(CAPTURE_END, chunk_id(name), payload);
        let records = Conversion::of(&rdc.file()).records();
        let Body::MemoryWrite(write) = records[records.len() - 2].body() else {
            panic!("{name} wrote nothing")
        };
        assert_eq!(
            (write.memory.raw(), write.iter().collect()),
            (901, vec![(100, &b"abc"[..])])
        );
    }
}

/// Each is a memory and a page of it. The one mapping for the whole comes first, and is unused.
fn pages(pages: &[(u64, u64)]) -> Vec<u8> {
    let each: Vec<u8> = pages
        .iter()
        .flat_map(|(memory, page)| bytes![*memory, page * PAGE])
        .collect();
    bytes![0u64, 0u64, pages.len() as u64, each]
}

#[test]
fn a_sparse_buffer_gets_its_pages_and_their_bytes_even_if_the_memory_comes_first() {
    let size = 2 * PAGE + 2;
    let info = bytes![12u32, NO_CHAIN, 3u32, size, 0x20u32, 0u32, 0u32, 0u8];
    let buffer = bytes![DEVICE, info, NO_ALLOCATOR, 900u64, 3 * PAGE, PAGE, 1u32];
    let shape = bytes![
        0u32,
        size as u32,
        1u32,
        1u32,
        1u32,
        1u32,
        PAGE as u32,
        PAGE as u32,
        1u32,
        1u32
    ];
    let table = bytes![
        shape,
        0u64,
        0u32,
        0u64,
        0u64,
        size,
        1u64,
        pages(&[(901, 3), (0, 0), (901, 1)])
    ];
    let memory: Vec<u8> = (0..4).flat_map(|page| [10 + page; PAGE as usize]).collect();
    let rdc = with_memory(Rdc::parse(INDIRECT_RDC))
        .with_chunk(3, CREATE_BUFFER, buffer)
        .with_chunk(3, INITIAL_CONTENTS, bytes![6u32, 900u64, 1u64, table])
        .with_chunk(
            3,
            INITIAL_CONTENTS,
            with_buffer(bytes![5u32, 901u64, 0u8, 4 * PAGE], &memory),
        );
    let conversion = Conversion::of(&rdc.file());

    let binds = &conversion.calls("vkQueueBindSparse")[0]["pBindInfo"][0]["pBufferBinds"][0]["pBinds"];
    let place = |bind: &Value| ["resourceOffset", "size", "memoryOffset"].map(|key| bind[key].as_u64().unwrap() / PAGE);
    assert_eq!(
        binds.as_array().unwrap().iter().map(place).collect::<Vec<_>>(),
        [[0, 1, 3], [2, 1, 1]]
    );
    let records = conversion.records();
    let contents = records.iter().filter_map(|record| match record.body() {
        Body::BufferContents(it) if it.buffer.raw() == 900 => Some((it.offset, it.data.len() as u64, it.data[0])),
        _ => None,
    });
    assert_eq!(contents.collect::<Vec<_>>(), [(2 * PAGE, 2, 11), (0, PAGE, 13)]);
}

#[test]
fn a_partly_resident_image_gets_its_blocks_and_its_mip_tail() {
    let size = bytes![200u32, 130u32, 1u32];
    let info = bytes![
        14u32,
        NO_CHAIN,
        3u32,
        1u32,
        37u32,
        &size[..],
        2u32,
        1u32,
        1u32,
        0u32,
        4u32,
        0u32,
        0u32,
        0u64,
        0u32
    ];
    let image = bytes![DEVICE, info, NO_ALLOCATOR, 900u64, 5 * PAGE, PAGE, 1u32];
    let shape = bytes![1u32, size, 2u32, 1u32, PAGE as u32, 128u32, 128u32, 1u32];
    let mips = bytes![2u64, pages(&[(0, 0), (901, 2), (0, 0), (901, 0)]), pages(&[])];
    let tail = bytes![1u32, 4 * PAGE, 0u64, PAGE, 1u64, 901u64, 3 * PAGE, 0u64];
    let contents = with_buffer(bytes![8u32, 900u64, 1u8, 1u64, shape, mips, tail, 0u64], &[]);
    let rdc = with_memory(Rdc::parse(INDIRECT_RDC)).with_chunk(3, CREATE_IMAGE, image);
    let conversion = Conversion::of(&rdc.with_chunk(3, INITIAL_CONTENTS, contents).file());

    let info = &conversion.calls("vkQueueBindSparse")[0]["pBindInfo"][0];
    let block = |it: &Value| {
        json!([
            it["offset"]["x"],
            it["offset"]["y"],
            it["extent"]["width"],
            it["extent"]["height"]
        ])
    };
    let blocks = info["pImageBinds"][0]["pBinds"].as_array().unwrap();
    assert_eq!(
        blocks.iter().map(block).collect::<Value>(),
        json!([[128, 0, 72, 128], [128, 128, 72, 2]])
    );
    assert_eq!([&blocks[0]["memoryOffset"], &blocks[1]["memoryOffset"]], [2 * PAGE, 0]);
    let tail = &info["pImageOpaqueBinds"][0]["pBinds"][0];
    assert_eq!(
        [&tail["resourceOffset"], &tail["size"], &tail["memoryOffset"]],
        [4 * PAGE, PAGE, 3 * PAGE]
    );
}

#[test]
fn samples_that_do_not_fill_their_last_word_overlap() {
    let info = bytes![
        14u32, NO_CHAIN, 0u32, 1u32, 9u32, 5u32, 1u32, 1u32, 1u32, 1u32, 2u32, 0u32, 0x10u32, 0u32
    ];
    let image = bytes![DEVICE, info, 0u32, 0u64, 0u32, NO_ALLOCATOR, 900u64, 64u64, 64u64, 1u32];
    let contents = with_buffer(bytes![8u32, 900u64, 0u8, 13u64], b"abcdABCDE\0\0\0\0");
    let rdc = Rdc::parse(INDIRECT_RDC)
        .with_chunk(3, CREATE_IMAGE, image)
        .with_chunk(3, INITIAL_CONTENTS, contents);
    let conversion = Conversion::of(&rdc.file());
    let records = conversion.records();
    let samples = records.iter().filter_map(|record| match record.body() {
        Body::ImageContents(it) if it.image.raw() == 900 => Some(it.data),
        _ => None,
    });
    assert_eq!(samples.collect::<Vec<_>>(), [b"abcd\0", b"ABCD\0"]);
    assert_eq!(
        conversion.converted.limitations,
        ["RenderDoc has overwritten the last texels of image 900's samples"]
    );
}

#[test]
fn a_command_that_is_left_out_keeps_its_event_id() {
    let expected = events(&with_command(chunk_id("vkCmdSetLineWidth"), bytes![0u32, NO_MESSAGES]));
    let expected: Vec<_> = expected
        .into_iter()
        .filter(|event| event.1 != "vkCmdSetLineWidth")
        .collect();
    for id in [chunk_id("vkCmdSetLineWidth"), 1999] {
        let conversion = with_command(id, bytes![0u8]);
        assert_eq!(
            (events(&conversion), conversion.converted.limitations.len()),
            (expected.clone(), 1)
        );
    }
}

#[test]
fn no_sound_chunk_is_called_damaged_whatever_it_holds() {
    let payloads = [Vec::new(), vec![1; 24], vec![0xff; 200]];
    for (next, payload) in [CAPTURE_BEGIN, CAPTURE_END]
        .into_iter()
        .flat_map(|next| payloads.iter().map(move |it| (next, it)))
    {
        let ids = [INITIAL_CONTENTS].into_iter().chain(1000..1240);
        let rdc = ids.fold(Rdc::parse(INDIRECT_RDC), |rdc, id| {
            rdc.with_chunk(next, id, payload.clone())
        });
        let converted = crate::check(&rdc.file()).unwrap();
        assert!(converted.origin.damage.is_none() && !converted.limitations.is_empty());
        assert!(converted.limitations.iter().all(|text| !text.contains("damaged")));
    }
    let mut rdc = Rdc::parse(INDIRECT_RDC);
    let start = rdc.find(CAPTURE_END);
    rdc.frame[start..][..4].fill(0);
    assert_refused(&rdc.file(), "damaged: no chunk starts at byte");
}
