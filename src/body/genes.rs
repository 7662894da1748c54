//! The genes that are single numbers, and the ladders that they step along.

use std::ops::RangeInclusive;

use super::genome::within;
use super::{Genome, Taste};
use crate::brain::layout::{MOST_RECORD_CELLS, WINDOW};
use crate::engine::lanes::LANES;

crate::settings! {
    /// The values that each gene can take.
    pub struct Ladders {
        /// The values, in radians a tick, that mutation steps through for the speed of a body's gait.
        clock_rate: Vec<f32> = vec![0.12, 0.18, 0.25, 0.35, 0.5], Gene::ClockRate.limits();
        /// The values, in units of energy, that mutation steps through for when a grown body splits in two.
        split_at: Vec<u32> = vec![24, 32, 44, 60, 80], Gene::SplitAt.limits();
        /// The values that mutation steps through for the standard deviation of noise on muscle commands (-1 to 1).
        motor_noise: Vec<f32> = vec![0.0, 0.03, 0.08, 0.15], Gene::MotorNoise.limits();
        /// The values, in ticks, that mutation steps through for how far a body plans ahead. At 0 it does not.
        horizon: Vec<u32> = vec![0, 1, 2, 4], Gene::Horizon.limits();
        /// The values that mutation steps through for how far a plan may change a muscle command (-1 to 1).
        plan_radius: Vec<f32> = vec![0.25, 0.5, 1.0], Gene::PlanRadius.limits();
        /// The values, in multiples of 16, that mutation steps through for the rows in a brain's table of records.
        record_cells: Vec<u32> = vec![0, 128, 256, 512, 1024], Gene::RecordCells.limits();
        /// The values that mutation steps through for the share of an error that one write to the records corrects.
        record_rate: Vec<f32> = vec![0.2, 0.5, 1.0], Gene::RecordRate.limits();
        /// The values that mutation steps through for the learning rate of a brain's weights. At 0 they stay fixed.
        slow_rate: Vec<f32> = vec![0.0, 0.3, 1.0, 3.0], Gene::SlowRate.limits();
        /// The values that mutation steps through for how much a plan cares about food, energy, pain and speed.
        drives: Vec<f32> = vec![0.0, 0.25, 0.5, 1.0], Gene::FoodDrive.limits();
    }
}

impl Ladders {
    pub(super) fn check(&self) -> Result<(), String> {
        self.record_cells.iter().try_for_each(|&cells| check_record_cells(cells))
    }

    /// The rung next above or below `value`, or `value` itself at the end of the ladder.
    pub fn step(&self, gene: Gene, value: f32, up: bool) -> f32 {
        fn next(mut rungs: impl DoubleEndedIterator<Item = f32>, value: f32, up: bool) -> f32 {
            if up { rungs.find(|&rung| rung > value) } else { rungs.rfind(|&rung| rung < value) }
                .unwrap_or(value)
        }
        let whole = |rungs: &[u32]| next(rungs.iter().map(|&rung| rung as f32), value, up);
        let plain = |rungs: &[f32]| next(rungs.iter().copied(), value, up);
        match gene {
            Gene::ClockRate => plain(&self.clock_rate),
            Gene::SplitAt => whole(&self.split_at),
            Gene::MotorNoise => plain(&self.motor_noise),
            Gene::Horizon => whole(&self.horizon),
            Gene::PlanRadius => plain(&self.plan_radius),
            Gene::RecordCells => whole(&self.record_cells),
            Gene::RecordRate => plain(&self.record_rate),
            Gene::SlowRate => plain(&self.slow_rate),
            Gene::FoodDrive | Gene::EnergyDrive | Gene::PainDrive | Gene::SpeedDrive => plain(&self.drives),
            Gene::Sleep => whole(&[0, 1]),
            Gene::Diet => plain(&[0.0, 0.25, 0.5, 0.75, 1.0]),
            Gene::TasteRate => plain(&[0.0, 0.1, 0.3, 0.6]),
            Gene::LikesMint
            | Gene::LikesClover
            | Gene::LikesSorrel
            | Gene::LikesThyme
            | Gene::LikesCarrion
            | Gene::LikesGrazers
            | Gene::LikesHunters => plain(&[-1.0, -0.5, 0.0, 0.5, 1.0]),
        }
    }
}

fn check_record_cells(cells: u32) -> Result<(), String> {
    if cells.is_multiple_of(LANES as u32) {
        Ok(())
    } else {
        Err(format!("{cells} record cells is not a multiple of {LANES}"))
    }
}

