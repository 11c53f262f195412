//! Splits the text of a layout into words, numbers and signs.

use super::conditions::Conditions;
use super::declarations::fault;
use crate::ShaderError;

const MAX_TEXT_BYTES: usize = 1 << 20;
const BYTE_ORDER_MARK: char = '\u{feff}';

pub(super) struct Tokens<'a> {
    /// Each with its line, the next one last.
    rest: Vec<(&'a str, usize)>,
    /// That of the token which was taken last.
    pub line: usize,
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

pub(super) fn is_name(word: &str) -> bool {
    word.starts_with(|it: char| !it.is_ascii_digit()) && word.chars().all(is_in_word)
}

impl<'a> Tokens<'a> {
    pub fn new(mut text: &'a str) -> Result<Self, ShaderError> {
        if text.len() > MAX_TEXT_BYTES {
            return Err(fault(1, format!("the text has more than {MAX_TEXT_BYTES} bytes")));
        }
        let (mut rest, mut line) = (Vec::new(), 1);
        let mut conditions = Conditions::default();
        while let Some(first) = text.chars().next() {
            let line_length = || text.find(['\n', '\r']).unwrap_or(text.len());
            let mut is_followed = || conditions.follow(&text[1..line_length()], line);
            let (length, is_token) = if text.starts_with("//") || (first == '#' && is_followed()?) {
                (line_length(), false)
            } else if let Some(comment) = text.strip_prefix("/*") {
                let end = comment.find("*/").ok_or_else(|| fault(line, "a comment never ends"))?;
                (end + 4, false)
            } else if is_in_word(first) {
                (text.find(|it| !is_in_word(it)).unwrap_or(text.len()), true)
            } else {
                (first.len_utf8(), !first.is_whitespace() && first != BYTE_ORDER_MARK)
            };
            let (taken, after) = text.split_at(length);
            rest.extend((is_token && conditions.hold()).then_some((taken, line)));
            (text, line) = (after, line + taken.matches('\n').count());
        }
        rest.reverse();
        Ok(Self { rest, line: 1 })
    }

    /// The token that many after the next. It is empty at the end.
    pub fn peek(&self, ahead: usize) -> &'a str {
        self.rest.iter().rev().nth(ahead).map_or("", |it| it.0)
    }

    pub fn take(&mut self) -> &'a str {
        let (token, line) = self.rest.pop().unwrap_or(("", self.line));
        self.line = line;
        token
    }

    /// Whether the next token is on the line of the last.
    pub fn line_goes_on(&self) -> bool {
        self.rest.last().is_some_and(|it| it.1 == self.line)
    }

    /// Also skips the lines that backslashes join to it.
    pub fn skip_line(&mut self) {
        while self.line_goes_on() {
            if self.take() == "\\" && !self.line_goes_on() {
                self.line += 1;
            }
        }
    }

    /// Skips up to a semicolon outside braces, or to the end of a function's body.
    pub fn skip_statement(&mut self) {
        let mut depth = 0usize;
        loop {
            match self.take() {
                "{" => depth += 1,
                "}" if depth > 1 => depth -= 1,
                ";" if depth > 0 => {}
                "" | ";" | "}" => return,
                _ => {}
            }
        }
    }

    /// Skips a member's default value.
    pub fn skip_value(&mut self) {
        let mut depth = 0usize;
        while !self.rest.is_empty() && (depth > 0 || ![",", ";", "}"].contains(&self.peek(0))) {
            match self.take() {
                "(" | "{" => depth += 1,
                ")" | "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
    }

    /// Takes the next token if it is this one.
    pub fn accept(&mut self, token: &str) -> bool {
        let is_next = self.peek(0) == token;
        if is_next {
            self.take();
        }
        is_next
    }

    /// Takes the next token, which is not what it should be.
    pub fn unexpected(&mut self, wanted: &str) -> ShaderError {
        match self.take() {
            "" => fault(self.line, format!("the text ends where {wanted} should come")),
            found => fault(self.line, format!("expected {wanted}, and found '{found}'")),
        }
    }

    pub fn expect(&mut self, token: &str) -> Result<(), ShaderError> {
        match self.accept(token) {
            true => Ok(()),
            false => Err(self.unexpected(&format!("'{token}'"))),
        }
    }

    /// `wanted` says what the name is of.
    pub fn name(&mut self, wanted: &str) -> Result<&'a str, ShaderError> {
        match is_name(self.peek(0)) {
            true => Ok(self.take()),
            false => Err(self.unexpected(wanted)),
        }
    }
}
