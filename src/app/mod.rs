//! The window. This is the only module that knows macroquad and egui.

mod captures;
mod clock;
mod controls;
mod desk;
mod driver;
mod input;
mod painter;
mod session;
mod smashing;
mod tools;
mod trace;
mod ui;

use crate::defs::{Command, Point, TICK, ticks_in};
use crate::draw::{Camera, Canvas, Hidden, Layers, Look, Mesh, draw_ghost, draw_world_without};
use crate::load::Request;
use crate::workbench::Selection;
use captures::Captures;
use controls::Controls;
use desk::Desk;
use driver::{Driver, Keys};
use glam::Vec2;
use input::Input;
use macroquad::miniquad::conf::Conf as WindowConf;
use macroquad::prelude::{
    get_frame_time, next_frame, request_new_screen_size, screen_dpi_scale, screen_height, screen_width,
};
use painter::Painter;
use session::Session;
use tools::{Tool, Tools};
use ui::{Panels, Timings};

/// What the controls and the panels both act on.
struct App {
    session: Session,
    camera: Camera,
    look: Look,
    tools: Tools,
    driver: Driver,
    show_inspector: bool,
    show_help: bool,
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
            look: Look::default(),
            tools: Tools::default(),
            show_inspector: false,
            show_help: false,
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

    fn seek(&mut self, tick: u64) {
        self.tools.choose(self.tools.current, &mut self.session);
        self.session.seek(tick);
        self.look.lag = 0.0;
        self.jump_to_vehicle();
    }

    fn rerun(&mut self) {
        self.tools.choose(self.tools.current, &mut self.session);
        self.session.rerun();
        self.driver.hand_back();
        (self.show_inspector, self.desk.tab) = (true, desk::Tab::Compare);
        self.jump_to_vehicle();
    }

    fn jump_to_vehicle(&mut self) {
        self.follow_vehicle(f64::INFINITY);
    }

    /// `elapsed` is in simulated s.
    fn follow_vehicle(&mut self, elapsed: f64) {
        let world = self.session.world();
        // A camera that moved under a held tool would run away with it.
        let is_free = self.driver.camera_follows && world.tether().is_none();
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

    /// Runs `elapsed` real seconds.
    fn advance(&mut self, keys: Keys, elapsed: f64) {
        let at_chosen_speed = elapsed.min(0.1) / f64::from(self.session.clock.slowdown());
        if keys.rewind {
            return self.seek(self.session.world().tick.saturating_sub(ticks_in(2.0 * at_chosen_speed).max(1)));
        }
        // A driving key carries on from wherever a rewind has stopped.
        self.session.clock.paused &= keys == Keys::default() || self.session.world().tick == self.session.timeline.end;
        if !self.session.clock.paused {
            self.driver.drive(&mut self.session, keys, at_chosen_speed as f32);
        }
        let shown_time = |app: &Self| app.session.world().seconds() - f64::from(app.look.lag) * TICK;
        let before = shown_time(self);
        self.look.lag = self.session.advance(elapsed, |world| {
            self.desk.plot.sample(world);
            self.timings.ticks += 1;
        });
        let simulated = (shown_time(self) - before).max(0.0);
        self.follow_vehicle(simulated);
        let world = self.session.world();
        let (view, fragments) = (self.camera.view(), &world.scene.fragments);
        if (fragments.inside.delete_when_offscreen || fragments.outside.delete_when_offscreen)
            && simulated > 0.0
            && world.view != Some(view)
        {
            self.session.apply(Command::View { from: Point(view.min), to: Point(view.max) });
        }
    }
}

/// In points.
const FIRST_SIZE: Vec2 = Vec2::new(1280.0, 720.0);

const NO_DISPLAY: &str = "error: there is no display to open a window on; `crumple run` and `crumple check` need none";

/// Returns when the window is closed, or with a message if it cannot open.
pub(crate) fn run(request: Request) -> Result<(), String> {
    let folders = directories::ProjectDirs::from("", "", "crumple");
    let state_folder = folders.map(|folders| folders.state_dir().unwrap_or(folders.data_local_dir()).join("unsaved"));
    let session = Session::new(request, state_folder).map_err(|problems| problems.to_string().trim_end().to_owned())?;
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty()) {
        return Err(NO_DISPLAY.to_owned());
    }
    let conf = macroquad::conf::Conf {
        miniquad_conf: WindowConf {
            window_title: "Crumple".to_owned(),
            window_width: FIRST_SIZE.x as i32,
            window_height: FIRST_SIZE.y as i32,
            high_dpi: true,
            sample_count: 4,
            icon: None,
            ..WindowConf::default()
        },
        draw_call_vertex_capacity: Mesh::MOST_VERTICES + 1,
        draw_call_index_capacity: Mesh::MOST_INDICES + 1,
        ..Default::default()
    };
    // The window library reports a display that it cannot use by panicking, before the first frame.
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|panic| {
        eprintln!("{NO_DISPLAY} ({})", panic.payload_as_str().unwrap_or("the window system refused"));
        std::process::exit(1);
    }));
    macroquad::Window::from_config(conf, async move {
        std::panic::set_hook(usual_hook);
        show_frames(session).await;
    });
    Ok(())
}

fn screen_size() -> Vec2 {
    Vec2::new(screen_width(), screen_height()).max(Vec2::ONE)
}

async fn show_frames(session: Session) {
    // X11 takes the first size in pixels, which is tiny on a dense screen.
    if cfg!(target_os = "linux") && screen_dpi_scale() > 1.0 {
        request_new_screen_size(FIRST_SIZE.x, FIRST_SIZE.y);
    }
    let mut app = App::new(session);
    egui_macroquad::cfg(ui::install_theme);
    let (mut input, mut controls, mut painter, mut panels) =
        (Input::new(), Controls::default(), Painter::default(), Panels::default());
    let mut canvas = Canvas::new(app.camera);
    loop {
        app.camera.size = screen_size();
        let covered = if app.show_inspector { ui::WORKBENCH_COVERS } else { 0.0 };
        app.camera.covered += (covered - app.camera.covered) * (get_frame_time() * 14.0).min(1.0);
        app.session.reload_saved_files();
        input.collect();
        egui_macroquad::ui(|context| {
            input.mend_egui(context);
            controls.handle(&std::mem::take(&mut input.events), context, &mut app);
            let keys = if controls::panel_has_keyboard(context) { Keys::default() } else { Keys::held() };
            app.advance(keys, get_frame_time().into());
            panels.show(context, &mut app, controls.pointer_in_world(context));

            let began = std::time::Instant::now();
            canvas.restart(app.camera);
            draw_world_without(&mut canvas, app.session.world(), app.look, |object| app.desk.hidden_parts(object));
            if let Some(ghost) = app.session.ghost.as_ref().filter(|ghost| ghost.world.tick == app.session.world().tick)
            {
                draw_ghost(&mut canvas, &ghost.world, app.look.lag);
            }
            if app.show_inspector {
                app.desk.draw(&mut canvas, app.session.world(), app.look.lag);
            }
            app.session.effects.draw(&mut canvas);
            app.tools.draw(
                &mut canvas,
                app.session.world(),
                controls.pointer_in_world(context),
                app.look,
                app.show_inspector,
            );
            painter.paint(&canvas.list, context);
            app.timings.drawing += began.elapsed();
        });
        app.attend_to_captures();
        egui_macroquad::draw();
        next_frame().await;
    }
}
