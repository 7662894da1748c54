//! Several genomes that found a world together, and the file that holds them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::genome::within;
use super::{BUILT_IN_FOUNDERS, Census, Gene, Genome, GenomeError};
use crate::engine::Stream;
use crate::engine::files::{Format, LoadError, built_in_text, parse_named};
use crate::ground::Habitat;

/// Its genomes are in the present version of the genome format, so a migration of that format needs one here too.
const FORMAT: Format<toml::Table> = Format {
    kind: "founders",
    hint: "it must begin with format = \"patchvale-founders\" and a version",
    migrations: &[],
};

/// The genomes and the lists of them that a scene can name.
pub(crate) const BUILT_IN_GENOMES: [(&str, &str); 4] = [
    BUILT_IN_FOUNDERS[0],
    BUILT_IN_FOUNDERS[1],
    ("natives", include_str!("../../assets/founders/natives.toml")),
    ("evolved", include_str!("../../assets/founders/evolved.toml")),
];

const MOST_FOUNDERS: usize = 256;

/// One genome of a [`FounderList`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Founder {
    /// Bodies that share a name are one lineage and one species. With none, each body starts its own lineage.
    pub name: Option<String>,
    /// Its part of the founders, in proportion to the others' shares.
    #[serde(default = "one")]
    pub share: f32,
    /// Where its bodies are placed, in a world that has this habitat. With none, they are placed anywhere.
    pub home: Option<Habitat>,
    /// What its bodies are born with.
    pub genome: Genome,
}

fn one() -> f32 {
    1.0
}

/// The genomes that a world starts with. A single genome is a list of one.
#[derive(Clone, Debug, PartialEq)]
pub struct FounderList(Vec<Founder>);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File<L> {
    format: String,
    version: u32,
    founders: L,
}

/// An item of a list in a scene, when it is more than a name.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Item {
    genome: String,
    #[serde(default = "one")]
    share: f32,
    name: Option<String>,
    home: Option<Habitat>,
    /// Genes to change, by their columns' names in `--lives`.
    #[serde(default)]
    genes: BTreeMap<String, f32>,
}

impl FounderList {
    /// Makes a list, unless it is empty or too long, or has an unsound genome, name or share.
    pub fn new(founders: Vec<Founder>) -> Result<Self, GenomeError> {
        within("the number of genomes", founders.len(), 1..=MOST_FOUNDERS).map_err(GenomeError::Invalid)?;
        for (founder, number) in founders.iter().zip(1..) {
            within("its share", founder.share, 1e-9..=1e9)
                .and_then(|()| founder.name.as_deref().map_or(Ok(()), Census::check_name))
                .and_then(|()| founder.genome.check().map_err(|error| error.to_string()))
                .map_err(|problem| GenomeError::Invalid(format!("genome {number}: {problem}")))?;
        }
        Ok(Self(founders))
    }

    /// A built-in genome or list by name, or a file of either by path.
    pub fn open(name: &str) -> Result<Self, LoadError<GenomeError>> {
        Self::open_in(name, Some(Path::new("")))
    }

    /// Like [`open`](Self::open), but `name` may be the text itself, and files are read only if a folder is given.
    pub(crate) fn open_in(name: &str, folder: Option<&Path>) -> Result<Self, LoadError<GenomeError>> {
        parse_named("genome", name, &BUILT_IN_GENOMES, folder, Self::from_toml)
    }

    /// Reads a list's file, or a genome's.
    pub fn from_toml(text: &str) -> Result<Self, GenomeError> {
        if text.contains(&FORMAT.name()) && FORMAT.is_meant(text) {
            return Self::new(FORMAT.read::<File<_>>(text)?.founders);
        }
        Ok(Self(vec![Founder { name: None, share: 1.0, home: None, genome: Genome::from_toml(text)? }]))
    }

