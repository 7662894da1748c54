//! Pictures in a row, as an animated GIF.

use std::io::{self, Write};

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use image::RgbImage;

/// The colours are chosen again after this many frames. In between, the picture does not flicker.
const FRAMES_A_PALETTE: u32 = 25;
/// The index of a pixel that stays as it was in the last frame.
const UNCHANGED: u8 = 255;
/// A pixel is drawn again once its red, green and blue have moved by more than this in all.
const TOLERANCE: u32 = 12;

/// A GIF that is written as its frames come.
pub struct Clip<W: Write> {
    encoder: Encoder<W>,
    /// Each pixel's colour when it was last drawn.
    drawn: RgbImage,
    palette: Option<NeuQuant>,
    /// The palette's nearest to each colour of 6 bits a channel, or `UNCHANGED` until that has been looked up.
    nearest: Vec<u8>,
    frames: u32,
}

impl<W: Write> Clip<W> {
    /// How long each frame shows, in hundredths of a second.
    pub const DELAY: u16 = 8;

    /// A clip with this first frame, which loops for ever. It may be up to 65,535 pixels a side.
    pub fn begin(out: W, first: &RgbImage) -> io::Result<Self> {
        let mut encoder =
            Encoder::new(out, first.width() as u16, first.height() as u16, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        let mut clip = Self { encoder, drawn: first.clone(), palette: None, nearest: Vec::new(), frames: 0 };
        clip.add(first).map(|()| clip)
    }

    /// Adds a frame of the same size as the first.
    pub fn add(&mut self, picture: &RgbImage) -> io::Result<()> {
        self.palette.take_if(|_| self.frames.is_multiple_of(FRAMES_A_PALETTE));
        let palette = self.palette.get_or_insert_with(|| {
            self.nearest = vec![UNCHANGED; 1 << 18];
            let step = (picture.pixels().len() / 30_000) | 1;
            let sample: Vec<_> =
                picture.pixels().step_by(step).flat_map(|it| [it[0], it[1], it[2], 255]).collect();
            NeuQuant::new(1, UNCHANGED.into(), &sample)
        });
        let indices = picture.pixels().zip(self.drawn.pixels_mut()).map(|(now, drawn)| {
            let moved: u32 = (0..3).map(|channel| u32::from(now[channel].abs_diff(drawn[channel]))).sum();
            if moved <= TOLERANCE && self.frames > 0 {
                return UNCHANGED;
            }
            *drawn = *now;
            let nearest =
                &mut self.nearest[now.0.iter().fold(0, |key, it| (key << 6) | usize::from(it >> 2))];
            if *nearest == UNCHANGED {
                *nearest = palette.index_of(&[now[0], now[1], now[2], 255]) as u8;
            }
            *nearest
        });
        let frame = Frame {
            buffer: indices.collect(),
            width: picture.width() as u16,
            height: picture.height() as u16,
            palette: Some(palette.color_map_rgb()),
            transparent: Some(UNCHANGED),
            dispose: DisposalMethod::Keep,
            delay: Self::DELAY,
            ..Frame::default()
        };
        self.frames += 1;
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }

    /// How many frames it has.
    pub fn frames(&self) -> u32 {
        self.frames
    }

    /// Ends the file, and gives back what it was written to.
    pub fn finish(self) -> io::Result<W> {
        self.encoder.into_inner().map_err(io::Error::other)
    }
}
