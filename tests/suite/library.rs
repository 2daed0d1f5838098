//! The typed API, as a game uses it.

use crate::support::*;
use crumple::{Assets, Controls, Mesh, Placement, Tessellator, World};
use glam::{DVec2, Vec2};
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::json;

const ROAD: &str = "{terrain: [{points: [[-200, 0], [200, 0]]}]}";
const SPACE: &str = "{gravity: [0, 0]}";

/// `art/square.png` is red and 1 m across. None of these is on disk.
pub fn assets() -> Assets {
    let mut png = std::io::Cursor::new(Vec::new());
    RgbaImage::from_pixel(100, 100, Rgba([255, 0, 0, 255])).write_to(&mut png, ImageFormat::Png).unwrap();
    Assets::new()
        .with("art/square.png", png.into_inner())
        .with("./things/pane.json", r#"{sprite: {texture: "../art/square.png", preset: "glass"}}"#)
        .with("things/block.jbeam", block(3, 3).to_string())
}

pub fn run(world: &mut World, seconds: f64) {
    (0..(seconds / TICK).round() as u32).for_each(|_| assert_eq!(world.step(TICK), 1));
}

#[test]
fn a_world_from_memory_runs_as_the_same_files_do_from_disk() {
    let object = json!({"name": "it", "jbeam": "things/block.jbeam", "position": [0, 1], "rotation": 20});
    let mut scene = json!({"terrain": flat_ground(), "objects": [object]});
    let mut world = World::new(&scene.to_string(), assets()).unwrap();
    scene["objects"][0]["jbeam"] = block(3, 3);
    let mut simulation = start(scene);
    run(&mut world, 1.0);
    simulation.advance(1.0);
    let object = world.object(world.find("it").unwrap()).unwrap();
    assert_eq!(DVec2::from(object.node("2_1").unwrap().position), see(&simulation, "it").node("2_1"));
    assert_eq!((object.nodes().len(), object.node("none"), object.name()), (9, None, "it"));
}

#[test]
fn frames_of_any_length_lose_no_time_and_give_the_same_world() {
    let after_a_second = |frames: u32| {
        let mut world = World::new("{}", assets()).unwrap();
        let id = world.spawn("things/block.jbeam", Placement::at([0.0, 0.0]).moving([3.0, 0.0])).unwrap();
        assert_eq!((0..frames).map(|_| world.step(1.0 / f64::from(frames))).sum::<u32>(), 250);
        world.object(id).unwrap().velocity()
    };
    let expected = after_a_second(250);
    assert_near(expected[1], -G, 1e-4);
    assert_eq!([7, 60, 144, 1_000].map(after_a_second), [expected; 4]);

    let mut world = World::new("{}", Assets::new()).unwrap();
    assert_eq!([f64::NAN, -1.0, 0.0, f64::INFINITY, 1e9].map(|time| world.step(time)), [0, 0, 0, 62, 63]);
}

#[test]
fn a_hundred_spawns_read_their_file_once() {
    let folder = Folder::new();
    let (path, mut world) =
        (folder.write("cube.jbeam", block(2, 2).to_string()), World::new(SPACE, Assets::new()).unwrap());
    let first = world.spawn(&path, Placement::default()).unwrap();
    std::fs::remove_file(&path).unwrap();
    let ids: Vec<_> =
        (1..100).map(|index| world.spawn(&path, Placement::at([f64::from(index), 0.0])).unwrap()).collect();
    let last = world.object(ids[98]).unwrap();
    assert_eq!((last.position(), last.name(), world.objects().count()), ([99.25, 0.25], "cube100", 100));
    assert!(world.remove(first) && !world.remove(first) && world.object(first).is_none());
}

#[test]
fn any_entry_of_a_scene_spawns_and_its_own_placement_counts_from_the_given_one() {
    let car = json!({"jbeam": shipped("jbeam/hatchback.jbeam"), "mirror": true}).to_string();
    let assets = assets()
        .with("crate.json", "{box: {size: [1, 1]}, position: [2, 0], rotation: 30, velocity: [1, 0]}")
        .with("ball.json", "{circle: {radius: 0.5}}")
        .with("car.json", car)
        .with("part.jbeam", json!({"box": block(2, 2)}).to_string());
    let mut world = World::new(SPACE, assets).unwrap();
    let id = world.spawn("./things/../crate.json", Placement::at([10.0, 5.0]).moving([0.0, 3.0]).mirrored()).unwrap();
    let placed = world.object(id).unwrap();
    assert_eq!((placed.position(), placed.velocity()), ([8.0, 5.0], [-1.0, 3.0]));
    assert_near(placed.rotation(), -30_f64.to_radians(), 1e-6);
    let [ball, part, car] =
        ["ball.json", "part.jbeam", "car.json"].map(|file| world.spawn(file, Placement::default()).unwrap());
    assert_eq!([ball, part].map(|id| world.object(id).unwrap().nodes().len()), [0, 4]);
    let turned_back = world.spawn("car.json", Placement::default().mirrored()).unwrap();
    assert_eq!([car, turned_back].map(|id| world.object(id).unwrap().node("n1").unwrap().position[0]), [-1.92, 1.92]);
}

#[test]
fn a_stroke_that_pauses_exactly_on_a_sprites_edge_still_cuts_it() {
    for height in (0..40).map(|step| f64::from(step) * 0.7) {
        let mut world = World::new(SPACE, assets()).unwrap();
        let pane = world.spawn("things/pane.json", Placement::at([0.0, height])).unwrap();
        world.cut([0.1, height - 2.0], [0.1, height - 0.5]).unwrap();
        world.cut([0.1, height - 0.5], [0.1, height + 2.0]).unwrap();
        assert_eq!(world.object(pane).unwrap().piece_count(), 2, "at {height} m");
    }
}

#[test]
fn a_mirrored_car_drives_the_other_way() {
    let mut world = World::new(ROAD, Assets::new()).unwrap();
    let cars = [Placement::at([9.0, 0.0]), Placement::at([-9.0, 0.0]).mirrored()]
        .map(|placement| world.spawn(shipped("jbeam/hatchback.jbeam"), placement).unwrap());
    cars.iter().for_each(|&car| world.drive(car, &Controls { throttle: 1.0, ..Controls::default() }).unwrap());
    run(&mut world, 2.0);
    let [right, left] = cars.map(|car| world.object(car).unwrap().velocity()[0]);
    assert!(right > 5.0);
    assert_near(left, -right, 0.01);
}

#[test]
fn things_are_found_at_a_point_cut_and_shattered() {
    let mut world = World::new(SPACE, assets()).unwrap();
    let jelly = world.spawn("art/square.png", Placement::at([0.0, 0.0])).unwrap();
    let pane = world.spawn("things/pane.json", Placement::at([5.0, 0.0]).rotated(std::f64::consts::FRAC_PI_4)).unwrap();
    let found = [[0.3, 0.3], [5.65, 0.0], [5.45, 0.45], [2.0, 0.0]].map(|point| world.object_at(point, 0.0));
    assert_eq!((found, world.object_at([2.0, 0.0], 1.8)), ([Some(jelly), Some(pane), None, None], Some(jelly)));
    world.cut([0.03, -1.0], [0.03, 1.0]).unwrap();
    world.shatter([5.0, 0.0], 1.0).unwrap();
    assert_eq!(world.object(jelly).unwrap().piece_count(), 2);
    assert!(world.object(pane).unwrap().piece_count() > 20);
}

/// m² of the triangles that have a texture, and the mean of their corners by area.
fn textured_area(meshes: &[Mesh]) -> (f64, Vec2) {
    let (mut area, mut moment) = (0.0, Vec2::ZERO);
    for mesh in meshes.iter().filter(|mesh| mesh.texture.is_some()) {
        for triangle in mesh.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| Vec2::from(mesh.vertices[usize::from(index)].position));
            let own = (b - a).perp_dot(c - a).abs() / 2.0;
            (area, moment) = (area + own, moment + (a + b + c) * own / 3.0);
        }
    }
    (area.into(), moment / area)
}

