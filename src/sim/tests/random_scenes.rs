//! Draws two things, and a way for them to meet.

use crate::test_support::shipped;
use fastrand::Rng;
use glam::DVec2;
use serde_json::{Value, json};

/// m/s: 300 km/h.
const MAX_SPEED: f64 = 83.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meeting {
    /// They collide with no gravity and no terrain.
    Impact,
    /// One hits a wall from x = 0 on, of terrain or a fixed box, over flat ground.
    Wall,
    /// They are spawned in each other, with no gravity.
    Overlap,
    /// One is dropped on the other in a pit.
    Stack,
}

pub struct Draw {
    pub meeting: Meeting,
    pub kinds: Vec<String>,
    pub scene: Value,
}

struct Thing {
    kind: String,
    object: Value,
    /// m from its origin to its middle, and from there to its furthest point.
    middle: DVec2,
    radius: f64,
}

/// Evenly on a logarithmic scale.
fn log_uniform(random: &mut Rng, min: f64, max: f64) -> f64 {
    min * (max / min).powf(random.f64())
}

fn thing(random: &mut Rng) -> Thing {
    let of = |kind: &str, object: Value, height: f64, radius: f64| Thing {
        kind: kind.to_owned(),
        object,
        middle: DVec2::Y * height,
        radius,
    };
    let file = |name: &str| json!({"jbeam": shipped(&format!("jbeam/{name}"))});
    match random.u32(..12) {
        0 => {
            let (name, height, radius) = random.choice([("cage.jbeam", 0.5, 0.95), ("tower.jbeam", 3.2, 3.9)]).unwrap();
            let mut object = file(name);
            object["set"] = json!({"nodeWeight": log_uniform(random, 6.0, 100.0)});
            of("structure", object, height, radius)
        }
        1 | 2 => {
            let vehicles =
                [("hatchback.jbeam", 0.7, 2.2), ("monster-truck.jbeam", 1.5, 2.9), ("tipper.jbeam", 1.2, 3.3)];
            let (name, height, radius) = random.choice(vehicles).unwrap();
            of("2D vehicle", file(name), height, radius)
        }
        3 => of("3D vehicle", file("vehicles/buggy"), 0.6, 2.1),
        4..=8 => {
            let joints = random.choice(["pin", "spring", "beam"]).unwrap();
            let preset = random.choice(["jelly", "rubber", "clay", "metal"]).unwrap();
            let picture =
                random.choice(["jelly-pudding", "jelly-cube", "clay-head", "rubber-ring", "metal-drum"]).unwrap();
            let texture = shipped(&format!("assets/{picture}.png"));
            let settings = json!({"texture": texture, "pixels_per_meter": 200, "joint_type": joints, "preset": preset});
            of(&format!("{joints} {preset}"), json!({ "softbody": settings }), 0.0, 1.1)
        }
        9 => {
            let (name, radius) =
                random.choice([("vase", 0.85), ("glass", 1.25), ("column", 1.6), ("crate", 0.7)]).unwrap();
            of("sprite", json!({"sprite": shipped(&format!("props/{name}.json"))}), 0.0, radius)
        }
        10 => {
            let size = DVec2::new(log_uniform(random, 0.2, 2.0), log_uniform(random, 0.2, 2.0));
            of(
                "box",
                json!({"box": {"size": size, "mass": log_uniform(random, 1.0, 2_000.0)}}),
                0.0,
                size.length() / 2.0,
            )
        }
        _ => {
            let radius = log_uniform(random, 0.1, 1.0);
            of("circle", json!({"circle": {"radius": radius, "mass": log_uniform(random, 1.0, 2_000.0)}}), 0.0, radius)
        }
    }
}

impl Thing {
    fn placed(&self, name: &str, center: DVec2, degrees: f64, velocity: DVec2) -> Value {
        let mut object = self.object.clone();
        object["name"] = json!(name);
        object["position"] = json!(center - DVec2::from_angle(degrees.to_radians()).rotate(self.middle));
        object["rotation"] = json!(degrees);
        object["velocity"] = json!(velocity);
        object
    }
}

