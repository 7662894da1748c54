//! `patchvale founders`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::failure::{Failure, OutFile};
use crate::engine::Seed;
use crate::lab::{Exam, examine, published_founder};

/// Make a founder's genome: the published body, with its model taught afresh
#[derive(Args)]
pub(super) struct Founders {
    /// The seed of the teaching
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The genome file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Founders {
    pub fn execute(self) -> Result<(), Failure> {
        let (file, seed) = (OutFile::check(&self.out)?, Seed(self.seed));
        let genome = published_founder(seed);
        file.write(genome.to_toml().as_bytes())?;
        let Exam { error, error_if_no_change } = examine(&genome, seed);
        Ok(writeln!(
            io::stdout(),
            "model error {error:.4}, against {error_if_no_change:.4} for predicting no change"
        )?)
    }
}
