//! Random edits on real files: what is saved loads as what was shown, and undoing all gives the first bytes.

use crate::defs::{BeamMaterial, Placement, Scene, TunableKey};
use crate::load::{Request, load};
use crate::test_support::{corpus_files, samples};
use crate::workbench::editing::{Actuator, BeamStyle, Design, EditError, Frame, Support, fittings_of};
use crate::workbench::{SaveError, Tuner};
use fastrand::Rng;
use glam::{DVec2, DVec3};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

fn offset(random: &mut Rng) -> DVec2 {
    DVec2::new(random.i32(-8..=8).into(), random.i32(1..=8).into()) / 8.0
}

/// What an edit must have done, as a check on the structure that then loads.
type Promise = Box<dyn Fn(&crate::defs::StructureDef) -> bool>;

type NodeCheck = Box<dyn Fn(Option<&crate::defs::NodeDef>) -> bool>;

fn edit_frame(frame: &mut Frame, random: &mut Rng) -> Result<Promise, EditError> {
    let def = frame.def;
    let [a, b] = [(); 2].map(|()| random.usize(..def.written_nodes));
    let (id, at) = (def.nodes[a].id.clone(), def.nodes[a].position);
    let node_is =
        move |check: NodeCheck| -> Promise { Box::new(move |def| check(def.nodes.iter().find(|node| node.id == id))) };
    let style =
        random.choice(BeamMaterial::ALL).filter(|_| random.bool()).map_or(BeamStyle::LikeNeighbours, BeamStyle::of);
    let point = at.truncate() + offset(random);
    match random.u8(..11) {
        0 | 1 => {
            let to = point.extend(at.z);
            frame.move_nodes(&[(a, to)]);
            return Ok(node_is(Box::new(move |node| node.unwrap().position.distance(to) < 1e-3)));
        }
        2 => {
            frame.add_beam([at.truncate(), point], style)?;
            let is_there = move |position: DVec3| position.truncate().distance(point) < 3e-3;
            return Ok(Box::new(move |def| {
                def.beams.iter().flat_map(|beam| beam.ends()).any(|end| is_there(def.nodes[end].position))
            }));
        }
        3 => frame.join([a, b], style),
        4 if def.written_beams > 0 => frame.remove(&[], &[random.usize(..def.written_beams)]),
        5 if !def.has_depth => {
            frame.remove(&[a], &[]);
            return Ok(node_is(Box::new(|node| node.is_none())));
        }
        6 => {
            let support = [Support::Free, Support::Fixed, Support::Rollers][random.usize(..3)];
            frame.set_support(a, support);
            frame.paint(&[a], "painted", true);
            return Ok(node_is(Box::new(move |node| {
                node.is_some_and(|node| {
                    node.fixed == (support == Support::Fixed) && node.groups.iter().any(|group| group == "painted")
                })
            })));
        }
        7 => frame.add_wheel(point, 0.3)?,
        8 if a != b => frame.add_actuator(
            [a, b],
            [Actuator::Shock, Actuator::Hydro("q_e"), Actuator::Thruster("e")][random.usize(..3)],
        ),
        9 => drop(frame.copy(&[a, b], |point| point + DVec2::Y * 7.0)?),
        _ => {
            if let Some((index, fitting)) = random.choice(fittings_of(def).into_iter().enumerate().collect::<Vec<_>>())
            {
                let setting = &fitting.settings[random.usize(..fitting.settings.len())];
                frame.set_fitting(index, setting.key, &serde_json::json!(setting.value * 1.125))?;
            }
        }
    }
    Ok(Box::new(|_| true))
}

fn edit_level(design: &mut Design, name: &str, random: &mut Rng) -> Result<(), EditError> {
    let object = design.object(name)?;
    let placement = Placement {
        position: object.placement.position + offset(random),
        velocity: offset(random),
        ..object.placement
    };
    match random.u8(..5) {
        0 => design.place(name, placement),
        1 => design.add_like(object, None, placement).map(drop),
        2 => design.remove_object(name),
        3 => design.resize(name, 1.25),
        _ => design.draw_terrain(&[offset(random) * 9.0, offset(random) * 9.0], false),
    }
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.map(|entry| (entry.path().to_owned(), fs::read(entry.path()).unwrap())).collect()
}

fn save_and_compare(tuner: &mut Tuner, context: &str) {
    tuner.refresh();
    let shown = tuner.scene.clone();
    match tuner.save(true) {
        Ok(_) => {}
        // Tuning that the file cannot express is refused, with the reason.
        Err(SaveError::Failed(_)) if tuner.tuned_values() > 0 => return,
        Err(error) => panic!("{context}: {error:?}"),
    }
    let loaded = load(&Request::new(&tuner.request.path));
    let saved = loaded.scene.unwrap_or_else(|| panic!("{context}: {}", loaded.diagnostics));
    let summary = |scene: &Scene| {
        let rows = |object: &crate::defs::ObjectDef| {
            let def = object.structure()?;
            let nodes: Vec<_> = def
                .nodes
                .iter()
                .map(|node| (node.id.clone(), node.position, node.fixed, node.groups.clone()))
                .collect();
            let beams: Vec<_> =
                def.beams.iter().map(|beam| (beam.ends(), beam.section, format!("{:.4e}", beam.strength))).collect();
            Some((nodes, beams, def.machinery.clone()))
        };
        let objects: Vec<_> = scene
            .objects
            .iter()
            .map(|object| (object.name.clone(), object.placement, object.bounds(), rows(object)))
            .collect();
        (objects, scene.terrain.clone(), scene.hinges.len())
    };
    assert!(summary(&shown) == summary(&saved), "{context}: what was saved is not what was shown");
}