#[test]
fn meshes_cover_an_object_with_its_picture_and_move_smoothly_between_ticks() {
    for file in ["art/square.png", "things/pane.json"] {
        let (mut world, mut tessellator) = (World::new(SPACE, assets()).unwrap(), Tessellator::new());
        let id = world.spawn(file, Placement::at([20.0, 3.0]).moving([50.0, 0.0])).unwrap();
        world.step(1.25 * TICK);
        let meshes = tessellator.object(&world, id, 100.0);
        let (texture, (area, center)) = (meshes[0].texture.as_ref().unwrap(), textured_area(&meshes));
        assert_eq!((texture.size(), &texture.rgba()[..4]), ([100, 100], &[255, 0, 0, 255][..]));
        assert_between(area, 0.99, 1.15);
        assert!(center.distance(Vec2::new(20.05, 3.0)) < 0.005, "{file}: {center}");
        let top_left =
            meshes[0].vertices.iter().min_by(|a, b| (a.uv[0] + a.uv[1]).total_cmp(&(b.uv[0] + b.uv[1]))).unwrap();
        assert!(Vec2::from(top_left.position).distance(Vec2::new(19.55, 3.5)) < 0.05);
        assert_near(textured_area(&tessellator.area(&world, [[15.0, 0.0], [25.0, 9.0]], 50.0)).0, area, 1e-3);
        assert!(tessellator.area(&world, [[0.0, 0.0], [9.0, 9.0]], 50.0).is_empty());
    }
}

