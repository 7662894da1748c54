//! The `patchvale` program.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    patchvale::cli::main()
}

/// In a browser the page calls in, through `view::page`.
#[cfg(target_arch = "wasm32")]
fn main() {
    patchvale::view::page::report_panics();
}
