//! The outside fill: space that no entity can reach becomes solid, and the faces there go.

mod cover;
mod cracks;
mod flood;
mod gap;
mod hollows;
mod trail;
mod trim;

use drova_report::Diagnostic;

pub(crate) use self::flood::Flood;
use self::flood::Inside;
pub(super) use self::flood::around;
pub(super) use self::hollows::fill_hollows;
use super::{Job, Union};
use crate::{DetailLevel, Error, Leak};

/// What the flood of the world's hull 0 found.
pub(crate) enum Seal {
    /// With warnings of the gaps that were shut.
    Sealed(Inside, Vec<Diagnostic>),
    Leaks(Box<Leak>),
    /// The outside was to be left open.
    NotTested,
}

pub(super) fn fill_outside(job: Job<'_>, world: Union) -> Result<(Union, Seal), Error> {
    if job.options.no_fill {
        return Ok((world, Seal::NotTested));
    }
    let flood = Flood::of_world(job, &world.brush_set, &world.faces, DetailLevel::Structural)?;
    if flood.outside.is_none() {
        let leak = trail::explain(job, &flood, &world.faces)?;
        return Ok((world, Seal::Leaks(leak.into())));
    }
    let faces = trim::without_outside(job, &flood, world.faces)?;
    let shut = cracks::warnings(job, &flood);
    let seal = flood.into_inside().map_or(Seal::NotTested, |inside| Seal::Sealed(inside, shut));
    Ok((Union { faces, ..world }, seal))
}

pub(super) fn fill_clip_hull(job: Job<'_>, hull: Union, seal: &Seal) -> Result<Union, Error> {
    let inside = match seal {
        Seal::Sealed(inside, _) => Some(inside),
        Seal::Leaks(_) => None,
        Seal::NotTested => return Ok(hull),
    };
    let flood = Flood::of_clip_hull(job, &hull.brush_set, &hull.faces, inside)?;
    Ok(Union { faces: trim::without_outside(job, &flood, hull.faces)?, ..hull })
}