/// Lists each gene once: its name, its limits, and where a genome keeps it.
macro_rules! genes {
    ($($gene:ident $name:literal $limits:expr => $($path:ident).+ $([$index:expr])?;)+) => {
        /// A gene that is one number. Sleep is 0 or 1.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Gene {
            $(#[doc = concat!("The gene for ", $name, ".")] $gene,)+
        }

        impl Gene {
            /// Every gene, in the order that tables list them.
            pub const ALL: [Self; [$($name),+].len()] = [$(Self::$gene),+];

            /// Its name for people, such as `"clock rate"`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$gene => $name,)+ }
            }

            /// The least and the most that a valid genome can have.
            pub fn limits(self) -> RangeInclusive<f32> {
                match self { $(Self::$gene => $limits,)+ }
            }

            /// Its value in a genome.
            pub fn of(self, genome: &Genome) -> f32 {
                match self { $(Self::$gene => genome.$($path).+$([$index])?.number(),)+ }
            }

            fn write(self, genome: &mut Genome, value: f32) {
                match self { $(Self::$gene => genome.$($path).+$([$index])? = Allele::from_number(value),)+ }
            }
        }
    };
}

genes! {
    ClockRate "clock rate" 0.0..=3.0 => temperament.clock_rate;
    SplitAt "split threshold" 8.0..=10_000.0 => split_at;
    MotorNoise "motor noise" 0.0..=1.0 => temperament.motor_noise;
    Horizon "horizon" 0.0..=WINDOW as f32 => temperament.horizon;
    PlanRadius "plan radius" 0.0..=2.0 => temperament.plan_radius;
    RecordCells "record cells" 0.0..=MOST_RECORD_CELLS as f32 => temperament.record_cells;
    RecordRate "record rate" 0.0..=1.0 => temperament.record_rate;
    SlowRate "slow rate" 0.0..=10.0 => temperament.slow_rate;
    FoodDrive "food drive" 0.0..=10.0 => temperament.drives.food;
    EnergyDrive "energy drive" 0.0..=10.0 => temperament.drives.energy;
    PainDrive "pain drive" 0.0..=10.0 => temperament.drives.pain;
    SpeedDrive "speed drive" 0.0..=10.0 => temperament.drives.speed;
    Sleep "sleep" 0.0..=1.0 => temperament.sleep;
    Diet "diet" 0.0..=1.0 => appetite.diet;
    TasteRate "taste rate" 0.0..=1.0 => appetite.taste_rate;
    LikesMint "likes mint" -1.0..=1.0 => appetite.likings[Taste::Mint];
    LikesClover "likes clover" -1.0..=1.0 => appetite.likings[Taste::Clover];
    LikesSorrel "likes sorrel" -1.0..=1.0 => appetite.likings[Taste::Sorrel];
    LikesThyme "likes thyme" -1.0..=1.0 => appetite.likings[Taste::Thyme];
    LikesCarrion "likes carrion" -1.0..=1.0 => appetite.likings[Taste::Carrion];
    LikesGrazers "likes grazers" -1.0..=1.0 => appetite.likings[Taste::Grazers];
    LikesHunters "likes hunters" -1.0..=1.0 => appetite.likings[Taste::Hunters];
}

impl Gene {
    /// The gene for an inborn liking.
    pub fn liking(taste: Taste) -> Self {
        Self::ALL[Self::LikesMint as usize + taste as usize]
    }

    /// Whether it is part of the [`Appetite`](super::Appetite), which only `flavours` and `hunting` read and mutate.
    pub fn is_of_appetite(self) -> bool {
        self as usize >= Self::Diet as usize
    }

    /// Its name in tables and scenes, such as `clock_rate`.
    pub fn key(self) -> String {
        self.name().replace(' ', "_")
    }

    /// Changes its value in a genome, without checking the limits. A diet that turns a grazer into a hunter, or back,
    /// brings the likings that suit it.
    pub fn set(self, genome: &mut Genome, value: f32) {
        if self == Self::Diet { genome.appetite.set_diet(value) } else { self.write(genome, value) }
    }

    /// Its value in a genome, as people read it.
    pub fn show(self, genome: &Genome) -> String {
        if self == Self::Sleep {
            ["no", "yes"][self.of(genome) as usize].into()
        } else {
            self.of(genome).to_string()
        }
    }

    pub(super) fn check(self, genome: &Genome) -> Result<(), String> {
        within(self.name(), self.of(genome), self.limits())?;
        if self == Self::RecordCells { check_record_cells(genome.temperament.record_cells) } else { Ok(()) }
    }
}

/// A type that a gene is stored as, to and from the number that stands for it.
trait Allele {
    fn number(self) -> f32;
    fn from_number(number: f32) -> Self;
}

impl Allele for f32 {
    fn number(self) -> f32 {
        self
    }

    fn from_number(number: f32) -> Self {
        number
    }
}

impl Allele for u32 {
    fn number(self) -> f32 {
        self as f32
    }

    fn from_number(number: f32) -> Self {
        number as u32
    }
}

impl Allele for bool {
    fn number(self) -> f32 {
        u8::from(self).into()
    }

    fn from_number(number: f32) -> Self {
        number > 0.5
    }
}
