//! Using the brush in hand: the acts that a click or a drag makes.

use bevy::prelude::*;
use serde_json::{Value, json};

use super::Stage;
use crate::body::Genome;
use crate::engine::{Cell, Place, Tool};
use crate::runner::Request;

impl Stage {
    /// Takes a tool in hand. It is smaller in a small world, and one cell wide where a challenge counts cells.
    pub(super) fn pick_up(&mut self, tool: &Tool) {
        let radius = i32::from(tool.radius) * self.view.space.size().max_element().min(50) / 50;
        let lesson = Option::as_ref(&self.connection.snapshot.details.lesson);
        let radius =
            if lesson.is_some_and(|it| it.is_a_challenge) && tool.act != "bodies" { 0 } else { radius };
        self.stop_watching();
        self.tool = Some(Tool { radius: radius as u8, ..tool.clone() });
    }

    pub(super) fn is_in_hand(&self, tool: &Tool) -> bool {
        self.tool.as_ref().is_some_and(|held| held.act == tool.act)
    }

    /// Picks a tool up, or puts it down if it is in hand.
    pub(super) fn toggle_tool(&mut self, tool: &Tool) {
        if self.is_in_hand(tool) { self.tool = None } else { self.pick_up(tool) }
    }

    /// Releases some bodies as a named lineage, in the middle of what can be seen.
    pub(super) fn release(&mut self, genome: &Genome, name: &str, count: u8) {
        let Cell { x, y } =
            self.view.world_from_screen(self.middle_of_the_clearing()).unwrap_or(self.view.centre).cell;
        let (genome, name) = (genome.to_toml(), name.trim());
        let act = json!({ "act": "bodies", "x": x, "y": y, "radius": 8, "genome": genome, "name": name, "count": count });
        self.send_act(Request::Release(act));
    }

    /// Uses the tool in hand at a pixel. `from` is where the same stroke last used it.
    pub(super) fn stroke(&mut self, from: Option<Cell>, pixel: Vec2) -> Option<Cell> {
        let (tool, space) = (self.tool.clone()?, self.view.space);
        let to = self.view.world_from_screen(pixel).filter(|_| self.view.world_rect().contains(pixel))?;
        let Some(from) = from else {
            self.act(self.dab(&tool.act, tool.radius, to.cell), false);
            return Some(to.cell);
        };
        let way = space.between(Place::centre(from), Place::centre(to.cell));
        let spacing = (f32::from(tool.radius) * 0.7).max(1.0);
        let pours = tool.act == "paint" && self.has_run_off(to.cell);
        let dabs = ((way.length() / spacing) as u32).clamp(pours.into(), 200);
        if !tool.strokes || dabs == 0 {
            return Some(from);
        }
        for dab in 1..=dabs {
            if let Some(place) = space.moved(Place::centre(from), way * dab as f32 / dabs as f32) {
                self.act(self.dab(&tool.act, tool.radius, place.cell), true);
            }
        }
        Some(to.cell)
    }

    /// Whether the rules have taken away what was last painted in a cell, so that a held brush pours more.
    fn has_run_off(&self, cell: Cell) -> bool {
        let under = self.connection.snapshot.cell.as_ref().filter(|under| under.cell == cell);
        self.connection.has_done(self.last_change)
            && !self.connection.snapshot.world.has_terrain()
            && under.is_some_and(|under| Some(&under.kind) != self.paint().as_ref())
    }

    /// The name of the rewrite rules' type that the brush paints with.
    fn paint(&self) -> Option<String> {
        let editor = &self.panels.editor;
        Some(editor.rules(&self.connection.snapshot)?.types.get(editor.brush)?.name.clone())
    }

    /// One use of a tool, as an act.
    fn dab(&self, act: &str, radius: u8, cell: Cell) -> Value {
        let mut dab = json!({ "act": act, "x": cell.x, "y": cell.y, "radius": radius });
        match (act, self.panels.open_workshop()) {
            ("paint" | "fill", _) => dab["type"] = self.paint().into(),
            ("bodies", Some(workshop)) => {
                (dab["genome"], dab["name"], dab["count"]) =
                    (workshop.design.to_toml().into(), workshop.name.trim().into(), workshop.count.into());
            }
            _ => {}
        }
        dab
    }
}
