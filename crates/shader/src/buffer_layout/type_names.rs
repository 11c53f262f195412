//! The names that GLSL, HLSL and Slang give to scalars, vectors and matrices.

use crate::Numeric;
use crate::ScalarKind::{self, Address, Bool, Float, Int, Uint};

/// Each with the names of the scalar, and the prefixes of GLSL's vectors and matrices of it.
const SCALARS: [(ScalarKind, u32, &[&str], &[&str]); 13] = [
    (Bool, 32, &["bool"], &["b"]),
    (Float, 16, &["float16_t", "half"], &["f16"]),
    (Float, 32, &["float32_t", "float"], &["", "f32"]),
    (Float, 64, &["float64_t", "double"], &["d", "f64"]),
    (Int, 8, &["int8_t", "byte", "char"], &["i8"]),
    (Int, 16, &["int16_t", "short"], &["i16"]),
    (Int, 32, &["int32_t", "int"], &["i", "i32"]),
    (Int, 64, &["int64_t", "long"], &["i64"]),
    (Uint, 8, &["uint8_t", "ubyte"], &["u8"]),
    (Uint, 16, &["uint16_t", "ushort"], &["u16"]),
    (Uint, 32, &["uint32_t", "uint"], &["u", "u32"]),
    (Uint, 64, &["uint64_t", "ulong"], &["u64"]),
    (Address, 64, &["address", "VkDeviceAddress"], &[]),
];

/// One number, or two with an `x` between them.
fn counts(text: &str) -> Option<(u32, Option<u32>)> {
    let count = |digit: u8| (b'1'..=b'4').contains(&digit).then(|| u32::from(digit - b'0'));
    match *text.as_bytes() {
        [only] => Some((count(only)?, None)),
        [first, b'x', second] => Some((count(first)?, Some(count(second)?))),
        _ => None,
    }
}

/// A matrix has no stride yet.
pub(super) fn numeric_named(name: &str) -> Option<Numeric> {
    SCALARS.iter().find_map(|&(scalar, bits, names, prefixes)| {
        let as_slang = names.iter().find_map(|it| match name.strip_prefix(it)? {
            "" => Some((1, 1)),
            rest => match counts(rest)? {
                (columns, None) => Some((1, columns)),
                (rows, Some(1)) => Some((1, rows)),
                (rows, Some(columns)) => Some((rows, columns)),
            },
        });
        let as_glsl = prefixes.iter().find_map(|it| {
            let (shape, rest) = name.strip_prefix(it)?.split_at_checked(3)?;
            match (shape, counts(rest)?) {
                ("vec", (columns, None)) => Some((1, columns)),
                ("mat", (columns @ 2.., rows @ (None | Some(2..)))) => Some((rows.unwrap_or(columns), columns)),
                _ => None,
            }
        });
        let (rows, columns) = as_slang.or(as_glsl)?;
        Some(Numeric {
            rows,
            columns,
            ..Numeric::scalar(scalar, bits)
        })
    })
}
