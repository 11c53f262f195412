//! Follows the directives that leave parts of a layout's text out, as in a header that C++ and shaders share.

use std::collections::HashSet;

use super::declarations::fault;
use crate::ShaderError;

#[derive(Default)]
pub(super) struct Conditions<'a> {
    defined: HashSet<&'a str>,
    /// Whether each that is open holds, and whether all around it do.
    open: Vec<[bool; 2]>,
}

impl<'a> Conditions<'a> {
    /// Whether the text counts here.
    pub fn hold(&self) -> bool {
        self.open.last().is_none_or(|it| *it == [true; 2])
    }

    /// `text` is a line after its `#`. False if the parser has to read that line.
    pub fn follow(&mut self, text: &'a str, line: usize) -> Result<bool, ShaderError> {
        let mut words = text.split([' ', '\t', '(', '/', '"', '<']).filter(|it| !it.is_empty());
        let [directive, name] = [(); 2].map(|()| words.next().unwrap_or(""));
        let unopened = || fault(line, format!("this #{directive} has no #ifdef or #ifndef"));
        let around = self.hold();
        match (directive, name) {
            ("ifdef", _) => self.open.push([self.defined.contains(name), around]),
            ("ifndef", _) => self.open.push([!self.defined.contains(name), around]),
            ("if", _) if !around => self.open.push([false; 2]),
            ("elif", _) if self.open.last().is_some_and(|it| !it[1]) => {}
            ("if" | "elif", _) => return Err(fault(line, "of conditions, only #ifdef and #ifndef are read")),
            ("else", _) => self.open.last_mut().ok_or_else(unopened)?[0] ^= true,
            ("endif", _) => _ = self.open.pop().ok_or_else(unopened)?,
            _ if !around => {}
            ("version" | "extension" | "include" | "line", _) | ("pragma", "once") => {}
            _ => {
                self.defined.extend((directive == "define").then_some(name));
                return Ok(false);
            }
        }
        Ok(true)
    }
}
