//! The ESRI ASCII grid: a header of keys and numbers, and then the cells from the north-west, row by row.

use std::collections::BTreeMap;
use std::io::{self, Write};

use bevy::math::{DVec2, IVec2};

use super::{Raster, Source, space_of};
use crate::engine::Grid;
use crate::engine::files::clipped;

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

/// Where a grid lies, in the units of its map projection.
#[derive(Clone, Debug, PartialEq)]
pub struct Georeference {
    /// Its south-west corner.
    pub corner: DVec2,
    /// The width and the height of a cell.
    pub cell: DVec2,
    /// The number that stands for no data, if it has one.
    pub no_data: Option<f64>,
}

impl Default for Georeference {
    fn default() -> Self {
        Self { corner: DVec2::ZERO, cell: DVec2::ONE, no_data: None }
    }
}

impl Georeference {
    /// Whether two grids of this size agree to within a tenth of a cell.
    pub(super) fn lies_on(&self, other: &Self, size: IVec2) -> bool {
        let apart = (self.corner - other.corner).abs() + (self.cell - other.cell).abs() * size.as_dvec2();
        apart.cmple(0.1 * self.cell).all()
    }
}

pub(super) fn is_meant(file: &[u8]) -> bool {
    let text = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file).trim_ascii_start();
    let first = text.split(u8::is_ascii_whitespace).next().unwrap_or_default();
    KEYS.iter().any(|key| first.eq_ignore_ascii_case(key.as_bytes()))
}

/// R writes `NA`, and some programs a decimal comma.
fn number(word: &str) -> Option<f64> {
    let other =
        || if word.eq_ignore_ascii_case("na") { Some(f64::NAN) } else { word.replace(',', ".").parse().ok() };
    word.parse().ok().or_else(other)
}

pub(super) fn read(text: &str) -> Result<Raster, String> {
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    let mut lines =
        text.split(line_end).map(str::trim).zip(1usize..).filter(|(line, _)| !line.is_empty()).peekable();
    let mut header = BTreeMap::new();
    let is_of_header = |(line, _): &(&str, usize)| line.split_whitespace().next().and_then(number).is_none();
    while let Some((line, at)) = lines.next_if(|line| is_of_header(line) && header.len() < KEYS.len()) {
        let (word, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let key = KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(word));
        let key = key.ok_or_else(|| {
            format!("line {at}: `{}` is neither a number nor one of {}", clipped(word, 40), KEYS.join(", "))
        })?;
        let is_sound = |value: &f64| match key {
            "nodata_value" => true,
            "ncols" | "nrows" => *value >= 1.0 && value.fract() == 0.0,
            "cellsize" | "dx" | "dy" => *value > 0.0 && value.is_finite(),
            _ => value.is_finite(),
        };
        let read = number(value.trim()).filter(is_sound);
        let read =
            read.ok_or_else(|| format!("line {at}: {key} cannot be `{}`", clipped(value.trim(), 40)))?;
        if header.insert(key, read).is_some() {
            return Err(format!("line {at}: {key} is given twice"));
        }
    }
    let given = |key: &str| header.get(key).copied();
    let need = |value: Option<f64>, key: &str| value.ok_or_else(|| format!("its header has no {key}"));
    let space = space_of(need(given("ncols"), "ncols")? as u64, need(given("nrows"), "nrows")? as u64)?;
    let side = |key| need(given(key).or(given("cellsize")), "cellsize");
    let cell = DVec2::new(side("dx")?, side("dy")?);
    let edge =
        |corner, centre, side: f64| need(given(corner).or(given(centre).map(|it| it - side / 2.0)), corner);
    let corner = DVec2::new(edge("xllcorner", "xllcenter", cell.x)?, edge("yllcorner", "yllcenter", cell.y)?);
    let no_data = given("nodata_value");

    let (width, area) = (space.width as usize, space.area() as usize);
    let mut values = Vec::with_capacity(area.min(text.len()));
    // Rows may be wrapped over several lines, so an odd line is blamed only if the total is wrong, or its fellows are rows.
    let (mut first_odd, mut whole_rows, mut last) = (None, 0, 0);
    for (line, at) in lines {
        let before = values.len();
        for word in line.split_whitespace() {
            // GDAL rounds the number for no data to the precision of its cells.
            let is_missing = |value: f64| {
                no_data.is_some_and(|it| value == it || (it.abs() > 1e30 && (value / it - 1.0).abs() < 1e-6))
            };
            let value = number(word).map(|value| if is_missing(value) { f64::NAN } else { value });
            let value = value.filter(|value| value.is_nan() || value.abs() < 1e30);
            values.push(value.ok_or_else(|| {
                format!("line {at}: `{}` is not a number that a cell can have", clipped(word, 40))
            })?);
        }
        let count = values.len() - before;
        (first_odd, whole_rows, last) = (
            first_odd.or((count != width).then_some((at, count))),
            whole_rows + usize::from(count == width),
            at,
        );
        if values.len() > area {
            break;
        }
    }
    match first_odd.filter(|_| values.len() != area || whole_rows > 0) {
        Some((at, count)) => return Err(format!("line {at} has {count} numbers, but ncols is {width}")),
        None if values.len() > area => {
            return Err(format!("line {last} is one row too many: nrows is {}", space.height));
        }
        None if values.len() < area => {
            return Err(format!("it ends after {whole_rows} rows, but nrows is {}", space.height));
        }
        None => {}
    }
    Ok(Raster {
        values: Grid::of_rows(space, values),
        source: Source::Ascii(Georeference { corner, cell, no_data }),
    })
}

impl Raster {
    /// Writes it as an ASCII grid.
    pub fn write_ascii(&self, out: &mut impl Write) -> io::Result<()> {
        let Georeference { corner, cell, no_data } = self.georeference().cloned().unwrap_or_default();
        let space = self.values.space();
        writeln!(out, "ncols {}\nnrows {}", space.width, space.height)?;
        writeln!(out, "xllcorner {}\nyllcorner {}", corner.x, corner.y)?;
        match cell.x == cell.y {
            true => writeln!(out, "cellsize {}", cell.x)?,
            false => writeln!(out, "dx {}\ndy {}", cell.x, cell.y)?,
        }
        // It must be a number that no cell has, as 0 would be for the tick of a fire.
        let usual = no_data.filter(|it| it.abs() < 1e9).into_iter().chain([-9999.0]);
        let no_data =
            usual.chain([self.range()[0].floor() - 1.0]).find(|it| !self.values.cells().contains(it));
        let no_data = no_data.unwrap_or(f64::NAN);
        writeln!(out, "NODATA_value {no_data}")?;
        for y in 0..space.height {
            for (x, &value) in self.values.row(y).iter().enumerate() {
                write!(
                    out,
                    "{}{}",
                    if x == 0 { "" } else { " " },
                    if value.is_nan() { no_data } else { value }
                )?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}
