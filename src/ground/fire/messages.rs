//! The fire of messages. In phase one, burning fuel loses load and posts requests to its eight neighbours and
//! to its cell's other fuels. In phase two, each fuel weighs its mail against its own dryness, and may flag
//! itself to burn from the next phase one.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Burn, Conditions, Fire};
use crate::engine::maths::Bounded;
use crate::engine::{Cell, Grid, Roll, Stream};
use crate::ground::landforms::Noise;

/// Each way is the opposite of the one four along.
const WAYS: [Cell; 8] = [
    Cell::new(1, 0),
    Cell::new(1, 1),
    Cell::new(0, 1),
    Cell::new(-1, 1),
    Cell::new(-1, 0),
    Cell::new(-1, -1),
    Cell::new(0, -1),
    Cell::new(1, -1),
];
const GRASS: usize = 0;
const WOOD: usize = 2;
/// Urgency is posted in whole numbers of this, so that its sum does not depend on the order of the mail.
const URGENCY_UNIT: f32 = 1.0 / 256.0;

crate::settings! {
    /// One kind of fuel.
    pub struct FuelLaw {
        /// The steps of the fire that a cell's load of this fuel burns for, on average.
        load: u16 = 24, 0..=20_000;
        /// The share of this fuel that is water, on average. Damp fuel catches less, and at 1 never.
        moisture: f32 = 0.1, 0.0..=1.0;
        /// The heat that this fuel sends to each side at each step as it burns, on level ground in still air.
        intensity: f32 = 1.0, 0.0..=10.0;
        /// Times its moisture, this is the heat that this fuel must receive before it can catch.
        reluctance: f32 = 1.0, 0.0..=100.0;
    }
}

crate::settings! {
    /// The fire of messages.
    pub struct MessageLaw {
        /// The chance at each step that dry fuel catches, for each unit of heat beyond what it needs.
        response: f32 = 0.04, 0.0..=1.0;
        /// How much fire favours climbing: heat is multiplied by exp(this x slope). Slope and wind together
        /// saturate at about 55 times.
        uphill: f32 = 1.2, 0.0..=10.0;
        /// The heat that burning fuel gives to the other fuels of its cell, as a multiple of its intensity.
        within: f32 = 2.0, 0.0..=10.0;
        /// How much loads and moisture vary from place to place, from 0 (not at all) to 1.
        patchiness: f32 = 0.8, 0.0..=1.0;
        /// The width of a patch of thick, thin, damp or dry fuel, in cells.
        patches: f32 = 22.0, 1.0..=4096.0;
        /// The 1-hour fuel.
        grass: FuelLaw = FuelLaw::default();
        /// The 10-hour fuel.
        twigs: FuelLaw = FuelLaw { load: 50, moisture: 0.2, intensity: 0.8, reluctance: 12.0 };
        /// The 100-hour fuel.
        wood: FuelLaw = FuelLaw { load: 260, moisture: 0.35, intensity: 0.5, reluctance: 24.0 };
    }
}

/// One cell's grass, twigs and wood.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fuels {
    /// What the cell as a whole is doing.
    pub state: Burn,
    /// Whether the grass, the twigs and the wood are alight.
    pub burning: [bool; 3],
    /// The sweeps that each can still burn for.
    pub load: [u16; 3],
    /// The share of each that is water, in 255ths.
    pub moisture: [u8; 3],
    /// The loads before any fire.
    full: [u16; 3],
    /// The requests posted along each of [`WAYS`], and last to the cell itself. Empty between sweeps.
    #[serde(skip)]
    outbox: [u16; 9],
}

impl MessageLaw {
    pub(super) fn kinds(&self) -> [&FuelLaw; 3] {
        [&self.grass, &self.twigs, &self.wood]
    }

    /// Grass is thin where wood is thick, and damp in places of its own.
    pub(super) fn fuel(
        &self,
        states: &Grid<Burn>,
        stream: &mut Stream,
        finish: impl Fn(Fuels, Cell) -> Fuels,
    ) -> Grid<Fuels> {
        let [woods, damp] = [0, 1].map(|_| Noise::new(states.space(), self.patches, stream));
        Grid::from_fn(states.space(), |cell| {
            let [wooded, damp] =
                [&woods, &damp].map(|noise| self.patchiness * (3.0 * noise.at(cell)).clamp(-1.0, 1.0));
            let thickness = [1.0 - 0.4 * wooded, 1.0 + wooded, (1.0 + 2.0 * wooded).at_least(0.0)];
            let load = [0, 1, 2].map(|kind| (f32::from(self.kinds()[kind].load) * thickness[kind]) as u16);
            let moisture = self.kinds().map(|kind| (255.0 * kind.moisture * (1.0 + damp)).round() as u8);
            let fuels = Fuels {
                state: states.at(cell).unwrap_or(Burn::Bare),
                burning: [false; 3],
                load,
                moisture,
                full: load,
                outbox: [0; 9],
            };
            finish(fuels, cell)
        })
    }
}

