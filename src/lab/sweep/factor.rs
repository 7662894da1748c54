//! What an experiment varies: each key of `[vary]` and `[sample]`, and each table of `[cases]`.

use std::collections::BTreeSet;

use toml::{Table, Value};

use super::values::{is_range, values};
use crate::engine::ensure;
use crate::scene::dotted_settings;

/// Something that varies, and is a column of the results.
#[derive(Debug)]
pub(super) struct Factor {
    /// `vary`, `cases` or `sample`.
    table: &'static str,
    pub name: String,
    pub levels: Vec<Level>,
}

#[derive(Debug)]
pub(super) struct Level {
    /// As a cell of the results.
    pub label: Value,
    pub settings: Vec<(String, Value)>,
}

/// The settings in a table, by their dotted keys.
pub(super) fn settings(table: &Table) -> Result<Vec<(String, Value)>, String> {
    let (settings, mut seen) = (dotted_settings(table, |_| false), BTreeSet::new());
    for (key, value) in &settings {
        ensure(key != "seed", "`seed` is varied twice: each run takes its seed from `seeds`")?;
        ensure(value.is_table() || seen.insert(key), &format!("{key} is given twice"))?;
    }
    Ok(settings)
}

impl Factor {
    pub const SAMPLE: &str = "sample";

    /// No two of them give the same setting, since a column would then hold a value that its run did not have.
    pub fn read_all(vary: &Table, cases: &Table, sampled: Vec<Self>) -> Result<Vec<Self>, String> {
        let varied =
            dotted_settings(vary, is_range).into_iter().map(|(name, given)| Self::varied(name, &given));
        let factors: Vec<_> = varied
            .chain(cases.iter().map(|(name, cases)| Self::of_cases(name, cases)))
            .chain(sampled.into_iter().map(Ok))
            .collect::<Result<_, _>>()?;
        let mut taken = BTreeSet::new();
        for factor in &factors {
            let values =
                factor.levels.iter().flat_map(|level| &level.settings).filter(|(_, value)| !value.is_table());
            for key in values.map(|(key, _)| key).collect::<BTreeSet<_>>() {
                ensure(taken.insert(key), &format!("`{key}` is varied twice"))?;
            }
        }
        Ok(factors)
    }

    fn varied(name: String, given: &Value) -> Result<Self, String> {
        let values = values(given, &name)?;
        Self::of_values("vary", name, values)
    }

    pub fn of_values(table: &'static str, name: String, values: Vec<Value>) -> Result<Self, String> {
        let level = |label: Value| {
            settings(&Table::from_iter([(name.clone(), label.clone())]))
                .map(|settings| Level { label, settings })
        };
        let levels = values.into_iter().map(level).collect::<Result<_, _>>()?;
        Ok(Self { table, name, levels })
    }

    fn of_cases(name: &str, cases: &Value) -> Result<Self, String> {
        let malformed = format!("[cases.{name}] must name one or more cases, each a table of settings");
        let level = |(label, case): (&String, &Value)| {
            Ok(Level {
                label: label.as_str().into(),
                settings: settings(case.as_table().ok_or(&malformed)?)?,
            })
        };
        let cases = cases.as_table().filter(|cases| !cases.is_empty()).ok_or(&malformed)?;
        Ok(Self {
            table: "cases",
            name: name.into(),
            levels: cases.iter().map(level).collect::<Result<_, String>>()?,
        })
    }

    /// Its name, with its table in front if `is_taken` says that another column has that name.
    pub fn column(&self, is_taken: impl Fn(&str) -> bool) -> String {
        let mut column = self.name.clone();
        while is_taken(&column) {
            column = format!("{}.{column}", self.table);
        }
        column
    }

    pub fn is_sampled(&self) -> bool {
        self.table == Self::SAMPLE
    }

    /// A level as a number, if it is one and so is the first.
    pub fn number(&self, level: usize) -> Option<f64> {
        let number =
            |Level { label, .. }: &Level| label.as_float().or(label.as_integer().map(|whole| whole as f64));
        number(&self.levels[0]).and(number(&self.levels[level]))
    }

    pub fn label(&self, level: usize) -> String {
        let label = &self.levels[level].label;
        label.as_str().map_or_else(|| label.to_string(), String::from)
    }

    pub fn describe(&self, level: usize) -> String {
        format!("{} = {}", self.name, self.label(level))
    }
}
