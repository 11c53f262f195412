//! What the layer is asked to fake.

use std::sync::LazyLock;

/// Holds quirks with commas between them, such as `queues,alignment,crash=vkQueueSubmit:3`.
pub const QUIRKS_VARIABLE: &str = "VKREEL_TEST_QUIRKS";

#[derive(Default)]
pub struct Quirks {
    /// `queues`: two graphics queues, two that only compute and one that only copies, in three families.
    pub queues: bool,
    /// `memory-types`: memory that cannot be mapped, and uncached, cached, non-coherent and mappable device memory.
    pub memory_types: bool,
    /// `alignment`: buffers and images need more memory, at coarser offsets.
    pub alignment: bool,
    /// `few-formats`: it is another GPU, with no 24-bit depth and no BC formats.
    pub few_formats: bool,
    /// `tight-limits`: it is another GPU, with four bytes of push constants.
    pub tight_limits: bool,
    /// `coarse-offsets`: it is another GPU, with uniform buffers 1024 bytes apart.
    pub coarse_offsets: bool,
    /// `wide-subgroups`: it says that its subgroups are twice as large.
    pub wide_subgroups: bool,
    /// `no-float-filter`: it is another GPU, which cannot filter `R32_SFLOAT`.
    pub no_float_filter: bool,
    /// `no-blending`: it is another GPU, which can blend no format.
    pub no_blending: bool,
    /// `no-host-import`: there is no `VK_EXT_external_memory_host`.
    pub no_host_import: bool,
    /// `driver-counters`: there is `VK_KHR_performance_query`, with counts of vertices and triangles.
    pub driver_counters: bool,
    /// `doubled-counts`: the host reads twice the true result of each 64-bit query.
    pub doubled_counts: bool,
    /// `capture-replay`: there is `bufferDeviceAddressCaptureReplay`, and other addresses differ between processes.
    pub capture_replay: bool,
    /// `other-addresses`: it is another GPU, with larger structures, other group handles and coarser binding tables.
    pub other_addresses: bool,
    /// `shared-handles`: equal samplers are one object, with one handle value.
    pub shared_handles: bool,
    /// `compile-required`: no compute pipeline can be had without compiling.
    pub compile_required: bool,
    /// `out-of-date=N`: the Nth acquire, counted from 1, finds the swapchain out of date.
    pub out_of_date: Option<u32>,
    /// `device-lost=N`: the Nth wait for fences, and every later one, finds the device lost.
    pub device_lost: Option<u32>,
    /// `crash=COMMAND:N`: the process aborts inside the Nth call of that command.
    pub crash: Option<(String, u32)>,
}

pub fn quirks() -> &'static Quirks {
    static QUIRKS: LazyLock<Quirks> = LazyLock::new(|| {
        let mut quirks = Quirks::default();
        for quirk in std::env::var(QUIRKS_VARIABLE).unwrap_or_default().split_terminator(',') {
            let count = || {
                quirk
                    .rsplit(['=', ':'])
                    .next()
                    .and_then(|count| count.parse().ok())
                    .expect("a count")
            };
            match quirk.split(['=', ':']).collect::<Vec<_>>()[..] {
                ["queues"] => quirks.queues = true,
                ["memory-types"] => quirks.memory_types = true,
                ["alignment"] => quirks.alignment = true,
                ["few-formats"] => quirks.few_formats = true,
                ["tight-limits"] => quirks.tight_limits = true,
                ["coarse-offsets"] => quirks.coarse_offsets = true,
                ["wide-subgroups"] => quirks.wide_subgroups = true,
                ["no-float-filter"] => quirks.no_float_filter = true,
                ["no-blending"] => quirks.no_blending = true,
                ["no-host-import"] => quirks.no_host_import = true,
                ["driver-counters"] => quirks.driver_counters = true,
                ["doubled-counts"] => quirks.doubled_counts = true,
                ["capture-replay"] => quirks.capture_replay = true,
                ["other-addresses"] => quirks.other_addresses = true,
                ["shared-handles"] => quirks.shared_handles = true,
                ["compile-required"] => quirks.compile_required = true,
                ["out-of-date", _] => quirks.out_of_date = Some(count()),
                ["device-lost", _] => quirks.device_lost = Some(count()),
                ["crash", command, _] => quirks.crash = Some((command.to_owned(), count())),
                _ => panic!("{QUIRKS_VARIABLE} holds the unknown quirk {quirk}"),
            }
        }
        quirks
    });
    &QUIRKS
}
