//! What a rule's pictures can ask about the landscape, and do to it. None of it makes or loses mass.

use bevy::prelude::*;

use crate::body::Frame;
use crate::engine::{Cell, Ledger, Place, Space, each_entity, use_brush};
use crate::ground::{
    Burn, Fire, Food, FoodLaw, Grass, Ground, Light, Moisture, Soil, Taint, TaintLaw, Terrain, Tile,
};
use crate::herd::Walker;
use crate::rewrite::{Effect, Question, Reach, Survey, Word};

/// The moisture from which ground counts as wet, and the light from which it counts as lit.
const WET: f32 = 0.25;
const LIT: f32 = 0.5;

/// Each word that a rule can have. Effects on one cell happen in this order, so the ground changes first.
pub static LANDSCAPE_WORDS: [Word; 19] = [
    word("land", "terrain", [141, 176, 96])
        .asks("is neither rock nor water", |world, survey| tiles(world, survey, Tile::is_land)),
    word("water", "terrain", [96, 170, 226])
        .asks("is pond or is flooded", |world, survey| tiles(world, survey, Tile::is_water)),
    word("soil", "terrain", [216, 190, 140])
        .asks("is plain ground", |world, survey| tiles(world, survey, |tile| tile.ground == Ground::Soil))
        .makes("lays plain ground", |world, cell| lay(world, cell, Ground::Soil, "soil")),
    word("mud", "terrain", [196, 146, 104])
        .asks("is mud", |world, survey| tiles(world, survey, |tile| tile.ground == Ground::Mud))
        .makes("lays mud", |world, cell| lay(world, cell, Ground::Mud, "mud")),
    word("rock", "terrain", [165, 165, 165])
        .asks("is rock", |world, survey| tiles(world, survey, Tile::is_rock))
        .makes("raises rock", |world, cell| lay(world, cell, Ground::Rock, "rock")),
    word("pond", "terrain", [120, 164, 244])
        .asks("is pond", |world, survey| tiles(world, survey, |tile| tile.ground == Ground::Pond))
        .makes("digs a pond", |world, cell| lay(world, cell, Ground::Pond, "water")),
    word("spring", "terrain", [140, 214, 236]).makes("opens a spring", open_spring),
    word("lit", "sun", [250, 226, 130]).asks("is in daylight", |world, survey| {
        let light = world.resource::<Light>();
        survey.of_cells(|cell| light.at(cell) >= LIT);
    }),
    word("wet", "moisture", [110, 196, 200])
        .asks("is wet", |world, survey| survey.of_sheet(world.resource::<Moisture>(), |wet| wet >= WET))
        .makes("soaks the ground", |world, cell| within(|| world.resource_mut::<Moisture>().wet(cell, 1.0)))
        .undoes("dries the ground", dry),
    word("food", "food", [110, 204, 90])
        .asks("has food", |world, survey| survey.of_sheet(world.resource::<Food>(), |units| units > 0))
        .makes("turns its soil into food", grow_food)
        .undoes("turns its food into soil", rot_food),
    word("grass", "grass", [170, 206, 96])
        .asks("has grass", |world, survey| {
            let grass = world.resource::<Grass>();
            survey.of_cells(|cell| grass.tiles.leaf(cell) != 0);
        })
        .makes("sows grass", |world, cell| within(|| use_brush(world, "grass", cell)))
        .undoes("strips the grass", |world, cell| within(|| world.resource_mut::<Grass>().strip(cell))),
    word("fire", "fire", [255, 140, 50])
        .asks("is alight", |world, survey| {
            survey.of_sheet(world.resource::<Fire>().states(), Burn::is_alight)
        })
        .makes("lights dry ground", |world, cell| within(|| world.resource_mut::<Fire>().light(cell)))
        .undoes("puts a fire out", put_out),
    word("ash", "fire", [176, 168, 162]).asks("is burnt to ash", |world, survey| {
        survey.of_sheet(world.resource::<Fire>().states(), |state| state == Burn::Ash)
    }),
    word("fouled", "taint", [186, 130, 206])
        .asks("is fouled", |world, survey| survey.of_sheet(world.resource::<Taint>(), |ticks| ticks > 0))
        .makes("fouls the ground", foul)
        .undoes("cleans the ground", clean),
    word("body", "bodies", [240, 140, 170]).seeks("holds part of a body", |world, survey| {
        let space = *world.resource::<Space>();
        each_entity::<&Frame>(world, |frame| {
            frame.cells().filter_map(|cell| space.wrap(cell)).for_each(|cell| survey.mark(cell))
        });
    }),
    word("walker", "herd", [240, 236, 220])
        .seeks("holds a walker", |world, survey| {
            each_entity::<(&Walker, &Place)>(world, |(_, place)| survey.mark(place.cell))
        })
        .makes("adds a walker", |world, cell| brush(world, "walkers", cell)),
    word("sicken", "sickness", [170, 206, 70])
        .makes("sickens the creatures there", |world, cell| brush(world, "sickness", cell)),
    word("startle", "herd", [250, 200, 120])
        .makes("startles the walkers there", |world, cell| brush(world, "startle", cell)),
    word("cull", "terrain", [230, 96, 86])
        .makes("removes the creatures there", |world, cell| brush_keeping_mass(world, "cull", cell, cell)),
];

