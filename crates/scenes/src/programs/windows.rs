//! A program that presents.

use vulkanalia::vk::{
    ExtHeadlessSurfaceExtensionInstanceCommands, KhrSurfaceExtensionInstanceCommands,
    KhrSwapchainExtensionDeviceCommands, KhrXcbSurfaceExtensionInstanceCommands,
};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, CreateWindowAux, WindowClass};
use x11rb::xcb_ffi::XCBConnection;

use super::support::*;

const FORMAT: Format = Format::B8G8R8A8_UNORM;

fn open_window() -> Result<(XCBConnection, u32)> {
    let (connection, screen) = XCBConnection::connect(None).context("cannot open the display")?;
    let window = connection.generate_id()?;
    let root = connection.setup().roots[screen].root;
    let side = SIDE as u16;
    let attributes = CreateWindowAux::new();
    connection.create_window(
        0,
        window,
        root,
        0,
        0,
        side,
        side,
        0,
        WindowClass::INPUT_OUTPUT,
        0,
        &attributes,
    )?;
    connection.map_window(window)?.check()?;
    Ok((connection, window))
}

struct Swapchain<'a> {
    gpu: &'a Gpu,
    surface: vk::SurfaceKHR,
    /// Whether to draw to images of the program's own that are bound to the swapchain's memory.
    aliased: bool,
    handle: vk::SwapchainKHR,
    /// Each image, with the semaphore that its presents wait for.
    images: Vec<(Image, vk::Semaphore)>,
}

impl Swapchain<'_> {
    /// Replaces the swapchain with a new one, and retires the old.
    unsafe fn rebuild(&mut self) -> Result<()> {
        let gpu = self.gpu;
        let limits = gpu
            .instance
            .get_physical_device_surface_capabilities_khr(gpu.physical, self.surface)?;
        let spec = ImageSpec::new(FORMAT, [SIDE; 2], ImageUsage::COLOR_ATTACHMENT);
        let info = vk::SwapchainCreateInfoKHR::builder()
            .surface(self.surface)
            .min_image_count(limits.min_image_count)
            .image_format(FORMAT)
            .image_extent(vk::Extent2D {
                width: SIDE,
                height: SIDE,
            })
            .image_array_layers(1)
            .image_usage(spec.info.usage)
            .pre_transform(limits.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::OPAQUE)
            .present_mode(vk::PresentModeKHR::FIFO)
            .old_swapchain(self.handle);
        let handle = gpu.create_swapchain_khr(&info, None)?;
        self.release();
        self.handle = handle;
        for (index, image) in (0..).zip(gpu.get_swapchain_images_khr(handle)?) {
            let image = if self.aliased { self.alias(index, spec)? } else { image };
            self.images.push((gpu.wrap_image(image, spec)?, gpu.semaphore()?));
        }
        Ok(())
    }

    unsafe fn alias(&self, index: u32, mut spec: ImageSpec) -> Result<vk::Image> {
        let of_swapchain = vk::ImageSwapchainCreateInfoKHR::builder().swapchain(self.handle);
        spec.info.next = (&raw const of_swapchain).cast();
        let image = self.gpu.unbound_image("", spec)?;
        let mut memory = vk::BindImageMemorySwapchainInfoKHR::builder()
            .swapchain(self.handle)
            .image_index(index);
        self.gpu
            .bind_image_memory2(&[vk::BindImageMemoryInfo::builder().image(image).push_next(&mut memory)])?;
        Ok(image)
    }

    unsafe fn release(&mut self) {
        let _ = self.gpu.device_wait_idle();
        for (image, _) in self.images.drain(..) {
            self.gpu.destroy(image.view);
            if self.aliased {
                self.gpu.destroy(image.handle);
            }
        }
        self.gpu.destroy_swapchain_khr(self.handle, None);
    }

    /// Acquires an image, with a new swapchain where the old one is out of date. The fence may be null.
    unsafe fn acquire(&mut self, acquired: vk::Semaphore, fence: vk::Fence) -> Result<u32> {
        loop {
            match self.gpu.acquire_next_image_khr(self.handle, u64::MAX, acquired, fence) {
                Err(vk::ErrorCode::OUT_OF_DATE_KHR) => {
                    eprintln!("the swapchain is out of date");
                    self.rebuild()?;
                }
                result => return Ok(result?.0),
            }
        }
    }
}

