//! The quick questions about a winding, beside `divide`.

use drova_geom::{Division, GridPlane, IVec3, Side};
use drova_tree::solids::{Planes, Winding};

#[test]
fn reaches_and_trim_agree_with_divide_on_planes_that_often_touch() {
    let (mut rng, mut planes) = (fastrand::Rng::with_seed(2), Planes::default());
    let bounds = [0, 1, 2].map(|axis| [-2, 2].map(|at| planes.add_axial(axis, at)));
    let mut point = || IVec3::from([(); 3].map(|()| rng.i32(-2..=2)));
    let through = (0..120).filter_map(|_| GridPlane::through([(); 3].map(|()| point())));
    let mut ids: Vec<_> = through.map(|plane| planes.add(plane).0).collect();
    ids.extend(bounds.as_flattened());
    let mut outcomes = [0; 3];
    for winding in ids.iter().filter_map(|&id| Winding::within(&planes, id, &bounds)) {
        for (&splitter, side) in ids.iter().flat_map(|id| Side::BOTH.map(|side| (id, side))) {
            let (outcome, rest) = match winding.divide(&planes, splitter) {
                Division::Wholly(own) => (0, (own == side).then(|| winding.clone())),
                Division::On => (1, Some(winding.clone())),
                Division::Cut(parts) => (2, Some(parts[side].clone())),
            };
            outcomes[outcome] += 1;
            // On so small a grid, no corner comes this near a plane without being on it.
            let is_beyond = |&point: &_| planes.unit(splitter).facing(side).height(point) > 1e-9;
            let reaches = winding.points().iter().any(is_beyond);
            assert_eq!(winding.reaches(&planes, splitter)[side], reaches);
            let mut trimmed = winding.clone();
            let is_left = trimmed.trim(&planes, splitter, side);
            assert_eq!(is_left.then(|| trimmed.points()), rest.as_ref().map(Winding::points));
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}
