//! Real maps go in, and come out as they went in.

use std::fs;

use patchvale::engine::{Cell, Crew, Simulation};
use patchvale::ground::{Burn, Fire, Ground, Raster, Terrain};
use patchvale::history::Opening;
use patchvale::scene::Scene;
use serde_json::json;
use tempfile::TempDir;

use crate::command_line::{patchvale, stdout};
use crate::support::*;

const GRIDS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/grids");
/// What each of the sample grids holds.
const HEIGHTS: [f64; 12] =
    [100.5, 101.0, 102.25, f64::NAN, 99.0, 100.0, 101.0, 104.0, 97.75, 98.0, 100.0, 103.0];

fn sample(name: &str) -> Vec<u8> {
    fs::read(format!("{GRIDS}/{name}")).unwrap()
}

/// As text, in which NaN equals itself.
fn cells(file: &[u8]) -> String {
    format!("{:?}", Raster::read(file).unwrap().values.cells())
}

/// A grid of rows that `/` parts, with cells 10 wide.
fn grid(rows: &str) -> String {
    let (width, height) =
        (rows.split('/').next().unwrap().split_whitespace().count(), rows.split('/').count());
    let rows = rows.replace('/', "\n");
    format!("ncols {width}\nnrows {height}\nxllcorner 0\nyllcorner 0\ncellsize 10\nNODATA_value -9\n{rows}\n")
}

fn world_of(settings: &[(&str, &str)], rest: &str) -> Result<Simulation, String> {
    let maps: String = settings.iter().map(|(key, rows)| format!("{key} = {:?}\n", grid(rows))).collect();
    let mut scene = Scene::default();
    scene
        .read("test", &(maps + rest))
        .and_then(|()| scene.start(Crew::new(1)))
        .map_err(|error| error.to_string())
}

fn with_samples() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in fs::read_dir(GRIDS).unwrap().flatten() {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    folder
}

#[test]
fn grids_as_gdal_and_r_write_them_and_as_people_save_them_hold_the_same_cells() {
    let expected = format!("{HEIGHTS:?}");
    for name in ["gdal", "gdal-nan", "gdal-float", "gdal-degrees", "r-raster", "r-sp", "r-terra"] {
        assert_eq!(cells(&sample(&format!("{name}.asc"))), expected, "{name}");
    }
    let plain = String::from_utf8(sample("r-sp.asc")).unwrap();
    let (header, rows) = plain.split_at(plain.find("100.5").unwrap());
    for saved in [
        format!("\u{feff}\n{}", plain.replace('\n', " \r\n\r\n")),
        plain.replace('\n', "\r").replace(' ', "\t"),
        plain.replace('.', ",").replace("25 -9999", "25 NA"),
        format!("{header}{}", rows.replace('\n', " ")),
        format!("{header}{}", rows.replace(' ', "\n")),
        plain.replace("XLLCORNER 400000.5", "xllcenter 400013"),
    ] {
        assert_eq!(cells(saved.as_bytes()), expected, "{saved}");
        assert_eq!(Raster::read(saved.as_bytes()).unwrap().georeference().unwrap().corner.x, 400000.5);
    }
    assert_eq!(cells(&sample("gdal-16.png")), format!("{:?}", HEIGHTS.map(|height| 4.0 * height)));
    assert_eq!(cells(&sample("gdal-8.png")), format!("{:?}", HEIGHTS.map(f64::round)));
}

