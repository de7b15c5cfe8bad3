//! The BSPX brush list.

use drova::quake::{Contents, Level};
use drova::{Bounds, DVec3};
use drova_formats::quake::Bsp;

use crate::program::Folder;
use crate::quake::lump;
use crate::quake::sketch::{block, entity, room, slab};

const MOVERS: [[[f64; 3]; 2]; 3] = [
    [[0.0; 3]; 2],
    [[-16.0, -16.0, -24.0], [16.0, 16.0, 32.0]],
    [[-32.0, -32.0, -24.0], [32.0, 32.0, 64.0]],
];

/// A brush, read with none of the product's code.
struct Brush {
    model: u32,
    contents: i16,
    /// The six of its box are first.
    planes: Vec<(DVec3, f64)>,
}

fn take<const N: usize>(rest: &mut &[u8]) -> [u8; N] {
    rest.split_off(..N).unwrap().try_into().unwrap()
}

fn brushes(bsp: &[u8]) -> Vec<Brush> {
    let word = |rest: &mut &[u8]| u32::from_le_bytes(take(rest));
    let float = |rest: &mut &[u8]| f64::from(f32::from_le_bytes(take(rest)));
    let vector = |rest: &mut &[u8]| DVec3::from([(); 3].map(|()| float(rest)));
    let rest = &mut &bsp[4..];
    let end = (0..15).map(|_| word(rest) + word(rest)).max().unwrap().next_multiple_of(4);
    let rest = &mut bsp[end as usize..].strip_prefix(b"BSPX\x01\0\0\0").unwrap();
    assert_eq!(take::<24>(rest), format!("{:\0<24}", "BRUSHLIST").as_bytes());
    let rest = &mut &bsp[word(rest) as usize..][..word(rest) as usize];

    let mut all = Vec::new();
    while !rest.is_empty() {
        let [version, model, count, mut unread] = [(); 4].map(|()| word(rest));
        for _ in 0..count {
            let (low, high) = (vector(rest), vector(rest));
            let (contents, slanted) =
                (i16::from_le_bytes(take(rest)), u16::from_le_bytes(take(rest)));
            let square = DVec3::AXES.map(|axis| [(-axis, -axis.dot(low)), (axis, axis.dot(high))]);
            let mut planes = square.concat();
            planes.extend((0..slanted).map(|_| (vector(rest), float(rest))));
            all.push(Brush { model, contents, planes });
            unread -= u32::from(slanted);
        }
        assert_eq!((version, unread), (1, 0));
    }
    all
}

fn cube(texture: &str) -> String {
    block([0.0; 3], [16.0; 3], texture)
}

fn skewed() -> String {
    let halves = [[40.0, 40.0, 20.0], [-40.0, 20.0, 40.0], [20.0, -40.0, 40.0]].map(DVec3::from);
    let off_grid = halves.map(|half| half.rotate_z(0.4).rotate_x(1.1));
    room(
        &(slab(DVec3::splat(-40.0), halves, "stone")
            + &slab(DVec3::splat(110.0), off_grid, "clip")),
    )
}

#[test]
fn each_brush_is_listed_with_its_contents_in_the_coordinates_of_its_model() {
    let world = ["*water", "*slime", "*lava", "sky1", "clip", "hint", "skip"].map(cube).concat();
    let groups = ["func_detail_illusionary", "func_illusionary_visblocker", "func_detail_fence"];
    let map = room(&world)
        + &groups.map(|class| entity(class, &cube("stone"))).concat()
        + &entity("func_door", &["*water", "clip", "origin"].map(cube).concat());
    let folder = Folder::with("a.map", map);
    folder.drova("build a.map --brush-list --check").succeeds();
    let all = brushes(&folder.read("a.bsp"));
    let contents = |model| all.iter().filter(move |it| it.model == model).map(|it| it.contents);
    assert!(contents(0).eq([-2; 6].into_iter().chain([-3, -4, -5, -6, -8, -2, -2])));
    assert!(contents(1).eq([-2, -8]));
    assert!(all.iter().all(|brush| brush.planes.len() == 6));
    assert!(all.last().unwrap().planes.iter().all(|&(_, offset)| offset == 8.0));
}