const fn word(name: &'static str, law: &'static str, colour: [u8; 3]) -> Word {
    Word { name, law, colour, question: None, effects: [None, None] }
}

impl Word {
    const fn asks(self, meaning: &'static str, answer: fn(&World, &mut Survey)) -> Self {
        Self { question: Some(Question { meaning, answer, is_slow: false }), ..self }
    }

    /// Asks about creatures.
    const fn seeks(self, meaning: &'static str, answer: fn(&World, &mut Survey)) -> Self {
        Self { question: Some(Question { meaning, answer, is_slow: true }), ..self }
    }

    const fn makes(mut self, meaning: &'static str, apply: fn(&mut World, Cell) -> Reach) -> Self {
        self.effects[0] = Some(Effect { meaning, apply });
        self
    }

    const fn undoes(mut self, meaning: &'static str, apply: fn(&mut World, Cell) -> Reach) -> Self {
        self.effects[1] = Some(Effect { meaning, apply });
        self
    }
}

fn tiles(world: &World, survey: &mut Survey, test: impl Fn(Tile) -> bool) {
    survey.of_sheet(world.resource::<Terrain>().tiles(), test);
}

/// Makes a change that stays within its cell.
fn within<R>(change: impl FnOnce() -> R) -> Reach {
    change();
    Reach::Cell
}

fn brush(world: &mut World, name: &str, cell: Cell) -> Reach {
    use_brush(world, name, cell);
    Reach::Beyond
}

/// The mass that a brush would take out of the world becomes soil in the cell `refuge`, which is not rock.
fn brush_keeping_mass(world: &mut World, name: &str, cell: Cell, refuge: Cell) -> Reach {
    let before = world.resource::<Ledger>().expected();
    use_brush(world, name, cell);
    let taken = before - world.resource::<Ledger>().expected();
    if taken > 0 {
        if let Some(soil) = world.resource_mut::<Soil>().touch(refuge) {
            *soil += taken as u32;
        }
        world.resource_mut::<Ledger>().book("soil", taken as i64);
    }
    Reach::Beyond
}

/// What new rock buries goes to the nearest open cell in a straight line. With none, no rock is raised.
fn lay(world: &mut World, cell: Cell, ground: Ground, name: &str) -> Reach {
    let terrain = world.resource::<Terrain>();
    if terrain.tile(cell).ground == ground {
        return Reach::Cell;
    }
    let is_open = |&other: &Cell| other != cell && !terrain.tile(other).is_rock();
    match (ground == Ground::Rock).then(|| terrain.tiles().space().outward(cell).find(is_open)) {
        None => brush(world, name, cell),
        Some(Some(refuge)) => brush_keeping_mass(world, name, cell, refuge),
        Some(None) => Reach::Beyond,
    }
}

fn open_spring(world: &mut World, cell: Cell) -> Reach {
    if world.resource::<Terrain>().springs().iter().all(|spring| spring.cell != cell) {
        use_brush(world, "spring", cell);
    }
    Reach::Beyond
}

fn dry(world: &mut World, cell: Cell) -> Reach {
    within(|| world.resource_mut::<Moisture>().touch(cell).map(|moisture| *moisture = 0.0))
}

fn foul(world: &mut World, cell: Cell) -> Reach {
    let law = world.resource::<TaintLaw>().clone();
    within(|| world.resource_mut::<Taint>().foul(cell, &law))
}

fn clean(world: &mut World, cell: Cell) -> Reach {
    within(|| world.resource_mut::<Taint>().touch(cell).map(|ticks| *ticks = 0))
}

fn put_out(world: &mut World, cell: Cell) -> Reach {
    let mut fire = world.resource_mut::<Fire>();
    within(|| fire.states().at(cell).is_some_and(Burn::is_alight).then(|| fire.set(cell, Burn::Ash)))
}

fn grow_food(world: &mut World, cell: Cell) -> Reach {
    let room =
        world.resource::<FoodLaw>().most.saturating_sub(world.resource::<Food>().at(cell).unwrap_or(0));
    let soil = world.resource::<Soil>().at(cell).filter(|_| world.resource::<Terrain>().tile(cell).is_land());
    let units = soil.unwrap_or(0).min(room.into());
    if let Some(soil) = world.resource_mut::<Soil>().touch(cell) {
        *soil -= units;
    }
    within(|| world.resource_mut::<Food>().touch(cell).map(|food| *food += units as u8))
}

fn rot_food(world: &mut World, cell: Cell) -> Reach {
    within(|| {
        world.resource_scope(|world, mut food: Mut<Food>| food.rot(cell, &mut world.resource_mut::<Soil>()))
    })
}
