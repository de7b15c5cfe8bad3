//! Raises a map's tree into three dimensions: partitions stand upright, and each subsector gets
//! its walls, floor and ceiling. They all face into one convex space, so none can hide another.

use drova_formats::doom::{Level, Thing};
use drova_geom::{Bounds, DVec2, DVec3, Plane, Side};
use drova_report::Progress;
use drova_scene::{Scene, Start};
use drova_tree::walls::Seg;
use drova_tree::{Child, Fragment, Step, Surface, Tree, WorkingSet};

use crate::MapFault;
use crate::map_tree::{MapTree, position};
use crate::materials::{Materials, SKY, SideMaterials};
use crate::tolerance::{ON_EPSILON, SPLIT_DRIFT};

pub(crate) const EYE_HEIGHT: f64 = 41.0;

pub(crate) fn build(
    level: &Level,
    tree: &MapTree,
    mut materials: Materials<'_>,
) -> Result<Scene, MapFault> {
    let flats = level.sectors.iter().map(|sector| materials.flats(level, sector)).collect();
    let sides =
        level.linedefs.iter().map(|own| Side::BOTH.map(|side| materials.side(level, own, side)));
    let sky_top = level.sectors.iter().map(|sector| sector.ceiling).max().unwrap_or(0);
    let map = SceneMap { level, tree, flats, sides: sides.collect(), sky_top };
    let Bounds { min, max } = tree.bounds(tree.root());
    let outline = vec![min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)];
    let raised = Tree::build(Subtree { map: &map, at: tree.root(), outline }, Progress::default())?;
    let mut scene = materials.into_scene(raised)?;
    scene.start = start(level, tree);
    Ok(scene)
}

/// The last start for player 1 is the real one; any before it are voodoo dolls.
fn start(level: &Level, tree: &MapTree) -> Option<Start> {
    let player = level.things.iter().rfind(|thing| thing.kind == Thing::PLAYER_ONE)?;
    let spot = position(player);
    let sector = &level.sectors[tree[tree.leaf_at(spot)].label? as usize];
    Some(Start::new(spot.extend(f64::from(sector.floor) + EYE_HEIGHT), player.angle.into()))
}

struct SceneMap<'a> {
    level: &'a Level,
    tree: &'a MapTree,
    flats: Vec<[u32; 2]>,
    sides: Vec<[SideMaterials; 2]>,
    /// The highest ceiling.
    sky_top: i16,
}

/// A subtree, and the outline of the ground that its partitions leave it, anticlockwise.
struct Subtree<'a> {
    map: &'a SceneMap<'a>,
    at: Child,
    outline: Vec<DVec2>,
}

impl WorkingSet for Subtree<'_> {
    type Partition = Plane<DVec3>;
    type Piece = Fragment;
    type Label = ();
    type Scratch = ();

    fn step(self, (): &mut (), stored: &mut Vec<Fragment>) -> Step<Self> {
        let Self { map, at, mut outline } = self;
        match at {
            Child::Node(node) => {
                let node = &map.tree[node];
                let halves = Side::BOTH.map(|side| {
                    let outline = node.partition.facing(side).clip(&outline).collect();
                    Self { map, at: node.children[side], outline }
                });
                Step::Node(upright(node.partition), halves)
            }
            Child::Leaf(leaf) => {
                let walls =
                    map.tree.pieces_at(at).iter().map(|seg| map.add_walls(seg, &outline, stored));
                for line in walls.flatten().collect::<Vec<_>>() {
                    outline = line.clip(&outline).collect();
                }
                if let (Some(sector), 3..) = (map.tree[leaf].label, outline.len()) {
                    map.add_flats(sector as usize, &outline, stored);
                }
                Step::Leaf(())
            }
        }
    }
}

