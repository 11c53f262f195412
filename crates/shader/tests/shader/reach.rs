//! What shaders reach through arrays of descriptors and through addresses, and the rewrite that notes it.

use vkreel_shader::{AccessMode, Elements, Stage, TagSource, UseLog};

use crate::{assert_valid, entry, module, module_in_version};

const READ: AccessMode = AccessMode {
    reads: true,
    writes: false,
};
const WRITE: AccessMode = AccessMode {
    reads: false,
    writes: true,
};

const REACHING: (Stage, &str) = (
    Stage::Fragment,
    "#version 460
    #extension GL_EXT_buffer_reference : require
    #extension GL_EXT_nonuniform_qualifier : require
    layout(buffer_reference) buffer Node;
    layout(buffer_reference, buffer_reference_align = 16) buffer Node { mat3 turn; Node next; uint visits[]; };
    layout(binding = 0) uniform sampler2D textures[];
    layout(binding = 1) buffer Fixed { uint word; } fixed_ones[4];
    layout(binding = 2) uniform sampler2D single;
    layout(push_constant) uniform Start { Node first; };
    layout(location = 0) out vec4 color;
    vec4 look_up(sampler2D image) { return texture(image, gl_FragCoord.xy); }
    void main() {
        color = look_up(single);
        fixed_ones[3].word = fixed_ones[1].word;
        for (Node node = first; color.a < 9; node = node.next) {
            color += look_up(textures[nonuniformEXT(atomicAdd(node.visits[uint(color.r)], 1))]);
            if (color.g > 1) discard;
        }
        color.rgb *= first.turn;
    }",
);

#[test]
fn constant_indices_are_known_without_a_run_and_each_address_has_a_path() {
    let module = module(REACHING);
    let reach = entry(&module).reach();
    let constant = Elements::Constant([(1, READ), (3, WRITE)].into());
    assert_eq!(reach.arrays, [(0, Elements::Computed), (1, constant)].into());
    let mut sites = Vec::from_iter(reach.address_sites.iter().map(|it| {
        (
            it.path.as_str(),
            it.data_type.as_ref().unwrap().size,
            it.mode.reads,
            it.mode.writes,
        )
    }));
    sites.sort_unstable();
    // The columns of a mat3 lie 16 bytes apart.
    assert_eq!(
        sites,
        [
            ("Node.next", 8, true, false),
            ("Node.turn", 44, true, false),
            ("Node.visits[]", 4, true, true)
        ]
    );
}

#[test]
fn shaders_that_note_their_use_are_valid() {
    for minor in [0, 3, 5, 6] {
        let module = module_in_version(REACHING, minor);
        let entry = entry(&module);
        for (tag_source, joins_accesses) in [(TagSource::Table, false), (TagSource::Set(1), true)] {
            let log = UseLog {
                address: 0x7f12_3456_7000,
                tag_source,
                first_site: 40,
                adds_early_tests: false,
                joins_accesses,
            };
            assert_valid(&entry.with_use_log(&entry.reach(), &log));
        }
    }
}
