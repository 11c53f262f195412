//! Drops or changes one command at a time. A mutant that `--verify` passes must leave the host the same bytes to read.
//!
//! What the host could read is worked out here from the calls alone, with no regard for the capture's checksums.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use vkreel_codec::{Arena, decode_call, visit_call_handles};
use vkreel_format::{ApiCall, Body, Reader, Record, Recording};
use vkreel_replay::{Options, Replayer, Subresource};
use vkreel_schema::{Command, EntryPoint, args};
use vkreel_state::id;
use vulkanalia::vk::{self, DeviceV1_0};

use crate::support::*;

const MUTANT: &str = "mutant.reel";

/// Makes [`in_every_test_program`] the child of [`readable_apart`].
const FILE_TO_READ: &str = "MUTANT_TO_READ";

/// A program that repeats a command thousands of times has this many of them mutated, evenly spaced.
const MAX_PER_COMMAND: usize = 8;

/// The calls outside command buffers that work or change what work does.
const MUTATED_CALLS: [Command; 7] = [
    Command::QueueSubmit,
    Command::QueueSubmit2,
    Command::QueueBindSparse,
    Command::UpdateDescriptorSets,
    Command::UpdateDescriptorSetWithTemplate,
    Command::CopyMemoryToImage,
    Command::CopyImageToImage,
];

/// Every mapped buffer and linear image.
fn mapped_bytes(replayer: &mut Replayer) -> Vec<Vec<u8>> {
    let state = replayer.state();
    let placed = state.objects().filter_map(|object| {
        let buffer = state
            .buffer(object.id)
            .and_then(|buffer| Some((buffer.binding?, buffer.size)));
        let image = state
            .image(object.id)
            .filter(|image| image.tiling == vk::ImageTiling::LINEAR);
        let (binding, size) = buffer.or_else(|| Some((*image?.bindings.first()?, image?.requirements?.size)))?;
        let memory = state.memory(binding.memory).filter(|memory| memory.is_used_by_host)?;
        let mapping = memory.mapping.clone().unwrap_or_default();
        let span = binding.offset.max(mapping.start)..(binding.offset + size).min(mapping.end);
        (!span.is_empty()).then_some((object.id, binding.memory, span.start, span.end - span.start))
    });
    let mut placed: Vec<_> = placed.collect();
    placed.sort();
    placed
        .into_iter()
        .map(|(_, memory, offset, size)| replayer.read_memory(memory, offset, size).unwrap())
        .collect()
}

fn query_results(replayer: &mut Replayer, read: &args::GetQueryPoolResults) -> Vec<u8> {
    let pool = id(read.query_pool);
    let mut results = vec![0; read.data_size];
    if replayer.state().query_pool(pool).unwrap().query_type != vk::QueryType::TIMESTAMP {
        replayer.wait_idle().unwrap();
        let gpu = replayer.gpu(pool).unwrap();
        let handle = replayer.handle(pool).unwrap();
        let flags = read.flags - vk::QueryResultFlags::WAIT;
        let stride = read.stride;
        // SAFETY: The program made this call.
        unsafe { gpu.get_query_pool_results(handle, read.first_query, read.query_count, &mut results, stride, flags) }
            .unwrap();
    }
    results
}

/// All that the host could read, each time that it learnt of finished work or asked for results.
fn readable(path: &Path) -> Vec<Vec<u8>> {
    use Command::*;
    let mut replayer = Replayer::new(Options::default());
    let mut seen = Vec::new();
    for record in Reader::open(path).unwrap().records().map(Result::unwrap) {
        replayer.execute(&record).unwrap();
        let (Body::ApiCall(call), arena) = (record.body(), Arena::new()) else {
            continue;
        };
        if !matches!(call.result(), vk::Result::SUCCESS | vk::Result::EVENT_SET) {
            continue;
        }
        match call.command() {
            WaitForFences
            | GetFenceStatus
            | WaitSemaphores
            | GetSemaphoreCounterValue
            | QueueWaitIdle
            | DeviceWaitIdle
            | GetEventStatus
            | MapMemory
            | MapMemory2 => seen.extend(mapped_bytes(&mut replayer)),
            GetQueryPoolResults => {
                seen.push(query_results(&mut replayer, &call.decode(&arena).unwrap().args()));
                seen.extend(mapped_bytes(&mut replayer));
            }
            CopyImageToMemory => {
                let args = call.decode(&arena).unwrap().args::<args::CopyImageToMemory>();
                let copy = args.get(|args| &args.copy_image_to_memory_info).unwrap();
                for layers in copy
                    .list(|copy| &copy.regions)
                    .iter()
                    .map(|region| region.image_subresource)
                {
                    let part = Subresource {
                        aspect: layers.aspect_mask,
                        mip: layers.mip_level,
                        layer: layers.base_array_layer,
                        sample: None,
                    };
                    seen.push(
                        replayer
                            .read_image(id(copy.src_image), part)
                            .unwrap()
                            .texels()
                            .unwrap()
                            .stored_bytes()
                            .to_vec(),
                    );
                }
            }
            _ => {}
        }
    }
    replayer.wait_idle().unwrap();
    seen
}

