use bevy::prelude::*;
use patchvale::engine::{Bitfield, Cell, Crew, Edges, Grid, Place, Seed, Shape, Space, Stream, Velocity};
use patchvale::ground::{Grass, Terrain};
use patchvale::herd::Walker;
use patchvale::picture::{Tiles, Viewpoint};
use serde_json::json;

use crate::allocation::peak_bytes_in;
use crate::support::*;

const LARGEST: IVec2 = IVec2::splat(Bitfield::LARGEST_SIDE);

/// Often on the border of a leaf or a node, or just past the field.
fn coordinate(stream: &mut Stream, size: i32) -> i32 {
    let anywhere = stream.below(size as usize + 20) as i32 - 10;
    stream
        .pick(&[
            anywhere,
            anywhere,
            anywhere / 8 * 8,
            anywhere / 64 * 64,
            anywhere / 64 * 64 - 1,
            size - 1,
            0,
        ])
        .unwrap()
}

fn random_field(stream: &mut Stream) -> (Bitfield, Grid<bool>) {
    let [width, height] = [0, 1].map(|_| {
        let odd = 1 + stream.below(150) as i32;
        stream.pick(&[1, 8, 64, 65, 128, 520, odd, odd, odd]).unwrap()
    });
    let space = Space { width, height, edges: if stream.chance(0.6) { Edges::Torus } else { Edges::Walls } };
    (Bitfield::new(space.size(), space.edges), Grid::filled(space, false))
}

fn sparse(dense: &Grid<bool>) -> Bitfield {
    let mut field = Bitfield::new(dense.space().size(), dense.space().edges);
    dense.find(|set| set).for_each(|tile| field.set(tile, true));
    field
}

#[test]
fn any_sequence_of_operations_equals_a_dense_grid_and_equal_contents_give_equal_trees() {
    let (mut stream, crew) = (Seed(30).stream("test"), Crew::new(1));
    for _ in 0..120 {
        let (mut field, mut dense) = random_field(&mut stream);
        let space = dense.space();
        let open = Grid::from_fn(space, |tile| (tile.x / 5 + tile.y / 11) % 7 != 3);
        let open_field = sparse(&open);
        for _ in 0..25 {
            let [at, size] = [0, 1].map(|_| {
                IVec2::new(coordinate(&mut stream, space.width), coordinate(&mut stream, space.height))
            });
            let (value, radius) = (stream.chance(0.6), stream.below(90) as i32);
            let rect = || (0..size.y).flat_map(|y| (0..size.x).map(move |x| at + IVec2::new(x, y)));
            let covered = Grid::from_fn(space, |tile| {
                let out = if space.edges == Edges::Torus {
                    (tile - at).rem_euclid(space.size())
                } else {
                    tile - at
                };
                out.min_element() >= 0 && out.cmplt(size).all() && dense.at(tile).unwrap()
            });
            assert_eq!(field.count(at, size), covered.count(|set| set) as u64);
            let mut paint = |tiles: &mut dyn Iterator<Item = IVec2>| {
                tiles.for_each(|tile| dense.at_mut(tile).into_iter().for_each(|set| *set = value))
            };
            match stream.below(5) {
                0 => (field.set(at, value), paint(&mut [at].into_iter())).0,
                1 => (field.fill(Shape::rect(at, size), value), paint(&mut rect())).0,
                2 => {
                    (
                        field.fill(Shape::disc(at, radius as u32), value),
                        paint(&mut space.disc(at, radius as f32)),
                    )
                        .0
                }
                freely => {
                    if freely == 3 {
                        field.grow(&crew)
                    } else {
                        field.grow_within(&open_field, &crew)
                    }
                    let grows = |tile| {
                        (freely == 3 || open.at(tile).unwrap()) && dense.around(tile).any(|(_, set)| set)
                    };
                    dense = Grid::from_fn(space, |tile| dense.at(tile).unwrap() || grows(tile));
                }
            }
            assert_eq!(
                (field.total(), field.get(at)),
                (dense.count(|set| set) as u64, dense.at(at) == Some(true))
            );
        }
        assert!(space.cells().all(|tile| field.get(tile) == dense.at(tile).unwrap()), "{space:?}");
        assert!(field == sparse(&dense), "{space:?}");
    }
}

