//! Where a level leaks. The gap is the least area that parts its entities from the void: a minimum
//! cut of the portals.

use std::fmt;

use drova_geom::{Bounds, DVec3};
use drova_report::Diagnostic;
use drova_tree::solids::Winding;

use super::brush::{Body, Brush, Facet};
use super::fill::Sealing;
use super::medium::{Fill, Layer};
use super::source::{Model, Occupant, Source};

/// A brush this near the rim of a gap borders it.
const BORDER: f64 = 0.1;

/// Why a level is not sealed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leak {
    /// A way from an entity to the void, through open air. Empty if no entity is in open air.
    pub trail: Vec<DVec3>,
    /// The hole, unless the entity is simply outside the level.
    pub gap: Option<Gap>,
    /// The class and the line of that entity.
    pub entity: Option<(String, usize)>,
}

/// A hole in a level's structure.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gap {
    /// Its middle.
    pub position: DVec3,
    /// Its width, the narrow way.
    pub width: f64,
    /// The lines of the brushes around it.
    pub lines: Vec<usize>,
    /// The line of a brush that covers it, but is detail, liquid or an entity's.
    pub cover: Option<usize>,
}

impl fmt::Display for Leak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.entity, &self.gap) {
            (None, _) => f.write_str("no entity is in open air, so there is no telling inside from outside; add a player start"),
            (Some((class, line)), None) => write!(f, "the {class} on line {line} is out in the void; move it inside, or close the level around it"),
            (_, Some(Gap { width, lines, cover, .. })) => {
                let lines: Vec<_> = lines.iter().map(usize::to_string).collect();
                write!(f, "the level leaks through a gap {width} units wide, between the brushes on lines {}", lines.join(", "))?;
                cover.map_or(Ok(()), |line| write!(f, "; the brush on line {line} covers it, but detail, liquids and entities do not seal"))
            }
        }
    }
}

impl From<&Leak> for Diagnostic {
    fn from(leak: &Leak) -> Self {
        let mut diagnostic = Self::error("leak", leak);
        diagnostic.position = leak
            .gap
            .as_ref()
            .map(|gap| gap.position)
            .or(leak.trail.first().copied())
            .map(Into::into);
        diagnostic.line = leak
            .gap
            .as_ref()
            .map_or(leak.entity.as_ref().map(|entity| entity.1), |gap| gap.lines.first().copied());
        diagnostic
    }
}

pub(super) fn explain(sealing: &Sealing<'_>, Source { occupants, models, .. }: &Source) -> Leak {
    let way_out = sealing.flood([sealing.void()], |link, _| sealing.is_wide(link));
    let leaking = occupants.iter().zip(&sealing.seeds).filter_map(|(occupant, &leaf)| {
        Some((occupant, leaf.filter(|&leaf| way_out[leaf].is_some())?))
    });
    // Indoors, nearly every way that one looks ends at a wall.
    let is_in_void = |occupant: &Occupant| {
        let ways = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        ways.filter(|&way| sealing.tree.first_hit(occupant.origin, way).is_none()).count() >= 3
    };
    let (strays, indoors): (Vec<_>, Vec<_>) =
        leaking.partition(|(occupant, _)| is_in_void(occupant));
    let Some(&(occupant, leaf)) = indoors.first().or(strays.first()) else {
        return Leak { trail: Vec::new(), gap: None, entity: None };
    };

    let mut path = Vec::new();
    let mut here = leaf;
    while let Some(link) = way_out[here].filter(|_| here != sealing.void()) {
        path.push(link);
        here = sealing.across(link, here);
    }
    let trail = [occupant.origin]
        .into_iter()
        .chain(path.iter().map(|&link| sealing.links[link].0.centre()))
        .collect();
    let gap = (!indoors.is_empty()).then(|| find_gap(sealing, leaf, &path, models)).flatten();
    Leak { trail, gap, entity: Some((occupant.class.clone(), occupant.line)) }
}