#[test]
fn brushes_grown_by_a_box_fill_what_its_hull_does() {
    let bsp = Folder::with("a.map", skewed()).level_after("qbsp -bspx a");
    let (level, all, mut rng) =
        (Level::read(&bsp).unwrap(), brushes(&bsp), fastrand::Rng::with_seed(1));
    let mut needed_bevels = 0;
    for (number, [low, high]) in MOVERS.map(|mover| mover.map(DVec3::from)).into_iter().enumerate()
    {
        for _ in 0..20_000 {
            let point = DVec3::from([(); 3].map(|()| rng.f64() * 512.0 - 256.0));
            // How far the box is from the nearest brush, going by so many planes of each.
            let gap = |count: usize| {
                let height = |&(normal, offset): &(DVec3, f64)| {
                    normal.dot(point) + (normal * low).min(normal * high).element_sum() - offset
                };
                let solids = all.iter().filter(|brush| number > 0 || brush.contents != -8);
                let gaps =
                    solids.map(|it| it.planes.iter().take(count).map(height).reduce(f64::max));
                gaps.flatten().reduce(f64::min).unwrap()
            };
            let is_solid = level.hull(0, number).unwrap().contents_at(point) == Contents::Solid;
            let whole = gap(usize::MAX);
            assert!(whole.abs() < 0.01 || is_solid == (whole < 0.0), "hull {number} at {point}");
            needed_bevels += usize::from(!is_solid && gap(12) < 0.0);
        }
    }
    assert!(needed_bevels > 10);
}

#[test]
fn a_level_with_the_list_alone_collides_as_one_with_hulls_does() {
    let folder = Folder::with("a.map", skewed());
    let [both, alone] = ["-wrbrushes", "-wrbrushesonly"]
        .map(|flag| Level::read(&folder.level_after(&format!("qbsp {flag} a"))).unwrap());
    assert!(both.has_clip_hulls() && lump(&folder.read("a.bsp"), 9).is_empty());
    let (mut rng, mut stops) = (fastrand::Rng::with_seed(2), 0);
    for number in (0..3).cycle().take(3000) {
        let [from, to] = [(); 2].map(|()| DVec3::from([(); 3].map(|()| rng.f64() * 500.0 - 250.0)));
        let mover = Bounds::around(MOVERS[number].map(DVec3::from));
        let (hull, stand_in) = (both.hull(0, number).unwrap(), alone.hull(0, number).unwrap());
        assert_eq!(hull.contents_at(from), stand_in.contents_at(from));
        let expected = hull.trace(from, to).map_or(1.0, |impact| impact.fraction);
        for found in [stand_in.trace(from, to), both.brush_list(0).unwrap().trace(mover, from, to)]
        {
            let found = found.map_or(1.0, |impact| impact.fraction);
            assert!((found - expected).abs() < 1e-3, "hull {number} from {from} to {to}");
        }
        stops += usize::from(0.0 < expected && expected < 1.0);
    }
    assert!(stops > 500);
}

#[test]
fn check_and_info_take_a_level_with_no_clipping_hulls_from_any_compiler() {
    let folder = Folder::with("a.map", skewed());
    let mut bsp = Bsp::read(&folder.level_after("qbsp -bspxonly a; vis a")).unwrap();
    // ericw-tools leaves 0 as the head of a hull that is not there.
    for head in [-1, 0] {
        bsp.models[0].heads[1..].fill(head);
        folder.write("a.bsp", bsp.to_bytes());
        assert_eq!(folder.drova("check a.bsp --source a.map").succeeds().err, "");
        let list = &folder.json("info a.bsp")["levels"][0]["brush_list"];
        assert_eq!(list.to_string(), r#"{"brushes":8,"clip_hulls":false}"#);
        folder.drova("explain a.bsp -o a.html").succeeds();
    }
}

#[test]
fn check_finds_a_list_that_is_damaged_or_is_not_the_maps() {
    let folder = Folder::with("a.map", room(""));
    let good = Bsp::read(&folder.level_after("qbsp -bspxonly a")).unwrap();
    type Damage = fn(&mut Vec<u8>);
    let cases: [(Damage, &str); 8] = [
        (|list| list.truncate(30), "BRUSHLIST lump"),
        (|list| list[0] = 2, "unknown version"),
        (|list| list[4] = 1, "does not exist"),
        (|list| list[12] = 1, "number of planes"),
        (|list| list[16..20].fill(0xff), "not finite"),
        (|list| list[16..20].copy_from_slice(&260_f32.to_le_bytes()), "not-solid"),
        (|list| list[16..20].copy_from_slice(&250_f32.to_le_bytes()), "invisible-wall"),
        (|list| list[40] = -8_i8 as u8, "other contents"),
    ];
    for (damage, words) in cases {
        let mut bsp = good.clone();
        damage(&mut bsp.bspx[0].bytes);
        folder.write("a.bsp", bsp.to_bytes());
        folder.drova("check a.bsp --source a.map").ends(1, &[words]);
        folder.drova("info a.bsp").succeeds();
    }
}
