//! The pieces that reports are made of. All text goes through here, and is escaped.

use bevy::prelude::*;
use html_escape::encode_safe as escape;

use crate::picture::{palette, round_step};

pub const WIDTH: f64 = 860.0;

pub fn css(colour: Vec3) -> String {
    let [r, g, b] = palette::to_bytes(colour);
    format!("#{r:02x}{g:02x}{b:02x}")
}

pub fn svg(width: f64, height: f64, label: &str, shapes: &str) -> String {
    format!("<svg viewBox='0 0 {width} {height}' role='img' aria-label='{}'>{shapes}</svg>", escape(label))
}

pub fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    format!("<text x='{x:.1}' y='{y:.1}' text-anchor='{anchor}'>{}</text>", escape(words))
}

pub fn rule([x1, y1, x2, y2]: [f64; 4], class: &str) -> String {
    format!("<line x1='{x1:.1}' y1='{y1:.1}' x2='{x2:.1}' y2='{y2:.1}' class='{class}'/>")
}

/// Round numbers from zero up to `most`.
pub fn marks(most: f64) -> impl Iterator<Item = f64> {
    let step = round_step(most, 6.0, most >= 3.0);
    (0..).map(move |mark| (f64::from(mark) * step * 1e4).round() / 1e4).take_while(move |&mark| mark <= most)
}

/// A table whose first row is its heading.
pub fn table(rows: &[Vec<String>]) -> String {
    let row = |(index, cells): (usize, &Vec<String>)| {
        let tag = if index == 0 { "th" } else { "td" };
        format!(
            "<tr>{}</tr>",
            cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escape(cell))).collect::<Vec<_>>().concat()
        )
    };
    format!(
        "<table>{}</table>",
        rows.iter().filter(|_| rows.len() > 1).enumerate().map(row).collect::<String>()
    )
}

/// A page that needs no other file. `body` is markup.
pub fn page(title: &str, body: &str) -> String {
    format!(
        "<!doctype html><html lang='en'><meta charset='utf-8'><meta name='viewport' content='width=device-width, initial-scale=1'>\
         <title>{}</title><style>{}</style>{body}</html>\n",
        escape(title),
        include_str!("../../assets/report.css")
    )
}
