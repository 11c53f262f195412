//! Finds the buffers that the addresses in an answer lie in.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::BufferId;
use vkreel_shader::{BufferLayout, Pointees, Value, Variable};

use crate::Result;
use crate::model::{Event, FrameModel};

/// The most that one answer lists.
const MAX_POINTERS: usize = 1 << 16;

/// What is needed to follow the pointers in an answer.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Pointers {
    /// Each pointer or 64-bit integer that lies in a buffer, once.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pointers: Vec<Pointer>,
    /// For each `pointee`, the `layout` with which `get_buffer_data` reads it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub layouts: BTreeMap<String, String>,
}

/// Where a device address leads.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Pointer {
    /// In hexadecimal.
    pub address: String,
    pub resource_id: BufferId,
    pub resource_name: String,
    pub byte_offset: u64,
    /// The name of the type that it points to. A plain integer has none.
    pub pointee: Option<String>,
}

pub(crate) struct PointerFinder<'a> {
    model: &'a FrameModel,
    event: &'a Event,
    found: BTreeMap<(u64, Option<String>), Pointer>,
}

impl<'a> PointerFinder<'a> {
    pub fn new(model: &'a FrameModel, event: &'a Event) -> Self {
        let found = BTreeMap::new();
        Self { model, event, found }
    }

    /// Gives the name of its buffer and its offset, if it has them.
    pub fn address(&mut self, address: u64, pointee: Option<&String>) -> Option<String> {
        let place = self.model.buffer_place(self.event, address).filter(|_| address != 0)?;
        let resource_name = self.model.objects().name(place.resource_id);
        let text = format!("{resource_name}+{}", place.byte_offset);
        let pointer = Pointer {
            address: Value::Address(address).to_string(),
            resource_id: place.resource_id,
            resource_name,
            byte_offset: place.byte_offset,
            pointee: pointee.cloned(),
        };
        if self.found.len() < MAX_POINTERS {
            self.found.insert((address, pointee.cloned()), pointer);
        }
        Some(text)
    }

    /// Gives what a single address points to, in words.
    pub fn value(&mut self, value: &Value, type_name: &str, pointee: Option<&String>) -> Option<String> {
        match value {
            Value::Address(0) => Some("null".to_owned()),
            Value::Address(address) => Some(
                self.address(*address, pointee)
                    .unwrap_or_else(|| "no buffer".to_owned()),
            ),
            Value::Uint(number) if type_name.starts_with("uint64") || type_name.starts_with("u64") => {
                self.address(*number, None)
            }
            Value::List(values) => {
                values.iter().for_each(|it| drop(self.value(it, type_name, pointee)));
                None
            }
            _ => None,
        }
    }

    pub fn variables(&mut self, variables: &mut [Variable]) {
        for variable in variables {
            let value = variable.value.as_ref();
            variable.points_to = value.and_then(|it| self.value(it, &variable.type_name, variable.pointee.as_ref()));
            self.variables(&mut variable.members);
        }
    }

    /// `pointees` is asked only if a pointer has a type.
    pub fn finish(self, pointees: impl FnOnce() -> Result<Pointees>) -> Result<Pointers> {
        let pointers = Vec::from_iter(self.found.into_values());
        let mut layouts = BTreeMap::new();
        if pointers.iter().any(|it| it.pointee.is_some()) {
            let pointees = pointees()?;
            let known = pointers
                .iter()
                .filter_map(|it| pointees.get_key_value(it.pointee.as_ref()?));
            for (name, pointee) in known {
                layouts
                    .entry(name.clone())
                    .or_insert_with(|| BufferLayout::text_of(pointee, &pointees));
            }
        }
        Ok(Pointers { pointers, layouts })
    }
}
