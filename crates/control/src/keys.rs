use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::ControlError;

/// A key, by its number in RenderDoc's in-application API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Key(pub u32);

const FIRST_NAMED: u32 = 0x101;
/// The keys from [`FIRST_NAMED`] on, with their X11 keysyms.
#[rustfmt::skip]
const NAMED: [(&str, u32); 26] = [
    ("Divide", 0xffaf), ("Multiply", 0xffaa), ("Subtract", 0xffad), ("Plus", 0xffab),
    ("F1", 0xffbe), ("F2", 0xffbf), ("F3", 0xffc0), ("F4", 0xffc1), ("F5", 0xffc2), ("F6", 0xffc3),
    ("F7", 0xffc4), ("F8", 0xffc5), ("F9", 0xffc6), ("F10", 0xffc7), ("F11", 0xffc8), ("F12", 0xffc9),
    ("Home", 0xff50), ("End", 0xff57), ("Insert", 0xff63), ("Delete", 0xffff), ("PageUp", 0xff55),
    ("PageDown", 0xff56), ("Backspace", 0xff08), ("Tab", 0xff09), ("Print", 0xff61), ("Pause", 0xff13),
];

impl Key {
    /// The default capture key.
    pub const F12: Self = Self(0x110);

    /// The code by which the platform's keyboard reports it.
    pub fn keysym(self) -> Option<u32> {
        match u8::try_from(self.0) {
            Ok(character) => character
                .is_ascii_alphanumeric()
                .then(|| character.to_ascii_lowercase().into()),
            Err(_) => NAMED.get(self.0.checked_sub(FIRST_NAMED)? as usize).map(|key| key.1),
        }
    }
}

impl FromStr for Key {
    type Err = ControlError;

    fn from_str(name: &str) -> Result<Self, ControlError> {
        if let [character] = name.as_bytes()
            && character.is_ascii_alphanumeric()
        {
            return Ok(Self(character.to_ascii_uppercase().into()));
        }
        let key = (FIRST_NAMED..)
            .zip(NAMED)
            .find(|(_, key)| key.0.eq_ignore_ascii_case(name));
        let names = || NAMED.map(|key| key.0).join(", ");
        key.map(|key| Self(key.0))
            .ok_or_else(|| ControlError::Invalid(format!("expected a letter, a digit, {}", names())))
    }
}
