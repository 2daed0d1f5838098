//! The build tools, used through the pointer.

use super::{BuildCommand, BuildTool, Part, View};
use crate::app::App;
use crate::app::placing::Spawnable;
use crate::app::session::Session;
use crate::app::tools::Tool;
use crate::defs::StructureDef;
use crate::load::{Request, samples};
use crate::test_support::shipped;
use crate::workbench::editing::{FLAT, GORGE};
use glam::{DVec2, dvec2};

struct Hand(App);

impl Hand {
    fn in_level(text: &'static str) -> Self {
        let mut app = App::new(Session::new(Request::new(samples::untitled_level()), None).unwrap());
        app.open_untitled_level(Some(text));
        // The grid is then 0.5 m.
        app.camera.zoom = 50.0;
        Self(app)
    }

    fn drag(&mut self, tool: BuildTool, from: [f64; 2], to: [f64; 2]) {
        let App { builder, session, camera, tools, .. } = &mut self.0;
        if builder.tool != tool {
            builder.choose_tool(tool);
        }
        builder.update(session, camera);
        builder.move_pointer(from.into());
        builder.press(session, &mut tools.placing);
        builder.move_pointer(to.into());
        builder.release(session);
        builder.update(session, camera);
    }

    fn click(&mut self, tool: BuildTool, at: [f64; 2]) {
        self.drag(tool, at, at);
    }

    fn run(&mut self, command: BuildCommand) {
        self.0.builder.run(&mut self.0.session, command);
        self.0.builder.update(&self.0.session, &mut self.0.camera);
    }

    fn def(&self) -> &StructureDef {
        self.0.builder.focused_structure().unwrap()
    }

    fn points(&self) -> Vec<DVec2> {
        self.def().nodes[..self.def().written_nodes].iter().map(|node| node.position.truncate()).collect()
    }

    fn triangle(&mut self) {
        for at in [[0.1, 1.1], [1.9, 0.9], [2.1, 2.1], [0.05, 1.05]] {
            self.click(BuildTool::Beam, at);
        }
        self.0.builder.cancel();
    }
}

#[test]
fn one_drag_bridges_the_gorge_and_a_test_load_shows_its_worst_beam() {
    let mut hand = Hand::in_level(GORGE);
    hand.0.builder.settings.test_load = 4_400.0;
    hand.drag(BuildTool::Truss, [-10.1, 0.1], [9.9, -0.1]);
    let fixed: Vec<DVec2> =
        hand.def().nodes.iter().filter(|node| node.fixed).map(|node| node.position.truncate()).collect();
    assert_eq!(fixed, [dvec2(-10.0, 0.0), dvec2(10.0, 0.0)]);
    let readout = hand.0.builder.readout.as_ref().unwrap();
    // The top chord at midspan takes the bending moment over the depth, and it yields at 250 kN.
    let chord = (4_400.0 * 20.0 / 4.0 + readout.mass * 20.0 / 8.0) * 9.81 / 2.0;
    let share = f64::from(readout.worst().unwrap().1);
    assert!((share / (-chord / 250e3) - 1.0).abs() < 0.02 && readout.unbraced.is_empty(), "{share}");
    hand.click(BuildTool::Erase, [-0.6, 1.0]);
    let readout = hand.0.builder.readout.as_ref().unwrap();
    assert!(!readout.stands && !readout.unbraced.is_empty());
}

#[test]
fn clicks_snap_and_chain_and_a_second_click_selects_what_is_behind() {
    let mut hand = Hand::in_level(FLAT);
    hand.triangle();
    assert_eq!((hand.points(), hand.def().beams.len()), (vec![dvec2(0.0, 1.0), dvec2(2.0, 1.0), dvec2(2.0, 2.0)], 3));
    let mut selections = Vec::new();
    for _ in 0..4 {
        hand.click(BuildTool::Select, [2.0, 1.0]);
        selections.push((hand.0.builder.nodes.len(), hand.0.builder.beams.first().copied()));
    }
    assert_eq!(selections, [(1, None), (0, Some(0)), (0, Some(1)), (1, None)]);
    hand.drag(BuildTool::Select, [2.0, 1.0], [2.6, 0.9]);
    assert_eq!(hand.points()[1], dvec2(2.5, 1.0));
}

#[test]
fn a_mirror_image_shares_the_nodes_on_its_axis_and_each_command_is_one_undo_step() {
    let mut hand = Hand::in_level(FLAT);
    hand.triangle();
    hand.drag(BuildTool::Select, [-1.0, 0.5], [3.0, 3.0]);
    hand.run(BuildCommand::MirrorCopy);
    assert_eq!((hand.points()[3], hand.def().beams.len()), (dvec2(4.0, 1.0), 5));
    hand.run(BuildCommand::SelectAll);
    hand.run(BuildCommand::Rotate(90.0));
    hand.run(BuildCommand::Scale(0.5));
    assert_eq!(hand.points()[0], dvec2(2.25, 0.5));
    hand.0.session.tune(|tuner| (0..3).for_each(|_| tuner.undo()));
    hand.0.session.apply_tuning(true);
    hand.0.builder.take_design(&hand.0.session);
    assert_eq!(hand.points(), [dvec2(0.0, 1.0), dvec2(2.0, 1.0), dvec2(2.0, 2.0)]);
}

