//! A change to the rules, on its way to becoming an act.

use serde_json::{Value, json};

use crate::rewrite::{After, Before, Rule, RuleSet, RuleSetError, Term};

pub(super) struct Draft {
    /// The rules that it is a change of.
    running: RuleSet,
    pub set: RuleSet,
    /// For each of its types, the running one that it is, whatever its name and place now. A new type has none.
    pub types_from: Vec<Option<usize>>,
}

impl Draft {
    pub fn of(running: &RuleSet) -> Self {
        Self {
            running: running.clone(),
            set: running.clone(),
            types_from: (0..running.types.len()).map(Some).collect(),
        }
    }

    pub fn is_of(&self, running: &RuleSet) -> bool {
        self.running == *running
    }

    /// The new rules and the act that brings them in, or why they are not sound. `None` if nothing has changed.
    ///
    /// A rule whose pictures have changed is switched off, since half of a drawing could flood the world.
    pub fn into_act(mut self) -> Option<Result<(RuleSet, Value), RuleSetError>> {
        if self.set == self.running {
            return None;
        }
        if counts(&self.set) == counts(&self.running) {
            for (rule, running) in self.set.rules.iter_mut().zip(&self.running.rules) {
                rule.on &= at_largest(rule).cells == at_largest(running).cells && rule.terms == running.terms;
            }
        }
        Some(self.set.check().map(|()| {
            let act = json!({ "act": "rules", "rules": self.set.to_toml(), "types_from": self.types_from });
            (self.set, act)
        }))
    }
}

fn counts(set: &RuleSet) -> [usize; 3] {
    [set.types.len(), set.groups.len(), set.rules.len()]
}

fn at_largest(rule: &Rule) -> Rule {
    resized(rule, Rule::LARGEST_SIDE, Rule::LARGEST_SIDE)
}

fn resized(rule: &Rule, width: usize, height: usize) -> Rule {
    let mut rule = rule.clone();
    rule.resize(width, height);
    rule
}

/// What shrinking has cut from the open rule, so that growing it again brings that back.
#[derive(Default)]
pub(super) struct CutCells {
    /// The open rule's number, and how many types, groups and rules there are. Cut cells mean nothing if these change.
    belongs_to: (usize, [usize; 3]),
    /// The rule's cells at its largest size, with all that was cut.
    whole: Option<Vec<(Before, After)>>,
    /// The terms of the cells that were cut.
    terms: Vec<Term>,
}

impl CutCells {
    pub fn turn_to(&mut self, rule: usize, set: &RuleSet) {
        if self.belongs_to != (rule, counts(set)) {
            *self = Self { belongs_to: (rule, counts(set)), ..Self::default() };
        }
    }

    pub fn resize(&mut self, rule: &mut Rule, width: usize, height: usize) {
        if (width, height) == (rule.width, rule.height()) {
            return;
        }
        let mut whole = at_largest(rule);
        whole.cells = self.whole.take().unwrap_or(whole.cells);
        // Whatever has been drawn since the last resize.
        let undrawn = resized(&whole, rule.width, rule.height()).cells;
        for (index, (&cell, _)) in
            rule.cells.iter().zip(undrawn).enumerate().filter(|(_, (now, then))| *now != then)
        {
            whole.cells[index / rule.width * Rule::LARGEST_SIDE + index % rule.width] = cell;
        }
        whole.terms.append(&mut self.terms);
        whole.sort_terms();
        *rule = resized(&whole, width, height);
        self.terms = whole.terms.into_iter().filter(|term| !rule.terms.contains(term)).collect();
        self.whole = Some(whole.cells);
    }
}
