//! Names and notes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

const MAX_NOTES: usize = 64;

/// A place in [`Names`]. The default is no name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Name(u32);

impl Name {
    /// From 0, which is no name, to [`Names::len`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Each distinct name, once.
#[derive(Default)]
pub(crate) struct Names {
    texts: Vec<Arc<str>>,
    known: FxHashMap<Arc<str>, Name>,
}

impl Names {
    pub fn add(&mut self, text: &str) -> Name {
        if text.is_empty() {
            return Name::default();
        }
        self.known.get(text).copied().unwrap_or_else(|| {
            let text = Arc::<str>::from(text);
            let name = Name(self.texts.len() as u32 + 1);
            self.texts.push(text.clone());
            self.known.insert(text, name);
            name
        })
    }

    pub fn get(&self, name: Name) -> Option<&str> {
        Some(&self.texts[name.index().checked_sub(1)?])
    }

    pub fn len(&self) -> usize {
        self.texts.len()
    }
}

/// What the user should know about a result, without repeats and of bounded length.
#[derive(Clone, Default)]
pub(crate) struct Notes {
    texts: Vec<String>,
    left_out: u64,
}

impl Notes {
    pub fn add(&mut self, text: impl AsRef<str>) {
        let text = text.as_ref();
        if self.texts.len() == MAX_NOTES {
            self.left_out += 1;
        } else if !self.texts.iter().any(|known| known == text) {
            self.texts.push(text.to_owned());
        }
    }

    pub fn to_vec(&self) -> Vec<String> {
        let rest = (self.left_out > 0).then(|| format!("{} more notes are left out", self.left_out));
        self.texts.iter().cloned().chain(rest).collect()
    }
}
