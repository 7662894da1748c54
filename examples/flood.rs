//! Prints the hollow's heights, opens a spring on its highest ground, and follows the water down.

use patchvale::engine::{Cell, Crew};
use patchvale::ground::Terrain;
use patchvale::picture::text_map;
use patchvale::scene::Scene;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = Scene::open("hollow")?;
    scene.set("herd.on=false")?;
    let mut world = scene.start(Crew::new(1))?;

    println!("Steps above the water");
    let terrain = world.resource::<Terrain>();
    for y in 0..scene.space.height {
        let mark = |(height, x): (&f32, i32)| {
            if terrain.tile(Cell::new(x, y)).is_rock() { "#".into() } else { height.to_string() }
        };
        println!("{}", terrain.heights().row(y).iter().zip(0..).map(mark).collect::<Vec<_>>().join(" "));
    }

    world.act(serde_json::json!({ "act": "spring", "x": 10, "y": 1 }))?;
    for _ in 0..6 {
        world.step();
        println!("\nTick {}: {} cells of water", world.tick(), world.readings().get("water").unwrap_or(0.0));
        println!("{}", text_map::rows(&world).join("\n"));
    }
    Ok(())
}
