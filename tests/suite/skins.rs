//! Skins, by the pixels that `run --png` draws.

use crate::support::*;
use glam::DVec2;
use image::{Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::{Value, json};

/// Pixels a metre in the picture that is drawn.
const SCALE: f64 = 160.0;

/// Draws a 2 m by 1 m block after a second. Its skin is green, with red that rises to the right.
fn draw(placement: Value, script: Value) -> RgbImage {
    let folder = Folder::new();
    RgbaImage::from_fn(200, 100, |x, _| Rgba([x as u8, 255, 0, 255])).save(folder.path("skin.png")).unwrap();
    let part = with(
        truss(5, 3, json!({"group": "body"}), json!({})),
        json!({"skins": [["texture", "[group]:"], ["skin.png", "body"]]}),
    );
    let object = with(json!({"name": "a", "jbeam": part}), placement);
    let scene =
        folder.scene(json!({"gravity": [0, 0], "view": [[-4, -2], [4, 2]], "objects": [object], "script": script}));
    let out = folder.path("out.png");
    assert!(
        crumple(&["run", scene.to_str().unwrap(), "--seconds", "1", "--png", out.to_str().unwrap()]).status.success()
    );
    image::open(out).unwrap().to_rgb8()
}

fn at(image: &RgbImage, place: DVec2) -> Rgb<u8> {
    image[((640.0 + place.x * SCALE) as u32, (360.0 - place.y * SCALE) as u32)]
}

/// In m².
fn skin_area(image: &RgbImage) -> f64 {
    image.pixels().filter(|pixel| pixel[1] > 190 && pixel[2] < 70).count() as f64 / SCALE / SCALE
}

#[test]
fn a_whole_skin_is_its_picture_without_seams_however_it_is_placed() {
    for (degrees, facing) in [(0.0, 1.0), (37.0, 1.0), (-20.0, -1.0)] {
        let image = draw(json!({"rotation": degrees, "mirror": facing < 0.0}), json!([]));
        assert_near(skin_area(&image), 2.0, 0.01);
        for (x, y) in (2..198).flat_map(|x| (2..98).map(move |y| (f64::from(x), f64::from(y)))) {
            let pixel =
                at(&image, DVec2::from_angle(f64::to_radians(degrees)).rotate(DVec2::new(x * facing, y) / 100.0));
            assert!(
                (f64::from(pixel[0]) - x).abs() <= 2.0 && pixel[1] == 255 && pixel[2] == 0,
                "{pixel:?} at {x}, {y}"
            );
        }
    }
}

#[test]
fn a_skin_stretches_with_its_nodes() {
    let image = draw(json!({"set": {"beamPrecompression": 1.3, "beamPrecompressionTime": 0.5}}), json!([]));
    assert_near(skin_area(&image), 2.0 * 1.3 * 1.3, 0.03);
}

#[test]
fn a_cut_skin_keeps_its_area_and_never_spans_the_gap() {
    let script = json!([{"at": 0, "cut": {"from": [0.8, -1], "to": [0.8, 2]}}, {"at": 0, "grab": {"point": [1.5, 0.5]}}, {"at": 0, "drag": {"to": [3, 0.5]}}, {"at": 0.9, "release": {}}]);
    let image = draw(json!({}), script);
    assert_near(skin_area(&image), 2.0, 0.01);
    assert!((80..220).all(|x| at(&image, DVec2::new(f64::from(x) / 100.0, 0.5))[1] < 200));
}

#[test]
fn a_missing_or_damaged_picture_or_an_empty_group_is_an_error() {
    let folder = Folder::new();
    folder.write("bad.png", b"\x89PNG\r\n\x1a\nnonsense");
    for (row, words) in [
        (json!(["absent.png", "body"]), "no such file"),
        (json!(["bad.png", "body"]), "damaged"),
        (json!(["bad.png", "bodi"]), "did you mean `body`?"),
    ] {
        let part =
            with(truss(2, 2, json!({"group": "body"}), json!({})), json!({"skins": [["texture", "[group]:"], row]}));
        let found = problems(&check(&folder.write("a.jbeam", part.to_string())));
        assert!(found.len() == 1 && found[0].contains(words), "{found:?}");
    }
}
