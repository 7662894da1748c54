//! The brush, the bucket, and changes to the rules.

use bevy::prelude::*;
use serde::Deserialize;

use super::running::{answers_for, connect};
use super::{Board, RewriteLaw, Vocabulary, rules_in};
use crate::engine::{Act, Clock, Disc, Law, STEPS, Seed, Space, ensure};

/// Gives the cells of a disc a type.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Paint {
    x: i32,
    y: i32,
    #[serde(default)]
    radius: u8,
    #[serde(rename = "type")]
    kind: String,
}

impl Paint {
    fn disc(&self) -> Disc {
        Disc { x: self.x, y: self.y, radius: self.radius }
    }

    fn kind(&self, world: &World) -> Result<usize, String> {
        world
            .get_resource::<Board>()
            .ok_or("this world has no rules yet, and so no types")?
            .rules()
            .type_named(&self.kind)
            .ok_or_else(|| format!("there is no type `{}`", self.kind))
    }
}

impl Act for Paint {
    const NAME: &'static str = "paint";

    fn check(&self, world: &World) -> Result<(), String> {
        self.disc().check(world).and(self.kind(world).map(drop))
    }

    fn apply(self, world: &mut World) {
        let (cells, kind) = (self.disc().cells(world), self.kind(world).expect("the act was checked"));
        let mut board = world.resource_mut::<Board>();
        cells.for_each(|cell| board.set(cell, kind));
    }
}

/// Gives a type to a cell, and to all the cells like it that it is joined to.
#[derive(Deserialize)]
pub(super) struct Fill(Paint);

impl Act for Fill {
    const NAME: &'static str = "fill";

    fn check(&self, world: &World) -> Result<(), String> {
        self.0.check(world)
    }

    fn apply(self, world: &mut World) {
        let (space, kind) = (*world.resource::<Space>(), self.0.kind(world).expect("the act was checked"));
        let (mut board, mut frontier) = (world.resource_mut::<Board>(), vec![self.0.disc().centre()]);
        let old = board.at(frontier[0]);
        while let Some(cell) = frontier.pop().filter(|_| old != kind) {
            if board.at(cell) == old {
                board.set(cell, kind);
                frontier.extend(STEPS.into_iter().filter_map(|step| space.wrap(cell + step)));
            }
        }
    }
}

/// Gives the world a built-in rule set, or the text of one, in place of any that it has.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Edit {
    rules: String,
    /// Whether the cells start again too.
    #[serde(default)]
    restart: bool,
    /// For each of the new types, the number of the present one whose cells it takes over, counted from 0, or null.
    types_from: Option<Vec<Option<usize>>>,
}

impl Act for Edit {
    const NAME: &'static str = "rules";

    fn check(&self, world: &World) -> Result<(), String> {
        let rules = rules_in(&self.rules, None).map_err(|error| error.to_string())?;
        let present = world.get_resource::<Board>().map_or(0, |board| board.rules().types.len());
        let fits = |from: &Vec<Option<usize>>| {
            from.len() == rules.types.len() && from.iter().flatten().all(|&old| old < present)
        };
        ensure(
            self.types_from.as_ref().is_none_or(fits),
            "types_from needs a present type's number, or null, for each type",
        )?;
        world.resource::<Vocabulary>().check(&rules)?;
        Board::check_size(&rules, *world.resource())
    }

    fn apply(self, world: &mut World) {
        let rules = rules_in(&self.rules, None).expect("the act was checked");
        let answers = answers_for(&rules, world);
        if let Some(mut board) = world.get_resource_mut::<Board>() {
            board.edit(rules, &answers, self.types_from, self.restart);
        } else {
            let mut stream = world.resource::<Seed>().stream(RewriteLaw::NAME);
            // So that a world that was reseeded gets other beginnings.
            let clock = world.resource::<Clock>();
            (clock.draw() != clock.tick).then(|| stream.refresh(clock.draw()));
            world.insert_resource(Board::start(rules, *world.resource(), &answers, stream));
        }
        connect(world).expect("the act was checked");
    }
}
