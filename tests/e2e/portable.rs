//! Captures that are replayed on a GPU other than their own.

use crate::support::*;

/// A capture from plain lavapipe, in a sandbox whose driver then has these quirks.
#[track_caller]
fn moved(options: &str, program: &str, quirks: &str) -> Sandbox {
    let sandbox = Sandbox::new().quirks("");
    sandbox.capture(&format!("--checksums {options}"), program).succeeds();
    sandbox.quirks(quirks)
}

#[test]
fn missing_formats_get_substitutes_in_whole_and_trimmed_captures() {
    let decoded = "BC7_UNORM_BLOCK are R8G8B8A8_UNORM";
    let widened = "D24_UNORM_S8_UINT are D32_SFLOAT_S8_UINT";
    let cases = [
        ("compressed-mips", "", decoded),
        ("compressed-mips", "--frames 2", decoded),
        ("multisampled-depth", "", widened),
    ];
    for (program, options, formats) in cases {
        let report = moved(options, program, "few-formats").verify(REEL);
        assert!(
            report["adaptations"]
                .as_array()
                .unwrap()
                .contains(&json!(format!("Images of {formats} here."))),
            "{report}"
        );
    }
}

#[test]
fn testing_against_a_keyframes_depth_in_a_substitute_is_a_limitation() {
    moved("--frames 2", "multisampled-depth", "few-formats")
        .vkreel("replay test.reel")
        .exits(3)
        .says("test equal");
}

#[test]
fn the_demo_moves_to_and_from_a_discrete_gpu_whole_and_trimmed() {
    for options in ["", "--frames 1"] {
        let sandbox = moved(
            options,
            "demo --frames 2 --width 96",
            &format!("{DISCRETE_GPU},few-formats"),
        );
        sandbox.verify(REEL);
        sandbox
            .capture(&format!("--checksums {options}"), "demo --frames 2 --width 96")
            .succeeds();
        sandbox.quirks("").verify(REEL);
    }
}

#[test]
fn a_limit_is_named_where_the_frame_needs_more() {
    let sandbox = moved("", "rectangles", "tight-limits,coarse-offsets");
    let run = sandbox
        .vkreel("replay test.reel")
        .exits(3)
        .says("vkCmdBindPipeline")
        .says("maxPushConstantsSize of 128");
    assert!(!run.stderr.contains("multiples"), "{run}");
}

#[test]
fn offsets_that_are_too_fine_are_named_and_never_reach_the_driver() {
    let sandbox = moved("", "labelled-meshes", "coarse-offsets");
    for command in ["replay test.reel", "inspect test.reel pick-pixel --x 3 --y 3"] {
        let run = sandbox.vkreel(&format!("{command} --validate")).exits(3);
        assert!(!run.stderr.contains("VUID"), "{run}");
        run.says("a uniform buffer at offset").says("needs multiples of 1024");
    }
}

#[test]
fn sparse_resources_leave_memory_of_a_type_that_they_cannot_have() {
    for program in ["sparse-image", "sparse-buffer"] {
        if Sandbox::new().quirks("").reference(program).is_some() {
            let report = moved("", program, "memory-types").verify(REEL);
            assert!(report["adaptations"].to_string().contains("Sparse"), "{report}");
        }
    }
}

#[test]
fn sparse_binds_that_cannot_be_repeated_are_named() {
    let cases = [
        ("--frames 2", "sparse-buffer", "memory-types", "cannot share its bytes"),
        ("", "sparse-buffer", "alignment", "smaller blocks than the 65536 bytes"),
        ("", "sparse-image", "alignment", "has another size"),
    ];
    for (options, program, quirk, cause) in cases {
        if Sandbox::new().quirks("").reference(program).is_some() {
            let sandbox = moved(options, program, &format!("{quirk},few-formats"));
            sandbox.vkreel("replay test.reel").exits(3).says(cause);
        }
    }
}

#[test]
fn subgroup_sizes_and_filtering_are_limitations_only_where_a_frame_depends_on_them() {
    let quirks = "wide-subgroups,no-float-filter";
    moved("", "gpu-dependent", quirks)
        .vkreel("replay test.reel --verify")
        .succeeds();
    for (uses, cause) in [
        ("subgroups", "A shader depends on the subgroup size"),
        ("filter", "filters images of R32_SFLOAT, which this GPU cannot filter"),
        ("blit", "blits images of R32_SFLOAT, which this GPU cannot filter"),
    ] {
        let program = format!("gpu-dependent --uses {uses}");
        Sandbox::new().quirks("").round_trip(&program);
        let sandbox = moved("--frames 1", &program, quirks);
        sandbox.vkreel("replay test.reel").exits(3).says(cause);
        sandbox.quirks("few-formats").vkreel("replay test.reel").succeeds();
    }
}

#[test]
fn a_format_without_blending_is_a_limitation_only_where_something_blends() {
    for opaque in ["gpu-dependent", "dynamic-blending"] {
        moved("", opaque, "no-blending").verify(REEL);
    }
    moved("", "labelled-meshes", "no-blending")
        .vkreel("replay test.reel")
        .exits(3)
        .says("images of R8G8B8A8_UNORM, which this GPU cannot blend");
}

#[test]
fn an_answer_carries_the_limitations_of_the_replay_that_it_rests_on() {
    let sandbox = moved("", "gpu-dependent --uses subgroups --frames 1", "wide-subgroups");
    let ask = |query: &str| sandbox.vkreel(&format!("inspect test.reel {query}"));
    let answer = |run: Run| serde_json::from_str::<Value>(&run.stdout).unwrap();
    for query in ["pick-pixel --x 5 --y 9", "get-buffer-data --resource-id count"] {
        let limitations = answer(ask(&format!("{query} --json")).exits(3))["limitations"].take();
        let [only] = &limitations.as_array().unwrap()[..] else {
            panic!("{limitations}")
        };
        assert!(only.as_str().unwrap().contains("subgroup size"), "{only}");
        assert!(ask(query).exits(3).stdout.contains("subgroup size"));
    }
    assert_eq!(answer(ask("list-actions --json").succeeds()).get("limitations"), None);
}
