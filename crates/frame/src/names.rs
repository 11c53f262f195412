//! The names of objects, and the objects that arguments name.

use vkreel_codec::ids::{AnyId, Id, ObjectId};
use vkreel_state::{Details, Object};
use vulkanalia::vk::{Handle, ObjectType};

use crate::error::{QueryError, Result};
use crate::objects::Objects;
use crate::values::{Named, ResourceRef};

/// How many resources an error lists as examples.
const LISTED_RESOURCES: usize = 12;

impl Objects {
    /// The name that the program gave it.
    pub fn debug_name(&self, id: impl AnyId) -> Option<&str> {
        self.get(id)?.name.as_deref()
    }

    /// The debug name, or else the type and the id, as in `Image 12`.
    pub fn name(&self, id: impl AnyId) -> String {
        let id = id.into();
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

    /// As [`Objects::find`], for one type.
    pub fn find_typed<H: Handle>(&self, given: &ResourceRef) -> Result<Id<H>> {
        self.find(given, &[H::TYPE]).map(ObjectId::cast)
    }

    /// The image view that an argument names, unless an image has that name too.
    pub fn find_view(&self, given: &ResourceRef) -> Option<ObjectId> {
        let view = self.find(given, &[ObjectType::IMAGE_VIEW]).ok()?;
        let is_of_image = given.id() != Some(view) && self.name(self.viewed(view)) == given.0;
        (!is_of_image && given.id().is_none_or(|id| id == view)).then_some(view)
    }

    /// The object that an argument names, which must have one of the `types`, if any are given. A view then stands
    /// for its image or buffer. Where objects share a name, an image or a buffer wins.
    pub fn find(&self, given: &ResourceRef, types: &[ObjectType]) -> Result<ObjectId> {
        let has_type = |id: &ObjectId, types: &[ObjectType]| {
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
        let is_resource = |id: &ObjectId| has_type(id, &[ObjectType::IMAGE, ObjectType::BUFFER]);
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

    fn listed(&self, ids: &[ObjectId]) -> String {
        let describe = |id: &ObjectId| {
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
}

fn type_words(object_type: ObjectType) -> String {
    let name = Named(object_type).to_string();
    name.trim_end_matches("_KHR")
        .trim_end_matches("_EXT")
        .replace('_', " ")
        .to_lowercase()
}
