//! Pictures in a row, as an animated GIF.

use std::io::{self, Write};

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use image::{Pixel, Rgb, RgbImage};

/// The most pixels that a frame's colours are chosen from.
const SAMPLE: usize = 6000;
/// The index of a pixel that stays as it was in the last frame.
const UNCHANGED: u8 = 255;
/// A pixel is drawn again once its red, green and blue have moved by more than this in all.
const TOLERANCE: u32 = 12;

/// A GIF that is written as its frames come. Each holds only the pixels that have changed, in colours of its own.
pub struct Clip<W: Write> {
    encoder: Encoder<W>,
    /// Each pixel's colour when it was last drawn.
    drawn: RgbImage,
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
        let mut clip = Self { encoder, drawn: first.clone(), frames: 0 };
        clip.add(first).map(|()| clip)
    }

    /// Adds a frame of the same size as the first.
    pub fn add(&mut self, picture: &RgbImage) -> io::Result<()> {
        let has_changed = |now: &Rgb<u8>, drawn: &Rgb<u8>| {
            self.frames == 0
                || (0..3).map(|it| u32::from(now[it].abs_diff(drawn[it]))).sum::<u32>() > TOLERANCE
        };
        let changed =
            picture.pixels().zip(self.drawn.pixels()).filter(|(now, drawn)| has_changed(now, drawn));
        let changed: Vec<_> = changed.map(|(now, _)| now.to_rgba().0).collect();
        // A few pixels are shown over and over, since choosing the colours takes that many tries.
        let sample = changed.iter().step_by(changed.len().div_ceil(SAMPLE) | 1).cycle().take(SAMPLE);
        let sample: Vec<_> = sample.chain([&[0, 0, 0, 255]]).flatten().copied().collect();
        let palette = NeuQuant::new(1, UNCHANGED.into(), &sample);

        // The palette's nearest to each colour of 6 bits a channel, once that has been looked up.
        let mut nearest = vec![UNCHANGED; 1 << 18];
        let indices = picture.pixels().zip(self.drawn.pixels_mut()).map(|(now, drawn)| {
            if !has_changed(now, drawn) {
                return UNCHANGED;
            }
            *drawn = *now;
            let nearest = &mut nearest[now.0.iter().fold(0, |key, it| (key << 6) | usize::from(it >> 2))];
            if *nearest == UNCHANGED {
                *nearest = palette.index_of(&now.to_rgba().0) as u8;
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