/// Presents a moving red square on a `--surface` that is `x11` or `headless`, with a new swapchain from frame 2 on.
/// The swapchain's images cannot be read, so it checks the same square on a canvas. See also `--aliased true`.
/// With `--trail true` an image is cleared only once, and keeps the squares that it has shown.
/// With `--fence true` an acquire signals a fence too.
pub unsafe fn swapchain(args: &Args) -> Result<()> {
    let window = if args.text("surface") == Some("headless") {
        None
    } else {
        Some(open_window()?)
    };
    let platform = if window.is_some() {
        vk::KHR_XCB_SURFACE_EXTENSION
    } else {
        vk::EXT_HEADLESS_SURFACE_EXTENSION
    };
    let needs = Needs::default()
        .instance_extension(vk::KHR_SURFACE_EXTENSION)
        .instance_extension(platform);
    let gpu = Gpu::with(needs.extension(vk::KHR_SWAPCHAIN_EXTENSION))?;
    let surface = match &window {
        Some((connection, window)) => {
            let info = vk::XcbSurfaceCreateInfoKHR::builder().connection(connection.get_raw_xcb_connection().cast());
            gpu.instance.create_xcb_surface_khr(&info.window(*window), None)?
        }
        None => gpu
            .instance
            .create_headless_surface_ext(&vk::HeadlessSurfaceCreateInfoEXT::default(), None)?,
    };
    let presents = gpu
        .instance
        .get_physical_device_surface_support_khr(gpu.physical, gpu.queue.family, surface)?;
    Unsupported::unless(presents, "a way to present to this surface")?;

    let canvas = Canvas::new(&gpu)?;
    let pipeline = gpu.graphics(
        "present",
        &GraphicsSpec {
            color_formats: vec![FORMAT],
            ..rectangle_spec()
        },
    )?;
    let aliased = args.value("aliased", false)?;
    let acquired = gpu.semaphore()?;
    let fence = args.value("fence", false)?.then(|| gpu.fence()).transpose()?;
    let mut swapchain = Swapchain {
        gpu: &gpu,
        surface,
        aliased,
        handle: vk::SwapchainKHR::null(),
        images: Vec::new(),
    };
    for frame in 0..args.value("frames", 6)? {
        if frame == 0 || frame == 2 {
            swapchain.rebuild()?;
        }
        let index = swapchain.acquire(acquired, fence.unwrap_or_default())?;
        let square = Rectangle::moving(frame, RED);
        fence.map(|fence| gpu.wait(fence)).transpose()?;
        let (image, drawn) = &swapchain.images[index as usize];
        let is_cleared = !args.value("trail", false)? || image.layout.get() == Layout::UNDEFINED;
        let work = gpu.record(|commands| {
            commands.render(
                &Pass::default().color(image, is_cleared.then(|| to_floats(BLACK))),
                || {
                    commands.bind(&pipeline, &[]);
                    square.draw(commands, &pipeline);
                },
            );
            commands.transition(image, Layout::PRESENT_SRC_KHR);
            canvas.paint(commands, &[square]);
            commands.copy_from_image(&canvas.image, &canvas.readback);
            commands.barrier();
        })?;
        gpu.submit_between(gpu.queue, &[(acquired, 0)], &[work], &[(*drawn, 0)])?;
        let waits = [*drawn];
        let swapchains = [swapchain.handle];
        let indices = [index];
        let present = vk::PresentInfoKHR::builder()
            .wait_semaphores(&waits)
            .swapchains(&swapchains);
        gpu.queue_present_khr(gpu.queue.handle, &present.image_indices(&indices))?;
        gpu.queue_wait_idle(gpu.queue.handle)?;
        canvas.check(&[square])?;
    }
    swapchain.release();
    gpu.instance.destroy_surface_khr(surface, None);
    Ok(())
}
