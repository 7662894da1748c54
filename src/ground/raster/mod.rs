//! Maps from outside, with a number for each cell: ESRI ASCII grids and grey PNGs.

mod ascii;
mod classes;
mod grey;

use std::io::{Read, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

pub use ascii::Georeference;
pub use classes::Classes;
pub(super) use classes::kinds_of;

use crate::engine::files::{MOST_BYTES, text_of};
use crate::engine::{Cell, Grid, Space};

/// What a scene's setting begins with when it holds a file's bytes.
const EMBEDDED: &str = "data:;base64,";
const GZIP: &[u8] = &[0x1f, 0x8b];

/// A map with a number for each cell. A cell with no data is NaN.
pub struct Raster {
    /// The numbers, with north in the first row.
    pub values: Grid<f64>,
    /// What it was read from.
    pub source: Source,
}

/// What a [`Raster`]'s file says beside its numbers.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// An ASCII grid, which lies here on the earth.
    Ascii(Georeference),
    /// A PNG, in which white is this number.
    Png(u16),
}

impl Raster {
    /// Whether a file looks like a grid or a PNG. It may still be invalid.
    pub fn is_meant(file: &[u8]) -> bool {
        grey::is_meant(file) || ascii::is_meant(file)
    }

    /// Reads an ASCII grid, which may be in gzip, or a grey PNG.
    pub fn read(file: &[u8]) -> Result<Self, String> {
        if grey::is_meant(file) {
            return grey::read(file);
        }
        let mut unpacked = Vec::new();
        if file.starts_with(GZIP) {
            let mut gzip = flate2::read::GzDecoder::new(file).take(MOST_BYTES + 1);
            gzip.read_to_end(&mut unpacked).map_err(|error| format!("its gzip is damaged: {error}"))?;
        }
        let file = if file.starts_with(GZIP) { &unpacked } else { file };
        if !ascii::is_meant(file) {
            return Err("it is neither a PNG nor an ESRI ASCII grid, which begins with ncols; \
                        `gdal_translate -of AAIGrid` converts other formats"
                .into());
        }
        ascii::read(text_of(file).map_err(|error| error.to_string())?)
    }

    /// Whether a setting names a file, and does not hold a map itself.
    pub(crate) fn names_a_file(setting: &str) -> bool {
        !(setting.trim().is_empty() || setting.starts_with(EMBEDDED) || setting.contains('\n'))
    }

    /// A file as the value of a setting, so that its scene needs no other file.
    pub(crate) fn embed(file: &[u8]) -> String {
        let mut text = String::from(EMBEDDED);
        if ascii::is_meant(file) {
            let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(2));
            let packed = gzip.write_all(file).and_then(|()| gzip.finish()).expect("it writes to memory");
            BASE64_STANDARD.encode_string(packed, &mut text);
        } else {
            BASE64_STANDARD.encode_string(file, &mut text);
        }
        text
    }

    /// The map that a setting holds, unless it is empty.
    pub(crate) fn of_setting(setting: &str) -> Result<Option<Self>, String> {
        match setting.strip_prefix(EMBEDDED) {
            Some(code) => Self::read(&BASE64_STANDARD.decode(code).map_err(|it| it.to_string())?).map(Some),
            None if setting.trim().is_empty() => Ok(None),
            None => Self::read(setting.as_bytes()).map(Some),
        }
    }

    /// Like [`of_setting`](Self::of_setting), for a map that must cover a world. If both it and the world's other maps
    /// say where they lie, that must be the same place.
    pub(super) fn over(
        setting: &str,
        space: Space,
        place: Option<&Georeference>,
    ) -> Result<Option<Self>, String> {
        let Some(raster) = Self::of_setting(setting)? else { return Ok(None) };
        let size = raster.values.space().size();
        if size != space.size() {
            let (width, height) = (space.width, space.height);
            return Err(format!("it is {} x {}, but the world is {width} x {height}", size.x, size.y));
        }
        match raster.georeference().zip(place) {
            Some((own, other)) if !own.lies_on(other, size) => Err(
                "its corner or its cell size is not that of the terrain's map; `gdalwarp -te -ts` aligns grids".into(),
            ),
            _ => Ok(Some(raster)),
        }
    }

    /// Where it lies, if its file says.
    pub fn georeference(&self) -> Option<&Georeference> {
        if let Source::Ascii(place) = &self.source { Some(place) } else { None }
    }

    /// A cell's number, unless it has no data.
    pub fn at(&self, cell: Cell) -> Option<f64> {
        self.values.at(cell).filter(|value| !value.is_nan())
    }

    /// The least and the most of its numbers, or two zeros if it has none.
    pub fn range(&self) -> [f64; 2] {
        let known = || self.values.cells().iter().filter(|value| !value.is_nan()).copied();
        [known().reduce(f64::min), known().reduce(f64::max)].map(|end| end.unwrap_or(0.0))
    }

    /// Each cell as a share from 0 to 1, in a world of this space. In a PNG, white is 1. No data counts as 0.
    pub(super) fn shares(&self, space: Space) -> Result<Grid<f32>, String> {
        let whole = if let Source::Png(white) = self.source { white.into() } else { 1.0 };
        if let Some(cell) = self.values.find(|value| value < 0.0 || value > whole).next() {
            let value = self.at(cell).unwrap_or(0.0);
            return Err(format!("{} is {value}, and must be a share from 0 to 1", place_of(cell)));
        }
        Ok(Grid::from_fn(space, |cell| (self.at(cell).unwrap_or(0.0) / whole) as f32))
    }
}

/// How errors name a cell of a map.
fn place_of(cell: Cell) -> String {
    format!("row {}, column {}", cell.y + 1, cell.x + 1)
}

/// The space of a map, if it is within the limit.
fn space_of(width: u64, height: u64) -> Result<Space, String> {
    let fits = width.max(height) <= 131_072 && width * height <= Space::MOST_DENSE_CELLS;
    let space = Space { width: width as i32, height: height as i32, edges: crate::engine::Edges::Walls };
    fits.then_some(space).ok_or_else(|| {
        format!("it is {width} x {height}, which is past the limit of 8192 x 8192 cells; `gdal_translate -outsize` shrinks a map")
    })
}
