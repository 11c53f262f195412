//! Runs a frame with shaders that note which descriptors and addresses they use.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::ids::{BufferId, DeviceId, EventId, StructureId};
use vkreel_frame::{
    BufferPlace, ElementUse, Event, EventUse, FrameModel, MeasuredUse, QueryError, RangeUse, Rectangle, Result, Shader,
};
use vkreel_shader::{AddressSite, Stage, TagSource, UseEntry, UseLog, UseSite, UseTable};
use vkreel_state::Details;
use vulkanalia::vk;

use crate::{Editor, Experiments, QueryKind, Rewrites, RunPlan, RunStep, Setup};

/// Entries that a first run makes room for, for each site of each event, and in all.
const ENTRIES_A_SITE: u32 = 8;
const FIRST_ENTRIES: [u32; 2] = [1 << 16, 1 << 21];
/// A second run has 256 MB.
const MOST_ENTRIES: u32 = 1 << 23;

/// Changes to the frame in which use is measured. Events are given by their positions.
#[derive(Clone, Debug, Default)]
pub struct UseEdits {
    /// By default the last event that has to be measured.
    pub stop: Option<EventId>,
    /// Recorded commands that do not run.
    pub skipped: FxHashSet<u32>,
    /// Draws that are cut to a rectangle.
    pub scissors: FxHashMap<u32, Rectangle>,
    /// Offsets in buffers. The accesses that start before one and those that start after it get ranges of their own.
    pub cuts: Vec<(BufferId, u64)>,
}

/// The shaders that note their use.
#[derive(Default)]
struct Loggers {
    rewrites: Rewrites<UseLog>,
    /// By the address of one of the model's shaders.
    first_sites: FxHashMap<usize, u32>,
    site_count: u32,
}

/// An event that has run with them.
struct LoggedEvent {
    /// Each with its place among the event's, and the number of its first site.
    shaders: Vec<(usize, u32, Arc<Shader>)>,
}

impl Editor {
    /// Measures the frame as the program has it, in one run. A second follows if it uses more than that had room for.
    /// The session stays as the run has left it.
    pub fn measure_use(&mut self, model: &FrameModel, edits: &UseEdits) -> Result<MeasuredUse> {
        let stop = edits.stop.or(model.events_needing_run()?.last().map(|last| last.id));
        let stop = stop.unwrap_or(EventId::FRAME_START);
        let measured = FxHashSet::from_iter(model.events_needing_run()?.iter().map(|it| it.position));
        let is_edited = |at: &u32| edits.skipped.contains(at) || edits.scissors.contains_key(at);
        let events = model.events().iter().filter(|it| it.id <= stop);
        let events = Vec::from_iter(events.filter(|it| measured.contains(&it.position) || is_edited(&it.position)));
        let mut plan = RunPlan::default();
        for event in &events {
            let is_read = event.is_generated()
                && !edits.skipped.contains(&event.position)
                && match self.stream(model, &Experiments::default(), event) {
                    Err(QueryError::Unavailable(_)) => false,
                    read => read.map(|_| true)?,
                };
            plan.events
                .extend(if is_read { model.launches(event) } else { vec![**event] });
        }
        (plan.stop, plan.tags) = (stop, plan.events.len() as u32);
        // A draw that cannot take a tag in a set leaves its pass.
        plan.readings = 1;
        plan.queries[QueryKind::Samples as usize] = plan.events.iter().filter(|it| can_be_dropped(model, it)).count();
        let mut site_count = 0u32;
        for event in &plan.events {
            let shaders = model.with_state(event, |state| state.shaders())??;
            let sites = shaders.iter().map(|it| it.reach()).filter(|it| it.needs_run());
            let own = sites.map(|it| it.address_sites.len() + it.arrays.len()).sum::<usize>();
            site_count = site_count.saturating_add(own as u32);
        }
        let first = site_count
            .saturating_mul(ENTRIES_A_SITE)
            .clamp(FIRST_ENTRIES[0], FIRST_ENTRIES[1]);
        let mut loggers = Loggers::default();
        for entry_count in [first, MOST_ENTRIES] {
            let cut =
                |(buffer, offset): &(BufferId, u64)| model.objects().buffer(*buffer)?.address?.checked_add(*offset);
            let cuts = edits.cuts.iter().filter_map(cut).map(|at| at..at);
            let table = UseTable::new(addressed_buffers(model).chain(cuts), entry_count);
            plan.scratch_bytes = table.byte_size();
            let mut devices = Vec::new();
            let (logged, results) = self.run(model, &Experiments::default(), &plan, |step, index| {
                if !devices.contains(&step.device_id()) {
                    step.write_scratch(&table.first_words())?;
                    devices.push(step.device_id());
                }
                loggers.record(step, edits, index as u32 + 1)
            })?;
            let entries = devices.iter().map(|device| table.entries(results.scratch(*device)));
            if let Some(entries) = entries.collect::<Option<Vec<_>>>() {
                let uses = decode(model, &table, entries.concat(), &plan.events, logged);
                return MeasuredUse::of_launches(model, &events, plan.events.iter().copied().zip(uses));
            }
        }
        let cause = format!("the frame has more than {} different uses", MOST_ENTRIES / 2);
        Ok(MeasuredUse::not_measured(cause))
    }
}

