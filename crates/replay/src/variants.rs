//! Makes one of the program's objects again, with changes.

use vkreel_codec::{Arena, Call, Role};
use vkreel_device::Gpu;
use vkreel_schema::{Command, Function};
use vkreel_state::Object;
use vulkanalia::vk;

use crate::device::Device;
use crate::handles::{Decoded, from_bits};
use crate::lifetimes::destroy_handle;
use crate::pipelines::{first_built, keep_only};
use crate::{ReplayError, Result};

/// An object that is destroyed when it is dropped, which must be after the work that uses it and before its replayer.
pub struct OwnedObject {
    gpu: Gpu,
    destroyer: (Function, Command),
    object_type: vk::ObjectType,
    handle: u64,
}

impl OwnedObject {
    /// # Panics
    /// If the object has another type.
    #[track_caller]
    pub fn handle<H: vk::Handle<Repr: TryFrom<u64>>>(&self) -> H {
        assert_eq!(H::TYPE, self.object_type);
        from_bits(self.handle)
    }
}

impl Drop for OwnedObject {
    fn drop(&mut self) {
        destroy_handle(&self.gpu, self.destroyer.0, self.destroyer.1, self.handle);
    }
}

impl Device {
    /// # Safety
    /// `change` leaves the call valid.
    pub unsafe fn make_variant(
        &mut self,
        object: &Object,
        change: impl FnOnce(Call, &Arena) -> Result<()>,
    ) -> Result<OwnedObject> {
        let creation = object.creation_call();
        let arena = Arena::new();
        let object_type = object.object_type;
        let decoded = Decoded::new(creation.entry, creation.args, &arena)?;
        let is_alone = matches!(object_type, vk::ObjectType::PIPELINE | vk::ObjectType::SHADER_EXT)
            || decoded.with_role(Role::Output).count() == 1;
        let destroyer = self.destroyer(object_type).filter(|_| is_alone).ok_or_else(|| {
            ReplayError::Unsupported(format!(
                "vkreel cannot make a variant of what {} made",
                creation.entry.name()
            ))
        })?;
        self.prepare_creation(&decoded)?;
        keep_only(decoded.call, &arena, object.index);
        change(decoded.call, &arena)?;
        self.translate_shaders(decoded.call, &arena)?;
        // SAFETY: The call was the program's, and the caller vouches for the change.
        unsafe {
            self.invoke(decoded.call)
                .map_err(|error| error.in_call(creation.entry.name()))?
        };
        let made = first_built(decoded.call).or_else(|| Some(decoded.with_role(Role::Output).next()?.value()));
        let refused = || ReplayError::Unsupported(format!("the driver refused a variant of object {}", object.id));
        let handle = made.filter(|handle| *handle != 0).ok_or_else(refused)?;
        Ok(OwnedObject {
            gpu: self.gpu.clone(),
            destroyer,
            object_type,
            handle,
        })
    }
}
