//! Changes to a program's environment.

use std::collections::BTreeMap;
use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use crate::ControlError;

/// A change to one variable.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EnvironmentChange {
    pub name: String,
    pub value: String,
    pub operation: Operation,
    /// Put between the value and what the variable holds, unless that is nothing.
    pub separator: Separator,
}

/// What an [`EnvironmentChange`] does with its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    #[default]
    Set,
    Append,
    Prepend,
}

/// What joins the parts of a variable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Separator {
    /// A colon.
    #[default]
    Platform,
    Semicolon,
    Colon,
    None,
}

impl EnvironmentChange {
    /// A change that replaces whatever the variable holds.
    pub fn set(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            value: value.into(),
            ..Self::default()
        }
    }

    /// Reads `NAME=VALUE`, `NAME+=VALUE` (append) or `NAME^=VALUE` (prepend). The last two join with a colon, or with
    /// what stands in brackets after the name: `NAME[;]+=VALUE`, `NAME[]+=VALUE`.
    pub fn parse(text: &str) -> Result<Self, ControlError> {
        let invalid = || ControlError::Invalid("expected NAME=VALUE, NAME+=VALUE or NAME^=VALUE".to_owned());
        let (name, value) = text.split_once('=').ok_or_else(invalid)?;
        let (name, operation) = without_ending(name, [("+", Operation::Append), ("^", Operation::Prepend)]);
        let separators = [
            ("[;]", Separator::Semicolon),
            ("[:]", Separator::Colon),
            ("[]", Separator::None),
        ];
        let (name, separator) = without_ending(name, separators);
        if name.ends_with(']') {
            return Err(ControlError::Invalid(
                "the separator is one of [:], [;] and []".to_owned(),
            ));
        }
        let change = Self {
            name: name.to_owned(),
            value: value.to_owned(),
            operation,
            separator,
        };
        change.check().map(|()| change)
    }

    fn check(&self) -> Result<(), ControlError> {
        if self.name.is_empty() || self.name.contains(['=', '\0']) || self.value.contains('\0') {
            return Err(ControlError::Invalid(format!(
                "{:?}={:?} cannot be in an environment",
                self.name, self.value
            )));
        }
        Ok(())
    }

    /// Adds the variable if it is missing. It fails for a name or a value that no environment can hold.
    pub fn apply(&self, environment: &mut BTreeMap<OsString, OsString>) -> Result<(), ControlError> {
        self.check()?;
        let variable = environment.entry(self.name.clone().into()).or_default();
        let old = std::mem::take(variable);
        let new = OsString::from(&self.value);
        let separator = match self.separator {
            _ if old.is_empty() || new.is_empty() => "",
            Separator::Platform | Separator::Colon => ":",
            Separator::Semicolon => ";",
            Separator::None => "",
        };
        *variable = match self.operation {
            Operation::Set => new,
            Operation::Append => [old, new].join(separator.as_ref()),
            Operation::Prepend => [new, old].join(separator.as_ref()),
        };
        Ok(())
    }
}

fn without_ending<'a, T: Default, const N: usize>(text: &'a str, endings: [(&str, T); N]) -> (&'a str, T) {
    let found = endings
        .into_iter()
        .find_map(|(ending, meaning)| Some((text.strip_suffix(ending)?, meaning)));
    found.unwrap_or((text, T::default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(changes: &[&str]) -> OsString {
        let mut environment = BTreeMap::new();
        changes.iter().for_each(|change| {
            EnvironmentChange::parse(change)
                .unwrap()
                .apply(&mut environment)
                .unwrap()
        });
        environment.into_values().next().unwrap()
    }

    #[test]
    fn changes_apply_in_order_with_their_separators() {
        assert_eq!(
            after(&["A=x", "A=m=n", "A+=b", "A^=c", "A[;]+=d", "A[]^=e", "A[:]+=f"]),
            "ec:m=n:b;d:f"
        );
    }

    #[test]
    fn no_empty_element_is_made() {
        assert_eq!(after(&["A+=b", "A^="]), "b");
    }

    #[test]
    fn a_change_needs_a_name_and_a_known_separator() {
        assert!(
            ["A", "=b", "+=b", "A[,]+=b", "A=\0"]
                .iter()
                .all(|text| EnvironmentChange::parse(text).is_err())
        );
    }
}
