//! Each fast path against a plain lighter. The bounds are shares of the scene's mean light.

mod plain;
mod reach;
mod scenes;

use std::sync::atomic::AtomicBool;

use drova_geom::{DVec3, Vec3};
use drova_light::{
    AreaLight, Baked, Cache, Dirt, Falloff, Focus, Light, Quality, Scene, Source, Spot, bake,
};
use drova_report::Progress;
use fastrand::Rng;
use fearless_simd::Level;

use self::plain::Sample;
use self::scenes::{LUXEL, Rectangle, direction, lamp, light, lit_faces, room, scene};

const DIRT: Dirt =
    Dirt { depth: 96.0, angle: 88.0, gain: 1.5, scale: 1.2, darkens_minlight: false };

fn full(scene: &Scene<'_>) -> Baked {
    bake(scene.clone(), &Quality::full(), Progress::default()).unwrap()
}

/// Compares the luxels off the edges with the mean of so many samples each way.
#[track_caller]
fn assert_agrees(
    (room, baked): (&[Rectangle], &Baked),
    samples: u32,
    [mean_bound, worst_bound]: [f64; 2],
    plain: impl Fn(Sample) -> DVec3,
) {
    let (mut light, mut errors) = (0.0, Vec::new());
    for (face, layers) in lit_faces(room).zip(&baked.lightmaps) {
        let [across, down] = face.cells();
        for (s, t) in (1..across).flat_map(|s| (1..down).map(move |t| (s, t))) {
            let at = |luxel: usize, step| {
                luxel as f64 + (f64::from(step) + 0.5) / f64::from(samples) - 0.5
            };
            let all = (0..samples * samples)
                .map(|it| Sample::on(face, at(s, it % samples), at(t, it / samples)));
            let wanted = all.map(&plain).sum::<DVec3>() / f64::from(samples * samples);
            let got = layers.first().map_or(Vec3::ZERO, |layer| layer.luxels[t * (across + 1) + s]);
            light += wanted.max_element();
            errors.push((got.as_dvec3() - wanted).abs().max_element());
        }
    }
    let mean = errors.iter().sum::<f64>() / light;
    let worst = errors.iter().copied().fold(0.0, f64::max) * errors.len() as f64 / light;
    assert!(mean <= mean_bound && worst <= worst_bound, "mean {mean:.4}, worst {worst:.3}");
}

fn lamps(rng: &mut Rng) -> Vec<Light> {
    let falloffs = [
        Falloff::None,
        Falloff::Linear { range: 300.0 },
        Falloff::Inverse { unit: 64.0 },
        Falloff::InverseSquare { unit: 64.0, offset: 0.0 },
        Falloff::InverseSquare { unit: 128.0, offset: 128.0 },
    ];
    let mut lamps = falloffs.map(|falloff| lamp(rng, falloff)).to_vec();
    if let Source::Point { spot, .. } = &mut lamps[0].source {
        let axis = (direction(rng) - DVec3::Z).normalize().as_vec3();
        *spot = Some(Spot { axis, inner: 0.9, outer: 0.7, dims_off_axis: false });
    }
    lamps
}

fn suns(rng: &mut Rng, count: usize) -> Vec<Light> {
    let sun = |_| {
        let towards = (direction(rng) + DVec3::Z * 1.2).normalize().as_vec3();
        light(Source::Sun { towards, is_diffuse: count > 1 }, Vec3::splat(60.0 / count as f32))
    };
    (0..count).map(sun).collect()
}

/// A panel that faces down, and the same cut into area lights.
fn panel(rng: &mut Rng, radiance: Vec3) -> (Rectangle, Vec<AreaLight>) {
    let (corner, sides) =
        (direction(rng) * 40.0 + DVec3::Z * 50.0, [DVec3::Y * 32.0, DVec3::X * 32.0]);
    let part = |at: i32| {
        let corner = corner + sides[0] * f64::from(at % 3) + sides[1] * f64::from(at / 3);
        let part = Rectangle { corner, sides, is_sky: false };
        AreaLight::new(&part.outline(), part.normal(), radiance, 0, 0)
    };
    (
        Rectangle { corner, sides: sides.map(|side| side * 3.0), is_sky: false },
        (0..9).map(part).collect(),
    )
}

#[test]
fn point_lights_spots_and_suns_cast_the_shadows_of_sixteen_rays_a_luxel() {
    for mut rng in (0..8).map(Rng::with_seed) {
        let (room, lights) = (room(&mut rng), [lamps(&mut rng), suns(&mut rng, 1)].concat());
        let baked = full(&scene(&room, lights.clone()));
        // The worst is one sample on the very edge of a shadow.
        assert_agrees((&room, &baked), 4, [0.001, 0.15], |it| plain::direct(&room, &lights, it));
    }
}

#[test]
fn a_sky_sampled_at_the_corners_of_luxels_is_within_two_percent() {
    for mut rng in (0..3).map(Rng::with_seed) {
        let (room, lights) = (room(&mut rng), suns(&mut rng, 65));
        let baked = full(&scene(&room, lights.clone()));
        assert_agrees((&room, &baked), 3, [0.02, 0.3], |it| plain::direct(&room, &lights, it));
    }
}

#[test]
fn dirt_sampled_at_the_corners_of_luxels_is_within_one_percent() {
    for mut rng in (0..3).map(Rng::with_seed) {
        let (room, lights) = (room(&mut rng), vec![lamp(&mut rng, Falloff::None)]);
        let baked = full(&Scene { dirt: Some(DIRT), ..scene(&room, lights.clone()) });
        let plain = |it| plain::direct(&room, &lights, it) * plain::dirt(&room, DIRT, it);
        assert_agrees((&room, &baked), 4, [0.01, 0.15], plain);
    }
}

