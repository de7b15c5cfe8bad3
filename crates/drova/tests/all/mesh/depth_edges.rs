//! A judge of line drawings: the edges in a depth buffer of the source's triangles. It knows no tree.

use std::ops::Range;

use drova::mesh::Mesh;
use drova::render::{Camera, Lens};
use drova::{Bounds, DVec2, DVec3};

/// The default crease, in degrees.
const CREASE: f64 = 35.0;

/// In pixels: how closely an edge is found between two samples, and the least step that is one.
const FINE: f64 = 1.0 / 64.0;
const STEP: f64 = 1.0 / 8.0;

/// In pixels: how near a stroke and an edge must be to agree.
const REACH: f64 = 1.0;

/// Samples to the side of a pixel, where a stroke seems to have no edge.
const MAGNIFIED: u32 = 8;

/// The side of the squares of pixels under which triangles are filed.
const CELL: f64 = 4.0;

struct Triangle {
    /// On the screen, with a nearness that is linear there.
    screen: [DVec3; 3],
    world: [DVec3; 3],
    normal: DVec3,
}

pub struct DepthBuffer {
    triangles: Vec<Triangle>,
    cells: Vec<Vec<u32>>,
    size: [u32; 2],
    is_parallel: bool,
    scale: f64,
}

/// The triangle that a sample shows, the point of it, and the size of a pixel there.
type Sample = Option<(usize, DVec3, f64)>;

impl DepthBuffer {
    /// All of the mesh must be ahead of the camera.
    pub fn new(mesh: &Mesh, camera: &Camera, size: [u32; 2]) -> Self {
        let (ahead, half) = (camera.ahead(), DVec2::from(size.map(f64::from)) / 2.0);
        let right = ahead.cross(camera.upwards()).normalize();
        let (scale, is_parallel) = match camera.lens {
            Lens::Parallel(width) => (2.0 * half.x / width, true),
            Lens::Perspective(angle) => (half.x / (angle.to_radians() / 2.0).tan(), false),
            _ => unreachable!(),
        };
        let project = |point: DVec3| {
            let [x, y, z] = [right, ahead.cross(right), ahead].map(|on| on.dot(point - camera.eye));
            let (shrink, nearness) = if is_parallel { (1.0, -z) } else { (1.0 / z, 1.0 / z) };
            (DVec2::new(x, y) * scale * shrink + half).extend(nearness)
        };
        let cells = vec![Vec::new(); (size[0] * size[1]) as usize / 16];
        let mut buffer = Self { triangles: Vec::new(), cells, size, is_parallel, scale };
        for corners in mesh.polygons().iter().map(|polygon| polygon.corners()) {
            for world @ [a, b, c] in corners[1..].windows(2).map(|own| [corners[0], own[0], own[1]])
            {
                let normal = (b - a).cross(c - a).normalize_or_zero();
                buffer.push(Triangle { screen: world.map(project), world, normal });
            }
        }
        buffer
    }

    fn push(&mut self, triangle: Triangle) {
        let [a, b, c] = triangle.screen.map(DVec3::truncate);
        if (b - a).perp_dot(c - a) < 0.0 {
            let Bounds { min, max } = Bounds::around([a, b, c].map(|corner| corner / CELL));
            for y in min.y as u32..=max.y as u32 {
                for x in min.x as u32..=max.x as u32 {
                    self.cells[(y * self.size[0] / 4 + x) as usize]
                        .push(self.triangles.len() as u32);
                }
            }
            self.triangles.push(triangle);
        }
    }

    fn sample(&self, at: DVec2) -> Sample {
        let cell =
            &self.cells[((at.y / CELL) as u32 * self.size[0] / 4 + (at.x / CELL) as u32) as usize];
        let mut nearest: Option<(f64, usize, DVec3)> = None;
        for &number in cell {
            let [a, b, c] = self.triangles[number as usize].screen;
            let [p, q, r] = [a.truncate() - at, b.truncate() - at, c.truncate() - at];
            let weights = DVec3::new(q.perp_dot(r), r.perp_dot(p), p.perp_dot(q));
            if weights.x <= 0.0 && weights.y <= 0.0 && weights.z <= 0.0 {
                let weights = weights / weights.element_sum();
                let shares = weights * DVec3::new(a.z, b.z, c.z);
                let nearness = shares.element_sum();
                if nearest.is_none_or(|best| nearness > best.0) {
                    let weights = if self.is_parallel { weights } else { shares / nearness };
                    nearest = Some((nearness, number as usize, weights));
                }
            }
        }
        let (nearness, number, weights) = nearest?;
        let [a, b, c] = self.triangles[number].world;
        let pixel = if self.is_parallel { 1.0 } else { 1.0 / nearness } / self.scale;
        Some((number, a * weights.x + b * weights.y + c * weights.z, pixel))
    }