/// [`readable`] in a process of its own, as a mutant may be invalid Vulkan. `None` if that crashes the driver.
fn readable_apart(path: &Path) -> Option<Vec<Vec<u8>>> {
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    let output = child
        .args(["--ignored", "in_every_test_program"])
        .env(FILE_TO_READ, path)
        .output()
        .unwrap();
    output.status.code()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    let bytes = std::fs::read(path.with_extension("seen")).unwrap();
    let mut rest = &bytes[..];
    let next = || {
        let length = u64::from_le_bytes(rest.split_off(..8)?.try_into().unwrap());
        rest.split_off(..length as usize).map(<[u8]>::to_vec)
    };
    Some(std::iter::from_fn(next).collect())
}

/// The arguments with one word changed, in each way that leaves them well formed and naming the same objects.
fn changed_arguments(entry: EntryPoint, original: &[u8]) -> Vec<Vec<u8>> {
    let handles = |args: &[u8]| {
        let mut handles = Vec::new();
        decode_call(entry, args, &Arena::new()).ok()?;
        visit_call_handles(entry.command(), args, |_, id| handles.push(id))
            .ok()
            .map(|()| handles)
    };
    let changed = (0..original.len() / 4).map(|index| {
        let mut args = original.to_vec();
        let word = &mut args.as_chunks_mut().0[index];
        *word = match u32::from_le_bytes(*word) {
            0 => 4,
            value => value / 2,
        }
        .to_le_bytes();
        args
    });
    let expected = handles(original);
    changed.filter(|args| handles(args) == expected).collect()
}

/// What is done to one command: `None` drops it. `turn` takes the commands of a capture through their words.
fn edits(entry: EntryPoint, args: &[u8], turn: usize) -> Vec<Option<Vec<u8>>> {
    let changes = changed_arguments(entry, args);
    [None]
        .into_iter()
        .chain((!changes.is_empty()).then(|| Some(changes[turn % changes.len()].clone())))
        .collect()
}

/// A command: the index of its record and, in a recording, its own.
type Place = (usize, Option<usize>);

fn places(records: &[Record]) -> Vec<Place> {
    let mut by_command: BTreeMap<&str, Vec<Place>> = BTreeMap::new();
    for (index, record) in records.iter().enumerate() {
        match record.body() {
            Body::ApiCall(call) if MUTATED_CALLS.contains(&call.command()) => {
                by_command.entry(call.entry.name()).or_default().push((index, None));
            }
            Body::Recording(recording) => {
                for (at, item) in recording.commands().map(Result::unwrap).enumerate() {
                    by_command.entry(item.entry.name()).or_default().push((index, Some(at)));
                }
            }
            _ => {}
        }
    }
    by_command.retain(|name, _| name.starts_with("vkCmd") || !name.ends_with("CommandBuffer"));
    let spaced = |places: Vec<Place>| {
        places
            .clone()
            .into_iter()
            .rev()
            .step_by(places.len().div_ceil(MAX_PER_COMMAND))
    };
    by_command.into_values().flat_map(spaced).collect()
}

/// Each is a description, and what takes the place of the command's record.
fn mutants(records: &[Record], (index, at): Place) -> Vec<(String, Option<Record>)> {
    let record = &records[index];
    let describe = |entry: EntryPoint, edit: &Option<Vec<u8>>| {
        let edit = edit.as_ref().map_or("dropped".into(), |args| format!("with {args:?}"));
        format!("{} ({index}, {at:?}) {edit}", entry.name())
    };
    match (record.body(), at) {
        (Body::ApiCall(call), _) => {
            let mutant = |edit: Option<Vec<u8>>| {
                let changed = |args| Record::new(&record.header(), &Body::ApiCall(ApiCall { args, ..call }));
                (describe(call.entry, &edit), edit.as_deref().map(changed))
            };
            edits(call.entry, call.args, index).into_iter().map(mutant).collect()
        }
        (Body::Recording(recording), Some(at)) => {
            let items: Vec<_> = recording.commands().map(Result::unwrap).collect();
            let mutant = |edit: Option<Vec<u8>>| {
                let mut edited = items.clone();
                let mut list = Vec::new();
                match &edit {
                    Some(args) => edited[at].args = args,
                    None => _ = edited.remove(at),
                }
                edited.iter().for_each(|item| item.append_to(&mut list));
                let body = Body::Recording(Recording {
                    count: edited.len() as u32,
                    list: &list,
                    ..recording
                });
                (
                    describe(items[at].entry, &edit),
                    Some(Record::new(&record.header(), &body)),
                )
            };
            edits(items[at].entry, items[at].args, index + at)
                .into_iter()
                .map(mutant)
                .collect()
        }
        _ => unreachable!(),
    }
}

