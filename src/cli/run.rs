//! `patchvale run`

use std::collections::BTreeSet;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;

use super::failure::{Failure, OutFile};
use super::logs::Logs;
use super::options::{CrewOptions, SceneOptions, progress};
use super::report;
use crate::body::BodyLaw;
use crate::engine::{Crew, Id, Ledger, Simulation};
use crate::history::{Chronicle, Recorder, Save, Timeline};
use crate::lab::tables;
use crate::picture::{png, snapshot, text_map};

/// Run a world with no window, and report on it
#[derive(Args)]
pub(super) struct Run {
    /// A built-in scene's name, a scene file, a rule set, a save or a link
    world: String,
    /// How many ticks to advance
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    ticks: u64,
    #[command(flatten)]
    scene: SceneOptions,
    /// Report every N ticks, as well as at the first and the last
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    every: Option<u64>,
    /// Report as one JSON object a line
    #[arg(long)]
    json: bool,
    /// Print the world as text with each report; up to 256 cells a side
    #[arg(long)]
    map: bool,
    /// Save the world at the end, and on Ctrl-C. It may be the save that the run started from
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Also save every N ticks
    #[arg(long, value_name = "N", requires = "save", value_parser = clap::value_parser!(u64).range(1..))]
    save_every: Option<u64>,
    /// Write what each lineage did to a JSON file, for `patchvale why`
    #[arg(long, value_name = "FILE")]
    chronicle: Option<PathBuf>,
    /// Write a CSV row for each life: its parent, birth, death, genes, offspring and model error
    #[arg(long, value_name = "FILE")]
    lives: Option<PathBuf>,
    /// Write the family tree of the living as Newick
    #[arg(long, value_name = "FILE")]
    newick: Option<PathBuf>,
    /// Write a CSV row for each tick of one body's brain
    #[arg(long, value_name = "FILE", requires = "body")]
    trace: Option<PathBuf>,
    /// The body to trace
    #[arg(long, value_name = "ID", requires = "trace")]
    body: Option<u64>,
    /// Draw the last tick to a PNG file
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    #[command(flatten)]
    crew: CrewOptions,
}

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

impl Run {
    pub fn execute(self) -> Result<(), Failure> {
        let chronicled = self.chronicle.is_some() || self.save.is_some() || self.newick.is_some();
        let (timeline, mut world) =
            self.scene.arrive(&self.world, chronicled, self.crew.crew_or(Crew::on_all_cores))?;
        if self.map && timeline.scene.space.size().max_element() > text_map::LARGEST_SIDE {
            return Err(Failure::BadInput(format!(
                "--map prints worlds of up to {} cells a side; try --png",
                text_map::LARGEST_SIDE
            )));
        }
        let files @ [save, chronicle, lives, newick, trace, picture] = &self.files()?;
        if [chronicle, lives, newick, trace].iter().any(|file| file.is_some())
            && world.get::<BodyLaw>().is_none()
        {
            return Err(Failure::BadInput(
                "a chronicle, lives, a tree and a trace tell of bodies, and this scene has no [bodies]"
                    .into(),
            ));
        }
        let has_files = files.iter().any(Option::is_some);
        let mut logs = Logs::create(self.lives.as_deref(), self.trace.as_deref().zip(self.body.map(Id)))?;
        if save.is_some() {
            ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))
                .map_err(|error| Failure::Failed(error.to_string()))?;
        }

        let (bar, mut told) = (progress(self.ticks, "ticks"), BTreeSet::new());
        // Files are still written when the reader of the report has gone.
        let mut reported = report::print(&mut world, self.json, self.map, true);
        for done in bar.wrap_iter(1..=self.ticks) {
            world.step();
            world.resource::<Ledger>().check().map_err(Failure::Failed)?;
            logs.note(&world)?;
            for notice in world.notices().filter(|notice| told.insert(notice.clone())) {
                bar.suspend(|| eprintln!("At tick {}: {notice}", world.tick()));
            }
            let (tick, is_last) = (world.tick(), done == self.ticks || INTERRUPTED.load(Ordering::Relaxed));
            let due = |every: Option<u64>| every.is_some_and(|every| tick.is_multiple_of(every));
            if is_last || due(self.every) {
                reported = reported
                    .and_then(|()| bar.suspend(|| report::print(&mut world, self.json, self.map, false)));
            }
            if is_last || (reported.is_err() && !has_files) {
                break;
            }
            save.iter()
                .filter(|_| due(self.save_every))
                .try_for_each(|file| write_save(file, &timeline, &mut world))?;
        }
        drop(bar);

        // One file that fails does not cost the others.
        let written = [
            save.as_ref().map(|file| write_save(file, &timeline, &mut world)),
            chronicle.as_ref().and_then(|file| {
                Some(file.write(Chronicle::of(&world, &timeline.scene)?.to_json().as_bytes()))
            }),
            newick
                .as_ref()
                .map(|file| file.write(tables::newick(&world.resource::<Recorder>().tree).as_bytes())),
            picture.as_ref().map(|file| file.write(&png(&snapshot(&world)))),
            Some(logs.finish(&world).map_err(Failure::from)),
        ];
        written.into_iter().flatten().collect::<Result<(), _>>()?;
        match &self.save {
            Some(path) if INTERRUPTED.load(Ordering::Relaxed) => {
                Err(Failure::Interrupted(format!("tick {} is saved in {}", world.tick(), path.display())))
            }
            _ => Ok(reported?),
        }
    }

    /// Only a save may be written over the file that the run started from, and only if that is a save too.
    fn files(&self) -> Result<[Option<OutFile<'_>>; 6], Failure> {
        let (source, mut named) = (Path::new(&self.world), Vec::new());
        let mut files = [const { None }; 6];
        for (index, path) in [&self.save, &self.chronicle, &self.lives, &self.newick, &self.trace, &self.png]
            .into_iter()
            .enumerate()
        {
            named.extend((index > 0 || !Save::is_at(source)).then_some(source));
            files[index] = path.as_deref().map(|path| OutFile::check(path, &named)).transpose()?;
            named.extend(path.as_deref());
        }
        Ok(files)
    }
}

fn write_save(file: &OutFile, timeline: &Timeline, world: &mut Simulation) -> Result<(), Failure> {
    let save = Save::of(&timeline.scene, world, timeline.replays());
    file.write(&save.to_bytes().map_err(|problem| Failure::Failed(format!("cannot save: {problem}")))?)
}
