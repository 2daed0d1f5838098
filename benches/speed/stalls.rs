//! Awkward files against their plain twins.

use crate::trusses::table;
use crate::{open, race, race_for};
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

/// A 3D cart on four wheels, with a 0.5 kg hitch. `slack_damp` is the N·s/m of eight support beams at the hitch.
fn cart(slack_damp: Option<f64>) -> Value {
    let (mut ids, mut nodes, mut wheels) = (Vec::new(), Vec::new(), Vec::new());
    for (corner, x, y) in [("fl", 1.0, -1.0), ("fr", -1.0, -1.0), ("rl", 1.0, 1.0), ("rr", -1.0, 1.0)] {
        let [inner, outer, top] = ["1", "2", "t"].map(|suffix| format!("{corner}{suffix}"));
        nodes.extend([json!([inner, 0.5 * x, y, 0.3]), json!([outer, 0.8 * x, y, 0.3])]);
        nodes.push(json!([top, 0.5 * x, 0.8 * y, 0.8]));
        wheels.push(json!([corner, outer, inner, top, -x]));
        ids.extend([inner, outer, top]);
    }
    nodes.push(json!(["hitch", 0, 1.4, 0.4, {"nodeWeight": 0.5}]));
    let mut beams: Vec<Value> =
        (0..ids.len()).flat_map(|a| (0..a).map(move |b| (a, b))).map(|(a, b)| json!([ids[a], ids[b]])).collect();
    for id in &ids {
        if ["rl1", "rr1", "rlt", "rrt"].contains(&id.as_str()) {
            beams.push(json!(["hitch", id, {"beamSpring": 2e5, "beamDamp": 30}]));
        } else if let Some(damp) = slack_damp {
            let stop = json!({"beamType": "|SUPPORT", "beamPrecompression": 0.9, "beamSpring": 0, "beamDamp": damp});
            beams.push(json!(["hitch", id, stop]));
        }
    }
    let tyre = json!({"radius": 0.3, "hubRadius": 0.19, "tireWidth": 0.2, "numRays": 16, "pressurePSI": 30,
                      "nodeWeight": 0.16, "hubNodeWeight": 0.25});
    let with = |modifier: Value, rows: Vec<Value>| std::iter::once(modifier).chain(rows);
    json!({
        "nodes": table(json!(["id", "posX", "posY", "posZ"]), with(json!({"nodeWeight": 20}), nodes)),
        "beams": table(json!(["id1:", "id2:"]), with(json!({"beamSpring": 1e6, "beamDamp": 200}), beams)),
        "pressureWheels": table(json!(["name", "node1:", "node2:", "nodeArm:", "wheelDir"]), with(tyre, wheels)),
    })
}

pub fn slack_damper() {
    let folder = tempfile::tempdir().unwrap();
    let [mut plain, mut damped] = [None, Some(5_000.0)].map(|damp| {
        std::fs::write(folder.path().join("cart.jbeam"), cart(damp).to_string()).unwrap();
        let terrain = json!([{"points": [[-50, 0], [50, 0]]}]);
        open(&folder, json!({"sleep": false, "terrain": terrain, "objects": [{"jbeam": "cart.jbeam"}]}))
    });
    let [plain, damped] = race([&mut || plain.advance(0.2), &mut || damped.advance(0.2)]);
    println!("A cart with slack dampers on a light node, against the plain cart: {:.2} x", damped / plain);
}

pub fn dithered_picture() {
    let folder = tempfile::tempdir().unwrap();
    for (name, opacity) in [("solid.png", 1.0), ("dithered.png", 0.7)] {
        let pixel = |x: u32, y: u32| {
            let (x, y) = (f64::from(x), f64::from(y));
            // The R2 sequence spreads thresholds as evenly as error diffusion does.
            let is_solid =
                (x - 170.0).hypot(y - 170.0) < 165.0 && (0.754_877_7 * x + 0.569_840_3 * y).fract() < opacity;
            Rgba([230, 90, 150, 255 * u8::from(is_solid)])
        };
        RgbaImage::from_fn(340, 340, pixel).save(folder.path().join(name)).unwrap();
    }
    println!("A 340 x 340 picture that is loaded, cut, shattered and run for 0.1 s");
    for kind in ["softbody", "sprite"] {
        let run = |texture: &str| {
            let script = json!([
                {"at": 0, "cut": {"from": [-3, 0.3], "to": [3, -0.2]}},
                {"at": 0.02, "shatter": {"mask": {"circle": {"center": [0, 0], "radius": 3}}, "voronoi_seed_count": 30}},
            ]);
            open(&folder, json!({"objects": [{kind: {"texture": texture}}], "script": script})).advance(0.1);
        };
        let [solid, dithered] = race_for(10, [&mut || run("solid.png"), &mut || run("dithered.png")]);
        println!("  {kind}: solid {:.0} ms, dithered {:.0} ms: {:.1} x", solid * 1e3, dithered * 1e3, dithered / solid);
    }
}