#[test]
fn a_wrong_grid_gets_its_line_and_cause_and_a_huge_one_is_refused_by_its_header() {
    for (sound, faulty, cause) in [
        ("4 5 6", "4 5", "line 8 has 2 numbers, but ncols is 3"),
        ("4 5 6\n7", "4 5 6 7\n", "line 8 has 4 numbers"),
        ("4 5 6", "4 five 6", "line 8: `five`"),
        ("4 5 6", "4 inf 6", "line 8: `inf`"),
        ("\n7 8 9", "", "after 2 rows, but nrows is 3"),
        ("7 8 9", "7 8 9\n1 1 1", "line 10 is one row too many"),
        ("cellsize 10", "cellsize -1", "line 5: cellsize cannot be `-1`"),
        ("cellsize 10", "cellsise 10", "line 5: `cellsise`"),
        ("xllcorner 0\n", "", "no xllcorner"),
        ("ncols 3\nnrows 3", "ncols 9000\nnrows 9000", "9000 x 9000, which is past the limit"),
        ("ncols 3\nnrows 3", "ncols 1e19\nnrows 1e19", "past the limit"),
    ] {
        assert_says(
            Raster::read(grid("1 2 3/4 5 6/7 8 9").replace(sound, faulty).as_bytes()).err().unwrap(),
            &[cause],
        );
    }
    let colour = patchvale::picture::png(&image::RgbImage::from_pixel(2, 2, [9, 9, 200].into()));
    assert_says(Raster::read(&colour).err().unwrap(), &["row 1, column 1 is in colour"]);
    assert_says(Raster::read(&sample("gdal-16.png")[..70]).err().unwrap(), &["damaged PNG"]);
    assert_says(Raster::read(b"II*\0").err().unwrap(), &["gdal_translate"]);
}

#[test]
fn classes_become_ground_no_data_is_rock_and_a_high_river_does_not_spill() {
    let maps = [("terrain.heights", "10 50 20 -9"), ("terrain.cover", "1 2 3 1")];
    for table in ["soil = [1], water = 2, mud = [7, 3]", "1 = 'soil', 2 = 'Water', 3 = 'mud'"] {
        let mut world = world_of(&maps, &format!("terrain.classes = {{ {table} }}")).unwrap();
        world.act(json!({ "act": "set", "key": "terrain.every", "value": 1 })).unwrap();
        world.run(5);
        let terrain = world.resource::<Terrain>();
        let kinds: Vec<_> = terrain.tiles().cells().iter().map(|tile| (tile.ground, tile.flood)).collect();
        assert_eq!(kinds, [Ground::Soil, Ground::Pond, Ground::Mud, Ground::Rock].map(|ground| (ground, 0)));
        assert_eq!(terrain.heights().cells()[2] - terrain.heights().cells()[0], 1.0);
    }
    for (rest, cause) in [
        ("terrain.classes.soil = [1]", "gives no kind: 2, 3"),
        ("terrain.classes = { soil = [1, 2, 3], mud = [3] }", "class 3 two kinds"),
        ("terrain.classes.1 = 'lawn'", "\"soil\" or \"mud\""),
        ("terrain.classes.soil = [1, 2, 3]\nworld.width = 9", "4 x 1, but the world is 9 x 1"),
    ] {
        assert_says(world_of(&maps, rest).err().unwrap(), &[cause]);
    }
    let elsewhere = format!("fire.fuel = {:?}", grid("1 1 1 1").replace("xllcorner 0", "xllcorner 5"));
    assert_says(world_of(&maps[..1], &elsewhere).err().unwrap(), &["fire.fuel", "corner"]);
}

#[test]
fn fire_keeps_off_bare_and_soaked_cells_in_both_models() {
    for model in ["fire.catch = 1", "fire.model = 'messages'\nfire.messages.response = 1"] {
        for (map, rest) in [
            (("fire.fuel", "1 1 1 0 1"), ""),
            (("fire.fuel", "4 4 4 5 4"), "fire.classes = { grass = 4, bare = 5 }"),
            (("fire.moisture", "0 0 0 1 0"), ""),
        ] {
            let mut world =
                world_of(&[("terrain.heights", "0 0 0 0 0"), map], &format!("{model}\n{rest}")).unwrap();
            world.act(json!({ "act": "fire", "x": 0, "y": 0 })).unwrap();
            world.run(600);
            let burnt = world.resource::<Fire>().states().cells().iter().map(|&state| state == Burn::Ash);
            assert_eq!(Vec::from_iter(burnt), [true, true, true, false, false], "{model} {map:?}");
        }
    }
    let percent = world_of(&[("terrain.heights", "0 0"), ("fire.moisture", "0 35")], "");
    assert_says(percent.err().unwrap(), &["fire.moisture", "row 1, column 2 is 35"]);
}

