//! RenderDoc's capture options, their string and their numbers.

use serde::{Deserialize, Serialize};

use crate::ControlError;

/// The string is this many bytes of a C struct, each as two letters. Before RenderDoc 1.28 it had no memory limit.
const SIZE: usize = 24;
const OLD_SIZE: usize = 20;

/// How a program is captured. The names and the defaults are RenderDoc's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct CaptureOptions {
    /// If not, swapchains present without waiting for the display where the surface can.
    pub allow_vsync: bool,
    /// If not, X11 windows are taken out of full screen.
    pub allow_fullscreen: bool,
    /// Runs the Khronos validation layer and stores its messages with their calls.
    pub api_validation: bool,
    pub capture_callstacks: bool,
    /// With `capture_callstacks`, only for draws, dispatches, clears and copies.
    pub capture_callstacks_only_actions: bool,
    /// Seconds to wait for a debugger before the program's first instance is made.
    pub delay_for_debugger: u32,
    /// Reports writes outside mappings.
    pub verify_buffer_access: bool,
    pub hook_into_children: bool,
    /// A triggered capture holds every live resource, not only those that its frames use.
    pub ref_all_resources: bool,
    /// Has no effect: on Vulkan every command buffer is always kept.
    pub capture_all_cmd_lists: bool,
    /// With `api_validation`, keeps the messages from the terminal and from the program's own callbacks.
    pub debug_output_mute: bool,
    /// Megabytes that a keyframe's contents may take in memory at once, or 0 for the default.
    pub soft_memory_limit: u32,
}

impl Default for CaptureOptions {
    fn default() -> Self {
        Self {
            allow_vsync: true,
            allow_fullscreen: true,
            api_validation: false,
            capture_callstacks: false,
            capture_callstacks_only_actions: false,
            delay_for_debugger: 0,
            verify_buffer_access: false,
            hook_into_children: false,
            ref_all_resources: false,
            capture_all_cmd_lists: false,
            debug_output_mute: true,
            soft_memory_limit: 0,
        }
    }
}

enum Field<'a> {
    Switch(&'a mut bool),
    Number(&'a mut u32),
}

impl Field<'_> {
    fn size(&self) -> usize {
        if matches!(self, Self::Switch(_)) { 1 } else { 4 }
    }

    fn get(&self) -> u32 {
        match self {
            Self::Switch(is_on) => u32::from(**is_on),
            Self::Number(number) => **number,
        }
    }

    fn set(self, value: u32) {
        match self {
            Self::Switch(is_on) => *is_on = value != 0,
            Self::Number(number) => *number = value,
        }
    }
}