/// Returns how many edits were accepted.
fn edit_and_undo(folder: &Path, file: &Path, seed: u64) -> usize {
    let Ok(mut tuner) = Tuner::open(Request::new(file), None) else { return 0 };
    let (first, mut random, mut accepted) = (contents(folder), Rng::with_seed(seed), 0);
    for step in 0..14 {
        let context = format!("{}, seed {seed}, step {step}", file.display());
        let Some(object) = random.choice(&tuner.scene.objects).cloned() else { break };
        let dropped_rows = |tuner: &Tuner| {
            tuner.diagnostics.iter().filter(|problem| ["bad-row", "missing-node"].contains(&problem.code)).count()
        };
        let dropped_before = dropped_rows(&tuner);
        match (random.u8(..8), object.structure().filter(|def| !def.part_tree.0.parts.is_empty())) {
            (0, Some(def)) if def.written_beams > 0 => {
                tuner.tune_rows(def, TunableKey::BeamStrength, &[(random.usize(..def.written_beams), 4_321.0)])
            }
            (1, _) => save_and_compare(&mut tuner, &context),
            (2 | 3, _) | (_, None) if tuner.scene.is_from_file() => {
                accepted += usize::from(tuner.edit(|design| edit_level(design, &object.name, &mut random)).is_ok());
            }
            // Removing a lone file's last nodes would start an untitled level.
            (_, Some(def)) if def.written_nodes > 3 && def.written_beams > 3 => {
                if let Ok(promise) =
                    tuner.edit(|design| design.edit_structure(&object.name, |frame| edit_frame(frame, &mut random)))
                {
                    let after = tuner.scene.objects.iter().find(|after| after.name == object.name);
                    assert!(after.is_none_or(|after| promise(after.structure().unwrap())), "{context}");
                    assert!(dropped_rows(&tuner) <= dropped_before, "{context}: {}", tuner.diagnostics);
                    accepted += 1;
                }
            }
            _ => {}
        }
        tuner.end_gesture().unwrap();
        tuner.refresh();
    }
    save_and_compare(&mut tuner, &format!("{}, seed {seed}", file.display()));
    while tuner.can_undo() {
        tuner.undo();
    }
    tuner.save(false).unwrap();
    assert!(contents(folder) == first, "{}, seed {seed}: undoing all did not give the first bytes", file.display());
    accepted
}

#[test]
fn on_shipped_files() {
    let folder = samples();
    let files = ["bridge", "cage", "hatchback", "monster-truck", "tipper", "tower", "wrecking-ball"]
        .map(|name| format!("jbeam/{name}.jbeam"));
    let others = ["jbeam/vehicles/buggy", "scenes/bridge.json", "scenes/crash-wall.json", "scenes/playground.json"];
    let seeds = std::env::var("CRUMPLE_EDIT_SEEDS").map_or(3, |count| count.parse().unwrap());
    for (index, file) in (0..).zip(files.iter().map(String::as_str).chain(others)) {
        let accepted: usize =
            (0..seeds).map(|seed| edit_and_undo(folder.path(), &folder.path().join(file), 100 * seed + index)).sum();
        assert!(accepted > 8, "{file} took only {accepted} edits");
    }
}

#[test]
#[ignore = "needs CRUMPLE_CORPUS"]
fn on_the_corpus() {
    let corpus = PathBuf::from(std::env::var_os("CRUMPLE_CORPUS").unwrap()).join("jbeam");
    let vehicles = ["sir_velo", "square_donut"].map(|name| corpus.join(name));
    let edit = |(seed, original): (u64, &PathBuf)| {
        let folder = tempfile::tempdir().unwrap();
        let copy_of = |path: &Path| folder.path().join(path.strip_prefix(original.parent().unwrap()).unwrap());
        for (path, bytes) in contents(original) {
            fs::create_dir_all(copy_of(&path).parent().unwrap()).unwrap();
            fs::write(copy_of(&path), bytes).unwrap();
        }
        (0..6).map(|round| edit_and_undo(folder.path(), &copy_of(original), 6 * seed + round)).sum::<usize>()
    };
    // Most of the single files are parts with no nodes, and do not open by themselves.
    assert!((0..).zip(corpus_files().iter().chain(&vehicles)).map(edit).sum::<usize>() > 200);
}
