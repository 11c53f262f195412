//! The names of enum values and flag bits.

use crate::generated::enums::ENUMS;

/// An enum, or the bits of a type of flags.
#[derive(Debug)]
pub struct EnumInfo {
    pub name: &'static str,
    /// In order of value.
    pub values: &'static [(i64, &'static str)],
}

impl EnumInfo {
    /// It panics for an index that the tables did not give.
    pub fn at(index: u16) -> &'static Self {
        &ENUMS[usize::from(index)]
    }

    /// Finds an enum by its C name, such as `VkImageLayout` or `VkImageUsageFlagBits`.
    pub fn named(name: &str) -> Option<&'static Self> {
        ENUMS.get(ENUMS.binary_search_by_key(&name, |info| info.name).ok()?)
    }

    /// The whole C name, such as `VK_IMAGE_LAYOUT_GENERAL`.
    pub fn name_of(&self, value: i64) -> Option<&'static str> {
        Some(self.values[self.values.binary_search_by_key(&value, |row| row.0).ok()?].1)
    }

    /// Takes a whole name as in C. `None` if this type has no such value.
    pub fn value_of(&self, name: &str) -> Option<i64> {
        self.values.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    /// The name of each bit that is set, or the bit's value where it has none.
    pub fn bit_names(&self, bits: u64) -> impl Iterator<Item = Result<&'static str, u64>> {
        (0..64)
            .map(|bit| 1 << bit)
            .filter(move |bit| bits & bit != 0)
            .map(|bit| self.name_of(bit as i64).ok_or(bit))
    }
}

/// The C name of `value` in the enum `enum_name`, or its number if it has none.
pub fn enum_name(enum_name: &str, value: i32) -> String {
    let name = EnumInfo::named(enum_name).and_then(|info| info.name_of(value.into()));
    name.map_or_else(|| value.to_string(), str::to_owned)
}
