//! Random play. `CRUMPLE_MONKEY_ROUNDS` makes it longer.

use crate::support::*;
use crumple::Simulation;
use glam::DVec2;
use serde_json::{Value, json};

const SCENES: [&str; 5] = ["playground", "jellies", "china-shop", "head-on", "wrecking-ball"];
const PROPS: [(&str, &str); 6] = [
    ("softbody", "pudding"),
    ("softbody", "jelly-cube"),
    ("softbody", "clay"),
    ("sprite", "vase"),
    ("sprite", "glass"),
    ("sprite", "column"),
];

fn random_action(random: &mut fastrand::Rng, report: &Value) -> Value {
    let objects = report["objects"].as_array().unwrap();
    let target = random.choice(objects).cloned().unwrap_or(json!({"name": "none", "center": [0, 0]}));
    let (name, center) = (&target["name"], vector(&target["center"]));
    let mut offset = |size: f64| DVec2::new(random.f64() - 0.5, random.f64() - 0.5) * size;
    let (here, there, velocity) = (center + offset(2.0), center + offset(6.0), offset(60.0));
    let sample = *random.choice(&["hatchback", "tipper", "monster-truck", "cage", "tower"]).unwrap();
    let key = *random.choice(&["beamSpring", "beamDamp", "beamDeform", "beamStrength", "nodeWeight"]).unwrap();
    match random.u32(0..20) {
        0 | 1 => json!({"cut": {"from": here, "to": there}}),
        2 => json!({"break": {"point": here}}),
        3 => json!({"pin": {"point": here}}),
        4 => json!({"grab": {"point": here}}),
        5 => json!({"drag": {"to": there}}),
        6 => json!({"release": {}}),
        7 => json!({"push": {"object": name, "velocity": velocity, "spin": velocity.x * 10.0}}),
        8 if objects.len() < 20 => {
            json!({"spawn": {"jbeam": shipped(&format!("jbeam/{sample}.jbeam")), "position": here, "mirror": random.bool()}})
        }
        9 if objects.len() < 20 => {
            json!({"spawn": {"box": {"size": [0.1 + random.f64(), 0.5], "mass": 0.2 + 200.0 * random.f64().powi(4)}, "position": here}})
        }
        8 | 9 => json!({"delete": {"object": name}}),
        10 => json!({"tune": {"object": name, "key": key, "scale": 0.5 + random.f64()}}),
        11 => {
            json!({"input": {"object": name, "throttle": random.f64() * 2.0 - 1.0, "tilt": random.i8(-1..=1), "channels": {"tip": random.f64(), "boost": random.u8(0..2)}}})
        }
        14 if objects.len() < 20 => {
            let (kind, prop) = *random.choice(&PROPS).unwrap();
            json!({"spawn": {kind: shipped(&format!("props/{prop}.json")), "position": here, "mirror": random.bool()}})
        }
        14 | 15 => {
            json!({"shatter": {"mask": {"circle": {"center": here, "radius": 0.1 + random.f64()}}, "unfreeze_delay": random.f64() / 5.0}})
        }
        16 => json!({"blast": {"center": here, "radius": 0.2 + 2.0 * random.f64()}}),
        17 => {
            json!({"apply_impulse_at_point": {"object": name, "impulse": velocity / 100.0, "point": here, "falloff_radius": 1}})
        }
        18 => json!({"apply_force": {"object": name, "force": velocity / 10.0, "seconds": 0.1}}),
        19 => json!({"view": {"from": here, "to": there}}),
        12 => json!({"right": {"object": name}}),
        _ => json!({"repair": {"object": name}}),
    }
}

#[test]
fn random_play_never_panics_or_explodes_and_replays_to_the_same_hash() {
    let rounds = std::env::var("CRUMPLE_MONKEY_ROUNDS").map_or(4, |rounds| rounds.parse().unwrap());
    for round in 0..rounds {
        let scene = SCENES[round as usize % SCENES.len()];
        let mut simulation = Simulation::open(shipped(&format!("scenes/{scene}.json"))).unwrap();
        let (mut replay, mut random) = (simulation.clone(), fastrand::Rng::with_seed(round));
        replay.use_threads(false);
        for step in 0..100 {
            let report = simulation.report(false);
            assert_eq!(problems(&report), [""; 0], "round {round}, step {step}");
            for seen in report["objects"].as_array().unwrap().iter().cloned().map(Seen) {
                let speed = (2.0 * seen.0["kinetic_energy"].as_f64().unwrap_or(f64::NAN)
                    / seen.number("mass").max(1e-9))
                .sqrt();
                assert!(speed < 200.0, "round {round}, step {step}: {seen:?}");
            }
            let action = random_action(&mut random, &report);
            for each in [&mut simulation, &mut replay] {
                perform(each, action.clone());
                if step % 25 == 24 {
                    each.reload().unwrap();
                }
                each.advance(0.06);
            }
        }
        assert_eq!(simulation.report(false)["hash"], replay.report(false)["hash"], "round {round}");
    }
}