impl CaptureOptions {
    /// Each field with its number in the in-application API and its offset in the string's bytes.
    fn fields(&mut self) -> [(u32, usize, Field<'_>); 12] {
        [
            (0, 0, Field::Switch(&mut self.allow_vsync)),
            (1, 1, Field::Switch(&mut self.allow_fullscreen)),
            (2, 2, Field::Switch(&mut self.api_validation)),
            (3, 3, Field::Switch(&mut self.capture_callstacks)),
            (4, 4, Field::Switch(&mut self.capture_callstacks_only_actions)),
            (5, 8, Field::Number(&mut self.delay_for_debugger)),
            (6, 12, Field::Switch(&mut self.verify_buffer_access)),
            (7, 13, Field::Switch(&mut self.hook_into_children)),
            (8, 14, Field::Switch(&mut self.ref_all_resources)),
            (10, 15, Field::Switch(&mut self.capture_all_cmd_lists)),
            (11, 16, Field::Switch(&mut self.debug_output_mute)),
            (13, 20, Field::Number(&mut self.soft_memory_limit)),
        ]
    }

    /// The string of RenderDoc 1.28 and later, which older versions read too.
    pub fn encode(&self) -> String {
        let mut bytes = [0; SIZE];
        for (_, offset, field) in { *self }.fields() {
            bytes[offset..][..field.size()].copy_from_slice(&field.get().to_le_bytes()[..field.size()]);
        }
        bytes
            .iter()
            .flat_map(|byte| [byte >> 4, byte & 15])
            .map(|nibble| char::from(b'a' + nibble))
            .collect()
    }

    /// Reads the string of any RenderDoc from 1.24 on. Padding, and fields that later versions add, are ignored.
    pub fn decode(text: &str) -> Result<Self, ControlError> {
        let letters = text.trim().to_ascii_lowercase().into_bytes();
        let is_whole = letters.len() >= 2 * OLD_SIZE && letters.len().is_multiple_of(8);
        if !is_whole || !letters.iter().all(|letter| (b'a'..=b'p').contains(letter)) {
            return Err(ControlError::Invalid(
                "an options string is 40 or 48 letters from a to p".to_owned(),
            ));
        }
        let mut bytes: Vec<u8> = letters
            .chunks(2)
            .map(|pair| (pair[0] - b'a') << 4 | (pair[1] - b'a'))
            .collect();
        bytes.resize(SIZE, 0);
        let mut options = Self::default();
        for (_, offset, field) in options.fields() {
            let value = bytes[offset..][..field.size()]
                .iter()
                .rfold(0, |value, byte| value << 8 | u32::from(*byte));
            field.set(value);
        }
        Ok(options)
    }

    /// The option with this number in the in-application API.
    pub fn get(&self, number: u32) -> Option<u32> {
        match number {
            SAVE_ALL_INITIALS => Some(1),
            VENDOR_EXTENSIONS => Some(0),
            _ => { *self }
                .fields()
                .iter()
                .find(|field| field.0 == number)
                .map(|field| field.2.get()),
        }
    }

    /// Whether there is an option with this number.
    pub fn set(&mut self, number: u32, value: u32) -> bool {
        let field = self.fields().into_iter().find(|field| field.0 == number);
        field.map(|field| field.2.set(value)).is_some() || matches!(number, SAVE_ALL_INITIALS | VENDOR_EXTENSIONS)
    }
}

/// Options of the in-application API that are accepted and cannot be changed.
const SAVE_ALL_INITIALS: u32 = 9;
const VENDOR_EXTENSIONS: u32 = 12;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_defaults_are_renderdocs_whatever_the_padding_holds() {
        assert_eq!(
            CaptureOptions::default().encode(),
            "ababaaaaaaaaaaaaaaaaaaaaaaaaaaaaabaaaaaaaaaaaaaa"
        );
        for text in [
            "ababaaaaaaaaaaaaaaaaaaaaaaaaaaaaabaaaaaa",
            "ABABAAAAAAPPPPPPAAAAAAAAAAAAAAAAABAAHCIP\r\n",
        ] {
            assert_eq!(CaptureOptions::decode(text).unwrap(), CaptureOptions::default());
        }
    }

    #[test]
    fn every_field_has_its_place() {
        let options = CaptureOptions {
            allow_vsync: false,
            api_validation: true,
            capture_callstacks_only_actions: true,
            delay_for_debugger: 0x0102,
            hook_into_children: true,
            capture_all_cmd_lists: true,
            debug_output_mute: false,
            soft_memory_limit: 500,
            ..Default::default()
        };
        let text = ["aaababaaabaaaaaa", "acabaaaa", "aaabaaabaaaaaaaa", "peabaaaa"].concat();
        assert_eq!(
            (options.encode(), CaptureOptions::decode(&text).unwrap()),
            (text, options)
        );
        let numbered: Vec<_> = (0..15).map_while(|number| options.get(number)).collect();
        assert_eq!(numbered, [0, 1, 1, 0, 1, 0x0102, 0, 1, 0, 1, 1, 0, 0, 500]);
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", "abab", &"z".repeat(40), &"a".repeat(42), &"é".repeat(20)] {
            assert!(CaptureOptions::decode(text).is_err(), "{text}");
        }
    }
}
