//! What `reduce` and `trim --anonymous` must leave out, looked for in every byte of their files.

use std::fs;

use vkreel_codec::ids::Id;
use vkreel_format::{ApiCall, Attachment, Body, Header, Limitation, Message, Reader, Record, Writer};
use vkreel_schema::Command;

use crate::support::*;

/// Every block of a capture, decompressed as `docs/format.md` says.
fn decompressed(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    let file = fs::read(sandbox.path(name)).unwrap();
    let mut rest = &file[16..file.len() - 16];
    let mut all = Vec::new();
    while !rest.is_empty() {
        let size = u32::from_le_bytes(rest[4..8].try_into().unwrap()) as usize;
        let stored = &rest[20..20 + size];
        all.extend(if rest[3] == 0 {
            stored.to_vec()
        } else {
            zstd::decode_all(stored).unwrap()
        });
        rest = &rest[20 + size..];
    }
    all
}

fn found<'a>(sandbox: &Sandbox, name: &str, secrets: &[&'a [u8]]) -> Vec<std::borrow::Cow<'a, str>> {
    let bytes = decompressed(sandbox, name);
    let is_there = |secret: &&&[u8]| bytes.windows(secret.len()).any(|window| window == **secret);
    secrets
        .iter()
        .filter(is_there)
        .map(|secret| String::from_utf8_lossy(secret))
        .collect()
}

/// Gives [`REEL`] a secret in each place that its program could not put one.
fn plant(sandbox: &Sandbox) {
    let records = sandbox.records();
    let original = Reader::open(&sandbox.path(REEL)).unwrap();
    let mut description = original.description().clone();
    description.host.hostname = Some("hidden-host".to_owned());
    let mut writer = Writer::create(&sandbox.path(REEL), &description).unwrap();
    let mut write = |record: &Record| match record.body() {
        Body::ApiCall(call) if call.command() == Command::CreateShaderModule => {
            let mut args = call.args.to_vec();
            let name = args.windows(14).position(|text| text == b"instanced.vert");
            name.inspect(|start| args[*start..][..14].copy_from_slice(b"/hidden/a.vert"));
            writer
                .write(&record.header(), &Body::ApiCall(ApiCall { args: &args, ..call }))
                .unwrap();
        }
        Body::ApiCall(call) if call.command() == Command::CreateSampler => {
            let text = b"hidden-host cannot read /hidden/limitation";
            let header = Header::default();
            writer.write(&header, &Body::Limitation(Limitation { text })).unwrap();
            let message = Message {
                severity: 0x1000,
                command_buffer: Id::NULL,
                command_index: 0,
                id: b"",
                text,
            };
            writer.write(&header, &Body::Message(message)).unwrap();
            writer.copy(record).unwrap();
        }
        _ => writer.copy(record).unwrap(),
    };
    records.iter().for_each(&mut write);
    let origin = json!({"file": "hidden.rdc", "api": "Vulkan", "notes": ["left out /hidden/note"]}).to_string();
    let modules = original.attachment(Attachment::Modules).unwrap().unwrap();
    for (attachment, contents) in [
        (Attachment::Modules, &modules[..]),
        (Attachment::Title, b"hidden title"),
        (Attachment::Comments, b"hidden comment"),
        (Attachment::Origin, origin.as_bytes()),
    ] {
        writer.attach(attachment, contents).unwrap();
    }
    writer.finish("exit").unwrap();
}

#[test]
fn no_command_line_path_or_host_name_is_kept() {
    let sandbox = Sandbox::new();
    sandbox
        .capture(
            "--checksums --callstacks",
            "secrets --name /hidden/mesh.obj --password hidden-word",
        )
        .succeeds();
    plant(&sandbox);
    let stacks = sandbox
        .records()
        .into_iter()
        .filter_map(|record| record.header().stack.get(..8).map(<[u8]>::to_vec));
    let return_address = stacks.last().unwrap();
    let planted = [
        "-host",
        "-word",
        "/mesh.obj",
        "/a.vert",
        "/limitation",
        " title",
        " comment",
        "/note",
        ".rdc",
    ]
    .map(|rest| format!("hidden{rest}"));
    let mut secrets: Vec<&[u8]> = planted.iter().map(String::as_bytes).collect();
    secrets.extend([
        &b"hidden"[..],
        b"password",
        TEST_PROGRAM.as_bytes(),
        b"test-program",
        b"libc.so",
        &return_address,
    ]);
    assert_eq!(found(&sandbox, REEL, &secrets).len(), secrets.len());

    // The limitation that was planted gives the status.
    for frame in [0, 2] {
        sandbox
            .vkreel(&format!("reduce {REEL} --frame {frame} --x 4 --y 4 -o small.reel"))
            .exits(3)
            .prints("Wrote");
        assert_eq!(found(&sandbox, "small.reel", &secrets), [""; 0]);
        sandbox
            .vkreel(&format!("trim {REEL} --frames {frame} --anonymous -o cut.reel"))
            .exits(3)
            .prints("Wrote");
        assert_eq!(found(&sandbox, "cut.reel", &secrets), [""; 0]);
        let report = sandbox
            .vkreel("replay cut.reel --verify --validate --json")
            .exits(3)
            .says("cannot read")
            .json();
        assert!(
            report["checks"]["passed"].as_u64() > Some(0) && report["checks"]["failed"] == 0,
            "{report}"
        );
    }
    sandbox.vkreel(&format!("trim {REEL} --frames 2 -o cut.reel")).exits(3);
    assert_eq!(sandbox.json("info cut.reel")["host"]["hostname"], "hidden-host");
}

#[test]
fn a_reduced_capture_has_no_bytes_of_what_it_dropped() {
    let contents: [&[u8]; 3] = [b"SECRET of frame", b"SECRET in device memory", b"SECRET in texels"];
    for sandbox in [Sandbox::new(), Sandbox::new().quirks(DISCRETE_GPU)] {
        let sandbox = sandbox.round_trip("secrets").unwrap();
        assert_eq!(found(&sandbox, REEL, &contents).len(), contents.len());
        for (frame, x) in [(0, 4), (0, 20), (2, 4), (2, 20)] {
            sandbox
                .vkreel(&format!("reduce {REEL} --frame {frame} --x {x} --y 4 -o small.reel"))
                .succeeds();
            assert_eq!(
                found(&sandbox, "small.reel", &[b"SECRET"]),
                [""; 0],
                "frame {frame}, x {x}"
            );
            // Nor does the picture of the frame before, with its red squares.
            assert_eq!(found(&sandbox, "small.reel", &[&[255, 0, 0, 255].repeat(8)]).len(), 0);
            sandbox
                .vkreel("replay small.reel --validate --screenshots small")
                .succeeds();
            assert_eq!(sandbox.screenshot("small", frame)[(x, 4)].0, [0, 255, 0]);
        }
    }
}
