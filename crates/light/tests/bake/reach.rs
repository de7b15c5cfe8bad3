//! What each owner is said to reach, against a bake of its lights alone.

use drova_geom::{DVec3, Vec3};
use drova_light::{AreaLight, Falloff, Light, Quality, reach};
use drova_report::Progress;
use fastrand::Rng;

use crate::full;
use crate::scenes::{lamp, room, scene};

#[test]
fn each_owner_reaches_the_surfaces_that_it_lights_alone_and_costs_what_it_does_in_a_bake() {
    for mut rng in (0..4).map(Rng::with_seed) {
        let room = room(&mut rng);
        let falloffs = [Falloff::Linear { range: 320.0 }, Falloff::Inverse { unit: 128.0 }];
        let lights = (0..4).map(|at| Light { owner: at % 3, ..lamp(&mut rng, falloffs[at % 2]) });
        let mut all = scene(&room, lights.collect());
        let panel = [[0.0, 0.0], [32.0, 0.0], [32.0, 32.0], [0.0, 32.0]];
        let panel = panel.map(|[x, y]| DVec3::new(x, y, 150.0));
        all.area_lights = vec![AreaLight::new(&panel, -DVec3::Z, Vec3::splat(3000.0), 0, 3)];
        all.owners = 4;
        let found = reach(all.clone(), &Quality::full(), Progress::default()).unwrap();
        assert_eq!(found.usage, full(&all).usage);

        for owner in 0..all.owners {
            let mut alone = all.clone();
            alone.lights.retain(|light| light.owner == owner);
            alone.area_lights.retain(|_| owner == 3);
            let mut reached = 0;
            for (layers, owners) in full(&alone).lightmaps.iter().zip(&found.surfaces) {
                let luxels = layers.iter().flat_map(|layer| &layer.luxels);
                let wanted = luxels.map(|luxel| luxel.max_element()).fold(0.0, f32::max);
                let peak = owners.iter().find(|it| it.0 == owner).map_or(0.0, |it| it.1.into());
                // One sample cannot tell how much of a luxel is in shadow.
                assert!(wanted > 0.0 || peak == 0.0, "{peak} in the dark");
                assert!(peak >= 0.8 * wanted - 2.0, "{peak} for {wanted}");
                reached += usize::from(peak > 0.0 && (peak - wanted).abs() <= 1.0 + wanted / 10.0);
            }
            assert!(reached >= 2, "{reached}");
        }
    }
}
