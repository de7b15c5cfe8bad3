//! The left half of a figure: the level from above.

use std::collections::{BTreeMap, HashSet};

use drova_geom::{Bounds, DVec2, DVec3, Plane, centre, edges};
use drova_tree::{Child, Fragment};
use svg::Node;
use svg::node::element::Group;

use super::{FigureData, LetteredNode, PLAN, ink};
use crate::axes::is_wall;
use crate::tolerance::{MIN_SIZE, ON_PARTITION};
use crate::{Eye, Leak};

/// Floors are shaded, and laid over one another, in this many bands of height.
const BANDS: f64 = 24.0;

/// How far a partition runs on beyond the level, and how far a view cone reaches, in pixels.
const OVERRUN: f64 = 8.0;
const CONE_REACH: f64 = 60.0;

struct TopView<'a> {
    figure: &'a FigureData<'a>,
    /// In the frame of the plan.
    bounds: Bounds<DVec3>,
    /// Pixels to the unit.
    scale: f64,
}

pub(super) fn draw(figure: &FigureData<'_>, outlines: &[Vec<DVec3>]) -> Group {
    let Bounds { min, max } = figure.tree.bounds(figure.tree.root());
    if figure.tree.pieces().is_empty() {
        return Group::new();
    }
    let bounds = Bounds::around([min, max].map(|corner| figure.level.on_plan(corner)));
    let size = (bounds.max - bounds.min).truncate().max(DVec2::splat(MIN_SIZE));
    let view = TopView { figure, bounds, scale: ((PLAN.max - PLAN.min) / size).min_element() };

    let mut group = view.pieces();
    group.append(view.partitions());
    if !outlines.is_empty() {
        let data = outlines.iter().map(|outline| view.outline(outline)).collect();
        group.append(ink::stroke(data, ink::CUT, 1.5));
    }
    if let Some(leak) = &figure.level.leak {
        group.append(view.leak(leak));
    }
    if let Some(sight) = &figure.sight {
        group.append(view.eye());
        for (turn, &place) in (1..).zip(&sight.order).filter(|_| figure.is_small) {
            let at = view.beside(&figure.tree.pieces()[place], 15.0);
            group.append(ink::badge(at, turn, ink::DRAWN));
        }
    }
    group
}

