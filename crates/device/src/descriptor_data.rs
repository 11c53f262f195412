//! The driver's way of giving the same descriptors again in another process, for programs with descriptor buffers.

use std::ffi::c_void;

use vkreel_codec::{Arena, chain};
use vkreel_schema::{Dispatch, args};
use vulkanalia::vk::{self, Handle};

/// One struct of a physical device's features.
///
/// # Safety
/// The physical device belongs to the instance of this table.
pub(crate) unsafe fn features<T: Default + vk::ExtendsPhysicalDeviceFeatures2>(
    instance: &Dispatch,
    physical_device: vk::PhysicalDevice,
) -> T {
    let mut offered = T::default();
    let features = &mut vk::PhysicalDeviceFeatures2 {
        next: (&raw mut offered).cast(),
        ..Default::default()
    };
    // SAFETY: The query writes into locals.
    unsafe {
        instance.call(args::GetPhysicalDeviceFeatures2 {
            physical_device,
            features,
        })
    };
    offered
}

/// Exists for a device that was made with `descriptorBufferCaptureReplay`.
#[derive(Clone, Copy)]
pub struct DescriptorData {
    buffer: usize,
    image: usize,
    image_view: usize,
    sampler: usize,
    acceleration_structure: usize,
}

/// The create info of something that a descriptor can name.
pub trait Describable {
    /// Sets the capture-replay flag, and gives the chain.
    fn flag(&mut self) -> &mut *const c_void;

    /// The bytes of opaque data that the driver gives for an object of this type.
    fn data_size(sizes: &DescriptorData) -> usize;

    /// # Safety
    /// `object` was made from a flagged info of this type, and `data` has room.
    unsafe fn fetch(dispatch: &Dispatch, device: vk::Device, object: u64, data: *mut c_void) -> Option<vk::Result>;
}

macro_rules! describable {
    ($($info:ident.$flags:ident: $flag_type:ident::$flag:ident, $object:ident, $query:ident($query_info:ident);)*) => {$(
        impl Describable for vk::$info {
            fn flag(&mut self) -> &mut *const c_void {
                self.$flags |= vk::$flag_type::$flag;
                &mut self.next
            }

            fn data_size(sizes: &DescriptorData) -> usize {
                sizes.$object
            }

            unsafe fn fetch(dispatch: &Dispatch, device: vk::Device, object: u64, data: *mut c_void) -> Option<vk::Result> {
                let info = vk::$query_info { $object: Handle::from_raw(object), ..Default::default() };
                // SAFETY: The caller vouches for the object and the room.
                unsafe { dispatch.call(args::$query { device, info: &raw const info, data }) }
            }
        }
    )*};
}

describable! {
    BufferCreateInfo.flags: BufferCreateFlags::DESCRIPTOR_BUFFER_CAPTURE_REPLAY_EXT, buffer,
        GetBufferOpaqueCaptureDescriptorDataEXT(BufferCaptureDescriptorDataInfoEXT);
    ImageCreateInfo.flags: ImageCreateFlags::DESCRIPTOR_HEAP_CAPTURE_REPLAY_EXT, image,
        GetImageOpaqueCaptureDescriptorDataEXT(ImageCaptureDescriptorDataInfoEXT);
    ImageViewCreateInfo.flags: ImageViewCreateFlags::DESCRIPTOR_BUFFER_CAPTURE_REPLAY_EXT, image_view,
        GetImageViewOpaqueCaptureDescriptorDataEXT(ImageViewCaptureDescriptorDataInfoEXT);
    SamplerCreateInfo.flags: SamplerCreateFlags::DESCRIPTOR_BUFFER_CAPTURE_REPLAY_EXT, sampler,
        GetSamplerOpaqueCaptureDescriptorDataEXT(SamplerCaptureDescriptorDataInfoEXT);
    AccelerationStructureCreateInfoKHR.create_flags: AccelerationStructureCreateFlagsKHR::DESCRIPTOR_BUFFER_CAPTURE_REPLAY_EXT, acceleration_structure,
        GetAccelerationStructureOpaqueCaptureDescriptorDataEXT(AccelerationStructureCaptureDescriptorDataInfoEXT);
}

