//! Taking maps into a scene, so that it needs no other file.

use std::path::Path;

use toml::Value;

use super::error::KeyError;
use super::{Scene, SceneError};
use crate::engine::files::{MOST_BYTES, clipped, read_bytes, read_text, refusal};
use crate::ground::{Raster, map_size};

/// The settings that hold a [`Raster`].
pub(super) const RASTERS: [&str; 5] =
    ["terrain.heights", "terrain.cover", "fire.fuel", "fire.moisture", "moisture.map"];

/// The tables that give the classes of a map their kinds.
const CLASS_TABLES: [&str; 2] = ["terrain.classes", "fire.classes"];

/// The table and the class of a key such as `terrain.classes.11`.
pub(super) fn class_in(key: &str) -> Option<(&str, i64)> {
    let (table, class) = key.rsplit_once('.').filter(|(table, _)| CLASS_TABLES.contains(table))?;
    Some((table, class.parse().ok()?))
}

impl Scene {
    pub(super) fn assign_raster(
        &mut self,
        key: &str,
        setting: &str,
        folder: Option<&Path>,
    ) -> Result<(), KeyError> {
        let (raster, text) = if Raster::names_a_file(setting) {
            let within = |problem: String| format!("{key}: {}: {problem}", clipped(setting, 200));
            let path =
                folder.ok_or_else(|| within("this scene cannot name other files".into()))?.join(setting);
            let file = read_bytes(&path, MOST_BYTES).map_err(|error| within(error.to_string()))?;
            let raster = Raster::read(&file).map_err(within)?;
            self.take_projection(key, &path)?;
            self.files.push(path);
            (Some(raster), Raster::embed(&file))
        } else {
            (Raster::of_setting(setting).map_err(|problem| format!("{key}: {problem}"))?, setting.into())
        };
        self.assign_setting(key, &text.into())?;
        let Some(space) = raster.map(|raster| raster.values.space()) else { return Ok(()) };
        self.imply("world.edges", "walls".into())?;
        self.imply_size([space.width, space.height].map(i64::from))
    }

    /// A grid's projection is in a file beside it.
    pub(super) fn take_projection(&mut self, key: &str, grid: &Path) -> Result<(), KeyError> {
        let path = grid.with_extension("prj");
        let Some(text) = read_text(&path).ok().filter(|_| key.starts_with("terrain.")) else { return Ok(()) };
        self.files.push(path);
        self.imply("terrain.projection", text.into())
    }

    /// `terrain.map` is the map's text, or the name of a file with that.
    pub(super) fn assign_text_map(&mut self, setting: &str, folder: Option<&Path>) -> Result<(), KeyError> {
        let is_a_name = !setting.contains('\n') && setting.contains(char::is_alphanumeric);
        let mut map = setting.to_owned();
        if let Some(path) = folder.filter(|_| is_a_name).map(|folder| folder.join(setting)) {
            let name = clipped(setting, 200);
            map = read_text(&path).map_err(|error| {
                format!("terrain.map: `{name}` is not drawn with . : # and ~, and cannot be read as a file: {error}")
            })?;
            if Raster::is_meant(map.as_bytes()) || map_size(&map).is_none() {
                let hint = "a grid of numbers belongs in terrain.heights or terrain.cover";
                return Err(format!("terrain.map: {name} is not drawn with . : # and ~; {hint}").into());
            }
            map = map.lines().flat_map(|row| row.split('\r')).flat_map(|row| [row, "\n"]).collect();
            self.files.push(path);
        }
        let size = map_size(&map).map(|(width, height)| [width as i64, height as i64]);
        self.assign_setting("terrain.map", &map.into())?;
        size.map_or(Ok(()), |size| self.imply_size(size).map_err(|error| error.within("terrain.map")))
    }

    /// Moves a class to the list of the kind that is named.
    pub(super) fn assign_class(&mut self, table: &str, class: i64, kind: &Value) -> Result<(), KeyError> {
        let fields = self.fields(table.split('.').next().unwrap_or_default()).unwrap_or_default();
        let list = |field: &crate::engine::Field| {
            Some((field.key.strip_prefix(table)?.strip_prefix('.')?.to_owned(), field.value.read()))
        };
        let lists: Vec<_> = fields.iter().filter_map(list).collect();
        let is_named = |name: &str| kind.as_str().is_some_and(|kind| kind.trim().eq_ignore_ascii_case(name));
        if !lists.iter().any(|(name, _)| is_named(name)) {
            let kinds = Vec::from_iter(lists.iter().map(|(name, _)| format!("{name:?}"))).join(" or ");
            return Err(refusal(&format!("{table}.{class}"), kind, &kinds).into());
        }
        for (name, list) in lists {
            let mut classes = list.as_array().cloned().unwrap_or_default();
            classes.retain(|other| *other != class.into());
            classes.extend(is_named(&name).then(|| class.into()));
            self.assign_setting(&format!("{table}.{name}"), &classes.into())?;
        }
        Ok(())
    }

    fn imply_size(&mut self, [width, height]: [i64; 2]) -> Result<(), KeyError> {
        self.imply("world.width", width.into()).and_then(|()| self.imply("world.height", height.into()))
    }

    /// Gives a setting the value that a map implies, unless it is given beside the map.
    fn imply(&mut self, key: &str, value: Value) -> Result<(), KeyError> {
        if self.given.contains(key) { Ok(()) } else { self.assign_setting(key, &value) }
    }

    /// Lays `valley` over a map of heights, with water in its lowest parts and creatures to suit its size.
    pub(crate) fn read_heights(&mut self, name: &str, file: &[u8]) -> Result<(), SceneError> {
        let raster = Raster::read(file).map_err(|problem| SceneError::new(name, problem))?;
        let mut heights: Vec<_> = raster.values.cells().iter().copied().filter(|it| !it.is_nan()).collect();
        heights.sort_unstable_by(f64::total_cmp);
        let cells = heights.len();
        let level = heights.get(cells / 25).filter(|&&level| level < heights[cells / 2]);
        let mut settings = vec![
            ("about", Value::from("A valley on your own map")),
            ("terrain.heights", Raster::embed(file).into()),
            ("bodies.founders", ((cells / 35).min(1500) as i64).into()),
            ("herd.count", ((cells / 60).min(2000) as i64).into()),
        ];
        settings.extend(level.map(|&level| ("terrain.water_level", level.into())));
        self.read_alone(name, "extends = 'valley'")?;
        settings.into_iter().try_for_each(|(key, value)| self.put(key, value, name, None))?;
        self.given.clear();
        Ok(())
    }
}