#[test]
fn the_known_answers_hold_on_the_largest_field() {
    let (empty, crew) = (Bitfield::new(LARGEST, Edges::Torus), Crew::new(1));
    for start in [LARGEST / 2, IVec2::ZERO, LARGEST - 1] {
        let mut field = empty.clone();
        field.set(start, true);
        for n in 1..=150 {
            field.grow(&crew);
            assert_eq!(field.total(), 2 * n * n + 2 * n + 1);
        }
    }
    let mut field = empty.clone();
    field.fill(Shape::rect(IVec2::splat(4096), IVec2::splat(64)), true);
    field.grow(&crew);
    assert_eq!(field.total(), 4352);

    let mut field = empty.clone();
    field.set(IVec2::new(3, 32768), true);
    assert!(field.get(IVec2::new(3, 32768)) && !field.get(IVec2::new(3, 0)));
    let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| corner * (LARGEST - 1));
    for corner in corners {
        let mut field = empty.clone();
        field.set(corner, true);
        assert_eq!(corners.map(|other| field.get(other)), corners.map(|other| other == corner));
    }
}

#[test]
fn a_field_filled_and_cleared_again_is_one_node() {
    let (mut field, everything) =
        (Bitfield::new(LARGEST, Edges::Torus), Shape::rect(IVec2::splat(-77), LARGEST));
    field.fill(Shape::disc(IVec2::ZERO, 5000), true);
    assert!(field.nodes() > 1000);
    field.fill(everything, true);
    assert_eq!((field.nodes(), field.total()), (1, 1 << 40));
    field.fill(everything, false);
    assert_eq!((field.nodes(), &field), (1, &Bitfield::new(LARGEST, Edges::Torus)));
}

#[test]
fn memory_follows_the_edge_and_is_less_than_the_peers() {
    let (mut field, crew) = (Bitfield::new(LARGEST, Edges::Torus), Crew::new(1));
    let peak = peak_bytes_in(|| field.fill(Shape::disc(LARGEST / 2 + 3, 16_000), true));
    assert!((field.bytes() as usize - 56..767_000).contains(&peak), "{peak}");
    let mut field = Bitfield::new(LARGEST, Edges::Torus);
    field.set(LARGEST / 2, true);
    let peak = peak_bytes_in(|| (0..1000).for_each(|_| field.grow(&crew)));
    assert!(peak <= 37_000, "{peak}");
}

#[test]
fn grass_stays_off_rock_and_water_and_it_burns() {
    let mut world = start(
        "pasture",
        &["bodies.founders=0", "grass.every=2", "grass.seeds=500", "herd.count=0", "lightning.chance=0"],
    );
    let mut stream = Seed(31).stream("test");
    for _ in 0..60 {
        let cell = stream.cell(*world.resource());
        world.act(json!({ "act": stream.pick(&["spring", "rock", "water", "grass"]), "x": cell.x, "y": cell.y, "radius": 3 })).unwrap();
        world.run(3);
        let grass = world.resource::<Grass>();
        assert!(
            world
                .resource::<Terrain>()
                .tiles()
                .find(|tile| !tile.is_land())
                .all(|cell| grass.cover(cell) == 0.0)
        );
    }

    let mut world = start_text(
        "terrain = { rock = 0, ponds = 0 }\nsun = {}\nfood.soil = 0\ngrass.every = 1000\nfuel.grass = 2\nfire.catch = 1",
    );
    world.act(json!({ "act": "fire", "x": 5, "y": 5 })).unwrap();
    world.run(200);
    assert_eq!(["ash", "grass"].map(|key| reading(&mut world, key)), [160.0 * 96.0, 0.0]);
}

#[test]
fn walkers_leave_trails_that_grow_back_and_steer_toward_grass() {
    let mut world = start_text("grass.seeds = 0\ngrazing = {}\nherd.count = 50");
    world.run(300);
    assert!((970_000.0..982_000.0).contains(&reading(&mut world, "grass")));
    world.act(json!({ "act": "cull", "x": 0, "y": 0, "radius": 255 })).unwrap();
    world.run(500);
    assert_eq!(reading(&mut world, "grass"), 64.0 * 160.0 * 96.0);

    let on_the_grassy_half = |urge: f32| {
        let mut world = start_text(&format!(
            "world = {{ width = 20, height = 60 }}\ngrass = {{ every = 1000000 }}\nherd.count = 100\ngrazing = {{ every = 10000, urge = {urge} }}"
        ));
        world
            .world_mut()
            .resource_mut::<Grass>()
            .tiles
            .fill(Shape::rect(IVec2::ZERO, IVec2::new(80, 480)), false);
        let mut count = 0;
        for _ in 0..20 {
            world.run(100);
            world.each::<(&Walker, &Place)>(|(_, place)| count += u32::from(place.cell.x >= 10));
        }
        count
    };
    assert!(on_the_grassy_half(0.8) > 1600 && on_the_grassy_half(0.0) < 1300);
}

