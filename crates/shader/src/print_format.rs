//! Formats a message of `debugPrintfEXT` as the Khronos validation layer does: as C's `printf`, with `%v3f` for a
//! vector, whose components have a comma and a space between them.

/// The most that a width or a precision counts for.
const MAX_WIDTH: usize = 256;
/// A longer message is cut here.
const MAX_MESSAGE_BYTES: usize = 4096;

pub(crate) enum PrintArgument<'a> {
    /// The format says what the components stand for.
    Numbers {
        /// Those of a narrow type have been widened to 32 bits.
        components: Vec<u64>,
        /// The bits of an integer's own type, and else 32 or 64.
        width: u32,
    },
    Text(&'a str),
}

struct Specifier<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    conversion: char,
}

/// A specifier that is not understood, or has no argument, stays as it is.
pub(crate) fn format_print(format: &str, arguments: &[PrintArgument]) -> String {
    let (mut text, mut rest, mut arguments) = (String::new(), format, arguments.iter());
    while let Some((before, after)) = rest.split_once('%').filter(|_| text.len() < MAX_MESSAGE_BYTES) {
        text += before;
        match Specifier::parse(after).and_then(|parsed| Some((parsed, arguments.next()?))) {
            Some(((specifier, after), argument)) => {
                text += &specifier.format(argument);
                rest = after;
            }
            None => {
                text.push('%');
                rest = after.strip_prefix('%').unwrap_or(after);
            }
        }
    }
    text += &rest[..rest.floor_char_boundary(MAX_MESSAGE_BYTES)];
    text.truncate(text.floor_char_boundary(MAX_MESSAGE_BYTES));
    text
}

fn take_while<'a>(text: &mut &'a str, allowed: &str) -> &'a str {
    let (taken, rest) = text.split_at(text.find(|it| !allowed.contains(it)).unwrap_or(text.len()));
    *text = rest;
    taken
}

fn take_number(text: &mut &str) -> usize {
    let digits = take_while(text, "0123456789").bytes();
    digits.fold(0, |number, digit| {
        (number * 10 + usize::from(digit - b'0')).min(MAX_WIDTH)
    })
}

impl<'a> Specifier<'a> {
    /// `text` follows a percent sign. Also gives what follows the specifier.
    fn parse(mut text: &'a str) -> Option<(Self, &'a str)> {
        let flags = take_while(&mut text, "-+ #0");
        let width = take_number(&mut text);
        let precision = text.strip_prefix('.').map(|rest| {
            text = rest;
            take_number(&mut text)
        });
        // The argument's own type says how many components it has, and how wide they are.
        if let Some(rest) = text.strip_prefix('v') {
            text = rest.strip_prefix(['2', '3', '4'])?;
        }
        take_while(&mut text, "lh");
        let (conversion, rest) = match text.strip_prefix("ul") {
            // The layer's own spelling for 64 bits in hexadecimal.
            Some(rest) => ('x', rest),
            None => (
                text.chars().next().filter(|it| "diuoxXpfFeEgGaAs".contains(*it))?,
                &text[1..],
            ),
        };
        let specifier = Self {
            flags,
            width,
            precision,
            conversion,
        };
        Some((specifier, rest))
    }

    fn format(&self, argument: &PrintArgument) -> String {
        match argument {
            PrintArgument::Text(text) => self.pad("", text, false),
            PrintArgument::Numbers { components, width } => {
                Vec::from_iter(components.iter().map(|bits| self.number(*bits, *width))).join(", ")
            }
        }
    }

    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match () {
            () if is_negative => "-",
            () if self.has('+') => "+",
            () if self.has(' ') => " ",
            () => "",
        }
    }

    fn pad(&self, prefix: &str, digits: &str, takes_zeros: bool) -> String {
        let room = self.width.saturating_sub(prefix.len());
        match () {
            () if self.has('-') => format!("{prefix}{digits:<room$}"),
            () if self.has('0') && takes_zeros => format!("{prefix}{digits:0>room$}"),
            () => format!("{:>1$}", format!("{prefix}{digits}"), self.width),
        }
    }

    fn number(&self, bits: u64, width: u32) -> String {
        let is_wide = width > 32;
        let signed = if is_wide { bits as i64 } else { (bits as i32).into() };
        let bits = bits & u64::MAX >> (64 - width.clamp(1, 64));
        let marked = |mark| if self.has('#') && bits != 0 { mark } else { "" };
        let integer = |prefix, digits: String| {
            let digits = format!("{digits:0>0$}", self.precision.unwrap_or(1));
            let is_empty = self.precision == Some(0) && bits == 0;
            self.pad(prefix, if is_empty { "" } else { &digits }, self.precision.is_none())
        };
        let text = match self.conversion.to_ascii_lowercase() {
            'd' | 'i' => integer(self.sign(signed < 0), signed.unsigned_abs().to_string()),
            'u' | 's' => integer("", bits.to_string()),
            'o' => integer(marked("0"), format!("{bits:o}")),
            'x' => integer(marked("0x"), format!("{bits:x}")),
            'p' => integer("0x", format!("{bits:x}")),
            _ if is_wide => self.float(f64::from_bits(bits)),
            _ => self.float(f32::from_bits(bits as u32).into()),
        };
        match self.conversion.is_ascii_uppercase() {
            true => text.to_ascii_uppercase(),
            false => text,
        }
    }

    fn float(&self, value: f64) -> String {
        let (sign, size) = (self.sign(value.is_sign_negative()), value.abs());
        if !value.is_finite() {
            return self.pad(sign, if value.is_nan() { "nan" } else { "inf" }, false);
        }
        let precision = self.precision.unwrap_or(6);
        let (mut digits, exponent) = match self.conversion.to_ascii_lowercase() {
            'a' => return self.pad(&format!("{sign}0x"), &hexadecimal(size, self.precision), true),
            'f' => (format!("{size:.precision$}"), None),
            'e' => Some(scientific(size, precision)).map_or_else(Default::default, |it| (it.0, Some(it.1))),
            _ => self.shortest(size, precision.max(1)),
        };
        if self.has('#') && !digits.contains('.') {
            digits.push('.');
        }
        digits.extend(exponent.map(|exponent| format!("e{exponent:+03}")));
        self.pad(sign, &digits, true)
    }

    /// As `%g`, with this many significant digits.
    fn shortest(&self, size: f64, significant: usize) -> (String, Option<i32>) {
        let (digits, exponent) = match scientific(size, significant - 1) {
            (_, exponent) if (-4..significant as i32).contains(&exponent) => (
                format!("{size:.0$}", (significant as i32 - 1 - exponent) as usize),
                None,
            ),
            (digits, exponent) => (digits, Some(exponent)),
        };
        match digits.contains('.') && !self.has('#') {
            true => (digits.trim_end_matches('0').trim_end_matches('.').to_owned(), exponent),
            false => (digits, exponent),
        }
    }
}

