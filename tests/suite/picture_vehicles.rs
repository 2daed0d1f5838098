//! `crumple bake --vehicle`: the file that it writes stands, drives and crumples from its ends.

use crate::support::*;
use crumple::Simulation;
use serde_json::json;
use std::path::Path;

/// m above the road at which a car starts.
const DROP: f64 = 0.01;

fn bake(folder: &Folder, picture: &Path, options: &[&str]) -> String {
    let output = folder.path("car.jbeam");
    let run =
        crumple(&[&["bake", picture.to_str().unwrap(), "--vehicle", "-o", output.to_str().unwrap()], options].concat());
    assert!(run.status.success(), "{run:?}");
    assert_eq!(problems(&check(&output)), [""; 0]);
    std::fs::read_to_string(output).unwrap()
}

fn on_the_road(folder: &Folder, speed: f64, wall_x: f64) -> Simulation {
    let car = json!({"name": "car", "jbeam": "car.jbeam", "position": [0, DROP], "velocity": [speed, 0]});
    let terrain = json!([{"points": [[-50, 0], [wall_x, 0], [wall_x, 9], [wall_x + 9.0, 9]]}]);
    Simulation::open(folder.scene(json!({"terrain": terrain, "objects": [car]}))).unwrap()
}

#[track_caller]
fn assert_drives(folder: &Folder) {
    let mut simulation = on_the_road(folder, 0.0, 900.0);
    let before = see(&simulation, "car");
    simulation.advance(2.0);
    let resting = see(&simulation, "car");
    assert!(
        (resting.center().y - (before.center().y - DROP)).abs() < 0.02 * before.size().x && resting.pitch().abs() < 2.0
    );
    control(&mut simulation, json!({"throttle": 1}));
    simulation.advance(4.0);
    let driven = see(&simulation, "car");
    assert!(driven.velocity().x > 8.0 && driven.pitch().abs() < 8.0, "{} at {}°", driven.velocity(), driven.pitch());
    assert_eq!(driven.damage(), (0, 0));
}

/// A body on two wheels with bright hubs, which are 70 pixels from the top and 25 in radius.
fn painted_car(folder: &Folder) -> std::path::PathBuf {
    let picture = image::RgbaImage::from_fn(300, 95, |x, y| {
        let from_axle = [60.0, 240.0]
            .map(|axle: f64| (f64::from(x) + 0.5 - axle).hypot(f64::from(y) - 69.5))
            .into_iter()
            .fold(999.0, f64::min);
        let is_body = (35..75).contains(&y) || (y < 35 && (70..210).contains(&x));
        image::Rgba(match from_axle {
            ..12.0 => [220, 220, 220, 255],
            ..25.0 => [20, 20, 20, 255],
            _ if is_body => [200, 30, 30, 255],
            _ => [0; 4],
        })
    });
    picture.save(folder.path("car.png")).unwrap();
    folder.path("car.png")
}

#[test]
fn it_has_the_length_and_the_mass_that_were_asked_for_and_drives_at_any_size() {
    let folder = Folder::new();
    for (length, mass) in [(4.5, 1_200.0), (1.5, 60.0), (12.0, 20_000.0)] {
        let text =
            bake(&folder, &painted_car(&folder), &["--length", &length.to_string(), "--mass", &mass.to_string()]);
        assert!(text.contains("cutOut"));
        let car = see(&on_the_road(&folder, 0.0, 900.0), "car");
        assert_near(car.number("mass"), mass, 0.01);
        // The outer nodes lie just inside the picture.
        assert_between(car.size().x, 0.96 * length, length);
        assert_near(car.distance("rear_axle", "front_axle"), length * 0.6, 0.02);
        assert_drives(&folder);
    }
}

#[test]
fn its_nose_crumples_before_its_cabin() {
    let folder = Folder::new();
    bake(&folder, &painted_car(&folder), &[]);
    let mut simulation = on_the_road(&folder, 15.0, 3.0);
    let before = see(&simulation, "car");
    simulation.advance(1.0);
    let lost = |a, b| before.distance(a, b) - see(&simulation, "car").distance(a, b);
    assert!(lost("g0", "i0") > 0.15 && lost("d0", "f0") < 0.03, "{} and {}", lost("g0", "i0"), lost("d0", "f0"));
}

#[test]
#[ignore = "needs CRUMPLE_CORPUS"]
fn every_car_of_the_corpus_drives_on_its_own_wheels() {
    let sprites = Path::new(&std::env::var_os("CRUMPLE_CORPUS").unwrap()).join("sprites");
    let pictures = std::fs::read_dir(sprites).unwrap().map(|entry| entry.unwrap().path());
    let cars: Vec<_> =
        pictures.filter(|path| path.file_name().unwrap().to_string_lossy().starts_with("car_")).collect();
    assert!(cars.len() >= 5);
    for picture in cars {
        let folder = Folder::new();
        assert!(bake(&folder, &picture, &[]).contains("cutOut"), "{}", picture.display());
        assert_drives(&folder);
    }
}