#[test]
fn walkers_move_in_the_far_corner_of_the_meadow_as_they_do_at_the_origin() {
    let paths = [Cell::splat(50), Cell::splat(131_000)].map(|corner| {
        let mut world = start("meadow", &["herd.count=30", "herd.groups=1", "grass.clearings=0"]);
        let ecs = world.world_mut();
        let first = ecs.query::<&Place>().iter(ecs).next().unwrap().cell;
        ecs.query::<&mut Place>().iter_mut(ecs).for_each(|mut place| place.cell += corner - first);
        world.run(200);
        let mut path = Vec::new();
        world.each::<(&Place, &Velocity)>(|(place, velocity)| {
            path.extend(
                [((place.cell - corner).as_vec2() + place.offset).to_array(), velocity.to_array()].concat(),
            )
        });
        path
    });
    // Only the order in which neighbours are summed differs. Plain f32 places would be 0.01 out in one step.
    assert_near(&paths[0], &paths[1], 1e-3);
}

#[test]
fn past_its_memory_limit_the_grass_stops_and_says_so_and_the_world_runs_on() {
    let mut world = start("meadow", &["grass.clearings=0", "grass.memory=0.05"]);
    assert_eq!(world.notices().count(), 0);
    world.run(200);
    let grass = reading(&mut world, "grass");
    world.run(300);
    assert_says(world.notices().next().unwrap(), &["0.05 MiB", "grass.memory"]);
    assert!(reading(&mut world, "grass") == grass && reading(&mut world, "grass_bytes") < 0.052 * 1048576.0);
    world.act(json!({ "act": "set", "key": "grass.memory", "value": 10 })).unwrap();
    world.run(20);
    assert!(reading(&mut world, "grass") != grass && world.notices().count() == 0);
}

/// How many cells a pixel is from the corner of the tiles' origin.
fn point_under(pixel: Vec2, view: &Viewpoint, tiles: &Tiles) -> Vec2 {
    (view.centre.cell - tiles.origin).as_vec2() + view.centre.offset + (pixel - view.size / 2.0) / view.zoom
}

#[test]
fn the_grass_is_drawn_from_its_true_counts_at_every_zoom() {
    let mut world = start("meadow", &["grass.largest_clearing=2000"]);
    world.world_mut().resource_mut::<Grass>().tiles.fill(Shape::disc(IVec2::new(-20, 0), 20), false);
    let (space, size) = (*world.resource::<Space>(), Vec2::new(320.0, 200.0));
    for zoom in [0.001, 0.01, 0.3, 2.0, 5.0, 9.0, 14.0, 100.0] {
        let view = Viewpoint { centre: Place::centre(Cell::ZERO), zoom, ..Viewpoint::whole(space, size) };
        let tiles = Tiles::of(world.world(), &view.into()).unwrap();
        let stride = (tiles.side * 8.0).round() as i32;
        let corner = tiles.texel(point_under(Vec2::ZERO, &view, &tiles));
        let first = ((4.0 - size / 2.0 * 8.0 / zoom) / stride as f32 - corner).round().as_ivec2() * stride;
        assert!(tiles.values.len() < 320 * 200 / 2 && tiles.values.iter().any(|&value| value < 255));
        for (index, &value) in tiles.values.iter().enumerate() {
            let corner =
                first + IVec2::new(index as i32 % tiles.size.x, index as i32 / tiles.size.x) * stride;
            let share = world.resource::<Grass>().tiles.count(corner, IVec2::splat(stride)) as f64
                / f64::from(stride)
                / f64::from(stride);
            assert!((f64::from(value) - 255.0 * share).abs() <= 1.0, "{value} for {share} at zoom {zoom}");
        }
    }
}

#[test]
fn whole_grass_is_drawn_whole_on_a_world_of_any_size_at_any_zoom() {
    let mut stream = Seed(32).stream("test");
    for _ in 0..200 {
        let mut scene = scene("meadow", &["grass.clearings=0", "herd.count=0"]);
        scene.space = crate::engine::random_space(&mut stream, 900);
        let (world, size) = (scene.start(Crew::new(1)).unwrap(), Vec2::new(320.0, 200.0));
        let mut view = Viewpoint::whole(scene.space, size);
        view.zoom_at(size / 2.0, libm::expf(stream.between(-1.0, 4.0)));
        let tiles = Tiles::of(world.world(), &view.into()).unwrap();
        let middle = tiles.at(point_under(size / 2.0, &view, &tiles));
        assert!(middle == 255 || view.shown().size().min_element() < 8.0, "{middle} in {view:?}");
        view.pan(stream.in_square() * 300.0);
        assert!(
            Tiles::of(world.world(), &view.into()).unwrap().values.iter().any(|&value| value > 0),
            "{view:?}"
        );
    }
}
