//! The pieces that reports are made of.

use bevy::prelude::Vec3;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::picture::{palette, round_step};

pub const WIDTH: f64 = 860.0;

pub fn css(colour: Vec3) -> String {
    let [r, g, b] = palette::to_bytes(colour);
    format!("#{r:02x}{g:02x}{b:02x}")
}

/// A coordinate, to a tenth of a pixel.
fn tenths(pixels: f64) -> String {
    format!("{pixels:.1}")
}

/// The `points` of a line or a polygon.
pub fn outline(points: impl IntoIterator<Item = [f64; 2]>) -> String {
    points.into_iter().map(|point| point.map(tenths).join(",")).collect::<Vec<_>>().join(" ")
}

pub fn svg(width: f64, height: f64, label: &str, shapes: Markup) -> Markup {
    html! { svg viewBox={ "0 0 " (width) " " (height) } role="img" aria-label=(label) { (shapes) } }
}

pub fn text(x: f64, y: f64, anchor: &str, words: impl std::fmt::Display) -> Markup {
    html! { text x=(tenths(x)) y=(tenths(y)) text-anchor=(anchor) { (words.to_string()) } }
}

pub fn rule([x1, y1, x2, y2]: [f64; 4], class: &str) -> Markup {
    html! { line x1=(tenths(x1)) y1=(tenths(y1)) x2=(tenths(x2)) y2=(tenths(y2)) class=(class) {} }
}

pub fn circle([x, y]: [f64; 2], radius: u8, class: Option<&str>, colour: Option<Vec3>) -> Markup {
    html! { circle cx=(tenths(x)) cy=(tenths(y)) r=(radius) class=[class] fill=[colour.map(css)] {} }
}

/// A line of a legend, whose text stands on `y`.
pub fn legend(x: f64, y: f64, colour: Vec3, name: &str) -> Markup {
    html! {
        rect x=(tenths(x)) y=(tenths(y - 10.0)) width="11" height="11" rx="2" fill=(css(colour)) {}
        (text(x + 17.0, y, "start", name))
    }
}

/// Round numbers from zero up to `most`.
pub fn marks(most: f64) -> impl Iterator<Item = f64> {
    let step = round_step(most, 6.0, most >= 3.0);
    (0..).map(move |mark| (f64::from(mark) * step * 1e4).round() / 1e4).take_while(move |&mark| mark <= most)
}

/// A table whose first row is its heading. With no other row, there is none.
pub fn table(rows: &[Vec<String>]) -> Markup {
    html! {
        @if let [heading, body @ ..] = rows { @if !body.is_empty() {
            table {
                tr { @for cell in heading { th { (cell) } } }
                @for row in body { tr { @for cell in row { td { (cell) } } } }
            }
        } }
    }
}

/// The same table as plain text, in columns.
pub fn text_table(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        let cells: Vec<_> =
            row.iter().enumerate().map(|(column, cell)| format!("{cell:<0$}", width(column))).collect();
        format!("  {}\n", cells.join("   ").trim_end())
    };
    rows.iter().filter(|_| rows.len() > 1).map(line).collect()
}

/// A page that needs no other file.
pub fn page(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { (title) }
            style { (PreEscaped(include_str!("../../assets/report.css"))) }
            (body)
        }
    };
    page.into_string() + "\n"
}
