//! Rewrite rules: wherever a rule's picture before matches the world, it becomes the picture after.
//!
//! Every match fires at its rule's rate, by itself. The matches are kept in an index that is mended around each
//! change, and events are drawn from it directly.

mod acts;
mod board;
mod index;
mod removal;
mod rules;
mod snad;
mod text;
mod variants;

use std::path::Path;

use bevy::prelude::*;

pub use board::Board;
pub use rules::{After, Before, CellType, Group, Rule, RuleSet, RuleSetError, Scatter};

use crate::engine::files::{LoadError, parse_named};
use crate::engine::{Law, LawError, Phase, Registrar, Space, Tool};

/// The rule sets that a scene can name.
pub const BUILT_IN_RULES: [(&str, &str); 6] = [
    ("sand", include_str!("../../assets/rules/sand.toml")),
    ("worms", include_str!("../../assets/rules/worms.toml")),
    ("bees", include_str!("../../assets/rules/bees.toml")),
    ("fire", include_str!("../../assets/rules/fire.toml")),
    ("maze", include_str!("../../assets/rules/maze.toml")),
    ("plant", include_str!("../../assets/rules/plant.toml")),
];

/// A built-in rule set by name, a rule set's own text, or a file in a folder if one is given.
pub fn rules_in(name: &str, folder: Option<&Path>) -> Result<RuleSet, LoadError<RuleSetError>> {
    parse_named("rule set", name, &BUILT_IN_RULES, folder, RuleSet::read)
}

crate::settings! {
    /// Cells of named types, and rules that rewrite them.
    pub struct RewriteLaw {
        /// The rule set: sand, worms, bees, fire, maze or plant, or a file of TOML or of snad's JSON.
        rules: String = "sand".into();
        /// The most work in one tick, in millions of cells looked at. Past it, all the rules slow down alike.
        effort: f32 = 20.0, 0.001..=1e6;
        /// Whether a rule that is longer than a torus may take one cell for two of its own. Old saves and links do.
        self_match: bool = false;
    }
}

impl RewriteLaw {
    /// About how many bytes a world of these rules takes.
    pub(crate) fn memory(&self, space: Space) -> u64 {
        rules_in(&self.rules, None).map_or(0, |rules| Board::memory(&rules, space))
    }
}

impl Law for RewriteLaw {
    const NAME: &'static str = "rewrite";
    const FIXED: &'static [&'static str] = &["rules", "self_match"];

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        let (space, stream) = (law.dense_space()?, law.stream());
        let rules = rules_in(&self.rules, None).map_err(|error| law.refuse("rules", error.to_string()))?;
        let mut board = Board::start(rules, space, stream).map_err(|problem| law.refuse("rules", problem))?;
        board.apply_settings(self);
        law.state(board)
            .named("board")
            .reseeds(|board: &mut Board| &mut board.stream)
            .on_resume(|world| world.resource::<Board>().fits(world));
        law.on_resume(|world| {
            apply_settings(world);
            Ok(())
        });
        law.systems(Phase::Sweep, |mut board: ResMut<Board>, law: Res<Self>| {
            board.fire_for_a_tick((law.effort * 1e6) as u64)
        });
        law.act::<acts::Paint>().act::<acts::Fill>().act::<acts::Edit>();
        law.notice(|world| {
            let slowed = "The rules ask for more work in a tick than rewrite.effort allows, so they all run slower than their rates.";
            world.resource::<Board>().is_overworked().then(|| slowed.into())
        });
        law.reading("rewrites", |board: Res<Board>| board.rewrites());
        law.reading("matches", |board: Res<Board>| board.match_counts().sum::<usize>());
        law.tool(Tool::brush("paint", 2, "Paint cells of the chosen type"));
        law.tool(Tool::stamp("fill", 0, "Fill a patch of like cells with the chosen type"));
        Ok(())
    }
}

/// For a board that has just been loaded, or given new rules.
fn apply_settings(world: &mut World) {
    world.resource_scope(|world, mut board: Mut<Board>| board.apply_settings(world.resource()));
}
