//! Counts each thread's allocations, to show what allocates nothing.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;

use mimalloc::MiMalloc;
use patchvale::engine::Simulation;

use crate::rain::RAINY;
use crate::support::*;

struct Counting;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
    /// The bytes held now, and the most so far.
    static BYTES: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

fn hold(more: isize) {
    let (now, most) = BYTES.get();
    BYTES.set((now + more, most.max(now + more)));
}

// SAFETY: every call is passed to the program's allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        hold(layout.size() as isize);
        unsafe { MiMalloc.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        hold(-(layout.size() as isize));
        unsafe { MiMalloc.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

pub fn allocations_in(work: impl FnOnce()) -> u64 {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

/// The most bytes that this thread held at once during the work, beyond what it held before.
pub fn peak_bytes_in(work: impl FnOnce()) -> usize {
    BYTES.set((0, 0));
    work();
    BYTES.get().1 as usize
}

#[test]
fn a_raining_tick_spawns_and_allocates_nothing() {
    let mut world = start_text(&format!("{RAINY}rain = {{ calm = 20, duration = 200 }}"));
    let entities = |world: &Simulation| world.world().entities().count_spawned();
    world.step();
    let before = entities(&world);
    let mut rainy_ticks = 0;
    for _ in 0..1000 {
        assert_eq!(allocations_in(|| world.step()), 0);
        rainy_ticks += u32::from(reading(&mut world, "drops") > 0.0);
    }
    assert_eq!(entities(&world), before);
    assert!(rainy_ticks > 900);
}

#[test]
fn thinking_planning_and_sleeping_allocate_nothing() {
    let no_births_or_deaths =
        ["bodies.founders=40", "bodies.max=40", "bodies.endowment=1000", "sun.least_contrast=1"];
    let mut world = crate::bodies::start_with(&no_births_or_deaths, |genome| genome.temperament.horizon = 4);
    world.run(20);
    assert_eq!(allocations_in(|| world.run(1000)), 0);
    assert_eq!(["bodies", "planners", "sleepers"].map(|key| reading(&mut world, key)), [40.0, 40.0, 20.0]);
}
