//! The left half of a figure: the level from above.

use std::collections::{BTreeMap, HashSet};

use drova_geom::{Bounds, DVec2, DVec3, Plane, edges};
use drova_tree::{Child, Fragment};
use svg::Node;
use svg::node::element::Group;

use super::{Lettered, PLAN, Sheet, ink};
use crate::compass::{is_wall, middle};
use crate::{Eye, Leak};

/// Floors are shaded, and laid over one another, in this many bands of height.
const BANDS: f64 = 24.0;

/// How far a partition runs on beyond the level, and how far a view cone reaches, in pixels.
const OVERRUN: f64 = 8.0;
const CONE_REACH: f64 = 60.0;

struct Plan<'a> {
    sheet: &'a Sheet<'a>,
    /// In the frame of the plan.
    bounds: Bounds<DVec3>,
    /// Pixels to the unit.
    scale: f64,
}

pub(super) fn draw(sheet: &Sheet<'_>, outlines: &[Vec<DVec3>]) -> Group {
    let Bounds { min, max } = sheet.tree.bounds(sheet.tree.root());
    if sheet.tree.pieces().is_empty() {
        return Group::new();
    }
    let bounds = Bounds::around([min, max].map(|corner| sheet.level.on_plan(corner)));
    let size = (bounds.max - bounds.min).truncate().max(DVec2::splat(f64::EPSILON));
    let plan = Plan { sheet, bounds, scale: ((PLAN.max - PLAN.min) / size).min_element() };

    let mut group = plan.pieces();
    group.append(plan.partitions());
    if !outlines.is_empty() {
        let data = outlines.iter().map(|outline| plan.outline(outline)).collect();
        group.append(ink::stroke(data, ink::CUT, 1.5));
    }
    if let Some(leak) = &sheet.level.leak {
        group.append(plan.leak(leak));
    }
    if let Some(sight) = &sheet.sight {
        group.append(plan.eye());
        for (turn, &place) in (1..).zip(&sight.order).filter(|_| sheet.is_small) {
            group.append(ink::badge(
                plan.beside(&sheet.tree.pieces()[place], 15.0),
                turn,
                ink::DRAWN,
            ));
        }
    }
    group
}

impl Plan<'_> {
    fn pixel(&self, at: DVec3) -> DVec2 {
        let offset = (self.sheet.level.on_plan(at) - self.bounds.centre()).truncate();
        PLAN.centre() + offset * DVec2::new(self.scale, -self.scale)
    }

    /// So many pixels in front of the middle of a piece.
    fn beside(&self, piece: &Fragment, pixels: f64) -> DVec2 {
        self.pixel(middle(piece.corners()) + piece.plane().normal.normalize() * pixels / self.scale)
    }

    fn outline(&self, corners: &[DVec3]) -> String {
        ink::around(corners.iter().map(|&at| self.pixel(at)))
    }

    /// A wall as one line, so that dashes do not run back over their gaps.
    fn trace(&self, corners: &[DVec3], plane: Plane<DVec3>) -> String {
        let normal = self.sheet.level.on_plan(plane.normal);
        if !is_wall(normal) {
            return self.outline(corners);
        }
        let along = self.sheet.level.in_level(normal.cross(DVec3::Z));
        let order = |a: &&DVec3, b: &&DVec3| a.dot(along).total_cmp(&b.dot(along));
        let ends = [corners.iter().min_by(order), corners.iter().max_by(order)];
        ink::through(ends.into_iter().flatten().map(|&at| self.pixel(at)))
    }

    /// Floors and walls, the lowest first.
    fn pieces(&self) -> Group {
        let Sheet { level, tree, sight, is_small, .. } = self.sheet;
        let drawn: HashSet<_> = sight.iter().flat_map(|sight| &sight.order).collect();
        let Bounds { min, max } = self.bounds;
        let mut layers = BTreeMap::<_, String>::new();
        for (place, piece) in tree.pieces().iter().enumerate() {
            let (normal, two_sided) =
                (level.on_plan(piece.plane().normal), piece.surface().two_sided);
            if !is_wall(normal) && !level.is_floor(piece) {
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
                (false, true) => ink::fill(data, ink::LIT),
                (false, false) => ink::fill(data, &shade),
            })
        })
    }

    /// The part of a node's plane that is in its region, and near the level.
    fn window(&self, node: &Lettered) -> Vec<DVec3> {
        let (tree, plane) = (self.sheet.tree, self.sheet.tree[node.id].partition);
        let bounds = tree.bounds(tree.root()).grown(OVERRUN / self.scale);
        let lift = plane.height(bounds.centre()) / plane.normal.length_squared();
        let (centre, reach) =
            (bounds.centre() - plane.normal * lift, bounds.min.distance(bounds.max));
        let (across, along) = plane.normal.normalize().any_orthonormal_pair();
        let mut window = [across, along, -across, -along].map(|way| centre + way * reach).into();
        let fence = DVec3::AXES
            .map(|axis| [Plane::through(bounds.min, axis), Plane::through(bounds.max, -axis)]);
        for wall in fence.as_flattened().iter().chain(&node.walls) {
            wall.trim(&mut window, &mut Vec::new());
        }
        window
    }

    /// Each with its letter, which moves along until it is clear of those before it.
    fn partitions(&self) -> Group {
        let Sheet { tree, nodes, is_small, .. } = self.sheet;
        let (mut lines, mut letters, mut taken) = (Group::new(), Group::new(), Vec::new());
        let windows = nodes.iter().map(|node| (node, self.window(node)));
        for (node, window) in windows.filter(|(_, window)| !window.is_empty()) {
            let line =
                ink::stroke(self.trace(&window, tree[node.id].partition), ink::PARTITION, 1.2);
            lines.append(line.set("stroke-dasharray", "5 5"));
            let cuts = if *is_small { self.cuts(node) } else { String::new() };
            if !cuts.is_empty() {
                lines.append(ink::stroke(cuts, ink::CUT, 7.0));
            }
            let own = tree.pieces_at(Child::Node(node.id)).first().filter(|_| *is_small);
            let home = own.map_or(self.pixel(middle(&window)), |piece| self.beside(piece, -15.0));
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
    fn cuts(&self, node: &Lettered) -> String {
        let slack = 1e-3 / self.scale;
        let distance = |plane: &Plane<DVec3>, at| plane.height(at) / plane.normal.length();
        let is_on = |at| {
            distance(&self.sheet.tree[node.id].partition, at).abs() < slack
                && node.walls.iter().all(|wall| distance(wall, at) > -slack)
        };
        let pieces = self.sheet.tree.pieces().iter();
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
            points.splice(last.., [from + way * frame.span(from, way.recip()).1]);
        }
        let group = Group::new().add(ink::stroke(ink::through(points), ink::CUT, 2.0));
        gap.iter()
            .fold(group, |group, &(at, _)| group.add(ink::badge(self.pixel(at), "!", ink::CUT)))
    }

    fn eye(&self) -> Group {
        let Eye { position, yaw, width, .. } = self.sheet.level.eye;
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
