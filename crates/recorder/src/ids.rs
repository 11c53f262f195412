//! Turns the driver's handles into ids. Drivers reuse a value at once, and may give one value to two live objects.

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::ids::{AnyId, Id, ObjectId};
use vkreel_codec::{CodecError, HandleUse, Role, map_call_handles, map_list_handles};
use vkreel_commands::{Class, class};
use vkreel_format::Body;
use vkreel_schema::Command;
use vulkanalia::vk::{self, ObjectType};

/// A handle's value means something only together with its type and its device, which is 0 above devices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle {
    pub device: u64,
    pub object_type: ObjectType,
    pub value: u64,
}

impl Handle {
    pub fn new(device: u64, object_type: ObjectType, value: u64) -> Self {
        let is_above_devices = matches!(
            object_type,
            ObjectType::INSTANCE
                | ObjectType::PHYSICAL_DEVICE
                | ObjectType::DEVICE
                | ObjectType::SURFACE_KHR
                | ObjectType::DISPLAY_KHR
                | ObjectType::DISPLAY_MODE_KHR
                | ObjectType::DEBUG_REPORT_CALLBACK_EXT
                | ObjectType::DEBUG_UTILS_MESSENGER_EXT
        );
        Self {
            device: if is_above_devices { 0 } else { device },
            object_type,
            value,
        }
    }
}

#[derive(Default)]
pub struct Ids {
    last: ObjectId,
    by_handle: FxHashMap<Handle, ObjectId>,
    /// The later objects that share a handle with the one above. They are alike, so uses go to the oldest, which is
    /// destroyed last.
    twins: FxHashMap<Handle, Vec<ObjectId>>,
    /// With the id of the object that takes this one along when it goes, or null.
    by_id: FxHashMap<ObjectId, (Handle, ObjectId)>,
    children: FxHashMap<ObjectId, FxHashSet<ObjectId>>,
    /// Commands name few objects, again and again. These are live ones, each in the slot of its value.
    recent: Vec<Option<(Handle, ObjectId)>>,
}

const RECENT_COUNT: usize = 1 << 10;

#[inline]
fn recent_slot(value: u64) -> usize {
    (value.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - RECENT_COUNT.ilog2())) as usize
}

/// The type of the object that owns those of a type, where that is not a device.
fn owner_type(command: Command, object_type: ObjectType) -> Option<ObjectType> {
    match object_type {
        ObjectType::DESCRIPTOR_SET => Some(ObjectType::DESCRIPTOR_POOL),
        ObjectType::COMMAND_BUFFER => Some(ObjectType::COMMAND_POOL),
        ObjectType::PHYSICAL_DEVICE => Some(ObjectType::INSTANCE),
        ObjectType::IMAGE if command == Command::GetSwapchainImagesKHR => Some(ObjectType::SWAPCHAIN_KHR),
        _ => None,
    }
}

impl Ids {
    /// The driver's handle of a live object.
    pub fn handle(&self, id: impl AnyId) -> Option<Handle> {
        self.by_id.get(&id.into()).map(|entry| entry.0)
    }

    pub fn id(&self, device: u64, object_type: ObjectType, value: u64) -> ObjectId {
        let handle = Handle::new(device, object_type, value);
        self.by_handle.get(&handle).copied().unwrap_or(Id::UNKNOWN)
    }

    /// A handle that Vulkan may ignore can be junk.
    #[inline]
    fn input(&self, device: u64, used: HandleUse, value: u64) -> ObjectId {
        match self.id(device, used.object_type, value) {
            Id::UNKNOWN if used.is_optional => Id::NULL,
            id => id,
        }
    }

