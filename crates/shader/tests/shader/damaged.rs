use std::sync::LazyLock;

use proptest::prelude::*;
use vkreel_shader::{Language, Module, Selection};

use crate::rewriting::{BUFFER, COUNTER, STEPS};
use crate::{LIT, PLAIN, entry, module, run_tool, to_bytes};

static WORDS: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let without_source = run_tool(
        "spirv-opt",
        &["--strip-debug", "-o", "-"],
        &to_bytes(&module(LIT).to_words()),
    );
    Module::parse(&without_source).unwrap().to_words()
});

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn damaged_modules_and_logs_never_panic(
        changes in prop::collection::vec((0..WORDS.len(), prop_oneof![0..200u32, Just(u32::MAX)]), 1..4),
        log in prop::collection::vec(0..12u32, 0..200),
    ) {
        let mut words = WORDS.clone();
        for (index, word) in changes {
            words[index] = word;
        }
        let Ok(module) = Module::from_words(&words) else { return Ok(()) };
        prop_assert_eq!(module.to_words(), words);
        prop_assert!(module.disassemble().starts_with("; SPIR-V"));
        for entry in module.entry_points() {
            for resource in entry.reflect().into_iter().flat_map(|reflection| reflection.resources) {
                resource.block.map(|block| block.decode_members(&[1; 300], 10));
            }
            let _ = (entry.with_flat_colour([0.5; 4], false), entry.with_fragment_counter(&COUNTER, &Selection::default()));
            let _ = entry.instrument(&Selection::default(), STEPS, BUFFER).map(|shader| shader.decode(&to_bytes(&log)));
        }
    }
}

#[test]
fn an_opcode_from_the_future_is_kept() {
    let mut words = module(PLAIN).to_words();
    words.splice(words.len() - 2..words.len() - 2, [0x0002_fff0, 7]);
    let module = Module::from_words(&words).unwrap();
    assert!(module.disassemble().contains("!0x0002fff0 !0x7"));
    assert_eq!(entry(&module).reflect().unwrap().inputs.len(), 2);
    let instrumented = entry(&module).instrument(&Selection::default(), STEPS, BUFFER).unwrap();
    assert!(instrumented.words.windows(2).any(|pair| pair == [0x0002_fff0, 7]));
    assert!(
        entry(&module)
            .translate(Language::Glsl)
            .unwrap_err()
            .to_string()
            .contains("opcode 65520 is too new")
    );
}

#[test]
fn endless_types_and_calls_are_refused() {
    let assemble = |body: &str| {
        let text =
            format!("OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"main\" {body}");
        Module::parse(&run_tool("spirv-as", &["-o", "-"], text.as_bytes())).unwrap()
    };
    let nested =
        assemble("%node = OpTypeStruct %node %pointer = OpTypePointer Uniform %node %it = OpVariable %pointer Uniform");
    assert!(
        entry(&nested)
            .reflect()
            .unwrap_err()
            .to_string()
            .contains("nest more than 64")
    );
    assert!(entry(&nested).translate(Language::Glsl).is_err());
    let recursive = assemble(
        "%void = OpTypeVoid %type = OpTypeFunction %void %main = OpFunction %void None %type %start = OpLabel
        %call = OpFunctionCall %void %main OpReturn OpFunctionEnd",
    );
    assert!(
        entry(&recursive)
            .translate(Language::Hlsl)
            .unwrap_err()
            .to_string()
            .contains("calls itself")
    );
    assert!(
        Module::parse(b"#version 450")
            .unwrap_err()
            .to_string()
            .contains("SPIR-V header")
    );
}
