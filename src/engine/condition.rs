//! Conditions on named figures, such as `sick == 0 and tick > 100`.

use std::str::FromStr;

/// Comparisons joined by `and` and `or`, of which `and` binds tighter.
#[derive(Clone, Debug)]
pub struct Condition(Vec<Vec<Comparison>>);

#[derive(Clone, Debug)]
struct Comparison {
    sides: [Quantity; 2],
    /// Whether it holds when the left side is below, at and above the right.
    holds: [bool; 3],
}

/// A number, a name, or one of those divided by another.
#[derive(Clone, Debug)]
pub struct Quantity(Operand, Option<Operand>);

#[derive(Clone, Debug)]
enum Operand {
    Number(f64),
    Name(String),
}

/// Gives the figure of a name, or `None` if there is nothing to measure.
pub type Figures<'a> = &'a dyn Fn(&str) -> Option<f64>;

impl Condition {
    /// A comparison with a missing figure does not hold.
    pub fn holds(&self, figures: Figures) -> bool {
        let holds = |Comparison { sides: [left, right], holds }: &Comparison| {
            let order = left.value(figures).zip(right.value(figures)).and_then(|(a, b)| a.partial_cmp(&b));
            order.is_some_and(|order| holds[(order as i8 + 1) as usize])
        };
        self.0.iter().any(|all| all.iter().all(holds))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flatten().flat_map(|comparison| &comparison.sides).flat_map(Quantity::names)
    }
}

impl Quantity {
    pub fn value(&self, figures: Figures) -> Option<f64> {
        let value = |operand: &Operand| match operand {
            Operand::Number(number) => Some(*number),
            Operand::Name(name) => figures(name),
        };
        Some(value(&self.0)? / self.1.as_ref().map_or(Some(1.0), value)?).filter(|value| value.is_finite())
    }

    pub fn is_a_share(&self) -> bool {
        self.1.is_some()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.0).chain(&self.1).filter_map(|operand| match operand {
            Operand::Name(name) => Some(&name[..]),
            Operand::Number(_) => None,
        })
    }
}

impl FromStr for Condition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.to_lowercase();
        let words: Vec<_> = text.split_whitespace().collect();
        let all =
            |words: &[&str]| words.split(|&word| word == "and").map(|it| it.join(" ").parse()).collect();
        words.split(|&word| word == "or").map(all).collect::<Result<_, _>>().map(Self)
    }
}

impl FromStr for Comparison {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let signs = [
            ("<=", [true, true, false]),
            (">=", [false, true, true]),
            ("==", [false, true, false]),
            ("<", [true, false, false]),
            (">", [false, false, true]),
        ];
        let found = signs.into_iter().find_map(|(sign, holds)| Some((text.split_once(sign)?, holds)));
        let ((left, right), holds) = found.ok_or_else(|| format!("“{text}” has none of < <= == >= >"))?;
        Ok(Self { sides: [left.parse()?, right.parse()?], holds })
    }
}

impl FromStr for Quantity {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let operand = |word: &str| {
            let word = word.trim().to_lowercase();
            let is_a_name = word.starts_with(char::is_alphabetic)
                && word.chars().all(|letter| letter.is_alphanumeric() || "._".contains(letter));
            match word.parse::<f64>() {
                Ok(number) if number.is_finite() => Ok(Operand::Number(number)),
                Err(_) if is_a_name => Ok(Operand::Name(word)),
                _ => Err(format!("“{word}” is neither a number nor the name of a figure")),
            }
        };
        Ok(match text.split_once('/') {
            Some((part, whole)) => Self(operand(part)?, Some(operand(whole)?)),
            None => Self(operand(text)?, None),
        })
    }
}
