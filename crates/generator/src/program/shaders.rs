//! The compiled variants of the shaders, indexed in the order of their `variants` lines.

macro_rules! variants {
    ($name:expr, ()) => {
        include_bytes!(concat!("../../spirv/scene/", $name, ".spv"))
    };
    ($name:expr, ([$($word:literal)*] $rest:tt)) => {
        [$(variants!(concat!($name, ".", $word), $rest)),*]
    };
}

pub static VERTEX: [[[&[u8]; 3]; 2]; 2] = variants!(
    "rectangle.vert",
    (["PLAIN" "DISTANCES"] (["FIXED" "ROUTED"] (["QUIET" "STORE" "FEEDBACK"] ())))
);
pub static GEOMETRY: [&[u8]; 2] = variants!("rectangle.geom", (["PLAIN" "DISTANCES"] ()));
pub static FRAGMENT: [[&[u8]; 8]; 3] = variants!(
    "rectangle.frag",
    (["LATE" "EARLY" "DEPTH"] (["PLAIN" "DISCARD" "MASK" "PER_SAMPLE" "STORE" "INPUT" "INPUT_SAMPLES" "NUMBERED"] ()))
);
pub static KERNEL: [&[u8]; 2] = variants!("kernel.comp", (["BUFFER" "IMAGE"] ()));
pub static READ_BACK: [[&[u8]; 2]; 3] =
    variants!("read_back.comp", (["FLOAT" "UINT" "SINT"] (["SINGLE" "MULTISAMPLED"] ())));

#[cfg(test)]
mod tests {
    use super::*;

    /// The SPIR-V holds the source that it was compiled from, so this needs no compiler.
    #[test]
    fn the_committed_spirv_was_compiled_from_the_committed_glsl() {
        let files: [(&str, &[&[u8]]); 5] = [
            ("rectangle.vert", VERTEX.as_flattened().as_flattened()),
            ("rectangle.geom", &GEOMETRY),
            ("rectangle.frag", FRAGMENT.as_flattened()),
            ("kernel.comp", &KERNEL),
            ("read_back.comp", READ_BACK.as_flattened()),
        ];
        for (name, variants) in files {
            let glsl = std::fs::read_to_string(format!("{}/shaders/scene/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
            let is_fresh = |spirv: &&[u8]| String::from_utf8_lossy(spirv).contains(&glsl);
            assert!(
                variants.iter().all(is_fresh),
                "{name} is stale: run `cargo xtask shaders`"
            );
        }
    }
}
