//! Events say who, what, where and when, and their strengths add up to the energy that was lost.

use crate::library::assets;
use crate::support::*;
use crumple::{Assets, Event, EventKind, Material, Placement, World};
use serde_json::{Value, json};

fn events_of(world: &mut World, seconds: f64) -> Vec<Event> {
    let frame = |_| {
        world.step(0.02);
        world.events().to_vec()
    };
    (0..(seconds / 0.02).round() as u32).flat_map(frame).collect()
}

fn open(scene: Value, part: Value) -> World {
    World::new(&scene.to_string(), Assets::new().with("part.jbeam", part.to_string())).unwrap()
}

fn energy(events: &[Event], kind: EventKind) -> f64 {
    events.iter().filter(|event| event.kind == kind).map(|event| event.strength).sum()
}

fn materials(event: &Event) -> Vec<Material> {
    event.participants.iter().flatten().map(|participant| participant.material).collect()
}

fn lone_node() -> Value {
    json!({"nodes": [["id", "posX", "posY"], ["n", 0, 0, {"nodeWeight": 10, "frictionCoef": 0.5}]]})
}

#[test]
fn two_rigid_bodies_report_the_time_place_and_energy_of_their_impact() {
    let objects = json!([
        {"name": "ball", "circle": {"radius": 0.5, "mass": 10}, "position": [-2, 0], "velocity": [10, 0]},
        {"name": "crate", "box": {"size": [1, 1], "mass": 30}},
    ]);
    let mut world = open(json!({"gravity": [0, 0], "objects": objects}), Value::Null);
    let events = events_of(&mut world, 0.4);
    // Half the reduced mass times the closing speed squared.
    assert_near(energy(&events, EventKind::Impact), 0.5 * 7.5 * 100.0, 0.05);
    let first = events[0];
    let ball = first.participants.iter().position(|each| each.unwrap().object == world.find("ball")).unwrap();
    assert_eq!([ball, 1 - ball].map(|side| materials(&first)[side]), [Material::Metal, Material::Wood]);
    assert_eq!(first.participants[1 - ball].unwrap().object, world.find("crate"));
    assert_between(first.tick as f64 * TICK, 0.096, 0.104);
    assert_between(first.position[0], -0.55, -0.45);
    assert_near(first.normal[0], if ball == 0 { -1.0 } else { 1.0 }, 1e-3);
}

#[test]
fn a_box_or_a_node_that_lands_reports_its_energy_and_is_then_silent() {
    for object in [
        json!({"box": {"size": [1, 1], "mass": 10}, "position": [0, 2.5]}),
        json!({"jbeam": "part.jbeam", "position": [0, 2]}),
    ] {
        let mut world = open(json!({"terrain": flat_ground(), "objects": [object]}), lone_node());
        let events = events_of(&mut world, 1.0);
        assert_near(energy(&events, EventKind::Impact), 10.0 * G * 2.0, 0.1);
        assert!(events.iter().all(|event| event.involves(Material::Ground) && event.position[1].abs() < 0.05));
        assert_eq!(events_of(&mut world, 0.5), []);
    }
}

#[test]
fn scrapes_add_up_to_the_energy_of_a_box_or_a_node_that_slides_to_rest() {
    for object in [json!({"box": {"size": [2, 0.4], "mass": 10}, "position": [0, 0.2]}), json!({"jbeam": "part.jbeam"})]
    {
        let object = with(object, json!({"velocity": [8, 0]}));
        let mut world = open(json!({"terrain": flat_ground(), "objects": [object]}), lone_node());
        let events = events_of(&mut world, 3.0);
        assert_near(energy(&events, EventKind::Scrape), 0.5 * 10.0 * 64.0, 0.03);
        assert!(materials(&events[0])[1] == Material::Ground && events[0].normal[1] > 0.99);
        assert_near(events[0].velocity[0], 8.0, 0.02);
    }
}

#[test]
fn yields_add_up_to_the_plastic_work_and_a_break_gives_the_springs_energy() {
    let thrown = |beam: Value| {
        let beam = with(json!({"beamSpring": 1e6, "beamDamp": 0, "beamHardening": 0}), beam);
        let object = json!({"name": "it", "jbeam": "part.jbeam", "velocity": [0, -4]});
        events_of(&mut open(json!({"gravity": [0, 0], "objects": [object]}), hanging(beam)), 0.2)
    };
    let events = thrown(json!({"beamDeform": 2_000, "beamStrength": "FLT_MAX"}));
    assert_near(energy(&events, EventKind::Yield), 0.5 * 25.0 * 16.0 - 2_000.0 * 2_000.0 / 2e6, 0.02);
    assert!(events.iter().all(|event| materials(event) == [Material::Metal] && event.position[0] == 0.0));
    let events = thrown(json!({"beamDeform": "FLT_MAX", "beamStrength": 15_000}));
    assert_eq!(events.iter().map(|event| event.kind).collect::<Vec<_>>(), [EventKind::Break]);
    // The force passes the strength by up to one substep's stretch.
    assert_between(events[0].strength, 15_000.0 * 15_000.0 / 2e6, 17_000.0 * 17_000.0 / 2e6);
}

#[test]
fn what_a_command_does_is_reported_once_by_the_next_step_to_every_reader() {
    let mut world = World::new("{gravity: [0, 0]}", assets()).unwrap();
    let jelly = world.spawn("art/square.png", Placement::at([0.0, 0.0])).unwrap();
    let pane = world.spawn("things/pane.json", Placement::at([5.0, 0.0])).unwrap();
    world.step(0.04);
    world.cut([0.03, -1.0], [0.03, 1.0]).unwrap();
    world.shatter([5.0, 0.0], 1.0).unwrap();
    world.step(0.0);
    let of = |id| world.events().iter().filter(move |event| event.participants[0].unwrap().object == Some(id));
    assert!(
        of(jelly).count() > 5 && of(jelly).all(|event| event.kind == EventKind::Tear && event.position[0].abs() < 0.2)
    );
    let [shatter] = of(pane).collect::<Vec<_>>()[..] else { panic!("{:?}", world.events()) };
    assert!(matches!(shatter.kind, EventKind::Shatter { .. }) && shatter.strength > 0.0);
    assert_eq!((shatter.tick, materials(shatter)), (10, vec![Material::Glass]));
    assert_near(shatter.position[0], 5.0, 1e-4);
    let is_contact = |event: &Event| matches!(event.kind, EventKind::Impact | EventKind::Scrape);
    assert!(events_of(&mut world, 0.1).iter().all(is_contact));
}

#[test]
fn a_locked_tyre_scrapes_as_rubber_and_a_scripted_blast_is_reported() {
    let car = json!({"name": "car", "jbeam": shipped("jbeam/hatchback.jbeam"), "velocity": [20, 0]});
    let script = json!([{"at": 0, "input": {"object": "car", "brake": 1}}, {"at": 0.2, "blast": {"center": [-50, 9], "radius": 2}}]);
    let events =
        events_of(&mut open(json!({"terrain": flat_ground(), "objects": [car], "script": script}), Value::Null), 1.0);
    let scrapes: Vec<_> = events.iter().filter(|event| event.kind == EventKind::Scrape).collect();
    assert!(
        scrapes.len() > 100 && scrapes.iter().all(|event| materials(event) == [Material::Rubber, Material::Ground])
    );
    let blast = events.iter().find(|event| event.kind == EventKind::Blast { radius: 2.0 }).unwrap();
    assert_eq!((blast.tick, blast.position), (50, [-50.0, 9.0]));
}
