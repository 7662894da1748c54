//! `patchvale run`

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use clap::Args;

use super::agents::Agents;
use super::console::{progress, say};
use super::failure::Failure;
use super::infections::Infections;
use super::lives::Lives;
use super::logs::Logs;
use super::movie::{Movie, MovieName, Size};
use super::options::{CrewOptions, SceneOptions, files_read, whole};
use super::outputs::{OutFile, Outputs};
use super::report;
use super::sheets::{Sheet, SheetOption};
use super::trace::Trace;
use crate::body::{BodyLaw, Heredity, Life};
use crate::engine::signals::Signals;
use crate::engine::{Crew, Id, Ledger, Simulation};
use crate::ground::TerrainLaw;
use crate::herd::HerdLaw;
use crate::history::{Chronicle, Opening, Recorder, Save, Timeline};
use crate::lab::tables;
use crate::meetings::SicknessLaw;
use crate::picture::{Still, png, snapshot, text_map};
use crate::scene::Scene;

/// Run a world with no window, and report on it
#[derive(Args)]
#[command(group(clap::ArgGroup::new("pictures").multiple(true)))]
pub(super) struct Run {
    /// A built-in scene's name, a scene file, a rule set, a map of heights, a save or a link
    world: String,
    /// How many ticks to advance
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = whole::<u64>(0..))]
    ticks: u64,
    #[command(flatten)]
    scene: SceneOptions,
    /// Report every N ticks, as well as at the first and the last
    #[arg(long, value_name = "N", value_parser = whole::<u64>(1..))]
    every: Option<u64>,
    /// Report as one JSON object a line
    #[arg(long)]
    json: bool,
    /// Print the world as text with each report; up to 256 cells a side
    #[arg(long)]
    map: bool,
    /// Save the world at the end, and when the run is stopped. It may be the save that the run started from
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Also save every N ticks
    #[arg(long, value_name = "N", requires = "save", value_parser = whole::<u64>(1..))]
    save_every: Option<u64>,
    /// Write what each lineage did to a JSON file, for `patchvale why`
    #[arg(long, value_name = "FILE")]
    chronicle: Option<PathBuf>,
    /// Write a CSV row for each life: its parent, birth, death, genes, offspring and model error. A resumed run carries the file on
    #[arg(long, value_name = "FILE")]
    lives: Option<PathBuf>,
    /// Write the family tree of the living as Newick
    #[arg(long, value_name = "FILE")]
    newick: Option<PathBuf>,
    /// Write a CSV row for each tick of one body's brain
    #[arg(long, value_name = "FILE", requires = "body")]
    trace: Option<PathBuf>,
    /// The body to trace
    #[arg(long, value_name = "ID", requires = "trace", value_parser = whole::<u64>(0..))]
    body: Option<u64>,
    /// Write a CSV row for each body and walker at each report
    #[arg(long, value_name = "FILE")]
    agents: Option<PathBuf>,
    /// Write a CSV row for each creature that falls sick: when, where, and from whom
    #[arg(long, value_name = "FILE")]
    infections: Option<PathBuf>,
    /// Write a number for each cell at the end, such as height or burnt_at, to a file of .asc, .npy or .png
    #[arg(long, value_name = "NAME=FILE")]
    sheet: Vec<SheetOption>,
    /// Draw the last tick to a PNG file
    #[arg(long, value_name = "FILE", group = "pictures")]
    png: Option<PathBuf>,
    /// Draw each report as a frame of a .gif, or as numbered .png files
    #[arg(long, value_name = "FILE", requires = "every", group = "pictures")]
    movie: Option<MovieName>,
    /// The longer side of those pictures, or WIDTHxHEIGHT to fit them in [default: 1920, and 640 for a movie]
    #[arg(long, value_name = "PIXELS", requires = "pictures")]
    size: Option<Size>,
    #[command(flatten)]
    crew: CrewOptions,
}

/// The files that a run writes.
struct Files<'a> {
    save: Option<OutFile<'a>>,
    chronicle: Option<OutFile<'a>>,
    lives: Option<OutFile<'a>>,
    newick: Option<OutFile<'a>>,
    trace: Option<OutFile<'a>>,
    picture: Option<OutFile<'a>>,
    agents: Option<OutFile<'a>>,
    infections: Option<OutFile<'a>>,
    sheets: Vec<OutFile<'a>>,
    movie: Option<OutFile<'a>>,
}

