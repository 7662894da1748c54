//! Autosaving the designs of the workshop and the collection.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Autosaves;
use super::error::damaged;
use super::file_name::{FileName, Kind, file_title};
use crate::body::{Genome, GenomeError};
use crate::engine::files::Format;

const DESIGN: Format<Value> = Format { kind: "design", hint: "the workshop writes them", migrations: &[] };

/// A body that the player has designed, or has kept in the collection.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SavedDesign {
    /// The name that it is released under.
    pub name: String,
    /// Its shape, genes and brain.
    pub genome: Genome,
    /// Whether it is in the collection, where an edit in the workshop never replaces it.
    pub is_collected: bool,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: String,
    version: u32,
    name: String,
    /// As TOML.
    genome: String,
    #[serde(default)]
    collected: bool,
}

impl SavedDesign {
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let (name, genome, collected) = (self.name.clone(), self.genome.to_toml(), self.is_collected);
        serde_json::to_vec(&Stored {
            format: DESIGN.name(),
            version: DESIGN.version(),
            name,
            genome,
            collected,
        })
        .expect("it is plain data")
    }

    pub(super) fn read(file: &[u8]) -> Result<Self, GenomeError> {
        let document = serde_json::from_slice(file).map_err(damaged)?;
        let Stored { name, genome, collected, .. } = DESIGN.read(document)?;
        Ok(Self { name, genome: Genome::from_toml(&genome)?, is_collected: collected })
    }
}

impl Autosaves {
    /// Every autosaved design, the latest first, with when it was last changed in milliseconds since 1970.
    pub fn designs(&self) -> impl Iterator<Item = (u64, &SavedDesign)> {
        self.catalogue
            .designs
            .iter()
            .rev()
            .filter_map(|(file, design)| Some((file.stamp, design.as_ref().ok()?)))
    }

    /// Keeps a design, in place of the one that it is an edit of.
    pub fn keep_design(&mut self, design: SavedDesign, edited_from: Option<&Genome>) {
        if self.chance.is_none() {
            return;
        }
        let replaced = self.retire_designs(|kept| {
            (design.is_collected || !kept.is_collected)
                && (kept.genome == design.genome || Some(&kept.genome) == edited_from)
        });
        if self.designs().any(|(_, collected)| collected.genome == design.genome) {
            return self.outbox.remove(replaced);
        }
        let (series, stamp) = (self.new_series(), self.next_stamp());
        let file = FileName { stamp, series, tick: 0, title: file_title(&design.name), kind: Kind::Design };
        self.outbox.write(file.to_string(), design.to_bytes().into(), replaced);
        self.catalogue.designs.insert(file, Ok(design));
    }

    /// Deletes an autosaved design for good.
    pub fn delete_design(&mut self, genome: &Genome) {
        let names = self.retire_designs(|kept| kept.genome == *genome);
        self.outbox.remove(names);
    }

    fn retire_designs(&mut self, is_meant: impl Fn(&SavedDesign) -> bool) -> Vec<String> {
        let meant = self.catalogue.designs.iter().filter(|(_, kept)| kept.as_ref().is_ok_and(&is_meant));
        let files: Vec<_> = meant.map(|(file, _)| file.clone()).collect();
        self.catalogue.retire(files)
    }
}