    /// Adds the places between two samples where depth steps or the surface folds.
    fn add_edges(&self, [from, to]: [(DVec2, Sample); 2], found: &mut Vec<DVec2>) {
        let middle = from.0.midpoint(to.0);
        if from.1.map(|own| own.0) == to.1.map(|own| own.0) {
        } else if from.0.distance(to.0) > FINE {
            let middle = (middle, self.sample(middle));
            self.add_edges([from, middle], found);
            self.add_edges([middle, to], found);
        } else if let (Some((a, on_a, pixel)), Some((b, on_b, _))) = (from.1, to.1) {
            let [a, b] = [a, b].map(|number| self.triangles[number].normal);
            let step = a.dot(on_a - on_b).abs().min(b.dot(on_a - on_b).abs()) / pixel;
            found.extend(
                (step > STEP || a.angle_between(b).to_degrees() > CREASE).then_some(middle),
            );
        } else {
            found.push(middle);
        }
    }

    /// Where edges pass between neighbouring samples, in a block of pixels with so many to a side.
    fn edges(&self, [columns, rows]: [Range<u32>; 2], samples: u32) -> Vec<DVec2> {
        let (mut found, mut above) = (Vec::new(), Vec::new());
        // Off the middles, where the edges of tidy meshes run.
        let places = |pixels: Range<u32>, shift: f64| {
            let steps = pixels.start * samples..pixels.end * samples;
            steps.map(move |step| (f64::from(step) + shift) / f64::from(samples))
        };
        for y in places(rows, 0.4857) {
            let row = places(columns.clone(), 0.5123).map(|x| DVec2::new(x, y));
            let row: Vec<_> = row.map(|at| (at, self.sample(at))).collect();
            for (&from, &to) in row.iter().zip(&row[1..]).chain(row.iter().zip(&above)) {
                self.add_edges([from, to], &mut found);
            }
            above = row;
        }
        found
    }

    /// The share of the strokes' length that is on an edge, and the share of the edges that is stroked.
    pub fn agreement(&self, strokes: &[Vec<DVec2>]) -> [f64; 2] {
        let (drawn, edges) = (dots(strokes, 0.25), self.edges(self.size.map(|side| 0..side), 1));
        // What is thinner than a pixel falls between the samples, so there the buffer is magnified.
        let is_false = |&&dot: &&DVec2| {
            let around = dot.to_array().map(|own| own as u32 - 1..own as u32 + 2);
            !self.edges(around, MAGNIFIED).iter().any(|edge| edge.distance(dot) <= REACH)
        };
        let unmatched = far_from(&drawn, &edges);
        let wrong = [unmatched.iter().filter(is_false).count(), far_from(&edges, &drawn).len()];
        [1.0 - wrong[0] as f64 / drawn.len() as f64, 1.0 - wrong[1] as f64 / edges.len() as f64]
    }
}

/// Points along some strokes, evenly spaced.
fn dots(strokes: &[Vec<DVec2>], spacing: f64) -> Vec<DVec2> {
    let (mut dots, mut next) = (Vec::new(), spacing / 2.0);
    for ends in strokes.iter().flat_map(|stroke| stroke.windows(2)) {
        let length = ends[0].distance(ends[1]);
        while next < length {
            dots.push(ends[0].lerp(ends[1], next / length));
            next += spacing;
        }
        next -= length;
    }
    dots
}

/// Those of some points that have none of the others in reach.
fn far_from(points: &[DVec2], others: &[DVec2]) -> Vec<DVec2> {
    let cell = |at: DVec2| (at / REACH).floor().as_ivec2().to_array();
    let mut others = others.to_vec();
    others.sort_unstable_by_key(|&at| cell(at));
    let is_near = |at: DVec2| {
        let [x, y] = cell(at);
        (x - 1..=x + 1).any(|x| {
            let rest = &others[others.partition_point(|&own| cell(own) < [x, y - 1])..];
            let mut column = rest.iter().take_while(|&&own| cell(own) <= [x, y + 1]);
            column.any(|own| own.distance(at) <= REACH)
        })
    };
    points.iter().copied().filter(|&at| !is_near(at)).collect()
}
