//! How much more memory this process may take.
//!
//! It is the least of what the machine has free, what is left under the limit of each control group
//! round the process (a container, a systemd unit, a Slurm job), and what is left under `ulimit`.
//! Linux tells the last two in files. A file that is missing sets no limit.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

/// What is taken to be free where the system does not say.
const GUESS: u64 = 1 << 32;

/// A control group with no limit may show a vast one. Its use is slow to ask for, and then does not matter.
const NO_LIMIT: u64 = 1 << 62;

/// The bytes that this process could take now.
pub(super) fn measure() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let free = match system.available_memory() {
        0 => GUESS,
        free => free,
    };
    let root = Path::new("/");
    [in_control_groups(root), under_ulimit(root, DATA), address_space()].into_iter().flatten().fold(free, u64::min)
}

/// The address space that is left, if it is limited.
pub(crate) fn address_space() -> Option<u64> {
    under_ulimit(Path::new("/"), ADDRESS_SPACE)
}

/// The names of a limit, and of how much of it is used.
type Ulimit = [&'static str; 2];
const ADDRESS_SPACE: Ulimit = ["Max address space", "VmSize:"];
const DATA: Ulimit = ["Max data size", "VmData:"];

fn under_ulimit(root: &Path, [limit, used]: Ulimit) -> Option<u64> {
    let limit = number_after(&root.join("proc/self/limits"), limit)?;
    let used = 1024 * number_after(&root.join("proc/self/status"), used).unwrap_or(0);
    Some(limit.saturating_sub(used))
}

/// Where one version of control groups keeps its figures.
struct Hierarchy {
    mount: &'static str,
    limits: &'static [&'static str],
    usage: &'static str,
    /// Cached files count as used, but are given up when memory is wanted.
    caches: [&'static str; 2],
}

const VERSION_1: Hierarchy = Hierarchy {
    mount: "sys/fs/cgroup/memory",
    limits: &["memory.limit_in_bytes"],
    usage: "memory.usage_in_bytes",
    caches: ["total_active_file ", "total_inactive_file "],
};

const VERSION_2: Hierarchy = Hierarchy {
    mount: "sys/fs/cgroup",
    limits: &["memory.max", "memory.high"],
    usage: "memory.current",
    caches: ["active_file ", "inactive_file "],
};

fn in_control_groups(root: &Path) -> Option<u64> {
    let memberships = fs::read_to_string(root.join("proc/self/cgroup")).ok()?;
    let mut rooms = Vec::new();
    for line in memberships.lines() {
        let (hierarchy, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => (&VERSION_2, group),
            [_, controllers, group] if controllers.split(',').any(|name| name == "memory") => (&VERSION_1, group),
            _ => continue,
        };
        // Every group above ours binds us too. In a container the top one may be all that can be seen.
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            rooms.extend(hierarchy.room_in(&root.join(hierarchy.mount).join(group)));
        }
    }
    rooms.into_iter().min()
}

impl Hierarchy {
    fn room_in(&self, group: &Path) -> Option<u64> {
        let limit = self.limits.iter().filter_map(|name| number_after(&group.join(name), "")).min()?;
        if limit >= NO_LIMIT {
            return None;
        }
        let usage = number_after(&group.join(self.usage), "").unwrap_or(0);
        let cached: u64 = self.caches.iter().filter_map(|key| number_after(&group.join("memory.stat"), key)).sum();
        Some(limit.saturating_sub(usage.saturating_sub(cached)))
    }
}

/// The number that follows `key` at the start of a line. A word such as `max` or `unlimited` is none.
fn number_after(file: &Path, key: &str) -> Option<u64> {
    // These files show no length, and would otherwise be read a few bytes at a time.
    let mut text = String::with_capacity(1 << 12);
    File::open(file).ok()?.read_to_string(&mut text).ok()?;
    let rest = text.lines().find_map(|line| line.strip_prefix(key))?;
    rest.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn system_of(files: &[(&str, &str)]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for (name, content) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        root
    }

    #[test]
    fn a_limit_above_our_group_binds_less_what_is_in_use() {
        let root = system_of(&[
            ("proc/self/cgroup", "0::/slurm/job/step\n"),
            ("sys/fs/cgroup/slurm/memory.max", "9000\n"),
            ("sys/fs/cgroup/slurm/job/memory.max", "1000\n"),
            ("sys/fs/cgroup/slurm/job/memory.high", "max\n"),
            ("sys/fs/cgroup/slurm/job/memory.current", "700\n"),
            ("sys/fs/cgroup/slurm/job/memory.stat", "anon 400\ninactive_file 200\nactive_file 100\n"),
            ("sys/fs/cgroup/slurm/job/step/memory.max", "max\n"),
        ]);
        assert_eq!(in_control_groups(root.path()), Some(600));
    }

    #[test]
    fn a_container_sees_its_own_group_at_the_top() {
        let root = system_of(&[
            ("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/docker/abc\n0::/\n"),
            ("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n"),
            ("sys/fs/cgroup/memory/memory.usage_in_bytes", "300\n"),
            ("sys/fs/cgroup/memory/memory.stat", "inactive_file 7\ntotal_inactive_file 50\n"),
        ]);
        assert_eq!(in_control_groups(root.path()), Some(750));
    }

    #[test]
    fn a_ulimit_binds_less_what_is_in_use() {
        let root = system_of(&[
            ("proc/self/limits", "Max data size  unlimited  unlimited  bytes\nMax address space  5000  9000  bytes\n"),
            ("proc/self/status", "VmSize:\t  2 kB\nVmData:\t  1 kB\n"),
        ]);
        assert_eq!(under_ulimit(root.path(), ADDRESS_SPACE), Some(5000 - 2048));
        assert_eq!(under_ulimit(root.path(), DATA), None);
    }

    #[test]
    fn a_system_that_tells_nothing_sets_no_limit() {
        let root = system_of(&[]);
        assert_eq!((in_control_groups(root.path()), under_ulimit(root.path(), ADDRESS_SPACE)), (None, None));
    }
}
