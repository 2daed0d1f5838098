use super::*;
use crate::app::playback_command::Definitions;
use crate::defs::TICK;
use crate::sim::World;
use crate::test_support::{command, scene_at, shipped};

fn crash_wall() -> Stepper {
    let scene = scene_at(&shipped("scenes/crash-wall.json"));
    Stepper::start(Playback::new(Definitions { scene, copies: Vec::new() }, false))
}

impl Stepper {
    fn settle(&mut self) -> &World {
        self.flush();
        self.receive();
        &self.shown.world
    }

    fn play(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.advance(TICK, Speed::default());
            self.settle();
        }
    }

    /// Blocks the thread, as a very long tick would, until the returned sender is dropped.
    fn stall(&self) -> Sender<()> {
        let ((release, released), (announce, announced)) = (channel(), channel());
        self.query(move |_| (announce.send(()), released.recv()));
        announced.recv().unwrap();
        release
    }

    /// Does not flush, so it sees only what the thread publishes by itself.
    fn next_update(&self) -> Update {
        self.updates.recv_timeout(std::time::Duration::from_secs(120)).unwrap()
    }
}

const BALL: &str = "spawn: {name: \"ball\", circle: {radius: 0.4}, position: [-30, 5]}";

#[test]
fn frames_and_tools_go_on_during_a_tick_that_does_not_end() {
    let mut stepper = crash_wall();
    // This snapshot is taken before the command below, but received after it.
    stepper.advance(TICK, Speed::default());
    stepper.flush();
    let stall = stepper.stall();
    stepper.send(PlaybackCommand::Apply(command(BALL)));
    for _ in 0..100 {
        stepper.receive();
        assert_eq!((stepper.shown.world.tick, stepper.shown.world.objects.len()), (1, 2));
        stepper.advance(0.016, Speed::default());
    }
    drop(stall);
    let world = stepper.settle();
    assert_eq!(world.objects.len(), 2, "the command counts once");
    assert!((2..20).contains(&world.tick), "the 400 ticks that were missed are not caught up on");
    assert!(stepper.shown.clock.overload().is_some() && stepper.unconfirmed.is_empty());
}

#[test]
fn a_frame_gets_one_snapshot_with_all_its_ticks_and_a_paused_frame_gets_none() {
    let mut stepper = crash_wall();
    stepper.advance(10.5 * TICK, Speed::default());
    let update = stepper.next_update();
    assert_eq!((update.snapshot.world.tick, update.progress.ticks, update.snapshot.clock.lag()), (10, 10, 0.5));

    stepper.send(PlaybackCommand::SetPaused(true));
    stepper.advance(0.016, Speed::default());
    assert_eq!(stepper.next_update().commands, 1);
    for _ in 0..5 {
        stepper.advance(0.016, Speed::default());
        assert_eq!(stepper.query(|timeline| timeline.world.tick).recv(), Ok(10));
    }
    assert!(stepper.updates.try_recv().is_err());
}

#[test]
fn the_journal_reproduces_a_run_whichever_ticks_the_commands_land_on() {
    let mut stepper = crash_wall();
    for frame in 0..60 {
        stepper.receive();
        if frame % 7 == 0 {
            stepper.send(PlaybackCommand::Apply(command(BALL)));
            stepper.send(PlaybackCommand::Apply(command(&format!("input: {{object: \"car\", brake: {}}}", frame % 2))));
        }
        stepper.advance(0.016, Speed::default());
        if frame % 10 == 0 {
            stepper.flush();
        }
    }
    let (tick, hash) = (stepper.settle().tick, stepper.shown.world.state_hash());
    let rerun = stepper.query(|timeline| timeline.for_rerun(timeline.world.scene.clone(), &[]));
    let mut rerun = rerun.recv().unwrap().unwrap();
    (0..tick).for_each(|_| rerun.step());
    assert!(tick > 50 && rerun.world.objects.len() == 10);
    assert_eq!(rerun.world.state_hash(), hash);
}

#[test]
fn rewinds_that_pile_up_are_summed_and_a_step_follows_them() {
    let mut stepper = crash_wall();
    stepper.play(71);
    let hash = stepper.shown.world.state_hash();
    stepper.play(29);
    let stall = stepper.stall();
    (0..3).for_each(|_| stepper.send(PlaybackCommand::Rewind(10)));
    assert!(stepper.shown.clock.is_paused());
    stepper.send(PlaybackCommand::Step);
    drop(stall);
    assert_eq!(stepper.settle().state_hash(), hash);
    assert!(stepper.shown.end == 71 && stepper.progress.has_jumped);
}

#[test]
fn new_definitions_wait_while_the_past_is_shown_even_if_the_window_has_not_seen_it_yet() {
    let mut stepper = crash_wall();
    stepper.play(20);
    let scene = scene_at(&shipped("scenes/crash-wall.json"));
    let has_them = |world: &World| std::sync::Arc::ptr_eq(&world.scene, &scene);
    stepper.send(PlaybackCommand::Seek(5));
    stepper.send(PlaybackCommand::Redefine(Definitions { scene: scene.clone(), copies: Vec::new() }));
    assert!(!has_them(stepper.settle()) && stepper.shown.end == 20);
    stepper.send(PlaybackCommand::Step);
    assert!(has_them(stepper.settle()) && stepper.shown.end == 6);
}

#[test]
fn a_query_is_answered_after_the_window_has_let_go_and_then_the_thread_ends() {
    let stepper = crash_wall();
    let stall = stepper.stall();
    let answer = stepper.query(|timeline| timeline.world.objects.len());
    let Stepper { messages, updates, .. } = stepper;
    drop((messages, stall));
    assert_eq!(answer.recv(), Ok(1));
    assert!(updates.recv().is_err());
}
