//! The driver's way of giving the same descriptors again in another process, for programs with descriptor buffers or
//! heaps.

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

/// Exists for a device that was made with `descriptorBufferCaptureReplay` or `descriptorHeapCaptureReplay`.
#[derive(Clone, Copy)]
pub struct DescriptorData {
    for_buffers: Option<DataSizes>,
    /// For heaps only an image has data, of this size.
    for_heaps: Option<usize>,
}

/// The bytes of opaque data that the driver gives for each type of object, for descriptor buffers.
#[derive(Clone, Copy)]
pub struct DataSizes {
    buffer: usize,
    image: usize,
    image_view: usize,
    sampler: usize,
    acceleration_structure: usize,
}

/// The create info of something that a descriptor can name.
pub trait Describable {
    /// Whether it is that of an image.
    const IS_IMAGE: bool;

    /// Sets the capture-replay flag, and gives the chain.
    fn flag(&mut self) -> &mut *const c_void;

    /// The bytes of opaque data that the driver gives for an object of this type.
    fn data_size(sizes: &DataSizes) -> usize;

    /// # Safety
    /// `object` was made from a flagged info of this type, and `data` has room.
    unsafe fn fetch(dispatch: &Dispatch, device: vk::Device, object: u64, data: *mut c_void) -> Option<vk::Result>;
}