fn scientific(size: f64, precision: usize) -> (String, i32) {
    let text = format!("{size:.precision$e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, ""));
    (digits.to_owned(), exponent.parse().unwrap_or(0))
}

/// As `%a`, without its `0x`.
fn hexadecimal(size: f64, precision: Option<usize>) -> String {
    const DIGITS: usize = 13;
    let (biased, fraction) = ((size.to_bits() >> 52) as i32, size.to_bits() & ((1 << 52) - 1));
    let exponent = if size == 0.0 { 0 } else { biased.max(1) - 1023 };
    let unit = 1u64 << (4 * DIGITS.saturating_sub(precision.unwrap_or(DIGITS)));
    let whole = u64::from(biased != 0) << 52 | fraction;
    let rounded = (whole as f64 / unit as f64).round_ties_even() as u64 * unit;
    let fraction = format!("{:013x}", rounded & ((1 << 52) - 1));
    let fraction = match precision {
        Some(precision) => format!("{fraction:0<precision$.precision$}"),
        None => fraction.trim_end_matches('0').to_owned(),
    };
    let point = if fraction.is_empty() { "" } else { "." };
    format!("{}{point}{fraction}p{exponent:+}", rounded >> 52)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn narrow(words: &[u32]) -> PrintArgument<'static> {
        PrintArgument::Numbers {
            components: words.iter().copied().map(u64::from).collect(),
            width: 32,
        }
    }

    #[test]
    fn numbers_are_as_the_c_library_prints_them() {
        let float = |value: f32| value.to_bits();
        for (format, word, text) in [
            ("%d|", -7i32 as u32, "-7|"),
            ("%+05d", 42, "+0042"),
            ("%-4u|", 42, "42  |"),
            ("%6.3i", 7, "   007"),
            ("%#x", 255, "0xff"),
            ("%08X", 0xbeef, "0000BEEF"),
            ("%o%%", 8, "10%"),
            ("%f", float(3.25), "3.250000"),
            ("%1.2f", float(-0.125), "-0.12"),
            ("%e", float(1536.0), "1.536000e+03"),
            ("%G", float(0.00001), "1E-05"),
            ("%g", float(100000.0), "100000"),
            ("%.3g", float(1234.5), "1.23e+03"),
            ("%a", float(0.75), "0x1.8p-1"),
            ("%.2a", float(1.0), "0x1.00p+0"),
            ("%05f", float(f32::NEG_INFINITY), " -inf"),
            ("%u %u %q", 1, "1 %u %q"),
        ] {
            assert_eq!(format_print(format, &[narrow(&[word])]), text, "{format}");
        }
    }

    #[test]
    fn vectors_have_commas_and_wide_numbers_all_their_bits() {
        let vector = narrow(&[1.5f32, 2.0, -3.0].map(f32::to_bits));
        assert_eq!(format_print("(%1.1v3f)", &[vector]), "(1.5, 2.0, -3.0)");
        let wide = || PrintArgument::Numbers {
            components: vec![1 << 40],
            width: 64,
        };
        assert_eq!(
            format_print("%lu %ul %p", &[wide(), wide(), wide()]),
            "1099511627776 10000000000 0x10000000000"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn any_format_gives_a_bounded_message(format in "[%%%0-9.+#vlduxfegap é-]{0,40}", bits: u64, width: u32) {
            let arguments = [(); 4].map(|()| PrintArgument::Numbers { components: vec![bits; 2], width });
            prop_assert!(format_print(&format, &arguments).len() <= MAX_MESSAGE_BYTES);
        }
    }
}