    /// The text of its file. A list that is no more than one genome is written as that genome.
    pub fn to_toml(&self) -> String {
        if let Some(genome) = self.lone_genome() {
            return genome.to_toml();
        }
        toml::to_string(&File { format: FORMAT.name(), version: FORMAT.version(), founders: &self.0 })
            .expect("a list of genomes is plain data")
    }

    /// Its genomes. There is at least one.
    pub fn founders(&self) -> &[Founder] {
        &self.0
    }

    /// Its genome, if it has just one, with no name or home.
    pub(super) fn lone_genome(&self) -> Option<&Genome> {
        match &self.0[..] {
            [Founder { name: None, home: None, genome, .. }] => Some(genome),
            _ => None,
        }
    }

    fn total_share(&self) -> f64 {
        self.0.iter().map(|founder| f64::from(founder.share)).sum()
    }

    /// Each genome, with how many of `count` bodies have it.
    pub(super) fn shared_among(&self, count: u32) -> impl Iterator<Item = (&Founder, u32)> {
        let (total, mut share_so_far, mut placed) = (self.total_share(), 0.0, 0);
        self.0.iter().map(move |founder| {
            share_so_far += f64::from(founder.share);
            let due = (f64::from(count) * share_so_far / total).round() as u32;
            (founder, due - std::mem::replace(&mut placed, due))
        })
    }

    /// The place in the list of one genome, drawn by share. A list of one takes no draw.
    pub(super) fn draw(&self, stream: &mut Stream) -> usize {
        let mut left = if self.0.len() > 1 { stream.fine_unit() * self.total_share() } else { 0.0 };
        let is_drawn = |founder: &Founder| {
            left -= f64::from(founder.share);
            left < 0.0
        };
        self.0.iter().position(is_drawn).unwrap_or(0)
    }

    /// Joins the items of a scene's list into one list, and notes each file that it reads.
    pub(crate) fn of_items(
        items: &[toml::Value],
        folder: Option<&Path>,
        files: &mut Vec<PathBuf>,
    ) -> Result<Self, String> {
        let mut founders = Vec::new();
        for (item, number) in items.iter().zip(1..) {
            let at_fault = |problem| format!("item {number}: {problem}");
            let item = Item::read(item).map_err(at_fault)?;
            founders.extend(item.founders(folder).map_err(at_fault)?);
            within("the number of genomes", founders.len(), 1..=MOST_FOUNDERS)?;
            if !item.genome.contains('\n') && built_in_text(&item.genome, &BUILT_IN_GENOMES).is_none() {
                files.extend(folder.map(|folder| folder.join(&item.genome)));
            }
        }
        Self::new(founders).map_err(|error| error.to_string())
    }
}

impl Item {
    fn read(value: &toml::Value) -> Result<Self, String> {
        let table = match value {
            toml::Value::Table(table) => table.clone(),
            toml::Value::String(_) => toml::Table::from_iter([("genome".into(), value.clone())]),
            _ => {
                return Err("it must be a genome's name or path in quotes, or a table with a `genome`".into());
            }
        };
        table.try_into().map_err(|error: toml::de::Error| error.message().to_owned())
    }

    /// An item that names a list stands for all of it, and divides its share as that list does.
    fn founders(&self, folder: Option<&Path>) -> Result<Vec<Founder>, String> {
        let list = FounderList::open_in(&self.genome, folder).map_err(|error| error.to_string())?;
        let (total, FounderList(mut founders)) = (list.total_share(), list);
        for founder in &mut founders {
            founder.share = (f64::from(self.share) * f64::from(founder.share) / total) as f32;
            founder.name = self.name.clone().or(founder.name.take());
            founder.home = self.home.or(founder.home);
            for (name, &value) in &self.genes {
                let gene = Gene::ALL.into_iter().find(|gene| gene.key() == *name).ok_or_else(|| {
                    format!("`{name}` is not a gene ({})", Gene::ALL.map(Gene::key).join(", "))
                })?;
                within(name, value, gene.limits())?;
                gene.set(&mut founder.genome, value);
            }
        }
        Ok(founders)
    }
}
