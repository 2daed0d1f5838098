//! A small game on macroquad: slice the jellies that block the road, and drive to the flag.
//!
//! `cargo run --release --example jelly_run`. Its files are built in, so it runs from any folder.

use crumple::{Assets, Controls, Error, EventKind, Material, ObjectId, Placement, Tessellator, World};
use macroquad::prelude::*;
use std::collections::HashMap;

const SCENE: &str =
    "{terrain: [{points: [[-40, 6], [-10, 6], [-10, 0], [22, 0], [28, 0.8], [34, 0], [75, 0], [75, 6], [110, 6]]}]}";
const JELLY: &str =
    r#"{softbody: {texture: "assets/jelly-cube.png", pixels_per_meter: 90, joint_type: "beam", density: 150}}"#;
const VASE: &str = r#"{sprite: {texture: "assets/vase.png", pixels_per_meter: 200, preset: "pottery"}}"#;
/// m.
const FLAG_X: f64 = 62.0;
const VIEW_WIDTH: f32 = 22.0;

/// Builds files of the checkout into the program, under the same names.
macro_rules! embed {
    ($($name:literal),*) => { Assets::new()$(.with($name, include_bytes!(concat!("../", $name))))* };
}

#[derive(Clone)]
struct Game {
    world: World,
    car: ObjectId,
    joints_cut: u32,
    /// s, once the car has reached the flag.
    finish_time: Option<f64>,
    /// Where the pointer was in the last frame, while the button is down.
    blade: Option<[f64; 2]>,
}

impl Game {
    fn new() -> Result<Self, Error> {
        let assets = embed!(
            "jbeam/hatchback.jbeam",
            "assets/car-wheel.png",
            "assets/hatchback-body.png",
            "assets/hatchback-bonnet.png",
            "assets/hatchback-hatch.png",
            "assets/hatchback-front-bumper.png",
            "assets/hatchback-rear-bumper.png",
            "assets/jelly-cube.png",
            "assets/vase.png"
        );
        let mut world = World::new(SCENE, assets.with("jelly.json", JELLY).with("vase.json", VASE))?;
        let car = world.spawn("jbeam/hatchback.jbeam", Placement::at([0.0, 0.0]))?;
        for x in [9.0, 42.0] {
            world.spawn("jelly.json", Placement::at([x, 1.45]))?;
        }
        world.spawn("vase.json", Placement::at([54.0, 0.7]))?;
        Ok(Self { world, car, joints_cut: 0, finish_time: None, blade: None })
    }

    fn car_position(&self) -> [f64; 2] {
        self.world.object(self.car).map_or([0.0; 2], |car| car.position())
    }

    fn update(&mut self, camera: &Camera2D) -> Result<(), Error> {
        let held = |keys: [KeyCode; 2]| f64::from(keys.into_iter().any(is_key_down));
        let throttle = held([KeyCode::D, KeyCode::Right]) - held([KeyCode::A, KeyCode::Left]);
        let brake = if throttle == 0.0 { 0.4 } else { 0.0 };
        self.world.drive(self.car, &Controls { throttle, brake, ..Controls::default() })?;

        let pointer = camera.screen_to_world(mouse_position().into()).as_dvec2().to_array();
        if let Some(from) = self.blade {
            self.world.cut(from, pointer)?;
        }
        self.blade = is_mouse_button_down(MouseButton::Left).then_some(pointer);
        if is_mouse_button_pressed(MouseButton::Right) && self.world.object_at(pointer, 0.2).is_some() {
            self.world.shatter(pointer, 1.5)?;
        }

        self.world.step(get_frame_time().into());
        let tears =
            self.world.events().iter().filter(|event| event.kind == EventKind::Tear && event.involves(Material::Jelly));
        self.joints_cut += tears.count() as u32;
        if self.finish_time.is_none() && self.car_position()[0] > FLAG_X {
            self.finish_time = Some(self.world.tick() as f64 * World::TICK);
        }
        Ok(())
    }
}

/// Draws Crumple's meshes with macroquad.
#[derive(Default)]
struct Renderer {
    tessellator: Tessellator,
    textures: HashMap<u64, Texture2D>,
}

impl Renderer {
    fn draw(&mut self, world: &World, camera: &Camera2D) {
        let corners = [Vec2::ZERO, vec2(screen_width(), screen_height())];
        let corners = corners.map(|corner| camera.screen_to_world(corner).as_dvec2().to_array());
        for mesh in self.tessellator.area(world, corners, f64::from(screen_width() / VIEW_WIDTH)) {
            let vertex = |vertex: &crumple::Vertex| {
                let ([x, y], [u, v]) = (vertex.position, vertex.uv);
                Vertex::new(x, y, 0.0, u, v, vertex.color.into())
            };
            let texture = mesh
                .texture
                .map(|texture| self.textures.entry(texture.id()).or_insert_with(|| upload(&texture)).clone());
            draw_mesh(&Mesh { vertices: mesh.vertices.iter().map(vertex).collect(), indices: mesh.indices, texture });
        }
    }
}

fn upload(texture: &crumple::Texture) -> Texture2D {
    let [width, height] = texture.size();
    let uploaded = Texture2D::from_rgba8(width as u16, height as u16, texture.rgba());
    if texture.repeats() {
        let repeat = miniquad::TextureWrap::Repeat;
        // SAFETY: this is the window's thread, and the reference ends with the statement.
        unsafe { get_internal_gl() }.quad_context.texture_set_wrap(uploaded.raw_miniquad_id(), repeat, repeat);
    }
    uploaded
}

fn configuration() -> macroquad::conf::Conf {
    macroquad::conf::Conf {
        miniquad_conf: Conf {
            window_title: "Jelly run".to_owned(),
            window_width: 1280,
            window_height: 720,
            ..Conf::default()
        },
        // Room for the largest of Crumple's meshes.
        draw_call_vertex_capacity: 16_001,
        draw_call_index_capacity: 48_001,
        ..macroquad::conf::Conf::default()
    }
}

#[macroquad::main(configuration)]
async fn main() -> Result<(), Error> {
    let start = Game::new()?;
    let (mut game, mut renderer) = (start.clone(), Renderer::default());
    while !is_key_pressed(KeyCode::Escape) {
        if is_key_pressed(KeyCode::R) {
            game = start.clone();
        }
        let camera = Camera2D {
            target: vec2(game.car_position()[0] as f32 + 4.0, 3.5),
            zoom: vec2(1.0, -screen_width() / screen_height()) * 2.0 / VIEW_WIDTH,
            ..Camera2D::default()
        };
        game.update(&camera)?;

        clear_background(Color::from_hex(0x8FC8F0));
        set_camera(&camera);
        let flag = FLAG_X as f32;
        draw_line(flag, 0.0, flag, 4.0, 0.1, DARKGRAY);
        draw_triangle(vec2(flag, 4.0), vec2(flag, 3.0), vec2(flag + 1.5, 3.5), RED);
        renderer.draw(&game.world, &camera);

        set_default_camera();
        let status = match game.finish_time {
            Some(seconds) => {
                format!("Finished in {seconds:.1} s, with {} joints cut. R starts again.", game.joints_cut)
            }
            None => format!("A and D drive. Drag to slice, right-click to shatter. Joints cut: {}", game.joints_cut),
        };
        draw_text(&status, 20.0, 36.0, 30.0, BLACK);
        next_frame().await;
    }
    Ok(())
}
