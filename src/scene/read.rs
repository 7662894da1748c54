//! Laying scene files and `--set` over a scene, one key at a time.

use std::collections::BTreeSet;
use std::path::Path;

use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use super::error::unknown;
use super::{BUILT_IN_SCENES, Scene, SceneError, SceneErrorKind, built_in_scene};
use crate::engine::files::{MOST_BYTES, read_bytes, text_of, toml_problem};
use crate::ground::Raster;
use crate::lesson::{BUILT_IN_LESSONS, Lesson};
use crate::rewrite::RuleSet;

const MOST_EXTENSIONS: usize = 16;

/// One key of a file with its full dotted name, or one table, whose value is then empty.
struct Line {
    key: String,
    value: Value,
    origin: String,
}

impl Scene {
    /// A built-in scene by name. Unlike [`open`](Self::open), it never reads a file.
    pub fn built_in(name: &str) -> Result<Self, SceneError> {
        let mut scene = Self::default();
        scene.load_from(name, None, "scene", 0).map(|()| scene)
    }

    /// The scene of a built-in lesson, by the lesson's name.
    pub fn of_lesson(name: &str) -> Result<Self, SceneError> {
        let Some(&(name, text)) =
            BUILT_IN_LESSONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()))
        else {
            let names: Vec<_> = BUILT_IN_LESSONS.iter().map(|&(name, _)| name.to_owned()).collect();
            return Err(SceneError::new("lesson", unknown("lesson", name, &names))
                .with_kind(SceneErrorKind::UnknownName));
        };
        let mut scene = Self::default();
        scene.read_alone(name, text).map(|()| scene)
    }

    /// The scene of a save, a link or a chronicle. That world has run before, so it is never refused as too crowded.
    /// `known` is any scene that knows the laws of other crates.
    pub(crate) fn of_stored(known: &Self, text: &str) -> Result<Self, SceneError> {
        let mut scene = known.blank();
        scene.read_alone("its scene", text)?;
        scene.is_stored = true;
        Ok(scene)
    }

    /// Lays a built-in scene, a scene file, a rule set or a map of heights over this one.
    pub fn load(&mut self, world: &str) -> Result<(), SceneError> {
        self.load_from(world, Some(Path::new("")), "scene", 0)
    }

    /// Lays a scene's text over this one. `name` stands for it in errors.
    pub fn read(&mut self, name: &str, text: &str) -> Result<(), SceneError> {
        self.read_from(name, text, Some(Path::new("")), 0)
    }

    /// Like [`read`](Self::read), but the text cannot name other files. Use it for a file that a user supplies.
    pub fn read_alone(&mut self, name: &str, text: &str) -> Result<(), SceneError> {
        self.read_from(name, text, None, 0)
    }

    /// Gives one setting a value, or a table its settings. Files that it names are in `folder`. Settings that are
    /// put one after another act together, as those of one file do: only a repeated key depends on their order.
    pub fn put(
        &mut self,
        key: &str,
        value: Value,
        origin: &str,
        folder: Option<&Path>,
    ) -> Result<(), SceneError> {
        let settings = dotted_settings(&Table::from_iter([(key.into(), value)]), |_| false);
        self.apply(
            settings.into_iter().map(|(key, value)| Line { key, value, origin: origin.into() }),
            folder,
        )
    }

    /// Applies one `KEY=VALUE`. Text needs no quotes.
    pub fn set(&mut self, assignment: &str) -> Result<(), SceneError> {
        let (key, value) = split_assignment(assignment)?;
        self.put(key, value, &format!("--set {assignment}"), Some(Path::new("")))
    }

    fn load_from(
        &mut self,
        world: &str,
        folder: Option<&Path>,
        origin: &str,
        depth: usize,
    ) -> Result<(), SceneError> {
        if let Some((name, text)) = built_in_scene(world) {
            return self.read_from(name, text, folder, depth);
        }
        let names: Vec<_> = BUILT_IN_SCENES.iter().map(|&(name, _)| name.to_owned()).collect();
        let not_built_in = || {
            SceneError::new(origin, unknown("scene", world, &names)).with_kind(SceneErrorKind::UnknownName)
        };
        let path = folder.ok_or_else(not_built_in)?.join(world);
        let unreadable = |error| {
            let (names, path) = (names.join(", "), path.display());
            SceneError::new(
                origin,
                format!("`{path}` is not a built-in scene ({names}), and cannot be read as a file: {error}"),
            )
            .with_kind(SceneErrorKind::Io)
        };
        let (file, name) = (read_bytes(&path, MOST_BYTES).map_err(unreadable)?, path.display().to_string());
        self.files.push(path.clone());
        if Raster::is_meant(&file) {
            self.read_heights(&name, &file)?;
            return self.take_projection("terrain.heights", &path).map_err(|error| error.at(&name));
        }
        self.read_from(&name, text_of(&file).map_err(unreadable)?, path.parent(), depth)
    }

    fn read_from(
        &mut self,
        name: &str,
        text: &str,
        folder: Option<&Path>,
        depth: usize,
    ) -> Result<(), SceneError> {
        if RuleSet::is_meant(text) {
            let rules = RuleSet::read(text).map_err(|error| SceneError::new(name, error.to_string()))?;
            self.load_from(if rules.needs_a_landscape() { "valley" } else { "sandbox" }, None, name, depth)?;
            name.clone_into(&mut self.name);
            return self.put("rewrite.rules", rules.to_toml().into(), name, None);
        }
        let not_toml = |error: toml::de::Error| SceneError::new(name, toml_problem(&error, text));
        let (values, spans) =
            (text.parse::<Table>().map_err(not_toml)?, DeTable::parse(text).map_err(not_toml)?);
        if values.is_empty() {
            return Err(SceneError::new(
                name,
                "it is empty; `patchvale scenes valley` prints a scene to start from",
            ));
        }
        let line_ends: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
        let origin = |at: usize| format!("{name}:{}", line_ends.partition_point(|&end| end < at) + 1);
        let mut lines = Vec::new();
        flatten(values, spans.get_ref(), "", &origin, &mut lines);
        if Lesson::is_meant(text) {
            lines = lines_of_a_lesson(name, text, lines)?;
        }

        if let Some(Line { value, origin, .. }) = lines.extract_if(.., |line| line.key == "extends").next() {
            let base = value.as_str().ok_or_else(|| {
                SceneError::new(&origin, "extends must be a scene's name or path, in quotes")
            })?;
            if depth == MOST_EXTENSIONS {
                return Err(SceneError::new(
                    &origin,
                    format!("scenes extend each other in a circle, or over {MOST_EXTENSIONS} deep"),
                ));
            }
            self.load_from(base, folder, &origin, depth + 1)?;
        }
        name.clone_into(&mut self.name);
        self.given.clear();
        let applied = self.apply(lines, folder);
        self.given.clear();
        applied
    }

    fn apply(
        &mut self,
        lines: impl IntoIterator<Item = Line>,
        folder: Option<&Path>,
    ) -> Result<(), SceneError> {
        self.is_stored = false;
        let mut seen = BTreeSet::new();
        for Line { key, value, origin } in lines {
            // TOML takes `herd.count` and `"herd.count"` for two keys.
            if !value.is_table() && !seen.insert(key.clone()) {
                return Err(SceneError::new(&origin, format!("{key} is given twice")));
            }
            self.assign(&key, &value, folder).map_err(|error| error.at(&origin))?;
            self.origins.insert(key, origin);
        }
        Ok(())
    }
}