#[derive(Debug, Default)]
struct Tally {
    /// By a checksum, and by an error or a crash.
    caught: usize,
    refused: usize,
    harmless: usize,
    /// It passed once, and crashed the driver the next time.
    undefined: usize,
    missed: Vec<String>,
}

/// `None` if the program has no capture here that verifies.
fn mutate(program: &str) -> Option<Tally> {
    let sandboxes = [Sandbox::new(), Sandbox::new().quirks("queues")];
    let sandbox = sandboxes
        .into_iter()
        .find(|sandbox| sandbox.capture("--checksums", program).status == 0)?;
    let verify = |file: &str| sandbox.vkreel(&format!("replay {file} --verify --wait-limit 2")).status;
    (verify(REEL) == 0).then_some(())?;
    let [original, again] = [(); 2].map(|()| readable(&sandbox.path(REEL)));
    // Only timestamps differ between two replays of one file.
    let steady_words = |seen: &[Vec<u8>]| -> Vec<Vec<u8>> {
        let words =
            |seen: &'_ [Vec<u8>]| Vec::from_iter(seen.iter().flat_map(|bytes| bytes.chunks(8).map(<[u8]>::to_vec)));
        let is_steady = words(&original)
            .into_iter()
            .zip(words(&again))
            .map(|(one, other)| one == other);
        words(seen)
            .into_iter()
            .zip(is_steady.chain(std::iter::repeat(true)))
            .filter(|word| word.1)
            .map(|word| word.0)
            .collect()
    };
    let records = sandbox.records();
    let mut tally = Tally::default();
    let all = places(&records)
        .into_iter()
        .flat_map(|place| mutants(&records, place).into_iter().map(move |it| (place.0, it)));
    for (index, (description, replacement)) in all {
        let mut mutant = records.clone();
        mutant.splice(index..=index, replacement);
        sandbox.save_records(MUTANT, &mutant);
        match verify(MUTANT) {
            0 => match readable_apart(&sandbox.path(MUTANT)) {
                None => tally.undefined += 1,
                Some(seen) if seen == original || steady_words(&seen) == steady_words(&original) => tally.harmless += 1,
                _ => tally.missed.push(format!("{program}: {description}")),
            },
            1 => tally.caught += 1,
            _ => tally.refused += 1,
        }
    }
    Some(tally)
}

#[test]
fn verify_fails_for_every_mutant_that_the_host_could_notice() {
    for program in [
        "queries --frames 1",
        "timestamp-among-results --frames 1",
        "counter-in-flight",
    ] {
        let tally = mutate(program).unwrap();
        assert!(
            tally.caught > 0 && tally.harmless > 0 && tally.missed.is_empty(),
            "{program}: {tally:#?}"
        );
    }
}

/// `MUTATED_PROGRAMS` may name some, with commas between them.
#[test]
#[ignore = "it takes many minutes"]
fn in_every_test_program() {
    if let Some(path) = std::env::var_os(FILE_TO_READ).map(PathBuf::from) {
        let parts = readable(&path)
            .into_iter()
            .map(|bytes| [&(bytes.len() as u64).to_le_bytes(), &bytes[..]].concat());
        return std::fs::write(path.with_extension("seen"), Vec::from_iter(parts).concat()).unwrap();
    }
    let listed = Sandbox::new()
        .native("")
        .stderr
        .lines()
        .filter_map(|line| line.strip_prefix("  "))
        .collect::<Vec<_>>()
        .join(",");
    let mut missed = Vec::new();
    for name in std::env::var("MUTATED_PROGRAMS").unwrap_or(listed).split(',') {
        let tally = mutate(&format!("{name} --frames 1 --pages 1 --draws 4"));
        println!("{name}: {tally:?}");
        missed.extend(tally.into_iter().flat_map(|tally| tally.missed));
    }
    assert_eq!(missed, [""; 0]);
}
