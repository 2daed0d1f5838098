use crate::defs::{Command, TunableKey};
use crate::load::Request;
use crate::sim::World;
use crate::test_support::{command, samples, scene_at, shipped};
use crate::workbench::{Timeline, Tuner, arranged_scene, replay_scene, write_scene};

/// Ticks and what a player does at them, in the playground.
fn player_commands() -> Vec<(u64, Command)> {
    let actions = [
        (0, "input: {object: \"car\", throttle: 1}"),
        (40, "spawn: {name: \"pot\", sprite: \"props/vase.json\", position: [3, 3]}"),
        (50, "spawn: {name: \"blob\", softbody: \"props/jelly-cube.json\", position: [6, 3]}"),
        (70, "shatter: {object: \"pot\", mask: {circle: {center: [3, 3], radius: 0.6}}}"),
        (100, "cut: {from: [6, -1], to: [6, 6]}"),
        (100, "blast: {center: [5, 1], radius: 1.5}"),
        (130, "grab: {point: [6.2, 2.5], reach: 2}"),
        (131, "drag: {to: [7, 3]}"),
        (160, "release: {}"),
    ];
    actions.into_iter().map(|(tick, action)| (tick, command(action))).collect()
}

/// Returns the hash at each tick.
fn play(timeline: &mut Timeline, commands: &[(u64, Command)], ticks: u64) -> Vec<u64> {
    let hash_at = |tick: u64| {
        if tick > 0 {
            timeline.step();
        }
        commands.iter().filter(|(at, _)| *at == tick).for_each(|(_, command)| timeline.apply(command.clone()));
        timeline.world.state_hash()
    };
    (0..=ticks).map(hash_at).collect()
}

/// The world's footprint, after checking that a real clone allocates no more.
fn checked_footprint(world: &World) -> usize {
    let taken = allocation_counter::measure(|| drop(world.clone())).bytes_max as usize;
    assert!(taken <= world.footprint(), "{taken} bytes are charged as {}", world.footprint());
    world.footprint()
}

#[test]
fn any_seek_equals_the_straight_run_across_cuts_shatters_and_reloads() {
    let mut tuner = Tuner::open(Request::new(shipped("scenes/playground.json")), None).unwrap();
    let mut timeline = Timeline::new(tuner.scene.clone(), Timeline::BUDGET);
    let car = tuner.scene.objects.iter().find(|object| object.name == "car").unwrap().structure().unwrap().clone();
    tuner.tune_rows(&car, TunableKey::BeamSpring, &[(0, 9e6), (1, 1e5)]);
    tuner.refresh();
    let mut commands = player_commands();
    commands.push((120, Command::Reload { scene: tuner.scene.clone(), copies: Vec::new() }));
    let hashes = play(&mut timeline, &commands, 260);
    assert!(timeline.marks.contains(&(100, true)), "the cut leaves a mark");

    let mut random = fastrand::Rng::with_seed(1);
    for tick in [0, 100, 99, 120, 260].into_iter().chain((0..12).map(|_| random.u64(..=260))) {
        timeline.seek(tick);
        assert_eq!(timeline.world.state_hash(), hashes[tick as usize], "tick {tick}");
    }

    // Carrying on from before the cut is the run in which it never happened.
    timeline.seek(90);
    timeline.branch();
    (90..150).for_each(|_| timeline.step());
    commands.retain(|(tick, _)| *tick <= 90);
    let straight = play(&mut Timeline::new(scene_at(&shipped("scenes/playground.json")), 0), &commands, 150);
    assert_eq!((timeline.world.state_hash(), timeline.end), (straight[150], 150));
}

#[test]
fn a_snapshot_takes_no_more_memory_than_it_is_charged_and_a_minute_of_the_playground_fits() {
    let mut timeline = Timeline::new(scene_at(&shipped("scenes/playground.json")), Timeline::BUDGET);

    let at_first = checked_footprint(&timeline.world);
    checked_footprint(&World::new(scene_at(&shipped("scenes/lesson-spring.json"))));
    play(&mut timeline, &player_commands(), 200);
    // Snapshots are thinned to one in four seconds before any of the past is given up.
    assert!(checked_footprint(&timeline.world).max(at_first) * (60 / 4 + 2) < Timeline::BUDGET / 2);
}

#[test]
fn a_snapshot_is_charged_for_what_rapier_keeps_of_a_crowd_that_has_gone() {
    let mut world = World::new(scene_at(&shipped("scenes/china-shop.json")));
    for name in ["a", "b", "c", "d"] {
        world.apply(&command(&format!("spawn: {{name: \"{name}\", sprite: \"props/vase.json\", position: [0, 30]}}")));
        world.apply(&command("blast: {center: [0, 30], radius: 2}"));
    }
    for _ in 0..100 {
        world.step();
        checked_footprint(&world);
    }
    for name in ["a", "b", "c", "d"] {
        world.apply(&command(&format!("delete: {{object: \"{name}\"}}")));
        world.step();
        checked_footprint(&world);
    }
}

