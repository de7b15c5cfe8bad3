//! What a mapper should know after a level is lit.

use std::collections::BTreeMap;

use drova_geom::DVec3;
use drova_light::Usage;
use drova_report::{Code, Diagnostic};

use super::setup::{Origin, Owner, Setup};
use super::space::Space;
use super::store::Overflow;
use crate::Level;

/// How many of the costliest lights are named.
const COSTLIEST: usize = 5;

/// What came of lighting a level.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Lighting {
    /// Whether it has any source of light. If not, it was left as it was.
    pub is_lit: bool,
    /// The lights that took most time, dearest first.
    pub costliest: Vec<LightCost>,
    /// What was noticed. Entities are numbered as in the level.
    pub warnings: Vec<Diagnostic>,
}

/// What one entity's light cost.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LightCost {
    /// Its number. Entity 0 has the sun and the sky.
    pub entity: usize,
    /// The line of the `.map` file that it starts on, if the level was just compiled.
    pub line: Option<usize>,
    /// Where it is, if its light comes from there.
    pub position: Option<DVec3>,
    /// Its share of all the rays to lights, from 0 to 1.
    pub share: f64,
}

pub(super) fn unlit(setup: Setup) -> Lighting {
    Lighting { warnings: setup.warnings, ..Lighting::default() }
}

pub(super) fn lit(setup: &Setup, space: &Space<'_>, usage: &[Usage]) -> Lighting {
    let idle = setup.sources.owners.iter().filter(|owner| !usage[owner.entity].is_seen);
    let warnings =
        setup.warnings.iter().cloned().chain(idle.map(|it| idleness(it, space))).collect();

    let mut costliest = costs(setup, usage);
    costliest.retain(|it| it.share > 0.0);
    costliest.sort_by(|a, b| b.share.total_cmp(&a.share));
    costliest.truncate(COSTLIEST);
    Lighting { is_lit: true, costliest, warnings }
}

pub(super) fn costs(setup: &Setup, usage: &[Usage]) -> Vec<LightCost> {
    let total = usage.iter().map(|usage| usage.packets).sum::<u64>().max(1);
    let cost = |owner @ &Owner { entity, .. }: &Owner| LightCost {
        entity,
        line: None,
        position: owner.position(),
        share: usage[entity].packets as f64 / total as f64,
    };
    setup.sources.owners.iter().map(cost).collect()
}

fn idleness(owner: &Owner, space: &Space<'_>) -> Diagnostic {
    let (code, message) = match owner.origin {
        Origin::Point(place) if space.is_in_wall(place) => {
            (Code::LightInWall, "this light is inside a wall, so it lights nothing; move it out")
        }
        Origin::Point(_) => (
            Code::IdleLight,
            "this light reaches no face; move it into the open, or make it stronger",
        ),
        Origin::Sky => (
            Code::IdleLight,
            "its light reaches no face; a sun needs sky, and must shine away from it",
        ),
        Origin::Faces => (
            Code::IdleLight,
            "its light reaches no face; does any face have the texture that it names?",
        ),
    };
    let mut warning = Diagnostic::warning(code, message);
    (warning.entity, warning.position) = (Some(owner.entity), owner.position().map(Into::into));
    warning
}

pub(super) fn blackness(level: &Level) -> Option<Diagnostic> {
    let message =
        "every face is black; look at its lights, and at the keys that scale or darken all light";
    level
        .luxels()
        .0
        .iter()
        .all(|&level| level == 0)
        .then(|| Diagnostic::warning(Code::NoLight, message))
}

/// One for each set of styles that meet, with the first face that they meet on.
pub(super) fn style_warnings(setup: &Setup, overflows: &[Overflow]) -> Vec<Diagnostic> {
    let mut by_styles = BTreeMap::<_, Vec<_>>::new();
    for overflow in overflows {
        let mut styles = [&overflow.kept[..], &overflow.dropped].concat();
        styles.sort_unstable();
        by_styles.entry(styles).or_default().push(overflow);
    }
    let warning = |(styles, faces): (Vec<u8>, Vec<&Overflow>)| {
        let Overflow { place, face, dropped, .. } = faces[0];
        let others =
            if faces.len() > 1 { format!(" and {} more", faces.len() - 1) } else { String::new() };
        let message = format!(
            "{} light styles reach face {face}{others}, but a face holds 4, so the faintest are left out; move some of these lights apart, or give them one style",
            styles.len()
        );
        let mut warning = Diagnostic::warning(Code::TooManyStyles, message).near(*place);
        for style in styles {
            let has_it = |owner: &&Owner| {
                setup.entities[owner.entity].number("style").unwrap_or(0.0).abs() as u8 == style
            };
            let distance = |owner: &&Owner| {
                owner.position().map_or(f64::INFINITY, |it| it.distance(*place)).to_bits()
            };
            let nearest = setup.sources.owners.iter().filter(has_it).min_by_key(distance);
            let fate = if dropped.contains(&style) { "left out" } else { "kept" };
            let light = nearest
                .and_then(Owner::position)
                .map(|DVec3 { x, y, z }| format!("; its nearest light is at {x}, {y}, {z}"));
            warning.notes.push(format!("style {style} is {fate}{}", light.unwrap_or_default()));
            if dropped.contains(&style) {
                warning.entity = warning.entity.or(nearest.map(|it| it.entity));
            }
        }
        warning
    };
    by_styles.into_iter().map(warning).collect()
}
