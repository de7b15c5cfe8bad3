//! The outside fill: space that no entity can reach becomes solid, and the faces there go.

mod flood;
mod gap;
mod trail;
mod trim;

pub(crate) use self::flood::Flood;
use self::flood::Inside;
use super::{Job, Union};
use crate::{Error, Leak};

/// What the flood of the world's hull 0 found.
pub(crate) enum Seal {
    Sealed(Inside),
    Leaks(Box<Leak>),
    /// The outside was to be left open.
    NotTested,
}

pub(super) fn fill_outside(job: Job<'_>, world: Union) -> Result<(Union, Seal), Error> {
    if job.options.no_fill {
        return Ok((world, Seal::NotTested));
    }
    let flood = Flood::from_entities(job, &world.brush_set, &world.faces)?;
    if flood.outside.is_none() {
        let leak = trail::explain(job, &flood);
        return Ok((world, Seal::Leaks(leak.into())));
    }
    let faces = trim::without_outside(job, &flood, world.faces)?;
    let seal = flood.into_inside().map_or(Seal::NotTested, Seal::Sealed);
    Ok((Union { faces, ..world }, seal))
}

pub(super) fn fill_clip_hull(job: Job<'_>, hull: Union, seal: &Seal) -> Result<Union, Error> {
    let inside = match seal {
        Seal::Sealed(inside) => Some(inside),
        Seal::Leaks(_) => None,
        Seal::NotTested => return Ok(hull),
    };
    let mut flood = Flood::from_entities(job, &hull.brush_set, &hull.faces)?;
    flood.keep(inside);
    Ok(Union { faces: trim::without_outside(job, &flood, hull.faces)?, ..hull })
}
