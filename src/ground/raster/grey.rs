//! Grey PNGs of 8 or 16 bits. A transparent pixel has no data.

use std::io::Cursor;

use image::{DynamicImage, ImageBuffer, ImageFormat, ImageReader, LumaA};

use super::{Raster, Source, place_of, space_of};
use crate::engine::{Cell, Grid};

pub(super) fn is_meant(file: &[u8]) -> bool {
    file.starts_with(b"\x89PNG")
}

pub(super) fn read(file: &[u8]) -> Result<Raster, String> {
    let reader = || ImageReader::with_format(Cursor::new(file), ImageFormat::Png);
    let damaged = |error| format!("it is a damaged PNG: {error}");
    let (width, height) = reader().into_dimensions().map_err(damaged)?;
    let (space, image) = (space_of(width.into(), height.into())?, reader().decode().map_err(damaged)?);
    let is_deep = image.color().bytes_per_pixel() > image.color().channel_count();
    let (white, pixels) = (if is_deep { u16::MAX } else { 255 }, image.into_rgba16());
    if let Some((x, y, _)) =
        pixels.enumerate_pixels().find(|(.., it)| it[3] > 0 && (it[0] != it[1] || it[1] != it[2]))
    {
        let place = place_of(Cell::new(x as i32, y as i32));
        return Err(format!("{place} is in colour, and a map must be a grey PNG or an ESRI ASCII grid"));
    }
    let values =
        pixels.pixels().map(|it| if it[3] == 0 { f64::NAN } else { f64::from(it[0] / (u16::MAX / white)) });
    Ok(Raster { values: Grid::of_rows(space, values.collect()), source: Source::Png(white) })
}

impl Raster {
    /// It as a grey picture, with the numbers that black and white stand for. A map that was read from a PNG keeps its
    /// levels, and any other is stretched over 16 bits.
    pub fn to_grey(&self) -> (DynamicImage, [f64; 2]) {
        let [black, white] =
            if let Source::Png(white) = self.source { [0.0, white.into()] } else { self.range() };
        let size = self.values.space().size().as_uvec2();
        let picture = DynamicImage::from(ImageBuffer::from_fn(size.x, size.y, |x, y| {
            let share = self.at(Cell::new(x as i32, y as i32)).map(|value| (value - black) / (white - black));
            LumaA([share.unwrap_or(0.0), share.map_or(0.0, |_| 1.0)].map(|it| (it * 65535.0).round() as u16))
        }));
        let picture = match (self.source == Source::Png(255), self.values.count(f64::is_nan) > 0) {
            (true, true) => picture.into_luma_alpha8().into(),
            (true, false) => picture.into_luma8().into(),
            (false, true) => picture,
            (false, false) => picture.into_luma16().into(),
        };
        (picture, [black, white])
    }
}