#[test]
fn the_past_is_thinned_and_then_forgotten_and_never_outgrows_its_budget() {
    let scene = scene_at(&shipped("scenes/lesson-spring.json"));
    let budget = 18 * World::new(scene.clone()).footprint();
    let (mut timeline, mut early) = (Timeline::new(scene, budget), 0);
    timeline.world.threaded = false;
    let grown = allocation_counter::measure(|| {
        for tick in 1..=40_000 {
            timeline.step();
            match tick {
                777 => early = timeline.world.state_hash(),
                8_000 => {
                    assert_eq!(timeline.start(), 0);
                    timeline.seek(777);
                    assert_eq!(timeline.world.state_hash(), early);
                    timeline.seek(tick);
                }
                20_000.. => timeline.apply(Command::Release {}),
                _ => {}
            }
            assert!(timeline.bytes() <= budget, "tick {tick}");
        }
    });
    assert!(timeline.start() > 0 && timeline.commands().is_none());
    assert!(grown.bytes_max as usize <= budget, "{} bytes of {budget}", grown.bytes_max);
}

#[test]
fn a_rerun_and_a_saved_run_both_reproduce_it() {
    let scene = scene_at(&shipped("scenes/playground.json"));
    let mut timeline = Timeline::new(scene.clone(), Timeline::BUDGET);
    let hash = play(&mut timeline, &player_commands(), 200)[200];

    let mut rerun = timeline.for_rerun(scene.clone(), &[]).unwrap();
    (0..200).for_each(|_| rerun.step());
    assert_eq!(rerun.world.state_hash(), hash);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.json");
    write_scene(replay_scene(&timeline, &scene).unwrap(), &path).unwrap();
    let mut replayed = World::new(scene_at(&path));
    (0..200).for_each(|_| replayed.step());
    assert_eq!(replayed.state_hash(), hash);
}

#[test]
fn an_arranged_world_opens_with_everything_where_it_stood() {
    let folder = samples();
    let mut world = World::new(scene_at(&folder.path().join("scenes/crash-wall.json")));
    world.apply(&command("spawn: {name: \"pot\", sprite: \"props/vase.json\", position: [-20, 3], spin: 90}"));
    (0..50).for_each(|_| world.step());
    let path = folder.path().join("arranged.json");
    write_scene(arranged_scene(&world), &path).unwrap();
    let opened = World::new(scene_at(&path));
    assert_eq!(opened.objects.len(), 2);
    for (old, new) in world.objects.iter().zip(&opened.objects) {
        let moved = opened.motion_of_object(new).center - world.motion_of_object(old).center;
        // A car stands higher by the sag of its springs, since they start unloaded.
        let lift = if old.structure().is_some() { moved.y.clamp(0.0, 0.05) } else { 0.0 };
        assert!(moved.distance(glam::DVec2::Y * lift) < 0.01, "{} moved by {moved}", old.name);
        assert!(world.bounds_of(old).size().distance(opened.bounds_of(new).size()) < 0.05, "{}", old.name);
    }
}

#[test]
fn a_much_stiffer_spring_is_taken_on_without_a_kick() {
    let folder = tempfile::tempdir().unwrap();
    let part = r#"nodes: [["id" "posX" "posY"] ["top" 0 2 {fixed: true}] ["bob" 0 1]]
                  beams: [["id1:" "id2:"] ["top" "bob" {beamSpring: 2500, beamDamp: 300}]]"#;
    std::fs::write(folder.path().join("a.jbeam"), part).unwrap();
    std::fs::write(folder.path().join("s.json"), "objects: [{jbeam: \"a.jbeam\"}]").unwrap();
    let mut world = World::new(scene_at(&folder.path().join("s.json")));
    (0..1_000).for_each(|_| world.step());
    world.apply(&command("tune: {key: \"beamSpring\", scale: 1000}"));
    let mut fastest = 0.0_f32;
    for _ in 0..500 {
        world.step();
        fastest = fastest.max(world.objects[0].structure().unwrap().nodes.max_speed);
    }
    // Released at once, its 98 mm of stretch would throw it up at 31 m/s.
    assert!(fastest < 0.4, "{fastest} m/s");
    assert!((world.objects[0].structure().unwrap().length(0) - 1.0 - 25.0 * 9.81 / 2.5e6).abs() < 1e-5);
}