/// Without depth or a query, lavapipe drops all work in a tile that a later opaque draw covers.
fn can_be_dropped(model: &FrameModel, event: &Event) -> bool {
    event.class().is_draw()
        && model
            .subpass_at(event)
            .is_some_and(|it| it.depth_or_stencil().is_none())
}

fn addressed_buffers(model: &FrameModel) -> impl Iterator<Item = Range<u64>> {
    let living = model.objects().living().into_iter();
    living.filter_map(|object| match &object.details {
        Details::Buffer(buffer) => Some(buffer.address?..buffer.address?.saturating_add(buffer.size)),
        _ => None,
    })
}

impl Loggers {
    /// Gives the event's shaders, or why it could not be measured.
    fn record(&mut self, step: &mut RunStep, edits: &UseEdits, tag: u32) -> Result<Result<LoggedEvent, String>> {
        if edits.skipped.contains(&step.event.position) {
            return Ok(Ok(LoggedEvent { shaders: Vec::new() }));
        }
        let mut setup = step.setup()?;
        if let Some(scissor) = edits
            .scissors
            .get(&step.event.position)
            .filter(|_| !step.event.has_sequences())
        {
            setup
                .fixed
                .scissors
                .iter_mut()
                .for_each(|own| *own = own.intersection(*scissor));
        }
        match self.record_logging(step, setup.clone(), tag, edits.cuts.is_empty()) {
            Err(QueryError::Unavailable(cause) | QueryError::Shader(cause)) => {
                step.keep_as(&setup).map(|()| Err(cause))
            }
            logged => logged.map(Ok),
        }
    }

    fn record_logging(
        &mut self,
        step: &mut RunStep,
        mut setup: Setup,
        tag: u32,
        joins_accesses: bool,
    ) -> Result<LoggedEvent> {
        step.model().refuse_generated(&step.event, "change the shaders of")?;
        let address = step.scratch_address()?;
        let adds_early_tests = can_test_early(&setup)?;
        setup.tag_set = step.free_tag_set()?;
        let tag_source = setup.tag_set.map_or(TagSource::Table, TagSource::Set);
        let mut shaders = Vec::new();
        let mut setup = setup.with_each_shader(|place, shader| {
            let reach = shader.reach();
            if !reach.needs_run() {
                return Ok(shader.clone());
            }
            if step.event.class().is_draw() && !matches!(shader.stage, Stage::Fragment | Stage::Task | Stage::Mesh) {
                step.check_vertex_logging(&Default::default())?;
            }
            let first_site = *self.first_sites.entry(Arc::as_ptr(shader).addr()).or_insert_with(|| {
                let next = self.site_count.saturating_add(reach.site_count());
                std::mem::replace(&mut self.site_count, next)
            });
            let log = UseLog {
                address,
                tag_source,
                first_site,
                joins_accesses,
                adds_early_tests: adds_early_tests && shader.stage == Stage::Fragment,
            };
            shaders.push((place, first_site, shader.clone()));
            let rewrite = |entry: &vkreel_shader::EntryPoint| Ok((entry.with_use_log(reach, &log), ()));
            Ok(self.rewrites.get(shader, log, rewrite)?.0)
        })?;
        if shaders.is_empty() {
            setup.tag_set = None;
            return step.keep_as(&setup).map(|()| LoggedEvent { shaders });
        }
        let is_counted =
            step.properties().device_type == vk::PhysicalDeviceType::CPU && can_be_dropped(step.model(), &step.event);
        step.with_tag(&setup, tag, |step| match is_counted {
            true => step.keep_and_count_samples(&setup).map(drop),
            false => step.keep_as(&setup),
        })?;
        Ok(LoggedEvent { shaders })
    }
}

