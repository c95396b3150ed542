//! How much memory the machine has for this process.

use std::fs;
use std::path::Path;

/// All of it, or what a container, a batch job or a service is limited to.
pub(super) fn memory() -> Option<u64> {
    #[cfg(target_os = "linux")]
    let installed = {
        let system = rustix::system::sysinfo();
        u64::try_from(u128::from(system.totalram) * u128::from(system.mem_unit)).ok()
    };
    #[cfg(target_family = "wasm")]
    let installed = None;
    #[cfg(not(any(target_os = "linux", target_family = "wasm")))]
    let installed = sysinfo::System::new().ok().map(|mut system| {
        system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
        system.total_memory()
    });
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let allowed = cgroup_limit(&groups, Path::new("/sys/fs/cgroup"));
    installed.into_iter().chain(allowed).filter(|&bytes| bytes > 0).min()
}

/// The least limit of the listed groups and their ancestors. A group may lack the file, and a
/// container may show only the top of the path.
fn cgroup_limit(groups: &str, mount: &Path) -> Option<u64> {
    let limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let file = match controllers {
            "" => "memory.max",
            _ if controllers.split(',').any(|name| name == "memory") => "memory.limit_in_bytes",
            _ => return None,
        };
        let read = |group| fs::read_to_string(mount.join(controllers).join(group).join(file));
        Path::new(group).ancestors().flat_map(read).flat_map(|text| text.trim().parse()).min()
    };
    groups.lines().filter_map(limit).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_above_the_process_holds() {
        let mount = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("jobs/memory.max", "500\n"),
            ("jobs/7/memory.max", "max\n"),
            ("jobs/8/memory.max", "300\n"),
            ("memory/memory.limit_in_bytes", "900\n"),
            ("memory/job/memory.limit_in_bytes", "700\n"),
        ] {
            let path = mount.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        for (groups, limit) in [
            ("0::/jobs/7/step\n", Some(500)),
            ("0::/jobs/8\n", Some(300)),
            ("0::/\n", None),
            ("5:cpu:/jobs\n4:memory:/job\n0::/\n", Some(700)),
            ("4:memory:/docker/unseen\n", Some(900)),
        ] {
            assert_eq!(cgroup_limit(groups, mount.path()), limit, "{groups}");
        }
    }
}
