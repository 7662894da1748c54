//! The files of `--sheet`: a number for each cell, as the run ends.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use bevy::prelude::{Mut, Resource, World};
use npyz::WriterBuilder;

use super::console::say;
use super::failure::Failure;
use super::logs::Log;
use crate::engine::files::{GrowingFile, write_whole};
use crate::engine::{ActDone, Cell, Clock, Grid, LawError, Overlays, Phase, Registrar, Simulation, Space};
use crate::ground::{Burn, Fire, Grass, Habitats, Location, Raster, Source, Terrain, TerrainLaw};
use crate::rewrite::Board;

const BURNT_AT: &str = "burnt_at";

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Ascii,
    NumPy,
    Png,
}

/// One `--sheet NAME=FILE`.
#[derive(Clone)]
pub(super) struct SheetOption {
    name: String,
    pub path: PathBuf,
    format: Format,
    /// Where its map projection goes, if its format has such a file.
    pub projection: Option<PathBuf>,
}

impl FromStr for SheetOption {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, path) = text.split_once('=').ok_or("it must be NAME=FILE, such as height=height.asc")?;
        let path = PathBuf::from(path);
        let format = match &path.extension().unwrap_or_default().to_string_lossy().to_lowercase()[..] {
            "asc" => Format::Ascii,
            "npy" => Format::NumPy,
            "png" => Format::Png,
            _ => return Err("the file's name must end in .asc, .npy or .png"),
        };
        let projection = (format == Format::Ascii).then(|| path.with_extension("prj"));
        Ok(Self { name: name.trim().to_lowercase(), path, format, projection })
    }
}

type Reader<'w> = Box<dyn Fn(Cell) -> Option<f32> + 'w>;

/// Each sheet that a world holds, by name. Those of kinds give each kind a number.
fn sheets(world: &Simulation) -> Vec<(&str, Reader<'_>)> {
    fn of<'w, R: Resource>(
        world: &'w Simulation,
        name: &'static str,
        read: fn(&R, Cell) -> Option<f32>,
    ) -> Option<(&'w str, Reader<'w>)> {
        let resource = world.get()?;
        Some((name, Box::new(move |cell| read(resource, cell))))
    }
    let maps = Overlays::of(world.world())
        .map(|(it, read)| (&it.label[..], Box::new(move |cell| Some(read(cell))) as Reader));
    let others = [
        of(world, "ground", |terrain: &Terrain, cell| Some((terrain.tile(cell).ground as u8).into())),
        of(world, "water", |terrain: &Terrain, cell| Some(terrain.tile(cell).is_water().into())),
        of(world, "fire", |fire: &Fire, cell| Some(u8::from(fire.states().at(cell)?).into())),
        of(world, BURNT_AT, |_: &Fire, _| None),
        of(world, "grass", |grass: &Grass, cell| Some(grass.cover(cell))),
        of(world, "habitat", |habitats: &Habitats, cell| Some((habitats.at(cell) as u8).into())),
        of(world, "rules", |board: &Board, cell| Some(board.at(cell) as f32)),
    ];
    maps.chain(others.into_iter().flatten()).collect()
}

/// The first tick at which each cell has been alight in this run.
#[derive(Resource)]
struct Arrivals(Grid<f64>);

fn note_arrivals(world: &mut World) {
    if world.resource::<Fire>().may_be_burning() {
        world.resource_scope(|world, mut arrivals: Mut<Arrivals>| {
            let tick = world.resource::<Clock>().tick as f64;
            for cell in world.resource::<Fire>().states().find(Burn::is_alight) {
                arrivals.0.at_mut(cell).into_iter().filter(|it| it.is_nan()).for_each(|it| *it = tick);
            }
        });
    }
}

fn watch_the_fire(law: &mut Registrar) -> Result<(), LawError> {
    let arrivals = Arrivals(Grid::filled(law.space(), f64::NAN));
    law.derived(arrivals).upon(|world, ActDone| note_arrivals(world)).systems(Phase::Record, note_arrivals);
    note_arrivals(law.world());
    Ok(())
}

pub(super) struct Sheet {
    option: SheetOption,
}

impl Sheet {
    pub fn begin(option: &SheetOption, world: &mut Simulation) -> Result<Self, Failure> {
        let (names, space) =
            (Vec::from_iter(sheets(world).into_iter().map(|(name, _)| name)), *world.resource::<Space>());
        if !names.iter().any(|name| name.eq_ignore_ascii_case(&option.name)) {
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            return Err(Failure::BadInput(format!(
                "--sheet: there is no sheet `{}`; this world has {known}",
                option.name
            )));
        }
        if space.area() > Space::MOST_DENSE_CELLS {
            return Err(Failure::BadInput("--sheet writes worlds of up to 8192 x 8192 cells".into()));
        }
        if option.name == BURNT_AT && world.get::<Arrivals>().is_none() {
            world.add_unlisted(BURNT_AT, watch_the_fire).map_err(Failure::failed)?;
        }
        Ok(Self { option: option.clone() })
    }

    fn raster(&self, world: &Simulation) -> Raster {
        let terrain = world.get::<TerrainLaw>().zip(world.get()).filter(|_| self.option.name == "height");
        let place = Source::Ascii(world.get::<Location>().and_then(|it| it.0.clone()).unwrap_or_default());
        if let Some(heights) = terrain.and_then(|(law, terrain)| law.heights_as_given(terrain)) {
            return if self.option.format == Format::Png {
                heights
            } else {
                Raster { source: place, ..heights }
            };
        }
        let values = world
            .get::<Arrivals>()
            .filter(|_| self.option.name == BURNT_AT)
            .map(|it| it.0.clone())
            .unwrap_or_else(|| {
                let found =
                    sheets(world).into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&self.option.name));
                Grid::from_fn(*world.resource(), |cell| {
                    found.as_ref().and_then(|it| it.1(cell)).map_or(f64::NAN, f64::from)
                })
            });
        Raster { values, source: place }
    }
}

impl Log for Sheet {
    fn finish(self: Box<Self>, world: &Simulation) -> io::Result<()> {
        let (raster, mut file) = (self.raster(world), GrowingFile::create(&self.option.path)?);
        match self.option.format {
            Format::Ascii => raster.write_ascii(&mut file)?,
            Format::NumPy => write_numpy(&raster, &mut file)?,
            Format::Png => write_png(&raster, &mut file, &self.option.path)?,
        }
        file.finish()?;
        let projection =
            self.option.projection.zip(world.get::<TerrainLaw>().filter(|law| !law.projection.is_empty()));
        projection.map_or(Ok(()), |(path, law)| write_whole(&path, law.projection.as_bytes()))
    }
}

fn write_numpy(raster: &Raster, out: &mut impl Write) -> io::Result<()> {
    let size = raster.values.space().size().as_u64vec2();
    let mut array =
        npyz::WriteOptions::new().default_dtype().shape(&[size.y, size.x]).writer(out).begin_nd()?;
    array.extend(raster.values.cells().iter().copied())?;
    array.finish()
}

fn write_png(raster: &Raster, out: &mut impl Write, path: &Path) -> io::Result<()> {
    let (picture, [black, white]) = raster.to_grey();
    say(format!("In {}, black is {black} and white is {white}.", path.display()));
    picture.write_with_encoder(image::codecs::png::PngEncoder::new(out)).map_err(io::Error::other)
}