#[test]
fn area_lights_are_within_three_percent() {
    for mut rng in (0..3).map(Rng::with_seed) {
        let (room, radiance) = (room(&mut rng), Vec3::new(200.0, 150.0, 100.0));
        let (panel, area_lights) = panel(&mut rng, radiance);
        let baked = full(&Scene { area_lights, ..scene(&room, Vec::new()) });
        assert_agrees((&room, &baked), 2, [0.03, 0.8], |to| {
            let each = plain::squares(&panel, 1)
                .map(|from| plain::transfer(&room, from, LUXEL * LUXEL, to));
            radiance.as_dvec3() * each.sum::<f64>()
        });
    }
}

#[test]
fn bounced_light_alone_is_within_five_percent_after_one_pass_or_three() {
    for (passes, mut rng) in [1, 3].into_iter().zip((0..).map(Rng::with_seed)) {
        let (room, lights) = (room(&mut rng), lamps(&mut rng));
        let mut scene = scene(&room, lights.clone());
        let direct = full(&scene);
        scene.bounce.passes = passes;
        let mut baked = full(&scene);
        for (all, direct) in baked.lightmaps.iter_mut().flatten().zip(&direct.lightmaps) {
            let direct = direct.iter().flat_map(|layer| &layer.luxels);
            all.luxels.iter_mut().zip(direct).for_each(|(all, direct)| *all -= direct);
        }
        let reflectance = scene.surfaces[0].shading.reflectance.as_dvec3();
        let squares = plain::radiosity(&room, &lights, reflectance, passes);
        assert_agrees((&room, &baked), 1, [0.05, 0.8], |to| {
            plain::bounced(&room, &squares, reflectance, to)
        });
    }
}

fn everything() -> Scene<'static> {
    let rng = &mut Rng::with_seed(9);
    let mut scene = scene(&room(rng), [lamps(rng), suns(rng, 1), suns(rng, 20)].concat());
    (scene.dirt, scene.area_lights) = (Some(DIRT), panel(rng, Vec3::splat(99.0)).1);
    (scene.bounce.passes, scene.tone.exponent) = (3, 0.55);
    scene
}

#[test]
fn every_instruction_set_and_any_number_of_threads_give_the_same_bits() {
    let (scene, best) = (everything(), Level::new());
    let mut levels = vec![best, Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)]
            .into_iter()
            .flatten(),
    );
    let wanted = full(&scene);
    for (threads, instructions) in (1..).zip(levels) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let quality = Quality { instructions, ..Quality::full() };
        let baked = pool.install(|| bake(scene.clone(), &quality, Progress::default())).unwrap();
        assert!(baked == wanted, "{instructions:?} on {threads} threads");
    }
}

#[test]
fn a_cancelled_bake_gives_nothing() {
    let flag = AtomicBool::new(true);
    assert!(bake(everything(), &Quality::full(), Progress::default().cancelled_by(&flag)).is_err());
}

#[test]
fn a_cache_gives_the_bits_of_a_fresh_bake_after_each_edit() {
    let (mut scene, mut cache) = (everything(), Cache::default());
    let short = |x| {
        let falloff = Falloff::Linear { range: 150.0 };
        light(
            Source::Point { position: Vec3::new(x, 40.0, 40.0), falloff, spot: None },
            Vec3::splat(99.0),
        )
    };
    let edits: [&dyn Fn(&mut Scene<'_>); 8] = [
        &|_| {},
        &|scene| scene.lights.insert(1, short(40.0)),
        &|scene| scene.lights[1] = short(200.0),
        &|scene| scene.lights.swap(0, 2),
        &|scene| _ = scene.lights.remove(1),
        &|scene| _ = scene.lights.pop(),
        &|scene| _ = scene.area_lights.pop(),
        &|scene| _ = scene.occluders.pop(),
    ];
    for (number, edit) in edits.into_iter().enumerate() {
        edit(&mut scene);
        let baked = cache.bake(scene.clone(), &Quality::full(), Progress::default()).unwrap();
        assert!(baked == full(&scene), "after edit {number}");
    }
}

#[test]
fn a_draft_is_near_the_direct_light_and_keeps_the_bounce_of_the_last_bake() {
    let draft =
        |share| Quality { focus: Some(Focus { eye: DVec3::ZERO, share }), ..Quality::full() };
    let total = |baked: Result<Baked, _>| {
        let layers = baked.unwrap().lightmaps.into_iter().flatten();
        layers.flat_map(|layer| layer.luxels).map(Vec3::element_sum).sum::<f32>()
    };
    let (scene, mut cache, progress) = (everything(), Cache::default(), Progress::default());
    let mut plain = scene.clone();
    (plain.bounce.passes, plain.dirt) = (0, None);
    let (direct, rough) =
        (total(Ok(full(&plain))), total(cache.bake(scene.clone(), &draft(0.0), progress)));
    assert!((rough / direct - 1.0).abs() < 0.05, "{rough} is far from {direct}");

    let whole = total(cache.bake(scene.clone(), &Quality::full(), progress));
    let kept = total(cache.bake(scene.clone(), &draft(0.0), progress));
    assert!((kept / whole - 1.0).abs() < 0.001 && (rough / whole - 1.0).abs() > 0.01);
    assert_eq!(total(bake(scene, &draft(1.0), progress)), whole);
}
