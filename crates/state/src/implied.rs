//! The image views and samplers that a descriptor heap's descriptors stand for. A program writes those from create
//! infos, and makes no object.
#![expect(unsafe_code, reason = "encoding a call follows its pointers")]

use std::hash::BuildHasher;
use std::ptr::null;

use rustc_hash::FxBuildHasher;
use vkreel_codec::ids::{DeviceId, Id, ObjectId};
use vkreel_codec::{Call, HeapResource, Ref, encode_args, id, match_call};
use vkreel_commands::ImageView;
use vkreel_format::{ApiCall, Body, Header, Record};
use vkreel_schema::{Args, Command, args};
use vulkanalia::vk::{self, Handle, ObjectType};

use crate::objects::{Details, Object, ObjectTable};

/// Their ids are above any that a capture gives, and still exact as floats.
const FIRST_ID: u64 = 1 << 52;

/// Whether an id is that of an implied object.
pub fn is_implied(id: impl Into<ObjectId>) -> bool {
    (FIRST_ID..2 * FIRST_ID).contains(&id.into().raw())
}

/// The call that would make an object. Equal calls give the same id.
pub(crate) struct Implied {
    pub id: ObjectId,
    command: Command,
    args: Vec<u8>,
}

impl Implied {
    pub fn view(device: vk::Device, info: Ref<vk::ImageViewCreateInfo>) -> Self {
        // SAFETY: The info is decoded.
        unsafe { Self::new(|made| args::CreateImageView::new(device, info.value(), null(), made)) }
    }

    pub fn sampler(device: vk::Device, info: Ref<vk::SamplerCreateInfo>) -> Self {
        // SAFETY: The info is decoded.
        unsafe { Self::new(|made| args::CreateSampler::new(device, info.value(), null(), made)) }
    }

    /// # Safety
    /// The other pointers in the arguments are valid.
    unsafe fn new<A: Args, H: Handle<Repr = u64>>(args_with: impl Fn(*mut H) -> A) -> Self {
        // SAFETY: The caller vouches for all but the pointer to the handle.
        let encoded = |made: u64| unsafe { encode_args(&args_with(&mut H::from_raw(made))) };
        let id = FIRST_ID | (FxBuildHasher.hash_one((A::COMMAND as u32, encoded(0))) % FIRST_ID);
        Self {
            id: Id::new(id),
            command: A::COMMAND,
            args: encoded(id),
        }
    }

    fn into_object(self, object_type: ObjectType, device: DeviceId, named: &[ObjectId], details: Details) -> Object {
        let body = Body::ApiCall(ApiCall::new(self.command, &self.args));
        Object {
            id: self.id,
            object_type,
            device,
            name: None,
            creation: Record::new(&Header::default(), &body),
            index: 0,
            dependencies: named.iter().copied().chain([device.into()]).collect(),
            is_alive: true,
            details,
            order: 0,
            notes: Vec::new(),
            dependants: 0,
        }
    }
}

impl ObjectTable {
    /// What the descriptors that a call writes for a heap stand for. The table does not keep them.
    pub fn implied_objects(&self, call: Call) -> Vec<Object> {
        match_call! { call;
            WriteSamplerDescriptorsEXT(it) => {
                let sampler = |info| {
                    Implied::sampler(it.device, info).into_object(ObjectType::SAMPLER, id(it.device), &[], Details::None)
                };
                it.list(|it| &it.samplers).refs().map(sampler).collect()
            },
            WriteResourceDescriptorsEXT(it) => {
                let view = |info: Ref<vk::ResourceDescriptorInfoEXT>| {
                    let HeapResource::Image(Some((info, _))) = info.resource()? else { return None };
                    let details = ImageView::new(&info, self.image(id(info.image))?).into();
                    let implied = Implied::view(it.device, info);
                    Some(implied.into_object(ObjectType::IMAGE_VIEW, id(it.device), &[id(info.image).into()], details))
                };
                it.list(|it| &it.resources).refs().filter_map(view).collect()
            },
            _ => Vec::new(),
        }
    }
}
