//! The acts that a click can make.

use crate::engine::Space;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tool {
    pub label: &'static str,
    pub act: &'static str,
    pub meaning: &'static str,
    radius: i32,
}

impl Tool {
    pub const ALL: [Self; 6] = [
        Self { label: "Fire", act: "fire", meaning: "Click to light dry ground", radius: 2 },
        Self {
            label: "Spring",
            act: "spring",
            meaning: "Click to open a spring, which floods downhill",
            radius: 0,
        },
        Self { label: "Rain", act: "rain", meaning: "Click to call a storm", radius: 14 },
        Self {
            label: "Sickness",
            act: "sickness",
            meaning: "Click to sicken creatures and foul the ground",
            radius: 3,
        },
        Self { label: "Food", act: "food", meaning: "Click to lay down food", radius: 4 },
        Self { label: "Startle", act: "startle", meaning: "Click to scatter walkers", radius: 8 },
    ];

    /// In cells. It is smaller in a small world.
    pub fn radius(self, space: Space) -> i32 {
        (self.radius * space.size().max_element().min(50)) / 50
    }
}
