//! A scene's images and buffers, and the views, descriptor sets and shaders that its commands use.

use std::cell::RefCell;
use std::collections::BTreeMap;

use vkreel_scenes::kit::vulkan::{BufferUsage, DescriptorType, ImageUsage, Layout, Result, vk};
use vkreel_scenes::kit::{Buffer, Commands, Gpu, Memory};
use vulkanalia::prelude::v1_3::{DeviceV1_0, DeviceV1_3, HasBuilder};

use super::values;
use crate::scene::*;

/// What each binding of the one descriptor set holds.
const BINDINGS: [DescriptorType; 5] = [
    DescriptorType::STORAGE_BUFFER,
    DescriptorType::STORAGE_BUFFER,
    DescriptorType::INPUT_ATTACHMENT,
    DescriptorType::STORAGE_IMAGE,
    DescriptorType::SAMPLED_IMAGE,
];

pub enum Bound {
    Bytes(vk::DescriptorBufferInfo),
    View(vk::ImageView, Layout),
}

/// Between commands, every image is in the general layout.
pub struct Resources<'a> {
    pub gpu: &'a Gpu,
    pub scene: &'a Scene,
    pub images: BTreeMap<ImageKey, vk::Image>,
    pub buffers: [Buffer; BUFFERS],
    /// A second buffer on the memory of each.
    pub aliases: Vec<Buffer>,
    pub layout: vk::PipelineLayout,
    set_layout: vk::DescriptorSetLayout,
    /// The pipeline of each compute shader that has been used.
    kernels: RefCell<BTreeMap<&'static [u8], vk::Pipeline>>,
}

impl<'a> Resources<'a> {
    pub fn new(gpu: &'a Gpu, scene: &'a Scene) -> Result<Self> {
        let mut usage = BufferUsage::STORAGE_BUFFER | BufferUsage::TRANSFER_SRC | BufferUsage::TRANSFER_DST;
        if scene.features().contains(&Feature::TransformFeedback) {
            usage |= BufferUsage::TRANSFORM_FEEDBACK_BUFFER_EXT;
        }
        let buffer = |index, memory| gpu.buffer(&buffer_name(index, false), BUFFER_WORDS as u64 * 4, usage, memory);
        let bindings = Vec::from_iter((0..).zip(BINDINGS).map(|(number, kind)| {
            let is_input = kind == DescriptorType::INPUT_ATTACHMENT;
            vk::DescriptorSetLayoutBinding::builder()
                .binding(number)
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(if is_input {
                    vk::ShaderStageFlags::FRAGMENT
                } else {
                    vk::ShaderStageFlags::ALL
                })
        }));
        let info = vk::DescriptorSetLayoutCreateInfo::builder().bindings(&bindings);
        // SAFETY: all that the create info points to outlives the call.
        let set_layout = gpu.own(unsafe { gpu.create_descriptor_set_layout(&info, None) }?);
        let mut resources = Self {
            gpu,
            scene,
            images: BTreeMap::new(),
            buffers: [buffer(0, Memory::Host)?, buffer(1, Memory::Device)?],
            aliases: Vec::new(),
            layout: gpu.pipeline_layout(&[set_layout])?,
            set_layout,
            kernels: RefCell::default(),
        };
        for (index, buffer) in resources.buffers.into_iter().enumerate() {
            let handle = gpu.unbound_buffer(&buffer_name(index, true), buffer.size, usage)?;
            // SAFETY: it has the size and the usage of the buffer that the memory was made for.
            unsafe { gpu.bind_buffer_memory(handle, buffer.memory, 0) }?;
            resources.aliases.push(Buffer { handle, ..buffer });
        }
        for (&key, image) in &scene.images {
            resources.images.insert(key, create_image(gpu, scene, key)?);
            if let Some(view) = &image.view {
                let range = resources.range(key, &[Aspect::Color], 0, image.layers());
                let handle = resources.view(key, view, range, ImageUsage::SAMPLED, vk::ImageViewType::_2D_ARRAY)?;
                gpu.name(handle, &view_name(key))?;
            }
        }
        Ok(resources)
    }

