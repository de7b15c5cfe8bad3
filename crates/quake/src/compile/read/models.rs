//! The world and the brush entities, as models.

use drova_formats::quake::{Entity, MapEntity};
use drova_geom::{Bounds, DVec3};
use drova_report::Code;

use super::brushes::BrushReader;
use crate::compile::BrushSet;
use crate::game::Marker;
use crate::map::entities::{self, class, is_world, used_model};
use crate::map::{placement, values};
use crate::{BrushContents, Error};

/// An entity that shows which side of the walls is the inside.
#[derive(Clone)]
pub(crate) struct Occupant {
    pub origin: DVec3,
    pub class: String,
    pub line: usize,
}

impl Occupant {
    pub fn is_player(&self) -> bool {
        self.class.starts_with("info_player")
    }
}

#[derive(Clone)]
pub(crate) struct Model {
    pub brush_set: BrushSet,
    /// Where its own coordinates start.
    pub origin: DVec3,
    /// Its box, as the engine is to have it.
    pub bounds: Bounds<DVec3>,
}

type Sorted = (Vec<(Entity, usize)>, Vec<Model>, Vec<Occupant>);

/// The level's entities with their lines, its models, and the entities that the flood starts from.
pub(super) fn read(
    reader: &mut BrushReader<'_>,
    all: &mut [MapEntity<'_>],
) -> Result<Sorted, Error> {
    placement::transform(all, |entity| marked_origin(reader, entity));
    let (mut kept, mut models) = (Vec::new(), vec![world(reader, all)?]);
    let mut occupants = Vec::new();
    for (index, entity @ MapEntity { keys, line, .. }) in all.iter().enumerate() {
        if let Some(key) = entities::custom_hull(keys) {
            let message = format!("`{key}` asks for hulls of other shapes, which are not built");
            reader.fault(Code::Unsupported, message, *line);
        }
        let (mut keys, class) = (keys.clone(), class(keys));
        if index > 0 && is_world(&keys) || class == "info_hullshape" {
            continue;
        }
        for (key, value) in &keys.pairs {
            let fault = values::unparsable(key, value);
            reader.found.extend(fault.map(|fault| fault.on_line(entity.line_of(key))));
        }
        let mut pivot = None;
        if let Some(name) = used_model(&keys).filter(|_| index > 0) {
            check_used_model(reader, name, *line, all);
            pivot = marked_origin(reader, entity);
        } else if index > 0 && !entity.brushes.is_empty() {
            keys.set(b"model", format!("*{}", models.len()).as_bytes());
            pivot = marked_origin(reader, entity).or(entities::rotation_target(&keys, all));
            let model = model(reader, entity, pivot.unwrap_or_default())?;
            if reader.game.entities.rewrites_for_hlrad {
                note_centre(&mut keys, &model);
            }
            models.push(model);
        } else if let Some(origin) = entities::flood_origin(entity) {
            occupants.push(Occupant { origin, class, line: *line });
        }
        if let Some(DVec3 { x, y, z }) = pivot {
            keys.set(b"origin", format!("{x} {y} {z}").as_bytes());
        }
        kept.push((keys, *line));
    }
    for (entity, origin) in entities::arrivals(all, reader.game.entities.teleport_rise) {
        occupants.push(Occupant { origin, class: class(&entity.keys), line: entity.line });
    }
    share_models(&mut kept);
    check_reach(reader, all);
    if let Some(&(_, line)) =
        kept.iter().find(|(keys, _)| entities::lacks_model(keys, models.len()))
    {
        let message = "`model` names a brush model that the level does not have";
        reader.fault(Code::MissingModel, message, line);
    }
    Ok((kept, models, occupants))
}

fn world(reader: &mut BrushReader<'_>, all: &[MapEntity<'_>]) -> Result<Model, Error> {
    let mut groups: Vec<_> = all.iter().filter(|entity| is_world(&entity.keys)).collect();
    groups.sort_by_key(|group| entities::chop_order(&group.keys));
    let brush_set = reader.brushes_of(&groups, DVec3::ZERO)?;
    let has_models = all.iter().any(|entity| !is_world(&entity.keys) && !entity.brushes.is_empty());
    if brush_set.brushes.is_empty() && !has_models {
        return Error::first_fault(&reader.found).and(Err(Error::NoWorld));
    }
    Ok(Model { bounds: brush_set.bounds(), brush_set, origin: DVec3::ZERO })
}