impl Run {
    pub fn execute(self) -> Result<(), Failure> {
        let opening = self.scene.read(&self.world)?;
        let (mut files, mut outputs) = self.files(&opening)?;
        if let Opening::Scene(scene) = &opening {
            self.check(scene)?;
            // Saving makes a copy of the world.
            if self.save.is_some() {
                scene.check_memory(2 * scene.memory_needed())?;
            }
        }
        let chronicled = self.chronicle.is_some() || self.save.is_some() || self.newick.is_some();
        let (mut timeline, mut world) =
            self.scene.arrive(opening, chronicled, self.crew.crew_or(Crew::on_all_cores))?;
        self.check(&timeline.scene)?;
        if timeline.scene.law::<TerrainLaw>().is_some_and(|terrain| !terrain.projection.is_empty()) {
            self.sheet
                .iter()
                .try_for_each(|sheet| outputs.claim_any(sheet.projection.as_deref()).map(drop))?;
        }
        let mut logs = self.logs(&files, &timeline, &mut world)?;
        let signals = Signals::catch().map_err(Failure::failed)?;

        let reported = self.advance(&mut timeline, &mut world, &mut logs, files.save, &signals);
        let audit = world.resource::<Ledger>().check().map_err(Failure::failed);
        // A world whose mass is wrong would not open again, so it must not replace one that does.
        files.save = files.save.filter(|_| audit.is_ok());
        // One file that fails does not cost the others.
        let written = [
            files.save.map(|file| write_save(file, &timeline, &mut world)),
            files.chronicle.and_then(|file| {
                Some(file.write(Chronicle::of(&world, &timeline.scene)?.to_json().as_bytes()))
            }),
            files.newick.map(|file| file.write(newick(&world).as_bytes())),
            files.picture.map(|file| {
                let sized =
                    self.size.map(|Size(room)| Still::of_whole_world(world.world(), room, false).draw());
                file.write(&png(&sized.unwrap_or_else(|| snapshot(&world))))
            }),
        ];
        let outcomes = [audit].into_iter().chain(written.into_iter().flatten()).chain(logs.finish(&world));
        let problems: Vec<_> = outcomes.filter_map(|outcome| Some(outcome.err()?.to_string())).collect();
        if !problems.is_empty() {
            return Err(Failure::Failed(problems.join("\n")));
        }
        let Some(signal) = signals.caught() else { return Ok(reported?) };
        let words = match &self.save {
            Some(path) => format!("tick {} is saved in {}", world.tick(), path.display()),
            None => format!("the run ends at tick {}", world.tick()),
        };
        Err(Failure::Interrupted { signal, words })
    }

