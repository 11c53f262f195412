//! Totals that are kept in the file, so that `info` need not read it all.

use serde::{Deserialize, Serialize};
use vkreel_codec::{Arena, DeviceFacts};
use vkreel_schema::{Command, args, enum_name, format_info};

use crate::{ApiCall, Body};

/// More distinct limitations than this are in the records alone.
const MAX_LIMITATIONS: usize = 100;

/// Totals over a whole capture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    /// The program's calls, recorded commands included. Keyframes are not counted.
    pub calls: u64,
    pub submits: u64,
    /// Hashes of images and of mapped memory.
    pub checksums: u64,
    /// `exit`, `range`, `device_lost`, `write_error`, `unknown` or a signal's name.
    pub ended_by: String,
    /// The physical devices on which the program made devices.
    pub devices: Vec<DeviceSummary>,
    /// Of the last swapchain or, without one, of the largest colour attachment.
    pub resolution: Option<[u32; 2]>,
    /// Bits a pixel of that image.
    pub color_depth: Option<u32>,
    /// What the recorder could not capture.
    pub limitations: Vec<String>,
    #[serde(skip)]
    has_swapchain: bool,
}

/// A GPU and its driver.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DeviceSummary {
    pub name: String,
    pub device_type: String,
    pub vendor: String,
    pub vendor_id: u32,
    pub device_id: u32,
    pub driver: String,
    pub driver_version: String,
    pub api_version: String,
}

/// Whether it counts among [`Summary::submits`].
pub fn is_submit(command: Command) -> bool {
    matches!(command, Command::QueueSubmit | Command::QueueSubmit2)
}

impl Summary {
    pub(crate) fn add(&mut self, body: &Body, is_in_keyframe: bool) {
        let counted = u64::from(!is_in_keyframe);
        match body {
            Body::ApiCall(call) => {
                self.calls += counted;
                self.submits += counted * u64::from(is_submit(call.command()));
                self.describe(call);
            }
            Body::Recording(recording) => self.calls += counted * u64::from(recording.count),
            _ if body.is_checksum() => self.checksums += 1,
            Body::Limitation(limitation) => {
                let text = String::from_utf8_lossy(limitation.text).into_owned();
                if self.limitations.len() < MAX_LIMITATIONS && !self.limitations.contains(&text) {
                    self.limitations.push(text);
                }
            }
            _ => {}
        }
    }

    /// A call that does not decode adds nothing here; whoever executes or checks it reports it.
    fn describe(&mut self, call: &ApiCall) -> Option<()> {
        let arena = Arena::new();
        let decode = || call.decode(&arena).ok();
        let (size, format) = match call.command() {
            Command::CreateDevice => {
                let device = DeviceSummary::from(&*call.decode_facts().ok()?.device?);
                return (!self.devices.contains(&device)).then(|| self.devices.push(device));
            }
            Command::CreateSwapchainKHR => {
                let info = decode()?
                    .args::<args::CreateSwapchainKHR>()
                    .get(|args| &args.create_info)?;
                self.has_swapchain = true;
                ([info.image_extent.width, info.image_extent.height], info.image_format)
            }
            Command::CreateImage if !self.has_swapchain => {
                let info = decode()?.args::<args::CreateImage>().get(|args| &args.create_info)?;
                let area = |[width, height]: [u32; 2]| u64::from(width) * u64::from(height);
                let size = [info.extent.width, info.extent.height];
                let is_target = info.usage.contains(vulkanalia::vk::ImageUsageFlags::COLOR_ATTACHMENT);
                (is_target && area(size) >= self.resolution.map_or(0, area)).then_some((size, info.format))?
            }
            _ => return None,
        };
        self.resolution = Some(size);
        self.color_depth = format_info(format).map(|info| info.block_size * 8);
        Some(())
    }
}

impl From<&DeviceFacts> for DeviceSummary {
    fn from(facts: &DeviceFacts) -> Self {
        const NVIDIA: u32 = 0x10de;
        let properties = &facts.properties;
        let version = |packed: u32| format!("{}.{}.{}", packed >> 22, packed >> 12 & 0x3ff, packed & 0xfff);
        let driver = properties.driver_version;
        let vendor = match properties.vendor_id {
            0x1002 => "AMD",
            0x1010 => "Imagination",
            0x106b => "Apple",
            NVIDIA => "NVIDIA",
            0x13b5 => "Arm",
            0x14e4 => "Broadcom",
            0x1ae0 => "Google",
            0x5143 => "Qualcomm",
            0x8086 => "Intel",
            0x10005 => "Mesa",
            _ => "unknown",
        };
        let name = properties.device_name.as_array().iter().map(|byte| *byte as u8);
        let name: Vec<u8> = name.take_while(|byte| *byte != 0).collect();
        Self {
            name: String::from_utf8_lossy(&name).into_owned(),
            device_type: enum_name("VkPhysicalDeviceType", properties.device_type.as_raw()),
            vendor: vendor.to_owned(),
            vendor_id: properties.vendor_id,
            device_id: properties.device_id,
            driver: facts.driver.clone(),
            driver_version: match properties.vendor_id {
                NVIDIA => format!("{}.{}.{:02}", driver >> 22, driver >> 14 & 0xff, driver >> 6 & 0xff),
                _ => version(driver),
            },
            api_version: version(properties.api_version),
        }
    }
}
