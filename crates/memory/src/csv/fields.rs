//! The columns of one line, as VMA writes them or as a spreadsheet saves them again.

use std::borrow::Cow;

/// What is wrong with a line.
pub(super) type Parsed<T> = Result<T, String>;

/// A spreadsheet takes a cell that starts with one of these for a formula or for quoting. An apostrophe before it
/// keeps it text.
const SPECIAL_STARTS: [char; 6] = ['=', '+', '-', '@', '"', '\''];

#[derive(Clone, Copy)]
pub(super) struct Fields<'a> {
    /// `None` after the last column.
    rest: Option<&'a str>,
    separator: u8,
}

impl<'a> Fields<'a> {
    pub fn new(line: &'a str, separator: u8) -> Self {
        Self {
            rest: Some(line),
            separator,
        }
    }

    /// Whether only padding is left.
    pub fn is_blank(&self) -> bool {
        let is_padding = |byte| byte == self.separator || b" \t\"".contains(&byte);
        self.rest.unwrap_or_default().bytes().all(is_padding)
    }

    pub fn finish(&self) -> Parsed<()> {
        match self.rest.filter(|_| !self.is_blank()) {
            Some(rest) => Err(format!("{} follows the last column", quoted(rest))),
            None => Ok(()),
        }
    }

    /// The next cell and whether it was in quotes, which are left off.
    #[inline]
    fn cell(&mut self) -> Option<(&'a str, bool)> {
        let rest = self.rest?;
        let end = rest
            .bytes()
            .position(|byte| byte == self.separator)
            .unwrap_or(rest.len());
        if rest[..end].trim_ascii_start().starts_with('"')
            && let Some(inside) = self.quoted_cell(&rest.trim_ascii_start()[1..])
        {
            return Some((inside, true));
        }
        self.rest = rest.get(end + 1..);
        Some((&rest[..end], false))
    }

    /// VMA does not quote, so quotes that do not enclose a whole cell are part of the text.
    fn quoted_cell(&mut self, text: &'a str) -> Option<&'a str> {
        let mut end = text.find('"')?;
        while text[end + 1..].starts_with('"') {
            end += 2 + text[end + 2..].find('"')?;
        }
        let after = text[end + 1..].trim_start_matches(' ');
        self.rest = if after.is_empty() {
            None
        } else {
            Some(after.strip_prefix(char::from(self.separator))?)
        };
        Some(&text[..end])
    }

    /// The next column, which may be empty or absent.
    #[inline]
    pub fn optional_word(&mut self) -> &'a str {
        self.cell().map_or("", |(cell, _)| cell.trim_ascii())
    }

