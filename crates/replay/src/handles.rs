//! From the capture's ids to this driver's handles.

use crate::error::required;
use rustc_hash::FxHashMap;
use vkreel_codec::ids::{AnyId, Id, IdOf, ObjectId};
use vkreel_codec::{Arena, Call, HandleUse, Ref, Role, decode_call_with, target_mut};
use vkreel_schema::{Args, EntryPoint, enum_name};
use vulkanalia::vk;

use crate::{ReplayError, Result};

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    /// 0 for an object that the replayer emulates.
    pub handle: u64,
    pub object_type: vk::ObjectType,
    /// Objects count up as they are made.
    pub order: u64,
    /// The handle of the pool or the image that this object lives and dies with, or 0.
    pub owner: u64,
}

/// The objects of one device.
#[derive(Default)]
pub(crate) struct Handles {
    entries: FxHashMap<ObjectId, Entry>,
    /// Why an object could not be made. That is an error only once the object is used.
    failures: FxHashMap<ObjectId, String>,
    made: u64,
}

impl Handles {
    pub fn insert(&mut self, id: impl AnyId, object_type: vk::ObjectType, handle: u64, owner: u64) {
        let entry = Entry {
            handle,
            object_type,
            order: self.made,
            owner,
        };
        self.entries.insert(id.into(), entry);
        self.made += 1;
    }

    pub fn fail(&mut self, id: impl AnyId, why: String) {
        self.failures.insert(id.into(), why);
    }

    pub fn has_failed(&self, id: impl AnyId) -> bool {
        self.failures.contains_key(&id.into())
    }

    pub fn remove(&mut self, id: impl AnyId) -> Option<Entry> {
        self.failures.remove(&id.into());
        self.entries.remove(&id.into())
    }

    #[inline]
    pub fn entry(&self, id: impl AnyId) -> Option<&Entry> {
        self.entries.get(&id.into())
    }

    pub fn entry_mut(&mut self, id: impl AnyId) -> Option<&mut Entry> {
        self.entries.get_mut(&id.into())
    }

    /// The `order` that the next object will have.
    pub fn made(&self) -> u64 {
        self.made
    }

    /// The ids of the objects from this `order` on, the newest first.
    pub fn made_since(&self, order: u64) -> Vec<ObjectId> {
        let recent = self.entries.iter().filter(|(_, entry)| entry.order >= order);
        let mut ids: Vec<_> = recent.map(|(id, entry)| (entry.order, *id)).collect();
        ids.sort_unstable();
        ids.into_iter().rev().map(|(_, id)| id).collect()
    }

    #[inline]
    pub fn find(&self, id: ObjectId, object_type: vk::ObjectType) -> Option<u64> {
        self.entries
            .get(&id)
            .filter(|entry| entry.object_type == object_type)
            .map(|entry| entry.handle)
    }

    pub fn get<H: vk::Handle<Repr: TryFrom<u64>>>(&self, id: impl IdOf<H>) -> Result<H> {
        self.find(id.into(), H::TYPE)
            .map(from_bits)
            .ok_or_else(|| self.missing(id.into(), H::TYPE))
    }

    /// A handle that Vulkan may ignore can be junk, and becomes null.
    #[inline]
    pub fn resolve(&self, usage: HandleUse, id: ObjectId) -> Result<u64> {
        match self.find(id, usage.object_type) {
            Some(handle) => Ok(handle),
            None if usage.is_optional && !self.has_failed(id) => Ok(0),
            None => Err(self.missing(id, usage.object_type)),
        }
    }

    #[cold]
    fn missing(&self, id: ObjectId, object_type: vk::ObjectType) -> ReplayError {
        let kind = enum_name("VkObjectType", object_type.as_raw());
        let kind = kind
            .trim_start_matches("VK_OBJECT_TYPE_")
            .replace('_', " ")
            .to_lowercase();
        match self.failures.get(&id) {
            Some(why) => ReplayError::Unsupported(format!("{kind} {id} could not be made: {why}")),
            None if id == ObjectId::UNKNOWN => {
                ReplayError::Invalid(format!("the program passed a {kind} that did not exist"))
            }
            None => ReplayError::Invalid(format!("{kind} {id} does not exist")),
        }
    }
}

pub(crate) fn from_bits<H: vk::Handle<Repr: TryFrom<u64>>>(bits: u64) -> H {
    bits.try_into().map_or_else(|_| H::null(), H::from_raw)
}

/// Where a handle lies in a decoded call, and the id that the file gave it.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub usage: HandleUse,
    pub id: ObjectId,
    at: *mut u64,
}

impl Place {
    /// What the driver wrote here.
    pub fn value(&self) -> u64 {
        // SAFETY: A place is only reached through its call, whose arena is alive.
        unsafe { *self.at }
    }
}

/// A decoded call, whose handles are ids until [`Decoded::resolve`].
pub(crate) struct Decoded<'a> {
    pub call: Call<'a>,
    pub arena: &'a Arena,
    places: Vec<Place>,
}

impl<'a> Decoded<'a> {
    pub fn new(entry: EntryPoint, bytes: &[u8], arena: &'a Arena) -> Result<Self> {
        let mut places = Vec::new();
        let call = decode_call_with(entry, bytes, arena, |usage, at| {
            places.push(Place {
                usage,
                id: Id::new(*at),
                at,
            })
        })?;
        Ok(Self { call, arena, places })
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Place> {
        self.places.iter().filter(move |place| place.usage.role == role)
    }

    /// Puts this driver's handles in place of the ids, and null where the call returns a handle.
    pub fn resolve(&self, handles: &Handles) -> Result<()> {
        for place in &self.places {
            let handle = if place.usage.role == Role::Output {
                0
            } else {
                handles.resolve(place.usage, place.id)?
            };
            // SAFETY: The place is in the arena.
            unsafe { *place.at = handle };
        }
        Ok(())
    }

    /// A copy of the arguments, whose pointers lead into the arena.
    pub fn args<A: Args>(&self) -> A {
        *self.call.args::<A>()
    }

    /// The struct that one of the arguments points to, for reading.
    pub fn info<A: Args, T>(&self, pick: impl FnOnce(&A) -> &*const T) -> Result<Ref<'a, T>> {
        required(self.call.args::<A>().get(pick))
    }

    /// The same, for changing it in place.
    ///
    /// # Safety
    /// As for [`Call::args_mut`].
    pub unsafe fn info_mut<A: Args + 'a, T>(&self, pick: impl FnOnce(&mut A) -> &mut *const T) -> Result<&'a mut T> {
        // SAFETY: The caller vouches for it.
        required(unsafe { target_mut(pick(self.call.args_mut())) })
    }
}