    fn logs<'a>(
        &self,
        files: &Files<'a>,
        timeline: &Timeline,
        world: &mut Simulation,
    ) -> Result<Logs<'a>, Failure> {
        let mut logs = Logs::default();
        for (&file, sheet) in files.sheets.iter().zip(&self.sheet) {
            logs.add(file, Sheet::begin(sheet, world)?);
        }
        if let Some(file) = files.lives {
            logs.add(file, Lives::begin(file, timeline, world)?);
        }
        logs.add_table(files.trace, |table| Ok(Trace::new(table, Id(self.body.unwrap_or_default()))))?;
        logs.add_table(files.agents, Agents::begin)?;
        logs.add_table(files.infections, |table| Infections::begin(table, world))?;
        if let Some((file, name)) = files.movie.zip(self.movie.clone()) {
            logs.add(file, Movie::begin(name, self.size));
        }
        Ok(logs)
    }

    /// Runs the ticks, and says whether every report was printed. No output that fails ends the run while
    /// another is still to be written.
    fn advance(
        &self,
        timeline: &mut Timeline,
        world: &mut Simulation,
        logs: &mut Logs,
        save: Option<OutFile>,
        signals: &Signals,
    ) -> io::Result<()> {
        let has_files =
            self.tells_of_bodies() || self.save.is_some() || self.png.is_some() || !logs.is_empty();
        let (bar, mut told) = (progress(self.ticks, "ticks"), BTreeSet::new());
        let mut reported = report::print(world, self.json, self.map, true);
        logs.each(|log| log.report(world)).into_iter().for_each(say);
        for done in bar.wrap_iter(1..=self.ticks) {
            let refusal = timeline.step(world).err().map(|refusal| refusal.to_string());
            let mut news: Vec<_> =
                refusal.into_iter().chain(logs.each(|log| log.note(world))).chain(world.notices()).collect();
            let tick = world.tick();
            let due = |every: Option<u64>| every.is_some_and(|every| tick.is_multiple_of(every));
            let is_last = done == self.ticks
                || signals.caught().is_some()
                || world.resource::<Ledger>().check().is_err();
            if is_last || due(self.every) {
                news.extend(logs.each(|log| log.report(world)));
                reported =
                    reported.and_then(|()| bar.suspend(|| report::print(world, self.json, self.map, false)));
            }
            if let Some(file) = save.filter(|_| due(self.save_every) && !is_last)
                && let Err(failure) = write_save(file, timeline, world)
            {
                news.push(format!("{failure}. The run goes on, and will try again."));
            }
            for words in news.into_iter().filter(|words| told.insert(words.clone())) {
                bar.suspend(|| say(format!("At tick {tick}: {words}")));
            }
            if is_last || (reported.is_err() && !has_files) {
                break;
            }
        }
        reported
    }

    fn tells_of_bodies(&self) -> bool {
        [&self.chronicle, &self.lives, &self.newick, &self.trace].iter().any(|file| file.is_some())
    }

    /// Refuses options that do not suit the scene.
    fn check(&self, scene: &Scene) -> Result<(), Failure> {
        let side = text_map::LARGEST_SIDE;
        if self.map && scene.space.size().max_element() > side {
            return Err(Failure::BadInput(format!(
                "--map prints worlds of up to {side} cells a side; try --png"
            )));
        }
        if self.tells_of_bodies() && scene.law::<BodyLaw>().is_none() {
            let problem =
                "a chronicle, lives, a tree and a trace tell of bodies, and this scene has no [bodies]";
            return Err(Failure::BadInput(problem.into()));
        }
        if self.agents.is_some() && scene.law::<BodyLaw>().is_none() && scene.law::<HerdLaw>().is_none() {
            return Err(Failure::bad_input(
                "--agents tells of creatures, and this scene has no [bodies] and no [herd]",
            ));
        }
        if self.infections.is_some() && scene.law::<SicknessLaw>().is_none() {
            return Err(Failure::bad_input(
                "--infections tells of sickness, and this scene has no [sickness]",
            ));
        }
        Ok(())
    }

    /// Only a save may be written over a file that the run reads, and only over the save that it starts from.
    fn files(&self, opening: &Opening) -> Result<(Files<'_>, Outputs), Failure> {
        let inputs = files_read(&self.world, opening);
        let mut outputs =
            Outputs::apart_from(inputs.iter().filter(|_| !matches!(opening, Opening::Save(_))).cloned());
        let save = outputs.claim_any(self.save.as_deref())?;
        outputs.protect(inputs);
        let files = Files {
            save,
            chronicle: outputs.claim_any(self.chronicle.as_deref())?,
            lives: outputs.claim_any(self.lives.as_deref())?,
            newick: outputs.claim_any(self.newick.as_deref())?,
            trace: outputs.claim_any(self.trace.as_deref())?,
            picture: outputs.claim_any(self.png.as_deref())?,
            agents: outputs.claim_any(self.agents.as_deref())?,
            infections: outputs.claim_any(self.infections.as_deref())?,
            sheets: self.sheet.iter().map(|sheet| outputs.claim(&sheet.path)).collect::<Result<_, _>>()?,
            movie: match &self.movie {
                Some(MovieName::Gif(path)) => Some(outputs.claim(path)?),
                Some(MovieName::Numbered(name)) => {
                    Some(outputs.claim_many(&name.first, |path| name.covers(path))?)
                }
                None => None,
            },
        };
        self.png.as_deref().map_or(Ok(()), check_png_name).map(|()| (files, outputs))
    }
}

/// Refuses a name that promises another format. What follows the dot of `rate-0.5` promises none.
fn check_png_name(path: &Path) -> Result<(), Failure> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if extension == "png" || !extension.starts_with(char::is_alphabetic) {
        return Ok(());
    }
    Err(Failure::BadInput(format!("--png writes a PNG file, so {} must end in .png", path.display())))
}

fn write_save(file: OutFile, timeline: &Timeline, world: &mut Simulation) -> Result<(), Failure> {
    let save = Save::of_timeline(timeline, world);
    file.write(&save.to_bytes().map_err(|problem| Failure::Failed(format!("cannot save: {problem}")))?)
}

fn newick(world: &Simulation) -> String {
    let mut tree = world.resource::<Recorder>().tree.clone();
    // Bodies that were released after the last tick are not in it yet.
    world.each::<(&Id, &Life, &Heredity)>(|(&id, life, genome)| tree.enrol(id, life, genome));
    tables::newick(&tree)
}
