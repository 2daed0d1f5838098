//! The window. This is the only module that knows macroquad and egui.

mod builder;
mod captures;
mod clock;
mod controls;
mod driver;
mod import;
mod input;
mod notice;
mod painter;
mod placing;
mod playback;
mod playback_command;
mod refusal;
mod session;
mod shatter_settings;
mod snapshot;
mod stepper;
mod tools;
mod trace;
mod ui;
mod window;
mod workbench_state;

pub(crate) use window::run;

use crate::defs::{Command, Point, TICK, ticks_in};
use crate::draw::{Camera, DrawOptions, HiddenParts, Layers};
use crate::load::{self, Request, samples};
use crate::workbench::Selection;
use builder::Builder;
use captures::Captures;
use driver::{Driver, Keys};
use import::Import;
use notice::Notice;
use playback_command::PlaybackCommand;
use session::Session;
use std::path::Path;
use tools::{Tool, Tools};
use ui::Timings;
use window::INITIAL_SIZE;
use workbench_state::WorkbenchState;

/// The state that the controls and the panels share.
struct App {
    session: Session,
    camera: Camera,
    draw_options: DrawOptions,
    tools: Tools,
    builder: Builder,
    /// The picture that is being asked about.
    import: Option<Import>,
    driver: Driver,
    show_workbench: bool,
    show_help: bool,
    /// The window closes once no capture is being made.
    is_quitting: bool,
    workbench: WorkbenchState,
    captures: Captures,
    timings: Timings,
}

impl App {
    fn new(session: Session) -> Self {
        Self {
            driver: Driver::new(session.world()),
            camera: Camera::initial(session.world(), INITIAL_SIZE),
            session,
            draw_options: DrawOptions::default(),
            tools: Tools::default(),
            builder: Builder::default(),
            import: None,
            show_workbench: false,
            show_help: false,
            is_quitting: false,
            workbench: WorkbenchState::default(),
            captures: Captures::default(),
            timings: Timings::default(),
        }
    }

    fn show_beams(&mut self) {
        if self.draw_options.layers == Layers::Skin {
            self.draw_options.layers = Layers::Both;
        }
    }

    fn choose_tool(&mut self, tool: Tool) {
        self.tools.choose(tool, &mut self.session);
        if tool == Tool::Select {
            self.show_workbench = true;
            self.show_beams();
        }
    }

    /// `None` keeps the old selection. Selecting exactly two nodes also makes the Compare tab measure between them.
    fn select(&mut self, selection: Option<Selection>) {
        let Some(mut selection) = selection else { return };
        if let Some(object) = self.session.world().object(selection.object)
            && let Some(structure) = object.structure()
        {
            let parts = self.workbench.hidden_parts(object);
            selection.beams.retain(|&beam| !HiddenParts(&parts).has_beam(&structure.def, beam));
            selection.nodes.retain(|&node| !HiddenParts(&parts).has_node(&structure.def, node));
            if let &[a, b] = &selection.nodes.iter().copied().collect::<Vec<_>>()[..] {
                self.workbench.measured_nodes = [a, b].map(|node| structure.def.nodes[node].id.clone());
            }
            if !selection.is_whole() {
                self.show_beams();
            }
        }
        self.workbench.selection = Some(selection);
    }

    /// `command` is a seek or a rewind.
    fn seek(&mut self, command: PlaybackCommand) {
        debug_assert!(matches!(command, PlaybackCommand::Seek(_) | PlaybackCommand::Rewind(_)));
        self.tools.choose(self.tools.current, &mut self.session);
        self.session.stepper.send(command);
    }

    fn rerun(&mut self) {
        self.tools.choose(self.tools.current, &mut self.session);
        self.session.apply_tuning(true);
        self.session.stepper.send(PlaybackCommand::Rerun);
        self.driver.return_to_script();
        (self.show_workbench, self.workbench.tab) = (true, workbench_state::Tab::Compare);
    }

    /// `elapsed` is in simulated s. Infinity snaps the camera to the vehicle.
    fn follow_vehicle(&mut self, elapsed: f64) {
        let world = self.session.world();
        // If the camera followed a dragged vehicle, the pointer would move with it and drag it ever further.
        let is_free = !self.builder.is_on && self.driver.camera_follows && world.mouse_joint_ends().is_none();
        if is_free && let Some(object) = self.driver.vehicle(world).or_else(|| world.followed()) {
            self.camera.follow(world, object, self.draw_options.lag, elapsed);
        }
    }

    fn open(&mut self, request: Request) {
        if self.session.open(request) {
            self.workbench = WorkbenchState::default();
            self.builder = Builder::with_mode(self.builder.is_on);
            self.tools.placing.placed.clear();
            self.reset_camera();
        }
    }

    /// Opens a file. A picture is asked about instead, unless it has settings beside it.
    fn open_or_import(&mut self, path: &Path) {
        if !self.import_if_picture(path) {
            self.open(Request::new(path));
        }
    }

