//! Every object that lived at some time in the frame.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use vkreel_codec::{Arena, Role, visit_call_handles};
use vkreel_format::ApiCall;
use vkreel_schema::Command;
use vkreel_state::{Buffer, BufferView, DescriptorSet, Details, Framebuffer, Image, ImageView, Object, RenderPass};
use vkreel_state::{SetLayout, Swapchain, Tracker, id};
use vulkanalia::vk::ObjectType;

use crate::addresses::Addresses;
use crate::descriptor_memory::{self, DescriptorMemory};
use crate::values::{Named, ResourceRef};
use crate::{BufferPlace, GroupHandle};
use crate::{QueryError, Result};

/// How many resources an error lists as examples.
const LISTED_RESOURCES: usize = 12;

#[derive(Default)]
pub struct Objects {
    /// At the frame's end, once the model is built.
    pub(crate) tracker: Tracker,
    /// What the frame destroyed, as it was just before, and what that was made from.
    destroyed: FxHashMap<u64, Object>,
    /// By set: its earlier contents, each with the number of events that came before the change.
    earlier_sets: FxHashMap<u64, Vec<(u32, DescriptorSet)>>,
    addresses: OnceLock<Addresses>,
    pub(crate) descriptor_memory: DescriptorMemory,
    pub(crate) buffer_sets: descriptor_memory::Cache,
    /// By ray tracing pipeline and handle.
    pub(crate) group_handles: FxHashMap<(u64, GroupHandle), u32>,
}

macro_rules! typed_look_ups {
    ($($name:ident: $type:ident,)*) => {$(
        pub fn $name(&self, id: u64) -> Option<&$type> {
            match &self.get(id)?.details {
                Details::$type(details) => Some(details),
                _ => None,
            }
        }
    )*};
}

impl Objects {
    typed_look_ups! {
        buffer: Buffer,
        buffer_view: BufferView,
        framebuffer: Framebuffer,
        image: Image,
        image_view: ImageView,
        render_pass: RenderPass,
        set_layout: SetLayout,
        swapchain: Swapchain,
    }

    pub fn get(&self, id: u64) -> Option<&Object> {
        self.destroyed.get(&id).or_else(|| self.tracker.object(id))
    }

    /// The state at the frame's end.
    pub fn tracker(&self) -> &Tracker {
        &self.tracker
    }

    /// The objects that were alive at some time in the frame, by id.
    pub fn living(&self) -> Vec<&Object> {
        let survivors = self
            .tracker
            .objects()
            .filter(|object| !self.destroyed.contains_key(&object.id));
        let mut objects: Vec<_> = survivors
            .chain(self.destroyed.values())
            .filter(|object| object.is_alive)
            .collect();
        objects.sort_unstable_by_key(|object| object.id);
        objects
    }

    /// What a set held when the event at this position was submitted.
    pub fn descriptor_set(&self, id: u64, position: u32) -> Option<&DescriptorSet> {
        let earlier = self.earlier_sets.get(&id).map_or(&[][..], Vec::as_slice);
        let version = earlier.get(earlier.partition_point(|(events_before, _)| *events_before <= position));
        version.map(|(_, set)| set).or_else(|| match &self.get(id)?.details {
            Details::DescriptorSet(set) => Some(&**set),
            _ => None,
        })
    }

    pub fn debug_name(&self, id: u64) -> Option<&str> {
        self.get(id)?.name.as_deref()
    }

    /// The debug name, or else the type and the id, as in `Image 12`.
    pub fn name(&self, id: u64) -> String {
        let Some(object) = self.get(id) else {
            return format!("Object {id}");
        };
        object.name.clone().unwrap_or_else(|| match &object.details {
            Details::Image(image) if image.swapchain.is_some() => format!("Swapchain image {id}"),
            Details::Image(_) => format!("Image {id}"),
            Details::Buffer(_) => format!("Buffer {id}"),
            _ => {
                let words = type_words(object.object_type);
                format!("{}{} {id}", words[..1].to_uppercase(), &words[1..])
            }
        })
    }

    /// The image or buffer behind a view; any other id is itself.
    pub fn viewed(&self, id: u64) -> u64 {
        match self.get(id).map(|object| &object.details) {
            Some(Details::ImageView(view)) => view.image,
            Some(Details::BufferView(view)) => view.buffer,
            _ => id,
        }
    }

    /// The buffer that holds a device address. It must not be asked before the model is built.
    pub fn buffer_place(&self, address: u64) -> Option<BufferPlace> {
        self.addresses
            .get_or_init(|| Addresses::of(self.tracker.objects().chain(self.destroyed.values())))
            .find(address)
    }

