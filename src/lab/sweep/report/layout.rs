//! Which combinations the charts draw. Each line is one combination's or runs through several, and none is a mean over
//! other settings, which could hide how two of them act together.

use maud::{Markup, html};

use crate::lab::sweep::Experiment;

/// The most levels of a factor that a chart draws.
pub(super) const MOST_LEVELS: usize = 32;

/// At most this many of some things, evenly spaced from the first to the last.
pub(super) fn spaced(count: usize, most: usize) -> Vec<usize> {
    let taken = count.min(most);
    (0..taken).map(|number| number * (count - 1) / (taken - 1).max(1)).collect()
}

/// Says so, if charts leave some things out.
pub(super) fn omission(drawn: usize, of: usize, things: &str) -> Markup {
    html! {
        @if drawn < of { p.note { "This draws " (drawn) " of the " (of) " " (things) ", evenly spaced. The CSV files have them all." } }
    }
}

impl Experiment {
    /// The factors with more than one level. Sampled ones come first, then numbers, and then those with more levels.
    pub(super) fn charted_factors(&self) -> Vec<usize> {
        let mut charted: Vec<_> =
            (0..self.factors.len()).filter(|&it| self.factors[it].levels.len() > 1).collect();
        charted.sort_by_key(|&it| {
            let factor = &self.factors[it];
            std::cmp::Reverse((factor.is_sampled(), factor.number(0).is_some(), factor.levels.len()))
        });
        charted
    }

    /// The levels of a factor that are drawn, with numbers in rising order.
    pub(super) fn drawn_levels(&self, factor: usize, most: usize) -> Vec<usize> {
        let factor = &self.factors[factor];
        let mut levels: Vec<_> = (0..factor.levels.len()).collect();
        levels.sort_by(|&a, &b| factor.number(a).unwrap_or(0.0).total_cmp(&factor.number(b).unwrap_or(0.0)));
        spaced(levels.len(), most).into_iter().map(|place| levels[place]).collect()
    }

    /// The panels for charts that each span these factors: every one's first combination and caption, and how many
    /// there would be with no limit.
    pub(super) fn panels(&self, spanned: &[usize], most: usize) -> (Vec<(usize, String)>, usize) {
        let is_first =
            |&combination: &usize| spanned.iter().all(|&factor| self.level(factor, combination) == 0);
        let firsts: Vec<_> = (0..self.combinations()).filter(is_first).collect();
        let mut others = self.charted_factors();
        others.retain(|factor| !spanned.contains(factor) && !self.factors[*factor].is_sampled());
        let panel = |place: usize| {
            let settings = others.iter().map(|&it| self.factors[it].describe(self.level(it, firsts[place])));
            (firsts[place], Vec::from_iter(settings).join(", "))
        };
        (spaced(firsts.len(), most).into_iter().map(panel).collect(), firsts.len())
    }
}
