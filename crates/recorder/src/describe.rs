//! What a capture says about its program and its machine.

use std::fs;
use std::time::SystemTime;

use vkreel_format::{Description, Host, Program};

const SECURE_BOOT: &str = "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c";

/// The process is waiting for the recorder, so it is still there to be looked at.
pub fn describe(pid: u32) -> Description {
    let command_line = fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
    let arguments = String::from_utf8_lossy(&command_line)
        .split_terminator('\0')
        .skip(1)
        .map(str::to_owned)
        .collect();
    let path = fs::read_link(format!("/proc/{pid}/exe"))
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    Description {
        tool: concat!("vkreel ", env!("CARGO_PKG_VERSION")).to_owned(),
        created: SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs()),
        program: Program { path, arguments, pid },
        host: host(),
    }
}

fn host() -> Host {
    let names = rustix::system::uname();
    let memory = rustix::system::sysinfo();
    let text = |name: &std::ffi::CStr| Some(name.to_string_lossy().into_owned());
    let line = |path: &str| fs::read_to_string(path).ok().map(|text| text.trim().to_owned());
    Host {
        hostname: text(names.nodename()),
        os_version: field("/etc/os-release", "PRETTY_NAME", '='),
        kernel: text(names.release()),
        architecture: text(names.machine()),
        cpu: field("/proc/cpuinfo", "model name", ':'),
        cores_count: std::thread::available_parallelism()
            .ok()
            .map(|count| count.get() as u32),
        dram_memory: Some(memory.totalram * u64::from(memory.mem_unit)),
        bios_version: line("/sys/class/dmi/id/bios_version"),
        bios_date: line("/sys/class/dmi/id/bios_date"),
        locale: ["LC_ALL", "LANG"]
            .into_iter()
            .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty())),
        secure_boot_enabled: fs::read(SECURE_BOOT).ok().map(|variable| variable.last() == Some(&1)),
    }
}

fn field(path: &str, key: &str, separator: char) -> Option<String> {
    let text = fs::read_to_string(path).ok()?;
    let (_, value) = text
        .lines()
        .filter_map(|line| line.split_once(separator))
        .find(|(name, _)| name.trim() == key)?;
    Some(value.trim().trim_matches('"').to_owned())
}
