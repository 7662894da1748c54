//! `patchvale run`

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;

use super::failure::{Failure, OutFile};
use super::options::{CrewOptions, SceneOptions, progress};
use crate::engine::{Crew, Ledger, Simulation};
use crate::history::{Chronicle, Recorder, Save, Timeline};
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
    /// Draw the last tick to a PNG file
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    #[command(flatten)]
    crew: CrewOptions,
}

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

impl Run {
    pub fn execute(self) -> Result<(), Failure> {
        let chronicled = self.chronicle.is_some() || self.save.is_some();
        let (timeline, mut world) =
            self.scene.arrive(&self.world, chronicled, self.crew.crew_or(Crew::on_all_cores))?;
        if self.map && timeline.scene.space.size().max_element() > text_map::LARGEST_SIDE {
            return Err(Failure::BadInput(format!(
                "--map prints worlds of up to {} cells a side; try --png",
                text_map::LARGEST_SIDE
            )));
        }
        if self.chronicle.is_some() && world.get::<Recorder>().is_none() {
            return Err(Failure::BadInput(
                "--chronicle tells of bodies, and this scene has no [bodies]".into(),
            ));
        }
        let [save, chronicle, picture] = self.files()?;
        let has_files = save.is_some() || chronicle.is_some() || picture.is_some();
        if save.is_some() {
            ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))
                .map_err(|error| Failure::Failed(error.to_string()))?;
        }

        let (bar, mut told) = (progress(self.ticks, "ticks"), BTreeSet::new());
        // Files are still written when the reader of the report has gone.
        let mut reported = self.report(&mut world, true);
        for done in bar.wrap_iter(1..=self.ticks) {
            world.step();
            if let Some(tick) = world.resource::<Ledger>().first_breach() {
                return Err(Failure::Failed(format!(
                    "the mass audit failed at tick {tick}, which is a bug in a law"
                )));
            }
            for notice in world.notices().filter(|notice| told.insert(notice.clone())) {
                bar.suspend(|| eprintln!("At tick {}: {notice}", world.tick()));
            }
            let (tick, is_last) = (world.tick(), done == self.ticks || INTERRUPTED.load(Ordering::Relaxed));
            let due = |every: Option<u64>| every.is_some_and(|every| tick.is_multiple_of(every));
            if is_last || due(self.every) {
                reported = reported.and_then(|()| bar.suspend(|| self.report(&mut world, false)));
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
        let saved = save.map_or(Ok(()), |file| write_save(&file, &timeline, &mut world));
        let story = chronicle
            .and_then(|file| Some(file.write(Chronicle::of(&world, &timeline.scene)?.to_json().as_bytes())));
        let drawn = picture.map(|file| file.write(&png(&snapshot(&world))));
        [story, drawn].into_iter().flatten().fold(saved, Result::and)?;
        match &self.save {
            Some(path) if INTERRUPTED.load(Ordering::Relaxed) => {
                Err(Failure::Interrupted(format!("tick {} is saved in {}", world.tick(), path.display())))
            }
            _ => Ok(reported?),
        }
    }

    /// Only a save may be written over the file that the run started from, and only if that is a save too.
    fn files(&self) -> Result<[Option<OutFile<'_>>; 3], Failure> {
        let (source, mut named) = (Path::new(&self.world), Vec::new());
        let mut files = [None, None, None];
        for (index, path) in [&self.save, &self.chronicle, &self.png].into_iter().enumerate() {
            named.extend((index > 0 || !Save::is_at(source)).then_some(source));
            files[index] = path.as_deref().map(|path| OutFile::check(path, &named)).transpose()?;
            named.extend(path.as_deref());
        }
        Ok(files)
    }

    fn report(&self, world: &mut Simulation, first: bool) -> io::Result<()> {
        let mut out = io::stdout().lock();
        if self.json {
            let mut report = world.report();
            report.extend(self.map.then(|| ("map".into(), text_map::rows(world).into())));
            return writeln!(out, "{}", serde_json::Value::from(report));
        }
        let mut columns =
            vec![("tick", world.tick().to_string()), ("digest", format!("{:.12}", world.digest()))];
        columns.extend(world.readings().iter().map(|(key, reading)| (key, reading.to_string())));
        let row = |cell: fn(&(&'static str, String)) -> String| {
            let width = |key: &str| if key == "digest" { 12 } else { key.len().max(6) };
            columns
                .iter()
                .map(|column| format!("{:>1$}", cell(column), width(column.0)))
                .collect::<Vec<_>>()
                .join(" ")
        };
        if first && self.map {
            writeln!(out, "{}\n", text_map::KEY)?;
        }
        if first || self.map {
            writeln!(out, "{}", row(|(key, _)| key.to_string()))?;
        }
        writeln!(out, "{}", row(|(_, value)| value.clone()))?;
        if self.map { writeln!(out, "{}\n", text_map::rows(world).join("\n")) } else { Ok(()) }
    }
}

fn write_save(file: &OutFile, timeline: &Timeline, world: &mut Simulation) -> Result<(), Failure> {
    let save = Save::of(&timeline.scene, world, timeline.replays());
    file.write(&save.to_bytes().map_err(|problem| Failure::Failed(format!("cannot save: {problem}")))?)
}
