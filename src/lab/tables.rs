//! One run as tables: a row for each life, a row for each tick of one brain, and the family tree as Newick.

use std::collections::BTreeMap;

use crate::body::{Census, Fate, Gene, Genome, Life, Mind};
use crate::brain::Surprise;
use crate::brain::layout::*;
use crate::engine::Id;
use crate::history::FamilyTree;

/// A user's text as a cell that no spreadsheet takes for a formula.
pub fn text_cell(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.into() }
}

fn column(name: &str) -> String {
    name.replace(' ', "_")
}

pub fn life_heading() -> Vec<String> {
    let fixed = "id parent lineage lineage_name generation born died cause killer offspring meals bites kills model_error \
                 error_if_no_change nodes springs muscles policy_channels model_channels";
    fixed.split(' ').chain(Gene::ALL.map(Gene::name)).map(column).collect()
}

/// `end` is the tick and the fate of a body that has died.
pub fn life_row(
    id: Id,
    life: &Life,
    genome: &Genome,
    surprise: Surprise,
    end: Option<(u64, Fate)>,
    census: &Census,
) -> Vec<String> {
    let maybe = |number: Option<u64>| number.map(|number| number.to_string()).unwrap_or_default();
    let mean = |total: f64| {
        if surprise.moments > 0 {
            ((total / surprise.moments as f64) as f32).to_string()
        } else {
            String::new()
        }
    };
    let cause = end.map_or("", |(_, fate)| match fate {
        Fate::Starved => "starved",
        Fate::Burnt => "burnt",
        Fate::KilledBy(_) => "killed",
        Fate::Removed => "removed",
    });
    let (descent, deeds) = (life.descent, life.deeds);
    let mut row =
        vec![id.to_string(), maybe(descent.parent.map(|parent| parent.0)), descent.lineage.to_string()];
    row.push(census.names.get(&descent.lineage).map(|name| text_cell(name)).unwrap_or_default());
    row.extend([
        descent.generation.to_string(),
        life.born.to_string(),
        maybe(end.map(|(tick, _)| tick)),
        cause.into(),
    ]);
    row.push(maybe(end.and_then(|(_, fate)| Some(fate.killer()?.0))));
    row.extend([deeds.children, deeds.meals, deeds.bites, deeds.kills].map(|count| count.to_string()));
    row.extend([surprise.total, surprise.total_if_no_change].map(mean));
    row.extend(genome.sizes().map(|size| size.to_string()));
    row.extend(Gene::ALL.map(|gene| gene.of(genome).to_string()));
    row
}

/// Each column's name and value, for one brain on one tick.
pub fn trace_row(tick: u64, life: &Life, mind: &Mind) -> Vec<(String, String)> {
    let fixed = [("tick", tick), ("energy", life.energy.into()), ("asleep", mind.asleep.into())];
    let mut row: Vec<_> =
        fixed.into_iter().map(|(name, value)| (name.to_owned(), value.to_string())).collect();
    row.push(("error".into(), mind.surprise.latest.to_string()));
    let predicted = || INPUT_NAMES[..READINGS].iter().copied().chain(["gain"]);
    let mut group = |prefix: &str, names: &mut dyn Iterator<Item = &str>, values: &[f32]| {
        row.extend(
            names.zip(values).map(|(name, value)| (column(&format!("{prefix} {name}")), value.to_string())),
        );
    };
    group("input", &mut INPUT_NAMES.into_iter(), &*mind.input);
    group("proposed", &mut INPUT_NAMES[MOTOR..].iter().copied(), &mind.proposal);
    group("expected", &mut predicted(), &*mind.expected);
    group("outcome", &mut predicted(), &*mind.outcome);
    for (name, patch, window) in
        [("policy", &mind.policy, &mind.policy_window), ("model", &mind.model, &mind.model_window)]
    {
        let contexts = window.latest().iter().flat_map(|pulse| pulse.context.0).take(patch.channels());
        row.extend(
            contexts.zip(1..).map(|(context, channel)| (format!("{name}_{channel}"), context.to_string())),
        );
    }
    row
}

/// The founders hang from one root at tick 0. Each body is named by its id, and its branch is the ticks since its
/// ancestor's birth.
pub fn newick(tree: &FamilyTree) -> String {
    let mut children = BTreeMap::<_, Vec<_>>::new();
    tree.iter().for_each(|(&id, relative)| children.entry(relative.ancestor).or_default().push(id));
    // A line can be too long to recurse along.
    let (mut text, mut path) = (String::new(), vec![(None, 0)]);
    while let Some((body, written)) = path.pop() {
        if let Some(&child) = children.get(&body).and_then(|children| children.get(written)) {
            text.push(if written == 0 { '(' } else { ',' });
            path.extend([(body, written + 1), (Some(child), 0)]);
            continue;
        }
        text.extend((written > 0).then_some(')'));
        if let Some(id) = body {
            let since = tree[&id].ancestor.map_or(0, |ancestor| tree[&ancestor].born);
            text += &format!("{id}:{}", tree[&id].born.saturating_sub(since));
        }
    }
    text + ";\n"
}