impl TopView<'_> {
    fn pixel(&self, at: DVec3) -> DVec2 {
        let offset = (self.figure.level.on_plan(at) - self.bounds.centre()).truncate();
        PLAN.centre() + offset * DVec2::new(self.scale, -self.scale)
    }

    /// So many pixels in front of the middle of a piece.
    fn beside(&self, piece: &Fragment, pixels: f64) -> DVec2 {
        self.pixel(centre(piece.corners()) + piece.plane().normal.normalize() * pixels / self.scale)
    }

    fn outline(&self, corners: &[DVec3]) -> String {
        ink::around(corners.iter().map(|&at| self.pixel(at)))
    }

    /// A wall as one line, so that dashes do not run back over their gaps.
    fn trace(&self, corners: &[DVec3], plane: Plane<DVec3>) -> String {
        let normal = self.figure.level.on_plan(plane.normal);
        if !is_wall(normal) {
            return self.outline(corners);
        }
        let along = self.figure.level.in_level(normal.cross(DVec3::Z));
        let order = |a: &&DVec3, b: &&DVec3| a.dot(along).total_cmp(&b.dot(along));
        let ends = [corners.iter().min_by(order), corners.iter().max_by(order)];
        ink::through(ends.into_iter().flatten().map(|&at| self.pixel(at)))
    }

    /// Floors and walls, the lowest first.
    fn pieces(&self) -> Group {
        let FigureData { level, tree, sight, is_small, .. } = self.figure;
        let drawn: HashSet<_> = sight.iter().flat_map(|sight| &sight.order).collect();
        let Bounds { min, max } = self.bounds;
        let (floors, mut layers) = (level.floors(), BTreeMap::<_, String>::new());
        for (place, piece) in tree.pieces().iter().enumerate() {
            let (normal, two_sided) =
                (level.on_plan(piece.plane().normal), piece.surface().two_sided);
            if !is_wall(normal) && !floors[place] {
                continue;
            }
            let top = piece.corners().iter().map(|&at| level.on_plan(at).z).fold(min.z, f64::max);
            let band = ((top - min.z) / (max.z - min.z) * BANDS) as u8;
            let layer = layers.entry((band, is_wall(normal), drawn.contains(&place))).or_default();
            *layer += &self.trace(piece.corners(), piece.plane());
            if *is_small && is_wall(normal) && !two_sided {
                *layer += &ink::through([0.0, 6.0].map(|pixels| self.beside(piece, pixels)));
            }
        }
        let width = (60.0 / (tree.pieces().len() as f64).sqrt()).clamp(0.4, 3.0);
        let unseen = if sight.is_some() { ink::MUTED } else { ink::INK };
        layers.into_iter().fold(Group::new(), |group, ((band, is_wall, is_drawn), data)| {
            let shade = format!("hsl(40,22%,{}%)", 92 - band);
            group.add(match (is_wall, is_drawn) {
                (true, true) => ink::stroke(data, ink::DRAWN, (width * 15.0).round() / 10.0),
                (true, false) => ink::stroke(data, unseen, (width * 10.0).round() / 10.0),
                (false, true) => ink::fill(data, ink::DRAWN_FLOOR),
                (false, false) => ink::fill(data, &shade),
            })
        })
    }

    /// The part of a node's plane that is in its region, and near the level.
    fn winding(&self, node: &LetteredNode) -> Vec<DVec3> {
        let (tree, plane) = (self.figure.tree, self.figure.tree[node.id].partition);
        let bounds = tree.bounds(tree.root()).grown(OVERRUN / self.scale);
        let lift = plane.height(bounds.centre()) / plane.normal.length_squared();
        let (centre, reach) =
            (bounds.centre() - plane.normal * lift, bounds.min.distance(bounds.max));
        let (across, along) = plane.normal.normalize().any_orthonormal_pair();
        let mut winding = [across, along, -across, -along].map(|way| centre + way * reach).into();
        let box_sides = DVec3::AXES
            .map(|axis| [Plane::through(bounds.min, axis), Plane::through(bounds.max, -axis)]);
        for bound in box_sides.as_flattened().iter().chain(&node.region) {
            bound.trim(&mut winding, &mut Vec::new());
        }
        winding
    }

    /// Each with its letter, which moves along until it is clear of those before it.
    fn partitions(&self) -> Group {
        let FigureData { tree, nodes, is_small, .. } = self.figure;
        let (mut lines, mut letters, mut taken) = (Group::new(), Group::new(), Vec::new());
        let windings = nodes.iter().map(|node| (node, self.winding(node)));
        for (node, winding) in windings.filter(|(_, winding)| !winding.is_empty()) {
            let line =
                ink::stroke(self.trace(&winding, tree[node.id].partition), ink::PARTITION, 1.2);
            lines.append(line.set("stroke-dasharray", "5 5"));
            let cuts = if *is_small { self.cuts(node) } else { String::new() };
            if !cuts.is_empty() {
                lines.append(ink::stroke(cuts, ink::CUT, 7.0));
            }
            let own = tree.pieces_at(Child::Node(node.id)).first().filter(|_| *is_small);
            let home = own.map_or(self.pixel(centre(&winding)), |piece| self.beside(piece, -15.0));
            let at = (0..nodes.len())
                .map(|shift| home + DVec2::X * ink::BADGE_WIDTH * shift as f64)
                .find(|at| taken.iter().all(|&other| at.distance(other) > ink::BADGE_WIDTH - 1.0))
                .unwrap_or(home);
            taken.push(at);
            letters.append(ink::badge(at, node.letter, ink::PARTITION));
        }
        lines.add(letters)
    }

    /// The edges that a node made. Those of walls show as dots.
    fn cuts(&self, node: &LetteredNode) -> String {
        let slack = ON_PARTITION / self.scale;
        let distance = |plane: &Plane<DVec3>, at| plane.height(at) / plane.normal.length();
        let is_on = |at| {
            distance(&self.figure.tree[node.id].partition, at).abs() < slack
                && node.region.iter().all(|bound| distance(bound, at) > -slack)
        };
        let pieces = self.figure.tree.pieces().iter();
        let all = pieces.flat_map(|piece| edges(piece.corners()).zip(piece.original_edges()));
        let cuts =
            all.filter(|&((from, to), &is_original)| !is_original && is_on(from) && is_on(to));
        cuts.map(|((from, to), _)| self.outline(&[from, to])).collect()
    }

    fn leak(&self, Leak { trail, gap }: &Leak) -> Group {
        // The trail ends far out in the void.
        let frame = PLAN.grown(3.0 * OVERRUN);
        let mut points: Vec<_> = trail.iter().map(|&at| self.pixel(at)).collect();
        if let Some(last @ 1..) = points.iter().position(|&at| !frame.contains(at)) {
            let (from, way) = (points[last - 1], points[last] - points[last - 1]);
            points.splice(last.., [from + way * frame.clip_ray(from, way.recip()).1]);
        }
        let group = Group::new().add(ink::stroke(ink::through(points), ink::CUT, 2.0));
        gap.iter()
            .fold(group, |group, &(at, _)| group.add(ink::badge(self.pixel(at), "!", ink::CUT)))
    }

    fn eye(&self) -> Group {
        let Eye { position, yaw, width, .. } = self.figure.level.eye;
        let (at, mut group) = (self.pixel(position), Group::new());
        if width < 180.0 {
            let ray =
                |step| DVec2::from_angle(-(yaw + width * f64::from(step) / 16.0).to_radians());
            let rim = (-8..=8).map(|step| at + ray(step) * CONE_REACH);
            group.append(ink::fill(ink::around(rim.chain([at])), ink::DRAWN).set("opacity", 0.3));
        }
        let white = ink::disc(at, 7.0, "#fff").set("stroke", ink::INK).set("stroke-width", 1.5);
        group.add(white).add(ink::disc(at, 3.0, ink::INK))
    }
}
