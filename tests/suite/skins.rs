//! Skins, by the pixels that `run --png` draws.

use crate::support::*;
use glam::DVec2;
use image::{Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::{Value, json};

/// Pixels a metre in the picture that is drawn.
const SCALE: f64 = 160.0;
/// The colour of outlines.
const INK: [u8; 3] = [0x14, 0x1A, 0x28];

/// Green, with red that rises to the right.
fn green() -> RgbaImage {
    RgbaImage::from_fn(200, 100, |x, _| Rgba([x as u8, 255, 0, 255]))
}

/// 2 m by 1 m.
fn body() -> Value {
    truss(5, 3, json!({"group": "body"}), json!({}))
}

/// Draws a green block after a second.
fn draw(placement: Value, script: Value) -> RgbImage {
    draw_skinned(&green(), body(), placement, script)
}

fn draw_skinned(skin: &RgbaImage, part: Value, placement: Value, script: Value) -> RgbImage {
    let folder = Folder::new();
    skin.save(folder.path("skin.png")).unwrap();
    let part = with(part, json!({"skins": [["texture", "[group]:"], ["skin.png", "body"]]}));
    draw_objects(&folder, json!([with(json!({"name": "a", "jbeam": part}), placement)]), script)
}

fn draw_bare(part: Value, script: Value) -> RgbImage {
    draw_objects(&Folder::new(), json!([{"name": "a", "jbeam": part}]), script)
}

fn backdrop() -> RgbImage {
    draw_objects(&Folder::new(), json!([]), json!([]))
}

fn draw_objects(folder: &Folder, objects: Value, script: Value) -> RgbImage {
    let scene =
        folder.scene(json!({"gravity": [0, 0], "view": [[-4, -2], [4, 2]], "objects": objects, "script": script}));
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

/// In m², with the lines along its edges. A pixel on the border counts if most of it is covered.
fn lined_skin_area(image: &RgbImage) -> f64 {
    let distance =
        |a: &Rgb<u8>, b: [u8; 3]| (0..3).map(|channel| u32::from(a[channel].abs_diff(b[channel]))).sum::<u32>();
    let is_covered = |(pixel, behind): &(&Rgb<u8>, &Rgb<u8>)| {
        let is_ink = distance(pixel, INK) < distance(pixel, behind.0);
        is_ink || pixel[1] > 190 || pixel[2] > 150 && distance(pixel, behind.0) > 60 || distance(pixel, behind.0) > 200
    };
    image.pixels().zip(backdrop().pixels()).filter(is_covered).count() as f64 / SCALE / SCALE
}

fn is_ink(pixel: Rgb<u8>) -> bool {
    (0..3).all(|channel| pixel[channel].abs_diff(INK[channel]) < 6)
}

/// Whether it is the green picture's own pixel at so many metres from its left.
fn is_green_from(pixel: Rgb<u8>, x: f64) -> bool {
    (f64::from(pixel[0]) - x * 100.0).abs() <= 2.0 && pixel[1] == 255 && pixel[2] == 0
}

/// Places 1 cm apart, well within the block.
fn places() -> impl Iterator<Item = DVec2> {
    (2..198).flat_map(|x| (2..98).map(move |y| DVec2::new(x.into(), y.into()) / 100.0))
}

/// One command for each step of a path, as the mouse sends them.
fn stroke(path: &[DVec2]) -> Vec<Value> {
    path.windows(2).map(|step| json!({"at": 0, "cut": {"from": step[0], "to": step[1]}})).collect()
}

fn pull(from: DVec2, to: DVec2) -> Vec<Value> {
    vec![json!({"at": 0, "grab": {"point": from}}), json!({"at": 0, "drag": {"to": to}})]
}

/// A block that is fixed but for one node, on beams so soft that the node can be dragged anywhere.
fn body_with_a_slack_node(id: &str) -> Value {
    let beam = json!({"beamSpring": 1, "beamDamp": 1, "beamDeform": "FLT_MAX", "beamStrength": "FLT_MAX"});
    let mut part = truss(5, 3, json!({"group": "body", "fixed": true}), beam);
    let row = part["nodes"].as_array_mut().unwrap().iter_mut().find(|row| row[0] == id).unwrap();
    row.as_array_mut().unwrap().push(json!({"fixed": false}));
    part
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
    assert_near(lined_skin_area(&image), 2.0, 0.01);
    assert!((80..220).all(|x| at(&image, DVec2::new(f64::from(x) / 100.0, 0.5))[1] < 200));
}

#[test]
fn a_skin_parts_along_a_straight_or_curved_stroke_whichever_way_it_faces() {
    // Each is x for a y, with the number of commands that it is sent in.
    type Course = (fn(f64) -> f64, u32);
    let courses: [Course; 4] =
        [(|_| 0.6, 1), (|_| 1.0, 1), (|y| 0.57 + 0.7 * y, 1), (|y| 0.85 + 0.25 * (5.0 * y).sin(), 60)];
    for ((course, steps), facing) in courses.into_iter().flat_map(|course| [(course, 1.0), (course, -1.0)]) {
        let world = |x: f64, y: f64| DVec2::new(x * facing, y);
        let heights = (0..=steps).map(|step| -0.2 + 1.4 * f64::from(step) / f64::from(steps));
        let path: Vec<DVec2> = heights.map(|y| world(course(y), y)).collect();
        let script = [stroke(&path), pull(world(1.5, 0.5), world(3.2, 0.5))].concat();
        let image = draw(json!({"mirror": facing < 0.0}), script.into());
        // A curve is followed by chords of about 0.25 m, from one beam to the next.
        let sagitta = if steps > 1 { 0.25_f64.powi(2) * (0.25 * 5.0 * 5.0) / 8.0 } else { 0.0 };
        for DVec2 { x, y } in places().filter(|place| (place.x - course(place.y)).abs() > 0.05 + sagitta) {
            let pixel = at(&image, world(x, y));
            assert!(
                if x < course(y) { is_green_from(pixel, x) } else { pixel[1] < 200 },
                "{pixel:?} at {x}, {y}, {path:?}"
            );
        }
    }
}

#[test]
fn fresh_cuts_that_cross_show_as_lines_and_leave_the_rest_without_seams() {
    let paths = [[DVec2::new(0.7, -1.0), DVec2::new(0.7, 2.0)], [DVec2::new(-1.0, 0.35), DVec2::new(3.0, 0.35)]];
    let image = draw(json!({}), paths.map(|path| stroke(&path)).concat().into());
    for place in places() {
        let (pixel, offset) = (at(&image, place), (place - DVec2::new(0.7, 0.35)).abs().min_element());
        assert!(offset > 0.005 || is_ink(pixel), "{pixel:?} at {place}");
        assert!(offset < 0.035 || is_green_from(pixel, place.x), "{pixel:?} at {place}");
    }
}

#[test]
fn a_partial_cut_leaves_the_skin_whole_beyond_it() {
    let image = draw(json!({}), stroke(&[DVec2::new(0.6, 2.0), DVec2::new(0.6, 0.55)]).into());
    assert!((56..98).all(|y| is_ink(at(&image, DVec2::new(0.6, f64::from(y) / 100.0)))));
    assert!(places().filter(|place| place.y < 0.48).all(|place| is_green_from(at(&image, place), place.x)));
}

#[test]
fn the_line_of_a_cut_is_only_where_there_is_art() {
    let slotted = RgbaImage::from_fn(200, 100, |_, y| Rgba([0, 255, 0, if (30..70).contains(&y) { 0 } else { 255 }]));
    let script = stroke(&[DVec2::new(0.6, -1.0), DVec2::new(0.6, 2.0)]);
    let (image, backdrop) = (draw_skinned(&slotted, body(), json!({}), script.into()), backdrop());
    assert!([0.1, 0.9].iter().all(|&y| is_ink(at(&image, DVec2::new(0.6, y)))));
    assert!(
        places().filter(|place| (place.y - 0.5).abs() < 0.18).all(|place| at(&image, place) == at(&backdrop, place))
    );
}

#[test]
fn a_node_that_is_pulled_far_away_tears_its_art_off_instead_of_drawing_a_spike() {
    let script = pull(DVec2::new(2.0, 0.5), DVec2::new(3.6, 0.5));
    let image = draw_skinned(&green(), body_with_a_slack_node("4_1"), json!({}), script.into());
    assert_eq!(at(&image, DVec2::new(3.47, 0.6))[1], 255);
    assert!((210..320).all(|x| (0..100).all(|y| at(&image, DVec2::new(x.into(), y.into()) / 100.0)[1] < 200)));
}

#[test]
fn art_is_never_mirrored_where_a_node_has_passed_through_others() {
    let ramps = RgbaImage::from_fn(200, 100, |x, y| Rgba([(x * 5 / 4) as u8, (y * 5 / 2) as u8, 0, 255]));
    for to in [DVec2::new(1.8, 0.6), DVec2::new(1.6, 0.3), DVec2::new(1.1, -0.3)] {
        let script = pull(DVec2::new(1.0, 0.5), to);
        let image = draw_skinned(&ramps, body_with_a_slack_node("2_1"), json!({}), script.into());
        // The change of red and green across 8 pixels, if it is even: no edge lies there.
        let slope = |x: u32, y: u32, [right, down]: [u32; 2]| {
            let pixels = [0, 1, 2, 3, 4].map(|step| image[(x + step * right, y + step * down)]);
            let values = pixels.map(|pixel| DVec2::new(pixel[0].into(), pixel[1].into()));
            let is_even = values.windows(3).all(|run| (run[0] + run[2] - 2.0 * run[1]).length() < 3.0);
            (is_even && pixels.iter().all(|pixel| pixel[2] == 0)).then(|| values[4] - values[0])
        };
        let areas: Vec<f64> = (600..1000)
            .flat_map(|x| (180..460).map(move |y| (x, y)))
            .filter_map(|(x, y)| Some(slope(x - 4, y, [2, 0])?.perp_dot(slope(x, y - 4, [0, 2])?)))
            .collect();
        assert!(areas.len() > 25_000, "{}", areas.len());
        assert!(least(&areas) > 0.0, "{} with the node at {to}", least(&areas));
    }
}

#[test]
fn a_snapped_beam_leaves_a_stub_at_each_end() {
    let image = draw_bare(body(), json!([{"at": 0, "remove_joint": {"object": "a", "between": ["1_0", "2_0"]}}]));
    let is_steel = |x: f64| at(&image, DVec2::new(x, 0.0))[1] > 180;
    assert_eq!([0.61, 0.7, 0.8, 0.89].map(is_steel), [true, false, false, true]);
}

#[test]
fn a_cut_beam_reaches_to_the_cut_and_turns_with_its_piece() {
    let cut = stroke(&[DVec2::new(0.9, -1.0), DVec2::new(0.9, 2.0)]);
    let image = draw_bare(body(), cut.clone().into());
    let is_steel = |x: f64| at(&image, DVec2::new(x, 0.0))[1] > 180;
    assert_eq!([0.7, 0.87, 0.9, 0.93].map(is_steel), [true, true, false, true]);

    // The left piece hangs on a pin at the origin, and is swung up by a quarter turn.
    let pin = vec![json!({"at": 0, "pin": {"point": [0, 0]}})];
    let image = draw_bare(body(), [cut, pin, pull(DVec2::new(0.0, 1.0), DVec2::new(-1.0, 0.0))].concat().into());
    let is_steel = |y: f64| (-3..=3).any(|x| at(&image, DVec2::new(f64::from(x) / 100.0, y))[1] > 180);
    assert_eq!([0.7, 0.85, 0.95].map(is_steel), [true, true, false]);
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
