//! TrenchBroom's layers, of which its export leaves out those that are marked so.

use drova_formats::quake::{Entity, MapEntity};
use drova_report::{Code, Diagnostic};
use rustc_hash::FxHashMap;

use super::entities::class;

const OMITTED: &str = "_tb_layer_omit_from_export";

/// The keys that put an entity in a layer or a group, and the `_tb_type` of each.
const CONTAINERS: [&str; 2] = ["_tb_layer", "_tb_group"];

/// The worldspawn stands for the default layer.
fn is_layer(entity: &Entity) -> bool {
    entity.get("_tb_type") == Some(b"_tb_layer") || class(entity) == "worldspawn"
}

fn is_omitted(entity: &Entity) -> bool {
    entity.flag(OMITTED) && is_layer(entity)
}

/// Drops the omitted layers, with all that is in them. A worldspawn keeps its keys.
pub(super) fn omit(entities: &mut Vec<MapEntity<'_>>) {
    let all = || entities.iter().map(|entity| &entity.keys).enumerate();
    let mut pending: Vec<_> =
        (0..entities.len()).filter(|&at| is_omitted(&entities[at].keys)).collect();
    if pending.is_empty() {
        return;
    }
    // Older maps number their layers and their groups apart.
    let containers: FxHashMap<_, _> = all()
        .filter_map(|(index, keys)| Some(((keys.get("_tb_type")?, keys.get("_tb_id")?), index)))
        .collect();
    let world = all().position(|(_, entity)| class(entity) == "worldspawn");
    let mut members = vec![Vec::new(); entities.len()];
    for (index, entity) in all().filter(|(_, entity)| !is_layer(entity)) {
        let named = |key: &&str| containers.get(&(key.as_bytes(), entity.get(key)?)).copied();
        if let Some(container) = CONTAINERS.iter().find_map(named).or(world) {
            members[container].push(index);
        }
    }
    let mut is_kept = vec![true; entities.len()];
    while let Some(index) = pending.pop() {
        is_kept[index] = Some(index) == world;
        entities[index].brushes.clear();
        pending.append(&mut members[index]);
    }
    let mut is_kept = is_kept.into_iter();
    entities.retain(|_| is_kept.next() == Some(true));
}

/// The number of a layer that is exported, if the default layer is not.
pub(crate) fn other_than_default(entities: &[MapEntity<'_>]) -> Option<u64> {
    let layers = || entities.iter().map(|entity| &entity.keys).filter(|entity| is_layer(entity));
    layers().find(|layer| class(layer) == "worldspawn" && is_omitted(layer))?;
    let [id] = layers().find(|layer| !is_omitted(layer))?.numbers("_tb_id")?;
    Some(id as u64)
}

/// A warning for each omitted layer.
pub(super) fn compiled_anyway(entities: &[MapEntity<'_>]) -> impl Iterator<Item = Diagnostic> {
    // An exported map's worldspawn is still marked, though its layer is gone.
    let is_gone =
        |entity: &MapEntity<'_>| entity.brushes.is_empty() && entity.keys.get("_tb_id").is_none();
    let layers = entities.iter().filter(move |entity| is_omitted(&entity.keys) && !is_gone(entity));
    layers.map(|MapEntity { keys, line, .. }| {
        let name = String::from_utf8_lossy(keys.get("_tb_name").unwrap_or(b"Default Layer"));
        let message = format!("the layer `{name}` is marked omit-from-export, but is compiled");
        Diagnostic::warning(Code::OmittedLayer, message).on_line(*line)
    })
}