    /// Returns whether the file is a picture with no settings beside it.
    fn import_if_picture(&mut self, path: &Path) -> bool {
        let is_bare = load::is_picture(path) && !load::settings_beside(path).exists();
        if is_bare {
            self.ask_about_picture(path, false);
        }
        is_bare
    }

    fn ask_about_picture(&mut self, path: &Path, is_mirrored: bool) {
        self.import =
            Import::read(path, is_mirrored).map_err(|problems| self.session.tuner.diagnostics = problems).ok();
    }

    /// Goes to the untitled level and starts it afresh from `text`, or with `None` as it was left. If it has unsaved
    /// work, that is shown and asked about first.
    fn open_untitled_level(&mut self, text: Option<&'static str>) {
        if self.session.path() != samples::untitled_level() {
            self.open(Request::new(samples::untitled_level()));
        }
        let has_work = self.session.tuner.unsaved() > 0;
        self.workbench.wanted_level = text.filter(|_| has_work);
        self.start_level(text.filter(|_| !has_work));
    }

    fn start_level(&mut self, text: Option<&str>) {
        if let Some(text) = text {
            self.session.notice = None;
            self.session.tune(|tuner| tuner.discard());
            self.session.extend_edit(|design| {
                design.start_level(text);
                Ok(())
            });
        }
        self.session.reset();
        self.builder = Builder::with_mode(true);
        self.camera.right_inset = ui::BUILD_PANEL_INSET;
        self.reset_camera();
    }

    /// Switches between building the design and trying it from the start.
    fn toggle_building(&mut self) {
        self.tools.choose(Tool::Drag, &mut self.session);
        let has_followed = self.driver.camera_follows;
        self.builder.choose_tool(self.builder.tool);
        self.builder.is_on ^= true;
        self.session.reset();
        self.driver = Driver::new(self.session.world());
        if !self.builder.is_on {
            self.builder.camera = Some(self.camera);
            return self.session.stepper.send(PlaybackCommand::SetPaused(false));
        }
        let center = Camera::initial(self.session.world(), self.camera.size).center;
        let has_left = has_followed || !self.camera.view().overlaps(&self.session.world().bounds());
        self.camera = self
            .builder
            .camera
            .take()
            .unwrap_or(Camera { center: if has_left { center } else { self.camera.center }, ..self.camera });
    }

    fn reset_camera(&mut self) {
        let Camera { size, right_inset, .. } = self.camera;
        let clear_size = if self.builder.is_on { size.with_x((size.x - right_inset).max(1.0)) } else { size };
        self.camera = Camera { size, right_inset, ..Camera::initial(self.session.world(), clear_size) };
        self.driver = Driver::new(self.session.world());
    }

    /// Resets the scene. The camera is reset only if it was following a vehicle.
    fn reset(&mut self) {
        self.session.reset();
        if self.driver.camera_follows {
            self.reset_camera();
        }
        self.driver.return_to_script();
    }

    /// Takes the newest snapshot from the stepping thread, and moves the camera with it.
    fn receive_snapshot(&mut self) {
        let shown_time = |session: &Session| session.world().seconds() - f64::from(session.shown().clock.lag()) * TICK;
        let before = shown_time(&self.session);
        self.session.stepper.receive();
        let simulated = (shown_time(&self.session) - before).max(0.0);
        self.draw_options.lag = self.session.shown().clock.lag();
        let progress = std::mem::take(&mut self.session.stepper.progress);
        self.timings.count(&progress);
        if let Some(problem) = progress.problem {
            self.session.notify(Notice::error(problem));
        }
        if let Some(index) =
            self.tools.placing.new_vehicle.as_ref().and_then(|name| self.session.world().index_named(name))
        {
            self.tools.placing.new_vehicle = None;
            let vehicle = self.session.world().objects[index].id;
            self.driver.get_into(&mut self.session, Some(vehicle));
        }
        self.follow_vehicle(if progress.has_jumped { f64::INFINITY } else { simulated });
    }

    /// Asks the stepping thread to simulate `elapsed` real seconds. It does not block.
    fn advance(&mut self, keys: Keys, elapsed: f64) {
        if self.builder.is_on {
            return;
        }
        let at_chosen_speed = elapsed.min(0.1) / f64::from(self.session.speed.slowdown());
        let is_in_the_past = self.session.world().tick < self.session.shown().end;
        if keys.rewind {
            self.seek(PlaybackCommand::Rewind(ticks_in(2.0 * at_chosen_speed).max(1)));
        } else if keys != Keys::default() && self.session.is_paused() && is_in_the_past {
            // After a rewind, a driving key resumes play from that point.
            self.session.toggle_pause();
        }
        if !self.session.is_paused() {
            self.driver.drive(&mut self.session, keys, at_chosen_speed as f32);
            self.report_view();
        }
        self.session.stepper.advance(elapsed, self.session.speed);
    }

    /// Sends the visible area to the world, if the scene deletes off-screen fragments.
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
