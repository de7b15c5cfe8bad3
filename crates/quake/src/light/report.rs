//! What a mapper should know after a level is lit.

use std::collections::BTreeMap;

use drova_geom::DVec3;
use drova_light::Usage;
use drova_report::{Code, Diagnostic};

use super::Setup;
use super::store::Overflow;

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

pub(super) fn lit(setup: &Setup, usage: &[Usage], overflows: &[Overflow]) -> Lighting {
    let mut warnings = setup.warnings.clone();
    for &(entity, position, is_in_wall) in
        setup.sources.owners.iter().filter(|it| !usage[it.0].is_seen)
    {
        let mut warning = match position {
            _ if is_in_wall => Diagnostic::warning(
                Code::LightInWall,
                "this light is inside a wall, so it lights nothing; move it out",
            ),
            Some(_) => Diagnostic::warning(
                Code::IdleLight,
                "this light reaches no face; move it, or make it stronger",
            ),
            None => Diagnostic::warning(
                Code::IdleLight,
                "its light reaches no face; a sun needs sky, and a surface light needs faces with its texture",
            ),
        };
        (warning.entity, warning.position) = (Some(entity), position.map(Into::into));
        warnings.push(warning);
    }
    warnings.extend(style_warnings(setup, overflows));

    let total = usage.iter().map(|usage| usage.packets).sum::<u64>().max(1);
    let cost = |&(entity, position, _): &(usize, _, _)| LightCost {
        entity,
        line: None,
        position,
        share: usage[entity].packets as f64 / total as f64,
    };
    let mut costliest: Vec<_> =
        setup.sources.owners.iter().map(cost).filter(|it| it.share > 0.0).collect();
    costliest.sort_by(|a, b| b.share.total_cmp(&a.share));
    costliest.truncate(COSTLIEST);
    Lighting { is_lit: true, costliest, warnings }
}

/// One for each set of styles that meet, with the first face that they meet on.
fn style_warnings(setup: &Setup, overflows: &[Overflow]) -> Vec<Diagnostic> {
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
            let has_it = |&&(entity, ..): &&(usize, Option<DVec3>, bool)| {
                setup.entities[entity].number("style").unwrap_or(0.0).abs() as u8 == style
            };
            let distance = |(_, position, _): &&(usize, Option<DVec3>, bool)| {
                position.map_or(f64::INFINITY, |it| it.distance(*place)).to_bits()
            };
            let nearest = setup.sources.owners.iter().filter(has_it).min_by_key(distance);
            let fate = if dropped.contains(&style) { "left out" } else { "kept" };
            let light = nearest
                .and_then(|it| it.1)
                .map(|DVec3 { x, y, z }| format!("; its nearest light is at {x}, {y}, {z}"));
            warning.notes.push(format!("style {style} is {fate}{}", light.unwrap_or_default()));
            if dropped.contains(&style) {
                warning.entity = warning.entity.or(nearest.map(|it| it.0));
            }
        }
        warning
    };
    by_styles.into_iter().map(warning).collect()
}
