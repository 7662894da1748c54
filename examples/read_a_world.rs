//! Runs a scene, reads its figures and its entities, and shows that a save goes on as the world itself does.

use patchvale::history::Save;
use patchvale::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = Scene::open("patchworld")?;
    scene.set("bodies.founders=100")?;
    let mut world = scene.start(Crew::on_all_cores())?;
    world.run(500);
    world.readings().iter().for_each(|(key, reading)| println!("{key:>12} {reading}"));

    let mut parents = Vec::new();
    world.each::<(&Id, &Life)>(|(&id, life)| parents.push((life.deeds.children, id)));
    let (children, id) = parents.into_iter().max().ok_or("no body is alive")?;
    println!("body {id} has the most children, {children}");

    let file = Save::of(&scene, &mut world, true).to_bytes()?;
    let (_, mut copy) = Save::from_bytes(&file)?.resume(&scene, Crew::new(1))?;
    world.run(100);
    copy.run(100);
    println!("the world: {}\nits save:  {}", world.digest(), copy.digest());
    Ok(())
}
