//! One run as tables: a row for each life, a row for each tick of one brain, and the family tree as Newick.

use std::collections::BTreeMap;

use crate::body::{Census, Fate, Gene, Genome, Life, Mind};
use crate::brain::Surprise;
use crate::brain::layout::*;
use crate::engine::Id;
use crate::history::FamilyTree;
use crate::species::Taxonomy;

/// A user's text as a cell that no spreadsheet takes for a formula.
pub(crate) fn text_cell(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.into() }
}

fn column(name: &str) -> String {
    name.replace(' ', "_")
}

pub(crate) fn life_heading() -> Vec<String> {
    let fixed = "id parent lineage lineage_name generation born died cause killer offspring meals bites kills model_error \
                 error_if_no_change nodes springs muscles policy_channels model_channels";
    fixed.split(' ').chain(Gene::ALL.map(Gene::name)).chain(["span", "species"]).map(column).collect()
}

/// `end` is the tick and the fate of a body that has died.
pub(crate) fn life_row(
    id: Id,
    life: &Life,
    genome: &Genome,
    surprise: Surprise,
    end: Option<(u64, Fate)>,
    census: &Census,
    taxonomy: Option<&Taxonomy>,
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
    let species = taxonomy.and_then(|taxonomy| taxonomy.species_of(id));
    row.extend([
        genome.span().to_string(),
        species.map(|(_, species)| text_cell(&species.name)).unwrap_or_default(),
    ]);
    row
}

/// Each column's name and value, for one brain on one tick.
pub(crate) fn trace_row(tick: u64, life: &Life, mind: &Mind) -> Vec<(String, String)> {
    let fixed = [("tick", tick), ("energy", life.energy.into()), ("asleep", mind.asleep.into())];
    let mut row: Vec<_> =
        fixed.into_iter().map(|(name, value)| (name.to_owned(), value.to_string())).collect();
    let forecast = mind.forecast();
    let surprise = forecast.surprise();
    row.push((
        "error".into(),
        if surprise.moments > 0 { surprise.latest.to_string() } else { String::new() },
    ));
    let predicted = || INPUT_NAMES[..READINGS].iter().copied().chain(["gain"]);
    let mut group = |prefix: &str, names: &mut dyn Iterator<Item = &str>, values: &[f32]| {
        row.extend(
            names.zip(values).map(|(name, value)| (column(&format!("{prefix} {name}")), value.to_string())),
        );
    };
    group("input", &mut INPUT_NAMES.into_iter(), &*mind.input);
    group("proposed", &mut INPUT_NAMES[MOTOR..].iter().copied(), &mind.proposal);
    group("expected", &mut predicted(), &**forecast.expected());
    group("outcome", &mut predicted(), &*mind.outcome);
    for (name, patch, window) in
        [("policy", &mind.policy, &mind.policy_window), ("model", &mind.model, forecast.window())]
    {
        let contexts = window.latest().iter().flat_map(|pulse| pulse.context.0).take(patch.channels());
        row.extend(
            contexts.zip(1..).map(|(context, channel)| (format!("{name}_{channel}"), context.to_string())),
        );
    }
    row
}

/// The family tree in Newick format. The living are the tips, named by their ids. An ancestor is named by `a` and its
/// id, since readers take a bare number there for a support value, and a living parent is both. Each branch is the
/// ticks since its ancestor's birth, and the founders hang from one root at tick 0. With nobody alive, there is only a
/// root named `extinct`.
pub fn newick(tree: &FamilyTree) -> String {
    if tree.is_empty() {
        return "extinct;\n".into();
    }
    let children = children_in_newick(tree);
    // A line can be too long to recurse along.
    let (mut text, mut path) = (String::new(), vec![(None, 0)]);
    while let Some((body, written)) = path.pop() {
        if let Some(&child) = children.get(&body).and_then(|children| children.get(written)) {
            text.push(if written == 0 { '(' } else { ',' });
            path.extend([(body, written + 1), (Some(child), 0)]);
            continue;
        }
        let Some(id) = body else { break };
        let since = path.last().and_then(|(above, _)| *above).map_or(0, |ancestor| tree[&ancestor].born);
        if written > 0 {
            text.extend(tree[&id].died.is_none().then(|| format!(",{id}:0")));
            text += ")a";
        }
        text += &format!("{id}:{}", tree[&id].born.saturating_sub(since));
    }
    text + ");\n"
}

/// Who hangs from each ancestor, and from the root. Readers of Newick recurse, so a deep tree leaves out the dead
/// who only pass a line on.
fn children_in_newick(tree: &FamilyTree) -> BTreeMap<Option<Id>, Vec<Id>> {
    const MOST_DEPTH: usize = 200;
    // In order of id, so each ancestor comes before its descendants.
    let mut depths = BTreeMap::new();
    for (&id, relative) in tree.iter() {
        depths.insert(id, relative.ancestor.map_or(1, |ancestor| depths[&ancestor] + 1));
    }
    let is_deep = depths.values().any(|&depth: &usize| depth > MOST_DEPTH);
    let (mut children, mut skipped) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    for (&id, relative) in tree.iter() {
        let above = relative.ancestor.map(|ancestor| skipped.remove(&ancestor).unwrap_or(ancestor));
        match above {
            Some(above) if is_deep && relative.only_passes_on() => _ = skipped.insert(id, above),
            _ => children.entry(above).or_default().push(id),
        }
    }
    children
}
