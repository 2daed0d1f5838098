//! Baking and shattering.

use crate::{open, race};
use crumple::Simulation;
use image::{Rgba, RgbaImage};
use serde_json::json;
use tempfile::TempDir;

/// Holds `blob.png`: 512 pixels a side, with a wavy outline and a hole.
fn folder_with_blob() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let pixel = |x: u32, y: u32| {
        let (across, up) = (f64::from(x) - 256.0, f64::from(y) - 256.0);
        let is_solid = (50.0..230.0 + 20.0 * (7.0 * up.atan2(across)).sin()).contains(&across.hypot(up));
        Rgba([x as u8, y as u8, 90, 255 * u8::from(is_solid)])
    };
    RgbaImage::from_fn(512, 512, pixel).save(folder.path().join("blob.png")).unwrap();
    folder
}

pub fn soft_bodies() {
    let folder = folder_with_blob();
    let bake = |joint_type: &str| {
        drop(Simulation::open_with(folder.path().join("blob.png"), &[format!("blob.joint_type={joint_type}")]).unwrap())
    };
    let [pin, beam] = race([&mut || bake("pin"), &mut || bake("beam")]);
    println!("A 512 x 512 picture, from its file to a world\n  pin {:.1} ms, beam {:.1} ms", pin * 1e3, beam * 1e3);
}

pub fn shattering() {
    let folder = folder_with_blob();
    let whole = open(
        &folder,
        json!({"fragments": {"inside": {"max_fragments": 0}}, "objects": [{"sprite": {"texture": "blob.png"}}]}),
    );
    let order = |seeds: u32| {
        json!({"shatter": {"mask": {"circle": {"center": [0, 0], "radius": 9}}, "voronoi_seed_count": seeds}})
            .to_string()
    };
    let shatter = |seeds: u32| whole.clone().perform(&order(seeds)).unwrap();
    let batches = |seeds: Option<u32>| {
        let mut copy = whole.clone();
        seeds.into_iter().for_each(|seeds| copy.perform(&order(seeds)).unwrap());
        crumple::benchmark_hooks::drawer(&copy)().1
    };
    println!("Draw batches of a whole sprite, and of 200 fragments: {} and {}", batches(None), batches(Some(200)));
    let [few, many] = race([&mut || shatter(200), &mut || shatter(2_000)]);
    println!(
        "Shattering a 512 x 512 sprite\n  200 seeds {:.1} ms, 2,000 seeds {:.1} ms: {:.1} x",
        few * 1e3,
        many * 1e3,
        many / few
    );
}
