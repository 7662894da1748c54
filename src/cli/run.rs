//! `patchvale run`

use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::failure::{Failure, OutFile};
use super::options::{CrewOptions, SceneOptions, progress};
use crate::engine::{Crew, Ledger, Simulation};
use crate::history::{Chronicle, ChronicleLaw};
use crate::picture::{snapshot, text_map};

/// Run a world with no window, and report on it
#[derive(Args)]
pub(super) struct Run {
    /// A built-in scene's name, or a scene file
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
    /// Write what each lineage did to a JSON file, for `patchvale why`
    #[arg(long, value_name = "FILE")]
    chronicle: Option<PathBuf>,
    /// Draw the last tick to a PNG file
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    #[command(flatten)]
    crew: CrewOptions,
}

impl Run {
    pub fn execute(self) -> Result<(), Failure> {
        let scene = self.scene.open(&self.world)?;
        if self.map && scene.space.size().max_element() > text_map::LARGEST_SIDE {
            return Err(Failure::BadInput(format!(
                "--map prints worlds of up to {} cells a side; try --png",
                text_map::LARGEST_SIDE
            )));
        }
        let mut named = vec![Path::new(&self.world)];
        let [png, chronicle] = [&self.png, &self.chronicle].map(|path| {
            let file = path.as_deref().map(|path| OutFile::check(path, &named)).transpose();
            named.extend(path.as_deref());
            file
        });
        let (png, chronicle) = (png?, chronicle?);
        let mut world = scene.start(self.crew.crew_or(Crew::on_all_cores))?;
        if chronicle.is_some() {
            world.add(ChronicleLaw::default()).map_err(|error| Failure::BadInput(format!("--{error}")))?;
        }
        let bar = progress(self.ticks, "ticks");
        // Files are still written when the reader of the report has gone.
        let mut reported = self.report(&mut world, true);
        for done in 1..=self.ticks {
            if reported.is_err() && png.is_none() && chronicle.is_none() {
                break;
            }
            world.step();
            bar.inc(1);
            if let Some(tick) = world.resource::<Ledger>().first_breach() {
                return Err(Failure::Failed(format!(
                    "the mass audit failed at tick {tick}, which is a bug in a law"
                )));
            }
            if done == self.ticks || self.every.is_some_and(|every| world.tick().is_multiple_of(every)) {
                reported = reported.and_then(|()| bar.suspend(|| self.report(&mut world, false)));
            }
        }
        if let Some((file, story)) = chronicle.zip(Chronicle::of(&world, &scene)) {
            file.write(story.to_json().as_bytes())?;
        }
        if let Some(png) = png {
            let mut bytes = Cursor::new(Vec::new());
            snapshot(&world)
                .write_to(&mut bytes, image::ImageFormat::Png)
                .expect("a picture encodes into memory");
            png.write(bytes.get_ref())?;
        }
        Ok(reported?)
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
