//! Charts over the whole run.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::body::Census;
use crate::engine::{Ledger, Simulation, Trends};
use crate::history::{Recorder, Sample};
use crate::picture::palette;
use crate::runner::Choice;
use crate::species::{Headcount, Taxonomy};

/// Every chart that a world has.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Charts {
    /// The bodies of the largest species, or of the largest lineages in a world that has no species.
    pub lineages: Option<Chart>,
    /// The readings.
    pub trends: Vec<Chart>,
}

/// Some quantities by tick.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    /// What it shows.
    pub title: String,
    /// What its values count.
    pub unit: String,
    /// Whether each series stands on the ones before. Its values then include theirs.
    pub is_stacked: bool,
    /// At least one.
    pub series: Vec<Series>,
}

/// One line of a chart.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Series {
    /// Its name in the key.
    pub name: String,
    /// In sRGB. The series of everything else has none.
    pub colour: Option<Vec3>,
    /// Whom a click on its name selects.
    pub choice: Option<Choice>,
    /// Ticks and values.
    #[serde(with = "crate::picture::bytes")]
    pub points: Vec<[f64; 2]>,
}

/// A colour for each place that holds mass, in the ledger's order.
pub fn mass_colours() -> impl Iterator<Item = Vec3> {
    let colours =
        [palette::SOIL, palette::SPARSE_FOOD.lerp(palette::RICH_FOOD, 0.3), palette::WARM, palette::COOL];
    colours.into_iter().chain(std::iter::repeat(palette::ROCK))
}

impl Chart {
    fn lines(title: &str, unit: &str, series: Vec<Series>) -> Option<Self> {
        (!series.is_empty()).then(|| Self {
            title: title.into(),
            unit: unit.into(),
            is_stacked: false,
            series,
        })
    }

    fn stack(title: &str, unit: &str, mut series: Vec<Series>) -> Option<Self> {
        let mut floor = vec![0.0; series.first()?.points.len()];
        for series in &mut series {
            for ([_, value], under) in series.points.iter_mut().zip(&mut floor) {
                *under += *value;
                *value = *under;
            }
        }
        Some(Self { is_stacked: true, ..Self::lines(title, unit, series)? })
    }

    pub(super) fn of_species(world: &Simulation) -> Option<Self> {
        let record = world.get::<Taxonomy>()?.record();
        let shown = record.largest(12, |id| record.species[&id].ended.is_none());
        let of = |bodies: &dyn Fn(&Headcount) -> u64| {
            record.headcounts.iter().map(|count| [count.tick as f64, bodies(count) as f64]).collect()
        };
        let named = shown.iter().map(|&id| Series {
            name: record.species[&id].name.clone(),
            colour: Some(palette::of_bytes(record.species[&id].colour)),
            choice: Some(Choice::MemberOf(id)),
            points: of(&|count| count.of(id)),
        });
        let rest = (shown.len() < record.species.len()).then(|| Series {
            name: "the rest".into(),
            colour: None,
            choice: None,
            points: of(&|count| count.total() - shown.iter().map(|&id| count.of(id)).sum::<u64>()),
        });
        Self::stack("Species over time", "bodies", named.chain(rest).collect())
    }

    pub(super) fn of_lineages(world: &Simulation) -> Option<Self> {
        let (samples, census) = (&world.get::<Recorder>()?.samples, world.get::<Census>()?);
        let shown = Sample::largest_ever(samples, 8, |lineage| census.names.contains_key(&lineage));
        let of = |bodies: &dyn Fn(&Sample) -> u64| {
            samples.iter().map(|sample| [sample.tick as f64, bodies(sample) as f64]).collect()
        };
        let named = shown.iter().map(|&lineage| Series {
            name: census.name(lineage),
            colour: Some(palette::lineage(lineage)),
            choice: Some(Choice::BestOf(lineage)),
            points: of(&|sample| sample.bodies(lineage)),
        });
        let points =
            of(&|sample| sample.living() - shown.iter().map(|&lineage| sample.bodies(lineage)).sum::<u64>());
        let rest = Series { name: "the rest".into(), colour: None, choice: None, points };
        Self::stack("The largest lineages", "bodies", named.chain([rest]).collect())
    }

    pub(super) fn of_trends(world: &Simulation) -> Vec<Self> {
        let Some(trends) = world.get::<Trends>() else { return Vec::new() };
        let colours = || [palette::WARM, palette::COOL, palette::SICK_WOOL, palette::MEAL].into_iter();
        let series = |keys: &[&str], colours: &mut dyn Iterator<Item = Vec3>| -> Vec<Series> {
            let of = |(key, colour): (&&str, Vec3)| {
                Some(Series {
                    name: key.replace('_', " "),
                    colour: Some(colour),
                    choice: None,
                    points: trends.of(key)?,
                })
            };
            keys.iter().zip(colours).filter_map(of).collect()
        };

        let mut minds = series(&["learners", "planners", "sleepers", "tasters"], &mut colours());
        let bodies = trends.of("bodies").unwrap_or_default();
        for (point, [_, bodies]) in minds.iter_mut().flat_map(|series| series.points.iter_mut().zip(&bodies))
        {
            point[1] *= 100.0 / bodies.max(1.0);
        }
        let places: Vec<_> = world.resource::<Ledger>().accounts().iter().map(|&(place, _)| place).collect();
        let mut mass = series(&places, &mut mass_colours());
        weigh_the_bodies(&mut mass, &trends.of("mass").unwrap_or_default());

        let charts = [
            Self::lines(
                "Populations",
                "creatures",
                series(&["bodies", "walkers", "hunters"], &mut colours()),
            ),
            Self::lines("Minds", "% of bodies", minds),
            Self::lines("Sickness", "creatures", series(&["sick_bodies", "sick"], &mut colours())),
            Self::lines("Fire", "cells", series(&["alight", "ash"], &mut colours())),
            Self::stack("Mass by place", "units", mass),
            Self::lines("Grass", "tiles", series(&["grass"], &mut colours().skip(3))),
            Self::lines("Rules", "places", series(&["matches"], &mut colours())),
        ];
        charts.into_iter().flatten().collect()
    }
}

/// The bodies' reading counts heads, so their mass is what the other places leave of the total.
fn weigh_the_bodies(places: &mut [Series], total: &[[f64; 2]]) {
    let Some(held) = places.iter().position(|series| series.name == "bodies") else { return };
    let others = |row: usize| {
        let others = places.iter().filter(|series| series.name != "bodies");
        others.filter_map(|series| series.points.get(row)).map(|[_, units]| units).sum::<f64>()
    };
    places[held].points =
        total.iter().enumerate().map(|(row, &[tick, total])| [tick, total - others(row)]).collect();
}