    /// Some layers of the mip level that commands use.
    pub fn range(&self, key: ImageKey, aspects: &[Aspect], first_layer: u32, layers: u32) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange {
            aspect_mask: values::aspects(aspects),
            base_mip_level: self.scene.images[&key].mip(),
            level_count: 1,
            base_array_layer: first_layer,
            layer_count: layers,
        }
    }

    pub fn view(
        &self,
        key: ImageKey,
        view: &View,
        range: vk::ImageSubresourceRange,
        usage: ImageUsage,
        kind: vk::ImageViewType,
    ) -> Result<vk::ImageView> {
        let [r, g, b, a] = view.swizzle.map(|it| vk::ComponentSwizzle::from_raw(it as i32));
        let mut usage = vk::ImageViewUsageCreateInfo::builder().usage(usage);
        let info = vk::ImageViewCreateInfo::builder()
            .image(self.images[&key])
            .view_type(kind)
            .format(values::format(view.format))
            .components(vk::ComponentMapping { r, g, b, a })
            .subresource_range(range)
            .push_next(&mut usage);
        // SAFETY: the model has found that the format and the range fit the image.
        Ok(self.gpu.own(unsafe { self.gpu.create_image_view(&info, None) }?))
    }

    /// A set with these bindings written.
    pub fn set(&self, bound: &[(usize, Bound)]) -> Result<vk::DescriptorSet> {
        let sizes = BINDINGS.map(|kind| vk::DescriptorPoolSize::builder().type_(kind).descriptor_count(1));
        let info = vk::DescriptorPoolCreateInfo::builder().max_sets(1).pool_sizes(&sizes);
        // SAFETY: all that the infos point to outlives the calls, and the pool has room for the set.
        let set = unsafe {
            let pool = self.gpu.own(self.gpu.create_descriptor_pool(&info, None)?);
            let layouts = [self.set_layout];
            let info = vk::DescriptorSetAllocateInfo::builder().descriptor_pool(pool);
            self.gpu.allocate_descriptor_sets(&info.set_layouts(&layouts))?[0]
        };
        for (binding, bound) in bound {
            let write = vk::WriteDescriptorSet::builder()
                .dst_set(set)
                .dst_binding(*binding as u32)
                .descriptor_type(BINDINGS[*binding]);
            match *bound {
                Bound::Bytes(bytes) => self.gpu.write_descriptors(&[write.buffer_info(&[bytes])]),
                Bound::View(view, layout) => {
                    let image = vk::DescriptorImageInfo::builder().image_view(view).image_layout(layout);
                    self.gpu.write_descriptors(&[write.image_info(&[image])]);
                }
            }
        }
        Ok(set)
    }

    pub fn region(&self, region: usize) -> vk::DescriptorBufferInfo {
        vk::DescriptorBufferInfo {
            buffer: self.buffers[region / REGIONS_PER_BUFFER].handle,
            offset: (region % REGIONS_PER_BUFFER * REGION_WORDS * 4) as u64,
            range: REGION_WORDS as u64 * 4,
        }
    }

    pub fn stage(&self, stage: vk::ShaderStageFlags, spirv: &[u8]) -> Result<vk::PipelineShaderStageCreateInfo> {
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(spirv);
        let info = vk::ShaderModuleCreateInfo::builder()
            .code(&words)
            .code_size(spirv.len());
        // SAFETY: the code is the compiler's output, and outlives the call.
        let module = self.gpu.own(unsafe { self.gpu.create_shader_module(&info, None) }?);
        let stage = vk::PipelineShaderStageCreateInfo::builder().stage(stage).module(module);
        Ok(stage.name(b"main\0").build())
    }

    fn kernel(&self, spirv: &'static [u8]) -> Result<vk::Pipeline> {
        if let Some(&pipeline) = self.kernels.borrow().get(spirv) {
            return Ok(pipeline);
        }
        let stage = self.stage(vk::ShaderStageFlags::COMPUTE, spirv)?;
        let info = vk::ComputePipelineCreateInfo::builder()
            .stage(stage)
            .layout(self.layout);
        // SAFETY: the shader fits the layout.
        let (pipelines, _) = unsafe { self.gpu.create_compute_pipelines(Default::default(), &[info], None) }?;
        self.kernels.borrow_mut().insert(spirv, pipelines[0]);
        Ok(self.gpu.own(pipelines[0]))
    }

    /// Binds a compute shader with its descriptors and constants.
    pub fn bind_kernel(
        &self,
        commands: Commands<'_>,
        spirv: &'static [u8],
        bound: &[(usize, Bound)],
        constants: &[u32],
    ) -> Result<()> {
        const COMPUTE: vk::PipelineBindPoint = vk::PipelineBindPoint::COMPUTE;
        let (pipeline, set) = (self.kernel(spirv)?, self.set(bound)?);
        command!(commands => cmd_bind_pipeline(COMPUTE, pipeline));
        command!(commands => cmd_bind_descriptor_sets(COMPUTE, self.layout, 0, &[set], &[]));
        command!(commands => cmd_push_constants(self.layout, vk::ShaderStageFlags::ALL, 0, bytemuck::cast_slice(constants)));
        Ok(())
    }

    /// Of the whole image.
    pub fn transition(&self, commands: Commands<'_>, key: ImageKey, from: Layout, to: Layout) {
        let image = &self.scene.images[&key];
        let barriers = [vk::ImageMemoryBarrier2::builder()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)
            .old_layout(from)
            .new_layout(to)
            .image(self.images[&key])
            .subresource_range(self.range(key, image.format.aspects(), 0, image.layers()))];
        command!(commands => cmd_pipeline_barrier2(&vk::DependencyInfo::builder().image_memory_barriers(&barriers)));
    }
}

fn create_image(gpu: &Gpu, scene: &Scene, key: ImageKey) -> Result<vk::Image> {
    let image = &scene.images[&key];
    let attachments = scene.passes().flat_map(|pass| pass.slots.values());
    let attached_as = attachments
        .filter(|it| it.image == key || it.resolve_to == Some(key))
        .map(|it| scene.format_of(it));
    let mut view_formats = attached_as.chain(image.view.iter().map(|view| view.format));
    let is_stored = |command: &Command| matches!(command, Command::ImageKernel(it) if it.part.image == key);
    let (mut flags, mut usage) = (vk::ImageCreateFlags::empty(), values::usage(image.format));
    flags.set(
        vk::ImageCreateFlags::MUTABLE_FORMAT,
        view_formats.any(|it| it != image.format),
    );
    usage.set(ImageUsage::STORAGE, scene.commands().any(is_stored));
    let size = SIZE << image.mip();
    let info = vk::ImageCreateInfo::builder()
        .flags(flags)
        .image_type(vk::ImageType::_2D)
        .format(values::format(image.format))
        .extent(vk::Extent3D::builder().width(size).height(size).depth(1))
        .mip_levels(image.mip() + 1)
        .array_layers(image.layers())
        .samples(values::samples(image.samples()))
        .usage(usage);
    // SAFETY: the scene has only formats that the device has, and the memory is made for the image.
    unsafe {
        let handle = gpu.own(gpu.create_image(&info, None)?);
        let memory = gpu.allocate(gpu.get_image_memory_requirements(handle), Memory::Device)?;
        gpu.bind_image_memory(handle, memory, 0)?;
        gpu.name(handle, &image_name(key))
    }
}
