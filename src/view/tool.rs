//! The brushes: acts that a click or a drag makes.

use bevy::prelude::*;
use serde_json::json;

use super::Stage;
use crate::engine::{Cell, Place, Space};
use crate::rewrite::Board;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tool {
    pub label: &'static str,
    pub act: &'static str,
    pub meaning: &'static str,
    /// In cells.
    pub radius: u8,
    /// Whether a drag goes on with it.
    pub strokes: bool,
}

const fn brush(label: &'static str, act: &'static str, radius: u8, meaning: &'static str) -> Tool {
    Tool { label, act, meaning, radius, strokes: true }
}

impl Tool {
    pub const PAINT: Self = brush("Paint", "paint", 2, "Paint cells of the chosen type");
    pub const BODIES: Self = Self {
        strokes: false,
        ..brush("Bodies", "bodies", 3, "Release bodies: the workshop's while it is open, or else founders")
    };
    pub const ALL: [Self; 16] = [
        brush("Fire", "fire", 2, "Light dry ground"),
        Self { strokes: false, ..brush("Rain", "rain", 14, "Call a storm") },
        brush("Water", "water", 2, "Dig a pond"),
        Self { strokes: false, ..brush("Spring", "spring", 0, "Open a spring, which floods downhill") },
        brush("Rock", "rock", 1, "Raise rock, which buries bodies"),
        brush("Mud", "mud", 3, "Lay mud, which slows bodies"),
        brush("Soil", "soil", 3, "Lay plain ground, over rock or water too"),
        brush("Food", "food", 4, "Lay down food"),
        brush("Grass", "grass", 4, "Sow grass"),
        brush("Sickness", "sickness", 3, "Sicken creatures and foul the ground"),
        brush("Startle", "startle", 8, "Scatter walkers"),
        brush("Walkers", "walkers", 3, "Add walkers"),
        Self::BODIES,
        brush("Cull", "cull", 4, "Take creatures out of the world"),
        Self::PAINT,
        Self {
            strokes: false,
            ..brush("Fill", "fill", 0, "Fill a patch of like cells with the chosen type")
        },
    ];

    /// It is smaller in a small world.
    pub fn sized_for(self, space: Space) -> Self {
        Self { radius: (i32::from(self.radius) * space.size().max_element().min(50) / 50) as u8, ..self }
    }
}

impl Stage {
    /// Uses the tool in hand at a pixel. `from` is where the same stroke last used it.
    pub fn stroke(&mut self, from: Option<Cell>, pixel: Vec2) -> Option<Cell> {
        let (tool, space) = (self.tool?, self.view.space);
        let to = self.view.world_from_screen(pixel).filter(|_| self.view.world_rect().contains(pixel))?;
        let Some(from) = from else {
            self.dab(tool, to.cell, false);
            return Some(to.cell);
        };
        let (way, spacing) = (
            space.between(Place::centre(from), Place::centre(to.cell)),
            (f32::from(tool.radius) * 0.7).max(1.0),
        );
        let pours = tool.act == Tool::PAINT.act
            && self.world.get::<Board>().is_some_and(|board| board.at(to.cell) != self.desk.editor.brush);
        let dabs = ((way.length() / spacing) as u32).clamp(pours.into(), 200);
        if !tool.strokes || dabs == 0 {
            return Some(from);
        }
        for dab in 1..=dabs {
            let place = space.moved(Place::centre(from), way * dab as f32 / dabs as f32);
            place.into_iter().for_each(|place| self.dab(tool, place.cell, true));
        }
        Some(to.cell)
    }

    pub fn dab(&mut self, tool: Tool, cell: Cell, continues: bool) {
        let mut act = json!({ "act": tool.act, "x": cell.x, "y": cell.y, "radius": tool.radius });
        match (tool.act, self.world.get::<Board>(), self.desk.designed()) {
            ("paint" | "fill", Some(board), _) => {
                act["type"] =
                    board.rules().types.get(self.desk.editor.brush).map(|kind| kind.name.clone()).into()
            }
            ("bodies", _, Some(bench)) => {
                (act["genome"], act["name"], act["count"]) =
                    (bench.design.to_toml().into(), bench.name.trim().into(), bench.count.into());
            }
            _ => {}
        }
        self.act(act, continues);
    }
}