fn model(
    reader: &mut BrushReader<'_>,
    entity: &MapEntity<'_>,
    origin: DVec3,
) -> Result<Model, Error> {
    let brush_set = reader.brushes_of(&[entity], origin)?;
    if brush_set.brushes.is_empty() {
        let message = "the entity has no brush but origin brushes or skipped ones, so it is empty";
        reader.warn(Code::BadBrush, message, entity.line);
    }
    let corners = |[a, b, c, d, e, f]: [f64; 6]| [DVec3::new(a, b, c), DVec3::new(d, e, f)];
    let written = entity.keys.numbers("zhlt_minsmaxs").map(corners).map(Bounds::around);
    let bounds = match written.or_else(|| reader.marked(entity, Marker::Bounds)) {
        Some(Bounds { min, max }) => Bounds { min: min - origin, max: max - origin },
        None if entities::rotates(&entity.keys) => {
            let Bounds { min, max } = brush_set.bounds();
            Bounds::around([DVec3::ZERO]).grown(min.abs().max(max.abs()).length())
        }
        None => brush_set.bounds(),
    };
    Ok(Model { brush_set, origin, bounds })
}

/// `hlrad` lights a model that has a `light_origin` as if its middle were there.
fn note_centre(entity: &mut Entity, model: &Model) {
    let drawn =
        model.brush_set.brushes.iter().filter(|it| it.role.contents != BrushContents::Empty);
    if entity.get("light_origin").is_some_and(|name| !name.is_empty())
        && let Some(bounds) = drawn.map(|brush| brush.bounds).reduce(Bounds::union)
    {
        let [x, y, z] = bounds.centre().as_ivec3().into();
        entity.set(b"model_center", format!("{x} {y} {z}").as_bytes());
    }
}

/// Warns of the first entity whose place cannot be sent to players. A light's never is.
fn check_reach(reader: &mut BrushReader<'_>, all: &[MapEntity<'_>]) {
    let Some(most) = reader.game.limits.protocol_reach else { return };
    let far = all.iter().find_map(|MapEntity { keys, line, .. }| {
        let reach = keys.origin()?.abs().max_element();
        (reach > most && !class(keys).starts_with("light")).then_some((reach, *line))
    });
    if let Some((reach, line)) = far {
        let message = format!(
            "the entity is {reach} units from the origin, and QuakeSpasm's default protocol reaches {most}; play the level with `sv_protocol 999`"
        );
        reader.warn(Code::EngineLimit, message, line);
    }
}

/// The middle of an entity's origin brushes.
fn marked_origin(reader: &mut BrushReader<'_>, entity: &MapEntity<'_>) -> Option<DVec3> {
    reader.marked(entity, Marker::Origin).map(|bounds| (bounds.centre() * 8.0).round() / 8.0 + 0.0)
}

fn check_used_model(reader: &mut BrushReader<'_>, name: &[u8], line: usize, all: &[MapEntity<'_>]) {
    let has_it = |MapEntity { keys, .. }: &MapEntity<'_>| {
        keys.get("targetname") == Some(name) && used_model(keys).is_none() && !is_world(keys)
    };
    if !all.iter().any(has_it) && !name.eq_ignore_ascii_case(b"null") {
        let name = name.escape_ascii();
        let message = format!(
            "zhlt_usemodel names `{name}`, but no entity of that name has a model of its own"
        );
        reader.fault(Code::MissingModel, message, line);
    }
}

/// Gives each entity with a `zhlt_usemodel` the model of the one that it names.
fn share_models(entities: &mut Vec<(Entity, usize)>) {
    let sharers: Vec<_> =
        entities.extract_if(1.., |(entity, _)| used_model(entity).is_some()).collect();
    // The engine must have met a model in its own entity first.
    for (mut sharer, line) in sharers {
        let owner =
            entities.iter().find(|(other, _)| other.get("targetname") == used_model(&sharer));
        sharer.set(b"model", owner.and_then(|(owner, _)| owner.get("model")).unwrap_or_default());
        entities.push((sharer, line));
    }
}
