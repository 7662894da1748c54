//! `patchvale run`

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use clap::Args;

use super::console::{progress, say};
use super::failure::Failure;
use super::logs::Logs;
use super::options::{CrewOptions, SceneOptions, whole};
use super::outputs::{OutFile, Outputs};
use super::report;
use crate::body::{BodyLaw, Heredity, Life};
use crate::engine::signals::Signals;
use crate::engine::{Crew, Id, Ledger, Simulation};
use crate::history::{Chronicle, Opening, Recorder, Save, Timeline};
use crate::lab::tables;
use crate::picture::{png, snapshot, text_map};
use crate::scene::{Scene, built_in_scene};

/// Run a world with no window, and report on it
#[derive(Args)]
pub(super) struct Run {
    /// A built-in scene's name, a scene file, a rule set, a save or a link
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
    /// Draw the last tick to a PNG file
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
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
}

impl Run {
    pub fn execute(self) -> Result<(), Failure> {
        let opening = self.scene.read(&self.world)?;
        let mut files = self.files(&opening)?;
        if let Opening::Scene(scene) = &opening {
            self.check(scene)?;
            // Saving makes a copy of the world.
            self.save.iter().try_for_each(|_| scene.check_memory(2 * scene.memory_needed()))?;
        }
        let chronicled = self.chronicle.is_some() || self.save.is_some() || self.newick.is_some();
        let (mut timeline, mut world) =
            self.scene.arrive(opening, chronicled, self.crew.crew_or(Crew::on_all_cores))?;
        self.check(&timeline.scene)?;
        let mut logs = Logs::begin(files.lives, files.trace.zip(self.body.map(Id)), &timeline, &mut world)?;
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
            files.picture.map(|file| file.write(&png(&snapshot(&world)))),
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
        let has_files = self.tells_of_bodies() || self.save.is_some() || self.png.is_some();
        let (bar, mut told) = (progress(self.ticks, "ticks"), BTreeSet::new());
        let mut reported = report::print(world, self.json, self.map, true);
        for done in bar.wrap_iter(1..=self.ticks) {
            let refusal = timeline.step(world).err().map(|refusal| refusal.to_string());
            let mut news: Vec<_> =
                refusal.into_iter().chain(logs.note(world)).chain(world.notices()).collect();
            let tick = world.tick();
            let due = |every: Option<u64>| every.is_some_and(|every| tick.is_multiple_of(every));
            let is_last = done == self.ticks
                || signals.caught().is_some()
                || world.resource::<Ledger>().check().is_err();
            if is_last || due(self.every) {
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
        Ok(())
    }

    /// Only a save may be written over a file that the run reads, and only over the save that it starts from.
    fn files(&self, opening: &Opening) -> Result<Files<'_>, Failure> {
        let source = built_in_scene(&self.world).is_none().then(|| PathBuf::from(&self.world));
        let mut outputs = Outputs::apart_from(match opening {
            Opening::Scene(scene) => scene.files().to_vec(),
            Opening::Save(_) => Vec::new(),
            Opening::Link(_) => source.iter().cloned().collect(),
        });
        let save = outputs.claim_any(self.save.as_deref())?;
        outputs.protect(source);
        let files = Files {
            save,
            chronicle: outputs.claim_any(self.chronicle.as_deref())?,
            lives: outputs.claim_any(self.lives.as_deref())?,
            newick: outputs.claim_any(self.newick.as_deref())?,
            trace: outputs.claim_any(self.trace.as_deref())?,
            picture: outputs.claim_any(self.png.as_deref())?,
        };
        self.png.as_deref().map_or(Ok(()), check_png_name).map(|()| files)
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
