//! Figures that sum up a whole run, such as `max(sick)`.

use serde::Deserialize;

use crate::engine::{Condition, Quantity, Readings};

const FUNCTIONS: [(&str, Function); 7] = [
    ("max", Function::Max),
    ("min", Function::Min),
    ("tick_of_max", Function::TickOfMax),
    ("tick_of_min", Function::TickOfMin),
    ("mean", Function::Mean),
    ("sum", Function::Sum),
    ("last", Function::Last),
];

#[derive(Clone, Copy, Debug)]
enum Function {
    Max,
    Min,
    TickOfMax,
    TickOfMin,
    Mean,
    Sum,
    Last,
}

#[derive(Debug)]
enum Kind {
    Of(Function, Quantity),
    /// The first tick at which a condition holds.
    TickWhen(Condition),
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Measure {
    /// As it was written, in lower case and with single spaces.
    pub name: String,
    kind: Kind,
}

impl TryFrom<String> for Measure {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let malformed = || {
            let names = FUNCTIONS.map(|(name, _)| name).join(", ");
            format!(
                "the measure “{text}” must be one of {names} with a reading in brackets, such as max(sick); or tick_when(sick == 0)"
            )
        };
        let tidy = Vec::from_iter(text.split_whitespace()).join(" ").to_lowercase();
        let (function, inside) =
            tidy.strip_suffix(')').and_then(|it| it.split_once('(')).ok_or_else(malformed)?;
        let (function, inside) = (function.trim(), inside.trim());
        let kind = match FUNCTIONS.iter().find(|(name, _)| *name == function) {
            Some(&(_, function)) => Kind::Of(function, inside.parse()?),
            None if function == "tick_when" => Kind::TickWhen(inside.parse()?),
            None => return Err(malformed()),
        };
        Ok(Self { name: format!("{function}({inside})"), kind })
    }
}

impl Measure {
    /// The readings that it needs.
    pub fn readings(&self) -> Vec<&str> {
        match &self.kind {
            Kind::Of(_, quantity) => quantity.names().collect(),
            Kind::TickWhen(condition) => condition.names().collect(),
        }
    }
}

/// A [`Measure`] part of the way through a run.
pub(super) struct Tally<'a> {
    measure: &'a Measure,
    /// The number so far, and a tick or a count that goes with it.
    so_far: Option<(f64, u64)>,
}

impl<'a> Tally<'a> {
    pub fn new(measure: &'a Measure) -> Self {
        Self { measure, so_far: None }
    }

    /// A tick on which there is nothing to measure is left out. Of equal extremes, the first counts.
    pub fn add(&mut self, tick: u64, readings: &Readings) {
        let figures = |key: &str| readings.get(key);
        let (function, value) = match &self.measure.kind {
            Kind::Of(function, quantity) => (function, quantity.value(&figures)),
            Kind::TickWhen(when) => (&Function::Min, when.holds(&figures).then_some(tick as f64)),
        };
        let Some(value) = value else { return };
        self.so_far = Some(match (function, self.so_far) {
            (Function::Max | Function::TickOfMax, Some(best)) if best.0 >= value => best,
            (Function::Min | Function::TickOfMin, Some(best)) if best.0 <= value => best,
            (Function::Mean | Function::Sum, so_far) => {
                so_far.map_or((value, 1), |(sum, count)| (sum + value, count + 1))
            }
            _ => (value, tick),
        });
    }

    pub fn value(&self) -> Option<f64> {
        self.so_far.map(|(number, whole)| match self.measure.kind {
            Kind::Of(Function::TickOfMax | Function::TickOfMin, _) => whole as f64,
            Kind::Of(Function::Mean, _) => number / whole as f64,
            _ => number,
        })
    }
}
