//! Names for the types that a module's device addresses point to.

use std::collections::{BTreeMap, HashMap};

use rspirv::spirv::{Op, StorageClass};

use crate::module::{Id, Module};

/// A name that the text of a layout can hold.
pub(crate) fn identifier(name: &str) -> String {
    let plain = name.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
    let is_taken = ["struct", "buffer", "uniform", "layout", "void", ""].contains(&plain.as_str());
    match is_taken || plain.starts_with(|it: char| it.is_ascii_digit()) {
        true => format!("_{plain}"),
        false => plain,
    }
}

impl Module {
    /// By pointer type. Types that differ have names that differ. `plain_name` gives that of a scalar or a vector.
    pub(crate) fn name_pointees(&self, plain_name: impl Fn(Id) -> Option<String>) -> BTreeMap<Id, String> {
        let mut owners = HashMap::new();
        let pointers = self.all(Op::TypePointer);
        let addresses = pointers.filter(|it| it.operand(0) == StorageClass::PhysicalStorageBuffer as u32);
        let named = addresses.map(|pointer| {
            let pointee = pointer.operand(1);
            let given = self.name((pointee, None)).map(identifier);
            let own = given.filter(|name| *owners.entry(name.clone()).or_insert(pointee) == pointee);
            let numbered = || format!("{}_{pointee}", identifier(self.name((pointee, None)).unwrap_or("Type")));
            (pointer.result, plain_name(pointee).or(own).unwrap_or_else(numbered))
        });
        named.collect()
    }
}