/// The part of the minimum cut that `path` crosses, by Edmonds and Karp's method.
fn find_gap(sealing: &Sealing<'_>, leaf: usize, path: &[usize], models: &[Model]) -> Option<Gap> {
    // What more each link can carry from its front, and from its back.
    let mut room: Vec<[f64; 2]> =
        sealing.links.iter().map(|(winding, _)| [winding.area(); 2]).collect();
    let end = |link: usize, from: usize| usize::from(sealing.links[link].1[0] != from);
    let inside = loop {
        let reached = sealing.flood([leaf], |link, from| room[link][end(link, from)] > 1e-6);
        let step_back = |to: usize| {
            reached[to].filter(|_| to != leaf).map(|link| (link, sealing.across(link, to)))
        };
        let steps: Vec<_> =
            std::iter::successors(step_back(sealing.void()), |&(_, from)| step_back(from))
                .collect();
        let Some(flow) =
            steps.iter().map(|&(link, from)| room[link][end(link, from)]).reduce(f64::min)
        else {
            break reached;
        };
        for (link, from) in steps {
            room[link][end(link, from)] -= flow;
            room[link][1 - end(link, from)] += flow;
        }
    };
    let is_cut = |link: &usize| {
        sealing.links[*link]
            .1
            .map(|end| inside[end].is_some())
            .iter()
            .filter(|&&inside| inside)
            .count()
            == 1
    };
    let mut rest: Vec<&Winding> =
        (0..sealing.links.len()).filter(is_cut).map(|link| &sealing.links[link].0).collect();
    let mut region = sealing.links[path.iter().copied().find(is_cut)?].0.bounds();
    let mut hole = Vec::new();
    while let Some(at) = rest.iter().position(|part| near(part.bounds()).touches(&region)) {
        region = region.union(rest[at].bounds());
        hole.push(rest.swap_remove(at));
    }
    Some(measure(sealing, &hole, region, models))
}

fn near(Bounds { min, max }: Bounds<DVec3>) -> Bounds<DVec3> {
    Bounds { min: min - BORDER, max: max + BORDER }
}

fn measure(
    sealing: &Sealing<'_>,
    hole: &[&Winding],
    region: Bounds<DVec3>,
    models: &[Model],
) -> Gap {
    let planes = &sealing.body.planes;
    let area: f64 = hole.iter().map(|part| part.area()).sum();
    let position = hole.iter().map(|part| part.centre() * part.area()).sum::<DVec3>() / area;
    let corners = || hole.iter().flat_map(|part| part.points()).copied();
    let widths = hole.iter().flat_map(|part| {
        let (normal, points) = (planes.unit(part.plane()).normal, part.points());
        points.iter().zip(points.iter().cycle().skip(1)).filter_map(move |(&from, &to)| {
            let across = normal.cross(to - from).try_normalize()?;
            let extent = Bounds::around(corners().map(|corner| DVec3::splat(across.dot(corner))));
            Some(extent.max.x - extent.min.x)
        })
    });
    let holds = |body: &Body, brush: &Brush, point: DVec3| {
        let is_behind = |facet: &Facet| {
            body.planes.unit(facet.winding.plane()).facing(facet.outside).height(point) < BORDER
        };
        brush.role.fill != Fill::Empty && brush.facets.iter().all(is_behind)
    };
    let seals =
        |brush: &&Brush| brush.role.layer == Layer::Structure && brush.role.fill.is_opaque();
    let nearby = sealing
        .body
        .brushes
        .iter()
        .filter(seals)
        .filter(|brush| brush.bounds.touches(&near(region)));
    let around = nearby.filter(|brush| corners().any(|corner| holds(sealing.body, brush, corner)));
    let cover = models.iter().enumerate().find_map(|(number, Model { body, origin, .. })| {
        body.brushes
            .iter()
            .find(|brush| (number > 0 || !seals(brush)) && holds(body, brush, position - *origin))
    });
    let round = |value: f64| (value * 1000.0).round() / 1000.0;
    Gap {
        position: position.map(round),
        width: round(widths.fold(f64::INFINITY, f64::min)),
        lines: around.map(|brush| brush.role.line).collect(),
        cover: cover.map(|brush| brush.role.line),
    }
}
