//! The window. This is the only module that knows macroquad and egui.

mod captures;
mod clock;
mod controls;
mod desk;
mod driver;
mod input;
mod painter;
mod playback;
mod refusal;
mod session;
mod smashing;
mod snapshot;
mod stepper;
mod tools;
mod trace;
mod ui;
mod window;

pub(crate) use window::run;

use crate::defs::{Command, Point, TICK, ticks_in};
use crate::draw::{Camera, DrawOptions, Hidden, Layers};
use crate::load::Request;
use crate::workbench::Selection;
use captures::Captures;
use desk::Desk;
use driver::{Driver, Keys};
use playback::Order;
use session::Session;
use tools::{Tool, Tools};
use ui::Timings;
use window::FIRST_SIZE;

/// What the controls and the panels both act on.
struct App {
    session: Session,
    camera: Camera,
    look: DrawOptions,
    tools: Tools,
    driver: Driver,
    show_inspector: bool,
    show_help: bool,
    /// The window closes once no capture is being made.
    is_quitting: bool,
    desk: Desk,
    captures: Captures,
    timings: Timings,
}

impl App {
    fn new(session: Session) -> Self {
        Self {
            driver: Driver::new(session.world()),
            camera: Camera::opening(session.world(), FIRST_SIZE),
            session,
            look: DrawOptions::default(),
            tools: Tools::default(),
            show_inspector: false,
            show_help: false,
            is_quitting: false,
            desk: Desk::default(),
            captures: Captures::default(),
            timings: Timings::default(),
        }
    }

    fn show_beams(&mut self) {
        if self.look.layers == Layers::Skin {
            self.look.layers = Layers::Both;
        }
    }

    fn choose_tool(&mut self, tool: Tool) {
        self.tools.choose(tool, &mut self.session);
        if tool == Tool::Select {
            self.show_inspector = true;
            self.show_beams();
        }
    }

    /// `None` changes nothing. Two nodes become the pair whose distance is compared.
    fn select(&mut self, selection: Option<Selection>) {
        let Some(mut selection) = selection else { return };
        if let Some((object, Some(structure))) =
            self.session.world().object(selection.object).map(|object| (object, object.structure()))
        {
            let parts = self.desk.hidden_parts(object);
            selection.beams.retain(|&beam| !Hidden(&parts).beam(&structure.def, beam));
            selection.nodes.retain(|&node| !Hidden(&parts).node(&structure.def, node));
            if let &[a, b] = &selection.nodes.iter().copied().collect::<Vec<_>>()[..] {
                self.desk.gauge = [a, b].map(|node| structure.def.nodes[node].id.clone());
            }
            if !selection.is_whole() {
                self.show_beams();
            }
        }
        self.desk.selection = Some(selection);
    }

    /// `order` is a seek or a rewind.
    fn travel(&mut self, order: Order) {
        self.tools.choose(self.tools.current, &mut self.session);
        self.session.stepper.order(order);
    }

    fn rerun(&mut self) {
        self.tools.choose(self.tools.current, &mut self.session);
        self.session.take_tuning(true);
        self.session.stepper.order(Order::Rerun);
        self.driver.hand_back();
        (self.show_inspector, self.desk.tab) = (true, desk::Tab::Compare);
    }

    /// `elapsed` is in simulated s. An infinite time goes straight there.
    fn follow_vehicle(&mut self, elapsed: f64) {
        let world = self.session.world();
        // A camera that moved under a held tool would run away with it.
        let is_free = self.driver.camera_follows && world.mouse_joint_ends().is_none();
        if let Some(object) = self.driver.vehicle(world).or_else(|| world.followed()).filter(|_| is_free) {
            self.camera.follow(world, object, self.look.lag, elapsed);
        }
    }

    fn open(&mut self, request: Request) {
        if self.session.open(request) {
            self.desk = Desk::default();
            self.show_opening();
        }
    }

    fn show_opening(&mut self) {
        self.camera =
            Camera { covered: self.camera.covered, ..Camera::opening(self.session.world(), self.camera.size) };
        self.driver = Driver::new(self.session.world());
    }

    /// A camera that has driven off goes back too; one that the user placed stays.
    fn reset(&mut self) {
        self.session.reset();
        if self.driver.camera_follows {
            self.show_opening();
        }
        self.driver.hand_back();
    }

    /// Takes what has been stepped since the last frame, and moves the camera with it.
    fn show_latest(&mut self) {
        let shown_time = |session: &Session| session.world().seconds() - f64::from(session.shown().clock.lag()) * TICK;
        let before = shown_time(&self.session);
        self.session.stepper.receive();
        let simulated = (shown_time(&self.session) - before).max(0.0);
        self.look.lag = self.session.shown().clock.lag();
        let progress = std::mem::take(&mut self.session.stepper.progress);
        self.timings.count(&progress);
        if let Some(problem) = progress.problem {
            self.session.tell(Err(problem.to_owned()));
        }
        self.follow_vehicle(if progress.has_jumped { f64::INFINITY } else { simulated });
    }

    /// Has `elapsed` real seconds run, and does not wait for them.
    fn advance(&mut self, keys: Keys, elapsed: f64) {
        let at_chosen_speed = elapsed.min(0.1) / f64::from(self.session.speed.slowdown());
        let is_in_the_past = self.session.world().tick < self.session.shown().end;
        if keys.rewind {
            self.travel(Order::Rewind(ticks_in(2.0 * at_chosen_speed).max(1)));
        } else if keys != Keys::default() && self.session.is_paused() && is_in_the_past {
            // A driving key carries on from wherever a rewind has stopped.
            self.session.toggle_pause();
        }
        if !self.session.is_paused() {
            self.driver.drive(&mut self.session, keys, at_chosen_speed as f32);
            self.report_view();
        }
        self.session.stepper.advance(elapsed, self.session.speed);
    }

    /// Tells the world what is on screen, if it deletes the fragments that are not.
    fn report_view(&mut self) {
        let world = self.session.world();
        let (view, fragments) = (self.camera.view(), &world.scene.fragments);
        if (fragments.inside.delete_when_offscreen || fragments.outside.delete_when_offscreen)
            && world.view != Some(view)
        {
            self.session.apply(Command::View { from: Point(view.min), to: Point(view.max) });
        }
    }
}