pub fn draw(seed: u64) -> Draw {
    let random = &mut Rng::with_seed(seed);
    let (a, b) = (thing(random), thing(random));
    // Half are upright, since that is how things usually meet.
    let [turn_a, turn_b] = [(); 2].map(|()| if random.bool() { 0.0 } else { 360.0 * random.f64() });
    let speed = if random.bool() { MAX_SPEED * random.f64().max(0.05) } else { log_uniform(random, 3.0, MAX_SPEED) };
    let mut spread = |size: f64| size * (2.0 * random.f64() - 1.0);
    let (aside, slant, share) = (spread(1.0), spread(0.6), spread(0.5) + 0.5);
    let meeting = match seed % 8 {
        0..=3 => Meeting::Impact,
        4 | 5 => Meeting::Wall,
        6 => Meeting::Overlap,
        _ => Meeting::Stack,
    };
    let mut kinds = vec![a.kind.clone(), b.kind.clone()];
    let mut scene = match meeting {
        Meeting::Impact => {
            let along = DVec2::from_angle(slant);
            let from = along.rotate(DVec2::new(-a.radius - b.radius, 0.1 * aside));
            let objects = [
                a.placed("a", from, turn_a, along * speed * share),
                b.placed("b", DVec2::ZERO, turn_b, along * speed * (share - 1.0)),
            ];
            json!({"gravity": [0, 0], "objects": objects})
        }
        Meeting::Wall => {
            let thickness = if share < 0.7 { 0.05 } else { share };
            let from = DVec2::new(-a.radius - 0.1, a.radius + 0.1);
            let mut objects = vec![a.placed("a", from, turn_a, DVec2::from_angle(slant) * speed)];
            let floor = json!({"points": [[-900, 0], [900, 0]]});
            let (kind, terrain) = match random.u32(..3) {
                0 => ("terrain", json!([floor, {"points": [[0, 900], [thickness, 900.0]]}])),
                1 => (
                    "terrain",
                    json!([{"points": [[-900, 0], [0, 0], [0, 900], [thickness, 900.0], [thickness, 0.0], [900, 0]]}]),
                ),
                _ => {
                    let wall = json!({"size": [thickness, 900.0], "fixed": true});
                    objects.push(json!({"name": "wall", "box": wall, "position": [thickness / 2.0, 449.0]}));
                    ("fixed box", json!([floor]))
                }
            };
            kinds[1] = kind.to_owned();
            json!({"terrain": terrain, "objects": objects})
        }
        Meeting::Overlap => {
            let offset = DVec2::new(aside, slant) * 0.5 * share * (a.radius + b.radius);
            let objects = [a.placed("a", offset, turn_a, DVec2::ZERO), b.placed("b", DVec2::ZERO, turn_b, DVec2::ZERO)];
            json!({"gravity": [0, 0], "objects": objects})
        }
        Meeting::Stack => {
            let half = a.radius.max(b.radius) + 0.5;
            let above = DVec2::new(0.4 * aside, 2.0 * b.radius + a.radius);
            let objects =
                [a.placed("a", above, turn_a, DVec2::ZERO), b.placed("b", DVec2::Y * b.radius, turn_b, DVec2::ZERO)];
            let pit = json!([
                [-half - 99.0, 99.0],
                [-half, 99.0],
                [-half, 0.0],
                [half, 0.0],
                [half, 99.0],
                [half + 99.0, 99.0]
            ]);
            json!({"terrain": [{ "points": pit }], "objects": objects})
        }
    };
    // The manager would take fragments, and their momentum, away.
    let kept = json!({"enable_ttl": false, "enable_freeze_on_settled": false, "max_fragments": 0});
    scene["fragments"] = json!({"inside": kept, "outside": kept});
    Draw { meeting, kinds, scene }
}
