//! Fuzzes one loader under libFuzzer. `.ci/fuzz` builds and runs it.

#![no_main]

#[path = "../tests/suite/loaders.rs"]
mod loaders;
#[path = "../tests/suite/mangling.rs"]
mod mangling;
#[path = "../tests/suite/support.rs"]
#[expect(dead_code, reason = "the rest is for the tests")]
mod support;

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use loaders::{LOADERS, Loader};
use patchvale::engine::Seed;

static LOADER: LazyLock<&Loader> = LazyLock::new(|| {
    let name = std::env::var("LOADER").expect("LOADER names a loader");
    LOADERS.iter().find(|loader| loader.name == name).expect("LOADER names a loader")
});

fn write_samples() {
    let corpus = std::env::var("CORPUS").expect("CORPUS names a folder");
    for (number, sample) in (LOADER.samples)().iter().enumerate() {
        std::fs::write(format!("{corpus}/sample-{number}"), sample).expect("the corpus can be written to");
    }
}

fuzz_target!(init: write_samples(), |input: &[u8]| drop((LOADER.load)(input)));

// Half of the changes are libFuzzer's own, and half keep the shape of the file.
fuzz_mutator!(|input: &mut [u8], size: usize, most: usize, seed: u32| {
    if seed.is_multiple_of(2) {
        return fuzzer_mutate(input, size, most);
    }
    let mangled = mangling::mangle(&input[..size], &mut Seed(seed.into()).stream("fuzz"));
    let size = mangled.len().min(most);
    input[..size].copy_from_slice(&mangled[..size]);
    size
});