#[test]
fn bad_input_names_its_cause_and_changes_nothing() {
    let message = World::new("{\n gravity: 9}", Assets::new()).err().unwrap().to_string();
    assert!(message.contains("scene:2:") && message.contains("gravity"), "{message}");
    let mut world = World::new(ROAD, assets().with("bad.png", "no picture")).unwrap();
    let car = world.spawn(shipped("jbeam/tipper.jbeam"), Placement::default()).unwrap();
    let pane = world.spawn("things/pane.json", Placement::at([9.0, 1.0])).unwrap();
    let refusals = [
        (world.spawn("absent.jbeam", Placement::default()).err(), "no such file"),
        (world.spawn("bad.png", Placement::default()).err(), "bad.png"),
        (world.spawn("art/square.png", Placement::at([f64::NAN, 0.0])).err(), "`position` must be"),
        (world.cut([0.0, 0.0], [f64::INFINITY, 0.0]).err(), "`to` must be"),
        (world.shatter([0.0, 0.0], -1.0).err(), "`radius` must be"),
        (world.drive(car, &Controls { throttle: 2.0, ..Controls::default() }).err(), "`throttle` must be"),
        (world.drive(car, &Controls { channels: [("tipp".into(), 1.0)].into(), ..Controls::default() }).err(), "`tip`"),
        (world.drive(pane, &Controls::default()).err(), "has no wheels"),
    ];
    for (error, cause) in refusals {
        assert!(error.as_ref().unwrap().to_string().contains(cause), "{error:?}");
    }
    assert_eq!((world.objects().count(), world.warnings().count()), (2, 0));
}

#[test]
fn warnings_are_kept_and_a_world_can_go_to_another_thread() {
    let world = World::new("{gravty: [0, 0]}", Assets::new()).unwrap();
    let warnings = std::thread::spawn(move || world.warnings().collect::<Vec<_>>()).join().unwrap();
    assert!(warnings.len() == 1 && warnings[0].contains("gravity"), "{warnings:?}");
}