/// A lesson's `[scene]`, with the lesson itself as one more setting.
fn lines_of_a_lesson(name: &str, text: &str, lines: Vec<Line>) -> Result<Vec<Line>, SceneError> {
    let lesson = Lesson::read(text).map_err(|error| SceneError::new(name, error.to_string()))?;
    let own = lines
        .into_iter()
        .filter_map(|line| Some(Line { key: line.key.strip_prefix("scene.")?.into(), ..line }));
    let mut lines: Vec<_> = own.filter(|line| line.key != "about").collect();
    let added = [("about", lesson.about), ("lesson.text", text.replace("\r\n", "\n"))];
    lines.extend(added.map(|(key, value)| Line {
        key: key.into(),
        value: value.into(),
        origin: name.into(),
    }));
    Ok(lines)
}

/// Each value within a table, under its full dotted key. An empty table is a value, and so is any that `is_value`.
pub fn dotted_settings(table: &Table, is_value: fn(&Table) -> bool) -> Vec<(String, Value)> {
    let settings = |(key, value): (&String, &Value)| match value {
        Value::Table(inner) if !inner.is_empty() && !is_value(inner) => {
            let inside = dotted_settings(inner, is_value).into_iter();
            inside.map(|(rest, value)| (format!("{}.{rest}", key.trim()), value)).collect()
        }
        _ => vec![(key.trim().to_owned(), value.clone())],
    };
    table.iter().flat_map(settings).collect()
}

/// The key and the value of `KEY=VALUE`.
pub fn split_assignment(assignment: &str) -> Result<(&str, Value), SceneError> {
    let malformed =
        || SceneError::new(&format!("--set {assignment}"), "a setting is KEY=VALUE, such as herd.count=200");
    let (key, text) = assignment.split_once('=').ok_or_else(malformed)?;
    Ok((key.trim(), text.trim().parse().unwrap_or_else(|_| Value::from(text.trim()))))
}

fn flatten(
    values: Table,
    spans: &DeTable,
    prefix: &str,
    origin: &impl Fn(usize) -> String,
    lines: &mut Vec<Line>,
) {
    for (name, value) in values {
        let Some((spanned_key, spanned_value)) = spans.get_key_value(name.as_str()) else { continue };
        let (key, origin_here) = (format!("{prefix}{name}"), origin(spanned_key.span().start));
        match (value, spanned_value.get_ref()) {
            (Value::Table(values), DeValue::Table(spans)) => {
                lines.push(Line { key: key.clone(), value: Table::new().into(), origin: origin_here });
                flatten(values, spans, &format!("{key}."), origin, lines);
            }
            (value, _) => lines.push(Line { key, value, origin: origin_here }),
        }
    }
}