    /// Reads a record's body, with ids in place of the handles of `device`.
    pub fn map_record<'a>(&mut self, device: u64, kind: u8, bytes: &'a mut [u8]) -> Result<Body<'a>, CodecError> {
        fn read(kind: u8, bytes: &[u8]) -> Result<Body<'_>, CodecError> {
            Body::read(kind, bytes)?.ok_or(CodecError::WrongSelection("a record"))
        }
        // Arguments and lists are the last field of their records.
        let size = bytes.len();
        let mut count = 0;
        match read(kind, bytes)? {
            Body::ApiCall(call) => {
                let command = call.command();
                let start = size - call.args.len();
                self.map_call(device, command, &mut bytes[start..])?;
            }
            Body::Recording(recording) => {
                let start = size - recording.list.len();
                count = self.map_list(device, &mut bytes[start..])?;
            }
            _ => {}
        }
        let mut body = read(kind, bytes)?;
        let ids = &*self;
        match &mut body {
            Body::Recording(recording) => {
                ids.map_field(device, &mut recording.command_buffer);
                recording.count = count;
            }
            Body::MemoryWrite(write) => ids.map_field(device, &mut write.memory),
            Body::MemoryHash(hash) => ids.map_field(device, &mut hash.memory),
            Body::UnseenWrite(write) => ids.map_field(device, &mut write.memory),
            Body::Unchecked(results) if results.is_query_pool => {
                results.object = ids.id(device, ObjectType::QUERY_POOL, results.object.raw())
            }
            Body::Unchecked(results) => {
                results.object = ids.id(device, ObjectType::DEVICE_MEMORY, results.object.raw())
            }
            Body::QueryHash(hash) => ids.map_field(device, &mut hash.pool),
            Body::QueueDrained(drained) => ids.map_field(device, &mut drained.queue),
            Body::TexelHash(hash) => ids.map_field(device, &mut hash.image),
            Body::ImageProbe(probe) => {
                ids.map_field(device, &mut probe.queue);
                ids.map_field(device, &mut probe.image);
            }
            Body::Message(message) => ids.map_field(device, &mut message.command_buffer),
            _ => {}
        }
        Ok(body)
    }

    /// The layer has put the driver's handle where the record has an id.
    fn map_field<H: vk::Handle>(&self, device: u64, field: &mut Id<H>) {
        if !field.is_null() {
            *field = self.id(device, H::TYPE, field.raw()).cast();
        }
    }

    /// Returns the number of commands.
    pub fn map_list(&mut self, device: u64, list: &mut [u8]) -> Result<u32, CodecError> {
        let mut recent = std::mem::take(&mut self.recent);
        recent.resize(RECENT_COUNT, None);
        let slots = &mut recent[..RECENT_COUNT];
        let count = map_list_handles(list, |used, value| {
            let handle = Handle {
                device,
                object_type: used.object_type,
                value,
            };
            let slot = &mut slots[recent_slot(value)];
            match *slot {
                Some((known, id)) if known == handle => id.raw(),
                _ => self.remember(handle, used, slot).raw(),
            }
        });
        self.recent = recent;
        count
    }

    #[cold]
    fn remember(&self, handle: Handle, used: HandleUse, slot: &mut Option<(Handle, ObjectId)>) -> ObjectId {
        let id = self.input(handle.device, used, handle.value);
        *slot = Some((handle, id)).filter(|_| !id.is_null() && id != ObjectId::UNKNOWN);
        id
    }

    fn map_call(&mut self, device: u64, command: Command, args: &mut [u8]) -> Result<(), CodecError> {
        let mut pool = None;
        map_call_handles(command, args, |used, value| {
            let handle = Handle::new(device, used.object_type, value);
            let id = match used.role {
                Role::Input => {
                    let id = self.input(device, used, value);
                    use ObjectType as Type;
                    if matches!(
                        used.object_type,
                        Type::DESCRIPTOR_POOL | Type::COMMAND_POOL | Type::INSTANCE | Type::SWAPCHAIN_KHR
                    ) {
                        pool = Some((used.object_type, id));
                    }
                    id
                }
                Role::Output => {
                    let owner = pool.filter(|pool| Some(pool.0) == owner_type(command, used.object_type));
                    self.output(command, handle, owner.map_or(Id::NULL, |owner| owner.1))
                }
                Role::Destroyed => self.destroy(handle),
            };
            id.raw()
        })?;
        if let Some((_, pool)) = pool.filter(|_| command == Command::ResetDescriptorPool) {
            self.forget_children(pool);
        }
        Ok(())
    }

    fn output(&mut self, command: Command, handle: Handle, owner: ObjectId) -> ObjectId {
        let is_made = matches!(class(command), Class::Create | Class::Allocate);
        let known = self.by_handle.get(&handle).copied();
        if let Some(id) = known.filter(|id| !is_made && self.by_id.get(id).is_some_and(|entry| entry.1 == owner)) {
            return id;
        }
        self.last = Id::new(self.last.raw() + 1);
        match known {
            Some(_) if is_made && owner.is_null() => self.twins.entry(handle).or_default().push(self.last),
            _ => {
                // Its owner has given the value to another object, as a retired swapchain does.
                known.into_iter().for_each(|id| self.forget(id));
                self.by_handle.insert(handle, self.last);
            }
        }
        self.by_id.insert(self.last, (handle, owner));
        if !owner.is_null() {
            self.children.entry(owner).or_default().insert(self.last);
        }
        self.last
    }

    fn destroy(&mut self, handle: Handle) -> ObjectId {
        let twin = self.twins.get_mut(&handle).and_then(Vec::pop);
        if twin.is_some() && self.twins[&handle].is_empty() {
            self.twins.remove(&handle);
        }
        let id = twin.or(self.by_handle.get(&handle).copied()).unwrap_or(Id::UNKNOWN);
        self.forget(id);
        if handle.object_type == ObjectType::DEVICE {
            self.recent.clear();
            self.by_handle.retain(|other, _| other.device != handle.value);
            self.twins.retain(|other, _| other.device != handle.value);
            self.by_id.retain(|_, other| other.0.device != handle.value);
            self.children.retain(|owner, _| self.by_id.contains_key(owner));
        }
        id
    }

    fn forget(&mut self, id: ObjectId) {
        let Some((handle, owner)) = self.by_id.remove(&id) else {
            return;
        };
        if self.by_handle.get(&handle) == Some(&id) {
            self.by_handle.remove(&handle);
            self.recent.get_mut(recent_slot(handle.value)).map(Option::take);
        }
        if let Some(siblings) = self.children.get_mut(&owner) {
            siblings.remove(&id);
        }
        self.forget_children(id);
    }

    fn forget_children(&mut self, owner: ObjectId) {
        for child in self.children.remove(&owner).unwrap_or_default() {
            self.forget(child);
        }
    }
}
