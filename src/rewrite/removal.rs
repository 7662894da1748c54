//! Deleting a type or a group, and mending all that names it.

use super::{After, Before, Group, Rule, RuleSet};

impl RuleSet {
    /// Deletes a type other than the last one left. Rules that name it get the first type in its place, and are
    /// switched off.
    pub fn remove_type(&mut self, gone: usize) {
        self.types.remove(gone);
        let renumber = |kind: &mut usize| {
            let was_gone = *kind == gone;
            *kind = if was_gone { 0 } else { *kind - usize::from(*kind > gone) };
            was_gone
        };
        self.start.retain_mut(|scatter| !renumber(&mut scatter.kind));
        self.groups.iter_mut().for_each(|group| group.types.retain_mut(|kind| !renumber(kind)));
        for rule in &mut self.rules {
            for (before, after) in &mut rule.cells {
                if let Before::Type(kind) = before {
                    rule.on &= !renumber(kind);
                }
                if let After::Type(kind) = after {
                    rule.on &= !renumber(kind);
                }
            }
        }
        self.drop_empty_groups();
    }

    /// Deletes a group. Rules that name it get a blank in its place, and are switched off.
    pub fn remove_group(&mut self, gone: usize) {
        self.groups.remove(gone);
        for rule in &mut self.rules {
            for (before, after) in &mut rule.cells {
                match before {
                    Before::Group(group) if *group == gone => (*before, rule.on) = (Before::Anything, false),
                    Before::Group(group) => *group -= usize::from(*group > gone),
                    _ => {}
                }
                match after {
                    After::Group(group) if *group == gone => (*after, rule.on) = (After::Keep, false),
                    After::Group(group) => *group -= usize::from(*group > gone),
                    _ => {}
                }
            }
        }
    }

    fn drop_empty_groups(&mut self) {
        let is_drawn_from = |rules: &[Rule], group| {
            rules.iter().flat_map(|rule| &rule.cells).any(|cell| cell.1 == After::Group(group))
        };
        for index in (0..self.groups.len()).rev() {
            let Group { types, outside, .. } = &self.groups[index];
            if types.is_empty() && (!outside || is_drawn_from(&self.rules, index)) {
                self.remove_group(index);
            }
        }
    }
}
