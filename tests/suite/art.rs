//! Small pictures for soft bodies and sprites, and the pixels that `run --png` draws of them.

use crate::support::*;
use crumple::Simulation;
use glam::DVec2;
use image::{RgbImage, Rgba, RgbaImage};
use serde_json::{Value, json};
use std::path::PathBuf;

/// Writes each picture that the scene names. All are green, with red that rises to the right.
///
/// `block` is 3 m square, `tile` 1 m square and `plank` 2 m by 0.4 m. `ring` is 2 m across, with a
/// 1 m hole. `pair` is two 0.8 m squares 0.4 m apart, and `hook` a 2 m L with arms 0.6 m wide.
pub fn write_scene(folder: &Folder, scene: Value) -> PathBuf {
    type Drawing = (&'static str, u32, u32, fn(DVec2) -> bool);
    let drawings: [Drawing; 7] = [
        ("block.png", 300, 300, |_| true),
        ("tile.png", 100, 100, |_| true),
        ("plank.png", 200, 40, |_| true),
        ("ring.png", 200, 200, |at| (50.0..100.0).contains(&at.distance(DVec2::splat(100.0)))),
        ("pair.png", 200, 80, |at| (at.x - 100.0).abs() > 20.0),
        ("hook.png", 200, 200, |at| at.x < 60.0 || at.y > 140.0),
        ("spot.png", 100, 100, |at| at.distance(DVec2::splat(50.0)) < 25.0),
    ];
    let text = scene.to_string();
    for (name, width, height, is_solid) in drawings.into_iter().filter(|(name, ..)| text.contains(name)) {
        let pixel = |x: u32, y: u32| {
            if is_solid(DVec2::new(x.into(), y.into()) + 0.5) {
                Rgba([(x * 200 / width) as u8, 255, 0, 255])
            } else {
                Rgba([0; 4])
            }
        };
        RgbaImage::from_fn(width, height, pixel).save(folder.path(name)).unwrap();
    }
    folder.scene(scene)
}

/// It must load without a warning.
pub fn open(scene: Value) -> Simulation {
    let simulation = Simulation::open(write_scene(&Folder::new(), scene)).unwrap();
    assert_eq!(problems(&simulation.report(false)), [""; 0]);
    simulation
}

/// An object `a`. `settings` may name another `texture` than the tile.
pub fn pictured(kind: &str, settings: Value, placement: Value) -> Value {
    with(json!({"name": "a", kind: with(json!({"texture": "tile.png"}), settings)}), placement)
}

pub fn adrift(objects: impl IntoIterator<Item = Value>) -> Value {
    json!({"gravity": [0, 0], "objects": objects.into_iter().collect::<Value>()})
}

pub fn grounded(objects: impl IntoIterator<Item = Value>) -> Value {
    json!({"terrain": flat_ground(), "objects": objects.into_iter().collect::<Value>()})
}

/// The object `a` after some seconds.
pub fn after(simulation: &mut Simulation, seconds: f64) -> Seen {
    simulation.advance(seconds);
    see(simulation, "a")
}

/// Pixels a metre in what `drawn` returns.
pub const SCALE: f64 = 160.0;

/// 8 m by 4.5 m around the origin.
pub fn drawn(scene: Value, seconds: f64) -> RgbImage {
    let folder = Folder::new();
    draw_file(&write_scene(&folder, with(scene, json!({"view": [[-4, -2], [4, 2]]}))), seconds)
}

pub fn draw_file(scene: &std::path::Path, seconds: f64) -> RgbImage {
    let out = scene.with_file_name("out.png");
    let output =
        crumple(&["run", scene.to_str().unwrap(), "--seconds", &seconds.to_string(), "--png", out.to_str().unwrap()]);
    assert!(output.status.success(), "{output:?}");
    image::open(out).unwrap().to_rgb8()
}

pub fn pixel_at(image: &RgbImage, place: DVec2) -> [u8; 3] {
    image[((640.0 + place.x * SCALE) as u32, (360.0 - place.y * SCALE) as u32)].0
}

pub fn is_art([_, green, blue]: [u8; 3]) -> bool {
    green > 190 && blue < 70
}

/// m² of green.
pub fn art_area(image: &RgbImage) -> f64 {
    image.pixels().filter(|pixel| is_art(pixel.0)).count() as f64 / SCALE / SCALE
}

/// How many pixels differ clearly.
pub fn difference(a: &RgbImage, b: &RgbImage) -> usize {
    a.pixels().zip(b.pixels()).filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 24)).count()
}

/// The pictures of the corpus, each with the m² of its pixels that have more alpha than `faint`.
pub fn corpus_pictures(faint: u8) -> Vec<(PathBuf, f64)> {
    let folders = ["sprites", "sprites/pngsuite"].into_iter().map(crate::corpus::corpus);
    let paths = folders.flat_map(|folder| std::fs::read_dir(folder).unwrap()).map(|entry| entry.unwrap().path());
    let mut paths: Vec<PathBuf> = paths.filter(|path| path.extension().is_some_and(|found| found == "png")).collect();
    paths.sort();
    let area = |path: &PathBuf| {
        image::open(path).unwrap().to_rgba8().pixels().filter(|pixel| pixel[3] > faint).count() as f64 / 1e4
    };
    paths.into_iter().map(|path| (path.clone(), area(&path))).collect()
}

/// The errors and warnings for a scene.
pub fn complaints(scene: Value) -> String {
    problems(&check(&write_scene(&Folder::new(), scene))).join("\n")
}
