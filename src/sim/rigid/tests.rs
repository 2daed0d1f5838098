use super::*;

/// m/s of the fastest body, after each tick of a jam into which boxes keep being spawned.
fn fastest_in_a_jam(seed: u64, step: fn(&mut RigidWorld)) -> f32 {
    let (mut world, settings, mut random) = (RigidWorld::new(), Settings::default(), fastrand::Rng::with_seed(seed));
    world.configure(&settings, &[]);
    let mut fastest = 0.0_f32;
    for index in 0..40 {
        let size = DVec2::new(0.1 + random.f64(), 0.5);
        let def = RigidDef {
            shape: RigidShape::Box { size },
            mass: 0.2 + 200.0 * random.f64().powi(4),
            friction: 0.7,
            fixed: index % 5 == 0,
        };
        let position = DVec2::new(random.f64(), random.f64());
        world.insert(&def, Placement { position, ..Placement::default() }, ObjectId(index), &settings);
        for _ in 0..3 {
            step(&mut world);
            fastest = world.physics.bodies.iter().map(|(_, body)| body.linvel().length()).fold(fastest, f32::max);
        }
    }
    fastest
}

#[test]
fn the_cold_restart_tames_the_bursts_of_a_disturbed_jam() {
    let worst = |step| (0..20).map(|seed| fastest_in_a_jam(seed, step)).fold(0.0, f32::max);
    let [alone, guarded] = [worst(|world| world.physics.step()), worst(RigidWorld::step)];
    assert!(guarded < 0.6 * alone, "{alone} m/s with Rapier alone, and {guarded} m/s with the guard");
}