macro_rules! describable {
    ($($info:ident.$flags:ident: $flag_type:ident::$flag:ident, $object:ident, $query:ident($query_info:ident);)*) => {$(
        impl Describable for vk::$info {
            const IS_IMAGE: bool = matches!(stringify!($object).as_bytes(), b"image");

            fn flag(&mut self) -> &mut *const c_void {
                self.$flags |= vk::$flag_type::$flag;
                &mut self.next
            }

            fn data_size(sizes: &DataSizes) -> usize {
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

    /// # Safety
    /// As for [`DescriptorData::is_offered`].
    pub unsafe fn is_offered_for_heaps(instance: &Dispatch, physical_device: vk::PhysicalDevice) -> bool {
        // SAFETY: The caller vouches for the device.
        let offered: vk::PhysicalDeviceDescriptorHeapFeaturesEXT = unsafe { features(instance, physical_device) };
        offered.descriptor_heap_capture_replay != vk::FALSE
    }

    /// Switches the features on, if the driver has them and the device will have descriptor buffers or heaps.
    ///
    /// # Safety
    /// As for [`DescriptorData::is_offered`], and the info's chain is a copy that may be changed.
    pub(crate) unsafe fn enable(
        instance: &Dispatch,
        physical_device: vk::PhysicalDevice,
        info: &mut vk::DeviceCreateInfo,
    ) -> Option<Self> {
        // SAFETY: The caller vouches for the device and the chain.
        unsafe {
            let buffers = chain::find_mut::<vk::PhysicalDeviceDescriptorBufferFeaturesEXT>(info.next)
                .filter(|it| it.descriptor_buffer != vk::FALSE && Self::is_offered(instance, physical_device));
            let for_buffers = buffers.map(|wanted| {
                wanted.descriptor_buffer_capture_replay = vk::TRUE;
                let sizes: vk::PhysicalDeviceDescriptorBufferPropertiesEXT = properties(instance, physical_device);
                DataSizes {
                    buffer: sizes.buffer_capture_replay_descriptor_data_size,
                    image: sizes.image_capture_replay_descriptor_data_size,
                    image_view: sizes.image_view_capture_replay_descriptor_data_size,
                    sampler: sizes.sampler_capture_replay_descriptor_data_size,
                    acceleration_structure: sizes.acceleration_structure_capture_replay_descriptor_data_size,
                }
            });
            let heaps = chain::find_mut::<vk::PhysicalDeviceDescriptorHeapFeaturesEXT>(info.next)
                .filter(|it| it.descriptor_heap != vk::FALSE && Self::is_offered_for_heaps(instance, physical_device));
            let for_heaps = heaps.map(|wanted| {
                wanted.descriptor_heap_capture_replay = vk::TRUE;
                let sizes: vk::PhysicalDeviceDescriptorHeapPropertiesEXT = properties(instance, physical_device);
                sizes.image_capture_replay_opaque_data_size
            });
            (for_buffers.is_some() || for_heaps.is_some()).then_some(Self { for_buffers, for_heaps })
        }
    }

    /// The sizes of the two parts of an object's data, where it has them: for descriptor buffers, and for heaps.
    fn sizes<I: Describable>(&self) -> [Option<usize>; 2] {
        [
            self.for_buffers.as_ref().map(I::data_size),
            self.for_heaps.filter(|_| I::IS_IMAGE),
        ]
    }

    /// `recorded` is what [`DescriptorData::of`] gave for this object, at replay.
    ///
    /// # Safety
    /// The info's chain is valid.
    pub unsafe fn patch<I: Describable>(&self, info: &mut I, recorded: Option<&[u8]>, arena: &Arena) {
        use vk::StructureType as Type;
        let sizes @ ([Some(_), _] | [_, Some(_)]) = self.sizes::<I>() else {
            return;
        };
        let next = info.flag();
        let Some(recorded) = recorded.filter(|recorded| recorded.len() == sizes.iter().flatten().sum::<usize>()) else {
            return;
        };
        // SAFETY: Only a copy of the chain is changed.
        unsafe {
            *next = chain::copy(*next, arena);
            chain::remove(next, |s_type| {
                matches!(
                    s_type,
                    Type::OPAQUE_CAPTURE_DESCRIPTOR_DATA_CREATE_INFO_EXT | Type::OPAQUE_CAPTURE_DATA_CREATE_INFO_EXT
                )
            });
        }
        let aligned = |bytes: &[u8]| {
            let mut words = vec![0u64; bytes.len() / 8 + 1];
            bytemuck::cast_slice_mut(&mut words)[..bytes.len()].copy_from_slice(bytes);
            arena.slice(&words).as_ptr().cast()
        };
        let (for_buffers, for_heaps) = recorded.split_at(sizes[0].unwrap_or(0));
        if sizes[0].is_some() {
            let data = vk::OpaqueCaptureDescriptorDataCreateInfoEXT {
                opaque_capture_descriptor_data: aligned(for_buffers),
                ..Default::default()
            };
            chain::push(next, data, arena);
        }
        if let Some(size @ 1..) = sizes[1] {
            let address = aligned(for_heaps);
            let data = vk::OpaqueCaptureDataCreateInfoEXT {
                data: arena.value(vk::HostAddressRangeConstEXT { address, size }),
                ..Default::default()
            };
            chain::push(next, data, arena);
        }
    }

    /// # Safety
    /// `object` was made on the device from a [patched](Self::patch) info of type `I`.
    pub unsafe fn of<I: Describable>(&self, dispatch: &Dispatch, device: vk::Device, object: u64) -> Option<Vec<u8>> {
        let fetched = |size: Option<usize>, fetch: &dyn Fn(*mut c_void, usize) -> Option<vk::Result>| {
            let Some(size @ 1..) = size else {
                return Some(Vec::new());
            };
            let mut words = vec![0u64; size / 8 + 1];
            let result = fetch(words.as_mut_ptr().cast(), size);
            (result == Some(vk::Result::SUCCESS)).then(|| bytemuck::cast_slice(&words)[..size].to_vec())
        };
        let sizes = self.sizes::<I>();
        // SAFETY: The caller vouches for the object, and the words have the room that the driver asked for.
        let parts = unsafe {
            let for_heaps = |address, size| {
                let (image, data) = (
                    vk::Image::from_raw(object),
                    &mut vk::HostAddressRangeEXT { address, size },
                );
                dispatch.call(args::GetImageOpaqueCaptureDataEXT::new(device, 1, &image, data))
            };
            [
                fetched(sizes[0], &|data, _| I::fetch(dispatch, device, object, data))?,
                fetched(sizes[1], &for_heaps)?,
            ]
        };
        Some(parts.concat())
    }
}

/// The bytes that each type of descriptor takes in a descriptor buffer, if the device will have those.
///
/// # Safety
/// The physical device belongs to the instance of this table, and the info is valid.
pub unsafe fn descriptor_sizes(
    instance: &Dispatch,
    physical_device: vk::PhysicalDevice,
    info: &vk::DeviceCreateInfo,
) -> Vec<(vk::DescriptorType, u32)> {
    use vk::DescriptorType as Type;
    // SAFETY: The caller vouches for both.
    let (it, is_robust): (vk::PhysicalDeviceDescriptorBufferPropertiesEXT, _) = unsafe {
        let wanted = chain::find::<vk::PhysicalDeviceDescriptorBufferFeaturesEXT>(info.next);
        if wanted.is_none_or(|it| it.descriptor_buffer == vk::FALSE) {
            return Vec::new();
        }
        let chained = chain::find::<vk::PhysicalDeviceFeatures2>(info.next).map(|it| &it.features);
        let core = info.enabled_features.as_ref().or(chained);
        (
            properties(instance, physical_device),
            core.is_some_and(|it| it.robust_buffer_access != vk::FALSE),
        )
    };
    let of_buffer = |plain, robust| if is_robust { robust } else { plain };
    let sizes = [
        (Type::SAMPLER, it.sampler_descriptor_size),
        (Type::COMBINED_IMAGE_SAMPLER, it.combined_image_sampler_descriptor_size),
        (Type::SAMPLED_IMAGE, it.sampled_image_descriptor_size),
        (Type::STORAGE_IMAGE, it.storage_image_descriptor_size),
        (Type::INPUT_ATTACHMENT, it.input_attachment_descriptor_size),
        (
            Type::ACCELERATION_STRUCTURE_KHR,
            it.acceleration_structure_descriptor_size,
        ),
        (
            Type::UNIFORM_TEXEL_BUFFER,
            of_buffer(
                it.uniform_texel_buffer_descriptor_size,
                it.robust_uniform_texel_buffer_descriptor_size,
            ),
        ),
        (
            Type::STORAGE_TEXEL_BUFFER,
            of_buffer(
                it.storage_texel_buffer_descriptor_size,
                it.robust_storage_texel_buffer_descriptor_size,
            ),
        ),
        (
            Type::UNIFORM_BUFFER,
            of_buffer(
                it.uniform_buffer_descriptor_size,
                it.robust_uniform_buffer_descriptor_size,
            ),
        ),
        (
            Type::STORAGE_BUFFER,
            of_buffer(
                it.storage_buffer_descriptor_size,
                it.robust_storage_buffer_descriptor_size,
            ),
        ),
    ];
    sizes.map(|(kind, size)| (kind, size as u32)).into()
}

/// One struct of a physical device's properties.
///
/// # Safety
/// The physical device belongs to the instance of this table.
unsafe fn properties<T: Default + vk::ExtendsPhysicalDeviceProperties2>(
    instance: &Dispatch,
    physical_device: vk::PhysicalDevice,
) -> T {
    let mut found = T::default();
    let all = &mut vk::PhysicalDeviceProperties2 {
        next: (&raw mut found).cast(),
        ..Default::default()
    };
    // SAFETY: The query writes into locals.
    unsafe { instance.call(args::GetPhysicalDeviceProperties2::new(physical_device, all)) };
    found
}
