//! The files that a command will write, checked before it does any work.

use std::io;
use std::path::{Path, PathBuf};

use same_file::{Handle, is_same_file};

use super::failure::Failure;
use crate::engine::files::{check_writable, destination, write_whole};

/// Keeps a command's outputs off each other and off its inputs, however their paths are spelt.
#[derive(Default)]
pub(super) struct Outputs {
    inputs: Vec<PathBuf>,
    claimed: Vec<PathBuf>,
}

impl Outputs {
    pub fn apart_from(inputs: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut outputs = Self::default();
        outputs.protect(inputs);
        outputs
    }

    /// Refuses these files from here on. A pipe needs no protection, and cannot be opened twice.
    pub fn protect(&mut self, inputs: impl IntoIterator<Item = PathBuf>) {
        self.inputs.extend(inputs.into_iter().filter(|input| input.is_file()));
    }

    /// Refuses a path that cannot be written, or whose writing would lose something.
    pub fn claim<'a>(&mut self, path: &'a Path) -> Result<OutFile<'a>, Failure> {
        let file = OutFile(path);
        let real = check_writable(path)
            .and_then(|()| destination(path))
            .map_err(|error| Failure::BadInput(file.failure(error).to_string()))?;
        let is_it = |stream: io::Result<Handle>| {
            stream.is_ok_and(|stream| Handle::from_path(&real).is_ok_and(|it| it == stream))
        };
        let clash = if self.claimed.iter().any(|other| is_same_place(other, &real)) {
            "is named twice, and writing it would lose the other"
        } else if self.inputs.iter().any(|input| is_same_place(input, &real)) {
            "is named twice: this command reads it, and writing it would lose it"
        } else if is_it(Handle::stdout()) || is_it(Handle::stderr()) {
            "is named twice: this command prints to it, and writing it would lose that"
        } else {
            self.claimed.push(real);
            return Ok(file);
        };
        Err(Failure::BadInput(format!("{} {clash}", path.display())))
    }

    /// Like `claim`, for the first of many files in one folder. `is_one` knows the names of them all.
    pub fn claim_many<'a>(
        &mut self,
        first: &'a Path,
        is_one: impl Fn(&Path) -> bool,
    ) -> Result<OutFile<'a>, Failure> {
        let folder = destination(first).unwrap_or_default();
        let is_here = |other: &&PathBuf| {
            other.file_name().is_some_and(|name| is_same_place(other, &folder.with_file_name(name)))
        };
        match self.inputs.iter().chain(&self.claimed).filter(is_here).find(|other| is_one(other)) {
            Some(other) => Err(Failure::BadInput(format!(
                "{} is named twice, and a frame would replace it",
                other.display()
            ))),
            None => self.claim(first),
        }
    }

    /// Like `claim`, for an option that may not have been given.
    pub fn claim_any<'a>(&mut self, path: Option<&'a Path>) -> Result<Option<OutFile<'a>>, Failure> {
        path.map(|path| self.claim(path)).transpose()
    }
}

/// Whether two paths are one file, or will be once it is there.
fn is_same_place(a: &Path, b: &Path) -> bool {
    let is_same = |a, b| is_same_file(a, b).unwrap_or(a == b);
    is_same(a, b)
        || (a.file_name() == b.file_name() && a.parent().zip(b.parent()).is_some_and(|(a, b)| is_same(a, b)))
}

/// A file that may be written.
#[derive(Clone, Copy)]
pub(super) struct OutFile<'a>(&'a Path);

impl OutFile<'_> {
    pub fn path(&self) -> &Path {
        self.0
    }

    pub fn write(self, contents: &[u8]) -> Result<(), Failure> {
        write_whole(self.0, contents).map_err(|error| self.failure(error))
    }

    pub fn failure(self, error: io::Error) -> Failure {
        Failure::Failed(format!("cannot write {}: {error}", self.0.display()))
    }
}
