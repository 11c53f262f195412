//! Tables of Vulkan's commands and structs, generated from vk.xml.
