//! Rewrite rules: wherever a rule's picture before matches the world, it becomes the picture after.
//!
//! Every match fires at its rule's rate, by itself. The matches are kept in an index that is mended around each
//! change, and events are drawn from it directly.

mod acts;
mod board;
mod index;
mod removal;
mod rules;
mod running;
mod snad;
mod terms;
mod text;
mod variants;
mod vocabulary;

use std::path::Path;

use bevy::prelude::*;

pub use board::Board;
pub use rules::{After, Before, CellType, Group, Nature, Rule, RuleSet, RuleSetError, Scatter};
pub use terms::Term;
pub use vocabulary::{Effect, Question, Word};
pub(crate) use vocabulary::{Reach, Survey, Vocabulary};

use crate::engine::files::{LoadError, parse_named};
use crate::engine::{ActDone, Law, LawError, Phase, Registrar, Space, Tool};

/// The built-in rule sets for a board of their own.
pub const BUILT_IN_RULES: [(&str, &str); 6] = [
    ("sand", include_str!("../../assets/rules/sand.toml")),
    ("worms", include_str!("../../assets/rules/worms.toml")),
    ("bees", include_str!("../../assets/rules/bees.toml")),
    ("fire", include_str!("../../assets/rules/fire.toml")),
    ("maze", include_str!("../../assets/rules/maze.toml")),
    ("plant", include_str!("../../assets/rules/plant.toml")),
];

/// The built-in rule sets that lie on a landscape. The last has no rules, and is there to be drawn on.
pub const LANDSCAPE_RULES: [(&str, &str); 5] = [
    ("lava", include_str!("../../assets/rules/lava.toml")),
    ("ice", include_str!("../../assets/rules/ice.toml")),
    ("hedges", include_str!("../../assets/rules/hedges.toml")),
    ("paths", include_str!("../../assets/rules/paths.toml")),
    ("blank", include_str!("../../assets/rules/blank.toml")),
];

/// Every rule set that a scene can name.
pub(crate) fn all_built_in_rules() -> Vec<(&'static str, &'static str)> {
    [&BUILT_IN_RULES[..], &LANDSCAPE_RULES].concat()
}

/// A built-in rule set by name, a rule set's own text, or a file in a folder if one is given.
pub fn rules_in(name: &str, folder: Option<&Path>) -> Result<RuleSet, LoadError<RuleSetError>> {
    parse_named("rule set", name, &all_built_in_rules(), folder, RuleSet::read)
}

crate::settings! {
    /// Cells of named types, and rules that rewrite them.
    pub struct RewriteLaw {
        /// The rule set: lava, ice, hedges or paths on terrain; sand, worms, bees, fire, maze or plant; or a file.
        rules: String = "sand".into();
        /// The most work in one tick, in millions of cells looked at. Past it, all the rules slow down alike.
        effort: f32 = 20.0, 0.001..=1e6;
        /// Whether a rule longer than a wrapping world may match one cell twice. Old saves and links have it on.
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
        let world = law.world();
        let checked =
            world.get_resource_or_init::<Vocabulary>().check(&rules).and(Board::check_size(&rules, space));
        checked.map_err(|problem| law.refuse("rules", problem))?;
        let answers = running::answers_for(&rules, law.world());
        law.derived(Board::start(rules, space, &answers, stream));
        running::connect(law.world()).map_err(|problem| law.refuse("rules", problem))?;
        allow_rules(law);
        law.reading("rewrites", |board: Res<Board>| board.rewrites());
        law.reading("matches", |board: Res<Board>| board.match_counts().sum::<usize>());
        Ok(())
    }
}

/// Lets a world have rules. Until it is given some it has no [`Board`], and its digest is as it would be without this.
pub(crate) fn allow_rules(law: &mut Registrar) {
    law.optional_state::<Board>().named("board").reseeds(|board: &mut Board| &mut board.stream);
    law.on_resume(running::connect).upon(|world, ActDone| running::look_again(world));
    law.systems(Phase::Sweep, running::run_a_tick);
    law.act::<acts::Paint>().act::<acts::Fill>().act::<acts::Edit>();
    law.notice(|world| {
        let slowed = "The rules ask for more work in a tick than rewrite.effort allows, so they all run slower than their rates.";
        world.get_resource::<Board>()?.is_overworked().then(|| slowed.into())
    });
    law.tool(Tool::brush("paint", 2, "Paint cells of the chosen type"));
    law.tool(Tool::stamp("fill", 0, "Fill a patch of like cells with the chosen type"));
}