#[test]
fn a_sure_fire_crosses_the_world_only_above_the_density_at_which_sites_percolate() {
    // On a square lattice that is 0.593.
    for (density, crosses) in [(0.53, false), (0.66, true)] {
        let mut world = start_text(&format!(
            "world = {{ width = 200, height = 200, edges = 'walls' }}\nterrain = {{ rock = 0, ponds = 0 }}\n\
             fire = {{ catch = 1, density = {density} }}\nacts = [{{ tick = 0, act = 'fire', x = 0, y = 0, to = [0, 199] }}]"
        ));
        world.run(1500);
        assert_eq!(
            world.resource::<Fire>().states().find(|state| state == Burn::Ash).any(|cell| cell.x == 199),
            crosses
        );
    }
}

#[test]
fn a_line_has_both_ends_and_no_gap_even_at_its_corners() {
    for [x, y] in [[17, 9], [3, 3], [0, 19], [3, 0], [19, 4]] {
        let mut world = start_text("world = { width = 20, height = 20 }\nterrain = { rock = 0 }");
        world.act(json!({ "act": "rock", "x": 3, "y": 3, "to": [x, y] })).unwrap();
        let tiles = world.resource::<Terrain>().tiles();
        let line: Vec<_> = tiles.find(|tile| tile.is_rock()).collect();
        let joins: usize =
            line.iter().map(|&cell| tiles.around(cell).filter(|(_, tile)| tile.is_rock()).count()).sum();
        let steps = (x - 3i32).unsigned_abs() as usize + (y - 3i32).unsigned_abs() as usize;
        assert!(line.contains(&Cell::new(3, 3)) && line.contains(&Cell::new(x, y)));
        assert_eq!((line.len(), joins), (steps + 1, 2 * steps));
        assert_says(
            world.act(json!({ "act": "rock", "x": 3, "y": 3, "to": [20, 0] })).unwrap_err(),
            &["(20, 0)"],
        );
    }
}

#[test]
fn heights_come_out_as_they_went_in_from_a_save_whose_maps_are_gone() {
    for (input, output) in [
        ("gdal.asc", "a.asc"),
        ("gdal-degrees.asc", "a.asc"),
        ("gdal-16.png", "a.png"),
        ("gdal-8.png", "a.png"),
    ] {
        let folder = with_samples();
        let run = |line: &str| stdout(patchvale(line).current_dir(&folder));
        run(&format!(
            "run wildfire --set terrain.heights={input} --set acts=[] --set terrain.water_level=98 --ticks 3 --save a.save"
        ));
        [input, "gdal.prj"].iter().for_each(|name| fs::remove_file(folder.path().join(name)).unwrap());
        run(&format!("run a.save --ticks 3 --sheet height={output} --sheet HEIGHT=a.npy"));
        let read = |name: &str| fs::read(folder.path().join(name));
        let [given, written] = [sample(input), read(output).unwrap()];
        assert_eq!(cells(&written), cells(&given));
        assert_eq!(Raster::read(&written).unwrap().source, Raster::read(&given).unwrap().source);
        assert_eq!(read("a.prj").ok(), (input == "gdal.asc").then(|| sample("gdal.prj")));
        let array = read("a.npy").unwrap();
        let array = npyz::NpyFile::new(&array[..]).unwrap();
        assert_eq!(array.shape(), [3, 4]);
        assert_eq!(format!("{:?}", array.into_vec::<f64>().unwrap()), cells(&given));
    }
}

#[test]
fn a_text_map_can_be_a_file_and_a_dropped_map_of_heights_is_a_valley() {
    let folder = with_samples();
    fs::write(folder.path().join("map.txt"), "\u{feff}#..~\r\n\r\n#.:~\r\n").unwrap();
    let map = stdout(
        patchvale("run hollow --set terrain.map=map.txt --set herd.count=0 --ticks 0 --map")
            .current_dir(&folder),
    );
    assert_says(map, &["#..~\n#.:~"]);

    let hills = fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/studies/hills.asc")).unwrap();
    for (file, size) in [(hills, [110, 70]), (sample("gdal-16.png"), [4, 3])] {
        let (timeline, mut world) =
            Opening::of_file("dropped", &file).unwrap().open(false, Crew::new(1)).unwrap();
        world.run(50);
        assert_eq!(timeline.scene.space.size().to_array(), size);
        assert!(
            reading(&mut world, "water") > 0.0 && (size[0] == 4 || reading(&mut world, "bodies") > 100.0)
        );
    }
}
