//! This machine.

use std::fs;

use crate::Host;

const SECURE_BOOT: &str = "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c";

/// All that it tells a user without privileges.
pub fn describe() -> Host {
    let names = rustix::system::uname();
    let memory = rustix::system::sysinfo();
    let cores = std::thread::available_parallelism();
    let text = |name: &std::ffi::CStr| Some(name.to_string_lossy().into_owned());
    let line = |path: &str| fs::read_to_string(path).ok().map(|text| text.trim().to_owned());
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    Host {
        hostname: text(names.nodename()),
        os_version: field("/etc/os-release", "PRETTY_NAME", '='),
        kernel: text(names.release()),
        architecture: text(names.machine()),
        cpu: field("/proc/cpuinfo", "model name", ':'),
        cores_count: cores.ok().map(|count| count.get() as u32),
        dram_memory: Some(memory.totalram * u64::from(memory.mem_unit)),
        bios_version: line("/sys/class/dmi/id/bios_version"),
        bios_date: line("/sys/class/dmi/id/bios_date"),
        locale: variable("LC_ALL").or_else(|| variable("LANG")),
        secure_boot_enabled: fs::read(SECURE_BOOT).ok().map(|variable| variable.last() == Some(&1)),
    }
}

fn field(path: &str, key: &str, separator: char) -> Option<String> {
    let text = fs::read_to_string(path).ok()?;
    let mut fields = text.lines().filter_map(|line| line.split_once(separator));
    let (_, value) = fields.find(|(name, _)| name.trim() == key)?;
    Some(value.trim().trim_matches('"').to_owned())
}
