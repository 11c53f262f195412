//! Finds the writes that a decoded command names, by the rules of commands.

use vkreel_codec::ids::{BufferId, ImageId, QueryPoolId};
use vkreel_codec::records::Unverifiable;
use vkreel_codec::{Arena, Call};
use vkreel_commands::{Access, AccessKind, Build, ImageInfo, NoObjects, Part, QueryPoolInfo, Source};
use vkreel_commands::{describe, events_awaited_from_host};
use vkreel_schema::args;
use vulkanalia::vk::{self};

use crate::device::Device;
use crate::effects::{Effects, Resource, ResourceBytes, Write, WriteKind};
use crate::objects::Objects;
use crate::support::read;

/// Answers the rules of commands.
struct KnownObjects<'a> {
    device: &'a Device,
    objects: &'a Objects,
}

impl vkreel_commands::Objects for KnownObjects<'_> {
    fn image_info(&self, image: ImageId) -> Option<&ImageInfo> {
        self.objects.images.get(&image.handle())
    }

    fn query_pool_info(&self, pool: QueryPoolId) -> Option<&QueryPoolInfo> {
        Some(&self.objects.query_pools.get(&pool.handle())?.info)
    }

    fn scratch_size(&self, build: &Build) -> Option<u64> {
        let counts = Vec::from_iter(build.geometries.iter().map(|geometry| geometry.primitive_count));
        let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
        let (kind, info) = (vk::AccelerationStructureBuildTypeKHR::DEVICE, build.info.value());
        let query = args::GetAccelerationStructureBuildSizesKHR::new(
            self.device.handle,
            kind,
            info,
            counts.as_ptr(),
            &mut sizes,
        );
        // SAFETY: The info is a copy of a valid one, each geometry has a count, and the query writes into a local.
        unsafe { self.device.dispatch.call(query)? };
        Some(match build.is_update() {
            true => sizes.update_scratch_size,
            false => sizes.build_scratch_size,
        })
    }
}

impl Effects {
    /// Follows what a command writes. Only one whose bytes depend on its objects takes their lock.
    pub(super) fn observe_call(&mut self, device: &Device, call: Call, arena: &Arena) {
        self.waits_for_host |= !events_awaited_from_host(call).is_empty();
        let accesses = describe(call, None, &NoObjects, arena).accesses;
        let is_write = |access: &&Access| access.kind.mode().writes();
        let is_plain = |access: &Access| access.is_exact && matches!(access.part, Part::Bytes(_) | Part::Texels(_));
        if accesses.iter().filter(is_write).all(is_plain) {
            return accesses.iter().filter(is_write).for_each(|it| self.add_write(it, None));
        }
        let objects = &*read(&device.objects);
        let known = KnownObjects { device, objects };
        for access in describe(call, None, &known, arena).accesses.iter().filter(is_write) {
            self.add_write(access, Some(objects));
        }
    }

    fn add_write(&mut self, access: &Access, objects: Option<&Objects>) {
        let kind = kind_of(access, objects);
        let mut write_buffer = |buffer: BufferId, offset, size| {
            let bytes = ResourceBytes::new(Resource::Buffer(buffer.handle()), offset, size);
            self.writes.push(Write::Resource(bytes, kind));
        };
        match &access.part {
            Part::Bytes(bytes) if kind == WriteKind::Partial => {
                write_buffer(bytes.buffer, bytes.offset, bytes.rows.size())
            }
            Part::Bytes(bytes) => {
                for row in bytes.rows.ranges() {
                    let offset = bytes.offset.saturating_add(row.start);
                    write_buffer(bytes.buffer, offset, row.end - row.start);
                }
            }
            Part::Structure(structure) => {
                if let Some(info) = objects.and_then(|it| it.structures.get(&structure.handle())) {
                    write_buffer(info.buffer, info.offset, info.size);
                }
            }
            &Part::Address(address, rows) => {
                let size = rows.size();
                self.writes.push(Write::Address { address, size, kind });
            }
            Part::Texels(texels) => {
                let write = Write::of_image(texels.image.handle());
                if self.writes.last() != Some(&write) {
                    self.writes.push(write);
                }
            }
            _ => {}
        }
    }
}

fn kind_of(access: &Access, objects: Option<&Objects>) -> WriteKind {
    let is_whole = access.is_exact;
    let unrepeatable = |cause| WriteKind::Unrepeatable { cause, is_whole };
    match (&access.source, &access.part) {
        (Source::Bytes(from), Part::Bytes(_)) => WriteKind::Copy(from.buffer.handle(), from.offset),
        (&Source::Queries { pool, is_awaited }, _) => {
            let pool = objects.and_then(|it| it.query_pools.get(&pool.handle()));
            let Some(pool) = pool.filter(|pool| pool.info.values_per_query.is_some()) else {
                return WriteKind::DriverData;
            };
            let unawaited = (!is_awaited).then_some(Unverifiable::UnawaitedQueries);
            pool.unverifiable.or(unawaited).map_or(WriteKind::Whole, unrepeatable)
        }
        _ if access.kind == AccessKind::SerializedWrite => unrepeatable(Unverifiable::DriverData),
        (Source::Driver, _) => WriteKind::DriverData,
        // The rows of an image may be very many.
        (_, Part::Bytes(bytes)) if is_whole && bytes.rows.is_dense() => WriteKind::Whole,
        _ => WriteKind::Partial,
    }
}