impl SceneMap<'_> {
    /// Adds what stands on a seg, and returns the line that it stands on.
    fn add_walls(
        &self,
        seg: &Seg,
        cell: &[DVec2],
        out: &mut Vec<Fragment>,
    ) -> Option<Plane<DVec2>> {
        let (linedef, side) = (&self.level.linedefs[seg.wall()], seg.side());
        let [from, to] = self.level.points_of(linedef).map(DVec2::from);
        let sectors = self.level.sectors_of(linedef).map(|index| index.map(|index| index as usize));
        let here = sectors[side].filter(|_| from != to)?;
        let line = Plane::through(from, (from - to).perp()).facing(side);
        let [left, right] = unround(seg, [from, to], line, cell);
        let is_end = |point: DVec2| point.distance(from).min(point.distance(to)) < ON_EPSILON;
        let mut add = |bottom: i16, top: i16, material| {
            if bottom < top {
                let edges =
                    [true, is_end(right), true, is_end(left)].map(|own| own && material != SKY);
                let corners = [(left, bottom), (right, bottom), (right, top), (left, top)];
                let corners = corners.map(|(at, z)| at.extend(z.into())).into_iter().zip(edges);
                let surface = Surface::new(seg.wall() as u32, material);
                out.push(Fragment::new(corners, upright(line), surface));
            }
        };

        let heights =
            |index: usize| [self.level.sectors[index].floor, self.level.sectors[index].ceiling];
        let under_sky = |index: usize| self.flats[index][1] == SKY;
        let [floor, ceiling] = heights(here);
        let SideMaterials { materials: [lower, middle, upper], masked } =
            self.sides[seg.wall()][side];
        if let Some([bottom, top]) = masked {
            add(bottom, top, middle);
        }
        match sectors[!side].map(|there| (heights(there), under_sky(there))) {
            None => add(floor, ceiling, middle),
            // Between two skies there is no wall above, however their heights differ.
            Some(([step, lintel], true)) if under_sky(here) => {
                add(floor, step, lower);
                if lintel <= step {
                    add(step.max(floor), self.sky_top, SKY);
                }
                return Some(line);
            }
            Some(([step, lintel], _)) => {
                add(floor, step.min(ceiling), lower);
                add(lintel.max(step).max(floor), ceiling, upper);
            }
        }
        if under_sky(here) {
            add(ceiling.max(floor), self.sky_top, SKY);
        }
        Some(line)
    }

    fn add_flats(&self, index: usize, outline: &[DVec2], out: &mut Vec<Fragment>) {
        let (sector, [floor, ceiling]) = (&self.level.sectors[index], self.flats[index]);
        let surface = |material| Surface::new((self.level.linedefs.len() + index) as u32, material);
        let [low, high] = [sector.floor, sector.ceiling].map(f64::from);
        let corners = outline.iter().map(|corner| (corner.extend(low), false));
        out.push(Fragment::new(corners, Plane { normal: DVec3::Z, offset: low }, surface(floor)));
        if ceiling != SKY {
            let corners = outline.iter().rev().map(|corner| (corner.extend(high), false));
            let plane = Plane { normal: -DVec3::Z, offset: -high };
            out.push(Fragment::new(corners, plane, surface(ceiling)));
        }
    }
}

/// The ends of a seg before they were rounded: where its linedef stops or leaves the cell. Left as
/// they are, the wall would miss its floor and reach across the partition that cut it.
fn unround(seg: &Seg, ends: [DVec2; 2], line: Plane<DVec2>, cell: &[DVec2]) -> [DVec2; 2] {
    let (start, run) = (ends[seg.side()], ends[!seg.side()] - ends[seg.side()]);
    let share = |point: DVec2| (point - start).dot(run) / run.length_squared();
    let exits =
        line.clip(cell).filter(|&corner| line.height(corner).abs() < ON_EPSILON * run.length());
    let (first, last) =
        exits.map(share).fold((1.0, 0.0), |(first, last), at| (at.min(first), at.max(last)));
    [(seg.ends()[0], first.max(0.0)), (seg.ends()[1], last.min(1.0))].map(|(rounded, exact)| {
        let is_near = (exact - share(rounded)).abs() * run.length() < SPLIT_DRIFT;
        start + run * if is_near { exact } else { share(rounded) }
    })
}

fn upright(line: Plane<DVec2>) -> Plane<DVec3> {
    Plane { normal: line.normal.extend(0.0), offset: line.offset }
}
