//! What makes bodies alike or unlike: their shape, diet and gait.

use serde::{Deserialize, Serialize};

use crate::body::Genome;

/// The inherited traits by which species are told apart, for one body or as the mean of several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Form {
    /// The distance from the head to the farthest node, in cells.
    pub span: f32,
    /// The nodes of a grown body.
    pub nodes: f32,
    /// The muscles of a grown body.
    pub muscles: f32,
    /// The radians a tick of the clock that times its gait.
    pub clock_rate: f32,
    /// How well it digests meat, from 0 to 1.
    pub diet: f32,
}

impl Form {
    /// The form that a genome grows into.
    pub fn of(genome: &Genome) -> Self {
        Self {
            span: genome.span(),
            nodes: genome.nodes.len() as f32,
            muscles: genome.ports().count() as f32,
            clock_rate: genome.temperament.clock_rate,
            diet: genome.appetite.diet,
        }
    }

    /// How unlike two forms are. Each of these alone gives 1: spans in a ratio of 1.6, nodes in a ratio of 1.8,
    /// muscles or clocks in a ratio of about 4, and half the way from plants to meat.
    pub fn distance(&self, other: &Self) -> f32 {
        let ratio = |a: f32, b: f32, least: f32| libm::logf((a + least) / (b + least));
        let gaps = [
            ratio(self.span, other.span, 0.01) / 0.47,
            ratio(self.nodes, other.nodes, 0.01) / 0.59,
            ratio(self.muscles, other.muscles, 1.0) / 1.2,
            ratio(self.clock_rate, other.clock_rate, 0.01) / 1.4,
            (self.diet - other.diet) / 0.5,
        ];
        gaps.iter().map(|gap| gap * gap).sum::<f32>().sqrt()
    }

    /// Whether two forms are clearly different body plans: one is half as long again, or has two more nodes.
    pub fn has_another_plan_than(&self, other: &Self) -> bool {
        self.span >= 1.5 * other.span
            || other.span >= 1.5 * self.span
            || (self.nodes - other.nodes).abs() >= 2.0
    }

    /// The most forms among the first 16 of these that all have clearly different body plans.
    pub fn count_plans(forms: &[Self]) -> usize {
        let count = forms.len().min(16);
        let differs =
            |a: usize| (0..count).filter(move |&b| a == b || forms[a].has_another_plan_than(&forms[b]));
        let unlike: Vec<u32> = (0..count).map(|a| differs(a).map(|b| 1 << b).sum()).collect();
        let all_differ = |set: &u32| (0..count).all(|a| set & (1 << a) == 0 || set & !unlike[a] == 0);
        (0..1u32 << count).filter(all_differ).map(u32::count_ones).max().unwrap_or(0) as usize
    }

    /// The mean of some forms, summed in the order given. `None` if there are none.
    pub(super) fn mean(forms: impl Iterator<Item = Self>) -> Option<Self> {
        let (mut sums, mut count) = ([0.0; 5], 0.0);
        for form in forms {
            let traits = [form.span, form.nodes, form.muscles, form.clock_rate, form.diet];
            sums.iter_mut().zip(traits).for_each(|(sum, value)| *sum += f64::from(value));
            count += 1.0;
        }
        let [span, nodes, muscles, clock_rate, diet] = sums.map(|sum| (sum / count) as f32);
        (count > 0.0).then_some(Self { span, nodes, muscles, clock_rate, diet })
    }
}
