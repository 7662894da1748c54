//! The genes of feeding: what a body can digest, what it is born liking, and how fast its likings change.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// Something that a body can smell, and like or dislike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Taste {
    /// The first flavour of plant.
    Mint,
    /// The second flavour of plant.
    Clover,
    /// The third flavour of plant.
    Sorrel,
    /// The fourth flavour of plant.
    Thyme,
    /// What is left of the dead.
    Carrion,
    /// Living bodies that eat mostly plants.
    Grazers,
    /// Living bodies that eat mostly meat.
    Hunters,
}

impl Taste {
    /// Every taste, in the order of [`Likings`].
    pub const ALL: [Self; 7] =
        [Self::Mint, Self::Clover, Self::Sorrel, Self::Thyme, Self::Carrion, Self::Grazers, Self::Hunters];
    /// The four flavours of plant.
    pub const FLAVOURS: [Self; 4] = [Self::Mint, Self::Clover, Self::Sorrel, Self::Thyme];
    /// The three kinds of meat.
    pub const MEATS: [Self; 3] = [Self::Carrion, Self::Grazers, Self::Hunters];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        ["mint", "clover", "sorrel", "thyme", "carrion", "grazers", "hunters"][self as usize]
    }
}

/// How much a body likes each [`Taste`], from -1 to 1. It seeks and eats what is above 0, and flees what is below.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Likings(pub [f32; Taste::ALL.len()]);

impl Index<Taste> for Likings {
    type Output = f32;

    fn index(&self, taste: Taste) -> &f32 {
        &self.0[taste as usize]
    }
}

impl IndexMut<Taste> for Likings {
    fn index_mut(&mut self, taste: Taste) -> &mut f32 {
        &mut self.0[taste as usize]
    }
}

/// The genes of feeding. They do nothing in a world without `flavours`, `hunting` or `habitats`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Appetite {
    /// How well it digests meat, from 0 to 1. It digests plants by the rest.
    pub diet: f32,
    /// The share of the way that a liking moves after a mouthful. At 0 it never learns.
    pub taste_rate: f32,
    /// The likings that it is born with.
    pub likings: Likings,
}

impl Default for Appetite {
    fn default() -> Self {
        Self::GRAZER
    }
}

impl Appetite {
    /// Eats every plant and never learns. A genome that says nothing of its appetite has this one.
    pub const GRAZER: Self =
        Self { diet: 0.0, taste_rate: 0.0, likings: Likings([1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0]) };
    /// Eats carrion and grazers, and never learns.
    pub const HUNTER: Self =
        Self { diet: 1.0, taste_rate: 0.0, likings: Likings([0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0]) };

    /// Whether it digests meat better than plants.
    pub fn is_hunter(&self) -> bool {
        self.diet > 0.5
    }

    /// Whether its likings change with what it tastes.
    pub fn is_taster(&self) -> bool {
        self.taste_rate > 0.0
    }

    /// What it smells of to others.
    pub fn kind(&self) -> Taste {
        if self.is_hunter() { Taste::Hunters } else { Taste::Grazers }
    }

    /// Changes the diet. If that turns a grazer into a hunter or back, it takes the likings that suit the new diet.
    pub fn set_diet(&mut self, diet: f32) {
        let was_hunter = self.is_hunter();
        self.diet = diet;
        if self.is_hunter() != was_hunter {
            self.likings = if was_hunter { Self::GRAZER } else { Self::HUNTER }.likings;
        }
    }

    /// The plain appetite is left out wherever a genome is written, so it adds nothing to a digest.
    pub(super) fn is_plain(&self) -> bool {
        *self == Self::GRAZER
    }
}