impl DescriptorData {
    /// # Safety
    /// The physical device belongs to the instance of this table.
    pub unsafe fn is_offered(instance: &Dispatch, physical_device: vk::PhysicalDevice) -> bool {
        // SAFETY: The caller vouches for the device.
        let offered: vk::PhysicalDeviceDescriptorBufferFeaturesEXT = unsafe { features(instance, physical_device) };
        offered.descriptor_buffer_capture_replay != vk::FALSE
    }

    /// Switches the feature on, if the driver has it and the device will have descriptor buffers.
    ///
    /// # Safety
    /// As for [`DescriptorData::is_offered`], and the info's chain is a copy that may be changed.
    pub(crate) unsafe fn enable(
        instance: &Dispatch,
        physical_device: vk::PhysicalDevice,
        info: &mut vk::DeviceCreateInfo,
    ) -> Option<Self> {
        let mut sizes = vk::PhysicalDeviceDescriptorBufferPropertiesEXT::default();
        let properties = &mut vk::PhysicalDeviceProperties2 {
            next: (&raw mut sizes).cast(),
            ..Default::default()
        };
        // SAFETY: The caller vouches for the chain, and the query writes into locals.
        unsafe {
            let wanted = chain::find_mut::<vk::PhysicalDeviceDescriptorBufferFeaturesEXT>(info.next)?;
            if wanted.descriptor_buffer == vk::FALSE || !Self::is_offered(instance, physical_device) {
                return None;
            }
            wanted.descriptor_buffer_capture_replay = vk::TRUE;
            instance.call(args::GetPhysicalDeviceProperties2 {
                physical_device,
                properties,
            });
        }
        Some(Self {
            buffer: sizes.buffer_capture_replay_descriptor_data_size,
            image: sizes.image_capture_replay_descriptor_data_size,
            image_view: sizes.image_view_capture_replay_descriptor_data_size,
            sampler: sizes.sampler_capture_replay_descriptor_data_size,
            acceleration_structure: sizes.acceleration_structure_capture_replay_descriptor_data_size,
        })
    }

    /// `recorded` is what [`DescriptorData::of`] gave for this object, at replay.
    ///
    /// # Safety
    /// The info's chain is valid.
    pub unsafe fn patch<I: Describable>(&self, info: &mut I, recorded: Option<&[u8]>, arena: &Arena) {
        let next = info.flag();
        let Some(recorded) = recorded.filter(|recorded| recorded.len() == I::data_size(self)) else {
            return;
        };
        // SAFETY: Only a copy of the chain is changed.
        unsafe {
            *next = chain::copy(*next, arena);
            chain::remove(next, |s_type| {
                s_type == vk::StructureType::OPAQUE_CAPTURE_DESCRIPTOR_DATA_CREATE_INFO_EXT
            });
        }
        let mut words = vec![0u64; recorded.len() / 8 + 1];
        bytemuck::cast_slice_mut(&mut words)[..recorded.len()].copy_from_slice(recorded);
        let opaque_capture_descriptor_data = arena.slice(&words).as_ptr().cast();
        let data = vk::OpaqueCaptureDescriptorDataCreateInfoEXT {
            opaque_capture_descriptor_data,
            ..Default::default()
        };
        chain::push(next, data, arena);
    }

    /// # Safety
    /// `object` was made on the device from a [patched](Self::patch) info of type `I`.
    pub unsafe fn of<I: Describable>(&self, dispatch: &Dispatch, device: vk::Device, object: u64) -> Option<Vec<u8>> {
        let size = I::data_size(self);
        let mut words = vec![0u64; size / 8 + 1];
        // SAFETY: The caller vouches for the object, and the words have the room that the driver asked for.
        let result = unsafe { I::fetch(dispatch, device, object, words.as_mut_ptr().cast()) };
        (result == Some(vk::Result::SUCCESS)).then(|| bytemuck::cast_slice(&words)[..size].to_vec())
    }
}
