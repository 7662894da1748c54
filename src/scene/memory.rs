//! How much memory this process can still have.

/// In bytes: what the machine has free, within the limits of this process and of its container or job.
#[cfg(not(target_arch = "wasm32"))]
pub fn free_memory() -> u64 {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};
    let Ok(mut system) = System::new() else { return u64::MAX };
    let id = sysinfo::Pid::from_u32(std::process::id());
    system.refresh_memory();
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
    let Some(process) = system.process(id) else { return u64::MAX };
    let in_group = process.cgroup_limits().map(|group| group.total_memory.saturating_sub(group.rss));
    let free = (system.available_memory() + system.free_swap()).min(in_group.unwrap_or(u64::MAX));
    #[cfg(unix)]
    let free = {
        use rustix::process::{Resource, getrlimit};
        // An allocator may reserve a gigabyte of addresses in advance, and those are still free for a world.
        let addresses = process.virtual_memory().min(process.memory() + (256 << 20));
        [(Resource::As, addresses), (Resource::Data, process.memory())]
            .into_iter()
            .filter_map(|(resource, used)| Some(getrlimit(resource).current?.saturating_sub(used)))
            .fold(free, u64::min)
    };
    free
}

/// In bytes: all that WebAssembly can address.
#[cfg(target_arch = "wasm32")]
pub fn free_memory() -> u64 {
    1 << 32
}
