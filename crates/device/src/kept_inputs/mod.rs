//! Keeps what each acceleration structure was built from, as a program may overwrite or free that right afterwards.
//!
//! Each recorded build gets copies of its inputs to the host's memory before it. The layer and a replay do this alike,
//! with the driver's handles and the addresses that the program had.

mod recorded;
mod staging;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use vkreel_codec::ids::BufferId;
use vkreel_codec::{Call, id, match_call};
use vkreel_commands::{AddressMap, Build, Geometry, MissingInputs, StructureInputs, builds};
use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::{AccelerationStructureKHR as Structure, GeometryTypeKHR as GeometryType};

pub use self::recorded::Kept;
use self::recorded::{BuildRun, RecordedBuild, StagedGeometry};
use self::staging::{Budget, Staging};
use crate::{Gpu, full_barrier};

/// The inputs of one structure, which a keyframe stores as one record.
const MAX_BUILD_BYTES: u64 = 512 << 20;

/// What a recorded command does to a structure. Keep it for as long as its command buffer keeps the recording.
#[derive(Clone)]
pub struct StructureChange {
    destination: Structure,
    source: Source,
}

#[derive(Clone)]
enum Source {
    Build(Arc<RecordedBuild>),
    Copy(Structure),
    Unknown(MissingInputs),
}

/// The inputs of all structures at one moment.
#[derive(Clone, Default)]
pub struct KeptInputs(FxHashMap<Structure, Arc<BuildRun>>);

/// One for each device. It is [closed](InputKeeper::close) or dropped before that is destroyed, as are all changes.
pub struct InputKeeper {
    gpu: Gpu,
    staging: Staging,
    budget: Budget,
    tables: Mutex<Tables>,
}

#[derive(Default)]
struct Tables {
    sizes: FxHashMap<vk::Buffer, u64>,
    /// The ids are the bits of handles.
    addresses: AddressMap<BufferId>,
    structures: KeptInputs,
}

impl Tables {
    /// The buffer that has an address, the offset in it, and the bytes from there on.
    fn place(&self, address: u64) -> Option<(vk::Buffer, u64, u64)> {
        let (buffer, offset) = self.addresses.find(address)?;
        Some((buffer.handle(), offset, self.sizes.get(&buffer.handle())? - offset))
    }
}