/// Whether early tests leave the draw's results alone. GPUs then run them early anyway, so a hidden fragment uses nothing.
fn can_test_early(setup: &Setup) -> Result<bool> {
    let stores = setup.shader(Stage::Fragment).map(|it| it.reflection()).transpose()?;
    Ok(!setup.shading_decides_coverage()?
        && stores.is_some_and(|it| !it.can_store && !has_own_order(&it.execution_modes)))
}

fn has_own_order(execution_modes: &[String]) -> bool {
    execution_modes
        .iter()
        .any(|mode| mode == "EarlyAndLateFragmentTestsAMD" || mode == "DepthReplacing")
}

/// An entry's tag is the index of its event, plus one.
fn decode(
    model: &FrameModel,
    table: &UseTable,
    entries: Vec<UseEntry>,
    events: &[Event],
    logged: Vec<Result<LoggedEvent, String>>,
) -> Vec<Result<EventUse, String>> {
    let structures = structures_by_low_word(model);
    let mut uses = vec![EventUse::default(); events.len()];
    for entry in entries {
        let index = entry.tag.wrapping_sub(1) as usize;
        let Some(Ok(LoggedEvent { shaders })) = logged.get(index) else {
            continue;
        };
        let (event, used) = (&events[index], &mut uses[index]);
        for (place, first_site, shader) in shaders {
            let reach = shader.reach();
            match entry
                .site
                .checked_sub(*first_site)
                .and_then(|number| reach.site(number))
            {
                Some(UseSite::Element(resource, mode)) => used.elements.push(ElementUse {
                    shader: *place,
                    resource,
                    element: entry.key,
                    mode,
                }),
                Some(UseSite::Structure) => {
                    let addresses = structures.get(&(model.device(event), entry.key)).into_iter().flatten();
                    let found = addresses.filter_map(|address| model.structure_at(event, *address));
                    used.structures.extend(found.map(|id: StructureId| (*place, id)));
                }
                Some(UseSite::Address(site)) => {
                    let Some(addresses) = table.addresses(&entry) else {
                        continue;
                    };
                    let AddressSite { mode, data_type, .. } = &reach.address_sites[site];
                    let (parts, stray) = in_buffers(model, event, addresses, data_type.is_some());
                    used.stray_addresses.extend(stray);
                    used.ranges.extend(parts.into_iter().map(|(buffer, bytes)| RangeUse {
                        shader: *place,
                        site,
                        mode: *mode,
                        buffer,
                        bytes,
                    }));
                }
                None => {}
            }
        }
    }
    let finish = |(logged, used): (Result<LoggedEvent, String>, EventUse)| logged.map(|_| used);
    logged.into_iter().zip(uses).map(finish).collect()
}

/// The bytes at some addresses in each buffer that has them, and the first address that lies in none. An access that is
/// not `sized` ends with its buffer.
fn in_buffers(
    model: &FrameModel,
    event: &Event,
    mut addresses: Range<u64>,
    is_sized: bool,
) -> (Vec<(BufferId, Range<u64>)>, Option<u64>) {
    let mut parts = Vec::new();
    while !addresses.is_empty() && (is_sized || parts.is_empty()) {
        let part = |place: BufferPlace| {
            let size = model.objects().buffer(place.resource_id).map_or(0, |it| it.size);
            let room = size.saturating_sub(place.byte_offset).max(1);
            let end = place.byte_offset + room.min(addresses.end - addresses.start);
            (place.resource_id, place.byte_offset..end)
        };
        let shared = Vec::from_iter(model.buffer_places(event, addresses.start).into_iter().map(part));
        let Some(size) = shared.iter().map(|(_, bytes)| bytes.end - bytes.start).max() else {
            return (parts, Some(addresses.start));
        };
        parts.extend(shared);
        addresses.start += size;
    }
    (parts, None)
}

/// The addresses of the acceleration structures.
fn structures_by_low_word(model: &FrameModel) -> FxHashMap<(DeviceId, u32), Vec<u64>> {
    let (objects, mut addresses) = (model.objects(), FxHashMap::<_, Vec<u64>>::default());
    for object in objects.living() {
        if let Details::Structure(structure) = &object.details
            && let Some(address) = structure.address_in(objects.buffer(structure.info.buffer))
        {
            addresses
                .entry((object.device, address as u32))
                .or_default()
                .push(address);
        }
    }
    addresses
}
