//! Calls that make one object from one info.

use vkreel_schema::{Args, args};
use vulkanalia::vk;

use crate::call::Call;

/// The arguments of such a call.
pub trait Creation: Args {
    type Info: Copy;
    type Handle: vk::Handle;

    fn with_info(self, info: &Self::Info) -> Self;
    fn pointers(self) -> (*const Self::Info, *mut Self::Handle);
}

macro_rules! creations {
    ($($command:ident($info:ident) -> $output:ident: $handle:ident;)*) => {$(
        impl Creation for args::$command {
            type Info = vk::$info;
            type Handle = vk::$handle;

            fn with_info(self, create_info: &vk::$info) -> Self {
                Self { create_info, ..self }
            }

            fn pointers(self) -> (*const vk::$info, *mut vk::$handle) {
                (self.create_info, self.$output)
            }
        }
    )*};
}

creations! {
    CreateInstance(InstanceCreateInfo) -> instance: Instance;
    CreateDevice(DeviceCreateInfo) -> device: Device;
    CreateBuffer(BufferCreateInfo) -> buffer: Buffer;
    CreateBufferView(BufferViewCreateInfo) -> view: BufferView;
    CreateImage(ImageCreateInfo) -> image: Image;
    CreateImageView(ImageViewCreateInfo) -> view: ImageView;
    CreateSampler(SamplerCreateInfo) -> sampler: Sampler;
    CreateAccelerationStructureKHR(AccelerationStructureCreateInfoKHR) -> acceleration_structure: AccelerationStructureKHR;
    CreateFramebuffer(FramebufferCreateInfo) -> framebuffer: Framebuffer;
    CreateSwapchainKHR(SwapchainCreateInfoKHR) -> swapchain: SwapchainKHR;
    CreateQueryPool(QueryPoolCreateInfo) -> query_pool: QueryPool;
    CreateSemaphore(SemaphoreCreateInfo) -> semaphore: Semaphore;
    CreateDescriptorUpdateTemplate(DescriptorUpdateTemplateCreateInfo) -> descriptor_update_template: DescriptorUpdateTemplate;
    CreateDebugUtilsMessengerEXT(DebugUtilsMessengerCreateInfoEXT) -> messenger: DebugUtilsMessengerEXT;
    CreateDebugReportCallbackEXT(DebugReportCallbackCreateInfoEXT) -> callback: DebugReportCallbackEXT;
}

impl Call<'_> {
    /// A shallow copy of the program's info.
    pub fn create_info<A: Creation>(&self) -> A::Info {
        // SAFETY: The call's arguments are valid.
        unsafe { *self.args::<A>().pointers().0 }
    }

    /// As [`Call::pass`]. Gives the new object and its info, if the call succeeds.
    pub fn pass_creation<A: Creation>(&mut self) -> Option<(A::Handle, A::Info)> {
        self.pass();
        Some((self.created::<A>()?, self.create_info::<A>()))
    }

    /// Has the driver make the object from another info. The caller then stores the call, with the program's own.
    ///
    /// # Safety
    /// The info is valid.
    pub unsafe fn create_from<A: Creation>(&mut self, info: &A::Info) -> Option<A::Handle> {
        self.announce();
        // SAFETY: The caller vouches for it.
        unsafe { self.forward_with(self.args::<A>().with_info(info)) };
        self.created::<A>()
    }

    fn created<A: Creation>(&self) -> Option<A::Handle> {
        // SAFETY: The driver has been called, and has written the handle if it succeeded.
        self.has_succeeded().then(|| unsafe { *self.args::<A>().pointers().1 })
    }
}
