#![allow(unsafe_code, clippy::unwrap_used, clippy::undocumented_unsafe_blocks)]

use std::ptr::null;

use vkreel_codec::encode_args;
use vkreel_codec::ids::FenceId;
use vkreel_format::{ApiCall, Body, Description, Header, Reader, Record, Writer};
use vkreel_schema::{Args, args};
use vulkanalia::vk::{self, Handle, HasBuilder};

use crate::keyframe::{Contents, Deliver, KeyframeError, Piece, Selection, write_keyframe};
use crate::{QueryPool, QueryStatus, Tracker};

const DEVICE: usize = 1;

fn record<A: Args>(args: A) -> Record {
    Record::new(
        &Header::default(),
        &Body::ApiCall(ApiCall::new(A::COMMAND, &unsafe { encode_args(&args) })),
    )
}

/// A device, a sampler 2 that is destroyed, a set layout 3 that has it as immutable, and an unsignalled fence 4 that
/// was made signalled.
fn program() -> Vec<Record> {
    let mut device = vk::Device::from_raw(DEVICE);
    let allocator = null();
    let mut sampler = vk::Sampler::from_raw(2);
    let mut fence = vk::Fence::from_raw(4);
    let samplers = [sampler];
    let bindings = [vk::DescriptorSetLayoutBinding::builder().immutable_samplers(&samplers)];
    let layout = vk::DescriptorSetLayoutCreateInfo::builder().bindings(&bindings);
    let set_layout = &mut vk::DescriptorSetLayout::from_raw(3);
    let signalled = vk::FenceCreateInfo::builder().flags(vk::FenceCreateFlags::SIGNALED);
    let physical_device = vk::PhysicalDevice::null();
    vec![
        record(args::CreateDevice {
            physical_device,
            create_info: &Default::default(),
            allocator,
            device: &mut device,
        }),
        record(args::CreateSampler {
            device,
            create_info: &Default::default(),
            allocator,
            sampler: &mut sampler,
        }),
        record(args::CreateDescriptorSetLayout {
            device,
            create_info: &*layout,
            allocator,
            set_layout,
        }),
        record(args::DestroySampler {
            device,
            sampler,
            allocator,
        }),
        record(args::CreateFence {
            device,
            create_info: &*signalled,
            allocator,
            fence: &mut fence,
        }),
        record(args::ResetFences {
            device,
            fence_count: 1,
            fences: &fence,
        }),
    ]
}

fn track(records: impl IntoIterator<Item = Record>) -> Tracker {
    let mut tracker = Tracker::default();
    records.into_iter().for_each(|record| tracker.apply(&record).unwrap());
    tracker
}

fn lives(tracker: &Tracker) -> Vec<(u64, bool)> {
    let mut lives: Vec<_> = tracker
        .objects()
        .map(|object| (object.id.raw(), object.is_alive))
        .collect();
    lives.sort_unstable();
    lives
}

struct NoContents;

impl Contents for NoContents {
    fn read(&mut self, _: &[Piece], _: &mut Deliver) -> Result<(), KeyframeError> {
        Ok(())
    }
}

fn through_keyframe(selection: &Selection) -> Tracker {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut writer = Writer::create(file.path(), &Description::default()).unwrap();
    write_keyframe(&mut writer, 7, selection, &mut NoContents).unwrap();
    writer.finish("range").unwrap();
    track(Reader::open(file.path()).unwrap().records().map(Result::unwrap))
}

#[test]
fn a_dead_object_is_kept_only_while_one_that_was_made_from_it_lives() {
    let mut tracker = track(program());
    assert_eq!(lives(&tracker), [(1, true), (2, false), (3, true), (4, true)]);
    let device = vk::Device::from_raw(DEVICE);
    let descriptor_set_layout = vk::DescriptorSetLayout::from_raw(3);
    tracker
        .apply(&record(args::DestroyDescriptorSetLayout {
            device,
            descriptor_set_layout,
            allocator: null(),
        }))
        .unwrap();
    assert_eq!(lives(&tracker), [(1, true), (4, true)]);
}

#[test]
fn a_keyframe_builds_the_selected_state_again() {
    let tracker = track(program());
    let again = through_keyframe(&Selection::everything(&tracker));
    assert_eq!(lives(&again), lives(&tracker));
    assert!(!again.fence(FenceId::new(4)).unwrap().is_signalled);

    let reset = program().pop().map(Ok);
    assert_eq!(
        lives(&through_keyframe(&Selection::used_by(&tracker, reset).unwrap())),
        [(1, true), (4, true)]
    );
}

#[test]
fn changed_bytes_give_errors_and_no_panic() {
    for (index, original) in program().into_iter().enumerate() {
        let Body::ApiCall(call) = original.body() else {
            unreachable!()
        };
        for (place, value) in (0..call.args.len()).flat_map(|place| [1, 3, 0xff].map(|value| (place, value))) {
            let mut records = program();
            let mut args = call.args.to_vec();
            let mut tracker = Tracker::default();
            args[place] = value;
            records[index] = Record::new(&Header::default(), &Body::ApiCall(ApiCall { args: &args, ..call }));
            records.iter().for_each(|record| _ = tracker.apply(record));
            assert!(Selection::everything(&tracker).pieces().unwrap().is_empty());
        }
    }
}

#[test]
fn a_buffer_of_an_impossible_size_is_refused() {
    let pieces = |size: u64| {
        let device = vk::Device::from_raw(DEVICE);
        let allocator = null();
        let mut buffer = vk::Buffer::from_raw(5);
        let mut memory = vk::DeviceMemory::from_raw(6);
        let create_info = &vk::BufferCreateInfo {
            size,
            ..Default::default()
        };
        let allocate_info = &vk::MemoryAllocateInfo {
            allocation_size: size,
            ..Default::default()
        };
        let tracker = track(program().into_iter().chain([
            record(args::CreateBuffer {
                device,
                create_info,
                allocator,
                buffer: &mut buffer,
            }),
            record(args::AllocateMemory {
                device,
                allocate_info,
                allocator,
                memory: &mut memory,
            }),
            record(args::BindBufferMemory {
                device,
                buffer,
                memory,
                memory_offset: 0,
            }),
        ]));
        Selection::everything(&tracker).pieces()
    };
    assert_eq!(pieces(1 << 40).unwrap().len(), 1 << 18);
    assert!(matches!(pieces(1 << 62), Err(KeyframeError::TooLarge)));
}

#[test]
fn runs_of_queries_split_and_join() {
    let mut pool = QueryPool::new((&*vk::QueryPoolCreateInfo::builder().query_count(10)).into());
    pool.set(0..99, QueryStatus::Reset);
    pool.set(2..3, QueryStatus::Available);
    pool.set(3..5, QueryStatus::Available);
    let expected = [
        (0..2, QueryStatus::Reset),
        (2..5, QueryStatus::Available),
        (5..10, QueryStatus::Reset),
    ];
    assert_eq!(pool.runs().collect::<Vec<_>>(), expected);
}
