//! The `patchvale` program.

/// It keeps brains close together and on large pages, so that they are quicker to fetch.
#[cfg(not(target_arch = "wasm32"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    patchvale::cli::main()
}

/// In a browser the page calls in, through `view::page`.
#[cfg(target_arch = "wasm32")]
fn main() {
    patchvale::view::page::report_panics();
}