#[test]
fn a_rope_and_a_hinge_join_objects_and_go_with_them() {
    let mut hand = Hand::in_level(FLAT);
    hand.triangle();
    (hand.0.tools.placing.choice, hand.0.builder.is_placing) = (Spawnable::Block, true);
    hand.click(BuildTool::Objects, [5.0, 2.0]);
    hand.drag(BuildTool::Rope, [2.0, 2.0], [5.0, 2.0]);
    hand.0.builder.settings.part = Part::Hinge;
    hand.0.builder.modifiers.alt = true;
    hand.click(BuildTool::Part, [5.3, 2.3]);
    let counts = |hand: &Hand| (hand.0.session.tuner.scene.objects.len(), hand.0.session.tuner.scene.hinges.len());
    assert_eq!(counts(&hand), (4, 3));
    hand.click(BuildTool::Erase, [5.0, 1.65]);
    assert_eq!(counts(&hand), (3, 1));
}

#[test]
fn from_the_top_a_node_moves_outward_with_its_twin() {
    let mut hand = Hand(App::new(Session::new(Request::new(shipped("jbeam/vehicles/buggy")), None).unwrap()));
    hand.0.toggle_building();
    hand.0.camera.zoom = 400.0;
    hand.0.builder.update(&hand.0.session, &mut hand.0.camera);
    hand.0.builder.view = View::Top;
    hand.0.builder.settings.snaps_to_grid = false;
    let before = hand.def().clone();
    let widest = (0..before.written_nodes)
        .max_by(|&a, &b| before.nodes[a].position.z.total_cmp(&before.nodes[b].position.z))
        .unwrap();
    let at = hand.0.builder.sheet().node(0, widest);
    hand.drag(BuildTool::Select, at.into(), (at - DVec2::Y * 0.1).into());
    let moved = before.nodes[..before.written_nodes]
        .iter()
        .zip(&hand.def().nodes)
        .map(|(old, new)| new.position.z - old.position.z);
    let mut shifts: Vec<i64> = moved.map(|shift| (shift * 100.0).round() as i64).filter(|&shift| shift != 0).collect();
    shifts.sort_unstable();
    assert_eq!(shifts, [-10, 10]);
}

#[test]
fn a_spawned_vehicle_takes_the_keys_and_outlasts_a_reset_but_a_try_changes_nothing() {
    let mut app = App::new(Session::new(Request::new(shipped("jbeam/hatchback.jbeam")), None).unwrap());
    let click = |app: &mut App, tool: Tool, at: DVec2| {
        app.choose_tool(tool);
        app.tools.press(&mut app.session, &app.camera, app.camera.to_screen(at));
        app.session.stepper.flush();
        app.receive_snapshot();
    };
    app.tools.placing.choice = Spawnable::File(shipped("jbeam/tipper.jbeam"));
    click(&mut app, Tool::Spawn, dvec2(9.0, 1.0));
    assert_eq!(app.driver.vehicle(app.session.world()).unwrap().name, "tipper");
    let design = app.session.tuner.scene.clone();
    click(&mut app, Tool::Blast, dvec2(9.0, 1.0));
    click(&mut app, Tool::Delete, dvec2(0.0, 0.7));
    assert_eq!(app.session.world().objects.len(), 1);
    app.reset();
    assert!(app.session.world().objects.len() == 2 && app.session.tuner.scene.objects == design.objects);
}

#[test]
fn a_cheaper_truss_keeps_its_road_and_a_frame_drawn_beside_it_becomes_a_vehicle_of_its_own() {
    let mut hand = Hand::in_level(GORGE);
    hand.drag(BuildTool::Truss, [-10.0, 0.0], [10.0, 0.0]);
    hand.run(BuildCommand::SelectAll);
    hand.0.builder.settings.style = crate::workbench::editing::BeamStyle::of(crate::defs::BeamMaterial::Wood);
    hand.run(BuildCommand::Restyle);
    assert_eq!(hand.0.builder.readout.as_ref().unwrap().mass.round(), 600.0 + 110.0);
    // The last click is nearer to the first beam than to the node that the first click made.
    for at in [[-15.8, 1.1], [-13.0, 1.0], [-14.5, 2.0], [-15.76, 1.1]] {
        hand.click(BuildTool::Beam, at);
    }
    hand.click(BuildTool::Part, [-15.5, 0.1]);
    let scene = &hand.0.session.tuner.scene;
    let counts: Vec<usize> = scene.objects.iter().map(|object| object.structure().unwrap().written_nodes).collect();
    assert_eq!((counts, hand.points()[3]), (vec![17, 4], dvec2(-15.5, 0.35)));
}

#[test]
fn a_new_level_asks_before_it_replaces_unsaved_work() {
    let mut hand = Hand::in_level(FLAT);
    hand.triangle();
    hand.0.open_untitled_level(Some(GORGE));
    assert_eq!((hand.0.workbench.wanted_level, hand.0.session.tuner.scene.objects.len()), (Some(GORGE), 1));
}