impl Fuels {
    pub(super) fn with(self, load: [u16; 3], moisture: [u8; 3]) -> Self {
        Self { load, full: load, moisture, ..self }
    }

    pub(super) fn made(self, state: Burn) -> Self {
        // A spark takes to the finest fuel that there is.
        let finest = (GRASS..=WOOD).find(|&kind| self.load[kind] > 0).unwrap_or(GRASS);
        let burning = [0, 1, 2].map(|kind| state.is_alight() && kind == finest);
        Self { state, burning, load: if state == Burn::Dry { self.full } else { self.load }, ..self }
    }

    /// The first half of a sweep: burns this cell's fuel down, and posts requests to its neighbours. It reads no other
    /// cell's fuel.
    pub fn burn(mut self, cell: Cell, conditions: Conditions) -> Self {
        if !self.state.is_alight() {
            return self;
        }
        let Conditions { law, heights, wind, .. } = conditions;
        let mut intensity = 0.0;
        for (kind, fuel) in
            law.messages.kinds().into_iter().enumerate().filter(|&(kind, _)| self.burning[kind])
        {
            intensity += fuel.intensity;
            self.load[kind] = self.load[kind].saturating_sub(1);
        }
        let wind = wind.map_or(Vec2::ZERO, |wind| wind.in_cell(cell)) * law.lean as f32;
        let height = heights.at(cell).unwrap_or(0.0);
        // All the exponents come first, so that the slow calls for their powers overlap.
        let mut favours = [0.0; 8];
        for (favour, way) in favours.iter_mut().zip(WAYS) {
            let rise = heights.at(cell + way).map_or(0.0, |there| there - height);
            *favour = (wind.dot(way.as_vec2()) + law.messages.uphill * rise) / way.as_vec2().length();
        }
        let mut reaches = [law.messages.within; 9];
        for ((reach, favour), way) in reaches.iter_mut().zip(favours).zip(WAYS) {
            *reach = libm::expf(favour.clamp(-4.0, 4.0)) / way.length_squared() as f32;
        }
        for (request, reach) in self.outbox.iter_mut().zip(reaches) {
            // Never quite nothing, so that a cell that burns is a cell that changes, and its region stays awake.
            *request = (intensity * reach / URGENCY_UNIT).at_least(1.0) as u16;
        }
        self
    }

    /// The second half of a sweep: a cell reads the requests that [`burn`](Self::burn) posted, and may catch.
    pub fn answer(posted: &Grid<Self>, cell: Cell, conditions: Conditions, roll: Roll) -> Self {
        let mut fuels = posted.at(cell).expect("a sweep stays in the world");
        if fuels.state != Burn::Dry && !fuels.state.is_alight() {
            return fuels;
        }
        let sent_here =
            |slot: usize| posted.at(cell - WAYS[slot]).map_or(0, |sender| u32::from(sender.outbox[slot]));
        let mail = (0..8).map(sent_here).sum::<u32>() + u32::from(std::mem::take(&mut fuels.outbox)[8]);
        if mail == 0 {
            return fuels;
        }
        let (law, first_draw) =
            (&conditions.law.messages, 3 * (cell.y * posted.space().width + cell.x) as u32);
        for (kind, fuel) in law.kinds().into_iter().enumerate() {
            let moisture = f32::from(fuels.moisture[kind]) / 255.0;
            let chance =
                law.response * (mail as f32 * URGENCY_UNIT - fuel.reluctance * moisture) * (1.0 - moisture);
            let catches = roll.unit(first_draw + kind as u32) < chance * conditions.tinder.at(cell);
            fuels.burning[kind] = fuels.load[kind] > 0 && (fuels.burning[kind] || catches);
        }
        fuels.state = match fuels.burning {
            [false, false, false] => fuels.state.min(Burn::Ash),
            [false, false, true] => Burn::Ember,
            _ => Burn::Flame,
        };
        fuels
    }
}

impl Fire {
    /// One sweep of the fire of messages. It does nothing to a fire of the other model.
    pub fn exchange_messages(&mut self, conditions: Conditions, roll: Roll) {
        let Self { states, fuels: Some(fuels), .. } = self else { return };
        fuels.sweep_stirred(|fuels, cell| {
            fuels.at(cell).expect("a sweep stays in the world").burn(cell, conditions)
        });
        fuels.sweep_stirred(|posted, cell| {
            let answered = Fuels::answer(posted, cell, conditions, roll);
            if states.at(cell) != Some(answered.state) {
                states.touch(cell).into_iter().for_each(|state| *state = answered.state);
            }
            answered
        });
    }
}
