//! TrenchBroom's layers, of which its export leaves out those that are marked so.

use drova_formats::quake::Entity;
use drova_formats::quake::map::Block;
use drova_report::Diagnostic;
use rustc_hash::FxHashMap;

use super::meaning::class;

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
pub(super) fn omit(blocks: &mut Vec<Block<'_>>) {
    let entities = || blocks.iter().map(|block| &block.entity).enumerate();
    let mut pending: Vec<_> = entities().filter(|own| is_omitted(own.1)).map(|own| own.0).collect();
    if pending.is_empty() {
        return;
    }
    // Older maps number their layers and their groups apart.
    let containers: FxHashMap<_, _> = entities()
        .filter_map(|(index, own)| Some(((own.get("_tb_type")?, own.get("_tb_id")?), index)))
        .collect();
    let world = entities().position(|(_, entity)| class(entity) == "worldspawn");
    let mut members = vec![Vec::new(); blocks.len()];
    for (index, entity) in entities().filter(|(_, entity)| !is_layer(entity)) {
        let named = |key: &&str| containers.get(&(key.as_bytes(), entity.get(key)?)).copied();
        if let Some(container) = CONTAINERS.iter().find_map(named).or(world) {
            members[container].push(index);
        }
    }
    let mut is_kept = vec![true; blocks.len()];
    while let Some(index) = pending.pop() {
        is_kept[index] = Some(index) == world;
        blocks[index].brushes.clear();
        pending.append(&mut members[index]);
    }
    let mut is_kept = is_kept.into_iter();
    blocks.retain(|_| is_kept.next() == Some(true));
}

/// The number of a layer that is exported, if the default layer is not.
pub(crate) fn other_than_default(blocks: &[Block<'_>]) -> Option<u64> {
    let layers = || blocks.iter().map(|block| &block.entity).filter(|entity| is_layer(entity));
    layers().find(|layer| class(layer) == "worldspawn" && is_omitted(layer))?;
    let [id] = layers().find(|layer| !is_omitted(layer))?.numbers("_tb_id")?;
    Some(id as u64)
}

/// A warning for each omitted layer.
pub(super) fn compiled_anyway(blocks: &[Block<'_>]) -> impl Iterator<Item = Diagnostic> {
    // An exported map's worldspawn is still marked, though its layer is gone.
    let is_gone =
        |block: &Block<'_>| block.brushes.is_empty() && block.entity.get("_tb_id").is_none();
    let layers = blocks.iter().filter(move |block| is_omitted(&block.entity) && !is_gone(block));
    layers.map(|Block { entity, line, .. }| {
        let name = String::from_utf8_lossy(entity.get("_tb_name").unwrap_or(b"Default Layer"));
        let message = format!("the layer `{name}` is marked omit-from-export, but is compiled");
        Diagnostic::warning("omitted-layer", message).on_line(*line)
    })
}