    #[inline]
    pub fn word(&mut self, what: &str) -> Parsed<&'a str> {
        Some(self.optional_word())
            .filter(|word| !word.is_empty())
            .ok_or_else(|| format!("the {what} is missing"))
    }

    /// Reads a column that is nothing but digits, and too short to overflow, in one pass.
    #[inline]
    fn plain_digits<const RADIX: u32>(&mut self) -> Option<u64> {
        let rest = self.rest?;
        let mut value = 0u64;
        let mut length = 0;
        for byte in rest.bytes() {
            let digit = DIGITS[usize::from(byte)];
            if u32::from(digit) >= RADIX {
                if byte == self.separator {
                    break;
                }
                return None;
            }
            (value, length) = (value.wrapping_mul(RADIX.into()).wrapping_add(digit.into()), length + 1);
        }
        (1..=16).contains(&length).then(|| {
            self.rest = rest.get(length + 1..);
            value
        })
    }

    #[inline]
    pub fn number(&mut self, what: &str) -> Parsed<u64> {
        self.plain_digits::<10>().map_or_else(|| self.untidy_number(what), Ok)
    }

    #[cold]
    fn untidy_number(&mut self, what: &str) -> Parsed<u64> {
        let word = self.word(what)?;
        word.parse().map_err(|_| unreadable(what, word, "a whole number"))
    }

    #[inline]
    pub fn at_most(&mut self, what: &str, limit: u64) -> Parsed<u64> {
        match self.number(what)? {
            value if value > limit => Err(format!("the {what} is {value}, and can be at most {limit}")),
            value => Ok(value),
        }
    }

    #[inline]
    pub fn small(&mut self, what: &str) -> Parsed<u32> {
        self.at_most(what, u32::MAX.into()).map(|value| value as u32)
    }

    pub fn seconds(&mut self) -> Parsed<f64> {
        let word = self.word("time")?;
        let seconds = word.parse().or_else(|_| word.replace(',', ".").parse()).ok();
        seconds
            .filter(|seconds: &f64| seconds.is_finite())
            .ok_or_else(|| format!("the time is {}, not a number", quoted(word)))
    }

    #[inline]
    pub fn pointer(&mut self, what: &str) -> Parsed<u64> {
        self.plain_digits::<16>()
            .map_or_else(|| pointer(self.word(what)?, what), Ok)
    }

    pub fn pointers(&mut self, what: &str) -> Parsed<Vec<u64>> {
        self.optional_word()
            .split_ascii_whitespace()
            .map(|word| pointer(word, what))
            .collect()
    }

    /// The rest of the line, commas included. A spreadsheet will have made a cell of each part and added empty ones.
    pub fn text(&mut self) -> Cow<'a, str> {
        let rest = self.rest.unwrap_or_default();
        if memchr::memchr3(self.separator, b'"', b'\'', rest.as_bytes()).is_none() {
            return rest.trim_ascii().into();
        }
        let mut text = String::new();
        while let Some((cell, was_quoted)) = self.cell() {
            let cell = cell
                .strip_prefix('\'')
                .filter(|cell| cell.trim_start().starts_with(SPECIAL_STARTS))
                .unwrap_or(cell);
            match was_quoted {
                true => text += &cell.replace("\"\"", "\""),
                false => text += cell,
            }
            text.push(',');
        }
        Cow::Owned(text.trim_ascii_start().trim_end_matches([',', ' ', '\t']).to_owned())
    }
}

/// Each byte's value as a hexadecimal digit, or 255.
const DIGITS: [u8; 256] = {
    let mut digits = [u8::MAX; 256];
    let mut byte = 0;
    while byte < 128 {
        if let Some(digit) = (byte as u8 as char).to_digit(16) {
            digits[byte] = digit as u8;
        }
        byte += 1;
    }
    digits
};

/// Windows prints bare digits; glibc prints `0x` before them, and `(nil)`.
fn pointer(word: &str, what: &str) -> Parsed<u64> {
    let digits = word.strip_prefix("0x").or(word.strip_prefix("0X")).unwrap_or(word);
    match u64::from_str_radix(digits, 16) {
        Ok(pointer) => Ok(pointer),
        Err(_) if word.eq_ignore_ascii_case("(nil)") => Ok(0),
        Err(_) => Err(unreadable(what, word, "a pointer")),
    }
}

fn unreadable(what: &str, word: &str, expected: &str) -> String {
    let hint = word
        .contains("E+")
        .then_some(" (a spreadsheet has rounded it; import the columns as text)");
    format!("the {what} is {}, not {expected}{}", quoted(word), hint.unwrap_or(""))
}

/// The start of some text from the file, for a message.
pub(super) fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(40).collect::<String>())
}

/// A name as the end of a line: it starts no new line, and a spreadsheet takes no part of it for a formula.
pub(super) fn as_text(name: &str) -> String {
    let part = |part: &str| match part.trim_start().starts_with(SPECIAL_STARTS) {
        true => format!("'{part}"),
        false => part.to_owned(),
    };
    name.replace(char::is_control, " ")
        .split(',')
        .map(part)
        .collect::<Vec<_>>()
        .join(",")
}