    /// The object that an argument names, which must have one of the `types`, if any are given. A view then stands
    /// for its image or buffer. Where objects share a name, an image or a buffer wins.
    pub fn find(&self, given: &ResourceRef, types: &[ObjectType]) -> Result<u64> {
        let has_type = |id: &u64, types: &[ObjectType]| {
            self.get(*id)
                .is_some_and(|object| types.is_empty() || types.contains(&object.object_type))
        };
        let meant = |id| if has_type(&id, types) { id } else { self.viewed(id) };
        if let Some(id) = given.id().map(meant).filter(|id| has_type(id, types)) {
            return Ok(id);
        }
        let living = self.living();
        let named = living
            .iter()
            .filter(|object| self.name(object.id) == given.0)
            .map(|object| meant(object.id));
        let mut named: Vec<_> = named.filter(|id| has_type(id, types)).collect();
        let is_resource = |id: &u64| has_type(id, &[ObjectType::IMAGE, ObjectType::BUFFER]);
        if named.iter().any(is_resource) {
            named.retain(is_resource);
        }
        named.sort_unstable();
        named.dedup();
        let valid = match named[..] {
            [id] => return Ok(id),
            [] => {
                let candidates = living.iter().map(|object| object.id);
                let candidates = candidates.filter(|id| {
                    if types.is_empty() {
                        is_resource(id)
                    } else {
                        has_type(id, types)
                    }
                });
                let other = given.id().and_then(|id| self.get(id));
                let other = other.map(|object| format!("its type is {}, and ", type_words(object.object_type)));
                format!(
                    "{}the frame has {}",
                    other.unwrap_or_default(),
                    self.listed(&candidates.collect::<Vec<_>>())
                )
            }
            _ => format!("several have that name, so give one of the ids {}", self.listed(&named)),
        };
        let expected = match types {
            [ObjectType::IMAGE] => "an image",
            [ObjectType::BUFFER] => "a buffer",
            _ => "a resource",
        };
        Err(QueryError::NoSuchResource {
            given: given.to_string(),
            expected: expected.to_owned(),
            valid,
        })
    }

    /// As [`Objects::find`], for the object itself.
    pub fn find_object(&self, given: &ResourceRef, types: &[ObjectType]) -> Result<&Object> {
        let id = self.find(given, types)?;
        self.get(id)
            .ok_or_else(|| QueryError::Capture(format!("the capture does not describe object {id}")))
    }

    fn listed(&self, ids: &[u64]) -> String {
        let describe = |id: &u64| {
            self.debug_name(*id)
                .map_or(id.to_string(), |name| format!("{id} ({name})"))
        };
        let shown = ids
            .iter()
            .take(LISTED_RESOURCES)
            .map(describe)
            .collect::<Vec<_>>()
            .join(", ");
        match ids {
            [] => "none".to_owned(),
            [.., last] if ids.len() > LISTED_RESOURCES => {
                format!("{shown} and {} more, up to {last}", ids.len() - LISTED_RESOURCES)
            }
            _ => shown,
        }
    }

    /// Keeps what the tracker would lose by following this call, which comes after `events_before` events.
    pub(crate) fn keep_what_changes(&mut self, call: &ApiCall, events_before: u32, arena: &Arena) -> Result<()> {
        let mut destroyed = Vec::new();
        if call
            .command()
            .info()
            .params
            .members
            .iter()
            .any(|member| member.is_destroyed)
        {
            visit_call_handles(call.command(), call.args, |handle, id| {
                destroyed.extend((handle.role == Role::Destroyed).then_some(id));
            })?;
        } else if events_before > 0 && changes_descriptor_sets(call.command()) {
            let call = call.decode(arena)?;
            match_call! { call;
                UpdateDescriptorSets(args) => {
                    let written = args.list(|args| &args.descriptor_writes).refs().map(|write| write.dst_set);
                    let copied = args.list(|args| &args.descriptor_copies).refs().map(|copy| copy.dst_set);
                    written.chain(copied).for_each(|set| self.keep_contents(id(set), events_before));
                },
                UpdateDescriptorSetWithTemplate(args) => self.keep_contents(id(args.descriptor_set), events_before),
                ResetDescriptorPool(args) =>
                    destroyed.extend(self.tracker.pool(id(args.descriptor_pool)).iter().flat_map(|pool| &pool.members)),
                _ => {},
            }
        }
        self.keep_objects(destroyed);
        Ok(())
    }

    fn keep_contents(&mut self, id: u64, events_before: u32) {
        let Some(set) = self.tracker.descriptor_set(id) else {
            return;
        };
        let earlier = self.earlier_sets.entry(id).or_default();
        if earlier.last().is_none_or(|(kept_after, _)| *kept_after < events_before) {
            earlier.push((events_before, set.clone()));
        }
    }

    fn keep_objects(&mut self, destroyed: Vec<u64>) {
        let mut wanted = destroyed.clone();
        for object in destroyed.into_iter().filter_map(|id| self.tracker.object(id)) {
            match &object.details {
                Details::Pool(pool) => wanted.extend(&pool.members),
                Details::Swapchain(swapchain) => wanted.extend(&swapchain.images),
                Details::Device(_) => {
                    wanted.extend(
                        self.tracker
                            .objects()
                            .filter(|other| other.device == object.id)
                            .map(|other| other.id),
                    );
                }
                _ => {}
            }
        }
        while let Some(id) = wanted.pop() {
            let Some(object) = self.tracker.object(id).filter(|_| !self.destroyed.contains_key(&id)) else {
                continue;
            };
            // A living dependency is kept when its own time comes.
            wanted.extend(
                object
                    .dependencies
                    .iter()
                    .filter(|dependency| !self.tracker.is_alive(**dependency)),
            );
            self.destroyed.insert(id, object.clone());
        }
    }
}

fn changes_descriptor_sets(command: Command) -> bool {
    use Command::{ResetDescriptorPool, UpdateDescriptorSetWithTemplate, UpdateDescriptorSets};
    matches!(
        command,
        UpdateDescriptorSets | UpdateDescriptorSetWithTemplate | ResetDescriptorPool
    )
}

fn type_words(object_type: ObjectType) -> String {
    let name = Named(object_type).to_string();
    name.trim_end_matches("_KHR")
        .trim_end_matches("_EXT")
        .replace('_', " ")
        .to_lowercase()
}
