//! `patchvale genome`

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::{ArgGroup, Args};

use super::console::{progress, say};
use super::failure::Failure;
use super::lived::{Lived, deaths_of_the_tick, keep_removals, living, replay};
use super::options::{CrewOptions, SceneOptions, files_read, whole};
use super::outputs::Outputs;
use crate::body::{Census, Genome};
use crate::engine::{Crew, Id, Simulation};
use crate::history::Timeline;
use crate::lab::tables::life_heading;
use crate::species::Taxonomy;

/// Write the genome of one body, for `bodies.genome`, `duel` or the workshop
#[derive(Args)]
#[command(group(ArgGroup::new("choice").args(["body", "species", "best"]).required(true).multiple(true)))]
pub(super) struct GenomeOf {
    /// A built-in scene's name, a scene file, a save or a link
    world: String,
    /// How many ticks to advance first
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = whole::<u64>(0..))]
    ticks: u64,
    /// The body with this id, alive or dead
    #[arg(long, alias = "id", value_name = "ID", conflicts_with_all = ["species", "best"], value_parser = whole::<u64>(0..))]
    body: Option<u64>,
    /// The most typical member of this species
    #[arg(long, value_name = "NAME", conflicts_with = "best")]
    species: Option<String>,
    /// The body with the highest number in this column of `run --lives`, such as offspring, of all that have lived
    #[arg(long, value_name = "COLUMN")]
    best: Option<String>,
    /// The one with the lowest number, as suits model_error
    #[arg(long, requires = "best")]
    lowest: bool,
    /// Choose among the living only
    #[arg(long, requires = "best")]
    living: bool,
    /// The file to write, in place of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    scene: SceneOptions,
    #[command(flatten)]
    crew: CrewOptions,
}

/// The best body so far.
struct Search {
    /// The column of `--lives` that is judged by, and its sign. With none, only the body that is named will do.
    column: Option<(usize, f64)>,
    named: Option<Id>,
    best: Option<(f64, Id, Arc<Genome>)>,
}

impl Search {
    /// Of two that are equal, the older wins.
    fn consider(&mut self, body: Lived, world: &Simulation) {
        let score = match self.column {
            Some((column, sign)) => body.row(world)[column].parse::<f64>().ok().map(|value| sign * value),
            None => (self.named == Some(body.id)).then_some(0.0),
        };
        let is_better =
            |&score: &f64| self.best.as_ref().is_none_or(|&(best, id, _)| (score, id) > (best, body.id));
        if let Some(score) = score.filter(is_better) {
            self.best = Some((score, body.id, body.genome.clone()));
        }
    }
}

impl GenomeOf {
    pub fn execute(self) -> Result<(), Failure> {
        let (opening, mut search) = (self.scene.read(&self.world)?, self.search()?);
        let file = Outputs::apart_from(files_read(&self.world, &opening)).claim_any(self.out.as_deref())?;
        let (mut timeline, mut world) =
            self.scene.arrive(opening, false, self.crew.crew_or(Crew::on_all_cores))?;
        if world.get::<Census>().is_none() {
            return Err(Failure::BadInput("this world has no [bodies], and so no genomes".into()));
        }
        let genome = match &self.species {
            Some(name) => {
                self.advance(&mut timeline, &mut world, |_, _| {})?;
                of_species(name, &world)?
            }
            None => self.find(&mut search, &mut timeline, &mut world)?,
        };
        let text = genome.to_toml();
        file.map_or_else(|| Ok(io::stdout().write_all(text.as_bytes())?), |file| file.write(text.as_bytes()))
    }

    fn search(&self) -> Result<Search, Failure> {
        let mut numeric = life_heading().into_iter().enumerate().collect::<Vec<_>>();
        numeric.retain(|(_, name)| !["lineage_name", "cause", "species"].contains(&&name[..]));
        let column = |wanted: &String| {
            let found = numeric.iter().find(|(_, name)| name.eq_ignore_ascii_case(wanted.trim()));
            found.map(|&(column, _)| (column, if self.lowest { -1.0 } else { 1.0 })).ok_or_else(|| {
                let names = Vec::from_iter(numeric.iter().map(|(_, name)| &name[..])).join(", ");
                Failure::BadInput(format!(
                    "--best: no column of numbers is called `{wanted}`; there are {names}"
                ))
            })
        };
        Ok(Search {
            column: self.best.as_ref().map(column).transpose()?,
            named: self.body.map(Id),
            best: None,
        })
    }

    fn advance(
        &self,
        timeline: &mut Timeline,
        world: &mut Simulation,
        mut visit_the_dead: impl FnMut(Lived, &Simulation),
    ) -> Result<(), Failure> {
        keep_removals(world);
        for _ in progress(self.ticks, "ticks").wrap_iter(0..self.ticks) {
            timeline.step(world).map_err(Failure::failed)?;
            deaths_of_the_tick(world).iter().for_each(|death| visit_the_dead(death.into(), world));
        }
        Ok(())
    }

    fn find(
        &self,
        search: &mut Search,
        timeline: &mut Timeline,
        world: &mut Simulation,
    ) -> Result<Arc<Genome>, Failure> {
        let is_at_hand = search.named.is_some_and(|id| living(world).any(|body| body.id == id));
        if !(self.living || is_at_hand) && world.resource::<Census>().deaths > 0 {
            replay(timeline, world, |body, world| {
                search.consider(body, world);
                Ok(())
            })?;
        }
        self.advance(timeline, world, |body, world| {
            if !self.living {
                search.consider(body, world);
            }
        })?;
        living(world).for_each(|body| search.consider(body, world));
        match (search.best.take(), &self.best) {
            (Some((score, id, genome)), column) => {
                let value = if self.lowest { -score } else { score };
                if let Some(column) = column {
                    say(format!("The best is body {id}, with {column} = {value}."));
                }
                Ok(genome)
            }
            (None, Some(column)) => Err(Failure::BadInput(format!("no body has a number for {column}"))),
            (None, None) => Err(Failure::BadInput(format!("no body had that id by tick {}", world.tick()))),
        }
    }
}

fn of_species(name: &str, world: &Simulation) -> Result<Arc<Genome>, Failure> {
    let taxonomy =
        world.get::<Taxonomy>().ok_or_else(|| Failure::bad_input("this world has no [species]"))?;
    let all = taxonomy.record().species.values().filter(|species| species.specimen.is_some());
    let found = all.clone().find(|species| species.name.to_lowercase() == name.trim().to_lowercase());
    found.and_then(|species| species.specimen.clone()).ok_or_else(|| {
        let names = Vec::from_iter(all.map(|species| &species.name[..])).join(", ");
        Failure::BadInput(format!(
            "at tick {} no genome is kept of a species `{name}`; there are: {names}",
            world.tick()
        ))
    })
}
