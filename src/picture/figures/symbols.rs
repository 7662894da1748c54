//! The things in the picture, each drawn alone for a key.

use bevy::prelude::*;

use super::Figures;
use crate::body::Taste;
use crate::picture::{Finish, Stroke, palette};

/// Something in the picture that needs explaining.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "`Symbol::words` describes each")]
pub enum Symbol {
    Meadow,
    Thicket,
    Grove,
    Shallows,
    Flower(Taste),
    Bare,
    Water,
    Rock,
    Night,
    Fire,
    Ash,
    Taint,
    Walker,
    Sick,
    Carrion,
    Bitter,
    Bite,
    Birth,
    Death,
    Sleep,
}

impl Symbol {
    /// Every symbol, in the order of the full key.
    #[rustfmt::skip]
    pub const ALL: [Self; 23] = {
        use Symbol::*;
        let [mint, clover, sorrel, thyme] = Taste::FLAVOURS;
        [
            Meadow, Thicket, Grove, Shallows, Flower(mint), Flower(clover), Flower(sorrel), Flower(thyme),
            Bare, Water, Rock, Night, Fire, Ash, Taint,
            Walker, Sick, Carrion, Bitter, Bite, Birth, Death, Sleep,
        ]
    };

    /// Its name, and what it means.
    pub fn words(self) -> [&'static str; 2] {
        match self {
            Self::Meadow => ["meadow", "open ground, where quick bodies feed best"],
            Self::Thicket => ["thicket", "feeds and hides small bodies"],
            Self::Grove => ["grove", "only long bodies reach its fruit"],
            Self::Shallows => ["shallows", "bodies with a fringe filter food here"],
            Self::Flower(taste) => [taste.name(), "a flavour of food, which is bitter in some places"],
            Self::Bare => ["bare", "ground that has been grazed"],
            Self::Water => ["water", "a pond or a flood, which slows bodies"],
            Self::Rock => ["rock", "nothing crosses it"],
            Self::Night => ["night", "plants cannot be smelt in the dark"],
            Self::Fire => ["fire", "burns food and hurts bodies"],
            Self::Ash => ["ash", "where a fire has been"],
            Self::Taint => ["taint", "ground that the sick have fouled, which spreads sickness"],
            Self::Walker => ["walker", "grazes in a herd, and does not evolve"],
            Self::Sick => ["sick", "a sick creature"],
            Self::Carrion => ["carrion", "what the dead leave, which feeds hunters"],
            Self::Bitter => ["bitter", "it has just eaten a bitter flower"],
            Self::Bite => ["bite", "a bite, or a kill"],
            Self::Birth => ["birth", "a body has split in two"],
            Self::Death => ["death", "a body starved or burnt"],
            Self::Sleep => ["asleep", "some bodies sleep by night"],
        }
    }

    /// It on a disc of its usual ground, around the origin.
    pub fn strokes(self, radius: f32) -> Vec<Stroke> {
        let ground = match self {
            Self::Thicket => palette::THICKET,
            Self::Grove => palette::GROVE,
            Self::Shallows => palette::MARSH,
            Self::Bare => palette::SOIL,
            Self::Water => palette::DEEPS,
            Self::Rock => palette::ROCK,
            Self::Night => palette::GRASS * palette::NIGHT + palette::MOONLIGHT,
            Self::Fire => palette::EMBER,
            Self::Ash => palette::ASH,
            Self::Taint => palette::TAINT,
            Self::Meadow | Self::Death | Self::Carrion => palette::SPARSE_FOOD,
            _ => palette::RICH_FOOD,
        };
        let at = Vec2::ZERO;
        Figures::sketch(|figures| {
            figures.dot(at, radius, ground, 1.0, Finish::FLAT);
            match self {
                Self::Thicket => figures.bush(at, 0.55 * radius),
                Self::Grove => figures.tree(at, 0.7 * radius, true),
                Self::Shallows => figures.reeds(Vec2::Y * 0.6 * radius, 1.3 * radius),
                Self::Flower(taste) => figures.flower(at, taste, 0.65 * radius),
                Self::Fire => figures.dot(at, 0.55 * radius, palette::FLAME, 1.0, Finish::FLAT),
                Self::Walker => figures.walker(Vec2::NEG_X * 0.2 * radius, Vec2::X, 0.45 * radius, false),
                Self::Sick => figures.pox(at, 1.2 * radius),
                Self::Carrion => figures.carrion(at, 1.0, 0.12, 1.5 * radius),
                Self::Bitter => figures.disgust(at, Taste::Mint, 2.2 * radius),
                Self::Bite => figures.burst(at, 0.85 * radius, 1.0),
                Self::Birth => figures.ripple(at, 0.0, radius),
                Self::Death => figures.cross(at, 1.8 * radius, 0.9),
                Self::Sleep => figures.snore(at, 2.5 * radius),
                _ => {}
            }
        })
    }
}
