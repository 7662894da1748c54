//! Bracken seen from above, grown from an L-system: a tip becomes a stem, two leaflets and a shorter tip.

use bevy::prelude::*;
use image::RgbImage;

use super::raster::paint;
use super::{Finish, Stroke};
use crate::engine::Seed;
use crate::engine::maths::direction;

pub const BRACKEN_SIDE: u32 = 128;
const SIZES: u32 = 8;

/// A plant for each amount of food, side by side. Red is how much it covers, and green how light it is there.
pub fn bracken() -> RgbImage {
    let (mut image, mut stream, side) =
        (RgbImage::new(SIZES * BRACKEN_SIDE, BRACKEN_SIDE), Seed(0).stream("bracken"), BRACKEN_SIDE as f32);
    for size in 1..=SIZES {
        let (root, fronds) = (Vec2::new(size as f32 - 0.5, 0.5) * side, 3 + size / 2);
        let word = (0..2 + size.div_ceil(2)).fold("T".to_owned(), |word, _| word.replace('T', "S[-L][+L]T"));
        for frond in 0..fronds {
            let heading =
                direction(std::f32::consts::TAU * (frond as f32 + stream.between(-0.2, 0.2)) / fronds as f32);
            let step = side * (0.066 + 0.0045 * size as f32) * stream.between(0.85, 1.0);
            draw(
                &mut image,
                &word,
                Turtle { at: root, heading, step, light: 0.3 },
                stream.between(-0.05, 0.16),
            );
        }
    }
    image
}

#[derive(Clone, Copy)]
struct Turtle {
    at: Vec2,
    heading: Vec2,
    step: f32,
    light: f32,
}

fn draw(image: &mut RgbImage, word: &str, mut turtle: Turtle, curl: f32) {
    let mut kept = Vec::new();
    for letter in word.chars() {
        let Turtle { at, heading, step, light } = turtle;
        let mut stroke = |length: f32, radii: [f32; 2]| {
            let (ends, colour) = ([at, at + heading * step * length], Vec4::new(1.0, light, 0.0, 1.0));
            paint(image, &Stroke::new(ends, radii.map(|radius| radius * step), colour, Finish::FLAT));
        };
        match letter {
            'S' => {
                stroke(1.0, [0.12, 0.1]);
                turtle = Turtle {
                    at: at + heading * step,
                    heading: direction(curl).rotate(heading),
                    step: step * 0.86,
                    light: light + 0.12,
                };
            }
            'L' | 'T' => stroke(1.05, [0.3, 0.08]),
            '-' | '+' => turtle.heading = direction(if letter == '-' { -1.0 } else { 1.0 }).rotate(heading),
            '[' => kept.push(turtle),
            _ => turtle = kept.pop().unwrap_or(turtle),
        }
    }
}