impl InputKeeper {
    /// It allocates nothing until a build is recorded.
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            staging: Staging::default(),
            budget: Budget::default(),
            tables: Mutex::default(),
        }
    }

    fn tables(&self) -> MutexGuard<'_, Tables> {
        self.tables.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The buffer can be copied from.
    pub fn add_buffer(&self, buffer: vk::Buffer, size: u64) {
        self.tables().sizes.insert(buffer, size);
    }

    /// Builds name the buffer by this address.
    pub fn add_address(&self, buffer: vk::Buffer, address: u64) {
        let mut tables = self.tables();
        if let Some(size) = tables.sizes.get(&buffer).copied() {
            tables.addresses.insert(id(buffer), address, size);
        }
    }

    /// The buffer is being destroyed.
    pub fn remove_buffer(&self, buffer: vk::Buffer) {
        let mut tables = self.tables();
        tables.sizes.remove(&buffer);
        tables.addresses.remove(id(buffer));
    }

    /// The structure is being destroyed.
    pub fn remove_structure(&self, structure: Structure) {
        self.tables().structures.0.remove(&structure);
    }

    /// Precedes the recording of any command, and copies the inputs of a build.
    ///
    /// # Safety
    /// The call has this device's handles, and is valid in `commands`.
    pub unsafe fn record(&self, commands: vk::CommandBuffer, call: Call) -> Vec<StructureChange> {
        let mut copies = Vec::new();
        let change = |destination, source| StructureChange { destination, source };
        let mut changes = Vec::from_iter(builds(call).iter().map(|build| {
            let source = self
                .stage(build, &mut copies)
                .map_or_else(Source::Unknown, Source::Build);
            change(build.info.dst_acceleration_structure, source)
        }));
        changes.extend(match_call! { call;
            CmdCopyAccelerationStructureKHR(it) => it.get(|it| &it.info).map(|it| change(it.dst, Source::Copy(it.src))),
            CmdCopyMemoryToAccelerationStructureKHR(it) =>
                it.get(|it| &it.info).map(|it| change(it.dst, Source::Unknown(MissingInputs::Deserialized))),
            _ => None,
        });
        if !copies.is_empty() {
            // SAFETY: A build is outside any pass, and each copy lies within its buffers.
            unsafe {
                full_barrier(&self.gpu, commands, &[]);
                for (from, to, region) in copies {
                    self.gpu.cmd_copy_buffer(commands, from, to, &[region]);
                }
                full_barrier(&self.gpu, commands, &[]);
            }
        }
        changes
    }

    fn stage(
        &self,
        build: &Build,
        copies: &mut Vec<(vk::Buffer, vk::Buffer, vk::BufferCopy)>,
    ) -> Result<Arc<RecordedBuild>, MissingInputs> {
        let kinds = [GeometryType::TRIANGLES, GeometryType::AABBS, GeometryType::INSTANCES];
        let has_motion = (build.info.flags).contains(vk::BuildAccelerationStructureFlagsKHR::MOTION_NV);
        if build.indirect_ranges.is_some() {
            return Err(MissingInputs::Indirect);
        } else if has_motion || build.geometries.iter().any(|it| !kinds.contains(&it.geometry_type)) {
            return Err(MissingInputs::VendorGeometry);
        }
        let tables = self.tables();
        // Geometries often share their vertices. Each range has its offset in the room.
        let mut ranges = FxHashMap::default();
        let mut total = 0;
        let mut place_of = |(address, size): (u64, u64)| {
            let Some((buffer, offset, rest)) = tables.place(address).filter(|_| size > 0) else {
                return 0..0;
            };
            let size = size.min(rest).min(MAX_BUILD_BYTES + 1);
            let start = ranges.entry((buffer, offset, size)).or_insert_with(|| {
                total += size;
                total - size
            });
            *start as usize..(*start + size) as usize
        };
        let stage = |geometry: &Geometry| StagedGeometry {
            shape: geometry.shape(),
            stride: geometry.stride,
            is_array_of_pointers: geometry.is_array_of_pointers && geometry.primitive_count > 0,
            places: geometry.inputs().map(&mut place_of),
        };
        let geometries = Vec::from_iter(build.geometries.iter().map(stage));
        drop(tables);
        let room = (total <= MAX_BUILD_BYTES).then(|| self.staging.room(&self.gpu, &self.budget, total));
        let room = room.flatten().ok_or(MissingInputs::TooLarge)?;
        copies.extend(ranges.into_iter().map(|((buffer, offset, size), start)| {
            let region = vk::BufferCopy::builder().src_offset(offset).size(size);
            (buffer, room.handle(), region.dst_offset(room.offset + start).build())
        }));
        Ok(Arc::new(RecordedBuild {
            outline: StructureInputs {
                level: build.info.type_,
                flags: build.info.flags,
                is_extended: build.geometries.iter().any(|it| it.is_extended),
                geometries: Vec::new(),
            },
            geometries,
            room,
            budget: self.budget.clone(),
            last_run: Mutex::default(),
        }))
    }

    /// Precedes a submit of the commands that have made these changes. Gives whether one has instances behind pointers,
    /// which only [`InputKeeper::follow_pointers`] can keep.
    pub fn submit<'a>(&self, changes: impl IntoIterator<Item = &'a StructureChange>) -> bool {
        let structures = &mut self.tables().structures.0;
        let mut has_pointers = false;
        for change in changes {
            // Unless it has a copy, that ends its last run, whose inputs then need not be saved.
            structures.remove(&change.destination);
            let run = match &change.source {
                Source::Build(build) => {
                    has_pointers |= build.geometries.iter().any(|it| it.is_array_of_pointers);
                    Some(build.run())
                }
                Source::Copy(source) => structures.get(source).cloned(),
                Source::Unknown(missing) => Some(BuildRun::known(Err(*missing))),
            };
            structures.extend(run.map(|run| (change.destination, run)));
        }
        has_pointers
    }

    /// `read` gives the instances at these buffers and offsets, end to end. All submitted builds have finished.
    pub fn follow_pointers(&self, mut read: impl FnMut(&[(vk::Buffer, u64)]) -> Option<Vec<u8>>) {
        let tables = self.tables();
        let place = |address| {
            let (buffer, offset, rest) = tables.place(address)?;
            (rest >= vkreel_commands::INSTANCE_SIZE as u64).then_some((buffer, offset))
        };
        for run in tables.structures.0.values() {
            if let Some(pointers) = run.unread_build().as_deref().and_then(RecordedBuild::pointers) {
                let places: Option<Vec<_>> = pointers.map(place).collect();
                run.read(places.and_then(|places| read(&places)).as_deref()).ok();
            }
        }
    }

    /// `None` if no build of it has been seen. All submitted builds have finished.
    pub fn inputs(&self, structure: Structure) -> Option<Kept> {
        let run = self.tables().structures.0.get(&structure).cloned();
        run.map(|run| run.read(None))
    }

    /// For a structure whose build was not recorded through this.
    pub fn set_inputs(&self, structure: Structure, kept: Kept) {
        self.tables().structures.0.insert(structure, BuildRun::known(kept));
    }

    /// What [`InputKeeper::put_back`] takes.
    pub fn save(&self) -> KeptInputs {
        self.tables().structures.clone()
    }

    /// The structures have been given their earlier contents.
    pub fn put_back(&self, saved: &KeptInputs) {
        self.tables().structures = saved.clone();
    }

    /// Forgets all structures, and frees the memory that no change holds.
    pub fn close(&self) {
        self.put_back(&KeptInputs::default());
        self.staging.clear();
    }
}
